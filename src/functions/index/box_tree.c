#include "functions/index/box_tree.h"

enum { LEAF_POINTS = 16 };

/* Its first half follows it. */
typedef struct BoxNode {
    int32_t first, end; /* of its points */
    int32_t second;     /* the other half, or 0 in a leaf */
    int32_t count;      /* of its numbers */
    double least, greatest, first_error;
} BoxNode;

struct BoxTree {
    int32_t axes, keys;
    int32_t lowest_digit, width; /* the digits of an ExactSum that the values reach */
    GArray *points, *nodes;
    GArray *bounds; /* for each node and axis, the least and the greatest coordinate */
    GArray *sums;   /* for each node, `width` digits */
};

static double *point_at(const BoxTree *tree, int32_t index) {
    return &g_array_index(tree->points, double,
                          (size_t)index *(size_t)(POINT_COORDINATES + tree->axes));
}

static BoxNode *node_at(const BoxTree *tree, int32_t node) {
    return &g_array_index(tree->nodes, BoxNode, node);
}

static double *bounds_at(const BoxTree *tree, int32_t node, int32_t axis) {
    return &g_array_index(tree->bounds, double,
                          2 * ((size_t)node * (size_t)tree->axes + (size_t)axis));
}

static int64_t *sum_at(const BoxTree *tree, int32_t node) {
    return &g_array_index(tree->sums, int64_t, (size_t)node * (size_t)tree->width);
}

static void swap_points(const BoxTree *tree, int32_t first, int32_t second) {
    double *a = point_at(tree, first);
    double *b = point_at(tree, second);
    for (int32_t i = 0; i < POINT_COORDINATES + tree->axes; i++) {
        const double kept = a[i];
        a[i] = b[i];
        b[i] = kept;
    }
}

/* Moves the points below the limit to the front, without a branch, and returns where they end. */
static int32_t partition(const BoxTree *tree, int32_t axis, int32_t first, int32_t end,
                         double limit) {
    for (int32_t i = first; i < end; i++) {
        const bool below = point_at(tree, i)[POINT_COORDINATES + axis] < limit;
        swap_points(tree, first, i);
        first += below;
    }
    return first;
}

/* Divides points that differ on the axis near their middle, but never between equal ones. */
static int32_t divide(const BoxTree *tree, int32_t axis, int32_t first, int32_t end) {
    const int32_t middle = first + (end - first) / 2;
    const int32_t leeway = (end - first) / 8;
    for (int32_t low = first, high = end;;) {
        const uint32_t draw = key_hash((uint64_t)low << 32 | (uint32_t)high);
        const int32_t sample = low + (int32_t)(draw % (uint32_t)(high - low));
        const double pivot = point_at(tree, sample)[POINT_COORDINATES + axis];
        const int32_t below = partition(tree, axis, low, high, pivot);
        if (abs(below - middle) <= leeway) {
            return below;
        }
        if (middle < below) {
            high = below;
            continue;
        }
        low = partition(tree, axis, below, high, nextafter(pivot, INFINITY));
        if (low > middle) {
            return below > first && (low == end || middle - below < low - middle) ? below : low;
        }
    }
}

static void measure_bounds(const BoxTree *tree, int32_t node) {
    const BoxNode *own = node_at(tree, node);
    for (int32_t axis = 0; axis < tree->axes; axis++) {
        double least = INFINITY;
        double greatest = -INFINITY;
        for (int32_t i = own->first; i < own->end; i++) {
            least = MIN(least, point_at(tree, i)[POINT_COORDINATES + axis]);
            greatest = MAX(greatest, point_at(tree, i)[POINT_COORDINATES + axis]);
        }
        bounds_at(tree, node, axis)[0] = least;
        bounds_at(tree, node, axis)[1] = greatest;
    }
}

