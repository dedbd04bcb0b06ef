/* The public call that sets a block of cells. */
#include "api/block_values.h"

#include "sheet/catalog.h"
#include "sheet/dependencies/bulk_edit.h"
#include "sheet/store.h"
#include "xlsx/date_styles.h"

/* A block laid over its cells. */
typedef struct Placement {
    Book *book;
    const BlockValues *values;
    Area area;
    size_t row_step, column_step; /* in the block; both are 0 if one value fills the area */
} Placement;

static size_t index_at(const Placement *placement, Address at) {
    return (size_t)(at.row - placement->area.top) * placement->row_step +
           (size_t)(at.column - placement->area.left) * placement->column_step;
}

/* Extends a single cell to the block's shape, and sets the steps. */
static bool place(Placement *placement, const CellsolveBlock *block, const char *cells,
                  GError **error) {
    Area *area = &placement->area;
    const size_t rows = (size_t)area_rows(*area);
    const size_t columns = (size_t)area_columns(*area);
    if (block->rows == 1 && block->columns == 1) {
        return true;
    }
    if (area_is_cell(*area)) {
        if (block->rows > (size_t)(LIMIT_ROWS - area->top) ||
            block->columns > (size_t)(LIMIT_COLUMNS - area->left)) {
            return fail(error, FAILURE_LIMIT, "%zu by %zu values from %s pass the sheet's edge",
                        block->rows, block->columns, cells);
        }
        area->bottom += (int32_t)block->rows - 1;
        area->right += (int32_t)block->columns - 1;
    } else if ((block->rows != rows || block->columns != columns) &&
               (MIN(rows, columns) != 1 || block->rows != columns || block->columns != rows)) {
        return fail(error, FAILURE_USAGE, "%s has %zu by %zu cells, but the values are %zu by %zu",
                    cells, rows, columns, block->rows, block->columns);
    }
    placement->row_step = (size_t)area_columns(*area);
    placement->column_step = 1;
    return true;
}

static bool check_memory(const Placement *placement, GError **error) {
    const BlockValues *values = placement->values;
    if (placement->column_step) {
        size_t formulas = 0;
        for (size_t i = 0; values->has_formulas && i < area_size(placement->area); i++) {
            formulas += block_kind(values->block, i) == CELLSOLVE_CELL_FORMULA;
        }
        return cells_check_memory(placement->area,
                                  2 * values->arena.held + formulas * BYTES_PER_SPILL, error);
    }
    const Value value = block_value(values, 0);
    const size_t texts =
        value.kind == VALUE_TEXT ? text_copies_size(placement->area, value.text->length) : 0;
    return (value.kind == VALUE_BLANK && !values->has_formulas) ||
           cells_check_memory(placement->area, texts, error);
}

static bool check_settable(const Book *book, EntryRules rules, Area area, GError **error) {
    /* Only an array formula or a data table makes one cell of a sheet less settable than another,
     * and an area that is too large is refused at once. */
    const bool alike = book->blocks->len <= 1 && area_size(area) <= LIMIT_ARRAY_CELLS;
    return book_check_settable(book, rules, alike ? area_of_cell(area_corner(area)) : area, error);
}

static bool check_formula(Book *book, Address at, const Text *text, GError **error) {
    const FormulaId formula = book_compile(book, text->bytes + 1, text->length - 1, at);
    const char *fault = book_formula(book, formula)->fault;
    if (fault) {
        g_autofree char *cell = book_describe(book, area_of_cell(at));
        return fail(error, FAILURE_USAGE, "the formula for %s can't be read: %s", cell, fault);
    }
    return book_check_formula(book, formula, area_of_cell(at), error);
}

static bool enter_formula(Book *book, Address at, const Text *text, GError **error) {
    return book_enter(book, (EntryRules){0}, area_of_cell(at), text->bytes, error);
}

static bool each_formula(const Placement *placement,
                         bool (*visit)(Book *, Address, const Text *, GError **), GError **error) {
    const BlockValues *values = placement->values;
    const Area area = placement->area;
    for (Address at = area_corner(area); values->has_formulas && at.column <= area.right;
         at.column++) {
        for (at.row = area.top; at.row <= area.bottom; at.row++) {
            const size_t index = index_at(placement, at);
            if (block_kind(values->block, index) == CELLSOLVE_CELL_FORMULA &&
                !visit(placement->book, at, values->texts[index], error)) {
                return false;
            }
        }
    }
    return true;
}

static void set_constants(const Placement *placement) {
    enum { PIECE = 512 };
    const Area area = placement->area;
    Value piece[PIECE];
    for (Address at = area_corner(area); at.column <= area.right; at.column++) {
        for (at.row = area.top; at.row <= area.bottom; at.row += PIECE) {
            const int32_t count = MIN(PIECE, area.bottom - at.row + 1);
            const size_t first = index_at(placement, at);
            for (int32_t i = 0; i < count; i++) {
                piece[i] = block_value(placement->values, first + (size_t)i * placement->row_step);
            }
            book_set_constants(placement->book, at, piece, count);
        }
    }
}

G_STATIC_ASSERT(CELLSOLVE_CELL_DURATION - CELLSOLVE_CELL_DATE == DATE_DURATION);

static void format_dates(Document *document, const Placement *placement) {
    DateStyler styler = {.document = document};
    for (Cursor cursor = cursor_at(placement->book, placement->area); cursor_next(&cursor);) {
        const CellsolveCellKind kind =
            block_kind(placement->values->block, index_at(placement, cursor.at));
        if (kind_is_date(kind) && cursor.slot.value->kind == VALUE_NUMBER) {
            date_styler_apply(&styler, cursor.at, (DateKind)(kind - CELLSOLVE_CELL_DATE));
        }
    }
}

bool cellsolve_set_block(CellsolveBook *book, const char *cells, const CellsolveBlock *block,
                         CellsolveError **error) {
    GError **failure = as_gerror(error);
    const EntryRules rules = document_entry_rules(book->document);
    g_auto(BlockValues) values = {0};
    Placement placement = {.book = book_to_change(book), .values = &values};
    if (!book_find_area(placement.book, cells, document_active_sheet(book->document),
                        &placement.area, failure) ||
        !place(&placement, block, cells, failure)) {
        return false;
    }
    if (area_is_empty(placement.area)) {
        return true;
    }
    if (!block_values_read(&values, block, true, failure)) {
        g_prefix_error(failure, "%s: ", cells);
        return false;
    }
    if (!check_memory(&placement, failure)) {
        return false;
    }
    if (values.has_formulas && !placement.column_step) {
        return book_enter(placement.book, rules, placement.area, values.texts[0]->bytes, failure);
    }
    /* Compiling takes memory too, and nothing may be refused once the first cell is set. */
    if (!check_settable(placement.book, rules, placement.area, failure) ||
        !each_formula(&placement, check_formula, failure) ||
        (values.has_formulas && !check_memory(&placement, failure))) {
        return false;
    }
    set_constants(&placement);
    if (values.has_dates) {
        format_dates(book->document, &placement);
    }
    return each_formula(&placement, enter_formula, failure);
}
