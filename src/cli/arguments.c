#include "cli/arguments.h"

#include "cli/terminal.h"

#include <getopt.h>
#include <string.h>

/* What getopt_long returns for an operand, and for the first long option. */
enum { OPERAND = 1, FIRST_LONG = 256 };

GArray *command_options(const Command *command) {
    const Option output = {"output", "FILE", .help = command->output};
    const Option last[] = {
        {"json", NULL,
         .help = command->json_lines ? "print a JSON object for each line"
                                     : "print the results as one JSON object"},
        {"help", NULL, .help = "show this help"},
    };
    GArray *options = g_array_new(FALSE, FALSE, sizeof(Option));
    const size_t job = command->job;
    for (size_t i = 0; cellsolve_job_option(job, i, CELLSOLVE_OPTION_NAME); i++) {
        const Option option = {
            cellsolve_job_option(job, i, CELLSOLVE_OPTION_NAME),
            cellsolve_job_option(job, i, CELLSOLVE_OPTION_VALUE),
            cellsolve_job_option(job, i, CELLSOLVE_OPTION_HELP),
            cellsolve_job_option(job, i, CELLSOLVE_OPTION_DEFAULT),
            cellsolve_job_option(job, i, CELLSOLVE_OPTION_REPEATABLE),
        };
        g_array_append_val(options, option);
    }
    if (command->output) {
        g_array_append_val(options, output);
    }
    return g_array_append_vals(options, last, G_N_ELEMENTS(last));
}

static Command describe_command(size_t job) {
    return (Command){
        .job = job,
        .name = cellsolve_job_text(job, CELLSOLVE_JOB_NAME),
        .operands = {cellsolve_job_operand(job, 0), cellsolve_job_operand(job, 1)},
        .examples = cellsolve_job_text(job, CELLSOLVE_JOB_EXAMPLES),
        .output = cellsolve_job_text(job, CELLSOLVE_JOB_OUTPUT),
        .saves_book = cellsolve_job_has(job, CELLSOLVE_JOB_SAVES_BOOK),
        .saves_summary = cellsolve_job_has(job, CELLSOLVE_JOB_SAVES_SUMMARY),
        .also_workbook = cellsolve_job_has(job, CELLSOLVE_JOB_ALSO_WORKBOOK),
        .json_lines = cellsolve_job_has(job, CELLSOLVE_JOB_JSON_LINES),
    };
}

bool find_command(const char *name, Command *command) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t job = 0; cellsolve_job_text(job, CELLSOLVE_JOB_NAME); job++) {
        *command = describe_command(job);
        if (g_str_equal(command->name, name)) {
            return true;
        }
        g_ptr_array_add(names, (char *)command->name);
    }
    g_ptr_array_add(names, NULL);
    const char *meant = cellsolve_suggest(name, (const char *const *)names->pdata);
    if (meant) {
        print_error("there is no command \"%s\"; did you mean \"%s\"?", name, meant);
    } else {
        print_error("there is no command \"%s\"; cellsolve --help lists them", name);
    }
    return false;
}

static bool refuse_option(const Command *command, const GArray *options, const char *word) {
    g_autofree char *name = g_strndup(word, strcspn(word, "="));
    g_autofree const char **names = g_new0(const char *, options->len + 1);
    for (guint i = 0; i < options->len; i++) {
        names[i] = g_array_index(options, Option, i).name;
    }
    const char *meant = cellsolve_suggest(name + strspn(name, "-"), names);
    if (optopt >= FIRST_LONG) {
        print_error("%s takes no value", name);
    } else if (meant) {
        print_error("%s has no option %s; did you mean --%s?", command->name, name, meant);
    } else {
        print_error("%s has no option %s; see cellsolve %s --help", command->name, name,
                    command->name);
    }
    return false;
}

static void note_data_file(const Invocation *invocation, const char *name, const char *value) {
    if (g_str_equal(name, "cases")) {
        g_ptr_array_add(invocation->data_files, (char *)value);
    } else if (g_str_equal(name, "load")) {
        /* The name of a sheet or a file may hold an equals sign too. */
        for (const char *mark = strchr(value, '='); mark; mark = strchr(mark + 1, '=')) {
            g_ptr_array_add(invocation->data_files, (char *)mark + 1);
        }
    }
}

static void take_option(Invocation *invocation, const char *name, const char *value) {
    if (g_str_equal(name, "output")) {
        invocation->output = value;
    } else if (g_str_equal(name, "json")) {
        invocation->json = true;
    } else if (g_str_equal(name, "help")) {
        invocation->help = true;
    } else {
        note_data_file(invocation, name, value);
        cellsolve_options_add(invocation->options, name, value);
    }
}

