/* The numbers of a large range, kept sorted while formulas read it again or move its ends. */
#ifndef CELLSOLVE_FUNCTIONS_STATS_SORTED_WINDOW_H
#define CELLSOLVE_FUNCTIONS_STATS_SORTED_WINDOW_H

#include "functions/stats/sorted_list.h"

/* What numbers_gather would give; valid until the next call. NULL unless the same range, or one
 * that differs by a few lines, was asked for lately. With an error, the numbers don't count. */
SortedList *sorted_window_find(Host *host, Value range, unsigned reading, ErrorCode *error);

/* Orders Terms for qsort. */
int terms_compare(const void *first, const void *second);

#endif
