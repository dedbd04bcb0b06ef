/* The evaluator's view of the book, which it lends to functions. */
#include "base/system/memory.h"
#include "base/text/date.h"
#include "functions/call.h"
#include "graph/graph.h"
#include "sheet/eval/evaluator.h"

#include <string.h>

enum { MOST_DYNAMIC_AREAS = 32, REGION_SHIFT = 24 /* in a memo's variant */ };

static Evaluator *evaluator_of(const Host *host) {
    return (Evaluator *)host;
}

static Book *book_of(const Host *host) {
    return evaluator_of(host)->book;
}

Value evaluator_give_up(Evaluator *evaluator, ProblemKind problem, const char *cause,
                        const char *detail) {
    if (!evaluator->host.waiting) {
        g_autofree char *whole = g_strconcat(cause, detail, NULL);
        evaluator->problem = problem;
        evaluator->cause = arena_string(evaluator->host.arena, whole, strlen(whole));
        evaluator->host.waiting = true;
    }
    return value_blank();
}

/* With iterative calculation, a cell that is itself waiting is read as it stands. */
static bool reads_ahead(Evaluator *evaluator, Address at, const Note *note) {
    if (!evaluator->book->settings.iterate || note->state != STATE_WAITING ||
        evaluation_of(evaluator->book)->waits_on_optional(evaluator->book, at)) {
        return false;
    }
    areas_add(evaluation_of(evaluator->book)->early_readers, area_of_cell(evaluator->at));
    return true;
}

static void want(Evaluator *evaluator, Area area) {
    areas_add(evaluator->workspace->wanted, area);
    evaluator->host.waiting = true;
}

Value evaluator_unsettled_value(Evaluator *evaluator, Address at, Slot slot) {
    if (evaluator->guesses || reads_ahead(evaluator, at, slot.note)) {
        return *slot.value;
    }
    want(evaluator, area_of_cell(at));
    return value_blank();
}

static bool column_ready(Evaluator *evaluator, Address at, int32_t bottom) {
    Column *column = book_column(evaluator->book, at.sheet, at.column);
    if (evaluation_of(evaluator->book)->shared) {
        return column_is_settled(column, at.row, bottom);
    }
    for (; (at.row = column_next_unsettled(column, at.row, bottom)) >= 0; at.row++) {
        if (!reads_ahead(evaluator, at, column_slot(column, at.row).note)) {
            return false;
        }
    }
    return true;
}

bool evaluator_ready(Evaluator *evaluator, Area area) {
    if (evaluator->guesses ||
        (area.left < area.right && evaluator_finds_settled(evaluator, area))) {
        return true;
    }
    const Sheet *sheet = book_sheet(evaluator->book, area.sheet);
    for (int32_t i = area.left; i <= area.right && i < sheet->column_count; i++) {
        if (sheet->columns[i].unsettled &&
            !column_ready(evaluator, (Address){area.sheet, area.top, i}, area.bottom)) {
            want(evaluator, area);
            return false;
        }
    }
    return true;
}

static void note_dynamic_area(Evaluator *evaluator, Area area) {
    if (area.sheet < 0) {
        evaluator_reach_linked(evaluator, area);
        return;
    }
    GArray *dynamic_areas = evaluator->workspace->dynamic_areas;
    for (guint i = dynamic_areas->len; dynamic_areas->len >= MOST_DYNAMIC_AREAS && i-- > 0;) {
        Area *known = &g_array_index(dynamic_areas, Area, i);
        if (known->sheet == area.sheet) {
            *known = area_span(*known, area);
            return;
        }
    }
    areas_add(dynamic_areas, area);
}

void evaluator_note_dynamic(Evaluator *evaluator, Value reference) {
    for (int32_t i = 0; reference.kind == VALUE_REFERENCE && i < reference.reference->count; i++) {
        note_dynamic_area(evaluator, reference.reference->areas[i]);
    }
    if (reference.kind == VALUE_REFERENCES) {
        for (size_t i = 0; i < array_stored_size(reference.array); i++) {
            evaluator_note_dynamic(evaluator, reference.array->cells[i]);
        }
    }
}

static bool is_within_arguments(const Call *call, Area area) {
    const Address far = {area.sheet, area.bottom, area.right};
    for (int32_t i = 0; i < call->count; i++) {
        const Reference *reference =
            call->arguments[i].kind == VALUE_REFERENCE ? call->arguments[i].reference : NULL;
        for (int32_t k = 0; reference && k < reference->count; k++) {
            if (area_holds(reference->areas[k], area_corner(area)) &&
                area_holds(reference->areas[k], far)) {
                return true;
            }
        }
    }
    return false;
}

