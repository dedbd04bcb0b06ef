#include "base/system/failure.h"
#include "optim/linalg/vector.h"
#include "optim/qp/qp.h"
#include "optim/svm/kernel_cache.h"
#include "support/test.h"

typedef struct Sample {
    Svm svm;
    double *x, *labels;
} Sample;

static void sample_clear(Sample *sample) {
    g_free(sample->x);
    g_free(sample->labels);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sample, sample_clear)

/* Two clouds whose centres are 2 `apart` from each other in every feature; they touch at 1. */
static Sample clouds(int seed, size_t rows, size_t features, double apart, double cost) {
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)seed);
    Sample sample = {.x = vector_new(rows * features), .labels = vector_new(rows)};
    for (size_t i = 0; i < rows; i++) {
        sample.labels[i] = i % 3 ? 1 : -1;
        for (size_t j = 0; j < features; j++) {
            sample.x[i * features + j] =
                g_rand_double_range(random, -1, 1) + apart * sample.labels[i];
        }
    }
    sample.svm =
        (Svm){rows, features, sample.x, sample.labels, cost, {KERNEL_LINEAR, 0, 0}, NULL, NULL};
    return sample;
}

static Sample heatstroke(void) {
    enum { ROWS = 15 };
    g_autofree char *path = test_source_path("samples/heatstroke.csv");
    g_autofree char *text = NULL;
    ck_assert(g_file_get_contents(path, &text, NULL, NULL));
    g_auto(GStrv) fields = g_strsplit_set(text, ",\n", -1);
    Sample sample = clouds(0, ROWS, 2, 0, INFINITY);
    for (size_t k = 0; k < 3 * ROWS; k++) {
        *(k % 3 == 2 ? &sample.labels[k / 3] : &sample.x[k - k / 3]) =
            g_ascii_strtod(fields[k + 3], NULL);
    }
    return sample;
}

static SvmResult solved(const Svm *svm, Outcome outcome) {
    SvmResult result;
    ck_assert(svm_solve(svm, NULL, &result, NULL));
    ck_assert_str_eq(outcome_name(result.outcome), outcome_name(outcome));
    return result;
}

static double plain_kernel(const Svm *svm, size_t a, size_t b) {
    double product = 0;
    double distance = 0;
    for (size_t j = 0; j < svm->features; j++) {
        product += svm->x[a * svm->features + j] * svm->x[b * svm->features + j];
        distance += pow(svm->x[a * svm->features + j] - svm->x[b * svm->features + j], 2);
    }
    const Kernel kernel = svm->kernel;
    return kernel.kind == KERNEL_LINEAR ? product
           : kernel.kind == KERNEL_RBF  ? exp(-kernel.gamma * distance)
                                        : pow(kernel.gamma * product + 1, kernel.degree);
}

static void assert_weights_follow(const Svm *svm, const SvmResult *result) {
    for (size_t j = 0; j < svm->features; j++) {
        double sum = 0;
        double size = 0;
        for (size_t i = 0; i < svm->rows; i++) {
            const double term =
                result->multipliers[i] * svm->labels[i] * svm->x[i * svm->features + j];
            sum += term;
            size += fabs(term);
        }
        ck_assert_double_le(fabs(sum - result->weights[j]), 1e-11 * size);
    }
}

/* The optimality conditions, which prove the answer whatever found it. */
static void assert_optimal(const Svm *svm, const SvmResult *result, double tolerance) {
    g_autofree double *scores = vector_new(svm->rows);
    svm_decide(svm, result, svm->x, svm->rows, scores);
    double worst = 0;
    for (size_t i = 0; i < svm->rows; i++) {
        const double multiplier = result->multipliers[i];
        const double cost = svm_row_cost(svm, i);
        const double excess = svm->labels[i] * scores[i] - 1;
        worst = fmax(worst, multiplier < 0 || multiplier > cost ? INFINITY : 0);
        worst = fmax(worst, fmax(multiplier > 0 ? excess : 0, multiplier < cost ? -excess : 0));
        worst = fmax(worst, fabs(scores[i] - result->scores[i]) / fmax(1, fabs(scores[i])));
    }
    ck_assert_double_le(worst, tolerance);
    ck_assert_double_le(fabs(vector_dot(result->multipliers, svm->labels, svm->rows)),
                        1e-11 * result->objective);
    ck_assert_double_le(result->gap, tolerance);
    if (result->weights) {
        assert_weights_follow(svm, result);
    }
}

