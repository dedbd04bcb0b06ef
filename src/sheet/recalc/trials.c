#include "sheet/recalc/trials.h"

#include "sheet/dependencies/link_index.h"
#include "sheet/dependencies/spill_room.h"
#include "sheet/dependencies/volatility.h"

enum { SMALL_SPILL = 64, MOST_RESPILLS = 32 };

/* What was waiting in the model starts afresh in the copy. */
static void take_up_unsettled(const Trials *trials, int32_t sheet, int32_t index) {
    Column *column = book_column(trials->book, sheet, index);
    for (int32_t row = 0; (row = column_next_unsettled(column, row, LIMIT_ROWS - 1)) >= 0; row++) {
        const Slot slot = column_slot(column, row);
        slot_set_state(slot, row, STATE_STALE);
        if (slot.note->flags & CELL_BLOCK) {
            areas_add(trials->stale, area_of_cell((Address){sheet, row, index}));
        }
    }
}

/* An array that holds an input cell becomes constants, so that the rest of it stays as it is. */
static void free_input(Book *book, Address at) {
    if (at.row < 0) {
        return;
    }
    const Block *block = book_block(book, at);
    if (block) {
        book_stored_block(book, book_slot(book, at).note->source)->is_blocked = false;
        for (Cursor cursor = cursor_at(book, block->area); cursor_next(&cursor);) {
            cursor.slot.note->flags &= (uint8_t)~CELL_BLOCK;
            cursor.slot.note->source = 0;
            slot_set_state(cursor.slot, cursor.at.row, STATE_SETTLED);
        }
    }
    book_set_value(book, at, book_value(book, at));
}

Trials *trials_new(Book *model, Block table) {
    Book *book = book_copy(model);
    Trials *trials = g_new(Trials, 1);
    *trials = (Trials){model,
                       book,
                       table,
                       scheduler_of(model)->trials ? scheduler_of(model)->trials->depth + 1 : 1,
                       book_callers(book, FUNCTION_RANDOM),
                       areas_new(),
                       g_array_new(FALSE, FALSE, sizeof(Address)),
                       .dynamic_areas = g_new(Area, (size_t)book->sheet_count)};
    scheduler_of(book)->trials = trials;
    evaluation_of(book)->trial = term_constant(evaluation_of(model)->trial.value);
    dependencies_of(book)->stale_log = trials->stale;
    scheduler_of(book)->evaluations = scheduler_of(model)->evaluations;
    scheduler_of(book)->monitor = scheduler_of(model)->monitor;
    book_stored_block(book, book_slot(book, area_corner(table.area)).note->source)->is_tried = true;
    for (int32_t sheet = 0; sheet < book->sheet_count; sheet++) {
        trials->dynamic_areas[sheet] = (Area){sheet, 0, 0, -1, -1};
        for (int32_t column = 0; column < book->sheets[sheet].column_count; column++) {
            take_up_unsettled(trials, sheet, column);
        }
    }
    areas_make_stale(book, evaluation_of(model)->early_readers);
    free_input(book, table.row_input);
    free_input(book, table.column_input);
    return trials;
}

static void note_dynamic_area(Trials *trials, Area area) {
    Area *all = &trials->dynamic_areas[area.sheet];
    *all = area_is_empty(*all) ? area : area_span(*all, area);
}

/* The cells that hold the table's formulas. */
static Area formulas_of(Block table) {
    Area area = table.area;
    if (table.column_input.row >= 0) {
        area.bottom = --area.top;
    }
    if (table.row_input.row >= 0) {
        area.right = --area.left;
    }
    return area;
}

/* The table depends on a spill that could grow into what it reads, though no formula names it. */
static void note_growing_spills(Trials *trials) {
    Book *book = trials->book;
    for (uint32_t number = 1; number < book->blocks->len; number++) {
        const StoredBlock *spill = book_stored_block(book, number);
        const Address at = area_corner(spill->block.area);
        if (spill->is_watched && spill_growth_reaches(book, at, formulas_of(trials->table))) {
            note_dynamic_area(trials, area_of_cell(at));
        }
    }
}

void trials_finish(Trials *trials) {
    note_growing_spills(trials);
    Book *model = trials->model;
    const Address corner = area_corner(trials->table.area);
    g_autoptr(GArray) dynamic_areas = areas_new();
    for (int32_t sheet = 0; sheet < model->sheet_count; sheet++) {
        if (!area_is_empty(trials->dynamic_areas[sheet])) {
            g_array_append_val(dynamic_areas, trials->dynamic_areas[sheet]);
        }
    }
    links_set_dynamic(model, corner, (const Area *)dynamic_areas->data, dynamic_areas->len);
    if (scheduler_of(model)->trials) {
        trials_note(scheduler_of(model)->trials, corner, trials->drew, dynamic_areas);
    }
    scheduler_of(model)->evaluations = scheduler_of(trials->book)->evaluations;
    scheduler_of(model)->diverged =
        scheduler_of(model)->diverged || scheduler_of(trials->book)->diverged;
    scheduler_of(model)->stopped = scheduler_of(trials->book)->stopped;
    book_free(trials->book);
    g_array_unref(trials->drawn);
    g_array_unref(trials->stale);
    g_array_unref(trials->skipped);
    g_free(trials->dynamic_areas);
    g_free(trials);
}

