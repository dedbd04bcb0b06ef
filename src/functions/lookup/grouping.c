/* GROUPBY and PIVOTBY. GROUPBY is a pivot table with no column keys. */
#include "base/value/characters.h"
#include "base/value/coerce.h"
#include "functions/lookup/axis.h"
#include "functions/registry.h"
#include "functions/rules.h"
#include "functions/slice.h"

#include <stdlib.h>

enum { MOST_KEYS = 255 };

/* Bits of the field_headers argument. */
enum { HEADERS_GIVEN = 1, HEADERS_SHOWN = 2 };

/* What a function of two arguments, such as PERCENTOF, gets as its second. */
typedef enum Whole {
    WHOLE_COLUMN,
    WHOLE_ROW,
    WHOLE_TABLE,
    WHOLE_PARENT_COLUMN,
    WHOLE_PARENT_ROW,
} Whole;

/* The numbers of the arguments. One that the function lacks is ABSENT, and so never given. */
enum { ABSENT = LIMIT_ARGUMENTS };
typedef struct Signature {
    int32_t column_keys, values, function, headers, depths[2], orders[2], filter, flat, whole;
} Signature;

static const Signature SIGNATURES[] = {
    {ABSENT, 1, 2, 3, {4, ABSENT}, {5, ABSENT}, 6, 7, ABSENT},
    {1, 2, 3, 4, {5, 7}, {6, 8}, 9, ABSENT, 10},
};

typedef struct Pivot {
    const Call *call;
    const Signature *signature;
    Lines values;
    PivotAxis axes[2]; /* DOWN and ACROSS */
    int32_t headers;
    GraphNode cause; /* set if a Solver variable has a say in the order */
} Pivot;

static int compare_records(const void *left, const void *right) {
    return *(const int32_t *)left - *(const int32_t *)right;
}

/* The values of the records at some ranks of an axis, and of another unless that is NULL, in the
 * order in which they were given. Blank if there are none. */
static Value gather(const Pivot *pivot, const PivotAxis *axis, Ranks ranks, const PivotAxis *other,
                    Ranks others, int32_t column) {
    if (other && others.end - others.first < ranks.end - ranks.first) {
        return gather(pivot, other, others, axis, ranks, column);
    }
    g_autofree int32_t *records = g_new(int32_t, (size_t)(ranks.end - ranks.first));
    int32_t count = 0;
    for (int32_t rank = ranks.first; rank < ranks.end; rank++) {
        const int32_t record = axis->records[rank];
        records[count] = record;
        count +=
            !other || (other->ranks[record] >= others.first && other->ranks[record] < others.end);
    }
    qsort(records, (size_t)count, sizeof *records, compare_records);
    Array *values = array_new(call_arena(pivot->call), count, 1);
    for (int32_t i = 0; values && i < count; i++) {
        values->cells[i] = lines_at(&pivot->values, records[i], column);
    }
    return values ? value_array(values) : value_blank();
}

static Value apply(const Pivot *pivot, const Value *arguments, int32_t count) {
    Host *host = pivot->call->host;
    const Value result = host->methods->apply(
        host, pivot->call->arguments[pivot->signature->function], arguments, count);
    const Shape shape = shape_of(result);
    return result.kind == VALUE_LAMBDA || shape.rows > 1 || shape.columns > 1
               ? value_error(ERROR_CALC)
               : slice_item(host, result, 0, 0);
}

/* This is also how a function that wants two arguments answers one. */
static bool is_refusal(Value result) {
    return result.kind == VALUE_ERROR && result.error == ERROR_VALUE;
}

/* Frees the gathered values, unless the result or a problem's cause may lie among them. */
static Value kept_alone(const Pivot *pivot, Arena mark, Value result) {
    if (result.kind != VALUE_TEXT && !pivot->call->host->waiting) {
        arena_rewind(call_arena(pivot->call), mark);
    }
    return result;
}

/* An AxisSummary. */
static Value summarise_group(const PivotAxis *axis, Ranks ranks, int32_t column, void *data) {
    Pivot *pivot = data;
    const Arena mark = *call_arena(pivot->call);
    Value arguments[2] = {gather(pivot, axis, ranks, NULL, ranks, column)};
    Value result = apply(pivot, arguments, 1);
    if (is_refusal(result)) {
        arguments[1] = gather(pivot, axis, (Ranks){0, axis->count}, NULL, ranks, column);
        result = apply(pivot, arguments, 2);
    }
    pivot->cause = pivot->cause ? pivot->cause : result.node;
    return kept_alone(pivot, mark, result);
}

