/* The global search: ever longer rounds of annealing and evolution, each finished by descent. */
#include "optim/search/global_search.h"

#include "optim/nlp/descent.h"
#include "optim/nlp/linear_rows.h"
#include "optim/search/permutation_bounds.h"

/* The search ends once it has gone without a gain for this many evaluations, times the square of
 * the number of variables, or for one to MOST_IDLE_UNITS of work if that is less. */
static const double IDLE_EVALUATIONS = 4000, MOST_IDLE_UNITS = 12, VARIABLES_PER_UNIT = 8;
static const double FIRST_EVALUATIONS = 100; /* in the first round, for each variable */
/* Rounds grow for hard problems, but several must fit in the stretch that ends the search. */
static const double ROUND_GROWTH = 1.5, LONGEST_ROUND_SHARE = 0.25;
/* The heat of a walk from a good point, in powers of ten. */
static const double COOLEST_START = -2, WARMEST_START = 0;
/* Shares of the objective that round values, and rows that hold exactly, are worth. */
static const double ROUNDING_SLACK = 1e-7, RESTORING_SLACK = 1e-5;
/* Evolution is too slow in more variables. The halvings find a jump to about 12 digits. */
enum { MOST_EVOLVED = 200, EDGE_HALVINGS = 40 };
/* A descent can't be cut short, so a brief search makes none in more variables than this. */
enum { MOST_BRIEFLY_DESCENDED = 20 };
/* A problem is hard if it has this many variables and no round has found its best point again. It
 * is easy once several have, and then gets a share of the usual patience. */
enum { FEWEST_HARD = 20, EASY_REPEATS = 6 };
static const double EASY_SHARE = 0.3;

void search_try(GlobalSearch *search, NlpPoint *point) {
    NlpRun *run = search->run;
    plan_evaluate(&search->plan, run, point);
    point_keep_better(run, search->round_best, point);
    if (run_gains(run, point, search->best)) {
        search->work_at_gain = run->work;
        search->repeats = 0;
    }
    if (point_keep_better(run, search->best, point) && point->feasible) {
        run->best = point->objective;
    }
}

bool search_goes_on(GlobalSearch *search) {
    NlpRun *run = search->run;
    if (search->plan.brief_work > 0 && run->work > search->plan.brief_work) {
        return false;
    }
    return !run_is_settled(run, search->best) && run_goes_on(run);
}

static bool may_descend(const GlobalSearch *search) {
    return search->plan.brief_work == 0 || search->run->problem.variables <= MOST_BRIEFLY_DESCENDED;
}

/* Which variables a descent leaves alone, besides permutations. */
typedef enum Hold { HOLD_NOTHING, HOLD_INTEGERS, HOLD_BOUNDS_TOO } Hold;

static bool is_held(const Nlp *problem, size_t j, double value, Hold hold) {
    return (problem->permutation && problem->permutation[j]) ||
           (hold >= HOLD_INTEGERS && nlp_is_integer(problem, j)) ||
           (hold == HOLD_BOUNDS_TOO && (value <= problem->low[j] || value >= problem->high[j]));
}

/* Descends by the slopes between the jumps. A row that has no slope is left out, as nothing can be
 * learnt about it that way. So the result may be worse, and is not evaluated. */
static void follow_slopes(GlobalSearch *search, NlpPoint *point, Hold hold) {
    NlpRun *run = search->run;
    const Nlp whole = run->problem;
    g_autofree double *gradient = g_new(double, whole.variables);
    g_autoptr(Sparse) jacobian = run_differentiate(run, point, gradient);
    if (!jacobian) {
        return;
    }
    g_autofree double *bounds = g_new(double, 2 * (whole.variables + whole.rows));
    double *limits = bounds + 2 * whole.variables;
    for (size_t j = 0; j < whole.variables; j++) {
        const bool fixed = is_held(&whole, j, point->x[j], hold);
        bounds[j] = fixed ? point->x[j] : whole.low[j];
        bounds[whole.variables + j] = fixed ? point->x[j] : whole.high[j];
    }
    for (size_t i = 0; i < whole.rows; i++) {
        const bool flat = row_steepness(jacobian, i, search->sizes) == 0;
        limits[i] = flat ? -INFINITY : whole.row_low[i];
        limits[whole.rows + i] = flat ? INFINITY : whole.row_high[i];
    }
    run->problem.low = bounds;
    run->problem.high = bounds + whole.variables;
    run->problem.row_low = limits;
    run->problem.row_high = limits + whole.rows;
    run_evaluate(run, point);
    local_descend(run, point);
    run->problem = whole;
}

