#include "graph/ranges.h"

#include "graph/excel_arithmetic.h"
#include "graph/operations.h"

/* Each round takes the limits one constraint further. */
enum { ROUNDS = 4 };
/* Of the numbers that a limit was worked out from, against their rounding error. */
static const double WIDENING = 1e-12;

static Interval range_of(const Ranges *ranges, Operands operands, size_t k) {
    return ranges->intervals[operands.nodes[k]];
}

static bool is_error(const Graph *graph, GraphNode node) {
    return graph_is_constant(graph, node) && isnan(graph->values[node]);
}

static Interval sum_range(const Ranges *ranges, const Step *step, Operands operands) {
    Interval sum = {step_offset(step), step_offset(step)};
    for (size_t k = 0; k < operands.count; k++) {
        sum = interval_add(sum, interval_scale(range_of(ranges, operands, k), operands.slopes[k]));
    }
    return sum;
}

static Interval extreme_range(const Ranges *ranges, const Step *step, Operands operands) {
    double (*const pick)(double, double) = step->kind == STEP_MAX ? fmax : fmin;
    Interval extreme = {step->constant, step->constant};
    for (size_t k = 0; k < operands.count; k++) {
        const Interval operand = range_of(ranges, operands, k);
        extreme = (Interval){pick(extreme.low, operand.low), pick(extreme.high, operand.high)};
    }
    return extreme;
}

static Interval choice_range(const Ranges *ranges, const Graph *graph, GraphNode node) {
    const Operands operands = graph_operands(graph, node);
    const ChoiceDetail *choice = graph->steps[node].detail;
    const Interval key = range_of(ranges, operands, 0);
    const double noise = WIDENING * interval_abs(key).low;
    const size_t last = choice_case(choice, operands.count - 1, key.high + noise);
    Interval hull = INTERVAL_EMPTY;
    for (size_t k = choice_case(choice, operands.count - 1, key.low - noise); k <= last; k++) {
        if (!is_error(graph, operands.nodes[k + 1])) {
            hull = interval_hull(hull, range_of(ranges, operands, k + 1));
        }
    }
    return hull;
}

static Interval reciprocal(Interval a) {
    if (a.low < 0 && a.high > 0) {
        return INTERVAL_ALL;
    }
    return a.low >= 0 ? (Interval){1 / a.high, 1 / fabs(a.low)}
                      : (Interval){-1 / fabs(a.high), 1 / a.low};
}

/* A power only rises or falls on each side of 0. */
static Interval power_range(Interval base, Interval exponent) {
    if (exponent.low != exponent.high && base.low < 0) {
        return INTERVAL_ALL;
    }
    const double bases[] = {base.low, base.high, base.high >= 0 ? fmax(base.low, 0) : NAN,
                            base.low < 0 && base.high >= 0 ? -0x1p-1000 : NAN};
    Interval hull = INTERVAL_EMPTY;
    for (size_t k = 0; k < G_N_ELEMENTS(bases); k++) {
        hull = interval_hull(hull, interval_between(real_power(bases[k], exponent.low),
                                                    real_power(bases[k], exponent.high)));
    }
    return hull;
}

static Interval unary_range(Unary unary, Interval a) {
    const UnaryFunction *function = &UNARY_FUNCTIONS[unary];
    a = interval_overlap(a, function->domain);
    return function->direction ? interval_between(function->value(a.low), function->value(a.high))
                               : function->range;
}

static Interval forward_range(const Ranges *ranges, const Graph *graph, GraphNode node) {
    const Step *step = &graph->steps[node];
    const Operands operands = graph_operands(graph, node);
    const Interval a = operands.count ? range_of(ranges, operands, 0) : INTERVAL_ALL;
    const Interval b = operands.count > 1 ? range_of(ranges, operands, 1) : a;
    switch ((StepKind)step->kind) {
    case STEP_SUM:
        return sum_range(ranges, step, operands);
    case STEP_PRODUCT:
        return interval_multiply(a, b);
    case STEP_SQUARE:
        return interval_multiply(interval_abs(a), interval_abs(a));
    case STEP_QUOTIENT:
        return interval_multiply(a, reciprocal(b));
    case STEP_POWER:
        return power_range(a, b);
    case STEP_UNARY:
        return unary_range((Unary)step->variant, a);
    case STEP_ABS:
        return interval_abs(a);
    case STEP_MAX:
    case STEP_MIN:
        return extreme_range(ranges, step, operands);
    case STEP_WHOLE:
        return (Interval){operation_value(step, a.low, 0, NULL),
                          operation_value(step, a.high, 0, NULL)};
    case STEP_CHOICE:
        return choice_range(ranges, graph, node);
    case STEP_TABLE:
        return ((const GraphTable *)step->detail)->range;
    default:
        return step->traits & NODE_TRUTH ? (Interval){0, 1} : INTERVAL_ALL;
    }
}

