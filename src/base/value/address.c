#include "base/value/address.h"

#include <string.h>

Area area_span(Area a, Area b) {
    return (Area){a.sheet, MIN(a.top, b.top), MIN(a.left, b.left), MAX(a.bottom, b.bottom),
                  MAX(a.right, b.right)};
}

size_t column_format(int32_t column, char text[ADDRESS_TEXT_SIZE]) {
    const size_t length = column < COLUMN_LETTERS                          ? 1
                          : column < COLUMN_LETTERS * (COLUMN_LETTERS + 1) ? 2
                                                                           : 3;
    text[length] = '\0';
    for (size_t i = length; i-- > 0; column = column / COLUMN_LETTERS - 1) {
        text[i] = (char)('A' + column % COLUMN_LETTERS);
    }
    return length;
}

size_t row_format(int32_t row, char text[ADDRESS_TEXT_SIZE]) {
    uint32_t number = (uint32_t)row + 1;
    size_t length = 1;
    for (uint32_t rest = number / 10; rest; rest /= 10) {
        length++;
    }
    text[length] = '\0';
    for (size_t i = length; i-- > 0; number /= 10) {
        text[i] = (char)('0' + number % 10);
    }
    return length;
}

size_t address_format(Address at, char text[ADDRESS_TEXT_SIZE]) {
    char digits[ADDRESS_TEXT_SIZE];
    const size_t letters = column_format(at.column, text);
    const size_t length = row_format(at.row, digits);
    memcpy(text + letters, digits, length + 1);
    return letters + length;
}

static void cell_append(GString *out, int32_t row, int32_t column, bool absolute) {
    char letters[ADDRESS_TEXT_SIZE];
    const char *sign = absolute ? "$" : "";
    column_format(column, letters);
    g_string_append_printf(out, "%s%s%s%d", sign, letters, sign, row + 1);
}

void area_append(GString *out, Area area, bool absolute) {
    cell_append(out, area.top, area.left, absolute);
    if (!area_is_cell(area)) {
        g_string_append_c(out, ':');
        cell_append(out, area.bottom, area.right, absolute);
    }
}

static bool looks_like_reference(const char *name) {
    const size_t length = strlen(name);
    Address unused;
    return address_parse(name, length, &unused) == length ||
           strspn(name, "RCrc0123456789") == length || !g_ascii_strcasecmp(name, "TRUE") ||
           !g_ascii_strcasecmp(name, "FALSE");
}

bool sheet_name_needs_quotes(const char *name) {
    for (const char *c = name; *c; c = g_utf8_next_char(c)) {
        const gunichar character = g_utf8_get_char(c);
        if (!g_unichar_isalpha(character) && *c != '_' && !(c > name && g_ascii_isdigit(*c))) {
            return true;
        }
    }
    return looks_like_reference(name);
}

void sheet_prefix_append(GString *out, const char *name) {
    if (sheet_name_needs_quotes(name)) {
        quoted_append(out, name, '\'');
    } else {
        g_string_append(out, name);
    }
    g_string_append_c(out, '!');
}

void quoted_append(GString *out, const char *text, char quote) {
    g_string_append_c(out, quote);
    for (const char *c = text; *c; c++) {
        if (*c == quote) {
            g_string_append_c(out, quote);
        }
        g_string_append_c(out, *c);
    }
    g_string_append_c(out, quote);
}
