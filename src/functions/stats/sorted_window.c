#include "functions/stats/sorted_window.h"

#include "base/system/limits.h"
#include "base/system/memory.h"
#include "functions/index/aggregate.h"
#include "functions/index/fold.h"
#include "functions/index/range_cache.h"

#include <stdlib.h>
#include <string.h>

enum { WINDOWS_KEPT = 4, MOST_CELLS_STEPPED = 32, LEAP_SHARE = 2 };

typedef struct SortedWindow {
    int32_t first, end; /* its lines */
    bool stepping;      /* it last moved by a few lines, as a filled formula's range does */
    int64_t errors;
    SortedList *numbers; /* NULL until the window is asked for a second time */
} SortedWindow;

/* For a set of columns, or a row; the most recently used first. */
typedef struct Windows {
    SortedWindow windows[WINDOWS_KEPT];
} Windows;

typedef struct WindowMove {
    Host *host;
    Area area;
    bool across;
    unsigned reading;
    int32_t first, end;
} WindowMove;

int terms_compare(const void *first, const void *second) {
    double a = ((const Term *)first)->value;
    double b = ((const Term *)second)->value;
    return (a > b) - (a < b);
}

static void windows_clear(void *memo) {
    for (size_t i = 0; i < WINDOWS_KEPT; i++) {
        g_clear_pointer(&((Windows *)memo)->windows[i].numbers, sorted_list_free);
    }
}

/* The numbers of some lines. Their errors are counted into the window, with a sign. Lines that it
 * leaves are calculated, as it read them before; asking would make the formula depend on them. */
static GArray *read_lines(const WindowMove *move, SortedWindow *window, int32_t first, int32_t end,
                          int sign) {
    Host *host = move->host;
    GArray *terms = g_array_new(false, false, sizeof(Term));
    const Area used =
        host->methods->clip(host, area_of_lines(move->area, move->across, first, end));
    Walk walk = walk_start(used, host->methods->span, host, host->arena);
    for (const Value *item; (item = walk_next(&walk));) {
        const Value read = reading_passes(host, walk.at, move->reading)
                               ? value_blank()
                               : reading_convert(host, *item, VALUE_REFERENCE, move->reading);
        if (read.kind == VALUE_NUMBER) {
            g_array_append_vals(terms, &(Term){.value = read.number}, 1);
        }
        window->errors += read.kind == VALUE_ERROR ? sign : 0;
    }
    return terms;
}

static void change_lines(const WindowMove *move, SortedWindow *window, int32_t first, int32_t end,
                         int sign) {
    if (first >= end) {
        return;
    }
    g_autoptr(GArray) terms = read_lines(move, window, first, end, sign);
    for (guint i = 0; i < terms->len; i++) {
        (sign > 0 ? sorted_list_add : sorted_list_remove)(window->numbers,
                                                          g_array_index(terms, Term, i).value);
    }
}

static int64_t lines_moved(const WindowMove *move, const SortedWindow *window) {
    return abs(move->first - window->first) + abs(move->end - window->end);
}

static bool is_step(const WindowMove *move, int64_t lines) {
    return lines * (move->across ? 1 : area_columns(move->area)) <= MOST_CELLS_STEPPED;
}

/* A stepping window may also leap, over the cells that other threads calculate. */
static bool can_reach(const WindowMove *move, const SortedWindow *window) {
    const int64_t lines = lines_moved(move, window);
    return move->first < window->end && window->first < move->end &&
           (is_step(move, lines) ||
            (window->stepping && lines * LEAP_SHARE <= move->end - move->first));
}

/* Moves the nearest window that can reach the area to the front, or else starts one there. */
static bool bring_forward(SortedWindow *windows, const WindowMove *move) {
    size_t place = WINDOWS_KEPT;
    for (size_t i = 0; i < WINDOWS_KEPT; i++) {
        if (can_reach(move, &windows[i]) &&
            (place == WINDOWS_KEPT ||
             lines_moved(move, &windows[i]) < lines_moved(move, &windows[place]))) {
            place = i;
        }
    }
    const bool found = place < WINDOWS_KEPT;
    const SortedWindow window =
        found ? windows[place] : (SortedWindow){move->first, .end = move->end};
    if (!found) {
        place--;
        g_clear_pointer(&windows[place].numbers, sorted_list_free);
    }
    memmove(windows + 1, windows, place * sizeof(SortedWindow));
    windows[0] = window;
    return found;
}

/* Returns false if there isn't room. */
static bool fill_window(const WindowMove *move, SortedWindow *window) {
    const Area used = move->host->methods->clip(move->host, move->area);
    const size_t cells = area_is_empty(used) ? 0 : area_size(used);
    if (cells > LIMIT_ARRAY_CELLS || !memory_claim(cells * (sizeof(Term) + sizeof(double)))) {
        return false;
    }
    g_autoptr(GArray) terms = read_lines(move, window, move->first, move->end, 1);
    g_array_sort(terms, terms_compare);
    window->numbers = sorted_list_new(&(Numbers){terms->len, .terms = (Term *)(void *)terms->data});
    return true;
}

SortedList *sorted_window_find(Host *host, Value range, unsigned reading, ErrorCode *error) {
    if (!range_worth_caching(host, range)) {
        return NULL;
    }
    static const MemoKind KIND = {sizeof(Windows), windows_clear};
    const Area area = range.reference->areas[0];
    const bool across = lines_run_across(area);
    const WindowMove move = {
        host, area, across, reading, area_first_line(area, across), area_end_line(area, across)};
    Windows *kept = host->methods->memo(host, &KIND, (int)reading, area_of_all_lines(area, across));
    SortedWindow *window = kept->windows;
    if (!bring_forward(window, &move)) {
        return NULL;
    }
    if (window->numbers) {
        change_lines(&move, window, move.first, window->first, 1);
        change_lines(&move, window, window->end, move.end, 1);
        change_lines(&move, window, window->first, move.first, -1);
        change_lines(&move, window, move.end, window->end, -1);
    } else if (!fill_window(&move, window)) {
        return NULL;
    }
    const int64_t lines = lines_moved(&move, window);
    window->stepping = lines > 0 ? is_step(&move, lines) : window->stepping;
    window->first = move.first;
    window->end = move.end;
    *error = window->errors ? aggregate_of(host, &range, 1, reading).error : 0;
    return window->numbers;
}
