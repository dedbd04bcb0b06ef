#include "optim/svm/smo.h"

#include "base/system/parallel.h"
#include "optim/linalg/vector.h"

#include <math.h>

enum { LANES = 16, SHRINK_SHARE = 8 /* one row in this many, at least */ };
static const double LEAST_CURVATURE = 1e-12; /* equal rows have none, and it is divided by */
static const double SINGLE_CURVATURE = 1e-4; /* of K(x, x): less may be single precision's error */
/* With a smaller share of the support vectors at their bound, λ hardly grows with the cost. */
static const double SCALED_SHARE = 0.75;

typedef struct Batch {
    size_t first, end;
    double *multipliers; /* NULL for zeros */
} Batch;

static void batch_clear(void *batch) {
    g_free(((Batch *)batch)->multipliers);
}

static void set_barriers(Smo *smo, size_t k) {
    const double multiplier = smo->multipliers[smo->rows[k]];
    const bool positive = smo->svm->labels[smo->rows[k]] > 0;
    const double growing = multiplier < svm_row_cost(smo->svm, smo->rows[k]) ? 0 : INFINITY;
    const double shrinking = multiplier > 0 ? 0 : INFINITY;
    smo->rise_barriers[k] = positive ? growing : shrinking;
    smo->fall_barriers[k] = positive ? shrinking : growing;
}

static Smo allocate(KernelForm form, double *multipliers, size_t count) {
    Smo smo = {.svm = form.svm,
               .form = form,
               .multipliers = multipliers,
               .rows = g_new0(size_t, count),
               .active = count,
               .slopes = vector_new(count),
               .diagonal = vector_new(count),
               .rise_barriers = vector_new(count),
               .fall_barriers = vector_new(count),
               .work = vector_new(count),
               .batches = g_array_new(false, false, sizeof(Batch))};
    g_array_set_clear_func(smo.batches, batch_clear);
    return smo;
}

Smo smo_new(KernelForm form, double *multipliers, KernelCache *whole) {
    const Svm *svm = form.svm;
    Smo smo = allocate(form, multipliers, svm->rows);
    for (size_t k = 0; k < svm->rows; k++) {
        smo.rows[k] = k;
        smo.slopes[k] = svm->labels[k];
        smo.diagonal[k] = kernel_diagonal(svm, k);
        set_barriers(&smo, k);
    }
    smo.whole = whole;
    smo.cache = kernel_cache_new(form, smo.rows, svm->rows, SMO_CACHE_BYTES, whole);
    return smo;
}

Smo smo_new_block(const Smo *outer, size_t most) {
    Smo block = allocate(outer->form, outer->multipliers, most);
    block.cache = kernel_cache_new(outer->form, block.rows, most, SIZE_MAX, NULL);
    return block;
}

void smo_load_block(Smo *block, const Smo *outer, const size_t *places, size_t count) {
    g_autofree size_t *members = g_new(size_t, count);
    block->active = count;
    for (size_t k = 0; k < count; k++) {
        members[k] = k;
        block->rows[k] = outer->rows[places[k]];
        block->slopes[k] = outer->slopes[places[k]];
        block->diagonal[k] = outer->diagonal[places[k]];
        set_barriers(block, k);
    }
    kernel_cache_reset(block->cache, count, outer->form.precision);
    kernel_cache_fill(block->cache, members, count);
}

void smo_clear(Smo *smo) {
    g_free(smo->rows);
    g_free(smo->slopes);
    g_free(smo->diagonal);
    g_free(smo->rise_barriers);
    g_free(smo->fall_barriers);
    g_free(smo->work);
    g_array_unref(smo->batches);
    kernel_cache_free(smo->cache);
}

/* The largest of sign values[k] - barriers[k]. */
VECTORISED static double largest(const double *values, double sign, const double *barriers,
                                 size_t count) {
    double lanes[LANES];
    vector_fill(lanes, -INFINITY, LANES);
    size_t k = 0;
    for (; k + LANES <= count; k += LANES) {
#pragma GCC unroll 4
        for (size_t lane = 0; lane < LANES; lane++) {
            const double value = sign * values[k + lane] - barriers[k + lane];
            lanes[lane] = value > lanes[lane] ? value : lanes[lane];
        }
    }
    double best = -INFINITY;
    for (size_t lane = 0; lane < LANES; lane++) {
        best = MAX(best, lanes[lane]);
    }
    for (; k < count; k++) {
        best = MAX(best, sign * values[k] - barriers[k]);
    }
    return best;
}

/* Where values[k] - barriers[k] is largest: the block first, then the place in it. */
static size_t place_of_largest(const double *values, const double *barriers, size_t count) {
    const size_t block = LANES * LANES;
    size_t place = 0;
    double best = -INFINITY;
    for (size_t first = 0; first < count; first += block) {
        const double value =
            largest(values + first, 1, barriers + first, MIN(block, count - first));
        place = value > best ? first : place;
        best = MAX(best, value);
    }
    while (values[place] - barriers[place] < best) {
        place++;
    }
    return place;
}

