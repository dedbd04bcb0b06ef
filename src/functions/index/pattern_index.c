/* A stencil picks characters at fixed distances from one another, as "ab?d" does with the first,
 * the second and the fourth. A table files each text under the hash of what its stencil picks at
 * every position. Tables are made for the stencils of the patterns that have cost the most. */
#include "functions/index/pattern_index.h"

#include "base/system/memory.h"
#include "base/value/characters.h"

#include <string.h>

enum {
    STENCIL_WIDTH = 16,
    MOST_TABLES = 8,
    MOST_ENTRIES = 1 << 24, /* in all the tables */
    BYTES_PER_ENTRY = 20,
    ENTRIES_PER_BUCKET = 4, /* in a new table; it is dropped at twice as many */
    FEW_TEXTS = 4,
    CHARACTERS_PER_MATCH = 4, /* can be filed in the time that it takes to match a text */
};

/* These stand among the folded characters. */
enum { TEXT_EDGE = 0x110000, ANY_CHARACTER, ANY_RUN };

typedef struct StencilTable {
    uint32_t stencil; /* a bit for each character that is picked; the lowest is set */
    uint32_t bucket_count;
    PlaceList *buckets;
    Arena arena;
} StencilTable;

struct PatternIndex {
    GArray *places;
    GPtrArray *texts;
    int64_t characters;
    int64_t spent; /* texts given out since a table was last thought of */
    int32_t table_count;
    StencilTable tables[MOST_TABLES];
    GArray *spelled; /* scratch space */
};

PatternIndex *pattern_index_new(void) {
    PatternIndex *index = g_new0(PatternIndex, 1);
    index->places = g_array_sized_new(false, false, sizeof(int32_t), 1);
    index->texts = g_ptr_array_new();
    index->spelled = g_array_new(false, false, sizeof(gunichar));
    return index;
}

static void drop_tables(PatternIndex *index) {
    while (index->table_count > 0) {
        StencilTable *table = &index->tables[--index->table_count];
        g_free(table->buckets);
        arena_clear(&table->arena);
    }
}

void pattern_index_free(PatternIndex *index) {
    if (index) {
        drop_tables(index);
        g_array_unref(index->places);
        g_ptr_array_unref(index->texts);
        g_array_unref(index->spelled);
        g_free(index);
    }
}

/* Valid until the next one is made. */
typedef struct Spelling {
    const gunichar *characters;
    int32_t length;
} Spelling;

/* The folded characters between two edges. */
static Spelling spell(const PatternIndex *index, const Text *text, bool is_pattern) {
    g_array_set_size(index->spelled, text->length + 2);
    gunichar *characters = &g_array_index(index->spelled, gunichar, 0);
    int32_t length = 0;
    characters[length++] = TEXT_EDGE;
    for (const char *at = text->bytes; at < text_end(text);) {
        const gunichar character = character_next(&at);
        if (is_pattern && (character == '*' || character == '?')) {
            characters[length++] = character == '*' ? ANY_RUN : ANY_CHARACTER;
        } else if (!is_pattern || character != '~') {
            characters[length++] = character_fold(character);
        } else if (at < text_end(text)) {
            characters[length++] = character_fold(character_next(&at));
        }
    }
    characters[length++] = TEXT_EDGE;
    return (Spelling){characters, length};
}

static PlaceList *bucket_at(const StencilTable *table, const gunichar *characters) {
    uint64_t hash = 0;
    for (uint32_t bits = table->stencil; bits; bits &= bits - 1) {
        hash = hash * 1000003 + characters[__builtin_ctz(bits)];
    }
    return &table->buckets[(uint64_t)key_hash(hash) * table->bucket_count >> 32];
}

static void file_text(StencilTable *table, Spelling text, int32_t place) {
    const int32_t width = (int32_t)g_bit_storage(table->stencil);
    for (int32_t i = 0; i + width <= text.length; i++) {
        PlaceList *bucket = bucket_at(table, text.characters + i);
        if (bucket->count == 0 || place_list_places(bucket).at[bucket->count - 1] != place) {
            place_list_add(bucket, place, &table->arena);
        }
    }
}

