/* The `descend` command: reads the formula and its start, descends, and reports. */
#include "jobs/job.h"

#include "learn/descend/derivative.h"
#include "learn/descend/descend_job.h"
#include "learn/steps.h"

#include <math.h>

static const OptionSpec OPTIONS[] = {
    {"start", "x=6,y=1", .help = "the variables and where they start; required"},
    {"rate", "X", .help = "the step size (default: one that converges)"},
    {"iterations", "N", .help = "the steps " STEPS_DEFAULT_HELP},
    {"keep-diverged", NULL, .help = STEPS_KEEP_HELP},
    {0},
};

enum { POINT_DIGITS = 10, INDENT = 2 };

static void job_clear(DescendJob *job) {
    g_clear_pointer(&job->scenario, scenario_free);
    layout_free(job->scratch);
    expression_clear(&job->expression);
    g_free((void *)job->slopes);
    g_free(job->start);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DescendJob, job_clear)

/* Reads "x=6" into the next of `names`. */
static bool read_start(DescendJob *job, const char *text, char **names, GError **error) {
    const char *number = NULL;
    g_autofree char *name = option_split("start", text, "NAME=NUMBER", &number, error);
    if (!name || !option_parse_number("start", number, &job->start[job->count], error)) {
        return false;
    }
    if (!is_variable_name(g_strstrip(name))) {
        return fail(error, FAILURE_USAGE, "--start: \"%s\" can't be a variable's name", name);
    }
    if (g_strv_contains((const char *const *)names, name)) {
        return fail(error, FAILURE_USAGE, "--start gives %s twice", name);
    }
    names[job->count++] = g_steal_pointer(&name);
    return true;
}

static bool read_formula(DescendJob *job, const char *formula, const Options *options,
                         GError **error) {
    g_auto(GStrv) starts = options_list(options, "start");
    const size_t count = g_strv_length(starts);
    if (count == 0) {
        return fail(error, FAILURE_USAGE, "say where to start, such as --start x=6");
    }
    g_auto(GStrv) names = g_new0(char *, count + 1);
    job->start = g_new(double, count);
    for (size_t i = 0; i < count; i++) {
        if (!read_start(job, starts[i], names, error)) {
            return false;
        }
    }
    if (!expression_read(&job->expression, formula, (const char *const *)names, error)) {
        return false;
    }
    job->slopes = g_new(const Node *, count);
    for (size_t i = 0; i < count; i++) {
        job->slopes[i] = expression_differentiate(&job->expression, i, error);
        if (!job->slopes[i]) {
            return false;
        }
    }
    return true;
}

static void report_formulas(const DescendJob *job, Report *report) {
    const Expression *expression = &job->expression;
    g_autofree char *formula = expression_print(expression, expression->root, NULL);
    json_t *derivatives = json_object();
    TextTable *columns = text_table_new("ll");
    text_table_add_all(columns, "Minimise", formula, NULL);
    for (size_t i = 0; i < job->count; i++) {
        g_autofree char *slope = expression_print(expression, job->slopes[i], NULL);
        g_autofree char *label = g_strconcat("∂/∂", descend_name(job, i), NULL);
        json_object_set_new(derivatives, descend_name(job, i), json_string(slope));
        text_table_add_all(columns, label, slope, NULL);
    }
    text_table_finish(columns, report_summary(report), 0);
    report_set_text(report, "formula", formula);
    report_set_json(report, "derivatives", derivatives);
    if (expression->common_logarithm) {
        report_note(report, "LOG is to base 10, as in a spreadsheet; the natural logarithm is LN");
    }
    if (expression->approximated) {
        report_note(report, "the slope of %s is taken as a central difference",
                    expression->approximated);
    }
}

static void report_divergence(const DescendJob *job, const Run *run, Report *report) {
    const double stable = run->ending == ENDING_DIVERGED ? descend_stable_rate(job, run) : NAN;
    report_set_number(report, "largest_stable_rate", stable);
    if (isnan(stable)) {
        report_no_answer(report, "diverged", "the descent finds no minimum from this start: %s",
                         run->ending == ENDING_BOTTOMLESS ? "the formula falls without end"
                                                          : "it diverges at every rate");
        return;
    }
    steps_report_divergence(report, run->rate, stable);
}

