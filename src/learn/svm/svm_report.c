/* What the `svm` command tells: the results for programs and the summary for people. */
#include "learn/equation.h"
#include "learn/saved.h"
#include "learn/svm/svm_job.h"
#include "optim/linalg/vector.h"

#include <float.h>

enum {
    LISTED_ROWS = 12,
    LISTED_WEIGHTS = 40,
    FEWEST_DECIMALS = 2,
    FEWEST_DIGITS = 2,
    GAP_DIGITS = 2,
    INDENT = 2
};

/* How far rounding may move a score: in the line, which is for reading; in the equation for
 * working scores out; and in the table. */
static const double LINE_ERROR = 0.5;
static const double LINE_SHARE = 0.1; /* of the scores' range */
static const double SCORE_ERROR = 1e-3;
static const double TABLE_ERROR = 1e-4;
static const double TIED_SCORE = 1e-9;

static double largest_value(const SvmJob *job, size_t feature) {
    return vector_size(job->sample.features.values[feature], job->svm.rows);
}

static bool line_holds(const SvmJob *job, const double *weights, double intercept,
                       const int *decimals, double error) {
    const size_t count = job->svm.features;
    double rounded[EQUATION_MOST_TERMS + 1];
    for (size_t j = 0; j <= count; j++) {
        rounded[j] = equation_round(j < count ? weights[j] : intercept, decimals[j]);
    }
    double low = INFINITY;
    double high = -INFINITY;
    double worst = 0;
    for (size_t row = 0; row < job->svm.rows; row++) {
        double score = intercept;
        double shown = rounded[count];
        for (size_t j = 0; j < count; j++) {
            score += weights[j] * job->sample.features.values[j][row];
            shown += rounded[j] * job->sample.features.values[j][row];
        }
        if (fabs(score) > TIED_SCORE && score * shown <= 0) {
            return false;
        }
        low = fmin(low, score);
        high = fmax(high, score);
        worst = fmax(worst, fabs(shown - score));
    }
    return worst <= fmin(error, LINE_SHARE * (high - low) + TIED_SCORE);
}

static void add_decimals(const SvmJob *job, const double *weights, double intercept, double error,
                         int *decimals) {
    for (int more = 0; more < DBL_DIG && !line_holds(job, weights, intercept, decimals, error);
         more++) {
        for (size_t j = 0; j <= job->svm.features; j++) {
            decimals[j]++;
        }
    }
}

void svm_line_decimals(const SvmJob *job, const double *weights, double intercept, int *decimals) {
    const size_t count = job->svm.features;
    for (size_t j = 0; j < count; j++) {
        const int needed = equation_decimals(fmax(largest_value(job, j), 1), LINE_ERROR);
        decimals[j] = MAX(FEWEST_DECIMALS, equation_widen(needed, weights[j], FEWEST_DIGITS));
    }
    decimals[count] = FEWEST_DECIMALS;
    add_decimals(job, weights, intercept, LINE_ERROR, decimals);
}

static void append_kind(const SvmJob *job, GString *out) {
    static const char *const kinds[] = {"Linear", "Polynomial", "RBF"};
    const Kernel kernel = job->svm.kernel;
    g_string_append_printf(out, "%s SVM", kinds[kernel.kind]);
    if (kernel.kind == KERNEL_POLYNOMIAL) {
        g_string_append_printf(out, ", degree %d", kernel.degree);
    }
    if (kernel.kind != KERNEL_LINEAR) {
        g_string_append_printf(out, ", γ = %s", brief(kernel.gamma).text);
    }
    if (svm_is_soft(job)) {
        g_string_append_printf(out, ", C = %s", brief(job->svm.cost).text);
    } else {
        g_string_append(out, ", hard margin");
    }
    g_string_append(out, job->scaling.scale ? ", standardized\n" : "\n");
}

static char *describe_classes(const SvmJob *job) {
    const Classes *classes = &job->classes;
    GString *text = g_string_new(sample_outcome_name(&job->sample));
    if (!svm_has_several(job)) {
        g_string_append_printf(text, "; positive is %s (%zu of %zu rows), negative is %s",
                               classes->names[0], classes->sizes[0], job->svm.rows,
                               classes->names[1]);
    }
    for (size_t k = 0; svm_has_several(job) && k < classes->count; k++) {
        g_string_append_printf(text, "%s%s (%zu%s)", k ? ", " : "; ", classes->names[k],
                               classes->sizes[k], k ? "" : " rows");
    }
    return g_string_free(text, FALSE);
}

