#include "solver/rewrite/hinges.h"

#include "graph/forms.h"
#include "graph/operations.h"

/* Two gaps that are multiples of each other to within this share are taken for one. */
static const double SAME_GAP = 1e-13;

/* A node, or a constant if that is 0. */
typedef Term Piece;

/* A node as `base` + rise * MAX(gap, 0), where the gap is `above` - `below`. */
typedef struct Hinge {
    GraphNode node;
    double weight; /* in its root */
    Piece base, above, below;
    double rise;
    Form gap;
    bool was_choice;
} Hinge;

/* What a root becomes. */
typedef struct Merger {
    size_t root;
    GArray *terms, *weights; /* Terms and doubles */
    GArray *hinges;          /* whose weight is then that of MAX(gap, 0) */
} Merger;

typedef struct HingeSearch {
    const Graph *graph;
    Forms *forms;
    Arena arena;
} HingeSearch;

static Piece piece_of(const Graph *graph, GraphNode node) {
    return (Piece){graph->values[node], node};
}

static Form form_of(const HingeSearch *search, Piece piece) {
    return piece.node ? forms_keep(search->forms, piece.node) : (Form){.constant = piece.value};
}

/* a - b. It lies in the search's arena. */
static Form difference(HingeSearch *search, Piece first, Piece second) {
    const Form a = form_of(search, first);
    const Form b = form_of(search, second);
    GraphNode *nodes = ARENA_NEW(&search->arena, GraphNode, a.count + b.count);
    double *weights = ARENA_NEW(&search->arena, double, a.count + b.count);
    size_t count = 0;
    for (size_t i = 0, k = 0; i < a.count || k < b.count;) {
        const bool in_a = i < a.count && (k == b.count || a.nodes[i] <= b.nodes[k]);
        const bool in_b = k < b.count && (i == a.count || b.nodes[k] <= a.nodes[i]);
        const double plus = in_a ? a.weights[i] : 0;
        nodes[count] = in_a ? a.nodes[i] : b.nodes[k];
        weights[count] = plus - (in_b ? b.weights[k] : 0);
        count += fabs(weights[count]) > SAME_GAP * fabs(plus);
        i += in_a;
        k += in_b;
    }
    return (Form){count, nodes, weights, a.constant - b.constant};
}

static bool is_same(double a, double b) {
    return fabs(a - b) <= SAME_GAP * fabs(a);
}

/* What b is a multiple of a by, with its constant; 0 if it is none. */
static double multiple_of(Form a, Form b) {
    if (a.count != b.count || !a.count) {
        return 0;
    }
    const double ratio = b.weights[0] / a.weights[0];
    for (size_t k = 0; k < a.count; k++) {
        if (a.nodes[k] != b.nodes[k] || !is_same(b.weights[k], ratio * a.weights[k])) {
            return 0;
        }
    }
    return is_same(b.constant, ratio * a.constant) ? ratio : 0;
}

static bool read_extreme(HingeSearch *search, Hinge *hinge) {
    const Step *step = &search->graph->steps[hinge->node];
    const Operands operands = graph_operands(search->graph, hinge->node);
    if (operands.count + (isinf(step->constant) ? 0 : 1) != 2) {
        return false;
    }
    hinge->above = piece_of(search->graph, operands.nodes[0]);
    hinge->below = operands.count == 2 ? piece_of(search->graph, operands.nodes[1])
                                       : term_constant(step->constant);
    hinge->base = step->kind == STEP_MAX ? hinge->below : hinge->above;
    hinge->rise = step->kind == STEP_MAX ? 1 : -1;
    hinge->gap = difference(search, hinge->above, hinge->below);
    return true;
}

/* IF(a > b, ...), where the branches differ by a multiple of a - b. */
static bool read_choice(HingeSearch *search, Hinge *hinge) {
    const Graph *graph = search->graph;
    const Operands operands = graph_operands(graph, hinge->node);
    const Step *test = &graph->steps[operands.nodes[0]];
    const unsigned strict = test->variant & (ORDER_LESS | ORDER_GREATER);
    const ChoiceDetail *choice = graph->steps[hinge->node].detail;
    if (operands.count != 3 || test->kind != STEP_COMPARISON ||
        (strict != ORDER_LESS && strict != ORDER_GREATER) || choice_case(choice, 2, 0) != 0 ||
        choice_case(choice, 2, 1) != 1) {
        return false;
    }
    const Operands sides = graph_operands(graph, operands.nodes[0]);
    hinge->above = piece_of(graph, sides.nodes[strict == ORDER_LESS]);
    hinge->below = piece_of(graph, sides.nodes[strict == ORDER_GREATER]);
    hinge->base = piece_of(graph, operands.nodes[1]);
    hinge->gap = difference(search, hinge->above, hinge->below);
    hinge->rise = multiple_of(hinge->gap,
                              difference(search, piece_of(graph, operands.nodes[2]), hinge->base));
    hinge->was_choice = true;
    return hinge->rise != 0;
}

/* An error in a branch counts only where that branch is taken, so such a node is left alone. */
static bool read_hinge(HingeSearch *search, Hinge *hinge) {
    const StepKind kind = graph_kind(search->graph, hinge->node);
    if (graph_traits(search->graph, hinge->node) & (NODE_MAY_ERR | NODE_FROZEN | NODE_MIXED)) {
        return false;
    }
    const bool read = kind == STEP_CHOICE
                          ? read_choice(search, hinge)
                          : (kind == STEP_MAX || kind == STEP_MIN) && read_extreme(search, hinge);
    return read && hinge->gap.count;
}

