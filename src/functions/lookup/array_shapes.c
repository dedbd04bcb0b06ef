/* Functions that cut, stack, fold and fill arrays. */
#include "base/system/limits.h"
#include "base/system/memory.h"
#include "functions/grid.h"
#include "functions/lambda_arrays.h"
#include "functions/numbers.h"
#include "functions/registry.h"
#include "functions/rules.h"
#include "functions/slice.h"

#include <string.h>

enum { TAKING, DROPPING };
/* Bits of TOCOL's and TRIMRANGE's modes. */
enum { SKIP_BLANKS = 1, SKIP_ERRORS = 2 };
enum { TRIM_LEADING = 1, TRIM_TRAILING = 2 };
enum { BOTH_BITS = 3 };

static bool is_table(Value value) {
    return value.kind != VALUE_ERROR && value.kind != VALUE_LAMBDA &&
           (value.kind != VALUE_REFERENCE || value_is_area(value));
}

static Value padding(const Call *call, int32_t index) {
    return call_has(call, index) ? call->arguments[index] : value_error(ERROR_NA);
}

/* Shortens a length by TAKE's or DROP's count, and returns where what is left starts. */
static int32_t cut_length(const Call *call, int32_t index, int32_t *length) {
    const bool dropping = call->function->variant == DROPPING;
    const int32_t whole = *length;
    const int32_t count = CLAMP(call_integer(call, index, dropping ? 0 : whole), -whole, whole);
    *length = dropping ? whole - ABS(count) : ABS(count);
    return (count < 0) != dropping ? whole - *length : 0;
}

static Value cut(const Call *call) {
    if (!is_table(call->arguments[0])) {
        return value_refused(call->arguments[0]);
    }
    Shape shape = shape_of(call->arguments[0]);
    const int32_t top = cut_length(call, 1, &shape.rows);
    const int32_t left = cut_length(call, 2, &shape.columns);
    return shape.rows > 0 && shape.columns > 0
               ? slice(call->host, call->arguments[0], top, left, shape)
               : value_error(ERROR_CALC);
}

/* Copies a grid to a place in an array, and pads the rest of a block of the given shape. */
static void paste(Array *array, int32_t top, int32_t left, Shape block, const Grid *grid,
                  Value pad) {
    for (int32_t row = 0; row < MIN(block.rows, array->stored_rows - top); row++) {
        for (int32_t column = 0; column < block.columns; column++) {
            const bool inside = row < grid->rows && column < grid->columns;
            const Value item = inside ? grid_at(grid, row, column) : pad;
            array_put(array, top + row, left + column,
                      item.kind == VALUE_MISSING ? value_blank() : item);
        }
    }
}

static Value expand(const Call *call) {
    const Grid grid = grid_of(call->host, call->arguments[0]);
    const Shape shape = {call_integer(call, 1, grid.rows), call_integer(call, 2, grid.columns)};
    if (shape.rows < grid.rows || shape.columns < grid.columns) {
        return value_error(ERROR_VALUE);
    }
    Array *array = array_new(call_arena(call), shape.rows, shape.columns);
    if (array) {
        paste(array, 0, 0, shape, &grid, padding(call, 3));
    }
    return value_array(array);
}

static Value stack(const Call *call) {
    const bool across = call->function->variant;
    Grid *grids = ARENA_NEW(call_arena(call), Grid, call->count);
    int64_t length = 0;
    int32_t breadth = 0;
    for (int32_t i = 0; i < call->count; i++) {
        grids[i] = grid_of(call->host, call->arguments[i]);
        length += across ? grids[i].columns : grids[i].rows;
        breadth = MAX(breadth, across ? grids[i].rows : grids[i].columns);
    }
    /* Side by side, whole columns stay alike below their used rows. */
    int32_t varying_rows = 0;
    for (int32_t i = 0; i < call->count; i++) {
        varying_rows =
            MAX(varying_rows, grids[i].rows < breadth ? grids[i].rows : grids[i].used_rows);
    }
    Array *array = across ? array_new(call_arena(call), MIN(varying_rows + 1, breadth), length)
                          : array_new(call_arena(call), length, breadth);
    for (int32_t i = 0, at = 0; array && i < call->count; i++) {
        const Shape block =
            across ? (Shape){breadth, grids[i].columns} : (Shape){grids[i].rows, breadth};
        paste(array, across ? 0 : at, across ? at : 0, block, &grids[i], value_error(ERROR_NA));
        at += shape_length(block, across);
        array->rows = across ? breadth : array->rows;
    }
    return value_array(array);
}

