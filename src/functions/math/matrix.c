#include "functions/math/matrix.h"

#include "base/system/limits.h"
#include "base/system/memory.h"
#include "base/system/parallel.h"
#include "functions/grid.h"
#include "functions/numbers.h"
#include "functions/registry.h"
#include "optim/linalg/blas.h"

#include <math.h>
#include <string.h>

/* BLAS pays only when every side of a product is at least this long. */
enum { BLAS_SIDE = 16 };

static void *take_zeros(Host *host, size_t size) {
    return memset(arena_take(host->arena, size), 0, size);
}

TermMatrix matrix_new(Host *host, size_t rows, size_t columns) {
    if (rows * columns > LIMIT_ARRAY_CELLS || !memory_need_scratch(rows * columns * sizeof(Term))) {
        return (TermMatrix){.error = ERROR_NUM};
    }
    return (TermMatrix){rows, columns, .values = take_zeros(host, rows * columns * sizeof(double))};
}

static void matrix_track(Host *host, TermMatrix *matrix, size_t index, GraphNode node) {
    if (node && !matrix->nodes) {
        matrix->nodes = take_zeros(host, matrix->rows * matrix->columns * sizeof(GraphNode));
    }
    if (matrix->nodes) {
        matrix->nodes[index] = node;
    }
}

void matrix_put(Host *host, TermMatrix *matrix, size_t row, size_t column, Term term) {
    size_t index = row * matrix->columns + column;
    matrix->values[index] = term.value;
    matrix_track(host, matrix, index, term.node);
}

TermMatrix matrix_transpose(Host *host, const TermMatrix *matrix) {
    TermMatrix turned = matrix_new(host, matrix->columns, matrix->rows);
    turned.error = matrix->error ? matrix->error : turned.error;
    for (size_t row = 0; row < turned.columns; row++) {
        for (size_t column = 0; column < matrix->columns; column++) {
            matrix_put(host, &turned, column, row, matrix_term(matrix, row, column));
        }
    }
    return turned;
}

TermMatrix matrix_of(Host *host, Value value) {
    Grid grid = grid_of_all(host, value);
    if (grid.is_range && grid.used_rows < grid.rows) {
        return (TermMatrix){.error = ERROR_VALUE};
    }
    TermMatrix matrix = matrix_new(host, (size_t)grid.rows, (size_t)grid.columns);
    size_t index = 0;
    for (int32_t row = 0; row < grid.rows && !matrix.error; row++) {
        for (int32_t column = 0; column < grid.columns; column++, index++) {
            Value item = grid_at(&grid, row, column);
            if (item.kind != VALUE_NUMBER) {
                return (TermMatrix){.error = item.kind == VALUE_ERROR ? item.error : ERROR_VALUE};
            }
            matrix.values[index] = item.number;
            matrix_track(host, &matrix, index, item.node);
        }
    }
    return matrix;
}

Value matrix_value(Host *host, const TermMatrix *matrix) {
    if (matrix->error) {
        return value_error(matrix->error);
    }
    Array *array = array_new(host->arena, (int64_t)matrix->rows, (int64_t)matrix->columns);
    for (size_t i = 0; array && i < matrix->rows * matrix->columns; i++) {
        double number = matrix->values[i];
        array->cells[i] =
            value_with_node(isfinite(number) ? value_number(number + 0.0) : value_error(ERROR_NUM),
                            matrix->nodes ? matrix->nodes[i] : 0);
    }
    return value_array(array);
}

VECTORISED static void multiply_directly(const TermMatrix *left, const TermMatrix *right,
                                         double *restrict product) {
    size_t inner = left->columns;
    size_t width = right->columns;
    for (size_t row = 0; row < left->rows; row++) {
        for (size_t k = 0; k < inner; k++) {
            double factor = left->values[row * inner + k];
            for (size_t column = 0; column < width; column++) {
                product[row * width + column] += factor * right->values[k * width + column];
            }
        }
    }
}

static void multiply_values(const TermMatrix *left, const TermMatrix *right, double *product) {
    int rows = (int)left->rows;
    int inner = (int)left->columns;
    int columns = (int)right->columns;
    if (MIN(rows, MIN(inner, columns)) < BLAS_SIDE || !blas_check(NULL)) {
        multiply_directly(left, right, product);
        return;
    }
    blas_enter();
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, rows, columns, inner, 1, left->values,
                inner, right->values, columns, 0, product, columns);
    blas_leave();
}

