/* The `predict` command: applies the model in a saved workbook to new rows. */
#include "jobs/job.h"

#include "base/system/memory.h"
#include "learn/data/saved_coding.h"
#include "learn/predict/predictions.h"
#include "optim/linalg/vector.h"

#include <math.h>

static const OptionSpec OPTIONS[] = {
    {"keep", "A,B", .help = "the columns to copy, or none (default: IDs, dates and names)"},
    {0},
};

enum { MOST_FEATURES_NOTED = 5 };

/* A percentage and its bare number differ a hundredfold. Values within this factor of the size that
 * was learnt are plainly on the same scale. */
static const double SAME_SCALE = 4;
static const double PERCENT = 100;

/* A table without a header is matched by position, if it has no room for doubt. */
static bool find_column(const SavedModel *model, const char *name, const Table *table,
                        size_t feature, size_t *column, GError **error) {
    const size_t count = model->features->len;
    if (table_has_column(table, name, column)) {
        return true;
    }
    *column = feature;
    if (!table_has_header(table) && table_columns(table) == count) {
        return true;
    }
    return fail(error, FAILURE_CONTENT,
                "%s: there is no column \"%s\", which the model in %s needs%s", table_source(table),
                name, model->source, table_has_header(table) ? "" : "; add a header row");
}

/* Whether numbers that are written differently from those learnt still mean the same: 80% and 0.8
 * do, but 80% and 80 don't. */
static bool on_same_scale(const Learnt *learnt, const double *numbers, size_t rows) {
    const double largest = vector_size(numbers, rows);
    if (learnt->percentages) {
        return largest <= fmin(1, SAME_SCALE * fmax(learnt->high, -learnt->low));
    }
    const bool fractions = learnt->low >= -1 && learnt->high <= 1;
    double size = 0;
    for (size_t row = 0; row < rows; row++) {
        size += fabs(numbers[row]) / (double)rows;
    }
    return size == 0 || SAME_SCALE * size > learnt->size || (fractions && PERCENT * largest > 1);
}

static bool check_scale(const SavedModel *model, size_t feature, const Table *table, size_t column,
                        const double *numbers, GError **error) {
    const Learnt *learnt = &g_array_index(model->learnt, Learnt, feature);
    if (table_has_percentages(table, column) == learnt->percentages ||
        on_same_scale(learnt, numbers, table_rows(table))) {
        return true;
    }
    const double unit = learnt->percentages ? PERCENT : 1;
    const char *sign = learnt->percentages ? "%" : "";
    return fail(error, FAILURE_CONTENT,
                "%s, column \"%s\": it has %s, but the model in %s learnt from %s%s to %s%s; "
                "write them %s percent signs, as 80%% means 0.8",
                table_source(table), table_name(table, column),
                learnt->percentages ? "plain numbers" : "percentages", model->source,
                brief(unit * learnt->low).text, sign, brief(unit * learnt->high).text, sign,
                learnt->percentages ? "with" : "without");
}

/* Far is further from the range that was learnt than that range is wide. Returns whether any is. */
static bool note_far_rows(const SavedModel *model, size_t feature, const Table *table,
                          const double *numbers, Report *report) {
    const Learnt *learnt = &g_array_index(model->learnt, Learnt, feature);
    const double width = learnt->high - learnt->low;
    size_t count = 0;
    size_t first = 0;
    for (size_t row = table_rows(table); row-- > 0;) {
        if (numbers[row] < learnt->low - width || numbers[row] > learnt->high + width) {
            first = row;
            count++;
        }
    }
    if (count) {
        report_note(report,
                    "%s: in %zu of %zu rows, \"%s\" is far outside the %s to %s that the model "
                    "learnt from, so the prediction is doubtful; the first is %s, in line %zu",
                    table_source(table), count, table_rows(table),
                    (const char *)model->features->pdata[feature], brief(learnt->low).text,
                    brief(learnt->high).text, brief(numbers[first]).text, table_line(table, first));
    }
    return count > 0;
}

static void add_notes(const SavedModel *model, const Table *table, const double *const *columns,
                      Report *report) {
    if (model->class_count == 2 && saved_model_is_flat(model, 0)) {
        report_note(report, "%s has no boundary: its w is 0, so every row gets the same class",
                    model->source);
    }
    if (model->stale_sigmoids) {
        report_note(report,
                    "%s has changed since its probabilities were fitted, so none are given; make "
                    "it anew with `cellsolve svm %s -o NEW.xlsx`",
                    model->source, model->source);
    }
    size_t noted = 0;
    for (size_t j = 0; model->learnt && j < model->learnt->len && noted < MOST_FEATURES_NOTED;
         j++) {
        noted += note_far_rows(model, j, table, columns[j], report);
    }
}

/* Marks the table's columns that are read as `used`. */
static bool match_columns(const SavedModel *model, SavedCoding *coding, const Table *table,
                          const double **columns, bool *used, GError **error) {
    for (size_t j = 0; j < model->features->len; j++) {
        const char *feature = model->features->pdata[j];
        size_t column = 0;
        if (!find_column(model, saved_coding_column(coding, feature), table, j, &column, error)) {
            return false;
        }
        used[column] = true;
        columns[j] = saved_coding_numbers(coding, feature, table, column, error);
        if (!columns[j] ||
            (model->learnt && !check_scale(model, j, table, column, columns[j], error))) {
            return false;
        }
    }
    return true;
}

