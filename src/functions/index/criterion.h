/* A condition on a cell, as COUNTIF takes it: 5, "apple", ">=10", "<>", "a*". */
#ifndef CELLSOLVE_FUNCTIONS_INDEX_CRITERION_H
#define CELLSOLVE_FUNCTIONS_INDEX_CRITERION_H

#include "base/value/host.h"

typedef enum Test {
    TEST_EQUAL,
    TEST_UNEQUAL,
    TEST_BELOW,
    TEST_AT_MOST,
    TEST_ABOVE,
    TEST_AT_LEAST,
} Test;

typedef struct Criterion {
    Test test;
    Value operand; /* blank for "=" and "<>" alone */
    bool pattern;  /* the operand is text with wildcards */
    Conventions conventions;
} Criterion;

/* With `prefix`, text without an operator need only begin a cell, as in DSUM's criteria. */
Criterion criterion_of(Host *host, Value scalar, bool prefix);
bool criterion_matches(const Criterion *criterion, Value cell);

/* Appends bytes that differ for criteria that do. */
void criterion_describe(const Criterion *criterion, GString *out);

/* Whether it takes just the cells that a KeyIndex files under its operand. */
static inline bool criterion_is_key(const Criterion *criterion) {
    return criterion->test == TEST_EQUAL && !criterion->pattern &&
           !criterion_matches(criterion, value_blank());
}

/* Whether it is an inequality on numbers or on texts. */
static inline bool criterion_is_bound(const Criterion *criterion) {
    return criterion->test > TEST_UNEQUAL &&
           (criterion->operand.kind == VALUE_NUMBER || criterion->operand.kind == VALUE_TEXT);
}

static inline bool criterion_is_lower_bound(const Criterion *criterion) {
    return criterion->test == TEST_ABOVE || criterion->test == TEST_AT_LEAST;
}

#endif
