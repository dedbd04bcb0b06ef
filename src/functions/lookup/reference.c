/* Functions that make references, or tell where they lie. */
#include "base/value/characters.h"
#include "functions/grid.h"
#include "functions/lookup/positions.h"
#include "functions/registry.h"
#include "functions/rules.h"
#include "functions/slice.h"

#include <string.h>

typedef enum Anchoring { ANCHOR_BOTH = 1, ANCHOR_ROW, ANCHOR_COLUMN, ANCHOR_NEITHER } Anchoring;

static Value pick_area(const Call *call, Value table, int32_t number) {
    const int32_t count = table.kind == VALUE_REFERENCE ? table.reference->count : 1;
    if (table.kind == VALUE_ERROR) {
        return table;
    }
    if (number < 1 || (table.kind == VALUE_REFERENCE && table.reference->across_sheets)) {
        return value_error(ERROR_VALUE);
    }
    if (number > count) {
        return value_error(ERROR_REF);
    }
    return count == 1
               ? table
               : value_with_node(value_area(call_arena(call), table.reference->areas[number - 1]),
                                 table.node);
}

static Value index_of(const Call *call) {
    const Value table = pick_area(call, call->arguments[0], call_integer(call, 3, 1));
    const Shape shape = shape_of(table);
    const bool only_index = call->count == 2;
    const bool along_row = only_index && shape.rows == 1;
    const int32_t row = along_row ? 0 : call_integer(call, 1, 0);
    const int32_t column = call_integer(call, along_row ? 1 : 2, 0);
    if (table.kind == VALUE_ERROR) {
        return table;
    }
    if (row < 0 || column < 0) {
        return value_error(ERROR_VALUE);
    }
    if (row > shape.rows || column > shape.columns ||
        (only_index && table.kind == VALUE_REFERENCE && row > 0 && shape.columns > 1)) {
        return value_error(ERROR_REF);
    }
    return slice(call->host, table, MAX(row, 1) - 1, MAX(column, 1) - 1,
                 (Shape){row ? 1 : shape.rows, column ? 1 : shape.columns});
}

/* Moves and resizes one dimension; a negative size reaches backwards. */
static bool shift_span(int32_t *first, int32_t *last, int64_t shift, int64_t size, int32_t limit) {
    const int64_t start = *first + shift + (size < 0 ? size + 1 : 0);
    const int64_t end = start + ABS(size);
    if (size == 0 || start < 0 || end > limit) {
        return false;
    }
    *first = (int32_t)start;
    *last = (int32_t)end - 1;
    return true;
}

/* A size between 0 and 1 counts as 1. */
static int32_t size_argument(const Call *call, int32_t index, int32_t otherwise) {
    const double size = call_number(call, index, otherwise);
    return size > 0 && size < 1 ? 1 : call_integer(call, index, otherwise);
}

static Value offset(const Call *call) {
    const Value origin = call->arguments[0];
    if (!value_is_area(origin)) {
        return value_refused(origin);
    }
    Area area = origin.reference->areas[0];
    if (!shift_span(&area.top, &area.bottom, call_integer(call, 1, 0),
                    size_argument(call, 3, area_rows(area)), LIMIT_ROWS) ||
        !shift_span(&area.left, &area.right, call_integer(call, 2, 0),
                    size_argument(call, 4, area_columns(area)), LIMIT_COLUMNS)) {
        return value_error(ERROR_REF);
    }
    return value_with_node(value_area(call_arena(call), area), origin.node);
}

static Value indirect(const Call *call) {
    const bool a1_style = call_boolean(call, 1, call->count == 1);
    return call->host->methods->resolve(call->host, call_text(call, 0), !a1_style);
}

static void append_r1c1(GString *out, char letter, int32_t number, bool anchored) {
    g_string_append_c(out, letter);
    if (anchored || number != 0) {
        g_string_append_printf(out, anchored ? "%d" : "[%d]", number);
    }
}

static bool coordinate_fits(int32_t number, int32_t limit, bool is_offset) {
    return is_offset ? number > -limit && number < limit : number >= 1 && number <= limit;
}

/* In "[Book.xlsx]Sheet" the brackets, and the dots between them, call for no quotes. */
static void append_sheet(GString *out, const char *name) {
    const char *end = name[0] == '[' ? strchr(name, ']') : NULL;
    bool plain = end && end[1] && !sheet_name_needs_quotes(end + 1);
    for (const char *c = name + 1; plain && c < end; c = g_utf8_next_char(c)) {
        plain = g_unichar_isalnum(g_utf8_get_char(c)) || *c == '.' || *c == '_';
    }
    if (plain) {
        g_string_append_printf(out, "%s!", name);
    } else {
        sheet_prefix_append(out, name);
    }
}

static Value address(const Call *call) {
    const int32_t row = call_integer(call, 0, 0);
    const int32_t column = call_integer(call, 1, 0);
    const int32_t anchoring = call_integer(call, 2, ANCHOR_BOTH);
    const bool a1_style = call_boolean(call, 3, true);
    const bool row_anchored = anchoring <= ANCHOR_ROW;
    const bool column_anchored = anchoring == ANCHOR_BOTH || anchoring == ANCHOR_COLUMN;
    if (anchoring < ANCHOR_BOTH || anchoring > ANCHOR_NEITHER ||
        !coordinate_fits(row, LIMIT_ROWS, !a1_style && !row_anchored) ||
        !coordinate_fits(column, LIMIT_COLUMNS, !a1_style && !column_anchored)) {
        return value_error(ERROR_VALUE);
    }
    GString *out = g_string_new(NULL);
    if (call_text(call, 4)->length > 0) {
        append_sheet(out, call_text(call, 4)->bytes);
    } else if (call_has(call, 4)) {
        g_string_append_c(out, '!');
    }
    if (a1_style) {
        char letters[ADDRESS_TEXT_SIZE];
        column_format(column - 1, letters);
        g_string_append_printf(out, "%s%s%s%d", column_anchored ? "$" : "", letters,
                               row_anchored ? "$" : "", row);
    } else {
        append_r1c1(out, 'R', row, row_anchored);
        append_r1c1(out, 'C', column, column_anchored);
    }
    return value_built(call_arena(call), out);
}

