#include "solver/explain/reason.h"

#include "base/text/text_table.h"
#include "graph/steps.h"
#include "sheet/label.h"
#include "solver/bind/binding.h"

#include <string.h>

enum { MOST_LISTED = 20, ANY_SHEET = -1 };

Brief in_full(double number) {
    return brief_digits(number, TYPED_DIGITS);
}

char *cell_name(const Book *book, Address cell, int32_t sheet) {
    if (cell.sheet != sheet) {
        return book_describe(book, area_of_cell(cell));
    }
    char text[ADDRESS_TEXT_SIZE];
    address_format(cell, text);
    return g_strdup(text);
}

char *comparison_text(const Book *book, const Comparison *comparison, int32_t sheet) {
    g_autofree char *left = cell_name(book, comparison->cell, sheet);
    g_autofree char *right = comparison->right_cell.row < 0
                                 ? g_strdup(in_full(comparison->right).text)
                                 : cell_name(book, comparison->right_cell, sheet);
    g_autofree char *trial =
        comparison->trial ? g_strdup_printf("in trial %zu", comparison->trial) : NULL;
    return g_strjoin(" ", left, relation_symbol(comparison->relation), right, trial, NULL);
}

/* The earliest node of at least this class that the roots depend on. */
static GraphNode first_cause(const Graph *graph, size_t count, const GraphNode *roots,
                             GraphClass class) {
    g_autofree bool *needed = graph_needed(graph, count, roots);
    for (GraphNode node = (GraphNode)graph->variable_count + 1; node < graph->count; node++) {
        if (needed[node] && graph_class(graph, node) >= class) {
            return node;
        }
    }
    return 0;
}

/* The first or last operand that is no constant; the node itself if it has none. */
static GraphNode varying_operand(const Graph *graph, GraphNode node, bool last) {
    const Operands operands = graph_operands(graph, node);
    for (size_t k = 0; k < operands.count; k++) {
        const GraphNode operand = operands.nodes[last ? operands.count - 1 - k : k];
        if (!graph_is_constant(graph, operand)) {
            return operand;
        }
    }
    return node;
}

/* An operand that the cell's own formula made goes by a cell that it comes from. */
static char *operand_name(const Binding *binding, GraphNode node, Address within) {
    const Graph *graph = binding->whole.graph;
    const GraphNode operand = node;
    Address cell = within;
    while (node > graph->variable_count &&
           address_equal(cell = graph_origin(graph, node).cell, within) &&
           varying_operand(graph, node, false) != node) {
        node = varying_operand(graph, node, false);
    }
    cell = node <= graph->variable_count ? binding->cells[node - 1] : cell;
    g_autofree char *name = cell_name(binding->book, cell, within.sheet);
    return g_strconcat(node == operand ? "" : "a term in ", name, NULL);
}

static void append_deed(GString *out, const Binding *binding, GraphNode node) {
    const Origin origin = graph_origin(binding->whole.graph, node);
    const StepKind kind = graph_kind(binding->whole.graph, node);
    g_autofree char *first =
        operand_name(binding, varying_operand(binding->whole.graph, node, false), origin.cell);
    g_autofree char *last = operand_name(
        binding, varying_operand(binding->whole.graph, node, kind != STEP_CHOICE), origin.cell);
    if (strcmp(origin.operation, CIRCULAR_OPERATION) == 0) {
        g_string_append(out, "is part of a circular reference");
    } else if (kind == STEP_PRODUCT) {
        g_string_append_printf(out, "multiplies %s by %s", first, last);
    } else if (kind == STEP_SQUARE) {
        g_string_append_printf(out, "squares %s", first);
    } else if (kind == STEP_QUOTIENT) {
        g_string_append_printf(out, "divides by %s", last);
    } else if (strcmp(origin.operation, "^") == 0) {
        g_string_append_printf(out, "has %s in a power", last);
    } else if (*origin.operation && strchr("<=>", *origin.operation)) {
        g_string_append_printf(out, "compares %s using %s", last, origin.operation);
    } else {
        g_string_append_printf(out, "applies %s to %s", origin.operation, last);
    }
}

static void append_cause(GString *out, const char *word, const Instance *instance, size_t roots,
                         GraphClass class) {
    const Binding *binding = instance->binding;
    const GraphNode node = first_cause(binding->whole.graph, roots, binding->whole.roots, class);
    g_autofree char *cell =
        cell_name(binding->book, graph_origin(binding->whole.graph, node).cell, ANY_SHEET);
    g_string_append_printf(out, "%s from %s, which ", word, cell);
    append_deed(out, binding, node);
}

