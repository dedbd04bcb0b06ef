#include "audit/check.h"
#include "sheet/names.h"
#include "support/books.h"
#include "support/program.h"

/* Puts in cells given as "A1 3|B1:B9 =A1", and gives each formula its stored result. */
static Book *saved_book(const char *cells) {
    Book *book = test_book();
    g_auto(GStrv) entries = g_strsplit(cells, "|", -1);
    for (char **entry = entries; *entry; entry++) {
        g_auto(GStrv) parts = g_strsplit(*entry, " ", 2);
        test_put(book, parts[0], parts[1]);
    }
    book_calculate(book, NULL);
    return book;
}

/* Frees the book, and gives "kind cell message" for each finding. */
static char *findings_of(Book *book, const Options *options) {
    g_autoptr(Report) report = check_run(book, book, options, NULL, NULL);
    const json_t *findings = report_tree(report, "findings");
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const char *kind = NULL;
        const char *cell = NULL;
        const char *message = NULL;
        json_unpack(json_array_get(findings, i), "{ssssss}", "kind", &kind, "cell", &cell,
                    "message", &message);
        g_string_append_printf(text, "%s%s %s %s", i ? "|" : "", kind, cell, message);
    }
    ck_assert_int_eq(report_verdict(report), text->len ? VERDICT_FINDINGS : VERDICT_ANSWER);
    book_free(book);
    return g_string_free(text, FALSE);
}

static const char *const CASES[][2] = {
    {"A1:A3 {1;2;3}|B1:B3 =A1*2|B4 =SUM(B1:B3)", ""},
    {"A1 0|B1 =1/A1|C1 =B1+1|Other!A1 =SUM(Sheet1!C1:C9)",
     "error Sheet1!B1 gives #DIV/0! from =1/A1; 2 more cells follow it"},
    {"A1 #REF!|B1 =IFERROR(A1,0)", "error Sheet1!A1 holds #REF!"},
    {"A1:A3 {=1/{0;0;0}}", "error Sheet1!A1 gives #DIV/0! from =1/{0;0;0}; 2 more cells follow it"},
    {"A1 =IF(TRUE,NA(),1)|A2 #N/A|B1 =A1+A2", ""},
    {"A1 =B1|B1 =A1+1|D1 =D1",
     "cycle Sheet1!A1 depends on itself through Sheet1!B1|cycle Sheet1!D1 depends on itself"},
    {"A1 =_xll.MYMACRO(1)|A2 =A1",
     "uncalculated Sheet1!A1 calls the unknown function _xll.MYMACRO"},
    {"B1:B5 =A1*2|B3 7",
     "odd Sheet1!B3 holds the number 7 where the cells above and below would give =A3*2"},
    {"A2:E2 =A1*2|D2 =D1*3",
     "odd Sheet1!D2 holds =D1*3 where the cells left and right would give =D1*2"},
    {"B1:B2 =A1*2|B3:B4 {7;8}|B5:B6 =A5 * 2",
     "odd Sheet1!B3 holds the number 7 where the cells above and below would give =A3*2|"
     "odd Sheet1!B4 holds the number 8 where the cells above and below would give =A4*2"},
    {"B1:B5 =A1*2|B3 =SUM(B1:B2)", ""},
    {"B1:B5 =A1*2|B3 =B1+B2", ""},
    {"B1:B5 =A1*2|C1:C5 =A1*3|B3 =D9|C3 =E9/2", ""},
    {"B1:B5 =A1*2|C1 =E1|C2 =E1+E2|C4 =E4|B3:C3 {7,8}", ""},
    {"A3:B3 {1,2}|C1:C5 =SUM(A1:B1)|C3 =B3+A3", ""},
    {"A1:E1 =1+2|C1 =1+1", ""},
    {"B1:B9 =1/A1|D1 =#REF!+1",
     "error Sheet1!D1 gives #REF! from =#REF!+1|"
     "error Sheet1!B1 gives #DIV/0! from =1/A1; likewise 8 more with this formula in B1:B9"},
    {"B1:B5 =A1*2|B3 =+A3*2", ""},
    {"B1:B5 =+A1*2|B3 =+((Sheet1!A3)*+2)", ""},
    {"B1:B5 =+A1|B3 =-A3",
     "odd Sheet1!B3 holds =-A3 where the cells above and below would give =+A3"},
    {"B1:C5 =$A1*2|B3:C3 {7,8}", ""},
    {"B1:B5 =A1*2|B3 \"heading\"", ""},
    {"A1:F6 =H1*2|A1 1|B2 1|C3 1|D4 1|E5 1|F6 1", ""},
    {"B1:B4 =A1|B3 =A1", ""},
    {"A1:A3 {1;\"2\";\"n/a\"}|B1:B3 =SUM(A$1:A1)",
     "text-number Sheet1!A2 holds the text \"2\", which SUM in Sheet1!B2 skips"},
    {"A1:A2 {\"1\";\"2\"}|B1:B2 {3;4}|C1 =SUMIF(A1:A2,\"1\",B1:B2)", ""},
    {"A1:A3 {1;\"2,5\";\"1,2,3\"}|B1 =SUM(A1:A3)",
     "text-number Sheet1!A2 holds the text \"2,5\", which SUM in Sheet1!B1 skips"},
    {"A1:A2 {\"2024\";5}|C1 =SUM(A:A)", ""},
};

