/* Tries many values for a fixed set of input cells, calculating only what is asked for. */
#ifndef CELLSOLVE_SHEET_RECALC_SCENARIO_H
#define CELLSOLVE_SHEET_RECALC_SCENARIO_H

#include "base/system/progress.h"
#include "base/value/host.h"
#include "sheet/book.h"

typedef struct Scenario Scenario;

/* The book must be calculated, and is not edited in other ways until the scenario is freed. An
 * input that holds a formula loses it. Circular references start each point from the values that
 * they hold now, and go round until only rounding error is left. */
Scenario *scenario_new(Book *book, const Address *inputs, size_t count);
/* The same, for a scenario that may be given trials. It may have no inputs. */
Scenario *scenario_with_trials(Book *book, const Address *inputs, size_t count);
/* The inputs keep their last values, and what depends on them is stale. */
void scenario_free(Scenario *scenario);

/* Writes the inputs and makes what depends on them stale: read results with book_calculated_value
 * and book_evaluate. A graph, if given, is restarted with input i as its variable i, and until the
 * next call the values that depend on an input carry their nodes. */
void scenario_set(Scenario *scenario, const double *values, Graph *graph);

/* May calculate the long fills among the dependents now, many cells at a time, if `needed` cells
 * are about to be read and that is most of them. It changes no result. Not while recording. */
void scenario_expect(Scenario *scenario, size_t needed);

/* Gives the random functions the draws of a trial, which counts from 1, and makes what depends on
 * them stale. The inputs stay as they are, and a graph goes on recording. */
void scenario_draw(Scenario *scenario, uint64_t trial);
/* The same without inputs. A graph, if given, is restarted with the trial as its one variable. */
void scenario_record_trial(Scenario *scenario, uint64_t trial, Graph *graph);

/* Gives circular references back their first values, since an error would stay in them for good. */
void scenario_rewind(Scenario *scenario);
/* Whether a circular reference that was read at this point didn't converge. */
bool scenario_diverged(const Scenario *scenario);

/* The monitor, which may be NULL, can stop the reading of results. Once it has, they mean nothing.
 */
void scenario_monitor(Scenario *scenario, Monitor *monitor);
bool scenario_stopped(const Scenario *scenario);

/* The operation in the graph for a cell that a circular reference read before it was calculated. */
#define CIRCULAR_OPERATION "circular"

/* A cell whose value at rest has this node wherever it is read before it is calculated. */
typedef struct Feedback {
    Address cell;
    GraphNode node;
} Feedback;

/* The Feedbacks of the last recording, which belong to the scenario. */
const GArray *scenario_feedbacks(const Scenario *scenario);

/* Forgets what scenario_blocked would tell. */
void scenario_unblock(Scenario *scenario);
/* Whether, at any point so far, a formula was needed that can't be calculated (see book_problems)
 * and depends on an input; if so, gives its cell. */
bool scenario_blocked(const Scenario *scenario, Address *cell);
/* Why that formula can't be: "calls the unknown function FOO". It lasts as long as the book. */
const char *scenario_blocked_cause(const Scenario *scenario);

#endif
