/* The SVM with a kernel that has no short list of features. A small one goes whole to the quadratic
 * solver. A large one is solved roughly in blocks and in single precision. Its slopes are then
 * worked out anew in double precision, and SMO and conjugate gradients take turns on the rows that
 * still matter. Those go to the quadratic solver if they converge slowly. */
#include "base/system/memory.h"
#include "optim/linalg/matrix.h"
#include "optim/svm/blocks.h"
#include "optim/svm/conjugate.h"
#include "optim/svm/duplicates.h"
#include "optim/svm/svm_dual.h"

#include <float.h>
#include <math.h>

enum {
    ALWAYS_DENSE = 400,    /* rows so few that SMO saves nothing */
    LEAST_BLOCKED = 1000,  /* rows that are worth solving in blocks */
    MOST_DENSE = 3000,     /* rows whose kernel matrix takes 72 MB */
    DENSE_COPIES = 7,      /* of it, at most, while the quadratic solver works */
    DENSE_WORTH = 8,       /* solving n rows at once costs about n² / this many steps */
    STEPS_PER_ROUND = 200, /* between shrinkings, each of which reads all active rows */
    MOST_STEPS = 30000000, /* this and the next end a run that rounding keeps going */
    SETBACK = 4,           /* after conjugate gradients fail, SMO works this many times as long */
    MOST_HANDOVERS = 50,
};
static const double ROUGH_TOLERANCE = 0.05; /* enough to tell which rows matter */
static const double PATH_TOLERANCE = 1e-3;  /* enough to tell most points' sides */
static const double ROUGH_CAUTION = 0.5;    /* in setting rows aside at that tolerance */
static const double SINGLE_EPSILON = 10 * FLT_EPSILON;

static bool fits_dense(size_t rows, size_t most) {
    return rows <= most && memory_claim(DENSE_COPIES * rows * rows * sizeof(double));
}

static void solve_active(Smo *smo, const double *start, Monitor *monitor, SvmResult *result) {
    const Svm *svm = smo->svm;
    const size_t count = smo->active;
    g_autofree double *before = g_memdup2(result->multipliers, svm->rows * sizeof(double));
    g_autofree double *hessian = vector_new(count * count);
    g_autofree double *linear = vector_new(count);
    g_auto(KernelRows) rows =
        kernel_rows((KernelForm){.svm = svm}, (RowChoice){svm->x, smo->rows, count});
    SvmDual dual = {
        svm, smo->rows, {.variables = count, .dense_hessian = hessian, .linear = linear}, 0, start};
    for (size_t k = 0; k < count; k++) {
        const double label = svm->labels[smo->rows[k]];
        double *column = hessian + k * count;
        kernel_column(&rows, smo->rows[k], column);
        linear[k] = -label * smo->slopes[k];
        for (size_t i = 0; i < count; i++) {
            column[i] *= label * svm->labels[smo->rows[i]];
            linear[k] -= column[i] * before[smo->rows[i]];
        }
    }
    for (size_t k = count; k < svm->rows; k++) {
        dual.balance -= svm->labels[smo->rows[k]] * before[smo->rows[k]];
    }
    svm_dual_solve(&dual, monitor, result, NULL);
    if (result->outcome != OUTCOME_OPTIMAL) {
        vector_copy(result->multipliers, before, svm->rows);
    }
    smo_notice(smo, before);
}

/* The slopes can't be known better than the rounding error of their terms. */
static double slope_noise(const Smo *smo) {
    double terms = 0;
    for (size_t k = 0; k < smo->svm->rows; k++) {
        terms += smo->multipliers[smo->rows[k]] * smo->diagonal[k];
    }
    return DBL_EPSILON * terms;
}

/* Likewise in single precision, where errors are taken to cancel as random ones do. */
static double single_noise(const Smo *smo) {
    double squares = 0;
    for (size_t k = 0; k < smo->svm->rows; k++) {
        const double term = smo->multipliers[smo->rows[k]] * smo->diagonal[k];
        squares += term * term;
    }
    return SINGLE_EPSILON * sqrt(squares);
}

static bool is_slow(const Smo *smo, size_t steps) {
    return steps > smo->active * smo->active / DENSE_WORTH && fits_dense(smo->active, MOST_DENSE);
}

static bool may_go_on(const Smo *smo, Monitor *monitor, const SvmResult *result) {
    return result->iterations < MOST_STEPS && smo_report(smo, monitor);
}

