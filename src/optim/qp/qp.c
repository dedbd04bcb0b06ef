#include "optim/qp/qp.h"

#include "base/system/failure.h"
#include "base/system/memory.h"
#include "optim/linalg/blas.h"
#include "optim/qp/hessian.h"
#include "optim/qp/qp_certificate.h"
#include "optim/qp/qp_finish.h"
#include "optim/qp/qp_result.h"
#include "optim/qp/qp_search.h"
#include "optim/tolerances.h"

#include <math.h>

enum { MOST_PROXIMAL_STEPS = 40 };           /* each is a whole solve, and few are usually needed */
static const double PROXIMAL_SETTLED = 1e-9; /* of x: the accuracy of each solve */
/* The doubles that a solve holds at most: for a variable or row, for a sparse entry, and for one of
 * a dense matrix of rows or a dense P. */
enum { NUMBERS_PER_ITEM = 80, NUMBERS_PER_ENTRY = 16, DENSE_COPIES = 3, HESSIAN_COPIES = 5 };

static QpParts parts_of(const Qp *qp) {
    const size_t variables = qp->variables;
    const size_t constraints = qp->rows ? qp->rows->rows : 0;
    const size_t squares = qp->factor ? qp->factor->rows : qp->dense_factor_rows;
    return (QpParts){.hessian = {variables, variables, qp->hessian, qp->dense_hessian},
                     .parts = {{constraints, variables, qp->rows, NULL},
                               {squares, variables, qp->factor, qp->dense_factor},
                               {0, variables, NULL, NULL}},
                     .constraints = constraints,
                     .offsets = qp->factor_offset,
                     .offset_count = squares,
                     .linear = qp->linear,
                     .low = qp->low,
                     .high = qp->high,
                     .row_low = qp->row_low,
                     .row_high = qp->row_high};
}

/* A limit may be infinite only in the direction in which it limits nothing. */
static bool limits_are_valid(const double *limits, size_t count, double none) {
    for (size_t k = 0; limits && k < count; k++) {
        if (!isfinite(limits[k]) && limits[k] != none) {
            return false;
        }
    }
    return true;
}

static bool check_numbers(const Qp *qp, const QpParts *parts, GError **error) {
    if (!matrix_is_finite(&parts->hessian) || !matrix_is_finite(&parts->parts[1]) ||
        !vector_is_finite(qp->factor_offset, parts->offset_count) ||
        !vector_is_finite(qp->linear, qp->variables) || !isfinite(qp->constant)) {
        return fail(error, FAILURE_CONTENT,
                    "a coefficient of the objective is not a finite number");
    }
    if (!matrix_is_finite(&parts->parts[0])) {
        return fail(error, FAILURE_CONTENT, "a coefficient of a constraint is not a finite number");
    }
    if (!limits_are_valid(qp->low, qp->variables, -INFINITY) ||
        !limits_are_valid(qp->high, qp->variables, INFINITY) ||
        !limits_are_valid(qp->row_low, parts->constraints, -INFINITY) ||
        !limits_are_valid(qp->row_high, parts->constraints, INFINITY)) {
        return fail(error, FAILURE_CONTENT, "a limit is not a finite number");
    }
    return true;
}

static const char WHAT[] = "the quadratic program";

static size_t working_bytes(const Qp *qp) {
    const QpParts parts = parts_of(qp);
    const size_t variables = qp->variables;
    const size_t rows = parts.constraints + parts.offset_count;
    const size_t curved = matrix_nonzeros(&parts.hessian);
    const size_t entries = matrix_nonzeros(&parts.parts[0]) + matrix_nonzeros(&parts.parts[1]);
    const bool dense_rows = qp_rows_are_dense(rows, variables, entries);
    size_t numbers = NUMBERS_PER_ITEM * (variables + rows);
    numbers += dense_rows ? DENSE_COPIES * rows * (variables + MIN(rows, variables))
                          : NUMBERS_PER_ENTRY * entries;
    numbers += hessian_is_dense(variables, curved) ? HESSIAN_COPIES * variables * variables
                                                   : NUMBERS_PER_ENTRY * curved;
    return numbers * sizeof(double);
}

bool qp_check_memory(const Qp *qp, GError **error) {
    return blas_check(error) && memory_check(working_bytes(qp), WHAT, error);
}

/* Callers that take a failure for "no solution" mustn't get to report that. */
static bool need_memory(const Qp *qp, GError **error) {
    GError *shortage = NULL;
    if (qp_check_memory(qp, &shortage)) {
        return true;
    }
    memory_pass_up(shortage);
    g_propagate_error(error, shortage);
    return false;
}

