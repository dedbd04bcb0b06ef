/* Levenberg-Marquardt from cminpack, which knows no bounds. So a step past a bound is cut short
 * there, and each round holds the variables that a bound stops and frees the others. */
#include "base/system/memory.h"
#include "optim/linalg/vector.h"
#include "optim/nlp/descent.h"

#include <cminpack.h>
#include <float.h>
#include <string.h>

/* What a residual counts as where the problem is undefined, which makes the method step back. */
static const double UNDEFINED_RESIDUAL = 1e150;
static const double FACTORING_WORK = 0.05;           /* for each multiplication */
static const double FIT_WORK = 2, JACOBIAN_WORK = 4; /* in evaluations of the problem */
/* Caps on changes of the active bounds, and on the evaluations between two of them. */
enum { ROUNDS = 40, FEWEST_EVALUATIONS = 200, MOST_EVALUATIONS = 3000 };
/* cminpack's codes */
enum { WANTS_RESIDUALS = 1, AUTOMATIC_SCALING = 1, STOP = -1, OUT_OF_EVALUATIONS = 5 };

typedef struct Fit {
    NlpRun *run;
    double *x;       /* all variables */
    size_t *columns; /* each variable's place among the free ones, or SIZE_MAX */
    size_t free_count;
    double *residuals;
    bool met_bound;
} Fit;

static void place_free_values(Fit *fit, const double *values) {
    const Nlp *problem = &fit->run->problem;
    for (size_t j = 0; j < problem->variables; j++) {
        if (fit->columns[j] != SIZE_MAX) {
            fit->x[j] = CLAMP(values[fit->columns[j]], problem->low[j], problem->high[j]);
        }
    }
}

static bool fit_residuals(Fit *fit, Sparse **jacobian) {
    const Nlp *problem = &fit->run->problem;
    fit->run->work += (jacobian ? JACOBIAN_WORK : FIT_WORK) * problem->cost;
    return vector_is_finite(fit->x, problem->variables) &&
           problem->fit(problem->data, fit->x, fit->residuals, jacobian);
}

static int write_residuals(Fit *fit, double *out, size_t rows) {
    const size_t count = fit->run->problem.residuals;
    const bool defined = fit_residuals(fit, NULL);
    for (size_t i = 0; i < rows; i++) {
        const double residual = i < count && defined ? fit->residuals[i] : 0;
        out[i] = defined && fabs(residual) < UNDEFINED_RESIDUAL ? residual : UNDEFINED_RESIDUAL;
    }
    return 0;
}

/* The method asks for a Jacobian at each point that it accepts. */
static int write_jacobian(Fit *fit, const double *values, double *out, size_t rows) {
    for (size_t j = 0; j < fit->run->problem.variables; j++) {
        fit->met_bound |= fit->columns[j] != SIZE_MAX && values[fit->columns[j]] != fit->x[j];
    }
    g_autoptr(Sparse) jacobian = NULL;
    if (fit->met_bound || !run_goes_on(fit->run) || !fit_residuals(fit, &jacobian)) {
        return STOP;
    }
    memset(out, 0, rows * fit->free_count * sizeof *out);
    for (size_t i = 0; i < jacobian->rows; i++) {
        for (size_t k = jacobian->starts[i]; k < jacobian->starts[i + 1]; k++) {
            const size_t column = fit->columns[jacobian->indices[k]];
            if (column != SIZE_MAX && fabs(jacobian->values[k]) < UNDEFINED_RESIDUAL) {
                out[column * rows + i] = jacobian->values[k];
            }
        }
    }
    fit->run->work += FACTORING_WORK * (double)(rows * fit->free_count * fit->free_count);
    return 0;
}

static int fit_callback(void *data, int rows, int count G_GNUC_UNUSED, const double *values,
                        double *residuals, double *jacobian, int stride G_GNUC_UNUSED, int wanted) {
    place_free_values(data, values);
    return wanted == WANTS_RESIDUALS ? write_residuals(data, residuals, (size_t)rows)
                                     : write_jacobian(data, values, jacobian, (size_t)rows);
}

/* Frees each variable unless it lies on a bound that it is pushed against. Returns whether that
 * changed anything. */
static bool choose_free(Fit *fit) {
    const Nlp *problem = &fit->run->problem;
    g_autoptr(Sparse) jacobian = NULL;
    if (!fit_residuals(fit, &jacobian)) {
        return false;
    }
    g_autofree double *gradient = g_new(double, problem->variables);
    sparse_multiply_transposed(jacobian, fit->residuals, gradient);
    bool changed = false;
    fit->free_count = 0;
    for (size_t j = 0; j < problem->variables; j++) {
        const bool held = (fit->x[j] <= problem->low[j] && gradient[j] >= 0) ||
                          (fit->x[j] >= problem->high[j] && gradient[j] <= 0);
        changed |= held != (fit->columns[j] == SIZE_MAX);
        fit->columns[j] = held ? SIZE_MAX : fit->free_count++;
    }
    return changed;
}

static int minimise_free(Fit *fit, double step_bound) {
    const Nlp *problem = &fit->run->problem;
    const size_t count = fit->free_count;
    const size_t rows = MAX(count, problem->residuals); /* cminpack wants no fewer */
    if (!memory_need(rows * (count + 2) * sizeof(double), "the fit")) {
        return OUT_OF_EVALUATIONS;
    }
    g_autofree double *jacobian = g_new(double, rows *count);
    g_autofree double *by_row = g_new(double, 2 * rows);
    g_autofree double *work = g_new(double, 6 * count);
    g_autofree int *order = g_new(int, count);
    double *values = work + 5 * count;
    for (size_t j = 0; j < problem->variables; j++) {
        if (fit->columns[j] != SIZE_MAX) {
            values[fit->columns[j]] = fit->x[j];
        }
    }
    const double step_work =
        JACOBIAN_WORK * problem->cost + FACTORING_WORK * (double)(rows * count * count);
    const int limit = (int)CLAMP(NLP_WORK_UNIT / step_work, FEWEST_EVALUATIONS, MOST_EVALUATIONS);
    int evaluations = 0;
    int jacobians = 0;
    fit->met_bound = false;
    const int ending = lmder(fit_callback, fit, (int)rows, (int)count, values, by_row, jacobian,
                             (int)rows, 0, DBL_EPSILON, 0, limit, work, AUTOMATIC_SCALING,
                             step_bound, 0, &evaluations, &jacobians, order, work + count,
                             work + 2 * count, work + 3 * count, work + 4 * count, by_row + rows);
    place_free_values(fit, values);
    return ending;
}

void local_least_squares(NlpRun *run, NlpPoint *point, double step_bound) {
    const size_t count = run->problem.variables;
    g_autoptr(NlpPoint) trial = point_duplicate(run, point);
    g_autofree size_t *columns = g_new0(size_t, count);
    g_autofree double *residuals = g_new(double, run->problem.residuals);
    Fit fit = {.run = run, .x = trial->x, .columns = columns, .residuals = residuals};
    choose_free(&fit);
    for (int round = 0; round < ROUNDS && fit.free_count && run_goes_on(run); round++) {
        if (minimise_free(&fit, step_bound) == OUT_OF_EVALUATIONS ||
            (!choose_free(&fit) && !fit.met_bound)) {
            break;
        }
    }
    if (run_evaluate(run, trial) && !point_beats(point, trial)) {
        point_copy(run, point, trial);
    }
}
