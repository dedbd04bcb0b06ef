/* Reads a model, has it solved, and puts the answer in terms of the cells. */
#include "solver/solve/solve.h"

#include "base/system/limits.h"
#include "base/system/memory.h"
#include "graph/forms.h"
#include "sheet/recalc/calculate.h"
#include "solver/bind/binding.h"
#include "solver/bind/verify.h"
#include "solver/engines/engine.h"
#include "solver/engines/export.h"
#include "solver/explain/conflict.h"
#include "solver/explain/limits_report.h"
#include "solver/explain/reason.h"
#include "solver/solve/attempts.h"

/* How much the objective cell moves for each unit of what the program minimised. */
static double outer_slope(Instance *instance, const double *x) {
    g_autofree double *gradient = g_new(double, instance->variables);
    instance_differentiate(instance, x, NULL, NULL, gradient, NULL);
    const Recording *slopes = binding_slopes(instance->binding);
    const GraphNode root = slopes->roots[instance->rows];
    g_autoptr(Forms) forms = forms_new(slopes->graph, FORM_EXACT, 1, &root);
    return fabs(forms_core(forms, root).slope);
}

static double relative_gap(double objective, double bound) {
    return objective == bound ? 0
                              : fabs(objective - bound) / fabs(objective != 0 ? objective : bound);
}

static void accept_point(const SolveTask *task, const Answer *answer) {
    Instance *instance = task->instance;
    Solution *solution = instance->binding->solution;
    if (answer->has_multipliers && instance->sense != 0) {
        const bool inner = task->inner_objective && answer->by_translation;
        verify_prices(instance, answer, inner ? outer_slope(instance, answer->x) : 1);
    }
    if (task->settings.flags & SOLVE_SENSITIVITY) {
        reach_find(instance, answer->x, task->monitor);
    }
    if (instance->sense != 0 && !solution->random) {
        const bool proved = solution->outcome == OUTCOME_OPTIMAL;
        solution->bound = proved ? solution->objective : instance->sense * answer->bound;
        solution->gap = relative_gap(solution->objective, solution->bound);
    }
    if (solution->trials && task->settings.flags & SOLVE_TRY_FRESH) {
        binding_try_fresh_trials(instance->binding, answer->x, task->monitor);
    }
    binding_release(instance->binding);
}

/* What holds for one draw of random numbers may fail for the next. */
static Outcome final_outcome(const Instance *instance, Outcome outcome) {
    if (instance->binding->solution->random) {
        return outcome_has_point(outcome) ? OUTCOME_FEASIBLE : OUTCOME_NOT_FOUND;
    }
    return outcome_has_point(outcome) && instance->sense == 0 ? OUTCOME_OPTIMAL : outcome;
}

static void explain_failure(const SolveTask *task, const Answer *answer) {
    Instance *instance = task->instance;
    Solution *solution = instance->binding->solution;
    const bool smallest = solution->outcome == OUTCOME_INFEASIBLE &&
                          task->settings.flags & SOLVE_EXPLAIN &&
                          conflict_mark(instance, task->monitor);
    for (size_t i = 0; i < instance->variables; i++) {
        solution->variables[i].value = solution->variables[i].original;
        solution->variables[i].runaway = answer->ray[i];
    }
    solution->message = reason_for_failure(instance, smallest, monitor_stopped(task->monitor));
    solution->objective = NAN;
    binding_restore(instance->binding);
}

/* What the report and its sheets will take. It is asked for while the cells can still be put back.
 */
static size_t results_size(const Solution *solution, unsigned flags) {
    enum { BYTES_PER_VARIABLE = 300, BYTES_PER_CONSTRAINT = 1200, BYTES_PER_SHEET_ROW = 600 };
    enum { SHEETS = 3 };
    size_t constraints = 0;
    for (size_t k = 0; k < solution->comparison_count; k++) {
        const Comparison *comparison = &solution->comparisons[k];
        constraints += !comparison->is_bound || comparison->conflicts;
    }
    const size_t rows =
        SHEETS * solution->variable_count + solution->comparison_count + constraints;
    return (flags & SOLVE_EXPLAIN
                ? solution->variable_count * BYTES_PER_VARIABLE + constraints * BYTES_PER_CONSTRAINT
                : 0) +
           (flags & SOLVE_SENSITIVITY ? rows * BYTES_PER_SHEET_ROW : 0);
}