static Lattice lattice_join(Lattice a, Lattice b) {
    const double apart = fabs(a.offset - b.offset);
    return (Lattice){
        a.offset, lattice_add(lattice_add(a, b), (Lattice){0, apart != 0 ? apart : INFINITY}).step};
}

/* Of a node that takes one of its operands' values, from the operand `first` on. */
static Lattice joined_lattice(const Ranges *ranges, const Graph *graph, GraphNode node,
                              size_t first) {
    const Operands operands = graph_operands(graph, node);
    const double constant = first ? NAN : graph->steps[node].constant;
    Lattice joined = {constant, INFINITY};
    for (size_t k = first; k < operands.count; k++) {
        const Lattice next = ranges->lattices[operands.nodes[k]];
        if (!is_error(graph, operands.nodes[k])) {
            joined = isfinite(joined.offset) ? lattice_join(joined, next) : next;
        }
    }
    return joined;
}

static Lattice product_lattice(Lattice a, Lattice b) {
    const Lattice cross = {0, a.step * b.step};
    return lattice_add(
        lattice_add(lattice_scale(a, b.offset), lattice_scale((Lattice){0, b.step}, a.offset)),
        cross);
}

static Lattice forward_lattice(const Ranges *ranges, const Graph *graph, GraphNode node) {
    const Step *step = &graph->steps[node];
    const Operands operands = graph_operands(graph, node);
    const Lattice *lattices = ranges->lattices;
    Lattice sum = {step->kind == STEP_SUM ? step_offset(step) : 0, INFINITY};
    switch ((StepKind)step->kind) {
    case STEP_SUM:
        for (size_t k = 0; k < operands.count && sum.step > 0; k++) {
            sum = lattice_add(sum, lattice_scale(lattices[operands.nodes[k]], operands.slopes[k]));
        }
        return sum;
    case STEP_PRODUCT:
    case STEP_SQUARE:
        return product_lattice(lattices[operands.nodes[0]],
                               lattices[operands.nodes[operands.count - 1]]);
    case STEP_ABS:
        return lattice_join(lattices[operands.nodes[0]],
                            lattice_scale(lattices[operands.nodes[0]], -1));
    case STEP_MAX:
    case STEP_MIN:
        return joined_lattice(ranges, graph, node, 0);
    case STEP_CHOICE:
        return joined_lattice(ranges, graph, node, 1);
    default:
        return (Lattice){0, step->kind == STEP_WHOLE || step->traits & NODE_TRUTH};
    }
}

/* Limits that leave nothing mean that no point is feasible, and any range will then do. */
static void narrow(Ranges *ranges, GraphNode node, Interval limits) {
    Interval range = interval_overlap(ranges->intervals[node], limits);
    const Lattice lattice = ranges->lattices[node];
    if (lattice_is_discrete(lattice)) {
        range = (Interval){lattice_above(lattice, range.low, false),
                           -lattice_above(lattice_scale(lattice, -1), -range.high, false)};
    }
    if (!interval_is_empty(range) && range.low < INFINITY && range.high > -INFINITY) {
        ranges->intervals[node] = range;
    }
}

/* One end of a sum's range, with the terms that have no end counted apart. */
typedef struct SumEnd {
    double finite, size;
    size_t open;
} SumEnd;

static void add_to_end(SumEnd *end, double term) {
    end->finite += isfinite(term) ? term : 0;
    end->size += isfinite(term) ? fabs(term) : 0;
    end->open += isinf(term) != 0;
}

/* How far a term can go, given the sum's limit and the others' opposite ends. */
static double room_for(SumEnd others, double own, double limit, double side) {
    if (others.open > (isinf(own) != 0) || isinf(limit)) {
        return side * INFINITY;
    }
    const double room = limit - (others.finite - (isfinite(own) ? own : 0));
    const bool exact = room == round(room) && others.size < 0x1p52;
    return room + (exact ? 0 : side * WIDENING * (others.size + fabs(limit)));
}

