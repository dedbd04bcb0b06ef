#include "graph/forms.h"

#include "graph/operations.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { FREE_ENTRIES = 1 << 18, ENTRIES_PER_OPERAND = 4 }; /* see graph_small_jacobian */

enum { SHORT_FORM = 128, SHARED = 2, FIRST_CAPACITY = 64 };

/* What is left when weights cancel, as in 0.1x + 0.2x - 0.3x, is rounding error. */
static const double CANCELLED = 4 * DBL_EPSILON;

typedef struct Visit {
    GraphNode node;
    double weight;
} Visit;

typedef struct Nodes {
    GraphNode *items;
    size_t count, capacity;
} Nodes;

struct Forms {
    const Graph *graph;
    FormKind kind;
    Arena arena;
    /* For each node. */
    uint8_t *uses; /* up to SHARED */
    const Form **kept;
    double *weights; /* of the nodes in `leaves` and `waiting` */
    bool *listed;    /* in one of those */
    /* The expansion under way. */
    Nodes leaves;
    Nodes waiting; /* shared nodes still to be expanded, as a heap with the latest on top */
    Visit *stack;
    size_t stack_capacity;
    size_t visits;
    double constant;
    double *leaf_weights;
    size_t leaf_capacity;
};

static inline void nodes_append(Nodes *nodes, GraphNode node) {
    if (nodes->count == nodes->capacity) {
        nodes->capacity = MAX(FIRST_CAPACITY, 2 * nodes->capacity);
        nodes->items = g_renew(GraphNode, nodes->items, nodes->capacity);
    }
    nodes->items[nodes->count++] = node;
}

static void heap_push(Nodes *heap, GraphNode node) {
    nodes_append(heap, node);
    size_t at = heap->count - 1;
    for (; at && heap->items[(at - 1) / 2] < node; at = (at - 1) / 2) {
        heap->items[at] = heap->items[(at - 1) / 2];
    }
    heap->items[at] = node;
}

static GraphNode heap_pop(Nodes *heap) {
    GraphNode *items = heap->items;
    const GraphNode top = items[0];
    const GraphNode last = items[--heap->count];
    size_t at = 0;
    for (size_t child = 1; child < heap->count; at = child, child = 2 * child + 1) {
        child += child + 1 < heap->count && items[child + 1] > items[child];
        if (items[child] < last) {
            break;
        }
        items[at] = items[child];
    }
    items[at] = last;
    return top;
}

static inline bool is_leaf(const Forms *forms, GraphNode node) {
    return node <= forms->graph->variable_count ||
           (forms->kind == FORM_EXACT && graph_kind(forms->graph, node) != STEP_SUM);
}

/* Returns whether the node has yet to be put on a list. */
static inline bool add_weight(Forms *forms, GraphNode node, double weight) {
    if (!forms->listed[node]) {
        forms->listed[node] = true;
        forms->weights[node] = weight;
        return true;
    }
    const double sum = forms->weights[node] + weight;
    forms->weights[node] = fabs(sum) < CANCELLED * fabs(weight) ? 0 : sum;
    return false;
}

static inline void add_leaf(Forms *forms, GraphNode node, double weight) {
    if (add_weight(forms, node, weight)) {
        nodes_append(&forms->leaves, node);
    }
}

/* Stacks the operands so that the first comes off first, which keeps the leaves mostly in order.
 * Skipping zeros keeps an infinite slope in a branch that doesn't count from spreading. */
static inline size_t stack_operands(Forms *forms, size_t depth, Visit visit) {
    const Operands operands = graph_operands(forms->graph, visit.node);
    if (depth + operands.count > forms->stack_capacity) {
        forms->stack_capacity = MAX(FIRST_CAPACITY, 2 * (depth + operands.count));
        forms->stack = g_renew(Visit, forms->stack, forms->stack_capacity);
    }
    for (size_t k = operands.count; k-- > 0;) {
        if (operands.slopes[k] != 0) {
            forms->stack[depth++] = (Visit){operands.nodes[k], visit.weight * operands.slopes[k]};
        }
    }
    if (forms->kind == FORM_EXACT) {
        forms->constant += visit.weight * step_offset(&forms->graph->steps[visit.node]);
    }
    forms->visits += operands.count;
    return depth;
}