double smo_steepest_rise(const Smo *smo) {
    return largest(smo->slopes, 1, smo->rise_barriers, smo->active);
}

double smo_shallowest_fall(const Smo *smo) {
    return -largest(smo->slopes, -1, smo->fall_barriers, smo->active);
}

double smo_violation(const Smo *smo) {
    return smo_steepest_rise(smo) - smo_shallowest_fall(smo);
}

bool smo_report(const Smo *smo, Monitor *monitor) {
    const double done = CLAMP(log(smo_violation(smo) / 2) / log(SMO_TOLERANCE), 0, 1);
    return monitor_report(monitor, (Progress){"SMO", done, NAN, NAN});
}

/* How much L gains by pairing each row with `rising`, as Fan, Chen and Lin (2005) choose it. */
VECTORISED static void find_gains(const Smo *smo, size_t rising, const double *restrict column,
                                  double *restrict gains) {
    const double slope = smo->slopes[rising];
    const double own = smo->diagonal[rising];
    const double least =
        smo->form.precision == PRECISION_SINGLE ? SINGLE_CURVATURE * own : LEAST_CURVATURE;
    for (size_t k = 0; k < smo->active; k++) {
        const double lead = slope - smo->slopes[k];
        const double curvature = fabs(own + smo->diagonal[k] - 2 * column[k]) + least;
        gains[k] = lead * fabs(lead) / curvature;
    }
}

VECTORISED static void update_slopes(double *restrict slopes, double step, const double *rising,
                                     const double *falling, size_t count) {
    for (size_t k = 0; k < count; k++) {
        slopes[k] -= step * (rising[k] - falling[k]);
    }
}

double smo_room(const Smo *smo, size_t k, double direction) {
    const double multiplier = smo->multipliers[smo->rows[k]];
    return direction * smo->svm->labels[smo->rows[k]] > 0
               ? svm_row_cost(smo->svm, smo->rows[k]) - multiplier
               : multiplier;
}

void smo_move(Smo *smo, size_t k, double direction, double step) {
    const double sign = direction * smo->svm->labels[smo->rows[k]];
    double *multiplier = &smo->multipliers[smo->rows[k]];
    const double bound = sign > 0 ? svm_row_cost(smo->svm, smo->rows[k]) : 0;
    *multiplier = step >= smo_room(smo, k, direction) ? bound : *multiplier + sign * step;
    set_barriers(smo, k);
}

bool smo_step(Smo *smo, double tolerance) {
    const size_t rising = place_of_largest(smo->slopes, smo->rise_barriers, smo->active);
    if (!(smo->slopes[rising] - smo->rise_barriers[rising] - smo_shallowest_fall(smo) >
          tolerance)) {
        return false;
    }
    const double *rising_column = kernel_cache_column(smo->cache, rising);
    find_gains(smo, rising, rising_column, smo->work);
    const size_t falling = place_of_largest(smo->work, smo->fall_barriers, smo->active);
    const double *falling_column = kernel_cache_column(smo->cache, falling);
    const double best_step = smo->work[falling] / (smo->slopes[rising] - smo->slopes[falling]);
    const double step = fmin(best_step, fmin(smo_room(smo, rising, 1), smo_room(smo, falling, -1)));
    smo_move(smo, rising, 1, step);
    smo_move(smo, falling, -1, step);
    update_slopes(smo->slopes, step, rising_column, falling_column, smo->active);
    return true;
}

static void reorder(double *values, const size_t *sources, double *spare, size_t count) {
    for (size_t k = 0; k < count; k++) {
        spare[k] = values[sources[k]];
    }
    vector_copy(values, spare, count);
}

static void permute(Smo *smo, const size_t *sources) {
    g_autofree size_t *rows = g_memdup2(smo->rows, smo->active * sizeof *rows);
    reorder(smo->slopes, sources, smo->work, smo->active);
    reorder(smo->diagonal, sources, smo->work, smo->active);
    for (size_t k = 0; k < smo->active; k++) {
        smo->rows[k] = rows[sources[k]];
        set_barriers(smo, k);
    }
}

static void move_kept_first(Smo *smo, const bool *kept, size_t kept_count) {
    g_autofree size_t *sources = g_new0(size_t, smo->active);
    for (size_t k = 0, front = 0, back = kept_count; k < smo->active; k++) {
        sources[kept[k] ? front++ : back++] = k;
    }
    permute(smo, sources);
}

void smo_shrink(Smo *smo, double caution) {
    const double spare = caution * fmax(0, smo_violation(smo));
    const double rise = smo_steepest_rise(smo) + spare;
    const double fall = smo_shallowest_fall(smo) - spare;
    g_autofree bool *kept = g_new(bool, smo->active);
    size_t count = 0;
    for (size_t k = 0; k < smo->active; k++) {
        kept[k] = smo->slopes[k] - smo->rise_barriers[k] >= fall ||
                  smo->slopes[k] + smo->fall_barriers[k] <= rise;
        count += kept[k];
    }
    if (count < 2 || (smo->active - count) * SHRINK_SHARE < smo->active) {
        return;
    }
    move_kept_first(smo, kept, count);
    kernel_cache_narrow(smo->cache, kept);
    const Batch batch = {count, smo->active,
                         g_memdup2(smo->multipliers, smo->svm->rows * sizeof(double))};
    g_array_append_val(smo->batches, batch);
    smo->active = count;
}

