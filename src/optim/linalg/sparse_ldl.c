#include "optim/linalg/sparse_ldl.h"

#include "base/system/memory.h"
#include "optim/linalg/extended.h"

#include <math.h>
#include <string.h>
#include <suitesparse/amd.h>
#include <suitesparse/ldl.h>

/* Stands for infinity: large enough to silence a row, small enough to multiply. */
static const double HELD = 1e140;
static const char WHAT[] = "the factors of a matrix";

typedef SuiteSparse_long Index;

struct SparseLdl {
    Arena *arena;
    Index order;
    Index *starts, *indices; /* the upper triangle, permuted; each column ends on the diagonal */
    double *values;
    Index *permutation;
    Index *factor_starts, *factor_indices, *parents, *lengths, *flags, *pattern;
    double *factor_values, *pivots, *work;
    Extended *fine_values, *fine_pivots, *fine_work; /* used instead, once they are set */
};

static Index *take_indices(Arena *arena, size_t count) {
    return arena_zeros(arena, count, sizeof(Index));
}

static void copy_pattern(const Sparse *matrix, Index *starts, Index *indices) {
    for (size_t i = 0; i <= matrix->rows; i++) {
        starts[i] = (Index)matrix->starts[i];
    }
    for (size_t at = 0; at < sparse_count(matrix); at++) {
        indices[at] = (Index)matrix->indices[at];
    }
}

static void choose_order(const Sparse *matrix, Index *permutation) {
    g_auto(Arena) arena = {0};
    Index *starts = take_indices(&arena, matrix->rows + 1);
    Index *indices = take_indices(&arena, sparse_count(matrix));
    copy_pattern(matrix, starts, indices);
    if (amd_l_order((Index)matrix->rows, starts, indices, permutation, NULL, NULL) < AMD_OK) {
        /* Out of memory: any order is right, if slower. */
        for (size_t i = 0; i < matrix->rows; i++) {
            permutation[i] = (Index)i;
        }
    }
}

static Sparse *permuted_triangle(const Sparse *matrix, const Index *permutation) {
    g_autofree size_t *places = g_new(size_t, matrix->rows + 1);
    for (size_t k = 0; k < matrix->rows; k++) {
        places[permutation[k]] = k;
    }
    Triplets entries = {0};
    for (size_t i = 0; i < matrix->rows; i++) {
        triplets_add(&entries, places[i], places[i], 1);
        for (size_t at = matrix->starts[i]; at < matrix->starts[i + 1]; at++) {
            if (places[matrix->indices[at]] < places[i]) {
                triplets_add(&entries, places[i], places[matrix->indices[at]], matrix->values[at]);
            }
        }
    }
    return sparse_from_triplets(&entries, matrix->rows, matrix->rows);
}

static void analyse(SparseLdl *ldl, Arena *arena) {
    const size_t order = (size_t)ldl->order;
    ldl->factor_starts = take_indices(arena, order + 1);
    ldl->parents = take_indices(arena, order);
    ldl->lengths = take_indices(arena, order);
    ldl->flags = take_indices(arena, order);
    ldl->pattern = take_indices(arena, order);
    ldl_l_symbolic(ldl->order, ldl->starts, ldl->indices, ldl->factor_starts, ldl->parents,
                   ldl->lengths, ldl->flags, NULL, NULL);
    ldl->pivots = arena_vector(arena, order);
    ldl->work = arena_vector(arena, order);
}

SparseLdl *sparse_ldl_new(Triplets *entries, size_t order, Arena *arena) {
    SparseLdl *ldl = arena_zeros(arena, 1, sizeof *ldl);
    g_autoptr(Sparse) matrix = sparse_from_triplets(entries, order, order);
    ldl->arena = arena;
    ldl->order = (Index)order;
    ldl->permutation = take_indices(arena, order);
    choose_order(matrix, ldl->permutation);
    g_autoptr(Sparse) triangle = permuted_triangle(matrix, ldl->permutation);
    ldl->starts = take_indices(arena, order + 1);
    ldl->indices = take_indices(arena, sparse_count(triangle));
    ldl->values = arena_vector(arena, sparse_count(triangle));
    copy_pattern(triangle, ldl->starts, ldl->indices);
    vector_copy(ldl->values, triangle->values, sparse_count(triangle));
    analyse(ldl, arena);
    return ldl;
}

double sparse_ldl_operations(const SparseLdl *ldl) {
    double operations = 0;
    for (Index j = 0; j < ldl->order; j++) {
        const double length = (double)(ldl->factor_starts[j + 1] - ldl->factor_starts[j]);
        operations += length * (length + 1) / 2;
    }
    return operations;
}

void sparse_ldl_extend(SparseLdl *ldl, Arena *arena) {
    if (!memory_need((size_t)ldl->factor_starts[ldl->order] * sizeof(Extended), WHAT)) {
        return;
    }
    ldl->fine_values = arena_zeros(arena, (size_t)ldl->factor_starts[ldl->order], sizeof(Extended));
    ldl->fine_pivots = arena_zeros(arena, (size_t)ldl->order, sizeof(Extended));
    ldl->fine_work = arena_zeros(arena, (size_t)ldl->order, sizeof(Extended));
}

/* Scatters column k into `fine_work`, and lists at the end of `pattern` the columns in row k of L,
 * each before its parent in the elimination tree. Returns where the list starts. */
