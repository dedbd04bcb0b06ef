#include "functions/index/fold.h"

#include "base/system/limits.h"
#include "functions/index/range_cache.h"
#include "functions/slice.h"

#include <string.h>

enum {
    UNCUT_START = 100, /* a range that starts before this line is taken in reading order too */
    PIECE_RATIO = 16,
    PREFIXES_KEPT = 12,
    CHECKPOINT_LINES = 64,
};

typedef struct FoldSummary {
    _Alignas(double) unsigned char bytes[FOLD_MOST_BYTES];
} FoldSummary;

typedef struct PrefixKey {
    int32_t firsts[FOLD_MOST_RANGES]; /* each range's first line */
    uint64_t parameter;               /* its bits */
} PrefixKey;

typedef struct Prefix {
    PrefixKey key;
    int32_t lines;
    FoldSummary summary;
    /* Summaries of every multiple of CHECKPOINT_LINES lines, for ranges that shrink at their end.
     * NULL until one does. */
    GArray *checkpoints;
} Prefix;

/* The most recently used comes first. Sliding windows only pass through. */
typedef struct Prefixes {
    size_t count;
    Prefix prefixes[];
} Prefixes;

typedef struct Folding {
    const Fold *fold;
    bool across;
    Area areas[FOLD_MOST_RANGES]; /* without the rows and columns that all leave blank */
    Prefixes **kept;              /* the memo; NULL at first */
} Folding;

void fold_memo_clear(void *memo) {
    Prefixes *prefixes = *(Prefixes **)memo;
    for (size_t i = 0; prefixes && i < prefixes->count; i++) {
        g_clear_pointer(&prefixes->prefixes[i].checkpoints, g_array_unref);
    }
    g_free(prefixes);
}

Area area_of_all_lines(Area area, bool across) {
    return area_of_lines(area, across, 0, across ? LIMIT_COLUMNS : LIMIT_ROWS);
}

/* Here and below, lines count from the ranges' first. */
static void add_lines(const Folding *folding, void *summary, int32_t first, int32_t end) {
    Area areas[FOLD_MOST_RANGES];
    for (int32_t i = 0; i < folding->fold->count; i++) {
        const int32_t start = area_first_line(folding->areas[i], folding->across);
        areas[i] = area_of_lines(folding->areas[i], folding->across, start + first, start + end);
    }
    if (first < end) {
        folding->fold->kind->add(folding->fold, summary, areas);
    }
}

/* The place of the key's prefix, or else of an empty one, or else of the oldest. */
static size_t place_for(Prefixes **kept, const PrefixKey *key) {
    const size_t count = *kept ? (*kept)->count : 0;
    for (size_t place = 0; place < count; place++) {
        if (memcmp(&(*kept)->prefixes[place].key, key, sizeof *key) == 0) {
            return place;
        }
    }
    if (count < PREFIXES_KEPT) {
        *kept = g_realloc(*kept, sizeof(Prefixes) + (count + 1) * sizeof(Prefix));
        (*kept)->count = count + 1;
        (*kept)->prefixes[count] = (Prefix){0};
    }
    return (*kept)->count - 1;
}

/* Moves the prefix that starts at a line to the front, starting it if there is none. */
static Prefix *prefix_from(const Folding *folding, int32_t first) {
    const Fold *fold = folding->fold;
    PrefixKey key = {0};
    memcpy(&key.parameter, &fold->parameter, sizeof key.parameter);
    for (int32_t i = 0; i < fold->count; i++) {
        key.firsts[i] = area_first_line(folding->areas[i], folding->across) + first;
    }
    const size_t place = place_for(folding->kept, &key);
    Prefix *prefixes = (*folding->kept)->prefixes;
    Prefix prefix = prefixes[place];
    if (memcmp(&prefix.key, &key, sizeof key) != 0 || prefix.lines == 0) {
        g_clear_pointer(&prefix.checkpoints, g_array_unref);
        prefix = (Prefix){.key = key};
        memcpy(&prefix.summary, fold->kind->empty, fold->kind->size);
    }
    memmove(prefixes + 1, prefixes, place * sizeof(Prefix));
    prefixes[0] = prefix;
    return prefixes;
}

/* Takes the prefix to the last checkpoint within `lines`, if it is past them or has checkpoints
 * ahead. */
