/* Widening the columns of an opened sheet. */
#ifndef CELLSOLVE_XLSX_WRITE_COLUMN_WRITE_H
#define CELLSOLVE_XLSX_WRITE_COLUMN_WRITE_H

#include "xlsx/appearance/appearance.h"
#include "xlsx/read/source.h"
#include "xlsx/xml/markup.h"

/* Gives the appearance's widths to the narrower columns whose width nobody chose. Returns the XML
 * to put in place of `replaced`, for the caller to free; or NULL if there is no such column. */
char *columns_widen(const Source *source, const Appearance *appearance, int32_t sheet,
                    Chars *replaced);

#endif
