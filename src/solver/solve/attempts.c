#include "solver/solve/attempts.h"

#include "base/system/memory.h"
#include "graph/steps.h"
#include "optim/linalg/vector.h"
#include "optim/tolerances.h"
#include "solver/bind/binding.h"
#include "solver/bind/verify.h"
#include "solver/solve/confirm.h"

typedef struct Attempts {
    SolveTask *task;
    Answer *best;
    double bound;
    bool best_in_cells;
    /* Progress goes on to the caller's monitor in terms of the objective cell. */
    Monitor *outer;
    Monitor monitor;
    bool inner_objective; /* the present method minimises something else */
} Attempts;

static bool relay_progress(const Progress *progress, void *data) {
    const Attempts *attempts = data;
    const double sense = attempts->task->instance->sense;
    const double own = attempts->inner_objective ? NAN : 1;
    const double best = fmin(own * progress->best, attempts->best->objective);
    const double bound = fmax(own * progress->bound, attempts->bound);
    monitor_report(attempts->outer,
                   (Progress){progress->stage, progress->done, sense != 0 ? sense * best : NAN,
                              sense != 0 ? sense * bound : NAN});
    return !attempts->outer->cancelled;
}

static bool is_lower(double objective, double other) {
    return objective < other - ROUNDING_TOLERANCE * fabs(other);
}

/* Of points that are equally good, the one with the stronger status is kept. */
static bool replaces(const Answer *answer, const Answer *best, double bound) {
    if (outcome_has_point(best->outcome) && !outcome_has_point(answer->outcome)) {
        return (answer->outcome == OUTCOME_UNBOUNDED || answer->outcome == OUTCOME_DIVERGED) &&
               isnan(bound);
    }
    if (!outcome_has_point(best->outcome) || is_lower(answer->objective, best->objective)) {
        return true;
    }
    const double loss = answer->objective - best->objective;
    return answer->outcome != OUTCOME_FEASIBLE &&
           loss <= MIXED_INTEGER_TOLERANCE * fabs(best->objective);
}

static void take(Attempts *attempts, Answer *answer) {
    Answer *best = attempts->best;
    attempts->bound = fmax(attempts->bound, answer->bound);
    attempts->best_in_cells = replaces(answer, best, attempts->bound);
    if (attempts->best_in_cells) {
        answer_clear(best);
        *best = *answer;
        *answer = (Answer){0};
    }
    if (!outcome_has_point(best->outcome)) {
        return;
    }
    attempts->task->best = best->x;
    const double gap = best->objective - attempts->bound;
    if (gap < -MIXED_INTEGER_TOLERANCE * fabs(attempts->bound) &&
        best->outcome != OUTCOME_OPTIMAL) {
        attempts->bound = NAN; /* the point refutes it */
    } else if (attempts->task->instance->sense == 0 ||
               gap <= ROUNDING_TOLERANCE * fabs(best->objective)) {
        best->outcome = OUTCOME_OPTIMAL;
    }
}

static void note_attempt(Solution *solution, const Method *method, const Answer *answer,
                         double sense, int64_t began) {
    const MethodAttempt attempt = {method->name, answer->outcome,
                                   sense != 0 ? sense * answer->objective : NAN,
                                   seconds_since(began)};
    solution->attempts = g_renew(MethodAttempt, solution->attempts, solution->attempt_count + 1);
    solution->attempts[solution->attempt_count++] = attempt;
}

/* What any method takes: vectors, and copies of the coefficients or the slopes. */
static bool check_memory(const SolveTask *task, GError **error) {
    enum { BYTES_PER_LINE = 400, BYTES_PER_ENTRY = 48, BYTES_PER_NODE = 32 };
    const Formulation *smooth = task->translation.smooth;
    const Program *program = task->translation.program;
    const Graph *graph = task->instance->binding->whole.graph;
    const size_t lines = smooth ? smooth->variables + smooth->rows
                                : task->instance->variables + task->instance->rows;
    const size_t entries = program ? sparse_count(program->rows) : graph->operand_count;
    return memory_check(lines * BYTES_PER_LINE + entries * BYTES_PER_ENTRY +
                            graph->count * BYTES_PER_NODE,
                        "solving the model", error);
}

