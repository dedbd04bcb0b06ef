/* Tables that stand in for the inverse distributions that need a search. */
#ifndef CELLSOLVE_SOLVER_SIMULATE_QUANTILE_TABLES_H
#define CELLSOLVE_SOLVER_SIMULATE_QUANTILE_TABLES_H

#include "graph/graph.h"

/* Gives one to each such call behind the roots that varies with nothing but a draw. The graph's one
 * variable must be the trial's number, and the tables lie in its arena. */
void graph_tabulate_quantiles(Graph *graph, size_t count, const GraphNode *roots);

#endif
