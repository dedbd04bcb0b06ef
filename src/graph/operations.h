/* What each kind of step calculates. Recording and replaying share these definitions. */
#ifndef CELLSOLVE_GRAPH_OPERATIONS_H
#define CELLSOLVE_GRAPH_OPERATIONS_H

#include "graph/steps.h"
#include "optim/interval.h"

typedef struct UnaryFunction {
    double (*value)(double x);
    double (*slope)(double x, double value);
    Interval domain, range;
    int direction; /* 1 if it only rises, -1 if it only falls, else 0 */
} UnaryFunction;

extern const UnaryFunction UNARY_FUNCTIONS[UNARY_COUNT];

/* For a step with one or two operands that is no sum, MAX, MIN, choice or call. It writes up to two
 * slopes, unless they aren't wanted. */
double operation_value(const Step *step, double a, double b, double *wanted);
/* The number, from 0, of the case that a choice with this many takes for a key that is no error. */
size_t choice_case(const ChoiceDetail *choice, size_t count, double key);

/* Sets a node's value, and its slopes if they are wanted, from its operands' values. A variable or
 * a feedback keeps its value, and a step that is known only at the recorded point becomes NAN. */
void graph_calculate(Graph *graph, GraphNode node, bool with_slopes);

/* Whether the node is a smooth function of its first operand alone, which rises with it. */
bool graph_is_rising(const Graph *graph, GraphNode node);

#endif
