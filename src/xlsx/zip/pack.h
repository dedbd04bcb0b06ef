/* Joins parts into a zip archive. */
#ifndef CELLSOLVE_XLSX_ZIP_PACK_H
#define CELLSOLVE_XLSX_ZIP_PACK_H

#include "xlsx/zip/package.h"
#include "xlsx/zip/packer.h"

/* A part of a new archive: a copy of another archive's, or else new content in pieces. */
typedef struct ArchivePart {
    const char *name;
    const Part *copied;
    size_t size; /* roughly, before packing */
    guint pieces;
    /* Threads call it for several pieces at once. */
    void (*write)(Packer *packer, guint piece, const void *data);
    const void *data;
} ArchivePart;

typedef struct Archive Archive;

/* `expected` is about how many bytes it will have. */
Archive *archive_new(size_t expected);
/* Copies a part of another archive without unpacking it. */
void archive_copy(Archive *archive, const Part *part);
/* Frees the archive and gives its bytes. */
GBytes *archive_finish(Archive *archive, GError **error);

/* A whole archive, packed on several threads. The checksums of copied parts are tested. */
GBytes *archive_write(const ArchivePart *parts, size_t count, GError **error);

#endif
