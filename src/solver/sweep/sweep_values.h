/* The values that one input of a sweep runs through. */
#ifndef CELLSOLVE_SOLVER_SWEEP_SWEEP_VALUES_H
#define CELLSOLVE_SOLVER_SWEEP_SWEEP_VALUES_H

#include "sheet/book.h"

/* The input that a series is for. */
typedef struct SeriesTarget {
    const Book *book;
    bool is_text;      /* it takes every item as it was written */
    bool holds_number; /* so a word among numbers is a slip */
    bool takes_colons; /* it holds a time or text */
    Arena *texts;      /* owns those of the series */
} SeriesTarget;

/* Reads "1:9:2" (from, to and step), "1:1000:x10" (a factor for a step) or "1,5,7", as part of the
 * option "over". Returns Values, which are numbers or texts to be typed; NULL on failure. */
GArray *series_parse(const char *text, SeriesTarget target, GError **error);

/* A text: "2024-01-31", or the number's digits if it is no whole day. */
Value day_as_text(double serial, Conventions conventions, Arena *arena);

#endif
