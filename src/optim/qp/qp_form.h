/* A quadratic program as the methods see it: scaled, with constraints and squared terms alike as
 * rows of one matrix B, and stored to suit the factorisation chosen for it.
 *
 * With a multiplier u for each row, a solution has
 *
 *     Hx + q + B'u = z                    the bounds' multipliers
 *     Bx = s, and -u is s's multiplier    for a constraint
 *     Bx + g = softness u                 for a squared term
 *
 * The variables x, followed by the constraints' values s, are the `items` that have limits. */
#ifndef CELLSOLVE_OPTIM_QP_QP_FORM_H
#define CELLSOLVE_OPTIM_QP_QP_FORM_H

#include "optim/linalg/matrix.h"
#include "optim/qp/qp.h"

enum { QP_MOST_PARTS = 3 };

/* A program before scaling, all borrowed. The parts are stacked into B: the first `constraints`
 * rows have limits, and the others are squared terms. */
typedef struct QpParts {
    Matrix hessian;
    Matrix parts[QP_MOST_PARTS];
    size_t constraints;
    const double *offsets; /* g for the first `offset_count` squared terms */
    size_t offset_count;
    const double *linear;
    const double *low, *high, *row_low, *row_high;
    const double *units; /* of the variables, for the scaling to start from; NULL for 1 */
} QpParts;

typedef struct QpForm {
    size_t variables, constraints, rows, items;
    QpMethod method;
    Matrix hessian, matrix;
    double *diagonal;           /* of H */
    double *linear;             /* q */
    double *offsets, *softness; /* for each row; 0 for a constraint */
    double *low, *high;         /* for each item */
    double largest_limit;  /* infinite if all are 0, when nothing gives the variables a scale */
    double *column_scales; /* the caller's x is the scale times ours; all are powers of two */
    double *row_scales;    /* likewise for u */
} QpForm;

typedef enum Activity { AT_NEITHER, AT_LOW, AT_HIGH } Activity;

typedef struct QpPoint {
    double *values;      /* for each item */
    double *multipliers; /* z, for each item */
    double *duals;       /* u, for each row */
    Activity *activity;  /* for each item */
} QpPoint;

/* The variables' units as the objective's curvature gives them, or NULL if they are much alike. The
 * arena owns them. */
double *qp_mixed_units(const QpParts *parts, Arena *arena);
/* The units in which each variable changes the objective as much as any other. q may not be NULL.
 */
double *qp_cost_units(const QpParts *parts, Arena *arena);

/* The arena owns both. */
QpForm *qp_form_new(const QpParts *parts, Arena *arena);
QpPoint qp_point_new(const QpForm *form, Arena *arena);

void qp_point_copy(const QpForm *form, QpPoint *to, const QpPoint *from);
bool qp_rows_are_dense(size_t rows, size_t variables, size_t nonzeros);
bool qp_form_is_limited(const QpForm *form, size_t item);
bool qp_form_is_fixed(const QpForm *form, size_t item);
/* The nearest value within the item's limits. */
double qp_form_clamp(const QpForm *form, size_t item, double value);
/* Hx + q + B'u for each variable, then Bx + g - softness u for each row. */
void qp_form_sum_equations(const QpForm *form, const QpPoint *point, ExtendedSum *sums);

#endif
