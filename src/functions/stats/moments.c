/* Variances, higher moments and other means. */
#include "functions/index/aggregate.h"
#include "functions/math/running.h"
#include "functions/registry.h"
#include "functions/stats/sorted_window.h"
#include "functions/stats/spread.h"

#include <math.h>

/* In the variant, above the Reading bits. */
enum { SAMPLE = READ_BITS + 1, ROOT = SAMPLE << 1 };

static SampleSpread call_spread(const Call *call) {
    return spread_of(call->host, call->arguments, call->count, call_reading(call));
}

/* The squared deviations from sums taken in one pass; NaN if two digits or more would cancel. */
static double one_pass_deviations(double sum, double squares, double n) {
    static const double least_share = 0.01;
    double deviations = squares - sum * sum / n;
    return deviations >= least_share * squares && isfinite(n * squares) ? deviations : NAN;
}

/* Excel's own formulas come first, so that the last bits agree where they are safe. */
static double variance_of(const Call *call, const Aggregate *aggregate) {
    double n = (double)aggregate->count;
    double deviations = one_pass_deviations(aggregate->sum, aggregate->squares, n);
    if (isnan(deviations)) {
        deviations = one_pass_deviations(aggregate->offsets, aggregate->offset_squares, n);
    } else if (!call_is(call, SAMPLE)) {
        return (n * aggregate->squares - aggregate->sum * aggregate->sum) / (n * n);
    }
    return (isnan(deviations) ? call_spread(call).squares.value : deviations) /
           (n - call_is(call, SAMPLE));
}

static Value variance(const Call *call) {
    Aggregate aggregate =
        aggregate_of(call->host, call->arguments, call->count, call_reading(call));
    if (aggregate.error || aggregate.count <= call_is(call, SAMPLE)) {
        return value_error(aggregate.error ? aggregate.error : ERROR_DIV0);
    }
    double result = variance_of(call, &aggregate);
    return value_number(call_is(call, ROOT) ? sqrt(result) : result);
}

static Value variance_rule(const Call *call, Value result) {
    Graph *graph = call->host->graph;
    SampleSpread spread = call_spread(call);
    Term term = spread_variance(graph, &spread, call_is(call, SAMPLE));
    return value_with_node(result, (call_is(call, ROOT) ? term_sqrt(graph, term) : term).node);
}

static Value squared_deviations(const Call *call) {
    SampleSpread spread = call_spread(call);
    if (spread.error || spread.count == 0) {
        return value_error(spread.error ? spread.error : ERROR_NUM);
    }
    return term_value(spread.squares);
}

/* The mean of what `transform` makes of each number. */
static Term mean_of(Graph *graph, Numbers *numbers, Term (*transform)(Graph *, Term)) {
    for (size_t i = 0; i < numbers->count; i++) {
        numbers->terms[i] = transform(graph, numbers->terms[i]);
    }
    return term_divide(graph, term_sum(graph, numbers->count, numbers->terms, NULL),
                       term_constant((double)numbers->count));
}

/* Of one long range that holds numbers and no error; else NaN. */
static double long_mean_deviation(const Call *call) {
    HigherSpread higher;
    if (call->count > 1 ||
        !spread_of_long_range(call->host, call->arguments, 1, READ_NUMBERS, &higher) ||
        higher.spread.error || higher.spread.count == 0) {
        return NAN;
    }
    ErrorCode error = 0;
    SortedList *list = sorted_window_find(call->host, call->arguments[0], READ_NUMBERS, &error);
    if (list) {
        return sorted_list_distances(list, higher.spread.mean.value) / higher.spread.count;
    }
    const Numbers numbers = call_numbers(call);
    return distances_sum(&numbers, higher.spread.mean.value) / higher.spread.count;
}

static Value mean_deviation(const Call *call) {
    const double deviation = long_mean_deviation(call);
    if (!isnan(deviation)) {
        return value_number(deviation);
    }
    Numbers numbers = call_numbers(call);
    spread_center(call->host, &numbers);
    return numbers_result(call->host, &numbers, mean_of(call->host->graph, &numbers, term_abs));
}

