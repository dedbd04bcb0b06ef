/* Puts the kinks that lie at one place together. Salvage beside sales, MAX(x-d,0) + 4*MIN(x,d),
 * then shows itself to be concave, and so does an IF whose branches meet. */
#ifndef CELLSOLVE_SOLVER_REWRITE_HINGES_H
#define CELLSOLVE_SOLVER_REWRITE_HINGES_H

#include "solver/rewrite/formulation.h"

/* Gives the roots that gain by it new nodes, in the same graph, with the same values. */
void formulation_merge_hinges(Formulation *formulation);

#endif
