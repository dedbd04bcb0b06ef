#include "graph/excel_arithmetic.h"

static double round_magnitude(double magnitude, Rounding rounding) {
    double whole = (double)(int64_t)magnitude;
    double fraction = magnitude - whole;
    double doubt = rounding == ROUND_NEAREST ? fabs(fraction - 0.5) : MIN(fraction, 1 - fraction);
    if (doubt > 0 && doubt < magnitude * FIFTEENTH_DIGIT) {
        fraction = number_round15(magnitude) - whole;
    }
    if (rounding == ROUND_NEAREST) {
        return whole + (fraction >= 0.5);
    }
    return whole + (rounding == ROUND_OUTWARDS ? fraction > 0 : fraction >= 1);
}

double round_to_whole(double number, Rounding rounding) {
    if (!(fabs(number) < ALL_WHOLE)) {
        return rounding == ROUND_FLOOR ? floor(number) : trunc(number);
    }
    if (rounding == ROUND_CEILING || rounding == ROUND_FLOOR) {
        rounding = (rounding == ROUND_CEILING) == (number > 0) ? ROUND_OUTWARDS : ROUND_INWARDS;
    }
    double rounded = round_magnitude(fabs(number), rounding);
    return number < 0 ? 0 - rounded : rounded;
}
