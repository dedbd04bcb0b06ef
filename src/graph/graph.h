/* How numbers depend on the Solver's variables: the operations that formulas made as they were
 * evaluated. The graph can be replayed at other points, bounded and differentiated. */
#ifndef CELLSOLVE_GRAPH_GRAPH_H
#define CELLSOLVE_GRAPH_GRAPH_H

#include "base/value/value.h"
#include "graph/excel_arithmetic.h"

#include <math.h>

typedef struct Graph Graph;

/* A number and its place in the graph. */
typedef struct Term {
    double value;
    GraphNode node;
} Term;

static inline Term term_constant(double value) {
    return (Term){value, 0};
}

static inline Term term_of(Value number) {
    return (Term){number.number, number.node};
}

/* A truth value as 0 or 1, a blank as 0, and whatever else is no number as NAN. */
static inline Term term_of_scalar(Value value) {
    if (value.kind == VALUE_BOOLEAN || value_is_empty(value)) {
        return (Term){value.kind == VALUE_BOOLEAN && value.boolean, value.node};
    }
    return (Term){value.kind == VALUE_NUMBER ? value.number : NAN, value.node};
}

/* A number with its node, or #NUM! for NAN. */
static inline Value value_of_term(Term term) {
    return value_with_node(isfinite(term.value) ? value_number(term.value) : value_error(ERROR_NUM),
                           term.node);
}

/* Likewise, for a term that is 0 or 1. */
static inline Value value_of_truth(Term term) {
    return isnan(term.value) ? value_of_term(term)
                             : value_with_node(value_boolean(term.value != 0), term.node);
}

/* What a node is as a function of the variables, from the simplest to the hardest. The class
 * follows from the operations and never from the values at the recorded point: x*y is quadratic at
 * 0 too. */
typedef enum GraphClass {
    GRAPH_CONSTANT,
    GRAPH_LINEAR,
    GRAPH_QUADRATIC,
    GRAPH_SMOOTH,
    GRAPH_KINKED, /* through MAX, MIN or ABS */
    GRAPH_OPAQUE, /* may jump */
} GraphClass;

typedef enum NodeTrait {
    /* These four pass from a node to all that use it. */
    NODE_FROZEN = 1 << 0,   /* it is known only at the recorded point, and may be of any kind */
    NODE_CIRCULAR = 1 << 1, /* it depends on a cell that was read before it was calculated */
    NODE_MAY_FAIL = 1 << 2, /* at some point it may be an error other than #N/A */
    NODE_MAY_MISS = 1 << 3, /* or #N/A */
    /* A choice that may give text, a blank, or values of several kinds. Any operation on it is
     * frozen, so take it apart with graph_map_cases. */
    NODE_MIXED = 1 << 4,
    NODE_TRUTH = 1 << 5, /* it is TRUE or FALSE */
    /* It passes on too: the cell may be an error where the node is a number. */
    NODE_REFUSABLE = 1 << 6,
    NODE_MAY_ERR = NODE_MAY_FAIL | NODE_MAY_MISS,
} NodeTrait;

typedef enum Unary {
    UNARY_EXP,
    UNARY_LOG,
    UNARY_SQRT,
    UNARY_SIN,
    UNARY_COS,
    UNARY_TAN,
    UNARY_ASIN,
    UNARY_ACOS,
    UNARY_ATAN,
    UNARY_SINH,
    UNARY_COSH,
    UNARY_TANH,
    UNARY_COUNT,
} Unary;

/* A comparison is true for a set of these: ORDER_LESS | ORDER_EQUAL is <=. */
typedef enum OrderBit {
    ORDER_LESS = 1 << 0,
    ORDER_EQUAL = 1 << 1,
    ORDER_GREATER = 1 << 2
} OrderBit;

/* A function that the graph knows only by its values. It is the head of a larger struct. */
typedef struct GraphCall GraphCall;
struct GraphCall {
    /* Gives NAN for an error; an operand may be one. Writes the slopes unless they are NULL. */
    double (*evaluate)(const GraphCall *call, const double *operands, double *slopes);
    GraphClass class; /* GRAPH_SMOOTH or harder */
    unsigned traits;  /* NodeTrait bits */
    /* If not NULL, the same values at many points, from a list of numbers for each operand. */
    void (*evaluate_many)(const GraphCall *call, const double *const *operands, size_t count,
                          double *results);
};