const char *qp_method_name(QpMethod method) {
    static const char *const names[] = {[QP_SPARSE] = "interior point, sparse",
                                        [QP_DENSE] = "interior point, dense",
                                        [QP_LOW_RANK] = "interior point, low rank"};
    return names[method];
}

double qp_objective(const Qp *qp, const double *x) {
    const QpParts parts = parts_of(qp);
    g_autofree ExtendedSum *slopes = g_new0(ExtendedSum, qp->variables + 1);
    g_autofree ExtendedSum *terms = g_new0(ExtendedSum, parts.offset_count + 1);
    matrix_sum_transposed_product(&parts.hessian, x, slopes);
    matrix_sum_product(&parts.parts[1], x, terms);
    long double total = qp->constant;
    for (size_t j = 0; j < qp->variables; j++) {
        total += (slopes[j].sum / 2 + (qp->linear ? qp->linear[j] : 0)) * x[j];
    }
    for (size_t i = 0; i < parts.offset_count; i++) {
        const long double term = terms[i].sum + (qp->factor_offset ? qp->factor_offset[i] : 0);
        total += term * term / 2;
    }
    return (double)total;
}

static bool limits_cross(const QpForm *form, QpResult *result) {
    for (size_t item = 0; item < form->items; item++) {
        if (form->low[item] > form->high[item]) {
            if (item < form->variables) {
                result->bound_multipliers[item] = 1;
            } else {
                result->row_multipliers[item - form->variables] = 1;
            }
            return true;
        }
    }
    return false;
}

static bool find_ray(const QpForm *form, Monitor *monitor, double *ray) {
    bool open = false;
    for (size_t j = 0; j < form->variables; j++) {
        open |= form->linear[j] != 0 && isinf((form->linear[j] > 0 ? form->low : form->high)[j]);
    }
    if (!open || !qp_find_ray(form, monitor, ray)) {
        vector_fill(ray, 0, form->variables);
        return false;
    }
    for (size_t j = 0; j < form->variables; j++) {
        ray[j] *= form->column_scales[j];
    }
    const double size = vector_size(ray, form->variables);
    for (size_t j = 0; j < form->variables; j++) {
        ray[j] /= size;
    }
    return true;
}

/* When the first try finds no minimum, there may be none. Only if there is one does it pay to try
 * harder. `point` gets the best point there is. */
static Outcome search_or_disprove(QpSearch *search, bool definite, QpPoint *point, double *ray) {
    const QpForm *form = search->form;
    const bool solved = qp_search_try(search) && qp_is_stationary(form, &search->point);
    if (!solved || qp_search_is_remote(search)) {
        const Outcome found = qp_find_feasible(form, search->monitor, point);
        if (found == OUTCOME_INFEASIBLE) {
            return found;
        }
        if (found == OUTCOME_FEASIBLE && !definite && find_ray(form, search->monitor, ray)) {
            return OUTCOME_UNBOUNDED;
        }
        if (!solved && !(qp_search_persist(search) && qp_is_stationary(form, &search->point))) {
            return found;
        }
    }
    qp_point_copy(form, point, &search->point);
    return OUTCOME_OPTIMAL;
}

static void solve_scaled(const QpParts *parts, bool definite, Monitor *monitor, QpResult *result) {
    g_auto(Arena) arena = {0};
    const QpForm *form = qp_form_new(parts, &arena);
    result->method = form->method;
    if (limits_cross(form, result)) {
        result->outcome = OUTCOME_INFEASIBLE;
        return;
    }
    QpSearch *search = qp_search_new(form, monitor, &arena);
    QpPoint point = qp_point_new(form, &arena);
    result->outcome = search_or_disprove(search, definite, &point, result->ray);
    result->iterations += search->iterations;
    result->exact = search->exact;
    const bool stopped =
        result->outcome == OUTCOME_FEASIBLE || result->outcome == OUTCOME_NOT_FOUND;
    if (stopped && isfinite(search->error) && !qp_search_is_remote(search) &&
        qp_result_record(form, parts->offset_count, &search->point, result)) {
        result->outcome = OUTCOME_FEASIBLE;
    } else {
        qp_result_record(form, parts->offset_count, &point, result);
        result->gap = result->outcome == OUTCOME_OPTIMAL ? result->gap : NAN;
    }
}

