/* The parts of a query that indexes can tell about. */
#ifndef CELLSOLVE_SHEET_QUERY_CONDITIONS_H
#define CELLSOLVE_SHEET_QUERY_CONDITIONS_H

#include "sheet/query/plan.h"

/* A comparison of kept elements with a constant, or a search of a growing list. */
typedef struct QueryCondition {
    QueryNode *node;
    QueryNode *subject; /* the elements; NULL for a search */
    Value key;
    Unseen *unseen;
    /* If it has the result `usual` outside a few lines: those, and how many they are. Else -1. */
    int64_t size;
    Places *lists;
    int32_t list_count;
    ValueSet usual;
} QueryCondition;

typedef struct QueryParts {
    const QueryContext *context;
    ArrayQuery query;
    QueryCondition conditions[MOST_CONDITIONS];
    int32_t condition_count;
    const QueryNode *kept[2 * MOST_QUERY_NODES]; /* the outermost nodes whose elements are kept */
    /* Asking for these again would have them kept though only this one query uses them. */
    const QueryNode *refused[2 * MOST_QUERY_NODES];
    int32_t kept_count, refused_count;
} QueryParts;

/* Also keeps the elements that have come to be worth it. */
void parts_find(QueryParts *parts, const QueryContext *context, ArrayQuery query);

/* Odd lines hold an error, or one of a few texts among other values. Appends those of all the kept
 * nodes, two lists for each at most, and returns how many lists that makes. */
int32_t parts_odd_lines(const QueryParts *parts, Places *lists);

typedef struct Assumptions {
    bool without_odd_lines;
    ValueSet results[MOST_CONDITIONS]; /* empty where nothing is assumed */
} Assumptions;

/* The values that the query may have in the lines where the assumptions hold. */
ValueSet parts_values(const QueryParts *parts, const Assumptions *assumptions);

#endif
