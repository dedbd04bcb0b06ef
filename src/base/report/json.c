#include "base/report/json.h"

#include "base/system/memory.h"
#include "base/text/number_text.h"

#include <math.h>

json_t *json_of_number(double number) {
    return isfinite(number) ? json_real(number) : json_null();
}

json_t *json_of_value(Value value) {
    switch (value.kind) {
    case VALUE_NUMBER:
        return json_of_number(value.number);
    case VALUE_TEXT:
        return json_string(value.text->bytes);
    case VALUE_BOOLEAN:
        return json_boolean(value.boolean);
    case VALUE_ERROR:
        return json_pack("{ss}", "error", error_name(value.error));
    default:
        return json_null();
    }
}

void json_append_number(GString *out, double number) {
    char text[NUMBER_TEXT_SIZE];
    if (isfinite(number)) {
        g_string_append_len(out, text, (gssize)number_format(number, text));
    } else {
        g_string_append(out, "null");
    }
}

static int append_piece(const char *piece, size_t length, void *out) {
    g_string_append_len(out, piece, (gssize)length);
    return 0;
}

void json_append_text(GString *out, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    json_t *string = json_string_nocheck(valid);
    json_dump_callback(string, append_piece, out, JSON_ENCODE_ANY);
    json_decref(string);
}

bool json_has_room(GString *out) {
    return memory_need_text(out, 0, "the JSON");
}

static void append_object(GString *out, const json_t *object) {
    const char *key = NULL;
    const char *separator = "";
    json_t *member = NULL;
    g_string_append_c(out, '{');
    json_object_foreach((json_t *)object, key, member) {
        if (!json_has_room(out)) {
            return;
        }
        g_string_append(out, separator);
        json_append_text(out, key);
        g_string_append(out, ": ");
        json_append(out, member);
        separator = ", ";
    }
    g_string_append_c(out, '}');
}

static void append_array(GString *out, const json_t *array) {
    g_string_append_c(out, '[');
    for (size_t i = 0; i < json_array_size(array) && json_has_room(out); i++) {
        g_string_append(out, i ? ", " : "");
        json_append(out, json_array_get(array, i));
    }
    g_string_append_c(out, ']');
}

void json_append(GString *out, const json_t *tree) {
    if (json_is_object(tree)) {
        append_object(out, tree);
    } else if (json_is_array(tree)) {
        append_array(out, tree);
    } else if (json_is_real(tree)) {
        json_append_number(out, json_real_value(tree));
    } else if (memory_need_text(out, json_string_length(tree), "the JSON")) {
        json_dump_callback(tree ? tree : json_null(), append_piece, out, JSON_ENCODE_ANY);
    }
}

json_t *json_of_numbers(const double *numbers, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(list, json_of_number(numbers[i]));
    }
    return list;
}
