/* The text on the SVM workbook's first sheet. */
#include "learn/equation.h"
#include "learn/saved.h"
#include "learn/svm/confusion.h"
#include "learn/svm/svm_job.h"

enum { LISTED_VECTORS = 10, SPARE_VECTORS = 3 };

static const char *line_formula(const SvmJob *job) {
    Layout *layout = job->layout;
    const size_t count = job->svm.features;
    double weights[EQUATION_MOST_TERMS];
    int decimals[EQUATION_MOST_TERMS + 1];
    for (size_t j = 0; j < count; j++) {
        layout_bind(layout, "weight", part_columns(layout_area(layout, "plain_w"), j, 1));
        weights[j] = layout_number(layout, "weight");
    }
    svm_line_decimals(job, weights, layout_number(layout, "plain_w0"), decimals);
    g_autoptr(GString) formula = g_string_new(NULL);
    for (size_t j = 0; j < count; j++) {
        const char *factor =
            count == 2 ? (j ? "\"y\"" : "\"x\"") : layout_printf(layout, "\"·\"&{names[,%zu]}", j);
        equation_add_formula(formula, layout_printf(layout, "{plain_w[,%zu]}", j), decimals[j],
                             factor);
    }
    equation_add_formula(formula, "{plain_w0}", decimals[count], NULL);
    return layout_printf(layout, "%s&\" = 0\"", formula->str);
}

void svm_add_banner(Page *page, const char *verdict) {
    sample_add_banner(
        page, "svm", "SUM({gaps})",
        layout_printf(page->layout,
                      "IF({wrong_settings}>0,\"FAILS: a setting on the sheet Data, Dual or Proof "
                      "is out of range.\",IF({failures}>0,\"FAILS: λ does not fit the data. "
                      "Solve again, as the top of the sheet Dual explains.\",%s))",
                      verdict));
}

static void add_headline(const SvmJob *job, Page *page) {
    const char *equation = "\"w·x + w₀ = 0\"";
    if (!svm_is_linear(job)) {
        equation = "\"Σ λⱼtⱼ K(x, xⱼ) + w₀ = 0\"";
    } else if (job->svm.features <= EQUATION_MOST_TERMS) {
        equation = line_formula(job);
    }
    page_prose(page, (Item){.formula = layout_printf(job->layout, "IF({flat},\"No boundary\",%s)",
                                                     equation),
                            .role = ROLE_HEADLINE});
    svm_add_banner(
        page,
        "IF({flat},\"NO BOUNDARY: w is 0 to rounding error, so every row gets the same "
        "class.\",\"OK: every check on the sheet Proof holds, so this boundary is the best.\")");
    const char *axes = svm_is_linear(job) && job->svm.features == 2
                           ? "\"x is \"&{names[,0]}&\" and y is \"&{names[,1]}&\". \"&"
                           : "";
    page_prose(
        page, (Item){.formula = layout_printf(job->layout,
                                              "IF({flat},\"Try another kernel or other "
                                              "features.\",%s\"Where the left side is positive, \"&"
                                              "{outcome_name}&\" is \"&{positive}&\".\")",
                                              axes),
                     .role = ROLE_NOTE});
    page->row++;
}

/* A template that lists the rows in the table of support vectors. */
static const char *row_list(Layout *layout, size_t listed) {
    g_autoptr(GString) list = g_string_new("IF({vectors}=0,\"\",\"rows \"&{listed[0]}");
    for (size_t i = 1; i < listed; i++) {
        g_string_append_printf(list, "&IF({vectors}>%zu,\", \"&{listed[%zu]},\"\")", i, i);
    }
    return layout_printf(layout, "%s&IF({vectors}>%zu,\", …\",\"\"))", list->str, listed);
}

void svm_add_fit(const SvmJob *job, Page *page) {
    page_pair(page,
              (Item){"Rows on the wrong side", .formula = "SUMPRODUCT(--({predicted}<>{actual}))",
                     .digits = DIGITS_PLAIN});
    if (job->folds.count) {
        page_pair(page, (Item){"Accuracy on new rows", .formula = "{cv_accuracy}", ROLE_ANSWER,
                               .remark = "estimated on the sheet Validation"});
    }
    page_pair(page, (Item){"L", .formula = "{L}", .remark = "what Solver maximises"});
    if (svm_is_soft(job)) {
        page_pair(page, (Item){"C", .formula = "{C}", .digits = DIGITS_PLAIN,
                               .remark = "set on the sheet Dual"});
    }
    if (!svm_is_linear(job)) {
        page_pair(page, (Item){"γ", .formula = "{gamma}",
                               .remark = job->svm.kernel.kind == KERNEL_RBF
                                             ? "of the RBF kernel"
                                             : "of the polynomial kernel"});
    }
}

