#include "cli/help.h"

#include "cli/arguments.h"

#include <string.h>

enum { COMMAND_WIDTH = 11, OPTION_WIDTH = 24 };

void print_overview(FILE *stream) {
    fputs("Usage: cellsolve COMMAND ARGUMENT... [OPTION]...\n\n"
          "A spreadsheet engine with a built-in Solver. It reads and writes .xlsx files.\n\n"
          "Commands:\n",
          stream);
    for (size_t job = 0; cellsolve_job_text(job, CELLSOLVE_JOB_NAME); job++) {
        fprintf(stream, "  %-*s%s\n", COMMAND_WIDTH, cellsolve_job_text(job, CELLSOLVE_JOB_NAME),
                cellsolve_job_text(job, CELLSOLVE_JOB_SUMMARY));
    }
    fputs("\nExamples:\n", stream);
    for (size_t job = 0; cellsolve_job_text(job, CELLSOLVE_JOB_NAME); job++) {
        const char *examples = cellsolve_job_text(job, CELLSOLVE_JOB_EXAMPLES);
        fprintf(stream, "  cellsolve %.*s\n", (int)strcspn(examples, "\n"), examples);
    }
    fputs("\nNothing is written without -o FILE. cellsolve COMMAND --help lists a command's\n"
          "options, and cellsolve --version prints the version.\n\n"
          "Exit status: 0 done, 1 a file is at fault, 2 the command line is wrong,\n"
          "3 no answer, 4 faults, differences, or uncalculated or stale cells.\n",
          stream);
}

static void print_option(const Option *option) {
    const char *letter = g_str_equal(option->name, "output") ? "-o, "
                         : g_str_equal(option->name, "help") ? "-h, "
                                                             : "";
    g_autofree char *usage =
        g_strdup_printf("%s--%s %s", letter, option->name, option->value ? option->value : "");
    if (strlen(usage) >= OPTION_WIDTH) {
        printf("  %s\n  %*s%s", usage, OPTION_WIDTH, "", option->help);
    } else {
        printf("  %-*s%s", OPTION_WIDTH, usage, option->help);
    }
    if (option->fallback) {
        printf(" (default: %s)", option->fallback);
    }
    puts(option->repeatable ? "; repeatable" : "");
}

void print_command_help(const Command *command) {
    printf("Usage: cellsolve %s", command->name);
    for (size_t i = 0; i < MOST_OPERANDS && command->operands[i]; i++) {
        printf(" %s", command->operands[i]);
    }
    printf(" [OPTION]...\n\n%s.\n%s\n\nOptions:\n",
           cellsolve_job_text(command->job, CELLSOLVE_JOB_SUMMARY),
           cellsolve_job_text(command->job, CELLSOLVE_JOB_DETAILS));
    g_autoptr(GArray) options = command_options(command);
    for (guint i = 0; i < options->len; i++) {
        print_option(&g_array_index(options, Option, i));
    }
    puts("\nExamples:");
    g_auto(GStrv) examples = g_strsplit(command->examples, "\n", -1);
    for (char **example = examples; *example; example++) {
        printf("  cellsolve %s\n", *example);
    }
}
