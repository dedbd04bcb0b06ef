/* A simulation's cells as a graph whose one variable is the trial's number. */
#ifndef CELLSOLVE_SOLVER_SIMULATE_TRIAL_GRAPH_H
#define CELLSOLVE_SOLVER_SIMULATE_TRIAL_GRAPH_H

#include "graph/replay.h"
#include "solver/simulate/trial_cells.h"

typedef struct TrialGraph {
    Graph *graph;
    /* The simulation's cells, then nodes that may overflow unforeseen, then positions in an INDEX.
     */
    GArray *roots;
    size_t outputs, first_overflow, first_position;
} TrialGraph;

/* NULL if the formulas can't all be recorded, or the graph doesn't give what the cells do. */
TrialGraph *trial_graph_new(const Simulation *simulation, Monitor *monitor);
void trial_graph_free(TrialGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TrialGraph, trial_graph_free)

/* Whether the node is a random number, in a graph whose one variable is the trial's number. */
bool graph_is_draw(const Graph *graph, GraphNode node);

/* One for each thread; NULL if there isn't memory. */
BlockReplay *trial_graph_replay(const TrialGraph *graph);
/* Replays BLOCK_POINTS trials, and marks those that only the cells can be trusted with. */
void trial_graph_run(const TrialGraph *graph, BlockReplay *replay, uint64_t first_trial,
                     bool *doubtful);

/* What that gave for one of the simulation's cells. */
static inline const double *trial_graph_values(const TrialGraph *graph, const BlockReplay *replay,
                                               size_t index) {
    return block_replay_values(replay, g_array_index(graph->roots, GraphNode, index));
}

#endif
