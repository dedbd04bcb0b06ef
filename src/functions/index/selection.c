#include "functions/index/selection.h"

enum { WORD_BITS = 64, FEW_ENOUGH = 8, MOST_SORTED = 96 };

typedef struct Visit {
    const Selection *selection;
    int32_t checked; /* how many of the conditions are still to be checked */
    Summation *summation;
    const Condition *settled; /* known to be met; may be NULL */
    GArray *items;
} Visit;

/* Takes in all the bounds that are set on one range, as for the days from one date to another. */
static Candidates candidates_between(const Selection *selection, const Condition *first,
                                     RangeIndex index) {
    const SortedKeys sorted_keys = key_index_sorted(index.keys, first->criterion.operand.kind);
    Candidates found = {
        .index = index, .sorted_keys = sorted_keys, .high = sorted_keys.sorted, .sufficient = true};
    for (int32_t i = 0; i < selection->count; i++) {
        const Condition *condition = &selection->conditions[i];
        const Test test = condition->criterion.test;
        if (!condition_bounds_as(condition, first)) {
            found.sufficient = false;
            continue;
        }
        const int32_t rank = sorted_keys_below(&sorted_keys, condition->criterion.operand,
                                               test == TEST_AT_MOST || test == TEST_ABOVE);
        if (!criterion_is_lower_bound(&condition->criterion)) {
            found.high = MIN(found.high, rank);
        } else {
            found.low = MAX(found.low, rank);
        }
    }
    found.high = MAX(found.high, found.low);
    found.count = found.high - found.low + sorted_keys.count - sorted_keys.sorted;
    return found;
}

static bool can_narrow(const Condition *condition) {
    const Criterion *criterion = &condition->criterion;
    return !condition->grid.is_lazy &&
           (criterion_is_bound(criterion) || criterion_is_key(criterion) ||
            (criterion->test == TEST_EQUAL && criterion->pattern));
}

/* Ranges in one strip share an index, which is asked only once: growing it would move the places
 * that it has given. */
static bool is_first_in_strip(const Selection *selection, const Condition *condition) {
    const Address strip = area_corner(range_extent(condition->grid.area));
    for (const Condition *earlier = selection->conditions; earlier < condition; earlier++) {
        if (can_narrow(earlier) &&
            address_equal(strip, area_corner(range_extent(earlier->grid.area)))) {
            return false;
        }
    }
    return true;
}

static Candidates candidates_for(const Selection *selection, const Condition *condition) {
    const RangeIndex index = range_index(selection->host, condition->grid.area);
    if (!index.keys) {
        return (Candidates){.count = INT64_MAX};
    }
    if (criterion_is_bound(&condition->criterion)) {
        return candidates_between(selection, condition, index);
    }
    const Criterion *criterion = &condition->criterion;
    const Places places =
        criterion->pattern
            ? range_index_like(index, criterion->operand.text)
            : places_within(key_index_find(index.keys, criterion->operand), index.first, index.end);
    return (Candidates){.count = places.count,
                        .index = index,
                        .equality = condition,
                        .places = places,
                        .sufficient = selection->count == 1 && !criterion->pattern};
}

Candidates selection_candidates(const Selection *selection) {
    Candidates fewest = {.count = grid_size(&selection->conditions[0].grid)};
    for (int32_t i = 0; i < selection->count && fewest.count > FEW_ENOUGH; i++) {
        const Condition *condition = &selection->conditions[i];
        if (can_narrow(condition) && is_first_in_strip(selection, condition)) {
            const Candidates found = candidates_for(selection, condition);
            fewest = found.count <= fewest.count ? found : fewest;
        }
    }
    return fewest;
}

static inline bool meets(const Selection *selection, int32_t count, const Condition *settled,
                         int32_t row, int32_t column) {
    for (const Condition *condition = selection->conditions; count-- > 0; condition++) {
        if (condition != settled &&
            !criterion_matches(&condition->criterion, grid_at(&condition->grid, row, column))) {
            return false;
        }
    }
    return true;
}

bool selection_takes(const Selection *selection, int64_t item) {
    const int32_t columns = selection->conditions[0].grid.columns;
    return columns == 1 ? meets(selection, selection->count, NULL, (int32_t)item, 0)
                        : meets(selection, selection->count, NULL, (int32_t)(item / columns),
                                (int32_t)(item % columns));
}

