#include "learn/predict/predictions.h"

#include "base/system/memory.h"
#include "optim/linalg/blas.h"
#include "optim/linalg/vector.h"
#include "optim/svm/pairs.h"
#include "optim/svm/platt.h"

#include <math.h>

enum { BLOCK_ROWS = 16384 };
static const double TIED_SCORE = 1e-9;
/* A smaller score is rounding error, which must pick no class. The workbook's new point is rounded
 * alike. */
static const double ON_BOUNDARY = 5e-13;

static double item(const GArray *numbers, size_t index) {
    return g_array_index(numbers, double, index);
}

/* Some rows under one of the model's boundaries. */
typedef struct RowBlock {
    const double *const *columns;
    size_t first, count;
    size_t pair;
    double *scores; /* of all the rows */
} RowBlock;

/* Each feature has the weights of its powers, from the first up. */
static void score_by_weights(const SavedModel *model, RowBlock block) {
    const size_t width = model->features->len;
    const size_t degree = model->weights->len / width / model->intercepts->len;
    vector_fill(block.scores + block.first, item(model->intercepts, block.pair), block.count);
    for (size_t j = 0; j < width; j++) {
        const double *weights =
            &g_array_index(model->weights, double, (block.pair * width + j) * degree);
        for (size_t row = block.first; row < block.first + block.count; row++) {
            double sum = 0;
            for (size_t power = degree; power > 0; power--) {
                sum = (sum + weights[power - 1]) * block.columns[j][row];
            }
            block.scores[row] += sum;
        }
    }
}

static void score_by_kernel(const SavedModel *model, RowBlock block) {
    const size_t width = model->features->len;
    const size_t pairs = model->intercepts->len;
    const size_t vectors = model->multipliers->len / pairs;
    g_autofree double *points = vector_new(block.count * width);
    for (size_t j = 0; j < width; j++) {
        const double mean = model->means ? item(model->means, j) : 0;
        const double spread = model->spreads ? item(model->spreads, j) : 1;
        for (size_t row = 0; row < block.count; row++) {
            points[row * width + j] = (block.columns[j][block.first + row] - mean) / spread;
        }
    }
    g_autofree double *signs = vector_new(vectors);
    g_autofree double *sizes = vector_new(vectors);
    for (size_t i = 0; i < vectors; i++) {
        sizes[i] = fabs(item(model->multipliers, i * pairs + block.pair));
        signs[i] = copysign(1, item(model->multipliers, i * pairs + block.pair));
    }
    const Svm svm = {vectors, width,    &g_array_index(model->points, double, 0),
                     signs,   INFINITY, .kernel = model->kernel};
    const SvmResult result = {.multipliers = sizes,
                              .intercept = item(model->intercepts, block.pair)};
    svm_decide(&svm, &result, points, block.count, block.scores + block.first);
}

static void score_block(const SavedModel *model, RowBlock block) {
    if (saved_model_is_flat(model, block.pair)) { /* what differs between rows is rounding error */
        const double intercept = item(model->intercepts, block.pair);
        vector_fill(block.scores + block.first, fabs(intercept) < TIED_SCORE ? 0 : intercept,
                    block.count);
    } else if (model->weights) {
        score_by_weights(model, block);
    } else {
        score_by_kernel(model, block);
    }
}

bool predictions_score(Predictions *predictions, const double *const *columns, Monitor *monitor,
                       GError **error) {
    const size_t rows = predictions->rows;
    const size_t pairs = predictions->model->intercepts->len;
    const SavedModel *model = predictions->model;
    const size_t packed =
        model->points ? model->points->len + MIN(rows, BLOCK_ROWS) * model->features->len : 0;
    const size_t numbers = rows * (pairs + model->class_count + 2) + packed;
    if ((model->sigmoids && model->class_count > 2 && !blas_check(error)) ||
        !memory_check(numbers * sizeof(double), "the predictions", error)) {
        return false;
    }
    predictions->scores = vector_new(pairs * rows);
    for (size_t first = 0; first < rows; first += BLOCK_ROWS) {
        for (size_t p = 0; p < pairs; p++) {
            score_block(predictions->model,
                        (RowBlock){columns, first, MIN(BLOCK_ROWS, rows - first), p,
                                   predictions->scores + p * rows});
        }
        if (!monitor_report(monitor,
                            (Progress){"predicting", (double)first / (double)rows, NAN, NAN})) {
            return fail(error, FAILURE_CANCELLED, "stopped while predicting");
        }
    }
    return true;
}

void predictions_classify(Predictions *predictions) {
    const SavedModel *model = predictions->model;
    const size_t rows = predictions->rows;
    const size_t count = model->class_count;
    for (size_t i = 0; i < pairs_count(count) * rows; i++) {
        if (fabs(predictions->scores[i]) < ON_BOUNDARY) {
            predictions->scores[i] = 0;
        }
    }
    predictions->classes = g_new(size_t, rows);
    for (size_t row = 0; row < rows; row++) {
        predictions->classes[row] = pairs_vote(predictions->scores + row, rows, count);
    }
    if (!model->sigmoids) {
        return;
    }
    g_autofree double *of_pairs = vector_new(pairs_count(count));
    predictions->probabilities = vector_new(rows * count);
    for (size_t row = 0; row < rows; row++) {
        double *out = predictions->probabilities + row * count;
        for (size_t p = 0; p < pairs_count(count); p++) {
            const Sigmoid sigmoid = {item(model->sigmoids, 2 * p),
                                     item(model->sigmoids, 2 * p + 1)};
            of_pairs[p] = platt_probability(sigmoid, predictions->scores[p * rows + row]);
        }
        if (count > 2) {
            platt_couple(of_pairs, count, out);
        } else {
            out[0] = of_pairs[0];
            out[1] = 1 - of_pairs[0];
        }
    }
}

void predictions_clear(Predictions *predictions) {
    g_free(predictions->scores);
    g_free(predictions->classes);
    g_free(predictions->probabilities);
    g_free(predictions->actual_classes);
    g_free(predictions->actual_numbers);
    g_clear_pointer(&predictions->kept, g_array_unref);
}
