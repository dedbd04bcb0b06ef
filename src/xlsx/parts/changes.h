/* How a sheet of the book differs from the sheet's XML. */
#ifndef CELLSOLVE_XLSX_PARTS_CHANGES_H
#define CELLSOLVE_XLSX_PARTS_CHANGES_H

#include "xlsx/read/source.h"
#include "xlsx/xml/markup.h"

/* A cell that the XML lacks. */
typedef struct Addition {
    int32_t row, column;
    int32_t share; /* an index into Changes.shares, or -1 */
} Addition;

typedef struct Changes {
    bool any;
    bool formula_removed; /* so the file's calculation chain is out of date */
    bool spill_added;
    GArray *additions;   /* in reading order */
    GArray *shares;      /* Areas of a new sheet that one formula fills */
    GHashTable *orphans; /* the numbers of shared formulas to be written into each cell */
} Changes;

static inline bool cell_differs(Cell cell) {
    return cell.flags & (CELL_CHANGED | CELL_EDITED);
}

static inline bool cell_is_computed(Cell cell) {
    return cell.formula || (cell.flags & CELL_BLOCK);
}

/* Whether the formula that the file has in this cell, or its lack of one, still stands. */
static inline bool cell_keeps_formula(Cell cell) {
    return !(cell.flags & CELL_EDITED) && cell_is_computed(cell);
}

/* For a sheet that was loaded from `source`. Fails for a change that the file can't take. */
bool changes_since_loading(Changes *changes, const Book *book, int32_t sheet, const Source *source,
                           GError **error);
/* For a new sheet, all of whose cells are additions. Fails for a formula that Excel would refuse.
 */
bool changes_of_new_sheet(Changes *changes, const Book *book, int32_t sheet, GError **error);
void changes_clear(Changes *changes);

/* Whether any cell was set since loading, as opposed to only recalculated. */
bool any_cell_edited(const Book *book);

/* The opening tag of a cell's formula. */
Chars place_formula_tag(const SheetSource *sheet, const CellPlace *place);
/* The number of a cell's shared formula, as a key of Changes.orphans. */
void *place_shared_key(const SheetSource *sheet, const CellPlace *place);

#endif
