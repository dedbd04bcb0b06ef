#include "api/cellsolve.h"
#include "support/program.h"

/* (B2 - Price)² + 1/B4 is least at B2 = Price, unless B2 <= B3 holds it back. */
#define MODEL "--min B5 --vary B2 --such-that 'B2 <= B3'"

static void write_book(void) {
    static const char *const entries[][2] = {
        {"A1", "Price"}, {"B1", "4"},
        {"A2", "Units"}, {"B2", "0"},
        {"A3", "Stock"}, {"B3", "5"},
        {"A4", "Lot"},   {"B4", "1"},
        {"A5", "Cost"},  {"B5", "=(B2-B1)^2+1/B4"},
        {"A6", "'=1+1"}, {"B6", "=IF(B1>2,\"=dear\",\"cheap, really\")"}};
    g_autofree char *path = test_scratch_path("plan.xlsx");
    CellsolveBook *book = cellsolve_book_new();
    for (size_t k = 0; k < G_N_ELEMENTS(entries); k++) {
        ck_assert(cellsolve_set(book, entries[k][0], entries[k][1], NULL));
    }
    ck_assert(cellsolve_save(book, path, NULL));
    cellsolve_book_free(book);
}

static Run *sweep(const char *options, int code) {
    write_book();
    Run *run = run_shell("cellsolve sweep plan.xlsx %s", options);
    assert_exit(run, code);
    return run;
}

TEST(a_grid_is_solved_in_order) {
    g_autoptr(Run) run = sweep(MODEL " --over B3=1:5:4 --over B1=2,7", 0);
    ck_assert_str_eq(run->out,
                     "B3,B1,status,objective,Sheet1!B2,message\n"
                     "1,2,optimal,2,1,\n1,7,optimal,37,1,\n5,2,optimal,1,2,\n5,7,optimal,5,5,\n");
}

static const char *const SERIES[][2] = {
    {"-0.3:0.1:0.1", "-0.3 -0.2 -0.1 0 0.1 "},
    {"3:0:-2", "3 1 "},
    {"0.001:1:x10", "0.001 0.01 0.1 1 "},
    {"8:2:x0.5", "8 4 2 "},
    {"2:2:0", "2 "},
    {"'1, 5'", "1 5 "},
};

TEST_EACH(steps_land_on_decimal_values, G_N_ELEMENTS(SERIES)) {
    g_autofree char *options = g_strdup_printf(
        "--no-solve --get B1 --over B1=%s | sed 1d | cut -d, -f3 | tr '\\n' ' '", SERIES[_i][0]);
    g_autoptr(Run) run = sweep(options, 0);
    ck_assert_str_eq(run->out, SERIES[_i][1]);
}

TEST(a_failed_case_stops_no_other) {
    scratch_write("cases.csv", "B3,B4\n-1,1\n2,0\n,1\n3,2\n");
    g_autoptr(Run) run = sweep(MODEL " --cases cases.csv --get B2", 0);
    assert_contains(run->out, "\n-1,1,infeasible,,,");
    assert_contains(run->out, "\n2,0,not_found,,,");
    assert_contains(run->out, "\n,1,error,,,no value is given for B3\n3,2,optimal,1.5,3,\n");
    assert_contains(run->err, "no answer in 3 of the 4 cases");
}

TEST(no_answer_at_all_writes_no_workbook) {
    run_free(sweep(MODEL " --over B3=-2:-1:1 -o out.xlsx", 3));
    ck_assert(!scratch_exists("out.xlsx"));
}

TEST(the_workbook_holds_the_table_and_charts) {
    run_free(sweep(
        MODEL " --over B3=-1,1,5 --over B1=1:100:x10 --get B6 --get B2 --get A6 -o out.xlsx", 0));
    g_autoptr(Run) table =
        run_shell("cellsolve calc out.xlsx --get Cases!A13:H13 --get Cases!B4 --csv");
    assert_contains(table->out, "9,5,100,optimal,9026,'=dear,5,'=1+1");
    assert_contains(table->out, "Stock (B3)");
    g_autoptr(Run) chart =
        run_shell("python3 -m zipfile -e out.xlsx parts && cat parts/xl/charts/chart2.xml");
    assert_contains(chart->out, "logBase");
    assert_contains(chart->out, "Stock = 5");
    ck_assert_ptr_null(strstr(chart->out, "Stock = -1"));
}

