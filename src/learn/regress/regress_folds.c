/* Cross-validation: each fold is predicted by the exact fit to the other rows. */
#include "learn/regress/regress_job.h"

#include <math.h>
#include <string.h>

/* LINEST gets the rows of a fold as zeros, so it can't centre the terms, and loses more digits. */
static const double WORST_CONDITION = 1e12;
static const double MOST_LIVE_CELLS = 2e7; /* that the LINESTs read, together */

static bool fit_without(RegressJob *job, size_t fold, double *x, double *y, GError **error) {
    HeldOutFits *validation = &job->validation;
    const size_t width = job->used_count;
    size_t kept = 0;
    for (size_t row = 0; row < job->sample.rows; row++) {
        if (validation->folds.of_row[row] != fold) {
            memcpy(x + kept * width, job->x + row * width, width * sizeof(double));
            y[kept++] = job->y[row];
        }
    }
    const Regression rest = {kept, width, x, y, .intercept = job->offset};
    g_auto(LinearFit) fit = {0};
    if (!linear_fit(&rest, &fit, error)) {
        return false;
    }
    memcpy(validation->thetas + fold * fit.terms, fit.coefficients, fit.terms * sizeof(double));
    validation->undetermined += fit.rank < job->fit.rank;
    return true;
}

static void measure_errors(RegressJob *job) {
    HeldOutFits *validation = &job->validation;
    const size_t count = regress_parameters(job);
    for (size_t row = 0; row < job->sample.rows; row++) {
        const double *theta = validation->thetas + validation->folds.of_row[row] * count;
        const double miss = regress_residual(job, theta, row);
        validation->squares += miss * miss;
        validation->sizes += fabs(miss);
    }
}

bool regress_validate(RegressJob *job, Monitor *monitor, GError **error) {
    const size_t count = job->validation.folds.count;
    g_autofree double *x = g_new(double, job->sample.rows * job->used_count);
    g_autofree double *y = g_new(double, job->sample.rows);
    job->validation.thetas = g_new(double, count *regress_parameters(job));
    for (size_t fold = 0; fold < count; fold++) {
        if (!monitor_report(
                monitor, (Progress){"cross-validating", (double)fold / (double)count, NAN, NAN})) {
            return fail(error, FAILURE_CANCELLED, "stopped during cross-validation");
        }
        if (!fit_without(job, fold, x, y, error)) {
            g_prefix_error(error, "%s: ", table_source(job->sample.table));
            return false;
        }
    }
    measure_errors(job);
    return true;
}

void regress_report_validation(const RegressJob *job, Report *report) {
    const HeldOutFits *validation = &job->validation;
    const double rows = (double)job->sample.rows;
    const double rmse = sqrt(validation->squares / rows);
    const double total = job->fit.total_squares;
    const double r_squared = total > 0 ? 1 - validation->squares / total : NAN;
    report_set_number(report, "folds", (double)validation->folds.count);
    report_set_number(report, "cv_rmse", rmse);
    report_set_number(report, "cv_mae", validation->sizes / rows);
    report_set_number(report, "cv_r_squared", r_squared);
    report_line(report,
                "On rows held out, in %zu folds: R² %s, RMS error %s, mean absolute error %s",
                validation->folds.count, isnan(r_squared) ? "–" : brief(r_squared).text,
                brief(rmse).text, brief(validation->sizes / rows).text);
    if (validation->undetermined) {
        report_note(
            report,
            "for %zu of the %zu folds, the other rows don't determine every term, as when a "
            "category occurs in one fold only; such a term counts as 0 there",
            validation->undetermined, validation->folds.count);
    }
}

static bool folds_suit_linest(const RegressJob *job) {
    const double cells = (double)job->validation.folds.count * (double)job->sample.rows *
                         (double)regress_parameters(job);
    return !job->validation.undetermined && cells <= MOST_LIVE_CELLS && regress_suits_linest(job) &&
           regress_condition(job) < WORST_CONDITION;
}

static void add_rows(const RegressJob *job, Page *page) {
    Layout *layout = page->layout;
    const Sample *sample = &job->sample;
    page_numbered_table(page, "Row ", sample->rows, 0);
    const Area folds = page_column(page, (Item){"Fold", "fold", .digits = DIGITS_PLAIN});
    if (sample->has_fold_column) {
        layout_fill(layout, folds,
                    layout_printf(layout, "SUMPRODUCT(({fold_names}={words[r,%u]})*{fold_numbers})",
                                  sample->features.categories->len));
    }
    for (size_t row = 0; !sample->has_fold_column && row < sample->rows; row++) {
        layout_put(layout, folds, row, value_number((double)job->validation.folds.of_row[row] + 1));
    }
    page_columns(page, (Item){.formula = "{outcome_name}"}, 1,
                 (Item){NULL, "held_out", .formula = "{y[r]}"});
    page_column(page, (Item){"Predicted", "foreseen",
                             .formula = "SUMPRODUCT({design[r]},INDEX({fold_theta},{fold[r]},0))"});
    page_column(page, (Item){"Error", "misses", .formula = "{held_out[r]}-{foreseen[r]}"});
}