static void report_class_weights(const SvmJob *job, Report *report) {
    GString *out = report_summary(report);
    report_set_numbers(report, "class_weights", job->weights, job->classes.count);
    for (size_t k = 0; k < job->classes.count; k++) {
        g_string_append(out, k ? ", " : "Class weights:    ");
        append_printable(out, job->classes.names[k]);
        g_string_append_printf(out, " %s", brief(job->weights[k]).text);
    }
    g_string_append_c(out, '\n');
}

static void report_setting(const SvmJob *job, Report *report) {
    const Classes *classes = &job->classes;
    report_set_texts(report, "classes", (const char *const *)classes->names, classes->count);
    if (!svm_has_several(job)) {
        report_set_text(report, "positive", classes->names[0]);
        report_set_text(report, "negative", classes->names[1]);
    }
    report_set_text(report, "kernel", KERNEL_NAMES[job->svm.kernel.kind]);
    report_set_number(report, "C", job->svm.cost);
    if (!svm_is_linear(job)) {
        report_set_number(report, "gamma", job->svm.kernel.gamma);
    }
    if (job->svm.kernel.kind == KERNEL_POLYNOMIAL) {
        report_set_number(report, "degree", job->svm.kernel.degree);
    }
    GString *out = report_summary(report);
    append_kind(job, out);
    g_string_append(out, "Features:         ");
    sample_append_names(&job->sample, out);
    g_autofree char *label = describe_classes(job);
    g_string_append(out, "\nLabel:            ");
    append_printable(out, label);
    g_string_append_c(out, '\n');
    if (svm_is_weighted(job)) {
        report_class_weights(job, report);
    }
}

/* "1, 9 and 11", with only the first of a long list. The caller frees it. */
static char *list_rows(const double *rows, size_t count, size_t most) {
    GString *out = g_string_new(NULL);
    const size_t shown = MIN(count, most);
    for (size_t i = 0; i < shown; i++) {
        const char *joint = i + 1 == count ? " and " : ", ";
        g_string_append_printf(out, "%s%zu", i ? joint : "", (size_t)rows[i]);
    }
    if (shown < count) {
        g_string_append_printf(out, " and %zu more", count - shown);
    }
    return g_string_free(out, FALSE);
}

static void report_conflicts(const SvmJob *job, const PairSvm *pair, Report *report) {
    const SvmResult *result = &pair->result;
    g_autofree double *rows = g_new(double, result->conflict_count + 1);
    for (size_t i = 0; i < result->conflict_count; i++) {
        rows[i] = (double)pair->rows[result->conflicts[i]] + 1;
    }
    report_set_numbers(report, "conflicts", rows, result->conflict_count);
    g_autofree char *list = list_rows(rows, result->conflict_count, LISTED_WEIGHTS);
    char *const *names = job->classes.names;
    g_autofree char *which =
        svm_has_several(job) ? g_strdup_printf(" \"%s\" and \"%s\"", names[pair->classes.positive],
                                               names[pair->classes.negative])
                             : g_strdup("");
    const char *flat = job->svm.features == 2 ? "line" : "flat boundary";
    report_no_answer(report, outcome_name(result->outcome),
                     "no %s separates the classes%s: data rows %s conflict. Allow some rows on the "
                     "wrong side with a soft margin, such as --C 1",
                     svm_is_linear(job) ? flat : "boundary of this kernel", which, list);
}

static void append_sum(const SvmJob *job, const double *weights, double intercept,
                       const int *decimals, GString *out) {
    const size_t count = job->svm.features;
    const char *const *names = job->sample.features.names;
    g_autoptr(GString) sum = g_string_new(NULL);
    for (size_t j = 0; j < count; j++) {
        g_autofree char *factor =
            count == 2 ? g_strdup(j ? "y" : "x") : g_strconcat("·", names[j], NULL);
        equation_add_text(sum, weights[j], decimals[j], factor);
    }
    equation_add_text(sum, intercept, decimals[count], "");
    g_string_append(out, sum->str);
}

static void append_line(const SvmJob *job, const double *weights, double intercept, GString *out) {
    int decimals[EQUATION_MOST_TERMS + 1];
    svm_line_decimals(job, weights, intercept, decimals);
    g_string_append_printf(out, "%-18s", job->svm.features == 2 ? "Line:" : "Boundary:");
    append_sum(job, weights, intercept, decimals, out);
    g_string_append(out, " = 0\n");
    if (!line_holds(job, weights, intercept, decimals, SCORE_ERROR)) {
        add_decimals(job, weights, intercept, SCORE_ERROR, decimals);
        g_string_append(out, "Score:            ");
        append_sum(job, weights, intercept, decimals, out);
        g_string_append_c(out, '\n');
    }
}