/* Where the slopes lead past a jump, the best point on the way lies just before it. */
static void polish(GlobalSearch *search, Hold hold) {
    NlpRun *run = search->run;
    const size_t count = run->problem.variables;
    g_autoptr(NlpPoint) far = point_duplicate(run, search->best);
    follow_slopes(search, far, hold);
    search_try(search, far);
    g_autoptr(NlpPoint) middle = point_new(run);
    for (int k = 0; k < EDGE_HALVINGS && point_beats(search->best, far); k++) {
        for (size_t j = 0; j < count; j++) {
            middle->x[j] = (search->best->x[j] + far->x[j]) / 2;
        }
        search_try(search, middle);
        if (point_beats(search->best, middle)) {
            point_copy(run, far, middle);
        }
    }
}

/* Goes where the slopes lead, which for many models is close to the answer. */
static void relax(GlobalSearch *search, NlpPoint *point) {
    search_try(search, point);
    if (search->groups[0].count && may_descend(search) && search_goes_on(search)) {
        follow_slopes(search, point, HOLD_NOTHING);
        search_mend(search, point->x);
        search_try(search, point);
    }
}

static void choose_relaxed(GlobalSearch *search) {
    NlpRun *run = search->run;
    relax(search, search->relaxed);
    if (run->linear->rows && search->plan.brief_work == 0 && !run->problem.permutation &&
        search->continuous_count < search->movable_count && search_goes_on(search)) {
        linear_rows_optimise(run, search->relaxed);
        search_try(search, search->relaxed);
    }
}

static bool suits_evolution(const GlobalSearch *search) {
    const NlpRun *run = search->run;
    const VariableGroup *numbers = &search->groups[0];
    size_t wide = search->continuous_count;
    for (size_t k = 0; k < numbers->count; k++) {
        wide += run->box_high[numbers->members[k]] - run->box_low[numbers->members[k]] > 1;
    }
    return wide && numbers->count <= MOST_EVOLVED;
}

static void take_sizes(GlobalSearch *search) {
    g_free(search->sizes);
    search->sizes = run_sizes(search->run, search->best->x, 0);
    run_measure_variation(search->run, search->best);
}

typedef enum RoundKind { FROM_RELAXED, FROM_RANDOM, EVOLVING, FROM_BEST, ROUND_KINDS } RoundKind;

static void explore(GlobalSearch *search, size_t round, double work) {
    NlpRun *run = search->run;
    const RoundKind kind = (RoundKind)(round % ROUND_KINDS);
    if (kind == EVOLVING && suits_evolution(search)) {
        search_evolve(search, work);
    } else if (kind == FROM_BEST || (kind == FROM_RELAXED && !run->problem.permutation)) {
        search_anneal(search, kind == FROM_BEST ? search->best : search->relaxed,
                      run_magnitude(run, COOLEST_START, WARMEST_START), work);
    } else {
        g_autoptr(NlpPoint) start = point_new(run);
        search_scatter(search, start->x);
        if (round == FROM_RANDOM) {
            relax(search, start);
        } else {
            search_try(search, start);
        }
        search_anneal(search, start, 1, work);
    }
}

static void run_round(GlobalSearch *search, size_t round, double work) {
    take_sizes(search);
    search->projects_first = round % 3 == 1;
    g_autoptr(NlpPoint) before = point_duplicate(search->run, search->best);
    search->round_best->feasible = false;
    search->round_best->violation = INFINITY;
    explore(search, round, work);
    if (round == 0 || run_gains(search->run, search->best, before)) {
        if (search->continuous_count && may_descend(search) && search_goes_on(search)) {
            polish(search, HOLD_BOUNDS_TOO);
            polish(search, HOLD_INTEGERS);
        }
        search_anneal(search, search->best, 0, work / 4);
    } else if (round % ROUND_KINDS != FROM_BEST && round % ROUND_KINDS != FROM_RELAXED) {
        search->repeats += point_matches(search->run, search->round_best, before, ROUNDING_SLACK);
    }
}