static void assert_solves(const Svm *svm, double tolerance, const char *method) {
    g_auto(SvmResult) result = solved(svm, OUTCOME_OPTIMAL);
    assert_optimal(svm, &result, tolerance);
    ck_assert_str_eq(method ? result.method : "", method ? method : "");
}

/* The dual as a workbook holds it: a full table of products. */
static QpResult solve_as_table(const Svm *svm) {
    g_auto(Arena) arena = {0};
    const size_t rows = svm->rows;
    double *table = arena_vector(&arena, rows * rows);
    double *linear = arena_vector(&arena, rows);
    double *high = arena_vector(&arena, rows);
    const double *zeros = arena_vector(&arena, rows);
    Triplets entries = {0};
    for (size_t i = 0; i < rows; i++) {
        triplets_add(&entries, 0, i, svm->labels[i]);
        linear[i] = -1;
        high[i] = svm->cost;
        for (size_t j = 0; j < rows; j++) {
            table[i * rows + j] = svm->labels[i] * svm->labels[j] * plain_kernel(svm, i, j);
        }
    }
    g_autoptr(Sparse) balance = sparse_from_triplets(&entries, 1, rows);
    const Qp qp = {.variables = rows,
                   .dense_hessian = table,
                   .linear = linear,
                   .rows = balance,
                   .row_low = zeros,
                   .row_high = zeros,
                   .low = zeros,
                   .high = high};
    QpResult result;
    ck_assert(qp_solve(&qp, NULL, &result, NULL));
    return result;
}

TEST(heatstroke_is_exact_from_arrays_and_from_its_table) {
    g_auto(Sample) sample = heatstroke();
    g_auto(SvmResult) result = solved(&sample.svm, OUTCOME_OPTIMAL);
    g_auto(QpResult) table = solve_as_table(&sample.svm);
    const double want[15] = {[0] = 58. / 1083, [8] = 1028. / 3249, [10] = 1202. / 3249};
    for (size_t i = 0; i < G_N_ELEMENTS(want); i++) {
        ck_assert_double_le(fabs(result.multipliers[i] - want[i]), 1e-14 * want[i]);
        ck_assert_double_le(fabs(table.x[i] - want[i]), 1e-12 * want[i]);
    }
    assert_near(result.weights[0], 48. / 57, 1e-15);
    assert_near(result.weights[1], 10. / 57, 1e-15);
    assert_near(result.intercept, -1923. / 57, 1e-15);
    assert_near(result.objective, 1202. / 3249, 1e-15);
}

TEST_EACH(unscaled_constant_repeated_and_collinear_columns, 8) {
    g_auto(Sample) sample =
        clouds(_i, 300, 6, _i % 4 ? 0.3 : 1.1, _i % 4 ? pow(10, _i - 4) : INFINITY);
    for (size_t i = 0; i < sample.svm.rows; i++) {
        double *row = sample.x + i * sample.svm.features;
        row[0] = 1e4 * row[0] + 1e6;
        row[1] *= 1e-3;
        row[3] = 0.1;
        row[4] = row[2];
        row[5] = row[1] + 3 * row[2];
    }
    assert_solves(&sample.svm, 1e-10, "interior point, low rank");
}

TEST_EACH(repeated_rows_and_ties, 4) {
    g_auto(Sample) sample = clouds(_i, _i < 2 ? 80 : 3000, 3, _i % 2 ? 0.4 : 0, 2);
    for (size_t k = 0; k < sample.svm.rows * sample.svm.features; k++) {
        sample.x[k] = round(sample.x[k]);
    }
    g_auto(SvmResult) result = solved(&sample.svm, OUTCOME_OPTIMAL);
    assert_optimal(&sample.svm, &result, 1e-10);
}

TEST(more_features_than_rows) {
    g_auto(Sample) sample = clouds(1, 20, 500, 0, INFINITY);
    assert_solves(&sample.svm, 1e-12, "interior point, dense");
}

