/* Records an operator whose operand depends on a Solver variable. An operand that is an error at
 * this point may be a number at another, so the operation is recorded all the same. */
#include "base/value/coerce.h"
#include "graph/choice.h"
#include "sheet/operators/operators.h"

typedef struct OtherOperand {
    Host *host;
    Operator operation;
    Value value;
    bool on_left;
} OtherOperand;

static Value operate_on_case(Value one_case, void *data) {
    const OtherOperand *other = data;
    return other->on_left
               ? operate_on_scalars(other->host, other->operation, other->value, one_case)
               : operate_on_scalars(other->host, other->operation, one_case, other->value);
}

static Term record_arithmetic(Graph *graph, Operator operation, Term left, Term right) {
    switch (operation) {
    case OPERATOR_ADD:
        return term_add(graph, left, right);
    case OPERATOR_SUBTRACT:
        return term_subtract(graph, left, right);
    case OPERATOR_MULTIPLY:
        return term_multiply(graph, left, right);
    case OPERATOR_DIVIDE:
        return term_divide(graph, left, right);
    case OPERATOR_POWER:
        return term_power(graph, left, right);
    case OPERATOR_NEGATE:
        return term_scale(graph, left, -1);
    default:
        return term_divide(graph, left, term_constant(100));
    }
}

static unsigned orders_of(Operator operation) {
    static const unsigned ORDERS[] = {
        [OPERATOR_EQUAL] = ORDER_EQUAL,     [OPERATOR_UNEQUAL] = ORDER_LESS | ORDER_GREATER,
        [OPERATOR_LESS] = ORDER_LESS,       [OPERATOR_AT_MOST] = ORDER_LESS | ORDER_EQUAL,
        [OPERATOR_GREATER] = ORDER_GREATER, [OPERATOR_AT_LEAST] = ORDER_GREATER | ORDER_EQUAL};
    return ORDERS[operation];
}

/* Values of different kinds compare by their kinds alone: x="" is FALSE for any number x. */
static GraphNode record_comparison(Host *host, Operator operation, Value left, Value right) {
    Graph *graph = host->graph;
    const Value a = graph_sample(graph, left);
    const Value b = graph_sample(graph, right);
    if (a.kind == b.kind || value_is_empty(a) || value_is_empty(b)) {
        return term_compare(graph, term_of_scalar(left), orders_of(operation),
                            term_of_scalar(right))
            .node;
    }
    const Value always = operate_on_scalars(host, operation, a, b);
    const Term either = term_add(graph, left.node ? term_of_scalar(left) : term_constant(0),
                                 right.node ? term_of_scalar(right) : term_constant(0));
    return graph_choice(graph, either, 1, NULL, &always);
}

GraphNode record_operator(Host *host, Operator operation, Value left, Value right) {
    Graph *graph = host->graph;
    const unsigned traits = graph_traits(graph, left.node) | graph_traits(graph, right.node);
    const bool compares = operator_compares(operation);
    const GraphNode cause = MAX(left.node, right.node);
    if (traits & NODE_MIXED && !(traits & NODE_FROZEN)) {
        const bool left_mixed = graph_traits(graph, left.node) & NODE_MIXED;
        OtherOperand other = {host, operation, left_mixed ? right : left, !left_mixed};
        return graph_map_cases(graph, left_mixed ? left.node : right.node, operate_on_case, &other);
    }
    if (!compares && operation != OPERATOR_JOIN) {
        left = coerce_number(left, host->conventions);
        right = coerce_number(right, host->conventions);
    }
    const bool always_fails =
        (left.kind == VALUE_ERROR && !left.node) || (right.kind == VALUE_ERROR && !right.node);
    const bool any_kind =
        graph_may_change_kind(graph, left.node) || graph_may_change_kind(graph, right.node);
    const bool fails_now = left.kind == VALUE_ERROR || right.kind == VALUE_ERROR;
    if (operation == OPERATOR_JOIN && left.kind == VALUE_TEXT && !(traits & NODE_FROZEN) &&
        graph_sample(graph, right).kind == VALUE_NUMBER) {
        return graph_join(graph, left, term_of_scalar(right));
    }
    if (operation == OPERATOR_JOIN || always_fails || (compares && any_kind) ||
        (fails_now && traits & NODE_FROZEN)) {
        return graph_opaque(graph, 0, cause);
    }
    return compares
               ? record_comparison(host, operation, left, right)
               : record_arithmetic(graph, operation, term_of_scalar(left), term_of_scalar(right))
                     .node;
}