/* Passes a weight down through the nodes that only this one uses, which make a tree. */
static void spread(Forms *forms, Visit top) {
    for (size_t depth = stack_operands(forms, 0, top); depth;) {
        const Visit visit = forms->stack[--depth];
        if (is_leaf(forms, visit.node)) {
            add_leaf(forms, visit.node, visit.weight);
        } else if (forms->uses[visit.node] < SHARED) {
            depth = stack_operands(forms, depth, visit);
        } else if (add_weight(forms, visit.node, visit.weight)) {
            heap_push(&forms->waiting, visit.node);
        }
    }
}

static void expand_waiting(Forms *forms) {
    while (forms->waiting.count) {
        const GraphNode node = heap_pop(&forms->waiting);
        const Form *kept = forms->kept[node];
        const double weight = forms->weights[node];
        forms->listed[node] = false;
        if (weight != 0 && kept) {
            for (size_t k = 0; k < kept->count; k++) {
                add_leaf(forms, kept->nodes[k], weight * kept->weights[k]);
            }
            forms->constant += weight * kept->constant;
        } else if (weight != 0) {
            spread(forms, (Visit){node, weight});
        }
    }
}

static void begin(Forms *forms, GraphNode node) {
    forms->leaves.count = forms->visits = 0;
    forms->constant = 0;
    if (!is_leaf(forms, node)) {
        spread(forms, (Visit){node, 1});
    } else if (node) {
        add_leaf(forms, node, 1);
    }
}

static int compare_nodes(const void *a, const void *b) {
    const GraphNode left = *(const GraphNode *)a;
    const GraphNode right = *(const GraphNode *)b;
    return (left > right) - (left < right);
}

static void sort_nodes(Nodes *nodes) {
    for (size_t k = 1; k < nodes->count; k++) {
        if (nodes->items[k] < nodes->items[k - 1]) {
            qsort(nodes->items, nodes->count, sizeof(GraphNode), compare_nodes);
            return;
        }
    }
}

static Form finish(Forms *forms) {
    expand_waiting(forms);
    Nodes *leaves = &forms->leaves;
    sort_nodes(leaves);
    if (leaves->count > forms->leaf_capacity) {
        forms->leaf_capacity = leaves->capacity;
        forms->leaf_weights = g_renew(double, forms->leaf_weights, forms->leaf_capacity);
    }
    size_t count = 0;
    for (size_t k = 0; k < leaves->count; k++) {
        const GraphNode node = leaves->items[k];
        forms->listed[node] = false;
        if (forms->weights[node] != 0) {
            leaves->items[count] = node;
            forms->leaf_weights[count++] = forms->weights[node];
        }
    }
    return (Form){count, leaves->items, forms->leaf_weights, forms->constant};
}

static void abandon(Forms *forms) {
    for (; forms->waiting.count; forms->waiting.count--) {
        forms->listed[forms->waiting.items[forms->waiting.count - 1]] = false;
    }
    for (size_t k = 0; k < forms->leaves.count; k++) {
        forms->listed[forms->leaves.items[k]] = false;
    }
}

static Form keep(Forms *forms, GraphNode node, Form form) {
    if (form.count) {
        form.nodes = arena_copy(&forms->arena, form.nodes, form.count * sizeof(GraphNode));
        form.weights = arena_copy(&forms->arena, form.weights, form.count * sizeof(double));
    }
    forms->kept[node] = arena_copy(&forms->arena, &form, sizeof form);
    return form;
}