static void narrow_terms(Ranges *ranges, const Step *step, Operands operands, Interval range) {
    SumEnd least = {0};
    SumEnd most = {0};
    add_to_end(&least, step_offset(step));
    add_to_end(&most, step_offset(step));
    for (size_t k = 0; k < operands.count; k++) {
        const Interval term = interval_scale(range_of(ranges, operands, k), operands.slopes[k]);
        add_to_end(&least, term.low);
        add_to_end(&most, term.high);
    }
    /* A node that stands twice must be judged by the range that went into the ends. */
    g_autofree Interval *rooms = g_new(Interval, operands.count + 1);
    for (size_t k = 0; k < operands.count; k++) {
        const Interval term = interval_scale(range_of(ranges, operands, k), operands.slopes[k]);
        rooms[k] = (Interval){room_for(most, term.high, range.low, -1),
                              room_for(least, term.low, range.high, 1)};
    }
    for (size_t k = 0; k < operands.count; k++) {
        if (operands.slopes[k] != 0) {
            narrow(ranges, operands.nodes[k],
                   interval_between(rooms[k].low / operands.slopes[k],
                                    rooms[k].high / operands.slopes[k]));
        }
    }
}

static Interval widened(Interval a) {
    return (Interval){a.low - WIDENING * fabs(a.low), a.high + WIDENING * fabs(a.high)};
}

static void narrow_as_key(Ranges *ranges, GraphNode key, Interval limits) {
    const Interval before = ranges->intervals[key];
    narrow(ranges, key, limits);
    const Interval after = ranges->intervals[key];
    ranges->limited_as_key[key] |= after.low > before.low || after.high < before.high;
}

/* Cases at either end that are errors, or outside the choice's range, can't be taken. */
static void narrow_key(Ranges *ranges, const Graph *graph, GraphNode node) {
    const Operands operands = graph_operands(graph, node);
    const Threshold *thresholds = ((const ChoiceDetail *)graph->steps[node].detail)->thresholds;
    const Lattice lattice = ranges->lattices[operands.nodes[0]];
    Interval keys = INTERVAL_EMPTY;
    for (size_t k = 1; k < operands.count; k++) {
        const Interval values =
            interval_overlap(range_of(ranges, operands, k), widened(ranges->intervals[node]));
        if (is_error(graph, operands.nodes[k]) || interval_is_empty(values)) {
            continue;
        }
        Interval own = {k > 1 ? thresholds[k - 2].at : -INFINITY,
                        k + 1 < operands.count ? thresholds[k - 1].at : INFINITY};
        if (lattice_is_discrete(lattice) && isfinite(own.high)) {
            own.high = lattice_above(lattice, own.high, thresholds[k - 1].strict) - lattice.step;
        }
        keys = interval_hull(keys, own);
    }
    narrow_as_key(ranges, operands.nodes[0], keys);
}

/* A comparison whose result is known puts its sides in order. */
static void narrow_sides(Ranges *ranges, const Step *step, Operands operands, Interval result) {
    const unsigned orders = result.low > 0 ? step->variant : ~(unsigned)step->variant;
    for (size_t k = 0; (result.low > 0 || result.high < 1) && k < 2; k++) {
        const Interval other = widened(range_of(ranges, operands, 1 - k));
        const bool below = orders & (k ? ORDER_GREATER : ORDER_LESS);
        const bool above = orders & (k ? ORDER_LESS : ORDER_GREATER);
        narrow_as_key(ranges, operands.nodes[k],
                      (Interval){below ? -INFINITY : other.low, above ? INFINITY : other.high});
    }
}

