/* What may be claimed of the point that a run ends at. A level slope isn't enough: saddles, maxima
 * and plateaus have one too, and beside a pole a bound seems to hold the point. */
#include "optim/linalg/vector.h"
#include "optim/nlp/descent.h"

/* Distances are shares of the variables' sizes: from one that leaves a saddle to the last digit. */
static const double NEIGHBOUR_DISTANCE = 1e-2, SHORTEST_STEP = 1e-16, SHRINK = 0.25;
/* A variable may have a unit of its own, so steps shrink and grow by these, up to the last. */
static const double SCALE_STEP = 1e-4, FURTHER_OUT = 10, LARGEST_UNIT = 1e12;
/* Two distances at which slopes are compared. */
static const double POLE_NEAR = 1e-11, POLE_FAR = 1e-8;
/* Slope times distance stays level towards a logarithm's pole, and grows towards any other. */
static const double POLE_GROWTH = 0.5;
/* Tiny variables are still moved by a share of the typical size. Rounding may cost only noise. */
static const double LEAST_SIZE_SHARE = 1e-3, ROUNDING_SLACK = 1e-13;
/* A row with more room than this, relatively, has no say in the conditions. */
static const double SLACK_ROW = 1e-6;
static const double PROBING_WORK = 0.3, NEIGHBOURS_WORK = 5; /* in NLP_WORK_UNITs */
/* These bound the cost of a verdict. */
enum { ROUNDS = 6, MOST_STEPS = 200, RANDOM_DIRECTIONS = 8 };

typedef struct Probe {
    NlpRun *run;
    NlpPoint *point, *trial;
    double *sizes, *direction;
    double last_work;
    bool level; /* the objective was the same at all neighbours, to rounding error */
} Probe;

static Probe probe_new(NlpRun *run, NlpPoint *point) {
    return (Probe){run,
                   point,
                   point_new(run),
                   run_sizes(run, point->x, LEAST_SIZE_SHARE),
                   vector_new(run->problem.variables),
                   run->work + PROBING_WORK * NLP_WORK_UNIT,
                   true};
}

static void probe_clear(Probe *probe) {
    g_free(probe->trial);
    g_free(probe->sizes);
    g_free(probe->direction);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Probe, probe_clear)

static bool probe_goes_on(const Probe *probe) {
    return probe->run->work < probe->last_work && run_goes_on(probe->run);
}

static void place_trial(Probe *probe, double distance) {
    for (size_t j = 0; j < probe->run->problem.variables; j++) {
        probe->trial->x[j] = probe->point->x[j] + distance * probe->direction[j] * probe->sizes[j];
    }
}

/* Moves the point along the direction, and back to the rows' limits, if that is a real gain. */
static bool try_step(Probe *probe, double distance) {
    NlpRun *run = probe->run;
    place_trial(probe, distance);
    if (!run_evaluate(run, probe->trial)) {
        return false;
    }
    probe->level &= fabs(probe->trial->objective - probe->point->objective) <=
                    NLP_OBJECTIVE_ROUNDING * fabs(probe->point->objective);
    local_restore(run, probe->trial);
    const bool gains = probe->trial->worst <= probe->point->worst + NLP_ROW_ROUNDING &&
                       run_gains(run, probe->trial, probe->point);
    if (gains) {
        point_copy(run, probe->point, probe->trial);
    }
    return gains;
}

/* Points the direction downhill, for the variables that aren't pinned. False if it is level. */
static bool aim_downhill(Probe *probe) {
    const Nlp *problem = &probe->run->problem;
    double *direction = probe->direction;
    point_copy(probe->run, probe->trial, probe->point);
    g_autoptr(Sparse) jacobian = run_differentiate(probe->run, probe->trial, direction);
    for (size_t j = 0; j < problem->variables; j++) {
        const bool moves = jacobian && !nlp_is_pinned(problem, j, probe->point->x[j]);
        direction[j] = moves ? -direction[j] * probe->sizes[j] : 0;
    }
    const double steepness = vector_size(direction, problem->variables);
    for (size_t j = 0; isnormal(steepness) && j < problem->variables; j++) {
        direction[j] /= steepness;
    }
    return isnormal(steepness);
}

/* How steeply the objective falls along the direction, at a distance before the point. */
static double slope_before(Probe *probe, double distance) {
    const Nlp *problem = &probe->run->problem;
    g_autofree double *gradient = vector_new(problem->variables);
    place_trial(probe, -distance);
    g_autoptr(Sparse) jacobian = run_differentiate(probe->run, probe->trial, gradient);
    double slope = 0;
    for (size_t j = 0; jacobian && j < problem->variables; j++) {
        slope -= gradient[j] * probe->direction[j] * probe->sizes[j];
    }
    return slope;
}