Graph *graph_new(void);
void graph_free(Graph *graph);
/* Forgets all nodes and makes variables: number i, from 0, is node i + 1. */
void graph_restart(Graph *graph, size_t variable_count);
/* Whether the branches that aren't taken are to be recorded too. That costs time, and is of no use
 * in a graph that is recorded again at each point. It is off at first. */
void graph_want_all_branches(Graph *graph, bool wanted);
bool graph_wants_all_branches(const Graph *graph);
/* memory_need for work on the whole graph that takes so many bytes for each node and operand. */
bool graph_work_fits(const Graph *graph, size_t per_node, size_t per_operand, const char *what);
/* Memory that lasts until the graph is restarted. */
Arena *graph_arena(Graph *graph);
/* A pointer, NULL at first, that is kept under the bytes of a key for as long. */
void **graph_memo(Graph *graph, const void *key, size_t size);
/* For when constants in the cells change while the recording goes on. */
void graph_forget_memos(Graph *graph);
/* Names the cell, and the function or operator, that the next nodes come from. The text is static.
 */
void graph_enter_cell(Graph *graph, Address cell);
void graph_enter_operation(Graph *graph, const char *operation);

/* Each of these computes the value and records a node, unless all its operands are constants. The
 * value may be infinite or NaN. */
Term term_add(Graph *graph, Term a, Term b);
Term term_subtract(Graph *graph, Term a, Term b);
Term term_multiply(Graph *graph, Term a, Term b);
Term term_divide(Graph *graph, Term a, Term b);
Term term_power(Graph *graph, Term base, Term exponent);
Term term_scale(Graph *graph, Term a, double factor);
Term term_square(Graph *graph, Term a); /* kept apart from products, so residuals stay unexpanded */
Term term_sqrt(Graph *graph, Term a);
Term term_exp(Graph *graph, Term a);
Term term_log(Graph *graph, Term a);
Term term_unary(Graph *graph, Unary function, Term a);
Term term_abs(Graph *graph, Term a);
/* 1 or 0, on 15 digits as in a formula. `orders` holds OrderBit bits. */
Term term_compare(Graph *graph, Term a, unsigned orders, Term b);
/* 1 unless it is 0. */
Term term_truth(Graph *graph, Term a);
/* 1 if it is an error, else 0. */
Term term_fails(Graph *graph, Term a);
/* A whole number, found on 15 digits. */
Term term_whole(Graph *graph, Rounding rounding, Term a);
/* The call must last as long as the graph does: see graph_arena. Each operand has a node. */
Term term_call(Graph *graph, const GraphCall *call, size_t count, const Term *operands);
/* The sum of weights[i] * terms[i]; NULL weights are all 1. */
Term term_sum(Graph *graph, size_t count, const Term *terms, const double *weights);
Term term_max(Graph *graph, size_t count, const Term *terms);
Term term_min(Graph *graph, size_t count, const Term *terms);
/* Any smooth function, from its value and its derivative by each operand. The node is frozen. */
Term term_smooth(Graph *graph, double value, size_t count, const Term *operands,
                 const double *slopes);

/* The same number, frozen because a body tests it and refuses some values. */
Term term_tested(Graph *graph, Term a);
/* Likewise, but it keeps its class. Only a later test for errors is frozen: without one, the graph
 * merely has more points than the cells. */
Term term_refusable(Graph *graph, Term a);

/* A frozen node for a value of any kind that depends on `cause` in a way that may jump, and between
 * jumps moves as `through` does (0: not at all). Gives `through` itself if cause is 0. */
GraphNode graph_opaque(Graph *graph, GraphNode through, GraphNode cause);

/* A node for a cell's value that a circular reference reads before the cell is calculated. */
GraphNode graph_feedback(Graph *graph, double value);
/* Says that the latest node, if it is this sum, becomes 0 where its terms cancel to the last bits.
 */
void graph_cancel_to_zero(Graph *graph, GraphNode sum);

/* NodeTrait bits; none for node 0. */
unsigned graph_traits(const Graph *graph, GraphNode node);
GraphClass graph_class(const Graph *graph, GraphNode node);
/* Writes the node's derivative by every variable. */
void graph_gradient(Graph *graph, GraphNode node, double *gradient);

#endif
