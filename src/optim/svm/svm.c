#include "optim/svm/svm.h"

#include "base/system/failure.h"
#include "base/system/limits.h"
#include "base/system/memory.h"
#include "optim/linalg/blas.h"
#include "optim/linalg/vector.h"
#include "optim/svm/duplicates.h"
#include "optim/svm/kernel.h"
#include "optim/svm/svm_dual.h"
#include "optim/tolerances.h"

#include <math.h>

enum { NUMBERS_PER_ROW = 32 };
/* A polynomial kernel is solved through its features while they are this few, and fit in this. */
static const double MOST_EXPANDED_FEATURES = 400;
static const double MOST_EXPANDED_NUMBERS = 5e7;
/* Products of two values this large, summed and weighted, still fit in a double. */
static const double LARGEST_VALUE = 1e100;

static bool check_settings(const Svm *svm, GError **error) {
    if (!(svm->cost > 0)) {
        return fail(error, FAILURE_USAGE, "C must be above 0");
    }
    if (svm->kernel.kind != KERNEL_LINEAR &&
        !(svm->kernel.gamma > 0 && isfinite(svm->kernel.gamma))) {
        return fail(error, FAILURE_USAGE, "gamma must be above 0");
    }
    if (svm->kernel.kind == KERNEL_POLYNOMIAL &&
        (svm->kernel.degree < 1 || svm->kernel.degree > LIMIT_DEGREE)) {
        return fail(error, FAILURE_USAGE, "the degree must be from 1 to %d", LIMIT_DEGREE);
    }
    return true;
}

static bool check_row(const Svm *svm, size_t i, GError **error) {
    const double *row = svm->x + i * svm->features;
    if (fabs(svm->labels[i]) != 1) {
        return fail(error, FAILURE_CONTENT, "the label of data row %zu is neither 1 nor -1", i + 1);
    }
    double size = vector_dot(row, row, svm->features);
    if (svm->kernel.kind == KERNEL_POLYNOMIAL) {
        size = pow(svm->kernel.gamma * size + 1, svm->kernel.degree);
    }
    if (!(size < LARGEST_VALUE * LARGEST_VALUE)) {
        return fail(error, FAILURE_CONTENT, "data row %zu is too large for the kernel's products",
                    i + 1);
    }
    return true;
}

static bool check_data(const Svm *svm, GError **error) {
    size_t positives = 0;
    for (size_t i = 0; i < svm->rows; i++) {
        if (!check_row(svm, i, error)) {
            return false;
        }
        positives += svm->labels[i] > 0;
    }
    if (positives == 0 || positives == svm->rows || svm->features == 0) {
        return fail(error, FAILURE_CONTENT,
                    "an SVM needs rows of two classes and at least one feature");
    }
    return true;
}

static bool is_expandable(const Svm *svm) {
    const double features =
        svm->kernel.kind == KERNEL_POLYNOMIAL ? kernel_expanded_features(svm) : INFINITY;
    return features <= MOST_EXPANDED_FEATURES &&
           features * (double)svm->rows <= MOST_EXPANDED_NUMBERS;
}

/* For the arrays that every method has, and for the copies of the rows. Caches take what is left.
 */
static bool check_memory(const Svm *svm, GError **error) {
    const double features =
        is_expandable(svm) ? kernel_expanded_features(svm) : (double)svm->features;
    const size_t copies = svm->kernel.kind == KERNEL_LINEAR ? 1 : 2;
    const size_t numbers = svm->rows * (copies * (size_t)features + NUMBERS_PER_ROW);
    return blas_check(error) && memory_check(numbers * sizeof(double), "the SVM", error);
}

static int compare_points(const void *a, const void *b, void *data) {
    const Svm *svm = data;
    const double *first = svm->x + *(const size_t *)a * svm->features;
    const double *second = svm->x + *(const size_t *)b * svm->features;
    for (size_t j = 0; j < svm->features; j++) {
        if (first[j] != second[j]) {
            return first[j] < second[j] ? -1 : 1;
        }
    }
    return 0;
}

/* No kernel separates one point from itself; for RBF it is the only conflict there can be. */
static bool find_equal_points(const Svm *svm, SvmResult *result) {
    g_autoptr(GArray) sorted = g_array_sized_new(false, false, sizeof(size_t), (guint)svm->rows);
    for (size_t i = 0; i < svm->rows; i++) {
        g_array_append_val(sorted, i);
    }
    g_array_sort_with_data(sorted, compare_points, (void *)svm);
    for (size_t k = 0; k + 1 < svm->rows; k++) {
        const size_t *pair = &g_array_index(sorted, size_t, k);
        if (svm->labels[pair[0]] != svm->labels[pair[1]] &&
            compare_points(pair, pair + 1, (void *)svm) == 0) {
            result->conflicts = g_memdup2(pair, 2 * sizeof *pair);
            result->conflict_count = 2;
            result->outcome = OUTCOME_INFEASIBLE;
            return true;
        }
    }
    return false;
}

double svm_find_intercept(const Svm *svm, const SvmResult *result) {
    double low = -INFINITY;
    double high = INFINITY;
    long double sum = 0;
    size_t free_count = 0;
    for (size_t i = 0; i < svm->rows; i++) {
        const double on_margin = svm->labels[i] - result->scores[i];
        const double multiplier = result->multipliers[i];
        if (multiplier > 0 && multiplier < svm_row_cost(svm, i)) {
            sum += on_margin;
            free_count++;
        } else if ((multiplier == 0) == (svm->labels[i] > 0)) {
            low = MAX(low, on_margin);
        } else {
            high = MIN(high, on_margin);
        }
    }
    return free_count > 0 ? (double)(sum / free_count) : (low + high) / 2;
}

