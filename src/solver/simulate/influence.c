/* A random cell's trials are sorted into classes by its value. Its share is the part of the
 * output's variance that lies between those classes, so it sees an influence of any shape. */
#include "solver/simulate/influence.h"

#include "base/system/parallel.h"
#include "sheet/label.h"

#include <math.h>
#include <string.h>

enum { MOST_CLASSES = 100, TRIALS_IN_A_CLASS = 50, MOST_KEPT = 20, MOST_WORK = 1 << 29 };
enum { DIGITS = 6, DIGIT_BITS = 11, DIGIT_VALUES = 1 << DIGIT_BITS }; /* an even number of them */
/* How many standard deviations a figure must lie beyond what chance gives. */
static const double BEYOND_CHANCE = 5;

typedef struct RankedValue {
    uint64_t key; /* rises with the value */
    size_t trial;
} RankedValue;

typedef struct Ranking {
    const Simulation *simulation;
    /* For each cell and trial of the sample, from 0 to 1; NAN for what is no number. */
    float **ranks;
    size_t outputs; /* those that are ranked */
} Ranking;

static uint64_t key_of(double value) {
    const uint64_t sign = UINT64_C(1) << 63;
    uint64_t bits = 0;
    memcpy(&bits, &(double){value + 0.0}, sizeof bits);
    return bits & sign ? ~bits : bits | sign;
}

/* A radix sort, since qsort would take longer than ten thousand trials do. */
static void sort_by_key(RankedValue *values, size_t count) {
    g_autofree RankedValue *spare = g_new(RankedValue, count);
    uint32_t starts[DIGITS][DIGIT_VALUES + 1] = {{0}};
    for (size_t i = 0; i < count; i++) {
        for (int digit = 0; digit < DIGITS; digit++) {
            starts[digit][(values[i].key >> digit * DIGIT_BITS) % DIGIT_VALUES + 1]++;
        }
    }
    for (int digit = 0; digit < DIGITS; digit++) {
        const RankedValue *from = digit % 2 ? spare : values;
        RankedValue *to = digit % 2 ? values : spare;
        for (size_t k = 0; k < DIGIT_VALUES; k++) {
            starts[digit][k + 1] += starts[digit][k];
        }
        for (size_t i = 0; i < count; i++) {
            to[starts[digit][(from[i].key >> digit * DIGIT_BITS) % DIGIT_VALUES]++] = from[i];
        }
    }
}

/* Equal values share the middle of their ranks. The caller frees the list. */
static float *ranks_of(const double *values, size_t sample) {
    float *ranks = g_new(float, sample);
    g_autofree RankedValue *sorted = g_new(RankedValue, sample);
    size_t count = 0;
    for (size_t trial = 0; trial < sample; trial++) {
        ranks[trial] = NAN;
        if (!isnan(values[trial])) {
            sorted[count++] = (RankedValue){key_of(values[trial]), trial};
        }
    }
    sort_by_key(sorted, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && sorted[end].key == sorted[first].key) {
            end++;
        }
        for (size_t k = first; k < end; k++) {
            ranks[sorted[k].trial] = (float)((double)(first + end) / (double)(2 * count));
        }
    }
    return ranks;
}

static void rank_cell(size_t index, void *data) {
    const Ranking *ranking = data;
    const Simulation *simulation = ranking->simulation;
    if (index < ranking->outputs || index >= simulation->outputs) {
        ranking->ranks[index] =
            ranks_of(simulation_cell(simulation, index)->values, simulation->sample);
    }
}

/* Spearman's, over the trials in which both are numbers; 0 if either is always the same. */
static double correlate(const float *a, const float *b, size_t sample, double *deviations) {
    double count = 0;
    double sums[2] = {0, 0};
    double squares[2] = {0, 0};
    double products = 0;
    for (size_t trial = 0; trial < sample; trial++) {
        const double x = (double)a[trial] - 0.5;
        const double y = (double)b[trial] - 0.5;
        if (!isnan(x + y)) {
            count++;
            sums[0] += x;
            sums[1] += y;
            squares[0] += x * x;
            squares[1] += y * y;
            products += x * y;
        }
    }
    const double spread =
        (count * squares[0] - sums[0] * sums[0]) * (count * squares[1] - sums[1] * sums[1]);
    const double ratio = spread > 0 ? (count * products - sums[0] * sums[1]) / sqrt(spread) : 0;
    *deviations = fabs(ratio) * sqrt(count);
    return CLAMP(ratio, -1, 1);
}

