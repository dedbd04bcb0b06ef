/* A workbook calculated for many draws of its random functions. */
#ifndef CELLSOLVE_SOLVER_SIMULATE_SIMULATION_H
#define CELLSOLVE_SOLVER_SIMULATE_SIMULATION_H

#include "base/system/progress.h"
#include "sheet/book.h"
#include "solver/statistics.h"

enum { LARGEST_SAMPLE = 20000 }; /* of the trials that random cells are ranked by */

/* How much of an output's spread comes from one random cell. */
typedef struct Influence {
    size_t source;      /* its place among the simulation's cells */
    double share;       /* of the output's variance */
    double correlation; /* of their ranks; NAN for a cell that gives text */
} Influence;

/* An output, or a random cell that outputs depend on. It owns all that it points to. */
typedef struct SimulatedCell {
    Address cell;
    char *name;     /* as the user wrote it, or else its address; NULL until it is needed */
    char *label;    /* what the workbook calls it, or ""; likewise */
    bool is_random; /* it depends on a random function */
    bool is_text;   /* a random cell that gives text, which `values` holds as a hash */
    bool is_date;   /* an output that the workbook shows as a date; the caller may set it */
    double
        *values; /* for each trial, NAN for what is no number; only a sample of a random cell's */
    bool *reads; /* which of the cells an output may depend on; NULL if it is not to be ranked */

    /* What simulation_sum_up finds of an output. */
    SampleMoments moments;
    bool is_truth;      /* it gives TRUE or FALSE, as 1 or 0 */
    char *first_error;  /* "#NUM! in trial 17"; NULL if every trial gave a number */
    double *quantiles;  /* for each of the simulation's `shares` */
    GArray *influences; /* Influences, the largest first; NULL if it wasn't ranked */
} SimulatedCell;

typedef struct Simulation {
    Book *book;           /* borrowed; the trials run in copies of it */
    uint64_t first_trial; /* from 1 */
    size_t trials;        /* cut to those that are done, if the run is stopped */
    GArray *cells;        /* SimulatedCells: the outputs, then the random cells */
    size_t outputs;
    size_t sample;   /* of the trials, from the first, that the random cells are ranked by */
    size_t unranked; /* how many random cells there are, if that is too many to rank */
    GArray *spills;  /* Addresses of the spills that may grow into an output or leave it */
    GArray *shares;  /* doubles from 0 to 1, at which the quantiles are wanted */
    bool
        recalculate; /* every trial is calculated in the cells: by choice, or for want of a graph */
    char *warning;   /* the first formula that a trial needed and couldn't calculate, or NULL */
} Simulation;

/* The book must be calculated. Every whole percentage is among the shares. */
Simulation *simulation_new(Book *book, uint64_t first_trial, size_t trials);
void simulation_free(Simulation *simulation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Simulation, simulation_free)

/* A single cell goes by `name`. A range gives its cells but the empty ones and the labels. */
bool simulation_add_outputs(Simulation *simulation, Area area, const char *name, GError **error);
void simulation_add_share(Simulation *simulation, double share);

/* The three steps that follow. The first finds the random cells, and fails if there are none. */
bool simulation_plan(Simulation *simulation, GError **error);
/* Runs the trials on all cores. Fails if the monitor stops it before any is done. */
bool simulation_run(Simulation *simulation, Monitor *monitor, GError **error);
/* Afterwards an output's values are its numbers alone, in no order. */
void simulation_sum_up(Simulation *simulation);

static inline SimulatedCell *simulation_cell(const Simulation *simulation, size_t index) {
    return &g_array_index(simulation->cells, SimulatedCell, index);
}

/* The share must be among the shares. NAN if no trial gave a number. */
double simulation_quantile(const Simulation *simulation, const SimulatedCell *output, double share);

/* Whether an output's figures are best shown as days, which they aren't if all fall within one. */
bool simulation_shows_dates(const Simulation *simulation, const SimulatedCell *output);
/* "2024-01-31", for a number near those of such an output. The caller frees it. */
char *simulation_date(const Simulation *simulation, double serial);

#endif
