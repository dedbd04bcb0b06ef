#include "graph/partial_replay.h"

#include "graph/operations.h"

#include <string.h>

/* A long sum becomes a sum of blocks. Only the blocks that changed are added up again, so unlike a
 * running total it can't drift. */
enum { LONGEST_SUM = 64, BLOCK = 16, WORD_BITS = 64 };

typedef struct Overwritten {
    GraphNode node;
    double value;
} Overwritten;

struct PartialReplay {
    Graph graph; /* a copy of what the roots need; only its steps, operands and values are set */
    GraphNode *roots;
    size_t root_count;
    uint32_t *first_user; /* a node's users end where the next node's begin */
    GraphNode *users;
    uint64_t *stale;  /* a bit for each node; all clear between moves */
    Overwritten *log; /* of the last move, the variables first */
    size_t logged;
};

static bool *find_needed(const Graph *graph, size_t count, const GraphNode *roots) {
    bool *needed = g_new0(bool, graph->count);
    for (size_t k = 0; k < count; k++) {
        needed[roots[k]] = true;
    }
    for (GraphNode node = (GraphNode)graph->count - 1; node > graph->variable_count; node--) {
        const Operands operands = graph_operands(graph, node);
        for (size_t k = 0; needed[node] && k < operands.count; k++) {
            needed[operands.nodes[k]] = true;
        }
    }
    return needed;
}

static GraphNode append(Graph *copy, Step step, Operands operands, double value) {
    const GraphNode node = (GraphNode)copy->count++;
    step.first = (uint32_t)copy->operand_count;
    for (size_t k = 0; k < operands.count; k++) {
        copy->operands[copy->operand_count] = operands.nodes[k];
        copy->slopes[copy->operand_count++] = operands.slopes[k];
    }
    copy->steps[node] = step;
    copy->steps[node + 1].first = (uint32_t)copy->operand_count;
    copy->values[node] = value;
    if (node > copy->variable_count) {
        graph_calculate(copy, node, false);
    }
    return node;
}

/* `places` gives the copies of earlier nodes. */
static GraphNode copy_node(Graph *copy, const Graph *graph, GraphNode node,
                           const GraphNode *places) {
    const Step step = graph->steps[node];
    const Operands operands = graph_operands(graph, node);
    size_t count = operands.count;
    g_autofree GraphNode *nodes = g_new(GraphNode, count);
    g_autofree double *slopes = g_memdup2(operands.slopes, count * sizeof *slopes);
    for (size_t k = 0; k < count; k++) {
        nodes[k] = places[operands.nodes[k]];
    }
    while (step.kind == STEP_SUM && step.variant == SUM_PLAIN && count > LONGEST_SUM) {
        size_t blocks = 0;
        for (size_t k = 0; k < count; k += BLOCK) {
            const Operands block = {MIN(BLOCK, count - k), nodes + k, slopes + k};
            nodes[blocks] = append(copy, (Step){.kind = STEP_SUM}, block, 0);
            slopes[blocks++] = 1;
        }
        count = blocks;
    }
    return append(copy, step, (Operands){count, nodes, slopes}, graph->values[node]);
}

static void list_users(PartialReplay *replay) {
    const Graph *graph = &replay->graph;
    uint32_t *first = replay->first_user = g_new0(uint32_t, graph->count + 2);
    replay->users = g_new(GraphNode, graph->operand_count);
    for (size_t k = 0; k < graph->operand_count; k++) {
        first[graph->operands[k] + 2]++;
    }
    for (size_t node = 0; node < graph->count; node++) {
        first[node + 2] += first[node + 1];
    }
    for (GraphNode node = 1; node < graph->count; node++) {
        const Operands operands = graph_operands(graph, node);
        for (size_t k = 0; k < operands.count; k++) {
            replay->users[first[operands.nodes[k] + 1]++] = node;
        }
    }
}

PartialReplay *partial_replay_new(const Graph *graph, size_t count, const GraphNode *roots) {
    const size_t most_blocks = graph->operand_count / (BLOCK / 2) + 1;
    PartialReplay *replay = g_new0(PartialReplay, 1);
    Graph *copy = &replay->graph;
    copy->variable_count = graph->variable_count;
    copy->steps = g_new(Step, graph->count + most_blocks + 1);
    copy->values = g_new(double, graph->count + most_blocks);
    copy->operands = g_new(GraphNode, graph->operand_count + most_blocks);
    copy->slopes = g_new(double, graph->operand_count + most_blocks);
    g_autofree bool *needed = find_needed(graph, count, roots);
    g_autofree GraphNode *places = g_new0(GraphNode, graph->count);
    for (GraphNode node = 0; node < graph->count; node++) {
        if (node <= graph->variable_count) {
            places[node] = append(copy, (Step){.kind = STEP_VARIABLE}, (Operands){0}, 0);
        } else if (needed[node]) {
            places[node] = copy_node(copy, graph, node, places);
        }
    }
    replay->root_count = count;
    replay->roots = g_new(GraphNode, count);
    for (size_t k = 0; k < count; k++) {
        replay->roots[k] = places[roots[k]];
    }
    list_users(replay);
    replay->stale = g_new0(uint64_t, copy->count / WORD_BITS + 1);
    replay->log = g_new(Overwritten, copy->count);
    return replay;
}

