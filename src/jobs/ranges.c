#include "jobs/ranges.h"

#include "base/report/csv.h"
#include "base/system/limits.h"
#include "base/system/memory.h"
#include "sheet/recalc/enter.h"
#include "sheet/store.h"
#include "xlsx/shown_date.h"

#include <math.h>

/* Replaces `out` with the cell as a person would like to read it. */
static void show_cell(const Document *document, Address at, GString *out) {
    const Cell cell = book_cell(document_book(document), at);
    char digits[NUMBER_TEXT_SIZE];
    g_string_truncate(out, 0);
    if (cell.value.kind == VALUE_TEXT) {
        g_string_append(out, cell.value.text->bytes);
    } else if (cell.value.kind == VALUE_BOOLEAN || cell.value.kind == VALUE_ERROR) {
        value_append(out, cell.value);
    } else if (cell.value.kind == VALUE_NUMBER && !document_append_date(document, cell, out)) {
        g_string_append_len(out, digits, (gssize)number_format_general(cell.value.number, digits));
    }
}

/* Right for the row numbers and for each column that holds a number. The caller frees it. */
static char *choose_alignments(const Book *book, Area area) {
    char *alignments = g_strnfill((size_t)area_columns(area) + 1, 'l');
    alignments[0] = 'r';
    for (Address at = area_corner(area); at.column <= area.right; at.column++) {
        for (at.row = area.top; at.row <= area.bottom; at.row++) {
            if (book_value(book, at).kind == VALUE_NUMBER) {
                alignments[at.column - area.left + 1] = 'r';
                break;
            }
        }
    }
    return alignments;
}

static void append_grid(GString *out, const Document *document, Area area) {
    g_autofree char *alignments = choose_alignments(document_book(document), area);
    g_autoptr(GString) shown = g_string_new(NULL);
    TextTable *columns = text_table_new(alignments);
    char heading[ADDRESS_TEXT_SIZE];
    text_table_add(columns, "");
    for (int32_t column = area.left; column <= area.right; column++) {
        column_format(column, heading);
        text_table_add(columns, heading);
    }
    for (Address at = area_corner(area); at.row <= area.bottom; at.row++) {
        row_format(at.row, heading);
        text_table_add(columns, heading);
        for (at.column = area.left; at.column <= area.right; at.column++) {
            show_cell(document, at, shown);
            text_table_add(columns, shown->str);
        }
    }
    text_table_finish(columns, out, 2);
}

static void append_table(GString *out, const Document *document, Area area) {
    g_autofree char *place = book_describe(document_book(document), area);
    append_printable(out, place);
    if (area_is_cell(area)) {
        g_autoptr(GString) shown = g_string_new(NULL);
        show_cell(document, area_corner(area), shown);
        g_string_append(out, shown->len ? " = " : " is empty");
        append_printable(out, shown->str);
    }
    g_string_append_c(out, '\n');
    if (!area_is_cell(area)) {
        append_grid(out, document, area);
    }
}

static void append_csv(GString *out, const Book *book, Area area) {
    for (Address at = area_corner(area); at.row <= area.bottom; at.row++) {
        for (at.column = area.left; at.column <= area.right; at.column++) {
            csv_append_value(out, book_value(book, at));
            g_string_append_c(out, at.column < area.right ? ',' : '\n');
        }
    }
}

static json_t *json_of_rows(const Book *book, Area area) {
    json_t *rows = json_array();
    for (Address at = area_corner(area); at.row <= area.bottom; at.row++) {
        json_t *row = json_array();
        for (at.column = area.left; at.column <= area.right; at.column++) {
            json_array_append_new(row, json_of_value(book_value(book, at)));
        }
        json_array_append_new(rows, row);
    }
    return rows;
}

bool ranges_find_area(Book *book, const char *text, int32_t sheet, Area *area, GError **error) {
    const int32_t named = book_find_sheet(book, text);
    if (book_find_area(book, text, sheet, area, named < 0 ? error : NULL)) {
        return true;
    }
    *area = (Area){named, 0, 0, LIMIT_ROWS - 1, LIMIT_COLUMNS - 1};
    return named >= 0;
}

/* Whole columns and rows end with the last cell in use. */
static Area trim_to_use(const Book *book, Area area) {
    const Area used = book_extent(book, area.sheet);
    if (area.bottom == LIMIT_ROWS - 1) {
        area.bottom = MAX(area.top, used.bottom);
    }
    if (area.right == LIMIT_COLUMNS - 1) {
        area.right = MAX(area.left, used.right);
    }
    return area;
}

bool ranges_check(Book *book, int32_t sheet, const Options *options, GError **error) {
    const char *text = NULL;
    for (size_t i = 0; (text = options_nth(options, "get", i)); i++) {
        if (!ranges_find_area(book, text, sheet, &(Area){0}, error)) {
            return false;
        }
    }
    return true;
}

/* The cells are held as JSON and as a table, and then written out once more. */
static size_t printing_size(const Book *book, Area area) {
    enum { BYTES_PER_ROW = 160, BYTES_PER_PLACE = 64, BYTES_PER_CELL = 112, TEXT_COPIES = 8 };
    size_t size = (size_t)area_rows(area) * BYTES_PER_ROW + area_size(area) * BYTES_PER_PLACE;
    for (Cursor cursor = cursor_at(book, area); cursor_next(&cursor);) {
        const Value value = *cursor.slot.value;
        size += BYTES_PER_CELL +
                (value.kind == VALUE_TEXT ? TEXT_COPIES * (size_t)value.text->length : 0);
    }
    return size;
}

bool report_ranges(Report *report, Document *document, int32_t sheet, const Options *options,
                   GError **error) {
    Book *book = document_book(document);
    json_t *cells = json_object();
    report_set_json(report, "cells", cells);
    const char *text = NULL;
    for (size_t i = 0; (text = options_nth(options, "get", i)); i++) {
        Area asked = {0};
        if (!ranges_find_area(book, text, sheet, &asked, error)) {
            return false;
        }
        const Area area = trim_to_use(book, asked);
        if ((int64_t)area_rows(area) * area_columns(area) > LIMIT_ARRAY_CELLS) {
            return fail(error, FAILURE_LIMIT, "%s has more than the %d cells that --get prints",
                        text, LIMIT_ARRAY_CELLS);
        }
        if (!memory_check(printing_size(book, area), text, error)) {
            return false;
        }
        json_object_set_new(cells, text,
                            area_is_cell(asked) ? json_of_value(book_value(book, area_corner(area)))
                                                : json_of_rows(book, area));
        if (options_flag(options, "csv")) {
            append_csv(report_summary(report), book, area);
        } else {
            append_table(report_summary(report), document, area);
        }
    }
    return true;
}
