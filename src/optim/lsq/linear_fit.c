/* The normal equations square the condition number, which double-double arithmetic can afford:
 * they are formed and factored in it, and the solution is refined against the data. */
#include "optim/lsq/linear_fit.h"

#include "optim/linalg/blas.h"
#include "optim/lsq/design.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { MOST_REFINEMENTS = 6 }; /* two or three are usually enough */
/* A term is collinear if the part of it that the earlier ones don't explain is this small a share
 * of the terms involved: no more than the rounding of decimal data to 15 digits. */
static const double COLLINEAR = 1e-14;
static const double INVOLVED = 1e-9; /* of a collinear term: a smaller part is not named */
static const double SETTLED = 1e-18; /* a correction below a double's last digit */
static const double NOISE = 1e-26;   /* of y: a coefficient's part that is only rounding */

/* X'X = LDL', over the terms that are not collinear. */
typedef struct Factors {
    size_t terms;
    const Extended *gram; /* with y as one more term */
    Extended *lower;      /* row by row */
    Extended *pivots;     /* 0 for a collinear term */
} Factors;

static Extended gram_at(const Factors *factors, size_t i, size_t j) {
    return factors->gram[i * (factors->terms + 1) + j];
}

static void solve_forward(const Factors *factors, Extended *x, size_t first, size_t count) {
    for (size_t i = first; i < count; i++) {
        for (size_t j = first; j < i; j++) {
            x[i] = extended_less_product(x[i], factors->lower[i * factors->terms + j], x[j]);
        }
    }
}

static void divide_by_pivots(const Factors *factors, Extended *x, size_t count) {
    for (size_t i = 0; i < count; i++) {
        x[i] =
            factors->pivots[i].high > 0 ? extended_divide(x[i], factors->pivots[i]) : extended(0);
    }
}

static void solve_backward(const Factors *factors, Extended *x, size_t count) {
    for (size_t i = count; i-- > 0;) {
        for (size_t j = 0; j < i; j++) {
            x[j] = extended_less_product(x[j], factors->lower[i * factors->terms + j], x[i]);
        }
    }
}

static double term_length(const Factors *factors, size_t term) {
    return sqrt(gram_at(factors, term, term).high);
}

/* Fits term i on the earlier ones, and notes which it depends on if that leaves nothing. */
static bool is_collinear(const Factors *factors, size_t i, LinearFit *fit) {
    g_autofree Extended *weights = g_new0(Extended, i + 1);
    memcpy(weights, factors->lower + i * factors->terms, i * sizeof *weights);
    solve_backward(factors, weights, i);
    double involved = term_length(factors, i);
    for (size_t j = 0; j < i; j++) {
        involved += fabs(weights[j].high) * term_length(factors, j);
    }
    if (factors->pivots[i].high > pow(COLLINEAR * involved, 2)) {
        return false;
    }
    for (size_t j = 0; j < i; j++) {
        const double part = fabs(weights[j].high) * term_length(factors, j);
        fit->depends[i * fit->terms + j] = part > INVOLVED * term_length(factors, i);
    }
    return true;
}

static void factor(const Factors *factors, LinearFit *fit) {
    g_autofree Extended *scaled = g_new(Extended, factors->terms);
    for (size_t i = 0; i < factors->terms; i++) {
        Extended *row = factors->lower + i * factors->terms;
        for (size_t j = 0; j < i; j++) {
            scaled[j] = gram_at(factors, i, j);
        }
        solve_forward(factors, scaled, 0, i);
        memcpy(row, scaled, i * sizeof *row);
        divide_by_pivots(factors, row, i);
        factors->pivots[i] = gram_at(factors, i, i);
        for (size_t j = 0; j < i; j++) {
            factors->pivots[i] = extended_less_product(factors->pivots[i], row[j], scaled[j]);
        }
        fit->collinear[i] = is_collinear(factors, i, fit);
        if (fit->collinear[i]) {
            factors->pivots[i] = extended(0);
        }
        fit->rank += !fit->collinear[i];
    }
}

/* Adds the solution for a right side, which it overwrites. Returns whether that changed little. */
static bool correct(const Factors *factors, Extended *side, Extended *solution) {
    solve_forward(factors, side, 0, factors->terms);
    divide_by_pivots(factors, side, factors->terms);
    solve_backward(factors, side, factors->terms);
    bool settled = true;
    for (size_t j = 0; j < factors->terms; j++) {
        solution[j] = extended_add(solution[j], side[j]);
        settled &= fabs(side[j].high) <= SETTLED * (fabs(solution[j].high) + DBL_EPSILON);
    }
    return settled;
}

