/* The `simulate` command. */
#include "jobs/job.h"

static Report *run_simulate(const JobCall *call G_GNUC_UNUSED, GError **error) {
    fail(error, FAILURE_USAGE, "simulate isn't written yet");
    return NULL;
}

const JobSpec SIMULATE_JOB = {
    .name = "simulate",
    .operands = {"BOOK"},
    .summary = "Draw the random functions many times, and sum up the results",
    .details = "",
    .examples = "simulate plan.xlsx",
    .options = {EDIT_OPTIONS},
    .run = run_simulate,
};