/* Keeps a shared node's form if that costs little more than walking its own tree. */
static void keep_if_cheap(Forms *forms, GraphNode node) {
    begin(forms, node);
    for (size_t k = 0; k < forms->waiting.count; k++) {
        const Form *kept = forms->kept[forms->waiting.items[k]];
        if (!kept || kept->count > SHORT_FORM) {
            abandon(forms);
            return;
        }
    }
    const Form form = finish(forms);
    if (form.count <= MAX(SHORT_FORM, forms->visits)) {
        keep(forms, node, form);
    }
}

static inline void count_use(Forms *forms, GraphNode node) {
    forms->uses[node] = forms->uses[node] ? SHARED : 1;
}

Forms *forms_new(const Graph *graph, FormKind kind, size_t count, const GraphNode *roots) {
    Forms *forms = g_new(Forms, 1);
    *forms = (Forms){.graph = graph,
                     .kind = kind,
                     .uses = g_new0(uint8_t, graph->count),
                     .kept = g_new0(const Form *, graph->count),
                     .weights = g_new(double, graph->count),
                     .listed = g_new0(bool, graph->count)};
    for (size_t i = 0; i < count; i++) {
        count_use(forms, roots[i]);
    }
    for (GraphNode node = (GraphNode)graph->count - 1; node > graph->variable_count; node--) {
        const Operands operands = graph_operands(graph, node);
        for (size_t k = 0; forms->uses[node] && k < operands.count; k++) {
            count_use(forms, operands.nodes[k]);
        }
    }
    for (GraphNode node = 1; node < graph->count; node++) {
        if (forms->uses[node] == SHARED && !is_leaf(forms, node)) {
            keep_if_cheap(forms, node);
        }
    }
    return forms;
}

void forms_free(Forms *forms) {
    if (forms) {
        arena_clear(&forms->arena);
        g_free(forms->uses);
        g_free(forms->kept);
        g_free(forms->weights);
        g_free(forms->listed);
        g_free(forms->leaves.items);
        g_free(forms->waiting.items);
        g_free(forms->stack);
        g_free(forms->leaf_weights);
        g_free(forms);
    }
}

Form forms_keep(Forms *forms, GraphNode node) {
    if (forms->kept[node]) {
        return *forms->kept[node];
    }
    begin(forms, node);
    return keep(forms, node, finish(forms));
}

Form forms_get(Forms *forms, GraphNode node) {
    if (forms->kept[node] || forms->uses[node] == SHARED) {
        return forms_keep(forms, node);
    }
    begin(forms, node);
    return finish(forms);
}

double form_proportion(Form a, Form b) {
    if (a.count != b.count || a.count == 0) {
        return 0;
    }
    const double ratio = b.weights[0] / a.weights[0];
    for (size_t k = 0; k < a.count; k++) {
        if (a.nodes[k] != b.nodes[k] ||
            fabs(b.weights[k] - ratio * a.weights[k]) > 2 * DBL_EPSILON * fabs(b.weights[k])) {
            return 0;
        }
    }
    return ratio;
}

bool *graph_needed(const Graph *graph, size_t count, const GraphNode *roots) {
    bool *needed = g_new0(bool, graph->count);
    for (size_t i = 0; i < count; i++) {
        needed[roots[i]] = true;
    }
    for (GraphNode node = (GraphNode)graph->count - 1; node > graph->variable_count; node--) {
        const Operands operands = graph_operands(graph, node);
        for (size_t k = 0; needed[node] && k < operands.count; k++) {
            needed[operands.nodes[k]] = true;
        }
    }
    return needed;
}

/* The rising function that the node is a multiple of, apart from a constant; or 0. */
static GraphNode rising_part(Forms *forms, GraphNode node, double *weight) {
    if (graph_class(forms->graph, node) < GRAPH_SMOOTH) {
        return 0;
    }
    const Form form = forms_get(forms, node);
    if (form.count != 1 || !graph_is_rising(forms->graph, form.nodes[0])) {
        return 0;
    }
    *weight = form.weights[0];
    return form.nodes[0];
}

