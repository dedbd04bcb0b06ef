#include "support/program.h"

static const struct {
    const char *words;
    int code;
    const char *message;
} MISTAKES[] = {
    {"", 2, "Usage: cellsolve COMMAND"},
    {"slove", 2, "did you mean \"solve\"?"},
    {"banana", 2, "cellsolve --help lists them"},
    {"svm", 2, "svm needs DATA"},
    {"trace b.xlsx", 2, "trace needs CELL"},
    {"svm d.csv more", 2, "\"more\" is one argument too many"},
    {"svm d.csv --kernal rbf", 2, "did you mean --kernel?"},
    {"svm d.csv -x", 2, "has no option -x"},
    {"svm d.csv --C", 2, "--C needs a value"},
    {"svm d.csv --C much", 2, "--C needs a number"},
    {"svm d.csv --json=1", 2, "--json takes no value"},
    {"svm d.csv --label heatstrok", 2, "did you mean \"heatstroke\"?"},
    {"svm d.csv --label \"$(printf '\\377')\"", 2, "isn't UTF-8"},
    {"check b.xlsx -o c.xlsx", 2, "has no option -o"},
    {"svm d.csv -o d.CSV", 2, "a name that ends in .xlsx"},
    {"functions -o list.xlsx", 2, "writes text"},
    {"svm d.csv -o -", 2, "needs the name of a file"},
    {"functions SUMM", 2, "did you mean \"SUM\"?"},
    {"svm none.csv", 1, "none.csv: can't be read"},
    {"svm -- -d.csv", 1, "-d.csv: can't be read"},
    {"svm .", 1, "Is a directory"},
    {"calc d.csv", 1, "d.csv"},
    {"svm d.csv -o no/such/b.xlsx", 1, "no/such/b.xlsx"},
    {"--version > /dev/full", 1, "standard output can't be written"},
};

TEST_EACH(mistakes_get_a_message_and_their_exit_status, G_N_ELEMENTS(MISTAKES)) {
    g_autoptr(Run) run =
        run_shell("cp \"$SAMPLES/heatstroke.csv\" d.csv; cellsolve %s", MISTAKES[_i].words);
    assert_exit(run, MISTAKES[_i].code);
    assert_contains(run->err, MISTAKES[_i].message);
    ck_assert_str_eq(run->out, "");
    ck_assert_ptr_null(strchr(run->err, '\033'));
}

#define EACH_COMMAND                                                                               \
    "for command in $(cellsolve --help | sed -n '/^Commands:/,/^$/s/^  \\([a-z]*\\) .*/\\1/p'); "  \
    "do "

TEST(every_command_has_help_with_an_example) {
    g_autoptr(Run) run = run_shell(EACH_COMMAND "cellsolve $command --help | "
                                                "grep -q \"^  cellsolve $command\" && "
                                                "echo found >&2 || echo $command; done");
    ck_assert_str_eq(run->out, "");
    assert_contains(run->err, "found");
}

TEST(the_docs_and_the_man_page_have_the_declared_options) {
    g_autoptr(Run) run = run_shell(
        "cp \"$SOURCE/docs/commands.md\" \"$SOURCE/docs/cellsolve.1\" . && chmod u+w * && "
        "\"$SOURCE/docs/update-options\" cellsolve . && diff commands.md \"$SOURCE/docs\" && "
        "diff cellsolve.1 \"$SOURCE/docs\" && " EACH_COMMAND
        "grep -q \"options of $command \" commands.md || exit 1; done");
    assert_exit(run, 0);
}

static const char *const COMPLETIONS[][2] = {
    {"re", "regress\n"},
    {"sweep plan.xlsx --blank k", "keep\n"},
    {"simulate plan.xlsx --loa", "--load\n"},
    {"di", "diff\n"},
    {"svm --ker", "--kernel\n"},
    {"svm --kernel r", "rbf\n"},
    {"functions xloo", "XLOOKUP\n"},
};

TEST_EACH(bash_completes_words, G_N_ELEMENTS(COMPLETIONS)) {
    g_autoptr(Run) run =
        run_shell("bash -c '. \"$SOURCE/src/cli/completion.bash\"; COMP_WORDS=(cellsolve %s); "
                  "COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); "
                  "_cellsolve cellsolve \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\"; echo "
                  "\"${COMPREPLY[@]}\"'",
                  COMPLETIONS[_i][0]);
    ck_assert_str_eq(run->out, COMPLETIONS[_i][1]);
}

TEST(functions_are_described) {
    g_autoptr(Run) one = run_shell("cellsolve functions round");
    assert_contains(one->out, "ROUND(");
    g_autoptr(Run) all = run_shell("cellsolve functions --json");
    ck_assert_uint_gt(json_array_size(json_object_get(all->json, "functions")), 400);
    g_autoptr(Run) page = run_shell("cellsolve functions --markdown -o f.md && grep '`SUM(' f.md");
    ck_assert(g_str_has_prefix(page->out, "| `SUM(") && g_str_has_suffix(page->out, "✓ |\n"));
}

TEST(a_formula_may_start_with_a_minus) {
    g_autoptr(Run) run = run_shell("cellsolve descend '-2*x+x*x' --start x=-3 --rate 0.1 --json");
    assert_near(run_number(run, "value"), -1, 1e-9);
}

TEST(colour_appears_on_a_terminal_unless_it_is_turned_off) {
    g_autoptr(Run) on = run_shell("TERM=xterm NO_COLOR= script -qec 'cellsolve banana' /dev/null");
    assert_contains(on->out, "\033[1;31mcellsolve:");
    g_autoptr(Run) off =
        run_shell("TERM=xterm NO_COLOR=1 script -qec 'cellsolve banana' /dev/null");
    ck_assert(g_str_has_prefix(off->out, "cellsolve: "));
}

TEST(the_function_page_is_the_one_that_the_descriptors_give) {
    g_autoptr(Run) run = run_shell(
        "cellsolve functions --markdown -o f.md && diff f.md \"$SOURCE/docs/functions.md\"");
    assert_exit(run, 0);
}
