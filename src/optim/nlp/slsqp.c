/* NLopt's SLSQP on a scaled copy of the problem. It is given neither fixed variables nor equations
 * that follow from others, since those make it fail. */
#include "base/system/memory.h"
#include "optim/linalg/vector.h"
#include "optim/nlp/descent.h"

#include <nlopt.h>
#include <string.h>

/* In scaled units: a step that is rounding error, a miss well within a row's tolerance, and what is
 * left of an equation that follows from others. */
static const double STEP_TOLERANCE = 1e-13, LIMIT_TOLERANCE = 1e-10, DEPENDENT = 1e-9;
static const double STEP_WORK = 0.05; /* for each multiplication */
/* SLSQP can circle without end, so its evaluations are capped. */
enum { FEWEST_EVALUATIONS = 300, EVALUATIONS_PER_VARIABLE = 30, IDLE_EVALUATIONS = 40 };

/* NLopt sees factor * (row - limit), which is to be 0 or at most 0. */
typedef struct RowSide {
    size_t row;
    double limit, factor;
} RowSide;

typedef struct Scaled {
    NlpRun *run;
    nlopt_opt optimiser;
    const double *sizes;
    size_t *columns; /* each variable's place among the free ones, or SIZE_MAX */
    size_t free_count;
    double objective_factor;
    GArray *equations, *inequalities; /* RowSides */
    NlpPoint *point; /* where NLopt last asked; NLopt's best is not to be trusted */
    NlpPoint *last_defined, *best;
    double *gradient;
    Sparse *jacobian; /* NULL if `point` has no derivatives yet */
    int idle;         /* evaluations in a row that have hardly moved */
} Scaled;

static void write_dense_row(const Scaled *scaled, size_t row, double factor, double *out) {
    const Sparse *jacobian = scaled->jacobian;
    memset(out, 0, scaled->free_count * sizeof *out);
    for (size_t k = jacobian->starts[row]; k < jacobian->starts[row + 1]; k++) {
        const size_t j = jacobian->indices[k];
        if (scaled->columns[j] != SIZE_MAX) {
            out[scaled->columns[j]] = factor * jacobian->values[k] * scaled->sizes[j];
        }
    }
}

/* Returns how far the point moved, in scaled units. */
static double place_point(Scaled *scaled, const double *values) {
    const Nlp *problem = &scaled->run->problem;
    double distance = 0;
    for (size_t j = 0; j < problem->variables; j++) {
        if (scaled->columns[j] == SIZE_MAX) {
            continue;
        }
        double x = values[scaled->columns[j]] * scaled->sizes[j];
        const double margin = STEP_TOLERANCE * scaled->sizes[j];
        x = x <= problem->low[j] + margin ? problem->low[j] : x;
        x = x >= problem->high[j] - margin ? problem->high[j] : x;
        const double moved = fabs(x - scaled->point->x[j]) / scaled->sizes[j];
        distance = moved <= distance ? distance : moved;
        scaled->point->x[j] = x;
    }
    return distance;
}

static bool visit(Scaled *scaled, const double *values, bool wants_slopes) {
    NlpRun *run = scaled->run;
    const double distance = place_point(scaled, values);
    if (distance == 0 && (scaled->jacobian || !wants_slopes)) {
        return point_is_defined(scaled->point);
    }
    g_clear_pointer(&scaled->jacobian, sparse_free);
    if (wants_slopes) {
        const double count = (double)scaled->free_count;
        run->work += STEP_WORK * count * count * (count + (double)run->problem.rows);
        scaled->jacobian = run_differentiate(run, scaled->point, scaled->gradient);
    } else {
        run_evaluate(run, scaled->point);
    }
    if (point_is_defined(scaled->point)) {
        point_copy(run, scaled->last_defined, scaled->point);
        point_keep_better(run, scaled->best, scaled->point);
    }
    scaled->idle = distance > LIMIT_TOLERANCE ? 0 : scaled->idle + 1;
    if (!run_goes_on(run) || isnan(distance) || scaled->idle > IDLE_EVALUATIONS ||
        run_is_settled(run, scaled->point)) {
        nlopt_force_stop(scaled->optimiser);
    }
    return point_is_defined(scaled->point);
}

static double objective_callback(unsigned count G_GNUC_UNUSED, const double *values, double *slopes,
                                 void *data) {
    Scaled *scaled = data;
    const bool defined = visit(scaled, values, slopes != NULL);
    for (size_t j = 0; slopes && j < scaled->run->problem.variables; j++) {
        if (scaled->columns[j] != SIZE_MAX) {
            slopes[scaled->columns[j]] =
                defined ? scaled->objective_factor * scaled->gradient[j] * scaled->sizes[j] : 0;
        }
    }
    return defined ? scaled->objective_factor * scaled->point->objective : HUGE_VAL;
}

static void write_sides(Scaled *scaled, const GArray *sides, const double *values, double *out,
                        double *slopes) {
    const bool defined = visit(scaled, values, slopes != NULL);
    if (slopes) {
        memset(slopes, 0, sides->len * scaled->free_count * sizeof *slopes);
    }
    for (size_t k = 0; k < sides->len; k++) {
        const RowSide side = g_array_index(sides, RowSide, k);
        out[k] = defined ? side.factor * (scaled->point->rows[side.row] - side.limit) : 0;
        if (slopes && defined) {
            write_dense_row(scaled, side.row, side.factor, slopes + k * scaled->free_count);
        }
    }
}

static void equations_callback(unsigned rows G_GNUC_UNUSED, double *out,
                               unsigned count G_GNUC_UNUSED, const double *values, double *slopes,
                               void *data) {
    write_sides(data, ((Scaled *)data)->equations, values, out, slopes);
}

