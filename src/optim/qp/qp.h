/* The convex quadratic solver: an interior point method with an active-set finish. */
#ifndef CELLSOLVE_OPTIM_QP_QP_H
#define CELLSOLVE_OPTIM_QP_QP_H

#include "base/system/progress.h"
#include "optim/linalg/sparse.h"
#include "optim/outcome.h"

/* Minimise  ½ x'Px + ½ |Fx + g|² + q'x + c
 * such that row_low <= Ax <= row_high and low <= x <= high.
 *
 * Everything is borrowed. A NULL matrix or vector is zero, and NULL limits are no limits. A single
 * missing limit is -INFINITY or INFINITY; equal limits make an equality or a fixed variable. Give
 * P in at most one form, and F too. The solver picks the factorisation, whichever form it gets. */
typedef struct Qp {
    size_t variables;
    const Sparse *hessian;       /* P, symmetric, with both triangles stored */
    const double *dense_hessian; /* P, symmetric, variables by variables */
    const Sparse *factor;        /* F, a row for each squared residual */
    const double *dense_factor;  /* F by columns: dense_factor_rows numbers for each variable */
    size_t dense_factor_rows;
    const double *factor_offset; /* g */
    const double *linear;        /* q */
    double constant;             /* c */
    const Sparse *rows;          /* A */
    const double *row_low, *row_high;
    const double *low, *high;
} Qp;

typedef enum Convexity {
    CONVEXITY_CONVEX, /* P is positive semidefinite, to rounding error */
    CONVEXITY_NEARLY, /* it would be with a diagonal larger by a thousandth */
    CONVEXITY_NOT,
} Convexity;

typedef enum QpMethod { QP_SPARSE, QP_DENSE, QP_LOW_RANK } QpMethod;
const char *qp_method_name(QpMethod method);

/* The arrays are always there, and belong to the result.
 *
 * A multiplier is the rate at which the minimum changes as the active limit rises: positive at a
 * lower limit, negative at an upper one, and 0 if neither binds. So the objective's gradient is
 * A' row_multipliers + bound_multipliers.
 *
 * OUTCOME_OPTIMAL     x is the minimum.
 * OUTCOME_LOCAL       likewise, but P is only nearly convex.
 * OUTCOME_FEASIBLE    the monitor or rounding error stopped the method at a feasible x.
 * OUTCOME_INFEASIBLE  the multipliers are the proof: A' row_multipliers + bound_multipliers = 0,
 *                     yet the multipliers times their limits sum to more than 0. If a lower limit
 *                     simply lies above its upper one, its multiplier alone is 1.
 * OUTCOME_UNBOUNDED   x is feasible, stays so along `ray`, and the objective falls without end.
 * OUTCOME_NOT_FOUND   none of these; at once if `convexity` is CONVEXITY_NOT. */
typedef struct QpResult {
    Outcome outcome;
    Convexity convexity;
    QpMethod method;
    double *x;
    double *row_multipliers;
    double *bound_multipliers;
    double *factor_values; /* Fx + g, solved for directly, which is closer than the product */
    double *ray;           /* largest entry 1 in size; as few entries as could be found */
    double objective;
    double gap;             /* between the objective and the dual bound, over max(1, |objective|) */
    double primal_residual; /* the largest violation of a limit */
    double dual_residual;   /* the largest error in the gradient's equation above */
    bool exact;             /* the finish succeeded: x lies exactly on its active bounds */
    size_t iterations;
} QpResult;

/* Whether there is memory to solve it, but for what a sparse factor fills in. */
bool qp_check_memory(const Qp *qp, GError **error);
/* Fails, leaving nothing to clear, only if that does or a number is not finite. */
bool qp_solve(const Qp *qp, Monitor *monitor, QpResult *result, GError **error);
/* The finish alone, for a convex program that is all but solved: x lies exactly on the bounds that
 * are thought active. Returns false, leaving nothing to clear, if that leads to no minimum. */
bool qp_refine(const Qp *qp, const double *x, const double *row_multipliers, QpResult *result);
void qp_result_clear(QpResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(QpResult, qp_result_clear)

/* Looks at P alone. qp_solve makes this test itself. Without memory, the watch fails.
 */
Convexity qp_convexity(const Qp *qp);
/* About how many multiplications each step's factoring takes, with a dense one counted as less. */
double qp_step_operations(const Qp *qp);
double qp_objective(const Qp *qp, const double *x);

#endif
