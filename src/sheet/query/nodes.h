/* The nodes of queries. Equal expressions are one node, however and wherever they were written, so
 * what is kept with a node serves every formula that comes to it. An edit gives a range a new node,
 * and with that all that is built on it. */
#ifndef CELLSOLVE_SHEET_QUERY_NODES_H
#define CELLSOLVE_SHEET_QUERY_NODES_H

#include "functions/slice.h"
#include "sheet/query/query.h"

enum {
    MOST_QUERY_OPERANDS = 12,
    MOST_QUERY_NODES = 48, /* in one expression, counting a node each time that it is used */
};

typedef enum QueryKind {
    QUERY_RANGE,     /* its operand is a reference to the first line */
    QUERY_GIVEN,     /* the array in `result` */
    QUERY_NUMBERING, /* as ROW gives: its operand is the first number */
    QUERY_OPERATOR,
    QUERY_EACH,    /* a function that is called for each element */
    QUERY_FACTORS, /* the product that SUMPRODUCT adds up */
    QUERY_ASSUMED, /* a condition on the first operand, with the second for its result */
    QUERY_CALL,    /* a function that is called once: see `result` */
    /* These only hold what has been worked out for their operands. */
    QUERY_ARRAY,
    QUERY_ORDER,
    QUERY_TOTALS,
    QUERY_RANKS,
    QUERY_UNSEEN,
    QUERY_GROWING,
    QUERY_CROSSING,
    QUERY_EDGE,
} QueryKind;

/* Without a node, a constant: a scalar or a small array. With a length of 0, the node's elements
 * one by one. Otherwise a query that is given whole, or the range that `value` refers to. */
typedef struct QueryOperand {
    ArrayQuery query;
    Value value;
} QueryOperand;

/* What a node does with its operands. */
typedef struct QueryAction {
    const Function *function;
    uint8_t kind;    /* a QueryKind */
    uint8_t variant; /* an Operator; or as the kind likes */
    bool across;     /* its lines are the columns of one row */
    int32_t width;   /* elements in a line */
} QueryAction;

typedef struct Elements Elements;

struct QueryNode {
    QueryAction action;
    uint64_t stamp; /* the book's clock, if a constant depends on a Solver variable; else 0 */
    uint32_t conventions;
    uint8_t count, size;
    bool conditional; /* somewhere in it, elements are compared with a constant */
    bool searches;    /* somewhere in it, a range is searched for each element */
    bool has_result;
    unsigned aspects;  /* of the region, that what is kept depends on */
    QueryNode *origin; /* the first range or array in it */
    uint32_t kept;     /* in an origin: for how many nodes something large is kept */
    int64_t work;      /* that keeping something would have saved so far */
    size_t bytes;      /* of what is kept */
    Elements *elements;
    union {
        Value result;
        void *data; /* in the store's arena */
    };
    QueryOperand operands[];
};

/* The one node of its kind. Constants are copied. */
QueryNode *node_find(const QueryContext *context, QueryAction action, const QueryOperand *operands,
                     int32_t count);
/* The query for any range; false unless it is all calculated. */
bool node_of_range(const QueryContext *context, Value reference, ArrayQuery *query);
Area node_area(const QueryNode *range, int32_t length);

/* Notes that something which costs `cost` to make and keep would have saved `saved` this time, and
 * says whether it has now earned that. It grows more reluctant as more is kept for one range, so
 * that what varies from row to row takes little room. */
bool node_earns(QueryNode *node, int64_t saved, int64_t cost);
/* Counts bytes that are about to be kept for the node; false if there is no room. */
bool node_claim(const QueryContext *context, QueryNode *node, size_t bytes);
/* Lasts as long as the nodes do. */
Arena *store_arena(const QueryContext *context);

static inline bool operand_is_elementwise(const QueryOperand *operand) {
    return operand->query.node && operand->query.length == 0;
}

static inline QueryOperand operand_of_node(QueryNode *node) {
    return (QueryOperand){.query.node = node};
}

/* Whether each of its elements follows from its operands' elements. */
static inline bool node_is_derived(const QueryNode *node) {
    return node->action.kind >= QUERY_OPERATOR && node->action.kind <= QUERY_FACTORS;
}

static inline bool node_calls(const QueryNode *node, const char *name) {
    return node->action.kind == QUERY_EACH && g_str_equal(node->action.function->name, name);
}

/* Whether it is SEARCH or FIND with a constant word. That counts as comparing. */
bool node_finds_word(const QueryNode *node);
bool node_compares_with_constant(const QueryNode *node);

Value value_of_query(const QueryContext *context, ArrayQuery query);
/* As query_of_array, for one that is kept with the node `origin`. */
Value query_of_lasting(const QueryContext *context, Value array, QueryNode *origin);

/* A blank array of some lines like the node's; NULL past the limit. */
Array *node_new_array(Arena *arena, const QueryNode *node, int32_t lines);

#endif