void pattern_index_add(PatternIndex *index, const Text *text, int32_t place) {
    g_array_append_val(index->places, place);
    g_ptr_array_add(index->texts, (gpointer)text);
    index->characters += text->length + 2;
    if (index->table_count == 0) {
        return;
    }
    if (index->characters > 2 * (int64_t)ENTRIES_PER_BUCKET * index->tables[0].bucket_count ||
        index->characters * index->table_count > MOST_ENTRIES) {
        drop_tables(index);
    }
    const Spelling spelling = spell(index, text, false);
    for (int32_t i = 0; i < index->table_count; i++) {
        file_text(&index->tables[i], spelling, place);
    }
}

/* The characters that the pattern fixes, from a place up to the next star. */
static uint32_t stencil_at(Spelling pattern, int32_t start) {
    uint32_t stencil = 0;
    for (int32_t i = 0;
         i < MIN(STENCIL_WIDTH, pattern.length - start) && pattern.characters[start + i] != ANY_RUN;
         i++) {
        stencil |= (uint32_t)(pattern.characters[start + i] != ANY_CHARACTER) << i;
    }
    return stencil;
}

static Places rarest_bucket(const PatternIndex *index, Spelling pattern) {
    Places fewest = {&g_array_index(index->places, int32_t, 0), (int32_t)index->places->len};
    for (int32_t start = 0; index->table_count && start < pattern.length && fewest.count > 1;
         start++) {
        const uint32_t fixed = stencil_at(pattern, start);
        for (int32_t i = 0; i < index->table_count; i++) {
            if ((index->tables[i].stencil & ~fixed) == 0) {
                const Places found =
                    place_list_places(bucket_at(&index->tables[i], pattern.characters + start));
                fewest = found.count < fewest.count ? found : fewest;
            }
        }
    }
    return fewest;
}

static bool has_table(const PatternIndex *index, uint32_t stencil) {
    for (int32_t i = 0; i < index->table_count; i++) {
        if (index->tables[i].stencil == stencil) {
            return true;
        }
    }
    return false;
}

/* The pattern's fullest one that has no table and isn't just the tail of another; or 0. */
static uint32_t wanted_stencil(const PatternIndex *index, Spelling pattern) {
    uint32_t best = 0;
    uint32_t before = 0;
    for (int32_t start = 0; start < pattern.length; start++) {
        const uint32_t stencil = stencil_at(pattern, start);
        if (stencil & 1 && stencil != before >> 1 && !has_table(index, stencil) &&
            __builtin_popcount(stencil) > __builtin_popcount(best)) {
            best = stencil;
        }
        before = stencil & 1 ? stencil : before >> 1;
    }
    return best;
}

static void add_table(PatternIndex *index, uint32_t stencil) {
    if (index->characters > MOST_ENTRIES ||
        !memory_claim((size_t)index->characters * BYTES_PER_ENTRY)) {
        return;
    }
    if (index->table_count == MOST_TABLES ||
        index->characters * (index->table_count + 1) > MOST_ENTRIES) {
        drop_tables(index);
    }
    StencilTable *table = &index->tables[index->table_count++];
    const uint32_t buckets = (uint32_t)(index->characters / ENTRIES_PER_BUCKET) + 1;
    *table = (StencilTable){stencil, buckets, .buckets = g_new0(PlaceList, buckets)};
    for (guint i = 0; i < index->texts->len; i++) {
        file_text(table, spell(index, index->texts->pdata[i], false),
                  g_array_index(index->places, int32_t, i));
    }
}

Places pattern_index_find(PatternIndex *index, const Text *pattern) {
    if (index->spent * CHARACTERS_PER_MATCH > index->characters) {
        const uint32_t stencil = wanted_stencil(index, spell(index, pattern, true));
        index->spent = 0;
        if (stencil) {
            add_table(index, stencil);
        }
    }
    const Places found = rarest_bucket(index, spell(index, pattern, true));
    index->spent += MAX(found.count - FEW_TEXTS, 0);
    return found;
}
