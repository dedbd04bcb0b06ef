#include "solver/simulate/trial_graph.h"

#include "graph/steps.h"
#include "optim/tolerances.h"
#include "sheet/recalc/scheduler.h"
#include "solver/simulate/quantile_tables.h"

/* An error in a trial may hide a formula from the graph, so a few are tried. */
enum { RECORDED_TRIALS = 4, CHECKED_TRIALS = 32 };

void trial_graph_free(TrialGraph *graph) {
    if (graph) {
        graph_free(graph->graph);
        g_array_unref(graph->roots);
        g_free(graph);
    }
}

bool graph_is_draw(const Graph *graph, GraphNode node) {
    return graph_kind(graph, node) == STEP_CALL && graph_operands(graph, node).nodes[0] == 1;
}

static bool is_replayable(const Graph *graph, GraphNode node) {
    return !(graph_traits(graph, node) & (NODE_FROZEN | NODE_MIXED | NODE_REFUSABLE));
}

/* ISERROR and IFERROR were recorded as if these could not fail. */
static void add_overflows(TrialGraph *trials) {
    const Graph *graph = trials->graph;
    for (GraphNode node = 1; node < graph->count; node++) {
        const StepKind kind = graph_kind(graph, node);
        if ((kind == STEP_UNARY || kind == STEP_POWER) && is_replayable(graph, node) &&
            !(graph_traits(graph, node) & NODE_MAY_ERR)) {
            g_array_append_val(trials->roots, node);
        }
    }
}

static bool record(TrialGraph *trials, TrialCells *cells, uint64_t trial) {
    const Simulation *simulation = cells->simulation;
    const size_t count = simulation->cells->len;
    const uint64_t iterations = scheduler_of(cells->book)->iterations;
    Graph *graph = trials->graph;
    g_autofree Term *terms = g_new(Term, count);
    if (!trial_cells_read(cells, trial, graph, count, terms) ||
        scenario_blocked(cells->scenario, &(Address){0}) ||
        scheduler_of(cells->book)->iterations != iterations) {
        return false;
    }
    g_array_set_size(trials->roots, 0);
    for (size_t k = 0; k < count; k++) {
        const GraphNode root = graph_with_node(graph, terms[k]).node;
        g_array_append_val(trials->roots, root);
    }
    add_overflows(trials);
    trials->first_position = trials->roots->len;
    for (const Assumption *each = graph->assumptions; each; each = each->next) {
        g_array_append_vals(trials->roots, &each->index, each->index != 0);
    }
    bool sound = !graph->full;
    for (guint k = 0; k < trials->roots->len; k++) {
        sound &= is_replayable(graph, g_array_index(trials->roots, GraphNode, k));
    }
    for (guint i = 0; i < simulation->spills->len; i++) {
        const Address anchor = g_array_index(simulation->spills, Address, i);
        sound &= !(graph_traits(graph, book_value(cells->book, anchor).node) & NODE_FROZEN);
    }
    return sound;
}

/* The graph adds a sum's constants first, so it may differ by the rounding error of its terms. */
static bool agrees_in(const TrialGraph *trials, const BlockReplay *replay, size_t point,
                      const Term *terms) {
    Graph *graph = trials->graph;
    g_autofree double *sizes = NULL;
    for (size_t k = 0; k < trials->first_overflow; k++) {
        const double replayed = trial_graph_values(trials, replay, k)[point];
        if (replayed == terms[k].value || (isnan(replayed) && isnan(terms[k].value))) {
            continue;
        }
        if (!sizes) {
            graph_replay(graph, &(double){(double)point + 1}, true);
            sizes = graph_sizes(graph, &(double){0});
        }
        if (!(fabs(replayed - terms[k].value) <=
              AGREEMENT_TOLERANCE * sizes[g_array_index(trials->roots, GraphNode, k)])) {
            return false;
        }
    }
    return true;
}

/* Always by the same trials, so that the route doesn't depend on which are asked for. */
static bool agrees(const TrialGraph *trials, TrialCells *cells) {
    g_autoptr(BlockReplay) replay = trial_graph_replay(trials);
    if (!replay) {
        return false;
    }
    bool doubtful[BLOCK_POINTS];
    trial_graph_run(trials, replay, 1, doubtful);
    g_autofree Term *terms = g_new(Term, trials->first_overflow);
    for (size_t point = 0; point < CHECKED_TRIALS; point++) {
        if (!doubtful[point] &&
            !(trial_cells_read(cells, point + 1, NULL, trials->first_overflow, terms) &&
              agrees_in(trials, replay, point, terms))) {
            return false;
        }
    }
    return true;
}

TrialGraph *trial_graph_new(const Simulation *simulation, Monitor *monitor) {
    g_autoptr(TrialGraph) trials = g_new(TrialGraph, 1);
    *trials = (TrialGraph){graph_new(), g_array_new(false, false, sizeof(GraphNode)),
                           simulation->outputs, .first_overflow = simulation->cells->len};
    graph_want_all_branches(trials->graph, true);
    g_autoptr(TrialCells) cells = trial_cells_new(simulation, monitor);
    bool recorded = false;
    for (uint64_t trial = 1; !recorded && trial <= RECORDED_TRIALS; trial++) {
        recorded = record(trials, cells, trial);
        if (scenario_blocked(cells->scenario, &(Address){0}) || trials->graph->full) {
            return NULL;
        }
    }
    if (!recorded) {
        return NULL;
    }
    trial_graph_tabulate(trials);
    return agrees(trials, cells) ? g_steal_pointer(&trials) : NULL;
}

BlockReplay *trial_graph_replay(const TrialGraph *graph) {
    return block_replay_new(graph->graph, graph->roots->len, (const GraphNode *)graph->roots->data);
}

/* An output that is an error in the graph may be one that a formula would have caught. */
void trial_graph_run(const TrialGraph *graph, BlockReplay *replay, uint64_t first_trial,
                     bool *doubtful) {
    double *numbers = block_replay_values(replay, 1);
    for (int point = 0; point < BLOCK_POINTS; point++) {
        numbers[point] = (double)first_trial + point;
        doubtful[point] = false;
    }
    block_replay_run(replay);
    for (size_t k = 0; k < graph->roots->len; k++) {
        const double *values = trial_graph_values(graph, replay, k);
        const bool is_source = k >= graph->outputs && k < graph->first_overflow;
        const bool is_constant =
            graph_is_constant(graph->graph, g_array_index(graph->roots, GraphNode, k));
        const double least = k >= graph->first_position ? 1 : 0;
        for (size_t point = 0; !is_source && !is_constant && point < BLOCK_POINTS; point++) {
            doubtful[point] |= !(fabs(values[point]) >= least);
        }
    }
}
