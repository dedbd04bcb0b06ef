/* A range or array seen as a list of its rows or of its columns, to pick, sort and compare. */
#ifndef CELLSOLVE_FUNCTIONS_LINES_H
#define CELLSOLVE_FUNCTIONS_LINES_H

#include "base/system/limits.h"
#include "base/system/memory.h"
#include "functions/grid.h"

typedef struct Lines {
    Grid grid;
    bool across; /* the lines are columns */
    int32_t count, width;
    int32_t distinct; /* the last of these many lines stands for all that follow */
} Lines;

Lines lines_of(Host *host, Value value, bool across);
Lines lines_in(Grid grid, bool across);

static inline Value lines_at(const Lines *lines, int32_t line, int32_t field) {
    return lines->across ? grid_at(&lines->grid, field, line) : grid_at(&lines->grid, line, field);
}

/* Whether they hold more than an array may, or there isn't memory to sort them. */
static inline bool lines_too_many(const Lines *lines) {
    enum { BYTES_PER_LINE = 56 };
    return (int64_t)lines->grid.used_rows * lines->grid.columns > LIMIT_ARRAY_CELLS ||
           !memory_need_scratch((size_t)lines->distinct * BYTES_PER_LINE);
}

/* An array of `total` lines: the `listed` ones, and then the last of those again and again, which
 * only rows can be. #CALC! if there are none. */
Value lines_pick(Arena *arena, const Lines *lines, const int32_t *picks, int32_t listed,
                 int32_t total);

typedef struct SortKey {
    const Lines *lines;
    int32_t field;
    int direction; /* 1 or -1 */
} SortKey;

/* Sorts the numbers of lines. Equal lines keep their order. */
void lines_sort(int32_t *picks, int32_t count, const SortKey *keys, int32_t key_count);

#endif
