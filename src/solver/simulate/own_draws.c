#include "solver/simulate/own_draws.h"

#include "base/system/parallel.h"
#include "graph/steps.h"
#include "solver/simulate/trial_graph.h"

static const GraphNode SEVERAL = UINT32_MAX;

/* Each is 0, a draw or SEVERAL. A formula that is evaluated again records its draws again. */
static GraphNode joined(const Graph *graph, GraphNode a, GraphNode b) {
    if (!a || !b) {
        return a | b;
    }
    return a != SEVERAL && b != SEVERAL && graph->values[a] == graph->values[b] ? a : SEVERAL;
}

typedef struct FoundDraws {
    const Simulation *simulation;
    Graph *graph;
    Term *terms;       /* of the simulation's cells */
    GraphNode *own;    /* for each of those, the draws that its formula makes, joined */
    GraphNode *behind; /* for each node, those that it depends on */
} FoundDraws;

static void find_draws(FoundDraws found) {
    const Simulation *simulation = found.simulation;
    const Graph *graph = found.graph;
    g_autofree uint64_t *keys = g_new(uint64_t, simulation->cells->len);
    g_autoptr(GHashTable) owners = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (size_t k = simulation->outputs; k < simulation->cells->len; k++) {
        keys[k] = address_key(simulation_cell(simulation, k)->cell);
        g_hash_table_insert(owners, &keys[k], &found.own[k]);
    }
    for (GraphNode node = 1; node < graph->count; node++) {
        const Operands operands = graph_operands(graph, node);
        for (size_t k = 0; k < operands.count; k++) {
            found.behind[node] = joined(graph, found.behind[node], found.behind[operands.nodes[k]]);
        }
        if (graph_is_draw(graph, node)) {
            const uint64_t key = address_key(graph_origin(graph, node).cell);
            GraphNode *own = g_hash_table_lookup(owners, &key);
            found.behind[node] = node;
            if (own) {
                *own = joined(graph, *own, node);
            }
        }
    }
}

/* Neighbouring trials vote on it, so that no outlier decides. */
static double direction_of(const double *values, const double *draws, size_t count) {
    int votes = 0;
    for (size_t i = 1; i < count; i++) {
        votes += ((values[i] > values[i - 1]) - (values[i] < values[i - 1])) *
                 (2 * (draws[i] > draws[i - 1]) - 1);
    }
    return votes < 0 ? -1 : 1;
}

static void keep_draw(size_t index, void *data) {
    const FoundDraws *found = data;
    const GraphNode own = found->own[index];
    if (!own || own == SEVERAL || found->behind[found->terms[index].node] != SEVERAL) {
        return;
    }
    const Simulation *simulation = found->simulation;
    const GraphCall *call = found->graph->steps[own].detail;
    double *values = simulation_cell(simulation, index)->values;
    g_autofree double *draws = g_new(double, simulation->sample);
    for (size_t trial = 0; trial < simulation->sample; trial++) {
        draws[trial] = (double)(int64_t)(simulation->first_trial + trial);
    }
    call->evaluate_many(call, (const double *[]){draws}, simulation->sample, draws);
    const double direction = direction_of(values, draws, simulation->sample);
    for (size_t trial = 0; trial < simulation->sample; trial++) {
        values[trial] = direction * draws[trial];
    }
}

void simulation_keep_own_draws(Simulation *simulation) {
    const size_t count = simulation->cells->len;
    if (count - simulation->outputs < 2) {
        return;
    }
    Graph *graph = graph_new();
    graph_want_all_branches(graph, true);
    TrialCells *cells = trial_cells_new(simulation, NULL);
    g_autofree Term *terms = g_new(Term, count);
    trial_cells_read(cells, 1, graph, count, terms);
    trial_cells_free(cells);
    g_autofree GraphNode *behind = g_new0(GraphNode, graph->count);
    g_autofree GraphNode *own = g_new0(GraphNode, count);
    FoundDraws found = {simulation, graph, terms, own, behind};
    if (!graph->full) {
        find_draws(found);
        parallel_for(count, keep_draw, &found);
    }
    graph_free(graph);
}
