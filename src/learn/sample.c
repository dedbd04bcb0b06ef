#include "learn/sample.h"

#include "base/system/huge_pages.h"
#include "base/system/limits.h"
#include "base/system/memory.h"
#include "learn/data/gaps.h"
#include "table/recorded.h"

#include <math.h>

static bool settle_gaps(Sample *sample, const GArray *features, const Options *options,
                        Report *report, GError **error) {
    const Table *table = sample->table;
    g_autoptr(GArray) used = g_array_new(FALSE, FALSE, sizeof(UsedColumn));
    for (guint i = 0; i < features->len; i++) {
        const size_t column = g_array_index(features, size_t, i);
        const UsedColumn feature = {column, table_has_words(table, column)};
        g_array_append_val(used, feature);
    }
    const char *folds = options_text(options, "fold-column");
    sample->has_fold_column = folds && table_find(table, folds, &sample->fold_column, NULL);
    const UsedColumn others[] = {{sample->outcome, sample->has_labels},
                                 {sample->fold_column, true}};
    g_array_append_vals(used, others, 1 + sample->has_fold_column);
    if (!gaps_settle(table, used, options, &sample->rest, report, error)) {
        return false;
    }
    sample->table = sample->rest ? sample->rest : table;
    sample->rows = table_rows(sample->table);
    sample->dropped = table_rows(table) - sample->rows;
    return true;
}

size_t sample_last_column(const Table *table, const Options *options) {
    const size_t last = table_columns(table) - 1;
    const char *name = options_text(options, "fold-column");
    size_t folds = 0;
    return last - (last > 0 && name && table_find(table, name, &folds, NULL) && folds == last);
}

bool sample_choose(Sample *sample, const Table *table, const Options *options, const char *option,
                   Report *report, GError **error) {
    *sample = (Sample){.table = table,
                       .outcome = sample_last_column(table, options),
                       .has_labels = g_str_equal(option, "label")};
    const char *name = options_text(options, option);
    if (name && !table_find(table, name, &sample->outcome, error)) {
        return false;
    }
    g_autoptr(GArray) columns = features_choose(table, options, sample->outcome, report, error);
    const bool baseline = !sample->has_labels && !options_flag(options, "no-intercept");
    if (!columns || !settle_gaps(sample, columns, options, report, error) ||
        !features_read(&sample->features, sample->table, columns, baseline, report, error)) {
        return false;
    }
    const Features features = sample->features;
    if (!memory_check(sample->rows * features.count * sizeof(double), "the features", error)) {
        return false;
    }
    sample->x = g_new(double, sample->rows *features.count);
    pages_expect_filled(sample->x, sample->rows * features.count * sizeof(double));
    for (size_t row = 0; row < sample->rows; row++) {
        for (size_t j = 0; j < features.count; j++) {
            sample->x[row * features.count + j] = features.values[j][row];
        }
    }
    report_set_text(report, option, sample_outcome_name(sample));
    report_set_number(report, "rows", (double)sample->rows);
    return true;
}

void sample_clear(Sample *sample) {
    features_clear(&sample->features);
    g_clear_pointer(&sample->x, g_free);
    g_clear_pointer(&sample->rest, table_free);
}

const char *sample_outcome_name(const Sample *sample) {
    return table_name(sample->table, sample->outcome);
}

void sample_append_names(const Sample *sample, GString *out) {
    for (size_t j = 0; j < sample->features.count; j++) {
        g_string_append(out, j ? ", " : "");
        append_printable(out, sample->features.names[j]);
    }
}

bool check_sheet_room(size_t rows, size_t columns, GError **error) {
    const int most_rows = LIMIT_ROWS - PAGE_MARGIN_ROWS;
    const int most_columns = LIMIT_COLUMNS / 2 - PAGE_MARGIN_COLUMNS;
    if (rows > (size_t)most_rows || columns > (size_t)most_columns) {
        return fail(error, FAILURE_LIMIT,
                    "a workbook has room for %d rows and %d features, and this one needs %zu and "
                    "%zu; leave out -o to get the answer alone",
                    most_rows, most_columns, rows, columns);
    }
    return true;
}