Core forms_core(Forms *forms, GraphNode root) {
    Core core = {root, 1, 1};
    double weight = 0;
    for (GraphNode outer = 0; (outer = rising_part(forms, core.node, &weight));) {
        const Operands inner = graph_operands(forms->graph, outer);
        core = (Core){inner.nodes[0], weight < 0 ? -core.sign : core.sign,
                      core.slope * weight * inner.slopes[0]};
    }
    return core;
}

/* NULL if it would have more than `most` entries. */
static Sparse *jacobian_within(const Graph *graph, size_t count, const GraphNode *roots,
                               size_t most) {
    g_autoptr(Forms) forms = forms_new(graph, FORM_SLOPES, count, roots);
    size_t capacity = count;
    Sparse *matrix = sparse_new(count, graph->variable_count, capacity);
    size_t at = 0;
    for (size_t i = 0; i < count; i++) {
        const Form form = forms_get(forms, roots[i]);
        if (at + form.count > most) {
            sparse_free(matrix);
            return NULL;
        }
        if (at + form.count > capacity) {
            capacity = 2 * (at + form.count);
            matrix->indices = g_renew(size_t, matrix->indices, capacity);
            matrix->values = g_renew(double, matrix->values, capacity);
        }
        for (size_t k = 0; k < form.count; k++, at++) {
            matrix->indices[at] = form.nodes[k] - 1;
            matrix->values[at] = form.weights[k];
        }
        matrix->starts[i + 1] = at;
    }
    return matrix;
}

Sparse *graph_jacobian(const Graph *graph, size_t count, const GraphNode *roots) {
    return jacobian_within(graph, count, roots, SIZE_MAX);
}

Sparse *graph_small_jacobian(const Graph *graph, size_t count, const GraphNode *roots) {
    return jacobian_within(graph, count, roots,
                           FREE_ENTRIES + ENTRIES_PER_OPERAND * graph->operand_count);
}

void graph_slopes_by(const Graph *graph, size_t variable, double *slopes) {
    for (GraphNode node = 0; node <= graph->variable_count; node++) {
        slopes[node] = node == variable + 1;
    }
    for (GraphNode node = (GraphNode)graph->variable_count + 1; node < graph->count; node++) {
        const Operands operands = graph_operands(graph, node);
        double slope = 0;
        for (size_t k = 0; k < operands.count; k++) {
            if (slopes[operands.nodes[k]] != 0) {
                slope += operands.slopes[k] * slopes[operands.nodes[k]];
            }
        }
        slopes[node] = slope;
    }
}

/* Follows the largest term of each step back to a variable. */
static Sparse *leading_terms(const Graph *graph, size_t count, const GraphNode *roots,
                             const double *sizes) {
    g_autofree GraphNode *leaders = g_new0(GraphNode, graph->count);
    g_autofree double *slopes = g_new0(double, graph->count);
    for (GraphNode node = 1; node < graph->count; node++) {
        const bool variable = node <= graph->variable_count;
        const Operands operands = variable ? (Operands){0} : graph_operands(graph, node);
        leaders[node] = variable ? node : 0;
        slopes[node] = variable;
        double largest = -1;
        for (size_t k = 0; k < operands.count; k++) {
            const GraphNode leader = leaders[operands.nodes[k]];
            const double slope = operands.slopes[k] * slopes[operands.nodes[k]];
            if (leader && isfinite(slope) && fabs(slope * sizes[leader - 1]) > largest) {
                largest = fabs(slope * sizes[leader - 1]);
                leaders[node] = leader;
                slopes[node] = slope;
            }
        }
    }
    Triplets entries = {0};
    for (size_t i = 0; i < count; i++) {
        if (leaders[roots[i]]) {
            triplets_add(&entries, i, leaders[roots[i]] - 1, slopes[roots[i]]);
        }
    }
    return sparse_from_triplets(&entries, count, graph->variable_count);
}

Sparse *graph_large_terms(const Graph *graph, size_t count, const GraphNode *roots,
                          const double *sizes) {
    Sparse *all = graph_small_jacobian(graph, count, roots);
    return all ? all : leading_terms(graph, count, roots, sizes);
}
