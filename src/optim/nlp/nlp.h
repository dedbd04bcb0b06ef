/* Nonlinear and nonsmooth problems, given by callbacks, and the methods that solve them. */
#ifndef CELLSOLVE_OPTIM_NLP_NLP_H
#define CELLSOLVE_OPTIM_NLP_NLP_H

#include "base/system/progress.h"
#include "optim/linalg/sparse.h"
#include "optim/outcome.h"

/* Minimise f(x) such that row_low <= rows(x) <= row_high and low <= x <= high.
 *
 * Everything is borrowed. A missing limit is infinite, and an integer's bounds are whole. The
 * callbacks are only called within the bounds, and return false where the problem is undefined. */
typedef struct Nlp {
    size_t variables, rows;
    const double *low, *high, *row_low, *row_high;
    const bool *integer;    /* may be NULL */
    const bool *row_linear; /* may be NULL */
    /* For each variable, 0 or the number (from 1, at most `variables`) of the group whose members
     * take the values 1 to their count in some order. May be NULL. Only a global search reads it.
     */
    const size_t *permutation;
    bool has_objective; /* if not, f is 0 and any feasible point is optimal */
    size_t residuals;   /* if not 0, f rises and falls with the sum of this many squares */
    double cost;        /* of one evaluation, in arithmetic operations, roughly */
    uint64_t seed;

    bool (*evaluate)(void *data, const double *x, double *objective, double *rows);
    /* The caller frees a Jacobian. Derivatives may be infinite or NaN. */
    bool (*differentiate)(void *data, const double *x, double *objective, double *rows,
                          double *gradient, Sparse **jacobian);
    /* `jacobian` may be NULL. */
    bool (*fit)(void *data, const double *x, double *residuals, Sparse **jacobian);
    void *data;
} Nlp;

/* The caller makes the arrays. */
typedef struct NlpResult {
    Outcome outcome;
    const char *method; /* static text */
    double *x; /* the start; then the best point or, if none is feasible, the nearest to one */
    double objective;
    bool has_multipliers; /* signed as in optim/qp/qp.h */
    double *row_multipliers, *bound_multipliers;
} NlpResult;

/* All give the same answer for the same problem and start, unless the monitor stops them, and end
 * by themselves once they stop improving. The outcome is OUTCOME_OPTIMAL, OUTCOME_LOCAL,
 * OUTCOME_FEASIBLE, OUTCOME_DIVERGED or OUTCOME_NOT_FOUND. */

/* For smooth problems: local methods from many starts, and branch and bound for integers. */
void nlp_solve(const Nlp *problem, Monitor *monitor, NlpResult *result);
/* One descent from the start, with the integers held. With integers it claims no more than
 * OUTCOME_FEASIBLE. */
void nlp_polish(const Nlp *problem, Monitor *monitor, NlpResult *result);

#endif
