/* The elements of a query's node: calculated one by one, or kept and indexed. */
#ifndef CELLSOLVE_SHEET_QUERY_ELEMENTS_H
#define CELLSOLVE_SHEET_QUERY_ELEMENTS_H

#include "functions/index/key_index.h"
#include "sheet/query/value_set.h"

/* Values of one sort, and the lines in which they stand. */
typedef struct Occurrences {
    ValueSet set;
    GArray *lines; /* int32_t, ascending */
} Occurrences;

struct Elements {
    Value *values; /* line by line */
    int32_t lines, capacity;
    Occurrences faults; /* errors, and what may be one at another point */
    Occurrences texts, blanks;
    ValueSet others;
    KeyIndex *keys;  /* NULL until it is needed */
    int32_t indexed; /* of the values */
};

void elements_free(Elements *elements);

/* What a derived node gives for one value of each operand. */
Value node_apply(Host *host, const QueryNode *node, const Value *operands);
/* `field` counts along the line, and is ignored if the node has one. */
Value node_element(Host *host, const QueryNode *node, int32_t line, int32_t field);

/* Keeps the first lines if that has come to pay, given the lines' worth of work that it would save
 * now. Returns whether they are kept. */
bool node_keep(const QueryContext *context, QueryNode *node, int32_t lines, int32_t saved);

static inline Places occurrences_within(const Occurrences *occurrences, int32_t lines) {
    const GArray *all = occurrences->lines;
    return all->len ? places_within((Places){(const void *)all->data, (int32_t)all->len}, 0, lines)
                    : (Places){0};
}

/* Of a kept node's first lines, those with an element that is not blank and may be equal to a
 * number, a text or a truth value. */
Places node_lines_like(const QueryContext *context, QueryNode *node, Value key, int32_t lines);
/* Likewise, for a node with one field, the texts that may hold a word without wildcards. */
Places node_lines_with(const QueryContext *context, QueryNode *node, const Text *word,
                       int32_t lines);

#endif
