/* Building queries from operators and calls, and making their arrays after all. */
#include "base/text/region.h"
#include "functions/call.h"
#include "functions/registry.h"
#include "sheet/operators/operators.h"
#include "sheet/query/consumers.h"

/* An array that is given whole is part of a node's identity, and so is read for each call. */
enum { LARGEST_CONSTANT = 256, LARGEST_FREELY_KEPT = 256 };

static Value array_of(const QueryContext *context, ArrayQuery query);

static Value numbering_array(Host *host, ArrayQuery query) {
    Array *array = node_new_array(host->arena, query.node, query.length);
    for (int32_t line = 0; array && line < query.length; line++) {
        array->cells[line] = node_element(host, query.node, line, 0);
    }
    return value_array(array);
}

static Value call_plainly(const QueryContext *context, const Call *call) {
    if (context->host->waiting) {
        return value_blank();
    }
    return function_chooses(call->function) ? call->function->body(call)
                                            : context->call(context->host, call);
}

static Value make_array(const QueryContext *context, ArrayQuery query) {
    Host *host = context->host;
    const QueryNode *node = query.node;
    if (node->action.kind == QUERY_NUMBERING) {
        return numbering_array(host, query);
    }
    Value operands[MOST_QUERY_OPERANDS] = {0};
    for (int32_t i = 0; i < node->count; i++) {
        const QueryOperand *operand = &node->operands[i];
        operands[i] =
            operand_is_elementwise(operand)
                ? array_of(context, (ArrayQuery){operand->query.node, query.length, query.stored})
                : operand->value;
    }
    if (node->action.kind == QUERY_OPERATOR) {
        return operate(host, node->action.variant, operands[0], operands[1]);
    }
    return call_plainly(
        context, &(Call){node->action.function, operands, node->count, true, host, NULL, NULL});
}

static bool may_keep(const QueryContext *context, QueryNode *holder, Value result) {
    const Host *host = context->host;
    if (host->waiting || host->intersected || host->lambdas_in_arrays) {
        return false;
    }
    if (result.kind != VALUE_ARRAY) {
        return value_is_scalar(result);
    }
    const size_t size = array_stored_size(result.array);
    return size <= LARGEST_FREELY_KEPT || (node_earns(holder, (int64_t)size, (int64_t)size) &&
                                           node_claim(context, holder, size * sizeof(Value)));
}

/* What `holder` stands for, worked out by `make` unless it has been kept. */
static Value remembered(const QueryContext *context, QueryNode *holder,
                        Value (*make)(const QueryContext *, const void *), const void *data) {
    Host *host = context->host;
    Value result = holder->result;
    if (!holder->has_result) {
        const bool intersected = host->intersected;
        host->intersected = false;
        const unsigned outer = region_exchange_consulted(0);
        result = make(context, data);
        holder->aspects = region_exchange_consulted(outer);
        holder->has_result = may_keep(context, holder, result);
        host->intersected = host->intersected || intersected;
        if (holder->has_result) {
            result = holder->result = value_copy(store_arena(context), result);
        }
    }
    region_consult(host->conventions, holder->aspects);
    return result;
}

static Value make_array_from(const QueryContext *context, const void *query) {
    return make_array(context, *(const ArrayQuery *)query);
}

static Value array_of(const QueryContext *context, ArrayQuery query) {
    Host *host = context->host;
    QueryNode *node = query.node;
    if (node->action.kind == QUERY_RANGE) {
        return value_fetch(host, value_area(host->arena, node_area(node, query.length)));
    }
    QueryNode *holder = node;
    Value array = node->result;
    if (node->action.kind != QUERY_GIVEN) {
        holder = node_find(context, (QueryAction){.kind = QUERY_ARRAY},
                           &(QueryOperand){.query = query}, 1);
        array = remembered(context, holder, make_array_from, &query);
    }
    if (array.kind == VALUE_ARRAY && (holder == node || holder->has_result)) {
        context->hold(host, array.array);
    }
    return array;
}

Value query_resolve(const QueryContext *context, Value value) {
    return value.kind == VALUE_QUERY ? array_of(context, *value.query) : value;
}

Value query_call_plainly(const QueryContext *context, const Call *call, const Value *arguments) {
    Value *arrays = ARENA_NEW(call_arena(call), Value, call->count);
    for (int32_t i = 0; i < call->count; i++) {
        arrays[i] = query_resolve(context, arguments[i]);
    }
    Call plain = *call;
    plain.arguments = arrays;
    return call_plainly(context, &plain);
}

