#include "solver/simulate/simulation_report.h"

#include "base/report/csv.h"
#include "base/system/memory.h"
#include "optim/outcome.h"
#include "solver/explain/summary.h"

#include <float.h>
#include <math.h>

enum { PERCENT = 100, INDENT = 2, SHOWN_DIGITS = 6, ROUGH_DIGITS = 3 };
enum { MOST_SIDE_BY_SIDE = 4, MOST_SHOWN_SOURCES = 10, MOST_NOTES = 5, FIELD_BYTES = 25 };

bool report_trials(Report *report, const Simulation *simulation, GError **error) {
    /* The text may double its room as it grows. */
    if (!memory_check(simulation->trials * (simulation->outputs + 1) * 2 * FIELD_BYTES,
                      "a line for each trial", error)) {
        return false;
    }
    GString *out = report_summary(report);
    g_string_append(out, "trial");
    for (size_t k = 0; k < simulation->outputs; k++) {
        csv_append_text(g_string_append_c(out, ','), simulation_cell(simulation, k)->name);
    }
    for (size_t trial = 0; trial < simulation->trials; trial++) {
        g_string_append_printf(out, "\n%" G_GUINT64_FORMAT, simulation->first_trial + trial);
        for (size_t k = 0; k < simulation->outputs; k++) {
            const double value = simulation_cell(simulation, k)->values[trial];
            csv_append_value(g_string_append_c(out, ','),
                             isnan(value) ? value_blank() : value_number(value + 0.0));
        }
    }
    g_string_append_c(out, '\n');
    return true;
}

static size_t errors_of(const Simulation *simulation, const SimulatedCell *output) {
    return simulation->trials - output->moments.count;
}

static json_t *json_of_influences(const Simulation *simulation, const GArray *influences) {
    json_t *list = influences ? json_array() : json_null();
    for (guint i = 0; influences && i < influences->len; i++) {
        const Influence influence = g_array_index(influences, Influence, i);
        const SimulatedCell *source = simulation_cell(simulation, influence.source);
        json_array_append_new(list,
                              json_pack("{ss ss so so}", "cell", source->name, "label",
                                        source->label, "share", json_of_number(influence.share),
                                        "correlation", json_of_number(influence.correlation)));
    }
    return list;
}

static json_t *json_of_output(const Simulation *simulation, const SimulatedCell *output,
                              const GArray *percents) {
    json_t *percentiles = json_object();
    for (guint i = 0; i < percents->len; i++) {
        const double percent = g_array_index(percents, double, i);
        json_object_set_new(
            percentiles, brief(percent).text,
            json_of_number(simulation_quantile(simulation, output, percent / PERCENT)));
    }
    g_autofree char *cell = book_describe(simulation->book, area_of_cell(output->cell));
    json_t *object = json_pack(
        "{ss ss so so so so so so sI ss? so}", "cell", cell, "label", output->label, "mean",
        json_of_number(output->moments.mean), "sd", json_of_number(output->moments.deviation),
        "standard_error", json_of_number(output->moments.standard_error), "min",
        json_of_number(simulation_quantile(simulation, output, 0)), "max",
        json_of_number(simulation_quantile(simulation, output, 1)), "percentiles", percentiles,
        "errors", (json_int_t)errors_of(simulation, output), "first_error", output->first_error,
        "influences", json_of_influences(simulation, output->influences));
    if (output->is_truth) {
        json_object_set_new(object, "probability", json_of_number(output->moments.mean));
    }
    return object;
}

static void note_errors(Report *report, const Simulation *simulation) {
    size_t failing = 0;
    bool any_number = false;
    for (size_t k = 0; k < simulation->outputs; k++) {
        const SimulatedCell *output = simulation_cell(simulation, k);
        any_number |= output->moments.count > 0 && (output->is_random || output->first_error);
        any_number |= output->moments.deviation > 0;
        if (output->first_error && failing++ < MOST_NOTES) {
            report_note(report,
                        "%s gave no number in %zu of the %zu trials, which its figures leave out; "
                        "the first was %s",
                        output->name, errors_of(simulation, output), simulation->trials,
                        output->first_error);
        }
    }
    if (failing > MOST_NOTES) {
        report_note(report, "and likewise %zu more outputs", failing - MOST_NOTES);
    }
    if (failing && !any_number) {
        report_no_answer(report, outcome_name(OUTCOME_NOT_FOUND), "no trial gave a number");
    }
}

