/* Long ranges that move give what arrays of their values give, of which nothing is remembered. */
#include "support/books.h"

enum { LINES = 640 };

/* X has numbers near 1 and a few gaps and texts, Y numbers far from zero, and Z days. */
static const char *const FORMULAS[] = {
    "=PRODUCT(X)",
    "=SUMPRODUCT(X,Y)",
    "=CORREL(X,Y)",
    "=SLOPE(X,Z)",
    "=FORECAST(9,Y,X)",
    "=STEYX(Y,Z)",
    "=SUMXMY2(X,Z)",
    "=SUMX2PY2(X,Z)",
    "=XNPV(0.1,Y,Z)",
    "=XNPV(0.1,X,Z)",
    "=NPV(-0.001,X)",
    "=STDEV(Y)",
    "=GEOMEAN(X)",
    "=QUARTILE(X,3)",
    "=SUM(X)",
    "=NPV(0.01,5,X,{1,2},Y)",
    "=PRODUCT(2,,X)",
    "=DEVSQ(X,Z,TRUE)",
    "=SUM(FREQUENCY(X,{1,0.95,1})*{1;3;5;7})",
    "=COVAR(X,Y)",
    "=KURT(X)",
    "=SKEW(X)+1",
    "=HARMEAN(X)",
    "=AGGREGATE(14,6,X,2)",
    "=MODE(X)",
    "=AVEDEV(X)",
    "=TREND(Y,Z,40100)",
    "=GROWTH(Y,,7)",
    "=SUM(LINEST(Z))",
    "=SUM(LOGEST(Y,Z))",
    "=SUM(INDEX(LINEST(Y,Z,TRUE,TRUE),2,0))",
    "=SUM(INDEX(LINEST(Y,,FALSE,TRUE),3,0))",
};

/* A % is the range's column or row. The last two run across. */
static const char *const RANGES[] = {"%$1:%1",  "%1:%$640", "%$130:%1",
                                     "%1:%300", "$A$%:A$%", "A$%:$XP$%"};

static char *spell(const char *formula, int range, bool as_arrays) {
    GString *out = g_string_new(NULL);
    for (const char *at = formula; *at; at++) {
        if (*at >= 'X' && *at <= 'Z' && strchr(",)", at[1])) {
            g_string_append_printf(out, "%s(%s)", as_arrays ? "VSTACK" : "", RANGES[range]);
            g_string_replace(out, "%", (char[]){(char)((range < 4 ? 'A' : '1') + *at - 'X'), 0}, 0);
        } else {
            g_string_append_c(out, *at);
        }
    }
    return g_string_free(out, FALSE);
}

static Address address_of(bool across, int32_t line, int32_t field) {
    return across ? (Address){0, field, line} : (Address){0, line, field};
}

static void put_line(Book *book, GRand *random, bool across, int32_t line) {
    const Value gaps[] = {value_blank(), value_text(text_empty())};
    const int32_t kind = g_rand_int_range(random, 0, 60);
    const double x = g_rand_int_range(random, 900, 1100) / 1000.0;
    book_set_value(book, address_of(across, line, 0), kind < 2 ? gaps[kind] : value_number(x));
    book_set_value(book, address_of(across, line, 1),
                   value_number(1e6 + x + g_rand_double(random)));
    book_set_value(book, address_of(across, line, 2), value_number(40000.5 + line));
}

static void compare_results(Book *book, bool across, const char *formula) {
    ck_assert(book_calculate(book, NULL));
    for (int32_t line = 0; line < LINES - 1; line++) {
        const Value got = book_value(book, address_of(across, line, 4));
        const Value want = book_value(book, address_of(across, line, 5));
        const bool near = got.kind == VALUE_NUMBER && want.kind == VALUE_NUMBER &&
                          fabs(got.number - want.number) <= 1e-11 * fabs(want.number) + 1e-13;
        if (!near && !value_identical(got, want) && line > 0) {
            ck_abort_msg("%s in line %d: %.17g, not %.17g", formula, line, got.number, want.number);
        }
    }
}

