/* The `diff` command. */
#include "jobs/job.h"

static Report *run_diff(const JobCall *call G_GNUC_UNUSED, GError **error) {
    fail(error, FAILURE_USAGE, "diff isn't written yet");
    return NULL;
}

const JobSpec DIFF_JOB = {
    .name = "diff",
    .operands = {"OLD", "NEW"},
    .summary = "Say what changed between two versions of a workbook",
    .details = "",
    .examples = "diff old.xlsx new.xlsx",
    .run = run_diff,
};
