/* The `calc` command: a workbook calculated, with what went wrong. */

#include "jobs/job.h"

#include "base/system/memory.h"
#include "jobs/ranges.h"
#include "sheet/recalc/calculate.h"

#include <inttypes.h>

static const OptionSpec OPTIONS[] = {
    GET_OPTION,
    {"csv", NULL, .help = "print those cells as CSV, at full precision"},
    {0},
};

enum { MOST_PROBLEMS_LISTED = 20, BYTES_PER_PROBLEM = 600 };

static void report_problems(Report *report, const Book *book) {
    g_autoptr(GArray) problems = book_problems(book);
    if (!memory_need((size_t)problems->len * BYTES_PER_PROBLEM,
                     "listing the formulas that can't be calculated")) {
        return;
    }
    json_t *list = json_array();
    if (problems->len) {
        report_set_verdict(report, VERDICT_FINDINGS);
        report_note(report, "%u %s:", problems->len,
                    problems->len == 1
                        ? "formula can't be calculated, and keeps its last result"
                        : "formulas can't be calculated, and keep their last results");
    }
    for (guint i = 0; i < problems->len; i++) {
        const Problem *problem = &g_array_index(problems, Problem, i);
        g_autofree char *place = book_describe(book, area_of_cell(problem->at));
        json_array_append_new(list, json_pack("{ssss}", "cell", place, "cause", problem->cause));
        if (i < MOST_PROBLEMS_LISTED) {
            report_note(report, "  %s %s", place, problem->cause);
        }
    }
    if (problems->len > MOST_PROBLEMS_LISTED) {
        report_note(report, "  and %u more, which --json lists",
                    problems->len - MOST_PROBLEMS_LISTED);
    }
    report_set_json(report, "uncalculated", list);
}

static Report *run_calc(const JobCall *call, GError **error) {
    Document *document = call->document;
    const Options *options = call->options;
    Book *book = document_book(document);
    if (options_flag(options, "csv") && !options_has(options, "get")) {
        fail(error, FAILURE_USAGE, "--csv needs --get to say which cells");
        return NULL;
    }
    if (!book_calculate_or_fail(book, call->monitor, error)) {
        return NULL;
    }
    g_autoptr(Report) report = report_new();
    if (!report_ranges(report, document, call->sheet, options, error)) {
        return NULL;
    }
    if (!options_has(options, "get")) {
        const int32_t sheets = book_sheet_count(book);
        report_line(report, "Calculated %" PRId32 " sheet%s.", sheets, sheets == 1 ? "" : "s");
    }
    report_problems(report, book);
    g_autoptr(Outdated) outdated = document_outdated(document);
    outdated_report(outdated, report);
    if (outdated_note(outdated, 0)) {
        report_set_verdict(report, VERDICT_FINDINGS);
    }
    return g_steal_pointer(&report);
}

const JobSpec CALC_JOB = {
    .name = "calc",
    .operands = {"BOOK"},
    .summary = "Recalculate a workbook, changing and reading cells",
    .details = "Formulas that can't be calculated keep their stored results. They are listed,\n"
               "as are stale pivot tables and iterations that don't converge, and the exit\n"
               "status is then 4.",
    .examples = "calc plan.xlsx --set B2=120 --get Profit\n"
                "calc plan.xlsx --set 'Plan!C9==SUM(C2:C8)' -o new.xlsx",
    .options = {OPTIONS, EDIT_OPTIONS},
    .output = "save the recalculated workbook",
    .saves_book = true,
    .run = run_calc,
};
