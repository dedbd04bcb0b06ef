/* Differences from a number lie in the order of their range, so bisection finds the least. */
#include "base/system/lower_bound.h"
#include "sheet/query/consumers.h"

/* If the node adds or subtracts a number, its other operand; else NULL. Rounding keeps order. */
static QueryNode *shifted_operand(const QueryNode *node) {
    if (node->action.kind != QUERY_OPERATOR ||
        (node->action.variant != OPERATOR_ADD && node->action.variant != OPERATOR_SUBTRACT)) {
        return NULL;
    }
    for (int32_t i = 0; i < 2; i++) {
        if (!node->operands[i].query.node && node->operands[i].value.kind == VALUE_NUMBER) {
            return node->operands[1 - i].query.node;
        }
    }
    return NULL;
}

bool node_is_distance(const QueryNode *node) {
    return node_calls(node, "ABS") && node->action.width == 1 &&
           shifted_operand(node->operands[0].query.node);
}

typedef struct OrderedDifferences {
    Host *host;
    const QueryNode *node;
    const LineOrder *order;
    double sign; /* that makes them ascend */
} OrderedDifferences;

/* NaN after an overflow. */
static double difference_at(const OrderedDifferences *all, size_t rank) {
    const Value value = node_element(all->host, all->node, all->order->lines[rank], 0);
    return value.kind == VALUE_NUMBER ? all->sign * value.number : NAN;
}

static const LineOrder *order_of_numbers(const QueryContext *context, QueryNode *node,
                                         int32_t lines) {
    if (!node_keep(context, node, lines, lines)) {
        return NULL;
    }
    const Elements *elements = node->elements;
    if (occurrences_within(&elements->faults, lines).count > 0 ||
        occurrences_within(&elements->texts, lines).count > 0 ||
        !set_is_within(elements->others, SET_NUMBERS)) {
        return NULL;
    }
    return order_of_node(context, node, lines, false, lines);
}

bool nearest_find(const QueryContext *context, ArrayQuery query, Nearest *nearest) {
    if (!node_is_distance(query.node) || context->host->graph) {
        return false;
    }
    QueryNode *numbers = query.node->operands[0].query.node;
    OrderedDifferences all = {context->host, numbers, .sign = 1};
    while (shifted_operand(numbers)) {
        numbers = shifted_operand(numbers);
    }
    all.order = order_of_numbers(context, numbers, query.stored);
    if (!all.order) {
        return false;
    }
    const size_t count = (size_t)query.stored;
    const double rise = difference_at(&all, count - 1) - difference_at(&all, 0);
    if (isnan(rise)) {
        return false;
    }
    all.sign = rise < 0 ? -1 : 1;
    size_t above = 0;
    LOWER_BOUND(above, count, i, difference_at(&all, i) < 0);
    const double least = fabs(fmin(above > 0 ? -difference_at(&all, above - 1) : INFINITY,
                                   above < count ? difference_at(&all, above) : INFINITY));
    size_t low = 0;
    LOWER_BOUND(low, above, i, difference_at(&all, i) < -least);
    LOWER_BOUND(above, count, i, difference_at(&all, i) <= least);
    *nearest = (Nearest){least, query.stored, 0};
    for (size_t rank = low; rank < above; rank++) {
        nearest->first = MIN(nearest->first, all.order->lines[rank]);
        nearest->last = MAX(nearest->last, all.order->lines[rank]);
    }
    return true;
}