TEST_EACH(many_rows_are_solved_through_a_sample, 4) {
    const double costs[] = {1e-3, 1, 1e3, INFINITY};
    g_auto(Sample) sample = clouds(_i, 20000, 4, _i < 3 ? 0.3 * (_i + 1) : 1, costs[_i]);
    assert_solves(&sample.svm, 1e-9, NULL);
}

TEST(with_no_free_support_vector_the_intercept_is_central) {
    const Svm svm = {
        4,    1,   (double[]){0, 1, 3, 8}, (double[]){-1, -1, 1, 1}, 0.01, {KERNEL_LINEAR, 0, 0},
        NULL, NULL};
    g_auto(SvmResult) result = solved(&svm, OUTCOME_OPTIMAL);
    for (size_t i = 0; i < svm.rows; i++) {
        ck_assert_double_eq(result.multipliers[i], 0.01);
    }
    /* w = 0.1, and every b from -1 to 0.2 costs the same. */
    assert_near(result.weights[0], 0.1, 1e-15);
    assert_near(result.intercept, -0.4, 1e-15);
}

TEST_EACH(the_rows_in_conflict_are_few_and_all_needed, 6) {
    g_auto(Sample) sample = clouds(_i, _i ? 60 : 5000, 1 + _i, 0.05, INFINITY);
    g_auto(SvmResult) result = solved(&sample.svm, OUTCOME_INFEASIBLE);
    const size_t features = sample.svm.features;
    ck_assert_uint_eq(result.conflict_count, features + 2);
    for (size_t left_out = 0; left_out <= result.conflict_count; left_out++) {
        g_auto(Sample) part = clouds(0, result.conflict_count, features, 0, INFINITY);
        part.svm.rows = 0;
        for (size_t k = 0; k < result.conflict_count; k++) {
            const size_t row = result.conflicts[k];
            vector_copy(part.x + part.svm.rows * features, sample.x + row * features, features);
            part.labels[part.svm.rows] = sample.labels[row];
            part.svm.rows += k != left_out;
        }
        g_auto(QpResult) dual = solve_as_table(&part.svm);
        ck_assert_int_eq(dual.outcome,
                         left_out < result.conflict_count ? OUTCOME_OPTIMAL : OUTCOME_UNBOUNDED);
    }
}

TEST(one_point_in_both_classes_defeats_any_kernel) {
    g_auto(Sample) sample = clouds(1, 50, 2, 0, INFINITY);
    vector_copy(sample.x + 2 * 30, sample.x + 2 * 7, 2);
    sample.svm.kernel = (Kernel){KERNEL_RBF, 5, 0};
    g_auto(SvmResult) result = solved(&sample.svm, OUTCOME_INFEASIBLE);
    ck_assert(result.conflict_count == 2 && result.conflicts[0] == 7 && result.conflicts[1] == 30);
}

static const struct {
    size_t rows, features;
    double cost;
    Kernel kernel;
    const char *method;
} KERNEL_CASES[] = {
    {80, 3, 10, {KERNEL_LINEAR, 0, 0}, "interior point, low rank"},
    {80, 3, 10, {KERNEL_RBF, 0.5, 0}, "interior point, dense"},
    {60, 3, INFINITY, {KERNEL_RBF, 4, 0}, "interior point, dense"},
    {120, 3, 1, {KERNEL_POLYNOMIAL, 0.7, 3}, "interior point, low rank"},
    {80, 12, 1, {KERNEL_POLYNOMIAL, 0.1, 4}, "interior point, dense"},
    {450, 5, 1, {KERNEL_RBF, 0.3, 0}, "SMO"},
    {450, 2, 1000, {KERNEL_RBF, 3, 0}, "SMO"},
    {450, 12, 0.5, {KERNEL_POLYNOMIAL, 0.1, 4}, "SMO"},
};