static void note_ranking(Report *report, const Simulation *simulation) {
    size_t ranked = 0;
    size_t fixed = 0;
    const char *first_fixed = NULL;
    for (size_t k = 0; k < simulation->outputs; k++) {
        const SimulatedCell *output = simulation_cell(simulation, k);
        ranked += output->influences != NULL;
        if (!output->is_random && output->moments.deviation == 0 && fixed++ == 0) {
            first_fixed = output->name;
        }
    }
    if (fixed == 1) {
        report_note(report, "%s depends on nothing random", first_fixed);
    } else if (fixed) {
        report_note(report, "%zu outputs, such as %s, depend on nothing random", fixed,
                    first_fixed);
    }
    if (simulation->unranked) {
        report_note(report, "the %zu random cells are too many to rank", simulation->unranked);
    } else if (ranked < simulation->outputs) {
        report_note(report, "the random cells are ranked for the first %zu outputs only", ranked);
    }
}

void report_simulation_results(Report *report, const Simulation *simulation,
                               const GArray *percents) {
    json_t *outputs = json_object();
    for (size_t k = 0; k < simulation->outputs; k++) {
        const SimulatedCell *output = simulation_cell(simulation, k);
        json_object_set_new(outputs, output->name, json_of_output(simulation, output, percents));
    }
    report_set_number(report, "trials", (double)simulation->trials);
    report_set_number(report, "first_trial", (double)simulation->first_trial);
    report_set_json(report, "seed", json_integer((json_int_t)book_settings(simulation->book).seed));
    report_set_text(report, "method", simulation->recalculate ? "recalculation" : "graph");
    report_set_json(report, "outputs", outputs);
    note_ranking(report, simulation);
    note_errors(report, simulation);
}

/* With enough digits to show the spread, however far from 0 it lies. */
static Brief shown(const SimulatedCell *output, double number) {
    const double ratio = fabs(output->moments.mean) / output->moments.deviation;
    const int more = isfinite(ratio) && ratio > PERCENT ? (int)log10(ratio / PERCENT) : 0;
    return isnan(number) ? (Brief){""} : brief_digits(number, MIN(SHOWN_DIGITS + more, DBL_DIG));
}

/* One of the output's values, and not a difference of them. The caller frees it. */
static char *shown_value(const Simulation *simulation, const SimulatedCell *output, double number) {
    return simulation_shows_dates(simulation, output) && !isnan(number)
               ? simulation_date(simulation, number)
               : g_strdup(shown(output, number).text);
}

/* The cells of one output's line or column; with a NULL output, their headings. */
static GPtrArray *texts_of(const Simulation *simulation, const SimulatedCell *output,
                           const GArray *percents) {
    static const char *const FIRST[] = {"",     "", "Mean", "Standard error", "Standard deviation",
                                        "Least"};
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    if (!output) {
        for (size_t i = 0; i < G_N_ELEMENTS(FIRST); i++) {
            g_ptr_array_add(texts, g_strdup(FIRST[i]));
        }
        for (guint i = 0; i < percents->len; i++) {
            const double percent = g_array_index(percents, double, i);
            g_ptr_array_add(texts, g_strconcat(brief(percent).text, "%", NULL));
        }
        g_ptr_array_add(texts, g_strdup("Greatest"));
        g_ptr_array_add(texts, g_strdup("Errors"));
        return texts;
    }
    const double error = output->moments.standard_error;
    g_ptr_array_add(texts, g_strdup(output->name));
    g_ptr_array_add(texts, short_label(simulation->book, output->cell));
    g_ptr_array_add(texts, shown_value(simulation, output, output->moments.mean));
    g_ptr_array_add(texts, g_strdup(isnan(error) ? "" : brief_digits(error, ROUGH_DIGITS).text));
    const double hidden = output->is_truth ? NAN : 1;
    const double deviation = hidden * output->moments.deviation;
    g_ptr_array_add(texts,
                    g_strdup(isnan(deviation) ? "" : brief_digits(deviation, SHOWN_DIGITS).text));
    for (guint i = 0; i < percents->len + 2; i++) {
        const bool listed = i > 0 && i <= percents->len;
        const double share = listed ? g_array_index(percents, double, i - 1) / PERCENT : i > 0;
        const double quantile = simulation_quantile(simulation, output, share);
        g_ptr_array_add(texts, shown_value(simulation, output, hidden * quantile));
    }
    g_ptr_array_add(texts, g_strdup_printf("%zu", errors_of(simulation, output)));
    return texts;
}

