/* A calculation stops when its monitor says so or memory runs short. The rest then stays stale. */
#ifndef CELLSOLVE_SHEET_RECALC_STOPPING_H
#define CELLSOLVE_SHEET_RECALC_STOPPING_H

#include "base/system/memory.h"
#include "sheet/recalc/scheduler.h"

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

#endif
