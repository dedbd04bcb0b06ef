#include "table/store.h"

#include "base/system/limits.h"
#include "base/system/memory.h"
#include "base/text/number_text.h"
#include "base/text/suggest.h"
#include "table/words.h"

#include <string.h>

/* A table may have CELLS_PER_CONTENT cells for each one that is filled, and SPARE_CELLS more. */
enum {
    CELLS_PER_CONTENT = 8,
    SPARE_CELLS = 1 << 22,
    LONGEST_NAME = 255,
    LONGEST_QUOTE = 40,
    SEARCHED_ROWS = 5
};

static bool check_size(const char *source, size_t rows, size_t columns, size_t content,
                       GError **error) {
    if (columns > LIMIT_DATA_COLUMNS || rows > LIMIT_DATA_CELLS / MAX(columns, 1)) {
        return fail(error, FAILURE_LIMIT,
                    "%s: %zu rows of %zu columns are past the limit of %d cells and %d columns",
                    source, rows, columns, LIMIT_DATA_CELLS, LIMIT_DATA_COLUMNS);
    }
    if (rows * columns > content * CELLS_PER_CONTENT + SPARE_CELLS) {
        return fail(error, FAILURE_CONTENT,
                    "%s is no table: its %zu rows of %zu columns are nearly all empty", source,
                    rows, columns);
    }
    return true;
}

static void clear_arena(void *arena) {
    arena_clear(arena);
}

Table *table_new(const char *source, size_t rows, size_t columns, size_t content, GError **error) {
    if (!check_size(source, rows, columns, content, error)) {
        return NULL;
    }
    const size_t cells = MAX(rows * columns, 1);
    if (!memory_check(cells * (sizeof(double) + sizeof(Text *) + sizeof(bool)) +
                          rows * 2 * sizeof(uint32_t),
                      source, error)) {
        return NULL;
    }
    Table *table = g_new0(Table, 1);
    table->source = g_strdup(source);
    table->rows = rows;
    table->decimal = DECIMAL_UNKNOWN;
    table->column_count = columns;
    table->columns = g_new0(DataColumn, columns);
    table->lines = g_new0(uint32_t, rows);
    table->fields = g_new0(uint32_t, rows);
    table->names = g_hash_table_new(g_str_hash, g_str_equal);
    table->folded_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    table->notes = g_ptr_array_new_with_free_func(g_free);
    table->arenas = g_array_new(FALSE, TRUE, sizeof(Arena));
    g_array_set_clear_func(table->arenas, clear_arena);
    /* The pages of text_block that numeric columns never touch cost nothing. */
    table->number_block = g_try_new(double, cells);
    table->text_block = g_try_new(const Text *, cells);
    table->percentage_block = g_try_new0(bool, cells);
    if (!table->number_block || !table->text_block || !table->percentage_block) {
        fail(error, FAILURE_MEMORY, "%s: there isn't memory for %zu rows", source, rows);
        table_free(table);
        return NULL;
    }
    for (size_t i = 0; i < columns; i++) {
        table->columns[i].place = i;
        table->columns[i].numbers = (double *)table->number_block + i * rows;
        table->columns[i].texts = (const Text **)table->text_block + i * rows;
        table->columns[i].percentages = (bool *)table->percentage_block + i * rows;
    }
    return table;
}

void table_keep_verbatim(Table *table) {
    Value *block = g_new0(Value, table->rows * table->column_count);
    bool *dates = g_new0(bool, table->rows * table->column_count);
    table->verbatim_block = block;
    table->date_block = dates;
    for (size_t i = 0; i < table->column_count; i++) {
        table->columns[i].verbatim = block + i * table->rows;
        table->columns[i].dates = dates + i * table->rows;
    }
}

Table *table_from_numbers(const char *const *names, const double *numbers, size_t rows,
                          size_t columns) {
    Table *table = table_new("the data", rows, columns, rows * columns, NULL);
    if (!table) {
        return NULL;
    }
    table->has_header = names != NULL;
    table->from_sheet = true;
    for (size_t row = 0; row < rows; row++) {
        table->lines[row] = (uint32_t)row + 1;
    }
    for (size_t i = 0; i < columns; i++) {
        table_set_name(table, i, names ? names[i] : "");
        for (size_t row = 0; row < rows; row++) {
            table->columns[i].numbers[row] = numbers[row * columns + i];
        }
    }
    return table;
}

static void copy_column(const Table *table, const DataColumn *from, const bool *dropped,
                        DataColumn *to) {
    to->kind = from->kind;
    to->doubt = g_strdup(from->doubt);
    to->unit = g_strdup(from->unit);
    to->answers = from->answers ? g_new(double, table->rows) : NULL;
    to->amounts = from->amounts ? g_new(double, table->rows) : NULL;
    for (size_t row = 0, kept = 0; row < table->rows; row++) {
        if (dropped[row]) {
            continue;
        }
        if (from->answers) {
            to->answers[kept] = from->answers[row];
        }
        if (from->amounts) {
            to->amounts[kept] = from->amounts[row];
        }
        if (!cell_is_number(from, row)) {
            to->texts[kept] = from->texts[row];
        }
        to->percentages[kept] = from->percentages[row];
        to->numbers[kept++] = from->numbers[row];
    }
}

