/* The LibreOffice extension, in a real LibreOffice. None of it is C, so sanitizers add nothing. */
#include "support/program.h"

#ifndef TEST_SANITIZED

#define PACK "\"$SOURCE/src/libreoffice/pack\" cellsolve.oxt " VERSION " "

/* Debian's python3-uno is for the system's Python. */
static void run_scenarios(const char *group) {
    g_autoptr(Run) run =
        run_shell(PACK "\"$PWD/bin\" && /usr/bin/python3 -B "
                       "\"$SOURCE/tests/libreoffice/scenarios.py\" %s >log 2>&1 || "
                       "{ tail -c 1800 log; exit 1; }",
                  group);
    ck_assert_msg(run->code == 0, "%s%.200s", run->out, run->err);
}

TEST(the_extension_solves_documents) {
    run_scenarios("Solving");
}

TEST(the_extension_loses_nothing_in_a_mishap) {
    run_scenarios("Mishaps");
}

TEST(regression_workbooks_follow_edits_in_libreoffice) {
    run_scenarios("Editing");
}

TEST(the_extension_works_in_german) {
    run_scenarios("German");
}

#ifdef TEST_INSTALL
TEST(make_installs_the_extension_that_is_tested) {
    g_autoptr(Run) run = run_shell(
        "set -e; unset MAKEFLAGS; make -s -C \"$BUILD\" install DESTDIR=\"$PWD/root\" >log 2>&1\n"
        "program=$(cd root && find . -path '*/bin/cellsolve')\n" PACK
        "\"$(dirname \"${program#.}\")\"\n"
        "cmp cellsolve.oxt \"$(find root -name cellsolve.oxt)\"");
    assert_exit(run, 0);
}
#endif

#endif