/* The keys come first, and then the other axes take turns. -1 if all the points coincide. */
static int32_t dividing_axis(const BoxTree *tree, int32_t node, int32_t depth) {
    for (int32_t i = 0; i < tree->axes; i++) {
        const int32_t axis =
            i < tree->keys ? i : tree->keys + (i + depth) % (tree->axes - tree->keys);
        if (bounds_at(tree, node, axis)[0] < bounds_at(tree, node, axis)[1]) {
            return axis;
        }
    }
    return -1;
}

static void total_leaf(const BoxTree *tree, int32_t node) {
    BoxNode *own = node_at(tree, node);
    BoxTotal total;
    box_total_start(&total, false);
    for (int32_t i = own->first; i < own->end; i++) {
        box_total_add(&total, point_at(tree, i)[POINT_PLACE], point_at(tree, i)[POINT_VALUE]);
    }
    own->count = (int32_t)total.count;
    own->least = total.least;
    own->greatest = total.greatest;
    own->first_error = total.first_error;
    for (int32_t i = 0; i < tree->width; i++) {
        sum_at(tree, node)[i] = total.exact.digits[tree->lowest_digit + i];
    }
}

static void total_halves(const BoxTree *tree, int32_t node) {
    BoxNode *own = node_at(tree, node);
    const BoxNode *first = own + 1;
    const BoxNode *second = node_at(tree, own->second);
    own->count = first->count + second->count;
    own->least = MIN(first->least, second->least);
    own->greatest = MAX(first->greatest, second->greatest);
    own->first_error = MIN(first->first_error, second->first_error);
    for (int32_t i = 0; i < tree->width; i++) {
        sum_at(tree, node)[i] = sum_at(tree, node + 1)[i] + sum_at(tree, own->second)[i];
    }
}

static int32_t add_node(BoxTree *tree, int32_t first, int32_t end, int32_t depth) {
    const int32_t node = (int32_t)tree->nodes->len;
    g_array_append_vals(tree->nodes, &(BoxNode){.first = first, .end = end}, 1);
    g_array_set_size(tree->bounds, tree->nodes->len * 2 * (guint)tree->axes);
    g_array_set_size(tree->sums, tree->nodes->len * (guint)tree->width);
    measure_bounds(tree, node);
    const int32_t axis = end - first > LEAF_POINTS ? dividing_axis(tree, node, depth) : -1;
    if (axis < 0) {
        total_leaf(tree, node);
        return node;
    }
    const int32_t cut = divide(tree, axis, first, end);
    add_node(tree, first, cut, depth + 1);
    const int32_t second = add_node(tree, cut, end, depth + 1);
    node_at(tree, node)->second = second;
    total_halves(tree, node);
    return node;
}

static void measure_digits(BoxTree *tree, int32_t count) {
    int32_t end = 0;
    tree->lowest_digit = EXACT_DIGITS;
    for (int32_t i = 0; i < count; i++) {
        const double value = point_at(tree, i)[POINT_VALUE];
        if (value != 0 && !isnan(value)) {
            const int32_t digit = exact_parts(value).shift / EXACT_DIGIT_BITS;
            tree->lowest_digit = MIN(tree->lowest_digit, digit);
            end = MAX(end, digit + EXACT_DIGITS_OF_NUMBER);
        }
    }
    tree->width = MAX(end - tree->lowest_digit, 0);
}

BoxTree *box_tree_new(GArray *points, int32_t axes, int32_t keys) {
    BoxTree *tree = g_new(BoxTree, 1);
    *tree = (BoxTree){axes,
                      keys,
                      .points = points,
                      .nodes = g_array_new(false, false, sizeof(BoxNode)),
                      .bounds = g_array_new(false, false, sizeof(double)),
                      .sums = g_array_new(false, false, sizeof(int64_t))};
    const int32_t count = (int32_t)points->len / (POINT_COORDINATES + axes);
    measure_digits(tree, count);
    add_node(tree, 0, count, 0);
    return tree;
}

