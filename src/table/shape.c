/* Cuts the lines that were read down to the data. Whatever is dropped is noted. */
#include "table/header.h"

#include "table/words.h"

#include <string.h>

enum { MOST_LINES_NOTED = 5, MOST_FOOTER_ROWS = 20 };

typedef struct Skipped {
    GString *lines;
    size_t count;
} Skipped;

static void skip_row(Table *table, size_t row, Skipped *skipped) {
    table->fields[row] = 0;
    if (skipped->count++ == 0) {
        skipped->lines = g_string_new(NULL);
    }
    if (skipped->count <= MOST_LINES_NOTED) {
        g_string_append_printf(skipped->lines, "%s%u", skipped->count > 1 ? ", " : "",
                               table->lines[row]);
    }
}

static void note_skipped(Table *table, Skipped skipped, const char *why) {
    if (skipped.count) {
        table_add_note(table, "skipped %s%s %s%s (%s).", table_line_word(table),
                       skipped.count > 1 ? "s" : "", skipped.lines->str,
                       skipped.count > MOST_LINES_NOTED ? " and more" : "", why);
        g_string_free(skipped.lines, TRUE);
    }
}

static void drop_totals(Table *table) {
    Skipped totals = {0};
    guint next = 0;
    for (size_t row = 0; table->totals && next < table->totals->len && row < table->rows; row++) {
        if (table->lines[row] == (uint32_t)g_array_index(table->totals, int32_t, next) + 1) {
            skip_row(table, row, &totals);
            next++;
        }
    }
    note_skipped(table, totals, "totals of other rows");
}

static void drop_titles(Table *table, Top top) {
    Skipped titles = {0};
    for (size_t row = 0; row < top.row; row++) {
        if (table->fields[row]) {
            skip_row(table, row, &titles);
        }
    }
    note_skipped(table, titles, "above the table");
}

/* "(kg)", "[m/s]", "°C" or "%" below the names, and no number or mark of a missing one. */
static bool holds_units(const Table *table, size_t row) {
    bool marked = false;
    for (size_t i = 0; i < table->column_count; i++) {
        const Text *text = cell_text(&table->columns[i], row);
        if (cell_is_number(&table->columns[i], row) ||
            (text && (g_ascii_isdigit(text->bytes[0]) || word_is_unknown(text->bytes)))) {
            return false;
        }
        marked |= text && (strchr("([%", text->bytes[0]) || g_str_equal(text->bytes, "$") ||
                           g_str_equal(text->bytes, "€") || g_str_has_prefix(text->bytes, "°") ||
                           g_str_has_prefix(text->bytes, "℃"));
    }
    return marked;
}

static bool repeats_row(const Table *table, size_t row, size_t header) {
    for (size_t i = 0; i < table->column_count; i++) {
        if (!value_identical(table_value(table, row, i), table_value(table, header, i))) {
            return false;
        }
    }
    return true;
}

static void drop_remarks(Table *table, Top top, bool has_keys) {
    Skipped remarks = {0};
    bool first = !has_keys; /* a key may look like a unit */
    for (size_t row = top.row + 1; row < table->rows; row++) {
        if (!table->fields[row]) {
            continue;
        }
        /* A comment is short of fields; "#12,," is a row whose values are missing. */
        if (!cell_is_number(&table->columns[0], row) &&
            ((first && top.is_header && holds_units(table, row)) ||
             (top.is_header && repeats_row(table, row, top.row)) ||
             (table->fields[row] < table->fields[top.row] &&
              survey_is_remark(table_survey_row(table, row))))) {
            skip_row(table, row, &remarks);
        }
        first = false;
    }
    note_skipped(table, remarks, "units, a comment or the header again");
}

static bool is_footnote(const char *text) {
    static const char *const starts[] = {"*", "#", "※", "source", "note", "出典", "注"};
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
        if (g_ascii_strncasecmp(text, starts[i], strlen(starts[i])) == 0) {
            return true;
        }
    }
    return false;
}

