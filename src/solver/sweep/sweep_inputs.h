/* Puts a case's inputs into a copy of the workbook. */
#ifndef CELLSOLVE_SOLVER_SWEEP_SWEEP_INPUTS_H
#define CELLSOLVE_SOLVER_SWEEP_SWEEP_INPUTS_H

#include "solver/sweep/sweep.h"

/* `book` is a copy of the document's, in which other cases may have been entered and left. */
bool sweep_enter_case(const Sweep *sweep, size_t index, const Document *document, Book *book,
                      GError **error);
/* Undoes what the next case may not overwrite. */
void sweep_leave_case(const Sweep *sweep, size_t index, const Document *document, Book *book);

#endif
