/* Sweeps that rank inputs, run batches, and refuse an input that changes nothing. */
#include "api/cellsolve.h"
#include "support/program.h"

/* Entries are "CELL=ENTRY", with bars between them. */
static Run *sweep(const char *entries, const char *options, int code) {
    g_autofree char *path = test_scratch_path("plan.xlsx");
    g_auto(GStrv) list = g_strsplit(entries, "|", -1);
    CellsolveBook *book = cellsolve_book_new();
    for (char **entry = list; *entry; entry++) {
        g_auto(GStrv) parts = g_strsplit(*entry, "=", 2);
        ck_assert_msg(cellsolve_set(book, parts[0], parts[1], NULL), "%s", *entry);
    }
    ck_assert(cellsolve_save(book, path, NULL));
    cellsolve_book_free(book);
    Run *run = run_shell("cellsolve sweep plan.xlsx %s", options);
    assert_exit(run, code);
    return run;
}

#define MARGIN "B1=Value|A2=Cost:|B2=4|A3=Price|B3=10|A4=Margin|B4==100*(B3-B2)"

TEST(inputs_are_ranked_by_their_swings) {
    g_autoptr(Run) run = sweep(MARGIN, "--each B:B --get B4 --no-solve -o out.xlsx", 0);
    ck_assert_str_eq(run->out, "input,label,value,status,B4,swing,message\n"
                               ",base case,,calculated,600,,\n"
                               "Sheet1!B3,Price,9,calculated,500,200,\n"
                               "Sheet1!B3,Price,11,calculated,700,200,\n"
                               "Sheet1!B2,Cost,3.6,calculated,640,80,\n"
                               "Sheet1!B2,Cost,4.4,calculated,560,80,\n");
    assert_contains(run->err, "left out Sheet1!B4: a formula");
    g_autoptr(Run) chart =
        run_shell("python3 -m zipfile -e out.xlsx parts && cat parts/xl/charts/chart1.xml");
    assert_contains(chart->out, "<c:crossesAt val=\"600\"/>");
    assert_contains(chart->out, "<c:pt idx=\"0\"><c:v>Price (9 to 11)</c:v>");
}

TEST(a_swing_counts_the_base_case_at_a_peak) {
    g_autoptr(Run) run = sweep("A1=0|A2=-20|A3==A2-A1^2",
                               "--each A2 --by 10% --each A1 --by 3 --get A3 --no-solve --json", 0);
    assert_contains(run->out, "}\n{\"inputs\": {\"A1\": -3}, \"status\": \"calculated\", "
                              "\"objective\": null, \"values\": {\"A3\": -29}, \"message\": null, "
                              "\"label\": \"\", \"swing\": 9}\n{\"inputs\": {\"A1\": 3}");
    assert_contains(run->out, "{\"A2\": -22}");
}

TEST(each_case_is_solved_and_a_moved_formula_comes_back) {
    g_autoptr(Run) run = sweep("A1=5|A2==2*A1|A3=0|A4==3*A3",
                               "--each A2 --each A1 --each A1:A3 --by 1 --max A4 --vary A3 "
                               "--such-that 'A3<=A2' | cut -d, -f1,3,5,7",
                               0);
    ck_assert_str_eq(run->out, "input,value,objective,swing\n,,30,\nA1,4,24,12\nA1,6,36,12\n"
                               "A2,9,27,6\nA2,11,33,6\n");
    assert_contains(run->err, "Sheet1!A3: the Solver sets a variable");
}

static const char *const SERIES[][2] = {
    {"2%:6%:2%", "0.02 0.04 0.06 "},
    {"5%,1", "0.05 1 "},
    {"2024-01-31,2024-02-01", "45322 45323 "},
    {"2024-01-31:2024-02-07:7", "45322 45329 "},
    {"north,=1+1", "north '=1+1 "},
    {"\"1,'two\"", "1 two "},
    {"TRUE,FALSE", "TRUE FALSE "},
};

TEST_EACH(values_are_read_as_typed, G_N_ELEMENTS(SERIES)) {
    g_autofree char *options = g_strdup_printf(
        "--no-solve --get A2 --over A1=%s | sed 1d | cut -d, -f3 | tr '\\n' ' '", SERIES[_i][0]);
    g_autoptr(Run) run = sweep("A1=1|A2==A1", options, 0);
    ck_assert_str_eq(run->out, SERIES[_i][1]);
}

