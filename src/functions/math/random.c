/* Random numbers, which follow from the workbook's seed. */
#include "functions/math/random.h"

#include "functions/numbers.h"
#include "functions/registry.h"
#include "graph/steps.h"

#include <math.h>

typedef struct DrawCall {
    GraphCall graph_call;
    uint64_t start;
} DrawCall;

static double fraction_of(uint64_t bits) {
    return (double)(int64_t)(bits >> 11) * 0x1p-53;
}

/* A stream is SplitMix64's sequence from its own start. */
static double draw_in_trial(uint64_t start, double trial) {
    return fraction_of(random_scramble(start + (uint64_t)(int64_t)trial * 0x9E3779B97F4A7C15U));
}

static double evaluate_draw(const GraphCall *call, const double *trial, double *slopes) {
    if (slopes) {
        slopes[0] = 0;
    }
    return draw_in_trial(((const DrawCall *)call)->start, *trial);
}

static void evaluate_draws(const GraphCall *call, const double *const *operands, size_t count,
                           double *results) {
    const uint64_t start = ((const DrawCall *)call)->start;
    for (size_t i = 0; i < count; i++) {
        results[i] = draw_in_trial(start, operands[0][i]);
    }
}

Term random_draw(Graph *graph, uint64_t stream, Term trial) {
    const uint64_t start = random_scramble(stream);
    if (!graph || !trial.node) {
        return term_constant(trial.value > 0 ? draw_in_trial(start, trial.value)
                                             : fraction_of(start));
    }
    /* The class isn't GRAPH_OPAQUE, as a spill of draws would then be taken to change its shape. */
    const DrawCall call = {{evaluate_draw, GRAPH_SMOOTH, .evaluate_many = evaluate_draws}, start};
    return term_call(graph, arena_copy(graph_arena(graph), &call, sizeof call), 1, &trial);
}

static Term draw(const Call *call) {
    return term_of(call->host->methods->random(call->host));
}

static Value uniform(const Call *call) {
    return term_value(draw(call));
}

enum { SHARE, LEAST, GREATEST, WHOLE_OPERANDS };

static double pick_whole(double share, double least, double greatest) {
    if (isnan(share) || !(least <= greatest)) {
        return NAN;
    }
    least = ceil(least) + 0.0;
    greatest = fmax(least, floor(greatest));
    return fmin(greatest, least + floor(share * (greatest - least + 1)));
}

static double evaluate_whole(const GraphCall *call G_GNUC_UNUSED, const double *operands,
                             double *slopes) {
    for (size_t k = 0; slopes && k < WHOLE_OPERANDS; k++) {
        slopes[k] = 0;
    }
    return pick_whole(operands[SHARE], operands[LEAST], operands[GREATEST]);
}

static Term draw_whole(const Call *call, Term least, Term greatest) {
    static const GraphCall SURE = {evaluate_whole, GRAPH_OPAQUE, .traits = 0};
    static const GraphCall FALLIBLE = {evaluate_whole, GRAPH_OPAQUE, .traits = NODE_MAY_FAIL};
    Graph *graph = call->host->graph;
    const Term share = draw(call);
    const double whole = pick_whole(share.value, least.value, greatest.value);
    const bool moves = least.node || greatest.node;
    if (!graph || (!moves && (!share.node || isnan(whole)))) {
        return term_constant(whole);
    }
    const Term operands[] = {graph_with_node(graph, share), graph_with_node(graph, least),
                             graph_with_node(graph, greatest)};
    return term_call(graph, moves ? &FALLIBLE : &SURE, WHOLE_OPERANDS, operands);
}

static Value between(const Call *call) {
    return term_value(draw_whole(call, call_term(call, 0, 0), call_term(call, 1, 0)));
}

static Term draw_within(const Call *call, double least, double greatest) {
    Graph *graph = call->host->graph;
    return term_add(graph, term_constant(least), term_scale(graph, draw(call), greatest - least));
}

static Value random_array(const Call *call) {
    int32_t rows = call_integer(call, 0, 1);
    int32_t columns = call_integer(call, 1, 1);
    double least = call_number(call, 2, 0);
    double greatest = call_number(call, 3, 1);
    bool whole = call_boolean(call, 4, false);
    if (rows < 0 || columns < 0 || least > greatest || !isfinite(greatest - least) ||
        (whole && (least != floor(least) || greatest != floor(greatest)))) {
        return value_error(ERROR_VALUE);
    }
    if (rows == 0 || columns == 0) {
        return value_error(ERROR_CALC);
    }
    Array *array = array_new(call_arena(call), rows, columns);
    for (int32_t i = 0; array && i < rows * columns; i++) {
        array->cells[i] =
            term_value(whole ? draw_whole(call, term_constant(least), term_constant(greatest))
                             : draw_within(call, least, greatest));
    }
    return value_array(array);
}

enum { DRAWS = FUNCTION_VOLATILE | FUNCTION_RANDOM };

static const Function functions[] = {
    {"RAND", "", "", "Gives a random number from 0 up to 1.", .body = uniform, .flags = DRAWS},
    {"RANDBETWEEN", "kk", "least, greatest", "Gives a random whole number.", .body = between,
     .rule = rule_recorded, .flags = DRAWS},
    {"RANDARRAY", "|nnnnb", "[rows], [columns], [least], [greatest], [whole]",
     "Gives an array of random numbers.", .body = random_array, .flags = FUNCTION_NEW | DRAWS},
};

DEFINE_FAMILY(random, "Mathematics", functions);