static void add_figures(const SvmJob *job, Page *page, size_t listed) {
    Layout *layout = job->layout;
    const char *unit = job->scaling.scale ? "on each side, in standard deviations"
                                          : "from the boundary to each side";
    page_pair(page,
              (Item){"Margin, 1/|w|", "margin",
                     svm_is_linear(job) ? "IF(OR({flat},SUMSQ({w})<=0),\"–\",1/SQRT(SUMSQ({w})))"
                                        : "IF(OR({flat},{norm}<=0),\"–\",1/SQRT({norm}))",
                     ROLE_ANSWER, .name = SAVED_MARGIN,
                     .remark = svm_is_linear(job) ? unit : "on each side, in the kernel's space"});

    const Area count = page_pair(page, (Item){"Support vectors", "vectors", "MAX({sv_count})",
                                              ROLE_ANSWER, .digits = DIGITS_PLAIN});
    layout_place(layout, part_columns(count, 1, (size_t)page->span - 2),
                 (Item){.formula = row_list(layout, listed), .role = ROLE_REMARK});
    svm_add_fit(job, page);
    page_pair(page, (Item){"w₀", .formula = svm_is_linear(job) ? "{plain_w0}" : "{w0}",
                           .remark = "the intercept"});
}

Page svm_open_new_point(const SvmJob *job) {
    Page page = page_open(
        job->layout, "New point", "The new point",
        "What you typed on the sheet Result, as a row that can be compared with the data.");
    page_table(&page, (Item){0}, 0, 1);
    page_columns(&page, (Item){.formula = "{names[,c]}"}, job->svm.features, (Item){0});
    page_edge(&page, 0,
              (Item){"x", "new_x",
                     .formula = layout_has(job->layout, "mean")
                                    ? "({new_data[c]}-{mean[,c]})/{spread[,c]}"
                                    : "{new_data[c]}"});
    return page;
}

static void add_trial(const SvmJob *job, Page *page) {
    const char *score = "SUMPRODUCT({new_data},{listed_w})+{plain_w0}";
    if (!svm_is_linear(job)) {
        svm_open_new_point(job);
        score = layout_printf(job->layout, "%s+{w0}", svm_kernel_sum(job, "{new_x}"));
    }
    page_heading(page, "Try a new point", "Type in the yellow cells, and read its class.");
    sample_add_inputs(page, &job->sample);
    if (svm_is_linear(job)) {
        page_column(page, (Item){"Weight, w", "listed_w", "IF({flat},0,{plain_w[,r]})",
                                 .digits = DIGITS_EACH});
        page_column(page,
                    (Item){"Standardized weight", .formula = "{listed_w[r]}*STDEVP({data[,r]})"});
    }
    page_pair(page, (Item){"Score", "new_score",
                           .formula = layout_printf(job->layout,
                                                    "IF({flat},{flat_score},ROUND(%s,12))", score),
                           .remark = "between −1 and 1 is inside the margin"});
    page_pair(page,
              (Item){"Predicted class", "new_class", "IF({new_score}>=0,{positive},{negative})",
                     ROLE_ANSWER, DIGITS_PLAIN, .name = "new_prediction"});
    if (job->sigmoids) {
        page_pair(page, (Item){"Probability", "new_probability",
                               svm_if_current(job->layout,
                                              svm_probability(job->layout, "{new_score}", "0")),
                               ROLE_ANSWER, DIGITS_PROBABILITY, .name = "new_probability",
                               .remark = "of the positive class"});
    }
}

static const char *listed_value(Layout *layout, const char *column) {
    return layout_printf(layout, "IF({listed[r]}=\"\",\"\",INDEX(%s,{listed[r]}))", column);
}

static void add_vectors(const SvmJob *job, Page *page, size_t listed) {
    Layout *layout = job->layout;
    page_heading(
        page, "The support vectors",
        "The rows with λ > 0, which alone fix the boundary. The sheet Proof has them all.");
    const Area rows = page_table(page, (Item){.label = "Row", .symbol = "listed"}, listed, 0);
    for (size_t i = 0; i < listed; i++) {
        layout_fill_cell(layout, rows, i, "IFERROR(MATCH(%zu,{sv_count},0),\"\")", i + 1);
    }
    if (job->svm.features <= 2) {
        page_columns(page, (Item){.formula = "{names[,c]}"}, job->svm.features,
                     (Item){.formula = listed_value(layout, "{data[,c]}"), .digits = DIGITS_PLAIN});
    }
    page_columns(page, (Item){.formula = "{outcome_name}"}, 1,
                 (Item){.formula = listed_value(layout, "{outcome}"), .digits = DIGITS_PLAIN});
    page_column(page, (Item){"λ", .formula = listed_value(layout, "{lambda}")});
}

void svm_lay_out_result(const SvmJob *job, Page *front) {
    Layout *layout = job->layout;
    const Area counts = layout_area(layout, "sv_count");
    layout_bind(layout, "last_count", part_rows(counts, job->svm.rows - 1, 1));
    const double wanted = layout_number(layout, "last_count") + SPARE_VECTORS;
    const size_t listed = MIN((size_t)fmin(wanted, LISTED_VECTORS), job->svm.rows);
    add_headline(job, front);
    add_figures(job, front, listed);
    if (svm_is_soft(job)) {
        confusion_lay_out(front, "{actual}", "{predicted}");
    }
    add_trial(job, front);
    add_vectors(job, front, listed);
    const char *support = svm_gathers_support(job) ? "Support, " : "";
    page_heading(front, "How it is worked out",
                 layout_printf(layout, "Read the sheets in order: Data, Dual, %sScores, Proof.",
                               job->full_table ? "the tables behind L, " : support));
}