/* One element of a product. `terms` and `weights` are scratch space. */
static GraphNode record_element(Graph *graph, const TermMatrix *left, size_t row,
                                const TermMatrix *right, size_t column, Term *terms,
                                double *weights) {
    size_t count = 0;
    for (size_t k = 0; k < left->columns; k++) {
        Term a = matrix_term(left, row, k);
        Term b = matrix_term(right, k, column);
        if (a.node && b.node) {
            terms[count] = a.node == b.node ? term_square(graph, a) : term_multiply(graph, a, b);
            weights[count] = 1;
        } else {
            terms[count] = a.node ? a : b;
            weights[count] = a.node ? b.value : a.value;
        }
        count += weights[count] != 0;
    }
    return term_sum(graph, count, terms, weights).node;
}

TermMatrix matrix_multiply(Host *host, const TermMatrix *left, const TermMatrix *right) {
    if (left->error || right->error) {
        return left->error ? *left : *right;
    }
    if (left->columns != right->rows) {
        return (TermMatrix){.error = ERROR_VALUE};
    }
    TermMatrix product = matrix_new(host, left->rows, right->columns);
    if (product.error) {
        return product;
    }
    multiply_values(left, right, product.values);
    if (left->nodes || right->nodes) {
        Term *terms = ARENA_NEW(host->arena, Term, left->columns);
        double *weights = ARENA_NEW(host->arena, double, left->columns);
        for (size_t i = 0; i < product.rows * product.columns; i++) {
            matrix_track(host, &product, i,
                         record_element(host->graph, left, i / product.columns, right,
                                        i % product.columns, terms, weights));
        }
    }
    return product;
}

static Value multiply(const Call *call) {
    TermMatrix left = matrix_of(call->host, call->arguments[0]);
    TermMatrix right = matrix_of(call->host, call->arguments[1]);
    TermMatrix product = matrix_multiply(call->host, &left, &right);
    for (size_t i = 0; i < product.rows * product.columns; i++) {
        product.error = isfinite(product.values[i]) ? product.error : ERROR_NUM;
    }
    return matrix_value(call->host, &product);
}

/* A square matrix as LAPACK leaves it. LAPACK sees the transpose, which has the same determinant
 * and the transposed inverse. */
typedef struct Factored {
    TermMatrix matrix;
    lapack_int size, *pivots;
    bool singular;
} Factored;

static Factored factor(Host *host, TermMatrix matrix) {
    Factored factored = {.matrix = matrix, .size = (lapack_int)matrix.rows};
    factored.matrix.values =
        arena_copy(host->arena, matrix.values, matrix.rows * matrix.rows * sizeof(double));
    factored.matrix.nodes = NULL;
    factored.pivots = ARENA_NEW(host->arena, lapack_int, matrix.rows);
    lapack_int status = 0;
    blas_enter();
    LAPACK_dgetrf(&factored.size, &factored.size, factored.matrix.values, &factored.size,
                  factored.pivots, &status);
    blas_leave();
    factored.singular = status != 0;
    return factored;
}

static double determinant_of(const Factored *factored) {
    long double product = 1;
    for (lapack_int i = 0; i < factored->size; i++) {
        double pivot = factored->matrix.values[(size_t)i * (factored->matrix.rows + 1)];
        product *= factored->pivots[i] == i + 1 ? pivot : -pivot;
    }
    return (double)product + 0.0;
}

/* Overwrites the factors. */
static TermMatrix inverse_of(Host *host, Factored *factored) {
    enum { BLOCK_COLUMNS = 64 };
    lapack_int work_size = factored->size * BLOCK_COLUMNS;
    double *work = ARENA_NEW(host->arena, double, work_size);
    lapack_int status = 0;
    blas_enter();
    LAPACK_dgetri(&factored->size, factored->matrix.values, &factored->size, factored->pivots, work,
                  &work_size, &status);
    blas_leave();
    return factored->matrix;
}

/* Without room for LAPACK the formula is left uncalculated, since an error would pass for its
 * result. */
static bool can_factor(Host *host) {
    if (blas_check(NULL)) {
        return true;
    }
    memory_run_short("linear algebra");
    host->methods->decline(host, "more memory than there is");
    return false;
}

static TermMatrix square_argument(const Call *call) {
    TermMatrix matrix = matrix_of(call->host, call->arguments[0]);
    if (!matrix.error && matrix.rows != matrix.columns) {
        matrix.error = ERROR_VALUE;
    }
    if (!matrix.error && !can_factor(call->host)) {
        matrix.error = ERROR_NUM;
    }
    return matrix;
}

