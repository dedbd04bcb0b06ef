/* Totals of selections whose criteria or rows differ from formula to formula. Each cell becomes a
 * point, and the criteria a box. A fixed range gets one tree; ranges that grow, shrink or slide
 * share the trees of blocks that lie between round row numbers. */
#ifndef CELLSOLVE_FUNCTIONS_INDEX_SELECTION_TREES_H
#define CELLSOLVE_FUNCTIONS_INDEX_SELECTION_TREES_H

#include "functions/index/selection.h"

/* For the selections from one list of range_extents, while those don't change. */
typedef struct SelectionTrees SelectionTrees;

SelectionTrees *selection_trees_new(void);
void selection_trees_free(SelectionTrees *trees);

/* The few lines that a criterion such as "<>*x*" rules out, and between which blocks are read. */
typedef struct ExcludedLines {
    const Condition *condition; /* NULL if there is no such criterion */
    Places lines;               /* from the range's first; they lie in the host's arena */
} ExcludedLines;

/* It may move an index's places, so ask before selection_candidates. */
ExcludedLines selection_excluded_lines(const Selection *selection);

/* As selection_aggregate. False until such selections have cost as much as the trees would; the
 * caller is then taken to visit `cost` cells. */
bool selection_trees_total(SelectionTrees *trees, const Selection *selection,
                           const ExcludedLines *excluded, int64_t cost, bool extremes,
                           Aggregate *aggregate);

#endif