static void catch_up(Smo *smo, size_t first, size_t end, const double *before) {
    const Svm *svm = smo->svm;
    g_autofree double *changes = vector_new(svm->rows);
    for (size_t i = 0; i < svm->rows; i++) {
        changes[i] = svm->labels[i] * ((before ? before[i] : 0) - smo->multipliers[i]);
    }
    if (!smo->whole) {
        const KernelRows rows =
            kernel_rows(smo->form, (RowChoice){svm->x, smo->rows + first, end - first});
        kernel_add_sums(&rows, changes, smo->slopes + first);
        return;
    }
    g_autofree size_t *changed = g_new(size_t, svm->rows);
    size_t count = 0;
    for (size_t i = 0; i < svm->rows; i++) {
        changed[count] = i;
        changes[count] = changes[i];
        count += changes[i] != 0;
    }
    vector_fill(smo->work, 0, svm->rows);
    kernel_cache_add_sums(smo->whole, changed, changes, count, smo->work);
    for (size_t k = first; k < end; k++) {
        smo->slopes[k] += smo->work[smo->rows[k]];
    }
}

static void sort_rows(Smo *smo) {
    g_autofree size_t *sources = g_new0(size_t, smo->active);
    for (size_t k = 0; k < smo->active; k++) {
        sources[smo->rows[k]] = k;
    }
    permute(smo, sources);
}

void smo_restore(Smo *smo) {
    for (guint k = 0; k < smo->batches->len; k++) {
        const Batch *batch = &g_array_index(smo->batches, Batch, k);
        catch_up(smo, batch->first, batch->end, batch->multipliers);
    }
    g_array_set_size(smo->batches, 0);
    if (smo->active < smo->svm->rows) {
        smo->active = smo->svm->rows;
        if (smo->whole) {
            sort_rows(smo);
        }
        kernel_cache_reset(smo->cache, smo->active, smo->form.precision);
    }
}

void smo_set_precision(Smo *smo, Precision precision) {
    const Svm *svm = smo->svm;
    smo->form.precision = precision;
    kernel_cache_reset(smo->cache, smo->active, precision);
    for (size_t k = 0; k < svm->rows; k++) {
        smo->slopes[k] = svm->labels[smo->rows[k]];
    }
    g_autofree size_t *supports = g_new(size_t, smo->active);
    g_autofree double *counted = vector_new(svm->rows);
    size_t count = 0;
    for (size_t k = 0; k < smo->active; k++) {
        const size_t row = smo->rows[k];
        if (smo_is_free(smo, k)) {
            counted[row] = smo->multipliers[row];
            smo->work[count] = -svm->labels[row] * counted[row];
            supports[count++] = k;
        }
    }
    /* The free rows' columns will be needed again. */
    kernel_cache_fill(smo->cache, supports, count);
    kernel_cache_add_sums(smo->cache, supports, smo->work, count, smo->slopes);
    catch_up(smo, 0, smo->active, counted);
    const Batch aside = {smo->active, svm->rows, NULL};
    g_array_set_size(smo->batches, 0);
    g_array_append_val(smo->batches, aside);
}

void smo_notice(Smo *smo, const double *before) {
    catch_up(smo, 0, smo->active, before);
    for (size_t k = 0; k < smo->active; k++) {
        set_barriers(smo, k);
    }
}

static double share_at_bound(const Svm *svm, const double *multipliers) {
    double supports = 0;
    double bounded = 0;
    for (size_t row = 0; row < svm->rows; row++) {
        supports += multipliers[row] > 0;
        bounded += multipliers[row] >= svm_row_cost(svm, row);
    }
    return bounded / fmax(1, supports);
}

void smo_follow_cost(Smo *smo, double before) {
    const Svm *svm = smo->svm;
    const double factor = svm->cost / before;
    Svm earlier = *svm;
    earlier.cost = before;
    if (share_at_bound(&earlier, smo->multipliers) < SCALED_SHARE) {
        for (size_t k = 0; k < svm->rows; k++) {
            set_barriers(smo, k);
        }
        return;
    }
    for (size_t k = 0; k < svm->rows; k++) {
        const size_t row = smo->rows[k];
        const double bound = svm_row_cost(svm, row);
        double *multiplier = &smo->multipliers[row];
        *multiplier =
            *multiplier < svm_row_cost(&earlier, row) ? fmin(factor * *multiplier, bound) : bound;
        smo->slopes[k] = svm->labels[row] - factor * (svm->labels[row] - smo->slopes[k]);
        set_barriers(smo, k);
    }
}
