/* The `sweep` command. */
#include "jobs/job.h"

#include "learn/svm/svm_saved.h"
#include "sheet/recalc/calculate.h"
#include "solver/explain/freshness.h"
#include "solver/sweep/sweep.h"
#include "solver/sweep/sweep_book.h"
#include "solver/sweep/sweep_text.h"

static const OptionSpec OPTIONS[] = {
    {"over", "CELL=FROM:TO:STEP", .help = "or CELL=1,5%,text; a STEP of x10 multiplies",
     .repeatable = true},
    {"each", "RANGE", .help = "move these inputs one at a time, and rank them", .repeatable = true},
    {"by", "STEP", .help = "how far: a percentage or a number", .fallback = "10%",
     .repeatable = true},
    {"cases", "FILE", .help = "a table with a row for each case, and cells for headings"},
    {"keep", "A,B", .help = "its columns to carry through as text, such as keys"},
    {"blank", "error|keep", .help = "its blanks fail, or leave the workbook's value",
     .fallback = "error"},
    {"get", "RANGE", .help = "cells to show (default: the variables)", .repeatable = true},
    {"no-solve", NULL, .help = "only calculate each case"},
    {0},
};

static bool report_table(Report *report, const Sweep *sweep, const Options *options,
                         GError **error) {
    const bool as_json = options_flag(options, "json");
    if (!sweep_append_table(report_summary(report), sweep, as_json, error) ||
        (as_json && options_flag(options, "csv") &&
         !sweep_append_table(report_file_text(report), sweep, false, error))) {
        return false;
    }
    g_autofree double *objectives = g_new(double, sweep->count);
    g_autofree const char **statuses = g_new(const char *, sweep->count);
    for (size_t i = 0; i < sweep->count; i++) {
        const SweepCase *result = &sweep->cases[sweep_line(sweep, i).index];
        objectives[i] = result->objective;
        statuses[i] = result->status;
    }
    report_set_texts(report, "statuses", statuses, sweep->count);
    report_set_numbers(report, "objectives", objectives, sweep->count);
    return true;
}

static bool is_flat(const Sweep *sweep) {
    for (size_t index = 1; index < sweep->count; index++) {
        if (sweep->cases[index].message ||
            (sweep_has_objective(sweep) &&
             sweep->cases[index].objective != sweep->cases[0].objective)) {
            return false;
        }
        for (size_t k = sweep->inputs; k < sweep->columns->len; k++) {
            if (!value_identical(sweep_row(sweep, index)[k], sweep_row(sweep, 0)[k])) {
                return false;
            }
        }
    }
    return sweep->count > 1;
}

size_t sweep_failures(const Sweep *sweep) {
    size_t failures = 0;
    for (size_t index = 0; index < sweep->count; index++) {
        failures += sweep->cases[index].message != NULL;
    }
    return failures;
}

static void report_failures(Report *report, const Sweep *sweep) {
    const size_t failures = sweep_failures(sweep);
    size_t skipped = 0;
    for (size_t index = 0; index < sweep->count; index++) {
        skipped += g_str_equal(sweep->cases[index].status, "skipped");
    }
    if (skipped) {
        report_note(report, "stopped with %zu of the %zu cases not run", skipped, sweep->count);
    }
    if (failures == sweep->count) {
        report_no_answer(report, outcome_name(OUTCOME_NOT_FOUND), "no case has an answer");
    } else if (failures > skipped) {
        report_note(report, "no answer in %zu of the %zu cases", failures - skipped, sweep->count);
    } else if (!skipped && is_flat(sweep)) {
        report_note(report, "every case gives the same results");
    }
}

/* Such a formula keeps its stored result, so it can't follow the inputs. */
static void report_problems(Report *report, const Book *book) {
    g_autoptr(GArray) problems = book_problems(book);
    const Problem *first = NULL;
    guint count = 0;
    for (guint i = 0; i < problems->len; i++) {
        const Problem *problem = &g_array_index(problems, Problem, i);
        if (problem->kind != PROBLEM_UNCONVERGED && count++ == 0) {
            first = problem;
        }
    }
    if (first) {
        g_autofree char *cell = book_describe(book, area_of_cell(first->at));
        report_note(report, "%s %s; it keeps its stored result in every case (%u such formulas)",
                    cell, first->cause, count);
        report_set_verdict(report, VERDICT_FINDINGS);
    }
}

