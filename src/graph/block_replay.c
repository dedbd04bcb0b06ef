/* The common operations have loops of their own; any other goes through graph_calculate. */
#include "graph/replay.h"

#include "base/system/memory.h"
#include "base/system/parallel.h"
#include "graph/forms.h"
#include "graph/operations.h"

#include <string.h>

enum { MOST_LISTED_OPERANDS = 4 };
static const GraphNode KEPT = UINT32_MAX;

struct BlockReplay {
    Graph graph;       /* shares all but its values, which hold one point */
    GArray *nodes;     /* those to calculate */
    uint32_t *columns; /* of each node, from 1; 0 for a constant that only look-ups give */
    double *values;    /* column by column */
};

/* A look-up, which may have thousands of these, reads them from their steps. */
static bool is_plain_number(const Graph *graph, GraphNode node) {
    return graph_kind(graph, node) == STEP_SUM && !graph_operands(graph, node).count;
}

static bool is_look_up(const Graph *graph, GraphNode node) {
    return graph_kind(graph, node) == STEP_CHOICE && graph_operands(graph, node).count != 3;
}

/* For each node, the last that reads its column: KEPT for a root, and 0 if it needs none. */
static GraphNode *find_last_readers(const Graph *graph, size_t count, const GraphNode *roots) {
    GraphNode *last = g_new0(GraphNode, graph->count);
    g_autofree bool *needed = graph_needed(graph, count, roots);
    for (GraphNode node = (GraphNode)graph->variable_count + 1; node < graph->count; node++) {
        const Operands operands = graph_operands(graph, node);
        for (size_t k = 0; needed[node] && k < operands.count; k++) {
            const GraphNode operand = operands.nodes[k];
            if (k == 0 || !is_plain_number(graph, operand) || !is_look_up(graph, node)) {
                last[operand] = node;
            }
        }
    }
    for (size_t k = 0; k < count; k++) {
        last[roots[k]] = KEPT;
    }
    for (GraphNode node = 1; node <= graph->variable_count; node++) {
        last[node] = KEPT;
    }
    return last;
}

/* A column is used again once its last reader is done, so that all stay in the cache. Returns how
 * many there are. */
static uint32_t assign_columns(BlockReplay *replay, GraphNode *last) {
    const Graph *graph = &replay->graph;
    g_autofree uint32_t *spare = g_new(uint32_t, graph->count);
    size_t spare_count = 0;
    uint32_t count = 0;
    for (GraphNode node = 1; node < graph->count; node++) {
        if (!last[node]) {
            continue;
        }
        replay->columns[node] = spare_count ? spare[--spare_count] : ++count;
        if (node > graph->variable_count) {
            g_array_append_val(replay->nodes, node);
        }
        const Operands operands = graph_operands(graph, node);
        for (size_t k = 0; k < operands.count; k++) {
            if (last[operands.nodes[k]] == node) {
                last[operands.nodes[k]] = 0;
                spare[spare_count++] = replay->columns[operands.nodes[k]];
            }
        }
    }
    return count;
}

BlockReplay *block_replay_new(const Graph *graph, size_t count, const GraphNode *roots) {
    g_autoptr(BlockReplay) replay = g_new(BlockReplay, 1);
    *replay = (BlockReplay){*graph, g_array_new(false, false, sizeof(GraphNode)),
                            .columns = g_new0(uint32_t, graph->count)};
    replay->graph.values = g_new0(double, graph->count);
    g_autofree GraphNode *last = find_last_readers(graph, count, roots);
    const size_t size = (size_t)assign_columns(replay, last) * BLOCK_POINTS;
    if (!memory_claim(size * sizeof(double))) {
        return NULL;
    }
    replay->values = g_new0(double, size);
    return g_steal_pointer(&replay);
}

void block_replay_free(BlockReplay *replay) {
    if (replay) {
        g_free(replay->graph.values);
        g_array_unref(replay->nodes);
        g_free(replay->columns);
        g_free(replay->values);
        g_free(replay);
    }
}

double *block_replay_values(const BlockReplay *replay, GraphNode node) {
    return replay->values + (size_t)(replay->columns[node] - 1) * BLOCK_POINTS;
}

