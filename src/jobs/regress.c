/* The `regress` command: reads its options, fits, and has the workbook and the report made. */
#include "base/system/memory.h"
#include "jobs/learning.h"
#include "optim/linalg/blas.h"

#include "base/system/limits.h"
#include "learn/regress/regress_job.h"
#include "learn/steps.h"

static const OptionSpec OPTIONS[] = {
    {"target", "COLUMN", .help = "the column to predict; required"},
    {"features", "A,B", .help = "the columns to learn from (default: all with numbers)"},
    {"method", "exact|gd", .help = "gd is gradient descent", .fallback = "exact"},
    {"degree", "N", .help = "add the features' powers up to this one", .fallback = "1"},
    {"interactions", NULL, .help = "add the product of each pair of features"},
    {"no-intercept", NULL, .help = "fit through the origin"},
    {"standardize", NULL, .help = "let gd work on terms of mean 0 and deviation 1"},
    {"rate", "X", .help = "the step size of gd (default: one that converges)"},
    {"iterations", "N", .help = "the steps of gd " STEPS_DEFAULT_HELP},
    {"start", "X", .help = "where each parameter of gd starts", .fallback = "0"},
    {"keep-diverged", NULL, .help = STEPS_KEEP_HELP},
    {0},
};

static void job_clear(RegressJob *job) {
    sample_clear(&job->sample);
    g_clear_pointer(&job->term_names, g_ptr_array_unref);
    g_clear_pointer(&job->products, g_array_unref);
    folds_clear(&job->validation.folds);
    g_free(job->validation.thetas);
    g_free(job->used);
    g_free(job->x);
    scaling_clear(&job->scaling);
    linear_fit_clear(&job->fit);
    g_free(job->descent.start);
    g_free(job->descent.theta);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RegressJob, job_clear)

static bool read_settings(RegressJob *job, const Options *options, GError **error) {
    static const char *const methods[] = {"exact", "gd", NULL};
    static const char *const descent_options[] = {"rate", "iterations", "start", "keep-diverged"};
    int method = 0;
    int64_t degree = 0;
    if (!options_choice(options, "method", methods, &method, error) ||
        !options_integer(options, "degree", 1, LIMIT_DEGREE, &degree, error)) {
        return false;
    }
    job->descends = method == 1;
    job->degree = (size_t)degree;
    job->offset = !options_flag(options, "no-intercept");
    job->standardize = options_flag(options, "standardize");
    for (size_t i = 0; i < G_N_ELEMENTS(descent_options); i++) {
        if (!job->descends && options_has(options, descent_options[i])) {
            return fail(error, FAILURE_USAGE, "--%s needs --method gd", descent_options[i]);
        }
    }
    return true;
}

static bool read_data(RegressJob *job, const Table *table, const Options *options, Report *report,
                      GError **error) {
    if (!options_has(options, "target")) {
        return fail(error, FAILURE_USAGE, "name the column to predict, such as --target %s",
                    table_name(table, table_columns(table) - 1));
    }
    if (!sample_choose(&job->sample, table, options, "target", report, error)) {
        return false;
    }
    job->y = table_numbers(job->sample.table, job->sample.outcome, error);
    return job->y && regress_list_terms(job, options_flag(options, "interactions"), error) &&
           folds_assign(&job->validation.folds, job->sample.table, options, NULL, 0, error);
}

static void choose_terms(RegressJob *job) {
    job->used = g_new(size_t, job->term_count);
    for (size_t term = 0; term < job->term_count; term++) {
        if (job->descends || !job->fit.collinear[job->offset + term]) {
            job->used[job->used_count++] = term;
        }
    }
}

static void expand_terms(RegressJob *job) {
    const Sample *sample = &job->sample;
    const size_t count = job->used_count;
    job->x = g_new(double, sample->rows *count);
    g_autofree double *room = g_new(double, sample->rows);
    for (size_t j = 0; j < count; j++) {
        const double *values = regress_term_values(job, job->used[j], room);
        for (size_t row = 0; row < sample->rows; row++) {
            job->x[row * count + j] = values[row];
        }
    }
    /* An exact fit is the same on any scale, so only descent needs scaled terms. */
    const bool scale = job->standardize && job->descends;
    job->scaling = scaling_measure(job->x, sample->rows, count, scale && job->offset, scale);
    scaling_apply(&job->scaling, job->x, sample->rows);
}

