/* The lines that pass bounds on two ranges, as (low<=x)*(high>x) asks for. A tree over the ranks of
 * one order says which ranks its lines have in the other, so most branches needn't be visited. */
#include "sheet/query/order.h"

#include <stdlib.h>

enum { LEAF_RANKS = 16, LEAST_GAIN = 4 };

typedef struct Crossing {
    int32_t *ranks;  /* in the second order, by rank in the first; -1 for a line that it lacks */
    RankSpan *reach; /* around those of each branch. The root is 1, and k has 2k and 2k+1 */
} Crossing;

static RankSpan half_of(RankSpan span, size_t side) {
    const int32_t middle = span.low + (span.high - span.low) / 2;
    return side ? (RankSpan){middle, span.high} : (RankSpan){span.low, middle};
}

static bool is_leaf(RankSpan span) {
    return span.high - span.low <= LEAF_RANKS;
}

static RankSpan around(RankSpan a, RankSpan b) {
    return (RankSpan){MIN(a.low, b.low), MAX(a.high, b.high)};
}

static RankSpan span_of_rank(int32_t rank) {
    return (RankSpan){rank, rank + 1};
}

static RankSpan grow_branch(const Crossing *crossing, size_t branch, RankSpan span) {
    RankSpan reach = {INT32_MAX, 0};
    for (int32_t rank = span.low; is_leaf(span) && rank < span.high; rank++) {
        reach = around(reach, span_of_rank(crossing->ranks[rank]));
    }
    for (size_t side = 0; !is_leaf(span) && side < 2; side++) {
        reach = around(reach, grow_branch(crossing, 2 * branch + side, half_of(span, side)));
    }
    return crossing->reach[branch] = reach;
}

static Crossing *crossing_new(Arena *arena, const LineOrder *first, const LineOrder *second) {
    g_autofree int32_t *ranks_after = g_new0(int32_t, (size_t)second->all_lines);
    for (int32_t rank = 0; rank < second->count; rank++) {
        ranks_after[second->lines[rank]] = rank + 1;
    }
    Crossing *crossing = ARENA_NEW(arena, Crossing, 1);
    *crossing = (Crossing){ARENA_NEW(arena, int32_t, first->count),
                           ARENA_NEW(arena, RankSpan, 4 * (first->count / LEAF_RANKS + 1))};
    for (int32_t rank = 0; rank < first->count; rank++) {
        crossing->ranks[rank] = ranks_after[first->lines[rank]] - 1;
    }
    grow_branch(crossing, 1, (RankSpan){0, first->count});
    return crossing;
}

typedef struct CrossingWalk {
    const Crossing *crossing;
    OrderSpans first, second;
    int32_t *lines;
    int32_t count, most;
} CrossingWalk;

static bool meets(const OrderSpans *spans, RankSpan span) {
    for (int32_t i = 0; i < spans->count; i++) {
        if (spans->spans[i].low < span.high && span.low < spans->spans[i].high) {
            return true;
        }
    }
    return false;
}

static void visit(CrossingWalk *walk, size_t branch, RankSpan span) {
    if (walk->count > walk->most || !meets(&walk->first, span) ||
        !meets(&walk->second, walk->crossing->reach[branch])) {
        return;
    }
    for (int32_t rank = span.low; is_leaf(span) && rank < span.high; rank++) {
        if (meets(&walk->second, span_of_rank(walk->crossing->ranks[rank])) &&
            meets(&walk->first, span_of_rank(rank))) {
            walk->lines[walk->count++] = walk->first.order->lines[rank];
        }
    }
    for (size_t side = 0; !is_leaf(span) && side < 2; side++) {
        visit(walk, 2 * branch + side, half_of(span, side));
    }
}

bool orders_cross(const QueryContext *context, OrderSpans first, OrderSpans second, int32_t saved,
                  Places *lines) {
    const QueryOperand operands[] = {operand_of_node(first.order->node),
                                     operand_of_node(second.order->node)};
    QueryNode *holder = node_find(context, (QueryAction){.kind = QUERY_CROSSING}, operands, 2);
    if (!holder->data && node_earns(holder, saved, first.order->count) &&
        node_claim(context, holder, (size_t)first.order->count * 2 * sizeof(int32_t))) {
        holder->data = crossing_new(store_arena(context), first.order, second.order);
    }
    if (!holder->data) {
        return false;
    }
    CrossingWalk walk = {holder->data, first, second, .most = saved / LEAST_GAIN};
    walk.lines = ARENA_NEW(context->host->arena, int32_t, walk.most + LEAF_RANKS);
    visit(&walk, 1, (RankSpan){0, first.order->count});
    if (walk.count > walk.most) {
        return false;
    }
    qsort(walk.lines, (size_t)walk.count, sizeof(int32_t), compare_ranks);
    *lines = (Places){walk.lines, walk.count};
    return true;
}