static Index scatter(SparseLdl *ldl, Index k) {
    Index first = ldl->order;
    for (Index at = ldl->starts[k]; at < ldl->starts[k + 1] - 1; at++) {
        ldl->fine_work[ldl->indices[at]] = extended(ldl->values[at]);
        Index climbed = 0;
        for (Index node = ldl->indices[at]; ldl->flags[node] != k; node = ldl->parents[node]) {
            ldl->flags[node] = k;
            ldl->pattern[climbed++] = node;
        }
        while (climbed > 0) {
            ldl->pattern[--first] = ldl->pattern[--climbed];
        }
    }
    return first;
}

/* fine_work -= value times column j of L, as far as it is known. */
static void subtract_column(SparseLdl *ldl, Index j, Extended value) {
    const Index end = ldl->factor_starts[j] + ldl->lengths[j];
    for (Index at = ldl->factor_starts[j]; value.high != 0 && at < end; at++) {
        Extended *target = &ldl->fine_work[ldl->factor_indices[at]];
        *target = extended_less_product(*target, ldl->fine_values[at], value);
    }
}

/* Finds row k of L and its pivot. A held row is left empty, with a pivot of its own. */
static Extended factor_row(SparseLdl *ldl, Index k) {
    Extended pivot = extended(ldl->values[ldl->starts[k + 1] - 1]);
    ldl->lengths[k] = 0;
    ldl->flags[k] = k;
    for (Index at = fabs(pivot.high) == HELD ? ldl->order : scatter(ldl, k); at < ldl->order;
         at++) {
        const Index j = ldl->pattern[at];
        const Extended entry = ldl->fine_work[j];
        ldl->fine_work[j] = extended(0);
        if (fabs(ldl->pivots[j]) != HELD && entry.high != 0) {
            subtract_column(ldl, j, entry);
            const Index end = ldl->factor_starts[j] + ldl->lengths[j]++;
            ldl->factor_indices[end] = k;
            ldl->fine_values[end] = extended_divide(entry, ldl->fine_pivots[j]);
            pivot = extended_less_product(pivot, ldl->fine_values[end], entry);
        }
    }
    return pivot;
}

static bool factor_extended(SparseLdl *ldl) {
    memset(ldl->fine_work, 0, (size_t)ldl->order * sizeof *ldl->fine_work);
    for (Index k = 0; k < ldl->order; k++) {
        ldl->fine_pivots[k] = factor_row(ldl, k);
        ldl->pivots[k] = ldl->fine_pivots[k].high;
    }
    return true;
}

static bool factor_plain(SparseLdl *ldl) {
    return ldl_l_numeric(ldl->order, ldl->starts, ldl->indices, ldl->values, ldl->factor_starts,
                         ldl->parents, ldl->lengths, ldl->factor_indices, ldl->factor_values,
                         ldl->pivots, ldl->work, ldl->pattern, ldl->flags, NULL,
                         NULL) == ldl->order;
}

/* Only now, so that a factor that is found too costly to compute takes no memory. */
static bool make_room(SparseLdl *ldl) {
    const size_t count = (size_t)ldl->factor_starts[ldl->order];
    if (!ldl->factor_values && memory_need(count * (sizeof(Index) + sizeof(double)), WHAT)) {
        ldl->factor_indices = ARENA_NEW(ldl->arena, Index, count);
        ldl->factor_values = ARENA_NEW(ldl->arena, double, count);
    }
    return ldl->factor_values != NULL;
}

bool sparse_ldl_factor(SparseLdl *ldl, const double *diagonal) {
    if (!make_room(ldl)) {
        return false;
    }
    for (Index k = 0; k < ldl->order; k++) {
        ldl->values[ldl->starts[k + 1] - 1] = CLAMP(diagonal[ldl->permutation[k]], -HELD, HELD);
    }
    bool sound = ldl->fine_values ? factor_extended(ldl) : factor_plain(ldl);
    for (Index k = 0; sound && k < ldl->order; k++) {
        sound = ldl->pivots[k] / ldl->values[ldl->starts[k + 1] - 1] > 0;
    }
    return sound;
}

static void solve_extended(SparseLdl *ldl) {
    Extended *work = ldl->fine_work;
    for (Index j = 0; j < ldl->order; j++) {
        work[j] = extended(ldl->work[j]);
    }
    for (Index j = 0; j < ldl->order; j++) {
        subtract_column(ldl, j, work[j]);
    }
    for (Index j = ldl->order; j-- > 0;) {
        Extended value = extended_divide(work[j], ldl->fine_pivots[j]);
        for (Index at = ldl->factor_starts[j]; at < ldl->factor_starts[j] + ldl->lengths[j]; at++) {
            value =
                extended_less_product(value, ldl->fine_values[at], work[ldl->factor_indices[at]]);
        }
        work[j] = value;
        ldl->work[j] = value.high;
    }
}

static void solve_plain(SparseLdl *ldl) {
    ldl_l_lsolve(ldl->order, ldl->work, ldl->factor_starts, ldl->factor_indices,
                 ldl->factor_values);
    ldl_l_dsolve(ldl->order, ldl->work, ldl->pivots);
    ldl_l_ltsolve(ldl->order, ldl->work, ldl->factor_starts, ldl->factor_indices,
                  ldl->factor_values);
}

void sparse_ldl_solve(SparseLdl *ldl, double *x) {
    if (memory_is_short()) {
        return;
    }
    ldl_l_perm(ldl->order, ldl->work, x, ldl->permutation);
    if (ldl->fine_values) {
        solve_extended(ldl);
    } else {
        solve_plain(ldl);
    }
    for (Index k = 0; k < ldl->order; k++) {
        const bool held = fabs(ldl->values[ldl->starts[k + 1] - 1]) == HELD;
        x[ldl->permutation[k]] = held ? 0 : ldl->work[k];
    }
}
