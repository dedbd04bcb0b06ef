#include "api/cellsolve.h"
#include "support/address_limit.h"
#include "support/program.h"

#ifdef TEST_LIMITS_ADDRESSES
enum { MEGABYTE = 1 << 20, CANT_START = 99 };

#define KEYS "--set 'A1:A100000==MOD(ROW()*7919,100003)' "
#define MODEL(formula)                                                                             \
    "--set A1:A8000=1 --set 'B1:B8000==" formula "' --set 'C1==SUM(B1:B8000)' --min C1 "           \
    "--vary A1:A8000 "

static const struct {
    const char *command, *options, *answer;
} JOBS[] = {
    {"calc", "--set 'A1==IFERROR(SUM(SEQUENCE(1500,1500)),0)' --get A1", "= 2531251125000"},
    {"calc", "--set 'A1==SUM(LEN(REPT(\"x\",9000)&SEQUENCE(5000)))' --get A1", "= 45018893"},
    {"calc", "--set 'A1==MEDIAN(SORT(SEQUENCE(400001),1,-1))' --get A1", "= 200001"},
    {"calc", "--set 'A1==SEQUENCE(800,800)' --get C2", "= 803"},
    {"calc", "--set 'A1==LET(x,SEQUENCE(200000),INDEX(LINEST(3*x,x),1))' --get A1", "= 3\n"},
    {"calc", "--set 'A1:A400000==A2+1' --get A1", "= 400000"},
    {"calc", KEYS "--set 'B1:B99==MATCH(A1,A$1:A$100000,0)' --get B99", "= 99"},
    {"calc", KEYS "--get A1:A100000 --json", "[[7919], [15838],"},
    {"solve", MODEL("ABS(A1-2)+1") "--json", "\"objective\": 8000,"},
    {"sweep", MODEL("A1*D$1") "--such-that 'A1:A8000>=1' --over D1=2,3 --get C1",
     "3,optimal,24000"},
    {"simulate", "--set 'A1:A30000==1+0*RAND()' --set 'B1==SUM(A:A)' --get B1 --trials 2 --csv",
     "2,30000"},
};

static void save_empty_book(void) {
    g_autofree char *path = test_scratch_path("empty.xlsx");
    CellsolveBook *book = cellsolve_book_new();
    ck_assert(cellsolve_save(book, path, NULL));
    cellsolve_book_free(book);
}

TEST_EACH(under_rising_limits_a_job_is_refused_until_it_is_right, G_N_ELEMENTS(JOBS)) {
    save_empty_book();
    const char kind = _i % 2 ? 'd' : 'v';
    int refusals = 0;
    for (int megabytes = kind == 'd' ? 12 : 64;; megabytes += 8) {
        ck_assert_int_lt(megabytes, 1024);
        g_autoptr(Run) run = run_shell("(ulimit -%c %d; cellsolve --version >/dev/null) || exit "
                                       "%d; ulimit -%c %d; cellsolve %s empty.xlsx %s",
                                       kind, (megabytes - 2) * 1024, CANT_START, kind,
                                       megabytes * 1024, JOBS[_i].command, JOBS[_i].options);
        if (run->code == 0) {
            assert_contains(run->out, JOBS[_i].answer);
            break;
        }
        if (run->code != CANT_START) {
            assert_exit(run, 1);
            assert_contains(run->err, "there isn't memory for ");
            refusals++;
        }
    }
    ck_assert_int_gt(refusals, 0);
}

static double number_in(CellsolveBook *book, const char *cell) {
    double number = 0;
    ck_assert(cellsolve_get_number(book, cell, &number, NULL));
    return number;
}

static void assert_lacked_memory(CellsolveError **error) {
    ck_assert_msg(cellsolve_error_is_memory(*error), "%s", cellsolve_error_message(*error));
    ck_assert_int_eq(cellsolve_error_kind(*error), CELLSOLVE_ERROR_LIMIT);
    g_clear_pointer(error, cellsolve_error_free);
}

/* Neither a half-built index nor an error that stood in for an array may outlast the failure. */
TEST(a_calculation_that_ran_short_goes_on_when_there_is_room) {
    CellsolveBook *book = cellsolve_book_new();
    ck_assert(cellsolve_set(book, "A1:A200000", "=200001-ROW()", NULL));
    ck_assert(cellsolve_set(book, "B1:B99", "=IFERROR(MATCH(ROW(),A$1:A$200000,0),0)", NULL));
    ck_assert(cellsolve_set(book, "C1", "=IFERROR(SUM(SEQUENCE(2000,2000)),0)", NULL));
    CellsolveError *error = NULL;
    bool named = false;
    for (size_t room = 18; allow_addresses(room * MEGABYTE), !cellsolve_calculate(book, &error);
         room += 8) {
        named = named || strstr(cellsolve_error_message(error), "the arrays in Sheet1!C1");
        assert_lacked_memory(&error);
        if (room == 18) { /* with more, a second try may fit in what the first has freed */
            assert_contains(cellsolve_stale_note(book, 0), "there isn't memory");
        }
    }
    allow_addresses(0);
    ck_assert(named);
    ck_assert_double_eq(number_in(book, "B1"), 200000);
    ck_assert_double_eq(number_in(book, "B99"), 199902);
    ck_assert_double_eq(number_in(book, "C1"), 8000002000000);
    ck_assert_ptr_null(cellsolve_stale_note(book, 0));
    cellsolve_book_free(book);
}

TEST(a_solve_that_ran_short_leaves_the_cells_as_they_were) {
    CellsolveBook *book = cellsolve_book_new();
    ck_assert(cellsolve_set(book, "A1:A8000", "1", NULL));
    ck_assert(cellsolve_set(book, "B1:B8000", "=ABS(A1-3)+1", NULL));
    ck_assert(cellsolve_set(book, "C1", "=SUM(B1:B8000)", NULL));
    CellsolveOptions *options = cellsolve_options_new();
    cellsolve_options_add(options, "min", "C1");
    cellsolve_options_add(options, "vary", "A1:A8000");
    CellsolveError *error = NULL;
    CellsolveReport *report = NULL;
    size_t refusals = 0;
    for (; allow_addresses((17 + refusals) * MEGABYTE),
           !(report = cellsolve_run("solve", book, NULL, NULL, options, NULL, &error));
         refusals++) {
        allow_addresses(0);
        assert_lacked_memory(&error);
        ck_assert_double_eq(number_in(book, "C1"), 24000);
    }
    allow_addresses(0);
    ck_assert_uint_gt(refusals, 0);
    assert_near(number_in(book, "C1"), 8000, 1e-9);
    cellsolve_report_free(report);
    cellsolve_options_free(options);
    cellsolve_book_free(book);
}
#endif
