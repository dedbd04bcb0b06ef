/* The option "get": ranges of a workbook, written out as tables. */
#ifndef CELLSOLVE_JOBS_RANGES_H
#define CELLSOLVE_JOBS_RANGES_H

#include "jobs/job.h"

#define GET_OPTION                                                                                 \
    { "get", "RANGE", .help = "print a cell, a range, a name or a whole sheet", .repeatable = true }

/* Whether each names a range, which is worth knowing before a long job. */
bool ranges_check(Book *book, int32_t sheet, const Options *options, GError **error);
/* Adds them to the summary, as CSV with the option "csv", and to the results as "cells". */
bool report_ranges(Report *report, Document *document, int32_t sheet, const Options *options,
                   GError **error);
/* As book_find_area, but a sheet's name alone stands for all of it. */
bool ranges_find_area(Book *book, const char *text, int32_t sheet, Area *area, GError **error);

#endif
