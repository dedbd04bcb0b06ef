/* The engines as mock scripts, and the real ones where they are installed. */
#include "solver/engines/engine.h"
#include "solver/model/model_options.h"
#include "solver/solve/solve.h"
#include "solver/solver_case.h"

#include <glib/gstdio.h>

static const char *const BANNERS[] = {"HiGHS version 1.15.1", "SCIP version 10.1.0", "Ipopt 3.14"};

/* The script runs once the mock has said that it is the engine. */
static void mock(EngineKind engine, const char *banner, const char *script) {
    g_autofree char *folder = test_scratch_path("");
    g_autofree char *path = test_scratch_path(engine_name(engine));
    g_autofree char *text =
        g_strdup_printf("#!/bin/sh\n: >'%s/asked'\n[ \"$1\" = --version ] && echo '%s' && exit\n"
                        ": >'%s/ran'\n%s\n",
                        folder, banner ? banner : BANNERS[engine], folder, script);
    scratch_write(engine_name(engine), text);
    g_chmod(path, 0700);
    g_setenv("CELLSOLVE_ENGINES", folder, true);
}

static bool use_real(EngineKind engine) {
    g_unsetenv("CELLSOLVE_ENGINES");
    return engine_is_present(engine);
}

static void solve_with(SolverCase *plan, const char *options, const char *more) {
    g_autofree char *all = g_strconcat(options, "; ", more, NULL);
    case_solve(plan, all);
}

/* By that method alone, for a model given as to case_solve. */
static Outcome solve_by(SolverCase *plan, const char *model_text, const char *method,
                        double seconds) {
    g_autoptr(Options) options = options_new();
    g_auto(GStrv) entries = g_strsplit(model_text, "; ", -1);
    for (char **entry = entries; *entry; entry++) {
        g_auto(GStrv) parts = g_strsplit(*entry, " ", 2);
        options_add(options, parts[0], parts[1]);
    }
    bool amended = false;
    g_autoptr(Model) model = model_from_options(plan->book, options, &amended, NULL);
    Monitor monitor = {0};
    monitor_limit(&monitor, seconds);
    g_autoptr(Solution) solution =
        model_solve(model, plan->book, (SolveSettings){.method = method}, &monitor, &plan->error);
    return solution ? solution->outcome : OUTCOME_NOT_FOUND;
}

/* Its maximum is 22, at 2, 0, 1. */
static const char KNAPSACK[] = "A1:A3 0; B1 =7*A1+3*A2+8*A3; B2 =3*A1+2*A2+4*A3";
static const char KNAPSACK_MODEL[] =
    "max B1; vary A1:A3; such-that B2<=10; such-that A1:A3<=2; such-that A1:A3 int";
/* It has two local minima; the lower is at about -1.04. */
static const char WELLS[] = "A1 1; B1 =(A1^2-1)^2+0.3*A1";
static const char WELLS_MODEL[] = "min B1; vary A1; such-that A1>=-2; such-that A1<=2";
static const double WELLS_MINIMUM = -0.305428483743916;

/* Too large for any built-in method to go before the engine. Its minimum is the count. */
static SolverCase large_case(EngineKind engine, const char *more) {
    const int count = engine == ENGINE_HIGHS ? 6000 : 160;
    g_autofree char *cells =
        g_strdup_printf(engine == ENGINE_HIGHS ? "A1:A%d 3; C1:C%d =A1+A2; B1 =SUM(A:A)"
                                               : "A1:A%d 3; C1:C%d =EXP(A1-2)-A1+2; B1 =SUM(C:C)",
                        count, count);
    g_autofree char *model = g_strdup_printf("min B1; vary A1:A%d; such-that C1:C%d>=%d", count,
                                             count - 1, engine == ENGINE_HIGHS ? 2 : 0);
    SolverCase plan = case_new(cells);
    solve_with(&plan, model, more);
    ck_assert_msg(plan.report, "%s", plan.error ? plan.error->message : "");
    assert_near(case_number(&plan, "B1"), count, 1e-9);
    return plan;
}

