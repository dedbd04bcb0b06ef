/* A continuous inverse becomes Chebyshev series, on pieces that get shorter towards the
 * probabilities 0 and 1. A discrete one becomes a list of the pieces on which it is constant.
 * Wherever a table can't give all but the last digits, the function itself is called. */
#include "solver/simulate/quantile_tables.h"

#include "base/system/parallel.h"
#include "graph/forms.h"
#include "graph/steps.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Each halving of the distance from 0 or 1 is cut into four pieces. */
enum { HALVINGS = 8, PIECE_BITS = 2, TAIL_PIECES = HALVINGS << PIECE_BITS, DEGREE = 13 };
enum { PLACE_BITS = DBL_MANT_DIG - 1 - PIECE_BITS, EVEN_PIECES = 2048, MOST_TABLES = 2000 };
/* The most that a series' last terms may be, as a share of its values. */
static const double LAST_TERMS = 1e-14;

static const char *const CONTINUOUS[] = {
    "BETA.INV", "BETAINV",  "GAMMA.INV", "GAMMAINV", "CHISQ.INV", "CHISQ.INV.RT", "CHIINV",
    "T.INV",    "T.INV.2T", "TINV",      "F.INV",    "F.INV.RT",  "FINV",         NULL};
static const char *const DISCRETE[] = {"BINOM.INV", "CRITBINOM", NULL};

typedef struct SeriesPiece {
    double least, greatest; /* NAN if the series is of no use */
    double terms[DEGREE + 1];
} SeriesPiece;

typedef struct QuantileTable {
    GraphCall graph_call;
    const GraphCall *inverse;
    SeriesPiece *series; /* the lower tail's from the middle outwards, then the upper's; or NULL */
    double *constants;   /* for each even piece, NAN if it holds a step; or NULL */
} QuantileTable;

static double exactly(const QuantileTable *table, double probability) {
    return table->inverse->evaluate(table->inverse, &probability, NULL);
}

