/* The first sheet of a workbook for several classes, and the vote on its new point. */
#include "learn/saved.h"
#include "learn/svm/confusion.h"
#include "learn/svm/svm_job.h"

static void add_headline(const SvmJob *job, Page *page) {
    page_prose(page,
               (Item){.label = layout_printf(job->layout, "%zu classes: %zu boundaries and a vote",
                                             job->classes.count, job->pair_count),
                      .role = ROLE_HEADLINE});
    svm_add_banner(page, "IF(COUNT({margins_of})<ROWS({margins_of}),\"NO BOUNDARY for a pair: its "
                         "w is 0 to rounding error, so it always votes alike.\",\"OK: every check "
                         "on the sheet Proof holds, so each boundary is the best.\")");
    page->row++;
}

static void add_pairs(const SvmJob *job, Page *page) {
    const bool linear = svm_is_linear(job);
    page_heading(page, "The pairs",
                 "Each is an SVM of two classes, and the first is its positive class.");
    svm_pair_table(job, page);
    const Area margins = page_column(
        page, (Item){"Margin, 1/|w|", "margins_of", .role = ROLE_ANSWER, .name = SAVED_MARGIN});
    for (size_t p = 0; p < job->pair_count; p++) {
        layout_fill_cell(job->layout, margins, p,
                         "IF(OR({flat %zu},{all_norm[%zu]}<=0),\"–\",1/SQRT({all_norm[%zu]}))", p,
                         p, p);
    }
    svm_fill_by_pair(job, page_column(page, (Item){"Support vectors", .digits = DIGITS_PLAIN}),
                     false, "MAX({sv_count#})");
    svm_fill_by_pair(job, page_column(page, (Item){"w₀", .symbol = "intercepts"}), false,
                     linear ? "{plain_w0#}" : "{w0#}");
}

static void lay_out_weights(const SvmJob *job) {
    const size_t count = job->svm.features;
    Page page = page_open(job->layout, "Weights", "The weights of each pair",
                          "First in the data's own units; then times each feature's standard "
                          "deviation, so that they can be compared.");
    svm_pair_table(job, &page);
    svm_fill_by_pair(
        job,
        page_columns(&page, (Item){.formula = "{names[,c]}"}, count, (Item){.symbol = "weights"}),
        false, "IF({flat#},0,{plain_w#[,c]})");
    page_columns(&page, (Item){.formula = "{names[,c]}&\", standardized\""}, count,
                 (Item){.formula = "{weights[r,c]}*STDEVP({data[,c]})"});
}

static void add_coupling(const SvmJob *job, Page *page) {
    Layout *layout = job->layout;
    const size_t count = job->classes.count;
    const Item headers = {.formula = "{classes[c]}"};
    page_heading(page, "Each class against each other",
                 "r: the probability of the row's class, if it is that or the column's.");
    page_table(page, (Item){"r", .formula = "{classes[r]}"}, count, 0);
    page_columns(
        page, headers, count,
        (Item){NULL, "duels",
               "SUMPRODUCT(({first}={class_number[r]})*({second}={class_number[c]})*{new_pair_p}+({"
               "second}={class_number[r]})*({first}={class_number[c]})*(1-{new_pair_p}))",
               .digits = DIGITS_SHARED});
    page_heading(
        page, "The probabilities that fit those best",
        "They solve (Q + 1) p = 1, and are then scaled to add up to 1, as by Wu, Lin and Weng.");
    page_table(page, (Item){"Q + 1", .formula = "{classes[r]}"}, count, 0);
    page_columns(page, headers, count,
                 (Item){NULL, "coupling",
                        "1+IF({class_number[r]}={class_number[c]},SUMSQ({duels[,r]}),-{duels[r,c]}*"
                        "{duels[c,r]})",
                        .digits = DIGITS_SHARED});
    const Area solution = page_column(page, (Item){"p, unscaled", .symbol = "coupled"});
    layout_fill_array(layout, solution, "MMULT(MINVERSE({coupling}),{class_number}*0+1)");
}

static void lay_out_new_vote(const SvmJob *job) {
    Layout *layout = job->layout;
    Page page = svm_open_new_point(job);
    page_heading(&page, "Its scores", "Each pair votes by the sign of its score.");
    svm_pair_table(job, &page);
    const Area scores = page_column(&page, (Item){"Score", .symbol = "new_scores"});
    for (size_t p = 0; p < job->pair_count; p++) {
        const char *sum = svm_is_linear(job)
                              ? layout_printf(layout, "SUMPRODUCT({all_w[%zu]},{new_x})", p)
                              : layout_printf(layout, "SUMPRODUCT({all_lambda_t[,%zu]},%s)", p,
                                              svm_kernel_column(job, "{new_x}"));
        layout_fill_cell(layout, scores, p, "IF({flat %zu},{flat_score %zu},ROUND(%s+{w0 %zu},12))",
                         p, p, sum, p);
    }
    page_column(&page,
                (Item){"Vote", "new_ballots", "IF({new_scores[r]}>=0,{first[r]},{second[r]})",
                       .digits = DIGITS_PLAIN});
    if (job->sigmoids) {
        const char *least = layout_printf(layout, "%s", brief(PLATT_LEAST).text);
        page_column(&page, (Item){"Chance of the first", "new_pair_p",
                                  .formula = layout_printf(
                                      layout, "MEDIAN(%s,1-%s,%s)", least, least,
                                      svm_probability(layout, "{new_scores[r]}", "r"))});
        add_coupling(job, &page);
    }
}

static void add_trial(const SvmJob *job, Page *page) {
    page_heading(page, "Try a new point", "Type in the yellow cells, and read its class.");
    sample_add_inputs(page, &job->sample);
    page_pair(page, (Item){"Predicted class", "new_class",
                           "INDEX({classes},MATCH(MAX({new_votes}),{new_votes},0))", ROLE_ANSWER,
                           DIGITS_PLAIN, .name = "new_prediction"});
    page->row++;
    page_table(page, (Item){"Class", .formula = "{classes[r]}"}, job->classes.count, 0);
    page_column(page, (Item){"Votes", "new_votes", "COUNTIF({new_ballots},{class_number[r]})",
                             .digits = DIGITS_PLAIN});
    if (job->sigmoids) {
        page_column(page, (Item){"Probability",
                                 .formula = svm_if_current(job->layout,
                                                           "MAX(0,{coupled[r]})/SUM({coupled})"),
                                 .digits = DIGITS_PROBABILITY});
    }
}

void svm_lay_out_pairs_result(const SvmJob *job, Page *front) {
    add_headline(job, front);
    svm_add_fit(job, front);
    add_pairs(job, front);
    confusion_lay_out(front, "{actual}", "{predicted}");
    add_trial(job, front);
    page_heading(
        front, "How it is worked out",
        layout_printf(job->layout,
                      "Read the sheets in order: Data, Dual, %sone for each pair, Votes, Proof.",
                      svm_gathers_support(job) ? "Support, " : ""));
    if (svm_is_linear(job)) {
        lay_out_weights(job);
    }
    lay_out_new_vote(job);
}
