/* Remembers which stretches of rows are calculated, so that a formula that is filled along a row
 * needn't ask each column of its range again. No cell becomes stale without the clock moving. */
#include "sheet/eval/evaluator.h"

enum { PLACES = 1024, FEWEST_COLUMNS = 32 };

struct SettledRows {
    Area area;
    uint64_t until; /* it holds while the book's clock is below this */
};

static uint64_t clock_of(const Evaluator *evaluator) {
    return dependencies_of(evaluator->book)->clock;
}

static SettledRows *place_of(const Evaluator *evaluator, Area area) {
    Workspace *workspace = evaluator->workspace;
    if (!workspace->settled_rows) {
        workspace->settled_rows = g_new0(SettledRows, PLACES);
    }
    const unsigned hash =
        (unsigned)area.top + 331U * (unsigned)area_rows(area) + 397U * (unsigned)area.sheet;
    return &workspace->settled_rows[hash % PLACES];
}

static bool bears_on(const Evaluator *evaluator, const SettledRows *known, Area area) {
    return clock_of(evaluator) < known->until && known->area.sheet == area.sheet &&
           known->area.top == area.top && known->area.bottom == area.bottom &&
           known->area.left <= area.right && known->area.right >= area.left;
}

/* The columns that are still to be asked; there may be none. */
static Area rest_of(const Evaluator *evaluator, const SettledRows *known, Area area) {
    if (!bears_on(evaluator, known, area)) {
        return area;
    }
    if (known->area.left <= area.left) {
        area.left = known->area.right + 1;
    } else if (known->area.right >= area.right) {
        area.right = known->area.left - 1;
    }
    return area;
}

bool evaluator_finds_settled(const Evaluator *evaluator, Area area) {
    const bool shared = evaluation_of(evaluator->book)->shared;
    if (area_columns(area) < FEWEST_COLUMNS) {
        return area_is_settled_for(evaluator->book, area, shared);
    }
    SettledRows *known = place_of(evaluator, area);
    if (!area_is_settled_for(evaluator->book, rest_of(evaluator, known, area), shared)) {
        return false;
    }
    *known = (SettledRows){bears_on(evaluator, known, area) ? area_span(known->area, area) : area,
                           clock_of(evaluator) + 1};
    return true;
}
