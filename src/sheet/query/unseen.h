/* The lines of COUNTIF(list, elements) or MATCH(elements, list, 0) that a growing list doesn't yet
 * hold. A line that it has once held stays so, and is never looked at again. */
#ifndef CELLSOLVE_SHEET_QUERY_UNSEEN_H
#define CELLSOLVE_SHEET_QUERY_UNSEEN_H

#include "sheet/query/nodes.h"

typedef struct Unseen Unseen;

/* Whether the function may be a node that is given ranges whole, beside elements. */
bool function_searches_list(const Function *function);

/* For the first lines of such a node. NULL if it is of another form, or until it has come to pay.
 */
Unseen *unseen_of(const QueryContext *context, const QueryNode *node, int32_t lines);
/* The nearest such line from `line` on or backwards, or -1. The others give a number from 1 up. */
int32_t unseen_next(Host *host, Unseen *unseen, int32_t line, bool backwards);

#endif
