/* Joins the nonlinear methods, the global search and Goal Seek to the cells. */
#include "graph/partial_replay.h"
#include "graph/steps.h"
#include "optim/feasibility.h"
#include "optim/root.h"
#include "optim/search/search_plan.h"
#include "solver/bind/binding.h"
#include "solver/bind/verify.h"
#include "solver/methods/discrete.h"
#include "solver/rewrite/row_scales.h"

#include <math.h>

/* Calculating a node costs as much as this many additions in a sum. */
static const double NODE_COST = 3, OPERAND_COST = 0.5;
/* Calculating the cells takes this many times as long as replaying their graph. */
static const double CELL_SLOWNESS = 10;
/* Of a direction that runs away, entries below this share of the largest are left out. */
static const double RAY_SHARE = 1e-6;
/* Rounding error at the typed point may be this many times that at the zero which was found. */
static const double MISS_FACTOR = 100;
/* Variables that Goal Seek tries in turn, and searches repeated with tighter rows. */
enum { MOST_SOUGHT = 16, MOST_RESCALINGS = 3 };
enum { MOST_EXHAUSTED = 30 }; /* more variables have too many points, even if they are binary */

/* In seconds of counted work: a brief search, and the longest exhaustive ones. */
static const double BRIEF_SECONDS = 0.02, BRIEF_EXHAUSTION = 0.1, FULL_EXHAUSTION = 10;
/* Shares of the time limit: for an exhaustive search, and for a hard problem to go without a gain.
 */
static const double EXHAUSTION_SHARE = 0.5, IDLE_SHARE = 0.25;
static const double ORDERING_SHARE = 0.6; /* the most for a tour or an assignment */
/* A limit is taken as this if there is none, and as at most the other. */
static const double USUAL_SECONDS = 30, MOST_SECONDS = 3600;

typedef enum SearchKind {
    SEARCH_ONE_DESCENT,
    SEARCH_DESCENTS,
    SEARCH_GLOBAL,
    SEARCH_EXHAUSTIVE
} SearchKind;

typedef struct Search {
    Instance *instance;
    Monitor *monitor;
    RowScales scales;
    double cost; /* of one evaluation */
    SearchKind kind;
    SearchPlan plan;
    double exhaustive_work;
    PartialReplay *replay; /* NULL if each point is calculated in full */
    double saved_work;     /* by the last partial replay */
} Search;

static bool replay_partly(Search *search, const double *x, double *objective, double *rows) {
    const Instance *instance = search->instance;
    const ReplayWork work = partial_replay_move(search->replay, x);
    search->saved_work =
        search->cost - NODE_COST * (double)work.nodes - OPERAND_COST * (double)work.operands;
    bool sound = true;
    for (size_t row = 0; rows && row < instance->rows; row++) {
        rows[row] = partial_replay_root(search->replay, row);
        sound &= !isnan(rows[row]);
    }
    if (objective) {
        *objective = instance->sense * partial_replay_root(search->replay, instance->rows);
        sound &= !isnan(*objective);
    }
    return sound;
}

static bool evaluate(void *data, const double *x, double *objective, double *rows) {
    Search *search = data;
    if (search->replay ? !replay_partly(search, x, objective, rows)
                       : !instance_evaluate(search->instance, x, objective, rows)) {
        return false;
    }
    if (rows) {
        row_scales_apply(&search->scales, rows);
    }
    return true;
}

static bool differentiate(void *data, const double *x, double *objective, double *rows,
                          double *gradient, Sparse **jacobian) {
    const Search *search = data;
    if (!instance_differentiate(search->instance, x, objective, rows, gradient, jacobian)) {
        return false;
    }
    if (rows) {
        row_scales_apply(&search->scales, rows);
    }
    if (jacobian) {
        row_scales_apply_slopes(&search->scales, *jacobian);
    }
    return true;
}

static bool fit(void *data, const double *x, double *residuals, Sparse **jacobian) {
    return instance_residuals(((Search *)data)->instance, x, residuals, jacobian);
}

typedef struct GoalSeek {
    Search *search;
    double *x, *rows;
    size_t variable;
} GoalSeek;

/* How far the objective cell is from its target; undefined where a constraint doesn't hold. */
static double miss_of_target(double value, void *data) {
    const GoalSeek *seek = data;
    const RowScales *scales = &seek->search->scales;
    const size_t last = scales->count - 1;
    seek->x[seek->variable] = value;
    if (!monitor_report(seek->search->monitor, (Progress){"goal seek", NAN, NAN, NAN}) ||
        !evaluate(seek->search, seek->x, NULL, seek->rows)) {
        return NAN;
    }
    for (size_t row = 0; row < last; row++) {
        const double got = seek->rows[row];
        if (fabs(got - CLAMP(got, scales->low[row], scales->high[row])) > FEASIBILITY_TOLERANCE) {
            return NAN;
        }
    }
    return seek->rows[last] * scales->sizes[last];
}