static bool names_each_row(const Table *table, size_t column) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t row = 0; row < table_rows(table); row++) {
        const Value value = table_value(table, row, column);
        if (!memory_need_growth(row + 1, 2 * sizeof(char *), "the predictions") ||
            value.kind == VALUE_BLANK ||
            (value.kind == VALUE_TEXT && !g_hash_table_add(seen, (char *)value.text->bytes))) {
            return false;
        }
    }
    return true;
}

static bool choose_kept(Predictions *predictions, const Options *options, const bool *used,
                        GError **error) {
    const Table *table = predictions->table;
    g_auto(GStrv) names = options_list(options, "keep");
    size_t column = 0;
    predictions->kept = g_array_new(FALSE, FALSE, sizeof(size_t));
    if (g_strcmp0(names[0], "none") == 0 && !names[1] &&
        !table_has_column(table, "none", &column)) {
        return true;
    }
    for (char **name = names; *name; name++) {
        if (!table_find(table, *name, &column, error)) {
            return false;
        }
        g_array_append_val(predictions->kept, column);
    }
    for (column = 0; !names[0] && column < table_columns(table); column++) {
        const ColumnKind kind = table_kind(table, column);
        if (!used[column] && (kind == COLUMN_ID || kind == COLUMN_DATE ||
                              (kind == COLUMN_TEXT && names_each_row(table, column)))) {
            g_array_append_val(predictions->kept, column);
        }
    }
    return true;
}

/* A target with gaps is compared where it has numbers; one in another unit is not compared. */
static void read_targets(Predictions *predictions, SavedCoding *coding, size_t column) {
    const Table *table = predictions->table;
    const double *whole =
        saved_coding_numbers(coding, predictions->model->outcome, table, column, NULL);
    g_autofree double *numbers = g_new(double, predictions->rows);
    size_t known = 0;
    for (size_t row = 0; row < predictions->rows; row++) {
        const Value value = whole ? value_number(whole[row]) : table_value(table, row, column);
        numbers[row] = value.kind == VALUE_NUMBER ? value.number : NAN;
        known += value.kind == VALUE_NUMBER;
    }
    if (whole || (known > 0 && known < predictions->rows)) {
        predictions->actual_numbers = g_steal_pointer(&numbers);
    }
}

static void read_outcomes(Predictions *predictions, SavedCoding *coding, bool *used,
                          Report *report) {
    size_t column = 0;
    if (!table_has_column(predictions->table, predictions->model->outcome, &column) ||
        used[column]) {
        return;
    }
    used[column] = true;
    if (predictions->model->class_count) {
        predictions_read_classes(predictions, column, report);
    } else {
        read_targets(predictions, coding, column);
    }
}

static bool check_scores(const Predictions *predictions, GError **error) {
    for (size_t i = 0; i < predictions->rows * predictions->model->intercepts->len; i++) {
        if (!isfinite(predictions->scores[i])) {
            return fail(error, FAILURE_CONTENT,
                        "%s: line %zu: the prediction is too large a number",
                        table_source(predictions->table),
                        table_line(predictions->table, i % predictions->rows));
        }
    }
    return true;
}

static bool apply_model(Predictions *predictions, const JobCall *call, Report *report,
                        GError **error) {
    const SavedModel *model = predictions->model;
    g_autoptr(SavedCoding) coding = saved_coding_read(model->book, model->source, error);
    g_autofree const double **columns = g_new0(const double *, model->features->len);
    g_autofree bool *used = g_new0(bool, table_columns(call->table));
    if (!coding || !match_columns(model, coding, call->table, columns, used, error) ||
        !predictions_score(predictions, columns, call->monitor, error)) {
        return false;
    }
    if (model->class_count) {
        predictions_classify(predictions);
    } else {
        saved_coding_add_products(coding, columns, predictions->rows, predictions->scores);
    }
    add_notes(model, call->table, columns, report);
    read_outcomes(predictions, coding, used, report);
    return check_scores(predictions, error) && choose_kept(predictions, call->options, used, error);
}

static Report *run_predict(const JobCall *call, GError **error) {
    g_auto(SavedModel) model = {0};
    g_auto(Predictions) predictions = {&model, call->table, .rows = table_rows(call->table)};
    g_autoptr(Report) report = report_new();
    if (!saved_model_read(&model, document_book(call->document),
                          call->source ? call->source : "the model", error) ||
        !apply_model(&predictions, call, report, error)) {
        return NULL;
    }
    report_set_texts(report, "features", (const char *const *)model.features->pdata,
                     model.features->len);
    predictions_report(&predictions, report);
    predictions_assess(&predictions, report);
    if (call->workbook) {
        *call->workbook = predictions_workbook(&predictions, call->monitor, error);
    } else {
        predictions_append_csv(&predictions, report_summary(report));
    }
    return !call->workbook || *call->workbook ? g_steal_pointer(&report) : NULL;
}

const JobSpec PREDICT_JOB = {
    .name = "predict",
    .operands = {"MODEL", "DATA"},
    .summary = "Apply a saved SVM or regression workbook to new rows",
    .details =
        "Columns are matched by name, and the predictions are printed as CSV.\n" DATA_DETAILS,
    .examples = "predict heatstroke.xlsx forecast.csv\n"
                "predict flowers.xlsx new-flowers.csv --keep id,site -o predicted.xlsx",
    .options = {OPTIONS, DATA_OPTIONS},
    .output = "write the predictions to this .csv or .xlsx file",
    .saves_summary = true,
    .also_workbook = true,
    .run = run_predict,
};
