/* For small data, the sheet that writes the gradient and the normal equations as textbooks do. */
#include "learn/regress/regress_job.h"

enum { MOST_ROWS = 50, MOST_PARAMETERS = 8 };

/* Past this ratio of curvatures, inverting XᵀX leaves fewer digits than are shown. */
static const double WORST_CONDITION = 1e8;

static void start_terms(const RegressJob *job, Page *page) {
    page_table(page, (Item){"Term", .formula = "{design_names[,r]}"}, regress_parameters(job), 0);
}

static void add_square(const RegressJob *job, Page *page, const char *symbol, const char *formula) {
    page_columns(page, (Item){.formula = "{design_names[,c]}"}, regress_parameters(job),
                 (Item){NULL, symbol, formula, .array = true});
}

static void add_misses(const RegressJob *job, Page *page) {
    page_heading(page, "X and y", "X has a row for each row of data, and a column for each term.");
    page_numbered_table(page, "Row ", job->sample.rows, 0);
    page_columns(page, (Item){.formula = "{design_names[,c]}"}, regress_parameters(job),
                 (Item){NULL, "X", .formula = "{design[r,c]}"});
    page_column(page, (Item){"y", "Y", .formula = "{y[r]}"});
    page_column(page, (Item){"Xθ", "X_theta", "MMULT({X},{at})", .array = true});
    page_column(page,
                (Item){"Xθ − y", "excess", .formula = "{X_theta[r]}-{Y[r]}+0*{matrix_inputs}"});
}

static void add_gradient(const RegressJob *job, Page *page) {
    page_heading(page, "The gradient, Xᵀ(Xθ − y)/m",
                 job->descends ? "For m rows. It is the same as the slopes on the sheet Steps."
                               : "For m rows. At the best θ it is 0, but for rounding.");
    if (job->descends) {
        const Area step = page_input(page, (Item){"At step", .symbol = "at_step"}, 0);
        const Validation taken = {VALIDATE_NUMBER, 0, (double)job->descent.steps,
                                  .refusal = "Type the number of a step that was taken."};
        appearance_validate(layout_appearance(page->layout), step, &taken);
    }
    start_terms(job, page);
    const Area theta = page_column(page, (Item){"θ", .symbol = "at"});
    for (size_t i = 0; i < regress_parameters(job); i++) {
        if (job->descends) {
            layout_fill_cell(page->layout, theta, i, "INDEX({path[,%zu]},{at_step}+1)", i);
        } else {
            layout_fill_cell(page->layout, theta, i, "{exact[,%zu]}", i);
        }
    }
    page_column(page,
                (Item){"Gradient", "gradient", "MMULT(TRANSPOSE({X}),{excess})/ROWS({X})",
                       ROLE_ANSWER, job->descends ? DIGITS_FITTED : DIGITS_TINY, .array = true});
    if (job->descends) {
        page_column(page,
                    (Item){"Next θ", .formula = "{at[r]}-{rate}*{gradient[r]}+0*{matrix_inputs}"});
    }
}

static void add_normal_equations(const RegressJob *job, Page *page) {
    page_heading(page, "The normal equations, XᵀXθ = Xᵀy",
                 "They say that the gradient is 0. The square is XᵀX, and θ is the exact fit.");
    start_terms(job, page);
    add_square(job, page, "XtX", "MMULT(TRANSPOSE({X}),{X})");
    page_column(page, (Item){"XᵀXθ", .formula = "SUMPRODUCT({XtX[r]},{exact})+0*{matrix_inputs}"});
    page_column(page, (Item){"Xᵀy", "Xty", "MMULT(TRANSPOSE({X}),{Y})", .array = true});
    if (!regress_is_unique(job) || regress_condition(job) >= WORST_CONDITION) {
        return;
    }
    page_heading(page, "Their solution, θ = (XᵀX)⁻¹Xᵀy", "The square is the inverse of XᵀX.");
    start_terms(job, page);
    add_square(job, page, "inverse", "MINVERSE({XtX})");
    page_column(page, (Item){"θ", NULL, "MMULT({inverse},{Xty})", ROLE_ANSWER, .array = true});
}

void regress_lay_out_matrices(const RegressJob *job, Layout *layout) {
    if (job->sample.rows > MOST_ROWS || regress_parameters(job) > MOST_PARAMETERS) {
        return;
    }
    Page page = page_open(layout, "Matrices", "The same in matrices",
                          "MMULT multiplies matrices, and TRANSPOSE turns X into Xᵀ.");
    add_misses(job, &page);
    add_gradient(job, &page);
    add_normal_equations(job, &page);
    page_array_inputs(&page, "matrix_inputs", "{X},{Y},{at}");
}
