#include "functions/index/range_index.h"

#include "base/system/limits.h"
#include "functions/grid.h"

/* Tables that lie one below the other get a segment each. */
enum { MOST_SEGMENTS = 8 };

/* Rows from `start` up to but without `end`; or, along a single row, columns. */
typedef struct Segment {
    int32_t start, end;
    KeyIndex *keys;
} Segment;

typedef struct SegmentSet {
    Segment segments[MOST_SEGMENTS];
    int32_t next_replaced;
    int32_t misses; /* uses that no segment served, since the last one was made */
} SegmentSet;

static void segments_clear(void *memo) {
    SegmentSet *set = memo;
    for (size_t i = 0; i < MOST_SEGMENTS; i++) {
        key_index_free(set->segments[i].keys);
    }
}

static const MemoKind SEGMENT_SET = {sizeof(SegmentSet), segments_clear};

Area range_extent(Area area) {
    return range_runs_across(area) ? (Area){area.sheet, area.top, 0, area.top, LIMIT_COLUMNS - 1}
                                   : (Area){area.sheet, 0, area.left, LIMIT_ROWS - 1, area.right};
}

static int32_t place_of(const Segment *segment, Area area, Address at) {
    return range_runs_across(area)
               ? at.column - segment->start
               : (at.row - segment->start) * area_columns(area) + at.column - area.left;
}

static Segment *find_segment(SegmentSet *set, int32_t start) {
    Segment *longest = NULL;
    for (size_t i = 0; i < MOST_SEGMENTS; i++) {
        Segment *segment = &set->segments[i];
        if (segment->keys && segment->start <= start && start <= segment->end &&
            (!longest || segment->end > longest->end)) {
            longest = segment;
        }
    }
    return longest;
}

/* Once segments are being pushed out, they are made more reluctantly. */
static Segment *make_segment(SegmentSet *set, int32_t start, Conventions conventions) {
    Segment *segment = &set->segments[set->next_replaced];
    if (set->misses++ < (segment->keys ? FEWEST_INDEXED : 1)) {
        return NULL;
    }
    set->misses = 0;
    set->next_replaced = (set->next_replaced + 1) % MOST_SEGMENTS;
    key_index_free(segment->keys);
    *segment = (Segment){start, start, key_index_new(conventions)};
    return segment;
}

static bool extend_segment(Host *host, Segment *segment, Area area, int32_t end) {
    Area added = area;
    if (range_runs_across(area)) {
        added.left = segment->end;
    } else {
        added.top = segment->end;
    }
    if (!host->methods->ready(host, added)) {
        return false;
    }
    Scan scan = scan_of(host, value_area(host->arena, added));
    for (const Value *item; (item = scan_next(&scan));) {
        key_index_add(segment->keys, *item, place_of(segment, area, scan.walk.at));
    }
    segment->end = end;
    return true;
}

RangeIndex range_index(Host *host, Area area) {
    const int64_t size = (int64_t)area_rows(area) * area_columns(area);
    if (size < FEWEST_INDEXED || (int64_t)(area.bottom + 1) * area_columns(area) > INT32_MAX) {
        return (RangeIndex){0};
    }
    const bool across = range_runs_across(area);
    const int32_t start = across ? area.left : area.top;
    const int32_t end = (across ? area.right : area.bottom) + 1;
    SegmentSet *set = host->methods->memo(host, &SEGMENT_SET, 0, range_extent(area));
    Segment *segment = find_segment(set, start);
    if (!segment) {
        segment = make_segment(set, start, host->conventions);
    }
    if (!segment || (segment->end < end && !extend_segment(host, segment, area, end))) {
        return (RangeIndex){0};
    }
    const int32_t first = place_of(segment, area, area_corner(area));
    return (RangeIndex){segment->keys, first, first + (int32_t)size};
}

Places range_index_like(RangeIndex index, const Text *pattern) {
    return index.keys ? places_within(key_index_like(index.keys, pattern), index.first, index.end)
                      : (Places){0};
}
