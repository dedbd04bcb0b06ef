/* From references to the values in them. */
#include "functions/numbers.h"
#include "functions/rules.h"

static Value first_of_reference(Host *host, Value value) {
    if (value.kind != VALUE_REFERENCE) {
        return value;
    }
    return value_through(host, host->methods->value(host, area_corner(value.reference->areas[0])),
                         value);
}

/* The one cell of the area in the formula's row or column. */
static Value intersect_area(Host *host, Area area) {
    host->intersected = host->intersected || !area_is_cell(area);
    Address at = area_corner(area);
    at.row = area.top == area.bottom ? at.row : host->caller.top;
    at.column = area.left == area.right ? at.column : host->caller.left;
    return area_holds(area, at) ? host->methods->value(host, at) : value_error(ERROR_VALUE);
}

Value value_intersect(Host *host, Value value) {
    Value one;
    if (value.kind == VALUE_REFERENCE) {
        const Reference *reference = value.reference;
        one = reference->count == 1
                  ? intersect_area(host, reference->areas[0])
                  : value_error(reference->across_sheets ? ERROR_REF : ERROR_VALUE);
    } else if (value.kind == VALUE_ARRAY || value.kind == VALUE_REFERENCES) {
        one = first_of_reference(host, value.array->cells[0]);
    } else {
        return value;
    }
    return value_through(host, one, value);
}

static void copy_column(Host *host, Area area, int32_t column, Array *array) {
    Area rest = {area.sheet, area.top, area.left + column, area.bottom, area.left + column};
    for (Span span; (span = column_take(host, &rest)).count > 0;) {
        for (int32_t i = 0; i < span.count; i++) {
            array_put(array, span.top + i - area.top, column, span.values[i]);
        }
    }
}

static Value fetch_area(Host *host, Area area) {
    if (!host->methods->ready(host, area)) {
        return value_blank();
    }
    const Area used = host->methods->clip(host, area);
    const int32_t used_rows = area_is_empty(used) ? 0 : area_rows(used);
    Array *array = array_new(host->arena, MIN(area_rows(area), used_rows + 1), area_columns(area));
    if (array) {
        array->rows = area_rows(area);
        for (int32_t column = 0; used_rows && column < area_columns(used); column++) {
            copy_column(host, used, column, array);
        }
    }
    return value_array(array);
}

static Value fetch_each(Host *host, const Array *references) {
    Array *array = array_new(host->arena, references->stored_rows, references->columns);
    if (!array) {
        return value_error(ERROR_NUM);
    }
    array->rows = references->rows;
    for (size_t i = 0; i < array_stored_size(array); i++) {
        array->cells[i] = first_of_reference(host, references->cells[i]);
    }
    return value_array(array);
}

Value value_fetch(Host *host, Value value) {
    if (value.kind == VALUE_REFERENCES) {
        return value_opaque(host, fetch_each(host, value.array), value.node);
    }
    if (value.kind != VALUE_REFERENCE) {
        return value;
    }
    if (value.reference->count > 1 || area_is_cell(value.reference->areas[0])) {
        return value_intersect(host, value);
    }
    return value_opaque(host, fetch_area(host, value.reference->areas[0]), value.node);
}

Value value_operand(Host *host, Value value, bool array_mode) {
    if (value.kind == VALUE_REFERENCE && !array_mode) {
        return value_intersect(host, value);
    }
    value = value_fetch(host, value);
    if (value.kind == VALUE_ARRAY && value.array->rows == 1 && value.array->columns == 1) {
        value = value_intersect(host, value);
    }
    return value.kind == VALUE_LAMBDA ? value_error(ERROR_VALUE) : value;
}
