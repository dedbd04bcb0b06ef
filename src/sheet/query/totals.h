/* One call of a function such as SUM or MAX, while its arguments are being shortened. */
#ifndef CELLSOLVE_SHEET_QUERY_TOTALS_H
#define CELLSOLVE_SHEET_QUERY_TOTALS_H

#include "sheet/query/plan.h"

typedef enum TotalKind {
    TOTAL_SUM,
    TOTAL_PRODUCTS,
    TOTAL_LEAST,
    TOTAL_GREATEST,
    TOTAL_COUNT,
    TOTAL_PRODUCT,
    TOTAL_NUMBERS, /* any other that reads only the numbers */
    TOTAL_KTH,
    TOTAL_AGGREGATE,
    TOTAL_TEXT,
    TOTAL_TRUTH,
    TOTAL_UNIQUE,
    TOTAL_FILTER,
} TotalKind;

typedef struct TotalCall {
    const QueryContext *context;
    const Call *call;
    TotalKind kind;
    PlanGoal goal;
    int32_t witnesses; /* lines of the background that stay at each end */
    Value *arguments;
    bool shortened;    /* some argument is */
    bool zero_unsure;  /* a result of 0 might have the wrong sign */
    bool from_top;     /* for the k-th or the extreme number */
    bool extreme;      /* only the least or the greatest number matters */
    double left_count; /* numbers that COUNT isn't shown */
} TotalCall;

/* The lines that are shown, the first and the last always among them. */
typedef struct Shown {
    Places lines;
    int32_t repeats; /* more of the last */
} Shown;

/* folding.c: puts one number in the place of many lines: those of a window, or all but the last. */
bool total_fold(TotalCall *total, ArrayQuery query, const LinePlans *plans, Value *first,
                Shown *shown);

#endif
