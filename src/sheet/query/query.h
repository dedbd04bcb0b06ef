/* A query stands for a large array that isn't made: it is the expression that would make it, down
 * to ranges and constants. Operators and scalar functions extend the expression. A total or a
 * look-up reads only the elements that can matter to it, and any other function gets the array. */
#ifndef CELLSOLVE_SHEET_QUERY_QUERY_H
#define CELLSOLVE_SHEET_QUERY_QUERY_H

#include "sheet/dependencies/dependencies.h"

/* Fewer cells than this are quicker to calculate than to plan for. */
enum { FEWEST_QUERIED = 48 };

typedef struct QueryNode QueryNode;
/* The nodes that one thread has met, with their indexes and results. */
typedef struct QueryStore QueryStore;

/* The first lines of a node: its rows, or the columns of a single row. So a range that grows is
 * always the same node. */
struct ArrayQuery {
    QueryNode *node;
    int32_t length;
    int32_t stored; /* as Array.stored_rows: the last of these stands for all the rest */
};

typedef struct QueryContext {
    Host *host;
    const Book *book;
    QueryStore *store;
    bool shared;    /* several threads are evaluating */
    bool as_stored; /* stale cells are read as they are, until the store is freed */
    /* Calls a function in the ordinary way. */
    Value (*call)(Host *host, const Call *call);
    /* Says that the array lasts until the store is freed. */
    void (*hold)(Host *host, const Array *array);
} QueryContext;

QueryStore *query_store_new(void);
/* Not during an evaluation. */
void query_store_free(QueryStore *store);
/* Whether it holds so much that is out of date, or of little use, that it should be freed. */
bool query_store_is_full(QueryStore *store, const Book *book);
/* Whether it points to an array that was given to query_of_array. */
bool query_store_borrows(const QueryStore *store);

/* For the operand of an array operation: a query for a large, calculated range that is long or has
 * been met before; else the reference itself. */
Value query_of_range(const QueryContext *context, Value reference);
/* A query for a large array that will outlast the store; else the value itself. */
Value query_of_array(const QueryContext *context, Value array);

/* The array that a query stands for; any other value as it is. */
Value query_resolve(const QueryContext *context, Value value);

/* These give what the ordinary route would give for the arrays, or a query for that. */
Value query_operate(const QueryContext *context, Operator operation, Value left, Value right);
/* If the function is IF or its kin, all the arguments are evaluated and the call has no site. */
Value query_call(const QueryContext *context, const Call *call);

/* Whether it is SUM, MAX or the like of nothing but a FILTER. */
bool function_totals_filter(const Function *total, const Function *filter);
/* Gives that without making the FILTER's array, or returns false. */
bool query_total_of_filter(const QueryContext *context, const Function *total, const Call *filter,
                           Value *result);

static inline bool function_chooses(const Function *function) {
    return function->parameters[0] == PARAMETER_LAZY && function->parameters[1] == PARAMETER_LAZY;
}

#endif
