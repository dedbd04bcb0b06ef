/* Installs into a scratch folder and uses the result as a stranger would. A library built with a
 * sanitizer can't be loaded by other programs. */
#include "support/program.h"

#if defined(TEST_INSTALL) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)

/* Sets $lib to the installed library's folder, and defines `example LANGUAGE`. */
#define INSTALL                                                                                    \
    "set -e; unset MAKEFLAGS; make -s -C \"$BUILD\" install DESTDIR=\"$PWD/root\" >log 2>&1\n"     \
    "lib=$(dirname \"$(find \"$PWD/root\" -name libcellsolve.so.0)\")\n"                           \
    "export LD_LIBRARY_PATH=\"$lib\" PKG_CONFIG_PATH=\"$lib/pkgconfig\"\n"                         \
    "example() { sed -n '/^```'$1'$/,/^```$/{/^```/!p}' \"$SOURCE/docs/library.md\"; }\n"

TEST(the_c_example_of_the_docs_runs) {
    g_autoptr(Run) run =
        run_shell(INSTALL "example c > example.c\n"
                          "cc -Wall -Wextra -Werror example.c -o example "
                          "$(PKG_CONFIG_SYSROOT_DIR=root pkg-config --cflags --libs cellsolve)\n"
                          "./example");
    assert_exit(run, 0);
    ck_assert_str_eq(run->out, "optimal: 10 by 5 gives 50\n");
    ck_assert(scratch_exists("plan.xlsx"));
}

TEST(the_library_exports_just_what_the_header_declares) {
    g_autoptr(Run) run = run_shell(
        INSTALL "nm -D --defined-only \"$lib/libcellsolve.so.0\" | cut -d ' ' -f 3 | sort > got\n"
                "grep -o 'cellsolve_[a-z0-9_]*(' \"$(find root -name cellsolve.h)\" | tr -d '(' | "
                "sort -u | diff - got");
    assert_exit(run, 0);
}

TEST(uninstalling_leaves_no_file) {
    g_autoptr(Run) run =
        run_shell(INSTALL "find root -name cellsolve.1 -o -path '*completions/cellsolve' | wc -l\n"
                          "make -s -C \"$BUILD\" uninstall DESTDIR=\"$PWD/root\" >log 2>&1\n"
                          "find root ! -type d");
    assert_exit(run, 0);
    ck_assert_str_eq(run->out, "2\n");
}

#endif