static void solve_instance(Instance *instance, SolveSettings settings, Monitor *monitor,
                           GError **error) {
    Solution *solution = instance->binding->solution;
    g_auto(SolveTask) task = task_new(instance, settings, monitor);
    g_auto(Answer) answer = {0};
    if ((settings.export_path && !export_task(&task, settings.export_path, error)) ||
        !attempt_methods(&task, &answer, error) || !memory_check(0, "solving the model", error)) {
        binding_restore(instance->binding);
        return;
    }
    solution->has_integers = instance->integer_count > 0;
    solution->random = solution->trials ? NULL : binding_find_random(instance->binding);
    solution->outcome = final_outcome(instance, answer.outcome);
    solution->method = answer.method;
    solution->reason = reason_for_class(&task);
    const bool unproved = answer.outcome == OUTCOME_FEASIBLE || answer.outcome == OUTCOME_LOCAL ||
                          answer.outcome == OUTCOME_NOT_FOUND;
    if (unproved && !settings.method &&
        !(answer.objective - answer.bound <= settings.gap * fabs(answer.objective))) {
        solution->advice = engine_advice(&task);
    }
    if (outcome_has_point(solution->outcome)) {
        accept_point(&task, &answer);
    } else {
        explain_failure(&task, &answer);
    }
    binding_merge_trials(instance->binding);
    if (!memory_check(results_size(solution, settings.flags), "reporting the answer", error)) {
        binding_restore(instance->binding);
    }
}

static void explain_unread(Solution *solution) {
    solution->class = CLASS_UNKNOWN;
    solution->method = "none";
    solution->reason = g_strdup("the formulas were not all read");
    solution->message =
        g_strdup("the solve was stopped while the model's formulas were being read");
}

Solution *model_solve(const Model *model, Book *book, SolveSettings settings, Monitor *monitor,
                      GError **error) {
    book_calculate(book, NULL);
    const int64_t began = g_get_monotonic_time();
    const Value original = model->has_objective && !settings.trials
                               ? book_value(book, model->objective)
                               : value_blank();
    g_autoptr(Solution) solution = g_new(Solution, 1);
    *solution =
        (Solution){.original_objective = original.kind == VALUE_NUMBER ? original.number : NAN,
                   .objective = NAN,
                   .bound = NAN,
                   .gap = NAN,
                   .max_violation = NAN,
                   .trials = settings.trials};
    g_autoptr(GError) fault = NULL;
    if (!settings.own_method ||
        !settings.own_method(model, book, &settings, monitor, solution, &fault)) {
        Instance *instance = instance_new(model, book, solution, monitor, &fault);
        solution->extract_seconds = seconds_since(began);
        if (instance) {
            solve_instance(instance, settings, monitor, &fault);
        } else if (!fault) {
            explain_unread(solution);
        }
        instance_free(instance);
    }
    book_calculate(book, NULL);
    solution->solve_seconds = seconds_since(began) - solution->extract_seconds;
    if (fault) {
        g_propagate_error(error, g_steal_pointer(&fault));
        return NULL;
    }
    return g_steal_pointer(&solution);
}

bool settings_from_options(const Options *options, SolveSettings *settings, GError **error) {
    settings->method = options_text(options, "method");
    settings->export_path = options_text(options, "export");
    int64_t trials = 0;
    if (!options_integer(options, "trials", 1, LIMIT_TRIALS, &trials, error)) {
        return false;
    }
    settings->trials = (size_t)trials;
    return (!settings->export_path || export_check_path(settings->export_path, error)) &&
           options_positive(options, "time-limit", &settings->seconds, error) &&
           options_number(options, "gap", &settings->gap, error) &&
           ((settings->gap >= 0 && settings->gap < 1) ||
            fail(error, FAILURE_USAGE, "--gap is a share from 0 to below 1, such as 0.01 for 1%%"));
}