bool query_beside(const QueryContext *context, Value value, ArrayQuery like, ArrayQuery *query) {
    if (value.kind == VALUE_QUERY) {
        *query = *value.query;
    } else if (!node_of_range(context, value, query)) {
        return false;
    }
    return query->length == like.length && query->node->action.across == like.node->action.across &&
           (int64_t)query->stored * query->node->action.width <= LIMIT_ARRAY_CELLS;
}

/* A node that is being put together element by element. */
typedef struct Elementwise {
    QueryAction action;
    QueryOperand operands[MOST_QUERY_OPERANDS];
    int32_t count, size;
    int32_t length, stored;
} Elementwise;

static bool widen(Elementwise *each, int32_t width) {
    const bool fits = width == 1 || each->action.width == 1 || width == each->action.width;
    each->action.width = MAX(each->action.width, width);
    return fits;
}

static bool add_elements(const QueryContext *context, Elementwise *each, Value value) {
    /* Beside columns, a row is the same in every line. */
    if (value.kind == VALUE_QUERY && value.query->node->action.across != each->action.across) {
        value = query_resolve(context, value);
    }
    QueryOperand *operand = &each->operands[each->count++];
    if (value.kind == VALUE_QUERY) {
        const ArrayQuery query = *value.query;
        *operand = operand_of_node(query.node);
        each->size += query.node->size;
        each->stored = MAX(each->stored, query.stored);
        each->length = each->length ? each->length : query.length;
        return query.length == each->length && widen(each, query.node->action.width);
    }
    *operand = (QueryOperand){.value = value};
    if (value.kind == VALUE_ARRAY) {
        return !value.node && !each->action.across && value.array->rows == 1 &&
               value.array->columns > 1 && widen(each, value.array->columns);
    }
    return value_is_scalar(value);
}

static Elementwise elementwise_start(QueryAction action, const Value *operands, int32_t count) {
    action.across = true;
    action.width = 1;
    for (int32_t i = 0; i < count; i++) {
        if (operands[i].kind == VALUE_QUERY && !operands[i].query->node->action.across) {
            action.across = false;
        }
    }
    return (Elementwise){.action = action};
}

static bool elementwise_finish(const QueryContext *context, const Elementwise *each,
                               Value *result) {
    if (each->length == 0 || each->size >= MOST_QUERY_NODES || context->host->lambdas_in_arrays ||
        (int64_t)each->stored * each->action.width > LIMIT_ARRAY_CELLS) {
        return false;
    }
    QueryNode *node = node_find(context, each->action, each->operands, each->count);
    *result = value_of_query(context, (ArrayQuery){node, each->length, each->stored});
    return true;
}

Value query_operate(const QueryContext *context, Operator operation, Value left, Value right) {
    if (operation == OPERATOR_PLUS) {
        return left;
    }
    Elementwise each =
        elementwise_start((QueryAction){.kind = QUERY_OPERATOR, .variant = (uint8_t)operation},
                          (Value[]){left, right}, 2);
    Value result;
    if (add_elements(context, &each, left) && add_elements(context, &each, right) &&
        elementwise_finish(context, &each, &result)) {
        return result;
    }
    left = query_resolve(context, left);
    return operate(context->host, operation, left, query_resolve(context, right));
}

static bool is_named(const Call *call, const char *name) {
    return g_str_equal(call->function->name, name);
}

/* Whether its result follows from its arguments' values and places alone. */
static bool is_repeatable(const Function *function) {
    return !(function->flags &
             (FUNCTION_VOLATILE | FUNCTION_DYNAMIC_REFERENCE | FUNCTION_TAKES_LAMBDA)) &&
           !function_may_guess(function);
}

static bool add_whole_range(const QueryContext *context, QueryOperand *operand, Value range) {
    operand->value = range;
    return node_of_range(context, range, &operand->query);
}

