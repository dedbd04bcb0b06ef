/* The numbers of a large range, kept sorted while formulas read it again or move it downwards. */
#ifndef CELLSOLVE_FUNCTIONS_STATS_SORTED_WINDOW_H
#define CELLSOLVE_FUNCTIONS_STATS_SORTED_WINDOW_H

#include "functions/numbers.h"

/* What numbers_gather would give, sorted; valid until the next call. NULL unless the same range, or
 * one a few rows higher or shorter, was asked for lately. */
const Numbers *sorted_window_find(Host *host, Value range, unsigned reading);

/* Orders Terms for qsort. */
int terms_compare(const void *first, const void *second);
/* How many of the sorted numbers are below the limit. */
size_t numbers_below(const Numbers *sorted, double limit);

#endif
