/* A random cell's trials are sorted into classes by its value. Its share is the part of the
 * output's variance that lies between those classes, so it sees an influence of any shape. */
#include "solver/simulate/influence.h"

#include "base/system/parallel.h"
#include "sheet/label.h"

#include <math.h>
#include <string.h>

enum { MOST_CLASSES = 100, MOST_KEPT = 20, MOST_WORK = 1 << 29 };
enum { TAIL_CLASSES = 9, DIGITS = 3, DIGIT_BITS = 11, DIGIT_VALUES = 1 << DIGIT_BITS };
enum { TRIAL_BITS = 64 - DIGITS * DIGIT_BITS };
G_STATIC_ASSERT(2 * LARGEST_SAMPLE <= UINT16_MAX);
G_STATIC_ASSERT(LARGEST_SAMPLE / MOST_CLASSES < 1 << (TAIL_CLASSES - 1));
/* How many standard deviations a figure must lie beyond what chance gives. */
static const double BEYOND_CHANCE = 5;

/* The order of a cell's values in the sample. */
typedef struct SampleRanks {
    /* For each trial, twice the middle of the places that its value shares, from 1; 0 for what is
     * no number. */
    uint16_t *doubled;
    uint32_t count; /* of the numbers */
} SampleRanks;

typedef struct Ranking {
    const Simulation *simulation;
    SampleRanks *ranks; /* for each cell */
    size_t outputs;     /* those that are ranked */
} Ranking;

/* It rises with the value. */
static uint64_t key_of(double value) {
    const uint64_t sign = UINT64_C(1) << 63;
    uint64_t bits = 0;
    memcpy(&bits, &(double){value + 0.0}, sizeof bits);
    return bits ^ (sign | (0 - (bits >> 63)));
}

/* An entry is the leading bits of a key, followed by a trial. */
static size_t trial_of(uint64_t entry) {
    return entry % (UINT64_C(1) << TRIAL_BITS);
}

/* Returns how many of the values are numbers. */
static uint32_t list_entries(const double *values, size_t sample, uint64_t *entries) {
    uint64_t least = UINT64_MAX;
    uint64_t greatest = 0;
    for (size_t trial = 0; trial < sample; trial++) {
        if (!isnan(values[trial])) {
            least = MIN(least, key_of(values[trial]));
            greatest = MAX(greatest, key_of(values[trial]));
        }
    }
    const int alike = __builtin_clzll((greatest - least) | 1);
    uint32_t count = 0;
    for (size_t trial = 0; trial < sample; trial++) {
        entries[count] =
            (key_of(values[trial]) - least) << alike >> TRIAL_BITS << TRIAL_BITS | trial;
        count += isnan(values[trial]) == 0;
    }
    return count;
}

/* A radix sort, since qsort would take longer than ten thousand trials do. Returns whichever of the
 * two lists then holds the entries. */
static uint64_t *sort_by_leading_bits(uint64_t *entries, uint64_t *spare, size_t count) {
    uint16_t starts[DIGITS][DIGIT_VALUES + 1] = {{0}};
    for (size_t i = 0; i < count; i++) {
        for (int digit = 0; digit < DIGITS; digit++) {
            starts[digit][(entries[i] >> (TRIAL_BITS + digit * DIGIT_BITS)) % DIGIT_VALUES + 1]++;
        }
    }
    for (int digit = 0; digit < DIGITS; digit++) {
        for (size_t k = 0; k < DIGIT_VALUES; k++) {
            starts[digit][k + 1] += starts[digit][k];
        }
        const int shift = TRIAL_BITS + digit * DIGIT_BITS;
        for (size_t i = 0; i < count; i++) {
            spare[starts[digit][(entries[i] >> shift) % DIGIT_VALUES]++] = entries[i];
        }
        uint64_t *sorted = spare;
        spare = entries;
        entries = sorted;
    }
    return entries;
}

static gint by_value(gconstpointer a, gconstpointer b, gpointer values) {
    const double first = ((const double *)values)[trial_of(*(const uint64_t *)a)];
    const double second = ((const double *)values)[trial_of(*(const uint64_t *)b)];
    return (first > second) - (first < second);
}

/* Sorts the runs of entries that their leading bits don't tell apart. */
static void sort_runs(uint64_t *entries, size_t count, const double *values) {
    for (size_t first = 0, end = 1; first < count; first = end++) {
        bool equal = true;
        for (; end < count && (entries[end] ^ entries[first]) >> TRIAL_BITS == 0; end++) {
            equal &= values[trial_of(entries[end])] == values[trial_of(entries[first])];
        }
        if (!equal) {
            g_qsort_with_data(entries + first, (gint)(end - first), sizeof *entries, by_value,
                              (gpointer)values);
        }
    }
}

