#include "base/system/memory.h"
#include "functions/arithmetic.h"
#include "functions/call.h"
#include "sheet/eval/evaluator.h"

#include <math.h>

static inline Address cell_address(const Evaluator *evaluator, const Target *target) {
    const Address at = evaluator->at;
    return (Address){target->sheet == OWN_SHEET ? at.sheet : target->sheet,
                     coordinate_resolve(target->top, at.row, LIMIT_ROWS),
                     coordinate_resolve(target->left, at.column, LIMIT_COLUMNS)};
}

static Value evaluate_operator(Evaluator *evaluator, const Node *node, bool array_mode);

/* A scalar, an array or a query: no reference is made for a single cell. */
static inline Value evaluate_operand(Evaluator *evaluator, const Node *node, bool array_mode) {
    if (node->kind == NODE_CELL) {
        return evaluator_value(evaluator, cell_address(evaluator, &node->target));
    }
    const Value value = node->kind == NODE_OPERATOR && !node->repeats
                            ? evaluate_operator(evaluator, node, array_mode)
                        : node->kind == NODE_CONSTANT
                            ? node->constant
                            : evaluate_deferring(evaluator, node, array_mode);
    return value_is_scalar(value) ? value : evaluator_operand(evaluator, value, array_mode);
}

static Value within_memory(Evaluator *evaluator, Value value) {
    if (evaluator->host.arena->held >> 20 > LIMIT_FORMULA_MEGABYTES) {
        return evaluator_give_up(evaluator, PROBLEM_LIMIT, "needs more than 4 GB for its arrays",
                                 "");
    }
    return memory_is_short()
               ? evaluator_give_up(evaluator, PROBLEM_LIMIT, "needs more memory than is left", "")
               : value;
}

static Value operate_deferring(Evaluator *evaluator, Operator operation, Value left, Value right) {
    if (left.kind != VALUE_QUERY && right.kind != VALUE_QUERY) {
        return operate(&evaluator->host, operation, left, right);
    }
    const QueryContext context = evaluator_queries(evaluator);
    return query_operate(&context, operation, left, right);
}

static inline bool is_plain_number(Value value) {
    return value.kind == VALUE_NUMBER && !value.node;
}

static Value evaluate_operator(Evaluator *evaluator, const Node *node, bool array_mode) {
    const Operator operation = node->operation;
    if (operation >= OPERATOR_RANGE) {
        const Value first = evaluate(evaluator, node->children[0], array_mode);
        return combine_references(evaluator, operation, first,
                                  evaluate(evaluator, node->children[1], array_mode));
    }
    const Value left = evaluate_operand(evaluator, node->children[0], array_mode);
    const Value right = node->count > 1 ? evaluate_operand(evaluator, node->children[1], array_mode)
                                        : value_number(0);
    if (operation <= OPERATOR_DIVIDE && is_plain_number(left) && is_plain_number(right)) {
        const double result = basic_arithmetic(operation, left.number, right.number);
        if (isfinite(result)) {
            return value_number(result);
        }
    }
    return evaluator->host.waiting
               ? value_blank()
               : within_memory(evaluator, operate_deferring(evaluator, operation, left, right));
}

static void make_ready(Evaluator *evaluator, Value value) {
    for (int32_t i = 0; value.kind == VALUE_REFERENCE && i < value.reference->count; i++) {
        evaluator_ready(evaluator, value.reference->areas[i]);
    }
    if (value.kind == VALUE_REFERENCES) {
        for (size_t i = 0; i < array_stored_size(value.array); i++) {
            make_ready(evaluator, value.array->cells[i]);
        }
    }
}

Value evaluate_function(Evaluator *evaluator, const Call *call) {
    const char *parameters = call->function->parameters;
    for (int32_t i = 0; i < call->count && !(call->function->flags & FUNCTION_READS_LAZILY); i++) {
        const Parameter parameter = parameter_next(&parameters);
        if (parameter == PARAMETER_RANGE || parameter == PARAMETER_ARRAY) {
            make_ready(evaluator, call->arguments[i]);
            array_hold(evaluator->workspace, call->arguments[i], call);
        }
    }
    const Call *outer = evaluator->call;
    evaluator->call = call;
    const Value result = call_function(call);
    evaluator->call = outer;
    for (int32_t i = 0; i < call->count; i++) {
        array_release(evaluator->workspace, call->arguments[i], call);
    }
    if (evaluator->host.waiting) {
        return value_blank();
    }
    if (call->function->flags & FUNCTION_DYNAMIC_REFERENCE) {
        evaluator_note_dynamic(evaluator, result);
    }
    return within_memory(evaluator, result);
}