TEST_EACH(moving_ranges_agree_with_arrays, G_N_ELEMENTS(RANGES) * G_N_ELEMENTS(FORMULAS)) {
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    const int range = _i % (int)G_N_ELEMENTS(RANGES);
    const bool across = range >= 4;
    Book *book = test_book();
    for (int32_t line = 0; line < LINES; line++) {
        put_line(book, random, across, line);
    }
    g_autofree char *formula = spell(FORMULAS[_i / G_N_ELEMENTS(RANGES)], range, false);
    g_autofree char *arrays = spell(FORMULAS[_i / G_N_ELEMENTS(RANGES)], range, true);
    test_put(book, across ? "A5:XP5" : "E1:E640", formula);
    test_put(book, across ? "A6:XP6" : "F1:F640", arrays);
    compare_results(book, across, formula);
    book_set_value(book, address_of(across, 320, 1), value_error(ERROR_NA));
    book_set_value(book, address_of(across, 420, 0), value_error(ERROR_DIV0));
    book_set_value(book, address_of(across, 20, 2), value_number(1));
    compare_results(book, across, formula);
    book_free(book);
}

TEST(a_long_line_keeps_its_digits) {
    Book *book = test_book();
    test_put(book, "A1:A50000", "=ROW()");
    test_put(book, "B1:B50000", "=0.1*A1+7");
    test_put(book, "C1", "=INTERCEPT(B:B,A:A)");
    ck_assert_double_eq_tol(book_calculated_value(book, (Address){0, 0, 2}).number, 7, 2e-12);
    book_free(book);
}

static double number_of(Book *book, const char *formula) {
    test_put(book, "H1", formula);
    const Value result = book_calculated_value(book, (Address){0, 0, 7});
    ck_assert_msg(result.kind == VALUE_NUMBER, "%s", formula);
    return result.number;
}

TEST(a_product_survives_a_piece_that_underflows) {
    Book *book = test_book();
    test_put(book, "A1:A700", "=1");
    test_put(book, "A130:A159", "=1E9");
    test_put(book, "A300:A339", "=1E-9");
    ck_assert_double_eq_tol(number_of(book, "=PRODUCT(A130:A700)"), 1e-90, 1e-103);
    ck_assert_double_eq_tol(number_of(book, "=PRODUCT(A1:A160,A200:A700)"), 1e-90, 1e-103);
    book_free(book);
}

TEST(an_exact_line_has_exact_coefficients) {
    Book *book = test_book();
    test_put(book, "A1:A900", "=45000+MOD(ROW()^2,977)");
    test_put(book, "B1:B900", "=3*A1");
    test_put(book, "C1:C900", "=0.1");
    test_put(book, "D1:D900", "=1E15+A1");
    ck_assert(number_of(book, "=INDEX(LINEST(B130:B900,A130:A900),1)") == 3);
    ck_assert(number_of(book, "=INDEX(LINEST(B130:B900,A130:A900),2)") == 0);
    ck_assert(number_of(book, "=INDEX(LINEST(C1:C900,A1:A900),1)") == 0);
    ck_assert(number_of(book, "=TREND(C1:C900,,5)") == 0.1);
    ck_assert(number_of(book, "=INDEX(LINEST(B1:B900,D1:D900),1)") == 3);
    ck_assert(number_of(book, "=INDEX(LINEST(B1:B900,C1:C900),1)") == 0);
    book_free(book);
}

TEST_EACH(modified_rates_of_moving_ranges_agree_with_arrays, 4) {
    Book *book = test_book();
    g_autofree char *formula = spell("=MIRR(X,0.1,0.01)", _i, false);
    g_autofree char *arrays = spell("=MIRR(X,0.1,0.01)", _i, true);
    test_put(book, "A1:A640", "=IF(MOD(ROW(),50),MOD(ROW()^2,97)-40,\"\")");
    test_put(book, "E1:E640", formula);
    test_put(book, "F1:F640", arrays);
    compare_results(book, false, formula);
    book_free(book);
}

TEST_EACH(a_mean_deviation_has_the_same_bits_alone, 4) {
    Book *book = test_book();
    g_autofree char *formula = spell("=AVEDEV(X)", _i, false);
    test_put(book, "A1:A640", "=1E9+MOD(ROW()^2,97)/7");
    test_put(book, "E1:E640", formula);
    ck_assert(book_calculate(book, NULL));
    for (int32_t row = 639; row >= 0; row -= 71) {
        const Address at = {0, row, 4};
        const Value in_fill = book_value(book, at);
        test_put(book, "A1:A640", "=1E9+MOD(ROW()^2,97)/7");
        ck_assert(value_identical(book_calculated_value(book, at), in_fill));
    }
    book_free(book);
}
