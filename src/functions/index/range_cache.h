/* What was worked out for the last few large ranges in the same columns. Unlike a memo for each
 * range, it takes no more room as a window slides down a column. */
#ifndef CELLSOLVE_FUNCTIONS_INDEX_RANGE_CACHE_H
#define CELLSOLVE_FUNCTIONS_INDEX_RANGE_CACHE_H

#include "base/value/host.h"

typedef enum CacheUse {
    CACHE_SPREAD,
    CACHE_PAIRED_SPREAD,
    CACHE_REGRESSION,
    CACHE_SMOOTHING
} CacheUse;

/* Whether the value is one large range that depends on no Solver variable. */
bool range_worth_caching(Host *host, Value argument);

typedef struct CacheEntry {
    void *data; /* NULL at first; the workbook frees it with g_free */
} CacheEntry;

/* The entry for one or two arguments and the options they are read with, valid until the next call.
 * NULL unless they are large ranges on one sheet that depend on no Solver variable. */
CacheEntry *range_cache_find(Host *host, CacheUse use, unsigned options, const Value *arguments,
                             int32_t count);

/* Like Host.memo, for what is worked out from several areas: it is all zeros again once a cell in
 * the range_extent of any of them has been changed. Areas with the same extents share it. */
void *ranges_memo(Host *host, const MemoKind *kind, unsigned variant, const Area *areas,
                  int32_t count);

#endif
