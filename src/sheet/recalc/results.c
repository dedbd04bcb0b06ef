/* Puts a formula's result into its cell, its array or its spill. */
#include "base/system/memory.h"
#include "functions/grid.h"
#include "functions/rules.h"
#include "functions/text/format.h"
#include "graph/choice.h"
#include "sheet/dependencies/link_index.h"
#include "sheet/dependencies/spill_room.h"
#include "sheet/recalc/region_trials.h"
#include "sheet/recalc/trials.h"
#include "sheet/recalc/watched_spills.h"

static inline Value as_stored(Value value) {
    if (value_is_empty(value)) {
        return value_with_node(value_number(0), value.node);
    }
    return value_is_scalar(value) ? value : value_error(ERROR_CALC);
}

void cell_store_result(Book *book, Address at, Slot slot, Value value) {
    value = as_stored(value);
    if (value.node && evaluation_of(book)->graph) {
        value.node = graph_without_blanks(evaluation_of(book)->graph, value.node);
    }
    if (evaluation_of(book)->early_readers->len) {
        turn_measure(&scheduler_of(book)->turn, at, *slot.value, value);
        slot.column->changed =
            ++dependencies_of(book)->clock; /* a memo may hold the value that was read ahead */
    }
    if (slot_store(slot, value)) {
        slot.note->flags |= CELL_CHANGED;
    }
}

static inline Value as_shown(Evaluator *evaluator, Slot slot, Value value) {
    const GArray *styles = evaluator->book->rounded_styles;
    const Text *code = slot.note->style < styles->len
                           ? g_array_index(styles, const Text *, slot.note->style)
                           : NULL;
    if (!code || value.kind != VALUE_NUMBER) {
        return value;
    }
    const Arena mark = *evaluator->host.arena;
    value.number = format_shown_number(&evaluator->host, value.number, code);
    arena_rewind(evaluator->host.arena, mark);
    if (value.node && evaluator->host.graph) {
        graph_enter_operation(evaluator->host.graph, "ROUND");
    }
    return value_opaque(&evaluator->host, value, value.node);
}

static void fill_block(Evaluator *evaluator, Area area, Value result) {
    Book *book = evaluator->book;
    const Grid grid =
        grid_of(&evaluator->host, result.kind == VALUE_LAMBDA ? value_error(ERROR_CALC) : result);
    for (Cursor cursor = cursor_at(book, area); cursor_next(&cursor);) {
        const Value value =
            grid_stretched(&grid, cursor.at.row - area.top, cursor.at.column - area.left);
        cell_store_result(book, cursor.at, cursor.slot, as_shown(evaluator, cursor.slot, value));
    }
}

static bool has_room(Book *book, uint32_t number, Area area) {
    StoredBlock *spill = book_stored_block(book, number);
    const bool was_blocked = spill->is_blocked;
    const bool fits = area.bottom < LIMIT_ROWS && area.right < LIMIT_COLUMNS &&
                      (int64_t)area_rows(area) * area_columns(area) <= LIMIT_ARRAY_CELLS;
    spill->is_blocked = fits && !area_is_cell(area) && spill_is_obstructed(book, number, area);
    spill->wanted = area;
    if (spill->is_blocked && !was_blocked) {
        g_array_append_val(dependencies_of(book)->blocked_spills, number);
    }
    return fits && !spill->is_blocked;
}

static void spill(Evaluator *evaluator, uint32_t number, Value result) {
    Book *book = evaluator->book;
    const Area old = book_stored_block(book, number)->block.area;
    Area area = area_of_cell(evaluator->at);
    if (result.kind == VALUE_ARRAY) {
        area.bottom += MIN(result.array->rows - 1, LIMIT_ROWS);
        area.right += MIN(result.array->columns - 1, LIMIT_COLUMNS);
    }
    if (!has_room(book, number, area)) {
        area = area_of_cell(evaluator->at);
        result = value_with_node(value_error(ERROR_SPILL), result.node);
    }
    const bool moved = area.bottom != old.bottom || area.right != old.right;
    if (moved) {
        block_release(book, number, area);
    }
    block_occupy(book, number, area);
    fill_block(evaluator, area, result);
    if (moved) {
        book_slot(book, evaluator->at).note->flags |= CELL_CHANGED;
        scheduler_of(book)->respills++;
        book_note_edit(book, area_span(old, area));
    }
}

