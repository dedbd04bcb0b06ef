/* Means and sums of squared deviations, on which variances, correlations and tests are built. */
#ifndef CELLSOLVE_FUNCTIONS_STATS_SPREAD_H
#define CELLSOLVE_FUNCTIONS_STATS_SPREAD_H

#include "functions/numbers.h"

typedef struct SampleSpread {
    double count;
    Term mean, squares; /* opaque if a Solver variable decides which items count */
    ErrorCode error;
} SampleSpread;

typedef struct PairedSpread {
    SampleSpread first, second; /* they share their count and error */
    Term products;              /* of the deviations */
} PairedSpread;

/* Replaces each of the numbers by its deviation from the mean. */
SampleSpread spread_center(Host *host, Numbers *numbers);

/* These read as numbers_gather and pairs_gather do, and remember large ranges. */
SampleSpread spread_of(Host *host, const Value *arguments, int32_t count, unsigned reading);
PairedSpread spread_of_pairs(Host *host, const Value arguments[2]);

/* With the sums of the deviations' third and fourth powers. */
typedef struct HigherSpread {
    SampleSpread spread;
    double cubes, fourths;
} HigherSpread;

/* False unless running_of takes the arguments. */
bool spread_of_long_range(Host *host, const Value *arguments, int32_t count, unsigned reading,
                          HigherSpread *higher);

/* The squares over the count, less `lost` degrees of freedom: 1 for a sample, 0 for a population.
 */
Term spread_variance(Graph *graph, const SampleSpread *spread, double lost);

#endif
