#include "functions/stats/running_mode.h"

#include "base/system/memory.h"
#include "functions/index/fold.h"
#include "functions/index/key_index.h"
#include "functions/index/range_cache.h"

enum { SERIES_KEPT = 4, BYTES_PER_CELL = 160 };

/* The modes of the ranges that start at one line. */
typedef struct ModeSeries {
    int32_t first;
    uint64_t used;     /* when it was last asked for; 0 if never */
    KeyIndex *numbers; /* numbered as they first occur; NULL until it is asked for again */
    GArray *counts;    /* int32_t, for each of those */
    GArray *modes;     /* a Value for each line, of the range that ends with it */
    int32_t commonest, most;
    Value mode;
    bool has_error;
} ModeSeries;

typedef struct ModeMemo {
    uint64_t uses;
    ModeSeries series[SERIES_KEPT];
} ModeMemo;

static void series_clear(ModeSeries *series) {
    key_index_free(series->numbers);
    g_clear_pointer(&series->counts, g_array_unref);
    g_clear_pointer(&series->modes, g_array_unref);
}

static void modes_clear(void *memo) {
    for (size_t i = 0; i < SERIES_KEPT; i++) {
        series_clear(&((ModeMemo *)memo)->series[i]);
    }
}

/* If there is none from the line, returns NULL, and notes it in place of the oldest. */
static ModeSeries *series_from(ModeMemo *memo, int32_t first) {
    ModeSeries *oldest = memo->series;
    for (ModeSeries *series = memo->series; series < memo->series + SERIES_KEPT; series++) {
        if (series->used && series->first == first) {
            series->used = ++memo->uses;
            return series;
        }
        oldest = series->used < oldest->used ? series : oldest;
    }
    series_clear(oldest);
    *oldest = (ModeSeries){first, ++memo->uses, .mode = value_error(ERROR_NA)};
    return NULL;
}

static void count_item(ModeSeries *series, Value item) {
    if (item.kind == VALUE_ERROR) {
        series->mode = value_error(item.error);
        series->has_error = true;
    } else if (item.kind == VALUE_NUMBER) {
        const int32_t key = key_index_number(series->numbers, item);
        g_array_set_size(series->counts, MAX(series->counts->len, (guint)key + 1));
        const int32_t count = ++g_array_index(series->counts, int32_t, key);
        if (count > 1 &&
            (count > series->most || (count == series->most && key < series->commonest))) {
            series->most = count;
            series->commonest = key;
            series->mode = value_number(item.number);
        }
    }
}

static void end_lines(ModeSeries *series, int32_t end) {
    while (series->first + (int32_t)series->modes->len < end) {
        g_array_append_val(series->modes, series->mode);
    }
}

/* Returns false if there isn't room. */
static bool extend_series(Host *host, ModeSeries *series, Area used, bool across) {
    if (!series->numbers) {
        series->numbers = key_index_new_strict();
        series->counts = g_array_new(false, true, sizeof(int32_t));
        series->modes = g_array_new(false, false, sizeof(Value));
    }
    const int32_t known_end = series->first + (int32_t)series->modes->len;
    const int32_t end = area_end_line(used, across);
    if (end <= known_end) {
        return true;
    }
    const Area added = area_of_lines(used, across, known_end, end);
    if (!memory_claim(area_size(added) * BYTES_PER_CELL)) {
        return false;
    }
    Walk walk = walk_start(added, host->methods->span, host, host->arena);
    for (const Value *item; !series->has_error && (item = walk_next(&walk));) {
        end_lines(series, across ? walk.at.column : walk.at.row);
        count_item(series, *item);
    }
    end_lines(series, end);
    return true;
}

bool running_mode(Host *host, Value range, Value *mode) {
    static const MemoKind KIND = {sizeof(ModeMemo), modes_clear};
    if (!range_worth_caching(host, range)) {
        return false;
    }
    const Area area = range.reference->areas[0];
    const Area used = host->methods->clip(host, area);
    if (area_is_empty(used)) {
        return false;
    }
    const bool across = lines_run_across(area);
    ModeMemo *memo = host->methods->memo(host, &KIND, 0, area_of_all_lines(area, across));
    ModeSeries *series = series_from(memo, area_first_line(area, across));
    if (!series || !extend_series(host, series, used, across)) {
        return false;
    }
    *mode = g_array_index(series->modes, Value, area_end_line(used, across) - series->first - 1);
    return true;
}