#define PRICES "A1=40|A2==A1/400|A3==A1*(1-A2)"
#define BATCH "--keep Policy --blank keep --get A3 --no-solve"

TEST(a_batch_keeps_its_keys_and_the_workbooks_values) {
    scratch_write("rows.csv", "Policy,A1,A2\n(base),,\n007,50,50%\n=1+1,200,\nAverage,,0\n");
    g_autoptr(Run) run = sweep(PRICES, "--cases rows.csv " BATCH " -o out.csv && cat out.csv", 0);
    ck_assert_str_eq(run->out, "Policy,A1,A2,status,A3,message\n(base),40,0.1,calculated,36,\n"
                               "007,50,0.5,calculated,25,\n'=1+1,200,0.5,calculated,100,\n"
                               "Average,40,0,calculated,40,\n");
    g_autoptr(Run) both = run_shell("cellsolve sweep plan.xlsx --cases rows.csv " BATCH
                                    " --json -o both.csv && cmp both.csv out.csv");
    assert_exit(both, 0);
    assert_contains(both->out, "{\"Policy\": \"007\", \"A1\": 50");
    g_autoptr(Run) book = run_shell("cellsolve sweep plan.xlsx --cases rows.csv " BATCH
                                    " -o out.xlsx >&2 && cellsolve calc out.xlsx --json "
                                    "--get Cases!B6:B7");
    assert_contains(book->out, "[[\"007\"], [\"=1+1\"]]");
}

TEST(a_batchs_dates_settle_the_order_of_day_and_month) {
    scratch_write("rows.csv", "A1\n01/02/2024\n13/02/2024\n");
    g_autoptr(Run) run = sweep("A1=1|A2==MONTH(A1)", "--cases rows.csv --get A2 --no-solve", 0);
    ck_assert_str_eq(run->out, "A1,status,A2,message\n2024-02-01,calculated,2,\n"
                               "2024-02-13,calculated,2,\n");
    scratch_write("rows.csv", "A1\n01/02/2024\n03/04/2024\n");
    g_autoptr(Run) doubt = sweep("A1=1|A2==MONTH(A1)", "--cases rows.csv --get A2 --no-solve", 3);
    assert_contains(doubt->out, "could mean several things");
}

TEST(a_large_batch_is_the_same_on_any_threads_and_in_pieces) {
    g_autoptr(GString) rows = g_string_new("Policy,A1,A2\n");
    for (int i = 0; i < 9000; i++) {
        g_string_append_printf(rows, "%05d,%d,%s\n", i, i, i % 3 ? "" : "0.5");
    }
    scratch_write("rows.csv", rows->str);
    g_autoptr(Run) run = sweep(
        PRICES,
        "--cases rows.csv " BATCH
        " > whole && tail -3 whole && CELLSOLVE_THREADS=3 PARALLEL_HOME=. "
        "parallel --pipe --header : -N 4000 --keep-order --jobs 1 cellsolve sweep plan.xlsx "
        "--cases - " BATCH " < rows.csv | awk 'NR == 1 { header = $0 } NR == 1 || $0 != header' "
        "| cmp - whole",
        0);
    assert_contains(run->out, "08997,8997,0.5,calculated,4498.5,\n08998,8998,22.495,");
}

#define CALCULATE " --get C1 --no-solve"
#define SOLVE " --max C1 --vary B1 --such-that "