/* `scores` have a mean of 0 and a variance of 1. What chance alone would put between the classes is
 * taken off. The trials in which the cell is no number are a class of their own. */
static double explain(const double *scores, const float *ranks, size_t sample, double *deviations) {
    const size_t classes = CLAMP(sample / TRIALS_IN_A_CLASS, 2, MOST_CLASSES);
    double sums[MOST_CLASSES + 1] = {0};
    double counts[MOST_CLASSES + 1] = {0};
    for (size_t trial = 0; trial < sample; trial++) {
        const size_t class =
            isnan(ranks[trial]) ? classes : (size_t)((double)ranks[trial] * (double)classes);
        if (!isnan(scores[trial])) {
            sums[class] += scores[trial];
            counts[class]++;
        }
    }
    double between = 0;
    double freedom = -1;
    double total = -1;
    for (size_t class = 0; class <= classes; class ++) {
        between += counts[class] > 0 ? sums[class] * sums[class] / counts[class] : 0;
        freedom += counts[class] > 0;
        total += counts[class];
    }
    if (freedom < 1 || total <= freedom) {
        *deviations = 0;
        return 0;
    }
    /* Fisher's approximation to the chi-squared distribution. */
    *deviations = sqrt(2 * between) - sqrt(2 * freedom - 1);
    return CLAMP((between - freedom) / (total - freedom), 0, 1);
}

/* NULL if the output is always the same. The caller frees the list. */
static double *standardised(const double *values, size_t sample) {
    g_autofree double *scores = g_memdup2(values, sample * sizeof *values);
    const SampleMoments moments = numbers_moments(scores, numbers_drop_errors(scores, sample));
    for (size_t trial = 0; trial < sample; trial++) {
        scores[trial] = (values[trial] - moments.mean) / moments.deviation;
    }
    return moments.deviation > 0 ? g_steal_pointer(&scores) : NULL;
}

static gint by_share(gconstpointer a, gconstpointer b) {
    const double first = ((const Influence *)a)->share;
    const double second = ((const Influence *)b)->share;
    return (first < second) - (first > second);
}

static void rank_for_output(size_t index, void *data) {
    const Ranking *ranking = data;
    const Simulation *simulation = ranking->simulation;
    SimulatedCell *output = simulation_cell(simulation, index);
    output->influences = g_array_new(false, false, sizeof(Influence));
    g_autofree double *scores = standardised(output->values, simulation->sample);
    for (size_t k = simulation->outputs; scores && k < simulation->cells->len; k++) {
        if (!output->reads[k]) {
            continue;
        }
        double by_classes = 0;
        double by_ranks = 0;
        Influence influence = {
            k, explain(scores, ranking->ranks[k], simulation->sample, &by_classes), NAN};
        if (!simulation_cell(simulation, k)->is_text) {
            influence.correlation =
                correlate(ranking->ranks[index], ranking->ranks[k], simulation->sample, &by_ranks);
        }
        if (fmax(by_classes, by_ranks) > BEYOND_CHANCE) {
            g_array_append_val(output->influences, influence);
        }
    }
    g_array_sort(output->influences, by_share);
    g_array_set_size(output->influences, MIN(output->influences->len, MOST_KEPT));
}

static void name_sources(const Simulation *simulation, const GArray *influences) {
    for (guint i = 0; i < influences->len; i++) {
        SimulatedCell *source =
            simulation_cell(simulation, g_array_index(influences, Influence, i).source);
        if (!source->name) {
            source->name = book_describe(simulation->book, area_of_cell(source->cell));
            source->label = book_label(simulation->book, source->cell);
        }
    }
}

void influences_find(Simulation *simulation) {
    const size_t count = simulation->cells->len;
    const size_t work = (count - simulation->outputs) * simulation->sample;
    if (!work) {
        return;
    }
    g_autofree float **ranks = g_new0(float *, count);
    Ranking ranking = {simulation, ranks, MIN(simulation->outputs, MOST_WORK / work)};
    while (!simulation_cell(simulation, ranking.outputs - 1)->reads) {
        ranking.outputs--;
    }
    parallel_for(count, rank_cell, &ranking);
    parallel_for(ranking.outputs, rank_for_output, &ranking);
    for (size_t k = 0; k < ranking.outputs; k++) {
        name_sources(simulation, simulation_cell(simulation, k)->influences);
    }
    for (size_t k = 0; k < count; k++) {
        g_free(ranks[k]);
    }
}
