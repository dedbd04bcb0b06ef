#include "diff/line_map.h"

#include "base/system/lower_bound.h"

LineMap line_map_new(int32_t filled_older, int32_t filled_newer) {
    return (LineMap){
        {g_array_new(FALSE, FALSE, sizeof(LineGap)), g_array_new(FALSE, FALSE, sizeof(LineGap))},
        {filled_older, filled_newer}};
}

void line_map_clear(LineMap *map) {
    g_clear_pointer(&map->gaps[OLDER], g_array_unref);
    g_clear_pointer(&map->gaps[NEWER], g_array_unref);
}

/* The lone lines in the first `count` gaps. */
static int32_t lone_in(const GArray *gaps, size_t count) {
    const LineGap *last = count ? &g_array_index(gaps, LineGap, count - 1) : NULL;
    return last ? last->lone_before + last->count : 0;
}

void line_map_add_gap(LineMap *map, Version version, int32_t first, int32_t count) {
    GArray *gaps = map->gaps[version];
    LineGap *last = gaps->len ? &g_array_index(gaps, LineGap, gaps->len - 1) : NULL;
    if (last && last->first + last->count == first) {
        last->count += count;
    } else if (count > 0) {
        const LineGap gap = {first, count, lone_in(gaps, gaps->len)};
        g_array_append_val(gaps, gap);
    }
}

int32_t line_map_lone_count(const LineMap *map) {
    return lone_in(map->gaps[OLDER], map->gaps[OLDER]->len) +
           lone_in(map->gaps[NEWER], map->gaps[NEWER]->len);
}

int32_t line_map_rank(const LineMap *map, Version version, int32_t line) {
    const GArray *gaps = map->gaps[version];
    size_t begun = 0;
    LOWER_BOUND(begun, gaps->len, i, g_array_index(gaps, LineGap, i).first < line);
    if (!begun) {
        return line;
    }
    const LineGap *gap = &g_array_index(gaps, LineGap, begun - 1);
    return line - gap->lone_before - MIN(gap->count, line - gap->first);
}

int32_t line_map_next_lone(const LineMap *map, Version version, int32_t line) {
    const LineGap *gaps = (const LineGap *)map->gaps[version]->data;
    size_t passed = 0;
    LOWER_BOUND(passed, map->gaps[version]->len, i, gaps[i].first + gaps[i].count <= line);
    return passed < map->gaps[version]->len ? MAX(gaps[passed].first, line) : INT32_MAX;
}

bool line_map_is_lone(const LineMap *map, Version version, int32_t line) {
    return line_map_next_lone(map, version, line) == line;
}

static int32_t rank_of_gap(const GArray *gaps, size_t index) {
    const LineGap *gap = &g_array_index(gaps, LineGap, index);
    return gap->first - gap->lone_before;
}

int32_t line_map_line(const LineMap *map, Version version, int32_t rank) {
    const GArray *gaps = map->gaps[version];
    size_t passed = 0;
    LOWER_BOUND(passed, gaps->len, i, rank_of_gap(gaps, i) <= rank);
    return rank + lone_in(gaps, passed);
}

int32_t line_map_pair_count(const LineMap *map) {
    const int32_t older = line_map_rank(map, OLDER, map->filled[OLDER]);
    const int32_t newer = line_map_rank(map, NEWER, map->filled[NEWER]);
    return MAX(older, newer);
}

int32_t line_map_common_end(const LineMap *map, Version version) {
    const int32_t older = line_map_rank(map, OLDER, map->filled[OLDER]);
    const int32_t newer = line_map_rank(map, NEWER, map->filled[NEWER]);
    return line_map_line(map, version, MIN(older, newer) - 1) + 1;
}
