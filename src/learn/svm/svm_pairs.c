/* The workbook for several classes, from the data to the vote. Every pair has a column for all the
 * rows, where t is 0 in those of other classes, so that a label may be changed to any class. */
#include "learn/saved.h"
#include "learn/svm/svm_job.h"

/* The formulas that a workbook may have: about a dozen for each row under each pair. */
enum { MOST_PAIR_ROWS = 250000, MOST_PAIRS = 435 };

bool svm_check_pair_room(const SvmJob *job, GError **error) {
    const size_t pairs = pairs_count(job->classes.count);
    return !svm_has_several(job) ||
           (pairs <= MOST_PAIRS && pairs * job->svm.rows <= MOST_PAIR_ROWS) ||
           fail(error, FAILURE_LIMIT,
                "%zu classes make %zu pairs of %zu rows each, and a workbook has room for %d pairs "
                "and %d such rows in all; set one class against the rest with --positive, or leave "
                "out -o",
                job->classes.count, pairs, job->svm.rows, MOST_PAIRS, MOST_PAIR_ROWS);
}

static const char *pair_name(const SvmJob *job, size_t p) {
    const PairOfClasses classes = job->pairs[p].classes;
    return layout_printf(job->layout, "%zu v %zu", classes.positive + 1, classes.negative + 1);
}

Area svm_pair_columns(const SvmJob *job, Page *page, Item item) {
    page_columns(page, (Item){0}, job->pair_count, item);
    for (size_t p = 0; p < job->pair_count; p++) {
        layout_put_text(job->layout, page_headers(page), p,
                        layout_printf(job->layout, "%s, %s", item.label, pair_name(job, p)));
    }
    return page->body;
}

void svm_pair_table(const SvmJob *job, Page *page) {
    page_table(
        page,
        (Item){"Pair",
               .formula = "INDEX({classes},{first[r]})&\" v \"&INDEX({classes},{second[r]})"},
        job->pair_count, 0);
}

void svm_add_class_list(const SvmJob *job, Page *page) {
    Layout *layout = job->layout;
    page_column(page, (Item){"Class number", "class_of",
                             "SUMPRODUCT(({classes}={outcome[r]})*{class_number})",
                             .digits = DIGITS_PLAIN});
    page_beside(page);
    page_heading(page, "The classes", "A tie in the vote goes to the earlier class.");
    const Area numbers = page_table(page, (Item){.label = "Number", .symbol = "class_number"},
                                    job->classes.count, 0);
    const Area labels =
        page_column(page, (Item){"Class", "classes", .role = ROLE_INPUT, .digits = DIGITS_PLAIN});
    page_column(page, (Item){"Rows", "class_size", "COUNTIF({class_of},{class_number[r]})",
                             .digits = DIGITS_PLAIN});
    for (size_t k = 0; k < job->classes.count; k++) {
        layout_put(layout, numbers, k, value_number((double)k + 1));
        layout_put(layout, labels, k, job->classes.labels[k]);
    }
}

/* Without a table of the kernel, one array formula gives a row's sums under every pair. */
static void add_kernel_sums(const SvmJob *job, Page *page) {
    Layout *layout = job->layout;
    const Area sums = svm_pair_columns(
        job, page,
        (Item){"Σ λⱼtⱼ K", "all_sums",
               .formula = job->full_table ? "SUMPRODUCT({all_lambda_t[,c]},{K[,r]})" : NULL});
    for (size_t row = 0; !job->full_table && !svm_gathers_support(job) && row < job->svm.rows;
         row++) {
        const char *kernel = svm_kernel_column(job, layout_printf(layout, "{x[%zu]}", row));
        layout_fill_array(layout, part_rows(sums, row, 1),
                          layout_printf(layout, "MMULT(TRANSPOSE(%s),{all_lambda_t})", kernel));
    }
}

