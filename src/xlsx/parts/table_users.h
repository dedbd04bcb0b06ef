/* What a file keeps outside its cells about a table that was resized or filled anew. */
#ifndef CELLSOLVE_XLSX_PARTS_TABLE_USERS_H
#define CELLSOLVE_XLSX_PARTS_TABLE_USERS_H

#include "xlsx/parts/package_edit.h"

/* What follows a sheet's cells in its XML, with the ranges of conditional formats, validations and
 * sparklines moved. The caller frees it; NULL if nothing moves. */
char *tables_move_sheet_tail(const SheetSource *xml, const Book *book, int32_t sheet);
/* Whether a row that the file hides lies in such a table, and so is shown again. */
bool tables_show_row(const SheetSource *xml, const Book *book, const RowPlace *row);
/* Moves a chart's reference, which is the text of `link`. Returns the text, which the tree owns. */
const char *tables_move_link(XmlTree *tree, Element *link, const Book *book);
/* Moves the ranges that pivot tables take their data from. */
void tables_move_pivot_sources(const Source *source, PackageEdit *edit, const Book *book);
/* Moves the ranges in the attribute "ref" of the element and all within it. */
void tables_move_refs(XmlTree *tree, Element *element, const Book *book, int32_t sheet);

#endif
