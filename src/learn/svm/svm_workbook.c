/* Solves an SVM with its workbook, and puts the sheets together. */
#include "learn/saved.h"
#include "learn/svm/svm_job.h"
#include "solver/solve/solve.h"

enum { FRONT_COLUMNS = 5 };
/* At most: tables with a cell for each pair of rows, and columns for each pair of classes. */
enum { PAIR_TABLES = 6, PAIR_COLUMNS = 28 };

/* A larger share of L than this is a new answer, and no refinement of the cells' one. */
static const double REFINEMENT = 1e-6;

const PairSvm *svm_unsolved_pair(const SvmJob *job) {
    for (size_t p = 0; p < job->pair_count; p++) {
        if (!outcome_has_point(job->pairs[p].result.outcome)) {
            return &job->pairs[p];
        }
    }
    return NULL;
}

bool svm_solve_pairs(const SvmJob *job, Monitor *monitor, GError **error) {
    for (size_t p = 0; p < job->pair_count; p++) {
        if (!svm_solve(&job->pairs[p].svm, monitor, &job->pairs[p].result, error)) {
            return false;
        }
    }
    return true;
}

/* Solves the model that the cells hold, then refines that answer on the arrays, which lose fewer
 * digits than a table of products does. */
static bool solve_from_cells(SvmJob *job, const Model *model, Monitor *monitor, SvmResult *result,
                             GError **error) {
    g_autoptr(Solution) solution = model_solve(
        model, layout_book(job->layout), (SolveSettings){.flags = SOLVE_NO_SEARCH}, monitor, error);
    if (!solution) {
        return false;
    }
    if (solution->outcome != OUTCOME_OPTIMAL) {
        /* This names the rows in conflict, or succeeds where rounding spoilt the table. */
        return svm_solve(&job->pairs[0].svm, monitor, result, error);
    }
    g_autofree double *multipliers = g_new(double, job->svm.rows);
    for (size_t row = 0; row < job->svm.rows; row++) {
        multipliers[row] = solution->variables[row].value;
    }
    if (!svm_refine(&job->pairs[0].svm, multipliers, monitor, result, error)) {
        return false;
    }
    job->from_cells =
        fabs(result->objective - solution->objective) <= REFINEMENT * fabs(result->objective);
    return true;
}

static bool solve_in_workbook(SvmJob *job, Monitor *monitor, GError **error) {
    SvmResult *result = &job->pairs[0].result;
    g_autoptr(Model) model = svm_lay_out_dual(job, NULL);
    if (!layout_calculate(job->layout, monitor, error) ||
        !solve_from_cells(job, model, monitor, result, error)) {
        return false;
    }
    if (outcome_has_point(result->outcome)) {
        layout_put_numbers(job->layout, layout_area(job->layout, "lambda"), result->multipliers);
    }
    return true;
}

static bool check_memory(const SvmJob *job, GError **error) {
    const size_t copies = (size_t)1 + job->scaling.centre + svm_gathers_support(job);
    const size_t tables = job->full_table ? PAIR_TABLES * job->svm.rows : 0;
    const size_t columns = copies * job->svm.features + PAIR_COLUMNS * job->pair_count + tables;
    return check_workbook_memory(job->svm.rows * columns, error);
}

bool svm_begin_workbook(SvmJob *job, Monitor *monitor, GError **error) {
    if (!check_memory(job, error)) {
        return false;
    }
    job->front = page_open_front(job->layout, FRONT_COLUMNS, "Support vector machine",
                                 "Yellow cells are yours to change, and orange ones are Solver's. "
                                 "The rest are live formulas.");
    if (job->solving && job->full_table && !svm_has_several(job)) {
        return solve_in_workbook(job, monitor, error);
    }
    if (job->solving && !svm_solve_pairs(job, monitor, error)) {
        return false;
    }
    if (job->solving && svm_unsolved_pair(job)) {
        return true;
    }
    if (svm_has_several(job)) {
        svm_lay_out_pairs(job, job->solving);
    } else {
        model_free(svm_lay_out_dual(job, job->pairs[0].result.multipliers));
    }
    return true;
}

static void name_model(const SvmJob *job) {
    Layout *layout = job->layout;
    const bool several = svm_has_several(job);
    saved_define_word(layout, SAVED_KERNEL, KERNEL_NAMES[job->svm.kernel.kind]);
    layout_name(layout, "failures", SAVED_FAILURES, false);
    if (several) {
        saved_raise_format(layout);
        layout_name(layout, "classes", SAVED_CLASSES, true);
        layout_name(layout, "intercepts", SAVED_INTERCEPT, true);
    } else {
        layout_name(layout, "positive", SAVED_POSITIVE, true);
        layout_name(layout, "negative", SAVED_NEGATIVE, true);
        layout_name(layout, svm_is_linear(job) ? "plain_w0" : "w0", SAVED_INTERCEPT, true);
    }
    if (svm_is_linear(job)) {
        layout_name(layout, several ? "weights" : "plain_w", SAVED_WEIGHTS, true);
        return;
    }
    layout_name(layout, "x", SAVED_POINTS, true);
    layout_name(layout, several ? "all_lambda_t" : "lambda_t", SAVED_MULTIPLIERS, true);
    if (layout_has(layout, "mean")) {
        layout_name(layout, "mean", SAVED_MEANS, true);
        layout_name(layout, "spread", SAVED_SPREADS, true);
    }
}

/* Whether the cells take for 0 a w that does part the rows. */
static bool hides_boundary(const SvmJob *job, size_t p) {
    const PairSvm *pair = &job->pairs[p];
    const char *symbol = svm_has_several(job) ? layout_printf(job->layout, "flat %zu", p) : "flat";
    const Address flat = area_corner(layout_area(job->layout, symbol));
    if (value_compare(book_value(layout_book(job->layout), flat), value_boolean(true)) != 0 ||
        svm_is_flat(&pair->svm, &pair->result)) {
        return false;
    }
    for (size_t row = 1; row < pair->svm.rows; row++) {
        if ((pair->result.scores[row] >= 0) != (pair->result.scores[0] >= 0)) {
            return true;
        }
    }
    return false;
}

static bool hides_optimum(const SvmJob *job) {
    bool hidden = layout_number(job->layout, "failures") != 0;
    for (size_t p = 0; p < job->pair_count; p++) {
        if (job->pairs[p].result.outcome != OUTCOME_OPTIMAL) {
            return false;
        }
        hidden = hidden || hides_boundary(job, p);
    }
    return hidden;
}

bool svm_complete_workbook(SvmJob *job, Monitor *monitor, GError **error) {
    if (!svm_has_several(job)) {
        svm_lay_out_proof(job);
    }
    saved_mark(job->layout, "svm");
    if (!layout_calculate(job->layout, monitor, error)) {
        return false;
    }
    if (job->solving && hides_optimum(job)) {
        sample_fail_rounding(&job->sample, "--standardize or a smaller --C", error);
        return false;
    }
    if (job->folds.count) {
        svm_lay_out_validation(job);
    }
    if (svm_has_several(job)) {
        svm_lay_out_pairs_result(job, &job->front);
    } else {
        svm_lay_out_result(job, &job->front);
    }
    name_model(job);
    return svm_lay_out_chart(job, &job->front, monitor, error);
}
