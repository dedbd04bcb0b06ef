/* How a graph is stored, for the code that reads one. */
#ifndef CELLSOLVE_GRAPH_STEPS_H
#define CELLSOLVE_GRAPH_STEPS_H

#include "graph/choice.h"

/* A truth value is 0 or 1, and an error is NAN. */
typedef enum StepKind {
    STEP_VARIABLE,
    STEP_SUM,     /* `constant` plus each operand times its slope; with no operand, a constant */
    STEP_PRODUCT, /* of two different nodes */
    STEP_SQUARE,
    STEP_QUOTIENT,
    STEP_POWER,
    STEP_UNARY, /* its variant is a Unary */
    STEP_ABS,
    STEP_MAX, /* of the operands and `constant`, which is infinite if no number took part */
    STEP_MIN,
    STEP_COMPARISON, /* its variant is a set of OrderBit bits */
    STEP_WHOLE,      /* its variant is a Rounding */
    STEP_FAILS,      /* whether the operand is an error */
    STEP_CHOICE,     /* the first operand picks one of the others, by thresholds */
    STEP_CASE,       /* a Value that a choice may give, where those are not all of one kind */
    STEP_TABLE,      /* a number from a table, by its row and column */
    STEP_CALL,       /* any other function, which can only be evaluated */
    STEP_FEEDBACK,   /* a cell that a circular reference read before it was calculated */
    /* These two are known only at the recorded point. */
    STEP_SMOOTH,
    STEP_JUMP, /* the cause is the last operand */
} StepKind;

/* How a sum is calculated to give the cell's very bits. */
typedef enum SumVariant {
    SUM_PLAIN,
    SUM_DIVIDED,   /* its one operand over `constant`, which is then no term */
    SUM_CANCELLING /* as cancelled_to_zero */
} SumVariant;

/* What made one node. Its operands are all earlier nodes, and none is 0. */
typedef struct Step {
    uint32_t first; /* of its operands and slopes, which end where the next step's begin */
    uint8_t kind;   /* a StepKind */
    uint8_t class;  /* a GraphClass */
    uint8_t variant;
    uint8_t traits; /* NodeTrait bits */
    union {
        double constant;
        const void
            *detail; /* a choice's ChoiceDetail, a case's Value, a GraphTable or a GraphCall */
    };
} Step;

typedef struct ChoiceDetail {
    size_t leaves; /* its cases, counting those of the mixed choices among them */
    bool has_blank;
    Threshold thresholds[];
} ChoiceDetail;

/* Where the nodes from `first` up to the next origin's came from. */
typedef struct Origin {
    GraphNode first;
    Address cell;
    const char *operation;
} Origin;

typedef struct Assumption Assumption;
struct Assumption {
    GraphNode index;
    const Assumption *next;
};

struct Graph {
    size_t variable_count;
    Step *steps;    /* one more than `count`: the last only marks where the operands end */
    double *values; /* of each node, at the recorded or replayed point */
    size_t count, capacity;
    GraphNode *operands;
    double *slopes; /* the derivative by each operand, at that point */
    size_t operand_count, operand_capacity;
    Origin *origins;
    size_t origin_count, origin_capacity;
    Origin next_origin;
    bool origin_changed;
    Arena arena;                   /* for the steps' details */
    GHashTable *memos;             /* see graph_memo */
    GHashTable *joins;             /* from a node to its JoinedNumber */
    const Assumption *assumptions; /* see graph_assume_not_zero */
    bool all_branches;
    bool full; /* past LIMIT_GRAPH_OPERANDS or short of memory: later nodes are all one opaque node
                */
};

typedef struct Operands {
    size_t count;
    const GraphNode *nodes;
    const double *slopes;
} Operands;

static inline StepKind graph_kind(const Graph *graph, GraphNode node) {
    return (StepKind)graph->steps[node].kind;
}

/* They last until the next node is recorded. */
static inline Operands graph_operands(const Graph *graph, GraphNode node) {
    const size_t first = graph->steps[node].first;
    return (Operands){graph->steps[node + 1].first - first, graph->operands + first,
                      graph->slopes + first};
}

/* The constant term of a sum. */
static inline double step_offset(const Step *step) {
    return step->variant == SUM_DIVIDED ? 0 : step->constant;
}

static inline bool graph_is_constant(const Graph *graph, GraphNode node) {
    return graph->steps[node].class == GRAPH_CONSTANT;
}

/* A node is recorded in three moves: make room, push its operands, and close it. */
void graph_make_room(Graph *graph, size_t operands);

/* Leaves out a constant. */
static inline void graph_push(Graph *graph, Term operand, double slope) {
    if (operand.node) {
        graph->values[operand.node] = operand.value;
        graph->operands[graph->operand_count] = operand.node;
        graph->slopes[graph->operand_count++] = slope;
    }
}

/* The class and traits of the step are added to those that follow from its operands. */
Term graph_close(Graph *graph, Step step, double value);
/* The term with a node, which for a constant is made now. */
Term graph_with_node(Graph *graph, Term term);

/* Of a node that is no variable. */
Origin graph_origin(const Graph *graph, GraphNode node);

#endif