static void add_linests(const RegressJob *job, Page *page) {
    Layout *layout = page->layout;
    const size_t count = regress_parameters(job);
    const size_t folds = job->validation.folds.count;
    page_heading(page, "What LINEST gives",
                 "The fold's own rows are multiplied by 0. The terms come last to first.");
    page_table(page, (Item){"Fold", "left_out", .formula = "{fold_numbers[r]}"}, folds, 0);
    const Area fits =
        page_columns(page, (Item){.symbol = "fold_terms"}, count, (Item){.symbol = "fold_fits"});
    for (size_t fold = 0; fold < folds; fold++) {
        const char *others = layout_printf(layout, "({fold}<>{left_out[%zu]})", fold);
        layout_place(layout, part_rows(fits, fold, 1),
                     (Item){.formula = layout_printf(layout, "LINEST({y}*%s,{design}*%s,FALSE)",
                                                     others, others),
                            .array = true});
    }
    for (size_t i = 0; i < count; i++) {
        layout_fill_cell(layout, layout_area(layout, "fold_terms"), i, "{design_names[,%zu]}",
                         count - 1 - i);
        layout_fill(layout, part_columns(layout_area(layout, "fold_theta"), i, 1),
                    layout_printf(layout, "{fold_fits[r,%zu]}+0*{fold_inputs}", count - 1 - i));
    }
    page_array_inputs(page, "fold_inputs", "{y},{design},{fold},{left_out}");
}

static void add_thetas(const RegressJob *job, Page *page, bool live) {
    Layout *layout = page->layout;
    const Sample *sample = &job->sample;
    const Folds *folds = &job->validation.folds;
    const size_t count = regress_parameters(job);
    page_heading(page, "θ without each fold",
                 live ? "The exact fit to the rows of all the other folds."
                      : "LINEST doesn't suit these terms, so cellsolve worked out the numbers.");
    const Area numbers =
        page_table(page, (Item){"Fold", .symbol = "fold_numbers"}, folds->count, 0);
    if (sample->has_fold_column) {
        const Area names = page_column(page, (Item){table_name(sample->table, sample->fold_column),
                                                    "fold_names", .digits = DIGITS_PLAIN});
        for (size_t row = sample->rows; row-- > 0;) {
            layout_put(layout, names, folds->of_row[row],
                       table_value(sample->table, row, sample->fold_column));
        }
    }
    const Area thetas = page_columns(page, (Item){.formula = "{design_names[,c]}"}, count,
                                     (Item){.symbol = "fold_theta"});
    for (size_t fold = 0; fold < folds->count; fold++) {
        layout_put(layout, numbers, fold, value_number((double)fold + 1));
        if (!live) {
            layout_put_numbers(layout, part_rows(thetas, fold, 1),
                               job->validation.thetas + fold * count);
        }
    }
}

void regress_lay_out_folds(const RegressJob *job, Layout *layout) {
    static const Item figures[] = {
        {"RMS error", "cv_rmse", "SQRT(SUMSQ({misses})/ROWS({misses}))",
         .name = "validation_error"},
        {"Mean absolute error", .formula = "SUMPRODUCT(ABS({misses}))/ROWS({misses})"},
        {"R²", "cv_r_squared",
         .formula = "IF(ISNUMBER({r_squared}),1-SUMSQ({misses})/{total_squares},\"–\")"},
    };
    const bool live = folds_suit_linest(job);
    Page page = page_open(layout, "Folds", "Cross-validation",
                          "Each row is predicted by a fit that never saw the rows of its fold.");
    add_rows(job, &page);
    page_beside(&page);
    page_heading(&page, "On rows held out", "Over all the rows together.");
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        Item item = figures[i];
        item.role = ROLE_ANSWER;
        if (!live) {
            item.formula = layout_printf(layout, "IF({unchanged},%s,\"–\")", item.formula);
        }
        page_pair(&page, item);
    }
    add_thetas(job, &page, live);
    if (live) {
        add_linests(job, &page);
    } else if (!layout_has(layout, "unchanged")) {
        regress_add_checksums(&page);
    }
}
