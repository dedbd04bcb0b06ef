/* What the three ways of giving cases share while a sweep is planned. */
#ifndef CELLSOLVE_SOLVER_SWEEP_SWEEP_PLANNER_H
#define CELLSOLVE_SOLVER_SWEEP_SWEEP_PLANNER_H

#include "solver/sweep/sweep.h"

typedef struct SweepPlanner {
    Sweep *sweep;
    const Document *document;
    Book *book;
    EntryRules rules;
    int32_t sheet;
    const Options *options;
    Report *report;
} SweepPlanner;

/* Each plans the inputs, and calls planner_list_cases. */
bool plan_grid(const SweepPlanner *planner, GError **error);
bool plan_batch(const SweepPlanner *planner, GError **error);
bool plan_each(const SweepPlanner *planner, GError **error);

/* Without a name, it goes by its address. The caller clears it with sweep_column_clear. */
SweepColumn planner_describe(const SweepPlanner *planner, Address cell, const char *name);
void sweep_column_clear(void *column);
bool planner_is_variable(const SweepPlanner *planner, Address cell);
bool planner_add_input(const SweepPlanner *planner, const char *name, GError **error);
/* Adds the outputs, and makes room for so many cases, all blank and "skipped". */
bool planner_list_cases(const SweepPlanner *planner, size_t count, GError **error);

#endif