bool check_workbook_memory(size_t cells, GError **error) {
    enum { CELL_BYTES = 64 }; /* with its share of what is calculated from it */
    return memory_check(cells * CELL_BYTES, "the workbook", error);
}

void sample_fail_rounding(const Sample *sample, const char *remedy, GError **error) {
    fail(error, FAILURE_CONTENT,
         "%s: on numbers of these sizes, the rounding in a workbook's cells would hide the answer; "
         "rescale them, use %s, or leave out -o",
         table_source(sample->table), remedy);
}

/* The mean, without the digits that are small beside the spread. */
static double round_mean(double mean, double spread) {
    const double unit = pow(10, floor(log10(spread) - 0.5));
    const double rounded = round(mean / unit) * unit;
    return isfinite(rounded) ? number_round15(rounded) + 0.0 : 0;
}

static void add_percentages(Page *page, const Sample *sample) {
    const Features *features = &sample->features;
    bool any = false;
    for (size_t j = 0; j < features->count; j++) {
        any |= table_has_percentages(sample->table, features->columns[j]);
    }
    if (!any) {
        return;
    }
    const Area marks =
        page_column(page, (Item){"Percentage?", "percentages", .digits = DIGITS_PLAIN});
    for (size_t j = 0; j < features->count; j++) {
        layout_put(page->layout, marks, j,
                   value_boolean(table_has_percentages(sample->table, features->columns[j])));
    }
    layout_name(page->layout, "percentages", SAVED_PERCENTAGES, true);
}

void sample_add_inputs(Page *page, const Sample *sample) {
    const size_t count = sample->features.count;
    page_table(page, (Item){.label = "Feature", .formula = "{names[,r]}"}, count, 0);
    const Area inputs = page_column(
        page, (Item){"Your value", "new_data", .role = ROLE_INPUT, .digits = DIGITS_PLAIN});
    for (size_t j = 0; j < count; j++) {
        g_auto(Scaling) column =
            scaling_measure(sample->features.values[j], sample->rows, 1, true, true);
        const bool indicator = table_has_words(sample->table, sample->features.columns[j]);
        layout_put(page->layout, inputs, j,
                   value_number(indicator ? sample->features.values[j][0]
                                          : round_mean(column.means[0], column.spreads[0])));
    }
    const Validation number = {VALIDATE_NUMBER, -INFINITY, INFINITY, .refusal = "Type a number."};
    appearance_validate(layout_appearance(page->layout), inputs, &number);
    add_percentages(page, sample);
}

void sample_add_row_counts(Page *page, const char *copy) {
    Layout *layout = page->layout;
    const Area data = area_span(layout_area(layout, "data"), layout_area(layout, "outcome"));
    layout_bind(layout, "above_data", (Area){data.sheet, 0, data.left, data.top - 1, data.right});
    /* Whole columns stay whole however many rows are inserted or deleted. */
    char left[ADDRESS_TEXT_SIZE];
    char right[ADDRESS_TEXT_SIZE];
    column_format(data.left, left);
    column_format(data.right, right);
    const char *outside =
        layout_printf(layout, "COUNTA(%s!$%s:$%s)-COUNTA({above_data},{data},{outcome})",
                      book_sheet_name(layout_book(layout), data.sheet), left, right);
    /* This finds a deleted row even where another was inserted. */
    const char *lost = layout_printf(
        layout, "MAX(0,SUMPRODUCT(--ISERROR({%s}))-SUMPRODUCT(--ISERROR({outcome})))", copy);
    const Item counts[] = {
        {"Rows with formulas", "model_rows", .formula = layout_printf(layout, "ROWS({%s})", copy)},
        {"Rows on the sheet Data", "data_rows", .formula = "ROWS({data})"},
        {"Cells filled outside them", "outside", .formula = outside},
        {"Formulas whose row is gone", "lost", .formula = lost},
        {"Changes", "changed_rows",
         .formula = "IFERROR(ABS({data_rows}-{model_rows})+{outside}+{lost},1)"},
    };
    page_heading(page, "Are the rows as they were?",
                 "The other sheets have formulas for just the rows that the data had.");
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        Item item = counts[i];
        item.digits = DIGITS_PLAIN;
        page_pair(page, item);
    }
}

