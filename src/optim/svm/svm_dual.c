#include "optim/svm/svm_dual.h"

#include "optim/linalg/vector.h"

#include <stdlib.h>

/* A multiplier this small a share of the largest away from a bound is meant to be on it. */
static const double NEAR_BOUND = 1e-9;

static int compare_rows(const void *a, const void *b) {
    const size_t first = *(const size_t *)a;
    const size_t second = *(const size_t *)b;
    return (first > second) - (first < second);
}

static void list_conflicts(const SvmDual *dual, const double *ray, SvmResult *result) {
    result->conflicts = g_new(size_t, dual->objective.variables);
    for (size_t k = 0; k < dual->objective.variables; k++) {
        if (ray[k] > 0) {
            result->conflicts[result->conflict_count++] = dual->rows[k];
        }
    }
    qsort(result->conflicts, result->conflict_count, sizeof(size_t), compare_rows);
    result->outcome = OUTCOME_INFEASIBLE;
}

static void snap_to_bounds(double *multipliers, size_t count, const double *costs) {
    const double near = NEAR_BOUND * vector_size(multipliers, count);
    for (size_t k = 0; k < count; k++) {
        multipliers[k] = multipliers[k] < near              ? 0
                         : multipliers[k] > costs[k] - near ? costs[k]
                                                            : multipliers[k];
    }
}

static bool refine(const SvmDual *dual, const Qp *qp, QpResult *answer) {
    g_autofree double *x = vector_new(qp->variables);
    for (size_t k = 0; k < qp->variables; k++) {
        x[k] = dual->start[dual->rows[k]];
    }
    snap_to_bounds(x, qp->variables, qp->high);
    return qp_refine(qp, x, (const double[]){0}, answer);
}

static void take_answer(const SvmDual *dual, const Qp *qp, QpResult *answer, SvmResult *result) {
    const size_t count = dual->objective.variables;
    if (!answer->exact && answer->outcome == OUTCOME_OPTIMAL) {
        snap_to_bounds(answer->x, count, qp->high);
    }
    for (size_t k = 0; k < count; k++) {
        result->multipliers[dual->rows[k]] = answer->x[k];
    }
    result->intercept = -answer->row_multipliers[0];
    /* A kernel matrix is convex but for rounding error, so a local minimum is the minimum. */
    result->outcome = answer->outcome == OUTCOME_LOCAL ? OUTCOME_OPTIMAL : answer->outcome;
}

void svm_dual_solve(const SvmDual *dual, Monitor *monitor, SvmResult *result, double *weights) {
    g_auto(Arena) arena = {0};
    Qp qp = dual->objective;
    double *linear = arena_vector(&arena, qp.variables);
    double *high = arena_vector(&arena, qp.variables);
    g_autoptr(Sparse) labels = sparse_new(1, qp.variables, qp.variables);
    labels->starts[1] = qp.variables;
    for (size_t k = 0; k < qp.variables; k++) {
        labels->indices[k] = k;
        high[k] = svm_row_cost(dual->svm, dual->rows[k]);
        labels->values[k] = dual->svm->labels[dual->rows[k]];
    }
    vector_copy_or_fill(linear, qp.linear, -1, qp.variables);
    qp.linear = linear;
    qp.rows = labels;
    qp.row_low = qp.row_high = &dual->balance;
    qp.low = arena_vector(&arena, qp.variables);
    qp.high = high;
    g_auto(QpResult) answer = {0};
    result->outcome = OUTCOME_NOT_FOUND;
    g_clear_error(&result->shortage);
    if (!qp_check_memory(&qp, &result->shortage) ||
        (!(dual->start && refine(dual, &qp, &answer)) && !qp_solve(&qp, monitor, &answer, NULL))) {
        return;
    }
    result->iterations += answer.iterations;
    result->method = qp_method_name(answer.method);
    if (answer.outcome == OUTCOME_UNBOUNDED) {
        list_conflicts(dual, answer.ray, result);
    } else if (outcome_has_point(answer.outcome)) {
        take_answer(dual, &qp, &answer, result);
        if (weights) {
            vector_copy(weights, answer.factor_values, qp.dense_factor_rows);
        }
    }
}
