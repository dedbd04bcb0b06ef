/* The program: reads the command line, runs one job, saves, and prints the report. */
#include "cli/arguments.h"
#include "cli/help.h"
#include "cli/terminal.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static bool is_workbook(const char *role) {
    return g_str_equal(role, "BOOK") || g_str_equal(role, "MODEL") || g_str_equal(role, "OLD") ||
           g_str_equal(role, "NEW");
}

static bool is_file(const char *role) {
    return is_workbook(role) || g_str_equal(role, "DATA");
}

static bool open_inputs(const Command *command, Invocation *invocation, CellsolveError **error) {
    for (size_t i = 0; i < MOST_OPERANDS && command->operands[i] && !*error; i++) {
        const char *role = command->operands[i];
        if (is_workbook(role)) {
            CellsolveBook **book = invocation->book ? &invocation->newer : &invocation->book;
            *book = cellsolve_open(invocation->operands[i], error);
        } else if (g_str_equal(role, "DATA")) {
            if (g_str_equal(command->name, "predict")) { /* so that IDs are kept as written */
                cellsolve_options_add(invocation->options, "keep", "");
            }
            invocation->data =
                cellsolve_data_read(invocation->operands[i], invocation->options, error);
        }
    }
    return !*error;
}

/* For a command that writes a new document. */
static bool check_new_output(const Command *command, const Invocation *invocation,
                             CellsolveError **error) {
    const char *path = invocation->output;
    for (size_t i = 0; i < MOST_OPERANDS && command->operands[i]; i++) {
        if (is_file(command->operands[i]) &&
            !cellsolve_check_distinct(invocation->operands[i], path, error)) {
            return false;
        }
    }
    return invocation->saves_summary || cellsolve_check_save(NULL, path, error);
}

/* Refuses an output as early as can be, and not after the work is done. */
static bool prepare(const Command *command, Invocation *invocation, CellsolveError **error) {
    if (!invocation->output) {
        return open_inputs(command, invocation, error);
    }
    for (guint i = 0; i < invocation->data_files->len; i++) {
        if (!cellsolve_check_distinct(invocation->data_files->pdata[i], invocation->output,
                                      error)) {
            return false;
        }
    }
    if (command->saves_book) {
        return open_inputs(command, invocation, error) &&
               cellsolve_check_save(invocation->book, invocation->output, error);
    }
    return check_new_output(command, invocation, error) && open_inputs(command, invocation, error);
}

static ExitCode print_failure(CellsolveError *error) {
    const CellsolveErrorKind kind = cellsolve_error_kind(error);
    print_error("%s", cellsolve_error_message(error));
    cellsolve_error_free(error);
    if (kind == CELLSOLVE_ERROR_CANCELLED) {
        return EXIT_INTERRUPTED;
    }
    return kind == CELLSOLVE_ERROR_USAGE ? EXIT_BAD_USAGE : EXIT_BAD_FILE;
}

static bool save(const Command *command, const Invocation *invocation,
                 const CellsolveReport *report, CellsolveError **error) {
    if (invocation->saves_summary) {
        return cellsolve_report_save(report, invocation->output, error);
    }
    CellsolveBook *book = command->saves_book ? invocation->book : invocation->result;
    return cellsolve_save(book, invocation->output, error);
}

/* The file is saved first, so that a closed pipe can't lose it. */
static ExitCode deliver(const Command *command, const Invocation *invocation,
                        CellsolveReport *report) {
    const CellsolveVerdict verdict = cellsolve_report_verdict(report);
    const bool saving = invocation->output && verdict != CELLSOLVE_NO_ANSWER;
    CellsolveError *error = NULL;
    const bool as_object = invocation->json && !command->json_lines;
    if (as_object && !cellsolve_report_json(report)) {
        print_error("there isn't memory for the JSON");
        return EXIT_BAD_FILE;
    }
    if (saving && !save(command, invocation, report, &error)) {
        return print_failure(error);
    }
    if (as_object) {
        puts(cellsolve_report_json(report));
    } else if (invocation->json || !saving || !invocation->saves_summary) {
        fputs(cellsolve_report_summary(report), stdout);
    }
    fflush(stdout);
    for (size_t i = 0; cellsolve_report_note(report, i); i++) {
        print_note(cellsolve_report_note(report, i));
    }
    if (invocation->output) {
        g_autofree char *note =
            g_strdup_printf(saving ? "Wrote %s" : "%s was not written.", invocation->output);
        print_note(note);
    }
    if (verdict == CELLSOLVE_NO_ANSWER) {
        return EXIT_NO_ANSWER;
    }
    return verdict == CELLSOLVE_FINDINGS ? EXIT_FINDINGS : EXIT_DONE;
}

