#include "base/value/text.h"

#include "base/value/characters.h"

#include <glib.h>
#include <string.h>

const Text *text_empty(void) {
    static const union {
        Text text;
        char room_for_nul[sizeof(Text) + 1];
    } empty = {.room_for_nul = {[offsetof(Text, lasting)] = 1}};
    return &empty.text;
}

Text *text_reserve(Arena *arena, size_t length) {
    Text *text = arena_take(arena, sizeof *text + length + 1);
    text->length = (uint32_t)length;
    text->lasting = false;
    text->bytes[length] = '\0';
    return text;
}

Text *text_new(Arena *arena, const char *bytes, size_t length) {
    Text *text = text_reserve(arena, length);
    if (length) {
        memcpy(text->bytes, bytes, length);
    }
    return text;
}

size_t text_units(const Text *text) {
    return (size_t)units_between(text->bytes, text_end(text));
}

bool text_identical(const Text *a, const Text *b) {
    return a == b || (a->length == b->length && memcmp(a->bytes, b->bytes, a->length) == 0);
}

typedef struct Reader {
    const char *next, *end;
} Reader;

static Reader reader_of(const Text *text) {
    return (Reader){text->bytes, text_end(text)};
}

static inline gunichar read_lower(Reader *reader) {
    return character_fold(character_next(&reader->next));
}

static int compare_lowered(const Text *a, const Text *b) {
    Reader left = reader_of(a);
    Reader right = reader_of(b);
    while (left.next < left.end && right.next < right.end) {
        const gunichar x = read_lower(&left);
        const gunichar y = read_lower(&right);
        if (x != y) {
            return x < y ? -1 : 1;
        }
    }
    return (left.next < left.end) - (right.next < right.end);
}

bool text_equal(const Text *a, const Text *b) {
    return text_identical(a, b) || compare_lowered(a, b) == 0;
}

uint32_t text_hash(const Text *text) {
    uint32_t hash = 2166136261U; /* FNV-1a */
    for (Reader reader = reader_of(text); reader.next < reader.end;) {
        hash = (hash ^ read_lower(&reader)) * 16777619U;
    }
    return hash;
}

/* Excel sorts punctuation first, then digits, then letters without regard to their accents. */
static gunichar sort_weight(gunichar character) {
    static const char punctuation[] = " !\"#$%&()*,./:;?@[\\]^_`{|}~+<=>";
    if (character >= FIRST_NON_ASCII) {
        gunichar parts[G_UNICHAR_MAX_DECOMPOSITION_LENGTH];
        g_unichar_fully_decompose(character, FALSE, parts, G_N_ELEMENTS(parts));
        character = parts[0];
    }
    if (character >= FIRST_NON_ASCII || g_ascii_isalnum(character)) {
        return character + FIRST_NON_ASCII;
    }
    const char *place = character ? strchr(punctuation, (int)character) : NULL;
    return place ? ' ' + 1 + (gunichar)(place - punctuation) : MIN(character + 1, ' ');
}

/* 0 at the end. Hyphens and apostrophes count only between texts that are otherwise alike. */
static gunichar read_weight(Reader *reader) {
    while (reader->next < reader->end) {
        const gunichar character = read_lower(reader);
        if (character != '-' && character != '\'') {
            return sort_weight(character);
        }
    }
    return 0;
}

int text_compare(const Text *a, const Text *b) {
    Reader left = reader_of(a);
    Reader right = reader_of(b);
    while (left.next<left.end && * left.next == *right.next && * left.next> 0) {
        left.next++;
        right.next++;
    }
    for (gunichar x = 1; x;) {
        x = read_weight(&left);
        const gunichar y = read_weight(&right);
        if (x != y) {
            return x < y ? -1 : 1;
        }
    }
    const int order = compare_lowered(a, b);
    if (order == 0 || a->length == b->length) {
        return order;
    }
    return a->length < b->length ? -1 : 1;
}
