#include "functions/index/key_index.h"

#include "base/system/lower_bound.h"
#include "base/system/memory.h"
#include "base/text/region.h"
#include "base/text/typed_input.h"
#include "functions/index/pattern_index.h"
#include "functions/keys.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_SLOT_COUNT = 64 };

typedef struct KeyGroup {
    Value key;
    uint32_t hash;
    PlaceList list;
} KeyGroup;

typedef struct Order {
    GArray *items; /* PlacedKey */
    int32_t sorted, last_place;
    int64_t unsorted_steps;
} Order;

struct KeyIndex {
    GArray *groups;
    uint32_t *slots; /* open addressing: a group's index + 1, or 0 */
    uint32_t slot_count;
    Order numbers, texts;
    PatternIndex *patterns; /* NULL until one is sought */
    Arena arena;
    size_t added;
    bool is_strict;
    Conventions conventions;
    unsigned aspects; /* of the region, by which its texts were grouped */
};

KeyIndex *key_index_new(Conventions conventions) {
    KeyIndex *index = g_new(KeyIndex, 1);
    *index = (KeyIndex){.groups = g_array_new(FALSE, FALSE, sizeof(KeyGroup)),
                        .slots = g_new0(uint32_t, FIRST_SLOT_COUNT),
                        .slot_count = FIRST_SLOT_COUNT,
                        .numbers.items = g_array_new(FALSE, FALSE, sizeof(PlacedKey)),
                        .texts.items = g_array_new(FALSE, FALSE, sizeof(PlacedKey)),
                        .conventions = conventions};
    return index;
}

KeyIndex *key_index_new_strict(void) {
    KeyIndex *index = key_index_new(DEFAULT_CONVENTIONS);
    index->is_strict = true;
    return index;
}

void key_index_free(KeyIndex *index) {
    if (index) {
        g_array_unref(index->groups);
        g_array_unref(index->numbers.items);
        g_array_unref(index->texts.items);
        pattern_index_free(index->patterns);
        g_free(index->slots);
        arena_clear(&index->arena);
        g_free(index);
    }
}

static Order *order_of(KeyIndex *index, ValueKind kind) {
    return kind == VALUE_NUMBER ? &index->numbers : &index->texts;
}

static KeyGroup *group_at(const KeyIndex *index, uint32_t slot_value) {
    return &g_array_index(index->groups, KeyGroup, slot_value - 1);
}

/* The slot that holds the group's key, or the free one where it belongs. */
static uint32_t *find_slot(const KeyIndex *index, const KeyGroup *wanted) {
    for (uint32_t probe = wanted->hash;; probe++) {
        uint32_t *slot = &index->slots[probe & (index->slot_count - 1)];
        if (*slot == 0 || (group_at(index, *slot)->hash == wanted->hash &&
                           value_same_key(group_at(index, *slot)->key, wanted->key))) {
            return slot;
        }
    }
}

/* As find_slot, and sets the group's key. A text that is already a key needn't be read again. */
static uint32_t *slot_for(const KeyIndex *index, Value key, KeyGroup *group) {
    *group = (KeyGroup){.key = key, .hash = value_hash(key)};
    uint32_t *slot = find_slot(index, group);
    double number = 0;
    if (*slot || key.kind != VALUE_TEXT || index->is_strict ||
        !typed_number(key.text->bytes, key.text->length, index->conventions, &number)) {
        return slot;
    }
    return slot_for(index, value_number(number), group);
}

static void grow_slots(KeyIndex *index) {
    g_free(index->slots);
    index->slot_count *= 4;
    index->slots = g_new0(uint32_t, index->slot_count);
    for (uint32_t number = 1; number <= index->groups->len; number++) {
        *find_slot(index, group_at(index, number)) = number;
    }
}

void place_list_add(PlaceList *list, int32_t place, Arena *arena) {
    if (list->count == 0) {
        *list = (PlaceList){1, .only = place};
        return;
    }
    if (place_list_places(list).at[list->count - 1] == place) {
        return;
    }
    if ((list->count & (list->count - 1)) == 0) {
        int32_t *places = ARENA_NEW(arena, int32_t, 2 * (size_t)list->count);
        memcpy(places, place_list_places(list).at, sizeof *places * (size_t)list->count);
        list->places = places;
    }
    list->places[list->count++] = place;
}

