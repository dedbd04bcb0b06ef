/* Exact sums are rounded once, to the nearest double. */
#include "functions/index/exact_sum.h"
#include "support/test.h"

#include <float.h>

static double exact_total(const double *numbers, size_t count) {
    ExactSum sum = {0};
    for (size_t i = 0; i < count; i++) {
        exact_add(&sum, numbers[i]);
    }
    return exact_round(&sum);
}

static double random_number(GRand *random, int exponent) {
    return ldexp(g_rand_double_range(random, -1, 1), exponent + g_rand_int_range(random, -70, 1));
}

/* The sum of two doubles is rounded correctly by the processor. */
TEST(an_exact_sum_is_unmoved_by_numbers_that_cancel) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 20000; i++) {
        const int exponent = g_rand_int_range(random, -1070, 1024);
        const double a = random_number(random, exponent);
        const double b = random_number(random, exponent);
        const double noise = random_number(random, g_rand_int_range(random, -1070, 1024));
        ck_assert(exact_total((double[]){a, noise, b, -noise}, 4) == a + b);
    }
}

TEST(an_exact_sum_breaks_ties_by_its_lowest_bit) {
    ck_assert(exact_total((double[]){1, 0x1p-53}, 2) == 1);
    ck_assert(exact_total((double[]){1, 0x1p-53, 0x1p-1074}, 3) == 1 + 0x1p-52);
    ck_assert(exact_total((double[]){-1, -0x1p-53, -0x1p-70}, 3) == -1 - 0x1p-52);
    ck_assert(exact_total((double[]){DBL_MAX, DBL_MAX, -DBL_MAX}, 3) == DBL_MAX);
    ck_assert(isinf(exact_total((double[]){DBL_MAX, DBL_MAX}, 2)));
}
