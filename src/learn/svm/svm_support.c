/* The sheet Support of a large kernel SVM. Formulas gather the rows whose λ is not 0 at its top,
 * and the kernel is worked out against those alone. It has room for every row, so it stays right
 * whatever happens to λ. */
#include "learn/saved.h"
#include "learn/svm/svm_job.h"
#include "optim/linalg/vector.h"

/* The kernel's values in one array formula, and the most rows that it is for. */
enum { BLOCK_VALUES = 1 << 20, MOST_BLOCK_ROWS = 50 };
/* While λ γ |x - mean|² is below this, products leave a score's rounding error far below the
 * checks' tolerance. */
static const double LARGEST_PRODUCT_TERM = 1e6;

static const char *signed_multipliers(const SvmJob *job) {
    return svm_has_several(job) ? "all_lambda_t" : "lambda_t";
}

/* Whether |x - x'|² may be |x|² + |x'|² - 2 x·x', which one MMULT gives for many rows. */
static bool uses_products(const SvmJob *job) {
    const Svm *svm = &job->svm;
    if (svm->kernel.kind != KERNEL_RBF || svm->features <= 2) {
        return false;
    }
    double multiplier = 1;
    for (size_t p = 0; job->solving && p < job->pair_count; p++) {
        const PairSvm *pair = &job->pairs[p];
        multiplier = fmax(multiplier, vector_size(pair->result.multipliers, pair->svm.rows));
    }
    g_auto(Scaling) columns = scaling_measure(svm->x, svm->rows, svm->features, true, false);
    double largest = 0;
    for (size_t row = 0; row < svm->rows; row++) {
        double size = 0;
        for (size_t j = 0; j < svm->features; j++) {
            const double distance = svm->x[row * svm->features + j] - columns.means[j];
            size += distance * distance;
        }
        largest = fmax(largest, size);
    }
    return multiplier * svm->kernel.gamma * largest < LARGEST_PRODUCT_TERM;
}

const char *svm_support_part(const SvmJob *job, const char *symbol, int first, int last) {
    return layout_printf(job->layout, "{%s[0,%d]}:INDEX({%s[,%d]},{support_rows})", symbol, first,
                         symbol, last);
}

static const char *whole_part(const SvmJob *job, const char *symbol, size_t columns) {
    return svm_support_part(job, symbol, 0, (int)columns - 1);
}

static const char *gathered(Layout *layout, const char *column, const char *rest) {
    return layout_printf(layout, "IF({support_row[r]}=\"\",\"\",INDEX(%s,{support_row[r]})%s)",
                         column, rest);
}

/* A template for K between the support vectors, down, and the rows `block`, across. */
static const char *kernel_block(const SvmJob *job, bool products) {
    Layout *layout = job->layout;
    const char *x = whole_part(job, "support_x", job->svm.features);
    if (!products) {
        return layout_printf(layout, "({gamma}*MMULT(%s,TRANSPOSE({block}))+1)^{degree}", x);
    }
    return layout_printf(layout,
                         "EXP(MMULT(%s,TRANSPOSE(2*{gamma}*({block}-{centre})))-{gamma}*%s-{gamma}*"
                         "TRANSPOSE({block_size}))",
                         x, whole_part(job, "support_size", 1));
}

/* A template for K between the support vectors and one row, by differences. */
static const char *kernel_of_row(const SvmJob *job, const char *row) {
    return layout_printf(job->layout, "EXP(-{gamma}*MMULT((%s-%s)^2,{ones}))",
                         whole_part(job, "support_x", job->svm.features), row);
}

