/* The function itself is called, on arrays that lack most of the lines that can't matter to it. The
 * rest keep their order, and some of the background stays at both ends, so it rounds, picks among
 * equals and meets errors just as it would in the whole. */
#include "sheet/query/totals.h"

#include "base/system/memory.h"
#include "functions/call.h"
#include "sheet/query/consumers.h"

enum { ALL = INT32_MAX, LARGEST_K = 1024 };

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

/* The greatest k that LARGE or SMALL is given, or 0 if that isn't plain. */
static int32_t greatest_k(const TotalCall *total, Value k) {
    if (!value_is_scalar(k) && k.kind != VALUE_ARRAY) {
        return 0;
    }
    const ValueSet set = set_of_constant(total->context->host, k);
    return set.kinds == SET_NUMBERS && set.high < LARGEST_K ? (int32_t)fmax(set.high, 0) + 1 : 0;
}

static void aim_at_kth(TotalCall *total, Value k) {
    total->witnesses = greatest_k(total, k);
    total->goal.negligible = total->witnesses ? has_one_number : has_no_number;
    total->witnesses = MAX(total->witnesses, 1);
    total->extreme = k.kind == VALUE_NUMBER && k.number == 1;
}

static bool is_plain_number(Value value) {
    return value.kind == VALUE_NUMBER && !value.node;
}

static bool aim_at_aggregate(TotalCall *total) {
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
static bool aim(TotalCall *total) {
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

/* From one end, the first line by which enough of the background has been met; or -1. */
static int32_t end_of_witnesses(const TotalCall *total, ArrayQuery query, Places lines,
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

static bool choose_lines(TotalCall *total, ArrayQuery query, const LinePlan *plan, Shown *shown) {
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
static Array *array_of_lines(const TotalCall *total, const QueryNode *node, Shown shown,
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

static bool holds_zero(Value value, bool negative) {
    for (size_t i = 0; value.kind == VALUE_ARRAY && i < array_stored_size(value.array); i++) {
        if (holds_zero(value.array->cells[i], negative)) {
            return true;
        }
    }
    return value.kind == VALUE_NUMBER && value.number == 0 && (!negative || signbit(value.number));
}

/* Shortens `count` arguments alike, by a plan for `query`. */
static void shorten(TotalCall *total, ArrayQuery query, const ArrayQuery *arguments,
                    Value *shortened, int32_t count) {
    LinePlans plans;
    plans.found = false;
    if (query.node->conditional) {
        query_plan(total->context, query, &total->goal, &plans);
    }
    Shown shown;
    Value first;
    const bool folds = total_fold(total, query, &plans, &first, &shown);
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
static void shorten_together(TotalCall *total, int32_t count) {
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

static void shorten_arguments(TotalCall *total, const TotalForm *form) {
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
static QueryNode *ranks_of(const TotalCall *total, const Value *arguments) {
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
    TotalCall total = {context, call, form->kind,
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
