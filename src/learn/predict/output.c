/* The table of predictions: the kept columns, the prediction, then a score and probabilities. */
#include "base/report/csv.h"

#include "base/system/limits.h"
#include "base/system/memory.h"
#include "base/text/date.h"
#include "learn/predict/predictions.h"
#include "learn/svm/confusion.h"
#include "table/store.h"

#include <math.h>
#include <string.h>

enum { SIXTY = 60, DAY_SECONDS = 86400 };
static const char WHAT[] = "the predictions";

static size_t kept_column(const Predictions *predictions, size_t index) {
    return g_array_index(predictions->kept, size_t, index);
}

static GPtrArray *list_headers(const Predictions *predictions) {
    const SavedModel *model = predictions->model;
    GPtrArray *headers = g_ptr_array_new_with_free_func(g_free);
    size_t outcome = SIZE_MAX;
    bool outcome_kept = false;
    const bool has_outcome = table_has_column(predictions->table, model->outcome, &outcome);
    for (size_t i = 0; i < predictions->kept->len; i++) {
        g_ptr_array_add(headers,
                        g_strdup(table_name(predictions->table, kept_column(predictions, i))));
        outcome_kept |= has_outcome && kept_column(predictions, i) == outcome;
    }
    g_ptr_array_add(headers, g_strconcat(outcome_kept ? "predicted " : "", model->outcome, NULL));
    if (model->class_count == 2) {
        g_ptr_array_add(headers, g_strdup("score"));
    }
    const size_t shown = model->class_count == 2 ? 1 : model->class_count;
    for (size_t k = 0; predictions->probabilities && k < shown; k++) {
        g_ptr_array_add(headers, g_strconcat("probability of ", model->class_names[k], NULL));
    }
    return headers;
}

/* A field that a number would spell differently, such as the ID 007, stays the text it was. */
static Value kept_value(const Table *table, size_t row, size_t column) {
    const Value read = table_value(table, row, column);
    const Value written =
        table->columns[column].verbatim ? table_verbatim(table, row, column) : read;
    char text[NUMBER_TEXT_SIZE];
    if (read.kind != VALUE_NUMBER || written.kind != VALUE_TEXT || table_is_worksheet(table)) {
        return written;
    }
    number_format(number_round15(read.number), text);
    const bool is_quantity =
        table_kind(table, column) == COLUMN_NUMBER && strchr(written.text->bytes, '.');
    double plain = 0;
    const size_t length = strlen(written.text->bytes);
    return g_str_equal(text, written.text->bytes) ||
                   (is_quantity && number_parse(written.text->bytes, length, &plain) == length)
               ? read
               : written;
}

static Value cell_value(const Predictions *predictions, size_t row, size_t index) {
    const SavedModel *model = predictions->model;
    if (index < predictions->kept->len) {
        return kept_value(predictions->table, row, kept_column(predictions, index));
    }
    index -= predictions->kept->len;
    if (model->class_count && index-- == 0) {
        return model->classes[predictions->classes[row]];
    }
    if (model->class_count <= 2 && index-- == 0) {
        return value_number(predictions->scores[row]);
    }
    return value_number(predictions->probabilities[row * model->class_count + index]);
}

/* Whether the value is a worksheet's serial number for a date. */
static bool is_serial_date(const Predictions *predictions, size_t index, Value value) {
    return index < predictions->kept->len && value.kind == VALUE_NUMBER &&
           predictions->table->columns[kept_column(predictions, index)].dated &&
           date_in_range(value.number, predictions->table->conventions);
}

/* A date becomes ISO text, which lasts as long as the arena. */
static Value shown_value(const Predictions *predictions, size_t row, size_t index, Arena *arena) {
    const Value value = cell_value(predictions, row, index);
    if (!is_serial_date(predictions, index, value)) {
        return value;
    }
    const int64_t seconds = llround(value.number * DAY_SECONDS);
    const int time = (int)(seconds % DAY_SECONDS);
    const Date date =
        date_of_serial((int32_t)(seconds / DAY_SECONDS), predictions->table->conventions);
    g_autoptr(GString) text = g_string_new(NULL);
    if (seconds >= DAY_SECONDS) {
        g_string_append_printf(text, "%04d-%02d-%02d%s", date.year, date.month, date.day,
                               time ? " " : "");
    }
    if (time || !text->len) {
        g_string_append_printf(text, "%02d:%02d:%02d", time / SIXTY / SIXTY, time / SIXTY % SIXTY,
                               time % SIXTY);
    }
    return value_text(text_new(arena, text->str, text->len));
}

