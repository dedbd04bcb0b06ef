#include "sheet/query/order.h"

#include "base/system/lower_bound.h"
#include "functions/keys.h"

#include <stdlib.h>
#include <string.h>

enum { LEAF_RANKS = 16, WORD_BITS = 64 };
/* Far below 2^53, so that a sum of 1 isn't taken for what rounding has left of a larger one. */
static const double LARGEST_EXACT_SUM = 0x1p45;

static int compare_placed(const void *left, const void *right) {
    const PlacedKey *a = left;
    const PlacedKey *b = right;
    const int order = value_key_order(a->value, b->value);
    return order ? order : a->place - b->place;
}

static LineOrder *order_new(Arena *arena, const Value *values, int32_t lines, bool textual) {
    g_autofree PlacedKey *items = g_new(PlacedKey, (size_t)lines);
    const Value blank = textual ? value_text(text_empty()) : value_number(0);
    int32_t count = 0;
    for (int32_t line = 0; line < lines; line++) {
        if (values[line].kind != VALUE_ERROR) {
            items[count++] = (PlacedKey){value_is_empty(values[line]) ? blank : values[line], line};
        }
    }
    qsort(items, (size_t)count, sizeof *items, compare_placed);
    LineOrder *order = arena_take(arena, sizeof *order + (size_t)count * sizeof(int32_t));
    *order = (LineOrder){.count = count, .all_lines = lines};
    for (int32_t rank = 0; rank < count; rank++) {
        order->lines[rank] = items[rank].place;
    }
    return order;
}

const LineOrder *order_of_node(const QueryContext *context, QueryNode *node, int32_t lines,
                               bool textual, int32_t saved) {
    const QueryOperand operand = {.query = {node, lines, lines}};
    QueryNode *holder =
        node_find(context, (QueryAction){.kind = QUERY_ORDER, .variant = textual}, &operand, 1);
    if (!holder->data && node_earns(holder, saved, 2 * (int64_t)lines) &&
        node_claim(context, holder, (size_t)lines * sizeof(PlacedKey))) {
        holder->data = order_new(store_arena(context), node->elements->values, lines, textual);
    }
    LineOrder *order = holder->data;
    if (order) {
        order->node = holder;
        order->values = node->elements->values; /* which move as they grow */
    }
    return order;
}

int32_t order_rank(const LineOrder *order, Value key, bool inclusive) {
    size_t rank = 0;
    LOWER_BOUND(rank, order->count, i,
                value_compare(order->values[order->lines[i]], key) < inclusive);
    return (int32_t)rank;
}

Places order_lines(Arena *arena, const LineOrder *order, const RankSpan *spans, int32_t count) {
    const size_t words = (size_t)order->all_lines / WORD_BITS + 1;
    uint64_t *marks = memset(ARENA_NEW(arena, uint64_t, words), 0, words * sizeof *marks);
    int32_t total = 0;
    for (const RankSpan *span = spans; span < spans + count; span++) {
        for (int32_t rank = span->low; rank < span->high; rank++) {
            const uint32_t line = (uint32_t)order->lines[rank];
            marks[line / WORD_BITS] |= (uint64_t)1 << line % WORD_BITS;
        }
        total += span->high - span->low;
    }
    int32_t *lines = ARENA_NEW(arena, int32_t, total);
    int32_t *next = lines;
    for (size_t word = 0; word < words; word++) {
        for (uint64_t bits = marks[word]; bits; bits &= bits - 1) {
            *next++ = (int32_t)(word * WORD_BITS) + __builtin_ctzll(bits);
        }
    }
    return (Places){lines, total};
}

static void add_ranks(const OrderTotals *totals, int32_t low, int32_t high, SpanTotal *total) {
    for (int32_t rank = low; rank < high; rank++) {
        const double number = totals->numbers[rank];
        if (!isnan(number)) {
            span_total_add(total, (SpanTotal){number, number, number, 1});
        }
    }
}

static void sum_ranks(const OrderTotals *totals, int32_t low, int32_t high, double sign,
                      ArraySum *sum) {
    const int64_t before = sum->terms;
    for (int32_t rank = low; rank < high; rank++) {
        array_sum_add(sum, sign * totals->numbers[rank]);
    }
    sum->terms = before + (int64_t)sign * (sum->terms - before);
}

static void sum_leaves(Arena *arena, OrderTotals *totals) {
    totals->sums = ARENA_NEW(arena, ArraySum, totals->leaves + 1);
    totals->sums[0] = (ArraySum){0};
    for (int32_t i = 0; i < totals->leaves; i++) {
        totals->sums[i + 1] = totals->sums[i];
        sum_ranks(totals, i * LEAF_RANKS, (i + 1) * LEAF_RANKS, 1, &totals->sums[i + 1]);
    }
}

