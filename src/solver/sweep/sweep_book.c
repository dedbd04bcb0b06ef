#include "solver/sweep/sweep_book.h"

#include "base/system/memory.h"
#include "layout/autofit.h"
#include "layout/plot.h"

enum { FRONT_COLUMNS = 4, MOST_POINTS = 500, FEW_POINTS = 40, LINE_MARKER = 5 };
enum { MOST_COLUMNS = 30, BYTES_PER_CELL = 64 };

static const double SAME_RATIO = 1e-9;

/* A column of the table that a chart can draw. */
typedef struct Drawn {
    const char *title;
    Area cells;
} Drawn;

typedef struct SweepBook {
    const Sweep *sweep;
    Layout *layout;
    Drawn across; /* the last input, or the cases' numbers if it isn't numeric */
    Drawn names;  /* the first key, or else that input if it is text; without a title if neither */
    Drawn results[2];
    size_t result_count;
} SweepBook;

static const char *column_title(const SweepBook *book, size_t k) {
    const SweepColumn *column = sweep_column(book->sweep, k);
    return *column->label ? layout_printf(book->layout, "%s (%s)", column->label, column->name)
                          : column->name;
}

static bool is_whole(const Sweep *sweep, size_t k) {
    for (size_t index = 0; index < sweep->count; index++) {
        const Value value = sweep_row(sweep, index)[k];
        if (value.kind == VALUE_NUMBER && value.number != round(value.number)) {
            return false;
        }
    }
    return true;
}

static Drawn add_values(const SweepBook *book, Page *page, size_t k) {
    const char *title = column_title(book, k);
    const Digits digits =
        k < book->sweep->inputs || is_whole(book->sweep, k) ? DIGITS_PLAIN : DIGITS_FITTED;
    const Area cells = page_column(page, (Item){title, .digits = digits});
    for (size_t index = 0; index < book->sweep->count; index++) {
        const Value value = sweep_row(book->sweep, sweep_line(book->sweep, index).index)[k];
        if (value.kind == VALUE_ERROR) {
            layout_put_text(book->layout, cells, index, error_name(value.error));
        } else {
            layout_put(book->layout, cells, index, value);
        }
    }
    return (Drawn){title, cells};
}

static Value value_at(const SweepBook *book, Drawn column, size_t index) {
    return book_value(layout_book(book->layout), part_cell(column.cells, index));
}

static bool has_numbers(const SweepBook *book, Drawn column) {
    return autofit_measure(layout_book(book->layout), column.cells).has_number;
}

static const SweepCase *case_in_line(const Sweep *sweep, size_t line) {
    return &sweep->cases[sweep_line(sweep, line).index];
}

static void add_outcomes(SweepBook *book, Page *page) {
    const Sweep *sweep = book->sweep;
    const Area statuses = page_column(page, (Item){"Status", .role = ROLE_FORMULA});
    for (size_t index = 0; index < sweep->count; index++) {
        layout_put_text(book->layout, statuses, index, case_in_line(sweep, index)->status);
    }
    if (!sweep_has_objective(sweep)) {
        return;
    }
    const Area cells = page_column(page, (Item){"Objective", .role = ROLE_FORMULA});
    for (size_t index = 0; index < sweep->count; index++) {
        if (isfinite(case_in_line(sweep, index)->objective)) {
            layout_put(book->layout, cells, index,
                       value_number(case_in_line(sweep, index)->objective));
        }
    }
    book->results[book->result_count++] =
        (Drawn){*sweep->objective_label ? sweep->objective_label : "Objective", cells};
}

static void add_messages(const Sweep *sweep, Page *page) {
    bool warned = false;
    for (size_t index = 0; index < sweep->count; index++) {
        warned |= sweep->cases[index].warning != NULL;
    }
    if (!warned && sweep_failures(sweep) == 0) {
        return;
    }
    const Area cells = page_column(
        page, (Item){warned ? "What went wrong" : "Why there is no answer", .role = ROLE_FORMULA});
    for (size_t index = 0; index < sweep->count; index++) {
        const char *text = sweep_case_remark(case_in_line(sweep, index));
        if (text) {
            layout_put_text(page->layout, cells, index, text);
        }
    }
}

static void add_moved_inputs(const Sweep *sweep, Page *page) {
    const Area names = page_column(page, (Item){"Input", .role = ROLE_FORMULA});
    const Area labels = page_column(page, (Item){"Label", .role = ROLE_FORMULA});
    const Area values = page_column(page, (Item){"Value", .digits = DIGITS_PLAIN});
    layout_put_text(page->layout, labels, 0, "Base case");
    for (size_t i = 1; i < sweep->count; i++) {
        const SweepLine line = sweep_line(sweep, i);
        layout_put_text(page->layout, names, i, line.moved->column.name);
        layout_put_text(page->layout, labels, i, line.moved->column.label);
        layout_put(page->layout, values, i,
                   value_number(moved_input_value(line.moved, line.index)));
    }
}

