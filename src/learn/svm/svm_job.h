/* What the parts of the `svm` command share.
 *
 * The sheets' symbols follow the textbook: x, t, lambda, K (the table of x·x'), L, w and w0. */
#ifndef CELLSOLVE_LEARN_SVM_SVM_JOB_H
#define CELLSOLVE_LEARN_SVM_SVM_JOB_H

#include "base/system/limits.h"
#include "layout/plot.h"
#include "learn/svm/training.h"
#include "optim/svm/platt.h"
#include "solver/model/model.h"

#include <math.h>

/* w counts as 0 if the scores differ by no more than this range, nor than this share of the terms
 * that are added up to give them. */
#define SVM_FLAT_RANGE 1e-6
#define SVM_FLAT_SHARE 1e-9

/* Every λ of a workbook that is not yet solved. */
#define SVM_FIRST_MULTIPLIER 2

typedef struct SvmJob {
    Sample sample; /* its x is scaled */
    Classes classes;
    Scaling scaling;
    Training training;
    double *weights; /* of each class, or NULL */
    Svm svm;         /* all the rows and the settings, without labels */
    PairSvm *pairs;  /* just one for two classes */
    size_t pair_count;
    Folds folds; /* none without cross-validation */
    SvmValidation validation;
    Sigmoid *sigmoids; /* for each pair, or NULL */
    bool solving;
    bool full_table; /* else the compact layout */
    Layout *layout;  /* NULL if no workbook is wanted */
    Page front;
    bool from_cells; /* the answer is that of the workbook's Solver model */
} SvmJob;

static inline bool svm_is_linear(const SvmJob *job) {
    return job->svm.kernel.kind == KERNEL_LINEAR;
}

static inline bool svm_is_soft(const SvmJob *job) {
    return isfinite(job->svm.cost);
}

static inline bool svm_is_weighted(const SvmJob *job) {
    return job->weights != NULL;
}

static inline bool svm_has_several(const SvmJob *job) {
    return job->classes.count > 2;
}

/* Whether the workbook works out the kernel against the support vectors alone. */
static inline bool svm_gathers_support(const SvmJob *job) {
    return !svm_is_linear(job) && job->svm.rows > LIMIT_PRODUCT_ROWS;
}

static inline bool svm_is_tuned(const SvmJob *job) {
    return job->validation.grid.cost_count * job->validation.grid.gamma_count > 1;
}

/* svm_workbook.c */

bool svm_solve_pairs(const SvmJob *job, Monitor *monitor, GError **error);
/* The first pair for which solving found no boundary, or NULL. */
const PairSvm *svm_unsolved_pair(const SvmJob *job);
/* Solves, unless the job is not to, and lays out the sheets that hold λ. */
bool svm_begin_workbook(SvmJob *job, Monitor *monitor, GError **error);
/* Adds the other sheets. No pair may have failed. */
bool svm_complete_workbook(SvmJob *job, Monitor *monitor, GError **error);

/* svm_dual.c */

/* For two classes: lays out the sheets that the Solver model needs, with these multipliers unless
 * they are NULL. The model is stored in the workbook, and returned for the caller to free. */
Model *svm_lay_out_dual(const SvmJob *job, const double *multipliers);
/* Templates for K(x, point) in every row, and for the sum of λ·t times that. `point` is a template
 * for a row of scaled features. */
const char *svm_kernel_column(const SvmJob *job, const char *point);
const char *svm_kernel_sum(const SvmJob *job, const char *point);
void svm_lay_out_data(const SvmJob *job);
void svm_lay_out_kernel(const SvmJob *job);
Page svm_open_dual(const SvmJob *job, const char *note);
void svm_add_settings(const SvmJob *job, Page *page);
void svm_add_ones(const SvmJob *job, Page *page);
/* The last three are symbols. The caller frees the model. */
Model *svm_store_model(const SvmJob *job, int32_t sheet, const char *objective,
                       const char *variables, const char *balance);

/* svm_support.c, for a job that svm_gathers_support. */

