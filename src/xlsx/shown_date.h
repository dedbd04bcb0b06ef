/* A cell's date, for people to read. */
#ifndef CELLSOLVE_XLSX_SHOWN_DATE_H
#define CELLSOLVE_XLSX_SHOWN_DATE_H

#include "xlsx/document.h"

/* Appends "2024-01-31", and any time of day, if the cell is shown as a date. Returns whether it is.
 */
bool document_append_date(const Document *document, Cell cell, GString *out);

#endif
