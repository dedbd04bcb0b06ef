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
    {"simulate", "--set 'A1:A6000==RAND()' --get A1:A6000 --trials 2", "!A6000 "},
    {"calc", "--set 'A1:A270000==SEQUENCE(1,4)' --get D9", "= 4"},
    {"trace", "C1 --set 'A1:B300000==1/0' --set 'C1==SUM(A:B)'", "began here"},
    {"sweep", "--set 'B1==REPT(\"x\",9000)&A1' --over A1=1:2000:1 --get B1 --no-solve", "\n2000,"},
    /* Without room to test it, this once counted as not convex, and went to a search. */
    {"solve", "--set 'B1==A1*A1+A2*A2-A1*A2-3*A1' --min B1 --vary A1:A2", "optimal"},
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

TEST(what_the_host_took_since_the_last_call_is_noticed) {
    CellsolveBook *book = cellsolve_book_new();
    ck_assert(cellsolve_set(book, "A1", "=SUM(LEN(REPT(\"x\",9000)&SEQUENCE(5000)))", NULL));
    allow_addresses(1000 * (size_t)MEGABYTE);
    ck_assert(memory_claim(1));
    g_autofree void *taken = g_malloc(980 * (size_t)MEGABYTE);
    ck_assert_ptr_nonnull(*(void *volatile *)&taken);
    g_usleep(20000);
    CellsolveError *error = NULL;
    ck_assert(!cellsolve_calculate(book, &error));
    assert_lacked_memory(&error);
    allow_addresses(0);
    cellsolve_book_free(book);
}

/* The error that stands in for the array would lead to A1. */
TEST(cells_are_not_looked_up_by_a_formula_that_ran_short) {
    static const char CELL[] = "OFFSET(A1,IFERROR(MIN(2,SUM(SEQUENCE(2000,2000))),0),0)";
    CellsolveBook *book = cellsolve_book_new();
    CellsolveError *error = NULL;
    allow_addresses(24 * (size_t)MEGABYTE);
    ck_assert(!cellsolve_set(book, CELL, "9", &error));
    assert_lacked_memory(&error);
    ck_assert(!cellsolve_get_text(book, CELL, &error));
    assert_lacked_memory(&error);
    allow_addresses(0);
    ck_assert(cellsolve_set(book, CELL, "9", NULL));
    ck_assert_double_eq(number_in(book, "A3"), 9);
    cellsolve_book_free(book);
}

TEST(stale_cells_stay_stale_when_there_was_no_room_to_list_them) {
    CellsolveBook *book = cellsolve_book_new();
    CellsolveError *error = NULL;
    ck_assert(cellsolve_set(book, "A1:A60000", "=A1", NULL));
    ck_assert(cellsolve_calculate(book, NULL));
    allow_addresses(17 * (size_t)MEGABYTE);
    ck_assert(!cellsolve_get_text(book, "A7", &error));
    assert_lacked_memory(&error);
    allow_addresses(0);
    ck_assert(!cellsolve_get_text(book, "A7", &error));
    ck_assert_int_eq(cellsolve_error_kind(error), CELLSOLVE_ERROR_STALE);
    cellsolve_error_free(error);
    cellsolve_book_free(book);
}

TEST(a_report_gives_its_json_whole_or_not_at_all) {
    CellsolveBook *book = cellsolve_book_new();
    ck_assert(cellsolve_set(book, "A1:A1000", "=REPT(\"x\",9000)", NULL));
    CellsolveOptions *options = cellsolve_options_new();
    cellsolve_options_add(options, "get", "A1:A1000");
    CellsolveReport *report = cellsolve_calc(book, options, NULL);
    allow_addresses(20 * (size_t)MEGABYTE);
    ck_assert_ptr_null(cellsolve_report_json(report));
    allow_addresses(0);
    ck_assert_uint_gt(strlen(cellsolve_report_json(report)), 9000000);
    cellsolve_report_free(report);
    cellsolve_options_free(options);
    cellsolve_book_free(book);
}

static CellsolveBook *book_of_errors(const char *formula) {
    CellsolveBook *book = cellsolve_book_new();
    ck_assert(cellsolve_set(book, "A1:A30000", formula, NULL));
    ck_assert(cellsolve_set(book, "B1:K30000", "=1/0", NULL));
    ck_assert(cellsolve_calculate(book, NULL));
    return book;
}

TEST_EACH(long_lists_of_faults_and_differences_are_refused_until_they_fit, 2) {
    CellsolveBook *older = book_of_errors("=ROW()");
    CellsolveBook *newer = book_of_errors("=ROW()");
    for (int row = 1; row <= 30000; row += 2) {
        g_autofree char *cell = g_strdup_printf("A%d", row);
        ck_assert(cellsolve_set_number(newer, cell, -row, NULL));
    }
    CellsolveError *error = NULL;
    CellsolveReport *report = NULL;
    size_t room = 17;
    for (; allow_addresses(room * MEGABYTE),
           !(report = _i ? cellsolve_diff(older, newer, NULL, &error)
                         : cellsolve_check(older, NULL, &error));
         room += 8) {
        assert_lacked_memory(&error);
    }
    allow_addresses(0);
    ck_assert_uint_gt(room, 17);
    CellsolveReport *whole =
        _i ? cellsolve_diff(older, newer, NULL, NULL) : cellsolve_check(older, NULL, NULL);
    ck_assert(g_str_equal(cellsolve_report_json(report), cellsolve_report_json(whole)));
    cellsolve_report_free(whole);
    cellsolve_report_free(report);
    cellsolve_book_free(older);
    cellsolve_book_free(newer);
}
#endif
