#include "sheet/table_resize.h"

#include "formula/pattern.h"
#include "formula/print.h"
#include "sheet/store.h"

#include <string.h>

typedef enum AreaFate { AREA_STAYS, AREA_MOVES, AREA_LOST } AreaFate;

/* A range over all of the data follows it, and a reference to the totals follows those. */
static AreaFate move_area(const TableResize *resize, bool is_range, Area *area) {
    const Area data = resize->data;
    const int32_t old_end = data.bottom + resize->has_totals;
    const int32_t bottom = area->bottom;
    if (area->sheet != data.sheet || area->left < data.left || area->right > data.right ||
        area->top > old_end) {
        return AREA_STAYS;
    }
    if (area->top > data.bottom) {
        if (bottom == old_end) {
            area->top = area->bottom = resize->last_row + 1;
        }
    } else if (area->top > resize->last_row && bottom <= old_end) {
        return AREA_LOST;
    } else if (resize->has_totals && bottom == old_end) {
        area->bottom = resize->last_row + 1;
    } else if (bottom <= data.bottom && bottom > resize->last_row) {
        area->bottom = resize->last_row;
    } else if (is_range && area->top <= data.top && bottom >= data.bottom) {
        area->bottom = MAX(bottom, resize->last_row);
    }
    return area->bottom == bottom ? AREA_STAYS : AREA_MOVES;
}

/* One formula as it is rewritten. */
typedef struct ReferenceMover {
    const Book *book;
    const TableResize *resizes;
    size_t count;
    Address at;
    bool keeps_relative; /* it stands for each row in turn */
    bool is_filled;      /* so a range that ends on its own row is a running one */
    bool is_in_cell;
    bool is_list; /* as a chart's is, so even one cell is a range */
    const Formula *formula;
    AreaFate fate;       /* the worst of its references' */
    bool reads_last_row; /* as it would the next, if it were filled further down */
    Area lost;
} ReferenceMover;

/* The tree doesn't tell B2:B2 from B2, but only the first follows a table of one row as it grows.
 */
static bool is_range(const ReferenceMover *mover, const Node *node) {
    if (node->kind == NODE_AREA || mover->is_list) {
        return true;
    }
    Node bare = {.kind = NODE_CELL, .target = node->target};
    bare.target.sheet = bare.target.last_sheet = OWN_SHEET;
    const PrintStyle style = {.at = mover->at};
    g_autoptr(GString) range = g_string_new(NULL);
    node_print(range, &bare, &style);
    node_print(g_string_append_c(range, ':'), &bare, &style);
    g_autoptr(GString) text = g_string_new(NULL);
    pattern_append(text, mover->formula->pattern, mover->at);
    const char *found = strstr(g_string_ascii_up(text)->str, range->str);
    return found && !g_ascii_isdigit(found[range->len]);
}

static Area table_and_totals(const TableResize *resize) {
    Area area = resize->data;
    area.bottom += resize->has_totals;
    return area;
}

/* Whether the cell's formula is filled so far down that it also reads the row below the table. Such
 * a fill is ready for any number of rows. */
static bool is_filled_past(const Book *book, const TableResize *resize, Address at,
                           int32_t read_row) {
    const int32_t further = resize->data.bottom + resize->has_totals + 1 - read_row;
    const Address below = {at.sheet, at.row + further, at.column};
    return further > 0 && below.row < LIMIT_ROWS &&
           book_formula_at(book, below) == book_formula_at(book, at);
}

static Target move_target(ReferenceMover *mover, const Node *node) {
    Target target = node->target;
    if (target.sheet != target.last_sheet || (target.bottom.relative && mover->keeps_relative)) {
        return target;
    }
    const Area old = target_area(&target, mover->at);
    if (mover->is_in_cell && target.bottom.relative &&
        !area_is_empty(area_overlap(table_and_totals(mover->resizes), old)) &&
        is_filled_past(mover->book, mover->resizes, mover->at, old.bottom)) {
        return target;
    }
    const bool runs = mover->is_filled && target.bottom.relative && target.bottom.index == 0;
    Area area = old;
    for (size_t i = 0; i < mover->count; i++) {
        const TableResize *resize = &mover->resizes[i];
        const bool is_near = !area_is_empty(area_overlap(resize->data, area));
        const AreaFate fate = move_area(resize, is_near && !runs && is_range(mover, node), &area);
        mover->reads_last_row |= is_near && fate == AREA_STAYS && target.bottom.relative &&
                                 old.bottom == resize->data.bottom;
        mover->fate = MAX(mover->fate, fate);
        mover->lost = fate == AREA_LOST ? old : mover->lost;
    }
    target.top.index += area.top - old.top;
    target.bottom.index += area.bottom - old.bottom;
    return target;
}

