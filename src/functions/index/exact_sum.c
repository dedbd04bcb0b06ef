#include "functions/index/exact_sum.h"

enum { LEAST_EXPONENT = -1074 };

/* Writes the digits of the sum times the sign, after carrying. False if that is negative. */
static bool carry_digits(const ExactSum *sum, int64_t sign, uint32_t *digits) {
    int64_t carry = 0;
    for (size_t i = 0; i < EXACT_DIGITS; i++) {
        carry += sign * sum->digits[i];
        digits[i] = (uint32_t)carry;
        carry = (carry - digits[i]) / ((int64_t)1 << EXACT_DIGIT_BITS);
    }
    return carry == 0;
}

double exact_round(const ExactSum *sum) {
    enum { PADDING = 2 }; /* zeros below the lowest digit */
    uint32_t digits[PADDING + EXACT_DIGITS] = {0};
    const bool negative = !carry_digits(sum, 1, digits + PADDING);
    if (negative) {
        carry_digits(sum, -1, digits + PADDING);
    }
    int32_t top = PADDING + EXACT_DIGITS - 1;
    while (top >= PADDING && digits[top] == 0) {
        top--;
    }
    if (top < PADDING) {
        return 0;
    }
    /* The leading 64 bits, of which the last says whether any are set below. */
    const int zeros = __builtin_clz(digits[top]);
    const uint64_t third = (uint64_t)digits[top - 2] << zeros;
    uint64_t leading = ((uint64_t)digits[top] << EXACT_DIGIT_BITS | digits[top - 1]) << zeros |
                       third >> EXACT_DIGIT_BITS | ((uint32_t)third != 0);
    for (int32_t i = PADDING; i < top - 2; i++) {
        leading |= digits[i] != 0;
    }
    const double size =
        ldexp((double)leading, (top - 1 - PADDING) * EXACT_DIGIT_BITS - zeros + LEAST_EXPONENT);
    return negative ? -size : size;
}

Aggregate summation_result(const Summation *summation) {
    const Aggregate *all = &summation->aggregate;
    const bool in_order = all->count <= MOST_ADDED_IN_ORDER;
    /* Adding 0 makes the two zeros one, whichever came first. */
    return (Aggregate){.sum = in_order ? all->sum : exact_round(&summation->exact),
                       .last = in_order ? all->last : 0,
                       .least = all->least + 0.0,
                       .greatest = all->greatest + 0.0,
                       .count = all->count,
                       .error = all->error};
}
