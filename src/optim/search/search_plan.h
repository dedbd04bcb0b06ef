/* How much work a search may do. Work is counted and never timed, so that runs repeat. */
#ifndef CELLSOLVE_OPTIM_SEARCH_SEARCH_PLAN_H
#define CELLSOLVE_OPTIM_SEARCH_SEARCH_PLAN_H

#include "optim/nlp/nlp.h"

/* Roughly, in the units of Nlp.cost. */
static const double SEARCH_WORK_PER_SECOND = 2e8;

/* All zeros is the usual plan. */
typedef struct SearchPlan {
    /* If not 0, the search ends after this much, and leaves out the steps that may take long. */
    double brief_work;
    /* How long it may go without a gain, if that is longer than usual and the problem is hard. */
    double hard_idle_work;
    /* If not NULL, each evaluation leaves here how much of Nlp.cost it didn't need. */
    const double *saved_work;
} SearchPlan;

/* For any problem: a global search. If there are few enough points it tries them all, and may then
 * prove OUTCOME_INFEASIBLE. */
void search_by_plan(const Nlp *problem, SearchPlan plan, Monitor *monitor, NlpResult *result);
/* Tries every point if that takes about `most_work` at most. Otherwise it returns false. */
bool search_every_point(const Nlp *problem, SearchPlan plan, double most_work, Monitor *monitor,
                        NlpResult *result);

#endif
