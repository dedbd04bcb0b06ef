/* The function itself is called, on arrays that lack most of the lines that can't matter to it. The
 * rest keep their order, and some of the background stays at both ends, so it rounds, picks among
 * equals and meets errors just as it would in the whole. */
#include "base/system/memory.h"
#include "functions/call.h"
#include "graph/excel_arithmetic.h"
#include "sheet/query/consumers.h"

#include <float.h>

typedef enum TotalKind {
    TOTAL_SUM,
    TOTAL_PRODUCTS,
    TOTAL_LEAST,
    TOTAL_GREATEST,
    TOTAL_COUNT,
    TOTAL_PRODUCT,
    TOTAL_NUMBERS, /* any other that reads only the numbers */
    TOTAL_KTH,
    TOTAL_AGGREGATE,
    TOTAL_TEXT,
    TOTAL_TRUTH,
    TOTAL_UNIQUE,
    TOTAL_FILTER,
} TotalKind;

enum { ALL = INT32_MAX, LARGEST_K = 1024, FEWEST_FOLDED = 32 };

typedef struct TotalForm {
    const char *name;
    TotalKind kind;
    int32_t first, last; /* the arguments that may lose lines */
} TotalForm;

static const TotalForm FORMS[] = {
    {"SUMPRODUCT", TOTAL_PRODUCTS, 0, ALL},
    {"SUM", TOTAL_SUM, 0, ALL},
    {"MAX", TOTAL_GREATEST, 0, ALL},
    {"MIN", TOTAL_LEAST, 0, ALL},
    {"FILTER", TOTAL_FILTER, 0, 1},
    {"COUNT", TOTAL_COUNT, 0, ALL},
    {"LARGE", TOTAL_KTH, 0, 0},
    {"SMALL", TOTAL_KTH, 0, 0},
    {"AGGREGATE", TOTAL_AGGREGATE, 2, 2},
    {"TEXTJOIN", TOTAL_TEXT, 2, ALL},
    {"CONCAT", TOTAL_TEXT, 0, ALL},
    {"AND", TOTAL_TRUTH, 0, ALL},
    {"OR", TOTAL_TRUTH, 0, ALL},
    {"UNIQUE", TOTAL_UNIQUE, 0, 0},
    {"AVERAGE", TOTAL_NUMBERS, 0, ALL},
    {"MEDIAN", TOTAL_NUMBERS, 0, ALL},
    {"PRODUCT", TOTAL_PRODUCT, 0, ALL},
    {"SUMSQ", TOTAL_NUMBERS, 0, ALL},
    {"STDEV", TOTAL_NUMBERS, 0, ALL},
    {"STDEV.S", TOTAL_NUMBERS, 0, ALL},
    {"STDEV.P", TOTAL_NUMBERS, 0, ALL},
    {"STDEVP", TOTAL_NUMBERS, 0, ALL},
    {"VAR", TOTAL_NUMBERS, 0, ALL},
    {"VAR.S", TOTAL_NUMBERS, 0, ALL},
    {"VAR.P", TOTAL_NUMBERS, 0, ALL},
    {"VARP", TOTAL_NUMBERS, 0, ALL},
    {"AVEDEV", TOTAL_NUMBERS, 0, ALL},
    {"DEVSQ", TOTAL_NUMBERS, 0, ALL},
    {"GEOMEAN", TOTAL_NUMBERS, 0, ALL},
    {"HARMEAN", TOTAL_NUMBERS, 0, ALL},
    {"SKEW", TOTAL_NUMBERS, 0, ALL},
    {"KURT", TOTAL_NUMBERS, 0, ALL},
    {"MODE", TOTAL_NUMBERS, 0, ALL},
    {"MODE.SNGL", TOTAL_NUMBERS, 0, ALL},
    {"MODE.MULT", TOTAL_NUMBERS, 0, ALL},
    {"PERCENTILE", TOTAL_NUMBERS, 0, 0},
    {"PERCENTILE.INC", TOTAL_NUMBERS, 0, 0},
    {"PERCENTILE.EXC", TOTAL_NUMBERS, 0, 0},
    {"PERCENTRANK", TOTAL_NUMBERS, 0, 0},
    {"PERCENTRANK.INC", TOTAL_NUMBERS, 0, 0},
    {"PERCENTRANK.EXC", TOTAL_NUMBERS, 0, 0},
    {"QUARTILE", TOTAL_NUMBERS, 0, 0},
    {"QUARTILE.INC", TOTAL_NUMBERS, 0, 0},
    {"QUARTILE.EXC", TOTAL_NUMBERS, 0, 0},
    {"TRIMMEAN", TOTAL_NUMBERS, 0, 0},
    {"FREQUENCY", TOTAL_NUMBERS, 0, 0},
};