static bool call_each(const QueryContext *context, const Call *call, Value *result) {
    const Function *function = call->function;
    const char *parameters = function->parameters;
    const bool takes_arrays = function_chooses(function) || is_named(call, "N");
    Elementwise each = elementwise_start((QueryAction){function, .kind = QUERY_EACH},
                                         call->arguments, call->count);
    for (int32_t i = 0; i < call->count; i++) {
        const Value argument = call->arguments[i];
        if (parameter_is_scalar(parameter_next(&parameters)) || takes_arrays) {
            if (!add_elements(context, &each, argument)) {
                return false;
            }
        } else if (!function_searches_list(function) ||
                   !add_whole_range(context, &each.operands[each.count++], argument)) {
            return false;
        }
    }
    return elementwise_finish(context, &each, result);
}

/* ROW or COLUMN of a large range. */
static bool call_numbering(const QueryContext *context, const Call *call, Value *result) {
    const bool across = is_named(call, "COLUMN");
    if ((!across && !is_named(call, "ROW")) || !call->array_mode ||
        !value_is_area(call->arguments[0]) || call->arguments[0].node) {
        return false;
    }
    const Area area = call->arguments[0].reference->areas[0];
    const int32_t length = across ? area_columns(area) : area_rows(area);
    if (length < FEWEST_QUERIED) {
        return false;
    }
    const QueryOperand first = {.value = value_number((across ? area.left : area.top) + 1)};
    const QueryAction action = {.kind = QUERY_NUMBERING, .across = across, .width = 1};
    *result = value_of_query(context,
                             (ArrayQuery){node_find(context, action, &first, 1), length, length});
    return true;
}

static bool is_all_of_it(Value index, int32_t extent) {
    return index.kind == VALUE_MISSING ||
           (index.kind == VALUE_NUMBER && !index.node &&
            (index.number == 0 || (index.number == 1 && extent == 1)));
}

/* ROWS and COLUMNS; and INDEX(array,0), which makes an ordinary formula work on arrays. */
static bool call_on_shape(const Call *call, Value *result) {
    if (call->arguments[0].kind != VALUE_QUERY) {
        return false;
    }
    const ArrayQuery query = *call->arguments[0].query;
    const Shape shape = query.node->action.across ? (Shape){1, query.length}
                                                  : (Shape){query.length, query.node->action.width};
    if (is_named(call, "ROWS") || is_named(call, "COLUMNS")) {
        *result = value_number(shape_length(shape, is_named(call, "COLUMNS")));
        return true;
    }
    *result = call->arguments[0];
    return is_named(call, "INDEX") && call->count <= 3 &&
           is_all_of_it(call->arguments[1], call->count == 2 ? 0 : shape.rows) &&
           (call->count == 2 || is_all_of_it(call->arguments[2], shape.columns));
}

/* SUMIF and LOOKUP read beyond a range that is shorter than another. */
static bool may_stretch(const Call *call, const QueryOperand *operands) {
    const QueryOperand *first = NULL;
    for (int32_t i = 0; i < call->count && call->function->flags & FUNCTION_READS_LAZILY; i++) {
        const QueryOperand *operand = &operands[i];
        if (!operand->query.node) {
            continue;
        }
        first = first ? first : operand;
        const QueryAction a = first->query.node->action;
        const QueryAction b = operand->query.node->action;
        const bool is_key = i == 0 && call->function->parameters[0] == PARAMETER_SCALAR;
        if (first->query.length != operand->query.length || a.across != b.across ||
            (a.width != b.width && !is_named(call, "XLOOKUP"))) {
            return true;
        }
        first = is_key ? NULL : first;
    }
    /* An array of keys, too, may be longer than LOOKUP's results. */
    return is_named(call, "LOOKUP") && call->count > 2 && !operands[1].query.node;
}

/* The node that stands for the whole call, or NULL if its result can't be kept. */
static QueryNode *node_of_call(const QueryContext *context, const Call *call) {
    QueryOperand operands[MOST_QUERY_OPERANDS];
    bool any_node = false;
    for (int32_t i = 0; i < call->count; i++) {
        const Value argument = call->arguments[i];
        operands[i] = (QueryOperand){.value = argument};
        if (argument.kind == VALUE_QUERY) {
            operands[i] = (QueryOperand){.query = *argument.query};
        } else if (argument.kind == VALUE_REFERENCE) {
            /* Which rows are hidden is no part of a range's node. */
            if (call->function->flags & FUNCTION_SUBTOTAL ||
                !add_whole_range(context, &operands[i], argument)) {
                return NULL;
            }
        } else if (argument.kind == VALUE_ARRAY
                       ? array_stored_size(argument.array) > LARGEST_CONSTANT
                       : !value_is_scalar(argument)) {
            return NULL;
        }
        any_node = any_node || operands[i].query.node;
    }
    if (!any_node || context->host->lambdas_in_arrays || may_stretch(call, operands)) {
        return NULL;
    }
    const QueryAction action = {call->function, QUERY_CALL, .variant = call->array_mode};
    return node_find(context, action, operands, call->count);
}

