#include "functions/index/selection_trees.h"

#include "base/system/memory.h"
#include "functions/index/box_tree.h"

#include <float.h>

enum {
    VISITS_PER_POINT = 8, /* about what building a tree costs */
    SHORTEST_BLOCK = 32,
    BLOCK_RATIO = 4,
    MOST_EXCLUDED_LINES = 32,
    BYTES_PER_POINT = 160,
    /* All is forgotten once the trees hold this many points, and three times the range's. */
    MOST_POINTS = 1 << 20,
    POINTS_PER_ENTRY = 4, /* what an entry in a table counts as */
    MOST_POINTS_IN_TREE = 1 << 24,
};

typedef enum ConditionRole {
    ROLE_KEY,
    ROLE_OTHER_KEYS,
    ROLE_NUMBER_BOUND,
    ROLE_TEXT_BOUND,
    ROLE_FILTER, /* it has no axis, so a tree holds only the cells that pass */
    ROLE_EXCLUDED_LINES,
} ConditionRole;

/* The cells from one line to another: rows, or else the columns of a single row. */
typedef struct TreeBlock {
    int64_t lines; /* the first and the end in one, as its key */
    int64_t spent;
    BoxTree *tree;
    GArray *texts[MOST_AXES]; /* for an axis of texts, their PlacedKeys in order */
} TreeBlock;

/* The selections that differ only in their lines and in the operands that have an axis. */
typedef struct TreeFamily {
    GHashTable *blocks;
    int64_t spent_moving; /* on ranges that were new */
    /* For each role of keys, their coordinates; NULL until there is one. Unlike "=23", "<>23" tells
     * the text "23" from the number. */
    KeyIndex *keys[ROLE_OTHER_KEYS + 1];
} TreeFamily;

struct SelectionTrees {
    GHashTable *families;
    int64_t points;
};

/* One selection, as it is put to the trees. */
typedef struct TreeQuery {
    SelectionTrees *trees;
    TreeFamily *family;
    const Selection *selection;
    bool across;
    int32_t first, end; /* the lines of the first range, as far as any range is filled */
    int32_t width;      /* the cells in a line */
    int32_t axes, keys;
    ConditionRole *roles;            /* for each condition */
    int32_t *axis_of;                /* likewise, if it has one */
    int32_t condition_on[MOST_AXES]; /* the first on each axis */
    BoxTotal total;
} TreeQuery;

static void block_free(gpointer data) {
    TreeBlock *block = data;
    box_tree_free(block->tree);
    for (size_t i = 0; i < MOST_AXES; i++) {
        g_clear_pointer(&block->texts[i], g_array_unref);
    }
    g_free(block);
}

static void family_free(gpointer data) {
    TreeFamily *family = data;
    g_hash_table_unref(family->blocks);
    key_index_free(family->keys[ROLE_KEY]);
    key_index_free(family->keys[ROLE_OTHER_KEYS]);
    g_free(family);
}

static guint block_hash(gconstpointer lines) {
    return key_hash(*(const uint64_t *)lines);
}

SelectionTrees *selection_trees_new(void) {
    SelectionTrees *trees = g_new0(SelectionTrees, 1);
    trees->families = descriptions_new(family_free);
    return trees;
}

void selection_trees_free(SelectionTrees *trees) {
    g_hash_table_unref(trees->families);
    g_free(trees);
}

static ConditionRole role_of(const Criterion *criterion) {
    if (criterion_is_bound(criterion)) {
        return criterion->operand.kind == VALUE_NUMBER ? ROLE_NUMBER_BOUND : ROLE_TEXT_BOUND;
    }
    if (criterion_is_key(criterion)) {
        return ROLE_KEY;
    }
    return criterion->test == TEST_UNEQUAL && !criterion->pattern &&
                   criterion->operand.kind != VALUE_BLANK
               ? ROLE_OTHER_KEYS
               : ROLE_FILTER;
}

/* Bounds on one range share an axis. */
static void give_axis(TreeQuery *query, int32_t index) {
    const Condition *conditions = query->selection->conditions;
    int32_t axis = 0;
    while (axis < query->axes &&
           !(query->roles[query->condition_on[axis]] == query->roles[index] &&
             condition_bounds_as(&conditions[index], &conditions[query->condition_on[axis]]))) {
        axis++;
    }
    if (axis == MOST_AXES) {
        query->roles[index] = ROLE_FILTER;
    } else if (axis == query->axes) {
        query->condition_on[query->axes++] = index;
    }
    query->axis_of[index] = axis;
}

