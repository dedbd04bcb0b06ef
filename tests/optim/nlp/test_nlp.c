/* Problems with known answers, written with terms so that the graph gives their derivatives. */
#include "graph/graph.h"
#include "optim/linalg/vector.h"
#include "optim/search/search_plan.h"
#include "support/test.h"

enum { MOST_VARIABLES = 300, MOST_OUTPUTS = 16 };
/* Evaluations are said to be costly, which keeps the searches short. */
static const double COST = 4000;

/* Writes the objective and then the rows, or for a fit, the residuals. */
typedef void (*Formulas)(Graph *graph, const Term *x, Term *outputs);

typedef struct Trial {
    Formulas formulas;
    Nlp problem;
    Graph *graph;
    Term outputs[MOST_OUTPUTS];
    double low[MOST_VARIABLES], high[MOST_VARIABLES], x[MOST_VARIABLES];
    double row_low[MOST_OUTPUTS], row_high[MOST_OUTPUTS];
    bool integer[MOST_VARIABLES], row_linear[MOST_OUTPUTS];
    double row_multipliers[MOST_OUTPUTS], bound_multipliers[MOST_VARIABLES];
    NlpResult result;
} Trial;

static void search(const Nlp *problem, Monitor *monitor, NlpResult *result) {
    search_by_plan(problem, (SearchPlan){0}, monitor, result);
}

static bool record(Trial *trial, const double *x, bool tracked) {
    const Nlp *problem = &trial->problem;
    Term terms[MOST_VARIABLES];
    graph_restart(trial->graph, problem->variables);
    for (size_t j = 0; j < problem->variables; j++) {
        if (!(x[j] >= trial->low[j] && x[j] <= trial->high[j])) {
            ck_abort_msg("variable %zu is out of bounds", j);
        }
        terms[j] = (Term){x[j], tracked ? (GraphNode)j + 1 : 0};
    }
    Term *outputs = trial->outputs;
    trial->formulas(trial->graph, terms, outputs + (problem->residuals ? 1 : 0));
    for (size_t i = 1; i <= problem->residuals; i++) {
        const Term square = term_square(trial->graph, outputs[i]);
        outputs[0] = i == 1 ? square : term_add(trial->graph, outputs[0], square);
    }
    return isfinite(outputs[0].value);
}

static void read_outputs(Trial *trial, size_t count, double *values, Sparse **jacobian) {
    Triplets entries = {0};
    for (size_t i = 0; i < count; i++) {
        values[i] = trial->outputs[i + 1].value;
        double slopes[MOST_VARIABLES];
        if (jacobian) {
            graph_gradient(trial->graph, trial->outputs[i + 1].node, slopes);
        }
        for (size_t j = 0; jacobian && j < trial->problem.variables; j++) {
            triplets_add(&entries, i, j, slopes[j]);
        }
    }
    if (jacobian) {
        *jacobian = sparse_from_triplets(&entries, count, trial->problem.variables);
    }
}

static bool differentiate(void *data, const double *x, double *objective, double *rows,
                          double *gradient, Sparse **jacobian) {
    Trial *trial = data;
    if (!record(trial, x, gradient != NULL)) {
        return false;
    }
    *objective = trial->outputs[0].value;
    if (gradient) {
        graph_gradient(trial->graph, trial->outputs[0].node, gradient);
    }
    read_outputs(trial, trial->problem.rows, rows, jacobian);
    return true;
}

static bool evaluate(void *data, const double *x, double *objective, double *rows) {
    return differentiate(data, x, objective, rows, NULL, NULL);
}

static bool fit(void *data, const double *x, double *residuals, Sparse **jacobian) {
    Trial *trial = data;
    if (!record(trial, x, true)) {
        return false;
    }
    read_outputs(trial, trial->problem.residuals, residuals, jacobian);
    return true;
}

