/* Numbers that stay in order while others are added and removed. */
#ifndef CELLSOLVE_FUNCTIONS_STATS_SORTED_LIST_H
#define CELLSOLVE_FUNCTIONS_STATS_SORTED_LIST_H

#include "functions/numbers.h"

typedef struct SortedList SortedList;

/* The numbers must ascend. */
SortedList *sorted_list_new(const Numbers *sorted);
void sorted_list_free(SortedList *list);

void sorted_list_add(SortedList *list, double number);
void sorted_list_remove(SortedList *list, double number);

size_t sorted_list_count(const SortedList *list);
double sorted_list_at(const SortedList *list, size_t place);
/* How many are below the limit. */
size_t sorted_list_below(const SortedList *list, double limit);
/* As distances_sum. After the first time it reads only the numbers that the centre has passed. */
double sorted_list_distances(SortedList *list, double centre);
/* Writes them all. */
void sorted_list_copy(const SortedList *list, Term *terms);

/* The sum of the distances from the centre, exact but for one rounding. */
double distances_sum(const Numbers *numbers, double centre);

#endif
