#include "sheet/column.h"

#include "base/system/memory.h"

#include <string.h>

enum {
    WIDEST_GAP = 16,     /* blank rows that are stored rather than start another run */
    LONGEST_MOVED = 256, /* a longer run is not moved down to make room above it */
    SMALLEST_RUN = 4,
    LEAST_GROWTH = 8, /* an eighth */
    CELL_SIZE = sizeof(Value) + sizeof(Note),
    RUN_OVERHEAD = 4 * sizeof(CellRun),
};

static int32_t usual_capacity(const CellRun *run, int32_t count) {
    return MAX(MAX(count, SMALLEST_RUN), run->capacity + run->capacity / 2);
}

static void run_reserve(CellRun *run, int32_t capacity) {
    run->capacity = capacity;
    run->values = g_renew(Value, run->values, (size_t)capacity);
    run->notes = g_renew(Note, run->notes, (size_t)capacity);
}

static void run_grow(CellRun *run, int32_t count) {
    if (count > run->capacity) {
        /* The callers have asked for their cells, but not for the spare room. */
        enum { MANY = 1 << 14, LEAN_GROWTH = 64 };
        const int32_t usual = usual_capacity(run, count);
        const bool fits = usual < MANY || memory_need((size_t)usual * CELL_SIZE, "the cells");
        run_reserve(run, fits ? usual : count + count / LEAN_GROWTH);
    }
    for (; run->count < count; run->count++) {
        run->values[run->count] = value_blank();
        run->notes[run->count] = (Note){0};
    }
}

static void run_raise(CellRun *run, int32_t top) {
    const size_t moved = (size_t)run->count;
    const size_t added = (size_t)(run->top - top);
    run_grow(run, run->count + (int32_t)added);
    memmove(run->values + added, run->values, moved * sizeof(Value));
    memmove(run->notes + added, run->notes, moved * sizeof(Note));
    memset(run->values, 0, added * sizeof(Value));
    memset(run->notes, 0, added * sizeof(Note));
    run->top = top;
}

static CellRun *insert_run(Column *column, int32_t index, int32_t top) {
    if (column->run_count == column->run_capacity) {
        column->run_capacity = MAX(1, 2 * column->run_capacity);
        column->runs = g_renew(CellRun, column->runs, (size_t)column->run_capacity);
    }
    CellRun *run = &column->runs[index];
    memmove(run + 1, run, (size_t)(column->run_count++ - index) * sizeof *run);
    *run = (CellRun){.top = top};
    return run;
}

/* The run that holds the row or is to grow down to it. Only small allocations are made. */
static CellRun *run_for(Column *column, int32_t row) {
    CellRun *run = column_run(column, row);
    if (run && row >= run->top) {
        return run;
    }
    const int32_t index = run ? (int32_t)(run - column->runs) : column->run_count;
    CellRun *above = index ? &column->runs[index - 1] : NULL;
    if (above && row - (above->top + above->count) <= WIDEST_GAP) {
        return above;
    }
    if (run && run->top - row <= WIDEST_GAP && run->count <= LONGEST_MOVED) {
        run_raise(run, row);
        return run;
    }
    return insert_run(column, index, row);
}

static Slot run_claim(Column *column, CellRun *run, int32_t row) {
    run_grow(run, row - run->top + 1);
    return (Slot){column, &run->values[row - run->top], &run->notes[row - run->top]};
}

Slot column_claim(Column *column, int32_t row) {
    return run_claim(column, run_for(column, row), row);
}

Slot column_claim_checked(Column *column, int32_t row, int32_t rows_expected, GError **error) {
    CellRun *run = run_for(column, row);
    const int32_t count = row - run->top + 1;
    if (count <= run->capacity) {
        return run_claim(column, run, row);
    }
    int32_t capacity = usual_capacity(run, count);
    if (run->count >= SMALLEST_RUN && run->count > run->top && count == run->count + 1 &&
        row < rows_expected) {
        capacity = MAX(rows_expected - run->top, count + count / LEAST_GROWTH);
    }
    if (!memory_check((size_t)capacity * CELL_SIZE + RUN_OVERHEAD, "the cells", error)) {
        return (Slot){0};
    }
    run_reserve(run, capacity);
    return run_claim(column, run, row);
}

static bool owns_text(Value value) {
    return value.kind == VALUE_TEXT && !value.text->lasting;
}

