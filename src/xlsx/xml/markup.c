#include "xlsx/xml/markup.h"

enum {
    ESCAPE_LENGTH = sizeof "_xHHHH_" - 1,
    HIGH_SURROGATES = 0xD800,
    LOW_SURROGATES = 0xDC00,
    SURROGATE_BITS = 10,
    FIRST_ASTRAL = 0x10000,
    REPLACEMENT_CHARACTER = 0xFFFD,
};

Chars chars_of(const char *text) {
    return text ? (Chars){text, text + strlen(text)} : (Chars){0};
}

Chars chars_trim(Chars chars) {
    while (chars.begin != chars.end && g_ascii_isspace(*chars.begin)) {
        chars.begin++;
    }
    while (chars.begin != chars.end && g_ascii_isspace(chars.end[-1])) {
        chars.end--;
    }
    return chars;
}

bool chars_are(Chars chars, const char *text) {
    const char *at = chars.begin;
    for (; at != chars.end && *text && *at == *text; at++) {
        text++;
    }
    return at == chars.end && !*text;
}

bool chars_true(Chars chars) {
    chars = chars_trim(chars);
    return chars_are(chars, "1") || chars_are(chars, "true");
}

int32_t chars_index(Chars chars) {
    chars = chars_trim(chars);
    int64_t index = chars.begin == chars.end ? -1 : 0;
    for (const char *at = chars.begin; at != chars.end; at++) {
        index = index * 10 + (*at - '0');
        if (*at < '0' || *at > '9' || index > INT32_MAX) {
            return -1;
        }
    }
    return (int32_t)index;
}

bool chars_area(Chars chars, Area *area) {
    char plain[2 * ADDRESS_TEXT_SIZE] = "";
    size_t length = 0;
    chars = chars_trim(chars);
    for (const char *at = chars.begin; at != chars.end && length < sizeof plain; at++) {
        if (*at != '$') {
            plain[length++] = *at;
        }
    }
    Address first = {.sheet = area->sheet};
    size_t used = address_parse(plain, length, &first);
    Address last = first;
    if (used && used + 1 < length && plain[used] == ':') {
        used += 1 + address_parse(plain + used + 1, length - used - 1, &last);
    }
    *area = area_span(area_of_cell(first), area_of_cell(last));
    return used && used == length;
}

/* The UTF-16 unit that an _xHHHH_ at `at` stands for, or -1. */
static int32_t escaped_unit(const char *at, const char *end) {
    if (end - at < ESCAPE_LENGTH || at[0] != '_' || at[1] != 'x' || at[ESCAPE_LENGTH - 1] != '_') {
        return -1;
    }
    int32_t unit = 0;
    for (int i = 2; i < ESCAPE_LENGTH - 1; i++) {
        if (!g_ascii_isxdigit(at[i])) {
            return -1;
        }
        unit = unit << 4 | g_ascii_xdigit_value(at[i]);
    }
    return unit;
}

/* Reads one escape, or two that make a surrogate pair. */
static gunichar read_escape(const char **at, const char *end) {
    const int32_t unit = escaped_unit(*at, end);
    *at += ESCAPE_LENGTH;
    const int32_t next = escaped_unit(*at, end);
    if (unit >> SURROGATE_BITS == HIGH_SURROGATES >> SURROGATE_BITS && next >= 0 &&
        next >> SURROGATE_BITS == LOW_SURROGATES >> SURROGATE_BITS) {
        *at += ESCAPE_LENGTH;
        return (gunichar)(FIRST_ASTRAL + ((unit - HIGH_SURROGATES) << SURROGATE_BITS) + next -
                          LOW_SURROGATES);
    }
    return unit && g_unichar_validate((gunichar)unit) ? (gunichar)unit : REPLACEMENT_CHARACTER;
}

size_t markup_unescape(char *text, size_t length) {
    char *out = memchr(text, '_', length);
    if (!out) {
        return length;
    }
    for (const char *at = out, *end = text + length; at < end;) {
        if (escaped_unit(at, end) < 0) {
            *out++ = *at++;
        } else {
            out += g_unichar_to_utf8(read_escape(&at, end), out);
        }
    }
    return (size_t)(out - text);
}

