#include "solver/bind/instance.h"

#include "base/system/limits.h"
#include "graph/forms.h"
#include "graph/replay.h"
#include "graph/steps.h"
#include "solver/bind/agreement.h"
#include "solver/bind/binding.h"

enum { CHECKING_BYTES = 48 }; /* for each node */

static bool check_recording(const Instance *instance, GError **error) {
    if (instance->binding->whole.graph->full) {
        return fail(error, FAILURE_LIMIT,
                    "the model's formulas use numbers that depend on the variables more than %d "
                    "times, which is the limit",
                    LIMIT_GRAPH_OPERANDS);
    }
    return binding_check_blocked(instance->binding, error);
}

static bool read_model(Instance *instance, GError **error) {
    if (!instance_list_comparisons(instance, error)) {
        return false;
    }
    instance_find_start(instance);
    if (!check_recording(instance, error)) {
        return false;
    }
    if (graph_work_fits(instance->binding->whole.graph, CHECKING_BYTES, 0, "checking the graph")) {
        instance_check_graph(instance);
    }
    return true;
}

Instance *instance_new(const Model *model, Book *book, Solution *solution, Monitor *monitor,
                       GError **error) {
    g_autoptr(Instance) instance = g_new0(Instance, 1);
    instance->seed = model->seed;
    Binding *binding = instance->binding = g_new(Binding, 1);
    *binding = (Binding){.book = book,
                         .model = model,
                         .solution = solution,
                         .whole.graph = graph_new(),
                         .at_point.graph = graph_new(),
                         .ties = g_array_new(false, false, sizeof(Tie)),
                         .monitor = monitor,
                         .trials = solution->trials};
    graph_want_all_branches(binding->whole.graph, true);
    if (!instance_list_variables(instance, error)) {
        return NULL;
    }
    g_autoptr(GError) fault = NULL;
    const bool sound = read_model(instance, &fault);
    const bool stopped = binding_stopped(binding);
    if (fault && !stopped) {
        g_propagate_error(error, g_steal_pointer(&fault));
    }
    if (!sound || stopped) {
        binding_restore(binding);
        binding_merge_trials(binding);
        return NULL;
    }
    binding->monitor = NULL;
    scenario_monitor(binding->scenario, NULL);
    return g_steal_pointer(&instance);
}

static void binding_free(Binding *binding) {
    binding_release(binding);
    g_clear_pointer(&binding->places, g_hash_table_unref);
    arena_clear(&binding->arena);
    arena_clear(&binding->lasting);
    graph_free(binding->whole.graph);
    graph_free(binding->at_point.graph);
    g_array_unref(binding->ties);
    g_free(binding->cells);
    g_free(binding->originals);
    g_free(binding->sides);
    g_free(binding->links);
    g_free(binding->trialled.lefts);
    g_free(binding->trialled.rights);
    g_free(binding->trialled.objectives);
    g_free(binding->row_comparisons);
    g_free(binding->whole.roots);
    g_free(binding->at_point.roots);
    g_free(binding);
}

void instance_free(Instance *instance) {
    if (!instance) {
        return;
    }
    binding_free(instance->binding);
    for (size_t p = 0; p < instance->permutation_count; p++) {
        g_free(instance->permutations[p].variables);
    }
    g_free(instance->permutations);
    g_free(instance->low);
    g_free(instance->high);
    g_free(instance->integer);
    g_free(instance->start);
    g_free(instance->row_low);
    g_free(instance->row_high);
    g_free(instance->row_class);
    g_free(instance);
}

/* Gives NAN for what is no number. */
static Term term_of_value(Value value) {
    return value.kind == VALUE_NUMBER ? term_of(value) : (Term){NAN, value.node};
}

static Term read_row(Binding *binding, size_t row) {
    const size_t index = binding->row_comparisons[row];
    const Term left = term_of_value(binding_left(binding, index));
    if (!binding->links[index].moving) {
        return left;
    }
    Graph *graph = binding->recording ? binding->recording->graph : NULL;
    return term_subtract(graph, left, term_of_value(binding_limit(binding, index)));
}