static uint64_t bits_of(double number) {
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

/* Where a tail's piece ends, on the side of the middle. */
static double piece_end(size_t piece) {
    const uint64_t bits = bits_of(0.5) - ((uint64_t)piece << PLACE_BITS);
    double end = 0;
    memcpy(&end, &bits, sizeof end);
    return end;
}

static void fit_piece(const QuantileTable *table, size_t index, const double *cosines) {
    const double high = piece_end(index % TAIL_PIECES);
    const double low = piece_end(index % TAIL_PIECES + 1);
    double values[DEGREE + 1];
    for (int k = 0; k <= DEGREE; k++) {
        const double tail = low + (high - low) * (1 + cosines[k]) / 2;
        values[k] = exactly(table, index < TAIL_PIECES ? tail : 1 - tail);
    }
    SeriesPiece *piece = &table->series[index];
    piece->least = fmin(values[0], values[DEGREE]);
    piece->greatest = fmax(values[0], values[DEGREE]);
    for (int term = 0; term <= DEGREE; term++) {
        double sum = 0;
        for (int k = 0; k <= DEGREE; k++) {
            sum += (values[k] - piece->least) * cosines[term * k % (2 * DEGREE)] *
                   (k % DEGREE ? 2 : 1);
        }
        piece->terms[term] = sum / (term % DEGREE ? DEGREE : 2 * DEGREE);
    }
    if (!(fabs(piece->terms[DEGREE - 1]) + fabs(piece->terms[DEGREE]) <=
          LAST_TERMS * fmax(fabs(piece->least), fabs(piece->greatest)))) {
        piece->least = piece->greatest = NAN;
    }
}

static double read_series(const SeriesPiece *series, double probability) {
    const size_t side = probability > 0.5;
    const uint64_t bits = bits_of(MIN(probability, 1 - probability));
    const uint64_t index = (bits_of(0.5) >> PLACE_BITS) - 1 - (bits >> PLACE_BITS);
    if (index >= TAIL_PIECES) {
        return NAN;
    }
    const SeriesPiece *piece = &series[side * TAIL_PIECES + index];
    const int64_t half = INT64_C(1) << (PLACE_BITS - 1);
    const double x = (double)((int64_t)(bits % (2 * (uint64_t)half)) - half) / (double)half;
    /* Clenshaw's recurrence. */
    double last = 0;
    double before = 0;
    for (int term = DEGREE; term > 0; term--) {
        const double next = 2 * x * last + (piece->terms[term] - before);
        before = last;
        last = next;
    }
    const double value = piece->least + (x * last + (piece->terms[0] - before));
    return CLAMP(value, piece->least, piece->greatest);
}

/* The function never turns back, so it is constant between two equal values. */
static void find_constants(const QuantileTable *table, size_t first, size_t end, double at_first,
                           double at_end) {
    if (at_first == at_end || end - first == 1) {
        for (size_t piece = first; piece < end; piece++) {
            table->constants[piece] = at_first == at_end ? at_first : NAN;
        }
        return;
    }
    const size_t middle = (first + end) / 2;
    const double at_middle = exactly(table, (double)middle / EVEN_PIECES);
    find_constants(table, first, middle, at_first, at_middle);
    find_constants(table, middle, end, at_middle, at_end);
}

static void fill_table(size_t index, void *tables) {
    const QuantileTable *table = g_ptr_array_index((GPtrArray *)tables, index);
    if (table->constants) {
        find_constants(table, 0, EVEN_PIECES, NAN, NAN);
        return;
    }
    double cosines[2 * DEGREE];
    for (int k = 0; k < 2 * DEGREE; k++) {
        cosines[k] = cos(G_PI * k / DEGREE);
    }
    for (size_t piece = 0; piece < 2 * (size_t)TAIL_PIECES; piece++) {
        fit_piece(table, piece, cosines);
    }
}

static double evaluate_inverse(const GraphCall *call, const double *draw, double *slopes) {
    const GraphCall *inverse = ((const QuantileTable *)call)->inverse;
    return inverse->evaluate(inverse, draw, slopes);
}

static void look_up(const GraphCall *call, const double *const *operands, size_t count,
                    double *results) {
    const QuantileTable *table = (const QuantileTable *)call;
    for (size_t i = 0; i < count; i++) {
        const double draw = operands[0][i];
        const double value = table->series ? read_series(table->series, draw)
                                           : table->constants[(size_t)(draw * EVEN_PIECES)];
        results[i] = isnan(value) ? exactly(table, draw) : value;
    }
}

/* NULL if the node is no inverse of a draw. */
static QuantileTable *table_for(Graph *graph, GraphNode node) {
    const Operands operands = graph_operands(graph, node);
    if (graph_kind(graph, node) != STEP_CALL || operands.count != 1 ||
        !graph_is_draw(graph, operands.nodes[0])) {
        return NULL;
    }
    const char *name = graph_origin(graph, node).operation;
    if (!name || !(g_strv_contains(CONTINUOUS, name) || g_strv_contains(DISCRETE, name))) {
        return NULL;
    }
    Arena *arena = graph_arena(graph);
    const GraphCall *inverse = graph->steps[node].detail;
    QuantileTable table = {{evaluate_inverse, inverse->class, inverse->traits, look_up},
                           .inverse = inverse};
    if (g_strv_contains(DISCRETE, name)) {
        table.constants = ARENA_NEW(arena, double, EVEN_PIECES);
    } else {
        table.series = ARENA_NEW(arena, SeriesPiece, 2 * TAIL_PIECES);
    }
    return arena_copy(arena, &table, sizeof table);
}

void trial_graph_tabulate(TrialGraph *trials) {
    Graph *graph = trials->graph;
    g_autofree bool *needed =
        graph_needed(graph, trials->roots->len, (const GraphNode *)trials->roots->data);
    g_autoptr(GPtrArray) tables = g_ptr_array_new();
    for (GraphNode node = 1; node < graph->count && tables->len < MOST_TABLES; node++) {
        QuantileTable *table = needed[node] ? table_for(graph, node) : NULL;
        if (table) {
            graph->steps[node].detail = table;
            g_ptr_array_add(tables, table);
        }
    }
    parallel_for(tables->len, fill_table, tables);
}
