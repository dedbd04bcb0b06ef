/* Adding styles to an opened file. */
#ifndef CELLSOLVE_XLSX_PARTS_STYLES_H
#define CELLSOLVE_XLSX_PARTS_STYLES_H

#include "xlsx/parts/package_edit.h"

/* Appends all the styles of `donor` to the file's. `numbers` has the donor's int32_t for each of
 * the Styles that it was built from, and is given the file's instead. */
bool styles_import(const Source *source, PackageEdit *edit, const Source *donor,
                   const GArray *styles, GArray *numbers, GError **error);

#endif