/* A word such as "average" may be a category instead. It is one in a workbook that we made, which
 * has the rows' labels elsewhere, and where it leads other rows too. */
static bool names_totals(const Table *table, Top top, size_t row, const Text *lead) {
    if (table->recorded || !word_is_total(lead->bytes)) {
        return false;
    }
    const bool may_be_grade = word_is_average(lead->bytes);
    for (size_t above = row - 1; may_be_grade && above > top.row; above--) {
        const Text *other = table->fields[above] ? table_survey_row(table, above).lead : NULL;
        if (other && text_equal(other, lead)) {
            return false;
        }
    }
    return true;
}

/* Totals at the end are dropped. A lone text there is dropped only if it reads like a footnote or
 * a blank line sets it off, since it could be a row whose values are missing. */
static void drop_footer(Table *table, Top top) {
    size_t start = table->rows;
    size_t seen = 0;
    for (size_t row = table->rows - 1; row > top.row + 1 && seen < MOST_FOOTER_ROWS; row--) {
        if (!table->fields[row]) {
            continue;
        }
        const RowSurvey survey = table_survey_row(table, row);
        const bool total =
            survey.lead && survey.numbers && names_totals(table, top, row, survey.lead);
        if (!total && (!survey.lead || survey.filled > 1 || table->column_count < 2)) {
            break;
        }
        const bool set_off =
            table->lines[row - 1] + 1 < table->lines[row] || !table->fields[row - 1];
        start = total || set_off || is_footnote(survey.lead->bytes) ? row : start;
        seen++;
    }
    Skipped footer = {0};
    for (size_t row = start; row < table->rows; row++) {
        if (table->fields[row]) {
            skip_row(table, row, &footer);
        }
    }
    note_skipped(table, footer, "totals or notes below the table");
}

/* R starts each row with its name or number, and gives that column no place in the header. */
static bool has_row_names(const Table *table, Top top) {
    const size_t width = table->fields[top.row];
    if (!top.is_header || table->row_names == ROW_NAMES_UNLIKELY || width >= table->column_count) {
        return false;
    }
    const DataColumn *first = &table->columns[0];
    size_t count = 0;
    for (size_t row = top.row + 1; row < table->rows; row++) {
        if (!table->fields[row]) {
            continue;
        }
        count++;
        const bool named = table->row_names == ROW_NAMES_QUOTED || cell_text(first, row) ||
                           first->numbers[row] == (double)count;
        if (!named || table->fields[row] != width + 1 ||
            cell_is_blank(&table->columns[width], row)) {
            return false;
        }
    }
    return count > 0;
}

/* A field too many is mostly a comma inside a value, which shifts the others. */
static bool check_widths(const Table *table, Top top, size_t width, GError **error) {
    for (size_t row = top.row + 1; row < table->rows; row++) {
        for (size_t i = width; i < MIN(table->fields[row], table->column_count); i++) {
            if (!cell_is_blank(&table->columns[i], row)) {
                return fail(error, FAILURE_CONTENT,
                            "%s, line %u: it has %u fields, but line %u has %zu; a value that "
                            "holds the delimiter needs quotes",
                            table->source, table->lines[row], table->fields[row],
                            table->lines[top.row], width);
            }
        }
    }
    return true;
}