static bool adds_nothing(ValueSet set, Value key G_GNUC_UNUSED) {
    return set_is_within(set, SET_NO_NUMBERS | SET_NUMBERS) && set_has_only_zero(set);
}

/* For these two, the key says whether the function passes over errors. */
static bool has_no_number(ValueSet set, Value key) {
    return set_is_within(set, SET_NO_NUMBERS | (key.boolean ? SET_ERRORS : 0));
}

static bool has_one_number(ValueSet set, Value key) {
    return set_is_within(set, SET_NO_NUMBERS | SET_NUMBERS | (key.boolean ? SET_ERRORS : 0)) &&
           set_has_one_number(set);
}

static bool is_empty_text(ValueSet set, Value key G_GNUC_UNUSED) {
    return set_is_within(set, SET_BLANK | SET_EMPTY_TEXT);
}

static bool is_false(ValueSet set, Value key G_GNUC_UNUSED) {
    return set_is_within(set, SET_BLANK | SET_FALSE | SET_NUMBERS) && set_has_only_zero(set);
}

static bool is_one_value(ValueSet set, Value key G_GNUC_UNUSED) {
    const unsigned single = SET_BLANK | SET_TRUTHS | SET_NUMBERS | SET_EMPTY_TEXT | SET_NA;
    return set_is_within(set, single) && (set.kinds & (set.kinds - 1)) == 0 &&
           set_has_one_number(set);
}

typedef struct Total {
    const QueryContext *context;
    const Call *call;
    TotalKind kind;
    PlanGoal goal;
    int32_t witnesses; /* lines of the background that stay at each end */
    Value *arguments;
    bool shortened;    /* some argument is */
    bool zero_unsure;  /* a result of 0 might have the wrong sign */
    bool from_top;     /* for the k-th or the extreme number */
    bool extreme;      /* only the least or the greatest number matters */
    double left_count; /* numbers that COUNT isn't shown */
} Total;

/* The greatest k that LARGE or SMALL is given, or 0 if that isn't plain. */
static int32_t greatest_k(const Total *total, Value k) {
    if (!value_is_scalar(k) && k.kind != VALUE_ARRAY) {
        return 0;
    }
    const ValueSet set = set_of_constant(total->context->host, k);
    return set.kinds == SET_NUMBERS && set.high < LARGEST_K ? (int32_t)fmax(set.high, 0) + 1 : 0;
}

static void aim_at_kth(Total *total, Value k) {
    total->witnesses = greatest_k(total, k);
    total->goal.negligible = total->witnesses ? has_one_number : has_no_number;
    total->witnesses = MAX(total->witnesses, 1);
    total->extreme = k.kind == VALUE_NUMBER && k.number == 1;
}

static bool is_plain_number(Value value) {
    return value.kind == VALUE_NUMBER && !value.node;
}

static bool aim_at_aggregate(Total *total) {
    enum { AGGREGATE_LARGE = 14, AGGREGATE_SMALL, OPTION_SKIP_ERRORS = 2, LAST_OPTION = 7 };
    const Call *call = total->call;
    if (call->count != 4 || !is_plain_number(call->arguments[0]) ||
        !is_plain_number(call->arguments[1])) {
        return false;
    }
    if (call_integer(call, 1, 0) < 0 || call_integer(call, 1, 0) > LAST_OPTION) {
        return false;
    }
    const int32_t number = call_integer(call, 0, 0);
    total->goal.key = value_boolean(call_integer(call, 1, 0) & OPTION_SKIP_ERRORS);
    if (number == AGGREGATE_LARGE || number == AGGREGATE_SMALL) {
        total->kind = TOTAL_KTH;
        total->from_top = number == AGGREGATE_LARGE;
        aim_at_kth(total, call->arguments[3]);
    }
    return true;
}

