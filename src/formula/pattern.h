/* A formula's text with holes for its relative rows and columns: the same for all filled cells. */
#ifndef CELLSOLVE_FORMULA_PATTERN_H
#define CELLSOLVE_FORMULA_PATTERN_H

#include "formula/formula.h"

typedef struct Hole {
    uint32_t start; /* where in the fixed text it goes */
    int32_t offset; /* from the formula's own row or column */
    uint32_t is_row;
} Hole;

struct Pattern {
    const char *fixed; /* the text without the holes */
    const Hole *holes;
    uint32_t length, hole_count;
};

const Pattern *pattern_copy(const Pattern *pattern, Arena *arena);
/* For a GHashTable. */
guint pattern_hash(gconstpointer pattern);
gboolean pattern_equal(gconstpointer a, gconstpointer b);

/* Whether the pattern, in the cell of this row and column, reads as this text. */
bool pattern_matches(const Pattern *pattern, const char *text, size_t length, int32_t row,
                     int32_t column);
void pattern_append(GString *out, const Pattern *pattern, Address at);

#endif
