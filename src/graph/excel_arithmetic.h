/* Where Excel's arithmetic differs from C's, for the evaluator and the graph alike. */
#ifndef CELLSOLVE_GRAPH_EXCEL_ARITHMETIC_H
#define CELLSOLVE_GRAPH_EXCEL_ARITHMETIC_H

#include "base/value/value.h"

#include <math.h>

/* As pow, but a negative number has odd roots, such as (-8)^(1/3). */
static inline double real_power(double base, double exponent) {
    if (base < 0 && exponent != trunc(exponent)) {
        const bool odd_root = fabs(fmod(number_round15(1 / exponent), 2)) == 1;
        return odd_root ? -pow(-base, exponent) : NAN;
    }
    return exponent == 2 ? base * base : pow(base, exponent);
}

/* Rounding to 15 digits moves a number by less than this share of it. */
static const double FIFTEENTH_DIGIT = 1e-14;
/* A sum that is more than this share of an operand is never taken for 0. */
static const double CANCELLING_SHARE = 0x1p-49;

/* A sum, or 0 if it is less than eight units in the last place of the operand. */
static inline double cancelled_to_zero(double sum, double operand) {
    if (fabs(sum) > CANCELLING_SHARE * fabs(operand)) {
        return sum;
    }
    return fabs(sum) < 8 * (nextafter(fabs(operand), INFINITY) - fabs(operand)) ? 0 : sum;
}

typedef enum Rounding {
    ROUND_NEAREST, /* halves go away from zero */
    ROUND_OUTWARDS,
    ROUND_INWARDS,
    ROUND_CEILING,
    ROUND_FLOOR,
} Rounding;

/* From here on, all of a number's 15 digits stand before the point. */
static const double ALL_WHOLE = 1e15;

/* On the number's first 15 digits. */
double round_to_whole(double number, Rounding rounding);

#endif