static Value evaluate_argument(Evaluator *evaluator, const Node *node, bool array_mode) {
    switch (node->parameter) {
    case PARAMETER_LAZY:
        return value_blank();
    case PARAMETER_ARRAY:
    case PARAMETER_PLACE:
        return evaluate_deferring(evaluator, node, true);
    case PARAMETER_RANGE:
    case PARAMETER_STRICT_NUMBER:
        return evaluate_deferring(evaluator, node, array_mode);
    default:
        return evaluate_operand(evaluator, node, array_mode);
    }
}

Value evaluate_lazy_argument(const Call *call, int32_t index) {
    const Node *node = call->site;
    if (!node) {
        return call->arguments[index]; /* the function was passed as a lambda */
    }
    Evaluator *evaluator = (Evaluator *)call->host;
    if (evaluator->tested_node == node->children[index]) {
        evaluator->tested_node = NULL;
        return evaluator->tested;
    }
    return call->host->waiting ? value_blank()
                               : evaluator_resolve(evaluator, evaluate_child(evaluator, node, index,
                                                                             call->array_mode));
}

static Value call_deferring(Evaluator *evaluator, const Call *call) {
    const QueryContext context = evaluator_queries(evaluator);
    return within_memory(evaluator, query_call(&context, call));
}

static Value evaluate_branch(Evaluator *evaluator, const Node *node, int32_t index) {
    const Value value =
        evaluator->host.waiting ? value_blank() : evaluate_child(evaluator, node, index, true);
    return value.kind == VALUE_LAMBDA ? value : evaluator_operand(evaluator, value, true);
}

/* IF or its kin in an array formula. What tests an array evaluates all its branches. */
static Value evaluate_choice(Evaluator *evaluator, const Node *node, Value *arguments) {
    const Value tested = evaluate_branch(evaluator, node, 0);
    Call call = {node->function, arguments, node->count, true, &evaluator->host, node, NULL};
    if (tested.kind == VALUE_QUERY) {
        arguments[0] = tested;
        for (int32_t i = 1; i < node->count; i++) {
            arguments[i] = evaluate_branch(evaluator, node, i);
        }
        call.site = NULL;
        return call_deferring(evaluator, &call);
    }
    /* So that a query may come out of the branch that is taken. */
    if (tested.kind == VALUE_BOOLEAN && !tested.node && !evaluator->host.waiting &&
        node->count > 2 - tested.boolean && g_str_equal(node->function->name, "IF")) {
        const Value taken = evaluate_child(evaluator, node, 2 - tested.boolean, true);
        return taken.kind == VALUE_MISSING ? value_number(0) : taken;
    }
    evaluator->tested_node = node->children[0];
    evaluator->tested = tested;
    const Value result = evaluate_function(evaluator, &call);
    evaluator->tested_node = NULL;
    return result;
}

static inline Value call_evaluated(Evaluator *evaluator, const Call *call, bool whole) {
    return whole && call_suits_queries(evaluator, call) ? call_deferring(evaluator, call)
                                                        : evaluate_function(evaluator, call);
}

static inline bool is_total_of_filter(const Node *node) {
    const Node *inner = node->count == 1 ? node->children[0] : NULL;
    return inner && inner->kind == NODE_CALL && inner->count > 1 && !inner->repeats &&
           inner->children[1]->parameter == PARAMETER_ARRAY &&
           function_totals_filter(node->function, inner->function);
}

