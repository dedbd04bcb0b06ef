/* Look-ups read the lines of a plan until they find the key. The function itself is then called on
 * that one line, so that it gives its result in its own way. */
#include "base/system/lower_bound.h"
#include "functions/bisection.h"
#include "functions/call.h"
#include "sheet/query/consumers.h"

#include <string.h>

enum { NO_LINE = -1, UNDECIDED = -2 };

typedef struct LineSearch {
    const QueryContext *context;
    ArrayQuery query;
    Value key;
    bool backwards;
    /* It is a bisection, as LOOKUP(2,1/(...)) makes. If all the numbers are below the key, that
     * ends at the last of them. */
    bool bisects;
    bool or_larger; /* failing the key, it takes the next number above */
    bool reads_all; /* a later line may be above the key, or depend on a Solver variable */
} LineSearch;

static bool is_named(const Function *function, const char *name) {
    return g_str_equal(function->name, name);
}

bool function_searches(const Function *function) {
    return is_named(function, "MATCH") || is_named(function, "XMATCH") ||
           is_named(function, "LOOKUP") || is_named(function, "XLOOKUP");
}

/* A mode that isn't a plain number is NaN. */
static double mode_of(const Call *call, int32_t index, double otherwise) {
    if (!call_has(call, index)) {
        return otherwise;
    }
    const Value mode = call->arguments[index];
    if (mode.node || (mode.kind != VALUE_NUMBER && mode.kind != VALUE_BOOLEAN)) {
        return NAN;
    }
    return mode.kind == VALUE_NUMBER ? mode.number : mode.boolean;
}

static bool read_modes(const Call *call, LineSearch *search) {
    if (is_named(call->function, "LOOKUP")) {
        search->bisects = true;
        return true;
    }
    if (is_named(call->function, "MATCH")) {
        const double type = mode_of(call, 2, call->count > 2 ? 0 : 1);
        search->bisects = type == 1;
        return type == 0 || type == 1;
    }
    const int32_t first = is_named(call->function, "XLOOKUP") ? 4 : 2;
    const double direction = mode_of(call, first + 1, 1);
    search->backwards = direction == -1;
    search->or_larger = mode_of(call, first, 0) == 1;
    return (mode_of(call, first, 0) == 0 || search->or_larger) && fabs(direction) == 1;
}

static bool lacks_key(ValueSet set, Value key) {
    unsigned refused = SET_TRACKED | SET_UNSTEADY;
    if (key.kind == VALUE_BOOLEAN) {
        refused |= key.boolean ? SET_TRUE : SET_FALSE;
    } else if (key.kind == VALUE_TEXT) {
        refused |= SET_TEXTS;
    } else if (set_holds_number(set, key.number)) {
        return false;
    }
    return !(set.kinds & refused);
}

static bool lacks_numbers(ValueSet set, Value key G_GNUC_UNUSED) {
    return set_is_within(set, SET_NO_NUMBERS | SET_ERRORS);
}

/* Takes note of a line in `found`, and returns whether the search is over. */
static bool read_line(const LineSearch *search, int32_t line, int32_t *found) {
    const Value item = node_element(search->context->host, search->query.node, line, 0);
    const bool is_number = item.kind == VALUE_NUMBER;
    if (item.node || (search->bisects && is_number && item.number >= search->key.number)) {
        *found = UNDECIDED;
        return true;
    }
    if (search->bisects ? !is_number : !value_same_key(item, search->key)) {
        return false;
    }
    *found = *found == NO_LINE ? line : *found;
    return !search->reads_all;
}

/* Often the first line of a window is the one, and then the others needn't be put in order. */
static bool read_window_edge(const LineSearch *search, const LinePlan *plan, int32_t *found) {
    const PlanWindow *window = plan->window;
    const OrderTotals *lines = order_totals(search->context, window->order, NULL, 0);
    if (!lines || plan->list_count > 0 || search->reads_all) {
        return false;
    }
    SpanTotal total = span_total_empty();
    for (int32_t i = 0; i < window->count; i++) {
        totals_add_span(lines, window->spans[i], &total);
    }
    /* The totals leave the last line out. */
    if (search->backwards && read_line(search, search->query.stored - 1, found)) {
        return true;
    }
    return total.count > 0 &&
           read_line(search, (int32_t)(search->backwards ? total.greatest : total.least), found);
}

