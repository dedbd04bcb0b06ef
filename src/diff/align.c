/* An alignment has a cost for each cell that differs or lies in a lone line, and GAP_COST for
 * each run of lone lines. Short stretches get the cheapest one, by dynamic programming. Long ones
 * are first cut at their anchors. Rows and columns are aligned in turn. */
#include "diff/align.h"

#include "diff/anchors.h"

enum { GAP_COST = 5 * CONSTANT_COST / 4, DEEPEST_CUT = 8, FEW_LINES = 8, MOST_PAIRS = 1 << 18 };
enum { SPARE_EFFORT = 1 << 22, SMALL_SHARE = 8 };

typedef struct Aligner {
    const TokenLines *lines; /* of each version */
    LineMap map;
    int64_t effort; /* tokens that may yet be compared in stretches of more than FEW_LINES */
} Aligner;

static int64_t pair_cost(const TokenLines lines[VERSIONS], int32_t older, int32_t newer) {
    return token_distance(token_line(&lines[OLDER], older), token_line(&lines[NEWER], newer));
}

/* A shade less than its cells, so that beside an empty line it is the filled one that is lone. */
static int64_t lone_cost(int64_t cost_of_cells) {
    return MAX(cost_of_cells - 1, 0);
}

/* Whether the line `next` carries on a table that ends just before `first`: it has most of the
 * cells of that table's last line, and of the same sorts. */
static bool continues_table(const TokenLines *lines, int32_t first, int32_t next) {
    TokenLine last = token_line(lines, MAX(first - 1, 0));
    TokenLine line = token_line(lines, next);
    const ptrdiff_t cells = line.end - line.first;
    if (first == 0 || cells < 2 || 2 * cells < last.end - last.first) {
        return false;
    }
    for (; line.first < line.end; line.first++) {
        while (last.first < last.end && last.first->position < line.first->position) {
            last.first++;
        }
        if (last.first == last.end || last.first->position != line.first->position ||
            token_is_formula(*last.first) != token_is_formula(*line.first)) {
            return false;
        }
    }
    return true;
}

/* Past the end of the sheet there are empty lines to pair with, so no gap is needed there. */
static bool is_open(const Aligner *aligner, LineStretch stretch) {
    return stretch.end.line[OLDER] == aligner->lines[OLDER].count &&
           stretch.end.line[NEWER] == aligner->lines[NEWER].count;
}

static void pair_in_order(Aligner *aligner, LineStretch stretch) {
    const Version longer =
        stretch_length(stretch, NEWER) > stretch_length(stretch, OLDER) ? NEWER : OLDER;
    const int32_t lone = ABS(stretch_length(stretch, NEWER) - stretch_length(stretch, OLDER));
    if (!is_open(aligner, stretch)) {
        line_map_add_gap(&aligner->map, longer, stretch.end.line[longer] - lone, lone);
    }
}

/* A step takes a lone line of one version, or a pair. */
typedef enum AlignStep { LONE_OLDER = OLDER, LONE_NEWER = NEWER, PAIRED, STEP_KINDS } AlignStep;

/* The least cost from some pair of lines to the stretch's end, if the first step is of each kind.
 */
typedef struct StepCosts {
    int64_t of[STEP_KINDS];
} StepCosts;

static int64_t step_cost(const StepCosts *costs, AlignStep step, AlignStep last) {
    return costs->of[step] + (step == PAIRED || step == last ? 0 : GAP_COST);
}

static AlignStep best_step(const StepCosts *costs, AlignStep last) {
    AlignStep best = PAIRED;
    for (AlignStep step = LONE_OLDER; step < PAIRED; step++) {
        best = step_cost(costs, step, last) < step_cost(costs, best, last) ? step : best;
    }
    return best;
}

static int64_t cost_after(const StepCosts *costs, AlignStep last) {
    return step_cost(costs, best_step(costs, last), last);
}

/* What the lines from one on cost if they are left over at the end of a sheet. */
typedef struct RestCost {
    int64_t cells, gap;
} RestCost;

