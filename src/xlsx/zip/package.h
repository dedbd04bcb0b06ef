/* The zip archive of a workbook, held in memory. */
#ifndef CELLSOLVE_XLSX_ZIP_PACKAGE_H
#define CELLSOLVE_XLSX_ZIP_PACKAGE_H

#include "base/system/failure.h"

#include <stdatomic.h>
#include <stdint.h>

typedef struct Part {
    char *name; /* as the archive spells it */
    const uint8_t *packed;
    uint64_t packed_size, size;
    uint32_t checksum, dos_date;
    uint16_t flags;
    bool deflated;
} Part;

typedef struct Package {
    GBytes *bytes;
    GPtrArray *parts; /* in the archive's order */
    GHashTable *by_key;
    atomic_uint shortages; /* how often a part couldn't be read for lack of memory */
} Package;

/* Reads the directory; takes a reference to the bytes. */
Package *package_open(GBytes *bytes, GError **error);
void package_free(Package *package);

/* Callers pass over a damaged part that they can do without, but must not over a sound one that
 * didn't fit in memory. This fails if there have been more such shortages than `before`. */
bool package_check_shortages(const Package *package, guint before, GError **error);

/* What tells parts apart: no letter case, %-escapes or kind of slash. The caller frees it. */
char *part_key(const char *name);
/* NULL if there is none. */
const Part *package_find(const Package *package, const char *name);
/* Like package_find, but a missing part is a failure. */
const Part *package_need(const Package *package, const char *name, GError **error);

#endif
