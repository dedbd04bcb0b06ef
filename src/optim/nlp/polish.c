#include "optim/nlp/descent.h"

#include <string.h>

void nlp_polish(const Nlp *problem, Monitor *monitor, NlpResult *result) {
    g_autoptr(NlpRun) run = run_new(problem, monitor, result->x);
    g_autoptr(NlpPoint) point = point_duplicate(run, run->start);
    const bool integers = problem->integer && memchr(problem->integer, true, problem->variables);
    G_GNUC_UNUSED g_autofree double *bounds = run_hold_integers(run, point->x);
    run->stage = "local search";
    run_evaluate(run, point);
    local_restore(run, point);
    /* A descent starts from multipliers of 0, and would first lead away from an optimum. */
    if (!local_is_stationary(run, point, NULL)) {
        local_descend(run, point);
    }
    result->method = local_method(&run->problem);
    run_report(run, point, integers ? OUTCOME_FEASIBLE : local_verdict(run, point, result), result);
}