static void conclude(const Svm *svm, SvmResult *result) {
    long double total = 0;
    long double hinge = 0;
    double least_margin = INFINITY;
    result->intercept = svm_find_intercept(svm, result);
    for (size_t i = 0; i < svm->rows; i++) {
        result->scores[i] += result->intercept;
        const double margin = svm->labels[i] * result->scores[i];
        total += result->multipliers[i];
        hinge += margin < 1 ? svm_row_cost(svm, i) * (1 - margin) : 0;
        least_margin = MIN(least_margin, margin);
    }
    const double half_norm = result->norm_squared / 2;
    /* Stretching w until every margin is 1 makes it feasible, whatever C is. */
    double primal = least_margin > 0 ? half_norm / least_margin / least_margin : INFINITY;
    if (isfinite(svm->cost)) {
        primal = fmin(primal, (double)(half_norm + hinge));
    }
    result->objective = (double)(total - half_norm);
    result->gap =
        isfinite(primal) ? fabs(primal - result->objective) / fmax(primal, result->objective) : 1;
    if (outcome_has_point(result->outcome) && !isfinite(primal)) {
        result->outcome = OUTCOME_NOT_FOUND;
    } else if (result->outcome == OUTCOME_OPTIMAL && !(result->gap <= SVM_GAP_TOLERANCE)) {
        result->outcome = OUTCOME_FEASIBLE;
    }
}

static void solve_linear(const Svm *svm, const double *start, Monitor *monitor, SvmResult *result) {
    g_autofree double *centre = vector_new(svm->features);
    svm_solve_linear(svm, start, monitor, result, centre);
    conclude(svm, result);
    long double intercept = result->intercept;
    for (size_t j = 0; j < svm->features; j++) {
        intercept -= (long double)result->weights[j] * centre[j];
    }
    result->intercept = (double)intercept;
}

static bool solve_expanded(const Svm *svm, const double *start, Monitor *monitor,
                           SvmResult *result) {
    if (!is_expandable(svm)) {
        return false;
    }
    g_autofree double *x = kernel_expand(svm);
    Svm linear = *svm;
    linear.features = (size_t)kernel_expanded_features(svm);
    linear.x = x;
    linear.kernel.kind = KERNEL_LINEAR;
    solve_linear(&linear, start, monitor, result);
    g_clear_pointer(&result->weights, g_free);
    return true;
}

bool svm_refine(const Svm *svm, const double *multipliers, Monitor *monitor, SvmResult *result,
                GError **error) {
    *result = (SvmResult){0};
    if (!check_settings(svm, error) || !check_data(svm, error) || !check_memory(svm, error)) {
        return false;
    }
    result->method = "inspection";
    result->multipliers = vector_new(svm->rows);
    result->scores = vector_new(svm->rows);
    if (svm->kernel.kind == KERNEL_LINEAR) {
        solve_linear(svm, multipliers, monitor, result);
    } else if (!solve_expanded(svm, multipliers, monitor, result) &&
               (isfinite(svm->cost) || !find_equal_points(svm, result))) {
        svm_solve_kernel(svm, multipliers, monitor, result);
        conclude(svm, result);
    }
    if (result->shortage && result->outcome != OUTCOME_OPTIMAL) {
        g_propagate_error(error, g_steal_pointer(&result->shortage));
        svm_result_clear(result);
        return false;
    }
    return true;
}

bool svm_solve(const Svm *svm, Monitor *monitor, SvmResult *result, GError **error) {
    return svm_refine(svm, NULL, monitor, result, error);
}

void svm_result_clear(SvmResult *result) {
    g_free(result->multipliers);
    g_free(result->weights);
    g_free(result->scores);
    g_free(result->conflicts);
    g_clear_error(&result->shortage);
    *result = (SvmResult){0};
}

void svm_decide(const Svm *svm, const SvmResult *result, const double *points, size_t count,
                double *scores) {
    if (result->weights) {
        for (size_t k = 0; k < count; k++) {
            scores[k] = vector_dot(points + k * svm->features, result->weights, svm->features);
        }
    } else {
        g_autofree double *coefficients = vector_new(svm->rows);
        for (size_t i = 0; i < svm->rows; i++) {
            coefficients[i] = result->multipliers[i] * svm->labels[i];
        }
        const KernelRows rows = kernel_rows(kernel_form(svm), (RowChoice){points, NULL, count});
        vector_fill(scores, 0, count);
        kernel_add_sums(&rows, coefficients, scores);
    }
    for (size_t k = 0; k < count; k++) {
        scores[k] += result->intercept;
    }
}

bool svm_solve_path(const Svm *svm, const SvmPath *path, Monitor *monitor, GError **error) {
    Svm each = *svm;
    each.cost = path->costs[0];
    if (!check_settings(&each, error) || !check_data(&each, error) || !check_memory(&each, error)) {
        return false;
    }
    vector_fill(path->scores, NAN, path->cost_count * path->point_count);
    if (svm->kernel.kind != KERNEL_LINEAR && !is_expandable(svm)) {
        g_auto(DistinctRows) distinct = distinct_rows_new(&each);
        svm_solve_kernel_path(&distinct.svm, path, monitor);
    } else {
        for (size_t k = 0; k < path->cost_count && !monitor_stopped(monitor); k++) {
            g_auto(SvmResult) result = {0};
            each.cost = path->costs[k];
            if (!svm_solve(&each, monitor, &result, error)) {
                return false;
            }
            if (outcome_has_point(result.outcome)) {
                svm_decide(&each, &result, path->points, path->point_count,
                           path->scores + k * path->point_count);
            }
        }
    }
    return !monitor_stopped(monitor) || fail(error, FAILURE_CANCELLED, "stopped while solving");
}