static void keep_rows(Table *table, size_t first) {
    size_t dense = first;
    while (dense < table->rows && table->fields[dense]) {
        dense++;
    }
    for (size_t i = 0; i < table->column_count; i++) {
        DataColumn *column = &table->columns[i];
        for (size_t row = dense, kept = dense; row < table->rows; row++) {
            if (table->fields[row] && !cell_is_number(column, row)) {
                column->texts[kept] = column->texts[row];
            }
            if (table->fields[row] && column->verbatim) {
                column->verbatim[kept] = column->verbatim[row];
            }
            if (table->fields[row] && column->dates) {
                column->dates[kept] = column->dates[row];
            }
            if (table->fields[row]) {
                column->percentages[kept] = column->percentages[row];
                column->numbers[kept++] = column->numbers[row];
            }
        }
        column->numbers += first;
        column->texts += first;
        column->verbatim = column->verbatim ? column->verbatim + first : NULL;
        column->dates = column->dates ? column->dates + first : NULL;
        column->percentages += first;
    }
    size_t kept = 0;
    for (size_t row = first; row < table->rows; row++) {
        table->lines[kept] = table->lines[row];
        kept += table->fields[row] != 0;
    }
    table->rows = kept;
}

/* Nothing, or a few remarks beside the table. */
static bool is_margin(const Table *table, const DataColumn *column, bool *remarks) {
    size_t filled = 0;
    size_t numbers = 0;
    for (size_t row = 0; row < table->rows; row++) {
        filled += !cell_is_blank(column, row);
        numbers += cell_is_number(column, row);
    }
    const bool margin = !filled || (!numbers && 2 * filled < table->rows);
    *remarks |= margin && filled;
    return margin;
}

/* Takes over the names, of which the empty ones mark columns that may be dropped. */
static void name_columns(Table *table, char **names) {
    size_t kept = 0;
    bool remarks = false;
    for (size_t i = 0; i < table->column_count; i++) {
        const bool last_chance = !kept && i + 1 == table->column_count;
        if (!*names[i] && !last_chance && is_margin(table, &table->columns[i], &remarks)) {
            g_free(table->columns[i].doubt);
        } else {
            table->columns[kept] = table->columns[i];
            table->columns[kept].unnamed = !*names[i];
            table_set_name(table, kept++, names[i]);
        }
    }
    table->column_count = kept;
    if (remarks) {
        table_add_note(table, "skipped the remarks in columns without a name.");
    }
    g_strfreev(names);
}

static char **read_names(const Table *table, Top top, size_t unnamed) {
    char **names = g_new0(char *, table->column_count + 1);
    for (size_t i = 0; i < table->column_count; i++) {
        const bool named = top.is_header && i >= unnamed;
        names[i] = named ? table_cell_text(table, top.row, i - unnamed) : g_strdup("");
    }
    if (names[0] && g_str_has_prefix(names[0], "# ") && !g_str_has_prefix(names[0], "# of")) {
        names[0][0] = ' '; /* a header written as a comment */
    }
    return names;
}

bool table_shape(Table *table, const Options *options, GError **error) {
    Top top = {0};
    drop_totals(table);
    if (!table_find_top(table, options, &top, error)) {
        return false;
    }
    table->has_header = top.is_header;
    drop_titles(table, top);
    /* A batch's last case may be called "Average", or have a key and nothing else. */
    const bool has_keys = options_has(options, "cases") && options_has(options, "keep");
    drop_remarks(table, top, has_keys);
    if (!has_keys) {
        drop_footer(table, top);
    }
    const bool row_names = has_row_names(table, top);
    if (!check_widths(table, top, table->fields[top.row] + row_names, error)) {
        return false;
    }
    if (row_names) {
        table_add_note(table, "the header is one name short, so the first column names the rows.");
    }
    if (!top.is_header && !options_has(options, "header")) {
        table_add_note(table, "found no header, so %s %u is data; --header %u says otherwise.",
                       table_line_word(table), table->lines[top.row], table->lines[top.row]);
    }
    char **names = read_names(table, top, row_names);
    keep_rows(table, top.row + top.is_header);
    name_columns(table, names);
    table_classify(table);
    if (row_names && table->columns[0].kind == COLUMN_NUMBER) {
        table->columns[0].kind = COLUMN_ID;
    }
    return table->rows || options_has(options, "load") ||
           fail(error, FAILURE_CONTENT, "%s has a header but no rows of data", table->source);
}
