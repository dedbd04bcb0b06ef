/* Indexes of ranges, kept by the workbook and shared by all look-ups and conditional sums. */
#ifndef CELLSOLVE_FUNCTIONS_INDEX_RANGE_INDEX_H
#define CELLSOLVE_FUNCTIONS_INDEX_RANGE_INDEX_H

#include "base/value/host.h"
#include "functions/index/key_index.h"

/* Fewer cells than this are quicker to read than to index. */
enum { FEWEST_INDEXED = 32 };

/* The range's cells, in reading order, have the places from `first` up to but without `end`. The
 * index may hold more than the range. */
typedef struct RangeIndex {
    KeyIndex *keys; /* NULL if the range isn't indexed: read it instead */
    int32_t first, end;
} RangeIndex;

/* A range is indexed on its second use, so that a single use costs no more than reading it. Ranges
 * that grow or slide down the same columns extend one index. */
RangeIndex range_index(Host *host, Area area);
/* As key_index_like, within the range. Without an index, `at` is NULL. */
Places range_index_like(RangeIndex index, const Text *pattern);

static inline bool range_runs_across(Area area) {
    return area_rows(area) == 1 && area_columns(area) > 1;
}

/* The area under which memos about all ranges like this one are filed. */
Area range_extent(Area area);

#endif
