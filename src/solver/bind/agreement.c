#include "solver/bind/agreement.h"

#include "graph/choice.h"
#include "graph/replay.h"
#include "graph/steps.h"
#include "optim/feasibility.h"
#include "solver/bind/binding.h"

enum { SCATTERED_POINTS = 3 }; /* each costs a recalculation */

/* The graph must have been replayed at x, with slopes. The caller frees the list. */
static double *node_sizes(const Instance *instance, const double *x) {
    const SizedPoint point = sized_point(x, instance->integer, instance->variables);
    g_autofree double *sizes = g_new(double, instance->variables);
    for (size_t i = 0; i < instance->variables; i++) {
        sizes[i] = sized_point_size(&point, i);
    }
    return graph_sizes(instance->binding->whole.graph, sizes);
}

static bool is_known(const Graph *graph, GraphNode node) {
    return !(graph_traits(graph, node) & NODE_FROZEN);
}

/* An error in a cell only rules its point out, but one in the graph alone would hide the point. */
static bool differs(const Graph *graph, GraphNode node, const double *sizes, double got) {
    return is_known(graph, node) && !isnan(got) &&
           !(fabs(got - graph->values[node]) <= AGREEMENT_TOLERANCE * sizes[node]);
}

static bool agrees_at(Instance *instance, const double *x) {
    Binding *binding = instance->binding;
    Graph *graph = binding->whole.graph;
    const GraphNode *roots = binding->whole.roots;
    g_autofree double *cells = g_new(double, instance->rows + 1);
    binding_move(binding, x, NULL);
    scenario_expect(binding->scenario, graph->count);
    for (size_t k = 0; k <= instance->rows; k++) {
        cells[k] = is_known(graph, roots[k]) ? instance_root(instance, k).value : NAN;
    }
    if (!binding->trials) {
        binding_set_feedbacks(binding, 0);
    }
    graph_replay(graph, x, true);
    g_autofree double *sizes = NULL;
    for (size_t k = 0; k <= instance->rows; k++) {
        if (cells[k] == graph->values[roots[k]]) {
            continue;
        }
        sizes = sizes ? sizes : node_sizes(instance, x);
        if (differs(graph, roots[k], sizes, cells[k])) {
            return false;
        }
    }
    return true;
}

Ranges instance_linear_ranges(const Instance *instance) {
    const Recording *whole = &instance->binding->whole;
    g_autofree GraphNode *roots = g_new(GraphNode, instance->rows + 1);
    g_autofree double *low = g_new(double, instance->rows + 1);
    g_autofree double *high = g_new(double, instance->rows + 1);
    size_t count = 0;
    for (size_t row = 0; row < instance->rows; row++) {
        if (graph_class(whole->graph, whole->roots[row]) <= GRAPH_LINEAR) {
            roots[count] = whole->roots[row];
            low[count] = instance->row_low[row];
            high[count++] = instance->row_high[row];
        }
    }
    return ranges_find(&(RangeProblem){whole->graph, instance->low, instance->high,
                                       instance->integer, count, roots, low, high});
}

void instance_check_graph(Instance *instance) {
    Binding *binding = instance->binding;
    if (graph_has_assumptions(binding->whole.graph)) {
        g_auto(Ranges) ranges = instance_linear_ranges(instance);
        binding->index_may_be_zero =
            !graph_assumptions_hold(binding->whole.graph, ranges.intervals);
        binding->graph_is_wrong |= binding->index_may_be_zero;
    }
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)instance->seed);
    g_autofree double *x = g_new(double, instance->variables);
    for (int k = 0; k < SCATTERED_POINTS && !binding->graph_is_wrong; k++) {
        instance_scatter(instance, k, random, x);
        binding->graph_is_wrong = !agrees_at(instance, x);
    }
    instance_classify(instance);
}

double instance_node_size(const Instance *instance, const double *x, GraphNode node) {
    graph_replay(instance->binding->whole.graph, x, true);
    g_autofree double *sizes = node_sizes(instance, x);
    return graph_traits(instance->binding->whole.graph, node) & NODE_FROZEN ? 0 : sizes[node];
}
