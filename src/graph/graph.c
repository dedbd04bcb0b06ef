#include "graph/graph.h"

#include "base/system/limits.h"
#include "base/system/memory.h"
#include "graph/steps.h"

#include <math.h>

enum { FIRST_CAPACITY = 256, NODE_BYTES = sizeof(Step) + sizeof(double) + sizeof(Origin) };
static const char WHAT[] = "the graph of the formulas";

Graph *graph_new(void) {
    Graph *graph = g_new0(Graph, 1);
    graph->operand_capacity = FIRST_CAPACITY;
    graph->operands = g_new(GraphNode, FIRST_CAPACITY);
    graph->slopes = g_new(double, FIRST_CAPACITY);
    graph->joins = g_hash_table_new(NULL, NULL);
    graph->memos =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    graph_restart(graph, 0);
    return graph;
}

void graph_free(Graph *graph) {
    if (graph) {
        g_hash_table_unref(graph->memos);
        g_hash_table_unref(graph->joins);
        arena_clear(&graph->arena);
        g_free(graph->steps);
        g_free(graph->values);
        g_free(graph->operands);
        g_free(graph->slopes);
        g_free(graph->origins);
        g_free(graph);
    }
}

static void reserve_steps(Graph *graph, size_t count) {
    if (count > graph->capacity) {
        graph->capacity = MAX(FIRST_CAPACITY, 2 * count);
        graph->steps = g_renew(Step, graph->steps, graph->capacity);
        graph->values = g_renew(double, graph->values, graph->capacity);
    }
}

void graph_restart(Graph *graph, size_t variable_count) {
    reserve_steps(graph, variable_count + 3);
    for (size_t node = 0; node < variable_count + 2; node++) {
        graph->steps[node] =
            (Step){.kind = STEP_VARIABLE, .class = node ? GRAPH_LINEAR : GRAPH_CONSTANT};
        graph->values[node] = 0;
    }
    graph->variable_count = variable_count;
    graph->count = variable_count + 1;
    graph->operand_count = graph->origin_count = 0;
    graph->next_origin = (Origin){.operation = ""};
    graph->origin_changed = true;
    graph->full = false;
    graph->assumptions = NULL;
    graph_forget_memos(graph);
    g_hash_table_remove_all(graph->joins);
    arena_recycle(&graph->arena);
}

void graph_want_all_branches(Graph *graph, bool wanted) {
    graph->all_branches = wanted;
}

bool graph_wants_all_branches(const Graph *graph) {
    return graph->all_branches && !graph->full;
}

bool graph_work_fits(const Graph *graph, size_t per_node, size_t per_operand, const char *what) {
    return memory_need(graph->count * per_node + graph->operand_count * per_operand, what);
}

Arena *graph_arena(Graph *graph) {
    return &graph->arena;
}

void **graph_memo(Graph *graph, const void *key, size_t size) {
    g_autoptr(GBytes) bytes = g_bytes_new(key, size);
    void **memo = g_hash_table_lookup(graph->memos, bytes);
    if (!memo) {
        memo = ARENA_NEW(&graph->arena, void *, 1);
        *memo = NULL;
        g_hash_table_insert(graph->memos, g_steal_pointer(&bytes), memo);
    }
    return memo;
}

void graph_forget_memos(Graph *graph) {
    g_hash_table_remove_all(graph->memos);
}

void graph_enter_cell(Graph *graph, Address cell) {
    graph->next_origin.cell = cell;
    graph->origin_changed = true;
}

void graph_enter_operation(Graph *graph, const char *operation) {
    graph->origin_changed |= operation != graph->next_origin.operation;
    graph->next_origin.operation = operation;
}

static void note_origin(Graph *graph) {
    if (graph->origin_count == graph->origin_capacity) {
        graph->origin_capacity = MAX(FIRST_CAPACITY, 2 * graph->origin_capacity);
        graph->origins = g_renew(Origin, graph->origins, graph->origin_capacity);
    }
    graph->next_origin.first = (GraphNode)graph->count;
    graph->origins[graph->origin_count++] = graph->next_origin;
    graph->origin_changed = false;
}