static Trial *trial_new(Formulas formulas, size_t variables, double low, double high) {
    Trial *trial = g_new0(Trial, 1);
    trial->formulas = formulas;
    trial->graph = graph_new();
    vector_fill(trial->low, low, variables);
    vector_fill(trial->high, high, variables);
    trial->problem = (Nlp){.variables = variables,
                           .low = trial->low,
                           .high = trial->high,
                           .row_low = trial->row_low,
                           .row_high = trial->row_high,
                           .integer = trial->integer,
                           .row_linear = trial->row_linear,
                           .has_objective = true,
                           .cost = COST,
                           .evaluate = evaluate,
                           .differentiate = differentiate,
                           .fit = fit,
                           .data = trial};
    trial->result = (NlpResult){.x = trial->x,
                                .row_multipliers = trial->row_multipliers,
                                .bound_multipliers = trial->bound_multipliers};
    return trial;
}

static void trial_free(Trial *trial) {
    graph_free(trial->graph);
    g_free(trial);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trial, trial_free)

static void add_row(Trial *trial, double low, double high, bool linear) {
    trial->row_low[trial->problem.rows] = low;
    trial->row_high[trial->problem.rows] = high;
    trial->row_linear[trial->problem.rows++] = linear;
}

static void make_whole(Trial *trial) {
    memset(trial->integer, true, sizeof trial->integer);
}

static void assert_answer(const Trial *trial, Outcome outcome, double objective) {
    ck_assert_str_eq(outcome_name(trial->result.outcome), outcome_name(outcome));
    assert_near(trial->result.objective, objective, 1e-8);
}

static Term shifted(Graph *graph, Term term, double shift) {
    return term_add(graph, term, term_constant(shift));
}

static void sum_and_circle(Graph *graph, const Term *x, Term *out) {
    out[0] = term_add(graph, x[0], x[1]);
    out[1] = term_add(graph, term_square(graph, x[0]), term_square(graph, x[1]));
    out[2] = term_scale(graph, out[1], 3);
}

TEST(multipliers_are_the_rates_of_the_binding_limits) {
    g_autoptr(Trial) trial = trial_new(sum_and_circle, 2, -INFINITY, INFINITY);
    trial->low[0] = -3;
    add_row(trial, -INFINITY, 25, false);
    nlp_solve(&trial->problem, NULL, &trial->result);
    assert_answer(trial, OUTCOME_LOCAL, -7);
    ck_assert(trial->result.has_multipliers && trial->x[0] == -3 && trial->x[1] == -4);
    assert_near(trial->row_multipliers[0], -0.125, 1e-7);
    assert_near(trial->bound_multipliers[0], 0.25, 1e-7);
}

TEST(an_equation_may_be_given_twice) {
    g_autoptr(Trial) trial = trial_new(sum_and_circle, 2, -INFINITY, INFINITY);
    add_row(trial, 8, 8, false);
    add_row(trial, 24, 24, false);
    nlp_solve(&trial->problem, NULL, &trial->result);
    assert_answer(trial, OUTCOME_LOCAL, -4);
}

TEST(rows_that_contradict_give_no_point) {
    g_autoptr(Trial) trial = trial_new(sum_and_circle, 2, -INFINITY, INFINITY);
    add_row(trial, -INFINITY, 1, false);
    add_row(trial, 24, INFINITY, false);
    nlp_solve(&trial->problem, NULL, &trial->result);
    ck_assert_int_eq(trial->result.outcome, OUTCOME_NOT_FOUND);
}

TEST_EACH(an_endless_fall_is_called_diverged, 2) {
    g_autoptr(Trial) trial = trial_new(sum_and_circle, 2, -INFINITY, INFINITY);
    (_i ? search : nlp_solve)(&trial->problem, NULL, &trial->result);
    ck_assert_int_eq(trial->result.outcome, OUTCOME_DIVERGED);
}

