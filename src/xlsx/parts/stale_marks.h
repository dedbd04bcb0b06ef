/* Remembers in a saved file which of its cells only Excel can bring up to date. They are listed in
 * a comment that ends the workbook's XML, which a program that refreshes and saves the file drops.
 */
#ifndef CELLSOLVE_XLSX_PARTS_STALE_MARKS_H
#define CELLSOLVE_XLSX_PARTS_STALE_MARKS_H

#include "xlsx/parts/package_edit.h"

/* Call it after loading. A listed formula then counts as having no stored result to trust. Returns
 * the Areas of the listed pivot tables; the caller frees the list. */
GArray *stale_marks_read(const Source *source, Book *book);
/* For a calculated book. Without an edit, the file's list stands. */
void stale_marks_write(const Source *source, PackageEdit *edit, Book *book);

#endif