static void add_multipliers(const SvmJob *job, Page *page, bool solved) {
    Layout *layout = job->layout;
    page_numbered_table(page, "Row ", job->svm.rows, 0);
    page_column(page, (Item){"Class number", "own_t", "{class_of[r]}", .digits = DIGITS_PLAIN});
    const Area cells =
        svm_pair_columns(job, page, (Item){"λ", "all_lambda", .role = ROLE_VARIABLE});
    for (size_t p = 0; p < job->pair_count; p++) {
        const PairSvm *pair = &job->pairs[p];
        g_autofree double *column = g_new0(double, job->svm.rows);
        for (size_t i = 0; i < pair->svm.rows; i++) {
            column[pair->rows[i]] = solved ? pair->result.multipliers[i] : SVM_FIRST_MULTIPLIER;
        }
        layout_put_numbers(layout, part_columns(cells, p, 1), column);
    }
    svm_pair_columns(job, page,
                     (Item){"t", "all_t", "({own_t[r]}={first[c]})-({own_t[r]}={second[c]})",
                            .digits = DIGITS_PLAIN});
    svm_pair_columns(job, page,
                     (Item){"λ·t", "all_lambda_t", .formula = "{all_lambda[r,c]}*{all_t[r,c]}"});
    if (svm_is_weighted(job)) {
        page_column(page,
                    (Item){"C × weight", "cap", .formula = "{C}*INDEX({class_weight},{own_t[r]})"});
    }
    if (svm_gathers_support(job)) {
        svm_add_support_count(job, page);
    }
    if (!svm_is_linear(job)) {
        add_kernel_sums(job, page);
    }
}

static void add_objective(const SvmJob *job, Page *page) {
    Layout *layout = job->layout;
    page_heading(
        page, "What Solver does",
        "The pairs don't affect each other, so maximising the sum of their L solves them all.");
    page_pair(page, (Item){"Σλ where t is 0", "stray", "SUM({all_lambda})-SUM({all_lambda_sum})",
                           .digits = DIGITS_TINY, .remark = "taken away, so that it stays 0"});
    page_pair(page, (Item){"L of all pairs", "total_L", "SUM({all_L})-{stray}", .role = ROLE_ANSWER,
                           .remark = "the objective"});
    page->row++;
    svm_pair_table(job, page);
    const Area firsts =
        page_column(page, (Item){"Class of t = 1", "first", .digits = DIGITS_PLAIN});
    const Area seconds =
        page_column(page, (Item){"Class of t = −1", "second", .digits = DIGITS_PLAIN});
    for (size_t p = 0; p < job->pair_count; p++) {
        layout_put(layout, firsts, p, value_number((double)job->pairs[p].classes.positive + 1));
        layout_put(layout, seconds, p, value_number((double)job->pairs[p].classes.negative + 1));
    }
    page_column(page, (Item){"Σλ", "all_lambda_sum",
                             .formula = "SUMPRODUCT({all_lambda_t[,r]},{all_t[,r]})"});
    page_column(page, (Item){"ΣΣ, or |w|²", "all_norm",
                             .formula = svm_is_linear(job)
                                            ? "SUMSQ({all_w[r]})"
                                            : "SUMPRODUCT({all_lambda_t[,r]},{all_sums[,r]})"});
    page_column(page, (Item){"L = Σλ − ½ ΣΣ", "all_L", "{all_lambda_sum[r]}-{all_norm[r]}/2",
                             .role = ROLE_ANSWER});
    page_column(page, (Item){"Σλt, must be 0", "all_balance", "SUM({all_lambda_t[,r]})",
                             .digits = DIGITS_TINY});
}

static void add_weights(const SvmJob *job, Page *page) {
    if (!svm_is_linear(job)) {
        svm_add_ones(job, page);
        return;
    }
    page_heading(page, "The weights", "w = Σλtx, for each pair.");
    svm_pair_table(job, page);
    page_columns(
        page, (Item){.formula = "{names[,c]}"}, job->svm.features,
        (Item){NULL, "all_w", "SUMPRODUCT({all_lambda_t[,r]},{x[,c]})", .role = ROLE_ANSWER});
}

static void lay_out_dual(const SvmJob *job, bool solved) {
    Page page = svm_open_dual(job, "Each row has a multiplier λ in each pair of classes.");
    add_multipliers(job, &page, solved);
    page_beside(&page);
    add_objective(job, &page);
    svm_add_settings(job, &page);
    svm_add_tolerance(&page);
    add_weights(job, &page);
    if (job->full_table && !svm_is_linear(job)) {
        svm_lay_out_kernel(job);
    } else if (svm_gathers_support(job)) {
        svm_lay_out_support(job, "all_sums");
    }
    model_free(svm_store_model(job, page.sheet, "total_L", "all_lambda", "all_balance"));
}

