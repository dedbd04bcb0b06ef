#include "functions/stats/sorted_window.h"

#include "base/system/lower_bound.h"
#include "functions/grid.h"
#include "functions/index/range_cache.h"

#include <string.h>

enum { WINDOWS_KEPT = 4, MOST_CELLS_MOVED = 16 };

/* A number or an error that has come into a window. */
typedef struct WindowItem {
    int32_t row;
    ErrorCode error;
    double number;
} WindowItem;

typedef struct SortedWindow {
    int32_t top, end; /* the end is past the last row */
    GArray *items;    /* in reading order; NULL until the window is asked for a second time */
    guint dropped;    /* how many of them lie above the top */
    guint error_free; /* none from `dropped` up to this one is an error */
    GArray *sorted;   /* the Terms within the window */
    Numbers numbers;
} SortedWindow;

/* For a set of columns, the most recently used first. */
typedef struct Windows {
    SortedWindow windows[WINDOWS_KEPT];
} Windows;

int terms_compare(const void *first, const void *second) {
    double a = ((const Term *)first)->value;
    double b = ((const Term *)second)->value;
    return (a > b) - (a < b);
}

size_t numbers_below(const Numbers *sorted, double limit) {
    size_t count = 0;
    LOWER_BOUND(count, sorted->count, i, sorted->terms[i].value < limit);
    return count;
}

static void window_clear(SortedWindow *window) {
    g_clear_pointer(&window->items, g_array_unref);
    g_clear_pointer(&window->sorted, g_array_unref);
}

static void windows_clear(void *memo) {
    for (size_t i = 0; i < WINDOWS_KEPT; i++) {
        window_clear(&((Windows *)memo)->windows[i]);
    }
}

static const MemoKind windows_kind = {sizeof(Windows), windows_clear};

static Numbers sorted_numbers(const SortedWindow *window) {
    return (Numbers){window->sorted->len, .terms = (Term *)window->sorted->data};
}

static guint place_of(const SortedWindow *window, double number) {
    Numbers numbers = sorted_numbers(window);
    return (guint)numbers_below(&numbers, number);
}

static void take_rows(Host *host, SortedWindow *window, Area area, unsigned reading) {
    bool fresh = window->sorted->len == 0;
    area.top = window->end;
    window->end = area.bottom + 1;
    Scan scan = scan_of(host, area_is_empty(area) ? value_blank() : value_area(host->arena, area));
    for (const Value *item; (item = scan_next(&scan));) {
        Value read = reading_passes(host, scan.walk.at, reading)
                         ? value_blank()
                         : reading_convert(host, *item, VALUE_REFERENCE, reading);
        if (read.kind == VALUE_NUMBER) {
            Term term = term_constant(read.number);
            g_array_insert_val(window->sorted,
                               fresh ? window->sorted->len : place_of(window, term.value), term);
            g_array_append_vals(window->items, &(WindowItem){scan.walk.at.row, 0, read.number}, 1);
        } else if (read.kind == VALUE_ERROR) {
            g_array_append_vals(window->items, &(WindowItem){scan.walk.at.row, read.error, 0}, 1);
        }
    }
    if (fresh) {
        g_array_sort(window->sorted, terms_compare);
    }
}

static void drop_rows(SortedWindow *window, int32_t top) {
    const WindowItem *items = (const WindowItem *)window->items->data;
    for (; window->dropped < window->items->len && items[window->dropped].row < top;
         window->dropped++) {
        if (!items[window->dropped].error) {
            g_array_remove_index(window->sorted, place_of(window, items[window->dropped].number));
        }
    }
    window->top = top;
}

static ErrorCode first_error(SortedWindow *window) {
    for (window->error_free = MAX(window->error_free, window->dropped);
         window->error_free < window->items->len; window->error_free++) {
        ErrorCode error = g_array_index(window->items, WindowItem, window->error_free).error;
        if (error) {
            return error;
        }
    }
    return 0;
}

static bool can_reach(const SortedWindow *window, Area area) {
    int64_t dropped = area.top - window->top;
    int64_t added = area.bottom + 1 - window->end;
    return area.top < window->end && dropped >= 0 && added >= 0 &&
           MAX(dropped, added) * area_columns(area) <= MOST_CELLS_MOVED;
}

/* Moves a window that can reach the area to the front, or else starts one there. */
static bool bring_forward(SortedWindow *windows, Area area) {
    size_t place = 0;
    while (place < WINDOWS_KEPT && !can_reach(&windows[place], area)) {
        place++;
    }
    bool found = place < WINDOWS_KEPT;
    SortedWindow window = found ? windows[place] : (SortedWindow){area.top, .end = area.bottom + 1};
    if (!found) {
        window_clear(&windows[--place]);
    }
    memmove(windows + 1, windows, place * sizeof(SortedWindow));
    windows[0] = window;
    return found;
}

const Numbers *sorted_window_find(Host *host, Value range, unsigned reading) {
    if (!range_worth_caching(host, range)) {
        return NULL;
    }
    Area area = range.reference->areas[0];
    Area columns = {area.sheet, 0, area.left, 0, area.right};
    SortedWindow *window =
        ((Windows *)host->methods->memo(host, &windows_kind, (int)reading, columns))->windows;
    if (!bring_forward(window, area)) {
        return NULL;
    }
    if (!window->items) {
        *window = (SortedWindow){area.top, area.top,
                                 .items = g_array_new(false, false, sizeof(WindowItem)),
                                 .sorted = g_array_new(false, false, sizeof(Term))};
    }
    drop_rows(window, area.top);
    take_rows(host, window, area, reading);
    window->numbers = sorted_numbers(window);
    window->numbers.error = first_error(window);
    return &window->numbers;
}