void trials_note(Trials *trials, Address at, bool drew, const GArray *dynamic_areas) {
    if (drew) {
        trials->drew = true;
        areas_add(trials->drawn, area_of_cell(at));
    }
    for (guint i = 0; i < dynamic_areas->len; i++) {
        note_dynamic_area(trials, g_array_index(dynamic_areas, Area, i));
    }
}

static void put(Book *book, Address at, Value value) {
    if (at.row >= 0 && !value_identical(book_value(book, at), value)) {
        book_set_value(book, at, value);
    }
}

/* Every trial iterates from the model's values, so that none inherits another's error. */
static void restart_iteration(const Trials *trials) {
    for (guint i = 0; i < trials->stale->len; i++) {
        for (Cursor cursor = cursor_at(trials->book, g_array_index(trials->stale, Area, i));
             cursor_next(&cursor);) {
            if (cursor.slot.note->state == STATE_STALE) {
                slot_store(cursor.slot, value_with_node(book_value(trials->model, cursor.at), 0));
            }
        }
    }
}

void trials_begin(Trials *trials, Address first, Value row_value, Value column_value) {
    Book *book = trials->book;
    book->settings.seed =
        trials->model->settings.seed * 0x9E3779B97F4A7C15U + address_key(first) + 1;
    put(book, trials->table.row_input, row_value);
    put(book, trials->table.column_input, column_value);
    areas_make_stale(book, trials->drawn);
    g_array_set_size(trials->drawn, 0);
    book_spread_edits(book);
    if (book->settings.iterate) {
        restart_iteration(trials);
    }
}

/* A small spill is quicker to calculate than to judge. */
static bool may_matter(Book *book, StoredBlock *spill) {
    const Area area = spill->block.area;
    spill->is_watched = spill->is_watched ||
                        (int64_t)area_rows(area) * area_columns(area) < SMALL_SPILL ||
                        g_hash_table_size(dependencies_of(book)->dynamic) ||
                        spill_room_is_read(book, area_corner(area));
    return spill->is_watched;
}

/* A summary of a table's results is often a spill, and must not run that table in every trial. */
static bool speculate(Trials *trials, Address at, bool may_nest) {
    Book *book = trials->book;
    trials->speculating = true;
    trials->may_nest = may_nest;
    book_calculated_value(book, at);
    const bool done = !trials->gave_up;
    scheduler_of(book)->stopped = scheduler_of(book)->stopped && done;
    trials->speculating = trials->gave_up = false;
    return done;
}

/* A spill that needs another table is worth its trials only if a result could see it grow. */
static void settle_skipped(Trials *trials) {
    Book *book = trials->book;
    for (guint i = trials->skipped->len; i-- > 0 && !scheduler_stopped(book);) {
        const Address at = g_array_index(trials->skipped, Address, i);
        if (area_is_settled(book, area_of_cell(at)) ||
            (spill_growth_reaches(book, at, formulas_of(trials->table)) &&
             speculate(trials, at, true))) {
            g_array_remove_index(trials->skipped, i);
        }
    }
}

/* A stale spill may grow into cells that were read as blank, so it can't wait to be asked for. */
static void settle_spills(Trials *trials) {
    Book *book = trials->book;
    g_autoptr(GArray) stale = g_array_copy(trials->stale);
    g_array_set_size(trials->stale, 0);
    g_autoptr(GArray) spills = g_array_new(FALSE, FALSE, sizeof(Address));
    for (guint i = 0; i < stale->len; i++) {
        for (Cursor cursor = cursor_at(book, g_array_index(stale, Area, i));
             cursor_next(&cursor);) {
            const Note *note = cursor.slot.note;
            if (!(note->flags & CELL_BLOCK) || note->state == STATE_SETTLED) {
                continue;
            }
            StoredBlock *stored = book_stored_block(book, note->source);
            if (stored->block.kind == BLOCK_SPILL &&
                address_equal(cursor.at, area_corner(stored->block.area)) &&
                may_matter(book, stored)) {
                g_array_append_val(spills, cursor.at);
            }
        }
    }
    for (guint i = 0; i < spills->len && !scheduler_stopped(book); i++) {
        const Address at = g_array_index(spills, Address, i);
        if (!speculate(trials, at, false)) {
            g_array_append_val(trials->skipped, at);
        }
    }
    settle_skipped(trials);
}

static void settle_result(Trials *trials, Address at) {
    Book *book = trials->book;
    Dependencies *dependencies = dependencies_of(book);
    dependencies->met_problem = false;
    book_calculated_value(book, at);
    if (dependencies->met_problem && !trials->problem.cause) {
        const uint64_t key = address_key(dependencies->met_problem_at);
        const StoredProblem *stored = g_hash_table_lookup(dependencies->problems, &key);
        trials->problem = stored ? stored->problem : trials->problem;
    }
}

Value trials_value(Trials *trials, Address at) {
    Book *book = trials->book;
    settle_result(trials, at);
    for (int turn = 0; turn < MOST_RESPILLS && trials->stale->len; turn++) {
        settle_spills(trials);
        settle_result(trials, at);
    }
    return book_value(book, at);
}
