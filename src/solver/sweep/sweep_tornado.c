/* The workbook of a sweep that moves one input at a time: its ranking, and tornado charts. */
#include "solver/sweep/sweep_book.h"

#include "base/text/number_text.h"
#include "layout/autofit.h"
#include "layout/plot.h"
#include "solver/sweep/sweep_values.h"

enum { MOST_CHARTS = 4, MOST_BARS = 20, FEW_BARS = 9, LONGEST_LABEL = 36 };

typedef struct Tornado {
    const Sweep *sweep;
    const Document *model;
    Layout *layout;
    size_t result;
    const char *title;
    GArray *inputs; /* MovedInputs, in order of their swings in this result */
} Tornado;

static const MovedInput *input_at(const Tornado *tornado, size_t rank) {
    return &g_array_index(tornado->inputs, MovedInput, rank);
}

static const char *result_title(const Sweep *sweep, size_t result) {
    if (result == SWEEP_OBJECTIVE) {
        return *sweep->objective_label ? sweep->objective_label : "Objective";
    }
    const SweepColumn *column = sweep_column(sweep, result);
    return *column->label ? column->label : column->name;
}

static const char *input_title(const MovedInput *input) {
    return *input->column.label ? input->column.label : input->column.name;
}

/* As its cell shows it: a day, a percentage or a number. */
static const char *input_text(const Tornado *tornado, const MovedInput *input, double number) {
    if (document_style_is_date(tornado->model, input->style)) {
        Arena arena = {0};
        const Conventions conventions = book_settings(document_book(tornado->model)).conventions;
        const char *text = layout_printf(tornado->layout, "%s",
                                         day_as_text(number, conventions, &arena).text->bytes);
        arena_clear(&arena);
        return text;
    }
    return document_style_is_percent(tornado->model, input->style)
               ? layout_printf(tornado->layout, "%s%%", brief(number * 100).text)
               : layout_printf(tornado->layout, "%s", brief(number).text);
}

static const char *bar_label(const Tornado *tornado, const MovedInput *input) {
    const char *title = input_title(input);
    const bool is_long = g_utf8_strlen(title, -1) > LONGEST_LABEL;
    g_autofree char *start = g_utf8_substring(title, 0, is_long ? LONGEST_LABEL : -1);
    const bool lacks_low = isnan(sweep_result(tornado->sweep, input->low_case, tornado->result));
    const bool lacks_high =
        isnan(sweep_result(tornado->sweep, input->low_case + 1, tornado->result));
    return layout_printf(tornado->layout, "%s%s (%s%s to %s%s)", start, is_long ? "…" : "",
                         input_text(tornado, input, input->low), lacks_low ? ": no result," : "",
                         input_text(tornado, input, input->high), lacks_high ? ": no result" : "");
}

static void put_number(Layout *layout, Area cells, size_t index, double number) {
    if (isfinite(number)) {
        layout_put(layout, cells, index, value_number(number));
    }
}

static void add_ranking(const Tornado *tornado, Page *page) {
    Layout *layout = tornado->layout;
    const size_t count = tornado->inputs->len;
    page_heading(page, layout_printf(layout, "Inputs by their effect on %s", tornado->title),
                 "The swing is from the least to the greatest of the three results.");
    const Area labels = page_table(page, (Item){"Input", .role = ROLE_LABEL}, count, 0);
    const Area lows = page_column(page, (Item){"Input lowered", .digits = DIGITS_SHARED});
    const Area highs = page_column(page, (Item){"Input raised", .digits = DIGITS_SHARED});
    const Area swings = page_column(page, (Item){"Swing", .role = ROLE_ANSWER});
    for (size_t i = 0; i < count; i++) {
        const MovedInput *input = input_at(tornado, i);
        layout_put_text(layout, labels, i, bar_label(tornado, input));
        put_number(layout, lows, i, sweep_result(tornado->sweep, input->low_case, tornado->result));
        put_number(layout, highs, i,
                   sweep_result(tornado->sweep, input->low_case + 1, tornado->result));
        put_number(layout, swings, i, input->swing);
    }
}

/* Where both bars go one way the shorter must lie in front, so a longer one for the raised input is
 * drawn from a third column, first. */