/* Tries to hit the target exactly by changing one of the variables of the answer's point. */
static bool seek_goal(Search *search, Answer *answer) {
    Instance *instance = search->instance;
    const size_t last = instance->rows - 1;
    g_autofree double *x = g_memdup2(answer->x, instance->variables * sizeof *x);
    g_autofree double *rows = g_new(double, instance->rows);
    GoalSeek seek = {search, x, rows, 0};
    const double tolerance = FEASIBILITY_TOLERANCE * fabs(instance->row_low[last]);
    for (size_t j = 0, tried = 0; j < instance->variables && tried < MOST_SOUGHT; j++) {
        if (instance->integer[j]) {
            continue;
        }
        tried++;
        seek.variable = j;
        const Equation equation = {miss_of_target, &seek, instance->low[j], instance->high[j],
                                   tolerance};
        if (root_find(&equation, &answer->x[j])) {
            /* The zero lies between two doubles, and between two numbers of 15 digits. */
            const double miss = fabs(miss_of_target(answer->x[j], &seek));
            instance->binding->links[instance->binding->row_comparisons[last]].resolution =
                fmax(root_resolution(&equation, answer->x[j]), MISS_FACTOR * miss);
            answer->outcome = OUTCOME_OPTIMAL;
            return true;
        }
        x[j] = answer->x[j];
    }
    return false;
}

static size_t *permutation_numbers(const Instance *instance) {
    size_t *numbers = instance->permutation_count ? g_new0(size_t, instance->variables) : NULL;
    for (size_t k = 0; k < instance->permutation_count; k++) {
        for (size_t member = 0; member < instance->permutations[k].count; member++) {
            numbers[instance->permutations[k].variables[member]] = k + 1;
        }
    }
    return numbers;
}

static void write_ray(const Instance *instance, Answer *answer) {
    double largest = 0;
    for (size_t j = 0; j < instance->variables; j++) {
        largest = fmax(largest, fabs(answer->x[j] - instance->start[j]));
    }
    for (size_t j = 0; j < instance->variables; j++) {
        const double share = (answer->x[j] - instance->start[j]) / largest;
        answer->ray[j] = fabs(share) > RAY_SHARE ? share : 0;
    }
}

static void optimise(Search *search, Answer *answer) {
    const Instance *instance = search->instance;
    g_autofree size_t *permutation = permutation_numbers(instance);
    g_autofree bool *row_linear = g_new(bool, instance->rows);
    for (size_t row = 0; row < instance->rows; row++) {
        row_linear[row] = instance->row_class[row] <= GRAPH_LINEAR;
    }
    const Nlp problem = {.variables = instance->variables,
                         .rows = instance->rows,
                         .low = instance->low,
                         .high = instance->high,
                         .row_low = search->scales.low,
                         .row_high = search->scales.high,
                         .integer = instance->integer,
                         .row_linear = row_linear,
                         .permutation = permutation,
                         .has_objective =
                             instance->sense != 0 && instance->objective_class != GRAPH_CONSTANT,
                         .residuals = instance->residuals,
                         .cost = search->cost,
                         .seed = instance->seed,
                         .evaluate = evaluate,
                         .differentiate = differentiate,
                         .fit = fit,
                         .data = search};
    NlpResult result = {.x = answer->x,
                        .row_multipliers = answer->row_multipliers,
                        .bound_multipliers = answer->bound_multipliers};
    if (search->kind == SEARCH_ONE_DESCENT) {
        nlp_polish(&problem, search->monitor, &result);
    } else if (search->kind == SEARCH_DESCENTS) {
        nlp_solve(&problem, search->monitor, &result);
    } else if (search->kind == SEARCH_GLOBAL) {
        search_by_plan(&problem, search->plan, search->monitor, &result);
    } else if (!search_every_point(&problem, search->plan, search->exhaustive_work, search->monitor,
                                   &result)) {
        return;
    }
    answer->outcome = result.outcome;
    answer->method = result.method;
    answer->has_multipliers = result.has_multipliers;
}

static void search_once(Search *search, Answer *answer) {
    const Instance *instance = search->instance;
    optimise(search, answer);
    /* A search stops as soon as it is within the tolerance, which leaves the last digits wrong. */
    if (instance->has_target &&
        (instance->class > GRAPH_SMOOTH || !outcome_has_point(answer->outcome))) {
        seek_goal(search, answer);
    }
}

static Search search_new(const SolveTask *task, Arena *arena) {
    Instance *instance = task->instance;
    const Graph *graph = instance->binding->whole.graph;
    const double cost =
        NODE_COST * (double)graph->count + OPERAND_COST * (double)graph->operand_count;
    return (Search){instance, task->monitor, row_scales_new(instance, arena), .cost = cost};
}

