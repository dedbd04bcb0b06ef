/* Pairs of lines that are surely the same, since they share something that no other line has. */
#ifndef CELLSOLVE_DIFF_ANCHORS_H
#define CELLSOLVE_DIFF_ANCHORS_H

#include "diff/tokens.h"

typedef struct LinePair {
    int32_t line[VERSIONS];
} LinePair;

/* The lines of each version from `first` up to `end`. */
typedef struct LineStretch {
    LinePair first, end;
} LineStretch;

static inline int32_t stretch_length(LineStretch stretch, Version version) {
    return stretch.end.line[version] - stretch.first.line[version];
}

/* LinePairs, in order in both versions. A long stretch is only sampled. The caller frees them. */
GArray *anchors_find(const TokenLines lines[VERSIONS], LineStretch stretch);

#endif
