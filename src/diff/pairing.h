/* Which sheets, rows and columns of two versions of a workbook are the same ones. */
#ifndef CELLSOLVE_DIFF_PAIRING_H
#define CELLSOLVE_DIFF_PAIRING_H

#include "base/system/progress.h"
#include "diff/line_map.h"
#include "xlsx/document.h"

typedef struct SheetPair {
    int32_t sheet[VERSIONS];
    LineMap maps[LINE_KINDS];
} SheetPair;

typedef struct Pairing {
    const Document *documents[VERSIONS];
    Book *books[VERSIONS];
    SheetPair **pairs[VERSIONS]; /* for each sheet; NULL if the other version lacks it */
} Pairing;

/* Sheets pair by their names, and those that are left by their cells. The documents must outlast
 * the result, which is NULL on failure. */
Pairing *pairing_new(const Document *older, const Document *newer, Monitor *monitor,
                     GError **error);
void pairing_free(Pairing *pairing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pairing, pairing_free)

/* The cell with these ranks. */
static inline Address pair_cell(const SheetPair *pair, Version version, int32_t row,
                                int32_t column) {
    return (Address){pair->sheet[version], line_map_line(&pair->maps[LINE_ROW], version, row),
                     line_map_line(&pair->maps[LINE_COLUMN], version, column)};
}

#endif
