#include "sheet/recalc/scheduler.h"

#include "base/system/memory.h"
#include "base/text/date.h"
#include "sheet/recalc/watched_spills.h"

#include <math.h>
#include <time.h>

enum { EVALUATIONS_BETWEEN_REPORTS = 1024, EVALUATIONS_BETWEEN_TIMINGS = 16 };

typedef struct Frame {
    Area area;   /* the columns that are left to settle, or the one cell that is waiting */
    int32_t row; /* where to go on in the first of them */
    guint circular_before; /* the length of that list when the cell began to wait */
    bool is_cell;
    bool starts_cycle; /* the lowest frame of a cycle */
    bool is_optional, is_begun;
    int32_t first_column; /* of an area */
} Frame;

Workspace *scheduler_workspace(Scheduler *scheduler, size_t worker) {
    Workspace *workspace = &scheduler->workspaces[worker];
    if (!workspace->memos) {
        workspace->wanted = areas_new();
        workspace->optional = areas_new();
        workspace->dynamic_areas = areas_new();
        workspace->memos = memos_new();
        arena_reserve(&workspace->arena, 0);
    }
    return workspace;
}

static Frame *frame_at(const Scheduler *scheduler, guint index) {
    return &g_array_index(scheduler->frames, Frame, index);
}

static Frame *top_frame(const Scheduler *scheduler) {
    return frame_at(scheduler, scheduler->frames->len - 1);
}

static void pop(Scheduler *scheduler) {
    scheduler->optional_frames -= top_frame(scheduler)->is_begun;
    scheduler->frames->len--;
}

static void push(Scheduler *scheduler, const Frame *frame) {
    g_array_append_vals(scheduler->frames, frame, 1);
    memory_need_growth(scheduler->frames->len, sizeof *frame + sizeof(Address),
                       "a chain of formulas");
}

static void push_area(Book *book, Area area, bool is_optional) {
    area = area_overlap(area, book_extent(book, area.sheet));
    const Frame frame = {
        .area = area, .row = area.top, .is_optional = is_optional, .first_column = area.left};
    push(scheduler_of(book), &frame);
}

static void push_areas(Book *book, const GArray *areas, bool optional) {
    for (guint i = areas->len; i-- > 0;) {
        push_area(book, g_array_index(areas, Area, i), optional);
    }
}

static void push_wanted(Book *book) {
    push_areas(book, scheduler_of(book)->workspaces->optional, true);
    push_areas(book, scheduler_of(book)->workspaces->wanted, false);
}

static inline void set_state(Book *book, Address at, Slot slot, CellState state) {
    if (slot.note->flags & CELL_BLOCK) {
        block_set_state(book, slot.note->source, state);
    } else {
        slot_set_state(slot, at.row, state);
    }
}

/* A few slow formulas mustn't put off Ctrl-C or a time limit. */
static bool is_slow(Scheduler *scheduler) {
    enum { SLOW_MICROSECONDS = 100000 };
    const int64_t now = g_get_monotonic_time();
    scheduler->timed_from = scheduler->timed_from ? scheduler->timed_from : now;
    return now - scheduler->timed_from > SLOW_MICROSECONDS;
}

void scheduler_count(Book *book, uint64_t evaluations) {
    Scheduler *scheduler = scheduler_of(book);
    const uint64_t before = scheduler->evaluations;
    scheduler->evaluations += evaluations;
    if (scheduler->monitor &&
        before % EVALUATIONS_BETWEEN_TIMINGS + evaluations >= EVALUATIONS_BETWEEN_TIMINGS &&
        (before % EVALUATIONS_BETWEEN_REPORTS + evaluations >= EVALUATIONS_BETWEEN_REPORTS ||
         is_slow(scheduler))) {
        /* A shortage of memory ends with its watch, and must leave no mark here. */
        scheduler->stopped =
            !monitor_report(scheduler->monitor, (Progress){"calculating", NAN, NAN, NAN}) &&
            !memory_is_short();
    }
}

/* Returns whether the cell was settled. */
static bool attempt(Book *book, Address at, Slot slot) {
    scheduler_count(book, 1);
    const bool is_block = slot.note->flags & CELL_BLOCK;
    const bool done = cell_calculate(book, at, slot);
    if (cell_ran_short(book, at) || !done) {
        return false;
    }
    set_state(book, at, is_block ? book_slot(book, at) : slot, STATE_SETTLED);
    return true;
}

