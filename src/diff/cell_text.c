#include "diff/cell_text.h"

#include "xlsx/shown_date.h"

char *cell_value_text(const Document *document, Address at, int digits) {
    const Cell cell = book_cell(document_book(document), at);
    GString *out = g_string_new(NULL);
    char number[NUMBER_TEXT_SIZE];
    if (cell.value.kind == VALUE_BLANK) {
        g_string_append(out, "blank");
    } else if (cell.value.kind != VALUE_NUMBER) {
        value_append(out, cell.value);
    } else if (!document_append_date(document, cell, out)) {
        const size_t length = digits ? number_format_digits(cell.value.number, digits, number)
                                     : number_format(cell.value.number, number);
        g_string_append_len(out, number, (gssize)length);
    }
    return g_string_free(out, FALSE);
}

static void append_input(GString *out, Address input) {
    if (input.row >= 0) {
        area_append(out, area_of_cell(input), false);
    }
}

char *cell_entry_text(const Document *document, Address at) {
    const Book *book = document_book(document);
    const Cell cell = book_cell(book, at);
    const Block *block = book_block(book, at);
    if (block ? !address_equal(at, area_corner(block->area))
              : !cell.formula && cell.value.kind == VALUE_BLANK) {
        return NULL;
    }
    if (!block && !cell.formula) {
        return cell_value_text(document, at, 0);
    }
    const bool is_fixed = block && block->kind != BLOCK_SPILL;
    GString *out = g_string_new(is_fixed ? "{=" : "=");
    if (cell.formula) {
        book_append_formula(book, out, cell.formula, at, false);
    } else {
        append_input(g_string_append(out, "TABLE("), block->row_input);
        append_input(g_string_append_c(out, ','), block->column_input);
        g_string_append_c(out, ')');
    }
    g_string_append(out, is_fixed ? "}" : "");
    if (is_fixed && !area_is_cell(block->area)) {
        area_append(g_string_append(out, " in "), block->area, false);
    }
    return g_string_free(out, FALSE);
}
