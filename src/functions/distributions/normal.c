/* The normal and log-normal distributions, with exact derivatives. */
#include "functions/distributions/distribution.h"
#include "functions/registry.h"

enum { LOGARITHMIC = FORM_OWN };

static Term density_term(Graph *graph, Term z) {
    double density = normal_density(z.value);
    double slope = -z.value * density;
    return term_smooth(graph, density, 1, &z, &slope);
}

static Term below_term(Graph *graph, Term z) {
    double slope = z.node ? normal_density(z.value) : 0;
    return term_smooth(graph, normal_below(z.value), 1, &z, &slope);
}

static double evaluate_quantile(const GraphCall *call G_GNUC_UNUSED, const double *probability,
                                double *slopes) {
    const double z = normal_quantile(*probability);
    if (slopes) {
        slopes[0] = 1 / normal_density(z);
    }
    return z;
}

static void evaluate_quantiles(const GraphCall *call G_GNUC_UNUSED, const double *const *operands,
                               size_t count, double *results) {
    for (size_t i = 0; i < count; i++) {
        results[i] = normal_quantile(operands[0][i]);
    }
}

static Term quantile_term(Graph *graph, Term probability) {
    static const GraphCall QUANTILE = {evaluate_quantile, GRAPH_SMOOTH, NODE_MAY_FAIL,
                                       evaluate_quantiles};
    return probability.node ? term_call(graph, &QUANTILE, 1, &probability)
                            : term_constant(normal_quantile(probability.value));
}

static double evaluate_positive(const GraphCall *call G_GNUC_UNUSED, const double *number,
                                double *slopes) {
    if (slopes) {
        slopes[0] = 1;
    }
    return *number > 0 ? *number : NAN;
}

/* The same number, but an error unless it is above 0. */
static Term positive_term(Graph *graph, Term number) {
    static const GraphCall POSITIVE = {evaluate_positive, GRAPH_SMOOTH, .traits = NODE_MAY_FAIL};
    return number.node ? term_call(graph, &POSITIVE, 1, &number) : number;
}

/* The standard forms have no mean and deviation among their arguments. */
static bool has_parameters(const Call *call) {
    return call->count > 2;
}

static Term mean_of(const Call *call) {
    return has_parameters(call) ? call_term(call, 1, 0) : term_constant(0);
}

static Term deviation_of(const Call *call) {
    return has_parameters(call) ? call_term(call, 2, 0) : term_constant(1);
}

static Term score_of(const Call *call) {
    Graph *graph = call->host->graph;
    Term x = call_term(call, 0, 0);
    Term deviation = term_tested(graph, deviation_of(call));
    if (deviation.value <= 0 || (call_is(call, LOGARITHMIC) && x.value <= 0)) {
        return term_constant(NAN);
    }
    x = call_is(call, LOGARITHMIC) ? term_log(graph, x) : x;
    return term_divide(graph, term_subtract(graph, x, mean_of(call)), deviation);
}

static Value standardize(const Call *call) {
    return term_value(score_of(call));
}

static Value distribution(const Call *call) {
    Graph *graph = call->host->graph;
    int32_t flag = has_parameters(call) ? 3 : 1;
    Term result = score_of(call);
    if (call_cumulative(call, flag)) {
        result = below_term(graph, result);
    } else {
        result = term_divide(graph, density_term(graph, result), deviation_of(call));
        if (call_is(call, LOGARITHMIC)) {
            result = term_divide(graph, result, call_term(call, 0, 0));
        }
    }
    result.node =
        graph_opaque(graph, result.node, flag < call->count ? call->arguments[flag].node : 0);
    return term_value(result);
}

static Value inverse(const Call *call) {
    Graph *graph = call->host->graph;
    Term z = quantile_term(graph, call_term(call, 0, 0));
    /* With a constant probability the result is linear, which a test would hide from the solver. */
    Term deviation = (z.node ? positive_term : term_refusable)(graph, deviation_of(call));
    if (!isfinite(z.value) || !(deviation.value > 0)) {
        return value_error(ERROR_NUM);
    }
    Term x = term_add(graph, mean_of(call), term_multiply(graph, deviation, z));
    return term_value(call_is(call, LOGARITHMIC) ? term_exp(graph, x) : x);
}

static Value phi(const Call *call) {
    return term_value(density_term(call->host->graph, call_term(call, 0, 0)));
}

static Value gauss(const Call *call) {
    Term z = call_term(call, 0, 0);
    double slope = normal_density(z.value);
    return term_value(term_smooth(call->host->graph, erf(z.value / G_SQRT2) / 2, 1, &z, &slope));
}

#define RECORDED(function) .body = (function), .rule = rule_recorded

static const Function functions[] = {
    RENAMED("NORM.DIST", "NORMDIST", "nnnb", "x, mean, deviation, cumulative",
            "Gives the normal distribution.", RECORDED(distribution)),
    RENAMED("NORM.INV", "NORMINV", "nnn", "probability, mean, deviation",
            "Inverts the normal distribution.", RECORDED(inverse)),
    {"NORM.S.DIST", "nb", "z, cumulative", "Gives the standard normal distribution.",
     RECORDED(distribution), .flags = FUNCTION_NEW},
    RENAMED("NORM.S.INV", "NORMSINV", "n", "probability",
            "Inverts the standard normal distribution.", RECORDED(inverse)),
    {"NORMSDIST", "n", "z", "Is the older, cumulative form of NORM.S.DIST.",
     RECORDED(distribution)},
    {"LOGNORM.DIST", "nnnb", "x, log_mean, log_deviation, cumulative",
     "Gives the log-normal distribution.", RECORDED(distribution), .flags = FUNCTION_NEW,
     .variant = LOGARITHMIC},
    RENAMED("LOGNORM.INV", "LOGINV", "nnn", "probability, log_mean, log_deviation",
            "Inverts the log-normal distribution.", RECORDED(inverse), .variant = LOGARITHMIC),
    {"LOGNORMDIST", "nnn", "x, log_mean, log_deviation",
     "Is the older, cumulative form of LOGNORM.DIST.", RECORDED(distribution),
     .variant = LOGARITHMIC},
    {"STANDARDIZE", "nnn", "x, mean, deviation", "Gives a number's standard score.",
     RECORDED(standardize)},
    {"PHI", "n", "z", "Gives the standard normal density.", RECORDED(phi), .flags = FUNCTION_NEW},
    {"GAUSS", "n", "z", "Gives the standard normal probability between 0 and z.", RECORDED(gauss),
     .flags = FUNCTION_NEW},
};

DEFINE_FAMILY(normal, "Distributions and tests", functions);
