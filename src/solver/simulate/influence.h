/* Ranks a simulation's random cells by their influence on each output. */
#ifndef CELLSOLVE_SOLVER_SIMULATE_INFLUENCE_H
#define CELLSOLVE_SOLVER_SIMULATE_INFLUENCE_H

#include "solver/simulate/simulation.h"

/* Sets the outputs' influences, of as many as a few seconds allow, and names the random cells in
 * them. It leaves out a cell whose influence can't be told from chance. */
void influences_find(Simulation *simulation);

#endif
