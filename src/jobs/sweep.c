/* The `sweep` command, and its table as CSV or JSON Lines. */
#include "jobs/job.h"

#include "base/report/csv.h"
#include "sheet/recalc/calculate.h"
#include "solver/explain/freshness.h"
#include "solver/sweep/sweep.h"
#include "solver/sweep/sweep_book.h"

static const OptionSpec OPTIONS[] = {
    {"over", "CELL=FROM:TO:STEP", .help = "or CELL=1,5,7; a STEP of x10 multiplies",
     .repeatable = true},
    {"cases", "FILE", .help = "a table with a row for each case, and cells for headings"},
    {"get", "RANGE", .help = "cells to show (default: the variables)", .repeatable = true},
    {"no-solve", NULL, .help = "only calculate each case"},
    {0},
};

/* The headings, if `row` is NULL. Each field is followed by a comma. */
static void append_fields(GString *out, const Sweep *sweep, const Value *row, size_t first,
                          size_t end) {
    for (size_t k = first; k < end; k++) {
        if (row) {
            csv_append_value(out, row[k]);
        } else {
            csv_append_text(out, sweep_column(sweep, k)->name);
        }
        g_string_append_c(out, ',');
    }
}

static void append_csv_header(GString *out, const Sweep *sweep) {
    append_fields(out, sweep, NULL, 0, sweep->inputs);
    g_string_append(out, sweep_has_objective(sweep) ? "status,objective," : "status,");
    append_fields(out, sweep, NULL, sweep->inputs, sweep->columns->len);
    g_string_append(out, "message\n");
}

static const char *remark(const SweepCase *result) {
    return result->message ? result->message : result->warning;
}

static void append_csv_line(GString *out, const Sweep *sweep, size_t index) {
    const SweepCase *result = &sweep->cases[index];
    append_fields(out, sweep, sweep_row(sweep, index), 0, sweep->inputs);
    g_string_append_printf(out, "%s,", result->status);
    if (sweep_has_objective(sweep)) {
        csv_append_value(out, isfinite(result->objective) ? value_number(result->objective)
                                                          : value_blank());
        g_string_append_c(out, ',');
    }
    append_fields(out, sweep, sweep_row(sweep, index), sweep->inputs, sweep->columns->len);
    if (remark(result)) {
        csv_append_text(out, remark(result));
    }
    g_string_append_c(out, '\n');
}

static json_t *json_of_columns(const Sweep *sweep, size_t index, size_t first, size_t end) {
    json_t *object = json_object();
    for (size_t k = first; k < end; k++) {
        json_object_set_new(object, sweep_column(sweep, k)->name,
                            json_of_value(sweep_row(sweep, index)[k]));
    }
    return object;
}

static void append_json_line(GString *out, const Sweep *sweep, size_t index) {
    const SweepCase *result = &sweep->cases[index];
    json_t *line =
        json_pack("{so ss so so ss?}", "inputs", json_of_columns(sweep, index, 0, sweep->inputs),
                  "status", result->status, "objective", json_of_number(result->objective),
                  "values", json_of_columns(sweep, index, sweep->inputs, sweep->columns->len),
                  "message", remark(result));
    json_append(out, line);
    g_string_append_c(out, '\n');
    json_decref(line);
}

static void report_table(Report *report, const Sweep *sweep, bool as_json) {
    g_autofree double *objectives = g_new(double, sweep->count);
    g_autofree const char **statuses = g_new(const char *, sweep->count);
    if (!as_json) {
        append_csv_header(report_summary(report), sweep);
    }
    for (size_t index = 0; index < sweep->count; index++) {
        if (as_json) {
            append_json_line(report_summary(report), sweep, index);
        } else {
            append_csv_line(report_summary(report), sweep, index);
        }
        objectives[index] = sweep->cases[index].objective;
        statuses[index] = sweep->cases[index].status;
    }
    report_set_texts(report, "statuses", statuses, sweep->count);
    report_set_numbers(report, "objectives", objectives, sweep->count);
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
    if (failures == sweep->count) {
        report_no_answer(report, outcome_name(OUTCOME_NOT_FOUND), "no case has an answer");
    } else if (failures > 0) {
        report_note(report, "no answer in %zu of the %zu cases", failures, sweep->count);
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
        if (sweep->cases[index].warning && count++ == 0) {
            first = index;
        }
    }
    if (count > 0) {
        report_note(report, "%zu of the %zu cases may hold stale values; in case %zu, %s", count,
                    sweep->count, first + 1, sweep->cases[first].warning);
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
    if (!sweep) {
        return NULL;
    }
    g_autoptr(Outdated) pivots = outdated_empty(book);
    sweep_solve(sweep, document, pivots, monitor);
    for (size_t i = 0; call->reword && i < sweep->count; i++) {
        if (sweep->cases[i].message) {
            g_autofree char *message = call->reword(sweep->cases[i].message);
            sweep->cases[i].message = arena_string(&sweep->texts, message, strlen(message));
        }
    }
    report_table(report, sweep, options_flag(options, "json"));
    report_problems(report, book);
    report_warnings(report, sweep);
    report_pivots(report, sweep, book, pivots);
    report_failures(report, sweep);
    if (call->workbook && report_verdict(report) != VERDICT_NO_ANSWER) {
        *call->workbook = sweep_book(sweep, error);
        if (!*call->workbook) {
            return NULL;
        }
    }
    return g_steal_pointer(&report);
}

const JobSpec SWEEP_JOB = {
    .name = "sweep",
    .operands = {"BOOK"},
    .summary = "Solve again over a range, grid or table of inputs",
    .details = "Prints a line of CSV for each case. The time limit is for each case, and one\n"
               "that fails doesn't stop the rest. Ctrl-C keeps the cases that are done.",
    .examples = "sweep portfolio.xlsx --over B15=0.045:0.065:0.005 -o frontier.xlsx\n"
                "sweep loan.xlsx --cases offers.csv --get B9 --no-solve",
    .options = {OPTIONS, MODEL_OPTIONS, EDIT_OPTIONS},
    .output = "write a new workbook with the table and a chart",
    .survives_interrupt = true,
    .json_lines = true,
    .uses_model = true,
    .run = run_sweep,
};
