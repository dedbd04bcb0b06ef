/* The real operation is run on samples of its operands: every value of a finite set, and the ends
 * of a span of numbers where those bound the results. */
#include "sheet/query/value_set.h"

#include "functions/rules.h"
#include "sheet/operators/operators.h"
#include "sheet/query/elements.h"

#include <float.h>

enum { MOST_SAMPLES = 16, MOST_COMBINATIONS = 256 };

typedef struct Samples {
    Value values[MOST_SAMPLES];
    int32_t count;
} Samples;

static const unsigned TRACKING = SET_TRACKED | SET_UNSTEADY;

static bool is_below(double a, double b) {
    return a < b || (a == b && signbit(a) && !signbit(b));
}

void set_unite(ValueSet *set, ValueSet other) {
    if (other.kinds & SET_NUMBERS) {
        const bool first = !(set->kinds & SET_NUMBERS);
        set->low = first || is_below(other.low, set->low) ? other.low : set->low;
        set->high = first || is_below(set->high, other.high) ? other.high : set->high;
    }
    set->kinds |= other.kinds;
}

ValueSet set_of_value(const Host *host, Value scalar) {
    ValueSet set = {.kinds = SET_BLANK};
    if (scalar.kind == VALUE_NUMBER) {
        set = (ValueSet){SET_NUMBERS, scalar.number, scalar.number};
    } else if (scalar.kind == VALUE_BOOLEAN) {
        set.kinds = scalar.boolean ? SET_TRUE : SET_FALSE;
    } else if (scalar.kind == VALUE_TEXT) {
        set.kinds = scalar.text->length ? SET_TEXTS : SET_EMPTY_TEXT;
    } else if (scalar.kind == VALUE_ERROR) {
        set.kinds = scalar.error == ERROR_NA ? SET_NA : SET_OTHER_ERRORS;
    }
    if (scalar.node && host->graph) {
        const unsigned unsteady = NODE_FROZEN | NODE_CIRCULAR | NODE_MAY_ERR | NODE_MIXED;
        const bool steady =
            scalar.kind == VALUE_NUMBER && !(graph_traits(host->graph, scalar.node) & unsteady);
        set.kinds |= steady ? SET_TRACKED : SET_UNSTEADY;
    }
    return set;
}

ValueSet set_of_constant(const Host *host, Value constant) {
    if (constant.kind != VALUE_ARRAY) {
        return set_of_value(host, constant);
    }
    ValueSet set = {0};
    for (size_t i = 0; i < array_stored_size(constant.array); i++) {
        set_unite(&set, set_of_value(host, constant.array->cells[i]));
    }
    return set;
}

ValueSet set_of_anything(const Host *host) {
    const unsigned kinds = SET_NO_NUMBERS | SET_NUMBERS | SET_ERRORS;
    return (ValueSet){kinds | (host->graph ? SET_UNSTEADY : 0), -DBL_MAX, DBL_MAX};
}

static void add_sample(Samples *samples, bool wanted, Value value) {
    if (wanted) {
        samples->values[samples->count++] = value;
    }
}

static void add_inner_number(Samples *samples, ValueSet set, double number) {
    add_sample(samples, set.kinds & SET_NUMBERS && set.low < number && number < set.high,
               value_number(number));
}

static bool is_scalar_constant(const QueryOperand *operand) {
    return !operand->query.node && value_is_scalar(operand->value);
}

static void take_samples(Samples *samples, const QueryOperand *operand, ValueSet set,
                         Arena *arena) {
    samples->count = 0;
    if (is_scalar_constant(operand)) {
        add_sample(samples, true, value_with_node(operand->value, 0));
        return;
    }
    add_sample(samples, set.kinds & SET_BLANK, value_blank());
    add_sample(samples, set.kinds & SET_FALSE, value_boolean(false));
    add_sample(samples, set.kinds & SET_TRUE, value_boolean(true));
    add_sample(samples, set.kinds & SET_NUMBERS, value_number(set.low));
    add_sample(samples, set.kinds & SET_NUMBERS && is_below(set.low, set.high),
               value_number(set.high));
    add_inner_number(samples, set, 0);
    add_sample(samples, set.kinds & SET_EMPTY_TEXT, value_text(text_empty()));
    if (set.kinds & SET_TEXTS) {
        add_sample(samples, true, value_text(text_new(arena, "x", 1)));
    }
    add_sample(samples, set.kinds & SET_NA, value_error(ERROR_NA));
    add_sample(samples, set.kinds & SET_OTHER_ERRORS, value_error(ERROR_VALUE));
}

