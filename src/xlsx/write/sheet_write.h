/* Splices a sheet's changes into its XML, in pieces that can be written on different threads. */
#ifndef CELLSOLVE_XLSX_WRITE_SHEET_WRITE_H
#define CELLSOLVE_XLSX_WRITE_SHEET_WRITE_H

#include "xlsx/write/cell_write.h"
#include "xlsx/zip/pack.h"

/* The numbers in the file of the styles that look_style gave, which count from `first`. */
typedef struct StyleMap {
    int32_t first;
    GArray *numbers; /* int32_t */
} StyleMap;

typedef struct SheetJob {
    int32_t sheet;
    const SheetSource *xml;
    Changes changes;
    const CellMarkup *format;
    const StyleMap *styles;
    const Source *adopter; /* of a new sheet: the file that it goes into */
    GArray *cuts;          /* where the pieces begin, and where the last ends */
    char *tail;            /* replaces the XML after the cells, unless it is NULL */
    char *columns;         /* likewise for `old_columns` */
    Chars old_columns;
} SheetJob;

/* Sets the job's cuts, for the caller to free. The result points to the job. */
ArchivePart sheet_plan(SheetJob *job);

#endif
