/* What a graph says about numbers without the workbook. */
#ifndef CELLSOLVE_GRAPH_REPLAY_H
#define CELLSOLVE_GRAPH_REPLAY_H

#include "graph/graph.h"

/* Calculates every node at another point. What depends on a frozen node means nothing there. */
void graph_replay(Graph *graph, const double *x, bool with_slopes);

/* Replays a graph at many points at once, node by node, with vector instructions. It gives the bits
 * that graph_replay does. Several may share a graph, each on its own thread. */
typedef struct BlockReplay BlockReplay;

enum { BLOCK_POINTS = 128 };

/* No root may be frozen, circular or mixed. NULL if there isn't memory for it. */
BlockReplay *block_replay_new(const Graph *graph, size_t count, const GraphNode *roots);
void block_replay_free(BlockReplay *replay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BlockReplay, block_replay_free)
/* The BLOCK_POINTS values of a variable, to be written before a run, or of a root, after one. */
double *block_replay_values(const BlockReplay *replay, GraphNode node);
void block_replay_run(BlockReplay *replay);

/* For each node, what its value would be if none of its terms cancelled, by the present slopes and
 * these sizes of the variables. The caller frees the list. */
double *graph_sizes(const Graph *graph, const double *variable_sizes);

/* The most that any one constant added on the way contributes to the node, by the recorded slopes.
 * The node's rounding error is at least in proportion to this. */
double graph_largest_constant(const Graph *graph, GraphNode node);

#endif