/* Gives one pair the symbols that the sheets for two classes have. */
static void bind_pair(const SvmJob *job, size_t p) {
    static const char *const columns[][2] = {{"lambda", "all_lambda"},
                                             {"t", "all_t"},
                                             {"lambda_t", "all_lambda_t"},
                                             {"kernel_sums", "all_sums"}};
    static const char *const rows[][2] = {{"lambda_sum", "all_lambda_sum"},
                                          {"norm", "all_norm"},
                                          {"L", "all_L"},
                                          {"balance", "all_balance"},
                                          {"w", "all_w"}};
    Layout *layout = job->layout;
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++) {
        if (layout_has(layout, columns[i][1])) {
            layout_bind(layout, columns[i][0],
                        part_columns(layout_area(layout, columns[i][1]), p, 1));
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        if (layout_has(layout, rows[i][1])) {
            layout_bind(layout, rows[i][0], part_rows(layout_area(layout, rows[i][1]), p, 1));
        }
    }
    const Area classes = layout_area(layout, "classes");
    layout_bind(layout, "positive", part_rows(classes, job->pairs[p].classes.positive, 1));
    layout_bind(layout, "negative", part_rows(classes, job->pairs[p].classes.negative, 1));
}

/* Afterwards a pair's own symbols are known by its number, as in "score 2". */
static void lay_out_pair(const SvmJob *job, size_t p) {
    static const char *const kept[] = {"score",    "w0",       "flat",    "flat_score",
                                       "sv_count", "failures", "plain_w", "plain_w0"};
    Layout *layout = job->layout;
    const PairOfClasses classes = job->pairs[p].classes;
    bind_pair(job, p);
    Page page = page_open(
        layout, layout_printf(layout, "Pair %s", pair_name(job, p)),
        layout_printf(layout, "Class %zu against class %zu", classes.positive + 1,
                      classes.negative + 1),
        "Every row gets a score, but only the rows of these two classes must meet a condition.");
    svm_add_pair_proof(job, &page);
    layout_compile(layout);
    for (size_t i = 0; i < G_N_ELEMENTS(kept); i++) {
        if (layout_has(layout, kept[i])) {
            layout_bind(layout, layout_printf(layout, "%s %zu", kept[i], p),
                        layout_area(layout, kept[i]));
        }
    }
}

void svm_fill_by_pair(const SvmJob *job, Area area, bool across, const char *template) {
    g_auto(GStrv) parts = g_strsplit(template, "#", -1);
    for (size_t p = 0; p < job->pair_count; p++) {
        g_autofree char *formula = g_strjoinv(layout_printf(job->layout, " %zu", p), parts);
        layout_fill(job->layout, across ? part_columns(area, p, 1) : part_rows(area, p, 1),
                    formula);
    }
}

static void lay_out_votes(const SvmJob *job) {
    Layout *layout = job->layout;
    Page page = page_open(layout, "Votes", "The vote",
                          "Each pair votes for its first class if its score is 0 or more, and else "
                          "for its second. The class with the most votes wins.");
    page_numbered_table(&page, "Row ", job->svm.rows, 0);
    svm_fill_by_pair(job, svm_pair_columns(job, &page, (Item){"Score", .symbol = "all_scores"}),
                     true, "{score#[r]}");
    svm_pair_columns(job, &page,
                     (Item){"Vote", "ballots", "IF({all_scores[r,c]}>=0,{first[c]},{second[c]})",
                            .digits = DIGITS_PLAIN});
    page_columns(
        &page, (Item){.formula = "\"Votes for \"&{class_number[c]}&\": \"&{classes[c]}"},
        job->classes.count,
        (Item){NULL, "votes", "COUNTIF({ballots[r]},{class_number[c]})", .digits = DIGITS_PLAIN});
    const Area predicted =
        page_column(&page, (Item){"Predicted", "predicted",
                                  "INDEX({classes},MATCH(MAX({votes[r]}),{votes[r]},0))",
                                  ROLE_ANSWER, .digits = DIGITS_PLAIN});
    page_column(&page, (Item){"Actual", "actual", "{outcome[r]}", .digits = DIGITS_PLAIN});
    layout_emphasise(layout, predicted, EMPHASIS_WARNING, "{self[r]}<>{actual[r]}");
}

void svm_lay_out_pairs(const SvmJob *job, bool solved) {
    svm_lay_out_data(job);
    lay_out_dual(job, solved);
    for (size_t p = 0; p < job->pair_count; p++) {
        lay_out_pair(job, p);
    }
    lay_out_votes(job);
    svm_lay_out_overall_proof(job);
    layout_bind(job->layout, "L", layout_area(job->layout, "total_L"));
}
