/* A k-d tree of values that totals those within a box. A box that bounds one axis takes time in
 * proportion to the logarithm of their number, and one that bounds two to its square root. */
#ifndef CELLSOLVE_FUNCTIONS_INDEX_BOX_TREE_H
#define CELLSOLVE_FUNCTIONS_INDEX_BOX_TREE_H

#include "functions/index/exact_sum.h"

enum { MOST_AXES = 8 };

typedef struct BoxTree BoxTree;

/* A point is a row of doubles: its value, its place in reading order, and then its coordinates. The
 * value of an error is NaN. */
enum { POINT_VALUE, POINT_PLACE, POINT_COORDINATES };

/* The coordinates from `low` to `high`, or if `excluded` all the others. */
typedef struct BoxSide {
    double low, high;
    bool excluded;
} BoxSide;

typedef struct PlacedNumber {
    double place, number;
} PlacedNumber;

/* Of points that are met in any order. */
typedef struct BoxTotal {
    int64_t count;
    double least, greatest;
    double first_error; /* its place, or infinity */
    ExactSum exact;
    bool listing; /* the numbers are wanted in reading order, and are still few enough for that */
    PlacedNumber listed[MOST_ADDED_IN_ORDER];
} BoxTotal;

/* Takes the points. Boxes are expected to have just one coordinate on each of the first `keys`
 * axes, which then cost next to nothing. */
BoxTree *box_tree_new(GArray *points, int32_t axes, int32_t keys);
void box_tree_free(BoxTree *tree);
void box_tree_total(const BoxTree *tree, const BoxSide *box, BoxTotal *total);

/* The sum will be right only if it is `wanted`. */
void box_total_start(BoxTotal *total, bool wanted);
void box_total_add(BoxTotal *total, double place, double value);
/* As summation_result, but for the error. */
Aggregate box_total_result(BoxTotal *total);

#endif
