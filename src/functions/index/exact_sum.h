/* Sums without rounding, which come to the same bits in any order and so can be kept in parts. */
#ifndef CELLSOLVE_FUNCTIONS_INDEX_EXACT_SUM_H
#define CELLSOLVE_FUNCTIONS_INDEX_EXACT_SUM_H

#include "functions/index/aggregate.h"

#include <string.h>

enum {
    EXACT_DIGIT_BITS = 32,
    EXACT_DIGITS = 68,
    EXACT_DIGITS_OF_NUMBER = 3,
    /* Up to this many numbers are added one by one, as Excel adds them. */
    MOST_ADDED_IN_ORDER = 128,
};

/* A fixed-point number whose lowest digit counts the smallest double. Carries wait until it is
 * rounded, so sums are added digit by digit. All zeros is 0. */
typedef struct ExactSum {
    int64_t digits[EXACT_DIGITS];
} ExactSum;

/* A finite number is its significand, shifted up by so many bits. */
typedef struct ExactParts {
    uint64_t significand;
    int32_t shift;
} ExactParts;

static inline ExactParts exact_parts(double number) {
    const uint64_t leading = (uint64_t)1 << 52;
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    const int32_t exponent = (int32_t)(bits >> 52 & 0x7FF);
    const uint64_t fraction = bits & (leading - 1);
    return exponent ? (ExactParts){fraction | leading, exponent - 1} : (ExactParts){fraction, 0};
}

static inline void exact_add(ExactSum *sum, double number) {
    const ExactParts parts = exact_parts(number);
    const int32_t within = parts.shift % EXACT_DIGIT_BITS;
    const uint64_t upper = parts.significand >> (EXACT_DIGIT_BITS - within);
    const int64_t sign = number < 0 ? -1 : 1;
    int64_t *digits = sum->digits + parts.shift / EXACT_DIGIT_BITS;
    digits[0] += sign * (uint32_t)(parts.significand << within);
    digits[1] += sign * (uint32_t)upper;
    digits[2] += sign * (uint32_t)(upper >> EXACT_DIGIT_BITS);
}

/* The nearest double, which may be infinite. */
double exact_round(const ExactSum *sum);

/* The terms of an array's sum. Zeros don't count, as they are what a condition leaves out. */
typedef struct ArraySum {
    ExactSum exact;
    int64_t terms;
} ArraySum;

static inline void array_sum_add(ArraySum *sum, double term) {
    if (term != 0 && isfinite(term)) {
        exact_add(&sum->exact, term);
        sum->terms++;
    }
}

static inline bool array_sum_is_long(const ArraySum *sum) {
    return sum->terms > MOST_ADDED_IN_ORDER;
}

/* Given the sum in reading order, which stands if the terms are few or it has overflowed. */
static inline double array_sum_result(const ArraySum *sum, double in_order) {
    return array_sum_is_long(sum) && isfinite(in_order) ? exact_round(&sum->exact) : in_order;
}

/* The aggregate of selected numbers. Its sum is Excel's if they are few, and else the exact sum,
 * rounded once. */
typedef struct Summation {
    Aggregate aggregate;
    ExactSum exact;
} Summation;

static inline Summation summation_empty(void) {
    return (Summation){.aggregate = aggregate_empty()};
}

/* Takes numbers and the first error, in reading order. */
static inline void summation_add(Summation *summation, Value item) {
    if (item.kind == VALUE_NUMBER) {
        aggregate_add(&summation->aggregate, item.number);
        exact_add(&summation->exact, item.number);
    } else if (item.kind == VALUE_ERROR && !summation->aggregate.error) {
        summation->aggregate.error = item.error;
    }
}

/* Holds the count, the error, the extremes and the sum, and `last` if that was added last. */
Aggregate summation_result(const Summation *summation);

#endif
