/* The database functions give the same bits from indexes as from a test of each record. */
#include "support/books.h"

enum { RECORDS = 400, QUERIES = 150, STEP = 4 };

static const char *const FUNCTIONS[] = {"DSUM", "DAVERAGE", "DCOUNT", "DCOUNTA",
                                        "DMAX", "DMIN",     "DGET",   "DSTDEV"};

static void put_cell(Book *book, char column, int row, const char *content) {
    g_autofree char *where = g_strdup_printf("%c%d", column, row);
    test_put(book, where, content);
}

static void put_record(Book *book, GRand *random, int row, bool errors) {
    static const char *const odd[] = {"", "\"\"", "\"7\"", "TRUE", "#N/A"};
    g_autofree char *name = g_strdup_printf("\"k%d\"", g_rand_int_range(random, 0, 200));
    g_autofree char *day = g_strdup_printf("%d", g_rand_int_range(random, 0, 99));
    g_autofree char *amount = g_strdup_printf("%d.1", g_rand_int_range(random, -999, 999));
    const char *const usual[] = {name, day, amount};
    for (int i = 0; i < 3; i++) {
        const int kind = g_rand_int_range(random, 0, 80);
        put_cell(book, "ABC"[i], row, kind < 4 + errors ? odd[kind] : usual[i]);
    }
}

/* Column G holds a computed test that always holds, and so has each record tested. */
static void put_criteria(Book *book, GRand *random, int top, int rows) {
    static const char *const names[] = {"\"k%d\"", "\"=k%d\"", "\"<>k%d\"", "\"*%d\"", ""};
    static const char *const days[] = {"\">%d\"", "\"<=%d\"", "%d", "\"<>%d\""};
    put_cell(book, 'E', top, "\"name\"");
    put_cell(book, 'F', top, "\"day\"");
    for (int row = top + 1; row <= top + rows; row++) {
        for (int i = 0; i < 2; i++) {
            g_autoptr(GString) text = g_string_new(i ? days[g_rand_int_range(random, 0, 4)]
                                                     : names[g_rand_int_range(random, 0, 5)]);
            g_autofree char *number = g_strdup_printf("%d", g_rand_int_range(random, 0, 99));
            g_string_replace(text, "%d", number, 0);
            put_cell(book, "EF"[i], row, text -> str);
        }
        put_cell(book, 'G', row, "=TRUE");
    }
}

TEST_EACH(indexed_records_equal_tested_ones, 3 * G_N_ELEMENTS(FUNCTIONS)) {
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    const int rows = 1 + (_i % 3 == 2);
    Book *book = test_book();
    test_put(book, "A1:C1", "{\"name\",\"day\",\"amount\"}");
    for (int row = 2; row <= RECORDS; row++) {
        put_record(book, random, row, _i % 5 == 0);
    }
    for (int top = 1; top < QUERIES * STEP; top += STEP) {
        put_criteria(book, random, top, rows);
        for (int i = 0; i < 2; i++) {
            g_autofree char *formula = g_strdup_printf(
                "=%s(%s,%s,E%d:%c%d)", FUNCTIONS[_i / 3], _i % 2 ? "A:C" : "A1:C400",
                _i == 7 || _i == 11 ? "" : "3", top, "FG"[i], top + rows);
            put_cell(book, "IJ"[i], top, formula);
        }
    }
    for (int round = 0; round < 2; round++) {
        ck_assert(book_calculate(book, NULL));
        for (int row = 0; row < QUERIES * STEP; row += STEP) {
            ck_assert_msg(value_identical(book_value(book, (Address){0, row, 8}),
                                          book_value(book, (Address){0, row, 9})),
                          "row %d", row + 1);
        }
        put_record(book, random, g_rand_int_range(random, 2, RECORDS), false);
    }
    book_free(book);
}

TEST(a_long_ledger_that_balances_sums_to_zero) {
    Book *book = test_book();
    test_put(book, "A1:A3", "=IF(ROW()=1,\"amount\",ROW()/10)");
    test_put(book, "A4:A300", "=MOD(ROW()^3,99991)/100");
    test_put(book, "A301", "=-ROUND(SUM(A2:A300),2)");
    test_put(book, "C1", "=A1");
    test_put(book, "C2:C3", "=\"<>0\"");
    test_put(book, "E1", "=DSUM(A1:A301,1,C1:C2)");
    test_put(book, "E2", "=DSUM(A1:A301,1,C1:C3)");
    test_put(book, "E3", "=DAVERAGE(A1:A301,1,D1:D2)");
    test_put(book, "E4", "=SUMIF(A2:A301,C2)");
    for (int32_t row = 0; row < 4; row++) {
        const Value total = book_calculated_value(book, (Address){0, row, 4});
        ck_assert(total.kind == VALUE_NUMBER && (total.number == 0) == (row < 3));
    }
    book_free(book);
}
