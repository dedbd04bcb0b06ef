#include "diff/pairing.h"

#include "base/system/memory.h"
#include "base/system/parallel.h"
#include "diff/align.h"

enum { SKETCH_SIZE = 128, THREAD_WORTHY_BYTES = 1 << 20 };

/* First the sheets that choose each other, so that a deleted one doesn't take a renamed one. Of
 * those that are left less will do, since nothing is said of the cells of a sheet without a pair.
 */
static const struct {
    double least_likeness;
    bool is_mutual;
} ROUNDS[] = {{0.4, true}, {0.4, false}, {0.15, true}};

static void pair_sheets(Pairing *pairing, int32_t older, int32_t newer) {
    SheetPair *pair = g_new0(SheetPair, 1);
    pair->sheet[OLDER] = older;
    pair->sheet[NEWER] = newer;
    pairing->pairs[OLDER][older] = pairing->pairs[NEWER][newer] = pair;
}

/* For each remainder, the greatest token that leaves it, or 0. Two sheets agree on about the share
 * of these that they have of their tokens in common. */
typedef struct SheetSketch {
    int32_t sheet;
    uint32_t greatest[SKETCH_SIZE];
} SheetSketch;

static bool check_memory(size_t bytes, GError **error) {
    return memory_check(bytes, "comparing the sheets", error);
}

static bool sketch_lone_sheets(const Pairing *pairing, Version version, GArray *sketches,
                               GError **error) {
    const Book *book = pairing->books[version];
    for (int32_t sheet = 0; sheet < book_sheet_count(book); sheet++) {
        if (pairing->pairs[version][sheet]) {
            continue;
        }
        if (!check_memory(tokens_memory(book, sheet), error)) {
            return false;
        }
        SheetSketch sketch = {.sheet = sheet};
        TokenLines lines = tokens_by_column(book, sheet);
        for (uint32_t i = 0; i < lines.starts[lines.count]; i++) {
            const uint32_t hash = token_mix(lines.tokens[i].hash, 0);
            sketch.greatest[hash % SKETCH_SIZE] = MAX(sketch.greatest[hash % SKETCH_SIZE], hash);
        }
        tokens_clear(&lines);
        g_array_append_val(sketches, sketch);
    }
    return true;
}

static double likeness(const SheetSketch *a, const SheetSketch *b) {
    int used = 0;
    int shared = 0;
    for (size_t i = 0; i < SKETCH_SIZE; i++) {
        used += a->greatest[i] || b->greatest[i];
        shared += a->greatest[i] && a->greatest[i] == b->greatest[i];
    }
    return used ? (double)shared / used : 1;
}

/* The sheet of this version without a pair that is most like the sketch, or NULL. */
static const SheetSketch *most_alike(const Pairing *pairing, Version version,
                                     const GArray *sketches, const SheetSketch *sketch,
                                     double least) {
    const SheetSketch *best = NULL;
    double best_likeness = least;
    for (guint i = 0; i < sketches->len; i++) {
        const SheetSketch *other = &g_array_index(sketches, SheetSketch, i);
        if (!pairing->pairs[version][other->sheet] && likeness(sketch, other) > best_likeness) {
            best = other;
            best_likeness = likeness(sketch, other);
        }
    }
    return best;
}

static bool pair_renamed_sheets(Pairing *pairing, GError **error) {
    g_autoptr(GArray) older = g_array_new(FALSE, FALSE, sizeof(SheetSketch));
    g_autoptr(GArray) newer = g_array_new(FALSE, FALSE, sizeof(SheetSketch));
    if (!sketch_lone_sheets(pairing, OLDER, older, error) ||
        !sketch_lone_sheets(pairing, NEWER, newer, error)) {
        return false;
    }
    for (size_t round = 0; round < G_N_ELEMENTS(ROUNDS); round++) {
        const double least = ROUNDS[round].least_likeness;
        for (guint i = 0; i < older->len; i++) {
            const SheetSketch *sketch = &g_array_index(older, SheetSketch, i);
            const SheetSketch *best = pairing->pairs[OLDER][sketch->sheet]
                                          ? NULL
                                          : most_alike(pairing, NEWER, newer, sketch, least);
            if (best && (!ROUNDS[round].is_mutual ||
                         most_alike(pairing, OLDER, older, best, least) == sketch)) {
                pair_sheets(pairing, sketch->sheet, best->sheet);
            }
        }
    }
    return true;
}