/* SUMIF and LOOKUP stretch a short range to the size of another, and so read beyond it. */
static bool may_stretch(const Call *call) {
    return call && call->count > 1 &&
           parameter_next(&(const char *){call->function->parameters}) != PARAMETER_LAZY;
}

static void note_stretch(Evaluator *evaluator, Area area) {
    if (may_stretch(evaluator->call) && !is_within_arguments(evaluator->call, area)) {
        note_dynamic_area(evaluator, area);
    }
}

static bool host_ready(Host *host, Area area) {
    note_stretch(evaluator_of(host), area);
    return evaluator_ready(evaluator_of(host), area);
}

static bool host_ready_if_acyclic(Host *host, Area area) {
    Evaluator *evaluator = evaluator_of(host);
    note_stretch(evaluator, area);
    if (area.sheet < 0 || evaluator->guesses || evaluator_finds_settled(evaluator, area)) {
        return true;
    }
    if (!book_column(evaluator->book, area.sheet, area.left)->cyclic) {
        areas_add(evaluator->workspace->optional, area);
        host->waiting = true;
    }
    return false;
}

static Value host_value(Host *host, Address at) {
    return evaluator_value(evaluator_of(host), at);
}

static Span host_span(const void *host, Address from) {
    return book_span(book_of(host), from);
}

static Area host_clip(const Host *host, Area area) {
    return book_clip(book_of(host), area);
}

static GraphNode host_tracked(const Host *host, Area area) {
    const Book *book = book_of(host);
    for (int32_t i = area.left; i <= area.right && book_column(book, area.sheet, i); i++) {
        if (!book_column(book, area.sheet, i)->tracked) {
            continue;
        }
        for (Cursor cursor = cursor_at(book, (Area){area.sheet, area.top, i, area.bottom, i});
             cursor_next(&cursor);) {
            if (cursor.slot.value->node) {
                return cursor.slot.value->node;
            }
        }
    }
    return 0;
}

static void *host_memo(Host *host, const MemoKind *kind, int variant, Area area) {
    return book_memo(book_of(host), evaluator_of(host)->workspace->memos, kind,
                     variant ^ host->conventions.region << REGION_SHIFT, area);
}

static void *host_array_memo(Host *host, const MemoKind *kind, const Array *array) {
    return array_memo(evaluator_of(host)->workspace, kind, array);
}

static Value host_decline(Host *host, const char *wanted) {
    return evaluator_give_up(evaluator_of(host), PROBLEM_FUNCTION, "asks for ", wanted);
}

static unsigned host_traits(const Host *host, Address at) {
    const Book *book = book_of(host);
    const GByteArray *rows = book_sheet(book, at.sheet)->row_traits;
    const Note *note = book_slot(book, at).note;
    const FormulaId formula = note ? note_formula(book, note) : 0;
    const bool subtotal = formula && (book_formula(book, formula)->flags & FORMULA_SUBTOTAL);
    return ((guint)at.row < rows->len ? rows->data[at.row] : 0U) |
           (note && note->source ? TRAIT_FORMULA : 0U) | (subtotal ? TRAIT_SUBTOTAL : 0U);
}

static const Text *host_formula_text(Host *host, Address at) {
    if (at.sheet < 0) {
        host_decline(host, "a formula in another workbook");
        return NULL;
    }
    const Book *book = book_of(host);
    const Block *block = book_block(book, at);
    const bool in_braces = block && block->kind == BLOCK_ARRAY;
    at = in_braces ? area_corner(block->area) : at;
    const FormulaId formula = book_formula_at(book, at);
    if (!formula) {
        return NULL;
    }
    g_autoptr(GString) text = g_string_new(in_braces ? "{=" : "=");
    book_append_formula(book, text, formula, at, false);
    g_string_append(text, in_braces ? "}" : "");
    return text_new(host->arena, text->str, text->len);
}

static Value host_filled_down(Host *host, Address at, int32_t rows) {
    Evaluator *evaluator = evaluator_of(host);
    const FormulaId formula = book_formula_at(evaluator->book, at);
    const Value own = evaluator_value(evaluator, at);
    if (!formula || rows == 0 || host->waiting || at.row + rows >= LIMIT_ROWS) {
        return own;
    }
    Evaluator moved = *evaluator;
    moved.at = (Address){at.sheet, at.row + rows, at.column};
    moved.host.caller = area_of_cell(moved.at);
    moved.locals = NULL;
    const Value result = evaluate_formula(&moved, book_formula(moved.book, formula));
    const Value value = value_intersect(&moved.host, result);
    host->waiting = moved.host.waiting;
    evaluator->draws = moved.draws;
    evaluator->drew = moved.drew;
    evaluator->problem = moved.problem;
    evaluator->cause = moved.cause;
    return value;
}