/* For each line of the stretch, and its end. The caller frees them. */
static RestCost *list_rests(const TokenLines *lines, LineStretch stretch, Version version) {
    RestCost *rests = g_new0(RestCost, (size_t)stretch_length(stretch, version) + 1);
    for (int32_t i = stretch_length(stretch, version); i-- > 0;) {
        const int32_t line = stretch.first.line[version] + i;
        rests[i].cells = rests[i + 1].cells + token_line_cost(token_line(&lines[version], line));
        rests[i].gap = continues_table(&lines[version], line, line) ? GAP_COST : 0;
    }
    return rests;
}

/* `here` is the entry for the lines `at`, in a table with `width` entries for each older line. */
static StepCosts weigh_steps(const Aligner *aligner, LineStretch stretch, LinePair at,
                             const StepCosts *here, size_t width, RestCost *const rests[VERSIONS]) {
    const int64_t never = INT64_MAX / 2;
    const TokenLines *lines = aligner->lines;
    const size_t strides[VERSIONS] = {width, 1};
    StepCosts costs = {{never, never, never}};
    int64_t rest = 0;
    int ended = 0;
    for (Version version = OLDER; version < VERSIONS; version++) {
        const int32_t line = at.line[version];
        const RestCost *from_here = &rests[version][line - stretch.first.line[version]];
        rest += from_here->cells + from_here->gap;
        if (line == stretch.end.line[version]) {
            ended++;
        } else {
            costs.of[version] = lone_cost(from_here[0].cells - from_here[1].cells) +
                                cost_after(here + strides[version], (AlignStep)version);
        }
    }
    if (!ended) {
        costs.of[PAIRED] =
            pair_cost(lines, at.line[OLDER], at.line[NEWER]) + cost_after(here + width + 1, PAIRED);
    } else if (ended == VERSIONS || is_open(aligner, stretch)) {
        costs.of[PAIRED] = rest;
    }
    return costs;
}

static void align_cheapest(Aligner *aligner, LineStretch stretch) {
    const size_t width = (size_t)stretch_length(stretch, NEWER) + 1;
    const size_t size = ((size_t)stretch_length(stretch, OLDER) + 1) * width;
    g_autofree StepCosts *table = g_new0(StepCosts, size);
    g_autofree RestCost *older = list_rests(aligner->lines, stretch, OLDER);
    g_autofree RestCost *newer = list_rests(aligner->lines, stretch, NEWER);
    for (size_t i = size; i-- > 0;) {
        const LinePair at = {{stretch.first.line[OLDER] + (int32_t)(i / width),
                              stretch.first.line[NEWER] + (int32_t)(i % width)}};
        table[i] =
            weigh_steps(aligner, stretch, at, &table[i], width, (RestCost *[]){older, newer});
    }
    const StepCosts *here = table;
    for (AlignStep step = PAIRED;
         stretch_length(stretch, OLDER) && stretch_length(stretch, NEWER);) {
        step = best_step(here, step);
        if (step != PAIRED) {
            line_map_add_gap(&aligner->map, (Version)step, stretch.first.line[step], 1);
        }
        stretch.first.line[OLDER] += step != LONE_NEWER;
        stretch.first.line[NEWER] += step != LONE_OLDER;
        here += (step != LONE_NEWER ? width : 0) + (step != LONE_OLDER);
    }
    pair_in_order(aligner, stretch);
}

/* Whether the cheapest alignment is affordable; if so, its work is counted. */
static bool afford_cheapest(Aligner *aligner, LineStretch stretch) {
    const int64_t older = stretch_length(stretch, OLDER);
    const int64_t newer = stretch_length(stretch, NEWER);
    const int64_t work = older * newer +
                         newer * tokens_between(&aligner->lines[OLDER], stretch.first.line[OLDER],
                                                stretch.end.line[OLDER]) +
                         older * tokens_between(&aligner->lines[NEWER], stretch.first.line[NEWER],
                                                stretch.end.line[NEWER]);
    if (older * newer > MOST_PAIRS || (work > aligner->effort && MIN(older, newer) > FEW_LINES)) {
        return false;
    }
    aligner->effort -= work;
    return true;
}