static void keep_diverged(const DescendJob *job, Run *run, size_t steps, Report *report) {
    run->steps = descend_showable_steps(job, run->rate, steps ? steps : STEPS_USUAL_DIVERGING);
    if (run->steps) {
        steps_report_kept(report, run->steps);
    } else {
        report_note(report,
                    "the first step already leads to where the formula has no value, or too "
                    "large a one, so there is no run to show");
    }
}

static void report_point(const DescendJob *job, const Run *run, Report *report) {
    const bool converged = run->ending == ENDING_CONVERGED;
    json_t *point = json_object();
    json_t *gradient = json_object();
    TextTable *columns = text_table_new("ll");
    for (size_t i = 0; i < job->count; i++) {
        json_object_set_new(point, descend_name(job, i), json_of_number(run->point[i]));
        json_object_set_new(gradient, descend_name(job, i), json_of_number(run->gradient[i]));
        text_table_add_all(columns, descend_name(job, i),
                           brief_digits(run->point[i], POINT_DIGITS).text, NULL);
    }
    text_table_add_all(columns, "value", brief_digits(run->value, POINT_DIGITS).text, NULL);
    report_set_status(report, converged ? "local" : "feasible");
    report_set_json(report, "point", point);
    report_set_number(report, "value", run->value);
    report_set_json(report, "gradient", gradient);
    steps_report(report, converged, run->steps, run->rate);
    text_table_finish(columns, report_summary(report), INDENT);
    if (run->ending == ENDING_SADDLE) {
        report_note(report,
                    "not converged to a minimum: the slope is 0 here, but points nearby are "
                    "lower; try another --start");
    } else if (!converged) {
        report_note(report,
                    "not converged after %zu steps; try more --iterations or another --rate",
                    run->steps);
    }
}

static Report *run_descend(const JobCall *call, GError **error) {
    const Options *options = call->options;
    Monitor *monitor = call->monitor;
    Document **workbook = call->workbook;
    g_auto(DescendJob) job = {.monitor = monitor};
    double rate = 0;
    size_t steps = 0;
    if (!g_utf8_validate(call->text, -1, NULL)) {
        fail(error, FAILURE_USAGE, "the formula isn't UTF-8 text");
        return NULL;
    }
    if (!steps_read_options(options, &rate, &steps, error) ||
        !read_formula(&job, call->text, options, error) || !descend_prepare(&job, error)) {
        return NULL;
    }
    Run run = descend_take(&job, rate, steps);
    G_GNUC_UNUSED g_autofree double *point = run.point;
    g_autoptr(Report) report = report_new();
    report_set_status(report, "diverged");
    report_formulas(&job, report);
    report_set_number(report, "rate", run.rate);
    if (run.ending >= ENDING_DIVERGED) {
        report_divergence(&job, &run, report);
        if (workbook && options_flag(options, "keep-diverged")) {
            keep_diverged(&job, &run, steps, report);
        }
    } else {
        report_point(&job, &run, report);
    }
    if (monitor_stopped(monitor)) {
        fail(error, FAILURE_CANCELLED, "stopped during the descent");
        return NULL;
    }
    if (workbook && report_verdict(report) != VERDICT_NO_ANSWER) {
        *workbook = descend_workbook(&job, &run, error);
        if (!*workbook) {
            return NULL;
        }
    }
    return g_steal_pointer(&report);
}

const JobSpec DESCEND_JOB = {
    .name = "descend",
    .operands = {"FORMULA"},
    .summary = "Minimise a formula by gradient descent",
    .details = "FORMULA is written as in a cell, with names for its variables.",
    .examples = "descend '(x-3)^2+5' --start x=6 --rate 0.01 -o descent.xlsx",
    .options = {OPTIONS},
    .output = "write a workbook with a row of formulas for each step",
    .run = run_descend,
};
