/* Answers over fixed trials, beside what the trials' own draws give by hand. */
#include "sheet/recalc/calculate.h"
#include "solver/simulate/simulation.h"
#include "solver/solver_case.h"

enum { TRIALS = 200 };
#define DEMAND "A1 1; A2 =NORMINV(RAND(),200,50); "
#define OVER_TRIALS "vary A1; trials 200; "

/* A2 in each trial. */
static Simulation *draws_of(const SolverCase *plan) {
    book_calculate(plan->book, NULL);
    Simulation *draws = simulation_new(plan->book, 1, TRIALS);
    simulation_add_outputs(draws, area_of_cell(case_address(plan, "A2")), "A2", NULL);
    ck_assert(simulation_plan(draws, NULL) && simulation_run(draws, NULL, NULL));
    simulation_sum_up(draws);
    return draws;
}

static double mean_profit(const SimulatedCell *demand, double order) {
    double sum = 0;
    for (size_t k = 0; k < TRIALS; k++) {
        sum += 3.5 * fmin(order, demand->values[k]) - order;
    }
    return sum / TRIALS;
}

/* One profit, with salvage, as people write it. */
static const char *const PROFITS[] = {
    "A3 =3.5*MIN(A1,A2)-A1",
    "A3 =4*MIN(A1,A2)+0.5*MAX(A1-A2,0)-1.5*A1",
    "A3 =IF(A1>A2,4*A2+0.5*(A1-A2),4*A1)-1.5*A1",
    "A3 =IF(A2>=A1,4*A1,4*A2)-MIN(0,A2/2-A1/2)-1.5*A1",
    "A3 =2.5*A2-2.5*MAX(0,A2-A1)-MAX(0,A1-A2)",
    "B1 =MIN(A1,INDIRECT(\"A\"&2)); A3 =3.5*B1-A1",
};

TEST_EACH(the_newsvendor_is_proved, 2 * G_N_ELEMENTS(PROFITS)) {
    const bool whole = _i % 2;
    g_auto(SolverCase) plan = case_new(DEMAND "A3 0");
    case_put(&plan, PROFITS[_i / 2]);
    g_autoptr(Simulation) draws = draws_of(&plan);
    const SimulatedCell *demand = simulation_cell(draws, 0);
    double best = 0;
    for (size_t k = 0; k < TRIALS; k++) {
        const double at = demand->values[k];
        best =
            fmax(best, whole ? fmax(mean_profit(demand, floor(at)), mean_profit(demand, ceil(at)))
                             : mean_profit(demand, at));
    }
    case_solve(&plan, whole ? OVER_TRIALS "max A3; such-that A1 integer" : OVER_TRIALS "max A3");
    assert_result(plan, "status", "optimal");
    assert_near(report_number(plan.report, "objective"), best, 1e-9);
    assert_near(mean_profit(demand, case_number(&plan, "A1")), best, 1e-9);
}

static const char *const COVERS[] = {
    OVER_TRIALS "min A1; such-that A1>=A2",
    OVER_TRIALS "min A1; such-that A3>=0",
    OVER_TRIALS "min A1; such-that A2<=A1",
    OVER_TRIALS "min A1; such-that A4<=0; such-that A1<=1000",
};

TEST_EACH(a_constraint_holds_in_every_trial, G_N_ELEMENTS(COVERS)) {
    g_auto(SolverCase) plan = case_new(DEMAND "A3 =A1-A2; A4 =MAX(OFFSET(A1,1,0)-A1,0)");
    g_autoptr(Simulation) draws = draws_of(&plan);
    case_solve(&plan, COVERS[_i]);
    assert_result(plan, "status", "optimal");
    assert_near(case_number(&plan, "A1"), simulation_quantile(draws, simulation_cell(draws, 0), 1),
                1e-9);
    const json_t *constraints = report_tree(plan.report, "constraints");
    ck_assert_uint_eq(json_array_size(constraints), 1);
    const json_t *tightest = json_array_get(constraints, 0);
    assert_near(fabs(json_number_value(json_object_get(tightest, "shadow_price"))), 1, 1e-6);

    g_autoptr(Simulation) fresh = simulation_new(plan.book, TRIALS + 1, 10 * TRIALS);
    simulation_add_outputs(fresh, area_of_cell(case_address(&plan, "A3")), "A3", NULL);
    ck_assert(simulation_plan(fresh, NULL) && simulation_run(fresh, NULL, NULL));
    json_int_t failures = 0;
    for (size_t k = 0; k < fresh->trials; k++) {
        failures += simulation_cell(fresh, 0)->values[k] < 0;
    }
    ck_assert_int_eq(json_integer_value(json_object_get(tightest, "fresh_failures")), failures);
    ck_assert_int_eq(
        json_integer_value(json_object_get(report_tree(plan.report, "fresh"), "failures")),
        failures);
}