/* Without a plan, the line may still be near the end at which the search begins. A query gives only
 * a share of its lines to that hope, since its array is quicker to make and may be kept. */
static int32_t read_from_edge(const LineSearch *search) {
    enum { STRIDE = 16, SHARE = 8 };
    const ArrayQuery query = search->query;
    QueryNode *holder = node_find(search->context, (QueryAction){.kind = QUERY_EDGE},
                                  &(QueryOperand){.query = query}, 1);
    int32_t found = NO_LINE;
    for (int32_t read = 0; holder->work < query.stored / SHARE && read + STRIDE <= query.stored;
         holder->work += STRIDE) {
        for (const int32_t end = read + STRIDE; read < end; read++) {
            if (read_line(search, search->backwards ? query.stored - 1 - read : read, &found)) {
                return found;
            }
        }
        const GrowingTotal *growing =
            search->bisects ? growing_total(search->context, query, STRIDE) : NULL;
        if (growing) {
            return growing->last;
        }
    }
    return UNDECIDED;
}

static int32_t find_line(const LineSearch *search, const PlanGoal *goal, LinePlans *plans) {
    Host *host = search->context->host;
    const LinePlan *plan = &plans->best;
    int32_t found = NO_LINE;
    if (plan->unseen) {
        const int32_t step = search->backwards ? -1 : 1;
        int32_t line = search->backwards ? search->query.stored : -1;
        do {
            line = unseen_next(host, plan->unseen, line + step, search->backwards);
        } while (line >= 0 && !read_line(search, line, &found));
        return found;
    }
    if (plan->window && read_window_edge(search, plan, &found)) {
        return found;
    }
    plans_narrow(search->context, goal, plans);
    const Places lines = plan_lines(host->arena, plan);
    for (int32_t i = 0; i < lines.count; i++) {
        if (read_line(search, lines.at[search->backwards ? lines.count - 1 - i : i], &found)) {
            break;
        }
    }
    return found;
}

/* A query that has numbers in some lines only. */
typedef struct SparseNumbers {
    Host *host;
    ArrayQuery query;
    Places lines;
} SparseNumbers;

static Value sparse_item(const void *data, int32_t position) {
    const SparseNumbers *sparse = data;
    return node_element(sparse->host, sparse->query.node, MIN(position, sparse->query.stored - 1),
                        0);
}

static int32_t sparse_next(const void *data, ValueKind kind, int32_t position, int32_t last) {
    const SparseNumbers *sparse = data;
    const Places lines = sparse->lines;
    size_t i = 0;
    LOWER_BOUND(i, lines.count, k, lines.at[k] < MIN(position, sparse->query.stored - 1));
    for (; i < (size_t)lines.count && lines.at[i] <= last; i++) {
        if (sparse_item(sparse, lines.at[i]).kind == kind) {
            return MAX(lines.at[i], position);
        }
    }
    return NO_LINE;
}

static int32_t bisect_plan(const LineSearch *search, const LinePlan *plan) {
    Host *host = search->context->host;
    const SparseNumbers sparse = {host, search->query, plan_lines(host->arena, plan)};
    return bisect_ascending((BisectedLine){&sparse, search->query.length, sparse_item, sparse_next},
                            search->key);
}

static int32_t find_nearest(const LineSearch *search) {
    Nearest nearest;
    if (search->bisects || search->key.kind != VALUE_NUMBER ||
        !nearest_find(search->context, search->query, &nearest) ||
        search->key.number > nearest.distance) {
        return UNDECIDED;
    }
    if (search->key.number < nearest.distance && !search->or_larger) {
        return NO_LINE;
    }
    return search->backwards ? nearest.last : nearest.first;
}

/* From the end, the last stored line is met as the last of those that it stands for. */
static int32_t position_of_line(const LineSearch *search, int32_t line) {
    return line == search->query.stored - 1 && search->backwards ? search->query.length - 1 : line;
}