/* A few outputs stand side by side, and more get a line each. */
static void add_figures(Report *report, const Simulation *simulation, const GArray *percents) {
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_ptr_array_add(lists, texts_of(simulation, NULL, percents));
    bool labelled = false;
    for (size_t k = 0; k < simulation->outputs; k++) {
        g_ptr_array_add(lists, texts_of(simulation, simulation_cell(simulation, k), percents));
        labelled |= *simulation_cell(simulation, k)->label != '\0';
    }
    for (guint k = 0; !labelled && k < lists->len; k++) {
        g_ptr_array_remove_index(lists->pdata[k], 1);
    }
    const size_t length = ((GPtrArray *)lists->pdata[0])->len;
    const bool across = simulation->outputs <= MOST_SIDE_BY_SIDE;
    const size_t columns = across ? lists->len : length;
    g_autofree char *alignments = g_strnfill(columns, 'r');
    alignments[0] = 'l';
    alignments[1] = !across && labelled ? 'l' : 'r';
    TextTable *table = text_table_new(alignments);
    for (size_t at = 0; at < lists->len * length; at++) {
        const GPtrArray *list = lists->pdata[across ? at % columns : at / columns];
        text_table_add(table, list->pdata[across ? at / columns : at % columns]);
    }
    text_table_finish(table, report_summary(report), INDENT);
}

static void add_influences(Report *report, const Simulation *simulation,
                           const SimulatedCell *output) {
    g_autoptr(GString) name = g_string_new(NULL);
    append_printable(name, output->name);
    report_line(report, "\nWhat the spread of %s comes from", name->str);
    TextTable *table = text_table_new("llrr");
    text_table_add_all(table, "Random cell", "Name", "Share of variance", "Rank correlation", NULL);
    for (guint i = 0; i < MIN(output->influences->len, MOST_SHOWN_SOURCES); i++) {
        const Influence influence = g_array_index(output->influences, Influence, i);
        const SimulatedCell *source = simulation_cell(simulation, influence.source);
        g_autofree char *label = short_label(simulation->book, source->cell);
        g_autofree char *share =
            g_strconcat(brief(round(influence.share * 10 * PERCENT) / 10).text, "%", NULL);
        const Brief correlation = brief(round(influence.correlation * PERCENT) / PERCENT + 0.0);
        text_table_add_all(table, source->name, label, share,
                           isnan(influence.correlation) ? "" : correlation.text, NULL);
    }
    text_table_finish(table, report_summary(report), INDENT);
}

void report_simulation_summary(Report *report, const Simulation *simulation,
                               const GArray *percents) {
    report_line(report, "%zu trial%s with the seed %" G_GUINT64_FORMAT "\n", simulation->trials,
                simulation->trials == 1 ? "" : "s", book_settings(simulation->book).seed);
    add_figures(report, simulation, percents);
    for (size_t k = 0; k < MIN(simulation->outputs, MOST_SIDE_BY_SIDE); k++) {
        const SimulatedCell *output = simulation_cell(simulation, k);
        if (output->is_truth) {
            report_line(report, "\n%s is TRUE in %s%% of the trials", output->name,
                        brief_digits(PERCENT * output->moments.mean, SHOWN_DIGITS).text);
        }
        if (output->influences && output->influences->len) {
            add_influences(report, simulation, output);
        }
    }
}
