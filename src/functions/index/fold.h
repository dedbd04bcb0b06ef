/* Summaries of ranges that grow, shrink or slide, at the cost of the lines that changed. A result
 * follows from the ranges alone, to the last bit, whatever was asked before. */
#ifndef CELLSOLVE_FUNCTIONS_INDEX_FOLD_H
#define CELLSOLVE_FUNCTIONS_INDEX_FOLD_H

#include "base/value/host.h"

enum {
    FOLD_MOST_BYTES = 160,
    FOLD_MOST_RANGES = 4,
    /* A range that is this short is taken in reading order, as Excel takes it. */
    UNCUT_LINES = 256,
};

/* A long single row has columns for lines, and any other range rows. */
static inline bool lines_run_across(Area area) {
    return area_rows(area) == 1 && area_columns(area) > UNCUT_LINES;
}

static inline int32_t area_first_line(Area area, bool across) {
    return across ? area.left : area.top;
}

static inline int32_t area_end_line(Area area, bool across) {
    return (across ? area.right : area.bottom) + 1;
}

static inline Area area_of_lines(Area area, bool across, int32_t first, int32_t end) {
    return across ? (Area){area.sheet, area.top, first, area.bottom, end - 1}
                  : (Area){area.sheet, first, area.left, end - 1, area.right};
}

/* Where memos about the area are filed, whichever lines it has. */
Area area_of_all_lines(Area area, bool across);

typedef struct Fold Fold;

typedef struct FoldKind {
    MemoKind memo; /* FOLD_MEMO; its address tells the kinds apart */
    size_t size;   /* of a summary */
    const void *empty;
    /* Takes in the cells of one area for each range. Its bits mustn't depend on how many lines
     * come at a time. */
    void (*add)(const Fold *fold, void *summary, const Area *areas);
    /* Takes in the summary of the lines that come next. */
    void (*merge)(const Fold *fold, void *summary, const void *part);
} FoldKind;

void fold_memo_clear(void *memo);
#define FOLD_MEMO                                                                                  \
    { sizeof(void *), fold_memo_clear }

struct Fold {
    Host *host;
    const FoldKind *kind;
    const Area *areas; /* calculated, and of one shape */
    int32_t count;
    unsigned reading; /* this and the parameter are for the kind to use */
    double parameter;
};

/* Merges the areas' summary into the given one. Blank lines at their end may be left out. */
void fold_areas(const Fold *fold, void *summary);

/* Gives the fold the arguments' areas, if those are long ranges of one shape that depend on no
 * Solver variable. */
bool fold_takes(Fold *fold, const Value *arguments, int32_t count);

#endif
