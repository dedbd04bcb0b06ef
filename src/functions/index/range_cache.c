#include "functions/index/range_cache.h"

#include "functions/index/range_index.h"

#include <string.h>

enum { ENTRIES = 8, MOST_RANGES = 2, LEAST_CELLS = 32 };

typedef struct Key {
    Area areas[MOST_RANGES];
    CacheUse use;
    unsigned options;
} Key;

typedef struct KeyedEntry {
    Key key;
    CacheEntry cached;
} KeyedEntry;

/* The most recently used comes first. */
typedef struct Entries {
    KeyedEntry entries[ENTRIES];
} Entries;

static void entries_clear(void *memo) {
    Entries *entries = memo;
    for (size_t i = 0; i < ENTRIES; i++) {
        g_free(entries->entries[i].cached.data);
    }
}

static const MemoKind entries_kind = {sizeof(Entries), entries_clear};

bool range_worth_caching(Host *host, Value argument) {
    if (argument.kind != VALUE_REFERENCE || argument.node || argument.reference->count != 1) {
        return false;
    }
    Area area = argument.reference->areas[0];
    return (int64_t)area_rows(area) * area_columns(area) >= LEAST_CELLS &&
           host->methods->ready(host, area) && !(host->graph && host->methods->tracked(host, area));
}

static CacheEntry *bring_forward(KeyedEntry *entries, const Key *key) {
    size_t place = 0;
    while (place < ENTRIES && memcmp(&entries[place].key, key, sizeof(Key)) != 0) {
        place++;
    }
    KeyedEntry entry = {.key = *key};
    if (place < ENTRIES) {
        entry = entries[place];
    } else {
        g_free(entries[--place].cached.data);
    }
    memmove(entries + 1, entries, place * sizeof(KeyedEntry));
    entries[0] = entry;
    return &entries->cached;
}

CacheEntry *range_cache_find(Host *host, CacheUse use, unsigned options, const Value *arguments,
                             int32_t count) {
    Key key = {.use = use, .options = options};
    for (int32_t i = 0; i < count; i++) {
        if (i >= MOST_RANGES || !range_worth_caching(host, arguments[i])) {
            return NULL;
        }
        key.areas[i] = arguments[i].reference->areas[0];
    }
    if (key.areas[0].sheet != key.areas[count - 1].sheet) {
        return NULL;
    }
    Area columns = area_span(key.areas[0], key.areas[count - 1]);
    columns.top = columns.bottom = 0;
    Entries *entries = host->methods->memo(host, &entries_kind, 0, columns);
    return bring_forward(entries->entries, &key);
}

/* A version token is made for a range_extent and dropped when a cell in it changes. Whoever holds a
 * reference to it can later tell, by comparing addresses, whether the extent is still as it was. */
static void version_clear(void *memo) {
    g_clear_pointer((gpointer *)memo, g_rc_box_release);
}

static gpointer version_of(Host *host, Area area) {
    static const MemoKind KIND = {sizeof(gpointer), version_clear};
    gpointer *version = host->methods->memo(host, &KIND, 0, range_extent(area));
    if (!*version) {
        *version = g_rc_box_alloc0(1);
    }
    return *version;
}

/* It is filed under the first area, and so needs the versions of the others only. */
typedef struct VersionedMemo {
    const MemoKind *kind;
    unsigned variant;
    GPtrArray *versions;
    void *contents;
} VersionedMemo;

static void versioned_clear(void *data) {
    VersionedMemo *memo = data;
    if (memo->kind && memo->kind->clear) {
        memo->kind->clear(memo->contents);
    }
    g_clear_pointer(&memo->versions, g_ptr_array_unref);
    g_free(memo->contents);
}

void *ranges_memo(Host *host, const MemoKind *kind, unsigned variant, const Area *areas,
                  int32_t count) {
    static const MemoKind KIND = {sizeof(VersionedMemo), versioned_clear};
    if (count == 1) {
        return host->methods->memo(host, kind, (int)variant, range_extent(areas[0]));
    }
    uint32_t hash = g_direct_hash(kind) + variant;
    for (int32_t i = 1; i < count; i++) {
        const Area extent = range_extent(areas[i]);
        hash =
            key_hash((address_key(area_corner(extent)) * 31 + (uint64_t)extent.right) * 31 + hash);
    }
    VersionedMemo *memo =
        host->methods->memo(host, &KIND, (int)(hash >> 1), range_extent(areas[0]));
    bool holds =
        memo->kind == kind && memo->variant == variant && memo->versions->len == (guint)count - 1;
    for (int32_t i = 1; holds && i < count; i++) {
        holds = memo->versions->pdata[i - 1] == version_of(host, areas[i]);
    }
    if (!holds) {
        versioned_clear(memo);
        *memo = (VersionedMemo){kind, variant, g_ptr_array_new_with_free_func(g_rc_box_release),
                                g_malloc0(kind->size)};
        for (int32_t i = 1; i < count; i++) {
            g_ptr_array_add(memo->versions, g_rc_box_acquire(version_of(host, areas[i])));
        }
    }
    return memo->contents;
}
