#include "solver/explain/limits_report.h"

#include "base/system/memory.h"
#include "graph/forms.h"
#include "graph/partial_replay.h"
#include "graph/replay.h"
#include "graph/steps.h"
#include "solver/bind/binding.h"

/* A search along a curved constraint doubles its step up to about 1e15 times the variable. */
enum { DOUBLINGS = 60, HALVINGS = 50 };
enum { REPLAY_BYTES = 48 }; /* at most, for each node and operand */
static const double FIRST_STEP = 1e-3;
static const double ROUNDING = 1e-12;

typedef struct Survey {
    Instance *instance;
    double *x;
    double *rows, *trial_rows; /* at x, and at a trial point */
    double *gradient;
    Sparse *columns; /* the Jacobian, transposed; NULL if that would be too large */
    double *slopes;  /* in that case, of each node by the present variable */
    double *scales;  /* of each row's terms, but at most 1 */
    double objective;
    GArray *curved;  /* the numbers of the rows that are not linear */
    GArray *watched; /* the places in `curved` of those that the present variable may move */
    /* Of the curved rows, and of the objective; NULL to evaluate the whole model instead. */
    PartialReplay *row_replay, *objective_replay;
} Survey;

/* How far a variable can go before a linear row, which changes at this rate, meets its limit. */
static inline double row_distance(const Survey *survey, size_t row, double rate) {
    const Instance *instance = survey->instance;
    if (rate == 0 || instance->row_class[row] != GRAPH_LINEAR) {
        return INFINITY;
    }
    const double limit = rate > 0 ? instance->row_high[row] : instance->row_low[row];
    const double room = limit - survey->rows[row];
    const bool tight = isfinite(limit) && fabs(room) <= ROUNDING * fabs(limit);
    return tight ? 0 : fmax(0, room / rate);
}

/* How far variable i can move in this direction within its bounds and the linear rows. */
static double straight_distance(const Survey *survey, size_t i, double direction) {
    const Instance *instance = survey->instance;
    const Sparse *columns = survey->columns;
    double distance = fabs((direction > 0 ? instance->high[i] : instance->low[i]) - survey->x[i]);
    if (columns) {
        for (size_t at = columns->starts[i]; at < columns->starts[i + 1]; at++) {
            const double rate = direction * columns->values[at];
            distance = fmin(distance, row_distance(survey, columns->indices[at], rate));
        }
        return distance;
    }
    const GraphNode *roots = binding_slopes(instance->binding)->roots;
    for (size_t row = 0; row < instance->rows && distance > 0; row++) {
        distance =
            fmin(distance, row_distance(survey, row, direction * survey->slopes[roots[row]]));
    }
    return distance;
}

static bool evaluate_at(Survey *survey, size_t i, double value, double *objective, double *rows) {
    const double held = survey->x[i];
    survey->x[i] = value;
    const bool sound = instance_evaluate(survey->instance, survey->x, objective, rows);
    survey->x[i] = held;
    return sound;
}

static double objective_at(Survey *survey, size_t i, double value) {
    double objective = NAN;
    if (survey->objective_replay) {
        partial_replay_set(survey->objective_replay, i, value);
        objective = survey->instance->sense * partial_replay_root(survey->objective_replay, 0);
        partial_replay_set(survey->objective_replay, i, survey->x[i]);
    } else {
        evaluate_at(survey, i, value, &objective, NULL);
    }
    return objective;
}

/* Whether, with variable i moved, no curved row is further outside its limits than it is at x. */
static bool allows_move(Survey *survey, size_t i, double move) {
    const Instance *instance = survey->instance;
    const double value = survey->x[i] + (instance->integer[i] ? trunc(move) : move);
    bool sound = true;
    if (survey->row_replay) {
        partial_replay_set(survey->row_replay, i, value);
    } else {
        sound = evaluate_at(survey, i, value, NULL, survey->trial_rows);
    }
    for (guint k = 0; sound && k < survey->watched->len; k++) {
        const size_t place = g_array_index(survey->watched, size_t, k);
        const size_t row = g_array_index(survey->curved, size_t, place);
        const double got = survey->row_replay ? partial_replay_root(survey->row_replay, place)
                                              : survey->trial_rows[row];
        const double margin = ROUNDING * fmax(survey->scales[row], fabs(got));
        sound = got >= fmin(instance->row_low[row], survey->rows[row]) - margin &&
                got <= fmax(instance->row_high[row], survey->rows[row]) + margin;
    }
    return sound;
}

static double curved_distance(Survey *survey, size_t i, double direction, double most) {
    double good = 0;
    double bad = fmin(most, FIRST_STEP * fmax(1, fabs(survey->x[i])));
    for (int step = 0; allows_move(survey, i, direction * bad); step++) {
        if (bad == most || step == DOUBLINGS) {
            return most;
        }
        good = bad;
        bad = fmin(most, 2 * bad);
    }
    for (int step = 0; step < HALVINGS; step++) {
        const double middle = (good + bad) / 2;
        *(allows_move(survey, i, direction * middle) ? &good : &bad) = middle;
    }
    return good;
}

