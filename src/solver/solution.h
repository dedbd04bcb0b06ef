/* What came of solving a model, in terms of its cells. */
#ifndef CELLSOLVE_SOLVER_SOLUTION_H
#define CELLSOLVE_SOLVER_SOLUTION_H

#include "base/system/progress.h"
#include "optim/outcome.h"
#include "solver/model/model.h"
#include "solver/statistics.h"

enum { TYPED_DIGITS = 15 }; /* what Excel keeps of a typed number */

typedef enum SolveFlag {
    SOLVE_EXPLAIN = 1 << 0,     /* find the conflicting constraints of an infeasible model */
    SOLVE_SENSITIVITY = 1 << 1, /* find each variable's reach, and a linear model's allowances */
    SOLVE_NO_SEARCH = 1 << 2,   /* give up if no exact method succeeds */
    SOLVE_LOCALLY = 1 << 3,     /* seek no proof once there is a local optimum */
    SOLVE_TRY_FRESH = 1 << 4,   /* with trials, judge the answer by others too */
} SolveFlag;

typedef struct Solution Solution;
typedef struct SolveSettings SolveSettings;

/* Solves a model that it knows without reading its formulas. True if it took the model, and then it
 * has filled in the solution or set the error. */
typedef bool (*OwnMethod)(const Model *model, Book *book, const SolveSettings *settings,
                          Monitor *monitor, Solution *solution, GError **error);

/* All zeros is the default. */
struct SolveSettings {
    unsigned flags;          /* SolveFlag bits */
    const char *method;      /* the name of the only one to try; NULL for all that suit the model */
    double seconds;          /* the time limit as given, which scales the work of a search; or 0 */
    const char *export_path; /* where to write the model first; or NULL */
    double gap;              /* a search may end once it is within this share of the bound */
    size_t trials; /* draws of the random functions to solve over; 0 for the one in the cells */
    OwnMethod own_method; /* tried first; or NULL */
};

typedef enum ModelClass {
    CLASS_LINEAR,
    CLASS_QUADRATIC,
    CLASS_PIECEWISE, /* kinks or jumps, rewritten exactly as linear or quadratic */
    CLASS_LEAST_SQUARES,
    CLASS_NONLINEAR,
    CLASS_NONSMOOTH,
    CLASS_UNKNOWN, /* the solve was stopped before the formulas were read */
} ModelClass;

/* How far a number may move before the solution changes its form. NAN if that isn't known. */
typedef struct AllowableRange {
    double increase, decrease;
} AllowableRange;

/* The furthest that a variable can move with the others held, and the objective there. */
typedef struct VariableLimit {
    double value, objective; /* NAN if not known */
} VariableLimit;

typedef struct SolvedVariable {
    Address cell;
    double original, value;
    double low, high;
    Relation kind;            /* RELATION_INTEGER or a later one; 0 if it is continuous */
    double reduced_cost;      /* the objective's change per unit, or NAN */
    double cost;              /* its coefficient in a linear objective, or NAN */
    AllowableRange allowance; /* of that coefficient */
    VariableLimit lowest, highest;
    double runaway; /* if unbounded: how it moves as the objective improves without end */
} SolvedVariable;

/* Where a comparison comes from, if not from one of the model's constraints. */
enum { FROM_TARGET = -1, FROM_NONNEGATIVE = -2, FROM_KIND = -3 };

/* One cell of a constraint, compared with its right side. */
typedef struct Comparison {
    int32_t constraint; /* its place in Model.constraints, or a FROM_ constant */
    Address cell;
    Relation relation;
    Address right_cell; /* a row of -1 if the right side is no reference */
    bool is_bound;      /* the cell is a variable and the right side a constant */
    double left, right;
    double size, tolerance; /* the largest of its sides and terms, and what it may miss by */
    bool binding;
    double shadow_price;      /* the objective's change per unit of the right side, or NAN */
    AllowableRange allowance; /* of the right side */
    bool conflicts;           /* if infeasible: one of a set that can't all hold */
    /* With trials: in which, from 1, or 0 if it is the same in all. A finished solution has the
     * tightest of them, with the sum of their shadow prices. */
    size_t trial;
    size_t fresh_failures;
} Comparison;

/* One run of a method. */
typedef struct MethodAttempt {
    const char *name; /* static text */
    Outcome outcome;  /* as the cells confirmed it */
    double objective; /* NAN without a point */
    double seconds;
} MethodAttempt;

/* How an answer does in trials that it wasn't chosen by. */
typedef struct FreshTrials {
    size_t trials, failures; /* of any constraint */
    SampleMoments objective;
} FreshTrials;

struct Solution {
    Outcome outcome;
    ModelClass class;
    bool has_integers;
    bool constant_objective; /* it doesn't depend on the variables */
    const char *method;      /* static text */
    char *reason;  /* why the model has its class, such as "nonlinear from Plan!D7, ..." */
    char *message; /* why there is no answer; NULL if there is one */
    char *advice;  /* which missing engine might have done better; or NULL */
    char *random;  /* what draws the random numbers that the model uses; NULL if it uses none */
    /* NAN where they are not known. The objective is the cell's, after recalculation. */
    double original_objective, objective, bound, gap, max_violation;
    size_t variable_count;
    SolvedVariable *variables; /* area by area, each row by row, every cell once */
    size_t comparison_count;
    Comparison *comparisons; /* in the constraints' order, then the FROM_ ones */
    size_t attempt_count;
    MethodAttempt *attempts;
    size_t trials; /* if not 0, the objective is the mean over so many */
    FreshTrials fresh;
    double extract_seconds, solve_seconds;
};

void solution_free(Solution *solution);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Solution, solution_free)

/* The word for `class` in results, such as "least_squares". */
const char *model_class_name(ModelClass class);

#endif