/* Works in blocks while many rows are active and far from optimal. */
static void settle_blocks(Smo *smo, Monitor *monitor, SvmResult *result) {
    const size_t first = result->iterations;
    g_auto(Blocks) blocks = blocks_new(smo);
    while (smo->active > LEAST_BLOCKED && !is_slow(smo, result->iterations - first) &&
           may_go_on(smo, monitor, result)) {
        const bool single = smo->form.precision == PRECISION_SINGLE;
        const double tolerance = ROUGH_TOLERANCE + (single ? single_noise(smo) : slope_noise(smo));
        if (!(smo_violation(smo) > tolerance)) {
            return;
        }
        result->iterations += blocks_improve(&blocks, smo, tolerance);
        smo_shrink(smo, 0);
    }
}

/* Brings the active rows within the tolerance. Returns false if the work must stop. */
static bool settle_active(Smo *smo, double tolerance, Monitor *monitor, SvmResult *result) {
    const size_t first = result->iterations;
    size_t next_conjugate = first + STEPS_PER_ROUND;
    size_t setback = SETBACK;
    g_auto(Preconditioner) preconditioner = {0};
    if (!smo->whole) {
        settle_blocks(smo, monitor, result);
    }
    while (may_go_on(smo, monitor, result)) {
        if (is_slow(smo, result->iterations - first)) {
            solve_active(smo, NULL, monitor, result);
            return result->outcome == OUTCOME_OPTIMAL;
        }
        const double violation = smo_violation(smo);
        if (violation < 2 * ROUGH_TOLERANCE && result->iterations >= next_conjugate) {
            const size_t work = conjugate_improve(smo, &preconditioner, tolerance, monitor);
            result->iterations += work;
            /* SMO does better where the kernel is as good as singular, as it often is with few
             * features and a rare class. Each failure in a row doubles its turn. */
            if (smo_violation(smo) <= violation / 2) {
                setback = SETBACK;
            } else if (work > 0) {
                next_conjugate = result->iterations + setback * work;
                setback *= 2;
            }
        }
        for (int step = 0; step < STEPS_PER_ROUND; step++, result->iterations++) {
            if (!smo_step(smo, tolerance)) {
                return true;
            }
        }
        smo_shrink(smo, 0);
    }
    return false;
}

/* Rows set aside early may have been misjudged, so all are looked at again. */
static void settle_roughly(Smo *smo, Monitor *monitor, SvmResult *result) {
    smo_set_precision(smo, PRECISION_SINGLE);
    settle_blocks(smo, monitor, result);
    smo_restore(smo);
    smo_shrink(smo, ROUGH_CAUTION);
    if (smo_violation(smo) > 2 * ROUGH_TOLERANCE) {
        settle_blocks(smo, monitor, result);
    }
    smo_set_precision(smo, PRECISION_DOUBLE);
}

static void solve_by_smo(Smo *smo, Monitor *monitor, SvmResult *result) {
    bool going = true;
    bool optimal = false;
    if (smo->active > LEAST_BLOCKED && kernel_fits_single(smo->svm)) {
        settle_roughly(smo, monitor, result);
    }
    for (int pass = 0; going && !optimal && pass < MOST_HANDOVERS; pass++) {
        going = settle_active(smo, SMO_TOLERANCE + slope_noise(smo), monitor, result);
        smo_restore(smo);
        optimal = smo_violation(smo) <= 2 * (SMO_TOLERANCE + slope_noise(smo));
        if (!optimal) {
            smo_shrink(smo, 1);
        }
    }
    smo_restore(smo);
    result->method = "SMO";
    if (!result->conflicts) {
        result->outcome = optimal ? OUTCOME_OPTIMAL : OUTCOME_FEASIBLE;
    }
}

static void take_scores(const Smo *smo, SvmResult *result) {
    const Svm *svm = smo->svm;
    result->norm_squared = 0;
    for (size_t k = 0; k < svm->rows; k++) {
        const size_t row = smo->rows[k];
        result->scores[row] = svm->labels[row] - smo->slopes[k];
        result->norm_squared += result->multipliers[row] * svm->labels[row] * result->scores[row];
    }
}

