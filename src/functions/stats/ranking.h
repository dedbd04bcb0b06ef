/* Numbers seen in order of size. They are sorted only if that pays. */
#ifndef CELLSOLVE_FUNCTIONS_STATS_RANKING_H
#define CELLSOLVE_FUNCTIONS_STATS_RANKING_H

#include "functions/stats/sorted_list.h"

/* Only the functions below may change it. */
typedef struct OrderStatistics {
    Numbers numbers; /* without terms while it has a list */
    bool sorted;
    const SortedList *list; /* a workbook's memo, or NULL */
} OrderStatistics;

/* Reads as numbers_gather does. See sorted_window.h for the ranges that come back sorted. */
OrderStatistics ranking_of(Host *host, const Value *arguments, int32_t count, unsigned reading);
/* Afterwards its terms ascend. */
void ranking_sort(Arena *arena, OrderStatistics *ranking);

/* The number at a place, counted from 0 upwards. Between two places it is interpolated. */
Term ranking_at(Graph *graph, OrderStatistics *ranking, double place);

typedef struct RankPosition {
    size_t below, equal;
    double lower, upper; /* the nearest other numbers, or infinities */
} RankPosition;

RankPosition ranking_locate(const OrderStatistics *ranking, double number);

/* A node that depends on all the numbers, for a result that may jump with their order; or 0. */
GraphNode ranking_cause(Graph *graph, const OrderStatistics *ranking);

#endif
