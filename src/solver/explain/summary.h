/* A solution as the `solve` command reports it. */
#ifndef CELLSOLVE_SOLVER_EXPLAIN_SUMMARY_H
#define CELLSOLVE_SOLVER_EXPLAIN_SUMMARY_H

#include "base/report/report.h"
#include "solver/solution.h"

/* For programs. */
void report_solution_results(Report *report, const Book *book, const Model *model,
                             const Solution *solution);
/* For people. */
void report_solution_summary(Report *report, const Book *book, const Model *model,
                             const Solution *solution);

/* What the workbook calls a cell, cut to fit a terminal. The caller frees it. */
char *short_label(const Book *book, Address cell);

#endif
