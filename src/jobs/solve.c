/* The `solve` command. */
#include "jobs/job.h"

#include "base/system/memory.h"
#include "jobs/ranges.h"
#include "learn/svm/svm_saved.h"
#include "sheet/recalc/calculate.h"
#include "solver/explain/freshness.h"
#include "solver/explain/model_excel.h"
#include "solver/explain/report_sheets.h"
#include "solver/explain/summary.h"
#include "solver/model/model_options.h"
#include "solver/solve/solve.h"

#include <math.h>

static const OptionSpec OPTIONS[] = {
    {"report", NULL, .help = "add Answer, Sensitivity and Limits sheets"},
    GET_OPTION,
    {"export", "FILE", .help = "first write the model as .mps, .lp or .nl"},
    {0},
};

static bool held_at_zero(const Solution *solution) {
    for (size_t k = 0; k < solution->comparison_count; k++) {
        const Comparison *comparison = &solution->comparisons[k];
        if (comparison->constraint == FROM_NONNEGATIVE && comparison->binding &&
            fabs(comparison->shadow_price) > 0) {
            return true;
        }
    }
    return false;
}

static void add_notes(Report *report, const Book *book, const Model *model,
                      const Solution *solution, const Options *options) {
    const bool defined = options_has(options, "vary");
    const bool shows_cells = options_has(options, "get");
    if (model->ignore_integers && model_has_kinds(model)) {
        report_note(report, "the model is set to ignore its integer constraints");
    }
    if (model->has_objective && solution->constant_objective) {
        g_autofree char *cell = book_describe(book, area_of_cell(model->objective));
        report_note(report, "the objective %s does not depend on the variables", cell);
    }
    if (solution->trials && outcome_has_point(solution->outcome) && shows_cells) {
        report_note(report, "the cells hold the answer with a single draw of the random numbers; "
                            "simulate sums up many");
    }
    if (solution->advice) {
        report_note(report, "%s", solution->advice);
    }
    if (defined && outcome_has_point(solution->outcome) && held_at_zero(solution)) {
        report_note(report, "variables without a lower bound were kept at 0 or above, as in Excel; "
                            "--allow-negative frees them");
    }
}

static void note_stop(Report *report, const Monitor *monitor, double seconds) {
    if (monitor->cancelled) {
        report_note(report, "the search was interrupted");
    } else if (monitor_stopped(monitor)) {
        report_note(report, "the time limit of %s s was reached; --time-limit sets another",
                    brief(seconds).text);
    }
}

static void add_reports(Report *report, Document *document, const Model *model,
                        const Solution *solution) {
    const int number = report_sheets_add(document, model, solution);
    if (number) {
        report_line(report, "\nAdded the sheets Answer, Sensitivity and Limits Report %d", number);
        book_calculate(document_book(document), NULL);
    } else {
        report_note(report, "the reports were left out: they have more rows than a sheet");
    }
}

static void store_model(Report *report, Book *book, Model *model, const Solution *solution,
                        bool amended) {
    g_autofree char *obstacles = model_excel_obstacles(model, book, solution);
    if (obstacles) {
        report_note(report, "Excel's own Solver can't run this model: %s", obstacles);
    }
    model_store_for_excel(model, book, solution, amended);
    book_calculate(book, NULL);
}

/* Stale cells are a finding only if the answer depends on one. */
static void report_outdated(Report *report, Document *document, const Model *model) {
    g_autoptr(Outdated) outdated = document_outdated(document);
    const char *cause = outdated_note(outdated, 0)
                            ? model_outdated_by(model, document_book(document), outdated)
                            : NULL;
    outdated_report(outdated, report);
    if (cause) {
        report_set_verdict(report, VERDICT_FINDINGS);
        report_note(report, "The answer rests on such a value: %s.", cause);
    }
}

static bool report_cells(Report *report, const JobCall *call, GError **error) {
    if (!options_has(call->options, "get")) {
        return true;
    }
    g_string_append_c(report_summary(report), '\n');
    return report_ranges(report, call->document, call->sheet, call->options, error);
}

static Report *solve_within(const JobCall *call, SolveSettings settings, Monitor *monitor,
                            GError **error) {
    Document *document = call->document;
    const Options *options = call->options;
    Book *book = document_book(document);
    bool amended = false;
    g_autoptr(Model) model = model_from_options(book, options, &amended, error);
    const bool reports = options_flag(options, "report");
    settings.flags = SOLVE_EXPLAIN | SOLVE_TRY_FRESH | (reports ? SOLVE_SENSITIVITY : 0);
    g_autoptr(Solution) solution = model && ranges_check(book, call->sheet, options, error)
                                       ? model_solve(model, book, settings, monitor, error)
                                       : NULL;
    if (!solution || memory_is_short()) {
        return NULL;
    }
    g_autoptr(Report) report = report_new();
    report_solution_results(report, book, model, solution);
    report_solution_summary(report, book, model, solution);
    add_notes(report, book, model, solution, options);
    note_stop(report, monitor, settings.seconds);
    report_set_text(report, "summary", report_summary(report)->str);
    if (outcome_has_point(solution->outcome)) {
        if (reports) {
            add_reports(report, document, model, solution);
        }
        store_model(report, book, model, solution, amended);
        report_outdated(report, document, model);
        if (!report_cells(report, call, error)) {
            return NULL;
        }
    }
    return g_steal_pointer(&report);
}

static bool calculate_within(Book *book, Monitor *monitor, double seconds, GError **error) {
    if (book_calculate_or_fail(book, monitor, error)) {
        return true;
    }
    if (monitor->cancelled) {
        return false;
    }
    g_clear_error(error);
    return fail(error, FAILURE_LIMIT,
                "the time limit of %s s was reached before the workbook was calculated; "
                "--time-limit sets another",
                brief(seconds).text);
}

static Report *run_solve(const JobCall *call, GError **error) {
    SolveSettings settings = {.own_method = svm_solve_saved};
    if (!settings_from_options(call->options, &settings, error)) {
        return NULL;
    }
    if (settings.trials && options_flag(call->options, "report")) {
        fail(error, FAILURE_USAGE,
             "--report can't go with --trials: its sheets describe a single draw");
        return NULL;
    }
    const double seconds = settings.seconds;
    Monitor limited = call->monitor ? *call->monitor : (Monitor){0};
    monitor_limit(&limited, fmin(seconds, monitor_seconds_left(call->monitor)));
    if (!calculate_within(document_book(call->document), &limited, seconds, error)) {
        return NULL;
    }
    return solve_within(call, settings, &limited, error);
}

const JobSpec SOLVE_JOB = {
    .name = "solve",
    .operands = {"BOOK"},
    .summary = "Solve a workbook's Solver model",
    .details = "The model is the one stored by Excel's Solver dialog; the options define or\n"
               "amend it, and --sheet chooses among several. Ctrl-C keeps the best point so far.",
    .examples = "solve plan.xlsx -o solved.xlsx\n"
                "solve plan.xlsx --max B9 --vary B2:B5 --such-that 'D2:D4 <= E2:E4'",
    .options = {MODEL_OPTIONS, OPTIONS, EDIT_OPTIONS},
    .output = "save the workbook with the answer in it",
    .survives_interrupt = true,
    .saves_book = true,
    .uses_model = true,
    .run = run_solve,
};
