/* The cells that meet several criteria at once, as SUMIFS and its kin select them. */
#ifndef CELLSOLVE_FUNCTIONS_INDEX_SELECTION_H
#define CELLSOLVE_FUNCTIONS_INDEX_SELECTION_H

#include "functions/grid.h"
#include "functions/index/criterion.h"
#include "functions/index/exact_sum.h"
#include "functions/index/range_index.h"

typedef struct Condition {
    Grid grid;
    Criterion criterion;
} Condition;

/* Whether it is an inequality on the same range as another condition, and on the same kind. */
static inline bool condition_bounds_as(const Condition *condition, const Condition *other) {
    return condition->criterion.test > TEST_UNEQUAL &&
           condition->criterion.operand.kind == other->criterion.operand.kind &&
           address_equal(area_corner(condition->grid.area), area_corner(other->grid.area));
}

/* All the grids are ranges of one shape. The values may be lazy, and so may the last conditions but
 * never the first; their cells are read only where the earlier conditions hold. */
typedef struct Selection {
    Host *host;
    const Condition *conditions;
    int32_t count;
    const Grid *values; /* NULL if the selected cells are only counted */
} Selection;

/* The conditions' ranges, and then that of the values. */
static inline int32_t selection_range_count(const Selection *selection) {
    return selection->count + (selection->values != NULL);
}

static inline const Grid *selection_range(const Selection *selection, int32_t index) {
    return index < selection->count ? &selection->conditions[index].grid : selection->values;
}

/* All its ranges are blank below these. */
int32_t selection_used_rows(const Selection *selection);
/* Whether a place, in reading order, meets all the conditions. */
bool selection_takes(const Selection *selection, int64_t item);

/* The fewest cells that an index can narrow a selection to. */
typedef struct Candidates {
    int64_t count;
    RangeIndex index; /* without keys, every cell is a candidate */
    /* For an equality: the condition, and just the places that meet it, or that may if it has
     * wildcards. */
    const Condition *equality;
    Places places;
    /* For inequalities: the ranks from `low` up to but without `high`, and the unsorted items. */
    SortedKeys sorted_keys;
    int32_t low, high;
    bool sufficient; /* those places or ranks meet all the conditions */
} Candidates;

bool selection_is_lazy(const Selection *selection);
Candidates selection_candidates(const Selection *selection);

/* How many cells selection_visit would look at. */
int64_t selection_cost(const Selection *selection, const Candidates *candidates, int32_t first_row);
/* Adds what is selected from a row on, in reading order. */
void selection_visit(const Selection *selection, const Candidates *candidates, int32_t first_row,
                     Summation *summation);
/* Lists the selected values that aren't blank by their places in reading order, as int64_t, and
 * aggregates them unless `aggregate` is NULL. Some condition, or the values, must rule out blank
 * cells. */
GArray *selection_items(const Selection *selection, Aggregate *aggregate);

/* Gives the summation_result of a visit, but draws on earlier selections from the same ranges.
 * If only the `extremes` are wanted, the sum may be wrong. */
Aggregate selection_aggregate(const Selection *selection, bool extremes);

/* A table for what is kept about selections. It owns its keys, which are GStrings. */
GHashTable *descriptions_new(GDestroyNotify free_entry);

#endif