static void lay_out_cases(SweepBook *book) {
    const Sweep *sweep = book->sweep;
    Page page =
        page_open(book->layout, "Cases", "The cases",
                  "Each row is a run of its own, so these are values and don't follow edits.");
    book->across = (Drawn){"Case", page_table(&page, (Item){.label = "Case"}, sweep->count, 0)};
    for (size_t index = 0; index < sweep->count; index++) {
        layout_put(book->layout, book->across.cells, index, value_number((double)index + 1));
    }
    if (sweep->moved) {
        add_moved_inputs(sweep, &page);
    }
    Drawn last = book->across;
    for (size_t k = 0; k < sweep->inputs; k++) {
        const Drawn input = add_values(book, &page, k);
        const bool is_key = sweep_column(sweep, k)->is_key;
        last = is_key ? last : input;
        book->names = is_key && !book->names.title ? input : book->names;
    }
    if (has_numbers(book, last)) {
        book->across = last;
    } else if (!book->names.title) {
        book->names = last;
    }
    add_outcomes(book, &page);
    bool wanted = sweep->outputs_chosen || book->result_count == 0;
    for (size_t k = sweep->inputs; k < sweep->columns->len; k++) {
        const Drawn output = add_values(book, &page, k);
        if (wanted && has_numbers(book, output)) {
            book->results[book->result_count++] = output;
            wanted = false;
        }
    }
    add_messages(sweep, &page);
}

/* What the other inputs are along a line of the grid. */
static const char *line_name(const SweepBook *book, size_t first) {
    g_autoptr(GString) name = g_string_new(NULL);
    for (size_t k = 0; k + 1 < book->sweep->inputs && sweep_column(book->sweep, k)->levels; k++) {
        const SweepColumn *column = sweep_column(book->sweep, k);
        g_string_append_printf(name, "%s%s = ", k ? ", " : "",
                               *column->label ? column->label : column->name);
        value_append(name, sweep_row(book->sweep, first)[k]);
    }
    return name->len ? layout_printf(book->layout, "%s", name->str) : "All cases";
}

/* Picks `count` of `total` things, evenly and with both ends. */
static size_t spread(size_t k, size_t count, size_t total) {
    return count > 1 ? k * (total - 1) / (count - 1) : 0;
}

/* Copies a line's points to the chart sheet, without the cases that have no number. */
static bool add_line(const SweepBook *book, Page *page, Drawn result, size_t first, size_t length,
                     Series *series) {
    g_autoptr(GArray) cases = g_array_new(false, false, sizeof(size_t));
    for (size_t index = first; index < first + length; index++) {
        if (value_at(book, book->across, index).kind == VALUE_NUMBER &&
            value_at(book, result, index).kind == VALUE_NUMBER) {
            g_array_append_val(cases, index);
        }
    }
    const size_t count = MIN(cases->len, MOST_POINTS);
    if (count == 0) {
        return false;
    }
    page_prose(page, (Item){line_name(book, first), .role = ROLE_TEXT});
    const Area xs = page_table(page, (Item){book->across.title, .symbol = "x"}, count, 0);
    const Area ys = page_column(page, (Item){result.title, .symbol = "y"});
    for (size_t k = 0; k < count; k++) {
        const size_t index = g_array_index(cases, size_t, spread(k, count, cases->len));
        layout_put(book->layout, xs, k, value_at(book, book->across, index));
        layout_put(book->layout, ys, k, value_at(book, result, index));
    }
    page_beside(page);
    *series = plot_points(book->layout, line_name(book, first), "x", "y", COLOUR_BLUE);
    return true;
}

static bool rises_by_a_factor(const SweepBook *book, size_t levels) {
    if (levels < 3) {
        return false;
    }
    const double first = value_at(book, book->across, 0).number;
    const double second = value_at(book, book->across, 1).number;
    const double third = value_at(book, book->across, 2).number;
    bool positive = true;
    for (size_t index = 0; index < levels; index++) {
        positive &= value_at(book, book->across, index).number > 0;
    }
    return positive &&
           fabs(first * third / (second * second) - 1) < SAME_RATIO * fabs(second / first - 1);
}

