/* Ranges that grow, shrink and slide give what a fresh pass gives. */
#include "support/books.h"

enum { ROWS = 700 };

/* Column A has numbers, ties, text and gaps, and column B has numbers far from zero. */
static Book *random_book(int seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)seed);
    Book *book = test_book();
    for (int32_t row = 0; row < ROWS; row++) {
        double number = g_rand_int_range(random, -300, 900) / 100.0;
        int32_t kind = g_rand_int_range(random, 0, 20);
        if (kind > 0) {
            book_set_value(book, (Address){0, row, 0},
                           kind > 1 ? value_number(number) : value_text(text_empty()));
        }
        book_set_value(book, (Address){0, row, 1}, value_number(1e6 + number));
    }
    return book;
}

static void fill_with(Book *book, const char *where, const char *pattern, const char *range) {
    g_auto(GStrv) parts = g_strsplit(pattern, "%", -1);
    g_autofree char *formula = g_strjoinv(range, parts);
    test_put(book, where, formula);
}

static const char *const ranges[] = {"A$1:A2",   "A1:A$700", "A1:A40",  "A1:A300",
                                     "A$150:A1", "B1:B280",  "A1:B290", "A$1:A$700"};
static const char *const formulas[] = {
    "=SUM(%)",          "=MIN(%)",          "=MAX(%)",
    "=COUNTA(%)",       "=VAR.P(%)",        "=MEDIAN(%)",
    "=SMALL(%,2)",      "=DEVSQ(%)",        "=PERCENTRANK(%,3.005)",
    "=TRIMMEAN(%,0.2)", "=GEOMEAN(%)",      "=HARMEAN(%)",
    "=NPV(0.01,%)",     "=SUMPRODUCT(%,%)",
};

/* VSTACK turns the range into an array, of which nothing is remembered. */
TEST_EACH(remembered_ranges_agree_with_arrays, G_N_ELEMENTS(ranges)) {
    Book *book = random_book(_i);
    g_autofree char *array = g_strdup_printf("VSTACK(%s)", ranges[_i]);
    for (size_t i = 0; i < G_N_ELEMENTS(formulas); i++) {
        fill_with(book, "D1:D690", formulas[i], ranges[_i]);
        fill_with(book, "E1:E690", formulas[i], array);
        ck_assert(book_calculate(book, NULL));
        for (int32_t row = 0; row < ROWS - 10; row++) {
            Value got = book_value(book, (Address){0, row, 3});
            Value want = book_value(book, (Address){0, row, 4});
            ck_assert_msg(got.kind == want.kind, "%s in row %d", formulas[i], row + 1);
            if (got.kind == VALUE_NUMBER) {
                assert_near(got.number, want.number, 1e-11);
            }
        }
    }
    book_free(book);
}

TEST_EACH(a_sum_has_the_same_bits_in_any_order_of_calculation, G_N_ELEMENTS(ranges)) {
    Book *down = random_book(_i);
    Book *scattered = random_book(_i);
    const char *formula = "=SUM(%)+SKEW(%)+NPV(0.01,%)+SUMPRODUCT(%,%)+MEDIAN(%)";
    fill_with(down, "D1:D700", formula, ranges[_i]);
    fill_with(scattered, "D1:D700", formula, ranges[_i]);
    ck_assert(book_calculate(down, NULL));
    for (int32_t i = 0; i < ROWS; i++) {
        Address at = {0, (ROWS - 1) - i * 97 % ROWS, 3};
        ck_assert(value_identical(book_calculated_value(scattered, at), book_value(down, at)));
    }
    book_free(down);
    book_free(scattered);
}

TEST(a_sum_from_the_top_adds_in_reading_order) {
    Book *book = random_book(1);
    test_put(book, "D1:D700", "=SUM(B$1:B1)");
    ck_assert(book_calculate(book, NULL));
    double sum = 0;
    for (int32_t row = 0; row < ROWS; row++) {
        sum += book_value(book, (Address){0, row, 1}).number;
        ck_assert(book_value(book, (Address){0, row, 3}).number == sum);
    }
    book_free(book);
}

TEST(an_edit_reaches_all_that_was_remembered) {
    Book *book = test_book();
    test_put(book, "A1:A100", "=ROW()");
    test_put(book, "B1:B100", "=2*ROW()");
    test_put(book, "D1:D3", "=SUM(A$1:A$100)+0*A1");
    test_put(book, "E1:E3", "=LARGE(A$1:A$100,ROW())");
    test_put(book, "F1:F3", "=ROUND(FORECAST(ROW(),A$1:A$100,B$1:B$100),9)");
    test_put(book, "G1:G3", "=ROUND(TREND(A$1:A$100,B$1:B$100,ROW()),9)");
    test_put(book, "H1:H3", "=ROUND(FORECAST.ETS(200+2*ROW(),A$1:A$100,B$1:B$100),9)");
    assert_shows(book, "D3:H3", "{5050,98,1.5,1.5,103}");
    test_put(book, "A1:A100", "=3*ROW()");
    assert_shows(book, "D3:H3", "{15150,294,4.5,4.5,309}");
    book_free(book);
}

TEST(an_error_counts_only_while_it_is_inside_a_sliding_window) {
    Book *book = test_book();
    test_put(book, "A1:A100", "=IF(ROW()=43,NA(),ROW())");
    test_put(book, "C1:C50", "=MEDIAN(A1:A41)");
    assert_shows(book, "C1:C3", "{21;22;#N/A}");
    assert_shows(book, "C43:C45", "{#N/A;64;65}");
    book_free(book);
}

TEST(subtotals_skip_filtered_rows_and_on_request_hidden_ones) {
    Book *book = test_book();
    book_hide_row(book, 0, 1, true);
    book_hide_row(book, 0, 2, false);
    test_put(book, "A1:A100", "=ROW()");
    test_put(book, "C1", "#=SUBTOTAL({9,109,3,103},A1:A100)");
    test_put(book, "C4", "#=AGGREGATE(15,{4,5,5,1},A1:A100,2)");
    test_put(book, "C5", "=SUBTOTAL(106,A1:A4)");
    assert_shows(book, "C1:F1", "{5048,5045,99,98}");
    assert_shows(book, "C4:F4", "{2,4,4,4}");
    assert_shows(book, "C5", "4");
    book_free(book);
}
