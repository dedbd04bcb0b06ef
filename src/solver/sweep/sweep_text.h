/* A sweep's table as CSV or JSON Lines. */
#ifndef CELLSOLVE_SOLVER_SWEEP_SWEEP_TEXT_H
#define CELLSOLVE_SOLVER_SWEEP_SWEEP_TEXT_H

#include "solver/sweep/sweep.h"

/* Fails if there isn't memory for it. */
bool sweep_append_table(GString *out, const Sweep *sweep, bool as_json, GError **error);

#endif