/* Each sheet of a 3-D reference counts as an argument. */
static Value stack_sheets(const Call *call) {
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(Value));
    for (int32_t i = 0; i < call->count; i++) {
        const Value argument = value_lambda_in_array(call->host, call->arguments[i]);
        const bool layered = argument.kind == VALUE_REFERENCE && argument.reference->across_sheets;
        for (int32_t k = 0; k < (layered ? argument.reference->count : 1); k++) {
            const Value part =
                layered ? value_area(call_arena(call), argument.reference->areas[k]) : argument;
            g_array_append_val(parts, part);
        }
    }
    Call flat = *call;
    flat.arguments = (const Value *)(const void *)parts->data;
    flat.count = (int32_t)parts->len;
    return stack(&flat);
}

static bool is_skipped(Value item, int32_t skip) {
    return (skip & SKIP_BLANKS && value_is_empty(item)) ||
           (skip & SKIP_ERRORS && item.kind == VALUE_ERROR);
}

/* Returns false if there are too many items to look at. */
static bool list_items(const Grid *grid, int32_t skip, bool by_column, GArray *items) {
    bool tail_skipped = true;
    for (int32_t column = 0; column < grid->columns; column++) {
        tail_skipped = tail_skipped && is_skipped(grid_at(grid, grid->rows - 1, column), skip);
    }
    const int32_t rows = tail_skipped ? grid->used_rows : grid->rows;
    if ((int64_t)rows * grid->columns > LIMIT_ARRAY_CELLS - items->len ||
        !memory_need_scratch(2 * (items->len + (size_t)rows * (size_t)grid->columns) *
                             sizeof(Value))) {
        return false;
    }
    for (int32_t i = 0; i < rows * grid->columns; i++) {
        const Value item = by_column ? grid_at(grid, i % rows, i / rows) : grid_item(grid, i);
        if (!is_skipped(item, skip)) {
            g_array_append_val(items, item);
        }
    }
    return true;
}

static Value flatten(const Call *call) {
    const Value whole = call->arguments[0];
    const int32_t skip = call_integer(call, 1, 0);
    if (skip < 0 || skip > BOTH_BITS) {
        return value_error(ERROR_VALUE);
    }
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(Value));
    const bool is_reference = whole.kind == VALUE_REFERENCE;
    for (int32_t i = 0; i < (is_reference ? whole.reference->count : 1); i++) {
        const Grid grid =
            grid_of(call->host,
                    is_reference ? value_area(call_arena(call), whole.reference->areas[i]) : whole);
        if (!list_items(&grid, skip, call_boolean(call, 2, false), items)) {
            return value_error(ERROR_NUM);
        }
    }
    const bool across = call->function->variant;
    Array *line = array_new(call_arena(call), across ? 1 : items->len, across ? items->len : 1);
    if (!line) {
        return value_error(ERROR_CALC);
    }
    memcpy(line->cells, items->data, sizeof(Value) * items->len);
    return value_array(line);
}

/* A value that may become a blank or an error may drop out of the list or come into it. */
static Value rule_flatten(const Call *call, Value result) {
    Scan scan = scan_of(call->host, call->arguments[0]);
    for (const Value *item; call_integer(call, 1, 0) && (item = scan_next(&scan));) {
        if (graph_may_change_kind(call->host->graph, item->node) ||
            graph_traits(call->host->graph, item->node) & NODE_MAY_ERR) {
            return rule_opaque(call, result);
        }
    }
    return rule_moves(call, result);
}

static Value wrap(const Call *call) {
    const bool across = call->function->variant;
    const Grid line = grid_of(call->host, call->arguments[0]);
    const int32_t breadth = call_integer(call, 1, 0);
    if (!is_table(call->arguments[0]) || (line.rows > 1 && line.columns > 1)) {
        return value_refused(call->arguments[0]);
    }
    if (breadth < 1) {
        return value_error(ERROR_NUM);
    }
    const int64_t folds = (grid_size(&line) + breadth - 1) / breadth;
    const int32_t length = folds == 1 ? (int32_t)grid_size(&line) : breadth;
    Array *array = array_new(call_arena(call), across ? folds : length, across ? length : folds);
    for (int32_t i = 0; array && i < folds * length; i++) {
        array_put(array, across ? i / length : i % length, across ? i % length : i / length,
                  i < grid_size(&line) ? grid_item(&line, i) : padding(call, 2));
    }
    return value_array(array);
}

/* The smallest rectangle of a grid, counted from its corner, that holds all that isn't blank. */
static Area filled_part(Host *host, Value table) {
    const Grid grid = grid_of(host, table);
    Area part = {0, grid.rows, grid.columns, -1, -1};
    if (grid.is_range) {
        Scan scan = scan_of(host, table);
        while (scan_next(&scan)) {
            part = area_span(part, area_of_cell((Address){0, scan.walk.at.row - grid.area.top,
                                                          scan.walk.at.column - grid.area.left}));
        }
        return part;
    }
    for (int32_t row = 0; row < MIN(grid.used_rows + 1, grid.rows); row++) {
        for (int32_t column = 0; column < grid.columns; column++) {
            const int32_t last = row < grid.used_rows ? row : grid.rows - 1;
            if (!value_is_empty(grid_at(&grid, row, column))) {
                part = area_span(part, (Area){0, row, column, last, column});
            }
        }
    }
    return part;
}