static Value determinant(const Call *call) {
    TermMatrix matrix = square_argument(call);
    if (matrix.error) {
        return value_error(matrix.error);
    }
    Factored factored = factor(call->host, matrix);
    return value_number(determinant_of(&factored));
}

/* The determinant is linear in each element, so a slope is the change that a unit step makes. */
static double cofactor(Host *host, TermMatrix matrix, size_t index) {
    Arena mark = *host->arena;
    double kept = matrix.values[index];
    matrix.values[index] += 1;
    Factored factored = factor(host, matrix);
    matrix.values[index] = kept;
    double slope = determinant_of(&factored);
    arena_rewind(host->arena, mark);
    return slope;
}

static Value determinant_rule(const Call *call, Value result) {
    Host *host = call->host;
    TermMatrix matrix = square_argument(call);
    size_t size = matrix.rows;
    Factored factored = factor(host, matrix);
    TermMatrix inverse = factored.singular ? matrix : inverse_of(host, &factored);
    Term *terms = ARENA_NEW(host->arena, Term, size * size);
    double *slopes = ARENA_NEW(host->arena, double, size *size);
    size_t count = 0;
    for (size_t i = 0; i < size * size; i++) {
        terms[count] = matrix_term(&matrix, i / size, i % size);
        if (terms[count].node) {
            slopes[count++] = factored.singular
                                  ? cofactor(host, matrix, i)
                                  : result.number * inverse.values[i % size * size + i / size];
        }
    }
    return term_value(term_smooth(host->graph, result.number, count, terms, slopes));
}

GraphNode matrix_cause(Host *host, const TermMatrix *matrix) {
    size_t count = matrix->nodes ? matrix->rows * matrix->columns : 0;
    Term *terms = ARENA_NEW(host->arena, Term, count);
    for (size_t i = 0; i < count; i++) {
        terms[i] = (Term){matrix->values[i], matrix->nodes[i]};
    }
    return term_sum(host->graph, count, terms, NULL).node;
}

/* The inverse B of A moves as -B A B does with B held still. An element with no slope at this point
 * may have one elsewhere, so each is made to depend on all of A. */
static void record_inverse(Host *host, const TermMatrix *matrix, TermMatrix *inverse) {
    TermMatrix half = matrix_multiply(host, inverse, matrix);
    TermMatrix change = matrix_multiply(host, &half, inverse);
    Term all = {0, matrix_cause(host, matrix)};
    const double slopes[] = {-1, 0};
    for (size_t i = 0; i < matrix->rows * matrix->columns; i++) {
        const Term operands[] = {matrix_term(&change, i / change.columns, i % change.columns), all};
        matrix_track(host, inverse, i,
                     term_smooth(host->graph, inverse->values[i], 2, operands, slopes).node);
    }
}

TermMatrix matrix_invert(Host *host, const TermMatrix *matrix) {
    if (matrix->error) {
        return *matrix;
    }
    Factored factored = factor(host, *matrix);
    if (factored.singular) {
        return (TermMatrix){.error = ERROR_NUM};
    }
    TermMatrix inverse = inverse_of(host, &factored);
    if (matrix->nodes) {
        record_inverse(host, matrix, &inverse);
    }
    return inverse;
}

static Value invert(const Call *call) {
    TermMatrix matrix = square_argument(call);
    TermMatrix inverse = matrix_invert(call->host, &matrix);
    return matrix_value(call->host, &inverse);
}

static Value identity(const Call *call) {
    int32_t size = call_integer(call, 0, 0);
    if (size < 1) {
        return value_error(ERROR_VALUE);
    }
    Array *array = array_new(call_arena(call), size, size);
    for (int32_t i = 0; array && i < size * size; i++) {
        array->cells[i] = value_number(i % (size + 1) == 0);
    }
    return value_array(array);
}

static const Function functions[] = {
    {"MMULT", "aa", "left, right", "Multiplies two matrices.", .body = multiply,
     .rule = rule_recorded},
    {"MINVERSE", "a", "matrix", "Inverts a square matrix.", .body = invert, .rule = rule_recorded},
    {"MDETERM", "a", "matrix", "Gives a square matrix's determinant.", .body = determinant,
     .rule = determinant_rule},
    {"MUNIT", "n", "size", "Gives the identity matrix.", .body = identity, .flags = FUNCTION_NEW},
};

DEFINE_FAMILY(matrix, "Mathematics", functions);