Term instance_root(Instance *instance, size_t index) {
    Binding *binding = instance->binding;
    if (binding_stopped(binding)) {
        return term_constant(NAN);
    }
    if (index < instance->rows) {
        return read_row(binding, index);
    }
    return instance->sense == 0 ? term_constant(0) : term_of_value(binding_objective(binding));
}

static double read_root(Instance *instance, size_t index) {
    const Term term = instance_root(instance, index);
    const Recording *recording = instance->binding->recording;
    if (recording) {
        recording->roots[index] = graph_with_node(recording->graph, term).node;
    }
    return term.value;
}

static bool read_rows(Instance *instance, double *rows) {
    bool sound = true;
    for (size_t row = 0; row < instance->rows && (sound || instance->binding->recording); row++) {
        const double value = read_root(instance, row);
        sound &= isfinite(value) != 0;
        if (rows) {
            rows[row] = value;
        }
    }
    return sound;
}

static bool read_objective(Instance *instance, double *objective) {
    const double value = read_root(instance, instance->rows);
    if (objective) {
        *objective = instance->sense * value;
    }
    return isfinite(value);
}

static GraphClass root_class(const Binding *binding, size_t index) {
    return binding->graph_is_wrong ? GRAPH_OPAQUE
                                   : graph_class(binding->whole.graph, binding->whole.roots[index]);
}

bool instance_bounds_cross(const Instance *instance) {
    for (size_t i = 0; i < instance->variables; i++) {
        if (instance->low[i] > instance->high[i]) {
            return true;
        }
    }
    return false;
}

unsigned instance_traits(const Instance *instance) {
    const Binding *binding = instance->binding;
    unsigned traits = binding->graph_is_wrong ? NODE_FROZEN : 0;
    for (size_t k = 0; k <= instance->rows; k++) {
        traits |= graph_traits(binding->whole.graph, binding->whole.roots[k]);
    }
    return traits;
}

void instance_classify(Instance *instance) {
    Binding *binding = instance->binding;
    instance->objective_class = root_class(binding, instance->rows);
    instance->class = instance->objective_class;
    for (size_t row = 0; row < instance->rows; row++) {
        instance->row_class[row] = root_class(binding, row);
        instance->class = MAX(instance->class, instance->row_class[row]);
    }
    binding->replayable =
        !(instance_traits(instance) & (NODE_FROZEN | NODE_CIRCULAR)) &&
        (graph_wants_all_branches(binding->whole.graph) || instance->class <= GRAPH_QUADRATIC);
}

bool instance_read(Instance *instance) {
    const bool has_objective = read_objective(instance, NULL);
    const bool has_rows = read_rows(instance, NULL);
    if (!instance->binding->trials) {
        binding_add_ties(instance->binding);
    }
    instance_classify(instance);
    return has_objective && has_rows;
}

bool instance_record(Instance *instance, const double *x) {
    binding_move(instance->binding, x, &instance->binding->whole);
    return instance_read(instance);
}

bool instance_read_replayed(const Instance *instance, double *objective, double *rows) {
    const Recording *whole = &instance->binding->whole;
    bool sound = true;
    for (size_t row = 0; rows && row < instance->rows; row++) {
        rows[row] = whole->graph->values[whole->roots[row]];
        sound &= !isnan(rows[row]);
    }
    if (objective) {
        *objective = instance->sense * whole->graph->values[whole->roots[instance->rows]];
        sound &= !isnan(*objective);
    }
    return sound;
}

static bool calculate(Instance *instance, const double *x, bool with_slopes, double *objective,
                      double *rows) {
    Binding *binding = instance->binding;
    if (binding->replayable) {
        graph_replay(binding->whole.graph, x, with_slopes);
        return instance_read_replayed(instance, objective, rows);
    }
    binding_move(binding, x, with_slopes ? &binding->at_point : NULL);
    return (!objective || read_objective(instance, objective)) &&
           (!rows || read_rows(instance, rows));
}