TEST_EACH(every_route_agrees_with_the_table_of_products, G_N_ELEMENTS(KERNEL_CASES)) {
    g_auto(Sample) sample =
        clouds(_i, KERNEL_CASES[_i].rows, KERNEL_CASES[_i].features, 0.2, KERNEL_CASES[_i].cost);
    sample.svm.kernel = KERNEL_CASES[_i].kernel;
    g_auto(SvmResult) result = solved(&sample.svm, OUTCOME_OPTIMAL);
    ck_assert_str_eq(result.method, KERNEL_CASES[_i].method);
    assert_optimal(&sample.svm, &result, 1e-7);
    g_auto(QpResult) table = solve_as_table(&sample.svm);
    assert_near(result.objective, -table.objective, 1e-10);
    g_auto(SvmResult) refined = {0};
    ck_assert(svm_refine(&sample.svm, table.x, NULL, &refined, NULL));
    ck_assert_uint_eq(refined.iterations, 0);
    assert_optimal(&sample.svm, &refined, 1e-9);
}

static const struct {
    size_t features;
    double cost, offset, rounding;
    Kernel kernel;
} LARGE_CASES[] = {
    {20, 1, 0, 0, {KERNEL_RBF, 0.1, 0}},     /* by products */
    {20, 1, 1e9, 0, {KERNEL_RBF, 0.1, 0}},   /* far from the origin */
    {20, 10, 0, 0, {KERNEL_RBF, 3, 0}},      /* too spread out for products */
    {3, 1, 0, 0, {KERNEL_RBF, 1e9, 0}},      /* and for single precision */
    {6, 1000, 0, 0, {KERNEL_RBF, 0.7, 0}},   /* needs the preconditioner */
    {8, INFINITY, 0, 0, {KERNEL_RBF, 1, 0}}, /* a hard margin */
    {4, 0.1, 0, 2, {KERNEL_RBF, 1, 0}},      /* duplicates, also across classes */
    {12, 0.5, 0, 0, {KERNEL_POLYNOMIAL, 0.2, 4}},
};

static Sample large_case(int index) {
    Sample sample = clouds(index, 1300, LARGE_CASES[index].features, 0.1, LARGE_CASES[index].cost);
    const double rounding = LARGE_CASES[index].rounding;
    for (size_t k = 0; k < sample.svm.rows * sample.svm.features; k++) {
        sample.x[k] =
            LARGE_CASES[index].offset + (rounding ? round(rounding * sample.x[k]) : sample.x[k]);
    }
    static const double weights[] = {0.7, 3};
    sample.svm.class_weights = index % 2 ? NULL : weights;
    sample.svm.kernel = LARGE_CASES[index].kernel;
    return sample;
}

TEST_EACH(blocks_in_single_precision_end_at_the_exact_optimum, G_N_ELEMENTS(LARGE_CASES)) {
    g_auto(Sample) sample = large_case(_i);
    const Svm *svm = &sample.svm;
    g_auto(SvmResult) result = solved(svm, OUTCOME_OPTIMAL);
    assert_optimal(svm, &result, 5e-8);
    for (size_t row = 0; row < svm->rows; row += 50) {
        double score = result.intercept;
        for (size_t i = 0; i < svm->rows; i++) {
            score += result.multipliers[i] * svm->labels[i] * plain_kernel(svm, row, i);
        }
        ck_assert_double_eq_tol(result.scores[row], score, 1e-10);
    }
}

TEST(a_kernel_gives_the_same_bits_on_any_number_of_threads) {
    g_auto(Sample) sample = large_case(0);
    g_setenv("CELLSOLVE_THREADS", "1", true);
    g_auto(SvmResult) one = solved(&sample.svm, OUTCOME_OPTIMAL);
    g_setenv("CELLSOLVE_THREADS", "3", true);
    g_auto(SvmResult) three = solved(&sample.svm, OUTCOME_OPTIMAL);
    g_unsetenv("CELLSOLVE_THREADS");
    ck_assert_mem_eq(one.multipliers, three.multipliers, sample.svm.rows * sizeof(double));
    ck_assert_mem_eq(one.scores, three.scores, sample.svm.rows * sizeof(double));
}

