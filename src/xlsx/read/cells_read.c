/* Each thread in turn inflates the next slice, parses it while others do the same, and waits for
 * its turn to load it. So the book is filled, and a fault is found, as one thread would do it. */
#include "xlsx/read/cells_read.h"

#include "base/system/parallel.h"
#include "xlsx/read/loader.h"
#include "xlsx/read/slicer.h"

enum {
    SHARED_STRINGS = -1, /* in place of a sheet */
    BYTES_PER_THREAD = 1 << 18,
    MOST_USEFUL_THREADS = 6, /* beyond these, inflating and loading set the pace */
};

typedef struct Feed {
    Slicer slicer;
    int32_t sheet;
} Feed;

typedef struct Pipeline {
    Source *source;
    Loader *loader;
    GArray *feeds;
    atomic_size_t slices_taken;
    Turnstile slicing; /* guards the feeds and this */
    guint current_feed;
    Turnstile loading; /* guards the loader and this */
    GError *error;
    atomic_bool failed;
} Pipeline;

typedef struct Slice {
    Feed *feed;
    XmlInput input;
    size_t number;
    bool last; /* of its part */
    GError *error;
} Slice;

static bool take_slice(Pipeline *pipeline, Slice *slice) {
    const size_t number = atomic_fetch_add(&pipeline->slices_taken, 1);
    turnstile_enter(&pipeline->slicing, number);
    const bool any = !pipeline->failed && pipeline->current_feed < pipeline->feeds->len;
    if (any) {
        *slice = (Slice){.feed = &g_array_index(pipeline->feeds, Feed, pipeline->current_feed),
                         .number = number};
        slicer_next(&slice->feed->slicer, &slice->input, &slice->error);
        slice->last = slice->feed->slicer.finished;
        pipeline->current_feed += slice->last;
    }
    turnstile_leave(&pipeline->slicing);
    return any;
}

static bool load_batch(const Pipeline *pipeline, Slice *slice, const RowBatch *batch) {
    Feed *feed = slice->feed;
    if (feed->sheet == SHARED_STRINGS) {
        if (slice->last) {
            g_clear_pointer(&feed->slicer.xml, g_free);
        }
        return loader_add_strings(pipeline->loader, batch, &slice->error);
    }
    if (!loader_add_rows(pipeline->loader, feed->sheet, batch, &slice->error)) {
        return false;
    }
    if (slice->last) {
        SheetSource *sheet = source_sheet(pipeline->source, feed->sheet);
        sheet->xml = g_steal_pointer(&feed->slicer.xml);
        sheet->size = feed->slicer.size;
        return loader_finish_sheet(pipeline->loader, feed->sheet, &slice->error);
    }
    return true;
}

static void load_in_turn(Pipeline *pipeline, Slice *slice, const RowBatch *batch) {
    turnstile_enter(&pipeline->loading, slice->number);
    if (!pipeline->error && (slice->error || !load_batch(pipeline, slice, batch))) {
        pipeline->error = g_steal_pointer(&slice->error);
        pipeline->failed = true;
    }
    g_clear_error(&slice->error);
    turnstile_leave(&pipeline->loading);
}

static void work(size_t index G_GNUC_UNUSED, void *data) {
    Pipeline *pipeline = data;
    RowBatch batch = row_batch_new();
    for (Slice slice; take_slice(pipeline, &slice);) {
        if (!slice.error &&
            !row_batch_parse(&batch, slice.input, slice.feed->sheet, &slice.error)) {
            g_prefix_error(&slice.error, "%s: ", slice.feed->slicer.part->name);
        }
        load_in_turn(pipeline, &slice, &batch);
    }
    row_batch_clear(&batch);
}

static void feed_clear(void *feed) {
    slicer_clear(&((Feed *)feed)->slicer);
}

static GArray *list_feeds(const Source *source) {
    GArray *feeds = g_array_new(false, false, sizeof(Feed));
    g_array_set_clear_func(feeds, feed_clear);
    const char *strings = source_part(source, "sharedStrings");
    if (strings && package_find(source->package, strings)->size) {
        const Feed feed = {slicer_start(package_find(source->package, strings), "sst", "si"),
                           SHARED_STRINGS};
        g_array_append_val(feeds, feed);
    }
    for (int32_t sheet = 0; sheet < (int32_t)source->sheets->len; sheet++) {
        const Part *part = source_sheet(source, sheet)->part;
        if (part) {
            const Feed feed = {slicer_start(part, "sheetData", "row"), sheet};
            g_array_append_val(feeds, feed);
        }
    }
    return feeds;
}

static size_t useful_threads(const GArray *feeds) {
    size_t bytes = 0;
    for (guint i = 0; i < feeds->len; i++) {
        bytes += g_array_index(feeds, Feed, i).slicer.size;
    }
    return MIN(1 + bytes / BYTES_PER_THREAD, MOST_USEFUL_THREADS);
}

bool cells_read(Source *source, Book *book, GError **error) {
    g_autoptr(GArray) feeds = list_feeds(source);
    Pipeline pipeline = {.source = source,
                         .loader = loader_new(source, book),
                         .feeds = feeds,
                         .slicing = TURNSTILE_INITIALIZER,
                         .loading = TURNSTILE_INITIALIZER};
    parallel_for(useful_threads(feeds), work, &pipeline);
    loader_free(pipeline.loader);
    if (pipeline.error) {
        g_propagate_error(error, pipeline.error);
        return false;
    }
    return true;
}
