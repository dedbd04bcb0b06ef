/* Runs the Python tests on the installed package. A library built with a sanitizer can't be loaded
 * by Python. */
#include "support/program.h"

/* Ends the script if there is no Python for the package. Otherwise $python is one with pandas, if
 * any has it. */
#define FIND_PYTHON                                                                                \
    "set -e; unset MAKEFLAGS LD_LIBRARY_PATH PYTHONPATH CELLSOLVE_LIBRARY\n"                       \
    "export PYTHONDONTWRITEBYTECODE=1\n"                                                           \
    "python3 -c 'import sys; sys.exit(sys.version_info < (3, 10))' || exit 0\n"                    \
    "python=python3\n"                                                                             \
    "for other in python3 /usr/bin/python3; do\n"                                                  \
    "    if $other -c 'import pandas' 2>/dev/null; then python=$other; break; fi\n"                \
    "done\n"

TEST(the_jobs_functions_are_up_to_date) {
    g_autoptr(Run) run =
        run_shell(FIND_PYTHON "$python \"$SOURCE/src/python/write_jobs.py\" cellsolve _jobs.py\n"
                              "diff \"$SOURCE/src/python/cellsolve/_jobs.py\" _jobs.py ||"
                              " { echo 'run make docs' >&2; exit 1; }");
    assert_exit(run, 0);
}

#if defined(TEST_INSTALL) && !defined(TEST_SANITIZED)

/* Fails unless every part of cellsolve that is in use lies in the scratch folder. */
#define CHECK_ORIGINS                                                                              \
    "$python -c 'import cellsolve, os\n"                                                           \
    "paths = [line.split(None, 5)[5] for line in open(\"/proc/self/maps\") if \"libcellsolve\" "   \
    "in line]\n"                                                                                   \
    "assert paths and all(path.startswith(os.getcwd()) for path in [*paths, "                      \
    "cellsolve.__file__])'\n"

TEST(the_installed_package_passes_its_tests_wherever_it_is_moved) {
    g_autoptr(Run) run = run_shell(
        FIND_PYTHON
        "make -s -C \"$BUILD\" install DESTDIR=\"$PWD/staged\" >log 2>&1\n"
        "mv staged root; cp \"$SOURCE\"/tests/python/*.py \"$SOURCE/docs/python.md\" .\n"
        "unset SOURCE BUILD; export DOCS=\"$PWD\"\n"
        "export PYTHONPATH=\"$(dirname \"$(dirname \"$(find \"$PWD\" -name py.typed)\")\")\"\n"
        "export SAMPLES=\"$(dirname \"$(find \"$PWD\" -name heatstroke.csv)\")\"\n" CHECK_ORIGINS
        "$python -X dev -m unittest");
    assert_exit(run, 0);
}

/* With the library that is built, since compiling another would take minutes. */
TEST(the_package_from_pip_works_without_the_checkout) {
    g_autoptr(Run) run = run_shell(
        FIND_PYTHON
        "$python -m pip --version >log 2>&1 || { echo 'Skipped: there is no pip'; exit 0; }\n"
        "PYTHONPATH=\"$SOURCE/src/python\" $python -c 'import build_backend\n"
        "build_backend.build_sdist(\".\")'\n"
        "tar xf cellsolve-*.tar.gz; chmod -R u+w .; mv cellsolve-*/ checkout\n"
        "$python -m pip install --isolated --no-index --no-cache-dir --target site ./checkout"
        " --config-settings library=\"$BUILD/.libs/libcellsolve.so\" >log\n"
        "rm -r checkout; export PYTHONPATH=\"$PWD/site\"\n" CHECK_ORIGINS
        "$python -c 'import cellsolve, importlib.metadata, os\n"
        "os.chdir(os.environ[\"SAMPLES\"])\n"
        "assert importlib.metadata.version(\"cellsolve\") == cellsolve.__version__\n"
        "assert cellsolve.svm(\"heatstroke.csv\").support_vectors == [1, 9, 11]\n"
        "assert cellsolve.solve(\"product-mix.xlsx\").objective == 12135'");
    assert_exit(run, 0);
}

#endif