static bool skips_empty_texts(const Call *call) {
    if (!g_str_equal(call->function->name, "TEXTJOIN")) {
        return true;
    }
    const Value delimiter = call->arguments[0];
    const Value skips = call->arguments[1];
    return (delimiter.kind == VALUE_TEXT && !delimiter.node && delimiter.text->length == 0) ||
           skips.kind == VALUE_MISSING || (is_plain_number(skips) && skips.number != 0) ||
           (skips.kind == VALUE_BOOLEAN && !skips.node && skips.boolean);
}

/* Sets the goal, or returns false. */
static bool aim(Total *total) {
    static const Negligible TESTS[] = {
        [TOTAL_SUM] = adds_nothing,        [TOTAL_PRODUCTS] = adds_nothing,
        [TOTAL_LEAST] = has_one_number,    [TOTAL_GREATEST] = has_one_number,
        [TOTAL_COUNT] = has_no_number,     [TOTAL_NUMBERS] = has_no_number,
        [TOTAL_AGGREGATE] = has_no_number, [TOTAL_TEXT] = is_empty_text,
        [TOTAL_TRUTH] = is_one_value,      [TOTAL_UNIQUE] = is_one_value,
        [TOTAL_FILTER] = is_false,         [TOTAL_PRODUCT] = has_no_number};
    total->goal = (PlanGoal){TESTS[total->kind], value_boolean(total->kind == TOTAL_COUNT), false};
    total->witnesses = 1;
    total->from_top = total->kind == TOTAL_GREATEST;
    total->extreme = total->from_top || total->kind == TOTAL_LEAST;
    switch (total->kind) {
    case TOTAL_KTH:
        total->from_top = g_str_equal(total->call->function->name, "LARGE");
        aim_at_kth(total, total->call->arguments[1]);
        return true;
    case TOTAL_AGGREGATE:
        return aim_at_aggregate(total);
    case TOTAL_TEXT:
        return skips_empty_texts(total->call);
    case TOTAL_UNIQUE:
        return total->call->count == 1 && total->arguments[0].kind == VALUE_QUERY &&
               !total->arguments[0].query->node->action.across;
    default:
        return true;
    }
}

/* The lines that are shown, the first and the last always among them. */
typedef struct Shown {
    Places lines;
    int32_t repeats; /* more of the last */
} Shown;

/* From one end, the first line by which enough of the background has been met; or -1. */
static int32_t end_of_witnesses(const Total *total, ArrayQuery query, Places lines,
                                ValueSet background, bool backwards) {
    const bool wants_numbers = background.kinds & SET_NUMBERS && background.kinds != SET_NUMBERS;
    int32_t wanted = backwards ? 1 : total->witnesses;
    for (int32_t step = 0, listed = 0; step < query.stored; step++) {
        const int32_t line = backwards ? query.stored - 1 - step : step;
        if (listed < lines.count &&
            lines.at[backwards ? lines.count - 1 - listed : listed] == line) {
            listed++;
        } else if (!wants_numbers ||
                   node_element(total->context->host, query.node, line, 0).kind == VALUE_NUMBER) {
            wanted--;
        }
        if (wanted == 0) {
            return line;
        }
    }
    return -1;
}

static bool choose_lines(Total *total, ArrayQuery query, const LinePlan *plan, Shown *shown) {
    Arena *arena = total->context->host->arena;
    const Places lines = plan_lines(arena, plan);
    const int32_t head = end_of_witnesses(total, query, lines, plan->background, false);
    const int32_t tail = end_of_witnesses(total, query, lines, plan->background, true);
    if (head < 0 || tail <= head) {
        return false;
    }
    int32_t *chosen = ARENA_NEW(arena, int32_t, head + 1 + lines.count + query.stored - tail);
    int32_t count = 0;
    for (int32_t line = 0; line <= head; line++) {
        chosen[count++] = line;
    }
    for (int32_t i = 0; i < lines.count; i++) {
        if (lines.at[i] > head && lines.at[i] < tail) {
            chosen[count++] = lines.at[i];
        }
    }
    for (int32_t line = tail; line < query.stored; line++) {
        chosen[count++] = line;
    }
    const bool rest_matters = lines.count > 0 && lines.at[lines.count - 1] == query.stored - 1;
    *shown = (Shown){{chosen, count}, rest_matters ? query.length - query.stored : 0};
    return true;
}