/* Whether the objective and the binding rows have finite slopes by all variables that can move. */
static bool has_finite_slopes(NlpRun *run, const NlpPoint *point) {
    const Nlp *problem = &run->problem;
    g_autofree double *gradient = vector_new(problem->variables);
    g_autofree double *rows = vector_new(problem->rows);
    g_autoptr(Sparse) jacobian = NULL;
    double objective = 0;
    bool finite =
        problem->differentiate(problem->data, point->x, &objective, rows, gradient, &jacobian);
    for (size_t j = 0; finite && j < problem->variables; j++) {
        finite = isfinite(gradient[j]) || problem->low[j] == problem->high[j];
    }
    for (size_t i = 0; finite && i < problem->rows; i++) {
        const double room = fmin(rows[i] - problem->row_low[i], problem->row_high[i] - rows[i]);
        const bool slack = room > SLACK_ROW * fmax(1, fabs(rows[i]));
        for (size_t k = jacobian->starts[i]; finite && !slack && k < jacobian->starts[i + 1]; k++) {
            const size_t j = jacobian->indices[k];
            finite = isfinite(jacobian->values[k]) || problem->low[j] == problem->high[j];
        }
    }
    return finite;
}

static bool stands_at_pole(Probe *probe) {
    if (!aim_downhill(probe)) {
        return false;
    }
    const double near = slope_before(probe, POLE_NEAR);
    const double far = slope_before(probe, POLE_FAR);
    return far > 0 && near * POLE_NEAR >= POLE_GROWTH * far * POLE_FAR &&
           (slope_before(probe, 0) >= near || !has_finite_slopes(probe->run, probe->point));
}

bool local_meets_pole(NlpRun *run, NlpPoint *point) {
    if (!point->feasible || !run->problem.has_objective) {
        return false;
    }
    const Nlp whole = run->problem;
    G_GNUC_UNUSED g_autofree double *bounds = run_hold_integers(run, point->x);
    g_auto(Probe) probe = probe_new(run, point);
    bool slopes = aim_downhill(&probe);
    double distance = NEIGHBOUR_DISTANCE;
    for (int k = 0; slopes && k < MOST_STEPS && distance > SHORTEST_STEP && probe_goes_on(&probe);
         k++) {
        if (try_step(&probe, distance)) {
            slopes = aim_downhill(&probe);
        } else {
            distance *= SHRINK;
        }
    }
    const bool pole = stands_at_pole(&probe);
    run->problem = whole;
    return pole;
}

static bool try_both_ways(Probe *probe) {
    return try_step(probe, NEIGHBOUR_DISTANCE) || try_step(probe, -NEIGHBOUR_DISTANCE);
}

/* A value far below the others' may have a scale of its own, so the steps shrink to that. */
static bool try_variable(Probe *probe, size_t variable) {
    const double own = fabs(probe->point->x[variable]) / probe->sizes[variable];
    vector_fill(probe->direction, 0, probe->run->problem.variables);
    for (double share = 1;; share = fmax(own, share * SCALE_STEP)) {
        probe->direction[variable] = share;
        if (try_both_ways(probe)) {
            return true;
        }
        if (share <= fmax(own, SHORTEST_STEP)) {
            return false;
        }
    }
}

/* A variable at 0 may have a far larger unit than the others, so the steps grow until the objective
 * feels them. What happens that far away says nothing of a plateau here. */
static bool try_leaving_zero(const Probe *near, size_t variable, double sign) {
    Probe probe = *near;
    const Nlp *problem = &probe.run->problem;
    const double room = sign > 0 ? problem->high[variable] : -problem->low[variable];
    vector_fill(probe.direction, 0, problem->variables);
    probe.direction[variable] = sign / probe.sizes[variable];
    double step = probe.sizes[variable] * NEIGHBOUR_DISTANCE;
    while (step < fmin(room, LARGEST_UNIT) && probe_goes_on(&probe)) {
        step *= FURTHER_OUT;
        if (try_step(&probe, step)) {
            return true;
        }
        if (!probe.trial->feasible || run_gains(probe.run, probe.point, probe.trial)) {
            break;
        }
    }
    return false;
}

/* Tries random directions, then each variable alone as far as the work allows. */
static bool finds_better_neighbour(Probe *probe) {
    NlpRun *run = probe->run;
    const Nlp *problem = &run->problem;
    for (int k = 0; k < RANDOM_DIRECTIONS && (k == 0 || probe_goes_on(probe)); k++) {
        for (size_t j = 0; j < problem->variables; j++) {
            /* Half the directions lead off all bounds at once, as a product of zeros needs. */
            const double step = run_normal(run);
            const double inward = probe->point->x[j] >= problem->high[j] ? -fabs(step) : fabs(step);
            probe->direction[j] = k % 2 ? step : inward;
        }
        if (try_both_ways(probe)) {
            return true;
        }
    }
    for (size_t j = 0; j < problem->variables && probe_goes_on(probe); j++) {
        if (problem->low[j] < problem->high[j] && try_variable(probe, j)) {
            return true;
        }
    }
    for (size_t j = 0; j < problem->variables; j++) {
        if (probe->point->x[j] == 0 &&
            (try_leaving_zero(probe, j, 1) || try_leaving_zero(probe, j, -1))) {
            return true;
        }
    }
    return false;
}

