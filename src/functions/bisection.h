/* MATCH's bisection, which passes over items of other kinds than the key's. In a line that isn't
 * sorted its result depends on each probe, so all who stand in for MATCH share it. */
#ifndef CELLSOLVE_FUNCTIONS_BISECTION_H
#define CELLSOLVE_FUNCTIONS_BISECTION_H

#include "functions/keys.h"

/* Excel steps through a run of equal items; past this many, bisecting on finds the same end. */
enum { LONGEST_STEPPED_RUN = 32 };

typedef struct BisectedLine {
    const void *data;
    int32_t count;
    Value (*item)(const void *data, int32_t position);
    /* The first item of a kind from `position` to `last`, or -1. */
    int32_t (*next_of_kind)(const void *data, ValueKind kind, int32_t position, int32_t last);
} BisectedLine;

/* Moves `position` along a run of the key, and returns whether the run ended. */
static inline bool step_through_run(BisectedLine line, Value key, int32_t *position, int32_t last) {
    for (int steps = 0; steps < LONGEST_STEPPED_RUN; steps++, ++*position) {
        if (*position == last || !value_same_key(line.item(line.data, *position + 1), key)) {
            return true;
        }
    }
    return false;
}

/* The last item that doesn't come after the key, or -1. */
static inline int32_t bisect_ascending(BisectedLine line, Value key) {
    int32_t found = -1;
    int32_t low = 0;
    int32_t high = line.count - 1;
    while (low <= high) {
        const int32_t middle = (low + high) / 2;
        const int32_t probe = line.next_of_kind(line.data, key.kind, middle, high);
        const int order = probe < 0 ? 1 : value_key_order(line.item(line.data, probe), key);
        if (order > 0) {
            high = middle - 1;
            continue;
        }
        found = probe;
        if (order == 0 && step_through_run(line, key, &found, high)) {
            break;
        }
        low = found + 1;
    }
    return found;
}

#endif