static void find_coefficients(const Design *design, const Factors *factors, LinearFit *fit) {
    g_autofree Extended *solution = g_new0(Extended, fit->terms);
    g_autofree Extended *side = g_new0(Extended, fit->terms);
    for (size_t j = 0; j < fit->terms; j++) {
        side[j] = gram_at(factors, fit->terms, j);
    }
    for (int round = 0; !correct(factors, side, solution) && round < MOST_REFINEMENTS; round++) {
        design_residuals(design, solution, fit->residuals, side);
    }
    for (size_t j = 0; j < fit->terms; j++) {
        /* What is left of an exact zero is far below the rounding error of y. */
        const double part = fabs(solution[j].high) * term_length(factors, j);
        const bool noise = part < NOISE * term_length(factors, fit->terms);
        fit->coefficients[j] =
            noise ? 0 : solution[j].high * design->scales[j] / design->scales[fit->terms];
    }
}

/* The diagonal entry of the inverse of X'X. */
static double inverse_entry(const Factors *factors, size_t term) {
    g_autofree Extended *column = g_new0(Extended, factors->terms);
    column[term] = extended(1);
    solve_forward(factors, column, term, factors->terms);
    double sum = 0;
    for (size_t i = term; i < factors->terms; i++) {
        sum += factors->pivots[i].high > 0
                   ? column[i].high * column[i].high / factors->pivots[i].high
                   : 0;
    }
    return sum;
}

/* The sum of the squares of scale (values - centre). */
static double squares_about(const double *values, double centre, double scale, size_t count,
                            bool recentre) {
    Extended sum = extended(0);
    Extended squares = extended(0);
    for (size_t i = 0; i < count; i++) {
        const Extended value = extended_sum(values[i] * scale, -centre * scale);
        sum = extended_add(sum, value);
        squares = extended_add_product(squares, value, value);
    }
    const Extended mean = recentre ? extended_divide(sum, extended((double)count)) : extended(0);
    return extended_less_product(squares, sum, mean).high;
}

static void find_statistics(const Design *design, const Factors *factors, LinearFit *fit) {
    const Regression *data = design->regression;
    const double scale = design->scales[fit->terms];
    const double residual = squares_about(fit->residuals, 0, scale, data->rows, false);
    const double total = squares_about(data->y, data->intercept ? data->y[0] : 0, scale, data->rows,
                                       data->intercept);
    fit->residual_squares = residual / scale / scale;
    fit->total_squares = total / scale / scale;
    fit->r_squared = total > 0 ? fmax(0, 1 - residual / total) : NAN;
    const double variance =
        data->rows > fit->rank ? residual / (double)(data->rows - fit->rank) : NAN;
    for (size_t j = 0; j < fit->terms; j++) {
        fit->standard_errors[j] = fit->collinear[j] ? NAN
                                                    : sqrt(variance * inverse_entry(factors, j)) *
                                                          design->scales[j] / scale;
    }
}

bool linear_fit(const Regression *regression, LinearFit *fit, GError **error) {
    *fit = (LinearFit){0};
    g_auto(Design) design = {0};
    if (!design_init(&design, regression, error)) {
        return false;
    }
    const size_t terms = design.terms;
    *fit = (LinearFit){.terms = terms,
                       .coefficients = g_new0(double, terms),
                       .standard_errors = g_new0(double, terms),
                       .collinear = g_new0(bool, terms),
                       .depends = g_new0(bool, terms *terms),
                       .residuals = g_memdup2(regression->y, regression->rows * sizeof(double))};
    g_autofree Extended *gram = design_gram(&design);
    g_autofree Extended *lower = g_new0(Extended, terms * terms);
    g_autofree Extended *pivots = g_new0(Extended, terms);
    const Factors factors = {terms, gram, lower, pivots};
    factor(&factors, fit);
    find_coefficients(&design, &factors, fit);
    find_statistics(&design, &factors, fit);
    return true;
}

void linear_fit_clear(LinearFit *fit) {
    g_free(fit->coefficients);
    g_free(fit->standard_errors);
    g_free(fit->collinear);
    g_free(fit->depends);
    g_free(fit->residuals);
    *fit = (LinearFit){0};
}

static CurvatureRange extreme_eigenvalues(double *matrix, size_t order) {
    const int size = (int)order;
    const int room = 3 * size;
    g_autofree double *values = g_new0(double, order);
    g_autofree double *work = g_new(double, 3 * order);
    int status = 0;
    blas_enter();
    LAPACK_dsyev("N", "U", &size, matrix, &size, values, work, &room, &status);
    blas_leave();
    return (CurvatureRange){fmax(0, values[0]), values[order - 1]};
}

bool linear_fit_curvature(const Regression *regression, CurvatureRange *curvature, GError **error) {
    Regression inputs = *regression;
    inputs.y = NULL;
    g_auto(Design) design = {0};
    if (!blas_check(error) || !design_init(&design, &inputs, error)) {
        return false;
    }
    const size_t terms = design.terms;
    g_autofree Extended *gram = design_gram(&design);
    g_autofree double *matrix = g_new0(double, terms *terms);
    for (size_t i = 0; i < terms; i++) {
        for (size_t j = 0; j <= i; j++) {
            matrix[i * terms + j] = gram[i * (terms + 1) + j].high / (double)inputs.rows /
                                    design.scales[i] / design.scales[j];
        }
    }
    *curvature = extreme_eigenvalues(matrix, terms);
    return true;
}
