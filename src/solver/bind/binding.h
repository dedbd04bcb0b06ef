/* Ties an instance's numbers to a model's cells. */
#ifndef CELLSOLVE_SOLVER_BIND_BINDING_H
#define CELLSOLVE_SOLVER_BIND_BINDING_H

#include "sheet/recalc/scenario.h"
#include "solver/bind/instance.h"
#include "solver/solution.h"

#include <math.h>

/* The right side of one constraint. */
typedef struct Side {
    FormulaId formula;
    Value value;    /* as last evaluated: a scalar, an array or a reference */
    uint64_t point; /* at which that was */
} Side;

/* How one comparison enters the instance. */
typedef struct Link {
    size_t element;    /* of its constraint, row by row */
    size_t place;      /* its variable if it is a bound, else its row */
    bool moving;       /* its right side depends on the variables */
    double resolution; /* how near the nearest double brings it to its limit, if that is known */
    size_t first;      /* the same comparison in the first trial */
} Link;

typedef struct Recording {
    Graph *graph;
    GraphNode *roots; /* the rows, then the objective cell; a constant has a node too */
} Recording;

/* A circular reference's equation: the value that was read early is the one that is calculated. */
typedef struct Tie {
    Feedback feedback;
    GraphNode difference; /* frozen if the cell may be no number */
    size_t trial;
} Tie;

/* What all the trials give at one point. */
typedef struct Trialled {
    uint64_t point;
    size_t count; /* of the comparisons that come from constraints; 0 without trials */
    Value *lefts, *rights;
    Term *objectives;
    Value mean;
} Trialled;

struct Binding {
    Book *book;
    const Model *model;
    Solution *solution; /* borrowed; it lists the variables and the comparisons */
    Address *cells;     /* of the variables */
    GHashTable *places; /* from a variable's cell to its place in `cells` */
    Cell *originals;    /* what the variable cells held; texts lie in `lasting` */
    Arena lasting;
    Side *sides; /* for each constraint */
    Link *links; /* for each comparison */
    size_t *row_comparisons;
    bool graph_is_wrong;        /* it disagreed with the cells at some point */
    bool index_may_be_zero;     /* or it would, where an INDEX takes a whole row or column */
    const Sparse *coefficients; /* of the rows, while a program that is just those lasts */
    Monitor *monitor;           /* while the model is being read; else NULL */

    Scenario *scenario; /* NULL while the book is in its ordinary state */
    /* The model's graph, with all its branches if that could be done. It is recorded once. */
    Recording whole;
    GArray *ties;          /* of its circular references */
    bool replayable;       /* it gives the objective and the rows at any point */
    Recording at_point;    /* what is recorded for the slopes at each point otherwise */
    Recording *recording;  /* the one that the present point goes into, or NULL */
    uint64_t point;        /* counts the points tried, and their trials */
    Arena arena;           /* for the sides' values at this point */
    size_t trials, trial;  /* how many, and which the cells hold; both 0 if there are none */
    size_t earlier_trials; /* are passed over, for fresh ones */
    Trialled trialled;
    /* The first cell that held no number at this point. */
    size_t fault_trial;
    Address fault;
    Value fault_value;
    bool any_diverged;   /* a circular reference didn't converge at some point */
    bool fault_diverged; /* because a circular reference didn't converge */
};

/* Lists the model's variables and comparisons in the solution, and records its formulas for the
 * solution's trials. The book
 * must be calculated. NULL if the model is at fault or, without an error, if the monitor stopped
 * it.
 */
Instance *instance_new(const Model *model, Book *book, Solution *solution, Monitor *monitor,
                       GError **error);
void instance_free(Instance *instance);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Instance, instance_free)

/* Records the objective and every row at the current point, and sets the roots and the classes;
 * false if one is no number. */
bool instance_read(Instance *instance);
bool instance_bounds_cross(const Instance *instance);
/* The NodeTrait bits of all the roots. */
unsigned instance_traits(const Instance *instance);
/* Reads f and the rows, either of which may be NULL, off the whole graph as it was last replayed.
 * Returns whether they are numbers. */
