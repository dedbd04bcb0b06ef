/* The `check` command. */
#include "jobs/job.h"

#include "audit/check.h"
#include "sheet/recalc/calculate.h"
#include "xlsx/parts/changes.h"

static const OptionSpec OPTIONS[] = {
    {"ignore", "KIND,KIND", .help = "stale, error, cycle, uncalculated, odd or text-number"},
    {0},
};

static Report *run_check(const JobCall *call, GError **error) {
    Book *book = document_book(call->document);
    GBytes *file = document_stored_bytes(call->document);
    if (!file || (!book_evaluations(book) && !any_cell_edited(book))) {
        return check_run(book, file ? book : NULL, call->options, call->monitor, error);
    }
    /* The cells no longer hold the stored results, and keeping those would cost every other job. */
    const char *origin = document_origin(call->document);
    const char *name = origin ? origin : call->source;
    Document *again = document_open_bytes(file, name ? name : "the workbook", error);
    if (!again) {
        return NULL;
    }
    book_configure(document_book(again), book_settings(book));
    Report *report = check_run(book, document_book(again), call->options, call->monitor, error);
    document_free(again);
    return report;
}

const JobSpec CHECK_JOB = {
    .name = "check",
    .operands = {"BOOK"},
    .summary = "List stale results, errors, cycles and likely slips",
    .details = "The exit status is 4 if anything is found, so it can guard a workbook in CI.",
    .examples = "check plan.xlsx\n"
                "check plan.xlsx --ignore odd --json",
    .options = {OPTIONS},
    .run = run_check,
};
