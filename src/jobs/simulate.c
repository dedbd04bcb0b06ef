/* The `simulate` command. */
#include "jobs/job.h"

#include "base/system/limits.h"
#include "base/system/memory.h"
#include "sheet/recalc/calculate.h"
#include "solver/simulate/simulation_book.h"
#include "solver/simulate/simulation_report.h"

enum { PERCENT = 100, MOST_PERCENTILES = 200 };
static const int64_t LAST_FIRST_TRIAL = 1000000000000000;

static const OptionSpec OPTIONS[] = {
    {"get", "RANGE", .help = "the cells to sum up", .repeatable = true},
    {"trials", "N", .help = "how many times to draw", .fallback = "10000"},
    {"percentiles", "P,P", .help = "those to give", .fallback = "1,5,10,25,50,75,90,95,99"},
    {"csv", NULL, .help = "print each trial as a line of CSV, and no summary"},
    {"first-trial", "N", .help = "where to start, for a run in pieces", .fallback = "1"},
    {"recalculate", NULL, .help = "calculate every trial in the cells, which is slower"},
    {0},
};

static gint rising(gconstpointer a, gconstpointer b) {
    const double first = *(const double *)a;
    const double second = *(const double *)b;
    return (first > second) - (first < second);
}

static bool read_percents(const Options *options, Simulation *simulation, GArray *percents,
                          GError **error) {
    g_auto(GStrv) texts = options_list(options, "percentiles");
    if (g_strv_length(texts) > MOST_PERCENTILES) {
        return fail(error, FAILURE_USAGE, "--percentiles takes at most %d", MOST_PERCENTILES);
    }
    for (char **text = texts; *text; text++) {
        double percent = 0;
        if (g_str_has_suffix(*text, "%")) {
            (*text)[strlen(*text) - 1] = '\0';
        }
        if (!option_parse_number("percentiles", *text, &percent, error)) {
            return false;
        }
        if (percent < 0 || percent > PERCENT) {
            return fail(error, FAILURE_USAGE, "--percentiles run from 0 to 100, unlike %s", *text);
        }
        g_array_append_val(percents, percent);
        simulation_add_share(simulation, percent / PERCENT);
    }
    g_array_sort(percents, rising);
    return true;
}

static bool read_outputs(const JobCall *call, Simulation *simulation, GError **error) {
    const char *text = NULL;
    for (size_t i = 0; (text = options_nth(call->options, "get", i)); i++) {
        Area area = {0};
        if (!book_find_area(simulation->book, text, call->sheet, &area, error) ||
            !simulation_add_outputs(simulation, area, text, error)) {
            return false;
        }
    }
    for (size_t k = 0; k < simulation->outputs; k++) {
        SimulatedCell *output = simulation_cell(simulation, k);
        output->is_date =
            document_style_is_date(call->document, book_cell(simulation->book, output->cell).style);
    }
    return simulation->outputs > 0 ||
           fail(error, FAILURE_USAGE, "simulate needs --get, with the cells to sum up");
}

static Simulation *plan(const JobCall *call, GArray *percents, GError **error) {
    Book *book = document_book(call->document);
    int64_t trials = 0;
    int64_t first = 0;
    if (!options_integer(call->options, "trials", 1, LIMIT_TRIALS, &trials, error) ||
        !options_integer(call->options, "first-trial", 1, LAST_FIRST_TRIAL, &first, error) ||
        !book_calculate_or_fail(book, call->monitor, error)) {
        return NULL;
    }
    g_autoptr(Simulation) simulation = simulation_new(book, (uint64_t)first, (size_t)trials);
    simulation->recalculate = options_flag(call->options, "recalculate");
    const bool sound = read_percents(call->options, simulation, percents, error) &&
                       read_outputs(call, simulation, error) && simulation_plan(simulation, error);
    return sound ? g_steal_pointer(&simulation) : NULL;
}

/* Stale cells are a finding only if an output depends on one. */
static void note_outdated(Report *report, const Document *document, Simulation *simulation) {
    g_autoptr(Outdated) outdated = document_outdated(document);
    for (size_t k = 0; !simulation->warning && k < simulation->outputs; k++) {
        simulation->warning =
            g_strdup(outdated_behind(outdated, area_of_cell(simulation_cell(simulation, k)->cell)));
    }
    outdated_report(outdated, report);
    if (simulation->warning) {
        report_note(report, "The figures rest on a value that may be wrong: %s.",
                    simulation->warning);
        report_set_verdict(report, VERDICT_FINDINGS);
    }
}

static Report *run_simulate(const JobCall *call, GError **error) {
    enum { BYTES_PER_OUTPUT = 4000, BYTES_PER_FIGURE = 300 }; /* in the JSON and the summary */
    g_autoptr(GArray) percents = g_array_new(false, false, sizeof(double));
    g_autoptr(Simulation) simulation = plan(call, percents, error);
    const size_t asked = simulation ? simulation->trials : 0;
    const bool as_csv = options_flag(call->options, "csv");
    g_autoptr(Report) report = report_new();
    if (!simulation || !simulation_run(simulation, call->monitor, error) ||
        (as_csv && !report_trials(report, simulation, error))) {
        return NULL;
    }
    if (simulation->trials < asked) {
        report_note(report, "stopped after %zu of the %zu trials", simulation->trials, asked);
    }
    if (!memory_check(simulation->outputs * (BYTES_PER_OUTPUT + percents->len * BYTES_PER_FIGURE),
                      "the figures", error)) {
        return NULL;
    }
    simulation_sum_up(simulation);
    note_outdated(report, call->document, simulation);
    report_simulation_results(report, simulation, percents);
    if (!as_csv) {
        report_simulation_summary(report, simulation, percents);
    }
    if (call->workbook && report_verdict(report) != VERDICT_NO_ANSWER &&
        !(*call->workbook = simulation_book(simulation, percents, error))) {
        return NULL;
    }
    return g_steal_pointer(&report);
}

const JobSpec SIMULATE_JOB = {
    .name = "simulate",
    .operands = {"BOOK"},
    .summary = "Draw the random functions many times, and sum up the results",
    .details = "Each trial draws RAND, RANDBETWEEN and RANDARRAY afresh, so any distribution is a\n"
               "formula. The same seed gives the same result. Ctrl-C keeps the trials so far.",
    .examples = "simulate bakery.xlsx --get B5 -o risk.xlsx\n"
                "simulate plan.xlsx --set 'B2==NORM.INV(RAND(),200,50)' --get B9",
    .options = {OPTIONS, EDIT_OPTIONS},
    .output = "write a new workbook with the figures and charts",
    .survives_interrupt = true,
    .run = run_simulate,
};
