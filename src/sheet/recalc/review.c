/* Tries the evaluator's guesses against the results that a file has stored. */
#include "base/system/lower_bound.h"
#include "functions/call.h"
#include "functions/grid.h"
#include "sheet/recalc/scheduler.h"

/* Google Sheets exports each function that Excel lacks as this one, inside an IFERROR. */
static const char GOOGLE_PLACEHOLDER[] = "__xludf.dummyfunction";
/* Some programs store no more digits than this. */
static const double STORED_PRECISION = 1e-9;

typedef struct Review {
    Book *book;
    Guesses guesses;
    GHashTable *guessing; /* from a FormulaId to whether it may guess on the present sheet */
    GPtrArray *pending;   /* the roots of the names that the present formula uses */
    GHashTable *seen;
    GHashTable *gaps; /* from a linked column to its list_gaps */
    bool converted;
} Review;

static void note_function(const Book *book, const char *key, StoredEvidence evidence) {
    GHashTable *table = book->facts->function_evidence;
    gpointer known = NULL;
    if (!g_hash_table_lookup_extended(table, key, NULL, &known) ||
        (int)evidence > GPOINTER_TO_INT(known)) {
        g_hash_table_insert(table, g_strdup(key), GINT_TO_POINTER(evidence));
    }
}

/* Lists the formulas of the names in it. Returns whether it has a link or an unknown function. Such
 * a function counts as a macro until a result shows otherwise: its branch may not be taken. */
static bool scan_node(const Review *review, const Node *node, int32_t sheet) {
    bool guesses = node->kind == NODE_FOREIGN ||
                   (node->kind == NODE_CALL && function_may_guess(node->function));
    if (node->kind == NODE_NAME) {
        const Name *name = book_use_name(review->book, &node->name, sheet);
        const Node *root = name ? book_formula(review->book, name->formula)->root : NULL;
        if (root && g_hash_table_add(review->seen, (gpointer)root)) {
            g_ptr_array_add(review->pending, (gpointer)root);
        }
    } else if (node->kind == NODE_APPLY && node->children[0]->kind == NODE_NAME &&
               !book_use_name(review->book, &node->children[0]->name, sheet)) {
        note_function(review->book, node->children[0]->name.key, EVIDENCE_NONE);
        guesses = true;
    }
    for (int32_t i = 0; i < node->count; i++) {
        guesses |= scan_node(review, node->children[i], sheet);
    }
    return guesses;
}

static bool may_guess(const Review *review, FormulaId formula, int32_t sheet) {
    const Node *root = book_formula(review->book, formula)->root;
    gpointer key = GUINT_TO_POINTER(formula);
    if (root && !g_hash_table_contains(review->guessing, key)) {
        bool guesses = scan_node(review, root, sheet);
        while (review->pending->len) {
            root = g_ptr_array_steal_index(review->pending, review->pending->len - 1);
            guesses |= scan_node(review, root, sheet);
        }
        g_hash_table_remove_all(review->seen);
        g_hash_table_insert(review->guessing, key, GINT_TO_POINTER(guesses));
    }
    return g_hash_table_lookup(review->guessing, key) != NULL;
}

static bool agrees(Value result, Value stored) {
    result = value_is_empty(result) ? value_number(0) : result;
    if (result.kind == VALUE_NUMBER && stored.kind == VALUE_NUMBER) {
        return fabs(result.number - stored.number) <= STORED_PRECISION * fabs(stored.number);
    }
    return stored.kind == VALUE_BLANK ||
           (value_is_scalar(result) && value_identical(result, stored));
}

static bool reproduces(Evaluator *evaluator, Value result) {
    const Area area = book_formula_area(evaluator->book, evaluator->at);
    result = evaluator->array_formula ? value_fetch(&evaluator->host, result)
                                      : value_intersect(&evaluator->host, result);
    const Grid grid =
        grid_of(&evaluator->host, result.kind == VALUE_LAMBDA ? value_error(ERROR_CALC) : result);
    for (Cursor cursor = cursor_at(evaluator->book, area); cursor_next(&cursor);) {
        if (!agrees(grid_stretched(&grid, cursor.at.row - area.top, cursor.at.column - area.left),
                    *cursor.slot.value)) {
            return false;
        }
    }
    return true;
}

