/* The data that a model learns from, as arrays and as sheets. */
#ifndef CELLSOLVE_LEARN_SAMPLE_H
#define CELLSOLVE_LEARN_SAMPLE_H

#include "layout/page.h"
#include "learn/data/categories.h"
#include "table/roles.h"

typedef struct Sample {
    const Table *table; /* without the rows that were dropped */
    Table *rest;        /* that table, if any were */
    size_t rows, dropped;
    size_t outcome;  /* the label's or target's column */
    bool has_labels; /* and no target */
    bool has_fold_column;
    size_t fold_column;
    Features features;
    double *x; /* row by row */
} Sample;

/* The outcome is the column that `option`, "label" or "target", names, or else the last. Clear the
 * sample in any case. */
bool sample_choose(Sample *sample, const Table *table, const Options *options, const char *option,
                   Report *report, GError **error);
/* The column to predict if none is named: the last, unless that holds the folds. */
size_t sample_last_column(const Table *table, const Options *options);
void sample_clear(Sample *sample);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sample, sample_clear)
const char *sample_outcome_name(const Sample *sample);
/* Appends the features' names, with commas between. */
void sample_append_names(const Sample *sample, GString *out);
/* Fails if so many rows and columns leave no room on a sheet for what goes with them. */
bool check_sheet_room(size_t rows, size_t columns, GError **error);
/* Whether there is memory to lay out about so many cells. */
bool check_workbook_memory(size_t cells, GError **error);

/* For a workbook whose own checks fail on a right answer. `remedy` is an option to try. */
void sample_fail_rounding(const Sample *sample, const char *remedy, GError **error);

/* Opens the Data sheet, with the features as `data` under their `names`, and a last column
 * `outcome` for the caller to fill. Columns of words stand to their left. */
Page sample_page(Layout *layout, const Sample *sample, const char *note);
/* Adds a table of the features with a column of inputs, `new_data`, that start near their means.
 * If any were written as percentages, a column `percentages` says which. */
void sample_add_inputs(Page *page, const Sample *sample);

/* Adds the figures for SAMPLE_ROWS_CHECK. `copy` is the symbol of a column on another sheet whose
 * cells each read their own row of the data. */
void sample_add_row_counts(Page *page, const char *copy);
#define SAMPLE_ROWS_CHECK                                                                          \
    { "No row is added or removed", "{changed_rows}", "0", DIGITS_PLAIN }
/* Adds the banner, which is `verdict` unless rows have changed or `gaps` is above 0. Both are
 * templates. */
void sample_add_banner(Page *page, const char *command, const char *gaps, const char *verdict);

/* What is done to each column: (x - mean) / spread. */
typedef struct Scaling {
    bool centre, scale;
    size_t count;
    double *means, *spreads; /* 0 and 1 where nothing is done */
} Scaling;

/* Measures columns that lie row by row. The spread is the population's standard deviation, or 1 for
 * a constant column. */
Scaling scaling_measure(const double *x, size_t rows, size_t count, bool centre, bool scale);
void scaling_clear(Scaling *scaling);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scaling, scaling_clear)
void scaling_apply(const Scaling *scaling, double *x, size_t rows);
/* Turns weights of scaled columns into weights of the plain ones, and returns the new intercept. */
double scaling_restore(const Scaling *scaling, double *weights, double intercept);

/* Binds `x` to the symbol `source` as scaled, on a sheet of its own if there is anything to do;
 * then `mean` and `spread` are bound too. `names` is the symbol of the source's headers. */
void scaling_page(Layout *layout, const Scaling *scaling, const char *source, const char *names);

#endif
