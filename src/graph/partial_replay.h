/* Replays only the nodes that a change of some variables reaches. */
#ifndef CELLSOLVE_GRAPH_PARTIAL_REPLAY_H
#define CELLSOLVE_GRAPH_PARTIAL_REPLAY_H

#include "graph/graph.h"

typedef struct PartialReplay PartialReplay;

/* No root may be frozen. It has values of its own, but the graph must not be restarted. */
PartialReplay *partial_replay_new(const Graph *graph, size_t count, const GraphNode *roots);
void partial_replay_free(PartialReplay *replay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PartialReplay, partial_replay_free)

/* What was calculated. */
typedef struct ReplayWork {
    size_t nodes, operands;
} ReplayWork;

/* Goes to x, after undoing the last move if x is nearer to where that began. The values depend on x
 * alone, to the last bit, and not on the way there. */
ReplayWork partial_replay_move(PartialReplay *replay, const double *x);
/* Moves one variable, which counts from 0, and leaves the others where they are. */
void partial_replay_set(PartialReplay *replay, size_t variable, double value);
/* Fills `roots` with the indices, as size_t, of those that depend on the variable at any point. */
void partial_replay_reach(PartialReplay *replay, size_t variable, GArray *roots);
/* The root with this index; NAN for an error. */
double partial_replay_root(const PartialReplay *replay, size_t index);

#endif