void sample_add_banner(Page *page, const char *command, const char *gaps, const char *verdict) {
    page_banner(page,
                layout_printf(
                    page->layout,
                    "IF({changed_rows}>0,\"FAILS: rows were added or removed. Save, "
                    "then run: cellsolve %s THIS.xlsx -o NEW.xlsx\",IF(IFERROR(%s,1)>0,\"FAILS: a "
                    "cell on the sheet Data is empty or wrong. Correct it.\",%s))",
                    command, gaps, verdict));
}

Scaling scaling_measure(const double *x, size_t rows, size_t count, bool centre, bool scale) {
    const Scaling scaling = {centre, scale, count, g_new0(double, count), g_new0(double, count)};
    /* Summing from the first row keeps the digits of a large offset, and a constant column exact.
     */
    const size_t measured = centre || scale ? rows : 0;
    for (size_t row = 0; row < measured; row++) {
        for (size_t j = 0; j < count; j++) {
            scaling.means[j] += x[row * count + j] - x[j];
        }
    }
    for (size_t j = 0; j < count; j++) {
        scaling.means[j] = x[j] + scaling.means[j] / (double)rows;
    }
    for (size_t row = 0; row < measured; row++) {
        for (size_t j = 0; j < count; j++) {
            const double distance = x[row * count + j] - scaling.means[j];
            scaling.spreads[j] += distance * distance;
        }
    }
    for (size_t j = 0; j < count; j++) {
        const double spread = sqrt(scaling.spreads[j] / (double)rows);
        scaling.spreads[j] = scale && spread > 0 ? spread : 1;
        scaling.means[j] = centre ? scaling.means[j] : 0;
    }
    return scaling;
}

void scaling_clear(Scaling *scaling) {
    g_clear_pointer(&scaling->means, g_free);
    g_clear_pointer(&scaling->spreads, g_free);
}

void scaling_apply(const Scaling *scaling, double *x, size_t rows) {
    for (size_t row = 0; row < rows && (scaling->centre || scaling->scale); row++) {
        for (size_t j = 0; j < scaling->count; j++, x++) {
            *x = (*x - scaling->means[j]) / scaling->spreads[j];
        }
    }
}

double scaling_restore(const Scaling *scaling, double *weights, double intercept) {
    for (size_t j = 0; j < scaling->count; j++) {
        weights[j] /= scaling->spreads[j];
        intercept -= weights[j] * scaling->means[j];
    }
    return intercept;
}

static Page open_scaling_page(Layout *layout, const Scaling *scaling) {
    if (!scaling->scale) {
        return page_open(layout, "Centred", "Centred features",
                         "Each value less its column's mean. The answer is the same, but these "
                         "smaller numbers lose fewer digits when they are multiplied.");
    }
    return page_open(layout, "Standardized", "Standardized features",
                     scaling->centre ? "Each value less its column's mean, over the column's "
                                       "standard deviation, so that no feature outweighs the rest."
                                     : "Each value over its column's standard deviation. With no "
                                       "intercept, nothing is subtracted.");
}

void scaling_page(Layout *layout, const Scaling *scaling, const char *source, const char *names) {
    if (!scaling->centre && !scaling->scale) {
        layout_bind(layout, "x", layout_area(layout, source));
        return;
    }
    Page page = open_scaling_page(layout, scaling);
    const char *column = layout_printf(layout, "{%s[,c]}", source);
    const char *spread =
        layout_printf(layout, "IF(MAX(%s)>MIN(%s),STDEVP(%s),1)", column, column, column);
    page_numbered_table(&page, "Row ", (size_t)area_rows(layout_area(layout, source)), 2);
    page_columns(
        &page, (Item){.formula = layout_printf(layout, "{%s[,c]}", names)}, scaling->count,
        (Item){.symbol = "x",
               .formula = layout_printf(layout, "({%s[r,c]}-{mean[,c]})/{spread[,c]}", source)});
    page_edge(&page, 0,
              (Item){"Subtract", "mean",
                     scaling->centre ? layout_printf(layout, "AVERAGE(%s)", column) : "0",
                     .role = ROLE_EDGE});
    page_edge(&page, 1,
              (Item){"Divide by", "spread", scaling->scale ? spread : "1", .role = ROLE_EDGE});
}