static void report_warnings(Report *report, const Sweep *sweep) {
    size_t first = 0;
    size_t count = 0;
    for (size_t index = 0; index < sweep->count; index++) {
        if (sweep->cases[sweep_line(sweep, index).index].warning && count++ == 0) {
            first = index;
        }
    }
    if (count > 0) {
        report_note(report, "%zu of the %zu cases may hold stale values; in case %zu, %s", count,
                    sweep->count, first + 1, sweep->cases[sweep_line(sweep, first).index].warning);
        report_set_verdict(report, VERDICT_FINDINGS);
    }
}

static void report_pivots(Report *report, const Sweep *sweep, Book *book, Outdated *pivots) {
    bool bears = sweep->model && model_outdated_by(sweep->model, book, pivots);
    for (size_t k = sweep->inputs; !bears && k < sweep->columns->len; k++) {
        bears = outdated_behind(pivots, area_of_cell(sweep_column(sweep, k)->cell)) != NULL;
    }
    outdated_report(pivots, report);
    if (bears) {
        report_set_verdict(report, VERDICT_FINDINGS);
    }
}

static bool check_no_solve(const Options *options, GError **error) {
    for (const OptionSpec *option = MODEL_OPTIONS; option->name; option++) {
        if (options_flag(options, "no-solve") && options_has(options, option->name)) {
            return fail(error, FAILURE_USAGE, "--%s can't go with --no-solve", option->name);
        }
    }
    return true;
}

static Report *run_sweep(const JobCall *call, GError **error) {
    Document *document = call->document;
    const Options *options = call->options;
    Monitor *monitor = call->monitor;
    Book *book = document_book(document);
    if (!check_no_solve(options, error)) {
        return NULL;
    }
    if (!book_calculate(book, monitor)) {
        fail(error, FAILURE_CANCELLED, "stopped before the workbook was calculated");
        return NULL;
    }
    g_autoptr(Report) report = report_new();
    g_autoptr(Sweep) sweep = sweep_plan(document, call->sheet, options, report, error);
    if (!sweep || !sweep_check_inputs(sweep, document, report, monitor, error)) {
        return NULL;
    }
    sweep->settings.own_method = svm_solve_saved;
    g_autoptr(Outdated) pivots = outdated_empty(book);
    sweep_solve(sweep, document, pivots, monitor);
    for (size_t i = 0; call->reword && i < sweep->count; i++) {
        if (sweep->cases[i].message) {
            g_autofree char *message = call->reword(sweep->cases[i].message);
            sweep->cases[i].message = arena_string(&sweep->texts, message, strlen(message));
        }
    }
    if (sweep->moved) {
        sweep_rank(sweep);
    }
    if (!report_table(report, sweep, options, error)) {
        return NULL;
    }
    report_problems(report, book);
    report_warnings(report, sweep);
    report_pivots(report, sweep, book, pivots);
    report_failures(report, sweep);
    if (call->workbook && report_verdict(report) != VERDICT_NO_ANSWER) {
        *call->workbook = sweep_book(sweep, document, error);
        if (!*call->workbook) {
            return NULL;
        }
    }
    return g_steal_pointer(&report);
}

const JobSpec SWEEP_JOB = {
    .name = "sweep",
    .operands = {"BOOK"},
    .summary = "Solve again over a grid or table of inputs, or rank them",
    .details = "Prints a line of CSV for each case. The time limit is for each case, and one\n"
               "that fails doesn't stop the rest. Ctrl-C keeps the cases that are done.",
    .examples = "sweep portfolio.xlsx --over B15=0.045:0.065:0.005 -o frontier.xlsx\n"
                "sweep loan.xlsx --each B1:B4 --by 10% --get B9 --no-solve -o tornado.xlsx\n"
                "sweep loan.xlsx --cases offers.csv --keep Offer --get B9 --no-solve",
    .options = {OPTIONS, MODEL_OPTIONS, EDIT_OPTIONS},
    .output = "write the table to a .csv file, or with charts to a new .xlsx",
    .saves_summary = true,
    .also_workbook = true,
    .survives_interrupt = true,
    .json_lines = true,
    .uses_model = true,
    .run = run_sweep,
};