static void lay_out_axes(TreeQuery *query, const Condition *excluding) {
    const Selection *selection = query->selection;
    query->roles = ARENA_NEW(selection->host->arena, ConditionRole, selection->count);
    query->axis_of = ARENA_NEW(selection->host->arena, int32_t, selection->count);
    query->axes = 0;
    for (int32_t i = 0; i < selection->count; i++) {
        const Condition *condition = &selection->conditions[i];
        query->roles[i] =
            condition == excluding ? ROLE_EXCLUDED_LINES : role_of(&condition->criterion);
        if (query->roles[i] == ROLE_KEY) {
            give_axis(query, i);
        }
    }
    query->keys = query->axes;
    for (int32_t i = 0; i < selection->count; i++) {
        if (query->roles[i] != ROLE_KEY && query->roles[i] < ROLE_FILTER) {
            give_axis(query, i);
        }
    }
}

static int32_t first_line(const TreeQuery *query, const Grid *grid) {
    return query->across ? grid->area.left : grid->area.top;
}

static void measure_lines(TreeQuery *query) {
    const Selection *selection = query->selection;
    const Grid *grid = &selection->conditions[0].grid;
    query->across = range_runs_across(grid->area);
    query->first = first_line(query, grid);
    query->end = query->first + (query->across ? grid->columns : selection_used_rows(selection));
    query->width = query->across ? 1 : grid->columns;
}

static TreeFamily *family_of(const TreeQuery *query) {
    const Selection *selection = query->selection;
    GString *description = g_string_new(NULL);
    for (int32_t i = 0; i < selection_range_count(selection); i++) {
        const bool is_values = i == selection->count;
        const int32_t facts[] = {first_line(query, selection_range(selection, i)) - query->first,
                                 is_values ? -1 : (int32_t)query->roles[i]};
        g_string_append_len(description, (const char *)facts, sizeof facts);
        if (!is_values && query->roles[i] == ROLE_FILTER) {
            criterion_describe(&selection->conditions[i].criterion, description);
        }
    }
    TreeFamily *family = g_hash_table_lookup(query->trees->families, description);
    if (family) {
        g_string_free(description, true);
        return family;
    }
    family = g_new0(TreeFamily, 1);
    family->blocks = g_hash_table_new_full(block_hash, g_int64_equal, NULL, block_free);
    g_hash_table_insert(query->trees->families, description, family);
    query->trees->points += 2 * POINTS_PER_ENTRY;
    return family;
}

static int64_t lines_key(int32_t first, int32_t end) {
    return (int64_t)first << 32 | end;
}

static TreeBlock *block_find(const TreeQuery *query, int32_t first, int32_t end) {
    return g_hash_table_lookup(query->family->blocks, &(int64_t){lines_key(first, end)});
}

static TreeBlock *block_of(const TreeQuery *query, int32_t first, int32_t end) {
    TreeBlock *block = block_find(query, first, end);
    if (!block) {
        block = g_new0(TreeBlock, 1);
        block->lines = lines_key(first, end);
        g_hash_table_insert(query->family->blocks, &block->lines, block);
        query->trees->points += POINTS_PER_ENTRY;
    }
    return block;
}

/* Places count from the sheet's edge, so that they are the same for all ranges. */
static Value cell_at(const TreeQuery *query, const Grid *grid, int64_t place) {
    return grid_item(grid, place - (int64_t)query->first * query->width);
}

/* False if the value is neither a number nor an error. */
static bool read_value(const TreeQuery *query, int64_t place, double *value) {
    const Grid *values = query->selection->values;
    const Value cell = values ? cell_at(query, values, place) : value_number(0);
    *value = cell.kind == VALUE_NUMBER ? cell.number : NAN;
    return cell.kind == VALUE_NUMBER || cell.kind == VALUE_ERROR;
}

/* -1 if the key is in no tree. */
static double key_coordinate(const TreeFamily *family, ConditionRole role, Value key) {
    const Places found = family->keys[role] ? key_index_find(family->keys[role], key) : (Places){0};
    return found.count ? found.at[0] : -1;
}

static double number_key(const TreeQuery *query, ConditionRole role, Value key) {
    KeyIndex **keys = &query->family->keys[role];
    if (!*keys) {
        *keys = role == ROLE_KEY ? key_index_new(query->selection->host->conventions)
                                 : key_index_new_strict();
    }
    return key_index_number(*keys, key);
}

/* Whether some selection of the family could take the place. */
static bool can_be_selected(const TreeQuery *query, int64_t place) {
    for (int32_t i = 0; i < query->selection->count; i++) {
        const Condition *condition = &query->selection->conditions[i];
        const ConditionRole role = query->roles[i];
        const Value cell = cell_at(query, &condition->grid, place);
        const bool is_bound = role == ROLE_NUMBER_BOUND || role == ROLE_TEXT_BOUND;
        if ((is_bound && cell.kind != condition->criterion.operand.kind) ||
            (role == ROLE_KEY && cell.kind == VALUE_BLANK) ||
            (role == ROLE_FILTER && !criterion_matches(&condition->criterion, cell))) {
            return false;
        }
    }
    return true;
}