static void append_weights(const SvmJob *job, const double *weights, double intercept,
                           GString *out) {
    const size_t count = job->svm.features;
    const bool both = job->scaling.scale;
    const SvmResult *scaled = &job->pairs[0].result;
    TextTable *columns = text_table_new(both ? "lrr" : "lr");
    if (both) {
        text_table_add_all(columns, "", "weight", "standardized", NULL);
    }
    for (size_t j = 0; j < MIN(count, LISTED_WEIGHTS); j++) {
        const char *letter = count != 2 ? "" : (j ? "y: " : "x: ");
        g_autofree char *name = g_strconcat(letter, job->sample.features.names[j], NULL);
        const int decimals = equation_decimals(largest_value(job, j), TABLE_ERROR);
        text_table_add_all(columns, name, equation_brief(weights[j], decimals).text,
                           both ? brief(scaled->weights[j]).text : NULL, NULL);
    }
    if (count > LISTED_WEIGHTS) {
        text_table_add_all(columns, "(the JSON has the rest)", "", both ? "" : NULL, NULL);
    }
    text_table_add_all(columns, "intercept",
                       equation_brief(intercept, equation_decimals(1, TABLE_ERROR)).text,
                       both ? brief(scaled->intercept).text : NULL, NULL);
    text_table_finish(columns, out, INDENT);
}

static void report_boundary(const SvmJob *job, const SvmResult *result, Report *report) {
    if (!result->weights) {
        report_set_json(report, "weights", json_null());
        report_set_number(report, "intercept", result->intercept);
        report_line(report, "Intercept:        %s", brief(result->intercept).text);
        return;
    }
    const size_t count = job->svm.features;
    g_autofree double *weights = g_memdup2(result->weights, count * sizeof(double));
    const double intercept = scaling_restore(&job->scaling, weights, result->intercept);
    report_set_numbers(report, "weights", weights, count);
    report_set_number(report, "intercept", intercept);
    if (job->scaling.scale) {
        report_set_numbers(report, "standardized_weights", result->weights, count);
        report_set_number(report, "standardized_intercept", result->intercept);
    }
    if (result->norm_squared == 0) {
        return;
    }
    if (count <= EQUATION_MOST_TERMS) {
        append_line(job, weights, intercept, report_summary(report));
    } else {
        report_line(report, "Weights:");
    }
    append_weights(job, weights, intercept, report_summary(report));
}

static void report_rows(const SvmJob *job, const SvmResult *result, Report *report) {
    g_autofree double *vectors = g_new(double, job->svm.rows);
    size_t count = 0;
    size_t wrong = 0;
    size_t positives = 0;
    for (size_t row = 0; row < job->svm.rows; row++) {
        if (result->multipliers[row] > 0) {
            vectors[count++] = (double)row + 1;
        }
        positives += result->scores[row] >= 0;
        wrong += (result->scores[row] >= 0) != (job->pairs[0].labels[row] > 0);
    }
    report_set_number(report, "misclassified", (double)wrong);
    report_set_numbers(report, "multipliers", result->multipliers, job->svm.rows);
    report_set_numbers(report, "support_vectors", vectors, count);
    g_autofree char *list = list_rows(vectors, count, LISTED_ROWS);
    report_line(report, "Support vectors:  rows %s", list);
    if (svm_is_soft(job)) {
        report_line(report, "Misclassified:    %zu of %zu rows", wrong, job->svm.rows);
    }
    if (positives == 0 || positives == job->svm.rows) {
        report_note(report, "%s, so every row gets the class \"%s\"; try %s",
                    result->norm_squared == 0 ? "there is no boundary: w is 0"
                                              : "the boundary passes outside the data",
                    job->classes.names[positives == 0],
                    result->norm_squared == 0 ? "another --kernel or other features"
                                              : "a larger --C, or --class-weight balanced");
    }
}

/* What no K(x, x') exceeds. */
static double largest_kernel(const Svm *svm) {
    const double largest = vector_size(svm->x, svm->rows * svm->features);
    const double dot = (double)svm->features * largest * largest;
    if (svm->kernel.kind == KERNEL_POLYNOMIAL) {
        return pow(svm->kernel.gamma * dot + 1, svm->kernel.degree);
    }
    return svm->kernel.kind == KERNEL_LINEAR ? dot : 1;
}