static Value summarise_cell(const Pivot *pivot, const Band *row, const Band *across,
                            int32_t column) {
    const PivotAxis *axes = pivot->axes;
    const Arena mark = *call_arena(pivot->call);
    Value arguments[2] = {
        gather(pivot, &axes[DOWN], row->ranks, &axes[ACROSS], across->ranks, column)};
    if (arguments[0].kind == VALUE_BLANK) {
        return value_text(text_empty());
    }
    Value result = apply(pivot, arguments, 1);
    if (is_refusal(result)) {
        const Ranks all = {0, axes[DOWN].count};
        const Ranks wholes[][2] = {[WHOLE_COLUMN] = {all, across->ranks},
                                   [WHOLE_ROW] = {row->ranks, all},
                                   [WHOLE_TABLE] = {all, all},
                                   [WHOLE_PARENT_COLUMN] = {row->ranks, across->parent},
                                   [WHOLE_PARENT_ROW] = {row->parent, across->ranks}};
        const Ranks *whole = wholes[call_integer(pivot->call, pivot->signature->whole, 0)];
        arguments[1] =
            gather(pivot, &axes[DOWN], whole[DOWN], &axes[ACROSS], whole[ACROSS], column);
        result = apply(pivot, arguments, 2);
    }
    return kept_alone(pivot, mark, result);
}

static int32_t total_depth(const Pivot *pivot, bool across) {
    return call_integer(pivot->call, pivot->signature->depths[across], 1);
}

static Value band_label(const Pivot *pivot, bool across, const Band *band, int32_t level) {
    const PivotAxis *axis = &pivot->axes[across];
    if (level < band->depth) {
        return lines_at(&axis->keys, axis->records[band->ranks.first], level);
    }
    const char *total = ABS(total_depth(pivot, across)) > 1 ? "Grand Total" : "Total";
    return value_literal(call_arena(pivot->call), level == 0 ? total : "");
}

static Value field_name(const Pivot *pivot, const Lines *lines, const char *kind, int32_t field) {
    g_autofree char *made_up = g_strdup_printf("%s %d", kind, field + 1);
    return pivot->headers & HEADERS_GIVEN ? lines_at(lines, 0, field)
                                          : value_literal(call_arena(pivot->call), made_up);
}

static Value column_keys_title(const Pivot *pivot) {
    const Lines *keys = &pivot->axes[ACROSS].keys;
    GString *title = g_string_new(NULL);
    for (int32_t field = 0; field < keys->width; field++) {
        const Value name =
            coerce_text(field_name(pivot, keys, "Column Field", field), call_arena(pivot->call));
        g_string_append(title, field > 0 ? ", " : "");
        g_string_append(title, name.kind == VALUE_TEXT ? name.text->bytes : error_name(name.error));
    }
    return value_built(call_arena(pivot->call), title);
}

/* Rows count from the first band, so those of the column keys and of the names are negative. */
static Value table_cell(const Pivot *pivot, int32_t row, int32_t column) {
    const PivotAxis *down = &pivot->axes[DOWN];
    const PivotAxis *across = &pivot->axes[ACROSS];
    const bool named = pivot->headers & HEADERS_SHOWN;
    if (column < down->keys.width) {
        if (row >= 0) {
            return band_label(pivot, DOWN, &down->bands[row], column);
        }
        return named && row == -1 ? field_name(pivot, &down->keys, "Row Field", column)
                                  : value_text(text_empty());
    }
    const Band *band = &across->bands[(column - down->keys.width) / pivot->values.width];
    const int32_t field = (column - down->keys.width) % pivot->values.width;
    const int32_t level = row + named + across->keys.width;
    if (row >= 0) {
        return summarise_cell(pivot, &down->bands[row], band, field);
    }
    if (level < 0) {
        return column == down->keys.width ? column_keys_title(pivot) : value_text(text_empty());
    }
    return level < across->keys.width ? band_label(pivot, ACROSS, band, level)
                                      : field_name(pivot, &pivot->values, "Value", field);
}

static Value lay_out(const Pivot *pivot) {
    const PivotAxis *across = &pivot->axes[ACROSS];
    const int32_t name_rows = pivot->headers & HEADERS_SHOWN ? 1 + (across->keys.width > 0) : 0;
    const int32_t top = across->keys.width + name_rows;
    Array *table =
        array_new(call_arena(pivot->call), (int64_t)top + pivot->axes[DOWN].band_count,
                  pivot->axes[DOWN].keys.width + (int64_t)across->band_count * pivot->values.width);
    for (int32_t row = 0; table && row < table->rows && !pivot->call->host->waiting; row++) {
        for (int32_t column = 0; column < table->columns; column++) {
            array_put(table, row, column, table_cell(pivot, row - top, column));
        }
    }
    return value_opaque(pivot->call->host, value_array(table), pivot->cause);
}

/* Lists the records that pass the filter, which may leave out the header. */
static ErrorCode list_records(const Pivot *pivot, GArray *records) {
    const int32_t first = pivot->headers & HEADERS_GIVEN;
    const int32_t count = pivot->values.count;
    const bool filtered = call_has(pivot->call, pivot->signature->filter);
    const Lines filter = lines_of(
        pivot->call->host,
        filtered ? pivot->call->arguments[pivot->signature->filter] : value_boolean(true), DOWN);
    if (filtered && (filter.width > 1 || filter.count > count || filter.count < count - first)) {
        return ERROR_VALUE;
    }
    for (int32_t record = first; record < count; record++) {
        const Value keep =
            coerce_boolean(lines_at(&filter, filtered ? record + filter.count - count : 0, 0));
        if (keep.kind == VALUE_ERROR) {
            return keep.error;
        }
        if (keep.boolean) {
            g_array_append_val(records, record);
        }
    }
    return records->len > 0 ? 0 : ERROR_CALC;
}

