#include "solver/methods/task.h"

#include "graph/forms.h"
#include "graph/steps.h"
#include "solver/bind/binding.h"
#include "solver/rewrite/hinges.h"

/* With more integers than this, from the same few formulas in every trial, branching proves nothing
 * and only takes the time that a search needs. */
enum { MOST_TRIAL_INTEGERS = 1000 };
enum { ANALYSIS_BYTES = 80 }; /* for each node */

static unsigned traits_of(const SolveTask *task) {
    const Instance *instance = task->instance;
    const Translation *translation = &task->translation;
    const size_t integers =
        translation->smooth ? formulation_integers(translation->smooth) : instance->integer_count;
    unsigned traits = (translation->smooth ? TASK_ALGEBRAIC : 0U) |
                      (integers ? TASK_INTEGERS : 0U) |
                      (integers > instance->integer_count ||
                               (translation->smooth &&
                                translation->rewriting.kinds & (REWROTE_TABLES | REWROTE_PRODUCTS))
                           ? TASK_ADDED_INTEGERS
                           : 0U);
    if (translation_is_convex(translation)) {
        traits |= translation->program->curved ? TASK_QUADRATIC : TASK_LINEAR;
    }
    if (instance->class <= GRAPH_SMOOTH && !instance->permutation_count) {
        traits |= TASK_SMOOTH;
    }
    if (instance->has_target && instance->variables == 1 && !instance->integer_count) {
        traits |= TASK_GOAL_SEEK;
    }
    return traits | (task->curvatures ? TASK_CONVEX : 0U);
}

/* What the model is as it is written, except that a program says how it can be solved. */
static ModelClass class_of(const SolveTask *task) {
    const Instance *instance = task->instance;
    const Translation *translation = &task->translation;
    const bool is_program = translation_is_convex(translation);
    if (!(task->traits & TASK_SMOOTH)) {
        return is_program ? CLASS_PIECEWISE : CLASS_NONSMOOTH;
    }
    if (task->inner_objective && !(translation->rewriting.kinds & ~(unsigned)REWROTE_SUMS)) {
        return translation->program->curved ? CLASS_QUADRATIC : CLASS_LINEAR;
    }
    bool linear_rows = true;
    for (size_t row = 0; row < instance->rows; row++) {
        linear_rows &= instance->row_class[row] <= GRAPH_LINEAR;
    }
    if (linear_rows && instance->class <= GRAPH_QUADRATIC) {
        const bool cancels =
            is_program && !translation->program->curved && !translation->rewriting.result;
        return instance->class == GRAPH_QUADRATIC && !cancels ? CLASS_QUADRATIC : CLASS_LINEAR;
    }
    return instance->residuals && !instance->rows ? CLASS_LEAST_SQUARES : CLASS_NONLINEAR;
}

/* Returns whether that made it a program. */
static bool translate_inner(SolveTask *task) {
    g_autoptr(Formulation) inner = formulation_new(task->instance, GRAPH_OPAQUE);
    if (formulation_traits(inner) & NODE_CIRCULAR || !formulation_take_inner_objective(inner)) {
        return false;
    }
    task->translation = translation_new(inner, INFINITY, task->monitor);
    if (!translation_is_convex(&task->translation)) {
        translation_clear(&task->translation);
        return false;
    }
    formulation_free(task->formulation);
    task->formulation = g_steal_pointer(&inner);
    return true;
}

static size_t count_jumps(const Formulation *formulation) {
    const Graph *graph = formulation->graph;
    g_autofree bool *needed = graph_needed(graph, formulation->rows + 1, formulation->roots);
    size_t count = 0;
    for (GraphNode node = 1; node < graph->count; node++) {
        const StepKind kind = graph_kind(graph, node);
        count += needed[node] && (kind == STEP_CHOICE || kind == STEP_COMPARISON ||
                                  kind == STEP_WHOLE || kind == STEP_TABLE);
    }
    return count;
}