static void narrow_operands(Ranges *ranges, const Graph *graph, GraphNode node) {
    const Step *step = &graph->steps[node];
    const Operands operands = graph_operands(graph, node);
    const Interval range = ranges->intervals[node];
    for (size_t k = 0; step->kind != STEP_SUM && k < operands.count; k++) {
        Interval limits = INTERVAL_ALL;
        if (step->kind == STEP_MAX || step->kind == STEP_MIN) {
            limits = step->kind == STEP_MAX ? (Interval){-INFINITY, range.high}
                                            : (Interval){range.low, INFINITY};
        } else if (step->kind == STEP_ABS || step->kind == STEP_SQUARE) {
            const double most = step->kind == STEP_ABS ? range.high : sqrt(range.high);
            limits = widened((Interval){-most, most});
        } else if (step->kind == STEP_PRODUCT &&
                   !interval_holds(range_of(ranges, operands, 1 - k), 0)) {
            limits =
                widened(interval_multiply(range, reciprocal(range_of(ranges, operands, 1 - k))));
        } else if (step->kind == STEP_WHOLE) {
            limits = (Interval){range.low - 1, range.high + 1};
        } else if (step->kind == STEP_UNARY) {
            limits = UNARY_FUNCTIONS[step->variant].domain;
        } else if (step->kind == STEP_TABLE) {
            const GraphTable *table = step->detail;
            limits = (Interval){1, (k ? table->columns : table->rows) + 1};
        }
        narrow(ranges, operands.nodes[k], limits);
    }
    if (step->kind == STEP_SUM) {
        narrow_terms(ranges, step, operands, range);
    } else if (step->kind == STEP_CHOICE) {
        narrow_key(ranges, graph, node);
    } else if (step->kind == STEP_COMPARISON) {
        narrow_sides(ranges, step, operands, range);
    }
}

static void mark_required(Ranges *ranges, const RangeProblem *problem) {
    const Graph *graph = problem->graph;
    for (size_t i = 0; i < problem->count; i++) {
        ranges->required[problem->roots[i]] = true;
    }
    for (GraphNode node = (GraphNode)graph->count - 1; node > graph->variable_count; node--) {
        const StepKind kind = graph_kind(graph, node);
        const Operands operands = graph_operands(graph, node);
        const bool passes_errors = kind != STEP_FAILS && kind < STEP_CALL;
        const size_t count = kind == STEP_CHOICE ? 1 : operands.count;
        for (size_t k = 0; ranges->required[node] && passes_errors && k < count; k++) {
            ranges->required[operands.nodes[k]] = true;
        }
    }
}

Ranges ranges_find(const RangeProblem *problem) {
    const Graph *graph = problem->graph;
    const GraphNode first = (GraphNode)graph->variable_count + 1;
    Ranges ranges = {g_new(Interval, graph->count), g_new0(Lattice, graph->count),
                     g_new0(bool, graph->count), g_new0(bool, graph->count)};
    mark_required(&ranges, problem);
    for (GraphNode node = 1; node < graph->count; node++) {
        const bool variable = node < first;
        ranges.intervals[node] =
            variable ? (Interval){problem->low[node - 1], problem->high[node - 1]} : INTERVAL_ALL;
        const Lattice lattice = variable ? (Lattice){0, problem->integer[node - 1]}
                                         : forward_lattice(&ranges, graph, node);
        ranges.lattices[node] =
            isfinite(lattice.offset) && lattice.step >= 0 ? lattice : (Lattice){0};
    }
    for (int round = 0; round <= ROUNDS; round++) {
        for (GraphNode node = first; node < graph->count; node++) {
            narrow(&ranges, node, forward_range(&ranges, graph, node));
        }
        for (size_t i = 0; i < problem->count; i++) {
            narrow(&ranges, problem->roots[i],
                   (Interval){problem->root_low[i], problem->root_high[i]});
        }
        for (GraphNode node = (GraphNode)graph->count - 1; round < ROUNDS && node >= first;
             node--) {
            if (ranges.required[node]) {
                narrow_operands(&ranges, graph, node);
            }
        }
    }
    return ranges;
}

void ranges_clear(Ranges *ranges) {
    g_free(ranges->intervals);
    g_free(ranges->lattices);
    g_free(ranges->required);
    g_free(ranges->limited_as_key);
    *ranges = (Ranges){0};
}

bool ranges_within_domain(const Ranges *ranges, const Graph *graph, GraphNode node) {
    const Step *step = &graph->steps[node];
    const Operands operands = graph_operands(graph, node);
    const Interval a = range_of(ranges, operands, 0);
    const Interval b = range_of(ranges, operands, operands.count - 1);
    if (step->kind == STEP_QUOTIENT) {
        return !interval_holds(b, 0);
    }
    if (step->kind == STEP_POWER) {
        const bool whole = b.low == b.high && b.low == round(b.low);
        return (a.low >= 0 || whole) && (b.low > 0 || !interval_holds(a, 0));
    }
    if (step->kind != STEP_UNARY) {
        return true;
    }
    const UnaryFunction *function = &UNARY_FUNCTIONS[step->variant];
    return a.low >= function->domain.low && a.high <= function->domain.high &&
           (step->variant != UNARY_LOG || a.low > 0);
}