static inline void visit_cell(Visit *visit, int32_t row, int32_t column) {
    const Selection *selection = visit->selection;
    if (!meets(selection, visit->checked, visit->settled, row, column)) {
        return;
    }
    const Value value =
        selection->values ? grid_at(selection->values, row, column) : value_number(0);
    summation_add(visit->summation, value);
    if (visit->items && value.kind != VALUE_BLANK) {
        const int64_t item = (int64_t)row * selection->conditions[0].grid.columns + column;
        g_array_append_val(visit->items, item);
    }
}

static inline void visit_item(Visit *visit, int32_t item) {
    const int32_t columns = visit->selection->conditions[0].grid.columns;
    if (columns == 1) {
        visit_cell(visit, item, 0);
    } else {
        visit_cell(visit, item / columns, item % columns);
    }
}

static void mark_ranks(const Candidates *candidates, int32_t rank, int32_t end_rank, int32_t first,
                       uint64_t *marks) {
    for (; rank < end_rank; rank++) {
        const int32_t place = candidates->sorted_keys.items[rank].place;
        if (place >= first && place < candidates->index.end) {
            const uint32_t bit = (uint32_t)(place - first);
            marks[bit / WORD_BITS] |= (uint64_t)1 << bit % WORD_BITS;
        }
    }
}

/* For so few that sorting them is quicker than a bit for each place. */
static void visit_few_ranks(Visit *visit, const Candidates *candidates, int32_t first) {
    const SortedKeys *sorted_keys = &candidates->sorted_keys;
    const int32_t ranked = candidates->high - candidates->low;
    int32_t places[MOST_SORTED];
    int32_t count = 0;
    for (int32_t i = 0; i < candidates->count; i++) {
        const int32_t rank = i < ranked ? candidates->low + i : sorted_keys->sorted + i - ranked;
        const int32_t place = sorted_keys->items[rank].place;
        if (place >= first && place < candidates->index.end) {
            int32_t slot = count++;
            for (; slot > 0 && places[slot - 1] > place; slot--) {
                places[slot] = places[slot - 1];
            }
            places[slot] = place;
        }
    }
    for (int32_t i = 0; i < count; i++) {
        visit_item(visit, places[i] - candidates->index.first);
    }
}

/* A bit for each place puts the ranks back into reading order. */
static void visit_ranks(Visit *visit, const Candidates *candidates, int32_t first) {
    const SortedKeys *sorted_keys = &candidates->sorted_keys;
    const int32_t end = MIN(candidates->index.end, sorted_keys->last_place + 1);
    const int32_t words = MAX(end - first, 0) / WORD_BITS + 1;
    if (candidates->count <= MIN(MOST_SORTED, words / 8)) {
        visit_few_ranks(visit, candidates, first);
        return;
    }
    g_autofree uint64_t *marks = g_new0(uint64_t, (size_t)words);
    mark_ranks(candidates, candidates->low, candidates->high, first, marks);
    mark_ranks(candidates, sorted_keys->sorted, sorted_keys->count, first, marks);
    if (candidates->sufficient && sorted_keys->sorted == sorted_keys->count) {
        visit->checked = 0;
    }
    for (int32_t word = 0; word < words; word++) {
        const int32_t item = first - candidates->index.first + word * WORD_BITS;
        for (uint64_t bits = marks[word]; bits; bits &= bits - 1) {
            visit_item(visit, item + __builtin_ctzll(bits));
        }
    }
}

static Scan scan_from_row(Host *host, const Grid *grid, int32_t first_row) {
    Area area = grid->area;
    area.top += first_row;
    return scan_of(host, value_area(host->arena, area));
}

/* A range whose blank cells can't count, so that its filled ones are all that need be visited. */
static const Grid *leading_range(const Selection *selection) {
    for (int32_t i = 0; i < selection->count; i++) {
        const Condition *condition = &selection->conditions[i];
        if (!condition->grid.is_lazy && !criterion_matches(&condition->criterion, value_blank())) {
            return &condition->grid;
        }
    }
    return selection->values && !selection->values->is_lazy ? selection->values : NULL;
}

bool selection_is_lazy(const Selection *selection) {
    return selection->conditions[selection->count - 1].grid.is_lazy ||
           (selection->values && selection->values->is_lazy);
}