static void begin_cell(Book *book, Address at, Slot slot) {
    set_state(book, at, slot, STATE_WAITING);
    if (!attempt(book, at, slot)) {
        const Frame frame = {area_of_cell(at), at.row, scheduler_of(book)->circular->len,
                             .is_cell = true};
        push(scheduler_of(book), &frame);
        push_wanted(book);
    }
}

/* The waiting cells on the stack each need the next, so all from `met` up are in one cycle. */
static void mark_cycle(Book *book, Address met, CellState met_state) {
    Scheduler *scheduler = scheduler_of(book);
    for (guint i = scheduler->frames->len; i-- > 0;) {
        Frame *frame = frame_at(scheduler, i);
        if (!frame->is_cell) {
            continue;
        }
        const Address at = area_corner(frame->area);
        const Slot slot = book_slot(book, at);
        const bool was_circular = slot.note->state == STATE_CIRCULAR;
        if (was_circular && met_state == STATE_CIRCULAR) {
            return;
        }
        set_state(book, at, slot, STATE_CIRCULAR);
        frame->starts_cycle = address_equal(at, met);
        if (frame->starts_cycle) {
            return;
        }
    }
}

static void close_cycle(Book *book, guint first) {
    Scheduler *scheduler = scheduler_of(book);
    scheduler->cycle_count++;
    for (guint i = first; i < scheduler->circular->len; i++) {
        if (memory_is_short()) {
            return; /* they are all made stale again */
        }
        const Address at = g_array_index(scheduler->circular, Address, i);
        set_state(book, at, book_slot(book, at), STATE_SETTLED);
        book_note_problem(book, (Problem){at, PROBLEM_CYCLE, "is part of a circular reference",
                                          scheduler->cycle_count});
    }
    g_array_set_size(scheduler->circular, first);
}

static void resume_cell(Book *book) {
    Scheduler *scheduler = scheduler_of(book);
    const Frame frame = *top_frame(scheduler);
    const Address at = area_corner(frame.area);
    const Slot slot = book_slot(book, at);
    if (slot.note->state == STATE_CIRCULAR) {
        pop(scheduler);
        g_array_append_val(scheduler->circular, at);
        if (frame.starts_cycle) {
            close_cycle(book, frame.circular_before);
        }
    } else if (attempt(book, at, slot)) {
        pop(scheduler);
    } else {
        push_wanted(book);
    }
}

static bool waits_on_optional(const Book *book, Address waiting) {
    const Scheduler *scheduler = scheduler_of(book);
    if (!scheduler->optional_frames) {
        return false;
    }
    const Address home = book_formula_anchor(book, waiting);
    for (const Frame *frame = top_frame(scheduler); !frame->is_begun; frame--) {
        if (frame->is_cell && address_equal(area_corner(frame->area), home)) {
            return false;
        }
    }
    return true;
}

/* The formula that asked for the area will read only the cells that it needs. */
static void give_up_optional(Book *book) {
    Scheduler *scheduler = scheduler_of(book);
    for (; !top_frame(scheduler)->is_begun; pop(scheduler)) {
        const Address at = area_corner(top_frame(scheduler)->area);
        if (top_frame(scheduler)->is_cell) {
            set_state(book, at, book_slot(book, at), STATE_STALE);
        }
    }
    const Frame *frame = top_frame(scheduler);
    book_column(book, frame->area.sheet, frame->first_column)->cyclic = true;
    pop(scheduler);
}

static void meet(Book *book, Address at, Slot slot) {
    if (slot.note->flags & CELL_BLOCK) {
        at = area_corner(book_block(book, at)->area);
        slot = book_slot(book, at);
    }
    if (slot.note->state == STATE_STALE) {
        begin_cell(book, at, slot);
    } else if (book->settings.iterate ? waits_on_optional(book, at)
                                      : scheduler_of(book)->optional_frames > 0) {
        give_up_optional(book);
    } else if (!book->settings.iterate) {
        mark_cycle(book, at, (CellState)slot.note->state);
    }
}