/* An infinity becomes NAN, and any other number stays as it is. */
static inline double checked(double number) {
    return number + number * 0;
}

VECTORISED static void check_all(double *results) {
    for (size_t i = 0; i < BLOCK_POINTS; i++) {
        results[i] = checked(results[i]);
    }
}

VECTORISED static void fill(double *results, double number) {
    for (size_t i = 0; i < BLOCK_POINTS; i++) {
        results[i] = number;
    }
}

VECTORISED static void start_sum(double *restrict sums, double constant, double weight,
                                 const double *restrict terms) {
    for (size_t i = 0; i < BLOCK_POINTS; i++) {
        sums[i] = checked(constant + weight * terms[i]);
    }
}

/* Returns whether some sum is nearly all that is left where its terms cancel. */
VECTORISED static bool add_terms(double *restrict sums, double weight,
                                 const double *restrict terms) {
    int64_t cancels = 0;
    for (size_t i = 0; i < BLOCK_POINTS; i++) {
        const double term = weight * terms[i];
        sums[i] = checked(sums[i] + term);
        cancels |= (sums[i] != 0) & (fabs(sums[i]) <= CANCELLING_SHARE * fabs(term));
    }
    return cancels != 0;
}

VECTORISED static void multiply(double *restrict results, const double *a, const double *b) {
    for (size_t i = 0; i < BLOCK_POINTS; i++) {
        results[i] = checked(a[i] * b[i]);
    }
}

/* The divisors are in `results`. */
VECTORISED static void divide_by(double *restrict results, const double *restrict a) {
    for (size_t i = 0; i < BLOCK_POINTS; i++) {
        results[i] = checked(a[i] / results[i]);
    }
}

VECTORISED static void keep_extremes(double *restrict extremes, double sign,
                                     const double *restrict terms) {
    for (size_t i = 0; i < BLOCK_POINTS; i++) {
        const bool kept = (sign * terms[i] < sign * extremes[i]) | (extremes[i] != extremes[i]);
        extremes[i] = kept ? extremes[i] : terms[i];
    }
}

/* Returns whether some pair is so near that its fifteenth digits decide. */
VECTORISED static bool compare(double *restrict results, const double *a, unsigned orders,
                               const double *b) {
    const double less = (orders & ORDER_LESS) != 0;
    const double equal = (orders & ORDER_EQUAL) != 0;
    const double greater = (orders & ORDER_GREATER) != 0;
    int64_t near = 0;
    for (size_t i = 0; i < BLOCK_POINTS; i++) {
        const double unequal = a[i] < b[i] ? less : greater;
        results[i] = (a[i] == b[i] ? equal : unequal) + a[i] * 0 + b[i] * 0;
        near |= (a[i] != b[i]) & (fabs(a[i] - b[i]) <= FIFTEENTH_DIGIT * fabs(a[i]));
    }
    return near != 0;
}

VECTORISED static void pick_of_two(double *restrict results, const double *keys, double least,
                                   const double *below, const double *above) {
    for (size_t i = 0; i < BLOCK_POINTS; i++) {
        const double lower = below[i];
        const double upper = above[i];
        results[i] = (keys[i] >= least ? upper : lower) + keys[i] * 0;
    }
}

static const double *operand_values(const BlockReplay *replay, Operands operands, size_t k) {
    return block_replay_values(replay, operands.nodes[k]);
}

/* Each of the next few returns false if it leaves the node to graph_calculate. */
static bool run_sum(const BlockReplay *replay, const Step *step, Operands operands,
                    double *results) {
    if (!operands.count || step->variant == SUM_DIVIDED) {
        fill(results, checked(step->constant));
        if (operands.count) {
            divide_by(results, operand_values(replay, operands, 0));
        }
        return true;
    }
    const bool cancelling = step->variant == SUM_CANCELLING;
    if (cancelling) {
        fill(results, step->constant);
    } else {
        start_sum(results, step->constant, operands.slopes[0], operand_values(replay, operands, 0));
    }
    bool cancels = false;
    for (size_t k = !cancelling; k < operands.count; k++) {
        cancels = add_terms(results, operands.slopes[k], operand_values(replay, operands, k));
    }
    return !(cancels && cancelling);
}

