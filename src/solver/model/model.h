/* A Solver model, as Excel keeps it in a sheet's hidden solver_* names. */
#ifndef CELLSOLVE_SOLVER_MODEL_MODEL_H
#define CELLSOLVE_SOLVER_MODEL_MODEL_H

#include "sheet/book.h"

/* These three are numbered as the names number them. */
typedef enum Goal { GOAL_MAX = 1, GOAL_MIN, GOAL_TARGET } Goal;

typedef enum Relation {
    RELATION_AT_MOST = 1,
    RELATION_EQUAL,
    RELATION_AT_LEAST,
    /* On variable cells only, with no right side. */
    RELATION_INTEGER,
    RELATION_BINARY,
    RELATION_ALL_DIFFERENT, /* a permutation of 1 to n */
} Relation;

/* What Excel should use; cellsolve picks its method from the formulas. */
typedef enum Engine { ENGINE_GRG = 1, ENGINE_SIMPLEX, ENGINE_EVOLUTIONARY } Engine;

typedef struct Constraint {
    Area left;
    Relation relation;
    char *right; /* a formula without "=", such as "0" or "Plan!$D$2:$D$9"; NULL for a kind */
} Constraint;

typedef struct Model {
    int32_t sheet; /* whose names hold it */
    bool has_objective;
    Address objective;
    Goal goal;
    double target;
    GArray *variables;   /* Areas, which may overlap */
    GArray *constraints; /* Constraints */
    bool nonnegative;    /* a variable with no lower bound of its own is at least 0 */
    bool ignore_integers;
    Engine engine;
    uint64_t seed;
    bool seed_given;         /* as an option */
    bool overwrite_formulas; /* in variable cells; this is not stored */
} Model;

/* As a fresh Solver dialog: nothing set, non-negative variables, GRG. */
Model *model_new(int32_t sheet);
void model_free(Model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, model_free)

void model_set_objective(Model *model, Address cell, Goal goal);
void model_add_variables(Model *model, Area area);
/* Copies `right`, whose references should be absolute and name their sheet. */
void model_add_constraint(Model *model, Area left, Relation relation, const char *right);
/* Whether any constraint is integer, binary or all-different. */
bool model_has_kinds(const Model *model);
/* "<=", "=", ">=", "integer", "binary" or "alldifferent". */
const char *relation_symbol(Relation relation);

static inline bool relation_is_kind(Relation relation) {
    return relation >= RELATION_INTEGER;
}

static inline const Constraint *model_constraint(const Model *model, size_t index) {
    return &g_array_index(model->constraints, Constraint, index);
}

/* Appends an area as the names hold it: "Plan!$B$2:$B$9". */
void model_append_area(GString *out, const Book *book, Area area);

bool model_is_stored(const Book *book, int32_t sheet);
/* NULL if a name is missing or at fault. */
Model *model_read(Book *book, int32_t sheet, GError **error);
/* Defines every name that Excel writes. Options that someone has set are kept. */
void model_store(const Model *model, Book *book);
/* Defines only the names that choose the engine. */
void model_store_engine(const Model *model, Book *book);
/* Defines only the seed's name, if one was given. */
void model_store_seed(const Model *model, Book *book);
/* Lets the engine run although a variable lacks a bound, if it would insist on them. */
void model_store_open_bounds(const Model *model, Book *book);

#endif
