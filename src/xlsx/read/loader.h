/* Puts parsed batches into a book, in the file's order: the shared strings, then sheet by sheet. */
#ifndef CELLSOLVE_XLSX_READ_LOADER_H
#define CELLSOLVE_XLSX_READ_LOADER_H

#include "xlsx/read/row_batch.h"

typedef struct Loader Loader;

Loader *loader_new(Source *source, Book *book);
void loader_free(Loader *loader);

bool loader_add_strings(Loader *loader, const RowBatch *batch, GError **error);
bool loader_add_rows(Loader *loader, int32_t sheet, const RowBatch *batch, GError **error);
/* Call it after a sheet's last batch. */
bool loader_finish_sheet(Loader *loader, int32_t sheet, GError **error);

#endif