Table *table_without_rows(const Table *table, const bool *dropped, GError **error) {
    Table *rest = table_new(table->source, table->rows, table->column_count,
                            table->rows * table->column_count, error);
    if (!rest) {
        return NULL;
    }
    rest->has_header = table->has_header;
    rest->conventions = table->conventions;
    rest->from_sheet = table->from_sheet;
    rest->recorded =
        table->recorded ? options_without(table->recorded, (const char *[]){NULL}) : NULL;
    rest->rows = 0;
    for (size_t row = 0; row < table->rows; row++) {
        rest->lines[rest->rows] = table->lines[row];
        rest->rows += !dropped[row];
    }
    for (size_t i = 0; i < table->column_count; i++) {
        table_set_name(rest, i, table->columns[i].name);
        copy_column(table, &table->columns[i], dropped, &rest->columns[i]);
    }
    return rest;
}

void table_free(Table *table) {
    if (!table) {
        return;
    }
    for (size_t i = 0; i < table->column_count; i++) {
        g_free(table->columns[i].name);
        g_free(table->columns[i].doubt);
        g_free(table->columns[i].answers);
        g_free(table->columns[i].amounts);
        g_free(table->columns[i].unit);
    }
    options_free(table->recorded);
    g_hash_table_unref(table->names);
    g_hash_table_unref(table->folded_names);
    g_ptr_array_unref(table->notes);
    g_array_unref(table->arenas);
    g_free(table->number_block);
    g_free(table->text_block);
    g_free(table->verbatim_block);
    g_free(table->date_block);
    g_free(table->percentage_block);
    g_clear_pointer(&table->totals, g_array_unref);
    g_free(table->columns);
    g_free(table->lines);
    g_free(table->fields);
    g_free(table->source);
    g_free(table);
}

void table_add_note(Table *table, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(table->notes, g_strdup_printf("%s: %s", table->source, note));
}

void table_set_name(Table *table, size_t column, const char *name) {
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *stem = g_utf8_substring(valid, 0, MIN(g_utf8_strlen(valid, -1), LONGEST_NAME));
    g_strstrip(g_strdelimit(stem, "\t\r\n", ' '));
    char *unique = *stem ? g_strdup(stem) : g_strdup_printf("column %zu", column + 1);
    while (g_hash_table_contains(table->names, unique)) {
        g_autofree char *taken = unique;
        unique = g_strdup_printf("%s (%zu)", taken, column + 1);
    }
    DataColumn *named = &table->columns[column];
    named->name = unique;
    g_hash_table_insert(table->names, unique, named);
    char *folded = word_fold(unique);
    const bool shared = g_hash_table_contains(table->folded_names, folded);
    g_hash_table_insert(table->folded_names, folded, shared ? NULL : named);
}

const char *table_source(const Table *table) {
    return table->source;
}

size_t table_rows(const Table *table) {
    return table->rows;
}

size_t table_columns(const Table *table) {
    return table->column_count;
}

bool table_has_header(const Table *table) {
    return table->has_header;
}

bool table_is_worksheet(const Table *table) {
    return table->from_sheet;
}

const char *table_name(const Table *table, size_t column) {
    return table->columns[column].name;
}

ColumnKind table_kind(const Table *table, size_t column) {
    return table->columns[column].kind;
}

const char *table_note(const Table *table, size_t index) {
    return index < table->notes->len ? table->notes->pdata[index] : NULL;
}

size_t table_line(const Table *table, size_t row) {
    return table->lines[row];
}

const char *table_line_word(const Table *table) {
    return table->from_sheet ? "row" : "line";
}

bool table_has_column(const Table *table, const char *name, size_t *column) {
    g_autofree char *folded = word_fold(name);
    const DataColumn *found = g_hash_table_lookup(table->names, name);
    found = found ? found : g_hash_table_lookup(table->folded_names, folded);
    if (found) {
        *column = (size_t)(found - table->columns);
    }
    return found != NULL;
}

/* The line, among the first, with a cell that spells the name; 0 if there is none. */
static size_t line_holding(const Table *table, const char *name) {
    for (size_t row = 0; row < MIN(table->rows, table->has_header ? SEARCHED_ROWS : 1); row++) {
        for (size_t i = 0; i < table->column_count; i++) {
            g_autofree char *text = table_cell_text(table, row, i);
            const bool suspect = !table->has_header || !cell_is_number(&table->columns[i], row);
            if (suspect && table_kind(table, i) == COLUMN_NUMBER && g_str_equal(text, name)) {
                return table_line(table, row);
            }
        }
    }
    return 0;
}

