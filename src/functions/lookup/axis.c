#include "functions/lookup/axis.h"

#include "functions/keys.h"

/* How many of their first keys the record of this rank and the one before it share. */
static int32_t shared_keys(const PivotAxis *axis, int32_t rank) {
    int32_t shared = 0;
    while (shared < axis->keys.width &&
           value_same_key(lines_at(&axis->keys, axis->records[rank - 1], shared),
                          lines_at(&axis->keys, axis->records[rank], shared))) {
        shared++;
    }
    return shared;
}

static Ranks group_from(const PivotAxis *axis, int32_t first, int32_t depth) {
    int32_t end = first + 1;
    while (end < axis->count && shared_keys(axis, end) >= depth) {
        end++;
    }
    return (Ranks){first, end};
}

static void sort_records(PivotAxis *axis, const SortKey *keys, int32_t key_count) {
    if (key_count > 0) {
        lines_sort(axis->records, axis->count, keys, key_count);
    }
    for (int32_t rank = 0; rank < axis->count; rank++) {
        axis->ranks[axis->records[rank]] = rank;
    }
}

/* For a value column, gives each record the summary of its group at this depth. */
static SortKey sort_key(Arena *arena, const PivotAxis *axis, const AxisOrder *order, int32_t column,
                        int32_t depth) {
    const int direction = column < 0 ? -1 : 1;
    const int32_t field = ABS(column) - 1;
    if (field < axis->keys.width) {
        return (SortKey){&axis->keys, field, direction};
    }
    Array *summaries = array_new(arena, axis->keys.count, 1);
    if (!summaries) { /* memory is short, so any order will do */
        return (SortKey){&axis->keys, 0, direction};
    }
    for (Ranks group = {0, 0}; group.end < axis->count;) {
        group = group_from(axis, group.end, depth);
        const Value summary = order->summary(axis, group, field - axis->keys.width, order->data);
        for (int32_t rank = group.first; rank < group.end; rank++) {
            summaries->cells[axis->records[rank]] = summary;
        }
    }
    const Lines lines = lines_of(axis->keys.grid.host, value_array(summaries), false);
    return (SortKey){arena_copy(arena, &lines, sizeof lines), 0, direction};
}

/* A level is sorted by its own key if that is listed, else by the first value column that is. */
static int32_t column_for_level(const PivotAxis *axis, const AxisOrder *order, int32_t level) {
    int32_t column = level + 1;
    for (int32_t i = order->count - 1; i >= 0; i--) {
        if (ABS(order->columns[i]) == level + 1) {
            return order->columns[i];
        }
        column = ABS(order->columns[i]) > axis->keys.width ? order->columns[i] : column;
    }
    return column;
}

PivotAxis axis_sorted(Arena *arena, Lines keys, const GArray *records, const AxisOrder *order) {
    PivotAxis axis = {.keys = keys,
                      .count = (int32_t)records->len,
                      .records = arena_copy(arena, records->data, sizeof(int32_t) * records->len),
                      .ranks = ARENA_NEW(arena, int32_t, keys.count)};
    SortKey *sorting = ARENA_NEW(arena, SortKey, 2 * keys.width + order->count);
    for (int32_t level = 0; level < keys.width; level++) {
        sorting[level] = (SortKey){&axis.keys, level, 1};
    }
    sort_records(&axis, sorting, keys.width);
    int32_t count = 0;
    for (int32_t i = 0; order->flat && i < order->count; i++) {
        sorting[count++] = sort_key(arena, &axis, order, order->columns[i], keys.width);
    }
    for (int32_t level = 0; !order->flat && order->count > 0 && level < keys.width; level++) {
        sorting[count++] =
            sort_key(arena, &axis, order, column_for_level(&axis, order, level), level + 1);
        sorting[count++] = (SortKey){&axis.keys, level, 1};
    }
    sort_records(&axis, sorting, count);
    return axis;
}

static void add_bands(const PivotAxis *axis, Band band, int32_t total_depth, GArray *bands) {
    const bool is_leaf = band.depth == axis->keys.width;
    const bool shown = is_leaf || band.depth < ABS(total_depth);
    if (shown && total_depth < 0) {
        g_array_append_val(bands, band);
    }
    for (Ranks group = {0, band.ranks.first}; !is_leaf && group.end < band.ranks.end;) {
        group = group_from(axis, group.end, band.depth + 1);
        add_bands(axis, (Band){group, band.ranks, band.depth + 1}, total_depth, bands);
    }
    if (shown && total_depth >= 0) {
        g_array_append_val(bands, band);
    }
}

void axis_cut(Arena *arena, PivotAxis *axis, int32_t total_depth) {
    g_autoptr(GArray) bands = g_array_new(FALSE, FALSE, sizeof(Band));
    const Ranks all = {0, axis->count};
    add_bands(axis, (Band){all, all, 0}, total_depth, bands);
    axis->bands = arena_copy(arena, bands->data, sizeof(Band) * bands->len);
    axis->band_count = (int32_t)bands->len;
}
