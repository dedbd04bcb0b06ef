/* What a random cell adds of its own, where it also reads other random cells. */
#ifndef CELLSOLVE_SOLVER_SIMULATE_OWN_DRAWS_H
#define CELLSOLVE_SOLVER_SIMULATE_OWN_DRAWS_H

#include "solver/simulate/simulation.h"

/* Replaces the sampled values of each such cell that draws one number by that draw, with the sign
 * that makes it rise with them. Else a year of a random walk would get the credit for all the years
 * before it. */
void simulation_keep_own_draws(Simulation *simulation);

#endif