static bool try_value(Probe *probe, size_t variable, double value) {
    point_copy(probe->run, probe->trial, probe->point);
    probe->trial->x[variable] = value;
    return run_evaluate(probe->run, probe->trial);
}

/* Whether a variable has run so far that the objective no longer feels it, as x does in EXP(-x). */
static bool is_on_asymptote(NlpRun *run, NlpPoint *point) {
    g_auto(Probe) probe = probe_new(run, point);
    for (size_t j = 0; j < run->problem.variables && probe_goes_on(&probe); j++) {
        const double value = point->x[j];
        const double start = run->start->x[j];
        const double back = fabs(start) < fabs(value) / 2 ? start : value * SCALE_STEP;
        if (value != 0 && isinf(value > 0 ? run->problem.high[j] : run->problem.low[j]) &&
            try_value(&probe, j, value * FURTHER_OUT) &&
            point_matches(run, probe.trial, point, 0) &&
            point_matches(run, point, probe.trial, 0) && try_value(&probe, j, back) &&
            probe.trial->feasible && run_gains(run, point, probe.trial)) {
            return true;
        }
    }
    return false;
}

static bool has_freedom(const Nlp *problem) {
    for (size_t j = 0; j < problem->variables; j++) {
        if (problem->low[j] < problem->high[j]) {
            return true;
        }
    }
    return false;
}

/* Integers that are held may leave the other variables no say, and that is no plateau. */
static Outcome judge(NlpRun *run, NlpPoint *point, bool may_be_level, NlpResult *result) {
    g_autoptr(NlpPoint) before = point_new(run);
    for (int round = 0; round < ROUNDS && point->feasible; round++) {
        local_restore(run, point);
        run_measure_variation(run, point);
        run_round_values(run, point, ROUNDING_SLACK);
        point_copy(run, before, point);
        if (run_is_settled(run, point) || !run_goes_on(run)) {
            break;
        }
        if (local_meets_pole(run, point)) {
            return OUTCOME_DIVERGED;
        }
        g_auto(Probe) probe = probe_new(run, point);
        if (point_beats(point, before) || finds_better_neighbour(&probe)) {
            local_descend(run, point);
            continue;
        }
        if ((may_be_level || !probe.level) && has_finite_slopes(run, point) &&
            !is_on_asymptote(run, point) && run_goes_on(run) &&
            local_is_stationary(run, point, result)) {
            return OUTCOME_LOCAL;
        }
        break;
    }
    return run_is_far_out(run, point) ? OUTCOME_DIVERGED : OUTCOME_FEASIBLE;
}

Outcome local_verdict(NlpRun *run, NlpPoint *point, NlpResult *result) {
    return judge(run, point, false, result);
}

/* Changes one integer and lets the continuous variables follow. Keeps the result if it gains. */
static bool try_integer_step(NlpRun *run, NlpPoint *point, size_t variable, double step) {
    const Nlp whole = run->problem;
    g_autoptr(NlpPoint) trial = point_duplicate(run, point);
    trial->x[variable] += step;
    if (excess_over(trial->x[variable], run->box_low[variable], run->box_high[variable]) != 0) {
        return false;
    }
    G_GNUC_UNUSED g_autofree double *bounds = run_hold_integers(run, trial->x);
    if (run_evaluate(run, trial) && has_freedom(&run->problem)) {
        local_descend(run, trial);
    }
    run->problem = whole;
    return run_gains(run, trial, point) && point_keep_better(run, point, trial);
}

/* Returns whether it got as far as a point that no such step improves. */
static bool descend_integers(NlpRun *run, NlpPoint *point) {
    const size_t count = run->problem.variables;
    const double last_work = run->work + NEIGHBOURS_WORK * NLP_WORK_UNIT;
    size_t idle = 0;
    for (size_t j = 0; idle < count && run->work < last_work && run_goes_on(run);
         j = (j + 1) % count) {
        const bool gains =
            nlp_is_integer(&run->problem, j) &&
            (try_integer_step(run, point, j, 1) || try_integer_step(run, point, j, -1));
        idle = gains ? 0 : idle + 1;
    }
    return idle == count;
}

Outcome local_integer_verdict(NlpRun *run, NlpPoint *point) {
    run_measure_variation(run, point);
    const bool settled = descend_integers(run, point);
    const Nlp whole = run->problem;
    G_GNUC_UNUSED g_autofree double *bounds = run_hold_integers(run, point->x);
    const Outcome outcome = judge(run, point, true, NULL);
    run->problem = whole;
    return outcome == OUTCOME_LOCAL && !settled ? OUTCOME_FEASIBLE : outcome;
}
