/* What an opened file says of typing into a cell. Sheets added since loading have no such rules. */
#ifndef CELLSOLVE_XLSX_READ_ENTRY_RULES_H
#define CELLSOLVE_XLSX_READ_ENTRY_RULES_H

#include "functions/logic/cell_format.h"
#include "xlsx/read/source.h"
#include "xlsx/xml/markup.h"

/* Fails for a chart, dialog or macro sheet. */
bool source_check_holds_cells(const Source *source, const Book *book, int32_t sheet,
                              GError **error);
/* Whether the cell is formatted as text, by its own style or, if the file lacks the cell, by its
 * row's or column's. */
bool source_cell_is_text(const Source *source, const Book *book, Address at);
/* By the same rule, on one of the file's sheets. */
uint16_t source_cell_style(const Source *source, const Book *book, Address at);
/* In digits, and 0 if it is hidden; `otherwise` if the sheet gives none. */
double source_column_width(const SheetSource *sheet, int32_t column, double otherwise);
/* A FormatReader over a Source, by the same rule. */
void source_cell_format(const void *opened, const Book *book, Address at, CellFormat *format);

/* The style that a <row> gives its new cells, or -1. */
int32_t row_tag_style(Chars tag);
/* The style of a cell that the file lacks: the row's unless that is -1, else the column's or 0. */
int32_t inherited_style(const SheetSource *sheet, int32_t row_style, int32_t column);

#endif