void box_tree_free(BoxTree *tree) {
    if (tree) {
        g_array_unref(tree->points);
        g_array_unref(tree->nodes);
        g_array_unref(tree->bounds);
        g_array_unref(tree->sums);
        g_free(tree);
    }
}

static bool box_holds(const BoxTree *tree, const BoxSide *box, const double *point) {
    bool holds = true;
    for (int32_t axis = 0; axis < tree->axes; axis++) {
        const double at = point[POINT_COORDINATES + axis];
        holds &= ((at >= box[axis].low) & (at <= box[axis].high)) != box[axis].excluded;
    }
    return holds;
}

static void add_whole_node(const BoxTree *tree, int32_t node, BoxTotal *total) {
    const BoxNode *own = node_at(tree, node);
    total->count += own->count;
    total->least = MIN(total->least, own->least);
    total->greatest = MAX(total->greatest, own->greatest);
    total->first_error = MIN(total->first_error, own->first_error);
    total->listing = false;
    for (int32_t i = 0; i < tree->width; i++) {
        total->exact.digits[tree->lowest_digit + i] += sum_at(tree, node)[i];
    }
}

static void total_node(const BoxTree *tree, int32_t node, const BoxSide *box, BoxTotal *total) {
    bool whole = true;
    for (int32_t axis = 0; axis < tree->axes; axis++) {
        const double *bounds = bounds_at(tree, node, axis);
        const bool inside = bounds[0] >= box[axis].low && bounds[1] <= box[axis].high;
        const bool outside = bounds[1] < box[axis].low || bounds[0] > box[axis].high;
        if (box[axis].excluded ? inside : outside) {
            return;
        }
        whole &= box[axis].excluded ? outside : inside;
    }
    const BoxNode *own = node_at(tree, node);
    const bool listed = total->listing && total->count + own->count <= MOST_ADDED_IN_ORDER &&
                        isinf(own->first_error);
    if (whole && !listed) {
        add_whole_node(tree, node, total);
    } else if (!whole && own->second) {
        total_node(tree, node + 1, box, total);
        total_node(tree, own->second, box, total);
    } else {
        for (int32_t i = own->first; i < own->end; i++) {
            const double *point = point_at(tree, i);
            if (whole || box_holds(tree, box, point)) {
                box_total_add(total, point[POINT_PLACE], point[POINT_VALUE]);
            }
        }
    }
}

void box_tree_total(const BoxTree *tree, const BoxSide *box, BoxTotal *total) {
    total_node(tree, 0, box, total);
}

void box_total_start(BoxTotal *total, bool wanted) {
    total->count = 0;
    total->least = total->first_error = INFINITY;
    total->greatest = -INFINITY;
    total->exact = (ExactSum){0};
    total->listing = wanted;
}

void box_total_add(BoxTotal *total, double place, double value) {
    if (isnan(value)) {
        total->first_error = MIN(total->first_error, place);
        return;
    }
    total->listing &= total->count < MOST_ADDED_IN_ORDER;
    if (total->listing) {
        total->listed[total->count] = (PlacedNumber){place, value};
    }
    total->count++;
    total->least = MIN(total->least, value);
    total->greatest = MAX(total->greatest, value);
    exact_add(&total->exact, value);
}

Aggregate box_total_result(BoxTotal *total) {
    Summation summation = {
        {.least = total->least, .greatest = total->greatest, .count = total->count}, total->exact};
    const int64_t listed = total->listing ? total->count : 0;
    for (int64_t i = 1; i < listed; i++) {
        const PlacedNumber item = total->listed[i];
        int64_t rank = i;
        for (; rank > 0 && total->listed[rank - 1].place > item.place; rank--) {
            total->listed[rank] = total->listed[rank - 1];
        }
        total->listed[rank] = item;
    }
    for (int64_t i = 0; i < listed; i++) {
        summation.aggregate.last = total->listed[i].number;
        summation.aggregate.sum += total->listed[i].number;
    }
    return summation_result(&summation);
}