static bool attempt(Attempts *attempts, const Method *method, GError **error) {
    SolveTask *task = attempts->task;
    Binding *binding = task->instance->binding;
    const int64_t began = g_get_monotonic_time();
    const double before = attempts->best->objective;
    if (!check_memory(task, error)) {
        return false;
    }
    g_auto(Answer) answer = task_answer(task);
    attempts->inner_objective = method->by_translation && task->inner_objective;
    method->run(task, method->effort, &answer);
    /* A branch that the start didn't take may need a formula that can't be calculated. */
    if (!memory_check(0, "solving the model", error) || !binding_check_blocked(binding, error)) {
        return false;
    }
    confirm_answer(task, method, &answer);
    if (!g_str_equal(answer.method, NO_METHOD)) {
        note_attempt(binding->solution, method, &answer, task->instance->sense, began);
    }
    take(attempts, &answer);
    const double after = attempts->best->objective;
    if (task->translation.rewriting.unbounded && !task->inner_objective && !isnan(after) &&
        !(after >= before) && attempts->best->outcome != OUTCOME_OPTIMAL) {
        task_cut_off(task, after + MIXED_INTEGER_TOLERANCE * fabs(after));
    }
    return true;
}

static bool is_settled(const Attempts *attempts) {
    const Answer *best = attempts->best;
    if (best->outcome == OUTCOME_FEASIBLE || best->outcome == OUTCOME_LOCAL) {
        return best->objective - attempts->bound <=
               attempts->task->settings.gap * fabs(best->objective);
    }
    return best->outcome != OUTCOME_NOT_FOUND;
}

static bool is_wanted(const Attempts *attempts, const Method *method) {
    const SolveTask *task = attempts->task;
    if (!method_takes(method, task)) {
        return false;
    }
    if (task->settings.method) {
        return method->effort == EFFORT_FULL && g_str_equal(method->name, task->settings.method);
    }
    const bool seeks_proof = method->proves && !(task->settings.flags & SOLVE_LOCALLY);
    return (seeks_proof || attempts->best->outcome != OUTCOME_LOCAL) &&
           (!method->suits || method->suits(task));
}

/* A search that was cut short must not replace a better point that the cells held. */
static void fall_back_on_start(Attempts *attempts) {
    Instance *instance = attempts->task->instance;
    const Answer *best = attempts->best;
    const double original = instance->sense * instance->binding->solution->original_objective;
    if (best->outcome == OUTCOME_NOT_FOUND ||
        (best->outcome == OUTCOME_FEASIBLE && !is_lower(best->objective, original))) {
        g_auto(Answer) start = answer_new(instance->variables, instance->rows);
        start.method = best->method;
        start.outcome = OUTCOME_FEASIBLE;
        vector_copy(start.x, instance->start, instance->variables);
        confirm_answer(attempts->task, &(Method){0}, &start);
        attempts->best_in_cells = false;
        if (outcome_has_point(start.outcome)) {
            take(attempts, &start);
        }
    }
}

static bool attempt_all(Attempts *attempts, GError **error) {
    SolveTask *task = attempts->task;
    Answer *best = attempts->best;
    /* With no time left, the linear rows may still give a point. */
    for (const Method *method = METHODS; method->name && !is_settled(attempts);) {
        const bool has_time =
            !monitor_stopped(task->monitor) || (method->effort == EFFORT_BRIEF && !method->needs);
        const unsigned traits = task->traits;
        if (has_time && is_wanted(attempts, method) && !attempt(attempts, method, error)) {
            return false;
        }
        /* A cutoff may settle every condition, and leave a task for an earlier method. */
        method = traits & ~task->traits & TASK_INTEGERS ? METHODS : method + 1;
    }
    fall_back_on_start(attempts);
    const bool lost = best->outcome == OUTCOME_NOT_FOUND;
    if ((lost || outcome_has_point(best->outcome)) && (lost || !attempts->best_in_cells)) {
        const bool holds = verify_typed_point(task->instance, best->x);
        best->outcome = !holds ? OUTCOME_NOT_FOUND : lost ? OUTCOME_FEASIBLE : best->outcome;
    }
    best->bound = attempts->bound;
    return true;
}

bool attempt_methods(SolveTask *task, Answer *best, GError **error) {
    const Instance *instance = task->instance;
    Attempts attempts = {task, best, NAN, .outer = task->monitor};
    if (!check_memory(task, error)) {
        return false;
    }
    *best = answer_new(instance->variables, instance->rows);
    vector_copy(best->x, instance->start, instance->variables);
    if (instance_bounds_cross(instance)) {
        best->outcome = OUTCOME_INFEASIBLE;
        return true;
    }
    if (task->settings.method && !method_check_name(task->settings.method, task, error)) {
        return false;
    }
    if (task->traits & TASK_QUADRATIC && !qp_check_memory(&task->translation.program->qp, error)) {
        return false;
    }
    if (attempts.outer) {
        attempts.monitor = (Monitor){relay_progress, &attempts, attempts.outer->deadline,
                                     .cancelled = attempts.outer->cancelled};
    }
    task->monitor = &attempts.monitor;
    const bool sound = attempt_all(&attempts, error);
    task->monitor = attempts.outer;
    return sound;
}
