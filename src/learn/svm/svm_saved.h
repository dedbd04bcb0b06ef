/* Solves again the workbook of a large kernel SVM. Its L has a term for each pair of rows, which is
 * slow for the solver to record. */
#ifndef CELLSOLVE_LEARN_SVM_SVM_SAVED_H
#define CELLSOLVE_LEARN_SVM_SVM_SAVED_H

#include "solver/solution.h"

/* A SolveSettings.own_method. It takes only such a workbook's model, and solves it on the numbers
 * that the cells hold. The answer stands only if the workbook's own checks then hold. Otherwise,
 * and for a changed model or for reports, the formulas are read as any model's are. */
bool svm_solve_saved(const Model *model, Book *book, const SolveSettings *settings,
                     Monitor *monitor, Solution *solution, GError **error);

#endif
