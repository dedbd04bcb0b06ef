#include "xlsx/parts/changes.h"

#include "base/system/lower_bound.h"
#include "sheet/catalog.h"
#include "xlsx/read/entry_rules.h"
#include "xlsx/zip/growth.h"

/* Smaller fills keep their text in every cell, which more programs can read. */
enum { FEWEST_SHARING = 256 };
enum { BYTES_PER_FILL = 64 }; /* in the list and the table of them, at most */

Chars place_formula_tag(const SheetSource *sheet, const CellPlace *place) {
    return tag_ending_at(sheet->xml + place->formula_tag_end);
}

void *place_shared_key(const SheetSource *sheet, const CellPlace *place) {
    return GINT_TO_POINTER(chars_index(tag_attribute(place_formula_tag(sheet, place), "si")));
}

bool any_cell_edited(const Book *book) {
    for (int32_t sheet = 0; sheet < book_sheet_count(book); sheet++) {
        if (area_has_flags(book, book_extent(book, sheet), CELL_EDITED)) {
            return true;
        }
    }
    return false;
}

static bool is_sharable(const Book *book, FormulaId formula) {
    return !(book_formula(book, formula)->flags & FORMULA_UNSHARABLE);
}

static Changes changes_new(void) {
    return (Changes){.additions = g_array_new(false, false, sizeof(Addition)),
                     .shares = g_array_new(false, false, sizeof(Area)),
                     .orphans = g_hash_table_new(NULL, NULL)};
}

void changes_clear(Changes *changes) {
    g_clear_pointer(&changes->additions, g_array_unref);
    g_clear_pointer(&changes->shares, g_array_unref);
    g_clear_pointer(&changes->orphans, g_hash_table_unref);
}

static bool is_empty(const Book *book, Address at) {
    if (book_value(book, at).kind != VALUE_BLANK) {
        return false;
    }
    const Cell cell = book_cell(book, at);
    return !cell.style && !cell_is_computed(cell);
}

/* Cells of one column, of which only the first may begin a block. */
static bool note_cells(Changes *changes, const Book *book, Area cells, GError **error) {
    const Address first = area_corner(cells);
    const Block *block = book_block(book, first);
    changes->spill_added |=
        block && block->kind == BLOCK_SPILL && address_equal(area_corner(block->area), first);
    const guint count = changes->additions->len;
    if (!array_check_growth(changes->additions, area_size(cells), "the changed cells", error)) {
        return false;
    }
    g_array_set_size(changes->additions, count + (guint)area_size(cells));
    for (int32_t i = 0; i < area_rows(cells); i++) {
        g_array_index(changes->additions, Addition, count + (guint)i) =
            (Addition){cells.top + i, cells.left, -1};
    }
    return true;
}

/* Sorting them takes as much again. */
static bool check_room_to_sort(const Changes *changes, GError **error) {
    return growth_check(0, (size_t)changes->additions->len * sizeof(Addition), "the changed cells",
                        error);
}

/* These two list the cells column by column, as the book holds them. */
static bool note_all_cells(Changes *changes, const Book *book, int32_t sheet, GError **error) {
    const Area extent = book_extent(book, sheet);
    for (int32_t column = 0; column <= extent.right; column++) {
        Address at = {sheet, 0, column};
        for (Span span; at.row <= extent.bottom && (span = book_span(book, at)).count;) {
            for (at.row = MAX(at.row, span.top); at.row < span.top + span.count; at.row++) {
                if (!is_empty(book, at) && !note_cells(changes, book, area_of_cell(at), error)) {
                    return false;
                }
            }
        }
    }
    return check_room_to_sort(changes, error);
}

/* A formula that was only recalculated is surely in the file. */
static bool note_altered_cells(Changes *changes, const Book *book, int32_t sheet, GError **error) {
    const Area extent = book_extent(book, sheet);
    for (int32_t column = 0; column <= extent.right; column++) {
        Address from = {sheet, 0, column};
        for (Area cells; !area_is_empty(cells = book_next_altered(book, from));
             from.row = cells.bottom + 1) {
            const Cell first = book_cell(book, area_corner(cells));
            cells.top += first.formula && cell_keeps_formula(first);
            if (!area_is_empty(cells) && !note_cells(changes, book, cells, error)) {
                return false;
            }
        }
    }
    return check_room_to_sort(changes, error);
}

