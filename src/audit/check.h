/* Looks for faults in a workbook. */
#ifndef CELLSOLVE_AUDIT_CHECK_H
#define CELLSOLVE_AUDIT_CHECK_H

#include "base/report/options.h"
#include "base/report/report.h"
#include "base/system/progress.h"
#include "sheet/book.h"

/* Reads the option "ignore". Stale results are sought in `opened`, which must still hold its stored
 * results: it is the book itself, its file opened again, or NULL if there is no file. It leaves
 * both calculated. */
Report *check_run(Book *book, Book *opened, const Options *options, Monitor *monitor,
                  GError **error);

#endif
