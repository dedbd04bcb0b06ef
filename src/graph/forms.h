/* Reads nodes of a graph as weighted sums of earlier nodes.
 *
 * A node's weights are accumulated backwards through what only it uses. A node that several others
 * use keeps its own form if that is short, so a long chain over few variables is walked once. */
#ifndef CELLSOLVE_GRAPH_FORMS_H
#define CELLSOLVE_GRAPH_FORMS_H

#include "graph/graph.h"
#include "optim/linalg/sparse.h"

typedef struct Forms Forms;

typedef enum FormKind {
    FORM_EXACT,  /* through sums only: it holds at every point, and its nodes are no sums */
    FORM_SLOPES, /* down to the variables, at the recorded point; the constant is 0 */
} FormKind;

typedef struct Form {
    size_t count;
    const GraphNode *nodes; /* rising */
    const double *weights;  /* none is 0 */
    double constant;
} Form;

/* What b's terms are a multiple of a's by; 0 if they are none. */
double form_proportion(Form a, Form b);

/* Marks the roots and all that they depend on. The caller frees the list. */
bool *graph_needed(const Graph *graph, size_t count, const GraphNode *roots);

/* For the roots and all that they depend on. Record nothing more in the graph meanwhile. */
Forms *forms_new(const Graph *graph, FormKind kind, size_t count, const GraphNode *roots);
void forms_free(Forms *forms);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Forms, forms_free)

/* The form lasts until the next call. That of node 0 is empty. */
Form forms_get(Forms *forms, GraphNode node);
/* The same, but it lasts as long as `forms`. */
Form forms_keep(Forms *forms, GraphNode node);

/* A root with the rising functions around it, such as a square root, taken off. The root moves with
 * `sign` times the node, and by `slope` for each unit of the node at the recorded point. */
typedef struct Core {
    GraphNode node;
    double sign, slope;
} Core;

/* Needs exact forms. */
Core forms_core(Forms *forms, GraphNode root);

/* The roots' derivatives by the variables, a row for each root. The caller frees the matrix. */
Sparse *graph_jacobian(const Graph *graph, size_t count, const GraphNode *roots);
/* The same, or NULL where running sums would make it far larger than the graph. */
Sparse *graph_small_jacobian(const Graph *graph, size_t count, const GraphNode *roots);
/* Writes each node's derivative by one variable, which counts from 0. */
void graph_slopes_by(const Graph *graph, size_t variable, double *slopes);
/* The small Jacobian or else only each row's largest term, for variables of these sizes. */
Sparse *graph_large_terms(const Graph *graph, size_t count, const GraphNode *roots,
                          const double *sizes);

#endif
