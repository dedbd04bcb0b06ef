/* Conjugate gradients on the multipliers that are between their bounds. Once it is nearly known
 * which those are, this finds the last digits much sooner than SMO does. */
#ifndef CELLSOLVE_OPTIM_SVM_CONJUGATE_H
#define CELLSOLVE_OPTIM_SVM_CONJUGATE_H

#include "optim/svm/preconditioner.h"

/* Raises L, within the bounds, until those rows meet the tolerance or others matter more. Returns
 * the work done, counted in steps of SMO. */
size_t conjugate_improve(Smo *smo, Preconditioner *preconditioner, double tolerance,
                         Monitor *monitor);

#endif
