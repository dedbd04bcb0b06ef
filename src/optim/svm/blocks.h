/* SMO on a block of the rows at a time. Its steps are cheap, and the other rows' slopes then follow
 * in one product, which needs no stored kernel values. */
#ifndef CELLSOLVE_OPTIM_SVM_BLOCKS_H
#define CELLSOLVE_OPTIM_SVM_BLOCKS_H

#include "optim/svm/smo.h"

typedef struct Blocks {
    Smo block;   /* made when it is first needed */
    bool *stays; /* for each of the SVM's rows, whether the next block has it too */
} Blocks;

Blocks blocks_new(const Smo *smo);
void blocks_clear(Blocks *blocks);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Blocks, blocks_clear)

/* Solves roughly for the active rows that are furthest from optimal. Returns the steps taken. */
size_t blocks_improve(Blocks *blocks, Smo *smo, double tolerance);

#endif