static const char *const FAULTS[] = {
    "exit 1",
    "kill -SEGV $$",
    "exit 0",
    "echo starting; exec sleep 1000",
    "exec yes",
    "for f in basis answer points model.sol; do echo 'Options # Columns nan 1e999' >$f; done",
    "mkfifo basis answer points model.sol",
    "printf 'Model status\\nInfeasible\\n' >answer",
    "echo 'SCIP Status : problem is solved [infeasible]'",
};

TEST_EACH(a_faulty_scip_costs_only_time, G_N_ELEMENTS(FAULTS)) {
    mock(ENGINE_SCIP, NULL, FAULTS[_i]);
    g_auto(SolverCase) plan = case_new(WELLS);
    solve_with(&plan, WELLS_MODEL, strstr(FAULTS[_i], "exec") ? "time-limit 2" : "");
    assert_result(plan, "status", "local");
    assert_near(case_number(&plan, "B1"), WELLS_MINIMUM, 1e-9);
    ck_assert(scratch_exists("ran"));
}

TEST_EACH(a_faulty_highs_or_ipopt_claims_nothing, 2 * G_N_ELEMENTS(FAULTS)) {
    const bool highs = _i % 2;
    mock(highs ? ENGINE_HIGHS : ENGINE_IPOPT, NULL, FAULTS[_i / 2]);
    g_auto(SolverCase) plan = case_new(highs ? KNAPSACK : WELLS);
    const Outcome outcome =
        solve_by(&plan, highs ? KNAPSACK_MODEL : WELLS_MODEL, highs ? "highs" : "ipopt",
                 strstr(FAULTS[_i / 2], "exec") ? 1 : INFINITY);
    /* So small a program is also searched by GLPK, which may prove its maximum. */
    const bool proved = highs && outcome == OUTCOME_OPTIMAL && case_number(&plan, "B1") == 22;
    ck_assert(outcome == OUTCOME_FEASIBLE || proved);
}

TEST_EACH(the_built_in_methods_follow_an_engine_that_fails, 4) {
    const EngineKind engine = _i % 2 ? ENGINE_IPOPT : ENGINE_HIGHS;
    mock(engine, NULL, _i < 2 ? "kill -SEGV $$" : "exec sleep 1000");
    G_GNUC_UNUSED g_auto(SolverCase) plan = large_case(engine, "time-limit 500");
    ck_assert(scratch_exists("ran"));
}

TEST(another_program_of_that_name_is_given_no_model) {
    mock(ENGINE_SCIP, "scip version v0.5.2", "exit 0");
    g_auto(SolverCase) plan = case_new(WELLS);
    case_solve(&plan, WELLS_MODEL);
    assert_result(plan, "status", "local");
    ck_assert(scratch_exists("asked") && !scratch_exists("ran"));
    ck_assert(!engine_is_present(ENGINE_SCIP));
}

TEST(a_small_program_starts_no_engine) {
    mock(ENGINE_HIGHS, NULL, "exit 0");
    g_auto(SolverCase) plan = case_new(KNAPSACK);
    case_solve(&plan, KNAPSACK_MODEL);
    assert_result(plan, "status", "optimal");
    ck_assert(!scratch_exists("asked"));
}

/* The costs reach HiGHS times 64. */
TEST(a_false_integer_optimum_is_refuted) {
    mock(ENGINE_HIGHS, NULL,
         "echo '  Dual bound -896'; printf 'Model status\\nOptimal\\nObjective -896\\n"
         "# Columns 3\\nx1 2\\nx2 0\\nx3 0\\n' >answer");
    g_auto(SolverCase) plan = case_new(KNAPSACK);
    solve_by(&plan, KNAPSACK_MODEL, "highs", INFINITY);
    assert_near(case_number(&plan, "B1"), 22, 0);
}

TEST_EACH(a_bound_of_scip_must_be_attained_and_unbeaten, 2) {
    g_autofree char *script =
        g_strdup_printf("echo 'Dual Bound : %s'; printf 'optimal\\n\\nOptions\\n3\\n1\\n1\\n0\\n"
                        "0\\n0\\n1\\n1\\n0.96\\nobjno 0 0\\n' >model.sol",
                        _i ? "1.176585924" : "-50");
    mock(ENGINE_SCIP, NULL, script);
    g_auto(SolverCase) plan = case_new(WELLS);
    case_solve(&plan, WELLS_MODEL);
    assert_result(plan, "status", "local");
    assert_near(case_number(&plan, "B1"), WELLS_MINIMUM, 1e-9);
}