TEST_EACH(faults_are_found_and_sound_layouts_pass, G_N_ELEMENTS(CASES)) {
    g_autofree char *got = findings_of(saved_book(CASES[_i][0]), NULL);
    ck_assert_str_eq(got, CASES[_i][1]);
}

static void load(Book *book, const char *where, const char *formula, double stored) {
    const Address at = test_address(book, where);
    book_load_cell(
        book, at,
        (Cell){.value = value_number(stored),
               .formula = formula ? book_compile(book, formula, strlen(formula), at) : 0});
}

TEST(a_stale_result_is_reported_where_it_begins) {
    Book *book = test_book();
    load(book, "A1", NULL, 5);
    load(book, "A2", "A1*2", 8);
    load(book, "A3", "A2+1", 9);
    load(book, "B1", "A1/3", 1.66666666666667);
    load(book, "B2", "A1*1.1-5.5+0", 3e-16);
    load(book, "B3", "B2*1000", 3e-13);
    load(book, "C1", "RAND()", 2);
    load(book, "C2", "C1+1", 3);
    g_autofree char *got = findings_of(book, NULL);
    ck_assert_str_eq(got, "stale Sheet1!A2 stores 8 but gives 10; 1 more cell follows it");
}

TEST(randomness_is_no_fault_however_it_arrives) {
    for (uint64_t seed = 1; seed < 9; seed++) {
        Book *book = test_book();
        book_define_name(book, "Roll", WHOLE_BOOK, "LAMBDA(n,RANDBETWEEN(1,n))", false);
        test_put(book, "A1", "=Roll(1000000)");
        test_put(book, "B1", "#=SEQUENCE(Roll(20))");
        test_put(book, "C1", "=SUM(B10:B20)");
        test_put(book, "E1", "=Roll(2)");
        test_put(book, "F1", "=SUM(E2:E30)");
        book_set_block(book, (Block){BLOCK_DATA_TABLE,
                                     test_area(book, "E2:E30"),
                                     0,
                                     {0, -1, 0},
                                     test_address(book, "G1")});
        book_calculate(book, NULL);
        book_configure(book, (BookSettings){.seed = seed});
        load(book, "H1", "1+1", 3);
        g_autofree char *got = findings_of(book, NULL);
        ck_assert_str_eq(got, "stale Sheet1!H1 stores 3 but gives 2");
    }
}

TEST(a_long_list_is_cut_short) {
    Book *book = test_book();
    for (Address at = {0}; at.row < 30; at.row++) {
        book_set_value(book, at, value_error(ERROR_REF));
    }
    g_autoptr(Report) report = check_run(book, book, NULL, NULL, NULL);
    assert_contains(report_summary(report)->str, "and 10 more");
    book_free(book);
}

TEST(kinds_can_be_ignored) {
    g_autoptr(Options) options = options_from("ignore", "error,odd", NULL);
    g_autofree char *got = findings_of(saved_book("B1:B5 =1/A1|B3 7"), options);
    ck_assert_str_eq(got, "");
}

TEST(long_chains_and_running_totals_are_followed_in_linear_time) {
    Book *book = saved_book("A1 =1/0|A2:A50000 =A1+1|B1:B50000 =\"1\"|C1:C50000 =SUM(B$1:B1)");
    g_autoptr(Report) report = check_run(book, book, NULL, NULL, NULL);
    ck_assert(report_number(report, "count") == 2);
    assert_contains(report_summary(report)->str, "49999 more cells follow it");
    assert_contains(report_summary(report)->str,
                    "likewise 49999 more with this formula in B1:B50000");
    book_free(book);
}
