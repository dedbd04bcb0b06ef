#include "xlsx/read/entry_rules.h"

#include "base/text/number_text.h"
#include "xlsx/read/styles_read.h"

#include <stdlib.h>

bool source_check_holds_cells(const Source *source, const Book *book, int32_t sheet,
                              GError **error) {
    return (guint)sheet >= source->sheets->len ||
           source_sheet(source, sheet)->landmarks.data_tag_end ||
           fail(error, FAILURE_CONTENT,
                "the sheet %s is of a kind that holds no cells, such as a chart sheet",
                book_sheet_name(book, sheet));
}

int32_t row_tag_style(Chars tag) {
    return chars_true(tag_attribute(tag, "customFormat")) ? chars_index(tag_attribute(tag, "s"))
                                                          : -1;
}

static const ColumnStyle *find_column(const SheetSource *sheet, int32_t column) {
    for (guint i = 0; i < sheet->column_styles->len; i++) {
        const ColumnStyle *columns = &g_array_index(sheet->column_styles, ColumnStyle, i);
        if (column >= columns->first && column <= columns->last) {
            return columns;
        }
    }
    return NULL;
}

int32_t inherited_style(const SheetSource *sheet, int32_t row_style, int32_t column) {
    if (row_style >= 0) {
        return row_style;
    }
    const ColumnStyle *columns = find_column(sheet, column);
    return columns ? columns->style : 0;
}

static int compare_row(const void *row, const void *place) {
    return *(const int32_t *)row - ((const RowPlace *)place)->row;
}

/* Orders the sheet's cells, by their offsets and columns, around the one that is sought. */
typedef struct CellKey {
    const RowPlace *row;
    int32_t column;
} CellKey;

static int compare_cell(const void *sought, const void *cell) {
    const CellKey *key = sought;
    const CellPlace *place = cell;
    if (place->tag_end < key->row->tag_end) {
        return 1;
    }
    return place->tag_end > key->row->cells_end ? -1 : key->column - place->column;
}

static const void *find(const void *key, GArray *sorted, GCompareFunc compare) {
    return sorted->len
               ? bsearch(key, sorted->data, sorted->len, g_array_get_element_size(sorted), compare)
               : NULL;
}

static int32_t style_without_own(const SheetSource *sheet, Address at) {
    const RowPlace *row = find(&at.row, sheet->rows, compare_row);
    if (row && find(&(CellKey){row, at.column}, sheet->cells, compare_cell)) {
        return 0;
    }
    const int32_t row_style = row ? row_tag_style(tag_ending_at(sheet->xml + row->tag_end)) : -1;
    return inherited_style(sheet, row_style, at.column);
}

uint16_t source_cell_style(const Source *source, const Book *book, Address at) {
    const uint16_t own = book_cell(book, at).style;
    return own ? own : (uint16_t)style_without_own(source_sheet(source, at.sheet), at);
}

bool source_cell_is_text(const Source *source, const Book *book, Address at) {
    return (guint)at.sheet < source->sheets->len &&
           source_style_is(source, source_cell_style(source, book, at), FORMAT_TEXT);
}

static Chars attribute_at(const SheetSource *sheet, uint32_t tag_end, const char *name) {
    return tag_end ? tag_attribute(tag_ending_at(sheet->xml + tag_end), name) : (Chars){0};
}

static bool read_width(Chars text, double *width) {
    return text.begin && number_parse(text.begin, chars_length(text), width);
}

double source_column_width(const SheetSource *sheet, int32_t column, double otherwise) {
    /* A file's widths include five pixels of margin, and the usual digit is seven wide. */
    static const double margin = 5.0 / 7;
    const ColumnStyle *columns = find_column(sheet, column);
    const uint32_t own = columns ? columns->tag_end : 0;
    const uint32_t general = sheet->landmarks.format_tag_end;
    double width = 0;
    if (chars_true(attribute_at(sheet, own, "hidden"))) {
        return 0;
    }
    if (read_width(attribute_at(sheet, own, "width"), &width) ||
        read_width(attribute_at(sheet, general, "defaultColWidth"), &width)) {
        return MAX(width - margin, 0);
    }
    return read_width(attribute_at(sheet, general, "baseColWidth"), &width) ? width : otherwise;
}

void source_cell_format(const void *opened, const Book *book, Address at, CellFormat *format) {
    const Source *source = opened;
    if ((guint)at.sheet >= source->sheets->len) {
        return;
    }
    const double width =
        source_column_width(source_sheet(source, at.sheet), at.column, format->width);
    const guint style = source_cell_style(source, book, at);
    if (style < source->formats->len) {
        *format = g_array_index(source->formats, CellFormat, style);
    }
    format->width = width;
}
