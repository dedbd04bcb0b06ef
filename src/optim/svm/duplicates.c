#include "optim/svm/duplicates.h"

#include "optim/linalg/vector.h"

#include <math.h>
#include <string.h>

/* Rows with few duplicates aren't worth a copy. */
enum { LEAST_SHARE = 100 };

static size_t hash_row(const Svm *svm, size_t row) {
    const uint64_t multiplier = 0x9E3779B97F4A7C15U;
    const unsigned half = 32;
    uint64_t hash = svm->labels[row] > 0;
    for (size_t j = 0; j < svm->features; j++) {
        uint64_t bits = 0;
        memcpy(&bits, svm->x + row * svm->features + j, sizeof bits);
        hash = (hash ^ bits ^ (bits >> half)) * multiplier;
    }
    return (size_t)(hash >> half);
}

static bool are_equal(const Svm *svm, size_t a, size_t b) {
    for (size_t j = 0; j < svm->features; j++) {
        if (svm->x[a * svm->features + j] != svm->x[b * svm->features + j]) {
            return false;
        }
    }
    return svm->labels[a] == svm->labels[b];
}

/* Numbers the distinct rows in their order, and returns how many there are. */
static size_t number_rows(const Svm *svm, size_t *of_row) {
    const size_t slots = 2 * svm->rows;
    g_autofree size_t *table = g_new0(size_t, slots); /* rows from 1 */
    size_t count = 0;
    for (size_t row = 0; row < svm->rows; row++) {
        size_t slot = hash_row(svm, row) % slots;
        while (table[slot] && !are_equal(svm, table[slot] - 1, row)) {
            slot = (slot + 1) % slots;
        }
        of_row[row] = table[slot] ? of_row[table[slot] - 1] : count++;
        table[slot] = row + 1;
    }
    return count;
}

DistinctRows distinct_rows_new(const Svm *svm) {
    DistinctRows distinct = {.svm = *svm, .of_row = g_new(size_t, svm->rows)};
    const size_t count = number_rows(svm, distinct.of_row);
    if ((svm->rows - count) * LEAST_SHARE < svm->rows) {
        g_clear_pointer(&distinct.of_row, g_free);
        return distinct;
    }
    distinct.svm.rows = count;
    distinct.svm.x = distinct.x = vector_new(count * svm->features);
    distinct.svm.labels = distinct.labels = vector_new(count);
    distinct.svm.copies = distinct.copies = vector_new(count);
    for (size_t row = 0; row < svm->rows; row++) {
        const size_t k = distinct.of_row[row];
        vector_copy(distinct.x + k * svm->features, svm->x + row * svm->features, svm->features);
        distinct.labels[k] = svm->labels[row];
        distinct.copies[k]++;
    }
    return distinct;
}

void distinct_rows_clear(DistinctRows *distinct) {
    g_free(distinct->of_row);
    g_free(distinct->x);
    g_free(distinct->labels);
    g_free(distinct->copies);
}

void distinct_rows_spread(const DistinctRows *distinct, const Svm *svm, SvmResult *result) {
    if (!distinct->of_row) {
        return;
    }
    const size_t count = distinct->svm.rows;
    g_autofree double *multipliers = g_memdup2(result->multipliers, count * sizeof(double));
    g_autofree double *scores = g_memdup2(result->scores, count * sizeof(double));
    g_autofree double *seen = vector_new(count);
    for (size_t row = 0, conflict = 0; row < svm->rows; row++) {
        const size_t k = distinct->of_row[row];
        const double cost = svm_row_cost(svm, row);
        const double given = seen[k] > 0 ? cost * seen[k] : 0;
        result->multipliers[row] =
            multipliers[k] >= cost * ++seen[k] ? cost : CLAMP(multipliers[k] - given, 0, cost);
        result->scores[row] = scores[k];
        if (conflict < result->conflict_count && result->conflicts[conflict] == k) {
            result->conflicts[conflict++] = row;
        }
    }
}