static int compare_numbers(double a, double b) {
    return (a > b) - (a < b);
}

/* Gaps that are multiples of each other come together. */
static gint by_gap(gconstpointer first, gconstpointer second) {
    const Form a = ((const Hinge *)first)->gap;
    const Form b = ((const Hinge *)second)->gap;
    int order = compare_numbers((double)a.count, (double)b.count);
    for (size_t k = 0; !order && k < a.count; k++) {
        order = compare_numbers(a.nodes[k], b.nodes[k]);
    }
    for (size_t k = 1; !order && k < a.count; k++) {
        order = compare_numbers((float)(a.weights[k] / a.weights[0]),
                                (float)(b.weights[k] / b.weights[0]));
    }
    return order ? order : compare_numbers(a.constant / a.weights[0], b.constant / b.weights[0]);
}

static void add_term(const Merger *merger, Term term, double weight) {
    g_array_append_val(merger->terms, term);
    g_array_append_val(merger->weights, weight);
}

/* For c > 0, MAX(c*g, 0) is c*MAX(g, 0); for c < 0 it is c*g - c*MAX(g, 0). Returns whether the
 * root is then any simpler. */
static bool merge(const Merger *merger) {
    GArray *hinges = merger->hinges;
    g_array_sort(hinges, by_gap);
    bool simpler = false;
    guint count = 0;
    for (guint i = 0; i < hinges->len; i++) {
        Hinge hinge = g_array_index(hinges, Hinge, i);
        add_term(merger, hinge.base, hinge.weight);
        hinge.weight *= hinge.rise;
        Hinge *last = count ? &g_array_index(hinges, Hinge, count - 1) : NULL;
        const double ratio = last ? multiple_of(last->gap, hinge.gap) : 0;
        simpler |= hinge.was_choice || ratio != 0;
        if (!last || ratio == 0) {
            g_array_index(hinges, Hinge, count++) = hinge;
            continue;
        }
        const double added = hinge.weight * fabs(ratio);
        last->weight = is_same(added, -last->weight) ? 0 : last->weight + added;
        if (ratio < 0) {
            add_term(merger, hinge.above, hinge.weight);
            add_term(merger, hinge.below, -hinge.weight);
        }
    }
    g_array_set_size(hinges, count);
    return simpler;
}

static void merger_clear(void *data) {
    const Merger *merger = data;
    g_array_unref(merger->terms);
    g_array_unref(merger->weights);
    g_array_unref(merger->hinges);
}

static void plan_root(HingeSearch *search, size_t root, GraphNode node, GArray *mergers) {
    Merger merger = {root, g_array_new(false, false, sizeof(Term)),
                     g_array_new(false, false, sizeof(double)),
                     g_array_new(false, false, sizeof(Hinge))};
    const Form form = forms_keep(search->forms, node);
    add_term(&merger, term_constant(form.constant), 1);
    for (size_t k = 0; k < form.count; k++) {
        Hinge hinge = {form.nodes[k], .weight = form.weights[k]};
        if (read_hinge(search, &hinge)) {
            g_array_append_val(merger.hinges, hinge);
        } else {
            add_term(&merger, piece_of(search->graph, hinge.node), hinge.weight);
        }
    }
    if (merge(&merger)) {
        g_array_append_val(mergers, merger);
    } else {
        merger_clear(&merger);
    }
}

/* Nothing may be recorded while the forms are read. The gaps don't outlast this. */
static GArray *plan_mergers(const Formulation *formulation) {
    GArray *mergers = g_array_new(false, false, sizeof(Merger));
    g_array_set_clear_func(mergers, merger_clear);
    const Graph *graph = formulation->graph;
    g_autoptr(Forms) forms =
        forms_new(graph, FORM_EXACT, formulation->rows + 1, formulation->roots);
    HingeSearch search = {graph, .forms = forms};
    for (size_t root = 0; root <= formulation->rows; root++) {
        const GraphNode node = formulation->roots[root];
        if (graph_class(graph, node) >= GRAPH_KINKED) {
            plan_root(&search, root, node, mergers);
        }
    }
    arena_clear(&search.arena);
    return mergers;
}

void formulation_merge_hinges(Formulation *formulation) {
    Graph *graph = formulation->graph;
    g_autoptr(GArray) mergers = plan_mergers(formulation);
    for (guint i = 0; i < mergers->len; i++) {
        const Merger *merger = &g_array_index(mergers, Merger, i);
        for (guint k = 0; k < merger->hinges->len; k++) {
            const Hinge *hinge = &g_array_index(merger->hinges, Hinge, k);
            const Origin origin = graph_origin(graph, hinge->node);
            graph_enter_cell(graph, origin.cell);
            graph_enter_operation(graph, origin.operation);
            const Term pieces[] = {term_subtract(graph, hinge->above, hinge->below),
                                   term_constant(0)};
            add_term(merger, term_max(graph, 2, pieces), hinge->weight);
        }
        const Term sum = term_sum(graph, merger->terms->len, (const Term *)merger->terms->data,
                                  (const double *)merger->weights->data);
        formulation->roots[merger->root] = graph_with_node(graph, sum).node;
    }
}
