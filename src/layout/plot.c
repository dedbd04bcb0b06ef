#include "layout/plot.h"

#include "layout/autofit.h"

#include <math.h>

enum {
    CHART_WIDTH = 660, /* pixels */
    TALL_HEIGHT = 560,
    SHORT_HEIGHT = 360,
    ROW_PIXELS = 20,
    LONGEST_TITLE = 40,
    MOST_TICKS = 9,
    MOST_POINTS = 2000, /* more rows are sampled */
    MOST_STEPS = 400,
    MANY_POINTS = 100,
    LARGE_MARKER = 7,
    SMALL_MARKER = 4,
};

static const double AXIS_PADDING = 0.04;
static const double NARROWEST_AXIS = 1e-9; /* relative to its ends */
static const double LINE_WIDTH = 2;

Axis plot_free_axis(Layout *layout, const char *title) {
    const bool is_long = g_utf8_strlen(title, -1) > LONGEST_TITLE;
    g_autofree char *start = g_utf8_substring(title, 0, is_long ? LONGEST_TITLE : -1);
    return (Axis){.title = layout_printf(layout, "%s%s", start, is_long ? "…" : ""),
                  .number_format = "General",
                  .gridlines = true};
}

/* The least of 1, 2 or 5 times a power of ten that is at least `size`. */
static double round_step(double size) {
    static const double multiples[] = {1, 2, 5, 10};
    const double power = pow(10, floor(log10(size)));
    size_t i = 0;
    while (i + 1 < G_N_ELEMENTS(multiples) && multiples[i] * power < size) {
        i++;
    }
    return multiples[i] * power;
}

Axis plot_axis(Layout *layout, const char *title, double low, double high) {
    Axis axis = plot_free_axis(layout, title);
    const double size = fmax(fabs(low), fabs(high));
    const bool flat = !(high - low > NARROWEST_AXIS * size);
    const double padding = flat ? (size > 0 ? size / 2 : 1) : AXIS_PADDING * (high - low);
    axis.step = round_step((high - low + 2 * padding) / MOST_TICKS);
    axis.low = number_round15(floor((low - padding) / axis.step) * axis.step);
    axis.high = number_round15(ceil((high + padding) / axis.step) * axis.step);
    if (low >= 0 && !flat) {
        axis.low = fmax(axis.low, low > 0 ? 0 : -axis.step);
    }
    return axis;
}

Axis plot_axis_around(Layout *layout, const char *title, const char *symbol) {
    const Contents found = autofit_measure(layout_book(layout), layout_area(layout, symbol));
    return found.has_number ? plot_axis(layout, title, found.low, found.high)
                            : plot_axis(layout, title, 0, 1);
}

Series plot_points(const Layout *layout, const char *name, const char *x, const char *y,
                   Colour colour) {
    Series series = {
        .name = name, .x = layout_area(layout, x), .y = layout_area(layout, y), .colour = colour};
    series.marker = MARKER_CIRCLE;
    series.marker_size = area_rows(series.x) > MANY_POINTS ? SMALL_MARKER : LARGE_MARKER;
    return series;
}

Series plot_line(const Layout *layout, const char *name, const char *x, const char *y,
                 Colour colour) {
    return (Series){.name = name,
                    .x = layout_area(layout, x),
                    .y = layout_area(layout, y),
                    .colour = colour,
                    .stroke = STROKE_SOLID,
                    .stroke_width = LINE_WIDTH};
}

Series plot_bars(const Layout *layout, const char *name, const char *labels, const char *values,
                 Colour colour) {
    return (Series){.name = name,
                    .x = layout_area(layout, labels),
                    .y = layout_area(layout, values),
                    .colour = colour};
}

void plot_style_line(Series *series, size_t index) {
    static const Colour colours[] = {COLOUR_BLUE, COLOUR_ORANGE, COLOUR_INK, COLOUR_GREY};
    series->colour = colours[index % G_N_ELEMENTS(colours)];
    series->stroke = index < G_N_ELEMENTS(colours) ? STROKE_SOLID : STROKE_DASHED;
    series->stroke_width = LINE_WIDTH;
}

void plot_style_points(Series *series, size_t index) {
    static const Colour colours[] = {COLOUR_ORANGE, COLOUR_BLUE, COLOUR_GREEN, COLOUR_PURPLE,
                                     COLOUR_GREY};
    static const Marker markers[] = {MARKER_CIRCLE, MARKER_DIAMOND, MARKER_TRIANGLE, MARKER_SQUARE};
    series->colour = colours[index % G_N_ELEMENTS(colours)];
    series->marker = markers[index % G_N_ELEMENTS(markers)];
    if (series->marker == MARKER_DIAMOND || series->marker == MARKER_TRIANGLE) {
        series->marker_size++; /* they look smaller */
    }
}

void plot_add(Page *page, Chart chart, bool tall) {
    chart.at = (Address){page->sheet, page->chart_row + 1, page->right + 1};
    chart.width = CHART_WIDTH;
    chart.height = tall ? TALL_HEIGHT : SHORT_HEIGHT;
    chart.description = chart.title;
    chart.legend = chart.series_count > 1 ? LEGEND_BOTTOM : LEGEND_NONE;
    page->chart_row += chart.height / ROW_PIXELS + 1;
    appearance_add_chart(layout_appearance(page->layout), &chart);
}

const char *plot_title(Layout *layout, const char *title, size_t rows) {
    return rows > MOST_POINTS ? layout_printf(layout, "%s (%d of the rows)", title, MOST_POINTS)
                              : title;
}

Page plot_page(Layout *layout) {
    const Page page =
        page_open(layout, "Chart", "What the charts draw",
                  "These cells only feed the charts on the Result sheet, and follow your edits.");
    layout_skip_printing(layout, page.sheet);
    return page;
}

void plot_sample_rows(Page *page, size_t rows) {
    const size_t count = MIN(rows, MOST_POINTS);
    const Area picks = page_table(page, (Item){.label = "Row", .symbol = "pick"}, count, 0);
    /* A different place in each stretch, as labels often repeat with a period. */
    g_autoptr(GRand) random = g_rand_new_with_seed(0);
    for (size_t i = 0; i < count; i++) {
        const int32_t first = (int32_t)(i * rows / count);
        const int32_t row = g_rand_int_range(random, first, (int32_t)((i + 1) * rows / count));
        layout_put(page->layout, picks, i, value_number(row + 1));
    }
}

void plot_sample_steps(Page *page, size_t last) {
    const size_t count = MIN(last, MOST_STEPS);
    const Area picks = page_table(page, (Item){.label = "Step", .symbol = "pick"}, count + 1, 0);
    for (size_t i = 0; i <= count; i++) {
        const double spread = round(pow((double)last, (double)i / (double)count));
        layout_put(page->layout, picks, i, value_number(i ? fmax((double)i, spread) : 0));
    }
}