/* U+FFFE and U+FFFF, which XML forbids. */
static bool is_noncharacter(const char *at, const char *end) {
    return end - at >= 3 && at[1] == '\xBF' && (at[2] == '\xBE' || at[2] == '\xBF');
}

/* Whether "_xHHHH" follows. Any character after it may be written as an escape, which closes it. */
static bool looks_escaped(const char *at, const char *end) {
    char closed[] = "_xHHHH_";
    if (end - at < ESCAPE_LENGTH) {
        return false;
    }
    memcpy(closed, at, ESCAPE_LENGTH - 1);
    return escaped_unit(closed, closed + ESCAPE_LENGTH) >= 0;
}

static bool needs_escape(const char *at, const char *end, bool in_attribute) {
    switch (*at) {
    case '&':
    case '<':
    case '>':
        return true;
    case '"':
    case '\n':
    case '\t':
        return in_attribute;
    case '_':
        return looks_escaped(at, end);
    case '\xEF':
        return is_noncharacter(at, end);
    default:
        return (unsigned char)*at < ' ';
    }
}

static const struct {
    char character;
    const char *text;
} ENTITIES[] = {{'&', "&amp;"},  {'>', "&gt;"},    {'<', "&lt;"}, {'"', "&quot;"},
                {'\n', "&#10;"}, {'\'', "&apos;"}, {'\t', "&#9;"}};

const char *markup_read_entity(Chars text, char *character) {
    for (size_t i = 0; *text.begin == '&' && i < G_N_ELEMENTS(ENTITIES); i++) {
        const char *at = text.begin, *wanted = ENTITIES[i].text;
        for (; *wanted && at != text.end && *at == *wanted; at++) {
            wanted++;
        }
        if (!*wanted) {
            *character = ENTITIES[i].character;
            return at;
        }
    }
    return NULL;
}

const char *markup_literal_end(Chars text) {
    const char *at = text.begin;
    while (at != text.end &&
           (*at == '\t' || *at == '\n' || *at == '>' ||
            ((signed char)*at < 0 && (*at != '\xEF' || !is_noncharacter(at, text.end))))) {
        at++;
    }
    g_utf8_validate_len(text.begin, (size_t)(at - text.begin), &at);
    return at;
}

static void append_escape(GString *out, gunichar character) {
    size_t i = 0;
    while (i < G_N_ELEMENTS(ENTITIES) && (gunichar)ENTITIES[i].character != character) {
        i++;
    }
    if (i < G_N_ELEMENTS(ENTITIES)) {
        g_string_append(out, ENTITIES[i].text);
    } else {
        g_string_append_printf(out, "_x%04X_", character);
    }
}

static void append_escaped(GString *out, Chars text, bool in_attribute) {
    for (const char *at = text.begin; at != text.end;) {
        if (needs_escape(at, text.end, in_attribute)) {
            chars_append(out, (Chars){text.begin, at});
            append_escape(out, g_utf8_get_char(at));
            text.begin = at = g_utf8_next_char(at);
        } else {
            at++;
        }
    }
    chars_append(out, text);
}

void markup_append_index(GString *out, uint64_t index) {
    char digits[sizeof "18446744073709551615"], *const end = digits + sizeof digits, *first = end;
    do {
        *--first = (char)('0' + index % 10);
    } while (index /= 10);
    chars_append(out, (Chars){first, end});
}

void markup_append_text(GString *out, Chars text) {
    append_escaped(out, text, false);
}

void markup_escape_tail(GString *out, size_t start) {
    while (start < out->len && !needs_escape(out->str + start, out->str + out->len, false)) {
        start++;
    }
    const size_t length = out->len - start;
    if (length) {
        g_autofree char *tail = g_memdup2(out->str + start, length);
        markup_append_text(g_string_truncate(out, start), (Chars){tail, tail + length});
    }
}

