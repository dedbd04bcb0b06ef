/* A simulation's results, for programs and for people. */
#ifndef CELLSOLVE_SOLVER_SIMULATE_SIMULATION_REPORT_H
#define CELLSOLVE_SOLVER_SIMULATE_SIMULATION_REPORT_H

#include "base/report/report.h"
#include "solver/simulate/simulation.h"

/* A line of CSV for each trial, so it must come before the simulation is summed up. */
bool report_trials(Report *report, const Simulation *simulation, GError **error);

/* `percents` are doubles, for the percentiles to give. The first also adds the notes. */
void report_simulation_results(Report *report, const Simulation *simulation,
                               const GArray *percents);
void report_simulation_summary(Report *report, const Simulation *simulation,
                               const GArray *percents);

#endif
