#include "functions/stats/spread.h"

#include "functions/index/range_cache.h"
#include "functions/math/running.h"

/* A second pass takes out the first one's rounding, so that equal numbers deviate by exactly 0. */
static Term refined_mean(Graph *graph, const Numbers *numbers) {
    double count = (double)numbers->count;
    Term mean = term_divide(graph, term_sum(graph, numbers->count, numbers->terms, NULL),
                            term_constant(count));
    double excess = 0;
    for (size_t i = 0; i < numbers->count; i++) {
        excess += numbers->terms[i].value - mean.value;
    }
    mean.value += excess / count;
    return mean;
}

static Term dot_product(Host *host, const Numbers *first, const Numbers *second) {
    Term sum = term_constant(0);
    if (host->graph) {
        Term *products = ARENA_NEW(host->arena, Term, first->count);
        for (size_t i = 0; i < first->count; i++) {
            products[i] = term_multiply(host->graph, first->terms[i], second->terms[i]);
        }
        sum = term_sum(host->graph, first->count, products, NULL);
    } else {
        for (size_t i = 0; i < first->count; i++) {
            sum.value += first->terms[i].value * second->terms[i].value;
        }
    }
    return (Term){sum.value, graph_opaque(host->graph, sum.node, first->cause)};
}

SampleSpread spread_center(Host *host, Numbers *numbers) {
    SampleSpread spread = {.count = (double)numbers->count, .error = numbers->error};
    if (numbers->count > 0) {
        spread.mean = refined_mean(host->graph, numbers);
    }
    spread.mean.node = graph_opaque(host->graph, spread.mean.node, numbers->cause);
    for (size_t i = 0; i < numbers->count; i++) {
        Term *term = &numbers->terms[i];
        *term = spread.mean.node ? term_subtract(host->graph, *term, spread.mean)
                                 : term_constant(term->value - spread.mean.value);
    }
    spread.squares = dot_product(host, numbers, numbers);
    return spread;
}

/* The parts of a Running. Three are followed by what their rounding left out, so that neither many
 * updates nor numbers far from zero lose digits. A pair has the first four twice. */
enum { MEAN, MEAN_REST, SQUARES, SQUARES_REST, CUBES, FOURTHS };
enum { SECOND = SQUARES_REST + 1, PRODUCTS = 2 * SECOND, PRODUCTS_REST };

/* Knuth's two-sum, into a part and its rest. */
static void add_closely(double part[2], double added, double added_rest) {
    const double sum = part[0] + added;
    const double taken = sum - part[0];
    const double rest = (part[0] - (sum - taken)) + (added - taken) + part[1] + added_rest;
    part[0] = sum + rest;
    part[1] = rest - (part[0] - sum);
}

/* The parts of a batch: sums of the powers of the distances from its first number. A pair has three
 * of them twice. */
enum { BATCHED, ORIGIN, DISTANCES, SECOND_POWERS, THIRD_POWERS, FOURTH_POWERS };
enum { SECOND_IN_BATCH = SECOND_POWERS, DISTANCE_PRODUCTS = 1 + 2 * SECOND_IN_BATCH };

/* Returns the distance. */
static double take_distance(double *batch, bool is_first, double number) {
    batch[ORIGIN] = is_first ? number : batch[ORIGIN];
    const double distance = number - batch[ORIGIN];
    batch[DISTANCES] += distance;
    batch[SECOND_POWERS] += distance * distance;
    return distance;
}

static void take_number(double *batch, const double *numbers) {
    const double d = take_distance(batch, batch[BATCHED] == 0, numbers[0]);
    batch[THIRD_POWERS] += d * d * d;
    batch[FOURTH_POWERS] += d * d * d * d;
}

static void take_pair(double *batch, const double *numbers) {
    const bool is_first = batch[BATCHED] == 0;
    batch[DISTANCE_PRODUCTS] += take_distance(batch, is_first, numbers[0]) *
                                take_distance(batch + SECOND_IN_BATCH, is_first, numbers[1]);
}

/* Returns the mean distance. */
static double start_squares(double *parts, const double *batch, double count) {
    const double mean = batch[DISTANCES] / count;
    parts[MEAN] = batch[ORIGIN];
    add_closely(parts + MEAN, mean, 0);
    parts[SQUARES] = batch[SECOND_POWERS] - mean * batch[DISTANCES];
    return mean;
}

static void start_spread(double *parts, const double *batch) {
    const double m = start_squares(parts, batch, batch[BATCHED]);
    parts[CUBES] = batch[THIRD_POWERS] - m * (3 * batch[SECOND_POWERS] - 2 * m * batch[DISTANCES]);
    parts[FOURTHS] =
        batch[FOURTH_POWERS] -
        m * (4 * batch[THIRD_POWERS] - m * (6 * batch[SECOND_POWERS] - 3 * m * batch[DISTANCES]));
}

