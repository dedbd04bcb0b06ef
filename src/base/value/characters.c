#include "base/value/characters.h"

#include <string.h>

enum { CONTINUATION_MASK = 0xC0, FIRST_FOUR_BYTE_LEAD = 0xF0 };

/* A character's UTF-16 units are all counted at its first byte. */
static int32_t units_at(const char *at) {
    const guchar byte = (guchar)*at;
    return ((byte & CONTINUATION_MASK) != FIRST_NON_ASCII) + (byte >= FIRST_FOUR_BYTE_LEAD);
}

const char *units_skip(const char *at, const char *end, int64_t count) {
    for (; count > 0 && at < end; at = g_utf8_next_char(at)) {
        count -= units_at(at);
    }
    return at;
}

int32_t units_between(const char *start, const char *end) {
    int32_t count = 0;
    for (uint64_t words[2]; end - start >= (ptrdiff_t)sizeof words; start += sizeof words) {
        memcpy(words, start, sizeof words);
        if ((words[0] | words[1]) & UINT64_C(0x8080808080808080)) {
            break;
        }
        count += (int32_t)sizeof words;
    }
    for (; start < end; start++) {
        count += units_at(start);
    }
    return count;
}

const char *word_end(const char *at, const char *end, const Text *word, bool ignore_case) {
    if (!ignore_case) {
        const bool found =
            (size_t)(end - at) >= word->length && memcmp(at, word->bytes, word->length) == 0;
        return found ? at + word->length : NULL;
    }
    for (const char *letter = word->bytes; letter < text_end(word);) {
        if (at == end ||
            character_fold(character_next(&at)) != character_fold(character_next(&letter))) {
            return NULL;
        }
    }
    return at;
}

const char *word_find(const char *at, const char *end, const Text *word) {
    if (word->length == 0) {
        return at;
    }
    while ((at = memchr(at, word->bytes[0], (size_t)(end - at))) &&
           !word_end(at, end, word, false)) {
        at++;
    }
    return at;
}

Value value_between(Arena *arena, const char *start, const char *end) {
    return value_string(arena, start, (size_t)(end - start));
}

Value value_literal(Arena *arena, const char *text) {
    return value_string(arena, text, strlen(text));
}

Value value_built(Arena *arena, GString *builder) {
    const Value value = value_string(arena, builder->str, builder->len);
    g_string_free(builder, TRUE);
    return value;
}
