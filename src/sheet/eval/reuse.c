/* Keeps the value of a part such as $A$1:$A$999&$B$1:$B$999 for the next rows of a filled formula.
 */
#include "base/system/memory.h"
#include "base/text/region.h"
#include "sheet/eval/evaluator.h"

enum { MOST_KEPT_BYTES = 256 << 20 };

typedef struct Kept {
    const Node *node;
    int32_t sheet, column;
    bool array_mode, array_formula;
    uint8_t region;
    bool known;
    unsigned aspects; /* of the region, that the value depends on */
    Value value;
} Kept;

static guint kept_hash(gconstpointer key) {
    const Kept *kept = key;
    return g_direct_hash(kept->node) + 31U * (guint)kept->column + 1000003U * (guint)kept->sheet;
}

static gboolean kept_equal(gconstpointer a, gconstpointer b) {
    const Kept *x = a;
    const Kept *y = b;
    return x->node == y->node && x->sheet == y->sheet && x->column == y->column &&
           x->array_mode == y->array_mode && x->array_formula == y->array_formula &&
           x->region == y->region;
}

static void forget_kept(Workspace *workspace) {
    g_clear_pointer(&workspace->kept, g_hash_table_unref);
    g_clear_pointer(&workspace->array_memos, g_hash_table_unref);
    arena_clear(&workspace->kept_arena);
}

void reuse_forget(Workspace *workspace) {
    g_clear_pointer(&workspace->queries, query_store_free);
    g_clear_pointer(&workspace->settled_rows, g_free);
    forget_kept(workspace);
}

void reuse_check(Workspace *workspace, uint64_t clock) {
    if (workspace->kept_at == clock && workspace->kept_arena.held <= MOST_KEPT_BYTES) {
        return;
    }
    /* Queries follow edits by themselves. */
    if (workspace->queries && query_store_borrows(workspace->queries)) {
        reuse_forget(workspace);
    } else {
        forget_kept(workspace);
    }
}

static bool has_room_for(Value value) {
    size_t size = 0;
    for (size_t i = 0; value.kind == VALUE_ARRAY && i < array_stored_size(value.array); i++) {
        const Value cell = value.array->cells[i];
        size += sizeof cell + (cell.kind == VALUE_TEXT ? sizeof(Text) + cell.text->length : 0);
    }
    return memory_claim(size);
}

Value evaluate_reusing(Evaluator *evaluator, const Node *node, bool array_mode,
                       Value (*evaluate_anew)(Evaluator *, const Node *, bool)) {
    Workspace *workspace = evaluator->workspace;
    Host *host = &evaluator->host;
    /* Each cell that reads a value before it is calculated must be noted as doing so. */
    const GArray *early_readers = evaluation_of(evaluator->book)->early_readers;
    if (dependencies_of(evaluator->book)->in_scenario || early_readers->len) {
        return evaluate_anew(evaluator, node, array_mode);
    }
    if (!workspace->kept) {
        workspace->kept = g_hash_table_new(kept_hash, kept_equal);
        workspace->kept_at = dependencies_of(evaluator->book)->clock;
    }
    const Kept key = {node,          evaluator->at.sheet,      evaluator->at.column,
                      array_mode,    evaluator->array_formula, host->conventions.region,
                      .known = false};
    Kept *kept = g_hash_table_lookup(workspace->kept, &key);
    if (kept && kept->known) {
        region_consult(host->conventions, kept->aspects);
        if (kept->value.kind != VALUE_ARRAY || !evaluator_defers(evaluator)) {
            return kept->value;
        }
        const QueryContext context = evaluator_queries(evaluator);
        return query_of_array(&context, kept->value);
    }
    const bool intersected = host->intersected;
    host->intersected = false;
    const unsigned outer_aspects = region_exchange_consulted(0);
    const Value value = evaluate_anew(evaluator, node, array_mode);
    const unsigned aspects = region_exchange_consulted(outer_aspects);
    region_consult(host->conventions, aspects);
    const bool plain =
        value_is_scalar(value) || (value.kind == VALUE_ARRAY && !host->lambdas_in_arrays);
    /* Most formulas stand once, so a value is copied only at its second use. */
    if (!kept) {
        g_hash_table_add(workspace->kept, arena_copy(&workspace->kept_arena, &key, sizeof key));
    } else if (plain && !host->waiting && !host->intersected && !workspace->dynamic_areas->len &&
               !early_readers->len && workspace->kept_arena.held <= MOST_KEPT_BYTES &&
               has_room_for(value)) {
        kept->value = value_copy(&workspace->kept_arena, value);
        kept->known = true;
        kept->aspects = aspects;
        array_hold(workspace, kept->value, kept);
    }
    host->intersected = host->intersected || intersected;
    return value;
}
