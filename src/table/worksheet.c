/* A worksheet into a table's cells. */
#include "table/store.h"

#include "base/system/limits.h"
#include "sheet/recalc/calculate.h"
#include "sheet/recalc/enter.h"
#include "sheet/recalc/regions.h"
#include "table/amount.h"
#include "table/totals.h"
#include "xlsx/document.h"

#include <string.h>

static bool holds_values(const Book *book, int32_t sheet) {
    Arena arena = {0};
    const Area extent = book_extent(book, sheet);
    Walk walk = area_is_empty(extent) ? (Walk){0} : book_walk(book, extent, &arena);
    const bool found = !area_is_empty(extent) && walk_next(&walk);
    arena_clear(&arena);
    return found;
}

static bool stores_volatile_results(const Book *book, int32_t sheet) {
    const Area extent = book_extent(book, sheet);
    if (area_is_empty(extent)) {
        return false;
    }
    Arena arena = {0};
    bool found = false;
    for (Walk walk = book_walk(book, extent, &arena); !found && walk_next(&walk);) {
        const FormulaId formula = book_cell(book, walk.at).formula;
        found = formula && (book_formula(book, formula)->flags & FORMULA_VOLATILE);
    }
    arena_clear(&arena);
    return found;
}

/* Libraries store no results, or zeros. But data drawn with RAND must stay as the user saw it. */
static void calculate_unless_volatile(Book *book) {
    for (int32_t sheet = 0; sheet < book_sheet_count(book); sheet++) {
        if (stores_volatile_results(book, sheet)) {
            return;
        }
    }
    book_calculate(book, NULL);
}

/* The one that is named, or the one in front, or else the first that holds anything. */
static bool choose_sheet(const Document *document, const char *source, const Options *options,
                         int32_t *sheet, GError **error) {
    const Book *book = document_book(document);
    const char *name = options_text(options, "sheet");
    if (name) {
        return book_choose_sheet(book, name, sheet, error) &&
               (holds_values(book, *sheet) ||
                fail(error, FAILURE_CONTENT, "%s: the sheet \"%s\" is empty", source, name));
    }
    *sheet = document_active_sheet(document);
    for (int32_t next = 0; !holds_values(book, *sheet); *sheet = next++) {
        if (next == book_sheet_count(book)) {
            return fail(error, FAILURE_CONTENT, "%s is empty", source);
        }
    }
    return true;
}

/* The rows and columns that hold anything. */
typedef struct Counts {
    size_t rows, columns, cells;
    uint32_t places[LIMIT_COLUMNS]; /* each column's place in the table, from 1 */
} Counts;

static Counts *count_cells(const Book *book, Area extent, Arena *arena) {
    Counts *counts = g_new0(Counts, 1);
    int32_t last_row = -1;
    for (Walk walk = book_walk(book, extent, arena); walk_next(&walk); last_row = walk.at.row) {
        counts->rows += walk.at.row != last_row;
        counts->places[walk.at.column] = 1;
        counts->cells++;
    }
    for (size_t i = 0; i < LIMIT_COLUMNS; i++) {
        counts->places[i] = counts->places[i] ? (uint32_t)++counts->columns : 0;
    }
    return counts;
}

/* A number stored as text counts as one if it has a single meaning. */
static void store_text(DataColumn *column, size_t row, const char *stored, Arena *arena) {
    g_autofree char *text = g_strstrip(g_strdup(stored));
    const Amount amount = amount_read(text, strlen(text));
    if (isnan(amount.with_point) || fabs(amount.with_comma) < fabs(amount.with_point)) {
        column->numbers[row] = isnan(amount.with_point) ? amount.with_comma : NAN;
    } else {
        column->numbers[row] = amount.with_point;
    }
    column->percentages[row] =
        cell_is_number(column, row) && amount_is_percentage(text, strlen(text));
    column->texts[row] = *text ? text_new(arena, text, strlen(text)) : NULL;
}