static const struct {
    const char *entries, *options, *unused; /* NULL if every input matters */
} DEPENDENCE[] = {
    {"A1=1|A2=1|C1==A1", "--over A2=1,2" CALCULATE, "A2;"},
    {"A1=1|A2=1|C1==A1|C2==A2", "--each A1:A2" CALCULATE, "Sheet1!A2;"},
    {"A1=1|C1==A1", "--cases rows.csv" CALCULATE, "A2;"},
    {"A1=1|A2==A1|C1==A2", "--over A1=1,2 --over A2=3" CALCULATE, "A1;"},
    {"A1=1|A2==A1|C1==A2", "--cases rows.csv --blank keep" CALCULATE, NULL},
    {"A1=0|A2=1|C1==IF(A1>5,A2,0)", "--each A2" CALCULATE, NULL},
    {"C1==SUM(A:A)", "--over A9=1,2" CALCULATE, NULL},
    {"A2=1|C1==INDIRECT(\"A2\")", "--each A2" CALCULATE, NULL},
    {"A2=1|A3=1|C1==INDIRECT(\"A2\")", "--each A2:A3" CALCULATE, "Sheet1!A3"},
    {"A1=1|C1==OFFSET(D1,A1,0)", "--over A1=1,2 --over D3=7" CALCULATE, NULL},
    {"A1=1|C1==OFFSET(D1,A1,0)", "--over A1=1,2 --over D4=7" CALCULATE, "D4 in any case"},
    {"A1=1|C1==IF(A1>1,INDIRECT(\"A2\"))", "--over A1=1,2 --over A2=7" CALCULATE, NULL},
    {"A1=0|C1==SUM(D1:IF(A1,D5,D2))", "--over A1=0,1 --over D4=7" CALCULATE, NULL},
    {"D1:D3=1|C1==SUMIF(D1:D3,1,E1)", "--over E3=1,2" CALCULATE, NULL},
    {"A1=1|E1==SEQUENCE(A1)|C1==E3", "--over A1=1,3" CALCULATE, NULL},
    {"A1=1|E1==SEQUENCE(A1)|C1==F3", "--over A1=1,3" CALCULATE, "A1 in any case"},
    {"C1==B1", "--over A1=1,2" SOLVE "'B1<=A1'", NULL},
    {"C1==B1", "--over A1=1,2" SOLVE "'B1<=2*A1+1'", NULL},
    {"C1==B1", "--over A1=1,2" SOLVE "'B1<=INDIRECT(\"A1\")'", NULL},
    {"C1==B1|D1==A1*B1", "--over A1=1,2" SOLVE "'D1<=9'", NULL},
    {"C1==B1", "--over A1=1,2 --target C1=A1 --vary B1", NULL},
    {"C1==B1|D1==A1*B1", "--over A1=1,2" SOLVE "'B1<=9'", "A1;"},
    {"C1==B1|D1==A1*B1", "--over A1=1,2 --get D1" SOLVE "'B1<=9'", NULL},
    {"C1==OFFSET(D1,B1,0)+0", "--over D3=7" SOLVE "'B1<=3' --such-that 'B1 integer' --time-limit 1",
     NULL},
};

TEST_EACH(only_an_input_that_reaches_no_result_is_refused, G_N_ELEMENTS(DEPENDENCE)) {
    const char *unused = DEPENDENCE[_i].unused;
    scratch_write("rows.csv", "A1,A2\n1,2\n3,\n");
    g_autoptr(Run) run = sweep(DEPENDENCE[_i].entries, DEPENDENCE[_i].options, unused ? 2 : 0);
    g_autofree char *message = g_strconcat("no result depends on ", unused, NULL);
    ck_assert_msg((strstr(run->err, message) != NULL) == (unused != NULL), "%s", run->err);
}

TEST(a_piece_of_a_batch_is_not_refused_for_what_other_pieces_may_reach) {
    scratch_write("rows.csv", "A1,D4\n1,2\n");
    g_autoptr(Run) run = sweep("A1=1|C1==OFFSET(D1,A1,0)", "--cases - < rows.csv" CALCULATE, 0);
    assert_contains(run->err, "in these cases no result depends on D4");
}

static const char *const FAULTS[][2] = {
    {"--each A1", "a percentage of 0"},
    {"--each A3:A9", "nothing to move"},
    {"--each A2 --by 0", "positive"},
    {"--each A2 --by ''", "positive"},
    {"--each A2 --by 1e-30", "lost in rounding"},
    {"--each A2 --by 1 --by 2", "once for each"},
    {"--each A2 --over A1=1", "either"},
    {"--over A1=1 --by 2", "goes with --each"},
    {"--over A1=1 --keep A", "goes with --cases"},
    {"--over A1=1/2/2024", "several things"},
    {"--over A1=1,,2", "empty"},
    {"--over A1=", "--over"},
    {"--cases rows.csv --keep Polcy", "Policy"},
    {"--cases rows.csv --keep Policy,A1", "no column"},
    {"--cases rows.csv --keep Policy --blank zero", "keep"},
    {"--cases rows.csv --keep Policy -o rows.csv", "is an input"},
    {"--over A1=1 -o out.numbers", "out.numbers"},
};

TEST_EACH(wrong_options_are_named, G_N_ELEMENTS(FAULTS)) {
    scratch_write("rows.csv", "Policy,A1\nx,2\n");
    g_autofree char *options = g_strconcat(FAULTS[_i][0], CALCULATE, NULL);
    g_autoptr(Run) run = sweep("A1=0|A2=1|A3=word|C1==A1+A2", options, 2);
    assert_contains(run->err, FAULTS[_i][1]);
}