static bool gap_is_closed(const QpParts *parts, const QpResult *result) {
    const size_t variables = parts->hessian.columns;
    g_autofree double *diagonal = vector_new(variables);
    matrix_diagonal(&parts->hessian, diagonal);
    const double *x = result->x;
    double size =
        vector_dot(parts->offsets, parts->offsets, parts->offsets ? parts->offset_count : 0);
    for (size_t j = 0; j < variables; j++) {
        size += diagonal[j] * x[j] * x[j] + (parts->linear ? fabs(parts->linear[j] * x[j]) : 0);
    }
    for (size_t k = 1; k < QP_MOST_PARTS; k++) {
        MATRIX_FOR_EACH(&parts->parts[k], {
            (void)row;
            size += value * x[column] * value * x[column];
        });
    }
    return result->gap <= QUADRATIC_TOLERANCE * size;
}

/* A cost that was too small to see is seen in other units. The result stays unless they give a
 * proof. */
static void retry_in_cost_units(const QpParts *parts, bool definite, Monitor *monitor,
                                QpResult *result) {
    g_auto(Arena) arena = {0};
    QpParts by_cost = *parts;
    by_cost.units = qp_cost_units(parts, &arena);
    g_auto(QpResult) again = qp_result_new(parts);
    again.convexity = result->convexity;
    again.iterations = result->iterations;
    solve_scaled(&by_cost, definite, monitor, &again);
    if (again.outcome == OUTCOME_UNBOUNDED ||
        (again.outcome == OUTCOME_OPTIMAL && gap_is_closed(parts, &again))) {
        qp_result_clear(result);
        *result = again;
        again = (QpResult){0};
    }
}

/* The method measures its errors against the largest variable, so mixed units can deceive it. The
 * curvatures tell the units, unless a term is merely slight; the gap shows which is so. */
static void solve_convex(const QpParts *parts, bool definite, Monitor *monitor, QpResult *result) {
    g_auto(Arena) arena = {0};
    QpParts by_curvature = *parts;
    by_curvature.units = qp_mixed_units(parts, &arena);
    if (by_curvature.units) {
        solve_scaled(&by_curvature, definite, monitor, result);
        if (monitor_stopped(monitor) && result->outcome != OUTCOME_OPTIMAL) {
            return;
        }
        if (result->outcome == OUTCOME_OPTIMAL && gap_is_closed(parts, result)) {
            return;
        }
    }
    solve_scaled(parts, definite, monitor, result);
    if (by_curvature.units && result->outcome == OUTCOME_OPTIMAL && !gap_is_closed(parts, result)) {
        result->outcome = OUTCOME_FEASIBLE;
        result->gap = NAN;
    }
    if (result->outcome == OUTCOME_FEASIBLE && parts->linear && !monitor_stopped(monitor)) {
        retry_in_cost_units(parts, definite, monitor, result);
    }
}

/* Runs the finish alone from the result's point, and updates the result if it succeeds. */
static bool finish_from(const QpParts *parts, QpResult *result) {
    g_auto(Arena) arena = {0};
    QpParts by_curvature = *parts;
    by_curvature.units = qp_mixed_units(parts, &arena);
    const QpForm *form = qp_form_new(&by_curvature, &arena);
    QpPoint point = qp_result_point(form, result, &arena);
    double *slopes = arena_vector(&arena, form->variables);
    matrix_add_product(&form->hessian, point.values, slopes);
    QpSizes sizes = {
        fmax(vector_size(point.values, form->variables), vector_size(form->offsets, form->rows)),
        fmax(fmax(vector_size(form->linear, form->variables), vector_size(slopes, form->variables)),
             vector_size(point.duals, form->rows))};
    sizes = (QpSizes){sizes.primal > 0 ? sizes.primal : 1, sizes.dual > 0 ? sizes.dual : 1};
    if (!qp_finish(form, kkt_new(form, &arena), sizes, &point) || !qp_is_stationary(form, &point)) {
        return false;
    }
    qp_result_record(form, parts->offset_count, &point, result);
    result->exact = true;
    return true;
}

/* The root of P is only as good as its rounding errors, so the last digits come from P itself. */
static void solve_by_root(const QpParts *parts, const Matrix *root, Monitor *monitor,
                          QpResult *result) {
    QpParts factored = *parts;
    factored.hessian = (Matrix){root->columns, root->columns, NULL, NULL};
    factored.parts[2] = *root;
    solve_convex(&factored, false, monitor, result);
    if (result->outcome == OUTCOME_OPTIMAL && result->exact) {
        finish_from(parts, result);
    }
}

static Matrix shifted_hessian(const Matrix *hessian, const double *shifts, Arena *arena) {
    double *ones = arena_vector(arena, hessian->rows);
    vector_fill(ones, 1, hessian->rows);
    const Matrix copy = matrix_stack(hessian, 1, ones, ones, false, arena);
    for (size_t i = 0; i < copy.rows; i++) {
        for (size_t at = copy.sparse->starts[i]; at < copy.sparse->starts[i + 1]; at++) {
            copy.sparse->values[at] += copy.sparse->indices[at] == i ? shifts[i] : 0;
        }
    }
    return copy;
}

