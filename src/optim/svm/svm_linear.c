/* The linear SVM. Most rows of a large one are far from the margin, so their multipliers are 0 or C
 * whatever the last digits of w are. A sample's solution shows which; only the band of rows near
 * its margin is solved for, and then every row is checked. The answer is exact all the same. */
#include "optim/linalg/vector.h"
#include "optim/svm/svm_dual.h"

#include <math.h>

enum {
    SAMPLE_SHRINK = 8,       /* each sample is this much smaller than the last */
    DIRECT_ROWS = 2000,      /* fewer rows than this are solved at once... */
    DIRECT_PER_FEATURE = 80, /* ...as are fewer than this for each feature */
    BISECTIONS = 30,         /* for the band's width, which need not be exact */
};
static const double BAND_WIDTH = 3;           /* in standard errors of the sample's margins */
static const double MARGIN_TOLERANCE = 1e-10; /* a row misplaced by less is on the margin */
static const guint32 SAMPLE_SEED = 1;         /* fixed, so that runs repeat */

/* One sample of the rows, with C raised to make up for those left out. */
typedef struct Level {
    Svm svm;
    const double *centre;
    Monitor *monitor;
    SvmResult *result;
    const size_t *rows;
    size_t count;
    double *excess; /* each row's margin less 1, under the smaller sample's solution */
    bool *varies;
} Level;

/* Centring costs nothing, since Σλt = 0, and keeps a large offset from swamping the differences. */
static void find_centre(const Svm *svm, double *centre) {
    vector_fill(centre, 0, svm->features);
    for (size_t i = 0; i < svm->rows; i++) {
        const double *row = svm->x + i * svm->features;
        const double share = 1 / (double)(i + 1);
        for (size_t j = 0; j < svm->features; j++) {
            centre[j] += (row[j] - centre[j]) * share;
        }
    }
}

static void score_rows(const Level *level) {
    const size_t features = level->svm.features;
    for (size_t k = 0; k < level->count; k++) {
        const double *row = level->svm.x + level->rows[k] * features;
        double score = 0;
        for (size_t j = 0; j < features; j++) {
            score += (row[j] - level->centre[j]) * level->result->weights[j];
        }
        level->result->scores[level->rows[k]] = score;
    }
}

static double margin_excess(const Level *level, size_t k) {
    const size_t row = level->rows[k];
    return level->svm.labels[row] * (level->result->scores[row] + level->result->intercept) - 1;
}

/* Sets the multipliers that don't vary. Returns what they add to Σλt, and to w in `offset`. */
static double fix_others(const Level *level, double *offset) {
    const Svm *svm = &level->svm;
    g_autofree long double *sums = g_new0(long double, svm->features);
    double bounded_rows[2] = {0, 0};
    const double *weights = svm->class_weights ? svm->class_weights : (const double[]){1, 1};
    for (size_t k = 0; k < level->count; k++) {
        const size_t row = level->rows[k];
        const bool bounded = !level->varies[k] && level->excess[k] < 0 && isfinite(svm->cost);
        const bool negative = svm->labels[row] < 0;
        const double factor = svm->labels[row] * weights[negative];
        level->result->multipliers[row] = bounded ? svm_row_cost(svm, row) : 0;
        bounded_rows[negative] += bounded;
        for (size_t j = 0; bounded && j < svm->features; j++) {
            sums[j] += factor * (svm->x[row * svm->features + j] - level->centre[j]);
        }
    }
    for (size_t j = 0; j < svm->features; j++) {
        offset[j] = sums[j] == 0 ? 0 : (double)(svm->cost * sums[j]);
    }
    const double labels = bounded_rows[0] * weights[0] - bounded_rows[1] * weights[1];
    return labels == 0 ? 0 : svm->cost * labels;
}

static void solve_band(const Level *level, const double *start) {
    const Svm *svm = &level->svm;
    g_auto(Arena) arena = {0};
    size_t *rows = arena_zeros(&arena, level->count, sizeof(size_t));
    size_t count = 0;
    for (size_t k = 0; k < level->count; k++) {
        if (level->varies[k]) {
            rows[count++] = level->rows[k];
        }
    }
    double *factor = arena_vector(&arena, count * svm->features);
    for (size_t k = 0; k < count; k++) {
        for (size_t j = 0; j < svm->features; j++) {
            factor[k * svm->features + j] =
                svm->labels[rows[k]] * (svm->x[rows[k] * svm->features + j] - level->centre[j]);
        }
    }
    double *offset = arena_vector(&arena, svm->features);
    const SvmDual dual = {.svm = svm,
                          .rows = rows,
                          .objective = {.variables = count,
                                        .dense_factor = factor,
                                        .dense_factor_rows = svm->features,
                                        .factor_offset = offset},
                          .balance = -fix_others(level, offset),
                          .start = start};
    svm_dual_solve(&dual, level->monitor, level->result, level->result->weights);
    score_rows(level);
}