/* `leading` blank lines come first. */
static Array *array_of_lines(const Total *total, const QueryNode *node, Shown shown,
                             int32_t leading) {
    Host *host = total->context->host;
    Array *array = node_new_array(host->arena, node, leading + shown.lines.count);
    if (!array) {
        return NULL;
    }
    Value *next = array->cells + leading;
    for (int32_t i = 0; i < shown.lines.count; i++) {
        for (int32_t field = 0; field < node->action.width; field++) {
            *next++ = node_element(host, node, shown.lines.at[i], field);
        }
    }
    array->rows += shown.repeats;
    return array;
}

/* What stands in for a window's lines, and the lines that are shown beside it. */
typedef struct Folded {
    SpanTotal total;
    int32_t lines[4];
    int32_t count;
    bool whole; /* the total includes the last line */
} Folded;

/* Adds the numbers in the order of their lines. The last stays apart, since SUM looks at it. */
static void add_in_order(const Total *total, const PlanWindow *window, const Value *values,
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

static bool is_sum(const Total *total) {
    return total->kind == TOTAL_SUM || total->kind == TOTAL_PRODUCTS;
}

/* The sum of many terms, none larger than `largest`. False if their order may matter after all:
 * they may overflow, or SUM may find that the last cancels the rest. */
static bool round_long_sum(const Total *total, const ArraySum *sum, double largest,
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
static LongSum add_exactly(const Total *total, ArrayQuery query, const PlanWindow *window,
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

static bool fold_window(Total *total, ArrayQuery query, const LinePlan *plan, int32_t saved,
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

static Value folded_value(Total *total, SpanTotal folded) {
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

static bool fold_growing(Total *total, ArrayQuery query, int32_t saved, Value *first,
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

/* Puts one number in the place of many lines: those of a window, or all but the last. */
static bool fold(Total *total, ArrayQuery query, const LinePlans *plans, Value *first,
                 Shown *shown) {
    const bool alone =
        total->call->count == 1 || (total->kind != TOTAL_SUM && total->kind != TOTAL_PRODUCT);
    const int32_t saved = (int32_t)MIN(plans->found ? plans->best.size : ALL, query.stored);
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

static bool holds_zero(Value value, bool negative) {
    for (size_t i = 0; value.kind == VALUE_ARRAY && i < array_stored_size(value.array); i++) {
        if (holds_zero(value.array->cells[i], negative)) {
            return true;
        }
    }
    return value.kind == VALUE_NUMBER && value.number == 0 && (!negative || signbit(value.number));
}

/* Shortens `count` arguments alike, by a plan for `query`. */
static void shorten(Total *total, ArrayQuery query, const ArrayQuery *arguments, Value *shortened,
                    int32_t count) {
    LinePlans plans;
    plans.found = false;
    if (query.node->conditional) {
        query_plan(total->context, query, &total->goal, &plans);
    }
    Shown shown;
    Value first;
    const bool folds = fold(total, query, &plans, &first, &shown);
    if (!folds && plans.found) {
        plans_narrow(total->context, &total->goal, &plans);
    }
    if (!folds && (!plans.found || plans.best.size > query.stored / 2 ||
                   !choose_lines(total, query, &plans.best, &shown))) {
        return;
    }
    for (int32_t i = 0; i < count; i++) {
        Array *array = array_of_lines(total, arguments[i].node, shown, folds);
        if (array && folds) {
            array->cells[0] = i == 0 ? first : value_number(1);
        }
        shortened[i] = value_array(array);
    }
    /* Which of several zeros comes k-th depends on them all. */
    if (!folds && !memory_is_short() && total->kind == TOTAL_KTH &&
        set_holds_number(plans.best.background, 0)) {
        total->zero_unsure = signbit(plans.best.background.low) || holds_zero(*shortened, true);
    }
    total->shortened = true;
}

/* For SUMPRODUCT and FILTER, whose arguments go line by line together. */
static void shorten_together(Total *total, int32_t count) {
    ArrayQuery queries[MOST_QUERY_OPERANDS];
    QueryOperand factors[MOST_QUERY_OPERANDS];
    int32_t leader = count - 1;
    while (leader > 0 && total->kind == TOTAL_PRODUCTS &&
           total->arguments[leader].kind != VALUE_QUERY) {
        leader--;
    }
    if (count > MOST_QUERY_OPERANDS || total->arguments[leader].kind != VALUE_QUERY) {
        return;
    }
    ArrayQuery query = *total->arguments[leader].query;
    const QueryAction action = {.kind = QUERY_FACTORS,
                                .across = query.node->action.across,
                                .width = query.node->action.width};
    for (int32_t i = 0; i < count; i++) {
        if (!query_beside(total->context, total->arguments[i], query, &queries[i]) ||
            (total->kind == TOTAL_PRODUCTS && queries[i].node->action.width != action.width)) {
            return;
        }
        query.stored = MAX(query.stored, queries[i].stored);
        factors[i] = operand_of_node(queries[i].node);
    }
    if (total->kind == TOTAL_PRODUCTS) {
        query.node = node_find(total->context, action, factors, count);
    }
    if (query.node->size <= MOST_QUERY_NODES &&
        (total->kind == TOTAL_PRODUCTS || action.width == 1)) {
        shorten(total, query, queries, total->arguments, count);
    }
}

static const TotalForm *form_of(const Function *function) {
    for (size_t i = 0; i < G_N_ELEMENTS(FORMS); i++) {
        if (FORMS[i].name[0] == function->name[0] && g_str_equal(FORMS[i].name, function->name)) {
            return &FORMS[i];
        }
    }
    return NULL;
}

static void shorten_arguments(Total *total, const TotalForm *form) {
    const Call *call = total->call;
    const int32_t last = MIN(form->last, call->count - 1);
    if (form->kind == TOTAL_PRODUCTS || form->kind == TOTAL_FILTER) {
        shorten_together(total, last + 1);
        return;
    }
    for (int32_t i = form->first; i <= last; i++) {
        if (call->arguments[i].kind == VALUE_QUERY) {
            shorten(total, *call->arguments[i].query, call->arguments[i].query,
                    &total->arguments[i], 1);
        }
    }
}

/* For the k-th number of a query, the node that may hold them all in order; else NULL. */
static QueryNode *ranks_of(const Total *total, const Value *arguments) {
    if (total->kind != TOTAL_KTH || arguments[0].kind != VALUE_QUERY ||
        !is_plain_number(arguments[1]) || total->context->host->graph) {
        return NULL;
    }
    return ranks_holder(total->context, *arguments[0].query, total->goal.key.boolean);
}

bool query_total(const QueryContext *context, const Call *call, Value *result) {
    const TotalForm *form = form_of(call->function);
    if (!form) {
        return false;
    }
    Total total = {context, call, form->kind,
                   .arguments = arena_copy(call_arena(call), call->arguments,
                                           (size_t)call->count * sizeof(Value))};
    if (!aim(&total)) {
        return false;
    }
    const Value *numbers = total.arguments + form->first;
    QueryNode *ranks = ranks_of(&total, numbers);
    if (ranks && ranks_find(context, ranks, numbers[1].number, total.from_top, result)) {
        return true;
    }
    shorten_arguments(&total, form);
    if (ranks) {
        ranks_earn(context, ranks,
                   total.shortened ? (int64_t)array_stored_size(numbers->array)
                                   : numbers->query->stored);
    }
    if (!total.shortened) {
        return false;
    }
    *result = query_call_plainly(context, call, total.arguments);
    if (total.left_count > 0 && result->kind == VALUE_NUMBER) {
        result->number += total.left_count;
    }
    return !total.zero_unsure || !holds_zero(*result, false);
}