static LinePair pair_moved(LinePair pair, int32_t by) {
    return (LinePair){{pair.line[OLDER] + by, pair.line[NEWER] + by}};
}

static bool has_pairs(LineStretch stretch) {
    return stretch_length(stretch, OLDER) > 0 && stretch_length(stretch, NEWER) > 0;
}

static LineStretch without_equal_ends(const Aligner *aligner, LineStretch stretch) {
    const bool open = is_open(aligner, stretch);
    while (has_pairs(stretch) &&
           !pair_cost(aligner->lines, stretch.first.line[OLDER], stretch.first.line[NEWER])) {
        stretch.first = pair_moved(stretch.first, 1);
    }
    while (!open && has_pairs(stretch) &&
           !pair_cost(aligner->lines, stretch.end.line[OLDER] - 1, stretch.end.line[NEWER] - 1)) {
        stretch.end = pair_moved(stretch.end, -1);
    }
    return stretch;
}

static void align_stretch(Aligner *aligner, LineStretch stretch, int depth);

/* At DEEPEST_CUT, the lines between the anchors are simply paired. */
static void cut_at_anchors(Aligner *aligner, LineStretch stretch, int depth) {
    g_autoptr(GArray) anchors = anchors_find(aligner->lines, stretch);
    for (guint i = 0; i <= anchors->len; i++) {
        const LineStretch part = {
            stretch.first, i < anchors->len ? g_array_index(anchors, LinePair, i) : stretch.end};
        if (anchors->len && depth < DEEPEST_CUT) {
            align_stretch(aligner, part, depth + 1);
        } else {
            pair_in_order(aligner, part);
        }
        stretch.first = pair_moved(part.end, 1);
    }
}

static void align_stretch(Aligner *aligner, LineStretch stretch, int depth) {
    stretch = without_equal_ends(aligner, stretch);
    if (!has_pairs(stretch)) {
        pair_in_order(aligner, stretch);
    } else if (afford_cheapest(aligner, stretch)) {
        align_cheapest(aligner, stretch);
    } else {
        cut_at_anchors(aligner, stretch, depth);
    }
}

static int64_t cost_of_gaps(const TokenLines lines[VERSIONS], const LineMap *map) {
    int64_t cost = 0;
    for (Version version = OLDER; version < VERSIONS; version++) {
        for (guint i = 0; i < map->gaps[version]->len; i++) {
            const LineGap gap = g_array_index(map->gaps[version], LineGap, i);
            cost += GAP_COST;
            for (int32_t line = gap.first; line < gap.first + gap.count; line++) {
                cost += lone_cost(token_line_cost(token_line(&lines[version], line)));
            }
        }
    }
    return cost;
}

/* It stops counting once the cost is past `enough`. */
static int64_t cost_of_map(const TokenLines lines[VERSIONS], const LineMap *map, int64_t enough) {
    int64_t cost = cost_of_gaps(lines, map);
    for (Version version = OLDER; version < VERSIONS; version++) {
        const int32_t end = line_map_common_end(map, version);
        cost += continues_table(&lines[version], end, end) ? GAP_COST : 0;
    }
    const int32_t pairs = line_map_pair_count(map);
    for (int32_t rank = 0; rank < pairs && cost <= enough; rank++) {
        cost += pair_cost(lines, line_map_line(map, OLDER, rank), line_map_line(map, NEWER, rank));
    }
    return cost;
}

static LineMap unmoved(const TokenLines lines[VERSIONS]) {
    return line_map_new(lines[OLDER].count, lines[NEWER].count);
}

static LineStretch all_of(const TokenLines lines[VERSIONS]) {
    return (LineStretch){.end = {{lines[OLDER].count, lines[NEWER].count}}};
}

/* Both versions of a sheet, and an alignment of them. */
typedef struct SheetAlignment {
    const TokenLines *lines[LINE_KINDS];
    LineMap maps[LINE_KINDS];
    int64_t cost;
} SheetAlignment;

