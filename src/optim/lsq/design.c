#include "optim/lsq/design.h"

#include "base/system/failure.h"
#include "base/system/limits.h"
#include "base/system/memory.h"
#include "base/system/parallel.h"
#include "optim/linalg/vector.h"

/* The rows are cut into a fixed number of shares, so the sums don't depend on the threads. A block
 * fits the cache, lanes vectorise, and the square of 2^LARGEST_EXPONENT is still a double. */
enum { BLOCK = 256, LANES = 8, MOST_SHARES = 16, LEAST_SHARE_ROWS = 4096, LARGEST_EXPONENT = 500 };

/* One term over a block of rows, padded with zeros. */
typedef struct TermBlock {
    double high[BLOCK], low[BLOCK];
} TermBlock;

typedef struct Pass {
    const Design *design;
    void (*visit)(const struct Pass *pass, TermBlock *columns, size_t first, size_t count,
                  Extended *sums);
    size_t sum_count;
    const Extended *solution;
    double *residuals;
    size_t shares;
    Extended *sums; /* for each share */
} Pass;

static bool find_sizes(const Regression *data, double *sizes, GError **error) {
    for (size_t i = 0; i < data->rows; i++) {
        for (size_t j = 0; j < data->features + (data->y != NULL); j++) {
            const double size =
                fabs(j < data->features ? data->x[i * data->features + j] : data->y[i]);
            if (!isfinite(size)) {
                return fail(error, FAILURE_CONTENT,
                            "data row %zu holds a number that is not finite", i + 1);
            }
            sizes[j] = MAX(sizes[j], size);
        }
    }
    return true;
}

static bool check_exponent(int exponent, size_t degree, GError **error) {
    return (size_t)ABS(exponent) * degree <= LARGEST_EXPONENT ||
           fail(error, FAILURE_CONTENT, "the data or their powers are too %s to square",
                exponent > 0 ? "large" : "small");
}

static bool set_scales(double *scales, double size, size_t degree, GError **error) {
    const int exponent = size > 0 ? ilogb(size) + 1 : 0;
    if (!check_exponent(exponent, degree, error)) {
        return false;
    }
    for (size_t power = 1; power <= degree; power++) {
        scales[power - 1] = ldexp(1, -exponent * (int)power);
    }
    return true;
}

static size_t count_shares(size_t rows, size_t terms) {
    const size_t share_rows = MAX(LEAST_SHARE_ROWS, 2 * terms);
    return CLAMP(rows / share_rows, 1, MOST_SHARES);
}

bool design_init(Design *design, const Regression *regression, GError **error) {
    const size_t degree = MAX(regression->degree, 1);
    const size_t terms = regression->intercept + regression->product_count +
                         regression->features * MIN(degree, LIMIT_REGRESSION_TERMS + 1);
    if (regression->rows == 0 || terms == 0) {
        return fail(error, FAILURE_CONTENT, "a regression needs at least one row and one term");
    }
    if (terms > LIMIT_REGRESSION_TERMS) {
        return fail(error, FAILURE_LIMIT, "a regression can have at most %d terms",
                    LIMIT_REGRESSION_TERMS);
    }
    /* Each share of the rows has a matrix of sums, and the fit has two more. */
    const size_t matrices = count_shares(regression->rows, terms) + 2;
    if (!memory_check(matrices * terms * terms * sizeof(Extended) +
                          regression->rows * sizeof(double),
                      "the regression", error)) {
        return false;
    }
    *design = (Design){regression, terms, degree, vector_new(terms + 1)};
    g_autofree double *sizes = vector_new(regression->features + 1);
    bool valid = find_sizes(regression, sizes, error);
    design->scales[0] = 1;
    double *scales = design->scales + regression->intercept;
    for (size_t j = 0; valid && j < regression->features; j++) {
        valid = set_scales(scales + j * degree, sizes[j], degree, error);
    }
    for (size_t k = 0; valid && k < regression->product_count; k++) {
        const FeaturePair product = regression->products[k];
        const double scale = scales[product.first * degree] * scales[product.second * degree];
        scales[regression->features * degree + k] = scale;
        valid = check_exponent(ilogb(1 / scale), 1, error);
    }
    return valid && set_scales(design->scales + terms, sizes[regression->features], 1, error);
}

void design_clear(Design *design) {
    g_free(design->scales);
}

VECTORISED static void column_multiply(TermBlock *restrict product, const TermBlock *a,
                                       const TermBlock *b) {
    for (size_t i = 0; i < BLOCK; i++) {
        const Extended value =
            extended_multiply((Extended){a->high[i], a->low[i]}, extended(b->high[i]));
        product->high[i] = value.high;
        product->low[i] = value.low;
    }
}

VECTORISED static void column_subtract(TermBlock *restrict from, Extended factor,
                                       const TermBlock *column) {
    for (size_t i = 0; i < BLOCK; i++) {
        const Extended value =
            extended_less_product((Extended){from->high[i], from->low[i]},
                                  (Extended){column->high[i], column->low[i]}, factor);
        from->high[i] = value.high;
        from->low[i] = value.low;
    }
}