void predictions_append_csv(const Predictions *predictions, GString *out) {
    g_autoptr(GPtrArray) headers = list_headers(predictions);
    Arena arena = {0};
    for (guint i = 0; i < headers->len; i++) {
        csv_append_text(out, headers->pdata[i]);
        g_string_append_c(out, i + 1 < headers->len ? ',' : '\n');
    }
    for (size_t row = 0; row < predictions->rows && memory_need_text(out, 0, WHAT); row++) {
        for (guint i = 0; i < headers->len; i++) {
            csv_append_value(out, shown_value(predictions, row, i, &arena));
            g_string_append_c(out, i + 1 < headers->len ? ',' : '\n');
        }
    }
    arena_clear(&arena);
}

static void set_classes(const Predictions *predictions, Report *report) {
    const SavedModel *model = predictions->model;
    g_autofree double *numbers = g_new(double, predictions->rows);
    g_autofree const char **texts = g_new(const char *, predictions->rows);
    bool numbered = true;
    for (size_t k = 0; k < model->class_count; k++) {
        numbered = numbered && model->classes[k].kind == VALUE_NUMBER;
    }
    for (size_t row = 0; row < predictions->rows; row++) {
        numbers[row] = numbered ? model->classes[predictions->classes[row]].number : 0;
        texts[row] = model->class_names[predictions->classes[row]];
    }
    if (numbered) {
        report_set_numbers(report, "predictions", numbers, predictions->rows);
    } else {
        report_set_texts(report, "predictions", texts, predictions->rows);
    }
    report_set_texts(report, "classes", model->class_names, model->class_count);
}

static void set_probabilities(const Predictions *predictions, Report *report) {
    const size_t count = predictions->model->class_count;
    if (count == 2) {
        g_autofree double *positive = g_new(double, predictions->rows);
        for (size_t row = 0; row < predictions->rows; row++) {
            positive[row] = predictions->probabilities[2 * row];
        }
        report_set_numbers(report, "probabilities", positive, predictions->rows);
        return;
    }
    json_t *list = json_array();
    for (size_t row = 0; row < predictions->rows; row++) {
        json_array_append_new(list,
                              json_of_numbers(predictions->probabilities + row * count, count));
    }
    report_set_json(report, "probabilities", list);
}

void predictions_report(const Predictions *predictions, Report *report) {
    const size_t classes = predictions->model->class_count;
    /* With more than two classes, each row's probabilities are a JSON list. */
    enum { BYTES_PER_ROW = 48, BYTES_PER_LIST = 160, BYTES_PER_ITEM = 48 };
    const size_t list =
        predictions->probabilities && classes > 2 ? BYTES_PER_LIST + classes * BYTES_PER_ITEM : 0;
    if (!memory_need(predictions->rows * (BYTES_PER_ROW + list), WHAT)) {
        return;
    }
    if (classes) {
        set_classes(predictions, report);
    }
    if (classes <= 2) {
        report_set_numbers(report, classes ? "scores" : "predictions", predictions->scores,
                           predictions->rows);
    }
    if (predictions->probabilities) {
        set_probabilities(predictions, report);
    }
}

static void add_columns(const Predictions *predictions, Page *page) {
    g_autoptr(GPtrArray) headers = list_headers(predictions);
    Arena arena = {0};
    page_numbered_table(page, "Row ", predictions->rows, 0);
    for (guint i = 0; i < headers->len; i++) {
        Item item = {headers->pdata[i],
                     .digits = i < predictions->kept->len ? DIGITS_PLAIN : DIGITS_FITTED};
        if (i == predictions->kept->len) {
            item.symbol = "predicted";
            item.role = ROLE_ANSWER;
            item.digits = predictions->classes ? DIGITS_PLAIN : DIGITS_FITTED;
        }
        const Area column = page_column(page, item);
        for (size_t row = 0; row < predictions->rows; row++) {
            layout_put(page->layout, column, row, shown_value(predictions, row, i, &arena));
        }
    }
    arena_clear(&arena);
}