Origin graph_origin(const Graph *graph, GraphNode node) {
    size_t low = 0;
    for (size_t high = graph->origin_count; high - low > 1;) {
        const size_t middle = low + (high - low) / 2;
        if (graph->origins[middle].first <= node) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return graph->origins[low];
}

void graph_make_room(Graph *graph, size_t operands) {
    /* It grows early, so that the last node usually fits if memory runs short. */
    const size_t needed = graph->operand_count + operands;
    if (G_LIKELY(needed + needed / 8 <= graph->operand_capacity)) {
        return;
    }
    const bool fits = memory_need(2 * needed * (sizeof(GraphNode) + sizeof(double)), WHAT);
    if (fits || needed > graph->operand_capacity) {
        graph->operand_capacity = fits ? 2 * needed : needed;
        graph->operands = g_renew(GraphNode, graph->operands, graph->operand_capacity);
        graph->slopes = g_renew(double, graph->slopes, graph->operand_capacity);
    }
}

static void inherit(const Graph *graph, Step *step) {
    GraphClass hardest = GRAPH_CONSTANT;
    unsigned traits = 0;
    for (size_t at = step->first; at < graph->operand_count; at++) {
        const Step *operand = &graph->steps[graph->operands[at]];
        hardest = MAX(hardest, (GraphClass)operand->class);
        traits |= operand->traits;
    }
    if (step->kind == STEP_PRODUCT || step->kind == STEP_SQUARE) {
        hardest = hardest == GRAPH_LINEAR ? GRAPH_QUADRATIC : MAX(hardest, GRAPH_SMOOTH);
    }
    if (traits & NODE_MIXED && !(step->traits & NODE_MIXED)) {
        traits |= NODE_FROZEN;
    }
    traits &= NODE_FROZEN | NODE_CIRCULAR |
              (step->kind == STEP_FAILS ? 0 : NODE_MAY_ERR | NODE_REFUSABLE);
    step->class = (uint8_t)MAX(hardest, (GraphClass)step->class);
    step->traits |= (uint8_t)traits;
}

Term graph_close(Graph *graph, Step step, double value) {
    step.first = graph->steps[graph->count].first;
    if (G_UNLIKELY(graph->full)) {
        graph->operand_count = step.first;
        return (Term){value, (GraphNode)graph->count - 1};
    }
    /* There is always room for one last node. */
    if (G_UNLIKELY(graph->count + 3 > graph->capacity) &&
        memory_need(2 * graph->count * NODE_BYTES, WHAT)) {
        reserve_steps(graph, graph->count + 3);
    }
    if (G_UNLIKELY(graph->operand_count > LIMIT_GRAPH_OPERANDS || memory_is_short())) {
        graph->full = true;
        step = (Step){step.first, STEP_JUMP, GRAPH_OPAQUE, .traits = NODE_FROZEN};
    }
    if (graph->origin_changed) {
        note_origin(graph);
    }
    inherit(graph, &step);
    graph->steps[graph->count] = step;
    graph->values[graph->count] = value;
    graph->steps[graph->count + 1].first = (uint32_t)graph->operand_count;
    return (Term){value, (GraphNode)graph->count++};
}

Term graph_with_node(Graph *graph, Term term) {
    const Step constant = {.kind = STEP_SUM,
                           .traits = isfinite(term.value) ? 0 : NODE_MAY_FAIL,
                           .constant = term.value};
    return term.node ? term : graph_close(graph, constant, term.value);
}

GraphNode graph_opaque(Graph *graph, GraphNode through, GraphNode cause) {
    if (!cause) {
        return through;
    }
    graph_make_room(graph, 2);
    graph_push(graph, (Term){graph->values[through], through}, 1);
    graph_push(graph, (Term){graph->values[cause], cause}, 0);
    const Step jump = {.kind = STEP_JUMP, .class = GRAPH_OPAQUE, .traits = NODE_FROZEN};
    return graph_close(graph, jump, graph->values[through]).node;
}

GraphNode graph_feedback(Graph *graph, double value) {
    const Step feedback = {.kind = STEP_FEEDBACK, .class = GRAPH_OPAQUE, .traits = NODE_CIRCULAR};
    return graph_close(graph, feedback, value).node;
}

unsigned graph_traits(const Graph *graph, GraphNode node) {
    return node ? graph->steps[node].traits : 0;
}

GraphClass graph_class(const Graph *graph, GraphNode node) {
    return node ? (GraphClass)graph->steps[node].class : GRAPH_CONSTANT;
}

void graph_gradient(Graph *graph, GraphNode node, double *gradient) {
    g_autofree double *weights = g_new0(double, MAX(node, graph->variable_count) + 1);
    weights[node] = 1;
    for (; node > graph->variable_count; node--) {
        const Operands operands = graph_operands(graph, node);
        /* Skipping zeros keeps an infinite slope in a branch that doesn't count from spreading. */
        for (size_t k = 0; weights[node] != 0 && k < operands.count; k++) {
            if (operands.slopes[k] != 0) {
                weights[operands.nodes[k]] += weights[node] * operands.slopes[k];
            }
        }
    }
    for (size_t i = 0; i < graph->variable_count; i++) {
        gradient[i] = weights[i + 1];
    }
}
