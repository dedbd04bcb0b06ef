/* Where each value stands in a sequence that may grow, and its numbers and texts in order. */
#ifndef CELLSOLVE_FUNCTIONS_INDEX_KEY_INDEX_H
#define CELLSOLVE_FUNCTIONS_INDEX_KEY_INDEX_H

#include "base/value/value.h"

typedef struct KeyIndex KeyIndex;

/* Ascending. Valid until the index next grows. */
typedef struct Places {
    const int32_t *at;
    int32_t count;
} Places;

/* Places that are added to. All zeros is an empty list. */
typedef struct PlaceList {
    int32_t count;
    union {
        int32_t only;    /* most lists have one place */
        int32_t *places; /* has room up to the next power of two */
    };
} PlaceList;

static inline Places place_list_places(const PlaceList *list) {
    return (Places){list->count <= 1 ? &list->only : list->places, list->count};
}

/* A place that is added twice running is listed once. */
void place_list_add(PlaceList *list, int32_t place, Arena *arena);

typedef struct PlacedKey {
    Value value;
    int32_t place;
} PlacedKey;

/* Orders PlacedKeys by value, for qsort. */
int placed_keys_compare(const void *left, const void *right);

/* The first `sorted` items ascend. The rest were added since, and are sorted in only when callers
 * have spent as long stepping through them as that would take. */
typedef struct SortedKeys {
    const PlacedKey *items;
    int32_t sorted, count;
    int32_t last_place; /* no item lies beyond it */
} SortedKeys;

KeyIndex *key_index_new(Conventions conventions);
/* One that keeps every text apart from the numbers. */
KeyIndex *key_index_new_strict(void);
void key_index_free(KeyIndex *index);
/* Places must ascend from call to call, but may repeat if only key_index_find is asked. A text must
 * outlive the index. */
void key_index_add(KeyIndex *index, Value scalar, int32_t place);

/* Adds a key unless it is there, at the next free place, and returns its place. For an index that
 * only numbers its keys. */
int32_t key_index_number(KeyIndex *index, Value scalar);

/* Letter case is ignored, and text that reads as a number is filed with that number, so callers
 * check what they are given. */
Places key_index_find(const KeyIndex *index, Value key);
/* The texts that match a wildcard pattern, and others, which become few once the index has been
 * asked often enough. Valid until it is next asked. */
Places key_index_like(KeyIndex *index, const Text *pattern);
/* Those from `first` up to but without `end`. */
Places places_within(Places places, int32_t first, int32_t end);

/* Of the numbers or of the texts. */
SortedKeys key_index_sorted(KeyIndex *index, ValueKind kind);
/* How many of the sorted items are below the key or, if `inclusive`, not above it. */
int32_t sorted_keys_below(const SortedKeys *sorted_keys, Value key, bool inclusive);

#endif