/* Visits every place down to the last filled row, and counts the blank ones below at once. */
static void visit_all(Visit *visit, int32_t first_row) {
    const Selection *selection = visit->selection;
    const Grid *grid = &selection->conditions[0].grid;
    int32_t end = MAX(first_row, selection->values ? selection->values->used_rows : 0);
    for (int32_t i = 0; !selection->values && i < selection->count; i++) {
        end = MAX(end, selection->conditions[i].grid.used_rows);
    }
    for (int32_t row = first_row; row < end; row++) {
        for (int32_t column = 0; column < grid->columns; column++) {
            visit_cell(visit, row, column);
        }
    }
    if (!selection->values && end < grid->rows &&
        meets(selection, selection->count, NULL, end, 0)) {
        visit->summation->aggregate.count += (int64_t)(grid->rows - end) * grid->columns;
    }
}

/* Where all the conditions take blanks, counts each failing cell under the first one it fails. */
static int64_t count_failures(const Selection *selection, int32_t first_row) {
    int64_t failures = 0;
    for (int32_t i = 0; i < selection->count; i++) {
        const Condition *condition = &selection->conditions[i];
        const Area area = condition->grid.area;
        Scan scan = scan_from_row(selection->host, &condition->grid, first_row);
        for (const Value *item; (item = scan_next(&scan));) {
            failures += !criterion_matches(&condition->criterion, *item) &&
                        meets(selection, i, NULL, scan.walk.at.row - area.top,
                              scan.walk.at.column - area.left);
        }
    }
    return failures;
}

static void visit_filled(Visit *visit, int32_t first_row) {
    const Selection *selection = visit->selection;
    const Grid *leading = leading_range(selection);
    if (!leading && selection_is_lazy(selection)) {
        visit_all(visit, first_row);
        return;
    }
    if (!leading) {
        const Grid *grid = &selection->conditions[0].grid;
        visit->summation->aggregate.count += (int64_t)(grid->rows - first_row) * grid->columns -
                                             count_failures(selection, first_row);
        return;
    }
    Scan scan = scan_from_row(selection->host, leading, first_row);
    while (scan_next(&scan)) {
        visit_cell(visit, scan.walk.at.row - leading->area.top,
                   scan.walk.at.column - leading->area.left);
    }
}

int32_t selection_used_rows(const Selection *selection) {
    int32_t used = 0;
    for (int32_t i = 0; i < selection_range_count(selection); i++) {
        used = MAX(used, selection_range(selection, i)->used_rows);
    }
    return used;
}

static Places places_from(const Selection *selection, const Candidates *candidates,
                          int32_t first_row) {
    const RangeIndex index = candidates->index;
    const int32_t first = index.first + first_row * selection->conditions[0].grid.columns;
    return first_row ? places_within(candidates->places, first, index.end) : candidates->places;
}

int64_t selection_cost(const Selection *selection, const Candidates *candidates,
                       int32_t first_row) {
    if (candidates->equality) {
        return places_from(selection, candidates, first_row).count;
    }
    const int64_t rows = MAX(selection_used_rows(selection) - first_row, 0);
    return MIN(candidates->count, rows * selection->conditions[0].grid.columns);
}

static void visit_from(Visit *visit, const Candidates *candidates, int32_t first_row) {
    const Selection *selection = visit->selection;
    const RangeIndex index = candidates->index;
    if (candidates->equality) {
        const Places places = places_from(selection, candidates, first_row);
        visit->settled = candidates->equality->criterion.pattern ? NULL : candidates->equality;
        for (int32_t i = 0; i < places.count; i++) {
            visit_item(visit, places.at[i] - index.first);
        }
    } else if (index.keys &&
               candidates->count == selection_cost(selection, candidates, first_row)) {
        visit_ranks(visit, candidates,
                    index.first + first_row * selection->conditions[0].grid.columns);
    } else {
        visit_filled(visit, first_row);
    }
}

void selection_visit(const Selection *selection, const Candidates *candidates, int32_t first_row,
                     Summation *summation) {
    Visit visit = {selection, selection->count, .summation = summation};
    visit_from(&visit, candidates, first_row);
}

GArray *selection_items(const Selection *selection, Aggregate *aggregate) {
    const Candidates candidates = selection_candidates(selection);
    Summation summation = summation_empty();
    Visit visit = {selection, selection->count, &summation,
                   .items = g_array_new(FALSE, FALSE, sizeof(int64_t))};
    visit_from(&visit, &candidates, 0);
    if (aggregate) {
        *aggregate = summation_result(&summation);
    }
    return visit.items;
}

static void description_free(gpointer description) {
    g_string_free(description, true);
}

GHashTable *descriptions_new(GDestroyNotify free_entry) {
    return g_hash_table_new_full((GHashFunc)g_string_hash, (GEqualFunc)g_string_equal,
                                 description_free, free_entry);
}
