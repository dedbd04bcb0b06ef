/* A quicker order for the bulk of a workbook. The scheduler would find the same results a cell at a
 * time, and it finishes whatever is left here. */
#include "base/system/lower_bound.h"
#include "sheet/dependencies/precedents.h"
#include "sheet/recalc/batch.h"

enum { SHORTEST_FILL = 32, DEEPEST = 64, MOST_INTERLEAVED_COLUMNS = 256 };

typedef enum Visit { UNVISITED, VISITING, VISITED } Visit;

/* Stale cells, one below the other in memory, with one formula. */
typedef struct Fill {
    Area cells;
    Visit visit;
} Fill;

typedef struct Order {
    Book *book;
    GArray *fills; /* by sheet, column and row */
    const Fill *path[DEEPEST];
    int depth;
} Order;

static bool continues(const Note *first, const Note *next) {
    return next->source == first->source && next->state == STATE_STALE &&
           !(next->flags & CELL_BLOCK);
}

/* A fill that began in the next SHORTEST_FILL cells would include the last of them. */
static void skip_scattered(Cursor *cursor) {
    while (cursor->left_in_run >= SHORTEST_FILL &&
           cursor->slot.note[SHORTEST_FILL].state != STATE_STALE) {
        cursor->left_in_run -= SHORTEST_FILL;
        cursor->at.row += SHORTEST_FILL;
        cursor->slot.value += SHORTEST_FILL;
        cursor->slot.note += SHORTEST_FILL;
    }
}

static void list_fills(const Order *order, int32_t sheet, int32_t index) {
    const Column *column = book_column(order->book, sheet, index);
    if (column->unsettled < SHORTEST_FILL) {
        return;
    }
    const Area stale = {sheet, column->unsettled_top, index, column->unsettled_bottom, index};
    for (Cursor cursor = cursor_at(order->book, stale); cursor_next(&cursor);) {
        const Note *first = cursor.slot.note;
        Fill fill = {area_of_cell(cursor.at), UNVISITED};
        while (cursor.left_in_run && continues(first, cursor.slot.note) &&
               continues(first, cursor.slot.note + 1)) {
            cursor_next(&cursor);
        }
        fill.cells.bottom = cursor.at.row;
        if (area_rows(fill.cells) >= SHORTEST_FILL) {
            g_array_append_val(order->fills, fill);
        }
        skip_scattered(&cursor);
    }
}

static bool ends_before(Area cells, Address at) {
    if (cells.sheet != at.sheet) {
        return cells.sheet < at.sheet;
    }
    return cells.left != at.column ? cells.left < at.column : cells.bottom < at.row;
}

static void visit(Order *order, Fill *fill);

/* Visits the fills in an area. Returns whether one of them is waiting for this very visit. */
static bool visit_area(Order *order, Area area) {
    bool interleaved = false;
    for (Address at = area_corner(area);
         at.column <= area.right && book_column(order->book, at.sheet, at.column); at.column++) {
        if (!book_column(order->book, at.sheet, at.column)->unsettled) {
            continue;
        }
        const Area strip = {at.sheet, area.top, at.column, area.bottom, at.column};
        size_t first = 0;
        LOWER_BOUND(first, order->fills->len, i,
                    ends_before(g_array_index(order->fills, Fill, i).cells, at));
        for (size_t i = first; i < order->fills->len; i++) {
            Fill *fill = &g_array_index(order->fills, Fill, i);
            if (area_is_empty(area_overlap(fill->cells, strip))) {
                break;
            }
            interleaved = interleaved || fill->visit == VISITING;
            visit(order, fill);
        }
    }
    return interleaved;
}

/* Columns that feed one another, as in a recurrence, are best taken a row at a time. */
static void settle_by_rows(const Order *order, Area cells) {
    Area rows = cells;
    for (int i = 0; i < order->depth; i++) {
        const Area other = order->path[i]->cells;
        const bool beside =
            other.sheet == cells.sheet && other.top <= cells.bottom && other.bottom >= cells.top;
        if (beside && area_columns(area_span(rows, other)) <= MOST_INTERLEAVED_COLUMNS) {
            rows = area_span(rows, other);
        }
    }
    for (int32_t row = cells.top; row <= cells.bottom && !scheduler_stopped(order->book); row++) {
        scheduler_settle(order->book, (Area){rows.sheet, row, rows.left, row, rows.right});
    }
}

static bool are_settled(const Book *book, const GArray *precedents, int32_t rows) {
    for (guint i = 0; i < precedents->len; i++) {
        if (!area_is_settled(book,
                             precedent_cover(g_array_index(precedents, Precedent, i), rows))) {
            return false;
        }
    }
    return true;
}

static void calculate_fill(Order *order, Area cells) {
    Book *book = order->book;
    g_autoptr(GArray) precedents = g_array_new(FALSE, FALSE, sizeof(Precedent));
    bool interleaved = false;
    /* This also looks up all the names that the formula uses, so that workers only read them. */
    book_fill_precedents(book, area_corner(cells), area_rows(cells), precedents);
    for (guint i = 0; i < precedents->len; i++) {
        interleaved = visit_area(order, precedent_cover(g_array_index(precedents, Precedent, i),
                                                        area_rows(cells))) ||
                      interleaved;
    }
    /* An iteration's results depend on its order, so only what can't be circular goes first. */
    if (book->settings.iterate && !are_settled(book, precedents, area_rows(cells))) {
        return;
    }
    if (interleaved && !area_is_settled(book, cells)) {
        settle_by_rows(order, cells);
    }
    for (guint i = 0; !interleaved && i < precedents->len; i++) {
        scheduler_settle(
            book, precedent_cover(g_array_index(precedents, Precedent, i), area_rows(cells)));
    }
    if (!area_is_settled(book, cells)) {
        batch_calculate(book, cells);
    }
}

static void visit(Order *order, Fill *fill) {
    if (fill->visit != UNVISITED || order->depth == DEEPEST || scheduler_stopped(order->book)) {
        return;
    }
    fill->visit = VISITING;
    order->path[order->depth++] = fill;
    calculate_fill(order, fill->cells);
    order->depth--;
    fill->visit = VISITED;
}

void book_calculate_fills(Book *book) {
    /* A graph has one writer, and batches don't round. */
    if (evaluation_of(book)->graph || book->rounded_styles->len) {
        return;
    }
    g_autoptr(GArray) fills = g_array_new(FALSE, FALSE, sizeof(Fill));
    Order order = {.book = book, .fills = fills};
    dependencies_of(book)->any_settled = true;
    for (int32_t sheet = 0; sheet < book->sheet_count; sheet++) {
        for (int32_t column = 0; column < book->sheets[sheet].column_count; column++) {
            list_fills(&order, sheet, column);
        }
    }
    for (guint i = 0; i < fills->len; i++) {
        visit(&order, &g_array_index(fills, Fill, i));
    }
}
