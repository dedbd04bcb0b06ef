/* Running totals, such as SUMPRODUCT((A$1:A9=A9)*B$1:B9) makes when it is filled down. */
#include "base/text/region.h"
#include "sheet/query/consumers.h"

static const GrowingTotal EMPTY = {
    .earlier = {.least = INFINITY, .greatest = -INFINITY}, .product = 1, .last = -1, .fault = -1};

static void take_line(GrowingTotal *total, Value element) {
    if (element.kind == VALUE_NUMBER) {
        if (total->last >= 0) {
            const double number = total->last_number;
            span_total_add(&total->earlier, (SpanTotal){number, number, number, 1});
            total->product *= number;
        }
        array_sum_add(&total->all, element.number);
        total->last = total->lines;
        total->last_number = element.number;
    } else if (element.kind == VALUE_ERROR && total->fault < 0) {
        total->fault = total->lines;
    }
    total->lines++;
}

/* Stops early if the formula can't be calculated. */
static void advance(Host *host, GrowingTotal *total, ArrayQuery query) {
    while (total->lines < query.length) {
        const Arena mark = *host->arena;
        const Value element = node_element(host, query.node, total->lines, 0);
        if (host->waiting) {
            return;
        }
        take_line(total, element);
        arena_rewind(host->arena, mark);
    }
}

const GrowingTotal *growing_total(const QueryContext *context, ArrayQuery query, int32_t saved) {
    if (query.stored < query.length) {
        return NULL;
    }
    const QueryOperand operand = operand_of_node(query.node);
    QueryNode *holder = node_find(context, (QueryAction){.kind = QUERY_GROWING}, &operand, 1);
    GrowingTotal *total = holder->data;
    const bool goes_on = total && total->lines <= query.length;
    holder->work += saved;
    if (holder->work <= query.length - (goes_on ? total->lines : 0)) {
        return NULL;
    }
    holder->work = 0;
    if (!goes_on) {
        total = holder->data = total ? total : ARENA_NEW(store_arena(context), GrowingTotal, 1);
        *total = EMPTY;
    }
    const unsigned outer = region_exchange_consulted(0);
    advance(context->host, total, query);
    holder->aspects |= region_exchange_consulted(outer);
    region_consult(context->host->conventions, holder->aspects);
    return total->lines == query.length ? total : NULL;
}
