/* Folds over the numbers in arguments with a long range, or the pairs of numbers in two, for
 * summaries that are defined by what one item gives and by how two neighbouring summaries join. */
#ifndef CELLSOLVE_FUNCTIONS_MATH_RUNNING_H
#define CELLSOLVE_FUNCTIONS_MATH_RUNNING_H

#include "functions/index/fold.h"

enum { RUNNING_PARTS = 10, BATCH_PARTS = 8 };

typedef struct Running {
    double count;
    ErrorCode error;   /* the first one met; the parts are void then */
    bool error_yields; /* it is in the second range, and so gives way to any in the first */
    double parts[RUNNING_PARTS];
    /* Private: the latest items, which aren't in the above yet. The first part counts them. */
    double batch[BATCH_PARTS];
} Running;

typedef struct RunningRule {
    FoldKind kind; /* RUNNING_KIND */
    /* Sets the parts, which are zeros, for one number, one pair, or else one batch. */
    void (*start)(double *parts, const double *numbers);
    /* Neither is empty, and the caller adds up the counts afterwards. */
    void (*join)(Running *first, const Running *next, double parameter);
    /* Where joining is slow, this takes an item into a short batch, which is all zeros at first and
     * is counted by the caller afterwards. Else NULL. */
    void (*take)(double *batch, const double *numbers);
} RunningRule;

extern const Running RUNNING_EMPTY;
void running_add(const Fold *fold, void *summary, const Area *areas);
void running_merge(const Fold *fold, void *summary, const void *part);
#define RUNNING_KIND                                                                               \
    { FOLD_MEMO, sizeof(Running), &RUNNING_EMPTY, running_add, running_merge }

/* For a rule whose parts are all sums, which its `take` adds to those after the batch's count. */
void running_start_sums(double *parts, const double *batch);
void running_join_sums(Running *first, const Running *next, double parameter);

typedef struct RunningRequest {
    const RunningRule *rule;
    const Value *arguments;
    int32_t count;
    unsigned reading;
    double parameter;
} RunningRequest;

/* These read as numbers_gather and pairs_gather do. False unless fold_takes an argument, or the two
 * together, none depends on a Solver variable, and the parts come out finite. */
bool running_of(Host *host, RunningRequest request, Running *running);
bool running_of_pairs(Host *host, RunningRequest request, Running *running);

static inline Value running_result(const Running *running, double number) {
    return running->error ? value_error(running->error) : value_number(number);
}

#endif
