/* The workbook that shows a sweep: its table, and a chart of it. */
#ifndef CELLSOLVE_SOLVER_SWEEP_SWEEP_BOOK_H
#define CELLSOLVE_SOLVER_SWEEP_SWEEP_BOOK_H

#include "layout/page.h"
#include "solver/sweep/sweep.h"

/* `model` is the workbook that was swept. NULL on failure. */
Document *sweep_book(const Sweep *sweep, const Document *model, GError **error);
/* The ranking and charts of the inputs that were moved one at a time. */
void sweep_add_tornadoes(const Sweep *sweep, const Document *model, Page *front);

#endif