static int32_t search_query(LineSearch *search) {
    if (node_is_distance(search->query.node) || search->or_larger) {
        return position_of_line(search, find_nearest(search));
    }
    const PlanGoal goal = {search->bisects ? lacks_numbers : lacks_key, search->key, true};
    LinePlans plans;
    query_plan(search->context, search->query, &goal, &plans);
    search->backwards = search->backwards || search->bisects;
    search->reads_all = plans.all.kinds & (SET_TRACKED | SET_UNSTEADY) ||
                        (search->bisects && plans.all.high >= search->key.number);
    if (!plans.found) {
        return search->reads_all ? UNDECIDED : position_of_line(search, read_from_edge(search));
    }
    if (search->bisects && search->reads_all && !search->context->host->graph &&
        !plans.best.unseen) {
        return bisect_plan(search, &plans.best);
    }
    return position_of_line(search, find_line(search, &goal, &plans));
}

static Value array_of_line(const QueryContext *context, ArrayQuery query, int32_t line) {
    Array *array = node_new_array(context->host->arena, query.node, 1);
    for (int32_t field = 0; field < query.node->action.width; field++) {
        array->cells[field] =
            node_element(context->host, query.node, MIN(line, query.stored - 1), field);
    }
    return value_array(array);
}

/* Whether LOOKUP's or XLOOKUP's results lie beside the keys. */
static bool results_fit(const Call *call, ArrayQuery keys) {
    const Value results = call->arguments[2];
    const bool across = keys.node->action.across;
    const bool is_lookup = is_named(call->function, "LOOKUP");
    if (results.kind == VALUE_QUERY) {
        const QueryAction action = results.query->node->action;
        return action.across == across && results.query->length == keys.length &&
               (action.width == 1 || !is_lookup);
    }
    const Shape shape = shape_of(results);
    return (value_is_area(results) || results.kind == VALUE_ARRAY) && !results.node &&
           shape_length(shape, across) == keys.length &&
           (shape_length(shape, !across) == 1 || !is_lookup);
}

static Value results_in_line(const QueryContext *context, Value results, bool across,
                             int32_t line) {
    if (results.kind == VALUE_QUERY) {
        return array_of_line(context, *results.query, line);
    }
    const Shape shape = shape_of(results);
    const Value part = across ? slice(context->host, results, 0, line, (Shape){shape.rows, 1})
                              : slice(context->host, results, line, 0, (Shape){1, shape.columns});
    if (!value_is_scalar(part)) {
        return part;
    }
    Array *one = array_new(context->host->arena, 1, 1);
    one->cells[0] = part;
    return value_array(one);
}

static bool has_lifted_argument(const Call *call) {
    const char *parameters = call->function->parameters;
    for (int32_t i = 0; i < call->count; i++) {
        if (parameter_is_scalar(parameter_next(&parameters)) &&
            !value_is_scalar(call->arguments[i])) {
            return true;
        }
    }
    return false;
}

static bool is_searchable_key(const LineSearch *search) {
    const Value key = search->key;
    if (key.node || key.kind == VALUE_NUMBER || search->bisects) {
        return !key.node && key.kind == VALUE_NUMBER;
    }
    return key.kind == VALUE_BOOLEAN ||
           (key.kind == VALUE_TEXT && key.text->length > 0 && key.text->length <= UINT8_MAX &&
            !strpbrk(key.text->bytes, "*?~"));
}

bool query_search(const QueryContext *context, const Call *call, Value *result) {
    if (!function_searches(call->function) || call->arguments[1].kind != VALUE_QUERY) {
        return false;
    }
    LineSearch search = {context, *call->arguments[1].query, .key = call->arguments[0]};
    const bool gives_position = g_str_has_suffix(call->function->name, "MATCH");
    const bool has_results = !gives_position && call->count > 2;
    if (search.query.node->action.width > 1 || has_lifted_argument(call) ||
        !read_modes(call, &search) || !is_searchable_key(&search) ||
        (has_results && !results_fit(call, search.query))) {
        return false;
    }
    const int32_t line = search_query(&search);
    if (line == UNDECIDED) {
        return false;
    }
    if (gives_position) {
        *result = line == NO_LINE ? value_error(ERROR_NA) : value_number(line + 1);
        return true;
    }
    Value *arguments =
        arena_copy(call_arena(call), call->arguments, (size_t)call->count * sizeof(Value));
    arguments[1] = array_of_line(context, search.query, MAX(line, 0));
    if (has_results) {
        arguments[2] =
            results_in_line(context, arguments[2], search.query.node->action.across, MAX(line, 0));
    }
    *result = query_call_plainly(context, call, arguments);
    return true;
}