static void append_rewrites(GString *out, unsigned kinds) {
    static const char *const WHAT[] = {"MAX, MIN or ABS in convex positions",
                                       "MAX, MIN, ABS, AND or OR",
                                       "conditions or look-ups",
                                       "formulas of small integers",
                                       "rounding",
                                       "products with integers",
                                       "running sums",
                                       "circular references",
                                       "all-different variables"};
    const char *before = "; rewritten exactly: ";
    for (size_t k = 0; k < G_N_ELEMENTS(WHAT); k++) {
        if (kinds >> k & 1) {
            g_string_append_printf(out, "%s%s", before, WHAT[k]);
            before = "; ";
        }
    }
}

static char *node_cell(const Binding *binding, GraphNode node) {
    const Graph *graph = binding->whole.graph;
    return cell_name(binding->book,
                     node <= graph->variable_count ? binding->cells[node - 1]
                                                   : graph_origin(graph, node).cell,
                     ANY_SHEET);
}

/* The earliest frozen node that the roots depend on; 0 if there is none. */
static GraphNode first_frozen(const Instance *instance) {
    const Recording *whole = &instance->binding->whole;
    GraphNode node = 0;
    for (size_t k = 0; k <= instance->rows && !node; k++) {
        node = graph_traits(whole->graph, whole->roots[k]) & NODE_FROZEN ? whole->roots[k] : 0;
    }
    for (size_t k = 0; node && k < graph_operands(whole->graph, node).count; k++) {
        const GraphNode operand = graph_operands(whole->graph, node).nodes[k];
        if (graph_traits(whole->graph, operand) & NODE_FROZEN) {
            node = operand;
            k = SIZE_MAX;
        }
    }
    return node;
}

static void append_hindrance(GString *out, const SolveTask *task) {
    const Binding *binding = task->instance->binding;
    const Rewriting *rewriting = &task->translation.rewriting;
    const GraphNode obstacle =
        rewriting->obstacle ? rewriting->obstacle : first_frozen(task->instance);
    if (binding->solution->outcome == OUTCOME_OPTIMAL ||
        binding->solution->outcome == OUTCOME_INFEASIBLE) {
        return;
    }
    if (obstacle > task->instance->variables && !(task->traits & TASK_SMOOTH)) {
        g_autofree char *cell = node_cell(binding, obstacle);
        g_string_append_printf(out, "; %s in %s can't be rewritten",
                               graph_origin(binding->whole.graph, obstacle).operation, cell);
    } else if (binding->trials && task->formulation && !obstacle && !task->translation.smooth) {
        g_string_append(out, "; with so many trials, no proof was sought");
    } else if (rewriting->unbounded) {
        g_autofree char *cell = node_cell(binding, rewriting->unbounded);
        g_string_append_printf(out, "; a proof needs %s bound on %s",
                               rewriting_wanted_bound(rewriting), cell);
    }
}

static void append_class(GString *out, const SolveTask *task) {
    const Instance *instance = task->instance;
    const ModelClass class = instance->binding->solution->class;
    const Program *program = task->translation.program;
    const size_t all = instance->rows + 1;
    if (instance->class <= GRAPH_LINEAR || (class == CLASS_LINEAR && !task->inner_objective)) {
        g_string_append(out, instance->permutation_count
                                 ? "the formulas are linear, but some variables must all differ"
                                 : "the objective and constraints are linear in the variables");
    } else if (class == CLASS_PIECEWISE && instance->class == GRAPH_KINKED) {
        append_cause(out, "kinked", instance, all, GRAPH_KINKED);
    } else if (class == CLASS_QUADRATIC) {
        append_cause(out, "quadratic", instance, all, GRAPH_QUADRATIC);
        g_string_append(out, program && program->convexity == CONVEXITY_NOT ? "; not convex" : "");
    } else if (instance->class == GRAPH_QUADRATIC && class == CLASS_NONLINEAR) {
        append_cause(out, "a constraint is nonlinear", instance, instance->rows, GRAPH_QUADRATIC);
    } else {
        append_cause(out, instance->class > GRAPH_SMOOTH ? "not smooth" : "nonlinear", instance,
                     all, instance->class);
    }
}

char *reason_for_class(const SolveTask *task) {
    if (task->instance->binding->index_may_be_zero) {
        return g_strdup("a position in an INDEX may be 0, which picks a whole row or column; "
                        "a proof needs it to be at least 1");
    }
    if (task->instance->binding->graph_is_wrong) {
        return g_strdup("the cells don't give what was read from their formulas, so they may jump");
    }
    GString *out = g_string_new(NULL);
    append_class(out, task);
    if (task->inner_objective) {
        g_string_append(out, "; the outer function only rises or falls, so it is taken off");
    }
    if (task->translation.rewriting.result) {
        append_rewrites(out, task->translation.rewriting.kinds);
    }
    if (task->traits & TASK_CONVEX &&
        task->instance->binding->solution->outcome == OUTCOME_OPTIMAL) {
        g_string_append(out, "; the formulas show that a local optimum is the global one");
    }
    append_hindrance(out, task);
    return g_string_free(out, false);
}

