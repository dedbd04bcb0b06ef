/* Random numbers that follow from a stream and a trial, so that any can be had without the rest. */
#ifndef CELLSOLVE_FUNCTIONS_MATH_RANDOM_H
#define CELLSOLVE_FUNCTIONS_MATH_RANDOM_H

#include "graph/graph.h"

/* The finaliser of SplitMix64. */
static inline uint64_t random_scramble(uint64_t bits) {
    bits += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

/* From 0 up to 1. Trial 0 is the ordinary calculation. It has a node if the trial has one. */
Term random_draw(Graph *graph, uint64_t stream, Term trial);

#endif
