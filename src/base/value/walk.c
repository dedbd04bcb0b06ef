#include "base/value/walk.h"

Walk walk_start(Area area, SpanSource next_span, const void *source, Arena *arena) {
    Walk walk = {.area = area, .next_span = next_span, .source = source};
    walk.at = (Address){area.sheet, area.top - 1, area.left};
    walk.next_change = area.top;
    if (area_is_empty(area)) {
        walk.at.row = area.bottom;
        return walk;
    }
    walk.spans = ARENA_NEW(arena, Span, area_columns(area));
    walk.active = ARENA_NEW(arena, int32_t, area_columns(area));
    for (int32_t i = 0; i < area_columns(area); i++) {
        walk.spans[i] = next_span(source, (Address){area.sheet, area.top, area.left + i});
    }
    return walk;
}

/* Finds the columns that hold the current row, and the next row at which a span starts or ends. */
static void find_active(Walk *walk) {
    const Area area = walk->area;
    const int32_t row = walk->at.row;
    walk->active_count = 0;
    walk->next_change = area.bottom + 1;
    for (int32_t i = 0; i < area_columns(area); i++) {
        Span *span = &walk->spans[i];
        if (span->count && row >= span->top + span->count) {
            *span = walk->next_span(walk->source, (Address){area.sheet, row, area.left + i});
        }
        if (span->count && span->top <= row) {
            walk->active[walk->active_count++] = i;
            walk->next_change = MIN(walk->next_change, span->top + span->count);
        } else if (span->count) {
            walk->next_change = MIN(walk->next_change, span->top);
        }
    }
}

static bool next_row(Walk *walk) {
    do {
        if (walk->at.row >= walk->area.bottom) {
            return false;
        }
        if (++walk->at.row >= walk->next_change) {
            find_active(walk);
        }
        if (!walk->active_count) {
            walk->at.row = walk->next_change - 1;
        }
        walk->position = 0;
    } while (!walk->active_count);
    return true;
}

const Value *walk_next(Walk *walk) {
    enum { ROWS_AHEAD = 4 };
    while (walk->position < walk->active_count || next_row(walk)) {
        const int32_t i = walk->active[walk->position++];
        const Span *span = &walk->spans[i];
        const Value *value = &span->values[walk->at.row - span->top];
        /* Along a wide row, the processor can't foresee that each column will be read further. */
        __builtin_prefetch(value + MIN(ROWS_AHEAD, span->top + span->count - walk->at.row));
        if (value->kind != VALUE_BLANK) {
            walk->at.column = walk->area.left + i;
            return value;
        }
    }
    return NULL;
}