static CellsolveReport *call_job(const Command *command, Invocation *invocation,
                                 CellsolveError **error) {
    const char *text = NULL;
    for (size_t i = 0; i < MOST_OPERANDS && command->operands[i]; i++) {
        if (!is_file(command->operands[i])) {
            text = invocation->operands[i];
        }
    }
    if (invocation->json && command->json_lines) {
        cellsolve_options_add(invocation->options, "json", NULL);
        cellsolve_options_add(invocation->options, "csv",
                              invocation->saves_summary ? "true" : "false");
    }
    if (invocation->newer) {
        return cellsolve_diff(invocation->book, invocation->newer, invocation->options, error);
    }
    const bool wants_workbook = invocation->output && !invocation->saves_summary;
    return cellsolve_run(command->name, invocation->book, invocation->data, text,
                         invocation->options, wants_workbook ? &invocation->result : NULL, error);
}

static ExitCode run_job(const Command *command, Invocation *invocation) {
    CellsolveError *error = NULL;
    if (!prepare(command, invocation, &error)) {
        return print_failure(error);
    }
    progress_start(invocation->options);
    CellsolveReport *report = call_job(command, invocation, &error);
    const bool interrupted = progress_end();
    if (!report) {
        return print_failure(error);
    }
    ExitCode code = EXIT_INTERRUPTED;
    if (interrupted && !cellsolve_job_has(command->job, CELLSOLVE_JOB_SURVIVES_INTERRUPT)) {
        print_error("interrupted");
    } else {
        code = deliver(command, invocation, report);
    }
    cellsolve_report_free(report);
    return code;
}

static ExitCode run_command(const Command *command, int count, char **words) {
    /* Its books and data are never freed: the system takes them back much faster. */
    static Invocation invocation;
    invocation = (Invocation){.options = cellsolve_options_new(), .data_files = g_ptr_array_new()};
    cellsolve_options_from_command_line(invocation.options);
    ExitCode code = EXIT_DONE;
    if (!read_arguments(command, count, words, &invocation)) {
        code = EXIT_BAD_USAGE;
    } else if (invocation.help) {
        print_command_help(command);
    } else {
        code = run_job(command, &invocation);
    }
    cellsolve_options_free(invocation.options);
    return code;
}

static ExitCode dispatch(int count, char **words) {
    static const char *const help_words[] = {"--help", "-h", "help", NULL};
    if (count == 0) {
        print_overview(stderr);
        return EXIT_BAD_USAGE;
    }
    if (g_str_equal(words[0], "--version")) {
        printf("cellsolve %s\n", cellsolve_version());
        return EXIT_DONE;
    }
    const bool help = g_strv_contains(help_words, words[0]);
    if (help && count == 1) {
        print_overview(stdout);
        return EXIT_DONE;
    }
    Command command;
    if (!find_command(words[help], &command)) {
        return EXIT_BAD_USAGE;
    }
    if (help) {
        print_command_help(&command);
        return EXIT_DONE;
    }
    return run_command(&command, count, words);
}

/* GLib would abort when an allocation fails that the library's budget didn't foresee. Nothing may
 * be allocated here. */
static void on_glib_error(const char *domain, GLogLevelFlags level, const char *message,
                          void *data) {
    if (strstr(message, "failed to allocate")) {
        fputs("cellsolve: memory ran out\n", stderr);
        _Exit(EXIT_BAD_FILE);
    }
    g_log_default_handler(domain, level, message, data);
}

int main(int argc, char **argv) {
    signal(SIGXFSZ, SIG_IGN); /* so that a file-size limit is a failed write, which is cleaned up */
    signal(SIGPIPE, SIG_DFL); /* so that a closed pipe ends the program quietly */
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL | G_LOG_FLAG_RECURSION,
                      on_glib_error, NULL);
    const ExitCode code = dispatch(argc - 1, argv + 1);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        print_error("standard output can't be written: %s", g_strerror(errno));
        return EXIT_BAD_FILE;
    }
    if (code == EXIT_INTERRUPTED) {
        raise(SIGINT); /* a shell's loop stops only if the program dies of the signal */
    }
    return (int)code;
}