static void survey(ReferenceMover *mover, const Node *node) {
    if (node->kind == NODE_CELL || node->kind == NODE_AREA) {
        move_target(mover, node);
    }
    for (int32_t i = 0; i < node->count; i++) {
        survey(mover, node->children[i]);
    }
}

static bool print_moved(GString *out, const Node *node, void *data) {
    ReferenceMover *mover = data;
    if (node->kind != NODE_CELL && node->kind != NODE_AREA) {
        return false;
    }
    const PrintStyle style = {.vocabulary = book_vocabulary(mover->book), .at = mover->at};
    Node moved = {.kind = node->kind, .target = move_target(mover, node)};
    const size_t start = out->len;
    node_print(out, &moved, &style);
    /* B2:B2 stays a range, so that it can grow again. */
    if (!strchr(out->str + start, ':') && is_range(mover, node)) {
        moved.target.sheet = moved.target.last_sheet = OWN_SHEET;
        /* Such a formula is saved from its tree, where only a difference in $ marks keeps that. */
        if (mover->is_in_cell && (mover->formula->flags & FORMULA_RESPELLED)) {
            const Coordinate old = moved.target.left;
            const int32_t shift = old.relative ? mover->at.column : -mover->at.column;
            moved.target.left = moved.target.right = (Coordinate){old.index + shift, !old.relative};
        }
        node_print(g_string_append_c(out, ':'), &moved, &style);
    }
    return true;
}

/* NULL unless a reference moves. */
static char *moved_text(ReferenceMover *mover, const Formula *formula) {
    const Node *root = formula->root;
    mover->formula = formula;
    if (root) {
        survey(mover, root);
    }
    if (mover->fate == AREA_STAYS) {
        return NULL;
    }
    GString *text = g_string_new(NULL);
    node_print(text, root,
               &(PrintStyle){book_vocabulary(mover->book), mover->at, true, print_moved, mover});
    return g_string_free(text, false);
}

bool resizes_move_area(const GArray *resizes, Area *area) {
    bool moved = false;
    for (guint i = 0; i < resizes->len; i++) {
        moved |= move_area(&g_array_index(resizes, TableResize, i), true, area) == AREA_MOVES;
    }
    return moved;
}

char *resizes_move_formula(const GArray *resizes, const Book *book, int32_t sheet, const char *text,
                           bool applies_by_row) {
    if (!resizes->len) {
        return NULL;
    }
    ReferenceMover mover = {book,
                            (const TableResize *)resizes->data,
                            resizes->len,
                            .at.sheet = sheet,
                            .keeps_relative = applies_by_row,
                            .is_list = !applies_by_row};
    Arena arena = {0};
    char *moved = moved_text(
        &mover, formula_parse(text, strlen(text), mover.at, book_vocabulary(book), &arena));
    arena_clear(&arena);
    return moved;
}

/* The new text of a cell's formula, or of a name. */
typedef struct MovedFormula {
    Address at;
    const Name *name;
    char *text;
} MovedFormula;

static void moved_formula_clear(void *moved) {
    g_free(((MovedFormula *)moved)->text);
}

static bool refuse_loss(const ReferenceMover *mover, const char *user, GError **error) {
    g_autofree char *lost = book_describe(mover->book, mover->lost);
    return fail(error, FAILURE_CONTENT, "%s refers to %s, which the table would lose", user, lost);
}

/* Fails if the cell ends a fill that has a formula for each of the table's rows, or each but the
 * first. */
static bool check_not_outgrown(const Book *book, const TableResize *resize, Address at,
                               GError **error) {
    const FormulaId formula = book_formula_at(book, at);
    Area fill = area_of_cell(at);
    while (fill.top > 0 &&
           book_formula_at(book, (Address){at.sheet, fill.top - 1, at.column}) == formula) {
        fill.top--;
    }
    g_autofree char *place = book_describe(book, fill);
    return area_rows(fill) < area_rows(resize->data) - 1 ||
           fail(error, FAILURE_CONTENT,
                "%s reads it row by row, and would miss the new rows; fill that further down, or "
                "make it a column of the table",
                place);
}

static bool plan_cell(const Book *book, const TableResize *resize, Address at, GArray *moves,
                      GError **error) {
    const FormulaId formula = book_formula_at(book, at);
    const bool inside = area_holds(resize->data, at);
    if (!formula || (inside && at.row > resize->last_row)) {
        return true;
    }
    const Address above = {at.sheet, at.row - 1, at.column};
    const bool is_filled = at.row > 0 && book_formula_at(book, above) == formula;
    ReferenceMover mover = {
        book, resize, 1, at, .keeps_relative = inside, .is_filled = is_filled, .is_in_cell = true};
    const MovedFormula move = {at, NULL, moved_text(&mover, book_formula(book, formula))};
    g_array_append_vals(moves, &move, move.text != NULL);
    if (mover.fate != AREA_LOST) {
        const bool may_be_outgrown =
            !inside && is_filled && mover.reads_last_row && resize->last_row > resize->data.bottom;
        return !may_be_outgrown || check_not_outgrown(book, resize, at, error);
    }
    g_autofree char *place = book_describe(book, area_of_cell(at));
    return refuse_loss(&mover, place, error);
}