/* Aligns the lines of one kind afresh, taking the other kind as it is. */
static void realign(SheetAlignment *alignment, LineKind kind) {
    const LineMap *crossing = &alignment->maps[!kind];
    TokenLines ranked[VERSIONS] = {0};
    const TokenLines *lines = alignment->lines[kind];
    if (line_map_lone_count(crossing)) {
        ranked[OLDER] = tokens_ranked(&lines[OLDER], crossing, OLDER);
        ranked[NEWER] = tokens_ranked(&lines[NEWER], crossing, NEWER);
        lines = ranked;
    }
    Aligner aligner = {lines, unmoved(lines), SPARE_EFFORT};
    align_stretch(&aligner, all_of(lines), 0);
    const int64_t cost = cost_of_map(lines, &aligner.map, INT64_MAX);
    LineMap still = unmoved(lines);
    const int64_t still_cost =
        line_map_lone_count(&aligner.map) ? cost_of_map(lines, &still, cost) : cost;
    line_map_clear(&alignment->maps[kind]);
    alignment->maps[kind] = cost < still_cost ? aligner.map : still;
    line_map_clear(cost < still_cost ? &still : &aligner.map);
    alignment->cost = MIN(cost, still_cost) + cost_of_gaps(alignment->lines[!kind], crossing);
    tokens_clear(&ranked[OLDER]);
    tokens_clear(&ranked[NEWER]);
}

/* Whether what is left is too little for moving any line of this kind to gain. */
static bool is_settled(const SheetAlignment *alignment, LineKind kind) {
    return !line_map_lone_count(&alignment->maps[kind]) &&
           alignment->cost - cost_of_gaps(alignment->lines[!kind], &alignment->maps[!kind]) <=
               GAP_COST;
}

/* Takes over the map of the columns. */
static SheetAlignment align_from(const TokenLines rows[VERSIONS],
                                 const TokenLines columns[VERSIONS], LineMap column_map) {
    SheetAlignment alignment = {.lines = {rows, columns}, .maps = {unmoved(rows), column_map}};
    realign(&alignment, LINE_ROW);
    if (!is_settled(&alignment, LINE_COLUMN)) {
        const int64_t cost = alignment.cost;
        realign(&alignment, LINE_COLUMN);
        if (alignment.cost != cost) {
            realign(&alignment, LINE_ROW);
        }
    }
    return alignment;
}

/* Other cells past the end of the shorter version were typed into empty lines. */
static void mark_appended(const TokenLines lines[VERSIONS], LineMap *map) {
    for (Version version = OLDER; version < VERSIONS; version++) {
        const int32_t first = line_map_common_end(map, version);
        int32_t end = first;
        while (!line_map_is_lone(map, version, first) &&
               continues_table(&lines[version], first, end)) {
            end++;
        }
        line_map_add_gap(map, version, first, end - first);
    }
}

void align_sheets(const TokenLines rows[VERSIONS], const TokenLines columns[VERSIONS],
                  LineMap maps[LINE_KINDS]) {
    /* Until the rows are aligned, only anchors tell which columns belong together. */
    Aligner guess = {columns, unmoved(columns), 0};
    cut_at_anchors(&guess, all_of(columns), DEEPEST_CUT);
    const bool moves_columns = line_map_lone_count(&guess.map) > 0;
    SheetAlignment best = align_from(rows, columns, guess.map);
    const TokenLine all = {rows[OLDER].tokens,
                           rows[OLDER].tokens + tokens_between(&rows[OLDER], 0, rows[OLDER].count)};
    if (moves_columns && best.cost > token_line_cost(all) / SMALL_SHARE) {
        SheetAlignment other = align_from(rows, columns, unmoved(columns));
        SheetAlignment worse = other.cost <= best.cost ? best : other;
        best = other.cost <= best.cost ? other : best;
        line_map_clear(&worse.maps[LINE_ROW]);
        line_map_clear(&worse.maps[LINE_COLUMN]);
    }
    for (LineKind kind = LINE_ROW; kind < LINE_KINDS; kind++) {
        maps[kind] = best.maps[kind];
        mark_appended(best.lines[kind], &maps[kind]);
    }
}