static Numbers positive_numbers(const Call *call) {
    Numbers numbers = call_numbers(call);
    for (size_t i = 0; i < numbers.count && !numbers.error; i++) {
        numbers.error = numbers.terms[i].value <= 0 ? ERROR_NUM : 0;
    }
    return numbers;
}

/* The parts of a Running, which are sums. */
enum { NOT_POSITIVE, LOGARITHMS, RECIPROCALS };

static void take_for_means(double *batch, const double *numbers) {
    double *parts = batch + 1;
    if (numbers[0] > 0) {
        parts[LOGARITHMS] += log(numbers[0]);
        parts[RECIPROCALS] += 1 / numbers[0];
    } else {
        parts[NOT_POSITIVE]++;
    }
}

/* False unless running_of takes the arguments, and they hold numbers or an error. */
static bool running_means(const Call *call, Running *running) {
    static const RunningRule RULE = {RUNNING_KIND, running_start_sums, running_join_sums,
                                     take_for_means};
    if (!running_of(call->host, (RunningRequest){&RULE, call->arguments, .count = call->count},
                    running)) {
        return false;
    }
    if (!running->error && running->parts[NOT_POSITIVE] > 0) {
        running->error = ERROR_NUM;
    }
    return running->error || running->count > 0;
}

static Value geometric_mean(const Call *call) {
    Running running;
    if (running_means(call, &running)) {
        return running_result(&running, exp(running.parts[LOGARITHMS] / running.count));
    }
    Graph *graph = call->host->graph;
    Numbers numbers = positive_numbers(call);
    return numbers_result(call->host, &numbers,
                          term_exp(graph, mean_of(graph, &numbers, term_log)));
}

static Term reciprocal(Graph *graph, Term term) {
    return term_divide(graph, term_constant(1), term);
}

static Value harmonic_mean(const Call *call) {
    Running running;
    if (running_means(call, &running)) {
        return running_result(&running, 1 / (running.parts[RECIPROCALS] / running.count));
    }
    Graph *graph = call->host->graph;
    Numbers numbers = positive_numbers(call);
    if (numbers.count == 0 && !numbers.error) {
        return value_error(ERROR_NA);
    }
    for (size_t i = 0; i < numbers.count; i++) {
        numbers.terms[i] = term_tested(graph, numbers.terms[i]);
    }
    return numbers_result(call->host, &numbers,
                          reciprocal(graph, mean_of(graph, &numbers, reciprocal)));
}

/* A standard moment needs at least `power` numbers, not all equal. */
static ErrorCode moment_error(const SampleSpread *spread, int power) {
    const bool defined = spread->count >= power && spread->squares.value != 0;
    return spread->error || defined ? spread->error : ERROR_DIV0;
}

/* The sum of a power of the standard scores. Sets the numbers' count, error and cause. */
static Term standard_moment(const Call *call, Numbers *numbers, int power) {
    static const double least_squares = 1e-100; /* so that fourth powers haven't underflowed */
    Graph *graph = call->host->graph;
    HigherSpread higher;
    if (spread_of_long_range(call->host, call->arguments, call->count, call_reading(call),
                             &higher) &&
        (moment_error(&higher.spread, power) || higher.spread.squares.value > least_squares)) {
        *numbers =
            (Numbers){(size_t)higher.spread.count, .error = moment_error(&higher.spread, power)};
        const double variance = spread_variance(graph, &higher.spread, call_is(call, SAMPLE)).value;
        return term_constant(power == 3 ? higher.cubes / variance / sqrt(variance)
                                        : higher.fourths / variance / variance);
    }
    *numbers = call_numbers(call);
    SampleSpread spread = spread_center(call->host, numbers);
    numbers->error = moment_error(&spread, power);
    Term deviation = term_sqrt(graph, spread_variance(graph, &spread, call_is(call, SAMPLE)));
    for (size_t i = 0; i < numbers->count; i++) {
        Term score = term_divide(graph, numbers->terms[i], deviation);
        Term square = term_square(graph, score);
        numbers->terms[i] = term_multiply(graph, square, power == 3 ? score : square);
    }
    return term_sum(graph, numbers->count, numbers->terms, NULL);
}