static double usual_idle_work(const GlobalSearch *search) {
    const double count = (double)search->movable_count;
    const double cost = search->run->problem.cost;
    const double units = CLAMP(count / VARIABLES_PER_UNIT, 1, MOST_IDLE_UNITS);
    const double work = fmin(IDLE_EVALUATIONS * (count + 3) * count * cost, units * NLP_WORK_UNIT);
    return fmax(work, 4 * FIRST_EVALUATIONS * count * cost) * (search->best->feasible ? 1 : 3);
}

static double idle_work(const GlobalSearch *search) {
    const double usual = usual_idle_work(search);
    if (search->repeats >= EASY_REPEATS) {
        return EASY_SHARE * usual;
    }
    const bool hard = !search->repeats && search->movable_count >= FEWEST_HARD &&
                      search->work_at_gain > EASY_SHARE * usual;
    return hard ? fmax(usual, search->plan.hard_idle_work) : usual;
}

/* Gives up what the best point gains by leaning on the rows' tolerance, unless that is a jump. */
static void restore_rows(GlobalSearch *search) {
    NlpRun *run = search->run;
    g_autoptr(NlpPoint) restored = point_duplicate(run, search->best);
    const Nlp whole = run->problem;
    G_GNUC_UNUSED g_autofree double *bounds = run_hold_integers(run, restored->x);
    local_restore(run, restored);
    run->problem = whole;
    if (point_matches(run, restored, search->best, RESTORING_SLACK)) {
        point_copy(run, search->best, restored);
    }
}

static void list_movable(GlobalSearch *search) {
    const Nlp *problem = &search->run->problem;
    for (size_t j = 0; j < problem->variables; j++) {
        const size_t number = problem->permutation ? problem->permutation[j] : 0;
        if (number ? search->groups[number].count > 1 : problem->low[j] < problem->high[j]) {
            search->movable[search->movable_count++] = j;
            search->continuous_count += !nlp_is_integer(problem, j);
        }
    }
}

void search_globally(NlpRun *run, SearchPlan plan, NlpPoint *point) {
    g_autofree VariableGroup *groups = groups_new(&run->problem);
    g_autofree size_t *movable = g_new(size_t, run->problem.variables);
    g_autoptr(NlpPoint) round_best = point_new(run);
    GlobalSearch search = {
        run, plan, point, .groups = groups, .movable = movable, .round_best = round_best};
    g_autofree Partners *partners =
        g_new0(Partners, run->problem.permutation ? run->problem.variables : 0);
    search.partners = partners;
    list_movable(&search);
    search_round(&search, point->x);
    run_evaluate(run, point);
    run->stage = SEARCH_METHOD;
    g_autoptr(NlpPoint) relaxed = point_duplicate(run, point);
    search.relaxed = relaxed;
    take_sizes(&search);
    choose_relaxed(&search);
    search.work_at_gain = run->work;
    double work = FIRST_EVALUATIONS * (double)search.movable_count * run->problem.cost;
    if (plan.brief_work > 0) {
        work = fmin(work, LONGEST_ROUND_SHARE * plan.brief_work);
    }
    for (size_t round = 0;
         run->work - search.work_at_gain < idle_work(&search) && search_goes_on(&search); round++) {
        run_round(&search, round, work);
        work = fmin(ROUND_GROWTH * work, LONGEST_ROUND_SHARE * idle_work(&search));
    }
    if (search.continuous_count && point->feasible && may_descend(&search)) {
        take_sizes(&search);
        restore_rows(&search);
        run_round_values(run, point, ROUNDING_SLACK);
    }
    g_free(search.sizes);
}

void search_report(NlpRun *run, NlpPoint *point, NlpResult *result) {
    g_autoptr(NlpPoint) further = point_duplicate(run, point);
    result->method = SEARCH_METHOD;
    run_report(run, point, local_meets_pole(run, further) ? OUTCOME_DIVERGED : OUTCOME_FEASIBLE,
               result);
}

void search_by_plan(const Nlp *problem, SearchPlan plan, Monitor *monitor, NlpResult *result) {
    g_auto(Arena) arena = {0};
    const Nlp wider = permutation_bounds_as_rows(problem, &arena);
    g_autoptr(NlpRun) run = run_new(&wider, monitor, result->x);
    if (!search_exhaustively(run, plan, plan.brief_work > 0 ? plan.brief_work : EXHAUSTIVE_WORK,
                             result)) {
        g_autoptr(NlpPoint) best = point_duplicate(run, run->start);
        search_globally(run, plan, best);
        search_report(run, best, result);
    }
}
