/* The order of calculation. A formula is simply evaluated; if it meets stale cells it waits on an
 * explicit stack while those are calculated, and is then taken up again. So chains of any length,
 * OFFSET and untaken branches need no analysis beforehand. */
#ifndef CELLSOLVE_SHEET_RECALC_SCHEDULER_H
#define CELLSOLVE_SHEET_RECALC_SCHEDULER_H

#include "base/system/memory.h"
#include "sheet/eval/evaluator.h"
#include "sheet/recalc/calculate.h"
#include "sheet/recalc/iteration.h"

/* Each worker builds its own look-up indexes, so more would cost more memory than they save time.
 */
enum { MOST_WORKERS = 8 };

typedef struct Trials Trials;

typedef struct Scheduler {
    Evaluation evaluation; /* first, so that a Book * is a Scheduler * */
    GArray *frames;
    guint optional_frames; /* how many of them are optional areas that have been begun */
    Workspace workspaces[MOST_WORKERS]; /* all but the first are made when they are needed */
    Monitor *monitor;
    int64_t timed_from; /* when this calculation first read the clock, or 0 */
    bool stopped;
    bool settles_all; /* the whole workbook is being calculated */

    GArray *circular; /* the Addresses in the cycles that are being explored */
    uint32_t cycle_count;

    Turn turn;
    uint64_t iterations;           /* turns of circular references so far */
    bool iterates_fully, diverged; /* see book_iterate_fully */

    Trials *trials; /* set in the copy that a data table's trials run in */
    uint64_t evaluations, respills;

    GArray *varying_spills;     /* VaryingSpills, while a model is read */
    uint64_t spills_settled_at; /* the book's clock */
} Scheduler;

static inline Scheduler *scheduler_of(const Book *book) {
    return (Scheduler *)book;
}

/* By its monitor, or because memory is short. What isn't calculated by then stays stale. */
static inline bool scheduler_stopped(const Book *book) {
    return scheduler_of(book)->stopped || memory_is_short();
}

/* After a formula was evaluated: whether memory ran short, which is then put down to its cell. */
static inline bool cell_ran_short(const Book *book, Address at) {
    if (!memory_is_short()) {
        return false;
    }
    g_autofree char *cell = book_describe(book, area_of_cell(at));
    memory_note_place(cell);
    return true;
}

Workspace *scheduler_workspace(Scheduler *scheduler, size_t worker);
/* Counts evaluations, and now and then lets the monitor stop the work. */
void scheduler_count(Book *book, uint64_t evaluations);
/* Calculates the stale cells of the area, and those that they need, once. */
void scheduler_settle(Book *book, Area area);

/* calculate.c: the same, and again while spills or iteration make cells in the areas stale. */
void book_settle(Book *book, const Area *areas, size_t count);
/* results.c: evaluates the formula or block at `at` and stores the result, or returns false and
 * leaves in `wanted` what it is waiting for. */
bool cell_calculate(Book *book, Address at, Slot slot);
/* The result of an ordinary formula, or false; it changes nothing but the workspace. */
bool cell_try(Book *book, Address at, const Formula *formula, Workspace *workspace, Value *result);
void cell_store_result(Book *book, Address at, Slot slot, Value value);
/* data_table.c: the same for a data table. */
bool data_table_calculate(Book *book, const StoredBlock *stored);
/* fills.c: calculates the long runs of filled formulas, each at once and after those it reads. */
void book_calculate_fills(Book *book);

#endif
