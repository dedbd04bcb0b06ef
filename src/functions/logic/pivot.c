#include "functions/logic/pivot.h"

#include "base/system/lower_bound.h"
#include "base/value/characters.h"
#include "base/value/coerce.h"
#include "functions/call.h"
#include "functions/slice.h"

/* One of the names of an item. */
struct PivotItemKey {
    Value name;
    int32_t item;
};

/* One of the items of a line. A line without any, such as a grand total, has -1 for both. */
struct PivotLineKey {
    int32_t field, item, line;
};

typedef struct LineKeys {
    const PivotLineKey *keys;
    size_t count;
} LineKeys;

typedef struct PivotQuery {
    const PivotTable *pivot;
    int32_t data_field;
    int32_t *items; /* for each field, the item that is asked for, or -1 */
} PivotQuery;

/* How well a line suits a query; a later one is better. */
typedef enum LineFit { FIT_NONE, FIT_INNER_FIELDS, FIT_HEADING, FIT_EXACT } LineFit;

/* People put a space around a caption, since it must differ from its field's name. */
static const Text *stripped(Arena *arena, const Text *text) {
    const char *start = text->bytes;
    const char *end = text_end(text);
    while (start < end && *start == ' ') {
        start++;
    }
    while (start < end && end[-1] == ' ') {
        end--;
    }
    return end - start == text->length ? text : text_new(arena, start, (size_t)(end - start));
}

static bool is_named(Arena *arena, const Text *name, const Text *sought) {
    return text_equal(stripped(arena, name), stripped(arena, sought));
}

static int32_t find_data_field(Arena *arena, const PivotTable *pivot, const Text *name) {
    int32_t by_source = -1;
    for (int32_t i = 0; i < pivot->data_field_count; i++) {
        if (is_named(arena, pivot->data_fields[i].name, name)) {
            return i;
        }
        if (by_source < 0 && is_named(arena, pivot->data_fields[i].source_name, name)) {
            by_source = i;
        }
    }
    return by_source;
}

static int32_t find_field(Arena *arena, const PivotTable *pivot, const Text *name) {
    int32_t by_source = -1;
    for (int32_t i = 0; i < pivot->field_count; i++) {
        if (is_named(arena, pivot->fields[i].name, name)) {
            return i;
        }
        if (by_source < 0 && is_named(arena, pivot->fields[i].source_name, name)) {
            by_source = i;
        }
    }
    return by_source;
}

static int compare_item_names(Value a, Value b) {
    return a.kind == b.kind ? value_compare(a, b) : (int)a.kind - (int)b.kind;
}

static int compare_item_keys(const void *first, const void *second) {
    const PivotItemKey *a = first;
    const PivotItemKey *b = second;
    const int order = compare_item_names(a->name, b->name);
    return order ? order : a->item - b->item;
}

void pivot_index_field(PivotField *field, Arena *arena) {
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(PivotItemKey));
    for (int32_t i = 0; i < field->item_count; i++) {
        const PivotItem *item = &field->items[i];
        const Value names[] = {item->value, item->caption, item->number};
        for (size_t k = 0; k < G_N_ELEMENTS(names); k++) {
            if (k == 0 || names[k].kind != VALUE_BLANK) {
                g_array_append_vals(keys, &(PivotItemKey){names[k], i}, 1);
            }
        }
    }
    g_array_sort(keys, compare_item_keys);
    field->keys = arena_copy(arena, keys->data, keys->len * sizeof(PivotItemKey));
    field->key_count = keys->len;
}

static int32_t find_exact_item(const PivotField *field, Value sought) {
    size_t first = 0;
    LOWER_BOUND(first, field->key_count, i, compare_item_names(field->keys[i].name, sought) < 0);
    const bool found =
        first < field->key_count && compare_item_names(field->keys[first].name, sought) == 0;
    return found ? field->keys[first].item : -1;
}