/* The Areas of a linked column's blank cells, from the top. The caller frees them. */
static GArray *list_gaps(const Book *book, int32_t sheet, int32_t column) {
    GArray *gaps = areas_new();
    Area gap = {sheet, 0, column, LIMIT_ROWS - 1, column};
    for (Cursor cursor = cursor_at(book, gap); cursor_next(&cursor);) {
        if (cursor.slot.value->kind == VALUE_BLANK) {
            continue;
        }
        if (cursor.at.row > gap.top) {
            areas_add(gaps, (Area){sheet, gap.top, column, cursor.at.row - 1, column});
        }
        gap.top = cursor.at.row + 1;
    }
    if (gap.top < LIMIT_ROWS) {
        areas_add(gaps, gap);
    }
    return gaps;
}

static bool column_has_gap(const Review *review, Area area, int32_t column) {
    const uint64_t key = (uint64_t)-area.sheet * LIMIT_COLUMNS + (uint64_t)column;
    GArray *gaps = g_hash_table_lookup(review->gaps, &key);
    if (!gaps) {
        gaps = list_gaps(review->book, area.sheet, column);
        g_hash_table_insert(review->gaps, g_memdup2(&key, sizeof key), gaps);
    }
    size_t first = 0;
    LOWER_BOUND(first, gaps->len, i, g_array_index(gaps, Area, i).bottom < area.top);
    return first < gaps->len && g_array_index(gaps, Area, first).top <= area.bottom;
}

static bool has_gap(const Review *review, const GArray *areas) {
    for (guint i = 0; i < areas->len; i++) {
        const Area area = g_array_index(areas, Area, i);
        for (int32_t column = area.right; column >= area.left; column--) {
            if (column_has_gap(review, area, column)) {
                return true;
            }
        }
    }
    return false;
}

/* A result that differs although nothing was guessed is merely out of date. */
static void weigh(const Review *review, Address at, bool reproduced) {
    const Guesses *guesses = &review->guesses;
    for (guint i = 0; i < guesses->functions->len; i++) {
        const char *key = guesses->functions->pdata[i];
        const bool missing =
            (reproduced && !review->converted) || g_str_equal(key, GOOGLE_PLACEHOLDER);
        note_function(review->book, key, missing ? EVIDENCE_CONFIRMS : EVIDENCE_REFUTES);
    }
    if (reproduced && guesses->linked_areas->len) {
        book_note_evidence(review->book, at, EVIDENCE_CONFIRMS);
    } else if (!reproduced && (guesses->functions->len || guesses->others ||
                               has_gap(review, guesses->linked_areas))) {
        book_note_evidence(review->book, at, EVIDENCE_REFUTES);
    }
}

static void review_cell(Review *review, Address at, FormulaId formula) {
    Workspace *workspace = scheduler_of(review->book)->workspaces;
    const Block *block = book_block(review->book, at);
    Evaluator evaluator;
    evaluator_start(&evaluator, review->book,
                    block && block->kind == BLOCK_ARRAY ? block->area : area_of_cell(at),
                    block != NULL, workspace);
    evaluator.guesses = &review->guesses;
    g_array_set_size(review->guesses.linked_areas, 0);
    g_ptr_array_set_size(review->guesses.functions, 0);
    review->guesses.others = false;
    const Value result = evaluate_formula(&evaluator, book_formula(review->book, formula));
    if (!evaluator.host.waiting) {
        weigh(review, at, reproduces(&evaluator, result));
    }
    arena_recycle(&workspace->arena);
}

static bool any_formula_may_guess(const Book *book) {
    for (FormulaId formula = 1; formula < book->formulas->len; formula++) {
        if (book_formula(book, formula)->flags & FORMULA_MAY_GUESS) {
            return true;
        }
    }
    return false;
}

void book_review_results(Book *book, bool converted) {
    if (!any_formula_may_guess(book)) {
        return;
    }
    g_autoptr(GArray) areas = areas_new();
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_autoptr(GHashTable) guessing = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) gaps =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, (GDestroyNotify)g_array_unref);
    Review review = {book, {areas, functions, false}, guessing, pending, seen, gaps, converted};
    for (int32_t sheet = 0; sheet < book->sheet_count; sheet++) {
        for (Cursor cursor = cursor_at(book, book_extent(book, sheet)); cursor_next(&cursor);) {
            const bool stored = cursor.slot.note->source && cursor.slot.value->kind != VALUE_BLANK;
            const FormulaId formula = stored ? book_formula_at(book, cursor.at) : 0;
            if (formula && may_guess(&review, formula, sheet)) {
                review_cell(&review, cursor.at, formula);
            }
        }
        g_hash_table_remove_all(guessing);
    }
    /* These were made from stored values, which calculating may change. */
    g_hash_table_remove_all(scheduler_of(book)->workspaces->memos);
    reuse_forget(scheduler_of(book)->workspaces);
}
