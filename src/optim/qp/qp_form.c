#include "optim/qp/qp_form.h"

#include "optim/qp/hessian.h"

#include <math.h>
#include <string.h>

enum {
    SCALING_PASSES = 10,   /* each halves the exponents of the lines' sizes */
    DENSE_SHARE = 4,       /* B is dense if one entry in this many is set */
    FEW_ROWS = 3,          /* the rank is low with this many variables to a row */
    SPARE_CONSTRAINTS = 50 /* dense algebra is cheap for this many, whatever the variables */
};
static const double SCALED_ENOUGH = 2; /* scales are rounded to powers of two anyway */
/* Curvatures further apart than this are more than equilibration can be trusted to even out. */
static const double MIXED_CURVATURES = 1e10;

bool qp_rows_are_dense(size_t rows, size_t variables, size_t nonzeros) {
    return nonzeros * DENSE_SHARE > rows * variables;
}

static QpMethod choose_method(const QpParts *parts, const QpForm *form, bool diagonal) {
    size_t nonzeros = 0;
    for (size_t k = 0; k < QP_MOST_PARTS; k++) {
        nonzeros += matrix_nonzeros(&parts->parts[k]);
    }
    const bool dense_rows = qp_rows_are_dense(form->rows, form->variables, nonzeros);
    if (dense_rows && diagonal && form->rows * FEW_ROWS <= form->variables) {
        return QP_LOW_RANK;
    }
    const bool dense = hessian_is_dense(form->variables, matrix_nonzeros(&parts->hessian))
                           ? dense_rows || form->rows <= 2 * form->variables + SPARE_CONSTRAINTS
                           : dense_rows && form->rows * FEW_ROWS > form->variables;
    return dense && form->constraints <= 2 * form->variables + SPARE_CONSTRAINTS ? QP_DENSE
                                                                                 : QP_SPARSE;
}

/* What brings the typical curvature to 1, so that the objective's unit doesn't sway the scaling. */
static double hessian_weight(const QpForm *form) {
    double logarithms = 0;
    double count = 0;
    for (size_t j = 0; j < form->variables; j++) {
        if (form->diagonal[j] > 0) {
            logarithms += log(form->diagonal[j]) + 2 * log(form->column_scales[j]);
            count++;
        }
    }
    return count > 0 ? exp(-logarithms / count) : 0;
}

/* Divides each scale by the root of its line's size. Returns whether all were near 1 already. */
static bool rescale(double *scales, const double *sizes, size_t count) {
    bool settled = true;
    for (size_t i = 0; i < count; i++) {
        if (sizes[i] > 0) {
            scales[i] /= sqrt(sizes[i]);
            settled &= sizes[i] < SCALED_ENOUGH && sizes[i] > 1 / SCALED_ENOUGH;
        }
    }
    return settled;
}

/* One pass of Ruiz's equilibration. The diagonal stands for H, whose largest entries it holds. */
static bool equilibrate(const QpParts *parts, QpForm *form, double weight) {
    g_autofree double *row_sizes = vector_new(form->rows);
    g_autofree double *column_sizes = vector_new(form->variables);
    const double *scales = form->column_scales;
    for (size_t j = 0; j < form->variables; j++) {
        column_sizes[j] = weight * form->diagonal[j] * scales[j] * scales[j];
    }
    for (size_t k = 0, top = 0; k < QP_MOST_PARTS; top += parts->parts[k++].rows) {
        MATRIX_FOR_EACH(&parts->parts[k], {
            const double size = fabs(value) * form->row_scales[top + row] * scales[column];
            row_sizes[top + row] = MAX(row_sizes[top + row], size);
            column_sizes[column] = MAX(column_sizes[column], size);
        });
    }
    const bool rows_settled = rescale(form->row_scales, row_sizes, form->rows);
    return rescale(form->column_scales, column_sizes, form->variables) && rows_settled;
}

/* Powers of two scale without rounding, so a variable on a bound stays exactly on it. */
static void round_scales(double *scales, size_t count) {
    for (size_t i = 0; i < count; i++) {
        scales[i] = ldexp(1, ilogb(scales[i] * G_SQRT2));
    }
}

