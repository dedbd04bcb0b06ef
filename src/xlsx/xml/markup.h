/* Pieces of XML as text: escaping, and the tags of XML that is known to be well formed. */
#ifndef CELLSOLVE_XLSX_XML_MARKUP_H
#define CELLSOLVE_XLSX_XML_MARKUP_H

#include "base/value/address.h"

#include <string.h>

#define XML_DECLARATION "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n"
#define SPREADSHEET_NAMESPACE "http://schemas.openxmlformats.org/spreadsheetml/2006/main"

/* Bytes that belong to someone else. */
typedef struct Chars {
    const char *begin, *end;
} Chars;

static inline size_t chars_length(Chars chars) {
    return (size_t)(chars.end - chars.begin);
}

/* g_string_append_len without the call, which costs more than copying a few bytes. */
static inline void bytes_append(GString *out, const char *bytes, size_t length) {
    if (length && out->len + length < out->allocated_len) {
        memcpy(out->str + out->len, bytes, length);
        out->len += length;
        out->str[out->len] = '\0';
    } else if (length) {
        g_string_append_len(out, bytes, (gssize)length);
    }
}

#define APPEND_LITERAL(out, literal) bytes_append(out, "" literal, sizeof(literal) - 1)

static inline void chars_append(GString *out, Chars chars) {
    bytes_append(out, chars.begin, chars_length(chars));
}

Chars chars_of(const char *text);
Chars chars_trim(Chars chars);
bool chars_are(Chars chars, const char *text);
/* XML's true: "1" or "true". */
bool chars_true(Chars chars);
/* A whole number from 0 to INT32_MAX, or -1. */
int32_t chars_index(Chars chars);
/* "B2" or "B2:C9", with any "$"; leaves the sheet alone. */
bool chars_area(Chars chars, Area *area);

void markup_append_index(GString *out, uint64_t index);
/* Appends text as an element's content, with _xHHHH_ for what XML can't hold. */
void markup_append_text(GString *out, Chars text);
/* Escapes in the same way what was appended from `start` on. */
void markup_escape_tail(GString *out, size_t start);
/* Appends a whole element, and marks spaces at the ends of its text as meant. */
void markup_append_element(GString *out, const char *name, Chars text);
/* Appends ` name="value"`, escaped likewise. */
void markup_append_attribute(GString *out, const char *name, const char *value);
/* If the text begins with an entity that these calls write, gives its character and its end. */
const char *markup_read_entity(Chars text, char *character);
/* The end of the tabs, line feeds, ">" and sound characters beyond ASCII at the start of a text. */
const char *markup_literal_end(Chars text);
/* Undoes _xHHHH_ in place, and returns the new length. */
size_t markup_unescape(char *text, size_t length);
/* Appends elements, with the prefix, such as "x:", before the name in each tag. */
void markup_append_prefixed(GString *out, Chars elements, Chars prefix);

/* A tag is given from its "<" up to, and without, its closing ">" or "/>". */
Chars tag_ending_at(const char *end);
/* The tag that starts at `begin`; its end is NULL if it doesn't close before `limit`. */
Chars tag_starting_at(const char *begin, const char *limit);
/* With its prefix. */
Chars tag_name(Chars tag);
/* With its colon; empty if there is none. */
Chars tag_prefix(Chars tag);
bool tag_is(Chars tag, const char *local_name);
/* Takes the next attribute off the front of `rest`, which is a tag from the end of its name on. */
bool tag_next_attribute(Chars *rest, Chars *name, Chars *value);
/* The attribute's value as it is written; begins at NULL if there is none. */
Chars tag_attribute(Chars tag, const char *wanted);
/* Appends the tag without the attributes in a list that ends with NULL. */
void tag_append_without(GString *out, Chars tag, const char *const *names);
/* Appends the end tag that matches. */
void tag_append_closing(GString *out, Chars tag);

#endif