static bool take_operand(const Command *command, Invocation *invocation, const char *word) {
    for (size_t i = 0; i < MOST_OPERANDS && command->operands[i]; i++) {
        if (!invocation->operands[i]) {
            invocation->operands[i] = word;
            return true;
        }
    }
    print_error("\"%s\" is one argument too many; see cellsolve %s --help", word, command->name);
    return false;
}

/* A formula may start with a minus sign. */
static bool is_negated_formula(const Command *command, const char *word) {
    return g_strcmp0(command->operands[0], "FORMULA") == 0 && word[0] == '-' && word[1] &&
           word[1] != '-' && !g_str_equal(word, "-o") && !g_str_equal(word, "-h");
}

/* The caller frees the list. */
static struct option *getopt_list(const GArray *options) {
    struct option *list = g_new0(struct option, options->len + 1);
    for (guint i = 0; i < options->len; i++) {
        const Option *option = &g_array_index(options, Option, i);
        list[i] = (struct option){option->name, option->value ? required_argument : no_argument,
                                  NULL, FIRST_LONG + (int)i};
    }
    return list;
}

/* Acts on what getopt_long made of `word`. */
static bool take_word(const Command *command, const GArray *options, Invocation *invocation,
                      int found, const char *word) {
    if (found == OPERAND) {
        return take_operand(command, invocation, word);
    }
    if (found == '?') {
        return refuse_option(command, options, word);
    }
    if (found == ':') {
        print_error("%s needs a value; see cellsolve %s --help", word, command->name);
        return false;
    }
    if (found >= FIRST_LONG) {
        take_option(invocation, g_array_index(options, Option, found - FIRST_LONG).name, optarg);
    } else {
        take_option(invocation, found == 'o' ? "output" : "help", optarg);
    }
    return true;
}

static bool check_operands(const Command *command, const Invocation *invocation) {
    for (size_t i = 0; i < MOST_OPERANDS && command->operands[i]; i++) {
        if (!invocation->operands[i] && command->operands[i][0] != '[') {
            print_error("%s needs %s; for example: cellsolve %.*s", command->name,
                        command->operands[i], (int)strcspn(command->examples, "\n"),
                        command->examples);
            return false;
        }
    }
    return true;
}

static bool has_extension(const char *path, const char *const *extensions) {
    const char *dot = strrchr(path, '.');
    g_autofree char *extension = g_ascii_strdown(dot ? dot : "", -1);
    return g_strv_contains(extensions, extension);
}

/* A name that promises another format is a mistake. The library checks a workbook's name. */
static bool check_output(const Command *command, Invocation *invocation) {
    const char *path = invocation->output;
    static const char *const workbooks[] = {".xlsx", ".xlsm", ".xltx", ".xltm", ".xlam",
                                            ".xlsb", ".xls",  ".ods",  NULL};
    static const char *const others[] = {".numbers", ".gsheet", ".gnumeric", ".fods",    ".parquet",
                                         ".feather", ".arrow",  ".sqlite",   ".sqlite3", ".db",
                                         ".accdb",   ".pickle", ".ipynb",    ".pdf",     ".doc",
                                         ".docx",    ".odt",    ".pages",    ".pptx",    ".png",
                                         ".jpg",     ".svg",    ".zip",      ".gz",      NULL};
    if (!path) {
        return true;
    }
    if (!*path || g_str_equal(path, "-")) {
        print_error("-o needs the name of a file");
        return false;
    }
    /* A sweep, the command with JSON Lines, writes a workbook under any name but that of a CSV. */
    const bool workbook = command->json_lines
                              ? !has_extension(path, (const char *const[]){".csv", NULL})
                              : has_extension(path, workbooks);
    invocation->saves_summary = command->saves_summary && !(workbook && command->also_workbook);
    if (invocation->saves_summary && (workbook || has_extension(path, others))) {
        print_error("%s -o writes text%s, so the file can't be called %s", command->name,
                    command->also_workbook ? " or .xlsx" : "", path);
        return false;
    }
    return true;
}

bool read_arguments(const Command *command, int count, char **words, Invocation *invocation) {
    g_autoptr(GArray) options = command_options(command);
    g_autofree struct option *list = getopt_list(options);
    const char *letters = command->output ? "-:ho:" : "-:h";
    while (optind < count) {
        const char *word = words[optind];
        const bool negated = is_negated_formula(command, word);
        optind += negated;
        const int found = negated ? OPERAND : getopt_long(count, words, letters, list, NULL);
        if (found < 0) {
            break;
        }
        if (!take_word(command, options, invocation, found, word)) {
            return false;
        }
    }
    for (; optind < count; optind++) { /* after "--" */
        if (!take_operand(command, invocation, words[optind])) {
            return false;
        }
    }
    return invocation->help ||
           (check_operands(command, invocation) && check_output(command, invocation));
}
