/* Distributions at extreme arguments: right, quick, and without a word from Rmath. */
#include "functions/distributions/special.h"
#include "functions/registry.h"
#include "support/books.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

typedef struct Capture {
    char *path;
    int kept;
} Capture;

static Capture capture_output(void) {
    fflush(stdout);
    Capture capture = {test_scratch_path("output"), dup(STDOUT_FILENO)};
    int file = g_creat(capture.path, 0600);
    ck_assert_int_ge(dup2(file, STDOUT_FILENO), 0);
    close(file);
    return capture;
}

static void assert_nothing_printed(Capture capture) {
    fflush(stdout);
    dup2(capture.kept, STDOUT_FILENO);
    close(capture.kept);
    g_autofree char *printed = NULL;
    ck_assert(g_file_get_contents(capture.path, &printed, NULL, NULL));
    ck_assert_msg(!*printed, "printed: %.200s", printed);
    g_free(capture.path);
}

static double power_of_ten(GRand *random, double least, double greatest) {
    return pow(10, g_rand_double_range(random, least, greatest));
}

static bool lies_between(double probability, double a, double b) {
    return probability >= fmin(a, b) * (1 - 1e-12) && probability <= fmax(a, b) * (1 + 1e-12);
}

TEST_EACH(quantiles_invert_their_tails, 2) {
    static const double below = 1 - 1e-10;
    static const double above = 1 + 1e-10;
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    Tail tail = (Tail)_i;
    Capture capture = capture_output();
    for (int trial = 0; trial < 2000; trial++) {
        double a = power_of_ten(random, -12, 10);
        double b = power_of_ten(random, -3, trial % 2 ? 3 : 10);
        double p = power_of_ten(random, trial % 3 ? -3 : -200, 0);
        double x = gamma_quantile(p, a, tail);
        ck_assert(x < 1e-300 ||
                  lies_between(p, gamma_tail(x * below, a, tail), gamma_tail(x * above, a, tail)));
        x = beta_quantile(p, a, b, tail);
        ck_assert(
            x < 1e-300 || x > 1e300 ||
            lies_between(p, beta_tail(x * below, a, b, tail), beta_tail(x * above, a, b, tail)));
    }
    assert_nothing_printed(capture);
}

static const char *const titles[] = {"Totals", "Mathematics", "Trigonometry", "Statistics",
                                     "Distributions and tests"};
static const char *const extremes[] = {
    "0",          "1",          "2",
    "3",          "-1",         "0.5",
    "1E-307",     "1E-12",      "0.999999999999999",
    "170",        "2147483648", "9999999999",
    "1E15",       "1.7E308",    "-1.7E308",
    "TRUE",       "\"x\"",      "",
    "#N/A",       "A1:A3",      "A1:B3",
    "C:C",        "{1,2;3,4}",  "{1E308,-1E308,1E308}",
    "(A1,A2:A3)",
};
enum { NUMBER_EXTREMES = 15, MOST_ARGUMENTS = 7 };

static void call_at_extremes(Book *book, const Function *function, GRand *random) {
    int32_t count = 0;
    do {
        count = g_rand_int_range(random, 0, MOST_ARGUMENTS + 1);
    } while (!function_takes(function, count));
    g_autoptr(GString) formula = g_string_new(function->name);
    const char *parameters = function->parameters;
    g_string_append_c(formula, '(');
    for (int32_t i = 0; i < count; i++) {
        bool numeric =
            parameter_is_scalar(parameter_next(&parameters)) && g_rand_int_range(random, 0, 8);
        int32_t choice =
            g_rand_int_range(random, 0, numeric ? NUMBER_EXTREMES : G_N_ELEMENTS(extremes));
        g_string_append_printf(formula, "%s%s", i ? "," : "", extremes[choice]);
    }
    g_string_append_c(formula, ')');
    Address at = {0, 9, 9};
    Arena arena = {0};
    Value result =
        book_evaluate(book, book_compile(book, formula->str, formula->len, at), at, &arena);
    if (result.kind == VALUE_NUMBER && !isfinite(result.number)) {
        ck_abort_msg("%s is not finite", formula->str);
    }
    arena_clear(&arena);
}

TEST_EACH(numeric_functions_survive_extreme_arguments, G_N_ELEMENTS(titles)) {
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    Book *book = test_book();
    test_put(book, "A1", "{1,5;2,-7;4,1E200}");
    Capture capture = capture_output();
    size_t called = 0;
    for (size_t i = 0; function_family(i); i++) {
        const Family *family = function_family(i);
        for (size_t k = 0; g_str_equal(family->title, titles[_i]) && k < 200 * family->count; k++) {
            call_at_extremes(book, &family->functions[k % family->count], random);
            called++;
        }
    }
    assert_nothing_printed(capture);
    ck_assert_uint_gt(called, 0);
    book_free(book);
}
