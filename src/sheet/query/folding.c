/* Sums, counts, products and extremes of many lines, taken from totals that are already kept. */
#include "functions/call.h"
#include "graph/excel_arithmetic.h"
#include "sheet/query/consumers.h"
#include "sheet/query/totals.h"

#include <float.h>

enum { FEWEST_FOLDED = 32 };

/* What stands in for a window's lines, and the lines that are shown beside it. */
typedef struct Folded {
    SpanTotal total;
    int32_t lines[4];
    int32_t count;
    bool whole; /* the total includes the last line */
} Folded;

/* Adds the numbers in the order of their lines. The last stays apart, since SUM looks at it. */
static void add_in_order(const TotalCall *total, const PlanWindow *window, const Value *values,
                         Folded *folded) {
    Places lines =
        order_lines(total->context->host->arena, window->order, window->spans, window->count);
    while (lines.count > 0 && (lines.at[lines.count - 1] == window->order->all_lines - 1 ||
                               values[lines.at[lines.count - 1]].kind != VALUE_NUMBER)) {
        lines.count--;
    }
    double sum = 0;
    for (int32_t i = 0; i + 1 < lines.count; i++) {
        const Value *value = &values[lines.at[i]];
        sum += value->kind == VALUE_NUMBER ? value->number : 0;
    }
    folded->total.sum = sum;
    if (lines.count > 0) {
        folded->lines[folded->count++] = lines.at[lines.count - 1];
    }
}

static bool is_sum(const TotalCall *total) {
    return total->kind == TOTAL_SUM || total->kind == TOTAL_PRODUCTS;
}

/* The sum of many terms, none larger than `largest`. False if their order may matter after all:
 * they may overflow, or SUM may find that the last cancels the rest. */
static bool round_long_sum(const TotalCall *total, const ArraySum *sum, double largest,
                           double *result) {
    *result = exact_round(&sum->exact);
    return largest * (double)sum->terms < DBL_MAX / 2 &&
           (total->kind != TOTAL_SUM || fabs(*result) > CANCELLING_SHARE * largest);
}

static double largest_size(SpanTotal total, double other) {
    return fmax(fabs(other), fmax(fabs(total.least), fabs(total.greatest)));
}

typedef enum LongSum { SUM_IS_SHORT, SUM_IS_FOUND, SUM_IS_UNSURE } LongSum;

/* What is found includes the last line. */
static LongSum add_exactly(const TotalCall *total, ArrayQuery query, const PlanWindow *window,
                           OrderTotals *const *totals, Folded *folded) {
    if (folded->total.count < MOST_ADDED_IN_ORDER) {
        return SUM_IS_SHORT;
    }
    ArraySum sum = {0};
    for (int32_t i = 0; i < window->count; i++) {
        if (!totals_sum_span(total->context, totals[i], window->spans[i], &sum)) {
            return SUM_IS_UNSURE;
        }
    }
    const Value last = node_element(total->context->host, query.node, query.stored - 1, 0);
    const double term = last.kind == VALUE_NUMBER ? last.number : 0;
    array_sum_add(&sum, term);
    if (!array_sum_is_long(&sum)) {
        return SUM_IS_SHORT;
    }
    if (last.kind == VALUE_ERROR || (term != 0 && query.length > query.stored)) {
        return SUM_IS_UNSURE;
    }
    folded->whole = true;
    return round_long_sum(total, &sum, largest_size(folded->total, term), &folded->total.sum)
               ? SUM_IS_FOUND
               : SUM_IS_UNSURE;
}

/* An extreme may be the background's number, and any line may be shown twice. */
static bool add_background_line(const LinePlan *plan, Folded *folded) {
    const PlanWindow *window = plan->window;
    if (!(plan->background.kinds & SET_NUMBERS)) {
        return true;
    }
    int32_t rank = 0;
    for (int32_t i = 0; i < window->count && window->spans[i].low == rank; i++) {
        rank = window->spans[i].high;
    }
    folded->lines[folded->count++] = window->order->lines[MIN(rank, window->order->count - 1)];
    return plan->background.kinds == SET_NUMBERS;
}

