#include "solver/sweep/sweep_inputs.h"

static void restore(Book *book, const Book *original, Address at) {
    const Cell cell = book_cell(original, at);
    const Block *block = book_block(original, at);
    const Cell now = book_cell(book, at);
    if (now.formula || (now.flags & CELL_BLOCK)) { /* no case has set it */
        return;
    }
    if (!cell.formula) {
        book_set_constant(book, at, block ? value_blank() : cell.value);
    } else if (block) {
        book_set_block(book, (Block){block->kind, area_of_cell(at), .formula = cell.formula});
    } else {
        book_set_formula(book, at, cell.formula);
    }
}

/* Typed text may be a date or TRUE, but it never becomes a formula. */
static bool set_input(const Sweep *sweep, const SweepColumn *column, Value value,
                      const Document *document, Book *book, GError **error) {
    if (value.kind == VALUE_BLANK && !sweep->keeps_blanks) {
        return fail(error, FAILURE_CONTENT, "no value is given for %s", column->name);
    }
    if (value.kind == VALUE_BLANK) {
        restore(book, document_book(document), column->cell);
        return true;
    }
    if (sweep->typed && !column->is_text && value.kind == VALUE_TEXT &&
        value.text->bytes[0] != '=') {
        return book_enter(book, document_entry_rules(document), area_of_cell(column->cell),
                          value.text->bytes, error);
    }
    book_set_constant(book, column->cell, value);
    return true;
}

bool sweep_enter_case(const Sweep *sweep, size_t index, const Document *document, Book *book,
                      GError **error) {
    const MovedInput *moved = sweep_line(sweep, index).moved;
    if (moved) {
        book_set_value(book, moved->column.cell, value_number(moved_input_value(moved, index)));
    }
    for (size_t k = 0; k < sweep->inputs; k++) {
        const SweepColumn *column = sweep_column(sweep, k);
        if (!column->is_key &&
            !set_input(sweep, column, sweep_row(sweep, index)[k], document, book, error)) {
            return false;
        }
    }
    return true;
}

void sweep_leave_case(const Sweep *sweep, size_t index, const Document *document, Book *book) {
    const MovedInput *moved = sweep_line(sweep, index).moved;
    if (moved) {
        restore(book, document_book(document), moved->column.cell);
    }
}