static void add_point(const TreeQuery *query, int64_t place, GArray *points) {
    double point[POINT_COORDINATES + MOST_AXES] = {[POINT_PLACE] = (double)place};
    if (!read_value(query, place, &point[POINT_VALUE]) || !can_be_selected(query, place)) {
        return;
    }
    for (int32_t axis = 0; axis < query->axes; axis++) {
        const int32_t index = query->condition_on[axis];
        const Value cell = cell_at(query, &query->selection->conditions[index].grid, place);
        if (query->roles[index] == ROLE_NUMBER_BOUND) {
            point[POINT_COORDINATES + axis] = cell.number;
        } else if (query->roles[index] != ROLE_TEXT_BOUND) {
            point[POINT_COORDINATES + axis] = number_key(query, query->roles[index], cell);
        }
    }
    g_array_append_vals(points, point, (guint)(POINT_COORDINATES + query->axes));
}

/* A text's coordinate is its rank in the block. */
static GArray *rank_texts(const TreeQuery *query, int32_t axis, GArray *points) {
    const Grid *grid = &query->selection->conditions[query->condition_on[axis]].grid;
    const int32_t size = POINT_COORDINATES + query->axes;
    GArray *texts = g_array_new(false, false, sizeof(PlacedKey));
    for (int32_t start = 0; start < (int32_t)points->len; start += size) {
        const double place = g_array_index(points, double, start + POINT_PLACE);
        g_array_append_vals(texts, &(PlacedKey){cell_at(query, grid, (int64_t)place), start}, 1);
    }
    g_array_sort(texts, placed_keys_compare);
    for (guint rank = 0; rank < texts->len; rank++) {
        const int32_t start = g_array_index(texts, PlacedKey, rank).place;
        g_array_index(points, double, start + POINT_COORDINATES + axis) = rank;
    }
    return texts;
}

/* Returns false if there isn't room. */
static bool build_tree(const TreeQuery *query, TreeBlock *block, int32_t first, int32_t end) {
    const int64_t cells = (int64_t)(end - first) * query->width;
    if (cells > MOST_POINTS_IN_TREE || !memory_claim((size_t)cells * BYTES_PER_POINT)) {
        return false;
    }
    GArray *points = g_array_new(false, false, sizeof(double));
    for (int64_t i = 0; i < cells; i++) {
        add_point(query, (int64_t)first * query->width + i, points);
    }
    for (int32_t axis = 0; axis < query->axes; axis++) {
        if (query->roles[query->condition_on[axis]] == ROLE_TEXT_BOUND) {
            block->texts[axis] = rank_texts(query, axis, points);
        }
    }
    query->trees->points += points->len / (guint)(POINT_COORDINATES + query->axes);
    block->tree = box_tree_new(points, query->axes, query->keys);
    return true;
}

/* The coordinate that a bound just admits. */
static double bound_coordinate(const Criterion *bound, const GArray *texts) {
    const bool is_lower = criterion_is_lower_bound(bound);
    const bool is_strict = bound->test == TEST_ABOVE || bound->test == TEST_BELOW;
    if (!texts) {
        const double limit = bound->operand.number;
        return is_strict ? nextafter(limit, is_lower ? INFINITY : -INFINITY) : limit;
    }
    const SortedKeys sorted = {(const PlacedKey *)(void *)texts->data,
                               .sorted = (int32_t)texts->len};
    return sorted_keys_below(&sorted, bound->operand, is_lower == is_strict) - !is_lower;
}

static void total_tree(TreeQuery *query, const TreeBlock *block) {
    BoxSide box[MOST_AXES];
    for (int32_t axis = 0; axis < query->axes; axis++) {
        box[axis] = (BoxSide){-DBL_MAX, DBL_MAX, false};
    }
    for (int32_t i = 0; i < query->selection->count; i++) {
        const Criterion *criterion = &query->selection->conditions[i].criterion;
        const ConditionRole role = query->roles[i];
        if (role >= ROLE_FILTER) {
            continue;
        }
        BoxSide *side = &box[query->axis_of[i]];
        if (role == ROLE_KEY || role == ROLE_OTHER_KEYS) {
            const double key = key_coordinate(query->family, role, criterion->operand);
            *side = (BoxSide){key, key, role == ROLE_OTHER_KEYS};
            continue;
        }
        const double limit = bound_coordinate(criterion, block->texts[query->axis_of[i]]);
        if (criterion_is_lower_bound(criterion)) {
            side->low = MAX(side->low, limit);
        } else {
            side->high = MIN(side->high, limit);
        }
    }
    box_tree_total(block->tree, box, &query->total);
}