static bool plan_moves(const Book *book, const TableResize *resize, GArray *moves, GError **error) {
    for (int32_t sheet = 0; sheet < book->sheet_count; sheet++) {
        for (Cursor cursor = cursor_at(book, book_extent(book, sheet)); cursor_next(&cursor);) {
            if (cursor.slot.note->source && !plan_cell(book, resize, cursor.at, moves, error)) {
                return false;
            }
        }
    }
    g_autoptr(GPtrArray) names = book_names(book);
    for (guint i = 0; i < names->len; i++) {
        const Name *name = names->pdata[i];
        ReferenceMover mover = {book, resize, 1, .at.sheet = name->scope, .keeps_relative = true};
        const MovedFormula move = {.name = name,
                                   .text = moved_text(&mover, book_formula(book, name->formula))};
        g_array_append_vals(moves, &move, move.text != NULL);
        if (mover.fate == AREA_LOST) {
            g_autofree char *user = g_strconcat("the name ", name->name, NULL);
            return refuse_loss(&mover, user, error);
        }
    }
    return true;
}

static void apply_move(Book *book, const MovedFormula *move) {
    if (move->name) {
        book_define_name(book, move->name->name, move->name->scope, move->text, move->name->hidden);
        return;
    }
    const FormulaId formula = book_compile(book, move->text, strlen(move->text), move->at);
    const Block *block = book_block(book, move->at);
    if (block) {
        const Area area = block->kind == BLOCK_SPILL ? area_of_cell(move->at) : block->area;
        book_set_block(book, (Block){block->kind, area, .formula = formula});
    } else {
        book_set_formula(book, move->at, formula);
    }
}

static bool refuse_obstacle(const Book *book, Area obstacle, GError **error) {
    g_autofree char *place = book_describe(book, obstacle);
    return fail(error, FAILURE_CONTENT, "%s is in the way", place);
}

static bool check_room(const Book *book, Area room, GError **error) {
    if (area_is_empty(room)) {
        return true;
    }
    for (Cursor cursor = cursor_at(book, room); cursor_next(&cursor);) {
        if (cursor.slot.note->source || cursor.slot.value->kind != VALUE_BLANK) {
            return refuse_obstacle(book, area_of_cell(cursor.at), error);
        }
    }
    const GArray *merges = book_sheet(book, room.sheet)->merges;
    for (guint i = 0; merges && i < merges->len; i++) {
        if (!area_is_empty(area_overlap(g_array_index(merges, Area, i), room))) {
            return refuse_obstacle(book, g_array_index(merges, Area, i), error);
        }
    }
    return !book_touches_table(book, room) ||
           fail(error, FAILURE_CONTENT, "another table is in the way");
}

/* Its formula goes on meaning the same cells. */
static void move_cell(Book *book, Address from, Address to) {
    const Cell cell = book_cell(book, from);
    if (cell.formula) {
        g_autoptr(GString) text = g_string_new(NULL);
        book_append_formula(book, text, cell.formula, from, true);
        book_fill_like(book, to, book_compile(book, text->str, text->len, to), from);
    } else {
        book_set_value(book, to, cell.value);
    }
    book_set_style(book, to, cell.style);
}

/* New rows get the last one's formula if the column lies `beside` the table. */
static void resize_column(Book *book, const TableResize *resize, int32_t column, bool beside) {
    const int32_t sheet = resize->data.sheet;
    const int32_t old_last = resize->data.bottom;
    const int32_t old_end = old_last + resize->has_totals;
    const bool grows = resize->last_row > old_last;
    /* Rows that it leaves look like the one below it. */
    const uint16_t style =
        book_cell(book, (Address){sheet, grows ? old_last : old_end + 1, column}).style;
    if (resize->has_totals) {
        move_cell(book, (Address){sheet, old_end, column},
                  (Address){sheet, resize->last_row + 1, column});
    }
    Address at = {sheet, grows ? old_last + 1 : resize->last_row + 1 + resize->has_totals, column};
    const Address last = {sheet, old_last, column};
    const FormulaId formula = grows && beside ? book_formula_at(book, last) : 0;
    for (; at.row <= (grows ? resize->last_row : old_end); at.row++) {
        if (formula) {
            book_fill_like(book, at, formula, last);
        } else {
            book_set_value(book, at, value_blank());
        }
        book_set_style(book, at, style);
    }
}

