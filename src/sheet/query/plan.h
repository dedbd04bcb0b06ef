/* Finds a few lines of a query outside which its elements can't matter to a function. It assumes
 * that some conditions fail, sees what values the elements may then have, and asks indexes for the
 * lines where the assumptions don't hold. */
#ifndef CELLSOLVE_SHEET_QUERY_PLAN_H
#define CELLSOLVE_SHEET_QUERY_PLAN_H

#include "sheet/query/order.h"
#include "sheet/query/unseen.h"

enum { MOST_CONDITIONS = 12, MOST_SPANS = 2 * MOST_CONDITIONS + 1 };

/* Whether elements with these values can be passed over, by a search for `key` if there is one. */
typedef bool (*Negligible)(ValueSet background, Value key);

typedef struct PlanGoal {
    Negligible negligible;
    Value key;
    bool searches; /* the lines will be read one by one, so they may be the unseen ones */
} PlanGoal;

/* Spans of one node's order. In each, all the conditions on that node have one result. */
typedef struct PlanWindow {
    const LineOrder *order;
    RankSpan spans[MOST_SPANS];
    uint32_t truths[MOST_SPANS]; /* a bit for each condition */
    int32_t count;
    QueryNode *conditions[MOST_CONDITIONS];
    int32_t condition_count;
} PlanWindow;

/* Its lines are those of the lists, and of the window or the unseen ones. */
typedef struct LinePlan {
    int64_t size;        /* about how many they are */
    ValueSet background; /* of the other lines */
    const Places *lists;
    int32_t list_count;
    const PlanWindow *window;
    Unseen *unseen;
} LinePlan;

/* All lies in the host's arena. */
typedef struct LinePlans {
    bool found;
    LinePlan best;
    /* Those that are a window and no more, unless the best is small. */
    LinePlan windows[MOST_CONDITIONS];
    int32_t window_count;
    LinePlan narrowest[2]; /* windows on different orders; without one if there are fewer */
    ValueSet all;          /* of all the lines, for a goal that searches */
} LinePlans;

void query_plan(const QueryContext *context, ArrayQuery query, const PlanGoal *goal,
                LinePlans *plans);
/* Tries for a better plan than the one found, in the lines that two windows share. That takes time
 * for each of them, so it is for a caller that is about to read the lines. */
void plans_narrow(const QueryContext *context, const PlanGoal *goal, LinePlans *plans);
/* Ascending, and without the unseen ones. */
Places plan_lines(Arena *arena, const LinePlan *plan);
/* The node with the results that the conditions have in one of the window's spans. */
QueryNode *window_node(const QueryContext *context, const PlanWindow *window, int32_t span,
                       QueryNode *node);

#endif