void svm_solve_kernel(const Svm *svm, const double *start, Monitor *monitor, SvmResult *result) {
    const bool dense = fits_dense(svm->rows, start ? MOST_DENSE : ALWAYS_DENSE);
    g_auto(DistinctRows) distinct = dense ? (DistinctRows){.svm = *svm} : distinct_rows_new(svm);
    g_auto(Smo) smo = smo_new(kernel_form(&distinct.svm), result->multipliers, NULL);
    if (dense) {
        solve_active(&smo, start, monitor, result);
    } else {
        solve_by_smo(&smo, monitor, result);
    }
    take_scores(&smo, result);
    distinct_rows_spread(&distinct, svm, result);
}

/* The path's points. */
typedef struct PointKernel {
    KernelRows rows;
    double *values; /* their kernel with each of the SVM's rows, if that is kept */
} PointKernel;

static PointKernel point_kernel_new(KernelForm form, const SvmPath *path, const size_t *order) {
    const size_t rows = form.svm->rows;
    const size_t count = path->point_count;
    const size_t bytes = rows * count * sizeof(double);
    PointKernel kernel = {kernel_rows(form, (RowChoice){path->points, NULL, count}), NULL};
    if (bytes <= SMO_CACHE_BYTES && memory_claim(2 * bytes)) {
        kernel.values = g_try_malloc(bytes);
    }
    if (kernel.values) {
        g_autofree double **columns = g_new(double *, rows);
        for (size_t row = 0; row < rows; row++) {
            columns[row] = kernel.values + row * count;
        }
        kernel_columns(&kernel.rows, order, rows, columns);
    }
    return kernel;
}

/* Returns the least size of a score. */
static double score_points(const Svm *svm, const SvmResult *result, const PointKernel *kernel,
                           double *scores) {
    const size_t count = kernel->rows.points.count;
    g_autofree double *weights = vector_new(svm->rows);
    for (size_t row = 0; row < svm->rows; row++) {
        weights[row] = result->multipliers[row] * svm->labels[row];
    }
    vector_fill(scores, svm_find_intercept(svm, result), count);
    if (kernel->values) {
        matrix_add_product(&(Matrix){count, svm->rows, NULL, kernel->values}, weights, scores);
    } else {
        kernel_add_sums(&kernel->rows, weights, scores);
    }
    double least = INFINITY;
    for (size_t k = 0; k < count; k++) {
        least = MIN(least, fabs(scores[k]));
    }
    return least;
}

/* The tolerance is tightened only while it leaves some point's side in doubt. */
static void settle_points(Smo *smo, const PointKernel *kernel, Monitor *monitor, SvmResult *result,
                          double *scores) {
    double tolerance = PATH_TOLERANCE;
    result->iterations = 0;
    for (int pass = 0; pass < MOST_HANDOVERS; pass++) {
        smo_shrink(smo, 0);
        const bool going = settle_active(smo, tolerance + slope_noise(smo), monitor, result);
        smo_restore(smo);
        take_scores(smo, result);
        const double nearest = score_points(smo->svm, result, kernel, scores);
        const double violation = smo_violation(smo) - 2 * slope_noise(smo);
        if (!going || violation <= CLAMP(nearest, SMO_TOLERANCE, 2 * PATH_TOLERANCE)) {
            return;
        }
        tolerance = CLAMP(nearest / 2, SMO_TOLERANCE, tolerance);
    }
}

void svm_solve_kernel_path(Svm *svm, const SvmPath *path, Monitor *monitor) {
    const size_t count = path->point_count;
    g_autofree size_t *order = g_new(size_t, svm->rows);
    for (size_t k = 0; k < svm->rows; k++) {
        order[k] = k;
    }
    const KernelForm form = kernel_form(svm);
    const PointKernel kernel = point_kernel_new(form, path, order);
    KernelCache *whole = NULL;
    if (svm->rows * svm->rows * sizeof(double) <= SMO_CACHE_BYTES) {
        whole = kernel_cache_new(form, order, svm->rows, SMO_CACHE_BYTES, NULL);
        kernel_cache_fill(whole, order, svm->rows);
    }
    g_auto(SvmResult)
        result = {.multipliers = vector_new(svm->rows), .scores = vector_new(svm->rows)};
    g_auto(Smo) smo = smo_new(form, result.multipliers, whole);
    for (size_t k = 0; k < path->cost_count && !monitor_stopped(monitor); k++) {
        const double before = svm->cost;
        svm->cost = path->costs[k];
        smo_follow_cost(&smo, before);
        settle_points(&smo, &kernel, monitor, &result, path->scores + k * count);
        if (result.shortage) {
            memory_pass_up(result.shortage);
        }
    }
    g_free(kernel.values);
    kernel_cache_free(whole);
}
