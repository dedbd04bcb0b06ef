#include "solver/simulate/simulation_book.h"

#include "base/text/date.h"
#include "base/text/text_table.h"
#include "layout/autofit.h"
#include "layout/plot.h"

#include <float.h>

enum { FRONT_COLUMNS = 3, MOST_CHARTED = 4, MOST_BARS = 10, PERCENT = 100 };
/* With many trials, a step of the values' axis is cut into several bins. */
enum { MANY_TRIALS = 500, BINS_IN_A_STEP = 5 };
/* A histogram leaves out a tail that is longer than this many times the body of the values. */
static const double LONGEST_TAIL = 1;

/* An axis of shares reaches this far, so that its steps are whole percentages. */
static const double LEAST_AXIS = 0.05;

typedef struct SimulationBook {
    const Simulation *simulation;
    const GArray *percents;
    Layout *layout;
    Page front, drawn;
} SimulationBook;

static const char *title_of(Layout *layout, const SimulatedCell *cell) {
    return *cell->label ? layout_printf(layout, "%s (%s)", cell->label, cell->name) : cell->name;
}

static void put_number(Layout *layout, Area area, size_t index, double number) {
    if (isfinite(number)) {
        layout_put(layout, area, index, value_number(number));
    }
}

typedef struct Figure {
    const char *label;
    double number;
    Digits digits;
    bool is_date;
} Figure;

/* The new workbook counts its days from 1900. */
static void put_figure(const SimulationBook *book, Area area, size_t index, Figure figure) {
    if (figure.is_date) {
        layout_place(book->layout, area_of_cell(part_cell(area, index)),
                     (Item){.digits = DIGITS_DATE});
        figure.number +=
            book_settings(book->simulation->book).conventions.date1904 ? DATE_1904_SHIFT : 0;
    }
    put_number(book->layout, area, index, figure.number);
}

/* The same Figures for any output. The caller frees them. */
static GArray *figures_of(const SimulationBook *book, const SimulatedCell *output) {
    const Simulation *simulation = book->simulation;
    const bool dates = simulation_shows_dates(simulation, output);
    const Figure first[] = {
        {"Mean", output->moments.mean, DIGITS_EACH, dates},
        {"Standard error", output->moments.standard_error, .digits = DIGITS_EACH},
        {"Standard deviation", output->moments.deviation, .digits = DIGITS_EACH},
        {"Least", simulation_quantile(simulation, output, 0), DIGITS_EACH, dates}};
    const Figure last[] = {
        {"Greatest", simulation_quantile(simulation, output, 1), DIGITS_EACH, dates},
        {"Trials with an error", (double)(simulation->trials - output->moments.count),
         .digits = DIGITS_PLAIN}};
    GArray *figures = g_array_new(false, false, sizeof(Figure));
    g_array_append_vals(figures, first, G_N_ELEMENTS(first));
    for (guint i = 0; i < book->percents->len; i++) {
        const double percent = g_array_index(book->percents, double, i);
        const Figure figure = {layout_printf(book->layout, "Percentile %s", brief(percent).text),
                               simulation_quantile(simulation, output, percent / PERCENT),
                               DIGITS_EACH, dates};
        g_array_append_val(figures, figure);
    }
    return g_array_append_vals(figures, last, G_N_ELEMENTS(last));
}

static void lay_out_figures(const SimulationBook *book) {
    const Simulation *simulation = book->simulation;
    Page page = page_open(book->layout, "Figures", "Every output",
                          "Over the trials that gave a number. TRUE counts as 1 and FALSE as 0.");
    const Area names = page_table(&page, (Item){.label = "Output"}, simulation->outputs, 0);
    g_autoptr(GArray) columns = g_array_new(false, false, sizeof(Area));
    for (size_t k = 0; k < simulation->outputs; k++) {
        const SimulatedCell *output = simulation_cell(simulation, k);
        layout_put_text(book->layout, names, k, title_of(book->layout, output));
        g_autoptr(GArray) figures = figures_of(book, output);
        for (guint i = 0; i < figures->len; i++) {
            const Figure figure = g_array_index(figures, Figure, i);
            if (k == 0) {
                const Area column =
                    page_column(&page, (Item){figure.label, .digits = figure.digits});
                g_array_append_val(columns, column);
            }
            put_figure(book, g_array_index(columns, Area, i), k, figure);
        }
    }
}

