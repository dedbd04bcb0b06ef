/* Check tests that register themselves: TEST(name) { ... }. */
#ifndef CELLSOLVE_TESTS_SUPPORT_TEST_H
#define CELLSOLVE_TESTS_SUPPORT_TEST_H

#include <check.h>
#include <glib.h>
#include <math.h>
#include <stdbool.h>

/* Check's old name for ck_abort_msg would hide fail() of base/system/failure.h. */
#undef fail

/* Defined under ASan or TSan, whose libraries other programs can't load. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define TEST_SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define TEST_SANITIZED
#endif
#endif

void test_register(const TTest *test, int repeats);

/* Runs the body `repeats` times, with _i counting from 0: a seed, or an index into a table. */
#define TEST_EACH(name, repeats)                                                                   \
    static void name(int _i);                                                                      \
    __attribute__((constructor)) static void register_##name(void) {                               \
        static const TTest test = {#name, name, __FILE__, __LINE__};                               \
        test_register(&test, (int)(repeats));                                                      \
    }                                                                                              \
    static void name(int _i G_GNUC_UNUSED)

#define TEST(name) TEST_EACH(name, 1)

/* Within `tolerance` of `want`: relative, or absolute where |want| is below 1. */
#define assert_near(got, want, tolerance)                                                          \
    test_assert_near(got, want, tolerance, #got, __FILE__, __LINE__)
void test_assert_near(double got, double want, double tolerance, const char *what, const char *file,
                      int line);

/* Paths in the source tree, in the build tree, and in an empty folder of the running test's own.
 * The caller frees them. */
char *test_source_path(const char *relative);
char *test_build_path(const char *relative);
char *test_scratch_path(const char *name);

#endif
