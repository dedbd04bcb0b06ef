/* Solves the Solver model of a workbook. */
#ifndef CELLSOLVE_SOLVER_SOLVE_SOLVE_H
#define CELLSOLVE_SOLVER_SOLVE_SOLVE_H

#include "base/report/options.h"
#include "base/system/progress.h"
#include "solver/solution.h"

/* Reads the model from the cells and solves it. If the outcome has a
 * point, it is in the cells and was verified there; otherwise the variables are as they were. The
 * book is calculated either way. The monitor, which may be NULL, sets the time limit.
 *
 * NULL, with an error, if the model is at fault. Having no answer is an outcome and no failure. */
Solution *model_solve(const Model *model, Book *book, SolveSettings settings, Monitor *monitor,
                      GError **error);
/* Reads "method", "gap", "trials", "export" and "time-limit". The settings borrow from the options.
 */
bool settings_from_options(const Options *options, SolveSettings *settings, GError **error);

#endif
