/* Trials calculated in the cells of a copy of the workbook, which serves any model. */
#ifndef CELLSOLVE_SOLVER_SIMULATE_TRIAL_CELLS_H
#define CELLSOLVE_SOLVER_SIMULATE_TRIAL_CELLS_H

#include "graph/graph.h"
#include "sheet/recalc/scenario.h"
#include "solver/simulate/simulation.h"

/* For one thread. */
typedef struct TrialCells {
    const Simulation *simulation;
    Book *book;
    Scenario *scenario;
    /* The first trial whose outputs needed a formula that can't be calculated, and what that was.
     */
    uint64_t warned_trial;
    char *warning;
} TrialCells;

/* The monitor, which may be NULL, must outlast the result. */
TrialCells *trial_cells_new(const Simulation *simulation, Monitor *monitor);
void trial_cells_free(TrialCells *cells);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TrialCells, trial_cells_free)

/* Writes the first `count` of the simulation's cells, which take in the outputs, as the trial gives
 * them. With a graph they are recorded. False if the monitor stopped it. */
bool trial_cells_read(TrialCells *cells, uint64_t trial, Graph *graph, size_t count, Term *terms);
/* What a cell holds in the trial that was last read: "#NUM!" or the like. The caller frees it. */
char *trial_cells_describe(const TrialCells *cells, Address at);

#endif