void partial_replay_free(PartialReplay *replay) {
    if (!replay) {
        return;
    }
    g_free(replay->graph.steps);
    g_free(replay->graph.values);
    g_free(replay->graph.operands);
    g_free(replay->graph.slopes);
    g_free(replay->roots);
    g_free(replay->first_user);
    g_free(replay->users);
    g_free(replay->stale);
    g_free(replay->log);
    g_free(replay);
}

/* By their bits, so that an error equals itself. */
static bool is_same(double a, double b) {
    uint64_t bits[2];
    memcpy(&bits[0], &a, sizeof a);
    memcpy(&bits[1], &b, sizeof b);
    return bits[0] == bits[1];
}

static void undo_if_nearer(PartialReplay *replay, const double *x) {
    double *values = replay->graph.values;
    ptrdiff_t gain = 0;
    for (size_t k = 0; k < replay->logged && replay->log[k].node <= replay->graph.variable_count;
         k++) {
        const Overwritten old = replay->log[k];
        gain += (x[old.node - 1] == old.value) - (x[old.node - 1] == values[old.node]);
    }
    for (size_t k = 0; gain > 0 && k < replay->logged; k++) {
        values[replay->log[k].node] = replay->log[k].value;
    }
    replay->logged = 0;
}

static inline void mark_users(PartialReplay *replay, GraphNode node) {
    const GraphNode *end = replay->users + replay->first_user[node + 1];
    for (const GraphNode *user = replay->users + replay->first_user[node]; user < end; user++) {
        replay->stale[*user / WORD_BITS] |= UINT64_C(1) << *user % WORD_BITS;
    }
}

static inline bool is_marked(const PartialReplay *replay, GraphNode node) {
    return replay->stale[node / WORD_BITS] >> node % WORD_BITS & 1;
}

static inline void note_change(PartialReplay *replay, GraphNode node, double before) {
    replay->log[replay->logged++] = (Overwritten){node, before};
    mark_users(replay, node);
}

static inline void set_variable(PartialReplay *replay, size_t variable, double value) {
    double *held = &replay->graph.values[variable + 1];
    if (!is_same(*held, value)) {
        note_change(replay, (GraphNode)variable + 1, *held);
        *held = value;
    }
}

static ReplayWork calculate_stale(PartialReplay *replay) {
    Graph *graph = &replay->graph;
    const double *values = graph->values;
    ReplayWork work = {0, graph->count / WORD_BITS};
    for (size_t word = 0; word <= graph->count / WORD_BITS; word++) {
        while (replay->stale[word]) {
            const GraphNode node =
                (GraphNode)(word * WORD_BITS + (size_t)__builtin_ctzll(replay->stale[word]));
            const double before = values[node];
            replay->stale[word] &= replay->stale[word] - 1;
            graph_calculate(graph, node, false);
            if (!is_same(before, values[node])) {
                note_change(replay, node, before);
            }
            work.nodes++;
            work.operands +=
                graph_kind(graph, node) == STEP_CHOICE ? 2 : graph_operands(graph, node).count;
        }
    }
    return work;
}

ReplayWork partial_replay_move(PartialReplay *replay, const double *x) {
    undo_if_nearer(replay, x);
    for (size_t j = 0; j < replay->graph.variable_count; j++) {
        set_variable(replay, j, x[j]);
    }
    return calculate_stale(replay);
}

void partial_replay_set(PartialReplay *replay, size_t variable, double value) {
    replay->logged = 0;
    set_variable(replay, variable, value);
    calculate_stale(replay);
}

void partial_replay_reach(PartialReplay *replay, size_t variable, GArray *roots) {
    const size_t words = replay->graph.count / WORD_BITS + 1;
    mark_users(replay, (GraphNode)variable + 1);
    for (size_t word = 0; word < words; word++) {
        for (size_t bit = 0; bit < WORD_BITS && replay->stale[word] >> bit; bit++) {
            const GraphNode node = (GraphNode)(word * WORD_BITS + bit);
            if (is_marked(replay, node)) {
                mark_users(replay, node);
            }
        }
    }
    g_array_set_size(roots, 0);
    for (size_t k = 0; k < replay->root_count; k++) {
        if (is_marked(replay, replay->roots[k]) || replay->roots[k] == variable + 1) {
            g_array_append_val(roots, k);
        }
    }
    memset(replay->stale, 0, words * sizeof *replay->stale);
}

double partial_replay_root(const PartialReplay *replay, size_t index) {
    return replay->graph.values[replay->roots[index]];
}
