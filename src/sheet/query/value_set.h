/* The values that an element may have, and what operators and functions make of them. */
#ifndef CELLSOLVE_SHEET_QUERY_VALUE_SET_H
#define CELLSOLVE_SHEET_QUERY_VALUE_SET_H

#include "sheet/query/nodes.h"

enum {
    SET_BLANK = 1 << 0,
    SET_FALSE = 1 << 1,
    SET_TRUE = 1 << 2,
    SET_NUMBERS = 1 << 3,
    SET_EMPTY_TEXT = 1 << 4,
    SET_TEXTS = 1 << 5, /* the others */
    SET_NA = 1 << 6,
    SET_OTHER_ERRORS = 1 << 7,
    SET_TRACKED = 1 << 8,  /* depends on a Solver variable, but is a number at every point */
    SET_UNSTEADY = 1 << 9, /* depends on one in any other way */
    SET_ERRORS = SET_NA | SET_OTHER_ERRORS,
    SET_TRUTHS = SET_FALSE | SET_TRUE,
    SET_NO_NUMBERS = SET_BLANK | SET_TRUTHS | SET_EMPTY_TEXT | SET_TEXTS,
};

/* All zeros is the empty set. */
typedef struct ValueSet {
    unsigned kinds;
    double low, high; /* of its numbers; -0 lies below 0 */
} ValueSet;

ValueSet set_of_anything(const Host *host);
ValueSet set_of_value(const Host *host, Value scalar);
/* Of a scalar or an array. */
ValueSet set_of_constant(const Host *host, Value constant);
void set_unite(ValueSet *set, ValueSet other);
/* What a derived node may give, with a set for each operand. */
ValueSet set_of_result(const QueryContext *context, const QueryNode *node,
                       const ValueSet *operands);

/* Whether that says anything when an operand may have many values. */
bool set_follows(const QueryNode *node);

static inline bool set_is_within(ValueSet set, unsigned kinds) {
    return !(set.kinds & ~kinds);
}

/* Whether it has at most one number, counting -0 as 0. */
static inline bool set_has_one_number(ValueSet set) {
    return !(set.kinds & SET_NUMBERS) || set.low == set.high;
}

static inline bool set_has_only_zero(ValueSet set) {
    return !(set.kinds & SET_NUMBERS) || (set.low == 0 && set.high == 0);
}

static inline bool set_holds_number(ValueSet set, double number) {
    return set.kinds & SET_NUMBERS && set.low <= number && number <= set.high;
}

#endif
