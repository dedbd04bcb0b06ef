#include "functions/index/seek.h"

#include "base/system/lower_bound.h"
#include "base/value/wildcard.h"
#include "functions/bisection.h"
#include "functions/call.h"
#include "functions/index/range_index.h"
#include "functions/keys.h"

#include <float.h>

LookupVector lookup_vector_of(const Call *call, Value table, bool across) {
    if (table.kind == VALUE_REFERENCE && table.reference->count == 1) {
        Area area = table.reference->areas[0];
        if (across) {
            area.bottom = area.top;
        } else {
            area.right = area.left;
        }
        table = value_area(call_arena(call), area);
    }
    const Grid grid = grid_of(call->host, table);
    const int32_t count = across ? grid.columns : grid.rows;
    int32_t used = across ? count : grid.used_rows;
    if (across && grid.is_range && count > FEWEST_INDEXED) {
        used = MAX(0, area_columns(call->host->methods->clip(call->host, grid.area)));
    }
    return (LookupVector){call, table.kind == VALUE_ARRAY ? table.array : NULL, grid, across, count,
                          used};
}

/* How many items a search must look at: one stands for all those that are alike. */
static int32_t distinct_count(const LookupVector *line) {
    return MIN(line->used + 1, line->count);
}

/* Of an array's first column and its first row. */
typedef struct ArrayIndexes {
    KeyIndex *keys[2];
    int64_t uses;
} ArrayIndexes;

static void array_indexes_clear(void *memo) {
    ArrayIndexes *indexes = memo;
    key_index_free(indexes->keys[false]);
    key_index_free(indexes->keys[true]);
}

static const MemoKind ARRAY_INDEXES = {sizeof(ArrayIndexes), array_indexes_clear};

static RangeIndex array_index(const LookupVector *line) {
    Host *host = line->call->host;
    ArrayIndexes *indexes = host->methods->array_memo(host, &ARRAY_INDEXES, line->array);
    if (!indexes || indexes->uses++ == 0) {
        return (RangeIndex){0};
    }
    KeyIndex **keys = &indexes->keys[line->across];
    if (!*keys) {
        *keys = key_index_new(host->conventions);
        for (int32_t position = 0; position < distinct_count(line); position++) {
            key_index_add(*keys, vector_item(line, position), position);
        }
        /* Of the items that are alike, the last is where a search from the end stops. */
        if (distinct_count(line) < line->count) {
            key_index_add(*keys, vector_item(line, line->count - 1), line->count - 1);
        }
    }
    return (RangeIndex){*keys, 0, line->count};
}

static RangeIndex line_index(const LookupVector *line) {
    if (line->used < FEWEST_INDEXED) {
        return (RangeIndex){0};
    }
    return line->array ? array_index(line) : range_index(line->call->host, line->grid.area);
}

static int32_t position_at_step(const LookupVector *line, int32_t step, bool backwards) {
    if (!backwards) {
        return step;
    }
    return (step == 0 ? line->count : distinct_count(line) - step) - 1;
}

int32_t seek_passing(const LookupVector *line, bool (*passes)(Value item, const void *data),
                     const void *data, bool backwards) {
    for (int32_t step = 0; step < distinct_count(line); step++) {
        const int32_t position = position_at_step(line, step, backwards);
        if (passes(vector_item(line, position), data)) {
            return position;
        }
    }
    return NOT_FOUND;
}

static bool is_key(Value item, const void *key) {
    return value_same_key(item, *(const Value *)key);
}

/* As seek_passing, among the places of an index in which the line begins at `first`. */
static int32_t seek_among(const LookupVector *line, Places places, int32_t first,
                          bool (*passes)(Value item, const void *data), const void *data,
                          bool backwards) {
    for (int32_t i = 0; i < places.count; i++) {
        const int32_t position = places.at[backwards ? places.count - 1 - i : i] - first;
        if (passes(vector_item(line, position), data)) {
            return position;
        }
    }
    return NOT_FOUND;
}

static int32_t find_equal(const LookupVector *line, RangeIndex index, Value key, bool backwards) {
    if (!index.keys || key.kind == VALUE_BLANK) {
        return seek_passing(line, is_key, &key, backwards);
    }
    const Places places = places_within(key_index_find(index.keys, key), index.first, index.end);
    return seek_among(line, places, index.first, is_key, &key, backwards);
}

int32_t seek_equal(const LookupVector *line, Value key, bool backwards) {
    return find_equal(line, line_index(line), key, backwards);
}

static bool fits_pattern(Value item, const void *pattern) {
    return item.kind == VALUE_TEXT && wildcard_matches(pattern, item.text);
}

int32_t seek_pattern(const LookupVector *line, Value key, bool backwards) {
    if (key.kind != VALUE_TEXT || !wildcard_present(key.text)) {
        return seek_equal(line, key, backwards);
    }
    const RangeIndex index = line_index(line);
    if (!index.keys) {
        return seek_passing(line, fits_pattern, key.text, backwards);
    }
    return seek_among(line, range_index_like(index, key.text), index.first, fits_pattern, key.text,
                      backwards);
}