static void append_item(GString *out, const Book *book, const char *text, Address cell) {
    g_autofree char *label = book_label(book, cell);
    g_string_append_printf(out, "\n  %s%s", text, *label ? "  (" : "");
    append_printable(out, label);
    g_string_append(out, *label ? ")" : "");
}

static void append_rest(GString *out, size_t count) {
    if (count > MOST_LISTED) {
        g_string_append_printf(out, "\n  and %zu more", count - MOST_LISTED);
    }
}

/* Lists the comparisons that are marked as conflicts or, with `broken`, those that fail. */
static void append_comparisons(GString *out, const Binding *binding, bool broken) {
    const Solution *solution = binding->solution;
    size_t count = 0;
    for (size_t k = 0; k < solution->comparison_count; k++) {
        const Comparison *comparison = &solution->comparisons[k];
        if (!(broken ? comparison_fails(comparison) : comparison->conflicts) ||
            count++ >= MOST_LISTED) {
            continue;
        }
        g_autofree char *text = comparison_text(binding->book, comparison, binding->model->sheet);
        append_item(out, binding->book, text, comparison->cell);
        if (broken) {
            g_string_append_printf(out, ": %s against %s", in_full(comparison->left).text,
                                   in_full(comparison->right).text);
        } else if (comparison->constraint == FROM_NONNEGATIVE) {
            g_string_append(out, ", as variables are non-negative");
        }
    }
    append_rest(out, count);
}

static void append_runaways(GString *out, const Binding *binding) {
    const Solution *solution = binding->solution;
    size_t count = 0;
    for (size_t i = 0; i < solution->variable_count; i++) {
        const SolvedVariable *variable = &solution->variables[i];
        if (variable->runaway != 0 && count++ < MOST_LISTED) {
            g_string_append(out, count == 1 ? ", as these variables run away:" : "");
            g_autofree char *name = cell_name(binding->book, variable->cell, ANY_SHEET);
            g_autofree char *text =
                g_strconcat(name, variable->runaway > 0 ? " rises" : " falls", NULL);
            append_item(out, binding->book, text, variable->cell);
        }
    }
    append_rest(out, count);
}

static void append_unbounded(GString *out, const Instance *instance) {
    const Binding *binding = instance->binding;
    g_autofree char *name = cell_name(binding->book, binding->model->objective, ANY_SHEET);
    const bool proved = binding->solution->outcome == OUTCOME_UNBOUNDED;
    g_string_append_printf(out, "the objective %s %s %s without end", name,
                           proved ? "can" : "seems to", instance->sense < 0 ? "rise" : "fall");
    append_runaways(out, binding);
}

static void append_not_found(GString *out, const Instance *instance, bool out_of_time) {
    const Binding *binding = instance->binding;
    g_string_append(out, instance->has_target ? "no point was found that reaches the target"
                                              : "no feasible point was found");
    g_string_append(out, out_of_time ? " before the search was stopped" : ", though one may exist");
    if (binding->fault_value.kind != VALUE_BLANK) {
        g_autofree char *fault = binding_describe_fault(binding);
        g_string_append_printf(out, ": %s at the last point tried", fault);
    } else if (binding->solution->max_violation > 0) {
        g_string_append(out, "; at the nearest point these fail:");
        append_comparisons(out, binding, true);
    }
}

char *reason_for_failure(const Instance *instance, bool smallest, bool out_of_time) {
    const Solution *solution = instance->binding->solution;
    GString *out = g_string_new(NULL);
    if (solution->outcome == OUTCOME_INFEASIBLE) {
        g_string_append_printf(out, "no point%s meets all the constraints",
                               instance->integer_count ? " with whole numbers where required" : "");
        const size_t length = out->len;
        g_string_append(out, smallest ? "; these conflict, and would not with any one left out:"
                                      : "; these conflict:");
        const size_t heading = out->len;
        append_comparisons(out, instance->binding, false);
        g_string_truncate(out, out->len == heading ? length : out->len);
    } else if (solution->outcome == OUTCOME_NOT_FOUND) {
        append_not_found(out, instance, out_of_time);
    } else {
        append_unbounded(out, instance);
    }
    return g_string_free(out, false);
}