/* A number or a date may be given as text, and the reverse. */
static int32_t find_item(Host *host, const PivotField *field, Value sought) {
    const bool blank = value_is_empty(sought) ||
                       (sought.kind == VALUE_TEXT &&
                        (!sought.text->length || g_str_equal(sought.text->bytes, "(blank)")));
    const int32_t exact = value_is_empty(sought) ? -1 : find_exact_item(field, sought);
    if (exact >= 0 || blank) {
        return exact >= 0 ? exact : find_exact_item(field, value_blank());
    }
    const Value other = sought.kind == VALUE_TEXT ? coerce_number(sought, host->conventions)
                                                  : coerce_text(sought, host->arena);
    return other.kind == VALUE_ERROR ? -1 : find_exact_item(field, other);
}

static bool axis_has(const PivotSide *axis, int32_t field) {
    for (int32_t i = 0; i < axis->field_count; i++) {
        if (axis->fields[i] == field) {
            return true;
        }
    }
    return false;
}

static bool add_condition(Host *host, const PivotQuery *query, Value name, Value sought) {
    const PivotTable *pivot = query->pivot;
    const int32_t field = find_field(host->arena, pivot, coerce_text(name, host->arena).text);
    const int32_t item = field < 0 ? -1 : find_item(host, &pivot->fields[field], sought);
    if (item < 0 || (query->items[field] >= 0 && query->items[field] != item)) {
        return false;
    }
    query->items[field] = item;
    return axis_has(&pivot->rows, field) || axis_has(&pivot->columns, field) ||
           pivot->fields[field].filter_item == item;
}

static LineFit line_fit(const PivotQuery *query, const PivotSide *axis, const PivotLine *line) {
    const bool is_heading = line->kind == PIVOT_LINE_ITEM && line->depth < axis->field_count;
    bool skips = false;
    int32_t innermost = -1;
    for (int32_t i = 0; i < axis->field_count; i++) {
        const int32_t field = axis->fields[i];
        if (field == PIVOT_DATA_FIELDS) {
            if (line->data_field != query->data_field || (is_heading && i + 1 >= line->depth)) {
                return FIT_NONE;
            }
        } else if (query->items[field] >= 0 &&
                   (i >= line->depth || line->items[i] != query->items[field])) {
            return FIT_NONE;
        } else if (i < line->depth) {
            skips = skips || query->items[field] < 0;
            innermost = field;
        }
    }
    if (line->kind == PIVOT_LINE_BLANK || (innermost >= 0 && query->items[innermost] < 0)) {
        return FIT_NONE;
    }
    if (skips) {
        return FIT_INNER_FIELDS;
    }
    return is_heading ? FIT_HEADING : FIT_EXACT;
}

/* A heading holds values if its field has subtotals, or if what is below it is collapsed. */
static bool holds_values(const PivotTable *pivot, const PivotSide *axis, int32_t index) {
    const PivotLine *line = &axis->lines[index];
    if (line->kind != PIVOT_LINE_ITEM || !line->depth || index + 1 == axis->line_count ||
        line[1].depth <= line->depth) {
        return true;
    }
    const int32_t field = axis->fields[line->depth - 1];
    return field >= 0 && pivot->fields[field].has_subtotal;
}

static int compare_line_keys(const void *first, const void *second) {
    const PivotLineKey *a = first;
    const PivotLineKey *b = second;
    if (a->field != b->field) {
        return a->field < b->field ? -1 : 1;
    }
    if (a->item != b->item) {
        return a->item < b->item ? -1 : 1;
    }
    return (a->line > b->line) - (a->line < b->line);
}

void pivot_index_side(PivotSide *axis, Arena *arena) {
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(PivotLineKey));
    for (int32_t line = 0; line < axis->line_count; line++) {
        const guint before = keys->len;
        for (int32_t i = 0; i < axis->lines[line].depth; i++) {
            const PivotLineKey key = {axis->fields[i], axis->lines[line].items[i], line};
            if (key.field != PIVOT_DATA_FIELDS) {
                g_array_append_val(keys, key);
            }
        }
        if (keys->len == before) {
            g_array_append_vals(keys, &(PivotLineKey){-1, -1, line}, 1);
        }
    }
    g_array_sort(keys, compare_line_keys);
    axis->keys = arena_copy(arena, keys->data, keys->len * sizeof(PivotLineKey));
    axis->key_count = keys->len;
}

