#include "optim/svm/blocks.h"

#include <math.h>
#include <string.h>

enum {
    BLOCK_ROWS = 512, /* whose kernel matrix takes 2 MB */
    MOST_STAYING = 192,
    MOST_STEPS = 20 * BLOCK_ROWS,
    BINS = 1024, /* by which rows are ranked */
};
/* The share of its violation that a block may keep. */
static const double BLOCK_SHARE = 0.1;

Blocks blocks_new(const Smo *smo) {
    return (Blocks){.stays = g_new0(bool, smo->svm->rows)};
}

void blocks_clear(Blocks *blocks) {
    if (blocks->block.svm) {
        smo_clear(&blocks->block);
    }
    g_free(blocks->stays);
}

typedef struct Choice {
    size_t *places;
    size_t count;
    bool *taken; /* for each active row */
} Choice;

static void take(Choice *choice, size_t k) {
    choice->taken[k] = true;
    choice->places[choice->count++] = k;
}

/* Takes about the steepest `wanted` of the rows that would gain by moving in a direction. Those
 * that nearly tie are taken evenly, since neighbours in a file are often alike. */
static void take_steepest(const Smo *smo, double direction, size_t wanted, Choice *choice) {
    const double *barriers = direction > 0 ? smo->rise_barriers : smo->fall_barriers;
    const double rise = smo_steepest_rise(smo);
    const double fall = smo_shallowest_fall(smo);
    const double best = direction > 0 ? rise : -fall;
    const double scale = (BINS - 1) / (rise - fall);
    g_autofree uint16_t *bins = g_new(uint16_t, smo->active);
    size_t counts[BINS + 1] = {0};
    for (size_t k = 0; k < smo->active; k++) {
        const double depth = (best - direction * smo->slopes[k] + barriers[k]) * scale;
        bins[k] = (uint16_t)(depth < BINS && !choice->taken[k] ? depth : BINS);
        counts[bins[k]]++;
    }
    size_t last = 0;
    for (; last + 1 < BINS && counts[last] <= wanted; last++) {
        wanted -= counts[last];
    }
    wanted = MIN(wanted, counts[last]);
    for (size_t k = 0, credit = counts[last] - 1; k < smo->active; k++) {
        if (bins[k] < last) {
            take(choice, k);
        } else if (bins[k] == last && (credit += wanted) >= counts[last]) {
            credit -= counts[last];
            take(choice, k);
        }
    }
}

/* Free rows stay for the next block, or else each block would undo much of the last one's work.
 * The newest are preferred. */
static void mark_staying(const Blocks *blocks) {
    const Smo *block = &blocks->block;
    for (size_t k = block->active, count = 0; k-- > 0;) {
        blocks->stays[block->rows[k]] = count < MOST_STAYING && smo_is_free(block, k);
        count += blocks->stays[block->rows[k]];
    }
}

/* Brings the outer rows up to date. It overwrites both arrays. */
static void pass_on(const Smo *block, Smo *smo, size_t *places, double *before) {
    size_t moved = 0;
    for (size_t k = 0; k < block->active; k++) {
        const size_t row = block->rows[k];
        smo->rise_barriers[places[k]] = block->rise_barriers[k];
        smo->fall_barriers[places[k]] = block->fall_barriers[k];
        places[moved] = places[k];
        before[moved] = smo->svm->labels[row] * (before[k] - smo->multipliers[row]);
        moved += before[moved] != 0;
    }
    kernel_cache_add_sums(smo->cache, places, before, moved, smo->slopes);
}

size_t blocks_improve(Blocks *blocks, Smo *smo, double tolerance) {
    Smo *block = &blocks->block;
    if (!block->svm) {
        *block = smo_new_block(smo, BLOCK_ROWS);
    }
    g_autofree bool *taken = g_new0(bool, smo->active);
    size_t places[BLOCK_ROWS] = {0};
    double before[BLOCK_ROWS] = {0};
    Choice choice = {places, 0, taken};
    for (size_t k = 0; k < smo->active; k++) {
        if (blocks->stays[smo->rows[k]]) {
            take(&choice, k);
        }
    }
    memset(blocks->stays, 0, smo->svm->rows * sizeof(bool));
    take_steepest(smo, 1, (BLOCK_ROWS - choice.count) / 2, &choice);
    take_steepest(smo, -1, BLOCK_ROWS - choice.count, &choice);
    smo_load_block(block, smo, places, choice.count);
    for (size_t k = 0; k < choice.count; k++) {
        before[k] = smo->multipliers[block->rows[k]];
    }
    const double enough = fmax(tolerance / 2, BLOCK_SHARE * smo_violation(block));
    size_t steps = 1;
    while (steps < MOST_STEPS && smo_step(block, enough)) {
        steps++;
    }
    mark_staying(blocks);
    pass_on(block, smo, places, before);
    return steps;
}
