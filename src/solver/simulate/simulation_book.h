/* A simulation as a new workbook: its figures, and charts of the first outputs. */
#ifndef CELLSOLVE_SOLVER_SIMULATE_SIMULATION_BOOK_H
#define CELLSOLVE_SOLVER_SIMULATE_SIMULATION_BOOK_H

#include "solver/simulate/simulation.h"
#include "xlsx/document.h"

/* The simulation must be summed up. `percents` are doubles, for the percentiles to list. */
Document *simulation_book(const Simulation *simulation, const GArray *percents, GError **error);

#endif
