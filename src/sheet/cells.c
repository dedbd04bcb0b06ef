/* Loading, editing and reading single cells. */
#include "base/system/memory.h"
#include "formula/pattern.h"
#include "sheet/store.h"

enum { PUBLIC_FLAGS = CELL_CHANGED | CELL_EDITED | CELL_BLOCK };

/* Widens and lengthens the sheet to hold the cell. */
static Column *reach_column(Sheet *sheet, Address at) {
    if (at.column >= sheet->column_capacity) {
        sheet->column_capacity = MAX(at.column + 1, 2 * sheet->column_capacity);
        sheet->columns = g_renew(Column, sheet->columns, (size_t)sheet->column_capacity);
    }
    for (; sheet->column_count <= at.column; sheet->column_count++) {
        sheet->columns[sheet->column_count] = (Column){0};
    }
    sheet->row_count = MAX(sheet->row_count, at.row + 1);
    return &sheet->columns[at.column];
}

Slot book_claim(Book *book, Address at) {
    return column_claim(reach_column(book_sheet(book, at.sheet), at), at.row);
}

static void fill(Slot slot, int32_t row, FormulaId formula) {
    slot.note->source = formula;
    slot_set_state(slot, row, formula ? STATE_STALE : STATE_SETTLED);
}

static inline void load(Slot slot, int32_t row, const Cell *cell, FormulaId formula) {
    if (cell->value.kind != VALUE_BLANK || slot.value->kind != VALUE_BLANK) {
        slot_store(slot, cell->value);
    }
    slot.note->style = cell->style;
    slot.note->flags = 0;
    fill(slot, row, formula);
}

void book_load_cell(Book *book, Address at, Cell cell) {
    load(book_claim(book, at), at.row, &cell, cell.formula);
}

/* Cells lie in columns, so along a wide row each would otherwise be a wait for memory. */
static inline void look_ahead(const Sheet *sheet, int32_t row, int32_t column) {
    enum { COLUMNS_AHEAD = 16 };
    column += COLUMNS_AHEAD;
    const CellRun *run =
        column < sheet->column_count ? column_run(&sheet->columns[column], row - 1) : NULL;
    if (run && row >= run->top) {
        __builtin_prefetch(run->values + (row - run->top));
        __builtin_prefetch(run->notes + (row - run->top));
    }
}

static Slot claim_checked(Sheet *sheet, const LoadedRow *row, int32_t column, GError **error) {
    if (column >= sheet->column_capacity &&
        !memory_check(2 * ((size_t)column + 1) * sizeof(Column), "the cells", error)) {
        return (Slot){0};
    }
    return column_claim_checked(reach_column(sheet, (Address){row->sheet, row->row, column}),
                                row->row, row->rows_expected, error);
}

bool book_load_row(Book *book, LoadedRow row, GError **error) {
    Sheet *sheet = book_sheet(book, row.sheet);
    for (const LoadedCell *loaded = row.cells; loaded < row.cells + row.count; loaded++) {
        const int32_t column = loaded->column;
        look_ahead(sheet, row.row, column);
        Slot slot = column < sheet->column_count ? column_append(&sheet->columns[column], row.row)
                                                 : (Slot){0};
        /* Only a cell that was appended surely has the one above it beside it in memory. */
        FormulaId formula = slot.note ? note_formula(book, slot.note - 1) : 0;
        if (!slot.note) {
            slot = claim_checked(sheet, &row, column, error);
            if (!slot.note) {
                return false;
            }
        }
        if (!loaded->formula_text) {
            formula = loaded->cell.formula;
        } else if (!formula || !pattern_matches(
                                   ((const Formula *)book->formulas->pdata[formula])->pattern,
                                   loaded->formula_text, loaded->formula_length, row.row, column)) {
            formula = book_compile_checked(book, loaded->formula_text, loaded->formula_length,
                                           (Address){row.sheet, row.row, column}, error);
            if (!formula) {
                return false;
            }
        }
        load(slot, row.row, &loaded->cell, formula);
        sheet->row_count = MAX(sheet->row_count, row.row + 1);
    }
    return true;
}

static Slot begin_edit(Book *book, Address at) {
    block_leave(book, at);
    const Slot slot = book_claim(book, at);
    slot.note->flags |= CELL_EDITED | CELL_CHANGED;
    book->observer->cell_edited(book, at, slot);
    return slot;
}

void book_set_value(Book *book, Address at, Value value) {
    /* The text may be one that leaving a block frees. */
    const Arena mark = book->scratch;
    value = value_copy(&book->scratch, value);
    const Slot slot = begin_edit(book, at);
    slot_store(slot, value_is_empty(value) ? value_blank() : value_with_node(value, 0));
    fill(slot, at.row, 0);
    arena_rewind(&book->scratch, mark);
}

void book_set_formula(Book *book, Address at, FormulaId formula) {
    const Slot slot = begin_edit(book, at);
    slot_store(slot, value_blank());
    fill(slot, at.row, formula);
    book->observer->formula_set(book, at);
}

void book_set_style(Book *book, Address at, uint16_t style) {
    book_claim(book, at).note->style = style;
}