/* A filter hid rows for what they held before. */
static void show_rows(Book *book, Area area) {
    const GByteArray *traits = book_sheet(book, area.sheet)->row_traits;
    for (int32_t row = area.top; traits && row <= area.bottom && (guint)row < traits->len; row++) {
        traits->data[row] = 0;
    }
}

/* Whether a relative reference ends on the formula's own row, within the area. With `alone`, only a
 * single cell or a running range counts. */
static bool reads_own_row(const ReferenceMover *mover, const Node *node, Area area, bool alone) {
    bool reads = node->kind == NODE_TABLE && node->table.parts == TABLE_THIS_ROW;
    if (node->kind == NODE_CELL || node->kind == NODE_AREA) {
        const Area read = target_area(&node->target, mover->at);
        reads = node->target.bottom.relative && read.bottom == mover->at.row &&
                !area_is_empty(area_overlap(read, area)) &&
                !(alone && node->target.top.relative && is_range(mover, node));
    }
    for (int32_t i = 0; !reads && i < node->count; i++) {
        reads = reads_own_row(mover, node->children[i], area, alone);
    }
    return reads;
}

/* Whether the column has a formula for each row of the data, which ends with them. The first row
 * may have its own, as a balance's does. Beside one row, SUM(B2:B2) is taken for a total. If the
 * table `ends_as_one` row, that row must be enough to fill the column again. */
static bool is_filled_beside(const Book *book, Area data, int32_t column, bool ends_as_one) {
    Address at = {data.sheet, data.bottom, column};
    const FormulaId id = book_formula_at(book, at);
    const Block *block = book_block(book, at);
    if (!id || !book_formula(book, id)->root || (block && !area_is_cell(block->area)) ||
        (at.row + 1 < LIMIT_ROWS &&
         book_formula_at(book, (Address){at.sheet, at.row + 1, column}) == id)) {
        return false;
    }
    const ReferenceMover mover = {book, .at = at, .formula = book_formula(book, id)};
    while (at.row >= data.top && book_formula_at(book, at) == id) {
        at.row--;
    }
    const bool is_single = ends_as_one || at.row == data.bottom - 1;
    return at.row <= data.top - ends_as_one &&
           reads_own_row(&mover, mover.formula->root, data, is_single);
}

static bool is_blank_beside(const Book *book, Area data, int32_t column) {
    data.left = data.right = column;
    return check_room(book, data, NULL);
}

/* The data with the formulas that are filled down on either side, past a few empty columns. */
static Area with_fills_beside(const Book *book, Area data, bool ends_as_one) {
    enum { WIDEST_GAP = 3 };
    for (int32_t step = -1; step <= 1; step += 2) {
        int32_t *edge = step < 0 ? &data.left : &data.right;
        for (int32_t column = *edge + step;
             column >= 0 && column < LIMIT_COLUMNS && ABS(column - *edge) <= WIDEST_GAP + 1;
             column += step) {
            if (book_table_at(book, (Address){data.sheet, data.bottom, column})) {
                break;
            }
            if (is_filled_beside(book, data, column, ends_as_one)) {
                *edge = column;
            } else if (!is_blank_beside(book, data, column)) {
                break;
            }
        }
    }
    return data;
}

bool book_resize_table(Book *book, const TableDefinition *table, size_t rows, TableResize *done,
                       GError **error) {
    const Area data = with_fills_beside(book, table_data_area(table), rows == 1);
    if (rows + table->has_totals > (size_t)(LIMIT_ROWS - data.top)) {
        return fail(error, FAILURE_LIMIT, "a sheet has only %d rows", LIMIT_ROWS);
    }
    const TableResize resize = {data, data.top + (int32_t)rows - 1, table->has_totals};
    Area room = data;
    room.top = table->area.bottom + 1;
    room.bottom = resize.last_row + table->has_totals;
    g_autoptr(GArray) moves = g_array_new(false, false, sizeof(MovedFormula));
    g_array_set_clear_func(moves, moved_formula_clear);
    const bool changes = resize.last_row != data.bottom;
    if (changes && (!check_room(book, room, error) || !plan_moves(book, &resize, moves, error))) {
        return false;
    }
    for (guint i = 0; i < moves->len; i++) {
        apply_move(book, &g_array_index(moves, MovedFormula, i));
    }
    for (int32_t column = data.left; changes && column <= data.right; column++) {
        resize_column(book, &resize, column,
                      column < table->area.left || column > table->area.right);
    }
    show_rows(book, area_span(data, room));
    book_refill_table(book, table, &resize);
    *done = resize;
    return true;
}