static Value coordinates(const Call *call) {
    const bool across = call->function->variant;
    if (call_has(call, 0) && !value_is_area(call->arguments[0])) {
        return value_refused(call->arguments[0]);
    }
    const Area area =
        call_has(call, 0) ? call->arguments[0].reference->areas[0] : call->host->caller;
    const int32_t first = (across ? area.left : area.top) + 1;
    const int32_t count = across ? area_columns(area) : area_rows(area);
    if (count == 1 || !call->array_mode) {
        return value_number(first);
    }
    Array *numbers = array_new(call_arena(call), across ? 1 : count, across ? count : 1);
    for (int32_t i = 0; numbers && i < count; i++) {
        numbers->cells[i] = value_number(first + i);
    }
    return value_array(numbers);
}

static Value extent(const Call *call) {
    const Value value = call->arguments[0];
    if (value.kind == VALUE_ERROR || (value.kind == VALUE_REFERENCE && !value_is_area(value))) {
        return value.kind == VALUE_ERROR ? value : value_error(ERROR_REF);
    }
    return value_number(shape_length(shape_of(value), call->function->variant));
}

static Value areas(const Call *call) {
    const Value value = call->arguments[0];
    return value.kind == VALUE_REFERENCE && !value.reference->across_sheets
               ? value_number(value.reference->count)
               : value_refused(value);
}

static Value hyperlink(const Call *call) {
    return call->arguments[call_has(call, 1) ? 1 : 0];
}

static Value transpose(const Call *call) {
    const Value value = call->arguments[0];
    const Grid grid = grid_of(call->host, value);
    if (grid_size(&grid) == 1) {
        return grid_at(&grid, 0, 0);
    }
    Array *turned = array_new(call_arena(call), grid.columns, grid.rows);
    for (int32_t row = 0; turned && row < grid.rows; row++) {
        for (int32_t column = 0; column < grid.columns; column++) {
            array_put(turned, column, row, grid_at(&grid, row, column));
        }
    }
    return value_array(turned);
}

/* SINGLE and ANCHORARRAY are how files spell the signs @ and #. */
static Value single(const Call *call) {
    return value_intersect(call->host, call->arguments[0]);
}

static Value spill_of(const Call *call) {
    const Value anchor = call->arguments[0];
    if (anchor.kind != VALUE_REFERENCE) {
        return anchor.kind == VALUE_ERROR ? anchor : value_error(ERROR_REF);
    }
    return call->host->methods->spill(call->host, area_corner(anchor.reference->areas[0]));
}

static const Function functions[] = {
    {"ADDRESS", "nn|nbt", "row, column, [anchoring], [a1_style], [sheet]",
     "Writes a cell's address as text.", .body = address},
    {"ANCHORARRAY", "p", "cell", "Gives the cells that a formula spills into, as # does.",
     .body = spill_of, .flags = FUNCTION_NEW},
    {"AREAS", "p", "reference", "Counts the areas of a reference.", .body = areas,
     .rule = rule_constant},
    {"COLUMN", "|p", "[reference]", "Gives the column numbers of a reference or of this cell.",
     .body = coordinates, .rule = rule_constant, .variant = ACROSS},
    {"COLUMNS", "p", "array", "Counts the columns of a range or array.", .body = extent,
     .rule = rule_constant, .variant = ACROSS},
    {"HYPERLINK", "v|v", "link, [label]", "Gives a link's label, or the link if it has none.",
     .body = hyperlink},
    {"INDEX", "pn|nn", "table, row, [column], [area]",
     "Gives a table's cell, or with 0 its whole row or column.", .body = index_of,
     .rule = rule_index, .flags = FUNCTION_MOVES | FUNCTION_RULE_TAKES_ERRORS},
    {"INDIRECT", "t|b", "text, [a1_style]", "Gives the reference that a text spells.",
     .body = indirect, .flags = FUNCTION_DYNAMIC_REFERENCE},
    {"OFFSET", "pnn|nn", "reference, rows, columns, [height], [width]",
     "Moves and resizes a reference.", .body = offset, .rule = rule_offset,
     .flags = FUNCTION_DYNAMIC_REFERENCE | FUNCTION_MOVES | FUNCTION_RULE_TAKES_ERRORS},
    {"ROW", "|p", "[reference]", "Gives the row numbers of a reference or of this cell.",
     .body = coordinates, .rule = rule_constant, .variant = DOWN},
    {"ROWS", "p", "array", "Counts the rows of a range or array.", .body = extent,
     .rule = rule_constant, .variant = DOWN},
    {"SINGLE", "p", "value", "Gives the implicit intersection, as @ does.", .body = single,
     .rule = rule_moves, .flags = FUNCTION_NEW},
    {"TRANSPOSE", "r", "array", "Turns rows into columns.", .body = transpose, .rule = rule_moves},
};

DEFINE_FAMILY(reference, "Look-up and reference", functions);
