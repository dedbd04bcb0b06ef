#include "functions/call.h"
#include "functions/lambda_arrays.h"
#include "sheet/dependencies/precedents.h"
#include "sheet/dependencies/volatility.h"
#include "sheet/recalc/watched_spills.h"

#include <string.h>

/* A spill whose shape feeds itself could change for ever. */
enum { SPARE_RESPILLS = 32 };

void book_settle(Book *book, const Area *areas, size_t count) {
    Iteration iteration = {0};
    guint respills_left = book->blocks->len + SPARE_RESPILLS;
    for (bool worked = true; worked && !scheduler_stopped(book);) {
        const uint64_t respills = scheduler_of(book)->respills;
        book_spread_edits(book);
        worked = false;
        for (size_t i = 0; i < count; i++) {
            if (!area_is_settled(book, areas[i])) {
                scheduler_settle(book, areas[i]);
                worked = true;
            }
        }
        if (scheduler_of(book)->respills != respills && respills_left-- == 0) {
            g_array_set_size(dependencies_of(book)->edits, 0);
            return;
        }
        iteration_end_turn(book, &iteration);
    }
}

bool book_calculate(Book *book, Monitor *monitor) {
    Scheduler *scheduler = scheduler_of(book);
    g_autofree Area *sheets = g_new(Area, (size_t)book->sheet_count);
    for (int32_t i = 0; i < book->sheet_count; i++) {
        sheets[i] = (Area){i, 0, 0, LIMIT_ROWS - 1, LIMIT_COLUMNS - 1};
    }
    scheduler->monitor = monitor;
    scheduler->timed_from = 0;
    book_spread_edits(book);
    scheduler->settles_all = true;
    book_calculate_fills(book);
    book_settle(book, sheets, (size_t)book->sheet_count);
    const bool finished = !scheduler_stopped(book);
    if (finished) {
        g_array_set_size(dependencies_of(book)->unlinked_tables, 0);
    }
    scheduler->settles_all = false;
    scheduler->monitor = NULL;
    scheduler->stopped = false;
    return finished;
}

void book_iterate_fully(Book *book, bool fully) {
    scheduler_of(book)->iterates_fully = fully;
}

uint64_t book_evaluations(const Book *book) {
    return scheduler_of(book)->evaluations;
}

Value book_calculated_value(Book *book, Address at) {
    scenario_settle_spills(book);
    const Slot slot = book_slot(book, at);
    if (dependencies_of(book)->edits->len || (slot.note && slot.note->state != STATE_SETTLED)) {
        book_settle(book, (const Area[]){area_of_cell(at)}, 1);
    }
    const Value value = book_value(book, at);
    if (evaluation_of(book)->graph && value.kind == VALUE_BLANK) {
        return value_with_node(value, spill_cause_in(book, area_of_cell(at)));
    }
    return value;
}

static bool is_linked(Value value) {
    for (int32_t i = 0; value.kind == VALUE_REFERENCE && i < value.reference->count; i++) {
        if (value.reference->areas[i].sheet < 0) {
            return true;
        }
    }
    return false;
}

static Value evaluate_now(Book *book, const Formula *formula, Address at, bool array_formula,
                          Arena *arena) {
    book_spread_edits(book);
    scenario_settle_spills(book);
    for (;;) {
        Evaluator evaluator;
        evaluator_start(&evaluator, book, area_of_cell(at), array_formula,
                        scheduler_of(book)->workspaces);
        evaluator.host.arena = arena;
        const Value value = evaluate_formula(&evaluator, formula);
        if (evaluator.cause) {
            return value_error(evaluator.problem == PROBLEM_LINK ? ERROR_REF : ERROR_NAME);
        }
        if (!evaluator.host.waiting) {
            return value.kind == VALUE_REFERENCES || is_linked(value)
                       ? value_fetch(&evaluator.host, value)
                       : value_without_lambdas(&evaluator.host, value, ERROR_CALC);
        }
        if (scheduler_stopped(book)) {
            return value_error(ERROR_CALC);
        }
        g_autoptr(GArray) wanted = g_array_copy(evaluator.workspace->wanted);
        g_array_append_vals(wanted, evaluator.workspace->optional->data,
                            evaluator.workspace->optional->len);
        book_settle(book, (const Area *)wanted->data, wanted->len);
    }
}

Value book_evaluate(Book *book, FormulaId formula, Address at, Arena *arena) {
    return evaluate_now(book, book_formula(book, formula), at, true, arena);
}

Value book_evaluate_node(Book *book, const Node *node, Address at, Arena *arena) {
    return evaluate_now(book, &(Formula){.root = node}, at, book_block(book, at) != NULL, arena);
}

const Reference *book_resolve(Book *book, const char *text, int32_t sheet, Arena *arena,
                              GError **error) {
    const Address at = {sheet, 0, 0};
    const Formula *formula = formula_parse(text, strlen(text), at, &book->vocabulary, arena);
    const Value value = evaluate_now(book, formula, at, true, arena);
    if (value.kind == VALUE_REFERENCE) {
        return value.reference;
    }
    if (formula->root && formula->root->kind == NODE_FOREIGN) {
        fail(error, FAILURE_USAGE, "\"%s\" is in another workbook", text);
        return NULL;
    }
    const bool no_sheet =
        value.kind == VALUE_ERROR && value.error == ERROR_REF && strchr(text, '!');
    fail(error, FAILURE_USAGE,
         no_sheet ? "\"%s\" names a sheet that the workbook doesn't have"
                  : "\"%s\" is not a cell, a range or the name of one",
         text);
    return NULL;
}

bool book_calculate_or_fail(Book *book, Monitor *monitor, GError **error) {
    return book_calculate(book, monitor) ||
           fail(error, FAILURE_CANCELLED, "the calculation was cancelled");
}

bool book_find_random(Book *book, const Area *areas, size_t count, Address *source) {
    g_autoptr(GHashTable) followers = book_followers(book, FUNCTION_RANDOM);
    for (size_t i = 0; i < count && g_hash_table_size(followers); i++) {
        for (Cursor cursor = cursor_at(book, areas[i]); cursor_next(&cursor);) {
            const Address *found = followers_source(followers, book, cursor.at);
            if (found) {
                *source = *found;
                return true;
            }
        }
    }
    return false;
}

bool book_formula_is_random(Book *book, FormulaId formula, Address at, Address *source) {
    g_autoptr(GArray) precedents = g_array_new(FALSE, FALSE, sizeof(Precedent));
    if (formula_precedents(book, formula, at, 1, precedents) & FUNCTION_RANDOM) {
        *source = (Address){at.sheet, -1, 0};
        return true;
    }
    if (!book_has_volatile_formula(book)) {
        return false;
    }
    /* Only evaluating it shows where OFFSET and INDIRECT lead. */
    Arena arena = {0};
    book_evaluate(book, formula, at, &arena);
    arena_clear(&arena);
    g_autoptr(GArray) areas = g_array_copy(scheduler_of(book)->workspaces->dynamic_areas);
    for (guint i = 0; i < precedents->len; i++) {
        areas_add(areas, precedent_cover(g_array_index(precedents, Precedent, i), 1));
    }
    return book_find_random(book, (const Area *)areas->data, areas->len, source);
}