/* 37 rows and 11 points fill no whole number of tiles or groups. */
static void assert_loops_agree(KernelForm form, VectorUnit unit) {
    enum { ROWS = 37, POINTS = 11 };
    const Svm *svm = form.svm;
    const double tolerance = form.precision == PRECISION_SINGLE ? 1e-5 : 1e-14;
    g_auto(KernelRows) rows = kernel_rows(form, (RowChoice){svm->x, NULL, ROWS});
    rows.loops = tiles_loops(unit, form.precision);
    double block[POINTS][ROWS];
    double *columns[POINTS];
    size_t chosen[POINTS];
    double weights[ROWS] = {0};
    for (size_t p = 0; p < POINTS; p++) {
        columns[p] = block[p];
        chosen[p] = 3 * p;
        weights[3 * p] = 1 + (double)p;
    }
    double sums[ROWS] = {0};
    double column[ROWS];
    kernel_add_sums(&rows, weights, sums);
    kernel_columns(&rows, chosen, POINTS, columns);
    kernel_column(&rows, chosen[2], column);
    for (size_t k = 0; k < ROWS; k++) {
        double sum = 0;
        for (size_t p = 0; p < POINTS; p++) {
            assert_near(block[p][k], plain_kernel(svm, k, chosen[p]), tolerance);
            sum += weights[chosen[p]] * block[p][k];
        }
        assert_near(column[k], block[2][k], tolerance);
        assert_near(sums[k], sum, tolerance);
    }
}

TEST_EACH(every_vector_unit_gives_the_kernel_in_every_form, 6) {
    g_auto(Sample) sample = clouds(_i, 37, 7, 0.3, 1);
    sample.svm.kernel = (Kernel){_i < 4 ? KERNEL_RBF : KERNEL_POLYNOMIAL, 0.3, 3};
    const KernelForm form = {&sample.svm, _i % 2 ? PRECISION_SINGLE : PRECISION_DOUBLE, _i < 2};
    for (int unit = VECTORS_PLAIN; unit <= (int)tiles_vector_unit(); unit++) {
        assert_loops_agree(form, (VectorUnit)unit);
    }
}

TEST(refining_a_poor_start_still_finds_the_answer) {
    g_auto(Sample) sample = clouds(3, 90, 3, 0.3, 5);
    g_autofree double *start = vector_new(sample.svm.rows);
    vector_fill(start, 2, sample.svm.rows);
    g_auto(SvmResult) result = {0};
    ck_assert(svm_refine(&sample.svm, start, NULL, &result, NULL));
    assert_optimal(&sample.svm, &result, 1e-12);
}

TEST_EACH(a_stopped_monitor_claims_no_optimum, 2) {
    g_auto(Sample) sample = clouds(1, 3000, 3, 0.3, 1);
    sample.svm.kernel = (Kernel){_i ? KERNEL_RBF : KERNEL_LINEAR, 1, 0};
    g_auto(SvmResult) result = {0};
    ck_assert(svm_solve(&sample.svm, &(Monitor){.cancelled = true}, &result, NULL));
    ck_assert(result.outcome == OUTCOME_FEASIBLE || result.outcome == OUTCOME_NOT_FOUND);
}

TEST(faults_are_refused) {
    const double x[] = {1, 2};
    const double labels[] = {1, -1};
    const Svm faulty[] = {{2, 1, x, labels, 0, {KERNEL_LINEAR, 0, 0}, NULL, NULL},
                          {2, 1, x, labels, 1, {KERNEL_RBF, -1, 0}, NULL, NULL},
                          {2, 1, x, labels, 1, {KERNEL_POLYNOMIAL, 1, 0}, NULL, NULL},
                          {2, 1, x, labels, 1, {KERNEL_POLYNOMIAL, 1e50, 9}, NULL, NULL},
                          {2, 1, (double[]){1, NAN}, labels, 1, {KERNEL_LINEAR, 0, 0}, NULL, NULL},
                          {2, 1, x, (double[]){1, 0}, 1, {KERNEL_LINEAR, 0, 0}, NULL, NULL},
                          {2, 1, x, (double[]){1, 1}, 1, {KERNEL_LINEAR, 0, 0}, NULL, NULL}};
    for (size_t k = 0; k < G_N_ELEMENTS(faulty); k++) {
        g_autoptr(GError) error = NULL;
        SvmResult result;
        ck_assert(!svm_solve(&faulty[k], NULL, &result, &error));
        ck_assert_int_eq(error->code, k < 3 ? FAILURE_USAGE : FAILURE_CONTENT);
    }
}

