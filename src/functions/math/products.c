/* Sums over the matching elements of arrays. */
#include "base/system/limits.h"
#include "base/system/memory.h"
#include "functions/grid.h"
#include "functions/index/exact_sum.h"
#include "functions/math/running.h"
#include "functions/math/tally.h"
#include "functions/numbers.h"
#include "functions/registry.h"
#include "functions/rules.h"

/* SUMPRODUCT's arguments, all of one shape. */
typedef struct Factors {
    const Grid *grids;
    int32_t count, rows, columns;
    int32_t distinct_rows; /* the last of these stands for all the rows from there on */
    ErrorCode error;
} Factors;

static Factors factors_of(const Call *call) {
    Grid *grids = ARENA_NEW(call_arena(call), Grid, call->count);
    Factors factors = {.grids = grids, .count = call->count};
    for (int32_t i = 0; i < call->count && !factors.error; i++) {
        Value argument = call->arguments[i];
        if (value_is_picked_cell(call->host, argument)) {
            argument = value_intersect(call->host, argument);
        }
        grids[i] = grid_of_all(call->host, argument);
        factors.rows = grids[0].rows;
        factors.columns = grids[0].columns;
        factors.distinct_rows =
            MAX(factors.distinct_rows, MIN(grids[i].used_rows + 1, factors.rows));
        if (argument.kind == VALUE_ERROR) {
            factors.error = argument.error;
        } else if (grids[i].rows != factors.rows || grids[i].columns != factors.columns ||
                   is_refused_as_array(argument, &grids[i])) {
            factors.error = ERROR_VALUE;
        }
    }
    return factors;
}

static double row_weight(const Factors *factors, int32_t row) {
    return row == factors->distinct_rows - 1 ? factors->rows - row : 1;
}

/* The sum is a number, or the first error. `terms` may be NULL. */
static Value add_products(const Factors *factors, Value start, ArraySum *terms) {
    double sum = start.number;
    for (int32_t row = 0; row < factors->distinct_rows; row++) {
        for (int32_t column = 0; column < factors->columns; column++) {
            double product = row_weight(factors, row);
            for (int32_t i = 0; i < factors->count; i++) {
                Value item = grid_at(&factors->grids[i], row, column);
                if (item.kind == VALUE_ERROR) {
                    return value_error(item.error);
                }
                product *= item.kind == VALUE_NUMBER ? item.number : 0;
            }
            sum += product;
            if (terms) {
                array_sum_add(terms, product);
            }
        }
    }
    return value_number(terms ? array_sum_result(terms, sum) : sum);
}

static void add_folded(const Fold *fold, void *summary, const Area *areas) {
    Value *sum = summary;
    Grid *grids = ARENA_NEW(fold->host->arena, Grid, fold->count);
    for (int32_t i = 0; i < fold->count; i++) {
        grids[i] = grid_of_all(fold->host, value_area(fold->host->arena, areas[i]));
    }
    const int32_t rows = area_rows(*areas);
    const Factors factors = {grids, fold->count, rows, area_columns(*areas), .distinct_rows = rows};
    *sum = sum->kind == VALUE_ERROR ? *sum : add_products(&factors, *sum, NULL);
}

static void merge_folded(const Fold *fold G_GNUC_UNUSED, void *summary, const void *part) {
    Value *sum = summary;
    const Value *next = part;
    if (sum->kind != VALUE_ERROR) {
        *sum = next->kind == VALUE_ERROR ? *next : value_number(sum->number + next->number);
    }
}

static Value sum_product(const Call *call) {
    static const Value ZERO = {.kind = VALUE_NUMBER};
    static const FoldKind KIND = {FOLD_MEMO, sizeof(Value), &ZERO, add_folded, merge_folded};
    Fold fold = {call->host, .kind = &KIND};
    if (fold_takes(&fold, call->arguments, call->count)) {
        Value sum = ZERO;
        fold_areas(&fold, &sum);
        return sum;
    }
    const Factors factors = factors_of(call);
    if (factors.error) {
        return value_error(factors.error);
    }
    bool any_array = false;
    for (int32_t i = 0; i < call->count; i++) {
        any_array = any_array || call->arguments[i].kind == VALUE_ARRAY;
    }
    if (any_array && (int64_t)factors.distinct_rows * factors.columns > MOST_ADDED_IN_ORDER) {
        return add_products(&factors, ZERO, &(ArraySum){0});
    }
    return add_products(&factors, ZERO, NULL);
}

/* The product of the constant factors at one place; NAN if one is an error. */
static double constant_factor(const Factors *factors, int32_t row, int32_t column, unsigned *traits,
                              const Graph *graph) {
    double weight = row_weight(factors, row);
    for (int32_t i = 0; i < factors->count; i++) {
        const Value item = grid_at(&factors->grids[i], row, column);
        *traits |= graph_traits(graph, item.node);
        if (!item.node && item.kind != VALUE_NUMBER) {
            weight *= item.kind == VALUE_ERROR ? NAN : 0;
        } else if (!item.node) {
            weight *= item.number;
        }
    }
    return weight;
}

/* The product of the other factors; the constant 1 if there are none. */
static Term tracked_factor(Host *host, const Factors *factors, int32_t row, int32_t column) {
    Term product = term_constant(1);
    for (int32_t i = 0; i < factors->count; i++) {
        const Value item = grid_at(&factors->grids[i], row, column);
        if (item.node) {
            const Term factor =
                tally_of_item(host, SUMMARY_SUM, item, VALUE_ARRAY, READ_NUMBERS).total;
            product = term_multiply(host->graph, product, factor);
        }
    }
    return product;
}