TEST_EACH(a_cancelled_run_keeps_its_start, 2) {
    g_autoptr(Trial) trial = trial_new(sum_and_circle, 2, -9, 9);
    Monitor monitor = {.cancelled = true};
    (_i ? search : nlp_solve)(&trial->problem, &monitor, &trial->result);
    assert_answer(trial, OUTCOME_FEASIBLE, 0);
}

TEST(few_whole_points_are_all_tried) {
    g_autoptr(Trial) trial = trial_new(sum_and_circle, 2, -9, 9);
    make_whole(trial);
    add_row(trial, 65, 65, false);
    nlp_solve(&trial->problem, NULL, &trial->result);
    assert_answer(trial, OUTCOME_OPTIMAL, -11);
    trial->row_low[0] = trial->row_high[0] = 7;
    search(&trial->problem, NULL, &trial->result);
    ck_assert_int_eq(trial->result.outcome, OUTCOME_INFEASIBLE);
}

TEST(many_whole_points_are_branched_on) {
    g_autoptr(Trial) trial = trial_new(sum_and_circle, 2, -1000, 1000);
    make_whole(trial);
    add_row(trial, -INFINITY, 100.5 * 100.5, false);
    nlp_solve(&trial->problem, NULL, &trial->result);
    assert_answer(trial, OUTCOME_LOCAL, -142);
}

static void entropy(Graph *graph, const Term *x, Term *out) {
    Term parts[MOST_VARIABLES];
    for (size_t j = 0; j < MOST_VARIABLES; j++) {
        const Term share = term_scale(graph, x[j], 1 / (1.0 + (double)j));
        parts[j] = term_multiply(graph, x[j], term_log(graph, share));
    }
    out[0] = term_sum(graph, MOST_VARIABLES, parts, NULL);
    out[1] = term_sum(graph, MOST_VARIABLES, x, NULL);
}

TEST(a_large_problem_is_solved_from_an_undefined_start) {
    g_autoptr(Trial) trial = trial_new(entropy, MOST_VARIABLES, 0, INFINITY);
    trial->problem.cost *= 10;
    add_row(trial, 1, 1, true);
    nlp_solve(&trial->problem, NULL, &trial->result);
    assert_answer(trial, OUTCOME_LOCAL, -log(MOST_VARIABLES * (MOST_VARIABLES + 1) / 2.0));
    ck_assert_str_eq(trial->result.method, "augmented Lagrangian");
}

/* Exact readings of 200 (1 - exp(-t / 2)). */
static void saturation(Graph *graph, const Term *x, Term *out) {
    for (int t = 1; t <= 6; t++) {
        const Term missing = shifted(graph, term_exp(graph, term_scale(graph, x[1], -t)), -1);
        out[t - 1] = shifted(graph, term_multiply(graph, x[0], missing), -200 * expm1(-t / 2.0));
    }
}

TEST_EACH(a_fit_leaves_plateaus_and_saddles, 4) {
    static const double STARTS[][2] = {{1, 1}, {0, 0}, {1, 90}, {1e4, 1e-3}};
    g_autoptr(Trial) trial = trial_new(saturation, 2, _i % 2 ? 0 : -INFINITY, INFINITY);
    trial->problem.residuals = 6;
    vector_copy(trial->x, STARTS[_i], 2);
    nlp_solve(&trial->problem, NULL, &trial->result);
    assert_answer(trial, OUTCOME_LOCAL, 0);
    assert_near(trial->x[0], 200, 1e-12);
    assert_near(trial->x[1], 0.5, 1e-12);
}

TEST(a_fit_stops_at_a_bound) {
    g_autoptr(Trial) trial = trial_new(saturation, 2, 0.01, INFINITY);
    trial->problem.residuals = 6;
    trial->high[1] = 0.25;
    nlp_solve(&trial->problem, NULL, &trial->result);
    double across = 0;
    double squares = 0;
    for (int t = 1; t <= 6; t++) {
        across += 200 * expm1(-t / 2.0) * expm1(-t / 4.0);
        squares += pow(expm1(-t / 4.0), 2);
    }
    ck_assert(trial->result.outcome == OUTCOME_LOCAL && trial->x[1] == 0.25);
    assert_near(trial->x[0], across / squares, 1e-9);
    ck_assert_double_lt(trial->bound_multipliers[1], 0);
}

