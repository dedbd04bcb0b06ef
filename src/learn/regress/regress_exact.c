/* The sheet that holds the exact fit, as the rows `exact` and `errors`.
 *
 * Where any spreadsheet's LINEST gets it right, it is a live LINEST. Otherwise the coefficients are
 * ours, in the variable cells of a Solver model. */
#include "base/text/text_table.h"
#include "learn/regress/regress_job.h"
#include "solver/model/model.h"

#include <float.h>
#include <math.h>

enum { LINEST_MOST_TERMS = 64 };

/* Past this ratio of curvatures, LINEST's digits may differ from one spreadsheet to the next. */
static const double WORST_CONDITION = 1e7;

double regress_condition(const RegressJob *job) {
    const size_t rows = job->sample.rows;
    const size_t count = job->used_count;
    g_autofree double *x = g_memdup2(job->x, rows * count * sizeof(double));
    g_auto(Scaling) scaling = scaling_measure(x, rows, count, true, true);
    for (size_t j = 0; j < count; j++) {
        scaling.spreads[j] = hypot(scaling.spreads[j], scaling.means[j]);
        scaling.means[j] = 0;
    }
    scaling_apply(&scaling, x, rows);
    const Regression scaled = {rows, count, x, .intercept = job->offset};
    CurvatureRange curvature;
    return linear_fit_curvature(&scaled, &curvature, NULL) ? curvature.greatest / curvature.least
                                                           : INFINITY;
}

bool regress_suits_linest(const RegressJob *job) {
    const size_t rows = job->sample.rows;
    const size_t count = job->used_count;
    if (!regress_is_unique(job) || count > LINEST_MOST_TERMS || rows <= regress_parameters(job)) {
        return false;
    }
    g_autofree double *x = g_memdup2(job->x, rows * count * sizeof(double));
    g_auto(Scaling) scaling = scaling_measure(x, rows, count, job->offset, true);
    scaling_apply(&scaling, x, rows);
    const Regression scaled = {rows, count, x, .intercept = false};
    CurvatureRange curvature;
    return linear_fit_curvature(&scaled, &curvature, NULL) &&
           curvature.greatest < WORST_CONDITION * curvature.least;
}

static Page open_exact_page(const RegressJob *job, Layout *layout, const char *note, Role role) {
    Page page = page_open(layout, "Exact", "The exact least-squares fit", note);
    page_table(&page, (Item){0}, 0, 2);
    page_columns(&page, (Item){.formula = "{design_names[,c]}"}, regress_parameters(job),
                 (Item){0});
    page_edge(&page, 0, (Item){"Coefficient", "exact", .role = role});
    page_edge(&page, 1, (Item){"Standard error", .symbol = "errors"});
    return page;
}

static void lay_out_linest(const RegressJob *job, Layout *layout) {
    const size_t count = regress_parameters(job);
    Page page = open_exact_page(
        job, layout, "LINEST finds it, so it follows every edit to the data.", ROLE_ANSWER);
    page_heading(&page, "What LINEST gives", "The same numbers, from the last term to the first.");
    const Area labels = page_table(&page, (Item){0}, 2, 0);
    layout_put_text(layout, labels, 0, "Coefficient");
    layout_put_text(layout, labels, 1, "Standard error");
    page_columns(
        &page, (Item){.symbol = "reversed"}, count,
        (Item){NULL, "linest",
               job->offset ? "LINEST({y},{own_x},TRUE,TRUE)" : "LINEST({y},{own_x},FALSE,TRUE)",
               .array = true});
    for (size_t i = 0; i < count; i++) {
        const size_t mirror = count - 1 - i;
        layout_fill_cell(layout, layout_area(layout, "reversed"), i, "{design_names[,%zu]}",
                         mirror);
        layout_fill_cell(layout, layout_area(layout, "exact"), i,
                         "{linest[0,%zu]}+0*{linest_inputs}", mirror);
        layout_fill_cell(layout, layout_area(layout, "errors"), i,
                         "{linest[1,%zu]}+0*{linest_inputs}", mirror);
    }
    page_array_inputs(&page, "linest_inputs", "{y},{own_x}");
}

static void put_fit(const RegressJob *job, Layout *layout) {
    for (size_t i = 0; i < regress_parameters(job); i++) {
        const size_t place = i < job->offset ? 0 : job->offset + job->used[i - job->offset];
        const double error = job->fit.standard_errors[place];
        layout_put(layout, layout_area(layout, "exact"), i,
                   value_number(job->fit.coefficients[place]));
        const char *kept = layout_printf(layout, "IF({unchanged},%s,\"–\")",
                                         brief_digits(error, DBL_DECIMAL_DIG).text);
        layout_fill(layout, part_columns(layout_area(layout, "errors"), i, 1),
                    isfinite(error) && !job->descends ? kept : "\"–\"");
    }
}

static void add_solver_model(Page *page) {
    Layout *layout = page->layout;
    page_heading(page, "What Solver does",
                 "After an edit to the data, it finds the coefficients that minimise this again. "
                 "In LibreOffice, choose Tools ▸ Solve with cellsolve.");
    const Area objective =
        page_pair(page, (Item){"Σ residual²", .formula = "SUMSQ({exact_residuals})", ROLE_ANSWER});
    g_autoptr(Model) model = model_new(page->sheet);
    model->nonnegative = false;
    model_set_objective(model, area_corner(objective), GOAL_MIN);
    model_add_variables(model, layout_area(layout, "exact"));
    model_store(model, layout_book(layout));
}

void regress_add_checksums(Page *page) {
    page_heading(page, "Is the data as it was?",
                 "Figures that cellsolve worked out are shown only while it is.");
    page_pair(page, (Item){"Σ x², now", "x_now", .formula = "SUMSQ({data})"});
    page_pair(page, (Item){"Σ x², then", .symbol = "x_then"});
    page_pair(page, (Item){"Σ y², now", "y_now", .formula = "SUMSQ({y})"});
    page_pair(page, (Item){"Σ y², then", .symbol = "y_then"});
    /* The squares alone stay the same when values change places or signs. */
    page_pair(page, (Item){"Σ xy, now", "xy_now", .formula = "SUMPRODUCT({data}*{y})"});
    page_pair(page, (Item){"Σ xy, then", .symbol = "xy_then"});
    page_pair(
        page,
        (Item){"Unchanged", "unchanged",
               "AND(ABS({x_now}-{x_then})<=1E-13*{x_then},ABS({y_now}-{y_then})<=1E-13*{y_then},"
               "ABS({xy_now}-{xy_then})<=1E-13*SQRT({x_then})*SQRT({y_then}))",
               .digits = DIGITS_PLAIN});
}

void regress_store_checksums(Layout *layout) {
    static const char *const symbols[][2] = {
        {"x_now", "x_then"}, {"y_now", "y_then"}, {"xy_now", "xy_then"}};
    for (size_t i = 0; i < G_N_ELEMENTS(symbols); i++) {
        layout_put(
            layout, layout_area(layout, symbols[i][1]), 0,
            book_value(layout_book(layout), area_corner(layout_area(layout, symbols[i][0]))));
    }
}

void regress_lay_out_exact(const RegressJob *job, Layout *layout) {
    if (regress_suits_linest(job)) {
        lay_out_linest(job, layout);
        return;
    }
    Page page = open_exact_page(job, layout,
                                "These terms are too many or too alike for LINEST, so cellsolve "
                                "worked out the numbers, in extended precision.",
                                ROLE_VARIABLE);
    put_fit(job, layout);
    add_solver_model(&page);
    regress_add_checksums(&page);
}