static void add_chart(const Tornado *tornado, Page *front, Page *page) {
    Layout *layout = tornado->layout;
    const size_t count = MIN(tornado->inputs->len, MOST_BARS);
    const double base = sweep_result(tornado->sweep, 0, tornado->result);
    page_prose(page, (Item){tornado->title, .role = ROLE_TEXT});
    const Area labels = page_table(page, (Item){"Input", .symbol = "label"}, count, 0);
    const Area behind = page_column(page, (Item){"Raised, behind", .symbol = "behind"});
    const Area lows = page_column(page, (Item){"Lowered", .symbol = "low"});
    const Area highs = page_column(page, (Item){"Raised", .symbol = "high"});
    page_beside(page);
    double least = base;
    double most = base;
    for (size_t i = 0; i < count; i++) {
        const MovedInput *input = input_at(tornado, i);
        const double low = sweep_result(tornado->sweep, input->low_case, tornado->result);
        const double high = sweep_result(tornado->sweep, input->low_case + 1, tornado->result);
        const bool hides = (low > base && high > low) || (low < base && high < low);
        layout_put_text(layout, labels, i, bar_label(tornado, input));
        put_number(layout, lows, i, low);
        put_number(layout, hides ? behind : highs, i, high);
        least = fmin(least, fmin(low, high));
        most = fmax(most, fmax(low, high));
    }
    Series series[] = {plot_bars(layout, "Input raised", "label", "behind", COLOUR_BLUE),
                       plot_bars(layout, "Input lowered", "label", "low", COLOUR_ORANGE),
                       plot_bars(layout, "Input raised", "label", "high", COLOUR_BLUE)};
    series[0].unlisted = true;
    const bool needs_behind = autofit_measure(layout_book(layout), behind).has_number;
    Chart chart = {.kind = CHART_BAR,
                   .y = plot_axis(layout, tornado->title, least, most),
                   .series = series + !needs_behind,
                   .series_count = G_N_ELEMENTS(series) - !needs_behind,
                   .base = base,
                   .overlapped = true};
    chart.title = layout_printf(layout, "What moves %s from %s%s", chart.y.title, brief(base).text,
                                count < tornado->inputs->len ? " (the largest swings)" : "");
    plot_add(front, chart, count > FEW_BARS);
}

/* The one that the inputs are ranked by, then the objective and the other chosen outputs. */
static size_t choose_results(const Sweep *sweep, size_t results[MOST_CHARTS]) {
    size_t count = 0;
    if (sweep_result_has_numbers(sweep, sweep->ranked_by)) {
        results[count++] = sweep->ranked_by;
    }
    if (sweep->ranked_by != SWEEP_OBJECTIVE && sweep_result_has_numbers(sweep, SWEEP_OBJECTIVE)) {
        results[count++] = SWEEP_OBJECTIVE;
    }
    for (size_t k = 0; sweep->outputs_chosen && k < sweep->columns->len && count < MOST_CHARTS;
         k++) {
        if (k != sweep->ranked_by && sweep_result_has_numbers(sweep, k)) {
            results[count++] = k;
        }
    }
    return count;
}

void sweep_add_tornadoes(const Sweep *sweep, const Document *model, Page *front) {
    Layout *layout = front->layout;
    size_t results[MOST_CHARTS];
    const size_t count = choose_results(sweep, results);
    if (count == 0) {
        return;
    }
    Page page = page_open(layout, "Chart", "What the charts draw",
                          "The inputs with the largest swings, result by result.");
    /* This list borrows the inputs' texts. */
    g_autoptr(GArray) inputs = g_array_new(false, false, sizeof(MovedInput));
    g_array_append_vals(inputs, sweep->moved->data, sweep->moved->len);
    for (size_t k = 0; k < count; k++) {
        const Tornado tornado = {sweep, model, layout, results[k], result_title(sweep, results[k]),
                                 inputs};
        const double base = sweep_result(sweep, 0, results[k]);
        sweep_sort_by_swing(sweep, inputs, results[k]);
        if (k == 0) {
            const char *label = layout_printf(layout, "%s in the base case", tornado.title);
            put_number(layout, page_pair(front, (Item){label, .digits = DIGITS_EACH}), 0, base);
            add_ranking(&tornado, front);
        }
        if (!isnan(base)) {
            add_chart(&tornado, front, &page);
        }
    }
}
