#include "optim/linalg/blas.h"
#include "optim/linalg/cholesky.h"
#include "support/test.h"

/* The serial build always says 1, so this bites only where OpenBLAS is threaded. */
TEST(openblas_keeps_the_setting_that_its_host_gave_it) {
    openblas_set_num_threads(2);
    const int before = openblas_get_num_threads();
    double matrix = 4;
    ck_assert(blas_check(NULL) && cholesky_factor(&matrix, 1));
    ck_assert_double_eq(matrix, 2);
    ck_assert_int_eq(openblas_get_num_threads(), before);
}