void markup_append_element(GString *out, const char *name, Chars text) {
    const bool padded = chars_length(chars_trim(text)) != chars_length(text);
    APPEND_LITERAL(out, "<");
    chars_append(out, chars_of(name));
    chars_append(out, chars_of(padded ? " xml:space=\"preserve\">" : ">"));
    markup_append_text(out, text);
    APPEND_LITERAL(out, "</");
    chars_append(out, chars_of(name));
    APPEND_LITERAL(out, ">");
}

void markup_append_attribute(GString *out, const char *name, const char *value) {
    g_string_append_printf(out, " %s=\"", name);
    append_escaped(out, chars_of(value), true);
    g_string_append_c(out, '"');
}

void markup_append_prefixed(GString *out, Chars elements, Chars prefix) {
    const char *at;
    while (chars_length(prefix) && (at = memchr(elements.begin, '<', chars_length(elements)))) {
        const bool has_prefix =
            chars_length(tag_prefix((Chars){at + (at[1] == '/'), elements.end}));
        at += at[1] == '/' ? 2 : 1;
        chars_append(out, (Chars){elements.begin, at});
        if (!has_prefix) {
            chars_append(out, prefix);
        }
        elements.begin = at;
    }
    chars_append(out, elements);
}

Chars tag_ending_at(const char *end) {
    const char *begin = end - 1;
    while (*begin != '<') {
        begin--;
    }
    return (Chars){begin, end};
}

Chars tag_starting_at(const char *begin, const char *limit) {
    for (const char *at = begin + 1; at && at < limit; at = at ? at + 1 : NULL) {
        if (*at == '>' || *at == '/') {
            return (Chars){begin, at};
        }
        if (*at == '"' || *at == '\'') {
            at = memchr(at + 1, *at, (size_t)(limit - at - 1));
        }
    }
    return (Chars){begin, NULL};
}

Chars tag_name(Chars tag) {
    const char *end = tag.begin + 1;
    while (end < tag.end && !g_ascii_isspace(*end) && *end != '>' && *end != '/') {
        end++;
    }
    return (Chars){tag.begin + 1, end};
}

Chars tag_prefix(Chars tag) {
    const Chars name = tag_name(tag);
    const char *colon = memchr(name.begin, ':', chars_length(name));
    return (Chars){name.begin, colon ? colon + 1 : name.begin};
}

bool tag_is(Chars tag, const char *local_name) {
    return chars_are((Chars){tag_prefix(tag).end, tag_name(tag).end}, local_name);
}

bool tag_next_attribute(Chars *rest, Chars *name, Chars *value) {
    const char *equals = memchr(rest->begin, '=', chars_length(*rest));
    if (!equals) {
        return false;
    }
    *name = chars_trim((Chars){rest->begin, equals});
    const char *quote = chars_trim((Chars){equals + 1, rest->end}).begin;
    *value = (Chars){quote + 1, memchr(quote + 1, *quote, (size_t)(rest->end - quote - 1))};
    rest->begin = value->end + 1;
    return true;
}

Chars tag_attribute(Chars tag, const char *wanted) {
    Chars rest = {tag_name(tag).end, tag.end}, name, value;
    while (tag_next_attribute(&rest, &name, &value)) {
        if (chars_are(name, wanted)) {
            return value;
        }
    }
    return (Chars){0};
}

void tag_append_without(GString *out, Chars tag, const char *const *names) {
    Chars rest = {tag_name(tag).end, tag.end}, name, value;
    for (const char *start = rest.begin; tag_next_attribute(&rest, &name, &value);
         start = rest.begin) {
        for (const char *const *unwanted = names; *unwanted; unwanted++) {
            if (chars_are(name, *unwanted)) {
                chars_append(out, (Chars){tag.begin, start});
                tag.begin = rest.begin;
            }
        }
    }
    chars_append(out, tag);
}

void tag_append_closing(GString *out, Chars tag) {
    g_string_append(out, "</");
    chars_append(out, tag_name(tag));
    g_string_append_c(out, '>');
}