static bool read_order(Pivot *pivot, int32_t index, int32_t key_count, AxisOrder *order) {
    const Call *call = pivot->call;
    const int32_t most = key_count + pivot->values.width;
    int32_t *columns = ARENA_NEW(call_arena(call), int32_t, most);
    *order = (AxisOrder){columns, 0, call_integer(call, pivot->signature->flat, 0) == 1,
                         summarise_group, pivot};
    Scan scan = scan_of(call->host, call_has(call, index) ? call->arguments[index] : value_blank());
    for (const Value *item; (item = scan_next(&scan));) {
        if (item->kind != VALUE_NUMBER || fabs(item->number) < 1 || fabs(item->number) > most ||
            order->count == most) {
            return false;
        }
        columns[order->count++] = (int32_t)item->number;
    }
    return true;
}

static bool make_axis(Pivot *pivot, bool across, const GArray *records) {
    const Call *call = pivot->call;
    const int32_t index = across ? pivot->signature->column_keys : 0;
    const Lines none = {.count = pivot->values.count};
    const Lines keys =
        call_has(call, index) ? lines_of(call->host, call->arguments[index], DOWN) : none;
    const int32_t depth = total_depth(pivot, across);
    AxisOrder order;
    if (keys.count != pivot->values.count || keys.width > MOST_KEYS || lines_too_many(&keys) ||
        !read_order(pivot, pivot->signature->orders[across], keys.width, &order) ||
        ABS(depth) > (order.flat ? 1 : MAX(keys.width, 1))) {
        return false;
    }
    pivot->axes[across] = axis_sorted(call_arena(call), keys, records, &order);
    axis_cut(call_arena(call), &pivot->axes[across], depth);
    return true;
}

/* Unless told, takes text above a number for a header. */
static int32_t read_headers(const Pivot *pivot) {
    const Lines *values = &pivot->values;
    const bool seems_given = values->count > 1 && lines_at(values, 0, 0).kind == VALUE_TEXT &&
                             lines_at(values, 1, 0).kind == VALUE_NUMBER;
    return call_integer(pivot->call, pivot->signature->headers, seems_given);
}

static bool is_within(const Call *call, int32_t index, int32_t most) {
    return call_integer(call, index, 0) >= 0 && call_integer(call, index, 0) <= most;
}

static Value group(const Call *call) {
    const Signature *signature = &SIGNATURES[call->function->variant];
    for (int32_t i = 0; i < call->count; i++) {
        if (call->arguments[i].kind == VALUE_ERROR) {
            return call->arguments[i];
        }
    }
    if (call->arguments[signature->function].kind != VALUE_LAMBDA ||
        !(call_has(call, 0) || call_has(call, signature->column_keys)) ||
        !is_within(call, signature->headers, HEADERS_GIVEN | HEADERS_SHOWN) ||
        !is_within(call, signature->flat, 1) ||
        !is_within(call, signature->whole, WHOLE_PARENT_ROW)) {
        return value_error(ERROR_VALUE);
    }
    Pivot pivot = {call, signature,
                   .values = lines_of(call->host, call->arguments[signature->values], DOWN)};
    pivot.headers = read_headers(&pivot);
    g_autoptr(GArray) records = g_array_new(FALSE, FALSE, sizeof(int32_t));
    const ErrorCode error = grid_size(&pivot.values.grid) > LIMIT_ARRAY_CELLS
                                ? ERROR_NUM
                                : list_records(&pivot, records);
    if (error || !make_axis(&pivot, DOWN, records) || !make_axis(&pivot, ACROSS, records)) {
        return value_error(error ? error : ERROR_VALUE);
    }
    return lay_out(&pivot);
}

/* The function records the summaries itself, so only the other arguments can make them jump. */
static Value rule_group(const Call *call, Value result) {
    for (int32_t i = 0; i < call->count; i++) {
        if (i != SIGNATURES[call->function->variant].values) {
            result = value_opaque(call->host, result, value_cause(call->host, call->arguments[i]));
        }
    }
    return result;
}

static const Function functions[] = {
    {"GROUPBY", "aaa|nnaan",
     "keys, values, function, [headers], [total_depth], [order], [filter], [flat]",
     "Groups rows by their keys and sums up each group's values with a function.", .body = group,
     .rule = rule_group, .flags = FUNCTION_NEW | FUNCTION_TAKES_LAMBDA, .variant = 0},
    {"PIVOTBY", "aaaa|nnanaan",
     "row_keys, column_keys, values, function, [headers], [row_total_depth], [row_order], "
     "[column_total_depth], [column_order], [filter], [relative_to]",
     "Groups rows by two sets of keys, down and across, and sums up their values with a function.",
     .body = group, .rule = rule_group, .flags = FUNCTION_NEW | FUNCTION_TAKES_LAMBDA,
     .variant = 1},
};

DEFINE_FAMILY(grouping, "Dynamic arrays", functions);