/* A new group has no places. */
static KeyGroup *group_of(KeyIndex *index, Value scalar) {
    const bool is_text = scalar.kind == VALUE_TEXT;
    const unsigned earlier = is_text ? region_exchange_consulted(0) : 0;
    KeyGroup group;
    uint32_t *slot = slot_for(index, scalar, &group);
    if (is_text) {
        index->aspects |= region_exchange_consulted(earlier);
    }
    if (*slot) {
        return group_at(index, *slot);
    }
    g_array_append_val(index->groups, group);
    *slot = index->groups->len;
    if (index->groups->len > index->slot_count / 2) {
        grow_slots(index);
    }
    return group_at(index, index->groups->len);
}

void key_index_add(KeyIndex *index, Value scalar, int32_t place) {
    enum { BYTES_PER_KEY = 48 };
    if (memory_is_short()) {
        return; /* the index is dropped before it is trusted again */
    }
    memory_need_growth(++index->added, BYTES_PER_KEY, "an index");
    if (scalar.kind == VALUE_NUMBER || scalar.kind == VALUE_TEXT) {
        const PlacedKey item = {scalar, place};
        g_array_append_val(order_of(index, scalar.kind)->items, item);
        order_of(index, scalar.kind)->last_place = place;
    }
    if (scalar.kind == VALUE_TEXT && index->patterns) {
        pattern_index_add(index->patterns, scalar.text, place);
    }
    place_list_add(&group_of(index, scalar)->list, place, &index->arena);
}

int32_t key_index_number(KeyIndex *index, Value scalar) {
    PlaceList *list = &group_of(index, scalar)->list;
    if (list->count == 0) {
        place_list_add(list, (int32_t)index->groups->len - 1, &index->arena);
    }
    return list->only;
}

Places key_index_find(const KeyIndex *index, Value key) {
    if (index->aspects && key.kind == VALUE_NUMBER) {
        region_consult(index->conventions, index->aspects);
    }
    KeyGroup group;
    const uint32_t *slot = slot_for(index, key, &group);
    return *slot ? place_list_places(&group_at(index, *slot)->list)
                 : (Places){(const int32_t *)slot, 0};
}

static int compare_places(const void *left, const void *right) {
    return ((const PlacedKey *)left)->place - ((const PlacedKey *)right)->place;
}

Places key_index_like(KeyIndex *index, const Text *pattern) {
    if (!index->patterns) {
        g_autoptr(GArray) texts = g_array_copy(index->texts.items);
        if (index->texts.sorted) {
            g_array_sort(texts, compare_places);
        }
        index->patterns = pattern_index_new();
        for (guint i = 0; i < texts->len; i++) {
            const PlacedKey *item = &g_array_index(texts, PlacedKey, i);
            pattern_index_add(index->patterns, item->value.text, item->place);
        }
    }
    return pattern_index_find(index->patterns, pattern);
}

static int32_t places_before(Places places, int32_t place) {
    size_t count = 0;
    LOWER_BOUND(count, places.count, i, places.at[i] < place);
    return (int32_t)count;
}

Places places_within(Places places, int32_t first, int32_t end) {
    const int32_t skipped = places_before(places, first);
    return (Places){places.at + skipped, places_before(places, end) - skipped};
}

int placed_keys_compare(const void *left, const void *right) {
    return value_key_order(((const PlacedKey *)left)->value, ((const PlacedKey *)right)->value);
}

/* Sorts the newer items, and merges them in from the back. */
static void sort_in(PlacedKey *items, int32_t sorted, int32_t count) {
    int32_t waiting = count - sorted;
    g_autofree PlacedKey *newer = g_memdup2(items + sorted, sizeof *items * (size_t)waiting);
    qsort(newer, (size_t)waiting, sizeof *newer, placed_keys_compare);
    while (waiting > 0) {
        const bool older =
            sorted > 0 && placed_keys_compare(&items[sorted - 1], &newer[waiting - 1]) > 0;
        items[--count] = older ? items[--sorted] : newer[--waiting];
    }
}

SortedKeys key_index_sorted(KeyIndex *index, ValueKind kind) {
    Order *order = order_of(index, kind);
    PlacedKey *items = (PlacedKey *)(void *)order->items->data;
    const int32_t count = (int32_t)order->items->len;
    order->unsorted_steps += count - order->sorted;
    if (count > order->sorted && order->unsorted_steps >= count &&
        memory_need_scratch(2 * (size_t)(count - order->sorted) * sizeof *items)) {
        sort_in(items, order->sorted, count);
        order->sorted = count;
        order->unsorted_steps = 0;
    }
    return (SortedKeys){items, order->sorted, count, order->last_place};
}

int32_t sorted_keys_below(const SortedKeys *sorted_keys, Value key, bool inclusive) {
    size_t count = 0;
    LOWER_BOUND(count, sorted_keys->sorted, i,
                value_key_order(sorted_keys->items[i].value, key) < inclusive);
    return (int32_t)count;
}