/* The proximal point method: adding a square about the last point makes the objective convex and
 * can only lower it. Once the active set is right, the finish works on the true objective. */
static void solve_nearly_convex(const QpParts *parts, double shift, Monitor *monitor,
                                QpResult *result) {
    g_auto(Arena) arena = {0};
    const size_t variables = parts->hessian.columns;
    double *shifts = arena_vector(&arena, variables);
    double *linear = arena_vector(&arena, variables);
    double *last = arena_vector(&arena, variables);
    matrix_diagonal(&parts->hessian, shifts);
    vector_scale(shifts, shift, variables);
    QpParts convex = *parts;
    convex.hessian = shifted_hessian(&parts->hessian, shifts, &arena);
    convex.linear = linear;
    for (int step = 0; step < MOST_PROXIMAL_STEPS; step++) {
        for (size_t j = 0; j < variables; j++) {
            linear[j] = (parts->linear ? parts->linear[j] : 0) - shifts[j] * result->x[j];
        }
        vector_copy(last, result->x, variables);
        solve_convex(&convex, false, monitor, result);
        if (result->outcome != OUTCOME_OPTIMAL) {
            return;
        }
        vector_add_scaled(last, -1, result->x, variables);
        if (finish_from(parts, result) ||
            vector_size(last, variables) <= PROXIMAL_SETTLED * vector_size(result->x, variables)) {
            result->outcome = OUTCOME_LOCAL;
            return;
        }
    }
    result->outcome = OUTCOME_FEASIBLE;
    result->gap = NAN;
}

static void conclude(const Qp *qp, QpResult *result) {
    result->objective = qp_objective(qp, result->x);
    result->gap /= fmax(1, fabs(result->objective));
}

bool qp_solve(const Qp *qp, Monitor *monitor, QpResult *result, GError **error) {
    const QpParts parts = parts_of(qp);
    *result = (QpResult){0};
    if (!check_numbers(qp, &parts, error) || !need_memory(qp, error)) {
        return false;
    }
    g_auto(Arena) arena = {0};
    const HessianShape shape = hessian_shape(&parts.hessian, &arena);
    *result = qp_result_new(&parts);
    result->convexity = shape.convexity;
    if (shape.convexity == CONVEXITY_NEARLY) {
        solve_nearly_convex(&parts, shape.shift, monitor, result);
    } else if (shape.root.rows > 0) {
        solve_by_root(&parts, &shape.root, monitor, result);
    } else if (shape.convexity == CONVEXITY_CONVEX) {
        solve_convex(&parts, shape.definite, monitor, result);
    }
    conclude(qp, result);
    return true;
}

bool qp_refine(const Qp *qp, const double *x, const double *row_multipliers, QpResult *result) {
    const QpParts parts = parts_of(qp);
    *result = (QpResult){0};
    if (!qp_check_memory(qp, NULL)) {
        return false;
    }
    *result = qp_result_new(&parts);
    vector_copy(result->x, x, qp->variables);
    vector_copy(result->row_multipliers, row_multipliers, parts.constraints);
    vector_copy_or_fill(result->factor_values, qp->factor_offset, 0, parts.offset_count);
    matrix_add_product(&parts.parts[1], x, result->factor_values);
    if (!finish_from(&parts, result)) {
        qp_result_clear(result);
        return false;
    }
    result->outcome = OUTCOME_OPTIMAL;
    conclude(qp, result);
    return true;
}

double qp_step_operations(const Qp *qp) {
    const double dense_speed = 10; /* of LAPACK, beside the sparse factoring */
    if (!qp_check_memory(qp, NULL)) {
        return INFINITY;
    }
    g_auto(Arena) arena = {0};
    const QpParts parts = parts_of(qp);
    const QpForm *form = qp_form_new(&parts, &arena);
    if (form->method == QP_SPARSE) {
        return kkt_sparse_operations(form);
    }
    const double order = (double)(form->variables + form->rows);
    const double width = (double)(form->method == QP_DENSE ? form->variables : form->rows);
    return order * width * width / dense_speed;
}

Convexity qp_convexity(const Qp *qp) {
    g_auto(Arena) arena = {0};
    const QpParts parts = parts_of(qp);
    const Qp curvature = {qp->variables, qp->hessian, .dense_hessian = qp->dense_hessian};
    return memory_need(working_bytes(&curvature), WHAT)
               ? hessian_shape(&parts.hessian, &arena).convexity
               : CONVEXITY_NOT;
}
