/* A partial replay gives what a whole one does, whatever came before. */
#include "graph/partial_replay.h"
#include "graph/replay.h"
#include "graph/steps.h"
#include "support/test.h"

#include <string.h>

enum { VARIABLES = 300, MOVES = 300, ROOTS = 2 };

/* A long sum over neighbours that is an error where a variable is 0, and a maximum. */
static Graph *record(GraphNode roots[ROOTS]) {
    Graph *graph = graph_new();
    graph_restart(graph, VARIABLES);
    Term terms[VARIABLES];
    for (GraphNode k = 0; k < VARIABLES; k++) {
        terms[k] = term_divide(graph, (Term){1, k + 1}, (Term){1, (k + 1) % VARIABLES + 1});
    }
    roots[0] = term_sum(graph, VARIABLES, terms, NULL).node;
    roots[1] = term_max(graph, 5, terms).node;
    return graph;
}

TEST_EACH(moves_and_their_undoing_leave_no_trace, 5) {
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    GraphNode roots[ROOTS];
    Graph *graph = record(roots);
    g_autoptr(PartialReplay) replay = partial_replay_new(graph, ROOTS, roots);
    double kept[VARIABLES];
    double x[VARIABLES];
    for (size_t j = 0; j < VARIABLES; j++) {
        kept[j] = g_rand_double_range(random, 1, 2);
    }
    for (int move = 0; move < MOVES; move++) {
        memcpy(x, kept, sizeof x);
        const double values[] = {0, 1e30, g_rand_double_range(random, 1, 2)};
        const int kind = g_rand_int_range(random, 0, 3);
        x[g_rand_int_range(random, 0, VARIABLES)] = values[kind];
        const ReplayWork work = partial_replay_move(replay, x);
        ck_assert(move < 3 || work.nodes < 20);
        g_autoptr(PartialReplay) fresh = partial_replay_new(graph, ROOTS, roots);
        partial_replay_move(fresh, x);
        graph_replay(graph, x, false);
        for (size_t k = 0; k < ROOTS; k++) {
            const double got = partial_replay_root(replay, k);
            ck_assert(isnan(got) == isnan(graph->values[roots[k]]));
            if (!isnan(got)) {
                ck_assert(got == partial_replay_root(fresh, k));
                ck_assert(fabs(got - graph->values[roots[k]]) <= 1e-13 * got);
            }
        }
        if (kind == 2) {
            memcpy(kept, x, sizeof x);
        }
    }
    graph_free(graph);
}

TEST(one_variable_moves_only_the_roots_that_it_reaches) {
    GraphNode roots[ROOTS];
    Graph *graph = record(roots);
    g_autoptr(PartialReplay) replay = partial_replay_new(graph, ROOTS, roots);
    g_autoptr(GArray) reached = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (size_t j = 0; j < VARIABLES; j++) {
        partial_replay_reach(replay, j, reached);
        ck_assert_uint_eq(reached->len, j <= 5 ? 2 : 1);
        partial_replay_set(replay, j, 1);
    }
    partial_replay_set(replay, 2, 4);
    ck_assert_double_eq(partial_replay_root(replay, 0), VARIABLES - 2 + 4.25);
    ck_assert_double_eq(partial_replay_root(replay, 1), 4);
    graph_free(graph);
}
