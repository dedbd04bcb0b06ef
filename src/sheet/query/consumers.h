/* Functions that need only some lines of a query. These return false if the function isn't one of
 * theirs, or if no plan spares it the whole array. */
#ifndef CELLSOLVE_SHEET_QUERY_CONSUMERS_H
#define CELLSOLVE_SHEET_QUERY_CONSUMERS_H

#include "sheet/query/plan.h"

/* totals.c: SUM, MAX, TEXTJOIN, FILTER and the like are called on arrays with fewer lines. */
bool query_total(const QueryContext *context, const Call *call, Value *result);

/* searches.c: MATCH, LOOKUP and the like. */
bool function_searches(const Function *function);
bool query_search(const QueryContext *context, const Call *call, Value *result);

/* ranks.c: the node that may come to hold a query's numbers in order. Not while a model is read. */
QueryNode *ranks_holder(const QueryContext *context, ArrayQuery query, bool past_errors);
/* Notes that so many elements were read for one rank, and sorts them all once that pays. */
void ranks_earn(const QueryContext *context, QueryNode *holder, int64_t saved);
bool ranks_find(const QueryContext *context, const QueryNode *holder, double k, bool from_top,
                Value *result);

/* nearest.c: the least of distances such as ABS(range-x), found in the order of the range. */
typedef struct Nearest {
    double distance;
    int32_t first, last; /* of the lines that have it */
} Nearest;

bool node_is_distance(const QueryNode *node);
/* False unless all the elements are such distances, and until sorting has come to pay. */
bool nearest_find(const QueryContext *context, ArrayQuery query, Nearest *nearest);

/* growing.c: the total of a query whose ranges grow, carried on from where it stood. */
typedef struct GrowingTotal {
    int32_t lines;
    SpanTotal earlier;   /* of the numbers before the last, in the order of their lines */
    double product;      /* likewise */
    int32_t last, fault; /* the lines of the last number and of the first error, or -1 */
    double last_number;
    ArraySum all;
} GrowingTotal;

/* For a node with one field. NULL unless all its lines are stored, and until reading the new ones
 * has come to pay, given the lines' worth of work that it would save now. */
const GrowingTotal *growing_total(const QueryContext *context, ArrayQuery query, int32_t saved);

/* query.c */
/* Calls the function in the ordinary way, with arrays in the place of any queries. */
Value query_call_plainly(const QueryContext *context, const Call *call, const Value *arguments);
/* Whether a query or a calculated range has the same lines as `like`; it then gives the query. */
bool query_beside(const QueryContext *context, Value value, ArrayQuery like, ArrayQuery *query);

#endif
