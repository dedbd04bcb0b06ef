/* A node's lines in the order of their values, and totals over spans of that order. */
#ifndef CELLSOLVE_SHEET_QUERY_ORDER_H
#define CELLSOLVE_SHEET_QUERY_ORDER_H

#include "functions/index/exact_sum.h"
#include "sheet/query/elements.h"

/* Of the lines that hold no error. */
typedef struct LineOrder {
    QueryNode *node; /* that it is kept with */
    const Value *values;
    int32_t count, all_lines;
    int32_t lines[];
} LineOrder;

/* The ranks from `low` up to but without `high`. */
typedef struct RankSpan {
    int32_t low, high;
} RankSpan;

/* For qsort, of ranks or of lines. */
static inline int compare_ranks(const void *a, const void *b) {
    return *(const int32_t *)a - *(const int32_t *)b;
}

/* For the first lines of a kept node with one field. A blank counts as "" if `textual`, and else as
 * 0. NULL until sorting has come to pay, given the work that it would save now. */
const LineOrder *order_of_node(const QueryContext *context, QueryNode *node, int32_t lines,
                               bool textual, int32_t saved);
/* How many of its values are below the key or, if `inclusive`, not above it. */
int32_t order_rank(const LineOrder *order, Value key, bool inclusive);
/* The lines in some spans, ascending. */
Places order_lines(Arena *arena, const LineOrder *order, const RankSpan *spans, int32_t count);

typedef struct OrderSpans {
    const LineOrder *order;
    const RankSpan *spans;
    int32_t count;
} OrderSpans;

/* crossing.c: the lines that lie in the spans of both orders, ascending. False until that has come
 * to pay, and if they are not far fewer than the `saved` lines that would be read instead. */
bool orders_cross(const QueryContext *context, OrderSpans first, OrderSpans second, int32_t saved,
                  Places *lines);

typedef struct SpanTotal {
    double sum, least, greatest;
    int32_t count;
} SpanTotal;

/* The numbers that another node has in those lines, but for the last line of all. */
typedef struct OrderTotals {
    bool usable;         /* it has no error, and nothing that depends on a Solver variable */
    bool exact;          /* they are whole, and so small that no order of adding them rounds */
    bool negative_zero;  /* one is -0 */
    const Value *values; /* by line */
    /* The rest is private. */
    double *numbers; /* by rank; NaN for other values */
    SpanTotal *tree;
    ArraySum *sums; /* of all the leaves before each; NULL until it is needed */
    QueryNode *holder;
    int32_t leaves;
} OrderTotals;

/* Without a node, the numbers are those of the lines themselves. NULL until it has come to pay. */
OrderTotals *order_totals(const QueryContext *context, const LineOrder *order, QueryNode *node,
                          int32_t saved);

static inline SpanTotal span_total_empty(void) {
    return (SpanTotal){0, INFINITY, -INFINITY, 0};
}

/* Of two zeros, the earlier stays the extreme. */
static inline void span_total_add(SpanTotal *total, SpanTotal part) {
    *total = (SpanTotal){total->sum + part.sum, MIN(part.least, total->least),
                         MAX(part.greatest, total->greatest), total->count + part.count};
}

void totals_add_span(const OrderTotals *totals, RankSpan span, SpanTotal *total);
/* False if there is no room for what that takes. */
bool totals_sum_span(const QueryContext *context, OrderTotals *totals, RankSpan span,
                     ArraySum *sum);

#endif
