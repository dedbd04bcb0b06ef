/* Finds the inputs that no result depends on, by the links that recalculation follows. Those hold
 * every branch of a formula. But the links of OFFSET, INDIRECT and spills change with their
 * arguments, so where an input steers such a formula, each case is looked at. */
#include "solver/sweep/sweep_inputs.h"

#include "base/system/memory.h"
#include "sheet/dependencies/dependencies.h"
#include "sheet/dependencies/precedents.h"
#include "sheet/recalc/calculate.h"
#include "solver/explain/freshness.h"

#include <string.h>

enum { MOST_NAMED = 5 };

typedef struct Reach {
    const Sweep *sweep;
    const Document *document;
    Book *book;        /* a copy */
    GArray *results;   /* Areas: the outputs, and all that the model reads by name */
    GArray *indirect;  /* Areas of the formulas that may read cells which they don't name */
    GArray *spills;    /* Areas of their first cells */
    GPtrArray *inputs; /* SweepColumns */
    GPtrArray *unused; /* those that aren't known to matter */
    bool model_is_indirect;
} Reach;

static bool joins_ranges(const Node *node) {
    bool joins = node && node->kind == NODE_OPERATOR && node->operation == OPERATOR_RANGE;
    for (int32_t i = 0; node && !joins && i < node->count; i++) {
        joins = joins_ranges(node->children[i]);
    }
    return joins;
}

static bool is_indirect(Book *book, FormulaId formula, Address at, GArray *precedents) {
    return (formula_precedents(book, formula, at, 1, precedents) & FUNCTION_DYNAMIC_REFERENCE) ||
           joins_ranges(book_formula(book, formula)->root);
}

static void list_shifting(const Reach *reach) {
    Book *book = reach->book;
    for (int32_t sheet = 0; sheet < book_sheet_count(book); sheet++) {
        FormulaId last = 0;
        bool indirect = false;
        for (Cursor cursor = cursor_at(book, book_extent(book, sheet)); cursor_next(&cursor);) {
            const FormulaId formula =
                cursor.slot.note->source ? book_formula_at(book, cursor.at) : 0;
            if (!formula) {
                continue;
            }
            indirect = formula == last ? indirect : is_indirect(book, formula, cursor.at, NULL);
            last = formula;
            const Block *block = book_block(book, cursor.at);
            if (indirect || (cursor.slot.note->flags & NOTE_DYNAMIC)) {
                areas_add(reach->indirect, area_of_cell(cursor.at));
            }
            if (block && block->kind == BLOCK_SPILL) {
                areas_add(reach->spills, area_of_cell(cursor.at));
            }
        }
    }
}

static void list_results(Reach *reach) {
    const Sweep *sweep = reach->sweep;
    const Model *model = sweep->model;
    for (size_t k = sweep->inputs; k < sweep->columns->len; k++) {
        areas_add(reach->results, area_of_cell(sweep_column(sweep, k)->cell));
    }
    if (!model) {
        return;
    }
    g_array_append_vals(reach->results, model->variables->data, model->variables->len);
    g_autoptr(GArray) precedents = g_array_new(false, false, sizeof(Precedent));
    const Address at = {.sheet = model->sheet};
    for (size_t i = 0; i < model->constraints->len; i++) {
        const char *right = model_constraint(model, i)->right;
        reach->model_is_indirect |=
            right && is_indirect(reach->book, book_compile(reach->book, right, strlen(right), at),
                                 at, precedents);
    }
    for (guint i = 0; i < precedents->len; i++) {
        areas_add(reach->results, precedent_cover(g_array_index(precedents, Precedent, i), 1));
    }
}

static bool meets(Outdated *readers, const GArray *areas) {
    for (guint i = 0; i < areas->len; i++) {
        if (outdated_behind(readers, g_array_index(areas, Area, i))) {
            return true;
        }
    }
    return false;
}

