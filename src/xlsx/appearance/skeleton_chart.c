/* Charts, for libxlsxwriter. Their caches are filled in later, at full precision. */
#include "xlsx/appearance/skeleton_parts.h"

#include <string.h>

enum {
    DEFAULT_WIDTH = 480,
    DEFAULT_HEIGHT = 288,
    LEAST_MARKER = 2,
    MOST_MARKER = 72,
    TITLE_POINTS = 13,
    LABEL_POINTS = 10,
    COLUMN_GAP_PERCENT = 60,
    TOUCHING_GAP_PERCENT = 6,
    SLANT_DEGREES = -45,
    FULL_OVERLAP_PERCENT = 100,
    LOGARITHM_BASE = 10,
    TEXT_COLOUR = 0x404040,
    AXIS_COLOUR = 0x8C8C8C,
    GRID_COLOUR = 0xE3E3E3,
};

static const float THIN_LINE = 0.75F, MARKER_OUTLINE = 1.25F;

static lxw_chart_font font_of(double points) {
    return (lxw_chart_font){.size = points, .bold = LXW_EXPLICIT_FALSE, .color = TEXT_COLOUR};
}

/* libxlsxwriter's own setters would take text that starts with "=" for a formula. */
static void set_plain_title(lxw_chart_title *title, const char *text) {
    title->name = text && *text ? strdup(text) : NULL;
}

/* Keeps libxlsxwriter from looking for the range's cells. */
static void leave_uncached(lxw_series_range *range) {
    range->ignore_cache = true;
    range->sheetname = strdup("");
}

static void set_marker(lxw_chart_series *drawn, const Series *series) {
    static const uint8_t shapes[] = {
        [MARKER_NONE] = LXW_CHART_MARKER_NONE,       [MARKER_CIRCLE] = LXW_CHART_MARKER_CIRCLE,
        [MARKER_DIAMOND] = LXW_CHART_MARKER_DIAMOND, [MARKER_TRIANGLE] = LXW_CHART_MARKER_TRIANGLE,
        [MARKER_SQUARE] = LXW_CHART_MARKER_SQUARE,   [MARKER_CROSS] = LXW_CHART_MARKER_X};
    chart_series_set_marker_type(drawn, shapes[series->marker]);
    if (series->marker == MARKER_NONE) {
        return;
    }
    if (series->marker_size) {
        chart_series_set_marker_size(drawn, CLAMP(series->marker_size, LEAST_MARKER, MOST_MARKER));
    }
    chart_series_set_marker_line(
        drawn,
        &(lxw_chart_line){.color = series->colour, .width = series->hollow ? MARKER_OUTLINE : 0});
    chart_series_set_marker_fill(
        drawn,
        &(lxw_chart_fill){.color = series->hollow ? 0 : series->colour, .none = series->hollow});
}

static void set_stroke(lxw_chart_series *drawn, const Series *series) {
    static const uint8_t dashes[] = {
        [STROKE_SOLID] = LXW_CHART_LINE_DASH_SOLID, [STROKE_DASHED] = LXW_CHART_LINE_DASH_DASH};
    lxw_chart_line line = {.none = true};
    if (series->stroke != STROKE_NONE) {
        line = (lxw_chart_line){.color = series->colour,
                                .width = (float)series->stroke_width,
                                .dash_type = dashes[series->stroke]};
    }
    chart_series_set_line(drawn, &line);
}

static void add_series(lxw_chart *chart, ChartKind kind, const Book *book, const Series *series) {
    g_autofree char *x = skeleton_reference(book, series->x);
    g_autofree char *y = skeleton_reference(book, series->y);
    lxw_chart_series *drawn = chart_add_series(chart, x, y);
    leave_uncached(drawn->categories);
    leave_uncached(drawn->values);
    if (series->name_cell) {
        g_autofree char *name = skeleton_reference(book, area_of_cell(*series->name_cell));
        chart_series_set_name(drawn, name);
        leave_uncached(drawn->title.range);
    } else {
        set_plain_title(&drawn->title, series->name);
    }
    if (kind == CHART_SCATTER) {
        set_stroke(drawn, series);
        set_marker(drawn, series);
    } else if (series->colour) {
        chart_series_set_fill(drawn, &(lxw_chart_fill){.color = series->colour});
    }
}

static void set_scale(lxw_chart_axis *drawn, const Axis *axis) {
    if (axis->low < axis->high) {
        chart_axis_set_min(drawn, axis->low);
        chart_axis_set_max(drawn, axis->high);
    }
    if (axis->step > 0) {
        chart_axis_set_major_unit(drawn, axis->step);
    }
    if (axis->logarithmic) {
        chart_axis_set_log_base(drawn, LOGARITHM_BASE);
    }
}