static size_t mark_within(const Level *level, double width) {
    size_t count = 0;
    for (size_t k = 0; k < level->count; k++) {
        const double excess = level->excess[k];
        level->varies[k] = (isfinite(level->svm.cost) ? fabs(excess) : excess) <= width;
        count += level->varies[k];
    }
    return count;
}

/* Marks about `wanted` rows nearest to the margin, or more where rows tie. Returns how many. */
static size_t mark_band(const Level *level, size_t wanted) {
    double narrow = 0;
    double wide = vector_size(level->excess, level->count);
    for (int step = 0; step < BISECTIONS && wanted < level->count; step++) {
        const double width = (narrow + wide) / 2;
        const size_t count = mark_within(level, width);
        if (count < wanted) {
            narrow = width;
            continue;
        }
        wide = width;
        if (count <= wanted + wanted / SAMPLE_SHRINK) {
            break;
        }
    }
    return mark_within(level, wide);
}

/* Lets the rows vary whose fixed multiplier the solution contradicts. Returns how many. */
static size_t mark_misplaced(const Level *level) {
    size_t count = 0;
    for (size_t k = 0; k < level->count; k++) {
        const double side = level->result->multipliers[level->rows[k]] > 0 ? 1 : -1;
        if (!level->varies[k] && side * margin_excess(level, k) > MARGIN_TOLERANCE) {
            level->varies[k] = true;
            count++;
        }
    }
    return count;
}

static void solve_from_sample(const Level *level, size_t sample_count) {
    score_rows(level);
    for (size_t k = 0; k < level->count; k++) {
        level->excess[k] = margin_excess(level, k);
    }
    /* The sample's margins are off by about the root of its features over its rows. */
    const double doubt = sqrt((double)(level->svm.features + 1) / (double)sample_count);
    size_t band = mark_band(level, (size_t)(BAND_WIDTH * doubt * (double)level->count));
    for (;;) {
        solve_band(level, NULL);
        const Outcome outcome = level->result->outcome;
        const size_t misplaced = outcome == OUTCOME_OPTIMAL ? mark_misplaced(level) : band;
        if (misplaced == 0 || level->result->conflicts || level->result->shortage ||
            band == level->count) {
            return;
        }
        if (monitor_stopped(level->monitor)) {
            level->result->outcome =
                outcome_has_point(outcome) ? OUTCOME_FEASIBLE : OUTCOME_NOT_FOUND;
            return;
        }
        band = 2 * misplaced < band ? band + misplaced : mark_band(level, 2 * band);
    }
}

/* A seeded choice of rows that has both classes. */
static size_t draw_sample(const Level *level, size_t *sample) {
    g_autoptr(GRand) random = g_rand_new_with_seed(SAMPLE_SEED + (guint32)level->count);
    bool seen[2] = {false, false};
    size_t count = 0;
    for (size_t k = 0; k < level->count; k++) {
        bool *class_seen = &seen[level->svm.labels[level->rows[k]] > 0];
        if (g_rand_int(random) % SAMPLE_SHRINK == 0 || !*class_seen) {
            sample[count++] = level->rows[k];
            *class_seen = true;
        }
    }
    return count;
}

static void solve_level(Level level, const double *start) {
    g_auto(Arena) arena = {0};
    level.excess = arena_vector(&arena, level.count);
    level.varies = arena_zeros(&arena, level.count, sizeof(bool));
    if (start || level.count < MAX(DIRECT_ROWS, DIRECT_PER_FEATURE * level.svm.features)) {
        mark_band(&level, level.count);
        solve_band(&level, start);
        return;
    }
    size_t *rows = arena_zeros(&arena, level.count, sizeof(size_t));
    Level sample = level;
    sample.rows = rows;
    sample.count = draw_sample(&level, rows);
    sample.svm.cost *= (double)level.count / (double)sample.count;
    solve_level(sample, NULL);
    if (!level.result->conflicts && !level.result->shortage) {
        solve_from_sample(&level, sample.count);
    }
}

void svm_solve_linear(const Svm *svm, const double *start, Monitor *monitor, SvmResult *result,
                      double *centre) {
    g_autofree size_t *rows = g_new(size_t, svm->rows);
    for (size_t i = 0; i < svm->rows; i++) {
        rows[i] = i;
    }
    find_centre(svm, centre);
    result->weights = vector_new(svm->features);
    solve_level((Level){*svm, centre, monitor, result, rows, svm->rows, NULL, NULL}, start);
    result->norm_squared = vector_dot(result->weights, result->weights, svm->features);
}