static void start_paired_spread(double *parts, const double *batch) {
    const double mean = start_squares(parts, batch, batch[BATCHED]);
    start_squares(parts + SECOND, batch + SECOND_IN_BATCH, batch[BATCHED]);
    parts[PRODUCTS] = batch[DISTANCE_PRODUCTS] - mean * batch[SECOND_IN_BATCH + DISTANCES];
}

static double mean_difference(const double *first, const double *next) {
    return (next[MEAN] - first[MEAN]) + (next[MEAN_REST] - first[MEAN_REST]);
}

/* Chan, Golub and LeVeque's update. The next items, of the whole, are this share. */
static void join_squares(double *first, const double *next, double first_count, double share) {
    const double difference = mean_difference(first, next);
    add_closely(first + MEAN, difference * share, 0);
    add_closely(first + SQUARES, next[SQUARES] + difference * difference * first_count * share,
                next[SQUARES_REST]);
}

/* Pébay's updates of the higher powers. */
static void join_spreads(Running *first, const Running *next, double parameter G_GNUC_UNUSED) {
    double *a = first->parts;
    const double *b = next->parts;
    const double q = next->count / (first->count + next->count);
    const double p = first->count / (first->count + next->count);
    const double d = mean_difference(a, b);
    const double added = d * d * first->count * q;
    a[FOURTHS] += b[FOURTHS] + added * d * d * (p * p - p * q + q * q) +
                  6 * d * d * (p * p * b[SQUARES] + q * q * a[SQUARES]) +
                  4 * d * (p * b[CUBES] - q * a[CUBES]);
    a[CUBES] += b[CUBES] + added * d * (p - q) + 3 * d * (p * b[SQUARES] - q * a[SQUARES]);
    join_squares(a, b, first->count, q);
}

static void join_paired_spreads(Running *first, const Running *next,
                                double parameter G_GNUC_UNUSED) {
    double *a = first->parts;
    const double *b = next->parts;
    const double share = next->count / (first->count + next->count);
    const double differences = mean_difference(a, b) * mean_difference(a + SECOND, b + SECOND);
    add_closely(a + PRODUCTS, b[PRODUCTS] + differences * first->count * share, b[PRODUCTS_REST]);
    join_squares(a, b, first->count, share);
    join_squares(a + SECOND, b + SECOND, first->count, share);
}

static SampleSpread spread_from_parts(const Running *running, const double *parts) {
    return (SampleSpread){running->count, term_constant(parts[MEAN]), term_constant(parts[SQUARES]),
                          running->error};
}

bool spread_of_long_range(Host *host, const Value *arguments, int32_t count, unsigned reading,
                          HigherSpread *higher) {
    static const RunningRule RULE = {RUNNING_KIND, start_spread, join_spreads, take_number};
    Running running;
    if (!running_of(host, (RunningRequest){&RULE, arguments, count, .reading = reading},
                    &running)) {
        return false;
    }
    *higher = (HigherSpread){spread_from_parts(&running, running.parts), running.parts[CUBES],
                             running.parts[FOURTHS]};
    return true;
}

SampleSpread spread_of(Host *host, const Value *arguments, int32_t count, unsigned reading) {
    HigherSpread higher;
    if (spread_of_long_range(host, arguments, count, reading, &higher)) {
        return higher.spread;
    }
    CacheEntry *cached =
        count == 1 ? range_cache_find(host, CACHE_SPREAD, reading, arguments, 1) : NULL;
    if (cached && cached->data) {
        return *(const SampleSpread *)cached->data;
    }
    Numbers numbers = numbers_gather(host, arguments, count, reading);
    SampleSpread spread = spread_center(host, &numbers);
    if (cached) {
        cached->data = g_memdup2(&spread, sizeof spread);
    }
    return spread;
}

PairedSpread spread_of_pairs(Host *host, const Value arguments[2]) {
    static const RunningRule RULE = {RUNNING_KIND, start_paired_spread, join_paired_spreads,
                                     take_pair};
    Running running;
    if (running_of_pairs(host, (RunningRequest){&RULE, arguments, .count = 2}, &running)) {
        return (PairedSpread){spread_from_parts(&running, running.parts),
                              spread_from_parts(&running, running.parts + SECOND),
                              term_constant(running.parts[PRODUCTS])};
    }
    CacheEntry *cached = range_cache_find(host, CACHE_PAIRED_SPREAD, READ_NUMBERS, arguments, 2);
    if (cached && cached->data) {
        return *(const PairedSpread *)cached->data;
    }
    NumberPairs pairs = pairs_gather(host, arguments[0], arguments[1]);
    PairedSpread spread = {.first = spread_center(host, &pairs.first)};
    spread.second = spread_center(host, &pairs.second);
    spread.products = dot_product(host, &pairs.first, &pairs.second);
    if (cached) {
        cached->data = g_memdup2(&spread, sizeof spread);
    }
    return spread;
}

Term spread_variance(Graph *graph, const SampleSpread *spread, double lost) {
    return term_divide(graph, spread->squares, term_constant(spread->count - lost));
}
