/* The table of a new workbook's texts. */
#ifndef CELLSOLVE_XLSX_PARTS_SHARED_STRINGS_H
#define CELLSOLVE_XLSX_PARTS_SHARED_STRINGS_H

#include "xlsx/parts/changes.h"
#include "xlsx/parts/package_edit.h"

typedef struct SharedStrings SharedStrings;

SharedStrings *shared_strings_new(void);
void shared_strings_free(SharedStrings *strings);

/* Takes in the constant texts among a sheet's additions; it doesn't copy them. */
bool shared_strings_gather(SharedStrings *strings, const Book *book, int32_t sheet,
                           const Changes *changes, GError **error);
/* Of a text that was gathered. Several threads may call it at once. */
int32_t shared_strings_index(const SharedStrings *strings, const Text *text);
/* Adds the part, unless there are no texts. Nothing more can be gathered then. */
bool shared_strings_write(SharedStrings *strings, PackageEdit *edit, GError **error);

#endif