/* Each is best where A1 is the mean of A2 or, if it is whole, nearest to that. */
static const struct {
    const char *cells, *options;
    bool iterates, whole;
} MEANS[] = {
    {"A3 =(A1-A2)^2", OVER_TRIALS "min A3", false, false},
    {"A3 =A1-A2*LN(A1)", OVER_TRIALS "min A3", false, false},
    {"A3 =A1-A2", OVER_TRIALS "target A3=0", false, false},
    {"A3 =A1-A2+A4/2; A4 =A3", OVER_TRIALS "target A3=0", true, false},
    {"A3 =(VALUE(A1&\"\")-A2)^2",
     OVER_TRIALS "min A3; such-that A1 integer; such-that A1>=185; such-that A1<=215", false, true},
    {"B1:B250 =(ROW()-$A$2)^2; A3 =INDEX(B1:B250,A1)",
     OVER_TRIALS "min A3; such-that A1 integer; such-that A1>=185; such-that A1<=215", false, true},
};

TEST_EACH(any_model_is_solved_for_its_mean, G_N_ELEMENTS(MEANS)) {
    g_auto(SolverCase) plan = case_new(DEMAND "A3 0");
    BookSettings settings = book_settings(plan.book);
    settings.iterate = MEANS[_i].iterates;
    settings.iterate_count = 100;
    settings.iterate_change = 0.001;
    book_configure(plan.book, settings);
    case_put(&plan, MEANS[_i].cells);
    g_autoptr(Simulation) draws = draws_of(&plan);
    const double mean = simulation_cell(draws, 0)->moments.mean;
    case_solve(&plan, MEANS[_i].options);
    assert_result(plan, "status", "optimal");
    assert_near(case_number(&plan, "A1"), MEANS[_i].whole ? round(mean) : mean, 1e-6);
}

static const char *const REFUSALS[][3] = {
    {"A3 =A1", OVER_TRIALS "min A3", "--trials needs something random"},
    {"A3 =A1*A2", OVER_TRIALS "min A3; report", "--report can't go with --trials"},
    {"A3 =A1*A2", OVER_TRIALS "min A3; such-that A1>=RAND()", "must be drawn in a cell"},
    {"A3 =IF(A2<150,NA(),A1)", OVER_TRIALS "min A3", "Plan!A3 is #N/A in trial "},
    {"A3 =IF(A2<150,\"low\",A1)", OVER_TRIALS "min A1; such-that A3>=1", "\"low\" in trial "},
};

TEST_EACH(what_trials_can_not_do_is_refused, G_N_ELEMENTS(REFUSALS)) {
    g_auto(SolverCase) plan = case_new(DEMAND "A3 0");
    case_put(&plan, REFUSALS[_i][0]);
    case_solve(&plan, REFUSALS[_i][1]);
    ck_assert_ptr_nonnull(plan.error);
    assert_contains(plan.error->message, REFUSALS[_i][2]);
    ck_assert_double_eq(case_number(&plan, "A1"), 1);
}

TEST(a_conflict_names_its_trial) {
    g_auto(SolverCase) plan = case_new(DEMAND "A3 =A1-A2");
    case_solve(&plan, OVER_TRIALS "min A1; such-that A3>=0; such-that A1<=250");
    assert_result(plan, "status", "infeasible");
    assert_contains(report_text(plan.report, "message"), "A3 >= 0 in trial ");
    ck_assert_uint_eq(json_array_size(report_tree(plan.report, "conflict")), 2);
}
