/* The operators on scalars and arrays. A unary operator ignores `right`. */
#ifndef CELLSOLVE_SHEET_OPERATORS_OPERATORS_H
#define CELLSOLVE_SHEET_OPERATORS_OPERATORS_H

#include "base/value/host.h"
#include "formula/formula.h"

static inline bool operator_compares(Operator operation) {
    return operation >= OPERATOR_EQUAL && operation <= OPERATOR_AT_LEAST;
}

Value operate_on_scalars(Host *host, Operator operation, Value left, Value right);
/* The node of that result, where an operand has one. */
GraphNode record_operator(Host *host, Operator operation, Value left, Value right);
Value operate(Host *host, Operator operation, Value left, Value right);

#endif
