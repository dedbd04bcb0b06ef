#include "base/value/value.h"

#include "base/system/limits.h"
#include "base/system/memory.h"

#include <string.h>

static const char *const ERROR_NAMES[] = {
    [ERROR_NULL] = "#NULL!",       [ERROR_DIV0] = "#DIV/0!",
    [ERROR_VALUE] = "#VALUE!",     [ERROR_REF] = "#REF!",
    [ERROR_NAME] = "#NAME?",       [ERROR_NUM] = "#NUM!",
    [ERROR_NA] = "#N/A",           [ERROR_GETTING_DATA] = "#GETTING_DATA",
    [ERROR_SPILL] = "#SPILL!",     [ERROR_CONNECT] = "#CONNECT!",
    [ERROR_BLOCKED] = "#BLOCKED!", [ERROR_UNKNOWN] = "#UNKNOWN!",
    [ERROR_FIELD] = "#FIELD!",     [ERROR_CALC] = "#CALC!",
};

Array *array_new(Arena *arena, int64_t rows, int64_t columns) {
    if (rows < 1 || columns < 1 || rows > LIMIT_ARRAY_CELLS / columns) {
        return NULL;
    }
    const size_t size = (size_t)(rows * columns) * sizeof(Value);
    if (!memory_need_scratch(size)) {
        return NULL;
    }
    Array *array = arena_take(arena, sizeof *array + size);
    array->rows = array->stored_rows = (int32_t)rows;
    array->columns = (int32_t)columns;
    memset(array->cells, 0, size);
    return array;
}

Reference *reference_new(Arena *arena, int32_t count) {
    Reference *reference = arena_take(arena, sizeof *reference + (size_t)count * sizeof(Area));
    reference->count = count;
    reference->across_sheets = false;
    return reference;
}

Value value_area(Arena *arena, Area area) {
    Reference *reference = reference_new(arena, 1);
    reference->areas[0] = area;
    return value_reference(reference);
}

Value value_string(Arena *arena, const char *bytes, size_t length) {
    const Text *text = text_new(arena, bytes, length);
    const bool fits = length <= LIMIT_TEXT_LENGTH || text_units(text) <= LIMIT_TEXT_LENGTH;
    return fits ? value_text(text) : value_error(ERROR_VALUE);
}

Value value_copy(Arena *arena, Value value) {
    if (value.kind == VALUE_TEXT && !value.text->lasting) {
        value.text = text_new(arena, value.text->bytes, value.text->length);
    } else if (value.kind == VALUE_ARRAY) {
        const size_t size = array_stored_size(value.array);
        Array *copy = arena_copy(arena, value.array, sizeof(Array) + size * sizeof(Value));
        for (size_t i = 0; i < size; i++) {
            copy->cells[i] = value_copy(arena, copy->cells[i]);
        }
        value.array = copy;
    }
    return value;
}

bool value_identical(Value a, Value b) {
    if (a.kind != b.kind) {
        return false;
    }
    switch (a.kind) {
    case VALUE_NUMBER:
        return a.number == b.number;
    case VALUE_TEXT:
        return text_identical(a.text, b.text);
    case VALUE_BOOLEAN:
        return a.boolean == b.boolean;
    case VALUE_ERROR:
        return a.error == b.error;
    default:
        return value_is_empty(a);
    }
}

/* What a blank stands for beside `other`. */
static Value blank_like(Value other) {
    if (other.kind == VALUE_TEXT) {
        return value_text(text_empty());
    }
    return other.kind == VALUE_BOOLEAN ? value_boolean(false) : value_number(0);
}

int value_compare(Value a, Value b) {
    a = value_is_empty(a) ? blank_like(b) : a;
    b = value_is_empty(b) ? blank_like(a) : b;
    if (a.kind != b.kind) {
        return a.kind < b.kind ? -1 : 1;
    }
    switch (a.kind) {
    case VALUE_NUMBER:
        return number_compare(a.number, b.number);
    case VALUE_TEXT:
        return text_compare(a.text, b.text);
    case VALUE_BOOLEAN:
        return a.boolean - b.boolean;
    default:
        return (a.error > b.error) - (a.error < b.error);
    }
}

const char *error_name(ErrorCode error) {
    return ERROR_NAMES[error];
}

size_t error_parse(const char *text, size_t length, ErrorCode *error) {
    for (ErrorCode code = ERROR_NULL; code <= ERROR_CALC; code++) {
        const size_t size = strlen(ERROR_NAMES[code]);
        if (size <= length && g_ascii_strncasecmp(text, ERROR_NAMES[code], size) == 0) {
            *error = code;
            return size;
        }
    }
    return 0;
}

static void array_append(GString *out, const Array *array) {
    for (int32_t row = 0; row < array->rows; row++) {
        for (int32_t column = 0; column < array->columns; column++) {
            g_string_append(out, column ? "," : row ? ";" : "{");
            value_append(out, array_at(array, row, column));
        }
    }
    g_string_append_c(out, '}');
}

void value_append(GString *out, Value value) {
    char digits[NUMBER_TEXT_SIZE];
    switch (value.kind) {
    case VALUE_NUMBER:
        number_format(value.number, digits);
        g_string_append(out, digits);
        break;
    case VALUE_TEXT:
        quoted_append(out, value.text->bytes, '"');
        break;
    case VALUE_BOOLEAN:
        g_string_append(out, value.boolean ? "TRUE" : "FALSE");
        break;
    case VALUE_ERROR:
        g_string_append(out, error_name(value.error));
        break;
    case VALUE_ARRAY:
        array_append(out, value.array);
        break;
    default:
        break;
    }
}