TEST(a_small_cache_gives_the_right_columns) {
    enum { ROWS = 70, SLOTS = 5 };
    g_auto(Sample) sample = clouds(1, ROWS, 3, 1, 1);
    sample.svm.kernel = (Kernel){KERNEL_RBF, 2, 0};
    size_t rows[ROWS];
    bool kept[ROWS];
    for (size_t k = 0; k < ROWS; k++) {
        rows[k] = k;
        kept[k] = k % 2 == 0;
    }
    KernelCache *cache =
        kernel_cache_new(kernel_form(&sample.svm), rows, ROWS, SLOTS * ROWS * sizeof(double), NULL);
    for (size_t count = ROWS; count >= ROWS / 2; count /= 2) {
        for (size_t turn = 0; turn < 60; turn++) {
            const size_t k = turn * turn % 23;
            const size_t some[] = {k, 23, 24, 25, 26, 27, 28};
            double sums[ROWS] = {0};
            kernel_cache_fill(cache, some, turn % 8);
            kernel_cache_add_sums(cache, some, (double[]){2, 0, 0, 0, 0, 0, 3}, 7, sums);
            assert_near(sums[1],
                        2 * plain_kernel(&sample.svm, rows[1], rows[k]) +
                            3 * plain_kernel(&sample.svm, rows[1], rows[28]),
                        1e-14);
            const double *column = kernel_cache_column(cache, k);
            kernel_cache_column(cache, turn % count);
            for (size_t i = 0; i < count; i++) {
                assert_near(column[i] / plain_kernel(&sample.svm, rows[i], rows[k]), 1, 2e-14);
            }
        }
        for (size_t k = 0; k < count / 2; k++) {
            rows[k] = rows[2 * k];
        }
        kernel_cache_narrow(cache, kept);
    }
    kernel_cache_free(cache);
}

TEST_EACH(a_path_gives_each_point_the_side_that_an_exact_solution_does, 4) {
    enum { POINTS = 100, COSTS = 4 };
    static const double costs[COSTS] = {0.1, 1, 3, 100};
    g_auto(Sample) sample = clouds(_i, 600, 4, 0.3, 1);
    g_auto(Sample) points = clouds(_i + 10, POINTS, 4, 0.3, 1);
    sample.svm.kernel = (Kernel){KERNEL_RBF, 0.3, 0};
    sample.svm.class_weights = _i % 2 ? (const double[]){3, 0.5} : NULL;
    double scores[COSTS * POINTS];
    ck_assert(svm_solve_path(&sample.svm, &(SvmPath){costs, COSTS, points.x, POINTS, scores}, NULL,
                             NULL));
    for (size_t k = 0; k < COSTS; k++) {
        sample.svm.cost = costs[k];
        g_auto(SvmResult) exact = {0};
        ck_assert(svm_solve(&sample.svm, NULL, &exact, NULL) && exact.outcome == OUTCOME_OPTIMAL);
        double wanted[POINTS];
        svm_decide(&sample.svm, &exact, points.x, POINTS, wanted);
        for (size_t i = 0; i < POINTS; i++) {
            assert_near(scores[k * POINTS + i], wanted[i], 0.02);
            ck_assert((scores[k * POINTS + i] >= 0) == (wanted[i] >= 0));
        }
    }
}

TEST(a_large_linear_svm_with_class_weights_closes_its_gap) {
    g_auto(Sample) sample = clouds(1, 5000, 3, 0.3, 1);
    sample.svm.class_weights = (const double[]){2.5, 0.7};
    g_auto(SvmResult) result = {0};
    ck_assert(svm_solve(&sample.svm, NULL, &result, NULL) && result.outcome == OUTCOME_OPTIMAL);
    double most[2] = {0, 0};
    for (size_t row = 0; row < sample.svm.rows; row++) {
        most[sample.labels[row] < 0] = fmax(most[sample.labels[row] < 0], result.multipliers[row]);
    }
    ck_assert(most[0] == 2.5 && most[1] == 0.7 && result.gap < 1e-9);
}