static bool total_instead(const QueryContext *context, Call call, const char *name, Value *result) {
    call.function = function_find(name);
    return query_total(context, &call, result);
}

/* AVERAGE is SUM over COUNT to the last bit, and those can each take many lines at once. */
static bool query_mean(const QueryContext *context, const Call *call, Value *result) {
    Value count;
    if (!total_instead(context, *call, "COUNT", &count) ||
        !total_instead(context, *call, "SUM", result)) {
        return false;
    }
    *result = operate(context->host, OPERATOR_DIVIDE, *result, count);
    return true;
}

static Value call_once(const QueryContext *context, const void *data) {
    const Call *call = data;
    Value result;
    const bool is_mean = is_named(call, "AVERAGE") && call->count == 1 && !context->host->graph;
    if (is_mean ? query_mean(context, call, &result)
                : query_total(context, call, &result) || query_search(context, call, &result)) {
        return result;
    }
    return query_call_plainly(context, call, call->arguments);
}

/* In an array that is kept, a look-up or INDEX is as quick as finding its result would be. */
static bool is_quick(const Call *call) {
    const bool looks_up = function_searches(call->function) || is_named(call, "VLOOKUP");
    if (!looks_up && !is_named(call, "INDEX")) {
        return false;
    }
    const char *parameters = call->function->parameters;
    for (int32_t i = 0; i < call->count; i++) {
        const Value argument = call->arguments[i];
        const bool lifted = parameter_is_scalar(parameter_next(&parameters));
        if (argument.kind == VALUE_QUERY &&
            (lifted || argument.query->node->conditional || argument.query->node->searches ||
             node_is_distance(argument.query->node))) {
            return false;
        }
    }
    return true;
}

Value query_call(const QueryContext *context, const Call *call) {
    Value result = value_blank();
    if (context->host->waiting || call_on_shape(call, &result)) {
        return result;
    }
    if (call->count > MOST_QUERY_OPERANDS || !is_repeatable(call->function) || is_quick(call)) {
        return query_call_plainly(context, call, call->arguments);
    }
    if (call_numbering(context, call, &result) || call_each(context, call, &result)) {
        return result;
    }
    QueryNode *node = node_of_call(context, call);
    if (!node) {
        return call_once(context, call);
    }
    result = remembered(context, node, call_once, call);
    return node->has_result ? query_of_lasting(context, result, node) : result;
}

bool function_totals_filter(const Function *total, const Function *filter) {
    static const char *const TOTALS[] = {"SUM", "AVERAGE", "MAX", "MIN", "COUNT", "ROWS", NULL};
    return g_str_equal(filter->name, "FILTER") && g_strv_contains(TOTALS, total->name);
}

/* As function(IF(mask,values)) in an array formula. */
static Value total_where(const QueryContext *context, const Function *function, Value mask,
                         Value values) {
    Host *host = context->host;
    const Value chosen = query_call(
        context, &(Call){function_find("IF"), (Value[]){mask, values}, 2, true, host, NULL, NULL});
    return query_call(context, &(Call){function, &chosen, 1, true, host, NULL, NULL});
}

bool query_total_of_filter(const QueryContext *context, const Function *total, const Call *filter,
                           Value *result) {
    const Value mask = filter->arguments[1];
    ArrayQuery values;
    if (mask.kind != VALUE_QUERY || context->host->graph || context->host->waiting ||
        !mask.query->node->conditional || mask.query->node->action.width > 1 ||
        mask.query->node->action.across ||
        !query_beside(context, filter->arguments[0], *mask.query, &values) ||
        values.node->action.width > 1) {
        return false;
    }
    /* FILTER has ways of its own with an error in the mask, and when it keeps nothing. */
    *result = total_where(context, function_find("SUM"), mask, value_number(1));
    if (result->kind != VALUE_NUMBER || result->number == 0) {
        return false;
    }
    if (!g_str_equal(total->name, "ROWS")) {
        *result = total_where(context, total, mask, value_of_query(context, values));
    }
    return true;
}