static bool meets_result(const Reach *reach, Outdated *readers) {
    const Model *model = reach->sweep->model;
    return meets(readers, reach->results) ||
           (model && model_outdated_by(model, reach->book, readers));
}

/* All that depends on the areas; the caller frees it. */
static Outdated *readers_of(const Reach *reach, const Area *areas, size_t count) {
    Outdated *readers = outdated_empty(reach->book);
    for (size_t i = 0; i < count; i++) {
        outdated_add(readers, areas[i], "");
    }
    return readers;
}

static Outdated *readers_of_input(const Reach *reach, const SweepColumn *input) {
    return readers_of(reach, (const Area[]){area_of_cell(input->cell)}, 1);
}

/* Takes out the unused inputs that reach a result, or one of `also` unless that is NULL. */
static void drop_used(const Reach *reach, const GArray *also) {
    for (guint i = reach->unused->len; i-- > 0;) {
        g_autoptr(Outdated) readers = readers_of_input(reach, reach->unused->pdata[i]);
        if (meets_result(reach, readers) || (also && meets(readers, also))) {
            g_ptr_array_remove_index(reach->unused, i);
        }
    }
}

/* What cellsolve can't calculate or refresh may read anything, and is reported as stale. */
static bool rests_on_unknown(const Reach *reach) {
    g_autoptr(Outdated) unknown = outdated_empty(reach->book);
    g_autoptr(GArray) problems = book_problems(reach->book);
    for (guint i = 0; i < problems->len; i++) {
        const Problem *problem = &g_array_index(problems, Problem, i);
        if (problem->kind != PROBLEM_UNCONVERGED) {
            outdated_add(unknown, book_formula_area(reach->book, problem->at), "");
        }
    }
    document_add_stale_pivots(reach->document, reach->book, unknown);
    return meets_result(reach, unknown);
}

/* The links at the points that a solve tries can't be known beforehand. */
static void allow_for_variables(const Reach *reach) {
    const GArray *variables = reach->sweep->model->variables;
    g_autoptr(Outdated) readers = readers_of(reach, (const Area *)variables->data, variables->len);
    for (guint i = 0; i < reach->indirect->len; i++) {
        const Area *area = &g_array_index(reach->indirect, Area, i);
        g_autoptr(Outdated) beyond =
            outdated_behind(readers, *area) ? readers_of(reach, area, 1) : NULL;
        if (beyond && meets_result(reach, beyond)) {
            g_ptr_array_set_size(reach->unused, 0);
            return;
        }
    }
    if (meets(readers, reach->spills)) {
        drop_used(reach, reach->spills);
    }
}

static bool links_can_change(const Reach *reach) {
    if (!reach->indirect->len && !reach->spills->len) {
        return false;
    }
    g_autoptr(Outdated) readers = outdated_empty(reach->book);
    for (guint i = 0; i < reach->inputs->len; i++) {
        outdated_add(readers, area_of_cell(((const SweepColumn *)reach->inputs->pdata[i])->cell),
                     "");
    }
    return meets(readers, reach->indirect) || meets(readers, reach->spills);
}

static void look_at_book(const Reach *reach) {
    drop_used(reach, NULL);
    if (reach->unused->len && (reach->model_is_indirect || rests_on_unknown(reach))) {
        g_ptr_array_set_size(reach->unused, 0);
    }
    if (reach->unused->len && reach->sweep->model) {
        allow_for_variables(reach);
    }
}

static bool look_at_cases(const Reach *reach, Monitor *monitor, GError **error) {
    const Sweep *sweep = reach->sweep;
    for (size_t index = 0; reach->unused->len && index < sweep->count; index++) {
        const Progress progress = {"checking the inputs", (double)index / (double)sweep->count, NAN,
                                   NAN};
        const bool entered = sweep_enter_case(sweep, index, reach->document, reach->book, NULL);
        if (!monitor_report(monitor, progress) || !book_calculate(reach->book, monitor)) {
            return fail(error, FAILURE_CANCELLED, "stopped before the first case");
        }
        if (entered) {
            look_at_book(reach);
        }
        sweep_leave_case(sweep, index, reach->document, reach->book);
    }
    return true;
}

