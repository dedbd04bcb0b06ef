/* Data tables: each cell is what a formula gives while other values stand in the input cells. */
#include "base/system/memory.h"
#include "functions/rules.h"
#include "sheet/dependencies/precedents.h"
#include "sheet/recalc/trials.h"

/* Each level multiplies the work by a table's size. */
enum { DEEPEST_TABLE = 4 };

static bool has_row_input(Block table) {
    return table.row_input.row >= 0;
}

static bool has_column_input(Block table) {
    return table.column_input.row >= 0;
}

static void await_block(Evaluator *evaluator, Address input) {
    if (input.row >= 0 && book_block(evaluator->book, input)) {
        evaluator_value(evaluator, input);
    }
}

static bool is_ready(Evaluator *evaluator, Block table) {
    Area top = data_table_top(table.area);
    if (!has_row_input(table) || !has_column_input(table)) {
        top.left++; /* the corner isn't used, and may sum the table up */
    }
    evaluator_ready(evaluator, top);
    evaluator_ready(evaluator, data_table_side(table.area));
    await_block(evaluator, table.row_input);
    await_block(evaluator, table.column_input);
    return !evaluator->host.waiting;
}

/* The formula is in the corner with two inputs; with one, on the edge that has no input values. */
static Address formula_cell(Block table, Address at) {
    return (Address){at.sheet, has_column_input(table) ? table.area.top - 1 : at.row,
                     has_row_input(table) ? table.area.left - 1 : at.column};
}

static Value *result_at(Value *results, Area area, Address at) {
    return &results[(int64_t)(at.row - area.top) * area_columns(area) + (at.column - area.left)];
}

/* With one input, a trial gives a whole row or column: a result for each formula. */
static void run_trial(Trials *trials, Address first, Value *results, Arena *arena) {
    const Block table = trials->table;
    const Area area = table.area;
    trials_begin(trials, first,
                 book_value(trials->model, (Address){area.sheet, area.top - 1, first.column}),
                 book_value(trials->model, (Address){area.sheet, first.row, area.left - 1}));
    const int32_t bottom = has_column_input(table) ? first.row : area.bottom;
    const int32_t right = has_row_input(table) ? first.column : area.right;
    for (Address at = first; at.row <= bottom; at.row++) {
        for (at.column = first.column; at.column <= right; at.column++) {
            *result_at(results, area, at) =
                value_copy(arena, trials_value(trials, formula_cell(table, at)));
        }
    }
}

static Value *run_trials(Trials *trials, Arena *arena) {
    const Area area = trials->table.area;
    const int32_t bottom = has_column_input(trials->table) ? area.bottom : area.top;
    const int32_t right = has_row_input(trials->table) ? area.right : area.left;
    Value *results = ARENA_NEW(arena, Value, area_rows(area) * area_columns(area));
    for (Address at = area_corner(area); at.row <= bottom; at.row++) {
        for (at.column = area.left; at.column <= right && !scheduler_stopped(trials->book);
             at.column++) {
            run_trial(trials, at, results, arena);
        }
    }
    return results;
}

/* Only a table that depends on a variable is calculated while a model is read. The trials aren't
 * recorded, so its results are opaque. */
static void store_results(Evaluator *evaluator, Area area, Value *results) {
    Book *book = evaluator->book;
    GraphNode cause = 0;
    if (evaluation_of(book)->graph) {
        const Host *host = &evaluator->host;
        cause = MAX(host->methods->tracked(host, data_table_top(area)),
                    host->methods->tracked(host, data_table_side(area)));
        cause = MAX(cause, 1); /* the first variable, if only the trials show which it is */
        graph_enter_operation(evaluation_of(book)->graph, "TABLE");
    }
    for (Cursor cursor = cursor_at(book, area); cursor_next(&cursor);) {
        cell_store_result(
            book, cursor.at, cursor.slot,
            value_opaque(&evaluator->host, *result_at(results, area, cursor.at), cause));
    }
}

static void note_problem(Book *book, Address corner, ProblemKind kind, const char *cause) {
    const bool circular = kind == PROBLEM_CYCLE || kind == PROBLEM_UNCONVERGED;
    book_note_problem(
        book, (Problem){corner, kind, cause, circular ? ++scheduler_of(book)->cycle_count : 0});
}

static void calculate(Evaluator *evaluator, Block table) {
    Book *book = evaluator->book;
    const Address corner = area_corner(table.area);
    if (!memory_need(book_copy_size(book) + area_size(table.area) * sizeof(Value),
                     "a data table")) {
        return;
    }
    Arena arena = {0};
    Trials *trials = trials_new(book, table);
    Value *results = run_trials(trials, &arena);
    const Problem problem = trials->problem;
    const bool finished = !scheduler_stopped(trials->book);
    if (finished && (!problem.cause || problem.kind == PROBLEM_UNCONVERGED)) {
        book_forget_problem(book, book_slot(book, corner), corner);
        store_results(evaluator, table.area, results);
    }
    if (finished && problem.cause) {
        g_autofree char *cell = book_describe(book, area_of_cell(problem.at));
        g_autofree char *cause =
            g_strdup_printf("is a data table whose trials need %s, which %s", cell, problem.cause);
        note_problem(book, corner, problem.kind, cause);
    }
    trials_finish(trials);
    arena_clear(&arena);
}

bool data_table_calculate(Book *book, const StoredBlock *stored) {
    Scheduler *scheduler = scheduler_of(book);
    const Block table = stored->block;
    const Address corner = area_corner(table.area);
    if (!corner.row || !corner.column || (!has_row_input(table) && !has_column_input(table))) {
        for (Cursor cursor = cursor_at(book, table.area); cursor_next(&cursor);) {
            cell_store_result(book, cursor.at, cursor.slot, value_error(ERROR_REF));
        }
        return true;
    }
    Evaluator evaluator;
    evaluator_start(&evaluator, book, table.area, true, scheduler->workspaces);
    if (scheduler->trials && scheduler->trials->speculating &&
        (stored->is_tried || !scheduler->trials->may_nest)) {
        scheduler->trials->gave_up = scheduler->stopped = true;
    } else if (stored->is_tried) {
        if (!book->settings.iterate) {
            note_problem(book, corner, PROBLEM_CYCLE, "is part of a circular reference");
        }
    } else if (scheduler->trials && scheduler->trials->depth == DEEPEST_TABLE) {
        note_problem(book, corner, PROBLEM_LIMIT, "is a data table inside four others");
    } else if (is_ready(&evaluator, table)) {
        calculate(&evaluator, table);
        if (!scheduler->settles_all) {
            areas_add(dependencies_of(book)->unlinked_tables, area_of_cell(corner));
        }
    }
    return !evaluator.host.waiting && !scheduler_stopped(book);
}
