/* Tables that grow or shrink at the bottom, and the references that follow them. No cell outside
 * the table moves, but formulas that are filled down beside it keep to its length. */
#ifndef CELLSOLVE_SHEET_TABLE_RESIZE_H
#define CELLSOLVE_SHEET_TABLE_RESIZE_H

#include "sheet/tables.h"

/* Gives the table so many rows of data, and shows any that are hidden. New rows are blank, in the
 * style of the last. The totals move, and formulas and names follow. Fails, having changed nothing,
 * if a cell is in the way, something refers only to rows that would go, or a fill elsewhere that
 * reads each row would miss the new ones. `done` says what was resized. */
bool book_resize_table(Book *book, const TableDefinition *table, size_t rows, TableResize *done,
                       GError **error);

/* These bring up to date what a file keeps outside its cells; `resizes` holds TableResizes. */

/* Returns whether the area changed. */
bool resizes_move_area(const GArray *resizes, Area *area);
/* A formula's new text, which the caller frees, or NULL if it stays. One that `applies_by_row`,
 * such as a conditional format's, keeps its relative references. */
char *resizes_move_formula(const GArray *resizes, const Book *book, int32_t sheet, const char *text,
                           bool applies_by_row);

#endif
