/* The `diff` command. */
#include "jobs/job.h"

#include "diff/differences.h"
#include "sheet/dependencies/volatility.h"
#include "sheet/eval/evaluator.h"
#include "sheet/recalc/calculate.h"

enum { USUALLY_PRINTED = 20, USUALLY_LISTED = 10000, MOST_LISTED = 100000 };

static const OptionSpec OPTIONS[] = {
    {"limit", "N", .help = "show so many of each kind (default: 20, and 10000 in JSON)"},
    {0},
};

/* A book reads the clock when it is opened, and NOW mustn't differ for that alone. */
static void share_clock(Book *older, Book *newer) {
    if (book_has_volatile_formula(older)) {
        evaluation_of(older)->now = evaluation_of(newer)->now;
        book_configure(older, book_settings(older));
    }
}

static void note_problems(Report *report, const Book *book, const char *source) {
    g_autoptr(GArray) problems = book_problems(book);
    if (problems->len) {
        const Problem *first = &g_array_index(problems, Problem, 0);
        g_autofree char *cell = book_describe(book, area_of_cell(first->at));
        report_note(report, "%s: %s %s, so its result is compared as it stands (%u such formulas)",
                    source, cell, first->cause, problems->len);
    }
}

static Report *run_diff(const JobCall *call, GError **error) {
    Book *older = document_book(call->document);
    Book *newer = document_book(call->newer);
    int64_t limit = 0;
    if (!options_integer(call->options, "limit", 1, MOST_LISTED, &limit, error)) {
        return NULL;
    }
    share_clock(older, newer);
    if (!book_calculate_or_fail(older, call->monitor, error) ||
        !book_calculate_or_fail(newer, call->monitor, error)) {
        return NULL;
    }
    g_autoptr(Pairing) pairing = pairing_new(call->document, call->newer, call->monitor, error);
    if (!pairing) {
        return NULL;
    }
    g_autoptr(Report) report = report_new();
    g_auto(Differences) differences =
        differences_new(pairing, limit ? (size_t)limit : USUALLY_LISTED);
    if (!find_changed_cells(&differences, report, error)) {
        return NULL;
    }
    find_changed_links(&differences);
    find_changed_layout(&differences);
    find_changed_names(&differences);
    find_changed_models(&differences);
    differences_report(&differences, limit ? (size_t)limit : USUALLY_PRINTED, report);
    note_problems(report, older, call->source ? call->source : "OLD");
    note_problems(report, newer, call->newer_source ? call->newer_source : "NEW");
    return g_steal_pointer(&report);
}

const JobSpec DIFF_JOB = {
    .name = "diff",
    .operands = {"OLD", "NEW"},
    .summary = "Say what changed between two versions of a workbook",
    .details = "Causes come first, then the results that moved most. Inserted and deleted rows\n"
               "and columns are lined up. The exit status is 4 if anything differs.",
    .examples = "diff last-week.xlsx plan.xlsx\n"
                "diff last-week.xlsx plan.xlsx --limit 100 --json",
    .options = {OPTIONS},
    .run = run_diff,
};