void method_goal_seek(SolveTask *task, Effort effort G_GNUC_UNUSED, Answer *answer) {
    g_auto(Arena) arena = {0};
    Search search = search_new(task, &arena);
    vector_copy(answer->x, task->instance->start, task->instance->variables);
    answer->method = "goal seek";
    seek_goal(&search, answer);
}

static double seconds_given(const SolveTask *task) {
    return task->settings.seconds > 0 ? fmin(task->settings.seconds, MOST_SECONDS) : USUAL_SECONDS;
}

static void plan_work(Search *search, const SolveTask *task, Effort effort) {
    const double seconds = seconds_given(task);
    const double exhaustion = effort == EFFORT_BRIEF ? BRIEF_EXHAUSTION : FULL_EXHAUSTION;
    search->exhaustive_work = SEARCH_WORK_PER_SECOND * fmin(exhaustion, EXHAUSTION_SHARE * seconds);
    search->plan.brief_work = effort == EFFORT_BRIEF ? SEARCH_WORK_PER_SECOND * BRIEF_SECONDS : 0;
    search->plan.hard_idle_work = SEARCH_WORK_PER_SECOND * IDLE_SHARE * seconds;
    if (search->replay) {
        search->plan.saved_work = &search->saved_work;
    } else {
        search->exhaustive_work /= CELL_SLOWNESS;
        search->plan.brief_work /= CELL_SLOWNESS;
        search->plan.hard_idle_work /= CELL_SLOWNESS;
    }
}

/* Otherwise the best order without the rows may still be a good start. */
static bool settle_order(Search *search, const SolveTask *task, Answer *answer) {
    Instance *instance = task->instance;
    const double work = search->plan.brief_work > 0
                            ? search->plan.brief_work
                            : SEARCH_WORK_PER_SECOND * ORDERING_SHARE * seconds_given(task);
    const Outcome outcome = improve_order(task, work, answer);
    if (outcome_has_point(outcome) && verify_point(instance, answer->x)) {
        answer->outcome = outcome;
        return true;
    }
    return false;
}

/* Starts from the answer's point. */
static void run(const SolveTask *task, SearchKind kind, Effort effort, Answer *answer) {
    Instance *instance = task->instance;
    Monitor *monitor = task->monitor;
    g_auto(Arena) arena = {0};
    Search search = search_new(task, &arena);
    const Binding *binding = instance->binding;
    g_autoptr(PartialReplay) replay = NULL;
    if (kind > SEARCH_DESCENTS && binding->replayable) {
        replay = partial_replay_new(binding->whole.graph, instance->rows + 1, binding->whole.roots);
    }
    search.kind = kind;
    search.replay = replay;
    plan_work(&search, task, effort);
    if (kind == SEARCH_GLOBAL && settle_order(&search, task, answer)) {
        return;
    }
    search_once(&search, answer);
    /* A row's terms may be far smaller at the answer than they were at the start. */
    for (int k = 0; k < MOST_RESCALINGS && instance->rows && outcome_has_point(answer->outcome) &&
                    !monitor_stopped(monitor) && !verify_point(instance, answer->x) &&
                    row_scales_tighten(&search.scales, instance);
         k++) {
        search_once(&search, answer);
    }
    for (size_t row = 0; row < instance->rows; row++) {
        answer->row_multipliers[row] /= search.scales.sizes[row];
    }
    if (answer->outcome == OUTCOME_DIVERGED) {
        write_ray(instance, answer);
    }
    task_prove(task, answer);
}

void method_descend(SolveTask *task, Effort effort, Answer *answer) {
    vector_copy(answer->x, task->instance->start, task->instance->variables);
    run(task, effort == EFFORT_BRIEF ? SEARCH_ONE_DESCENT : SEARCH_DESCENTS, effort, answer);
}

void method_finish(SolveTask *task, Answer *answer) {
    run(task, SEARCH_ONE_DESCENT, EFFORT_FULL, answer);
}

static void start_from_best(const SolveTask *task, Answer *answer) {
    vector_copy(answer->x, task->best ? task->best : task->instance->start,
                task->instance->variables);
}

void method_search(SolveTask *task, Effort effort, Answer *answer) {
    start_from_best(task, answer);
    run(task, SEARCH_GLOBAL, effort, answer);
}

void method_exhaust(SolveTask *task, Effort effort, Answer *answer) {
    const Instance *instance = task->instance;
    size_t movable = 0;
    for (size_t j = 0; j < instance->variables; j++) {
        if (instance->low[j] < instance->high[j] &&
            (!instance->integer[j] || ++movable > MOST_EXHAUSTED)) {
            return;
        }
    }
    start_from_best(task, answer);
    run(task, SEARCH_EXHAUSTIVE, effort, answer);
}