/* A counting sort by row, which keeps the order of the columns. */
static void sort_into_reading_order(Changes *changes) {
    const Addition *cells = (const Addition *)changes->additions->data;
    const guint count = changes->additions->len;
    int32_t top = INT32_MAX, bottom = -1;
    for (guint i = 0; i < count; i++) {
        top = MIN(top, cells[i].row);
        bottom = MAX(bottom, cells[i].row);
    }
    if (top >= bottom) {
        return;
    }
    g_autofree guint *starts = g_new0(guint, (size_t)(bottom - top) + 2);
    for (guint i = 0; i < count; i++) {
        starts[cells[i].row - top + 1]++;
    }
    for (int32_t row = 0; row < bottom - top; row++) {
        starts[row + 1] += starts[row];
    }
    GArray *sorted = g_array_set_size(g_array_new(false, false, sizeof(Addition)), count);
    for (guint i = 0; i < count; i++) {
        g_array_index(sorted, Addition, starts[cells[i].row - top]++) = cells[i];
    }
    g_array_unref(changes->additions);
    changes->additions = sorted;
}

static bool comes_before(Addition addition, int32_t row, int32_t column) {
    return addition.row < row || (addition.row == row && addition.column < column);
}

/* The index of the first addition that doesn't come before the cell. It is usually just past
 * `near`. */
static guint first_from(const GArray *additions, guint near, int32_t row, int32_t column) {
    const Addition *list = (const Addition *)additions->data;
    size_t first = near && comes_before(list[near - 1], row, column) ? near : 0;
    size_t step = 1;
    for (; first + step < additions->len && comes_before(list[first + step - 1], row, column);
         step *= 2) {
        first += step;
    }
    size_t within = 0;
    LOWER_BOUND(within, MIN(step, additions->len - first), i,
                comes_before(list[first + i], row, column));
    return (guint)(first + within);
}

static void note_replaced(Changes *changes, Cell cell, const SheetSource *xml,
                          const CellPlace *place) {
    if ((place->flags & PLACE_FORMULA) && !cell_keeps_formula(cell)) {
        changes->formula_removed = true;
        if (place->flags & PLACE_MASTER) {
            g_hash_table_add(changes->orphans, place_shared_key(xml, place));
        }
    }
}

static void mark_present(Changes *changes, const Book *book, int32_t sheet, const SheetSource *xml,
                         bool *present) {
    const GArray *additions = changes->additions;
    for (guint i = 0, done = 0, index = 0, row_end = 0; i < xml->rows->len; i++) {
        const RowPlace row = g_array_index(xml->rows, RowPlace, i);
        row_end = first_from(additions, row_end, row.row + 1, 0);
        const bool any = row_end && g_array_index(additions, Addition, row_end - 1).row == row.row;
        for (guint k = 0; any && k < row.cell_count; k++) {
            const CellPlace *place = &g_array_index(xml->cells, CellPlace, done + k);
            index = first_from(additions, index, row.row, place->column);
            if (index < row_end &&
                g_array_index(additions, Addition, index).column == place->column) {
                present[index] = true;
                note_replaced(changes, book_cell(book, (Address){sheet, row.row, place->column}),
                              xml, place);
            }
        }
        done += row.cell_count;
    }
}

static void drop_present(Changes *changes, const Book *book, int32_t sheet,
                         const SheetSource *xml) {
    GArray *additions = changes->additions;
    g_autofree bool *present = g_new0(bool, additions->len);
    mark_present(changes, book, sheet, xml, present);
    guint kept = 0;
    for (guint i = 0; i < additions->len; i++) {
        const Addition addition = g_array_index(additions, Addition, i);
        if (!present[i] && !is_empty(book, (Address){sheet, addition.row, addition.column})) {
            g_array_index(additions, Addition, kept++) = addition;
        }
    }
    g_array_set_size(additions, kept);
}

/* Our first release shared formulas that name sheets, which Excel is reported to read in every cell
 * as in the first. Other programs' files are left as they are. */
static void unshare_faulty(Changes *changes, const Book *book, int32_t sheet,
                           const SheetSource *xml) {
    for (guint i = 0, done = 0; i < xml->rows->len; i++) {
        const RowPlace row = g_array_index(xml->rows, RowPlace, i);
        for (guint k = 0; k < row.cell_count; k++) {
            const CellPlace *place = &g_array_index(xml->cells, CellPlace, done++);
            if (!(place->flags & PLACE_MASTER)) {
                continue;
            }
            const FormulaId formula =
                book_cell(book, (Address){sheet, row.row, place->column}).formula;
            if (formula && !is_sharable(book, formula)) {
                g_hash_table_add(changes->orphans, place_shared_key(xml, place));
                changes->any = true;
            }
        }
    }
}