static void advance_area(Book *book) {
    Frame *frame = top_frame(scheduler_of(book));
    if (frame->is_optional && !frame->is_begun) {
        frame->is_begun = true;
        scheduler_of(book)->optional_frames++;
    }
    for (Area *area = &frame->area; area->left <= area->right;
         area->left++, frame->row = area->top) {
        Column *column = book_column(book, area->sheet, area->left);
        const int32_t row = column_next_unsettled(column, frame->row, area->bottom);
        if (row >= 0) {
            const Address at = {area->sheet, row, area->left};
            /* A block is met as a whole, so the rest of its rows needn't be. */
            const Slot slot = column_slot(column, row);
            const bool whole = (slot.note->flags & CELL_BLOCK) && !book->settings.iterate;
            frame->row = (whole ? book_block(book, at)->area.bottom : row) + 1;
            if (row == area->bottom && area->left == area->right && !frame->is_optional) {
                pop(scheduler_of(book));
            }
            meet(book, at, slot);
            return;
        }
    }
    pop(scheduler_of(book));
}

static void abandon(Book *book, guint base) {
    Scheduler *scheduler = scheduler_of(book);
    for (; scheduler->frames->len > base; pop(scheduler)) {
        const Address at = area_corner(top_frame(scheduler)->area);
        if (top_frame(scheduler)->is_cell) {
            set_state(book, at, book_slot(book, at), STATE_STALE);
        }
    }
    for (guint i = 0; i < scheduler->circular->len; i++) {
        const Address at = g_array_index(scheduler->circular, Address, i);
        set_state(book, at, book_slot(book, at), STATE_STALE);
    }
    g_array_set_size(scheduler->circular, 0);
}

void scheduler_settle(Book *book, Area area) {
    Scheduler *scheduler = scheduler_of(book);
    const guint base = scheduler->frames->len;
    dependencies_of(book)->any_settled = true;
    push_area(book, area, false);
    while (scheduler->frames->len > base && !scheduler_stopped(book)) {
        if (top_frame(scheduler)->is_cell) {
            resume_cell(book);
        } else {
            advance_area(book);
        }
    }
    if (scheduler_stopped(book)) {
        abandon(book, base);
    }
}

static double local_time(void) {
    enum { DAYS_1900_TO_1970 = 25569 };
    const time_t now = time(NULL);
    struct tm local = {0};
    localtime_r(&now, &local);
    return DAYS_1900_TO_1970 + (double)(now + local.tm_gmtoff) / SECONDS_PER_DAY;
}

Book *book_new(void) {
    Scheduler *scheduler = g_new0(Scheduler, 1);
    dependencies_init(&scheduler->evaluation.dependencies);
    scheduler->evaluation.now = local_time();
    scheduler->evaluation.early_readers = areas_new();
    scheduler->evaluation.waits_on_optional = waits_on_optional;
    scheduler->frames = g_array_new(FALSE, FALSE, sizeof(Frame));
    scheduler->circular = g_array_new(FALSE, FALSE, sizeof(Address));
    scheduler->turn = turn_new();
    scheduler->varying_spills = g_array_new(FALSE, FALSE, sizeof(VaryingSpill));
    scheduler_workspace(scheduler, 0);
    return (Book *)scheduler;
}

Book *book_copy(const Book *book) {
    Book *copy = book_new();
    dependencies_copy(dependencies_of(copy), dependencies_of(book));
    evaluation_of(copy)->now = evaluation_of(book)->now;
    scheduler_of(copy)->iterates_fully = scheduler_of(book)->iterates_fully;
    return copy;
}

void book_free(Book *book) {
    if (!book) {
        return;
    }
    Scheduler *scheduler = scheduler_of(book);
    g_array_unref(scheduler->frames);
    for (size_t i = 0; i < MOST_WORKERS; i++) {
        Workspace *workspace = &scheduler->workspaces[i];
        g_clear_pointer(&workspace->wanted, g_array_unref);
        g_clear_pointer(&workspace->optional, g_array_unref);
        g_clear_pointer(&workspace->dynamic_areas, g_array_unref);
        g_clear_pointer(&workspace->memos, g_hash_table_unref);
        arena_clear(&workspace->arena);
        reuse_forget(workspace);
    }
    g_array_unref(scheduler->circular);
    turn_clear(&scheduler->turn);
    g_array_unref(scheduler->evaluation.early_readers);
    g_array_unref(scheduler->varying_spills);
    dependencies_clear(dependencies_of(book));
    g_free(scheduler);
}
