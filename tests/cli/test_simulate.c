#include "support/program.h"

#define SIMULATE "cellsolve simulate \"$SAMPLES/bakery.xlsx\" "

static double figure(const Run *run, const char *output, const char *key) {
    return json_number_value(
        json_object_get(json_object_get(json_object_get(run->json, "outputs"), output), key));
}

TEST(a_distribution_can_be_set) {
    g_autoptr(Run) run = run_shell("cellsolve simulate \"$SAMPLES/product-mix.xlsx\" --set "
                                   "'B9==NORM.INV(RAND(),22,3)' --get B5 --percentiles 2.5 --json");
    assert_exit(run, 0);
    assert_near(figure(run, "B5", "mean"), 2550, 1e-3);
    assert_near(figure(run, "B5", "sd"), 30, 0.03);
    assert_near(figure(run, "B5", "standard_error"), figure(run, "B5", "sd") / 100, 1e-14);
    assert_contains(run->out, "\"percentiles\": {\"2.5\": 249");
    assert_contains(run->out, "\"influences\": [{\"cell\": \"'Product mix'!B9\"");
}

static const struct {
    const char *options;
    int code;
    const char *message;
} OUTCOMES[] = {
    {"", 2, "needs --get"},
    {"--get B5 --trials 0", 2, "--trials"},
    {"--get B5 --percentiles 101", 2, "from 0 to 100"},
    {"--get E10", 1, "E10 depends on no random cell"},
    {"--get A9:A12", 1, "holds no number"},
    {"--get B5 --set B18:B22=1 --set C22:D22=1", 1, "nothing in the workbook is random"},
    {"--get E10 --get B5", 0, "E10 depends on nothing random"},
    {"--get B5 --set 'B17==1/RANDBETWEEN(0,9)'", 0, "the first was #DIV/0! in trial"},
    {"--get B5 --set 'B17==1/0'", 3, "no trial gave a number"},
    {"--get B5 --set 'B17==IF(RAND()<0.01,B5,0)'", 4, "circular reference"},
    {"--get B23 --set 'B17==IF(RAND()<0.01,B5,0)'", 0, ""},
};

TEST_EACH(what_is_wrong_is_said, G_N_ELEMENTS(OUTCOMES)) {
    g_autoptr(Run) run = run_shell(SIMULATE "--trials 2000 %s", OUTCOMES[_i].options);
    assert_exit(run, OUTCOMES[_i].code);
    assert_contains(run->err, OUTCOMES[_i].message);
}

TEST(seeds_differ) {
    g_autoptr(Run) one = run_shell(SIMULATE "--get B5 --seed 1 --json");
    g_autoptr(Run) other = run_shell(SIMULATE "--get B5 --seed 2 --json");
    ck_assert_double_ne(figure(one, "B5", "mean"), figure(other, "B5", "mean"));
    assert_near(figure(one, "B5", "mean"), figure(other, "B5", "mean"), 0.03);
}

TEST(pieces_run_by_gnu_parallel_join_up) {
    g_autoptr(Run) whole = run_shell(SIMULATE "--get B5 --trials 900 --csv");
    g_autoptr(Run) pieces =
        run_shell("cp \"$SAMPLES/bakery.xlsx\" . && seq 1 300 900 | parallel --keep-order --jobs 1 "
                  "cellsolve simulate bakery.xlsx --get B5 --first-trial {} --trials 300 --csv | "
                  "awk 'NR == 1 || !/^trial/'");
    assert_contains(whole->out, "\n900,");
    ck_assert(g_str_equal(pieces->out, whole->out));
}

static const char *const CHARTED[] = {"RAND()",       "1E9+RAND()",     "RAND()/1E9",
                                      "1/RAND()^3",   "RAND()<2",       "0*RAND()",
                                      "1E300*RAND()", "LN(RAND()-0.5)", "RANDBETWEEN(-3,3)"};

TEST_EACH(the_histogram_holds_the_trials, G_N_ELEMENTS(CHARTED)) {
    g_autoptr(Run) run = run_shell(SIMULATE "--set 'B5==%s' --get B5 -o risk.xlsx >/dev/null && "
                                            "cellsolve calc risk.xlsx --sheet Chart --set "
                                            "'Z1==SUM(B:B)' --get Z1 --csv",
                                   CHARTED[_i]);
    assert_exit(run, 0);
    assert_near(g_ascii_strtod(run->out, NULL), 0.995, 0.0051 + (_i == 3 ? 0.01 : 0));
}

TEST(a_uniform_output_has_a_level_histogram) {
    g_autoptr(Run) run =
        run_shell(SIMULATE "--set 'B5==RAND()' --get B5 -o risk.xlsx >/dev/null && "
                           "cellsolve calc risk.xlsx --sheet Chart --set "
                           "'Z1==MIN(B:B)/MAX(B:B)' --get Z1 --csv");
    ck_assert_double_gt(g_ascii_strtod(run->out, NULL), 0.7);
}

TEST(the_saved_answer_gives_both_means_again) {
    g_autoptr(Run) solved = run_shell(
        "cellsolve solve \"$SAMPLES/bakery.xlsx\" --trials 1000 --seed 7 -o a.xlsx --json");
    assert_exit(solved, 0);
    assert_contains(solved->out, "\"status\": \"optimal\"");
    g_autoptr(Run) fixed =
        run_shell("cellsolve simulate a.xlsx --get B5 --trials 1000 --seed 7 --json");
    assert_near(figure(fixed, "B5", "mean"), run_number(solved, "objective"), 1e-12);
    g_autoptr(Run) fresh =
        run_shell("cellsolve simulate a.xlsx --get B5 --first-trial 1001 --seed 7 --json");
    assert_near(figure(fresh, "B5", "mean"),
                json_number_value(json_object_get(json_object_get(solved->json, "fresh"), "mean")),
                1e-12);
    g_autoptr(Run) saved = run_shell("cellsolve calc a.xlsx --set Z1==solver_rsd --get Z1 --csv");
    ck_assert_str_eq(saved->out, "7\n");
}

TEST(a_sweep_solves_each_case_over_the_trials) {
    g_autoptr(Run) solved =
        run_shell("cellsolve solve \"$SAMPLES/bakery.xlsx\" --trials 100 --set G10=500 --json");
    g_autoptr(Run) swept = run_shell("cellsolve sweep \"$SAMPLES/bakery.xlsx\" --trials 100 --over "
                                     "G10=400,450,500 --json | tail -n 1");
    assert_near(run_number(swept, "objective"), run_number(solved, "objective"), 1e-9);
}
