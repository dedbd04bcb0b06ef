/* Equal rows of one class act as one row whose C is theirs together. Solving for that is quicker,
 * and leaves one optimum where there were many. */
#ifndef CELLSOLVE_OPTIM_SVM_DUPLICATES_H
#define CELLSOLVE_OPTIM_SVM_DUPLICATES_H

#include "optim/svm/svm.h"

typedef struct DistinctRows {
    Svm svm;
    size_t *of_row;              /* for each of the original rows; NULL if none was merged */
    double *x, *labels, *copies; /* what `svm` borrows, if any was */
} DistinctRows;

DistinctRows distinct_rows_new(const Svm *svm);
void distinct_rows_clear(DistinctRows *distinct);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DistinctRows, distinct_rows_clear)

/* Turns the result's multipliers, scores and conflicts into those of the original rows, for which
 * its arrays must have room. Earlier copies take as much of a λ as they can. */
void distinct_rows_spread(const DistinctRows *distinct, const Svm *svm, SvmResult *result);

#endif