TEST(a_workbook_of_text_and_errors) {
    scratch_write("cases.csv", "B4,C1\n0,pears\n2,plums\n");
    run_free(sweep("--no-solve --cases cases.csv --keep C1 --get B5 -o out.xlsx", 0));
    g_autoptr(Run) table = run_shell("cellsolve calc out.xlsx --get Cases!C5:E6 --csv");
    assert_contains(table->out, "pears,calculated,#DIV/0!\nplums,calculated,16.5");
}

TEST(json_lines) {
    g_autoptr(Run) run = sweep(MODEL " --over B3=3 --get B2 --get B6 --json", 0);
    ck_assert_double_eq(run_number(run, "objective"), 2);
    ck_assert_double_eq(
        json_number_value(json_object_get(json_object_get(run->json, "inputs"), "B3")), 3);
    ck_assert_str_eq(json_string_value(json_object_get(json_object_get(run->json, "values"), "B6")),
                     "=dear");
}

TEST(text_stays_text) {
    scratch_write("cases.csv", "B1,C1\n1,=1+1\n3,pears\n");
    g_autoptr(Run) run = sweep("--no-solve --cases cases.csv --get B6 --get C1", 0);
    assert_contains(
        run->out,
        "1,'=1+1,calculated,\"cheap, really\",'=1+1,\n3,pears,calculated,'=dear,pears,\n");
}

TEST(a_case_does_not_depend_on_the_one_before) {
    /* Every multiple of pi is a root, so the one found depends on the start. */
    const char *command =
        "CELLSOLVE_THREADS=%d cellsolve sweep plan.xlsx --set 'B5==SIN(B2-B1)' --target B5=0 "
        "--vary B2 --over B1=%s | sed 1d | sort";
    write_book();
    g_autoptr(Run) up = run_shell(command, 1, "1:12:1");
    g_autoptr(Run) down = run_shell(command, 3, "12:1:-1");
    assert_contains(up->out, "12,optimal");
    ck_assert_str_eq(up->out, down->out);
}

TEST(a_formula_that_cannot_follow_the_inputs_is_reported) {
    g_autoptr(Run) run = sweep("--no-solve --set 'C1==C1+B1' --over B1=1,2 --get C1", 4);
    assert_contains(run->err, "Sheet1!C1");
}

TEST(gnu_parallel_gives_the_same_lines) {
    write_book();
    g_autoptr(Run) run = run_shell(
        "(echo B1; seq 25) > cases.csv && "
        "cellsolve sweep plan.xlsx --min B5 --vary B2 --cases cases.csv --json > whole && "
        "PARALLEL_HOME=. parallel --pipe --header : -N 10 --keep-order --jobs 1 "
        "cellsolve sweep plan.xlsx --min B5 --vary B2 --cases - --json < cases.csv > pieces && "
        "cmp whole pieces && wc -l < pieces");
    assert_exit(run, 0);
    assert_contains(run->out, "25");
}

static const struct {
    const char *options, *message;
    int code;
} FAULTS[] = {
    {MODEL, "either --over", 2},
    {MODEL " --over B1=1:5", "FROM:TO:STEP", 2},
    {MODEL " --over B1=1:5:-1", "never leads", 2},
    {MODEL " --over B1=0:5:x2", "never leads", 2},
    {MODEL " --over B1=1:5:0", "never leads", 2},
    {MODEL " --over B1=1,two", "two", 2},
    {MODEL " --over B1=1 --over '$B$1=2'", "twice", 2},
    {MODEL " --over B1=1 --no-solve --get B2", "can't go with --no-solve", 2},
    {"--over B1=1 --no-solve", "needs --get", 2},
    {MODEL " --over B1=0:1:1e-9", "more than", 1},
    {MODEL " --over B1=1:9999:1 --over B3=1:9999:1", "at most", 1},
    {MODEL " --over B1=1 --get A:A", "at most", 1},
    {MODEL " --cases named.csv", "the header of named.csv", 1},
    {MODEL " --cases bare.csv", "needs a header", 1},
};

TEST_EACH(faults_are_named, G_N_ELEMENTS(FAULTS)) {
    scratch_write("named.csv", "Nowhere\n1\n");
    scratch_write("bare.csv", "1\n2\n");
    g_autoptr(Run) run = sweep(FAULTS[_i].options, FAULTS[_i].code);
    assert_contains(run->err, FAULTS[_i].message);
}