static void lay_out_influences(const SimulationBook *book) {
    const Simulation *simulation = book->simulation;
    Layout *layout = book->layout;
    size_t rows = 0;
    for (size_t k = 0; k < simulation->outputs && simulation_cell(simulation, k)->influences; k++) {
        rows += simulation_cell(simulation, k)->influences->len;
    }
    if (!rows) {
        return;
    }
    Page page =
        page_open(layout, "Influence", "What the spread comes from",
                  "The share of an output's variance that each random cell explains alone.");
    const Area outputs = page_table(&page, (Item){.label = "Output"}, rows, 0);
    const Area sources = page_column(&page, (Item){"Random cell", .role = ROLE_LABEL});
    const Area shares = page_column(&page, (Item){"Share", .digits = DIGITS_FITTED});
    const Area signs = page_column(&page, (Item){"Rank correlation", .digits = DIGITS_FITTED});
    for (size_t k = 0, row = 0; row < rows; k++) {
        const SimulatedCell *output = simulation_cell(simulation, k);
        for (guint i = 0; i < output->influences->len; i++, row++) {
            const Influence influence = g_array_index(output->influences, Influence, i);
            layout_put_text(layout, outputs, row, title_of(layout, output));
            layout_put_text(layout, sources, row,
                            title_of(layout, simulation_cell(simulation, influence.source)));
            put_number(layout, shares, row, influence.share);
            put_number(layout, signs, row, influence.correlation);
        }
    }
}

/* Bin k is centred on (first + k + offset) * width. */
typedef struct Bins {
    double first, offset, width;
    size_t count;
    bool is_cut; /* a long tail is left out */
} Bins;

static bool is_whole(const SimulatedCell *output) {
    for (size_t i = 0; i < output->moments.count; i++) {
        if (output->values[i] != floor(output->values[i])) {
            return false;
        }
    }
    return true;
}

/* A value on an edge, but for rounding, belongs to the bin above. */
static double bin_of(Bins bins, double value) {
    const double place = value / bins.width;
    return floor(place + 4 * DBL_EPSILON * fabs(place) + (0.5 - bins.offset)) - bins.first;
}

/* Whole numbers lie in the middle of their bins. Others have round edges, as their limits may be.
 */
static Bins choose_bins(const SimulationBook *book, const SimulatedCell *output) {
    const Simulation *simulation = book->simulation;
    const double least = simulation_quantile(simulation, output, 0);
    const double greatest = simulation_quantile(simulation, output, 1);
    const double lower = simulation_quantile(simulation, output, 1.0 / PERCENT);
    const double upper = simulation_quantile(simulation, output, 99.0 / PERCENT);
    const double reach = upper > lower ? LONGEST_TAIL * (upper - lower) : INFINITY;
    const double low = fmax(least, lower - reach);
    const double high = fmin(greatest, upper + reach);
    const double step = plot_axis(book->layout, "", low, high).step;
    const double fine = output->moments.count < MANY_TRIALS ? step : step / BINS_IN_A_STEP;
    const bool on_points = is_whole(output);
    const bool in_days = simulation_shows_dates(simulation, output);
    Bins bins = {.offset = on_points ? 0 : 0.5,
                 .width = on_points || in_days ? ceil(fine) : fine,
                 .is_cut = low > least || high < greatest};
    bins.first = bin_of(bins, low);
    bins.count = (size_t)bin_of(bins, high) + 1;
    return bins;
}

