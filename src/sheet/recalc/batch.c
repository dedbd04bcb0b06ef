#include "sheet/recalc/batch.h"

#include "base/system/memory.h"
#include "base/system/parallel.h"
#include "sheet/eval/vector_eval.h"

#include <math.h>
#include <stdatomic.h>

enum {
    FIRST_BATCH = 16,       /* cells that are timed before threads are thought of */
    THREADS_PAY_FROM = 400, /* microseconds of work */
    LONGEST_BATCH = 100000, /* microseconds between looks at the monitor */
    SHARES_PER_WORKER = 8,
};

typedef enum CellOutcome { LEFT_STALE, UNCHANGED, CHANGED } CellOutcome;

/* Cells that are calculated together. Workers store values only; states and flags, which other
 * workers read, are set afterwards from the outcomes. */
typedef struct Batch {
    Book *book;
    const Formula *formula;
    bool vectorised;
    Address first;
    Slot slot; /* of the first */
    int32_t count, share;
    uint8_t *outcomes;
    atomic_int next;
} Batch;

static Slot slot_at(const Batch *batch, int32_t index) {
    return (Slot){batch->slot.column, batch->slot.value + index, batch->slot.note + index};
}

static CellOutcome calculate_one(const Batch *batch, int32_t index, double vector_result,
                                 Workspace *workspace) {
    const Slot slot = slot_at(batch, index);
    if (slot.note->state != STATE_STALE || (slot.note->flags & (NOTE_PROBLEM | NOTE_DYNAMIC)) ||
        memory_is_short()) {
        return LEFT_STALE;
    }
    if (isfinite(vector_result)) {
        return slot_store(slot, value_number(vector_result)) ? CHANGED : UNCHANGED;
    }

    const Address at = {batch->first.sheet, batch->first.row + index, batch->first.column};
    Value result;
    const bool done = cell_try(batch->book, at, batch->formula, workspace, &result);
    const CellOutcome outcome = cell_ran_short(batch->book, at) || !done ? LEFT_STALE
                                : slot_store(slot, result)               ? CHANGED
                                                                         : UNCHANGED;
    arena_recycle(&workspace->arena);
    return outcome;
}

static void work(size_t worker, void *data) {
    Batch *batch = data;
    Workspace *workspace = scheduler_workspace(scheduler_of(batch->book), worker);
    double results[VECTOR_CELLS];
    for (int32_t start; (start = atomic_fetch_add(&batch->next, batch->share)) < batch->count;) {
        const int32_t count = MIN(batch->share, batch->count - start);
        const Address first = {batch->first.sheet, batch->first.row + start, batch->first.column};
        if (batch->vectorised) {
            vector_evaluate(batch->book, batch->formula->root, first, count, results);
        }
        for (int32_t i = 0; i < count; i++) {
            batch->outcomes[start + i] = (uint8_t)calculate_one(
                batch, start + i, batch->vectorised ? results[i] : NAN, workspace);
        }
    }
}

/* Returns how many cells were settled. */
static int32_t calculate_batch(Batch *batch, size_t workers) {
    Scheduler *scheduler = scheduler_of(batch->book);
    const int32_t even_share = batch->count / (int32_t)(workers * SHARES_PER_WORKER);
    batch->share = batch->vectorised ? VECTOR_CELLS : CLAMP(even_share, 1, VECTOR_CELLS);
    batch->slot = book_slot(batch->book, batch->first);
    batch->next = 0;
    scheduler->evaluation.shared = workers > 1;
    parallel_for(workers, work, batch);
    scheduler->evaluation.shared = false;
    int32_t settled = 0;
    for (int32_t i = 0; i < batch->count; i++) {
        if (batch->outcomes[i] != LEFT_STALE) {
            slot_set_state(slot_at(batch, i), batch->first.row + i, STATE_SETTLED);
            slot_at(batch, i).note->flags |= batch->outcomes[i] == CHANGED ? CELL_CHANGED : 0;
            settled++;
        }
    }
    scheduler_count(batch->book, (uint64_t)settled);
    return settled;
}

/* The results are the same however the cells are shared out, so the clock may decide that. */
void batch_calculate(Book *book, Area cells) {
    g_autofree uint8_t *outcomes = g_malloc((size_t)area_rows(cells));
    const Formula *formula = book_formula(book, book_formula_at(book, area_corner(cells)));
    Batch batch = {book,
                   formula,
                   vector_can_evaluate(formula->root),
                   area_corner(cells),
                   .count = FIRST_BATCH,
                   .outcomes = outcomes};
    size_t workers = 1;

    while (batch.first.row <= cells.bottom && !scheduler_stopped(book)) {
        const int64_t began = g_get_monotonic_time();
        batch.count = MIN(batch.count, cells.bottom + 1 - batch.first.row);
        if (calculate_batch(&batch, workers) == 0) {
            return;
        }
        const double each = (double)(g_get_monotonic_time() - began + 1) / batch.count;
        batch.first.row += batch.count;
        batch.count =
            (int32_t)fmin(LONGEST_BATCH / each + FIRST_BATCH, cells.bottom + 1 - batch.first.row);
        if (workers == 1 && each * batch.count > THREADS_PAY_FROM) {
            workers = MIN(parallel_threads(), MOST_WORKERS);
        }
    }
}
