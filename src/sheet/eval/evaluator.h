/* The one evaluator: it calculates, and records in a graph when there is one. */
#ifndef CELLSOLVE_SHEET_EVAL_EVALUATOR_H
#define CELLSOLVE_SHEET_EVAL_EVALUATOR_H

#include "graph/graph.h"
#include "sheet/dependencies/dependencies.h"
#include "sheet/operators/operators.h"
#include "sheet/query/query.h"

/* What all the evaluations in one book share. */
typedef struct Evaluation {
    Dependencies dependencies; /* first, so that a Book * is an Evaluation * */
    Graph *graph;              /* set while a model is read */
    Term trial;                /* whose random numbers are drawn: see random_draw */
    double now;                /* when the book was made, as a serial number from 1900 */
    bool shared;               /* several threads are evaluating */
    bool without_queries;      /* every array is made, as tests want for comparison */
    /* Areas of the cells that read a value before it was calculated, in this turn of iteration. */
    GArray *early_readers;
    /* Whether the waiting cell has led to the one being evaluated through an optional area. */
    bool (*waits_on_optional)(const Book *book, Address waiting);
} Evaluation;

static inline Evaluation *evaluation_of(const Book *book) {
    return (Evaluation *)book;
}

typedef struct SettledRows SettledRows;

/* What one thread evaluates with. */
typedef struct Workspace {
    GArray *wanted;        /* the Areas that the last evaluation found unsettled */
    GArray *optional;      /* likewise, but it can do without those if they make a cycle */
    GArray *dynamic_areas; /* the Areas that it reached without naming them */
    Arena arena;           /* for its intermediate results */
    GHashTable *memos;
    GHashTable *array_memos; /* see array_memo.c */
    /* What reuse.c keeps, and the book's clock when it began to. */
    GHashTable *kept;
    Arena kept_arena;
    uint64_t kept_at;
    QueryStore *queries;       /* NULL until it is needed */
    SettledRows *settled_rows; /* likewise */
    unsigned shortages;        /* memory_shortages, when all those were last known to be sound */
} Workspace;

/* What a formula guessed while it was evaluated to be compared with its stored result. */
typedef struct Guesses {
    GArray *linked_areas; /* in which it took the cells that aren't cached for blank */
    GPtrArray *functions; /* the keys of those that it took for #NAME? */
    bool others;          /* see Host.guess */
} Guesses;

typedef struct LocalBinding LocalBinding;

typedef struct Evaluator {
    Host host; /* first, so that a Host * is an Evaluator * */
    Book *book;
    Workspace *workspace;
    Address at;
    bool array_formula;
    const Call *call; /* the innermost one that is running */
    const LocalBinding *locals;
    const char *stack_base;
    int32_t depth, calls; /* of lambdas and names */
    uint64_t draws;       /* random numbers so far, but see evaluate_child */
    bool drew;
    /* The first argument of IF or its kin, if it was evaluated before the body asked for it. */
    const Node *tested_node;
    Value tested;
    /* The query whose array was last made, until a lambda returns and may take that along. */
    const ArrayQuery *resolved;
    const Array *resolved_array;
    /* Why the formula can't be calculated; the cause is NULL if it can. Sets host.waiting too, so
     * that nothing more is done. */
    ProblemKind problem;
    const char *cause;
    Guesses *guesses; /* if set, every cell is read as it is stored, and every guess is made */
} Evaluator;

/* host.c */
void evaluator_start(Evaluator *evaluator, Book *book, Area caller, bool array_formula,
                     Workspace *workspace);
/* Gives a blank, for the caller to return. */
Value evaluator_give_up(Evaluator *evaluator, ProblemKind problem, const char *cause,
                        const char *detail);
Value evaluator_unsettled_value(Evaluator *evaluator, Address at, Slot slot);
bool evaluator_ready(Evaluator *evaluator, Area area);
/* As area_is_settled_for, but quick for a wide area that has been met before. */
bool evaluator_finds_settled(const Evaluator *evaluator, Area area);
/* Notes the areas of a reference that the formula doesn't name. */
void evaluator_note_dynamic(Evaluator *evaluator, Value reference);

static inline Value evaluator_value(Evaluator *evaluator, Address at) {
    const Slot slot = book_slot(evaluator->book, at);
    if (!slot.note) {
        return value_blank();
    }
    return slot.note->state == STATE_SETTLED ? *slot.value
                                             : evaluator_unsettled_value(evaluator, at, slot);
}