static void inequalities_callback(unsigned rows G_GNUC_UNUSED, double *out,
                                  unsigned count G_GNUC_UNUSED, const double *values,
                                  double *slopes, void *data) {
    write_sides(data, ((Scaled *)data)->inequalities, values, out, slopes);
}

/* Makes the row after the first `rank` of the basis orthogonal to them; false if nothing is left.
 */
static bool extend_basis(double *basis, size_t rank, size_t count) {
    double *row = basis + rank * count;
    for (const double *earlier = basis; earlier < row; earlier += count) {
        vector_add_scaled(row, -vector_dot(row, earlier, count), earlier, count);
    }
    const double length = sqrt(vector_dot(row, row, count));
    for (size_t j = 0; length > DEPENDENT && j < count; j++) {
        row[j] /= length;
    }
    return length > DEPENDENT;
}

static void choose_sides(Scaled *scaled) {
    const Nlp *problem = &scaled->run->problem;
    const size_t count = scaled->free_count;
    g_autofree double *basis = g_new(double, (count + 1) * count);
    for (size_t i = 0; i < problem->rows; i++) {
        const double steepness = row_steepness(scaled->jacobian, i, scaled->sizes);
        const double factor = steepness > 0 ? 1 / steepness : 1;
        const RowSide upper = {i, problem->row_high[i], factor};
        const RowSide lower = {i, problem->row_low[i], -factor};
        if (lower.limit == upper.limit) {
            const size_t rank = scaled->equations->len;
            write_dense_row(scaled, i, factor, basis + rank * count);
            if (rank < count && extend_basis(basis, rank, count)) {
                g_array_append_val(scaled->equations, upper);
            }
            continue;
        }
        g_array_append_vals(scaled->inequalities, &upper, isfinite(upper.limit) ? 1 : 0);
        g_array_append_vals(scaled->inequalities, &lower, isfinite(lower.limit) ? 1 : 0);
    }
}

enum { DENSE_COPIES = 10 };

static void optimise(Scaled *scaled) {
    const Nlp *problem = &scaled->run->problem;
    const size_t count = scaled->free_count;
    nlopt_opt optimiser = scaled->optimiser = nlopt_create(NLOPT_LD_SLSQP, (unsigned)count);
    g_autofree double *values = g_new(double, count);
    for (size_t j = 0; j < problem->variables; j++) {
        const size_t column = scaled->columns[j];
        if (column != SIZE_MAX) {
            values[column] = scaled->point->x[j] / scaled->sizes[j];
            nlopt_set_lower_bound(optimiser, (int)column, problem->low[j] / scaled->sizes[j]);
            nlopt_set_upper_bound(optimiser, (int)column, problem->high[j] / scaled->sizes[j]);
        }
    }
    g_autofree double *tolerances = g_new(double, 2 * problem->rows);
    vector_fill(tolerances, LIMIT_TOLERANCE, 2 * problem->rows);
    nlopt_set_min_objective(optimiser, objective_callback, scaled);
    nlopt_add_equality_mconstraint(optimiser, scaled->equations->len, equations_callback, scaled,
                                   tolerances);
    nlopt_add_inequality_mconstraint(optimiser, scaled->inequalities->len, inequalities_callback,
                                     scaled, tolerances);
    nlopt_set_xtol_rel(optimiser, STEP_TOLERANCE);
    nlopt_set_maxeval(optimiser, (int)(FEWEST_EVALUATIONS + EVALUATIONS_PER_VARIABLE * count));
    double minimum = 0;
    nlopt_optimize(optimiser, values, &minimum);
    nlopt_destroy(optimiser);
}

void local_sequential(NlpRun *run, NlpPoint *point, const double *sizes) {
    const Nlp *problem = &run->problem;
    /* NLopt's matrices are dense, and it would merely give up without room for them. */
    const size_t numbers = DENSE_COPIES * problem->variables * (problem->variables + problem->rows);
    if (!memory_need(numbers * sizeof(double), "the descent")) {
        return;
    }
    g_autofree size_t *columns = g_new(size_t, problem->variables);
    g_autofree double *gradient = g_new(double, problem->variables);
    g_autoptr(GArray) equations = g_array_new(false, false, sizeof(RowSide));
    g_autoptr(GArray) inequalities = g_array_new(false, false, sizeof(RowSide));
    g_autoptr(NlpPoint) current = point_duplicate(run, point);
    g_autoptr(NlpPoint) best = point_duplicate(run, point);
    Scaled scaled = {.run = run,
                     .sizes = sizes,
                     .columns = columns,
                     .equations = equations,
                     .inequalities = inequalities,
                     .point = current,
                     .last_defined = point,
                     .best = best,
                     .gradient = gradient,
                     .jacobian = run_differentiate(run, current, gradient)};
    double steepness = 0;
    for (size_t j = 0; scaled.jacobian && j < problem->variables; j++) {
        columns[j] = problem->low[j] < problem->high[j] ? scaled.free_count++ : SIZE_MAX;
        steepness = fmax(steepness, columns[j] == SIZE_MAX ? 0 : fabs(gradient[j]) * sizes[j]);
    }
    if (scaled.free_count) {
        scaled.objective_factor = isnormal(steepness) ? 1 / steepness : 1;
        choose_sides(&scaled);
        optimise(&scaled);
        /* The best point seen may only be better for leaning on the tolerance. */
        local_restore(run, point);
        local_restore(run, best);
        if (!point_matches(run, point, best, STEP_TOLERANCE)) {
            point_keep_better(run, point, best);
        }
    }
    sparse_free(scaled.jacobian);
}