static VariableLimit reach_of(Survey *survey, size_t i, double direction) {
    const Instance *instance = survey->instance;
    const bool ranked = instance->binding->solution->variables[i].kind == RELATION_ALL_DIFFERENT;
    double distance = ranked ? 0 : straight_distance(survey, i, direction);
    if (survey->watched->len && distance > 0) {
        distance = curved_distance(survey, i, direction, distance);
        if (survey->row_replay) {
            partial_replay_set(survey->row_replay, i, survey->x[i]);
        }
    }
    const double move = direction * (instance->integer[i] ? floor(distance + ROUNDING) : distance);
    VariableLimit reach = {survey->x[i] + move, NAN};
    double objective = survey->objective;
    if (isinf(move) || instance->sense == 0) {
        return reach;
    }
    if (instance->objective_class <= GRAPH_LINEAR) {
        objective += move * survey->gradient[i];
    } else if (move != 0) {
        objective = objective_at(survey, i, reach.value);
    }
    reach.objective = instance->sense * objective + 0.0;
    return reach;
}

static PartialReplay *replay_at_answer(const Survey *survey, size_t count, const GraphNode *roots) {
    const Binding *binding = survey->instance->binding;
    const Graph *graph = binding->whole.graph;
    if (!count || !binding->replayable ||
        !memory_claim(REPLAY_BYTES * (graph->count + graph->operand_count))) {
        return NULL;
    }
    PartialReplay *replay = partial_replay_new(graph, count, roots);
    partial_replay_move(replay, survey->x);
    return replay;
}

static void prepare_curves(Survey *survey) {
    const Instance *instance = survey->instance;
    const GraphNode *roots = instance->binding->whole.roots;
    g_autofree GraphNode *curved_roots = g_new(GraphNode, instance->rows + 1);
    for (size_t row = 0; row < instance->rows; row++) {
        if (instance->row_class[row] > GRAPH_LINEAR) {
            const size_t place = survey->curved->len;
            curved_roots[place] = roots[row];
            g_array_append_val(survey->curved, row);
            g_array_append_val(survey->watched, place);
        }
    }
    survey->row_replay = replay_at_answer(survey, survey->curved->len, curved_roots);
    /* A replay rounds long sums in its own way, so it is compared with itself. */
    for (guint k = 0; survey->row_replay && k < survey->curved->len; k++) {
        survey->rows[g_array_index(survey->curved, size_t, k)] =
            partial_replay_root(survey->row_replay, k);
    }
    if (instance->objective_class > GRAPH_LINEAR) {
        survey->objective_replay = replay_at_answer(survey, 1, &roots[instance->rows]);
    }
}

/* The slopes must be those at the answer. The caller frees the list. */
static double *row_scales(const Instance *instance, const double *x) {
    const Recording *recorded = binding_slopes(instance->binding);
    g_autofree double *magnitudes = g_new(double, instance->variables);
    for (size_t i = 0; i < instance->variables; i++) {
        magnitudes[i] = fabs(x[i]);
    }
    g_autofree double *sizes = graph_sizes(recorded->graph, magnitudes);
    double *scales = g_new(double, instance->rows + 1);
    for (size_t row = 0; row < instance->rows; row++) {
        scales[row] = fmin(1, sizes[recorded->roots[row]]);
    }
    return scales;
}

void reach_find(Instance *instance, const double *x, Monitor *monitor) {
    g_autofree double *point = g_memdup2(x, instance->variables * sizeof *x);
    g_autofree double *rows = g_new(double, instance->rows + 1);
    g_autofree double *trial_rows = g_new(double, instance->rows + 1);
    g_autofree double *gradient = g_new(double, instance->variables);
    Survey survey = {instance, point, rows, trial_rows, .gradient = gradient};
    if (!instance_differentiate(instance, x, &survey.objective, rows, gradient, NULL)) {
        return;
    }
    const Recording *recorded = binding_slopes(instance->binding);
    g_autoptr(Sparse) jacobian =
        graph_small_jacobian(recorded->graph, instance->rows, recorded->roots);
    g_autoptr(Sparse) columns = jacobian ? sparse_transposed(jacobian) : NULL;
    g_autofree double *slopes = jacobian ? NULL : g_new(double, recorded->graph->count);
    g_autoptr(GArray) curved = g_array_new(FALSE, FALSE, sizeof(size_t));
    g_autoptr(GArray) watched = g_array_new(FALSE, FALSE, sizeof(size_t));
    g_autofree double *scales = row_scales(instance, x);
    survey.scales = scales;
    survey.columns = columns;
    survey.slopes = slopes;
    survey.curved = curved;
    survey.watched = watched;
    prepare_curves(&survey);
    for (size_t i = 0; i < instance->variables; i++) {
        const double done = (double)i / (double)instance->variables;
        if (!monitor_report(monitor, (Progress){"finding limits", done, NAN, NAN})) {
            break;
        }
        if (slopes) {
            graph_slopes_by(recorded->graph, i, slopes);
        }
        if (survey.row_replay) {
            partial_replay_reach(survey.row_replay, i, watched);
        }
        instance->binding->solution->variables[i].lowest = reach_of(&survey, i, -1);
        instance->binding->solution->variables[i].highest = reach_of(&survey, i, 1);
    }
    partial_replay_free(survey.row_replay);
    partial_replay_free(survey.objective_replay);
    binding_move(instance->binding, x, NULL);
}