static void store(Evaluator *evaluator, Slot slot, const Block *block, Value result) {
    book_forget_problem(evaluator->book, slot, evaluator->at);
    /* In a circular calculation a result may hold the very texts that it replaces. */
    if (block && evaluator->book->settings.iterate) {
        result = value_copy(evaluator->host.arena, result);
    }
    if (!block) {
        cell_store_result(evaluator->book, evaluator->at, slot, as_shown(evaluator, slot, result));
    } else if (block->kind == BLOCK_ARRAY) {
        fill_block(evaluator, block->area, result);
    } else {
        spill(evaluator, slot.note->source, result);
    }
}

/* A cell keeps a copy of its text. */
static inline size_t copy_size(Value value) {
    enum { HEAP_OVERHEAD = 32 };
    return value.kind == VALUE_TEXT && !value.text->lasting
               ? value.text->length + (size_t)HEAP_OVERHEAD
               : 0;
}

/* What storing the result in a block takes: the cells that a spill grows into, and the texts. */
static size_t block_size(const Block *block, Value result) {
    enum { CELL_BYTES = 40 };
    const size_t present = area_size(block->area);
    if (result.kind != VALUE_ARRAY) {
        return copy_size(result) * (block->kind == BLOCK_SPILL ? 1 : present);
    }
    const Array *array = result.array;
    const size_t cells =
        block->kind == BLOCK_SPILL ? (size_t)array->rows * (size_t)array->columns : present;
    if (cells > LIMIT_ARRAY_CELLS) {
        return 0; /* it gives #SPILL! */
    }
    size_t texts = 0;
    for (size_t i = 0; i < array_stored_size(array); i++) {
        texts += copy_size(array->cells[i]);
    }
    const double repeats = (double)cells / (double)array_stored_size(array);
    return (cells - MIN(cells, present)) * CELL_BYTES + (size_t)((double)texts * repeats);
}

static inline Value within_budget(Evaluator *evaluator, Value result, size_t bytes) {
    return !bytes || memory_need(bytes, "the results")
               ? result
               : evaluator_give_up(evaluator, PROBLEM_LIMIT, "needs more memory than is left", "");
}

static inline Value evaluate_cell(Evaluator *evaluator, const Formula *formula) {
    const Value result = evaluate_formula(evaluator, formula);
    if (value_is_scalar(result)) {
        return within_budget(evaluator, result, copy_size(result));
    }
    return evaluator->array_formula ? value_fetch(&evaluator->host, result)
                                    : value_intersect(&evaluator->host, result);
}

bool cell_try(Book *book, Address at, const Formula *formula, Workspace *workspace, Value *result) {
    Evaluator evaluator;
    evaluator_start(&evaluator, book, area_of_cell(at), false, workspace);
    *result = as_stored(evaluate_in_regions(&evaluator, formula, evaluate_cell));
    return !evaluator.host.waiting && !workspace->dynamic_areas->len;
}

bool cell_calculate(Book *book, Address at, Slot slot) {
    Workspace *workspace = scheduler_of(book)->workspaces;
    const Block *block =
        slot.note->flags & CELL_BLOCK ? &book_stored_block(book, slot.note->source)->block : NULL;
    if (block && block->kind == BLOCK_DATA_TABLE) {
        return data_table_calculate(book, book_stored_block(book, slot.note->source));
    }

    Evaluator evaluator;
    evaluator_start(&evaluator, book,
                    block && block->kind == BLOCK_ARRAY ? block->area : area_of_cell(at),
                    block != NULL, workspace);
    const Value result = evaluate_in_regions(
        &evaluator, book_formula(book, note_formula(book, slot.note)), evaluate_cell);
    if (block && !evaluator.cause && !evaluator.host.waiting) {
        within_budget(&evaluator, result, block_size(block, result));
    }
    if (memory_is_short()) {
        arena_recycle(&workspace->arena);
        return false;
    }
    const bool done = evaluator.cause || !evaluator.host.waiting;
    if (workspace->dynamic_areas->len || (slot.note->flags & NOTE_DYNAMIC)) {
        links_set_dynamic(book, at, (const Area *)workspace->dynamic_areas->data,
                          workspace->dynamic_areas->len);
    }
    if (scheduler_of(book)->trials) {
        trials_note(scheduler_of(book)->trials, at, evaluator.drew, workspace->dynamic_areas);
    }
    if (evaluator.cause) {
        book_note_problem(book, (Problem){at, evaluator.problem, evaluator.cause, 0});
    } else if (done) {
        store(&evaluator, slot, block,
              evaluation_of(book)->graph
                  ? value_opaque(&evaluator.host, result, spill_cause_of(book, at))
                  : result);
    }
    arena_recycle(&workspace->arena);
    return done;
}
