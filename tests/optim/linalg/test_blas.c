#include "optim/linalg/blas.h"
#include "optim/linalg/cholesky.h"
#include "support/program.h"

/* The serial build always says 1, so this bites only where OpenBLAS is threaded. */
TEST(openblas_keeps_the_setting_that_its_host_gave_it) {
    openblas_set_num_threads(2);
    const int before = openblas_get_num_threads();
    double matrix = 4;
    ck_assert(blas_check(NULL) && cholesky_factor(&matrix, 1));
    ck_assert_double_eq(matrix, 2);
    ck_assert_int_eq(openblas_get_num_threads(), before);
}

/* The sanitizers take addresses of their own. */
#if defined(__linux__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
TEST_EACH(under_any_address_limit_it_solves_or_says_why_not, 2) {
    const char *command = _i ? "regress $SAMPLES/boston.csv --target medv --method gd --standardize"
                             : "svm $SAMPLES/heatstroke.csv";
    int refusals = 0;
    for (int megabytes = 64;; megabytes += 32) {
        g_autoptr(Run) run = run_shell("ulimit -v %d; cellsolve --version >/dev/null || exit 99; "
                                       "cellsolve %s",
                                       megabytes * 1024, command);
        if (run->code == 0) {
            break;
        }
        if (run->code != 99) {
            assert_exit(run, 1);
            assert_contains(run->err, "there isn't memory");
            refusals++;
        }
        ck_assert_int_lt(megabytes, 2048);
    }
    ck_assert_int_gt(refusals, 0);
}
#endif