static Value sum_product_rule(const Call *call, Value result) {
    Graph *graph = call->host->graph;
    Factors factors = factors_of(call);
    size_t capacity = (size_t)factors.distinct_rows * (size_t)factors.columns;
    if (factors.error || capacity > LIMIT_ARRAY_CELLS ||
        !memory_need_scratch((size_t)capacity * 2 * sizeof(Term))) {
        return rule_opaque(call, result);
    }
    Term *terms = ARENA_NEW(call_arena(call), Term, capacity);
    double *weights = ARENA_NEW(call_arena(call), double, capacity);
    size_t count = 0;
    for (int32_t row = 0; row < factors.distinct_rows; row++) {
        for (int32_t column = 0; column < factors.columns; column++) {
            unsigned traits = 0;
            const double weight = constant_factor(&factors, row, column, &traits, graph);
            /* A blank or a text alone is refused. */
            if (isnan(weight) || (capacity == 1 && traits & NODE_MIXED)) {
                return rule_opaque(call, result);
            }
            if (weight != 0 || (traits & NODE_MAY_ERR && graph_wants_all_branches(graph))) {
                weights[count] = weight;
                terms[count++] = tracked_factor(call->host, &factors, row, column);
            }
        }
    }
    const Tally sum = {.total = term_sum(graph, count, terms, weights)};
    return tally_result(call, SUMMARY_SUM, sum, result);
}

typedef enum PairSum { SQUARED_DIFFERENCES, DIFFERENCES_OF_SQUARES, SUMS_OF_SQUARES } PairSum;

static Term pair_term(Graph *graph, PairSum kind, Term x, Term y) {
    if (kind == SQUARED_DIFFERENCES) {
        return term_square(graph, term_subtract(graph, x, y));
    }
    Term x_squared = term_square(graph, x);
    Term y_squared = term_square(graph, y);
    return (kind == SUMS_OF_SQUARES ? term_add : term_subtract)(graph, x_squared, y_squared);
}

/* There is a part for each PairSum. */
static void take_pair(double *batch, const double *numbers) {
    double *parts = batch + 1;
    const double x = numbers[0];
    const double y = numbers[1];
    parts[SQUARED_DIFFERENCES] += (x - y) * (x - y);
    parts[DIFFERENCES_OF_SQUARES] += x * x - y * y;
    parts[SUMS_OF_SQUARES] += x * x + y * y;
}

static Value sum_pairs(const Call *call) {
    static const RunningRule RULE = {RUNNING_KIND, running_start_sums, running_join_sums,
                                     take_pair};
    Running running;
    if (running_of_pairs(call->host, (RunningRequest){&RULE, call->arguments, .count = 2},
                         &running)) {
        if (running.error || running.count == 0) {
            return value_error(running.error ? running.error : ERROR_DIV0);
        }
        return value_number(running.parts[call->function->variant]);
    }
    Graph *graph = call->host->graph;
    NumberPairs pairs = pairs_gather(call->host, call->arguments[0], call->arguments[1]);
    Numbers *xs = &pairs.first;
    xs->error = !xs->error && xs->count == 0 ? ERROR_DIV0 : xs->error;
    for (size_t i = 0; i < xs->count; i++) {
        xs->terms[i] =
            pair_term(graph, (PairSum)call->function->variant, xs->terms[i], pairs.second.terms[i]);
    }
    return numbers_result(call->host, xs, term_sum(graph, xs->count, xs->terms, NULL));
}

static Value series_sum(const Call *call) {
    Graph *graph = call->host->graph;
    Numbers coefficients = numbers_gather(call->host, call->arguments + 3, 1, READ_STRICTLY);
    Term x = call_term(call, 0, 0);
    for (size_t i = 0; i < coefficients.count && !coefficients.error; i++) {
        Term step = term_scale(graph, call_term(call, 2, 0), (double)i);
        Term exponent = term_add(graph, call_term(call, 1, 0), step);
        if (x.value == 0 && exponent.value == 0) {
            return value_error(ERROR_NUM);
        }
        coefficients.terms[i] =
            term_multiply(graph, coefficients.terms[i], term_power(graph, x, exponent));
    }
    return numbers_result(call->host, &coefficients,
                          term_sum(graph, coefficients.count, coefficients.terms, NULL));
}

static const Function functions[] = {
    {"SUMPRODUCT", "a(a)", "array, ...", "Adds the products of the arrays' matching elements.",
     .body = sum_product, .rule = sum_product_rule, .flags = FUNCTION_RULE_TAKES_ERRORS},
    {"SUMXMY2", "aa", "xs, ys", "Adds the squares of the differences between two arrays.",
     .body = sum_pairs, .rule = rule_recorded, .variant = SQUARED_DIFFERENCES},
    {"SUMX2MY2", "aa", "xs, ys", "Adds the differences between the squares of two arrays.",
     .body = sum_pairs, .rule = rule_recorded, .variant = DIFFERENCES_OF_SQUARES},
    {"SUMX2PY2", "aa", "xs, ys", "Adds the squares of two arrays.", .body = sum_pairs,
     .rule = rule_recorded, .variant = SUMS_OF_SQUARES},
    {"SERIESSUM", "kkka", "x, first_power, step, coefficients", "Adds up a power series.",
     .body = series_sum, .rule = rule_recorded},
};

DEFINE_FAMILY(products, "Totals", functions);
