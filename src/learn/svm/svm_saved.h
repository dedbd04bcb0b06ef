/* Solves again the workbook of a large kernel SVM. Its L has a term for each pair of rows, which is
 * too much for the solver to record. */
#ifndef CELLSOLVE_LEARN_SVM_SVM_SAVED_H
#define CELLSOLVE_LEARN_SVM_SVM_SAVED_H

#include "solver/solution.h"

/* A SolveSettings.own_method. It takes only such a workbook's model, and solves it on the numbers
 * that the cells hold. The answer is called optimal only if the workbook's own checks then hold. */
bool svm_solve_saved(const Model *model, Book *book, const SolveSettings *settings,
                     Monitor *monitor, Solution *solution, GError **error);

#endif
