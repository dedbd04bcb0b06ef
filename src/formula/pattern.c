#include "formula/pattern.h"

#include "base/system/limits.h"

#include <string.h>

const Pattern *pattern_copy(const Pattern *pattern, Arena *arena) {
    Pattern *copy = arena_copy(arena, pattern, sizeof *pattern);
    copy->fixed = arena_string(arena, pattern->fixed, pattern->length);
    copy->holes = arena_copy(arena, pattern->holes, pattern->hole_count * sizeof(Hole));
    return copy;
}

guint pattern_hash(gconstpointer pattern) {
    const Pattern *self = pattern;
    guint hash = g_str_hash(self->fixed);
    for (uint32_t i = 0; i < self->hole_count; i++) {
        hash = (hash ^ (hash >> 15)) * 2654435761U + (guint)self->holes[i].offset;
    }
    return hash;
}

gboolean pattern_equal(gconstpointer a, gconstpointer b) {
    const Pattern *x = a;
    const Pattern *y = b;
    return x->length == y->length && x->hole_count == y->hole_count &&
           memcmp(x->fixed, y->fixed, x->length) == 0 &&
           (!x->hole_count || memcmp(x->holes, y->holes, x->hole_count * sizeof(Hole)) == 0);
}

static int32_t hole_index(const Hole *hole, int32_t row, int32_t column) {
    const Coordinate coordinate = {hole->offset, true};
    return hole->is_row ? coordinate_resolve(coordinate, row, LIMIT_ROWS)
                        : coordinate_resolve(coordinate, column, LIMIT_COLUMNS);
}

bool pattern_matches(const Pattern *pattern, const char *text, size_t length, int32_t row,
                     int32_t column) {
    const char *const end = text + length;
    uint32_t done = 0;
    for (uint32_t i = 0; i < pattern->hole_count; i++) {
        const Hole *hole = &pattern->holes[i];
        for (; done < hole->start; done++, text++) {
            if (text == end || *text != pattern->fixed[done]) {
                return false;
            }
        }
        int32_t index = 0;
        const size_t used = hole->is_row ? row_parse(text, (size_t)(end - text), &index)
                                         : column_parse(text, (size_t)(end - text), &index);
        if (!used || index != hole_index(hole, row, column)) {
            return false;
        }
        text += used;
    }
    const size_t rest = pattern->length - done;
    return (size_t)(end - text) == rest && memcmp(text, pattern->fixed + done, rest) == 0;
}

void pattern_append(GString *out, const Pattern *pattern, Address at) {
    uint32_t done = 0;
    for (uint32_t i = 0; i < pattern->hole_count; i++) {
        const Hole *hole = &pattern->holes[i];
        char text[ADDRESS_TEXT_SIZE];
        const int32_t index = hole_index(hole, at.row, at.column);
        const size_t length = hole->is_row ? row_format(index, text) : column_format(index, text);
        g_string_append_len(out, pattern->fixed + done, hole->start - done);
        g_string_append_len(out, text, (gssize)length);
        done = hole->start;
    }
    g_string_append_len(out, pattern->fixed + done, pattern->length - done);
}
