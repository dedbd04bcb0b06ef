#include "solver/statistics.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

size_t numbers_drop_errors(double *numbers, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        numbers[kept] = numbers[i];
        kept += isnan(numbers[i]) == 0;
    }
    return kept;
}

/* Long doubles keep the squares from overflowing. Sums start from the first number, so that equal
 * numbers have just that mean and no spread. */
SampleMoments numbers_moments(const double *numbers, size_t count) {
    if (count < 2) {
        return (SampleMoments){count, count ? numbers[0] : NAN, NAN, NAN};
    }
    long double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += (long double)numbers[i] - numbers[0];
    }
    const long double mean = numbers[0] + sum / count;
    long double squares = 0;
    for (size_t i = 0; i < count; i++) {
        squares += (numbers[i] - mean) * (numbers[i] - mean);
    }
    const double deviation = (double)sqrtl(squares / (count - 1));
    return (SampleMoments){count, (double)mean, deviation, deviation / sqrt((double)count)};
}

/* Moves the numbers below the limit to the front, without a branch to mispredict. */
static size_t partition(double *numbers, size_t first, size_t end, double limit) {
    size_t below = first;
    for (size_t i = first; i < end; i++) {
        const double number = numbers[i];
        numbers[i] = numbers[below];
        numbers[below] = number;
        below += number < limit;
    }
    return below;
}

static double median_of_three(double a, double b, double c) {
    return fmax(fmin(a, b), fmin(fmax(a, b), c));
}

/* Quicksort, but only of the parts that hold one of the rising `places`. Trials come in a random
 * order, so no order of them is a worst case. */
static void sort_places(double *numbers, size_t first, size_t end, const size_t *places,
                        size_t count) {
    while (count && end - first > 1) {
        const double pivot =
            median_of_three(numbers[first], numbers[first + (end - first) / 2], numbers[end - 1]);
        size_t middle = partition(numbers, first, end, pivot);
        const bool is_least = middle == first;
        if (is_least) {
            middle = partition(numbers, first, end, nextafter(pivot, INFINITY));
        }
        size_t before = 0;
        while (before < count && places[before] < middle) {
            before++;
        }
        if (!is_least) {
            sort_places(numbers, first, middle, places, before);
        }
        first = middle;
        places += before;
        count -= before;
    }
}

static int by_place(const void *a, const void *b) {
    const size_t first = *(const size_t *)a;
    const size_t second = *(const size_t *)b;
    return (first > second) - (first < second);
}

void numbers_quantiles(double *numbers, size_t count, const double *shares, size_t share_count,
                       double *quantiles) {
    if (!count) {
        for (size_t k = 0; k < share_count; k++) {
            quantiles[k] = NAN;
        }
        return;
    }
    g_autofree size_t *places = g_new(size_t, 2 * share_count);
    for (size_t k = 0; k < share_count; k++) {
        places[2 * k] = (size_t)(shares[k] * (double)(count - 1));
        places[2 * k + 1] = MIN(places[2 * k] + 1, count - 1);
    }
    qsort(places, 2 * share_count, sizeof *places, by_place);
    sort_places(numbers, 0, count, places, 2 * share_count);
    for (size_t k = 0; k < share_count; k++) {
        const double place = shares[k] * (double)(count - 1);
        const long double low = numbers[(size_t)place];
        const long double high = numbers[MIN((size_t)place + 1, count - 1)];
        quantiles[k] = (double)(low + (place - floor(place)) * (high - low));
    }
}