bool changes_since_loading(Changes *changes, const Book *book, int32_t sheet, const Source *source,
                           GError **error) {
    const SheetSource *xml = source_sheet(source, sheet);
    *changes = changes_new();
    changes->any = area_has_flags(book, book_extent(book, sheet), CELL_CHANGED | CELL_EDITED);
    if (changes->any && (!source_check_holds_cells(source, book, sheet, error) ||
                         !note_altered_cells(changes, book, sheet, error))) {
        return false;
    }
    if (changes->additions->len) {
        sort_into_reading_order(changes);
        drop_present(changes, book, sheet, xml);
    }
    if (book_find_name(book, FORMAT_NAME, WHOLE_BOOK)) {
        unshare_faulty(changes, book, sheet, xml);
    }
    return true;
}

static FormulaId formula_of(const Book *book, int32_t sheet, Addition addition) {
    return book_cell(book, (Address){sheet, addition.row, addition.column}).formula;
}

/* How many additions from `first` lie one below the other with the same formula. */
static guint run_length(const GArray *additions, guint first, const Book *book, int32_t sheet) {
    const Addition *run = &g_array_index(additions, Addition, first);
    const FormulaId formula = formula_of(book, sheet, run[0]);
    guint length = 1;
    while (formula && first + length < additions->len && run[length].column == run[0].column &&
           run[length].row == run[0].row + (int32_t)length &&
           formula_of(book, sheet, run[length]) == formula) {
        length++;
    }
    return length;
}

/* Widens the formula's latest rectangle by the run if that fits, or else starts another. */
static int32_t join_rectangle(GArray *rectangles, GHashTable *latest, FormulaId formula, Area run) {
    const guint number = GPOINTER_TO_UINT(g_hash_table_lookup(latest, GUINT_TO_POINTER(formula)));
    Area *last = number ? &g_array_index(rectangles, Area, number - 1) : NULL;
    if (last && last->top == run.top && last->bottom == run.bottom && last->right + 1 == run.left) {
        last->right++;
        return (int32_t)number - 1;
    }
    g_array_append_val(rectangles, run);
    g_hash_table_insert(latest, GUINT_TO_POINTER(formula), GUINT_TO_POINTER(rectangles->len));
    return (int32_t)rectangles->len - 1;
}

static bool is_worth_sharing(const Book *book, Area area) {
    return (int64_t)area_rows(area) * area_columns(area) >= FEWEST_SHARING &&
           is_sharable(book, book_cell(book, area_corner(area)).formula) &&
           !area_has_flags(book, area, CELL_BLOCK);
}

static void keep_large_shares(Changes *changes, const Book *book, const GArray *rectangles) {
    g_autofree int32_t *numbers = g_new(int32_t, rectangles->len + 1);
    numbers[0] = -1;
    for (guint i = 0; i < rectangles->len; i++) {
        const Area area = g_array_index(rectangles, Area, i);
        const bool large = is_worth_sharing(book, area);
        numbers[i + 1] = large ? (int32_t)changes->shares->len : -1;
        g_array_append_vals(changes->shares, &area, large);
    }
    for (guint i = 0; i < changes->additions->len; i++) {
        Addition *addition = &g_array_index(changes->additions, Addition, i);
        addition->share = numbers[addition->share + 1];
    }
}

/* The Areas that one formula fills, for the caller to free, or NULL. Each addition gets its area's
 * index. */
static GArray *find_fills(Changes *changes, const Book *book, int32_t sheet, GError **error) {
    g_autoptr(GArray) rectangles = g_array_new(false, false, sizeof(Area));
    g_autoptr(GHashTable) latest = g_hash_table_new(NULL, NULL);
    for (guint first = 0, length; first < changes->additions->len; first += length) {
        Addition *run = &g_array_index(changes->additions, Addition, first);
        const FormulaId formula = formula_of(book, sheet, run[0]);
        length = run_length(changes->additions, first, book, sheet);
        const Area area = {sheet, run[0].row, run[0].column, run[length - 1].row, run[0].column};
        if (formula && !growth_check((size_t)rectangles->len * BYTES_PER_FILL, BYTES_PER_FILL,
                                     "the formulas", error)) {
            return NULL;
        }
        const int32_t share = formula ? join_rectangle(rectangles, latest, formula, area) : -1;
        for (guint i = 0; i < length; i++) {
            run[i].share = share;
        }
    }
    return g_steal_pointer(&rectangles);
}

bool changes_of_new_sheet(Changes *changes, const Book *book, int32_t sheet, GError **error) {
    *changes = changes_new();
    if (!note_all_cells(changes, book, sheet, error)) {
        return false;
    }
    changes->any = true;
    g_autoptr(GArray) fills = find_fills(changes, book, sheet, error);
    if (!fills) {
        return false;
    }
    for (guint i = 0; i < fills->len; i++) {
        const Area fill = g_array_index(fills, Area, i);
        if (!book_check_formula(book, book_cell(book, area_corner(fill)).formula, fill, error)) {
            return false;
        }
    }
    keep_large_shares(changes, book, fills);
    sort_into_reading_order(changes);
    return true;
}