static void add_chart(const SweepBook *book, Page *front, Page *page, Drawn result) {
    const size_t levels = sweep_column(book->sweep, book->sweep->inputs - 1)->levels;
    const size_t length = levels ? levels : book->sweep->count;
    const size_t lines = book->sweep->count / length;
    const size_t shown = MIN(lines, PLOT_MOST_LINES);
    Series series[PLOT_MOST_LINES];
    Chart chart = {.series = series};
    for (size_t k = 0; k < shown; k++) {
        if (add_line(book, page, result, spread(k, shown, lines) * length, length,
                     &series[chart.series_count])) {
            chart.series_count++;
        }
    }
    for (size_t k = 0; levels && k < chart.series_count; k++) {
        plot_style_line(&series[k], k);
        series[k].marker = area_rows(series[k].x) <= FEW_POINTS ? MARKER_CIRCLE : MARKER_NONE;
        series[k].marker_size = LINE_MARKER;
    }
    layout_bind(book->layout, "x", book->across.cells);
    layout_bind(book->layout, "y", result.cells);
    chart.y = plot_axis_around(book->layout, result.title, "y");
    chart.x = rises_by_a_factor(book, levels)
                  ? plot_free_axis(book->layout, book->across.title)
                  : plot_axis_around(book->layout, book->across.title, "x");
    chart.x.logarithmic = rises_by_a_factor(book, levels);
    chart.title =
        layout_printf(book->layout, "%s against %s%s", chart.y.title, chart.x.title,
                      shown < lines || length > MOST_POINTS ? " (some of the cases)" : "");
    if (chart.series_count > 0) {
        plot_add(front, chart, book->result_count == 1);
    }
}

/* Cases that have names are compared side by side, with a colour for each line of a grid. */
static bool add_columns(const SweepBook *book, Page *front, Drawn result) {
    const size_t levels = sweep_column(book->sweep, book->sweep->inputs - 1)->levels;
    const size_t length = levels ? levels : book->sweep->count;
    static const Colour colours[] = {COLOUR_BLUE, COLOUR_ORANGE, COLOUR_INK, COLOUR_GREY};
    Series series[G_N_ELEMENTS(colours)];
    Chart chart = {CHART_COLUMN, .series = series, .series_count = book->sweep->count / length};
    if (!book->names.title || length > MOST_COLUMNS || chart.series_count > G_N_ELEMENTS(series)) {
        return false;
    }
    for (size_t k = 0; k < chart.series_count; k++) {
        series[k] =
            (Series){line_name(book, k * length), .x = part_rows(book->names.cells, 0, length),
                     .y = part_rows(result.cells, k * length, length), .colour = colours[k]};
    }
    const Contents found = autofit_measure(layout_book(book->layout), result.cells);
    chart.x = plot_free_axis(book->layout, book->names.title);
    chart.x.gridlines = false;
    chart.y = plot_axis(book->layout, result.title, fmin(found.low, 0), fmax(found.high, 0));
    chart.y.low = found.low >= 0 ? 0 : chart.y.low;
    chart.title = layout_printf(book->layout, "%s by %s", chart.y.title, chart.x.title);
    plot_add(front, chart, book->result_count == 1);
    return true;
}

static void add_charts(const SweepBook *book, Page *front) {
    Page page = {0};
    for (size_t k = 0; k < book->result_count; k++) {
        if (add_columns(book, front, book->results[k])) {
            continue;
        }
        if (!page.layout) {
            page = page_open(book->layout, "Chart", "What the charts draw",
                             "The cases that gave a number, line by line.");
        }
        add_chart(book, front, &page, book->results[k]);
    }
}

static void add_count(Page *page, const char *label, size_t count) {
    const Area cell = page_pair(page, (Item){label, .digits = DIGITS_PLAIN});
    layout_put(page->layout, cell, 0, value_number((double)count));
}

static void lay_out_summary(const SweepBook *book, Page *front) {
    const Sweep *sweep = book->sweep;
    add_count(front, "Cases", sweep->count);
    add_count(front, "With an answer", sweep->count - sweep_failures(sweep));
    if (sweep->moved) {
        return;
    }
    page_heading(front, "Inputs", "The cells that change from case to case.");
    for (size_t k = 0; k < sweep->inputs; k++) {
        if (!sweep_column(sweep, k)->is_key) {
            page_prose(front, (Item){column_title(book, k), .role = ROLE_TEXT});
        }
    }
}

Document *sweep_book(const Sweep *sweep, const Document *model, GError **error) {
    if (!memory_check(sweep->count * (sweep->columns->len + FRONT_COLUMNS) * BYTES_PER_CELL,
                      "the sweep's workbook", error)) {
        return NULL;
    }
    g_autoptr(Layout) layout = layout_new();
    SweepBook book = {.sweep = sweep, .layout = layout};
    Page front =
        page_open_front(layout, FRONT_COLUMNS, "Sweep", "The sheet Cases has a row for each case.");
    lay_out_summary(&book, &front);
    lay_out_cases(&book);
    if (sweep->moved) {
        sweep_add_tornadoes(sweep, model, &front);
    } else {
        add_charts(&book, &front);
    }
    return layout_finish(layout, NULL, error);
}