static void add_accuracy(const Predictions *predictions, Page *page) {
    Layout *layout = page->layout;
    const SavedModel *model = predictions->model;
    const Area actual = page_column(page, (Item){"Actual", "actual", .digits = DIGITS_PLAIN});
    for (size_t row = 0; row < predictions->rows; row++) {
        if (predictions->actual_classes[row] < model->class_count) {
            layout_put(layout, actual, row, model->classes[predictions->actual_classes[row]]);
        }
    }
    layout_emphasise(layout, actual, EMPHASIS_WARNING,
                     "AND({self[r]}<>\"\",{self[r]}<>{predicted[r]})");
    Page summary = page_open(layout, "Accuracy", "How good are they?",
                             "Over the rows that have an actual class.");
    page_pair(
        &summary,
        (Item){"Share predicted rightly",
               .formula = "SUMPRODUCT(({actual}={predicted})*({actual}<>\"\"))/COUNTA({actual})",
               ROLE_ANSWER});
    summary.row++;
    const Area classes =
        page_table(&summary, (Item){"Class", .symbol = "classes"}, model->class_count, 0);
    for (size_t k = 0; k < model->class_count; k++) {
        layout_put(layout, classes, k, model->classes[k]);
    }
    page_column(&summary,
                (Item){"Rows", "class_rows", "SUMPRODUCT(({actual}<>\"\")*({actual}={classes[r]}))",
                       .digits = DIGITS_PLAIN});
    page_column(&summary,
                (Item){"Share predicted rightly",
                       .formula = "IF({class_rows[r]}>0,SUMPRODUCT(({actual}<>\"\")*({actual}={"
                                  "classes[r]})*({actual}={predicted}))/{class_rows[r]},\"–\")"});
    confusion_lay_out(&summary, "{actual}", "{predicted}");
}

static void add_errors(const Predictions *predictions, Page *page) {
    const Area actual = page_column(page, (Item){"Actual", .symbol = "actual"});
    for (size_t row = 0; row < predictions->rows; row++) {
        if (!isnan(predictions->actual_numbers[row])) {
            layout_put(page->layout, actual, row, value_number(predictions->actual_numbers[row]));
        }
    }
    page_column(page,
                (Item){"Error", "errors",
                       .formula = "IF(ISNUMBER({actual[r]}),{predicted[r]}-{actual[r]},\"–\")"});
    Page summary = page_open(page->layout, "Accuracy", "How good are they?",
                             "Over the rows that have an actual value.");
    page_pair(&summary, (Item){"Root mean square error",
                               .formula = "SQRT(SUMSQ({errors})/COUNT({errors}))", ROLE_ANSWER});
    page_pair(&summary,
              (Item){"Mean absolute error",
                     .formula = "(SUMIF({errors},\">0\")-SUMIF({errors},\"<0\"))/COUNT({errors})"});
    page_pair(
        &summary,
        (Item){"R²", .formula = "IF(DEVSQ({actual})>0,1-SUMSQ({errors})/DEVSQ({actual}),\"–\")"});
}

Document *predictions_workbook(const Predictions *predictions, Monitor *monitor, GError **error) {
    if (predictions->rows > LIMIT_ROWS - PAGE_MARGIN_ROWS ||
        predictions->kept->len > LIMIT_COLUMNS / 2) {
        fail(error, FAILURE_LIMIT, "%s has too many rows or columns for a sheet; write a .csv file",
             table_source(predictions->table));
        return NULL;
    }
    g_autoptr(Layout) layout = layout_new();
    g_autofree char *model = g_path_get_basename(predictions->model->source);
    g_autofree char *data = g_path_get_basename(table_source(predictions->table));
    Page page =
        page_open(layout, "Predictions", "Predictions",
                  layout_printf(layout, "By the model in %s, for the rows of %s.", model, data));
    add_columns(predictions, &page);
    if (predictions->actual_classes) {
        add_accuracy(predictions, &page);
    } else if (predictions->actual_numbers) {
        add_errors(predictions, &page);
    }
    return layout_finish(layout, monitor, error);
}