static Value skewness(const Call *call) {
    Numbers numbers;
    Term cubes = standard_moment(call, &numbers, 3);
    double n = (double)numbers.count;
    double factor = call_is(call, SAMPLE) ? n / ((n - 1) * (n - 2)) : 1 / n;
    return numbers_result(call->host, &numbers, term_scale(call->host->graph, cubes, factor));
}

static Value kurtosis(const Call *call) {
    Graph *graph = call->host->graph;
    Numbers numbers;
    Term fourths = standard_moment(call, &numbers, 4);
    double n = (double)numbers.count;
    double divisor = (n - 2) * (n - 3);
    Term scaled = term_scale(graph, fourths, n * (n + 1) / ((n - 1) * divisor));
    Term normal = term_constant(3 * (n - 1) * (n - 1) / divisor);
    return numbers_result(call->host, &numbers, term_subtract(graph, scaled, normal));
}

#define VARIANCE(form) .body = variance, .rule = variance_rule, .variant = (form)

static const Function functions[] = {
    RENAMED("VAR.S", "VAR", "r(r)", "number, ...", "Gives a sample's variance.", VARIANCE(SAMPLE)),
    RENAMED("VAR.P", "VARP", "r(r)", "number, ...", "Gives a population's variance.", VARIANCE(0)),
    RENAMED("STDEV.S", "STDEV", "r(r)", "number, ...", "Gives a sample's standard deviation.",
            VARIANCE(SAMPLE | ROOT)),
    RENAMED("STDEV.P", "STDEVP", "r(r)", "number, ...", "Gives a population's standard deviation.",
            VARIANCE(ROOT)),
    {"VARA", "r(r)", "value, ...", "Is VAR.S, counting text as 0 and TRUE as 1.",
     VARIANCE(SAMPLE | READ_ALL_CELLS)},
    {"VARPA", "r(r)", "value, ...", "Is VAR.P, counting text as 0 and TRUE as 1.",
     VARIANCE(READ_ALL_CELLS)},
    {"STDEVA", "r(r)", "value, ...", "Is STDEV.S, counting text as 0 and TRUE as 1.",
     VARIANCE(SAMPLE | ROOT | READ_ALL_CELLS)},
    {"STDEVPA", "r(r)", "value, ...", "Is STDEV.P, counting text as 0 and TRUE as 1.",
     VARIANCE(ROOT | READ_ALL_CELLS)},
    {"DEVSQ", "r(r)", "number, ...", "Adds the squared deviations from the mean.",
     .body = squared_deviations, .rule = rule_recorded},
    {"AVEDEV", "r(r)", "number, ...", "Gives the mean distance from the mean.",
     .body = mean_deviation, .rule = rule_recorded},
    {"GEOMEAN", "r(r)", "number, ...", "Gives the geometric mean.", .body = geometric_mean,
     .rule = rule_recorded},
    {"HARMEAN", "r(r)", "number, ...", "Gives the harmonic mean.", .body = harmonic_mean,
     .rule = rule_recorded},
    {"SKEW", "r(r)", "number, ...", "Gives a sample's skewness.", .body = skewness,
     .rule = rule_recorded, .variant = SAMPLE},
    {"SKEW.P", "r(r)", "number, ...", "Gives a population's skewness.", .body = skewness,
     .rule = rule_recorded, .flags = FUNCTION_NEW},
    {"KURT", "r(r)", "number, ...", "Gives a sample's excess kurtosis.", .body = kurtosis,
     .rule = rule_recorded, .variant = SAMPLE},
};

DEFINE_FAMILY(moments, "Statistics", functions);