VECTORISED static Extended column_dot(const TermBlock *a, const TermBlock *b, size_t count) {
    double high[LANES] = {0};
    double low[LANES] = {0};
    for (size_t first = 0; first < count; first += LANES) {
#pragma GCC unroll 2
        for (size_t lane = 0; lane < LANES; lane++) {
            const size_t i = first + lane;
            const Extended sum = extended_add_product((Extended){high[lane], low[lane]},
                                                      (Extended){a->high[i], a->low[i]},
                                                      (Extended){b->high[i], b->low[i]});
            high[lane] = sum.high;
            low[lane] = sum.low;
        }
    }
    Extended total = extended(0);
    for (size_t lane = 0; lane < LANES; lane++) {
        total = extended_add(total, (Extended){high[lane], low[lane]});
    }
    return total;
}

static void fill_block(const Design *design, size_t first, size_t count, TermBlock *columns) {
    const Regression *data = design->regression;
    for (size_t i = 0; i < BLOCK; i++) {
        columns[0].high[i] = i < count;
    }
    for (size_t j = 0, term = data->intercept; j < data->features; j++, term += design->degree) {
        for (size_t i = 0; i < BLOCK; i++) {
            columns[term].high[i] =
                i < count ? data->x[(first + i) * data->features + j] * design->scales[term] : 0;
        }
        for (size_t power = 1; power < design->degree; power++) {
            column_multiply(&columns[term + power], &columns[term + power - 1], &columns[term]);
        }
    }
    TermBlock *powers = columns + data->intercept;
    for (size_t k = 0; k < data->product_count; k++) {
        column_multiply(&powers[data->features * design->degree + k],
                        &powers[data->products[k].first * design->degree],
                        &powers[data->products[k].second * design->degree]);
    }
    TermBlock *y = &columns[design->terms];
    *y = (TermBlock){0};
    for (size_t i = 0; data->y && i < count; i++) {
        y->high[i] = data->y[first + i] * design->scales[design->terms];
    }
}

static void run_share(size_t share, void *data) {
    const Pass *pass = data;
    const size_t rows = pass->design->regression->rows;
    const size_t end = rows * (share + 1) / pass->shares;
    g_autofree TermBlock *columns = g_new0(TermBlock, pass->design->terms + 1);
    for (size_t first = rows * share / pass->shares; first < end; first += BLOCK) {
        const size_t count = MIN(BLOCK, end - first);
        fill_block(pass->design, first, count, columns);
        pass->visit(pass, columns, first, count, pass->sums + share * pass->sum_count);
    }
}

/* Visits every block, and returns the sums. */
static Extended *run_pass(Pass pass) {
    pass.shares = count_shares(pass.design->regression->rows, pass.design->terms);
    pass.sums = g_new0(Extended, pass.shares * pass.sum_count);
    parallel_for(pass.shares, run_share, &pass);
    for (size_t k = pass.sum_count; k < pass.shares * pass.sum_count; k++) {
        pass.sums[k % pass.sum_count] = extended_add(pass.sums[k % pass.sum_count], pass.sums[k]);
    }
    return g_renew(Extended, pass.sums, pass.sum_count);
}

static void add_products(const Pass *pass, TermBlock *columns, size_t first G_GNUC_UNUSED,
                         size_t count, Extended *sums) {
    const size_t side = pass->design->terms + 1;
    for (size_t i = 0; i < side; i++) {
        for (size_t j = 0; j <= i; j++) {
            sums[i * side + j] =
                extended_add(sums[i * side + j], column_dot(&columns[i], &columns[j], count));
        }
    }
}

Extended *design_gram(const Design *design) {
    const size_t side = design->terms + 1;
    return run_pass((Pass){.design = design, .visit = add_products, .sum_count = side * side});
}

static void add_overlaps(const Pass *pass, TermBlock *columns, size_t first, size_t count,
                         Extended *sums) {
    const size_t terms = pass->design->terms;
    TermBlock *residuals = &columns[terms];
    for (size_t j = 0; j < terms; j++) {
        column_subtract(residuals, pass->solution[j], &columns[j]);
    }
    for (size_t j = 0; j < terms; j++) {
        sums[j] = extended_add(sums[j], column_dot(&columns[j], residuals, count));
    }
    for (size_t i = 0; i < count; i++) {
        pass->residuals[first + i] = residuals->high[i] / pass->design->scales[terms];
    }
}

void design_residuals(const Design *design, const Extended *solution, double *residuals,
                      Extended *overlaps) {
    g_autofree Extended *sums =
        run_pass((Pass){design, add_overlaps, design->terms, solution, residuals, 0, NULL});
    for (size_t j = 0; j < design->terms; j++) {
        overlaps[j] = sums[j];
    }
}