/* evaluate.c. These leave a reference a reference. See Call.array_mode. */
Value evaluate_formula(Evaluator *evaluator, const Formula *formula);
Value evaluate(Evaluator *evaluator, const Node *node, bool array_mode);
/* This may give a query for an array, and so may those of scopes.c but apply_lambda. */
Value evaluate_deferring(Evaluator *evaluator, const Node *node, bool array_mode);
Value evaluate_lazy_argument(const Call *call, int32_t index);
Value evaluate_function(Evaluator *evaluator, const Call *call);

/* draws.c: HostMethods.random, and evaluate_deferring for a lazy argument. In a trial that gets
 * streams of its own, so that no random number depends on which branches are evaluated. */
Value evaluator_draw(Host *host);
Value evaluate_child(Evaluator *evaluator, const Node *call, int32_t index, bool array_mode);

/* reuse.c: drops the kept values and the queries, or what is out of date. Not during an evaluation.
 */
void reuse_forget(Workspace *workspace);
void reuse_check(Workspace *workspace, uint64_t clock);
/* For a node that repeats. */
Value evaluate_reusing(Evaluator *evaluator, const Node *node, bool array_mode,
                       Value (*evaluate_anew)(Evaluator *, const Node *, bool));

/* memo.c */
GHashTable *memos_new(void);
void *book_memo(const Book *book, GHashTable *memos, const MemoKind *kind, int variant, Area area);

/* array_memo.c. While its holder holds it, a large array may have a memo: see Host.array_memo. */
void array_memo_hold(Workspace *workspace, const Array *array, const void *holder);
void array_memo_release(Workspace *workspace, const Array *array, const void *holder);
void *array_memo(Workspace *workspace, const MemoKind *kind, const Array *array);

static inline void array_hold(Workspace *workspace, Value value, const void *holder) {
    if (value.kind == VALUE_ARRAY) {
        array_memo_hold(workspace, value.array, holder);
    }
}

static inline void array_release(Workspace *workspace, Value value, const void *holder) {
    if (value.kind == VALUE_ARRAY) {
        array_memo_release(workspace, value.array, holder);
    }
}

/* references.c */
Value evaluate_target(Evaluator *evaluator, const Target *target);
Value evaluate_table(Evaluator *evaluator, const TableUse *use);
Value combine_references(Evaluator *evaluator, Operator operation, Value left, Value right);
Value resolve_text(Host *host, const Text *text, bool r1c1);

/* guesses.c */
Value evaluate_foreign(Evaluator *evaluator, const ForeignUse *use);
/* Gives up unless something is cached in this area, which the formula doesn't name. */
void evaluator_reach_linked(Evaluator *evaluator, Area area);
Value evaluate_unknown_function(Evaluator *evaluator, const NameUse *use);
Value evaluator_guess(Host *host, Value guess, const char *wanted);
void book_note_evidence(Book *book, Address at, StoredEvidence evidence);

/* scopes.c */
Value evaluate_name(Evaluator *evaluator, const NameUse *use);
Value evaluate_local(const Evaluator *evaluator, const NameUse *use);
Value evaluate_let(Evaluator *evaluator, const Node *node, bool array_mode);
Value evaluate_lambda(Evaluator *evaluator, const Node *node);
Value evaluate_application(Evaluator *evaluator, const Node *node);
Value apply_lambda(Host *host, Value lambda, const Value *arguments, int32_t count);

/* queries.c: the calls of sheet/query/query.h, for an evaluator. */
QueryContext evaluator_queries(Evaluator *evaluator);
/* Whether queries may serve the evaluator. */
bool evaluator_defers(const Evaluator *evaluator);
/* As value_operand, but a query stays one, and a large range may become one. */
Value evaluator_operand(Evaluator *evaluator, Value value, bool array_mode);
/* Whether the call has a query for an argument, or reads large ranges and nothing that moves. */
bool call_suits_queries(const Evaluator *evaluator, const Call *call);
Value evaluator_make_array(Evaluator *evaluator, Value query);

/* The array for a query; any other value as it is. */
static inline Value evaluator_resolve(Evaluator *evaluator, Value value) {
    return value.kind == VALUE_QUERY ? evaluator_make_array(evaluator, value) : value;
}

#endif
