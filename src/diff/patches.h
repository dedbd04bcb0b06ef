/* Rectangles of paired cells that changed in one way. */
#ifndef CELLSOLVE_DIFF_PATCHES_H
#define CELLSOLVE_DIFF_PATCHES_H

#include "diff/pairing.h"

typedef struct Patch {
    const SheetPair *pair;
    Area ranks;           /* its rows and columns, as ranks; the sheet is the newer one */
    uint64_t key;         /* the same for all its cells, such as their old and new formulas */
    size_t moved;         /* how many of the cells changed */
    int32_t row, column;  /* the ranks of the first, or of the result that moved most */
    double share, amount; /* how far that one did */
} Patch;

/* Takes cells a column at a time, from the top down and from left to right. */
typedef struct PatchList {
    GArray *patches;
    Patch run; /* in the present column; its pair is NULL if there is none */
    GArray *reaching,
        *reached; /* indexes of the patches that end in the last column, and in this */
    guint next_reaching;
    int32_t bridged;
    bool lacks_memory;
} PatchList;

/* A patch goes on over up to `bridged` cells that weren't added. */
PatchList patch_list_new(int32_t bridged);
void patch_list_clear(PatchList *list);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PatchList, patch_list_clear)

/* A patch in which nothing `moved` is dropped. */
void patch_list_add(PatchList *list, const Patch *cell);
/* Call it after each column, even an empty one. */
void patch_list_end_column(PatchList *list);

/* Negative if `a` moved further. */
int patch_compare_moves(const Patch *a, const Patch *b);

#endif