static void translate_trials(SolveTask *task) {
    const bool forced = task->settings.export_path ||
                        (task->settings.method && !g_str_equal(task->settings.method, "search"));
    if (task->instance->class >= GRAPH_KINKED) {
        formulation_merge_hinges(task->formulation);
    }
    if (!forced && count_jumps(task->formulation) > MOST_TRIAL_INTEGERS) {
        return;
    }
    task->translation = translation_new(task->formulation, INFINITY, task->monitor);
    const Formulation *smooth = task->translation.smooth;
    if (!forced && smooth &&
        formulation_integers(smooth) > task->instance->integer_count + MOST_TRIAL_INTEGERS) {
        translation_clear(&task->translation);
    }
}

static void translate(SolveTask *task) {
    task->formulation = formulation_new(task->instance, GRAPH_OPAQUE);
    if (formulation_traits(task->formulation) & NODE_FROZEN) {
        g_clear_pointer(&task->formulation, formulation_free);
        return;
    }
    task->inner_objective =
        task->instance->objective_class >= GRAPH_SMOOTH && translate_inner(task);
    if (task->inner_objective) {
        return;
    }
    if (task->instance->binding->trials) {
        translate_trials(task);
    } else {
        task->translation = translation_new(task->formulation, INFINITY, task->monitor);
    }
}

static void find_curvatures(SolveTask *task) {
    if (task->formulation && task->instance->sense != 0 &&
        (task->traits & (TASK_SMOOTH | TASK_INTEGERS)) == TASK_SMOOTH &&
        !(instance_traits(task->instance) & NODE_CIRCULAR)) {
        task->curvatures = curvatures_for_proof(task->instance, task->formulation);
        task->traits = traits_of(task);
    }
}

SolveTask task_new(Instance *instance, SolveSettings settings, Monitor *monitor) {
    Binding *binding = instance->binding;
    const int64_t began = g_get_monotonic_time();
    SolveTask task = {instance, settings, .monitor = monitor};
    const bool whole =
        graph_wants_all_branches(binding->whole.graph) || instance->class < GRAPH_OPAQUE;
    if (whole && !(instance_traits(instance) & NODE_FROZEN) && !instance_bounds_cross(instance)) {
        translate(&task);
    }
    task.traits = traits_of(&task);
    if (!(task.traits & (TASK_LINEAR | TASK_QUADRATIC))) {
        if (!graph_work_fits(binding->whole.graph, ANALYSIS_BYTES, 0, "analysing the model")) {
            return task;
        }
        instance_count_residuals(instance);
        find_curvatures(&task);
    } else if (task.translation.program && !task.translation.rewriting.result) {
        binding->coefficients = task.translation.program->rows;
    }
    binding->solution->class = class_of(&task);
    binding->solution->extract_seconds += seconds_since(began);
    return task;
}

void task_clear(SolveTask *task) {
    task->instance->binding->coefficients = NULL;
    translation_clear(&task->translation);
    formulation_free(task->formulation);
    g_free(task->curvatures);
}

void task_prove(const SolveTask *task, Answer *answer) {
    if (answer->outcome == OUTCOME_LOCAL && task->curvatures &&
        is_global_minimum(task->formulation, task->curvatures, answer)) {
        answer->outcome = OUTCOME_OPTIMAL;
    }
}

void task_cut_off(SolveTask *task, double objective) {
    Translation tighter = translation_new(task->formulation, objective, task->monitor);
    if (tighter.smooth) {
        translation_clear(&task->translation);
        task->translation = tighter;
        task->traits = traits_of(task);
    } else {
        translation_clear(&tighter);
    }
}

Answer task_answer(const SolveTask *task) {
    const Formulation *smooth = task->translation.smooth;
    return smooth ? answer_new(smooth->variables, smooth->rows)
                  : answer_new(task->instance->variables, task->instance->rows);
}