static SampleRanks ranks_of(const double *values, size_t sample) {
    uint16_t *doubled = g_new0(uint16_t, sample);
    g_autofree uint64_t *room = g_new(uint64_t, 2 * sample);
    const uint32_t count = list_entries(values, sample, room);
    uint64_t *sorted = sort_by_leading_bits(room, room + sample, count);
    sort_runs(sorted, count, values);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && values[trial_of(sorted[end])] == values[trial_of(sorted[first])]) {
            end++;
        }
        for (size_t k = first; k < end; k++) {
            doubled[trial_of(sorted[k])] = (uint16_t)(first + end);
        }
    }
    return (SampleRanks){doubled, count};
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
static double correlate(SampleRanks a, SampleRanks b, size_t sample, double *deviations) {
    int64_t count = 0;
    int64_t sums[2] = {0, 0};
    int64_t squares[2] = {0, 0};
    int64_t products = 0;
    for (size_t trial = 0; trial < sample; trial++) {
        const int64_t x = a.doubled[trial];
        const int64_t y = b.doubled[trial];
        if (x && y) {
            count++;
            sums[0] += x;
            sums[1] += y;
            squares[0] += x * x;
            squares[1] += y * y;
            products += x * y;
        }
    }
    const double spread = (double)(count * squares[0] - sums[0] * sums[0]) *
                          (double)(count * squares[1] - sums[1] * sums[1]);
    const double ratio =
        spread > 0 ? (double)(count * products - sums[0] * sums[1]) / sqrt(spread) : 0;
    *deviations = fabs(ratio) * sqrt((double)count);
    return CLAMP(ratio, -1, 1);
}

/* The classes are of one size, but at either end the last hundredth of the trials is in classes of
 * 1, 1, 2, 4 and so on, as a rare loss or a long tail puts much of the variance there. The trials
 * in which the cell is no number are a class of their own. */
enum { NO_NUMBER = MOST_CLASSES, LOW_TAIL, HIGH_TAIL = LOW_TAIL + TAIL_CLASSES };
enum { ALL_CLASSES = HIGH_TAIL + TAIL_CLASSES };

typedef struct ClassTotals {
    size_t even; /* how many are of one size */
    double sums[ALL_CLASSES], counts[ALL_CLASSES];
} ClassTotals;

static ClassTotals classify(const double *scores, SampleRanks ranks, size_t sample) {
    ClassTotals classes = {.even = CLAMP((size_t)sqrt((double)sample), 2, MOST_CLASSES)};
    const double scale = (double)classes.even / (2.0 * MAX(ranks.count, 1));
    const uint32_t tail = ranks.count / MOST_CLASSES;
    for (size_t trial = 0; trial < sample; trial++) {
        const uint32_t below = ranks.doubled[trial] / 2U;
        const uint32_t above = (2 * ranks.count - ranks.doubled[trial]) / 2;
        size_t class = (uint32_t)(ranks.doubled[trial] * scale);
        if (!ranks.doubled[trial]) {
            class = NO_NUMBER;
        } else if (below < tail) {
            class = LOW_TAIL + (below ? g_bit_storage(below) : 0);
        } else if (above < tail) {
            class = HIGH_TAIL + (above ? g_bit_storage(above) : 0);
        }
        if (!isnan(scores[trial])) {
            classes.sums[class] += scores[trial];
            classes.counts[class]++;
        }
    }
    return classes;
}

/* One outlier in a small class would pass for an influence, so chance is judged without them. */
static ClassTotals with_tails_joined(ClassTotals classes) {
    for (size_t class = LOW_TAIL; class < ALL_CLASSES; class ++) {
        const size_t end = class < HIGH_TAIL ? 0 : classes.even - 1;
        classes.sums[end] += classes.sums[class];
        classes.counts[end] += classes.counts[class];
        classes.counts[class] = 0;
    }
    return classes;
}

/* The scores must have a mean of 0 and a variance of 1. What chance alone would put between the
 * classes is taken off. */
static double explain(ClassTotals classes, double *deviations) {
    double between = 0;
    double freedom = -1;
    double total = -1;
    for (size_t class = 0; class < ALL_CLASSES; class ++) {
        if (classes.counts[class] > 0) {
            between += classes.sums[class] * classes.sums[class] / classes.counts[class];
            freedom++;
            total += classes.counts[class];
        }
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
        const ClassTotals classes = classify(scores, ranking->ranks[k], simulation->sample);
        Influence influence = {k, explain(classes, &(double){0}), NAN};
        explain(with_tails_joined(classes), &by_classes);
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
    g_autofree SampleRanks *ranks = g_new0(SampleRanks, count);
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
        g_free(ranks[k].doubled);
    }
}
