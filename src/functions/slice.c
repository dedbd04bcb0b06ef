#include "functions/slice.h"

#include "base/system/limits.h"

Shape shape_of(Value value) {
    if (value.kind == VALUE_REFERENCE) {
        return (Shape){area_rows(value.reference->areas[0]),
                       area_columns(value.reference->areas[0])};
    }
    return value.kind == VALUE_ARRAY ? (Shape){value.array->rows, value.array->columns}
                                     : (Shape){1, 1};
}

static Value slice_array(Arena *arena, const Array *array, int32_t top, int32_t left, Shape shape) {
    const int32_t stored_rows = CLAMP(array->stored_rows - top, 1, shape.rows);
    Array *part = array_new(arena, stored_rows, shape.columns);
    if (!part) {
        return value_error(ERROR_NUM);
    }
    for (int32_t row = 0; row < stored_rows; row++) {
        for (int32_t column = 0; column < shape.columns; column++) {
            array_put(part, row, column, array_at(array, top + row, left + column));
        }
    }
    part->rows = shape.rows;
    return value_array(part);
}

Value slice(Host *host, Value value, int32_t row, int32_t column, Shape shape) {
    if (value.kind == VALUE_REFERENCE) {
        const Area whole = value.reference->areas[0];
        const int32_t top = whole.top + row;
        const int32_t left = whole.left + column;
        const Area part = {whole.sheet, top, left, top + shape.rows - 1, left + shape.columns - 1};
        return value_with_node(value_area(host->arena, part), value.node);
    }
    if (shape.rows == 1 && shape.columns == 1) {
        return slice_item(host, value, row, column);
    }
    return value_with_node(slice_array(host->arena, value.array, row, column, shape), value.node);
}

Value slice_item(Host *host, Value value, int32_t row, int32_t column) {
    if (value.kind == VALUE_REFERENCE) {
        const Area area = value.reference->areas[0];
        const Address at = {area.sheet, area.top + row, area.left + column};
        if (at.row >= LIMIT_ROWS || at.column >= LIMIT_COLUMNS) {
            return value_error(ERROR_REF);
        }
        /* Asking first makes a cell beyond the range a precedent too. */
        return area_holds(area, at) || host->methods->ready(host, area_of_cell(at))
                   ? host->methods->value(host, at)
                   : value_blank();
    }
    const Shape shape = shape_of(value);
    if (value.kind != VALUE_ERROR && (row >= shape.rows || column >= shape.columns)) {
        return value_error(ERROR_NA);
    }
    return value.kind == VALUE_ARRAY ? array_at(value.array, row, column) : value;
}