bool table_find(const Table *table, const char *name, size_t *column, GError **error) {
    guint64 number = 0;
    if (table_has_column(table, name, column)) {
        return true;
    }
    if (g_ascii_string_to_unsigned(name, 10, 1, table->column_count, &number, NULL)) {
        *column = (size_t)number - 1;
        return true;
    }
    g_autofree const char **names = g_new0(const char *, table->column_count + 1);
    for (size_t i = 0; i < table->column_count; i++) {
        names[i] = table->columns[i].name;
    }
    const size_t line = line_holding(table, name);
    g_autofree char *hint = line ? g_strdup_printf("; if %s %zu is the header, say --header %zu",
                                                   table_line_word(table), line, line)
                                 : suggest_hint(name, names);
    return fail(error, FAILURE_USAGE, "%s has no column \"%s\"%s", table->source, name, hint);
}

bool table_fail_at(const Table *table, size_t row, size_t column, const char *cause,
                   GError **error) {
    return fail(error, FAILURE_CONTENT, "%s, %s %zu, column \"%s\": %s", table->source,
                table_line_word(table), table_line(table, row), table_name(table, column), cause);
}

char *table_cell_text(const Table *table, size_t row, size_t column) {
    const Value value = table_value(table, row, column);
    char digits[NUMBER_TEXT_SIZE] = "";
    if (value.kind == VALUE_NUMBER) {
        number_format(value.number, digits);
    }
    return g_strdup(value.kind == VALUE_TEXT ? value.text->bytes : digits);
}

/* Why a cell isn't a number; the caller frees it. */
static char *explain_gap(const Table *table, size_t row, const Text *text) {
    const char *advice = "mend it, remove the row, or leave the column out with --features";
    if (!text) {
        return g_strdup_printf("the value is missing; %s", advice);
    }
    const glong length = g_utf8_strlen(text->bytes, -1);
    g_autofree char *start = g_utf8_substring(text->bytes, 0, MIN(length, LONGEST_QUOTE));
    if (word_is_missing(text->bytes)) {
        return g_strdup_printf("\"%s\" is a missing or infinite value; %s", start, advice);
    }
    if (row == 0 && !table->has_header) {
        return g_strdup_printf("\"%s\" is not a number; if this is the header, say --header %zu",
                               start, table_line(table, row));
    }
    return g_strdup_printf("\"%s%s\" is not a number; %s", start,
                           length > LONGEST_QUOTE ? "..." : "", advice);
}

static const bool *first_percentage(const Table *table, size_t column) {
    return memchr(table->columns[column].percentages, true, table->rows);
}

bool table_has_percentages(const Table *table, size_t column) {
    return first_percentage(table, column) != NULL;
}

/* Among percentages, a bare 0.8 is a fraction, but a bare 80 has probably lost its sign. */
static bool check_percentages(const Table *table, size_t column, GError **error) {
    const DataColumn *cells = &table->columns[column];
    const bool *first = first_percentage(table, column);
    for (size_t row = 0; first && row < table->rows; row++) {
        if (!cells->percentages[row] && fabs(cells->numbers[row]) > 1) {
            g_autofree char *text = table_cell_text(table, row, column);
            g_autofree char *cause = g_strdup_printf(
                "%s is a plain number, but %s %zu has a percentage; write them all in one way",
                text, table_line_word(table),
                table_line(table, (size_t)(first - cells->percentages)));
            return table_fail_at(table, row, column, cause, error);
        }
    }
    return true;
}

static const double *column_numbers(const DataColumn *cells) {
    if (cells->amounts) {
        return cells->amounts;
    }
    return cells->answers ? cells->answers : cells->numbers;
}

size_t table_next_gap(const Table *table, size_t row, size_t column, bool words) {
    const DataColumn *cells = &table->columns[column];
    const double *numbers = column_numbers(cells);
    for (; row < table->rows; row++) {
        if (!isnan(numbers[row])) {
            continue;
        }
        const Text *text = cells->texts[row];
        if (!text || (words ? word_is_unknown(text->bytes) : word_is_missing(text->bytes))) {
            break;
        }
    }
    return row;
}

bool table_has_words(const Table *table, size_t column) {
    return table->columns[column].kind == COLUMN_TEXT && !table->columns[column].answers;
}

const char *table_unit(const Table *table, size_t column) {
    return table->columns[column].unit;
}

const double *table_numbers(const Table *table, size_t column, GError **error) {
    const DataColumn *cells = &table->columns[column];
    if (cells->doubt) {
        fail(error, FAILURE_CONTENT, "%s, column \"%s\": %s", table->source, cells->name,
             cells->doubt);
        return NULL;
    }
    const double *numbers = column_numbers(cells);
    for (size_t row = 0; row < table->rows; row++) {
        if (isnan(numbers[row])) {
            g_autofree char *cause = explain_gap(table, row, cells->texts[row]);
            table_fail_at(table, row, column, cause, error);
            return NULL;
        }
    }
    return check_percentages(table, column, error) ? numbers : NULL;
}

Value table_value(const Table *table, size_t row, size_t column) {
    const DataColumn *cells = &table->columns[column];
    if (cell_is_number(cells, row)) {
        return value_number(cells->numbers[row]);
    }
    return cells->texts[row] ? value_text(cells->texts[row]) : value_blank();
}

Value table_verbatim(const Table *table, size_t row, size_t column) {
    return table->columns[column].verbatim[row];
}