static Value host_spill(Host *host, Address anchor) {
    if (anchor.sheet < 0) {
        return host_decline(host, "a spill in another workbook");
    }
    const Value first = evaluator_value(evaluator_of(host), anchor);
    const Block *block = book_block(book_of(host), anchor);
    if (!block) {
        return book_formula_at(book_of(host), anchor)
                   ? value_area(host->arena, area_of_cell(anchor))
                   : value_error(ERROR_REF);
    }
    if (!address_equal(anchor, area_corner(block->area))) {
        return value_error(ERROR_REF);
    }
    /* If the first cell may jump, so may the spill's shape. */
    const bool shape_varies = host->graph && first.node &&
                              graph_class(host->graph, first.node) == GRAPH_OPAQUE &&
                              graph_traits(host->graph, first.node) & (NODE_FROZEN | NODE_CIRCULAR);
    return value_with_node(value_area(host->arena, block->area),
                           shape_varies ? graph_opaque(host->graph, 0, first.node) : 0);
}

static int32_t host_sheet_count(const Host *host) {
    return book_of(host)->sheet_count;
}

static const char *host_sheet_name(const Host *host, int32_t sheet) {
    return book_sheet(book_of(host), sheet)->name;
}

static void host_format(const Host *host, Address at, CellFormat *format) {
    const FormatReader reader = book_of(host)->facts->format_reader;
    *format = DEFAULT_CELL_FORMAT;
    if (reader.read) {
        reader.read(reader.source, book_of(host), at, format);
    }
}

static const PivotTable *host_pivot(const Host *host, Area area) {
    return book_find_pivot(book_of(host), area);
}

static const char *host_path(const Host *host) {
    return book_of(host)->facts->path;
}

static const HostMethods METHODS = {
    .value = host_value,
    .ready = host_ready,
    .ready_if_acyclic = host_ready_if_acyclic,
    .span = host_span,
    .clip = host_clip,
    .tracked = host_tracked,
    .memo = host_memo,
    .array_memo = host_array_memo,
    .decline = host_decline,
    .guess = evaluator_guess,
    .format = host_format,
    .pivot = host_pivot,
    .path = host_path,
    .traits = host_traits,
    .formula_text = host_formula_text,
    .filled_down = host_filled_down,
    .resolve = resolve_text,
    .spill = host_spill,
    .sheet_count = host_sheet_count,
    .sheet_name = host_sheet_name,
    .random = evaluator_draw,
    .evaluate = evaluate_lazy_argument,
    .apply = apply_lambda,
};

void evaluator_start(Evaluator *evaluator, Book *book, Area caller, bool array_formula,
                     Workspace *workspace) {
    const Conventions conventions = book->settings.conventions;
    if (G_UNLIKELY(workspace->shortages != memory_shortages())) {
        workspace->shortages = memory_shortages();
        reuse_forget(workspace);
        g_hash_table_remove_all(workspace->memos);
    }
    if (workspace->kept) {
        reuse_check(workspace, dependencies_of(book)->clock);
    }
    if (workspace->queries && query_store_is_full(workspace->queries, book)) {
        reuse_forget(workspace);
    }
    workspace->wanted->len = 0;
    workspace->optional->len = 0;
    workspace->dynamic_areas->len = 0;
    /* Clearing a struct of this size is slower than copying one, and this runs for every cell. */
    static const Evaluator FRESH = {.host.methods = &METHODS};
    *evaluator = FRESH;
    evaluator->host.arena = &workspace->arena;
    evaluator->host.graph = evaluation_of(book)->graph;
    evaluator->host.caller = caller;
    evaluator->host.now = evaluation_of(book)->now - (conventions.date1904 ? DATE_1904_SHIFT : 0);
    evaluator->host.conventions = conventions;
    evaluator->book = book;
    evaluator->workspace = workspace;
    evaluator->at = area_corner(caller);
    evaluator->array_formula = array_formula;
    evaluator->stack_base = __builtin_frame_address(0);
    if (evaluation_of(book)->graph) {
        graph_enter_cell(evaluation_of(book)->graph, evaluator->at);
    }
}