/* From 0 to beyond the symbol's largest share, but not beyond 1. */
static Axis percent_axis(Layout *layout, const char *title, const char *symbol) {
    const double largest = autofit_measure(layout_book(layout), layout_area(layout, symbol)).high;
    Axis axis = plot_axis(layout, title, 0, fmax(largest, LEAST_AXIS));
    axis.low = 0;
    axis.high = fmin(axis.high, 1);
    axis.number_format = "0%";
    return axis;
}

static void add_histogram(SimulationBook *book, const SimulatedCell *output) {
    Layout *layout = book->layout;
    const Bins bins = choose_bins(book, output);
    g_autofree double *counts = g_new0(double, bins.count);
    for (size_t i = 0; i < output->moments.count; i++) {
        const double bin = bin_of(bins, output->values[i]);
        if (bin >= 0 && bin < (double)bins.count) {
            counts[(size_t)bin]++;
        }
    }
    const Area middles = page_table(
        &book->drawn, (Item){"Middle of the bin", "x", .digits = DIGITS_PLAIN}, bins.count, 0);
    const Area shares = page_column(&book->drawn, (Item){"Share of trials", .symbol = "y"});
    for (size_t k = 0; k < bins.count; k++) {
        const double middle = number_round15((bins.first + (double)k + bins.offset) * bins.width);
        if (output->is_truth) {
            layout_put_text(layout, middles, k, middle != 0 ? "TRUE" : "FALSE");
        } else if (simulation_shows_dates(book->simulation, output)) {
            /* Real dates would make a calendar of the axis, with gaps between the bars. */
            g_autofree char *date = simulation_date(book->simulation, middle);
            layout_put_text(layout, middles, k, date);
        } else {
            put_number(layout, middles, k, middle);
        }
        put_number(layout, shares, k, counts[k] / (double)output->moments.count);
    }
    page_beside(&book->drawn);
    const Series series = plot_bars(layout, "Share of trials", "x", "y", COLOUR_BLUE);
    const char *title = title_of(layout, output);
    plot_add(&book->front,
             (Chart){.kind = CHART_COLUMN,
                     .title = layout_printf(layout, "How often each value of %s came%s", title,
                                            bins.is_cut ? " (without the far tails)" : ""),
                     .x = {.title = plot_free_axis(layout, title).title},
                     .y = percent_axis(layout, "Share of trials", "y"),
                     .series = &series,
                     .series_count = 1,
                     .touching = !output->is_truth},
             false);
}

static void add_cumulative_curve(SimulationBook *book, const SimulatedCell *output) {
    Layout *layout = book->layout;
    const Bins bins = choose_bins(book, output);
    const size_t first = bins.is_cut;
    const size_t count = PERCENT + 1 - 2 * first;
    const Area values = page_table(&book->drawn, (Item){"Value", .symbol = "x"}, count, 0);
    const Area shares = page_column(&book->drawn, (Item){"Share up to it", .symbol = "y"});
    const bool dates = simulation_shows_dates(book->simulation, output);
    for (size_t k = 0; k < count; k++) {
        const double share = (double)(first + k) / PERCENT;
        const double value = simulation_quantile(book->simulation, output, share);
        put_figure(book, values, k, (Figure){.number = value, .is_date = dates});
        put_number(layout, shares, k, share);
    }
    page_beside(&book->drawn);
    const Series series = plot_line(layout, "Share up to it", "x", "y", COLOUR_BLUE);
    const char *title = title_of(layout, output);
    Chart chart = {.title = layout_printf(layout, "The chance that %s is at most a value", title),
                   .x = plot_axis_around(layout, title, "x"),
                   .y = percent_axis(layout, "Share of trials", "y"),
                   .series = &series,
                   .series_count = 1};
    if (dates) {
        chart.x.number_format = "yyyy-mm-dd";
    }
    plot_add(&book->front, chart, false);
}