void column_store_cell(const Document *document, Cell cell, DataColumn *column, size_t row,
                       Arena *arena) {
    if (column->verbatim) {
        const Text *text = cell.value.kind == VALUE_TEXT ? cell.value.text : NULL;
        column->verbatim[row] =
            text ? value_text(text_new(arena, text->bytes, text->length)) : cell.value;
        column->dates[row] =
            cell.value.kind == VALUE_NUMBER && document_style_is_date(document, cell.style);
    }
    if (cell.value.kind == VALUE_NUMBER) {
        column->numbers[row] = cell.value.number;
        column->percentages[row] = document_style_is_percent(document, cell.style);
        column->dated |= document_style_is_date(document, cell.style);
    } else if (cell.value.kind == VALUE_TEXT) {
        store_text(column, row, cell.value.text->bytes, arena);
    } else if (cell.value.kind == VALUE_BOOLEAN) {
        store_text(column, row, cell.value.boolean ? "TRUE" : "FALSE", arena);
    } else {
        store_text(column, row, error_name(cell.value.error), arena);
    }
}

static void copy_cells(const Document *document, Area extent, const Counts *counts, Table *table,
                       Arena *arena) {
    const Book *book = document_book(document);
    size_t rows = 0;
    for (Walk walk = book_walk(book, extent, arena); walk_next(&walk);) {
        const uint32_t line = (uint32_t)walk.at.row + 1;
        if (!rows || table->lines[rows - 1] != line) {
            for (size_t i = 0; i < table->column_count; i++) {
                table->columns[i].numbers[rows] = NAN;
                table->columns[i].texts[rows] = NULL;
            }
            table->lines[rows++] = line;
        }
        DataColumn *column = &table->columns[counts->places[walk.at.column] - 1];
        column_store_cell(document, book_cell(book, walk.at), column, rows - 1, arena);
        if (!cell_is_blank(column, rows - 1)) {
            table->fields[rows - 1] = (uint32_t)table->column_count;
        }
    }
}

static Table *read_sheet(const Document *document, const char *path, int32_t sheet, bool verbatim,
                         GError **error) {
    const Book *book = document_book(document);
    const Area extent = book_extent(book, sheet);
    Arena arena = {0};
    g_autofree Counts *counts = count_cells(book, extent, &arena);
    g_autofree char *source = g_strdup_printf("%s [%s]", path, book_sheet_name(book, sheet));
    Table *table = table_new(source, counts->rows, counts->columns, counts->cells, error);
    if (!table) {
        arena_clear(&arena);
        return NULL;
    }
    table->from_sheet = true;
    table->conventions = book_settings(book).conventions;
    table->totals = totals_find(document_book(document), extent);
    if (verbatim) {
        table_keep_verbatim(table);
    }
    copy_cells(document, extent, counts, table, &arena);
    g_array_append_val(table->arenas, arena);
    return table;
}

Table *table_from_workbook(const char *source, GBytes *bytes, const Options *options, bool verbatim,
                           GError **error) {
    Document *document = document_open_bytes(bytes, source, error);
    if (!document) {
        return NULL;
    }
    const char *locale = options_text(options, "locale");
    if (locale && !book_name_region(document_book(document), locale, error)) {
        document_free(document);
        return NULL;
    }
    if (workbook_is_recorded(document_book(document), options)) {
        Table *recorded = table_from_record(document, source, verbatim, error);
        document_free(document);
        return recorded;
    }
    calculate_unless_volatile(document_book(document));
    int32_t sheet = 0;
    Table *table = choose_sheet(document, source, options, &sheet, error)
                       ? read_sheet(document, source, sheet, verbatim, error)
                       : NULL;
    if (table && !options_has(options, "sheet") && book_sheet_count(document_book(document)) > 1) {
        const bool can_choose = !options_has(options, "load") && !options_has(options, "cases");
        table_add_note(table, "read this sheet%s",
                       can_choose ? "; --sheet chooses another." : ", which is in front.");
    }
    document_free(document);
    return table;
}
