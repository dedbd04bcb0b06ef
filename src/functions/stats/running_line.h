/* The least-squares line of long ranges that grow, shrink or slide, from running sums. */
#ifndef CELLSOLVE_FUNCTIONS_STATS_RUNNING_LINE_H
#define CELLSOLVE_FUNCTIONS_STATS_RUNNING_LINE_H

#include "base/value/host.h"
#include "optim/lsq/linear_fit.h"

typedef struct LineRequest {
    const Value *arguments; /* the ys, and perhaps the xs; without those x is 1, 2, 3, ... */
    int32_t count;
    bool intercept, exponential, statistics;
} LineRequest;

/* Fills a fit, without its residuals, which the caller clears. False unless the arguments are long
 * ranges of one shape, full of numbers, and the sums are sure to keep all of a double's digits. */
bool running_line(Host *host, LineRequest request, LinearFit *fit);

#endif
