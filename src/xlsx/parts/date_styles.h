/* A file's own styles, amended to show dates. */
#ifndef CELLSOLVE_XLSX_PARTS_DATE_STYLES_H
#define CELLSOLVE_XLSX_PARTS_DATE_STYLES_H

#include "xlsx/appearance/appearance.h"
#include "xlsx/parts/package_edit.h"

/* The number format for a date, a date with a time, or a time alone. */
const char *date_style_code(double serial);

/* Appends each Style that amends one of the file's to those, after any that the `skeleton`, which
 * may be NULL, gave. `numbers` gets its number in the file, as an int32_t at the Style's index. */
bool date_styles_write(const Source *source, PackageEdit *edit, const Appearance *appearance,
                       const Source *skeleton, GArray *numbers, GError **error);

#endif