static Value trim_range(const Call *call) {
    const Value table = call->arguments[0];
    const int32_t rows = call_integer(call, 1, BOTH_BITS);
    const int32_t columns = call_integer(call, 2, BOTH_BITS);
    if (!is_table(table) || rows < 0 || rows > BOTH_BITS || columns < 0 || columns > BOTH_BITS) {
        return value_refused(table);
    }
    const Shape shape = shape_of(table);
    const Area filled = filled_part(call->host, table);
    const Area kept = {0, rows & TRIM_LEADING ? filled.top : 0,
                       columns & TRIM_LEADING ? filled.left : 0,
                       rows & TRIM_TRAILING ? filled.bottom : shape.rows - 1,
                       columns & TRIM_TRAILING ? filled.right : shape.columns - 1};
    return area_is_empty(kept) ? value_error(ERROR_REF)
                               : slice(call->host, table, kept.top, kept.left,
                                       (Shape){area_rows(kept), area_columns(kept)});
}

static Value sequence(const Call *call) {
    const int32_t rows = call_integer(call, 0, 1);
    const int32_t columns = call_integer(call, 1, 1);
    if (rows < 1 || columns < 1 || rows > LIMIT_ROWS || columns > LIMIT_ROWS) {
        return value_error(MIN(rows, columns) == 0 ? ERROR_CALC : ERROR_VALUE);
    }
    Array *array = array_new(call_arena(call), rows, columns);
    const Term step = call_term(call, 3, 1);
    Term next = call_term(call, 2, 1);
    /* Excel adds the step again and again, so its rounding errors pile up. */
    for (int32_t i = 0; array && i < rows * columns; i++) {
        array->cells[i] = term_value(next);
        next = term_add(call->host->graph, next, step);
    }
    return value_array(array);
}

static Value rule_sequence(const Call *call, Value result) {
    return call_term(call, 0, 1).node || call_term(call, 1, 1).node ? rule_opaque(call, result)
                                                                    : result;
}

static const Function functions[] = {
    {"DROP", "pn|n", "array, rows, [columns]",
     "Leaves out the first rows and columns, or the last.", .body = cut, .rule = rule_moves,
     .flags = FUNCTION_NEW, .variant = DROPPING},
    {"EXPAND", "an|ne", "array, rows, [columns], [padding]", "Pads an array to a size.",
     .body = expand, .rule = rule_moves, .flags = FUNCTION_NEW},
    {"HSTACK", "a(a)", "array, ...", "Puts arrays side by side.", .body = stack_sheets,
     .rule = rule_moves, .flags = FUNCTION_NEW, .variant = ACROSS},
    {"SEQUENCE", "n|nnn", "rows, [columns], [start], [step]",
     "Fills an array with evenly spaced numbers.", .body = sequence, .rule = rule_sequence,
     .flags = FUNCTION_NEW},
    {"TAKE", "pn|n", "array, rows, [columns]", "Keeps the first rows and columns, or the last.",
     .body = cut, .rule = rule_moves, .flags = FUNCTION_NEW, .variant = TAKING},
    {"TOCOL", "a|nb", "array, [skip], [by_column]",
     "Lists an array in one column, skipping blanks (1), errors (2) or both (3).", .body = flatten,
     .rule = rule_flatten, .flags = FUNCTION_NEW | FUNCTION_MOVES, .variant = DOWN},
    {"TOROW", "a|nb", "array, [skip], [by_column]",
     "Lists an array in one row, skipping blanks (1), errors (2) or both (3).", .body = flatten,
     .rule = rule_flatten, .flags = FUNCTION_NEW | FUNCTION_MOVES, .variant = ACROSS},
    {"TRIMRANGE", "a|nn", "range, [rows], [columns]",
     "Cuts off leading (1), trailing (2) or all outer (3) blank rows and columns.",
     .body = trim_range, .rule = rule_moves, .flags = FUNCTION_NEW},
    {"VSTACK", "a(a)", "array, ...", "Puts arrays one below the other.", .body = stack_sheets,
     .rule = rule_moves, .flags = FUNCTION_NEW, .variant = DOWN},
    {"WRAPCOLS", "an|e", "line, count, [padding]", "Folds a row or column into columns.",
     .body = wrap, .rule = rule_moves, .flags = FUNCTION_NEW, .variant = DOWN},
    {"WRAPROWS", "an|e", "line, count, [padding]", "Folds a row or column into rows.", .body = wrap,
     .rule = rule_moves, .flags = FUNCTION_NEW, .variant = ACROSS},
};

DEFINE_FAMILY(array_shapes, "Dynamic arrays", functions);