TEST(a_missing_engine_is_named) {
    g_auto(SolverCase) plan = case_new(WELLS);
    solve_by(&plan, WELLS_MODEL, "scip", INFINITY);
    ck_assert_ptr_nonnull(plan.error);
    assert_contains(plan.error->message, "scip wasn't found");
    const double point = 0;
    g_autofree char *linear = engine_advice(&(SolveTask){.traits = TASK_ALGEBRAIC | TASK_LINEAR});
    g_autofree char *curved = engine_advice(&(SolveTask){.traits = TASK_ALGEBRAIC, .best = &point});
    assert_contains(linear, "HiGHS");
    assert_contains(curved, "SCIP");
    ck_assert_ptr_null(engine_advice(&(SolveTask){0}));
}

TEST_EACH(real_engines_solve_large_models, 2) {
    const EngineKind engine = _i ? ENGINE_IPOPT : ENGINE_HIGHS;
    if (use_real(engine)) {
        g_auto(SolverCase) plan = large_case(engine, "");
        assert_result(plan, "method", _i ? "interior point (Ipopt)" : "simplex (HiGHS)");
    }
}

static const char *const SCALES[] = {"1", "1E9", "1E-9"};

TEST_EACH(real_highs_proves_at_any_scale, 3) {
    if (use_real(ENGINE_HIGHS)) {
        g_auto(SolverCase) plan = case_new(KNAPSACK);
        g_autofree char *cells =
            g_strdup_printf("D1 %s; C1 =B1*D1; C2 =B2*D1; C3 =10*D1", SCALES[_i]);
        case_put(&plan, cells);
        const char *model = "max C1; vary A1:A3; such-that C2<=C3; such-that A1:A3<=2; "
                            "such-that A1:A3 int";
        ck_assert_int_eq(solve_by(&plan, model, "highs", INFINITY), OUTCOME_OPTIMAL);
        assert_near(case_number(&plan, "B1"), 22, 0);
    }
}

/* The largest product of two numbers on a circle, one of them whole. */
TEST_EACH(real_scip_proves_at_any_scale, 3) {
    if (use_real(ENGINE_SCIP)) {
        g_autofree char *cells = g_strdup_printf(
            "A1:A2 0; D1 %s; B1 =(A1*A2+5)*D1; B2 =SUMSQ(A1:A2)*D1; B3 =20*D1", SCALES[_i]);
        g_auto(SolverCase) plan = case_new(cells);
        const char *model = "max B1; vary A1:A2; such-that B2<=B3; such-that A1 int";
        ck_assert_int_eq(solve_by(&plan, model, "scip", INFINITY), OUTCOME_OPTIMAL);
        assert_near(case_number(&plan, "A2"), sqrt(11), 1e-7);
    }
}

TEST_EACH(real_scip_settles_what_descents_cannot, 4) {
    static const struct {
        const char *cells, *more, *status;
        double minimum;
    } CASES[] = {
        {"", "", "optimal", WELLS_MINIMUM},
        {"B1 =(A1^2-1)^2+IF(A1>0.5,0.3*A1,2)", "", "optimal", 0.294146481028263},
        {"B2 =A1^4-A1^2", "such-that B2<=-1", "infeasible", 0.3},
        /* SCIP would miss the cube roots of negative numbers. */
        {"B1 =A1^(1/3)+A1^4/1E9", "", "local", -1.259921033894873},
    };
    if (use_real(ENGINE_SCIP)) {
        g_auto(SolverCase) plan = case_new(WELLS);
        case_put(&plan, CASES[_i].cells);
        solve_with(&plan, WELLS_MODEL, CASES[_i].more);
        assert_result(plan, "status", CASES[_i].status);
        assert_near(case_number(&plan, "B1"), CASES[_i].minimum, 1e-7);
    }
}