static void fill_sums(const SvmJob *job, Area sums, bool products) {
    Layout *layout = job->layout;
    const size_t rows = job->svm.rows;
    const bool by_row = !products && job->svm.kernel.kind == KERNEL_RBF;
    const char *weights = whole_part(job, "support_weight", job->pair_count);
    if (by_row && !svm_has_several(job)) {
        layout_fill(
            layout, sums,
            layout_printf(layout, "SUMPRODUCT(%s,%s)", weights, kernel_of_row(job, "{x[r]}")));
        return;
    }
    const char *formula =
        layout_printf(layout, "TRANSPOSE(MMULT(TRANSPOSE(%s),%s))", weights,
                      by_row ? kernel_of_row(job, "{block}") : kernel_block(job, products));
    const size_t step = by_row ? 1 : CLAMP(BLOCK_VALUES / rows, 1, MOST_BLOCK_ROWS);
    for (size_t first = 0; first < rows; first += step) {
        const size_t count = MIN(step, rows - first);
        layout_bind(layout, "block", part_rows(layout_area(layout, "x"), first, count));
        if (products) {
            layout_bind(layout, "block_size", part_rows(layout_area(layout, "size"), first, count));
        }
        layout_fill_array(layout, part_rows(sums, first, count), formula);
        layout_compile(layout);
    }
}

void svm_add_support_count(const SvmJob *job, Page *page) {
    Layout *layout = job->layout;
    page_column(page,
                (Item){"Count of λ·t ≠ 0", "support_count",
                       layout_printf(layout, "N({self[r-1]})+OR(MAX({%s[r]})>0,MIN({%s[r]})<0)",
                                     signed_multipliers(job), signed_multipliers(job)),
                       .digits = DIGITS_PLAIN});
    if (uses_products(job)) {
        page_column(page, (Item){"|x − mean|²", "size", .formula = "SUMXMY2({x[r]},{centre})"});
    }
}

void svm_lay_out_support(const SvmJob *job, const char *sums) {
    Layout *layout = job->layout;
    const bool products = layout_has(layout, "size");
    Page page =
        page_open(layout, "Support", "The support vectors",
                  products ? "The rows whose λ·t is not 0, less the mean. Only they add to a "
                             "score. The sheet Dual works out |x − x′|² as |x|² + |x′|² − 2 x·x′."
                           : "The rows whose λ·t is not 0. Only they add to a score.");
    layout_skip_printing(layout, page.sheet);
    const Area numbers = page_table(&page, (Item){.label = "Number", .symbol = "support_number"},
                                    job->svm.rows, products);
    for (size_t row = 0; row < job->svm.rows; row++) {
        layout_put(layout, numbers, row, value_number((double)row + 1));
    }
    page_column(&page,
                (Item){"Row", "support_row",
                       "IF({every_row},{support_number[r]},IF({support_number[r]}>{support_rows},"
                       "\"\",IFERROR(MATCH({support_number[r]},{support_count},0),1)))",
                       .digits = DIGITS_PLAIN});
    const Item weight = {
        "λ·t", "support_weight",
        .formula =
            gathered(layout, layout_printf(layout, "{%s[,c]}", signed_multipliers(job)), "")};
    if (svm_has_several(job)) {
        svm_pair_columns(job, &page, weight);
    } else {
        page_column(&page, weight);
    }
    if (products) {
        page_column(&page, (Item){"|x − mean|²", "support_size",
                                  .formula = gathered(layout, "{size}", "")});
    }
    page_columns(&page, (Item){.formula = "{names[,c]}"}, job->svm.features,
                 (Item){NULL, "support_x",
                        .formula = gathered(layout, "{x[,c]}", products ? "-{centre[,c]}" : "")});
    if (products) {
        page_edge(&page, 0, (Item){"Mean", "centre", .formula = "AVERAGE({x[,c]})", ROLE_EDGE});
    }
    page_beside(&page);
    page_heading(&page, "Rows in use", "The list follows λ, and has room for every row.");
    page_pair(&page, (Item){"Rows", "support_rows",
                            "IF({every_row},ROWS({support_number}),MAX(1,{support_count}))",
                            .digits = DIGITS_PLAIN});
    page_input(&page,
               (Item){"List every row", "every_row", .name = SAVED_EVERY_ROW,
                      .remark = "1 is slower, but shows a solver that L is quadratic"},
               0);
    fill_sums(job, layout_area(layout, sums), products);
}