/* Rows start at size 1, so that their units don't leak into the columns' scales. */
static void normalise_rows(const QpParts *parts, QpForm *form) {
    double *sizes = form->row_scales;
    for (size_t k = 0, top = 0; k < QP_MOST_PARTS; top += parts->parts[k++].rows) {
        MATRIX_FOR_EACH(&parts->parts[k], {
            sizes[top + row] = MAX(sizes[top + row], fabs(value) * form->column_scales[column]);
        });
    }
    for (size_t i = 0; i < form->rows; i++) {
        form->row_scales[i] = isnormal(sizes[i]) ? 1 / sizes[i] : 1;
    }
}

static double *find_curvatures(const QpParts *parts, Arena *arena) {
    const size_t variables = parts->hessian.columns;
    double *curvatures = arena_vector(arena, variables);
    matrix_diagonal(&parts->hessian, curvatures);
    for (size_t k = 1; k < QP_MOST_PARTS; k++) {
        MATRIX_FOR_EACH(&parts->parts[k], {
            (void)row;
            curvatures[column] += value * value;
        });
    }
    return curvatures;
}

double *qp_cost_units(const QpParts *parts, Arena *arena) {
    const size_t variables = parts->hessian.columns;
    const double *curvatures = find_curvatures(parts, arena);
    const double worth =
        fmax(vector_size(curvatures, variables), vector_size(parts->linear, variables));
    double *units = arena_vector(arena, variables);
    for (size_t j = 0; j < variables; j++) {
        const double unit =
            curvatures[j] > 0 ? sqrt(worth / curvatures[j]) : worth / fabs(parts->linear[j]);
        units[j] = isnormal(unit) ? unit : 1;
    }
    return units;
}

double *qp_mixed_units(const QpParts *parts, Arena *arena) {
    const size_t variables = parts->hessian.columns;
    const double *curvatures = find_curvatures(parts, arena);
    double least = INFINITY;
    for (size_t j = 0; j < variables; j++) {
        least = curvatures[j] > 0 ? fmin(least, curvatures[j]) : least;
    }
    const double most = vector_size(curvatures, variables);
    if (most <= MIXED_CURVATURES * least) {
        return NULL;
    }
    const double middle = sqrt(least) * sqrt(most);
    double *units = arena_vector(arena, variables);
    for (size_t j = 0; j < variables; j++) {
        units[j] = curvatures[j] > 0 ? sqrt(middle / curvatures[j]) : 1;
    }
    return units;
}

static void choose_scales(const QpParts *parts, QpForm *form) {
    vector_copy_or_fill(form->column_scales, parts->units, 1, form->variables);
    const double weight = hessian_weight(form);
    normalise_rows(parts, form);
    for (int pass = 0; pass < SCALING_PASSES && !equilibrate(parts, form, weight); pass++) {
    }
    round_scales(form->row_scales, form->rows);
    round_scales(form->column_scales, form->variables);
}

static void scale_vectors(const QpParts *parts, QpForm *form) {
    const size_t variables = form->variables;
    vector_copy_or_fill(form->linear, parts->linear, 0, variables);
    vector_copy_or_fill(form->low, parts->low, -INFINITY, variables);
    vector_copy_or_fill(form->high, parts->high, INFINITY, variables);
    vector_copy_or_fill(form->low + variables, parts->row_low, -INFINITY, form->constraints);
    vector_copy_or_fill(form->high + variables, parts->row_high, INFINITY, form->constraints);
    vector_copy_or_fill(form->offsets + form->constraints, parts->offsets, 0, parts->offset_count);
    for (size_t j = 0; j < variables; j++) {
        const double scale = form->column_scales[j];
        form->diagonal[j] *= scale * scale;
        form->linear[j] *= scale;
        form->low[j] /= scale;
        form->high[j] /= scale;
    }
    for (size_t i = 0; i < form->rows; i++) {
        const double scale = form->row_scales[i];
        if (i < form->constraints) {
            form->low[variables + i] *= scale;
            form->high[variables + i] *= scale;
        } else {
            form->offsets[i] *= scale;
            form->softness[i] = scale * scale;
        }
    }
}

