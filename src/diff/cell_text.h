/* Cells in the words of a difference. The caller frees each text. */
#ifndef CELLSOLVE_DIFF_CELL_TEXT_H
#define CELLSOLVE_DIFF_CELL_TEXT_H

#include "xlsx/document.h"

/* With a date as a date, text in quotes, and a number rounded to `digits`, or exact for 0. */
char *cell_value_text(const Document *document, Address at, int digits);
/* What was typed there: a value, "=A1+1", an array formula or a data table; NULL if nothing. */
char *cell_entry_text(const Document *document, Address at);

#endif
