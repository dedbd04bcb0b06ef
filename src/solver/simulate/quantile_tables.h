/* Tables that stand in for the inverse distributions that need a search. */
#ifndef CELLSOLVE_SOLVER_SIMULATE_QUANTILE_TABLES_H
#define CELLSOLVE_SOLVER_SIMULATE_QUANTILE_TABLES_H

#include "solver/simulate/trial_graph.h"

/* Gives one to each such call that varies with nothing but a draw. They lie in the graph's arena.
 */
void trial_graph_tabulate(TrialGraph *trials);

#endif