static void prefix_seek(const FoldKind *kind, Prefix *prefix, int32_t lines) {
    if (lines < prefix->lines && !prefix->checkpoints) {
        prefix->checkpoints = g_array_new(false, true, sizeof(FoldSummary));
        memcpy(g_array_set_size(prefix->checkpoints, 1)->data, kind->empty, kind->size);
    }
    if (prefix->checkpoints) {
        int32_t checkpoint = MIN(lines / CHECKPOINT_LINES, (int32_t)prefix->checkpoints->len - 1);
        if (lines < prefix->lines || checkpoint * CHECKPOINT_LINES > prefix->lines) {
            prefix->lines = checkpoint * CHECKPOINT_LINES;
            prefix->summary = g_array_index(prefix->checkpoints, FoldSummary, checkpoint);
        }
    }
}

static void merge_remembered(const Folding *folding, void *summary, int32_t first, int32_t lines) {
    Prefix *prefix = prefix_from(folding, first);
    prefix_seek(folding->fold->kind, prefix, lines);
    while (prefix->lines < lines) {
        int32_t checkpoint =
            prefix->checkpoints ? (int32_t)prefix->checkpoints->len * CHECKPOINT_LINES : -1;
        int32_t end = prefix->checkpoints ? MIN(lines, checkpoint) : lines;
        add_lines(folding, &prefix->summary, first + prefix->lines, first + end);
        prefix->lines = end;
        if (end == checkpoint) {
            g_array_append_val(prefix->checkpoints, prefix->summary);
        }
    }
    folding->fold->kind->merge(folding->fold, summary, &prefix->summary);
}

/* Cuts the lines at rounder and rounder numbers, so that neighbouring windows share all but their
 * first few. */
static void merge_in_pieces(const Folding *folding, void *summary, int32_t start, int32_t lines) {
    for (int32_t unit = PIECE_RATIO, first = 0; first < lines; unit *= PIECE_RATIO) {
        const int32_t end = MIN(lines, (start + first + unit - 1) / unit * unit - start);
        if (unit == PIECE_RATIO) {
            add_lines(folding, summary, first, end);
        } else if (first < end) {
            merge_remembered(folding, summary, first, end - first);
        }
        first = end;
    }
}

/* Returns false if they are all blank. */
static bool clip_areas(Folding *folding) {
    const Fold *fold = folding->fold;
    int32_t rows = 0;
    int32_t columns = 0;
    for (int32_t i = 0; i < fold->count; i++) {
        const Area used = fold->host->methods->clip(fold->host, fold->areas[i]);
        if (!area_is_empty(used)) {
            rows = MAX(rows, area_rows(used));
            columns = MAX(columns, area_columns(used));
        }
    }
    for (int32_t i = 0; i < fold->count; i++) {
        const Area area = fold->areas[i];
        folding->areas[i] =
            (Area){area.sheet, area.top, area.left, area.top + rows - 1, area.left + columns - 1};
    }
    return rows > 0;
}

void fold_areas(const Fold *fold, void *summary) {
    const bool across = lines_run_across(fold->areas[0]);
    Folding folding = {fold, .across = across};
    if (!clip_areas(&folding)) {
        return;
    }
    Area extents[FOLD_MOST_RANGES];
    for (int32_t i = 0; i < fold->count; i++) {
        extents[i] = area_of_all_lines(folding.areas[i], across);
    }
    folding.kept = ranges_memo(fold->host, &fold->kind->memo, fold->reading, extents, fold->count);
    const int32_t start = area_first_line(fold->areas[0], across);
    const int32_t lines = area_end_line(folding.areas[0], across) - start;
    if (start < UNCUT_START || area_end_line(fold->areas[0], across) - start <= UNCUT_LINES) {
        merge_remembered(&folding, summary, 0, lines);
    } else {
        merge_in_pieces(&folding, summary, start, lines);
    }
}

bool fold_takes(Fold *fold, const Value *arguments, int32_t count) {
    if (count > FOLD_MOST_RANGES || !value_is_area(arguments[0])) {
        return false;
    }
    const Area first = arguments[0].reference->areas[0];
    if (area_rows(first) <= UNCUT_LINES && !lines_run_across(first)) {
        return false;
    }
    Area *areas = ARENA_NEW(fold->host->arena, Area, count);
    for (int32_t i = 0; i < count; i++) {
        if (!range_worth_caching(fold->host, arguments[i])) {
            return false;
        }
        areas[i] = arguments[i].reference->areas[0];
        if (area_rows(areas[i]) != area_rows(first) ||
            area_columns(areas[i]) != area_columns(first)) {
            return false;
        }
    }
    fold->areas = areas;
    fold->count = count;
    return true;
}
