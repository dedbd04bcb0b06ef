/* Remembers selections, for the cases where an index leaves many candidates: few distinct keys,
 * wildcards and wide inequalities. */
#include "functions/index/range_cache.h"
#include "functions/index/selection_trees.h"

enum {
    MOST_REMEMBERED = 1 << 16,
    /* Visiting fewer cells is as quick as asking trees. A range that has grown is allowed more, as
     * the next formulas gain by the visit. */
    FEWEST_FOR_TREES = 96,
    FEWEST_ADDED_FOR_TREES = 512,
};

typedef struct Remembered {
    int32_t rows;
    Aggregate result;
    Summation *growing; /* NULL until the range is seen to grow */
} Remembered;

typedef struct SelectionMemo {
    GHashTable *results; /* Remembered, by description */
    SelectionTrees *trees;
} SelectionMemo;

static void remembered_free(gpointer data) {
    Remembered *known = data;
    g_free(known->growing);
    g_free(known);
}

static void history_clear(void *memo) {
    SelectionMemo *history = memo;
    g_clear_pointer(&history->results, g_hash_table_unref);
    g_clear_pointer(&history->trees, selection_trees_free);
}

static SelectionMemo *history_of(const Selection *selection) {
    static const MemoKind KIND = {sizeof(SelectionMemo), history_clear};
    const int32_t count = selection_range_count(selection);
    Area *areas = ARENA_NEW(selection->host->arena, Area, count);
    for (int32_t i = 0; i < count; i++) {
        areas[i] = selection_range(selection, i)->area;
    }
    SelectionMemo *history = ranges_memo(selection->host, &KIND, 0, areas, count);
    if (!history->results) {
        *history = (SelectionMemo){descriptions_new(remembered_free), selection_trees_new()};
    } else if (g_hash_table_size(history->results) >= MOST_REMEMBERED) {
        g_hash_table_remove_all(history->results);
    }
    return history;
}

/* Leaves out where the ranges end below, so that a range that has grown is described alike. */
static GString *describe(const Selection *selection) {
    GString *out = g_string_new(NULL);
    for (int32_t i = 0; i < selection_range_count(selection); i++) {
        const Area area = selection_range(selection, i)->area;
        const int32_t edges[] = {area.top, area.left, area.right};
        g_string_append_len(out, (const char *)edges, sizeof edges);
        if (i < selection->count) {
            criterion_describe(&selection->conditions[i].criterion, out);
        }
    }
    return out;
}

static Aggregate visit_whole(const Selection *selection, const Candidates *candidates) {
    Summation summation = summation_empty();
    selection_visit(selection, candidates, 0, &summation);
    return summation_result(&summation);
}

static void bring_up_to_date(Remembered *known, const Selection *selection,
                             const Candidates *candidates) {
    const int32_t rows = selection->conditions[0].grid.rows;
    if (known->rows == 0 || known->rows > rows) {
        g_clear_pointer(&known->growing, g_free);
        known->result = visit_whole(selection, candidates);
    } else {
        if (!known->growing) {
            known->growing = g_new(Summation, 1);
            *known->growing = summation_empty();
            known->rows = 0;
        }
        selection_visit(selection, candidates, known->rows, known->growing);
        known->result = summation_result(known->growing);
    }
    known->rows = selection->host->waiting ? 0 : rows;
}

static Aggregate recall(const Selection *selection, const ExcludedLines *excluded,
                        const Candidates *candidates, bool extremes) {
    SelectionMemo *history = history_of(selection);
    const int32_t rows = selection->conditions[0].grid.rows;
    g_autoptr(GString) description = describe(selection);
    Remembered *known = g_hash_table_lookup(history->results, description);
    if (known && known->rows == rows) {
        return known->result;
    }
    const int32_t known_rows = known && known->rows < rows ? known->rows : 0;
    const int64_t cost = selection_cost(selection, candidates, known_rows);
    Aggregate aggregate;
    if (cost >= (known_rows ? FEWEST_ADDED_FOR_TREES : FEWEST_FOR_TREES) &&
        !selection_is_lazy(selection) &&
        selection_trees_total(history->trees, selection, excluded, cost, extremes, &aggregate)) {
        return aggregate;
    }
    if (!known) {
        known = g_new0(Remembered, 1);
        g_hash_table_insert(history->results, g_steal_pointer(&description), known);
    }
    bring_up_to_date(known, selection, candidates);
    return known->result;
}

/* Counts sufficient candidates without a visit, unless the ranks reach outside the range. */
static bool count_candidates(const Selection *selection, const Candidates *candidates,
                             Aggregate *aggregate) {
    const SortedKeys *sorted_keys = &candidates->sorted_keys;
    if (!candidates->equality &&
        (candidates->index.first > 0 || sorted_keys->last_place >= candidates->index.end)) {
        return false;
    }
    aggregate->count = candidates->count;
    for (int32_t rank = sorted_keys->sorted; rank < sorted_keys->count; rank++) {
        bool meets = true;
        for (int32_t i = 0; meets && i < selection->count; i++) {
            meets = criterion_matches(&selection->conditions[i].criterion,
                                      sorted_keys->items[rank].value);
        }
        aggregate->count -= !meets;
    }
    return true;
}

/* The cells that differ from a number or a text are all but those that an index can find. */
static bool count_unequal(const Selection *selection, Aggregate *aggregate) {
    Condition equal[] = {selection->conditions[0], selection->conditions[0]};
    const Criterion *given = &selection->conditions[0].criterion;
    const bool numeric = given->operand.kind == VALUE_NUMBER;
    if (selection->count > 1 || given->test != TEST_UNEQUAL ||
        !(numeric || given->operand.kind == VALUE_TEXT)) {
        return false;
    }
    /* Two bounds leave out the text that only reads as the number. */
    equal[0].criterion.test = numeric ? TEST_AT_LEAST : TEST_EQUAL;
    equal[1].criterion.test = TEST_AT_MOST;
    const Selection alike = {selection->host, equal, numeric ? 2 : 1, NULL};
    aggregate->count = grid_size(&equal[0].grid) - selection_aggregate(&alike, false).count;
    return true;
}

Aggregate selection_aggregate(const Selection *selection, bool extremes) {
    Aggregate aggregate = aggregate_empty();
    if (!selection->values && count_unequal(selection, &aggregate)) {
        return aggregate;
    }
    const ExcludedLines excluded = selection_excluded_lines(selection);
    const Candidates candidates = selection_candidates(selection);
    if (candidates.count < FEWEST_INDEXED) {
        return visit_whole(selection, &candidates);
    }
    if (!selection->values && candidates.sufficient &&
        count_candidates(selection, &candidates, &aggregate)) {
        return aggregate;
    }
    return recall(selection, &excluded, &candidates, extremes);
}