static double largest_limit(const QpForm *form) {
    double largest = 0;
    for (size_t item = 0; item < form->items; item++) {
        largest = fmax(largest, isfinite(form->low[item]) ? fabs(form->low[item]) : 0);
        largest = fmax(largest, isfinite(form->high[item]) ? fabs(form->high[item]) : 0);
    }
    return largest > 0 ? largest : INFINITY;
}

static QpForm *allocate(const QpParts *parts, Arena *arena) {
    QpForm *form = arena_zeros(arena, 1, sizeof *form);
    form->variables = parts->hessian.columns;
    form->constraints = parts->constraints;
    form->items = form->variables + form->constraints;
    for (size_t k = 0; k < QP_MOST_PARTS; k++) {
        form->rows += parts->parts[k].rows;
    }
    form->diagonal = arena_vector(arena, form->variables);
    form->linear = arena_vector(arena, form->variables);
    form->column_scales = arena_vector(arena, form->variables);
    form->offsets = arena_vector(arena, form->rows);
    form->softness = arena_vector(arena, form->rows);
    form->row_scales = arena_vector(arena, form->rows);
    form->low = arena_vector(arena, form->items);
    form->high = arena_vector(arena, form->items);
    return form;
}

QpForm *qp_form_new(const QpParts *parts, Arena *arena) {
    QpForm *form = allocate(parts, arena);
    const bool diagonal = matrix_diagonal(&parts->hessian, form->diagonal);
    form->method = choose_method(parts, form, diagonal);
    choose_scales(parts, form);
    scale_vectors(parts, form);
    form->largest_limit = largest_limit(form);
    form->hessian = matrix_stack(&parts->hessian, 1, form->column_scales, form->column_scales,
                                 form->method == QP_DENSE && !diagonal, arena);
    form->matrix = matrix_stack(parts->parts, QP_MOST_PARTS, form->row_scales, form->column_scales,
                                form->method != QP_SPARSE, arena);
    return form;
}

QpPoint qp_point_new(const QpForm *form, Arena *arena) {
    return (QpPoint){arena_vector(arena, form->items), arena_vector(arena, form->items),
                     arena_vector(arena, form->rows),
                     arena_zeros(arena, form->items, sizeof(Activity))};
}

void qp_point_copy(const QpForm *form, QpPoint *to, const QpPoint *from) {
    vector_copy(to->values, from->values, form->items);
    vector_copy(to->multipliers, from->multipliers, form->items);
    vector_copy(to->duals, from->duals, form->rows);
    memcpy(to->activity, from->activity, form->items * sizeof *to->activity);
}

bool qp_form_is_limited(const QpForm *form, size_t item) {
    return isfinite(form->low[item]) || isfinite(form->high[item]);
}

bool qp_form_is_fixed(const QpForm *form, size_t item) {
    return form->low[item] == form->high[item];
}

double qp_form_clamp(const QpForm *form, size_t item, double value) {
    return CLAMP(value, form->low[item], form->high[item]);
}

void qp_form_sum_equations(const QpForm *form, const QpPoint *point, ExtendedSum *sums) {
    ExtendedSum *row_sums = sums + form->variables;
    for (size_t j = 0; j < form->variables; j++) {
        sums[j] = (ExtendedSum){form->linear[j], fabs(form->linear[j])};
    }
    for (size_t i = 0; i < form->rows; i++) {
        const double softened = form->softness[i] * point->duals[i];
        row_sums[i] = (ExtendedSum){(long double)form->offsets[i] - softened,
                                    fabs(form->offsets[i]) + fabs(softened)};
    }
    matrix_sum_transposed_product(&form->hessian, point->values, sums);
    matrix_sum_transposed_product(&form->matrix, point->duals, sums);
    matrix_sum_product(&form->matrix, point->values, row_sums);
}