/* Keeps in `best` the nearest item so far that is on the wanted side of the key, or equals it. */
static void consider(Value item, Value key, int side, Value *best) {
    if (item.kind != VALUE_BLANK && item.kind != VALUE_ERROR &&
        side * value_key_order(item, key) >= 0 &&
        (best->kind == VALUE_BLANK || side * value_key_order(item, *best) < 0)) {
        *best = item;
    }
}

static bool index_holds(RangeIndex index, PlacedKey item) {
    return item.place >= index.first && item.place < index.end;
}

static Value nearest_of_kind(RangeIndex index, Value key, int side) {
    const SortedKeys sorted_keys = key_index_sorted(index.keys, key.kind);
    Value best = value_blank();
    int32_t rank = sorted_keys_below(&sorted_keys, key, side < 0) - (side < 0);
    for (; rank >= 0 && rank < sorted_keys.sorted && best.kind == VALUE_BLANK; rank += side) {
        if (index_holds(index, sorted_keys.items[rank])) {
            best = sorted_keys.items[rank].value;
        }
    }
    for (rank = sorted_keys.sorted; rank < sorted_keys.count; rank++) {
        if (index_holds(index, sorted_keys.items[rank])) {
            consider(sorted_keys.items[rank].value, key, side, &best);
        }
    }
    return best;
}

/* Past the last of the key's kind come other kinds: numbers, texts, FALSE and TRUE, in that order.
 */
static Value nearest_indexed(const LookupVector *line, RangeIndex index, Value key, int side) {
    Value best = nearest_of_kind(index, key, side);
    if (best.kind == VALUE_BLANK && key.kind == (side > 0 ? VALUE_NUMBER : VALUE_TEXT)) {
        best = nearest_of_kind(index, side > 0 ? value_text(text_empty()) : value_number(DBL_MAX),
                               side);
    }
    for (int truth = 0; side > 0 && truth < 2 && best.kind == VALUE_BLANK; truth++) {
        if (find_equal(line, index, value_boolean(truth), false) != NOT_FOUND) {
            best = value_boolean(truth);
        }
    }
    return best;
}

int32_t seek_nearest(const LookupVector *line, Value key, int side, bool backwards) {
    const RangeIndex index = line_index(line);
    const int32_t equal = find_equal(line, index, key, backwards);
    if (equal != NOT_FOUND) {
        return equal;
    }
    const bool ranked = index.keys && (key.kind == VALUE_NUMBER || key.kind == VALUE_TEXT);
    Value best = ranked ? nearest_indexed(line, index, key, side) : value_blank();
    for (int32_t position = 0; !ranked && position < distinct_count(line); position++) {
        consider(vector_item(line, position), key, side, &best);
    }
    return best.kind == VALUE_BLANK ? NOT_FOUND : find_equal(line, index, best, backwards);
}

/* The first item of a kind from `position` to `last`. */
static int32_t next_of_kind(const void *vector, ValueKind kind, int32_t position, int32_t last) {
    const LookupVector *line = vector;
    for (last = MIN(last, MAX(position, line->used)); position <= last; position++) {
        if (vector_item(line, position).kind == kind) {
            return position;
        }
    }
    return NOT_FOUND;
}

static Value item_of_vector(const void *line, int32_t position) {
    return vector_item(line, position);
}

int32_t seek_ascending(const LookupVector *line, Value key) {
    return bisect_ascending((BisectedLine){line, line->count, item_of_vector, next_of_kind}, key);
}

/* Excel reads from the top until an item isn't above the key. Bisecting after a look at the first
 * item stops at the same one in a line that is sorted either way. */
int32_t seek_descending(const LookupVector *line, Value key) {
    int32_t above = NOT_FOUND;
    int32_t equal = NOT_FOUND;
    int32_t low = 0;
    int32_t high = line->count - 1;
    for (int32_t middle = 0; low <= high; middle = (low + high) / 2) {
        const int32_t probe = next_of_kind(line, key.kind, middle, high);
        const int order = probe == NOT_FOUND ? -1 : value_key_order(vector_item(line, probe), key);
        if (order > 0) {
            above = probe;
            low = probe + 1;
        } else {
            equal = order == 0 ? probe : equal;
            high = middle - 1;
        }
    }
    return equal == NOT_FOUND ? above : equal;
}

int32_t seek_bisecting(const LookupVector *line, Value key, int direction, int side) {
    /* Counts the items that come before the key when the line is read in ascending order. */
    const int32_t last = line->count - 1;
    size_t before = 0;
    LOWER_BOUND(before, line->count, i,
                value_key_order(vector_item(line, direction > 0 ? (int32_t)i : last - (int32_t)i),
                                key) < 0);
    const int32_t low = (int32_t)before;
    const int32_t next = direction > 0 ? low : last - low;
    if (low <= last && (side > 0 || value_same_key(vector_item(line, next), key))) {
        return next;
    }
    return side < 0 && low > 0 ? next - direction : NOT_FOUND;
}
