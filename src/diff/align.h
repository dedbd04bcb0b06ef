/* Finds the rows and columns that were inserted into a sheet or deleted from it. */
#ifndef CELLSOLVE_DIFF_ALIGN_H
#define CELLSOLVE_DIFF_ALIGN_H

#include "diff/tokens.h"

/* Takes both versions by row and by column. Fills in a map for the rows and one for the columns,
 * which the caller clears. */
void align_sheets(const TokenLines rows[VERSIONS], const TokenLines columns[VERSIONS],
                  LineMap maps[LINE_KINDS]);

#endif
