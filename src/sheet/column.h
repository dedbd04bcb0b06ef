/* The cells of one column: a few runs of neighbours, so that dense and sparse sheets are both
 * small. */
#ifndef CELLSOLVE_SHEET_COLUMN_H
#define CELLSOLVE_SHEET_COLUMN_H

#include "base/value/walk.h"

typedef enum CellState {
    STATE_SETTLED, /* a constant, or a formula that is up to date */
    STATE_STALE,
    STATE_WAITING,  /* begun, and waiting for the cells that it reads */
    STATE_CIRCULAR, /* in a cycle that is still being explored */
} CellState;

/* In Note.flags, above the CellFlag bits. */
enum { NOTE_PROBLEM = 1 << 6, NOTE_DYNAMIC = 1 << 7 };

/* All that a cell has besides its value. */
typedef struct Note {
    uint32_t source; /* its FormulaId or, with CELL_BLOCK, its block's number; 0 for a constant */
    uint16_t style;
    uint8_t flags;
    uint8_t state; /* a CellState */
} Note;

typedef struct CellRun {
    int32_t top, count, capacity;
    Value *values; /* own their texts, unless those are lasting */
    Note *notes;
} CellRun;

typedef struct Column {
    CellRun *runs; /* from the top down */
    int32_t run_count, run_capacity;
    int32_t unsettled;
    int32_t unsettled_top, unsettled_bottom; /* none lies outside these rows */
    int32_t settled_top, settled_end; /* rows known to be settled, so they aren't scanned again */
    bool tracked;                     /* may hold values with graph nodes */
    bool cyclic;      /* calculating an optional area that starts here has met a cycle */
    uint64_t changed; /* the book's clock when a settled cell last changed */
} Column;

/* One stored cell, or NULLs. It is valid until a cell is added to its sheet. */
typedef struct Slot {
    Column *column;
    Value *value;
    Note *note;
} Slot;

/* The first run that holds `row` or lies below it; NULL if there is none. */
static inline CellRun *column_run(const Column *column, int32_t row) {
    CellRun *run = column->runs;
    if (!column->run_count) {
        return NULL;
    }
    for (int32_t count = column->run_count; count > 1;) {
        const int32_t half = count / 2;
        run += row >= run[half - 1].top + run[half - 1].count ? half : 0;
        count -= half;
    }
    return row < run->top + run->count ? run : NULL;
}

static inline Slot column_slot(Column *column, int32_t row) {
    const CellRun *run = column_run(column, row);
    if (!run || row < run->top) {
        return (Slot){0};
    }
    return (Slot){column, &run->values[row - run->top], &run->notes[row - run->top]};
}

static inline void slot_set_state(Slot slot, int32_t row, CellState state) {
    Column *column = slot.column;
    if (state != STATE_SETTLED) {
        column->unsettled_top = column->unsettled ? MIN(column->unsettled_top, row) : row;
        column->unsettled_bottom = column->unsettled ? MAX(column->unsettled_bottom, row) : row;
    }
    column->unsettled += (state != STATE_SETTLED) - (slot.note->state != STATE_SETTLED);
    slot.note->state = (uint8_t)state;
    if (state != STATE_SETTLED && row >= column->settled_top && row < column->settled_end) {
        column->settled_end = row;
    }
}

/* The cell, added as a blank one if it isn't stored. */
Slot column_claim(Column *column, int32_t row);
/* The same within the memory budget, or NULLs. A column that has been full so far gets room for
 * all the rows that are expected. */
Slot column_claim_checked(Column *column, int32_t row, int32_t rows_expected, GError **error);

/* The same as column_claim if the cell follows the last one and there is room; else NULLs. */
static inline Slot column_append(Column *column, int32_t row) {
    CellRun *run = column->run_count ? &column->runs[column->run_count - 1] : NULL;
    if (!run || row != run->top + run->count || run->count == run->capacity) {
        return (Slot){0};
    }
    const Slot slot = {column, &run->values[run->count], &run->notes[run->count]};
    run->count++;
    *slot.value = value_blank();
    *slot.note = (Note){0};
    return slot;
}

/* The part of slot_store that isn't inline. */
bool column_store(Column *column, Value *stored, Value value);

/* Copies the text if it must. Returns whether the value differs from the one before. */
static inline bool slot_store(Slot slot, Value value) {
    if (value.kind == VALUE_NUMBER && !value.node && slot.value->kind == VALUE_BLANK) {
        *slot.value = value_number(value.number + 0.0); /* Excel has no negative zero */
        return true;
    }
    return column_store(slot.column, slot.value, value);
}

Span column_span(const Column *column, int32_t row);
/* The first row from `top` to `bottom` whose cell is not settled, or -1. */
int32_t column_next_unsettled(Column *column, int32_t top, int32_t bottom);
/* Whether those rows are all settled. It changes nothing, so threads may ask at once. */
bool column_is_settled(const Column *column, int32_t top, int32_t bottom);
Column column_copy(const Column *column);
size_t column_copy_size(const Column *column);
void column_clear(Column *column);

#endif