/* Every input counts as edited, which a pivot table needs, and has a place in the book. A formula
 * that some case leaves standing keeps its links. */
static void touch_inputs(const Reach *reach) {
    const Sweep *sweep = reach->sweep;
    for (guint i = 0; i < reach->inputs->len; i++) {
        const Address at = ((const SweepColumn *)reach->inputs->pdata[i])->cell;
        const Cell cell = book_cell(reach->book, at);
        const bool may_stand = sweep->moved || sweep->keeps_blanks;
        if (!(may_stand && (cell.formula || (cell.flags & CELL_BLOCK)))) {
            book_set_value(reach->book, at, cell.value);
        }
    }
}

static char *list_names(const GPtrArray *inputs) {
    GString *names = g_string_new(NULL);
    for (guint i = 0; i < MIN(inputs->len, MOST_NAMED); i++) {
        const SweepColumn *input = inputs->pdata[i];
        g_string_append_printf(names, "%s%s", i ? ", " : "", input->name);
        if (*input->label && !g_str_equal(input->label, input->name)) {
            g_string_append_printf(names, " (%s)", input->label);
        }
    }
    if (inputs->len > MOST_NAMED) {
        g_string_append_printf(names, " and %u more", inputs->len - MOST_NAMED);
    }
    return g_string_free(names, false);
}

static bool judge_inputs(Reach *reach, Report *report, Monitor *monitor, GError **error) {
    const Sweep *sweep = reach->sweep;
    touch_inputs(reach);
    if (!book_calculate_or_fail(reach->book, monitor, error)) {
        return false;
    }
    list_results(reach);
    drop_used(reach, NULL);
    if (reach->unused->len) {
        list_shifting(reach);
        look_at_book(reach);
    }
    const bool depends_on_cases = reach->unused->len && links_can_change(reach);
    if (depends_on_cases && !look_at_cases(reach, monitor, error)) {
        return false;
    }
    if (!reach->unused->len) {
        return true;
    }
    g_autofree char *names = list_names(reach->unused);
    if (depends_on_cases && sweep->is_piped) {
        report_note(report, "in these cases no result depends on %s", names);
        return true;
    }
    return fail(error, FAILURE_USAGE, "no result depends on %s%s; %s", names,
                depends_on_cases ? " in any case" : "",
                sweep->is_batch ? "--get chooses the results, and --keep carries a column through"
                                : "leave that out, or --get a cell that uses it");
}

bool sweep_check_inputs(const Sweep *sweep, const Document *document, Report *report,
                        Monitor *monitor, GError **error) {
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    for (size_t k = 0; k < sweep->inputs; k++) {
        if (!sweep_column(sweep, k)->is_key) {
            g_ptr_array_add(inputs, (void *)sweep_column(sweep, k));
        }
    }
    for (guint i = 0; sweep->moved && i < sweep->moved->len; i++) {
        g_ptr_array_add(inputs, &g_array_index(sweep->moved, MovedInput, i).column);
    }
    if (!memory_check(book_copy_size(document_book(document)), "a copy of the workbook", error)) {
        return false;
    }
    g_autoptr(GPtrArray) unused = g_ptr_array_copy(inputs, NULL, NULL);
    g_autoptr(GArray) results = areas_new();
    g_autoptr(GArray) indirect = areas_new();
    g_autoptr(GArray) spills = areas_new();
    Reach reach = {sweep,   document, book_copy(document_book(document)),
                   results, indirect, spills,
                   inputs,  unused,   false};
    const bool sound = judge_inputs(&reach, report, monitor, error);
    book_free(reach.book);
    return sound;
}