static void add_ranking(SimulationBook *book, const SimulatedCell *output) {
    Layout *layout = book->layout;
    const size_t count = MIN(output->influences->len, MOST_BARS);
    const Area names = page_table(&book->drawn, (Item){"Random cell", .symbol = "x"}, count, 0);
    const Area shares = page_column(&book->drawn, (Item){"Share of variance", .symbol = "y"});
    for (size_t k = 0; k < count; k++) {
        const Influence influence = g_array_index(output->influences, Influence, k);
        const SimulatedCell *source = simulation_cell(book->simulation, influence.source);
        layout_put_text(layout, names, k, plot_free_axis(layout, title_of(layout, source)).title);
        put_number(layout, shares, k, influence.share);
    }
    page_beside(&book->drawn);
    const Series series = plot_bars(layout, "Share of variance", "x", "y", COLOUR_ORANGE);
    plot_add(&book->front,
             (Chart){.kind = CHART_BAR,
                     .title = layout_printf(layout, "What the spread of %s comes from",
                                            title_of(layout, output)),
                     .y = percent_axis(layout, "Share of variance", "y"),
                     .series = &series,
                     .series_count = 1},
             false);
}

static void add_pair(SimulationBook *book, Figure figure) {
    put_figure(book, page_pair(&book->front, (Item){figure.label, .digits = figure.digits}), 0,
               figure);
}

/* Its figures stand beside its charts. */
static void lay_out_output(SimulationBook *book, const SimulatedCell *output) {
    Page *front = &book->front;
    front->row = MAX(front->row, front->chart_row);
    const char *title = title_of(book->layout, output);
    page_heading(front, title,
                 output->is_truth ? "The mean is the chance that it is TRUE."
                                  : "Over the trials that gave a number.");
    g_autoptr(GArray) figures = figures_of(book, output);
    for (guint i = 0; i < figures->len; i++) {
        const Figure figure = g_array_index(figures, Figure, i);
        if (!output->is_truth || i < 2 || i + 1 == figures->len) {
            add_pair(book, figure);
        }
    }
    page_prose(&book->drawn, (Item){title, .role = ROLE_TEXT});
    add_histogram(book, output);
    if (!output->is_truth) {
        page_prose(&book->drawn, (Item){title, .role = ROLE_TEXT});
        add_cumulative_curve(book, output);
    }
    if (output->influences && output->influences->len) {
        page_prose(&book->drawn, (Item){title, .role = ROLE_TEXT});
        add_ranking(book, output);
    }
    front->chart_row = MAX(front->chart_row, front->row);
}

Document *simulation_book(const Simulation *simulation, const GArray *percents, GError **error) {
    g_autoptr(Layout) layout = layout_new();
    SimulationBook book = {simulation, percents, .layout = layout};
    book.front = page_open_front(layout, FRONT_COLUMNS, "Simulation",
                                 "These are values, and don't follow edits.");
    add_pair(&book, (Figure){"Trials", (double)simulation->trials, .digits = DIGITS_PLAIN});
    add_pair(&book, (Figure){"Seed", (double)book_settings(simulation->book).seed,
                             .digits = DIGITS_PLAIN});
    if (simulation->warning) {
        page_prose(&book.front, (Item){layout_printf(layout, "Take care: %s.", simulation->warning),
                                       .role = ROLE_TEXT});
    }
    lay_out_figures(&book);
    lay_out_influences(&book);
    book.drawn = page_open(layout, "Chart", "What the charts draw",
                           "These cells only feed the charts on the Result sheet.");
    layout_skip_printing(layout, book.drawn.sheet);
    for (size_t k = 0, charted = 0; k < simulation->outputs && charted < MOST_CHARTED; k++) {
        const SimulatedCell *output = simulation_cell(simulation, k);
        if (output->moments.count && (output->is_random || output->moments.deviation > 0)) {
            lay_out_output(&book, output);
            charted++;
        }
    }
    return layout_finish(layout, NULL, error);
}