static size_t count_keys_before(const PivotSide *axis, PivotLineKey key) {
    size_t count = 0;
    LOWER_BOUND(count, axis->key_count, i, compare_line_keys(&axis->keys[i], &key) < 0);
    return count;
}

static LineKeys lines_with(const PivotSide *axis, int32_t field, int32_t item) {
    const size_t first = count_keys_before(axis, (PivotLineKey){field, item, 0});
    const size_t end = count_keys_before(axis, (PivotLineKey){field, item, axis->line_count});
    return (LineKeys){axis->keys + first, end - first};
}

/* A line that fits has every item that is asked for, so those with the rarest are enough. */
static LineKeys candidate_lines(const PivotQuery *query, const PivotSide *axis) {
    LineKeys fewest = {NULL, SIZE_MAX};
    for (int32_t i = 0; i < axis->field_count; i++) {
        const int32_t field = axis->fields[i];
        if (field != PIVOT_DATA_FIELDS && query->items[field] >= 0) {
            const LineKeys lines = lines_with(axis, field, query->items[field]);
            fewest = lines.count < fewest.count ? lines : fewest;
        }
    }
    return fewest.count == SIZE_MAX ? lines_with(axis, -1, -1) : fewest;
}

/* An outer field may be left out if only one line fits. -1 if none does. */
static int32_t find_line(const PivotQuery *query, const PivotSide *axis) {
    if (!axis->field_count) {
        return 0;
    }
    const LineKeys candidates = candidate_lines(query, axis);
    LineFit best = FIT_NONE;
    int32_t found = -1;
    for (size_t k = 0; k < candidates.count && best != FIT_EXACT; k++) {
        const int32_t i = candidates.keys[k].line;
        const LineFit fit = line_fit(query, axis, &axis->lines[i]);
        if (fit != FIT_NONE && fit >= best && holds_values(query->pivot, axis, i)) {
            found = fit > best ? i : -1;
            best = fit;
        }
    }
    return found;
}

static bool find_value(const Call *call, const PivotTable *pivot, Address *at) {
    Arena *arena = call_arena(call);
    const PivotQuery query = {pivot, find_data_field(arena, pivot, call_text(call, 0)),
                              ARENA_NEW(arena, int32_t, pivot->field_count)};
    for (int32_t i = 0; i < pivot->field_count; i++) {
        query.items[i] = -1;
    }
    for (int32_t i = 2; i + 1 < call->count; i += 2) {
        if (!add_condition(call->host, &query, call->arguments[i], call->arguments[i + 1])) {
            return false;
        }
    }
    const int32_t row = find_line(&query, &pivot->rows);
    const int32_t column = find_line(&query, &pivot->columns);
    *at = pivot->first_value;
    at->row += row;
    at->column += column;
    return query.data_field >= 0 && row >= 0 && column >= 0 && area_holds(pivot->area, *at);
}

Value pivot_data(const Call *call) {
    static const char UNREAD[] = "a value of a pivot table that only Excel can find";
    Host *host = call->host;
    const Value place = call->arguments[1];
    if (place.kind == VALUE_ERROR) {
        return place;
    }
    const PivotTable *pivot =
        value_is_area(place) ? host->methods->pivot(host, place.reference->areas[0]) : NULL;
    if (pivot && !pivot->is_readable) {
        return host->methods->decline(host, UNREAD);
    }
    Address at;
    if (!pivot || !find_value(call, pivot, &at)) {
        return host->methods->guess(host, value_error(ERROR_REF), UNREAD);
    }
    /* Asking whether the cell is ready also makes the formula depend on it. */
    const Value value = host->methods->ready(host, area_of_cell(at))
                            ? host->methods->value(host, at)
                            : value_blank();
    return value.kind == VALUE_BLANK ? host->methods->guess(host, value_number(0), UNREAD) : value;
}