/* Unites the results for all the combinations of the samples from operand `index` on. */
static void run_samples(Host *host, const QueryNode *node, const Samples *samples, Value *values,
                        int32_t index, ValueSet *results) {
    if (index == node->count) {
        set_unite(results, set_of_value(host, node_apply(host, node, values)));
        return;
    }
    for (int32_t i = 0; i < samples[index].count; i++) {
        values[index] = samples[index].values[i];
        run_samples(host, node, samples, values, index + 1, results);
    }
}

static ValueSet sampled(const QueryContext *context, const QueryNode *node, const ValueSet *sets) {
    Host *host = context->host;
    Samples samples[MOST_QUERY_OPERANDS];
    Value values[MOST_QUERY_OPERANDS];
    int64_t combinations = 1;
    for (int32_t i = 0; i < node->count; i++) {
        take_samples(&samples[i], &node->operands[i], sets[i], host->arena);
        combinations *= samples[i].count;
    }
    if (combinations > MOST_COMBINATIONS) {
        return set_of_anything(host);
    }
    /* Two spans may meet where neither ends. */
    for (int32_t i = 0; i < 2 && node->action.kind == QUERY_OPERATOR; i++) {
        if (operator_compares(node->action.variant) && sets[1 - i].kinds & SET_NUMBERS) {
            add_inner_number(&samples[i], sets[i], sets[1 - i].low);
        }
    }
    ValueSet results = {0};
    run_samples(host, node, samples, values, 0, &results);
    return results;
}

/* The kinds of which the operands may have more values than the samples show. */
static unsigned open_kinds(const QueryNode *node, const ValueSet *sets) {
    unsigned kinds = 0;
    for (int32_t i = 0; i < node->count; i++) {
        if (!is_scalar_constant(&node->operands[i])) {
            kinds |= sets[i].kinds & (SET_TEXTS | SET_OTHER_ERRORS);
            kinds |= set_has_one_number(sets[i]) ? 0 : SET_NUMBERS;
        }
        kinds |= sets[i].kinds & TRACKING;
    }
    return kinds;
}

static double magnitude(ValueSet set) {
    return set.kinds & SET_NUMBERS ? fmax(1, fmax(fabs(set.low), fabs(set.high))) : 1;
}

/* Whether it is 0 as a factor, or an error, at every point. */
static bool annuls(ValueSet set) {
    return set_is_within(set, SET_BLANK | SET_FALSE | SET_NUMBERS | SET_ERRORS) &&
           set_has_only_zero(set);
}

static ValueSet arithmetic_set(const QueryContext *context, const QueryNode *node,
                               const ValueSet *given) {
    const Operator operation = node->action.variant;
    ValueSet sets[] = {given[0], given[1]};
    for (int32_t i = 0; i < 2; i++) {
        if (sets[i].kinds & SET_TEXTS && !is_scalar_constant(&node->operands[i])) {
            set_unite(&sets[i], (ValueSet){SET_NUMBERS, -DBL_MAX, DBL_MAX}); /* as it may read */
        }
    }
    ValueSet set = sampled(context, node, sets);
    /* Between the samples lie numbers that come as near to an overflow or a pole as they like. */
    const bool pole = operation == OPERATOR_DIVIDE && !set_has_one_number(sets[1]) &&
                      set_holds_number(sets[1], 0);
    const bool annulled = operation == OPERATOR_MULTIPLY && (annuls(sets[0]) || annuls(sets[1]));
    const bool extreme = magnitude(sets[0]) * magnitude(sets[1]) > DBL_MAX / 2 ||
                         (operation == OPERATOR_DIVIDE && set.kinds & SET_OTHER_ERRORS &&
                          open_kinds(node, sets) & SET_NUMBERS && !annuls(sets[1]));
    if (pole || (extreme && !annulled)) {
        set_unite(&set, (ValueSet){SET_NUMBERS, -DBL_MAX, DBL_MAX});
        set.kinds |= pole ? SET_OTHER_ERRORS : 0;
    }
    const bool tracked = (sets[0].kinds | sets[1].kinds) & SET_TRACKED;
    if (tracked &&
        (set.kinds & SET_ERRORS || (operation == OPERATOR_DIVIDE && sets[1].kinds & SET_TRACKED))) {
        return set_of_anything(context->host);
    }
    set.kinds |= tracked && !annulled ? SET_TRACKED : 0;
    return set;
}