typedef struct Tokenizing {
    const Pairing *pairing;
    const SheetPair *pair;
    TokenLines rows[VERSIONS], columns[VERSIONS];
} Tokenizing;

static void tokenize(size_t version, void *data) {
    Tokenizing *job = data;
    job->columns[version] =
        tokens_by_column(job->pairing->books[version], job->pair->sheet[version]);
    job->rows[version] = tokens_transposed(&job->columns[version]);
}

static bool align_pair(const Pairing *pairing, SheetPair *pair, GError **error) {
    const size_t bytes = tokens_memory(pairing->books[OLDER], pair->sheet[OLDER]) +
                         tokens_memory(pairing->books[NEWER], pair->sheet[NEWER]);
    if (!check_memory(bytes, error)) {
        return false;
    }
    Tokenizing job = {.pairing = pairing, .pair = pair};
    if (bytes > THREAD_WORTHY_BYTES) {
        parallel_for(VERSIONS, tokenize, &job);
    } else {
        tokenize(OLDER, &job);
        tokenize(NEWER, &job);
    }
    align_sheets(job.rows, job.columns, pair->maps);
    for (Version version = OLDER; version < VERSIONS; version++) {
        tokens_clear(&job.rows[version]);
        tokens_clear(&job.columns[version]);
    }
    return true;
}

Pairing *pairing_new(const Document *older, const Document *newer, Monitor *monitor,
                     GError **error) {
    g_autoptr(Pairing) pairing = g_new0(Pairing, 1);
    for (Version version = OLDER; version < VERSIONS; version++) {
        pairing->documents[version] = version == OLDER ? older : newer;
        pairing->books[version] = document_book(pairing->documents[version]);
        pairing->pairs[version] =
            g_new0(SheetPair *, (size_t)book_sheet_count(pairing->books[version]));
    }
    const int32_t sheets = book_sheet_count(pairing->books[NEWER]);
    for (int32_t sheet = 0; sheet < sheets; sheet++) {
        const int32_t namesake =
            book_find_sheet(pairing->books[OLDER], book_sheet_name(pairing->books[NEWER], sheet));
        if (namesake >= 0) {
            pair_sheets(pairing, namesake, sheet);
        }
    }
    if (!pair_renamed_sheets(pairing, error)) {
        return NULL;
    }
    for (int32_t sheet = 0; sheet < sheets; sheet++) {
        if (!monitor_report(monitor, (Progress){"comparing", (double)sheet / sheets, NAN, NAN})) {
            fail(error, FAILURE_CANCELLED, "stopped before the workbooks were compared");
            return NULL;
        }
        if (pairing->pairs[NEWER][sheet] &&
            !align_pair(pairing, pairing->pairs[NEWER][sheet], error)) {
            return NULL;
        }
    }
    return g_steal_pointer(&pairing);
}

void pairing_free(Pairing *pairing) {
    for (int32_t sheet = 0; sheet < book_sheet_count(pairing->books[NEWER]); sheet++) {
        SheetPair *pair = pairing->pairs[NEWER][sheet];
        if (pair) {
            line_map_clear(&pair->maps[LINE_ROW]);
            line_map_clear(&pair->maps[LINE_COLUMN]);
            g_free(pair);
        }
    }
    g_free(pairing->pairs[OLDER]);
    g_free(pairing->pairs[NEWER]);
    g_free(pairing);
}