/* Rastrigin's function: a bowl with a dip at every whole point. */
static void dimples(Graph *graph, const Term *x, Term *out) {
    out[0] = term_constant(0);
    for (size_t j = 0; j < 2; j++) {
        const double angle = 2 * G_PI * x[j].value;
        const Term wave =
            term_smooth(graph, 10 - 10 * cos(angle), 1, &x[j], (double[]){20 * G_PI * sin(angle)});
        out[0] = term_add(graph, out[0], term_add(graph, wave, term_square(graph, x[j])));
    }
}

TEST_EACH(the_lowest_of_many_minima_is_found, 4) {
    g_autoptr(Trial) trial = trial_new(dimples, 2, -4, 5);
    trial->x[0] = trial->x[1] = 4;
    trial->problem.seed = (uint64_t)_i;
    (_i % 2 ? search : nlp_solve)(&trial->problem, NULL, &trial->result);
    assert_answer(trial, _i % 2 ? OUTCOME_FEASIBLE : OUTCOME_LOCAL, 0);
}

/* Six suppliers with fixed charges. The two cheapest by the unit are the wrong ones. */
static void fixed_charges(Graph *graph, const Term *x, Term *out) {
    static const double PRICES[] = {1, 2, 3, 4, 5, 6};
    static const double CHARGES[] = {900, 500, 50, 200, 20, 400};
    out[0] = term_sum(graph, 6, x, PRICES);
    for (size_t j = 0; j < 6; j++) {
        out[0].value += x[j].value > 0 ? CHARGES[j] : 0;
    }
    out[1] = term_sum(graph, 6, x, NULL);
}

TEST_EACH(a_search_keeps_equations_and_exact_zeros, 6) {
    g_autoptr(Trial) trial = trial_new(fixed_charges, 6, 0, 70);
    trial->problem.seed = (uint64_t)_i;
    add_row(trial, 100, 100, true);
    if (_i % 2) {
        make_whole(trial);
    }
    search(&trial->problem, NULL, &trial->result);
    assert_answer(trial, OUTCOME_FEASIBLE, 430);
    static const double WANTED[] = {0, 0, 70, 0, 30, 0};
    for (size_t j = 0; j < G_N_ELEMENTS(WANTED); j++) {
        ck_assert_double_eq(trial->x[j], WANTED[j]);
    }
}

enum { CITIES = 12 };

/* The cities stand on a circle, out of order. */
static void tour(Graph *graph G_GNUC_UNUSED, const Term *x, Term *out) {
    out[0] = term_constant(0);
    for (size_t j = 0; j < CITIES; j++) {
        out[0].value += 2 * fabs(sin(5 * G_PI * (x[j].value - x[(j + 1) % CITIES].value) / CITIES));
    }
}

TEST_EACH(a_tour_is_found_and_found_again_alike, 3) {
    static const size_t ONE_GROUP[CITIES] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    double found[2][CITIES];
    for (size_t k = 0; k < 2; k++) {
        g_autoptr(Trial) trial = trial_new(tour, CITIES, 1, CITIES);
        make_whole(trial);
        trial->problem.permutation = ONE_GROUP;
        trial->problem.seed = (uint64_t)_i;
        search(&trial->problem, NULL, &trial->result);
        assert_answer(trial, OUTCOME_FEASIBLE, 2 * CITIES * sin(G_PI / CITIES));
        vector_copy(found[k], trial->x, CITIES);
    }
    for (size_t j = 0; j < CITIES; j++) {
        ck_assert_double_eq(found[0][j], found[1][j]);
    }
}