typedef struct ScoreRange {
    double low, high;
} ScoreRange;

static ScoreRange score_range(const Svm *svm, const SvmResult *result) {
    ScoreRange range = {INFINITY, -INFINITY};
    for (size_t row = 0; row < svm->rows; row++) {
        range.low = fmin(range.low, result->scores[row]);
        range.high = fmax(range.high, result->scores[row]);
    }
    return range;
}

/* Each weight is held against its own terms, so that a large feature can't hide a small one's. */
static bool has_real_weight(const Svm *svm, const SvmResult *result, double total) {
    for (size_t j = 0; result->weights && j < svm->features; j++) {
        double largest = 0;
        for (size_t row = 0; row < svm->rows; row++) {
            largest = fmax(largest, fabs(svm->x[row * svm->features + j]));
        }
        if (fabs(result->weights[j]) > SVM_FLAT_SHARE * total * largest) {
            return true;
        }
    }
    return false;
}

bool svm_is_flat(const Svm *svm, const SvmResult *result) {
    double total = 0;
    for (size_t row = 0; row < svm->rows; row++) {
        total += result->multipliers[row];
    }
    const ScoreRange range = score_range(svm, result);
    return !has_real_weight(svm, result, total) &&
           range.high - range.low <=
               fmin(SVM_FLAT_RANGE, SVM_FLAT_SHARE * total * largest_kernel(svm));
}

void svm_flatten(const Svm *svm, SvmResult *result) {
    if (!svm_is_flat(svm, result)) {
        return;
    }
    const ScoreRange range = score_range(svm, result);
    result->norm_squared = 0;
    result->intercept = range.low <= 0 && range.high >= 0 ? 0 : (range.low + range.high) / 2;
    vector_fill(result->scores, result->intercept, svm->rows);
    if (result->weights) {
        vector_fill(result->weights, 0, svm->features);
    }
}

void svm_report_status(Outcome outcome, double objective, double gap, Report *report) {
    report_set_status(report, outcome_name(outcome));
    report_line(report, "Status:           %s; L = %s, duality gap %s", outcome_name(outcome),
                brief(objective).text, brief_digits(gap, GAP_DIGITS).text);
    if (outcome != OUTCOME_OPTIMAL) {
        report_note(report, "the solver stopped short of the optimum; --standardize or a smaller "
                            "--C makes the problem easier");
    }
}

static void report_two_classes(const SvmJob *job, Report *report) {
    SvmResult *result = &job->pairs[0].result;
    svm_flatten(&job->svm, result);
    const double margin = 1 / sqrt(result->norm_squared);
    report_set_text(report, "method", result->method);
    report_set_text(report, "solved_from", job->from_cells ? "cells" : "data");
    report_set_flag(report, "boundary", isfinite(margin));
    report_set_number(report, "objective", result->objective);
    report_set_number(report, "gap", result->gap);
    report_set_number(report, "margin", margin);
    report_boundary(job, result, report);
    if (isfinite(margin)) {
        report_line(report, "Margin:           %s on each side", brief(margin).text);
    } else {
        report_line(report, "Boundary:         none; w is 0, and every row scores %s",
                    brief(result->intercept).text);
    }
    report_rows(job, result, report);
    svm_report_status(result->outcome, result->objective, result->gap, report);
    if (job->layout && job->full_table && !job->from_cells) {
        report_note(report, "the Solver model in the cells did not give this answer, so it was "
                            "solved from the data; `cellsolve solve` may not find it again, and "
                            "--standardize may help");
    }
}

void svm_report(const SvmJob *job, Report *report) {
    report_setting(job, report);
    svm_note_scales(job, report);
    const PairSvm *unsolved = svm_unsolved_pair(job);
    if (!job->solving) {
        report_line(report, "Not solved: every λ is 2. The top of the sheet Dual says how to solve "
                            "in Excel or LibreOffice; or use `cellsolve solve`.");
    } else if (unsolved && unsolved->result.outcome == OUTCOME_INFEASIBLE) {
        report_conflicts(job, unsolved, report);
    } else if (unsolved) {
        report_no_answer(report, outcome_name(unsolved->result.outcome),
                         "no boundary was found; try --standardize, or a soft margin with --C");
    } else if (svm_has_several(job)) {
        svm_report_pairs(job, report);
    } else {
        report_two_classes(job, report);
    }
    if (job->validation.predicted && !unsolved) {
        svm_report_validation(job, report);
    }
}