static Value evaluate_total_of_filter(Evaluator *evaluator, const Node *node, bool array_mode) {
    Host *host = &evaluator->host;
    const Node *inner = node->children[0];
    Value *arguments = ARENA_NEW(host->arena, Value, inner->count);
    for (int32_t i = 0; i < inner->count; i++) {
        arguments[i] = evaluate_argument(evaluator, inner->children[i], true);
    }
    const Call filter = {inner->function, arguments, inner->count, true, host, inner, NULL};
    const QueryContext context = evaluator_queries(evaluator);
    Value result;
    if (query_total_of_filter(&context, node->function, &filter, &result)) {
        return within_memory(evaluator, result);
    }
    result = call_evaluated(evaluator, &filter, true);
    return call_evaluated(evaluator,
                          &(Call){node->function, &result, 1, array_mode, host, node, NULL},
                          !value_is_scalar(result));
}

static Value evaluate_call(Evaluator *evaluator, const Node *node, bool array_mode) {
    if (is_total_of_filter(node) && evaluator_defers(evaluator)) {
        return evaluate_total_of_filter(evaluator, node, array_mode);
    }
    Value *arguments = ARENA_NEW(evaluator->host.arena, Value, node->count);
    bool whole = false;
    for (int32_t i = 0; i < node->count; i++) {
        arguments[i] = evaluate_argument(evaluator, node->children[i], array_mode);
        whole = whole || !value_is_scalar(arguments[i]);
    }
    /* As in Excel, SUMPRODUCT(IF(...)) works on arrays only in an array formula. */
    if (node->count && node->children[0]->parameter == PARAMETER_LAZY) {
        array_mode = evaluator->array_formula;
        if (array_mode && function_chooses(node->function) && evaluator_defers(evaluator)) {
            return evaluate_choice(evaluator, node, arguments);
        }
    }
    const Call call = {node->function,   arguments, node->count, array_mode,
                       &evaluator->host, node,      NULL};
    return call_evaluated(evaluator, &call, whole);
}

Value evaluate(Evaluator *evaluator, const Node *node, bool array_mode) {
    return evaluator_resolve(evaluator, evaluate_deferring(evaluator, node, array_mode));
}

Value evaluate_deferring(Evaluator *evaluator, const Node *node, bool array_mode) {
    switch (node->kind) {
    case NODE_CONSTANT:
        return node->constant;
    case NODE_CELL:
    case NODE_AREA:
        return evaluate_target(evaluator, &node->target);
    case NODE_OPERATOR:
        return node->repeats ? evaluate_reusing(evaluator, node, array_mode, evaluate_operator)
                             : evaluate_operator(evaluator, node, array_mode);
    case NODE_CALL:
        return node->repeats ? evaluate_reusing(evaluator, node, array_mode, evaluate_call)
                             : evaluate_call(evaluator, node, array_mode);
    case NODE_NAME:
        return evaluate_name(evaluator, &node->name);
    case NODE_TABLE:
        return evaluate_table(evaluator, &node->table);
    case NODE_LOCAL:
        return evaluate_local(evaluator, &node->name);
    case NODE_LET:
        return evaluate_let(evaluator, node, array_mode);
    case NODE_LAMBDA:
    case NODE_FUNCTION:
        return evaluate_lambda(evaluator, node);
    case NODE_APPLY:
        return evaluate_application(evaluator, node);
    case NODE_FOREIGN:
        break;
    }
    return evaluate_foreign(evaluator, node->foreign);
}

static Value evaluate_last_sum(Evaluator *evaluator, const Node *node) {
    const Value left = evaluate_operand(evaluator, node->children[0], evaluator->array_formula);
    const Value right = evaluate_operand(evaluator, node->children[1], evaluator->array_formula);
    if (evaluator->host.waiting) {
        return value_blank();
    }
    Value result =
        evaluator_resolve(evaluator, operate_deferring(evaluator, node->operation, left, right));
    if (result.kind == VALUE_NUMBER && left.kind == VALUE_NUMBER) {
        result.number = cancelled_to_zero(result.number, left.number);
    }
    if (result.kind == VALUE_NUMBER && result.node > MAX(left.node, right.node)) {
        graph_cancel_to_zero(evaluator->host.graph, result.node);
    }
    return result;
}

Value evaluate_formula(Evaluator *evaluator, const Formula *formula) {
    const Node *root = formula->root;
    if (!root) {
        return evaluator_give_up(evaluator, PROBLEM_SYNTAX, "can't be read: ", formula->fault);
    }
    if (is_last_sum(root)) {
        return evaluate_last_sum(evaluator, root);
    }
    return evaluate(evaluator, root, evaluator->array_formula);
}