bool instance_evaluate(Instance *instance, const double *x, double *objective, double *rows) {
    return calculate(instance, x, false, objective, rows);
}

bool instance_differentiate(Instance *instance, const double *x, double *objective, double *rows,
                            double *gradient, Sparse **jacobian) {
    double unasked = 0;
    g_autofree double *unasked_rows = jacobian && !rows ? g_new(double, instance->rows + 1) : NULL;
    if (!calculate(instance, x, true, gradient && !objective ? &unasked : objective,
                   rows ? rows : unasked_rows)) {
        return false;
    }
    const Recording *slopes = binding_slopes(instance->binding);
    if (gradient) {
        graph_gradient(slopes->graph, slopes->roots[instance->rows], gradient);
        for (size_t i = 0; i < instance->variables; i++) {
            gradient[i] *= instance->sense;
        }
    }
    if (jacobian) {
        *jacobian = graph_jacobian(slopes->graph, instance->rows, slopes->roots);
    }
    return true;
}

Sparse *instance_large_terms(Instance *instance, const double *x, const double *sizes) {
    g_autofree double *rows = g_new(double, instance->rows + 1);
    if (!calculate(instance, x, true, NULL, rows)) {
        return NULL;
    }
    const Recording *slopes = binding_slopes(instance->binding);
    return graph_large_terms(slopes->graph, instance->rows, slopes->roots, sizes);
}

/* Residual k is a node times a scale. */
typedef struct Residuals {
    size_t count;
    GraphNode *nodes;
    double *scales, *values;
} Residuals;

static void residuals_clear(Residuals *residuals) {
    g_free(residuals->nodes);
    g_free(residuals->scales);
    g_free(residuals->values);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Residuals, residuals_clear)

/* None unless the recorded objective is a sum of squares. */
static Residuals find_residuals(const Instance *instance, const Recording *recording) {
    const Graph *graph = recording->graph;
    const GraphNode root = recording->roots[instance->rows];
    g_autoptr(Forms) forms = forms_new(graph, FORM_EXACT, 1, &root);
    const Core core = forms_core(forms, root);
    const Form form = forms_get(forms, core.node);
    Residuals found = {form.count, g_new(GraphNode, form.count), g_new(double, form.count),
                       g_new(double, form.count)};
    for (size_t k = 0; k < found.count; k++) {
        const double weight = instance->sense * core.sign * form.weights[k];
        if (graph_kind(graph, form.nodes[k]) != STEP_SQUARE || weight < 0) {
            found.count = 0;
            break;
        }
        const Operands base = graph_operands(graph, form.nodes[k]);
        found.nodes[k] = base.nodes[0];
        found.scales[k] = sqrt(weight);
        found.values[k] = found.scales[k] * base.slopes[0] / 2;
    }
    return found;
}

bool instance_residuals(Instance *instance, const double *x, double *residuals, Sparse **jacobian) {
    if (!calculate(instance, x, true, &(double){0}, NULL)) {
        return false;
    }
    const Recording *slopes = binding_slopes(instance->binding);
    g_auto(Residuals) found = find_residuals(instance, slopes);
    if (found.count != instance->residuals) {
        return false;
    }
    for (size_t k = 0; residuals && k < found.count; k++) {
        residuals[k] = found.values[k];
    }
    if (jacobian) {
        Sparse *matrix = graph_jacobian(slopes->graph, found.count, found.nodes);
        for (size_t k = 0; k < found.count; k++) {
            for (size_t at = matrix->starts[k]; at < matrix->starts[k + 1]; at++) {
                matrix->values[at] *= found.scales[k];
            }
        }
        *jacobian = matrix;
    }
    return true;
}

void instance_count_residuals(Instance *instance) {
    g_auto(Residuals) found = find_residuals(instance, &instance->binding->whole);
    instance->residuals = instance->binding->graph_is_wrong ? 0 : found.count;
}