FormulaId book_formula_at(const Book *book, Address at) {
    const Note *note = book_slot(book, at).note;
    if (!note || !(note->flags & CELL_BLOCK)) {
        return note ? note->source : 0;
    }
    const Block *block = &book_stored_block(book, note->source)->block;
    return address_equal(at, area_corner(block->area)) ? block->formula : 0;
}

static inline void read_cell(const Book *book, Address at, Cell *cell) {
    const Slot slot = book_slot(book, at);
    if (!slot.note) {
        *cell = (Cell){0};
        return;
    }
    cell->value = *slot.value;
    cell->formula = slot.note->flags & CELL_BLOCK ? book_formula_at(book, at) : slot.note->source;
    cell->style = slot.note->style;
    cell->flags = slot.note->flags & PUBLIC_FLAGS;
}

Cell book_cell(const Book *book, Address at) {
    Cell cell;
    read_cell(book, at, &cell);
    return cell;
}

void book_row_cells(const Book *book, const Area *area, Cell *cells) {
    for (int32_t column = area->left; column <= area->right; column++) {
        look_ahead(book_sheet(book, area->sheet), area->top, column);
        read_cell(book, (Address){area->sheet, area->top, column}, cells++);
    }
}

Value book_value(const Book *book, Address at) {
    const Slot slot = book_slot(book, at);
    return slot.value ? *slot.value : value_blank();
}

bool area_has_flags(const Book *book, Area area, unsigned flags) {
    for (Cursor cursor = cursor_at(book, area); cursor_next(&cursor);) {
        if (cursor.slot.note->flags & flags) {
            return true;
        }
    }
    return false;
}

Area book_next_altered(const Book *book, Address from) {
    const Column *column = book_column(book, from.sheet, from.column);
    const CellRun *run = column ? column_run(column, from.row) : NULL;
    for (; run && run < column->runs + column->run_count; run++) {
        for (int32_t i = MAX(0, from.row - run->top); i < run->count; i++) {
            const Note note = run->notes[i];
            const bool has_formula = note.source && !(note.flags & CELL_BLOCK);
            if (note.flags & (has_formula ? CELL_EDITED : CELL_EDITED | CELL_CHANGED)) {
                int32_t end = i + 1;
                while (end < run->count && run->notes[end].source == note.source &&
                       run->notes[end].flags == note.flags) {
                    end++;
                }
                return (Area){from.sheet, run->top + i, from.column, run->top + end - 1,
                              from.column};
            }
        }
    }
    return (Area){.sheet = from.sheet, .bottom = -1};
}

Area book_extent(const Book *book, int32_t sheet) {
    return (Area){sheet, 0, 0, book_sheet(book, sheet)->row_count - 1,
                  book_sheet(book, sheet)->column_count - 1};
}

Area book_clip(const Book *book, Area area) {
    enum { MOST_COLUMNS_ASKED = 16 };
    area = area_overlap(area, book_extent(book, area.sheet));
    if (area_columns(area) <= MOST_COLUMNS_ASKED) {
        int32_t end = 0;
        for (int32_t i = area.left; i <= area.right; i++) {
            const Column *column = book_column(book, area.sheet, i);
            const CellRun *last = column->run_count ? &column->runs[column->run_count - 1] : NULL;
            end = last ? MAX(end, last->top + last->count) : end;
        }
        area.bottom = MIN(area.bottom, end - 1);
    }
    return area;
}

Span book_span(const void *book, Address from) {
    const Column *column = book_column(book, from.sheet, from.column);
    return column ? column_span(column, from.row) : (Span){0};
}

Walk book_walk(const Book *book, Area area, Arena *arena) {
    return walk_start(book_clip(book, area), book_span, book, arena);
}

Cursor cursor_at(const Book *book, Area area) {
    area = area_overlap(area, book_extent(book, area.sheet));
    return (Cursor){.at = {area.sheet, area.top - 1, area.left}, .book = book, .area = area};
}

bool cursor_next_run(Cursor *cursor) {
    const Area area = cursor->area;
    for (Address *at = &cursor->at; at->column <= area.right;
         at->column++, at->row = area.top - 1) {
        Column *column = book_column(cursor->book, at->sheet, at->column);
        const CellRun *run = at->row < area.bottom ? column_run(column, at->row + 1) : NULL;
        if (run && run->top <= area.bottom) {
            at->row = MAX(at->row + 1, run->top);
            cursor->slot =
                (Slot){column, &run->values[at->row - run->top], &run->notes[at->row - run->top]};
            cursor->left_in_run = MIN(area.bottom, run->top + run->count - 1) - at->row;
            return true;
        }
    }
    return false;
}

GArray *areas_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(Area));
}

Area areas_pop(GArray *areas) {
    return g_array_index(areas, Area, --areas->len);
}

void areas_add(GArray *areas, Area area) {
    Area *last = areas->len ? &g_array_index(areas, Area, areas->len - 1) : NULL;
    if (last && last->sheet == area.sheet && last->left == area.left && last->right == area.right &&
        area.top >= last->top && area.top <= last->bottom + 1) {
        last->bottom = MAX(last->bottom, area.bottom);
    } else {
        g_array_append_val(areas, area);
    }
}