static Value owned(Value value) {
    if (owns_text(value)) {
        value.text = g_memdup2(value.text, sizeof(Text) + value.text->length + 1);
    }
    return value;
}

static void release(Value value) {
    if (owns_text(value)) {
        g_free((Text *)value.text);
    }
}

bool column_store(Column *column, Value *stored, Value value) {
    const Value old = *stored;
    if (value.node) {
        column->tracked = true;
    }
    if (old.kind == value.kind && value_identical(old, value)) {
        stored->node = value.node;
        return false;
    }
    if (value.kind == VALUE_NUMBER) {
        value.number += 0.0; /* Excel has no negative zero */
    }
    *stored = owned(value);
    release(old);
    return true;
}

Span column_span(const Column *column, int32_t row) {
    const CellRun *run = column_run(column, row);
    if (!run) {
        return (Span){0};
    }
    const int32_t skipped = MAX(0, row - run->top);
    return (Span){run->top + skipped, run->count - skipped, run->values + skipped};
}

static int32_t scan_unsettled(const Column *column, int32_t top, int32_t bottom) {
    top = MAX(top, column->unsettled_top);
    bottom = MIN(bottom, column->unsettled_bottom);
    for (const CellRun *run = column_run(column, top);
         run && run < column->runs + column->run_count && run->top <= bottom; run++) {
        const int32_t end = MIN(run->count, bottom + 1 - run->top);
        for (int32_t i = MAX(0, top - run->top); i < end; i++) {
            if (run->notes[i].state != STATE_SETTLED) {
                return run->top + i;
            }
        }
    }
    return -1;
}

int32_t column_next_unsettled(Column *column, int32_t top, int32_t bottom) {
    if (!column->unsettled) {
        return -1;
    }
    const bool known_start = top >= column->settled_top && top <= column->settled_end;
    const bool known_later = top < column->settled_top && bottom >= column->settled_top;
    int32_t found = known_later ? scan_unsettled(column, top, column->settled_top - 1) : -1;
    if (found >= 0) {
        return found;
    }
    const bool joins = known_start || known_later;
    found = scan_unsettled(column, joins ? column->settled_end : top, bottom);
    const int32_t end = found < 0 ? bottom + 1 : found;
    if (joins) {
        column->settled_top = MIN(column->settled_top, top);
        column->settled_end = MAX(column->settled_end, end);
    } else if (end - top > column->settled_end - column->settled_top) {
        column->settled_top = top;
        column->settled_end = end;
    }
    return found;
}

bool column_is_settled(const Column *column, int32_t top, int32_t bottom) {
    return !column->unsettled || (top >= column->settled_top && bottom < column->settled_end) ||
           scan_unsettled(column, top, bottom) < 0;
}

Column column_copy(const Column *column) {
    Column copy = *column;
    copy.runs = g_memdup2(column->runs, (size_t)column->run_count * sizeof(CellRun));
    copy.run_capacity = copy.run_count;
    for (int32_t i = 0; i < copy.run_count; i++) {
        CellRun *run = &copy.runs[i];
        run->capacity = run->count;
        run->notes = g_memdup2(run->notes, (size_t)run->count * sizeof(Note));
        run->values = g_memdup2(run->values, (size_t)run->count * sizeof(Value));
        for (int32_t k = 0; k < run->count; k++) {
            run->values[k] = value_with_node(owned(run->values[k]), 0);
        }
    }
    return copy;
}

size_t column_copy_size(const Column *column) {
    enum { TEXT_OVERHEAD = 32 };
    size_t size = sizeof *column;
    for (int32_t i = 0; i < column->run_count; i++) {
        const CellRun *run = &column->runs[i];
        size += (size_t)run->count * CELL_SIZE + RUN_OVERHEAD;
        for (const Value *value = run->values; value < run->values + run->count; value++) {
            if (value->kind == VALUE_TEXT && !value->text->lasting) {
                size += value->text->length + (size_t)TEXT_OVERHEAD;
            }
        }
    }
    return size;
}

void column_clear(Column *column) {
    for (int32_t i = 0; i < column->run_count; i++) {
        const CellRun *run = &column->runs[i];
        for (int32_t k = 0; k < run->count; k++) {
            release(run->values[k]);
        }
        g_free(run->values);
        g_free(run->notes);
    }
    g_free(column->runs);
}
