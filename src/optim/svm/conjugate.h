/* Conjugate gradients on the multipliers that are between their bounds. Once it is nearly known
 * which those are, this finds the last digits much sooner than SMO does. */
#ifndef CELLSOLVE_OPTIM_SVM_CONJUGATE_H
#define CELLSOLVE_OPTIM_SVM_CONJUGATE_H

#include "optim/svm/smo.h"

/* The Cholesky factor of the kernel over the rows that were free at one time. While the free rows
 * are nearly those, conjugate gradients need few steps with it, however large C is. All zeros is
 * one that changes nothing. */
typedef struct Preconditioner {
    double *factor;
    size_t order;
    size_t *positions; /* for each of the SVM's rows, its row of the factor from 1, or 0 */
    double other;      /* what the other rows' values are multiplied by */
    size_t uses;       /* since it was last renewed */
} Preconditioner;

void preconditioner_clear(Preconditioner *preconditioner);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Preconditioner, preconditioner_clear)

/* Factors the kernel over the active rows at these places, if its uses so far have cost about as
 * much as that does, and there is memory. Returns whether it has changed. */
bool preconditioner_renew(Preconditioner *preconditioner, Smo *smo, const size_t *places,
                          size_t count);
/* Multiplies those rows' values by roughly the inverse of their kernel. */
void preconditioner_apply(Preconditioner *preconditioner, const Smo *smo, const size_t *places,
                          size_t count, double *values);

/* Raises L, within the bounds, until those rows meet the tolerance or others matter more. Returns
 * the work done, counted in steps of SMO. */
size_t conjugate_improve(Smo *smo, Preconditioner *preconditioner, double tolerance,
                         Monitor *monitor);

#endif
