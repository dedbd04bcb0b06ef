#include "sheet/recalc/iteration.h"

#include "sheet/dependencies/circular_groups.h"
#include "sheet/recalc/scheduler.h"

#include <math.h>

enum { MOST_FULL_TURNS = 10000, TURNS_AT_ROUNDING = 8, TURNS_WITHOUT_GAIN = 100 };
/* What full iteration puts down to rounding: as a share of the cell's own number, as a share of the
 * turn's largest number for a cell where others cancel, and for a cell that tends to 0. */
static const double OWN_ROUNDING = 1e-11;
static const double SHARED_ROUNDING = 1e-15;
static const double VANISHED = 1e-100;
/* A #NUM! that follows a number above this is taken for an overflow. */
static const double ENORMOUS = 1e100;

typedef struct Change {
    Address at;
    double size, share; /* the second as a part of the cell's number */
} Change;

Turn turn_new(void) {
    return (Turn){g_array_new(FALSE, FALSE, sizeof(Change)), 0,
                  g_array_new(FALSE, FALSE, sizeof(Address))};
}

void turn_clear(Turn *turn) {
    g_array_unref(turn->changes);
    g_array_unref(turn->overflows);
}

void turn_measure(Turn *turn, Address at, Value before, Value after) {
    Change change = {at, value_identical(before, after) ? 0 : INFINITY, INFINITY};
    if (before.kind == VALUE_NUMBER && after.kind == VALUE_NUMBER) {
        change.size = fabs(after.number - before.number);
        change.share = change.size / fmax(fabs(before.number), fabs(after.number));
        turn->largest_number = fmax(turn->largest_number, fabs(after.number));
    }
    if (before.kind == VALUE_NUMBER && fabs(before.number) > ENORMOUS &&
        after.kind == VALUE_ERROR && after.error == ERROR_NUM) {
        g_array_append_val(turn->overflows, at);
    }
    if (change.size > 0) {
        g_array_append_val(turn->changes, change);
    }
}

static bool is_negligible(const Book *book, const Change *change) {
    if (!scheduler_of(book)->iterates_fully) {
        return change->size < book->settings.iterate_change;
    }
    return change->share < OWN_ROUNDING || change->size < VANISHED ||
           change->size < SHARED_ROUNDING * scheduler_of(book)->turn.largest_number;
}

static bool is_close(const Book *book) {
    const GArray *changes = scheduler_of(book)->turn.changes;
    for (guint i = 0; i < changes->len; i++) {
        if (!is_negligible(book, &g_array_index(changes, Change, i))) {
            return false;
        }
    }
    return true;
}

/* Full iteration goes on for as long as the changes shrink. */
static bool can_improve(const Book *book, Iteration *iteration, bool close) {
    const GArray *changes = scheduler_of(book)->turn.changes;
    double size = 0;
    double share = 0;
    for (guint i = 0; i < changes->len; i++) {
        size = fmax(size, g_array_index(changes, Change, i).size);
        share = fmax(share, g_array_index(changes, Change, i).share);
    }
    if (iteration->turns == 1) {
        iteration->least_change = iteration->least_share = INFINITY;
    }
    if (size < iteration->least_change || share < iteration->least_share) {
        iteration->best_turn = iteration->turns;
        iteration->least_change = fmin(iteration->least_change, size);
        iteration->least_share = fmin(iteration->least_share, share);
    }
    const int32_t count = book->settings.iterate_count;
    const int32_t patience = close ? TURNS_AT_ROUNDING : MAX(TURNS_WITHOUT_GAIN, count);
    return size >= VANISHED && iteration->turns - iteration->best_turn < patience &&
           iteration->turns < MAX(MOST_FULL_TURNS, count);
}

static void note_unconverged(Book *book, const Address *cells, size_t count) {
    const uint32_t cycle = ++scheduler_of(book)->cycle_count;
    for (size_t i = 0; i < count; i++) {
        book_note_problem(book,
                          (Problem){cells[i], PROBLEM_UNCONVERGED,
                                    "is part of a circular reference that didn't converge", cycle});
    }
}

static void report_unconverged(Book *book) {
    const Turn *turn = &scheduler_of(book)->turn;
    g_autoptr(GArray) unsteady = g_array_new(FALSE, FALSE, sizeof(Address));
    for (guint i = 0; i < turn->changes->len; i++) {
        const Change *change = &g_array_index(turn->changes, Change, i);
        if (!is_negligible(book, change)) {
            g_array_append_vals(unsteady, &change->at, 1);
        }
    }
    /* An error stays the same from turn to turn, but that is no convergence. */
    for (guint i = 0; i < turn->overflows->len; i++) {
        const Address at = g_array_index(turn->overflows, Address, i);
        if (book_value(book, at).kind == VALUE_ERROR) {
            g_array_append_val(unsteady, at);
        }
    }
    book_visit_circular_groups(book, unsteady, note_unconverged);
}

void iteration_end_turn(Book *book, Iteration *iteration) {
    Scheduler *scheduler = scheduler_of(book);
    Turn *turn = &scheduler->turn;
    GArray *early_readers = evaluation_of(book)->early_readers;
    if (!early_readers->len) {
        return;
    }
    scheduler->iterations++;
    const bool close = is_close(book);
    iteration->turns++;
    const bool goes_on = scheduler->iterates_fully
                             ? can_improve(book, iteration, close)
                             : !close && iteration->turns < book->settings.iterate_count;
    if (goes_on || scheduler_stopped(book)) {
        areas_make_stale(book, early_readers);
    } else if (!close && scheduler->iterates_fully) {
        scheduler->diverged = true;
    } else if (!scheduler->iterates_fully && (!close || turn->overflows->len)) {
        report_unconverged(book);
    }
    if (!goes_on) {
        g_array_set_size(turn->overflows, 0);
    }
    g_array_set_size(early_readers, 0);
    g_array_set_size(turn->changes, 0);
    turn->largest_number = 0;
}