static bool fold_window(TotalCall *total, ArrayQuery query, const LinePlan *plan, int32_t saved,
                        Folded *folded) {
    const PlanWindow *window = plan->window;
    const Value *values = NULL;
    OrderTotals *all[MOST_SPANS];
    bool exact = true;
    bool alike = true;
    bool negative_zero = set_holds_number(plan->background, 0) && signbit(plan->background.low);
    *folded = (Folded){.total = span_total_empty()};
    for (int32_t i = 0; i < window->count; i++) {
        QueryNode *inside = window_node(total->context, window, i, query.node);
        const OrderTotals *totals = all[i] =
            order_totals(total->context, window->order, inside, saved);
        if (!totals || !totals->usable) {
            return false;
        }
        totals_add_span(totals, window->spans[i], &folded->total);
        exact = exact && totals->exact;
        negative_zero = negative_zero || totals->negative_zero;
        alike = alike && (!values || values == totals->values);
        values = totals->values;
    }
    if (total->extreme) {
        total->zero_unsure |= negative_zero;
        return add_background_line(plan, folded);
    }
    if (total->kind == TOTAL_COUNT || exact) {
        return true;
    }
    const LongSum long_sum = add_exactly(total, query, window, all, folded);
    if (long_sum != SUM_IS_SHORT) {
        return long_sum == SUM_IS_FOUND;
    }
    /* SUM asks whether the last number cancels the rest, and that may be a 0 of the background. */
    const bool last_known =
        !(plan->background.kinds & SET_NUMBERS) ||
        node_element(total->context->host, query.node, query.stored - 1, 0).kind == VALUE_NUMBER;
    if (alike && last_known) {
        add_in_order(total, window, values, folded);
    }
    return alike && last_known && isfinite(folded->total.sum);
}

static Value folded_value(TotalCall *total, SpanTotal folded) {
    if (total->kind == TOTAL_COUNT) {
        total->left_count += folded.count;
        return value_blank();
    }
    if (is_sum(total)) {
        return value_number(folded.sum);
    }
    return folded.count == 0 ? value_blank()
                             : value_number(total->from_top ? folded.greatest : folded.least);
}

static bool fold_growing(TotalCall *total, ArrayQuery query, int32_t saved, Value *first,
                         Shown *shown) {
    Host *host = total->context->host;
    const GrowingTotal *growing = growing_total(total->context, query, saved);
    if (!growing ||
        !isfinite(total->kind == TOTAL_PRODUCT ? growing->product : growing->earlier.sum)) {
        return false;
    }
    /* A product that overflows gives way to a later error. */
    if (total->kind == TOTAL_PRODUCTS && growing->fault >= 0 &&
        node_element(host, query.node, growing->fault, 0).error == ERROR_NUM) {
        return false;
    }
    if (is_sum(total) && growing->fault < 0 && array_sum_is_long(&growing->all)) {
        *first = value_number(0);
        *shown = (Shown){0};
        return round_long_sum(total, &growing->all,
                              largest_size(growing->earlier, growing->last_number), &first->number);
    }
    int32_t *lines = ARENA_NEW(host->arena, int32_t, 2);
    lines[0] = MAX(growing->last, 0);
    lines[1] = growing->fault;
    *first = total->kind == TOTAL_PRODUCT && growing->earlier.count > 0
                 ? value_number(growing->product)
                 : folded_value(total, growing->earlier);
    *shown = (Shown){{lines, growing->fault < 0 ? 1 : 2}, 0};
    return true;
}

bool total_fold(TotalCall *total, ArrayQuery query, const LinePlans *plans, Value *first,
                Shown *shown) {
    const bool alone =
        total->call->count == 1 || (total->kind != TOTAL_SUM && total->kind != TOTAL_PRODUCT);
    const int32_t saved = (int32_t)MIN(plans->found ? plans->best.size : INT32_MAX, query.stored);
    if ((total->kind > TOTAL_PRODUCT && !total->extreme) || !alone ||
        query.node->action.width > 1 || saved < FEWEST_FOLDED || total->context->host->graph) {
        return false;
    }
    Nearest nearest;
    if (total->extreme && !total->from_top && nearest_find(total->context, query, &nearest)) {
        *first = value_number(nearest.distance);
        *shown = (Shown){0};
        return true;
    }
    Folded *folded = ARENA_NEW(total->context->host->arena, Folded, 1);
    for (int32_t i = 0; total->kind != TOTAL_PRODUCT && plans->found && i < plans->window_count;
         i++) {
        const LinePlan *plan = &plans->windows[i];
        if (fold_window(total, query, plan, saved, folded)) {
            *first = folded_value(total, folded->total);
            folded->lines[folded->count++] = query.stored - 1;
            *shown = folded->whole
                         ? (Shown){0}
                         : (Shown){{folded->lines, folded->count}, query.length - query.stored};
            return true;
        }
    }
    return total->kind != TOTAL_KTH && fold_growing(total, query, saved, first, shown);
}
