/* Figures that sum up the results of trials. */
#ifndef CELLSOLVE_SOLVER_STATISTICS_H
#define CELLSOLVE_SOLVER_STATISTICS_H

#include <stddef.h>

/* NAN where there are too few numbers. */
typedef struct SampleMoments {
    size_t count;
    double mean, deviation; /* the second as STDEV.S gives it */
    double standard_error;  /* of the mean */
} SampleMoments;

/* Moves those that aren't NAN to the front, and returns how many they are. */
size_t numbers_drop_errors(double *numbers, size_t count);
SampleMoments numbers_moments(const double *numbers, size_t count);
/* As PERCENTILE.INC, for each share from 0 to 1. It reorders the numbers. */
void numbers_quantiles(double *numbers, size_t count, const double *shares, size_t share_count,
                       double *quantiles);

#endif
