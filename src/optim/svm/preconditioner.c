#include "optim/svm/conjugate.h"

#include "base/system/memory.h"
#include "optim/linalg/cholesky.h"
#include "optim/linalg/vector.h"

enum {
    MOST_ORDER = 6000, /* whose factor takes 288 MB, of which about half is touched */
    LEAST_USES = 5,
    ROWS_PER_USE = 60, /* factoring n rows costs about n / this many conjugate gradient steps */
};
/* This share of the diagonal is added to it, since rows may be as good as equal. */
static const double RIDGE = 1e-9;

void preconditioner_clear(Preconditioner *preconditioner) {
    g_free(preconditioner->factor);
    g_free(preconditioner->positions);
    *preconditioner = (Preconditioner){0};
}

bool preconditioner_renew(Preconditioner *preconditioner, Smo *smo, const size_t *places,
                          size_t count) {
    if (count > MOST_ORDER || preconditioner->uses < LEAST_USES + count / ROWS_PER_USE) {
        return false;
    }
    preconditioner_clear(preconditioner);
    const size_t bytes = count * count * sizeof(double);
    g_autofree double *factor = memory_claim(bytes) ? g_try_malloc(bytes) : NULL;
    if (!factor) {
        return true;
    }
    for (size_t j = 0; j < count; j++) {
        const double *column = kernel_cache_column(smo->cache, places[j]);
        for (size_t i = j; i < count; i++) {
            factor[j * count + i] = column[places[i]];
        }
        factor[j * count + j] *= 1 + RIDGE;
    }
    if (!cholesky_factor(factor, count)) {
        return true;
    }
    const double pivot = factor[count * count - 1];
    *preconditioner = (Preconditioner){g_steal_pointer(&factor), count,
                                       g_new0(size_t, smo->svm->rows), 1 / (pivot * pivot), 0};
    for (size_t i = 0; i < count; i++) {
        preconditioner->positions[smo->rows[places[i]]] = i + 1;
    }
    return true;
}

void preconditioner_apply(Preconditioner *preconditioner, const Smo *smo, const size_t *places,
                          size_t count, double *values) {
    preconditioner->uses++;
    if (!preconditioner->factor) {
        return;
    }
    g_autofree double *ordered = vector_new(preconditioner->order + 1);
    for (size_t i = 0; i < count; i++) {
        ordered[preconditioner->positions[smo->rows[places[i]]]] = values[i];
    }
    cholesky_forward(preconditioner->factor, preconditioner->order, ordered + 1, 1);
    cholesky_backward(preconditioner->factor, preconditioner->order, ordered + 1);
    for (size_t i = 0; i < count; i++) {
        const size_t position = preconditioner->positions[smo->rows[places[i]]];
        values[i] = position ? ordered[position] : preconditioner->other * values[i];
    }
}