static bool run_choice(const BlockReplay *replay, const ChoiceDetail *choice, Operands operands,
                       double *results) {
    const Graph *graph = &replay->graph;
    const double *keys = operand_values(replay, operands, 0);
    if (operands.count == 3) {
        const Threshold threshold = choice->thresholds[0];
        pick_of_two(results, keys,
                    threshold.strict ? nextafter(threshold.at, INFINITY) : threshold.at,
                    operand_values(replay, operands, 1), operand_values(replay, operands, 2));
        return true;
    }
    for (size_t i = 0; i < BLOCK_POINTS; i++) {
        const GraphNode taken =
            operands.nodes[1 + choice_case(choice, operands.count - 1, keys[i])];
        const double value = is_plain_number(graph, taken) ? graph->steps[taken].constant
                                                           : block_replay_values(replay, taken)[i];
        results[i] = checked(value) + keys[i] * 0;
    }
    return true;
}

static bool run_call(const BlockReplay *replay, const GraphCall *call, Operands operands,
                     double *results) {
    if (!call->evaluate_many || operands.count > MOST_LISTED_OPERANDS) {
        return false;
    }
    const double *lists[MOST_LISTED_OPERANDS] = {0};
    for (size_t k = 0; k < operands.count; k++) {
        lists[k] = operand_values(replay, operands, k);
    }
    call->evaluate_many(call, lists, BLOCK_POINTS, results);
    check_all(results);
    return true;
}

static bool run_fixed(const BlockReplay *replay, const Step *step, Operands operands,
                      double *results) {
    const double *a = operand_values(replay, operands, 0);
    const double *b = operand_values(replay, operands, operands.count - 1);
    switch ((StepKind)step->kind) {
    case STEP_PRODUCT:
    case STEP_SQUARE:
        multiply(results, a, b);
        return true;
    case STEP_QUOTIENT:
        memcpy(results, b, BLOCK_POINTS * sizeof *b);
        divide_by(results, a);
        return true;
    case STEP_COMPARISON:
        return !compare(results, a, step->variant, b);
    case STEP_UNARY:
        for (size_t i = 0; i < BLOCK_POINTS; i++) {
            results[i] = checked(UNARY_FUNCTIONS[step->variant].value(a[i]));
        }
        return true;
    default:
        for (size_t i = 0; i < BLOCK_POINTS; i++) {
            results[i] = checked(operation_value(step, a[i], b[i], NULL));
        }
        return true;
    }
}

static bool run_step(const BlockReplay *replay, const Step *step, Operands operands,
                     double *results) {
    switch ((StepKind)step->kind) {
    case STEP_SUM:
        return run_sum(replay, step, operands, results);
    case STEP_MAX:
    case STEP_MIN:
        fill(results, step->constant);
        for (size_t k = operands.count; k-- > 0;) {
            keep_extremes(results, step->kind == STEP_MAX ? 1 : -1,
                          operand_values(replay, operands, k));
        }
        check_all(results);
        return true;
    case STEP_CHOICE:
        return run_choice(replay, step->detail, operands, results);
    case STEP_CALL:
        return run_call(replay, step->detail, operands, results);
    default:
        return operands.count && run_fixed(replay, step, operands, results);
    }
}

void block_replay_run(BlockReplay *replay) {
    Graph *graph = &replay->graph;
    for (guint at = 0; at < replay->nodes->len; at++) {
        const GraphNode node = g_array_index(replay->nodes, GraphNode, at);
        const Operands operands = graph_operands(graph, node);
        double *results = block_replay_values(replay, node);
        if (run_step(replay, &graph->steps[node], operands, results)) {
            continue;
        }
        for (size_t i = 0; i < BLOCK_POINTS; i++) {
            for (size_t k = 0; k < operands.count; k++) {
                graph->values[operands.nodes[k]] = operand_values(replay, operands, k)[i];
            }
            graph_calculate(graph, node, false);
            results[i] = graph->values[node];
        }
    }
}
