/* Records sums, counts and extremes of items that a variable may bring in or leave out. */
#ifndef CELLSOLVE_FUNCTIONS_MATH_TALLY_H
#define CELLSOLVE_FUNCTIONS_MATH_TALLY_H

#include "functions/call.h"
#include "functions/index/aggregate.h"

typedef enum TallyKind {
    SUMMARY_COUNT,
    SUMMARY_SUM,
    SUMMARY_AVERAGE,
    SUMMARY_MIN,
    SUMMARY_MAX,
    SUMMARY_FILLED, /* as COUNTA */
} TallyKind;

/* One item, or several that are already summed up. */
typedef struct Tally {
    Term count;        /* for an extreme, 1 if there is any number and else 0 */
    Term total;        /* the sum or the extreme; 0 wherever the count is */
    Term if_some;      /* the same wherever the count isn't 0, but it may be simpler */
    bool always_fails; /* an item is an error that no variable causes */
} Tally;

/* An item as it counts in an argument of this kind. `reading` holds Reading bits. */
Tally tally_of_item(Host *host, TallyKind summary, Value item, ValueKind argument,
                    unsigned reading);
/* The tally wherever the condition, a truth value, holds, and nothing elsewhere. */
Tally tally_if(Graph *graph, TallyKind summary, Term condition, Tally tally);
/* Of an array of Tally. */
Tally tally_merge(Graph *graph, TallyKind summary, const GArray *tallies);
/* Of all a call's arguments. A large range reuses what was recorded for its neighbours. */
Tally tally_of_arguments(const Call *call, TallyKind summary);
/* The call's result, with the node of the tally's summary. */
Value tally_result(const Call *call, TallyKind summary, Tally tally, Value result);
/* What selected numbers come to, for a summary other than SUMMARY_FILLED. */
Value tally_value(TallyKind summary, const Aggregate *aggregate);

#endif