bool instance_read_replayed(const Instance *instance, double *objective, double *rows);
/* Sets the classes by the roots. */
void instance_classify(Instance *instance);
/* A row or, after the last, the objective cell, at the current point; NAN if it is no number. */
Term instance_root(Instance *instance, size_t index);
/* Writes a random point within the bounds, further from the start for a higher `reach`. */
void instance_scatter(const Instance *instance, int reach, GRand *random, double *x);
/* Moves to x first. */
bool instance_record(Instance *instance, const double *x);
/* Sets `residuals` by the whole recording. */
void instance_count_residuals(Instance *instance);

/* Whether the cell is a variable, and which. */
bool binding_find(const Binding *binding, Address cell, size_t *variable);
/* Writes x into the cells; what is read next goes into the recording, which may be NULL. */
void binding_move(Binding *binding, const double *x, Recording *recording);
/* Stays at the point, and gives the cells that trial's random numbers. */
void binding_draw(Binding *binding, size_t trial);
/* Adds the equations of the circular references, as just recorded. */
void binding_add_ties(Binding *binding);
/* Gives the graph what those cells hold now, from tie number `next` to the last of this trial.
 * Returns the number after that. */
guint binding_set_feedbacks(Binding *binding, guint next);
/* The recording that holds the slopes which were last asked for. */
const Recording *binding_slopes(const Binding *binding);
/* Returns the book to its ordinary state, with the variables as they were last written. */
void binding_release(Binding *binding);
/* Likewise, but with the variable cells as they were at first. */
void binding_restore(Binding *binding);

/* These give a number, or else whatever is there instead, with its graph node either way. */
Value binding_cell(Binding *binding, Address cell);
Value binding_right(Binding *binding, size_t comparison);
/* Likewise, but for the model as a whole: in the comparison's own trial, and the mean over all. */
Value binding_left(Binding *binding, size_t comparison);
Value binding_limit(Binding *binding, size_t comparison);
Value binding_objective(Binding *binding);
/* The value of a constraint's whole right side. */
Value binding_side(Binding *binding, size_t constraint);
/* The cell that a comparison's right side is; a row of -1 if it is none. */
Address binding_right_cell(Binding *binding, size_t comparison);
/* Fails if, since the book was last released, a formula was needed that can't be calculated. */
bool binding_check_blocked(const Binding *binding, GError **error);
/* Whether the monitor stopped the reading of this point. */
bool binding_stopped(const Binding *binding);
/* "Plan!B2" if that cell draws random numbers that the model uses, else NULL. The caller frees it.
 */
char *binding_find_random(const Binding *binding);
/* "Plan!D7 is #DIV/0!", of the fault. The caller frees it. */
char *binding_describe_fault(const Binding *binding);

/* Fills in the solution's fresh trials, for x as it was verified. */
void binding_try_fresh_trials(Binding *binding, const double *x, const Monitor *monitor);
/* Leaves one comparison in the solution for all the trials of each. It comes last. */
void binding_merge_trials(Binding *binding);

/* These fill in parts of a new instance, in this order. */
bool instance_list_variables(Instance *instance, GError **error);
bool instance_list_comparisons(Instance *instance, GError **error);
void instance_find_start(Instance *instance);

static inline double seconds_since(int64_t microseconds) {
    return (double)(g_get_monotonic_time() - microseconds) / G_USEC_PER_SEC;
}

/* Excel's way to write that there is no limit. */
static const double NO_LIMIT = 1e30;

static inline double lower_limit(double number) {
    return number <= -NO_LIMIT ? -(double)INFINITY : number;
}

static inline double upper_limit(double number) {
    return number >= NO_LIMIT ? (double)INFINITY : number;
}

/* What a comparison allows its variable or row. */
static inline double comparison_low(const Comparison *comparison, double right) {
    return comparison->relation == RELATION_AT_MOST ? -(double)INFINITY : right;
}

static inline double comparison_high(const Comparison *comparison, double right) {
    return comparison->relation == RELATION_AT_LEAST ? (double)INFINITY : right;
}

/* How far its left side lies outside what it allows; 0 if it lies inside, or is no number. */
double comparison_excess(const Comparison *comparison);

static inline bool comparison_fails(const Comparison *comparison) {
    return comparison_excess(comparison) > comparison->tolerance;
}

#endif
