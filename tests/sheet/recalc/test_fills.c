#include "support/books.h"
#include "support/random_formula.h"

#include <string.h>

enum { ROWS = 700, COLUMNS = 8 };

static void put_data(Book *book, GRand *random) {
    static const char *const oddities[] = {"",     "\"7\"", "\"x\"", "TRUE",
                                           "#N/A", "1E308", "0",     "0.3"};
    for (int row = 1; row <= ROWS; row++) {
        g_autofree char *where = g_strdup_printf("%c%d", 'A' + row % 2, row);
        test_put(book, where, oddities[g_rand_int_range(random, 0, G_N_ELEMENTS(oddities))]);
        book_set_value(book, (Address){0, row - 1, 1 - row % 2},
                       value_number(g_rand_int_range(random, -9, 9) / 10.0));
    }
}

static void put_formulas(Book *book, GRand *random) {
    static const char *const arithmetic[] = {"=A1+B2-0.3", "=1/(A1*B1*10)^2", "=-A1/B$3+$A$2*Z9",
                                             "=(A1+B1-0.3)"};
    test_put(book, "C1:C700", arithmetic[g_rand_int_range(random, 0, G_N_ELEMENTS(arithmetic))]);
    for (int column = 3; column < COLUMNS; column++) {
        g_autofree char *where = g_strdup_printf("%c1:%c%d", 'A' + column, 'A' + column, ROWS);
        g_autoptr(GString) formula = g_string_new("=");
        random_formula(formula, random, 40, column, 3);
        test_put(book, where, formula->str);
    }
}

TEST_EACH(vectors_and_threads_give_the_bits_of_one_cell_at_a_time, 12) {
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    Book *book = test_book();
    put_data(book, random);
    put_formulas(book, random);
    Book *plain = book_copy(book);
    g_setenv("CELLSOLVE_THREADS", _i % 2 ? "4" : "1", TRUE);
    book_calculate(book, NULL);
    for (Address at = {0, ROWS - 1, 0}; at.row >= 0; at.row--) {
        for (at.column = 0; at.column < COLUMNS; at.column++) {
            ck_assert_msg(value_identical(book_value(book, at), book_calculated_value(plain, at)),
                          "row %d, column %d", at.row, at.column);
        }
    }
    book_free(plain);
    book_free(book);
}

TEST(a_repeated_part_follows_edits_and_intersections) {
    Book *book = test_book();
    test_put(book, "A1", "{1;2;3;4}");
    test_put(book, "B1:B4", "=A1+SUMPRODUCT($A$1:$A$4*2)");
    test_put(book, "C1:C4", "=A1+SUM($A$1:$A$4*2)");
    assert_shows(book, "B1:C4", "{21,3;22,6;23,9;24,12}");
    test_put(book, "A1", "2");
    assert_shows(book, "B1:C4", "{24,6;24,6;25,9;26,12}");
    book_free(book);
}

TEST(fills_are_evaluated_once_in_any_layout) {
    Book *book = test_book();
    test_put(book, "A1", "=SUM(B1:B500)");
    test_put(book, "B1:B500", "=C1*2");
    test_put(book, "C1:C500", "=ROW()");
    test_put(book, "E2:E500", "=F1+1");
    test_put(book, "F2:F500", "=E2+1");
    assert_shows(book, "A1", "250500");
    assert_shows(book, "F500", "998");
    ck_assert_uint_eq(book_evaluations(book), 1 + 2 * 500 + 2 * 499);
    book_free(book);
}

TEST_EACH(a_stale_run_among_scattered_cells_is_calculated_once, 4) {
    Book *book = test_book();
    test_put(book, "B1:B300", "=ROW()+A1");
    test_put(book, "C1", "=SUM(B1:B300)");
    assert_shows(book, "C1", "45150");
    const uint64_t before = book_evaluations(book);
    test_put(book, "A1", "1");
    for (int32_t row = 127 + _i; row < 159 + _i; row++) {
        book_set_value(book, (Address){0, row, 0}, value_number(1));
    }
    test_put(book, "A300", "1");
    assert_shows(book, "C1", "45184");
    ck_assert_uint_eq(book_evaluations(book) - before, 35);
    book_free(book);
}

/* The totals come first, and so meet the row below them while it is stale. */
TEST_EACH(totals_along_a_row_wait_for_it_after_every_edit, 2) {
    Book *book = test_book();
    BookSettings settings = book_settings(book);
    settings.iterate = _i;
    book_configure(book, settings);
    test_put(book, "A1:CV1", "=SUM($A3:A3)");
    test_put(book, "A2:CV2", "=SUMIF(A3:$CV3,\">1\")");
    test_put(book, "A3:CV3", "=A4+2");
    assert_shows(book, "CU1:CV2", "{198,200;4,2}");
    test_put(book, "BH4", "5");
    assert_shows(book, "CU1:CV1", "{203,205}");
    test_put(book, "BI3", "=BH1");
    assert_shows(book, "A1:B2", "{2,4;328,326}");
    book_free(book);
}