static void set_axis(lxw_chart_axis *drawn, const Axis *axis) {
    lxw_chart_font font = font_of(LABEL_POINTS);
    set_plain_title(&drawn->title, axis->title);
    chart_axis_set_name_font(drawn, &font);
    chart_axis_set_num_font(drawn, &font);
    if (axis->number_format) {
        chart_axis_set_num_format(drawn, axis->number_format);
    }
    chart_axis_set_line(drawn, &(lxw_chart_line){.color = AXIS_COLOUR, .width = THIN_LINE});
    chart_axis_set_label_position(drawn, LXW_CHART_AXIS_LABEL_POSITION_LOW);
    if (axis->gridlines) {
        chart_axis_major_gridlines_set_line(
            drawn, &(lxw_chart_line){.color = GRID_COLOUR, .width = THIN_LINE});
    }
    chart_axis_major_gridlines_set_visible(drawn, axis->gridlines);
}

static void set_bars(lxw_chart *drawn, const Chart *chart, lxw_chart_axis *labels,
                     lxw_chart_axis *values) {
    chart_set_series_gap(drawn, chart->touching ? TOUCHING_GAP_PERCENT : COLUMN_GAP_PERCENT);
    if (chart->touching) { /* a histogram has too many labels to stand side by side */
        lxw_chart_font font = font_of(LABEL_POINTS);
        font.rotation = SLANT_DEGREES;
        chart_axis_set_num_font(labels, &font);
    }
    if (chart->overlapped) {
        chart_set_series_overlap(drawn, FULL_OVERLAP_PERCENT);
    }
    if (chart->base != 0) {
        chart_axis_set_crossing(values, chart->base);
    }
    chart_axis_set_major_tick_mark(labels, LXW_CHART_AXIS_TICK_MARK_NONE);
    if (chart->kind == CHART_BAR) {
        /* With the first label on top, the far end is the bottom edge. */
        chart_axis_set_reverse(labels);
        chart_axis_set_crossing_max(labels);
        chart_axis_set_interval_unit(labels, 1);
        chart_axis_set_label_position(values, LXW_CHART_AXIS_LABEL_POSITION_NEXT_TO);
    }
}

static void set_axes(lxw_chart *drawn, const Chart *chart) {
    /* libxlsxwriter's x is always the level one. */
    lxw_chart_axis *x = chart->kind == CHART_BAR ? drawn->y_axis : drawn->x_axis;
    lxw_chart_axis *y = chart->kind == CHART_BAR ? drawn->x_axis : drawn->y_axis;
    set_axis(x, &chart->x);
    set_axis(y, &chart->y);
    set_scale(y, &chart->y);
    if (chart->kind == CHART_SCATTER) {
        set_scale(x, &chart->x);
        chart_axis_set_crossing_min(x);
        chart_axis_set_crossing_min(y);
    } else {
        set_bars(drawn, chart, x, y);
    }
}

static void set_legend(lxw_chart *drawn, const Chart *chart) {
    lxw_chart_font font = font_of(LABEL_POINTS);
    chart_legend_set_position(drawn, chart->legend == LEGEND_NONE ? LXW_CHART_LEGEND_NONE
                                                                  : LXW_CHART_LEGEND_BOTTOM);
    chart_legend_set_font(drawn, &font);
    g_autofree int16_t *unlisted = g_new(int16_t, chart->series_count + 1);
    size_t count = 0;
    for (size_t i = 0; i < chart->series_count; i++) {
        if (chart->series[i].unlisted) {
            unlisted[count++] = (int16_t)i;
        }
    }
    unlisted[count] = -1;
    if (count) {
        chart_legend_delete_series(drawn, unlisted);
    }
}

void skeleton_add_chart(lxw_workbook *workbook, lxw_worksheet *sheet, const Book *book,
                        const Chart *chart) {
    static const uint8_t kinds[] = {[CHART_SCATTER] = LXW_CHART_SCATTER_STRAIGHT_WITH_MARKERS,
                                    [CHART_COLUMN] = LXW_CHART_COLUMN,
                                    [CHART_BAR] = LXW_CHART_BAR};
    lxw_chart *drawn = workbook_add_chart(workbook, kinds[chart->kind]);
    for (size_t i = 0; i < chart->series_count; i++) {
        add_series(drawn, chart->kind, book, &chart->series[i]);
    }
    lxw_chart_font font = font_of(TITLE_POINTS);
    set_plain_title(&drawn->title, chart->title);
    chart_title_set_name_font(drawn, &font);
    if (!drawn->title.name) {
        chart_title_off(drawn);
    }
    set_axes(drawn, chart);
    set_legend(drawn, chart);
    chart_chartarea_set_line(drawn, &(lxw_chart_line){.color = GRID_COLOUR});
    lxw_chart_options placement = {.x_scale = (double)chart->width / DEFAULT_WIDTH,
                                   .y_scale = (double)chart->height / DEFAULT_HEIGHT,
                                   .object_position = LXW_OBJECT_MOVE_DONT_SIZE,
                                   .description = (char *)chart->description};
    worksheet_insert_chart_opt(sheet, (lxw_row_t)chart->at.row, (lxw_col_t)chart->at.column, drawn,
                               &placement);
}