static bool fit_exactly(RegressJob *job, bool needs_terms, GError **error) {
    const Sample *sample = &job->sample;
    const Regression plain = {sample->rows,
                              sample->features.count,
                              sample->x,
                              job->y,
                              job->degree,
                              job->offset,
                              (const FeaturePair *)(void *)job->products->data,
                              job->products->len};
    if (!linear_fit(&plain, &job->fit, error)) {
        g_prefix_error(error, "%s: ", table_source(sample->table));
        return false;
    }
    choose_terms(job);
    if (job->fit.rank <= job->offset) {
        return fail(error, FAILURE_CONTENT, "%s: no feature varies, so there is nothing to fit",
                    table_source(sample->table));
    }
    if (needs_terms) {
        /* The terms, and a scaled copy while their condition is measured. */
        if (!memory_check(2 * sample->rows * job->used_count * sizeof(double), "the terms",
                          error)) {
            return false;
        }
        expand_terms(job);
    }
    /* The exact fit, in the units in which descent works. */
    double *coefficients = job->fit.coefficients;
    for (size_t j = 0; job->scaling.scale && j < job->used_count; j++) {
        coefficients[0] += coefficients[job->offset + j] * job->scaling.means[j];
        coefficients[job->offset + j] *= job->scaling.spreads[j];
    }
    return true;
}

static Document *make_workbook(const RegressJob *job, const Options *options, Monitor *monitor,
                               GError **error) {
    enum { TERM_COPIES = 2, ROW_CELLS = 12 };
    const size_t columns = TERM_COPIES * job->term_count + ROW_CELLS;
    g_autoptr(Layout) layout = layout_new();
    if (!check_workbook_memory(job->sample.rows * columns, error) ||
        !regress_lay_out(job, layout, monitor, error)) {
        return NULL;
    }
    learning_record(&REGRESS_JOB, layout, &job->sample, options);
    return layout_finish(layout, monitor, error);
}

static Report *run_regress(const JobCall *call, GError **error) {
    const Table *table = call->table;
    Monitor *monitor = call->monitor;
    Document **workbook = call->workbook;
    g_autoptr(Report) report = report_new();
    g_autoptr(Options) options = learning_options(&REGRESS_JOB, call, report);
    g_auto(RegressJob) job = {0};
    job.descent.keep_diverged = workbook && options_flag(options, "keep-diverged");
    report_set_status(report, "optimal");
    if (!read_settings(&job, options, error) || !read_data(&job, table, options, report, error) ||
        (workbook && !check_sheet_room(job.sample.rows, job.term_count, error)) ||
        ((workbook || job.descends) && !blas_check(error)) ||
        !fit_exactly(&job, job.descends || job.validation.folds.count || workbook, error) ||
        (job.validation.folds.count && !regress_validate(&job, monitor, error)) ||
        (job.descends && !regress_descend(&job, options, monitor, error))) {
        return NULL;
    }
    regress_report(&job, report);
    if (job.validation.folds.count && !regress_diverges(&job)) {
        regress_report_validation(&job, report);
    }
    if (workbook && report_verdict(report) != VERDICT_NO_ANSWER) {
        *workbook = make_workbook(&job, options, monitor, error);
        if (!*workbook) {
            return NULL;
        }
    }
    return g_steal_pointer(&report);
}

const JobSpec REGRESS_JOB = {
    .name = "regress",
    .operands = {"DATA"},
    .summary = "Fit a line by least squares, exactly or by gradient descent",
    .details = DATA_DETAILS "\nA workbook that regress wrote is made anew, with its own settings.",
    .examples = "regress samples/boston.csv --target medv -o boston.xlsx\n"
                "regress samples/boston.csv --target medv --features rm --method gd",
    .options = {OPTIONS, LEARNING_OPTIONS, DATA_OPTIONS},
    .output = "write a workbook that shows every step as formulas",
    .run = run_regress,
};