static void total_cells(TreeQuery *query, int32_t first, int32_t end) {
    for (int64_t place = (int64_t)first * query->width; place < (int64_t)end * query->width;
         place++) {
        double value = 0;
        if (selection_takes(query->selection, place - (int64_t)query->first * query->width) &&
            read_value(query, place, &value)) {
            box_total_add(&query->total, (double)place, value);
        }
    }
}

static void total_block(TreeQuery *query, int32_t first, int32_t end) {
    TreeBlock *block = block_of(query, first, end);
    if (block->tree || build_tree(query, block, first, end)) {
        total_tree(query, block);
    } else {
        total_cells(query, first, end);
    }
}

/* Takes the longest blocks that fit, and reads the few cells at either end. */
static void total_blocks(TreeQuery *query, int32_t first, int32_t end) {
    while (first < end) {
        int32_t length = SHORTEST_BLOCK;
        if (first % length != 0 || end - first < length) {
            length = MIN(end - first, length - first % length);
            total_cells(query, first, first + length);
        } else {
            while (first % (length * BLOCK_RATIO) == 0 && end - first >= length * BLOCK_RATIO) {
                length *= BLOCK_RATIO;
            }
            total_block(query, first, first + length);
        }
        first += length;
    }
}

/* Returns false if no tree pays yet. */
static bool total_lines(TreeQuery *query, const ExcludedLines *excluded, int64_t cost) {
    TreeFamily *family = query->family;
    const int64_t price = VISITS_PER_POINT * (int64_t)(query->end - query->first) * query->width;
    TreeBlock *whole = excluded->condition ? NULL : block_find(query, query->first, query->end);
    if (whole && whole->spent >= price) {
        total_block(query, query->first, query->end);
        return true;
    }
    if (family->spent_moving >= price) {
        int32_t first = query->first;
        for (int32_t i = 0; i < excluded->lines.count; i++) {
            total_blocks(query, first, query->first + excluded->lines.at[i]);
            first = query->first + excluded->lines.at[i] + 1;
        }
        total_blocks(query, first, query->end);
        return true;
    }
    family->spent_moving += whole ? 0 : cost;
    block_of(query, query->first, query->end)->spent += cost;
    return false;
}

bool selection_trees_total(SelectionTrees *trees, const Selection *selection,
                           const ExcludedLines *excluded, int64_t cost, bool extremes,
                           Aggregate *aggregate) {
    TreeQuery query; /* not cleared, for its size */
    query.trees = trees;
    query.selection = selection;
    measure_lines(&query);
    const int64_t cells = (int64_t)(query.end - query.first) * query.width;
    if (trees->points > MAX(MOST_POINTS, 3 * cells)) {
        g_hash_table_remove_all(trees->families);
        trees->points = 0;
    }
    lay_out_axes(&query, excluded->condition);
    query.family = family_of(&query);
    box_total_start(&query.total, selection->values && !extremes);
    if (!total_lines(&query, excluded, cost)) {
        return false;
    }
    const int64_t blanks = grid_size(&selection->conditions[0].grid) - cells;
    if (!selection->values && blanks > 0 && selection_takes(selection, cells)) {
        query.total.count += blanks;
    }
    *aggregate = box_total_result(&query.total);
    if (isfinite(query.total.first_error)) {
        aggregate->error =
            cell_at(&query, selection->values, (int64_t)query.total.first_error).error;
    }
    return true;
}

ExcludedLines selection_excluded_lines(const Selection *selection) {
    for (int32_t i = 0; i < selection->count; i++) {
        const Condition *condition = &selection->conditions[i];
        const Grid *grid = &condition->grid;
        if (condition->criterion.test != TEST_UNEQUAL || !condition->criterion.pattern ||
            grid->is_lazy || MIN(grid->rows, grid->columns) > 1) {
            continue;
        }
        const RangeIndex index = range_index(selection->host, grid->area);
        const Places like = range_index_like(index, condition->criterion.operand.text);
        if (!like.at || like.count > MOST_EXCLUDED_LINES) {
            continue;
        }
        int32_t *lines = ARENA_NEW(selection->host->arena, int32_t, like.count);
        int32_t count = 0;
        for (int32_t k = 0; k < like.count; k++) {
            lines[count] = like.at[k] - index.first;
            count += !criterion_matches(&condition->criterion, grid_item(grid, lines[count]));
        }
        return (ExcludedLines){condition, {lines, count}};
    }
    return (ExcludedLines){0};
}
