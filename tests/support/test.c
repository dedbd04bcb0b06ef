/* The test program. Arguments choose the tests whose file or name contains one of them.
 * As many run at once as there are processors, or as TEST_JOBS says. */
#include "support/test.h"

#include <ftw.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_TESTS = 4096, TIMEOUT_SECONDS = 600, OPEN_FOLDERS = 16 };

/* Shared by the worker processes, each of which takes the next test when it is free. */
typedef struct Tally {
    atomic_size_t next;
    atomic_int passed, failed;
} Tally;

static struct {
    const TTest *test;
    int repeats;
} registered[MOST_TESTS];
static size_t registered_count;
static char *scratch_root;

void test_register(const TTest *test, int repeats) {
    g_assert(registered_count < MOST_TESTS);
    registered[registered_count].test = test;
    registered[registered_count++].repeats = repeats;
}

void test_assert_near(double got, double want, double tolerance, const char *what, const char *file,
                      int line) {
    ck_assert_msg(fabs(got - want) <= tolerance * fmax(1, fabs(want)),
                  "%s:%d: %s is %.17g, want %.17g", file, line, what, got, want);
}

char *test_source_path(const char *relative) {
    return g_build_filename(TEST_SOURCE_DIR, relative, NULL);
}

char *test_build_path(const char *relative) {
    return g_build_filename(TEST_BUILD_DIR, relative, NULL);
}

char *test_scratch_path(const char *name) {
    static char *folder; /* each test runs in a process of its own */
    if (!folder) {
        folder = g_mkdtemp(g_build_filename(scratch_root, "XXXXXX", NULL));
    }
    return g_build_filename(folder, name, NULL);
}

static bool chosen(const TTest *test, char **words) {
    for (char **word = words; *word; word++) {
        if (strstr(test->file, *word) || strstr(test->name, *word)) {
            return true;
        }
    }
    return !*words;
}

static void run_test(const TTest *test, int repeats, Tally *tally) {
    Suite *suite = suite_create(g_strrstr(test->file, "tests/"));
    TCase *group = tcase_create("all");
    tcase_set_timeout(group, TIMEOUT_SECONDS);
    tcase_add_loop_test(group, test, 0, repeats);
    suite_add_tcase(suite, group);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_SILENT);
    const int failed = srunner_ntests_failed(runner);
    TestResult **failures = srunner_failures(runner);
    for (int i = 0; i < failed; i++) {
        printf("%s:%d: %s\n", tr_lfile(failures[i]), tr_lno(failures[i]), tr_msg(failures[i]));
    }
    fflush(stdout);
    tally->failed += failed;
    tally->passed += srunner_ntests_run(runner) - failed;
    free(failures);
    srunner_free(runner);
}

static void work(char **words, Tally *tally) {
    for (size_t i = tally->next++; i < registered_count; i = tally->next++) {
        if (chosen(registered[i].test, words)) {
            run_test(registered[i].test, registered[i].repeats, tally);
        }
    }
}

static void run_workers(char **words, Tally *tally) {
    const char *jobs = g_getenv("TEST_JOBS");
    const long count = jobs ? strtol(jobs, NULL, 10) : (long)g_get_num_processors();
    for (long i = 0; i < count; i++) {
        if (fork() == 0) {
            work(words, tally);
            exit(EXIT_SUCCESS);
        }
    }
    for (int status = 0; wait(&status) > 0;) {
        if (status != 0) {
            puts("A process that was running tests has died");
            tally->failed++;
        }
    }
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int kind G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED) {
    return remove(path);
}

int main(int argc G_GNUC_UNUSED, char **argv) {
    /* So that results don't depend on what is installed. The engines' own tests undo it. */
    g_setenv("CELLSOLVE_ENGINES", "none", true);
    /* GLib sets up a lock at the first error, in a way that ThreadSanitizer takes for a race. */
    g_error_free(g_error_new_literal(G_FILE_ERROR, 0, "first"));
    scratch_root = g_dir_make_tmp("cellsolve-tests-XXXXXX", NULL);
    Tally *tally =
        mmap(NULL, sizeof *tally, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    g_assert(tally != MAP_FAILED);
    run_workers(argv + 1, tally);
    const int passed = tally->passed;
    const int failed = tally->failed;
    printf("%d passed, %d failed\n", passed, failed);
    nftw(scratch_root, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    g_free(scratch_root);
    return failed || !passed ? EXIT_FAILURE : EXIT_SUCCESS;
}