/* Adds to the table on Dual the columns that the sheet Support reads. */
void svm_add_support_count(const SvmJob *job, Page *page);
/* Lays that sheet out, and fills the area with this symbol with Σ λt K for each row and pair. */
void svm_lay_out_support(const SvmJob *job, const char *sums);
/* A template for the rows in use of some columns of support_x or support_weight. */
const char *svm_support_part(const SvmJob *job, const char *symbol, int first, int last);

/* svm_pairs.c, for several classes. A symbol such as all_lambda holds every pair's lambda. */

bool svm_check_pair_room(const SvmJob *job, GError **error);
/* Every sheet from Data to Proof. */
void svm_lay_out_pairs(const SvmJob *job, bool solved);
void svm_add_class_list(const SvmJob *job, Page *page);
/* These start a table with a row for each pair, or add a column for each. */
void svm_pair_table(const SvmJob *job, Page *page);
Area svm_pair_columns(const SvmJob *job, Page *page, Item item);
/* Fills each pair's row, or its column if `across`. In the template, {score#} is that pair's. */
void svm_fill_by_pair(const SvmJob *job, Area area, bool across, const char *template);

/* svm_proof.c */

/* For two classes, the sheets Scores and Proof. */
void svm_lay_out_proof(const SvmJob *job);
/* For several, the same for the pair whose symbols are bound; and the sheet Proof. */
void svm_add_pair_proof(const SvmJob *job, Page *page);
void svm_lay_out_overall_proof(const SvmJob *job);
void svm_add_tolerance(Page *page);

/* svm_validation.c */

/* The workbook must be calculated. */
void svm_lay_out_validation(const SvmJob *job);
/* Templates: for what holds only while that sheet is up to date, and for a score's probability
 * under the pair with this index. */
const char *svm_if_current(Layout *layout, const char *formula);
const char *svm_probability(Layout *layout, const char *score, const char *pair);

/* svm_result.c and svm_pairs_result.c: the first sheet's text. The workbook must be calculated. */

void svm_lay_out_result(const SvmJob *job, Page *front);
void svm_lay_out_pairs_result(const SvmJob *job, Page *front);
/* `verdict` is a template for the case that every check holds. */
void svm_add_banner(Page *page, const char *verdict);
/* How many rows are wrong, L and the settings. */
void svm_add_fit(const SvmJob *job, Page *page);
/* Opens a sheet with the typed point as the row `new_x`, scaled like the data. */
Page svm_open_new_point(const SvmJob *job);

/* svm_chart.c and svm_contour.c */

/* The chart, and the sheets that feed it. The workbook must be calculated. */
bool svm_lay_out_chart(const SvmJob *job, Page *front, Monitor *monitor, GError **error);

enum { SVM_LEVEL_COUNT = 3 };
/* Traces where the score is 0, 1 and -1 within the frame, and gives those curves. */
bool svm_lay_out_contours(const SvmJob *job, Series curves[SVM_LEVEL_COUNT], Monitor *monitor,
                          GError **error);

/* svm_report.c and svm_pairs_report.c */

/* The decimals for each weight and then the intercept, at which the printed line gives each row its
 * class and nearly its score. There are at most EQUATION_MOST_TERMS features. */
void svm_line_decimals(const SvmJob *job, const double *weights, double intercept, int *decimals);
/* Whether w is only rounding error. The sheet Scores makes this test too, with more room. */
bool svm_is_flat(const Svm *svm, const SvmResult *result);
/* Sets a w that is only rounding error to 0. */
void svm_flatten(const Svm *svm, SvmResult *result);
/* Flattens the results, and reports everything. */
void svm_report(const SvmJob *job, Report *report);
void svm_report_status(Outcome outcome, double objective, double gap, Report *report);
void svm_report_pairs(const SvmJob *job, Report *report);
void svm_report_validation(const SvmJob *job, Report *report);
/* Notes a kernel on features whose spreads differ widely. */
void svm_note_scales(const SvmJob *job, Report *report);

#endif