static ValueSet factors_set(const QueryContext *context, const QueryNode *node,
                            const ValueSet *sets) {
    ValueSet set = {SET_NUMBERS, 0, 0};
    double largest = 1;
    bool annulled = false;
    for (int32_t i = 0; i < node->count; i++) {
        set.kinds |= sets[i].kinds & SET_ERRORS;
        largest *= annulled ? 1 : magnitude(sets[i]);
        annulled = annulled || (set_has_only_zero(sets[i]) && !(sets[i].kinds & SET_TRACKED));
    }
    return annulled && isfinite(largest) ? set : set_of_anything(context->host);
}

static ValueSet branch_set(const QueryNode *node, const ValueSet *sets, int32_t index) {
    const bool missing = node->operands[index].value.kind == VALUE_MISSING;
    return missing ? (ValueSet){SET_NUMBERS, 0, 0} : sets[index];
}

/* For IF, and IFS from one of its conditions on. */
static ValueSet choice_set(const QueryContext *context, const QueryNode *node, const ValueSet *sets,
                           int32_t test) {
    const ValueSet tested = sets[test];
    if (tested.kinds & TRACKING) {
        return set_of_anything(context->host);
    }
    const bool textual = tested.kinds & (SET_TEXTS | SET_EMPTY_TEXT);
    ValueSet set = {.kinds = (tested.kinds & SET_ERRORS) | (textual ? SET_OTHER_ERRORS : 0)};
    if (textual || tested.kinds & SET_TRUE || !set_has_only_zero(tested)) {
        set_unite(&set, branch_set(node, sets, test + 1));
    }
    if (!textual && !(tested.kinds & (SET_FALSE | SET_BLANK)) && !set_holds_number(tested, 0)) {
        return set;
    }
    const bool is_if = node_calls(node, "IF");
    if (test + 2 == node->count) {
        set.kinds |= is_if ? SET_FALSE : SET_NA;
    } else {
        set_unite(&set,
                  is_if ? branch_set(node, sets, 2) : choice_set(context, node, sets, test + 2));
    }
    return set;
}

static ValueSet caught_set(const QueryNode *node, const ValueSet *sets, unsigned caught) {
    ValueSet set = sets[0];
    set.kinds &= ~caught;
    if (sets[0].kinds & caught) {
        set_unite(&set, branch_set(node, sets, 1));
    }
    return set;
}

/* The kinds whose samples stand for all their values, in the function's argument. */
static unsigned sampled_kinds(const QueryNode *node) {
    if (node->action.function->rule == rule_kind_test || node_calls(node, "N")) {
        return SET_NUMBERS | SET_TEXTS | SET_OTHER_ERRORS;
    }
    const bool by_sign =
        node_calls(node, "NOT") || node_calls(node, "ABS") || node_calls(node, "SIGN");
    return by_sign ? SET_NUMBERS | SET_OTHER_ERRORS : 0;
}

bool set_follows(const QueryNode *node) {
    if (node->action.kind == QUERY_OPERATOR) {
        return node->action.variant != OPERATOR_JOIN && node->action.variant != OPERATOR_POWER;
    }
    return node->action.kind != QUERY_EACH || g_str_has_prefix(node->action.function->name, "IF") ||
           sampled_kinds(node);
}

static ValueSet call_set(const QueryContext *context, const QueryNode *node, const ValueSet *sets,
                         unsigned open) {
    if (node_calls(node, "IFERROR") || node_calls(node, "IFNA")) {
        return caught_set(node, sets, node_calls(node, "IFNA") ? SET_NA : SET_ERRORS);
    }
    return open & ~sampled_kinds(node) ? set_of_anything(context->host)
                                       : sampled(context, node, sets);
}

ValueSet set_of_result(const QueryContext *context, const QueryNode *node,
                       const ValueSet *operands) {
    if (node_calls(node, "IF") || node_calls(node, "IFS")) {
        return choice_set(context, node, operands, 0);
    }
    const unsigned open = open_kinds(node, operands);
    const Operator operation = node->action.variant;
    if (open & SET_UNSTEADY) {
        return set_of_anything(context->host);
    }
    if (node->action.kind == QUERY_FACTORS) {
        return factors_set(context, node, operands);
    }
    if (node->action.kind == QUERY_EACH) {
        return call_set(context, node, operands, open);
    }
    if (operation <= OPERATOR_DIVIDE || operation >= OPERATOR_NEGATE) {
        return arithmetic_set(context, node, operands);
    }
    const bool compares = operator_compares(operation);
    if (open & (compares ? SET_TRACKED : ~(unsigned)SET_OTHER_ERRORS)) {
        return set_of_anything(context->host);
    }
    ValueSet set = sampled(context, node, operands);
    set.kinds |= open & SET_TEXTS ? SET_TRUTHS : 0;
    return set;
}
