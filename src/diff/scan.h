/* Goes through the paired cells of two calculated workbooks, and gathers those that changed. */
#ifndef CELLSOLVE_DIFF_SCAN_H
#define CELLSOLVE_DIFF_SCAN_H

#include "diff/patches.h"

typedef struct CellScan {
    PatchList inputs, formulas, results;
    size_t random_results; /* that differ, but are left out since they follow RAND */
} CellScan;

/* The caller clears the result. */
CellScan cell_scan(const Pairing *pairing);
void cell_scan_clear(CellScan *scan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CellScan, cell_scan_clear)

/* Whether the cell with these ranks is a changed input; not all in a patch of them are. */
bool cell_scan_is_input(const Pairing *pairing, const SheetPair *pair, int32_t row, int32_t column);

#endif