bool totals_sum_span(const QueryContext *context, OrderTotals *totals, RankSpan span,
                     ArraySum *sum) {
    if (!totals->sums) {
        if (!node_claim(context, totals->holder, ((size_t)totals->leaves + 1) * sizeof(ArraySum))) {
            return false;
        }
        sum_leaves(store_arena(context), totals);
    }
    const int32_t low = span.low / LEAF_RANKS;
    const int32_t high = span.high / LEAF_RANKS;
    for (size_t i = 0; i < EXACT_DIGITS; i++) {
        sum->exact.digits[i] +=
            totals->sums[high].exact.digits[i] - totals->sums[low].exact.digits[i];
    }
    sum->terms += totals->sums[high].terms - totals->sums[low].terms;
    sum_ranks(totals, high * LEAF_RANKS, span.high, 1, sum);
    sum_ranks(totals, low * LEAF_RANKS, span.low, -1, sum);
    return true;
}

static void read_numbers(OrderTotals *totals, const LineOrder *order, const Value *values) {
    double magnitude = 0;
    for (int32_t rank = 0; rank < order->count; rank++) {
        const int32_t line = order->lines[rank];
        const Value value = values ? values[line] : value_number(line);
        const bool counts = value.kind == VALUE_NUMBER && line < order->all_lines - 1;
        totals->numbers[rank] = counts ? value.number : NAN;
        totals->usable = totals->usable && value.kind != VALUE_ERROR && !value.node;
        if (value.kind == VALUE_NUMBER) {
            magnitude += fabs(value.number);
            totals->exact = totals->exact && value.number == trunc(value.number);
            totals->negative_zero |= value.number == 0 && signbit(value.number);
        }
    }
    totals->exact = totals->exact && magnitude < LARGEST_EXACT_SUM;
}

static OrderTotals *totals_new(Arena *arena, const LineOrder *order, const Value *values) {
    OrderTotals *totals = ARENA_NEW(arena, OrderTotals, 1);
    const int32_t leaves = order->count / LEAF_RANKS;
    *totals = (OrderTotals){.usable = true,
                            .exact = true,
                            .numbers = ARENA_NEW(arena, double, order->count),
                            .tree = ARENA_NEW(arena, SpanTotal, 2 * (size_t)leaves),
                            .leaves = leaves};
    read_numbers(totals, order, values);
    for (int32_t i = 2 * leaves - 1; i > 0; i--) {
        totals->tree[i] = span_total_empty();
        if (i >= leaves) {
            const int32_t first = (i - leaves) * LEAF_RANKS;
            add_ranks(totals, first, first + LEAF_RANKS, &totals->tree[i]);
        } else {
            span_total_add(&totals->tree[i], totals->tree[2 * (size_t)i]);
            span_total_add(&totals->tree[i], totals->tree[2 * (size_t)i + 1]);
        }
    }
    return totals;
}

OrderTotals *order_totals(const QueryContext *context, const LineOrder *order, QueryNode *node,
                          int32_t saved) {
    if (node && !node_keep(context, node, order->all_lines, saved)) {
        return NULL;
    }
    const QueryOperand operands[] = {operand_of_node(order->node), operand_of_node(node)};
    QueryNode *holder = node_find(context, (QueryAction){.kind = QUERY_TOTALS}, operands, 2);
    const Value *values = node ? node->elements->values : NULL;
    if (!holder->data && node_claim(context, holder, 2 * (size_t)order->count * sizeof(double))) {
        holder->data = totals_new(store_arena(context), order, values);
    }
    OrderTotals *totals = holder->data;
    if (totals) {
        totals->values = values;
        totals->holder = holder;
    }
    return totals;
}

void totals_add_span(const OrderTotals *totals, RankSpan span, SpanTotal *total) {
    int32_t low = (span.low + LEAF_RANKS - 1) / LEAF_RANKS;
    int32_t high = span.high / LEAF_RANKS;
    if (low >= high) {
        add_ranks(totals, span.low, span.high, total);
        return;
    }
    add_ranks(totals, span.low, low * LEAF_RANKS, total);
    add_ranks(totals, high * LEAF_RANKS, span.high, total);
    for (low += totals->leaves, high += totals->leaves; low < high; low /= 2, high /= 2) {
        if (low % 2) {
            span_total_add(total, totals->tree[low++]);
        }
        if (high % 2) {
            span_total_add(total, totals->tree[--high]);
        }
    }
}
