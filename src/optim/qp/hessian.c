#include "optim/qp/hessian.h"

#include "base/system/memory.h"
#include "optim/linalg/blas.h"
#include "optim/linalg/cholesky.h"
#include "optim/linalg/sparse_ldl.h"

#include <float.h>
#include <math.h>

/* All the tests are on the matrix scaled to a unit diagonal, so units of measure don't matter. */
static const double RANK_TOLERANCE = 16 * DBL_EPSILON;  /* a pivot that is rounding error */
static const double ROOT_TOLERANCE = 256 * DBL_EPSILON; /* what the root may leave of P */
static const double DEFINITE_SHIFT = -1e-9; /* definite even so: no ray need be sought */
static const double ROUNDING_SHIFT = 1e-11; /* what rounding may take from a convex P */
/* A covariance matrix typed with few digits misses convexity by up to the last of these. */
static const double NEARLY_SHIFTS[] = {1e-9, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3};
enum { DENSE_SHARE = 5 }; /* with one entry in this many, a sparse factor fills in */

typedef struct UnitMatrix {
    const Matrix *hessian;
    double *roots; /* of the diagonal; 0 where the row is empty */
    double *work;  /* the dense matrix, or the sparse one's diagonal */
    SparseLdl *ldl;
} UnitMatrix;

bool hessian_is_dense(size_t order, size_t nonzeros) {
    return nonzeros > order && nonzeros * DENSE_SHARE > order * order;
}

/* No entry of a convex matrix is larger than the roots of its two diagonal entries allow. */
static bool entries_are_bounded(const Matrix *hessian, const double *roots) {
    bool bounded = true;
    MATRIX_FOR_EACH(hessian, { bounded &= fabs(value) <= 2 * roots[row] * roots[column]; });
    return bounded;
}

static void fill_dense(const UnitMatrix *unit) {
    const size_t order = unit->hessian->rows;
    vector_fill(unit->work, 0, order * order);
    MATRIX_FOR_EACH(unit->hessian, {
        if (value != 0) {
            unit->work[column * order + row] = value / unit->roots[row] / unit->roots[column];
        }
    });
}

static SparseLdl *order_sparse(const UnitMatrix *unit, Arena *arena) {
    Triplets entries = {0};
    MATRIX_FOR_EACH(unit->hessian, {
        if (value != 0 && row != column) {
            triplets_add(&entries, row, column, value / unit->roots[row] / unit->roots[column]);
        }
    });
    return sparse_ldl_new(&entries, unit->hessian->rows, arena);
}

static bool is_definite_with(const UnitMatrix *unit, double shift) {
    const size_t order = unit->hessian->rows;
    if (unit->ldl) {
        vector_fill(unit->work, 1 + shift, order);
        return sparse_ldl_factor(unit->ldl, unit->work);
    }
    fill_dense(unit);
    for (size_t j = 0; j < order; j++) {
        unit->work[j * order + j] = 1 + shift;
    }
    return cholesky_factor(unit->work, order);
}

static bool root_is_exact(const UnitMatrix *unit, const double *root, size_t rank) {
    const size_t order = unit->hessian->rows;
    fill_dense(unit);
    blas_enter();
    cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, (int)order, (int)order, (int)rank, -1,
                root, (int)rank, root, (int)rank, 1, unit->work, (int)order);
    blas_leave();
    return vector_size(unit->work, order * order) <= ROOT_TOLERANCE;
}

static Matrix find_root(const UnitMatrix *unit, Arena *arena) {
    const size_t order = unit->hessian->rows;
    const Matrix none = {.columns = order};
    g_autofree size_t *pivots = g_new(size_t, order);
    fill_dense(unit);
    const size_t rank = cholesky_pivoted(unit->work, order, RANK_TOLERANCE, pivots);
    if (2 * rank > order) {
        return none;
    }
    double *root = arena_vector(arena, rank * order);
    for (size_t k = 0; k < rank; k++) {
        for (size_t i = k; i < order; i++) {
            root[pivots[i] * rank + k] = unit->work[k * order + i];
        }
    }
    if (!root_is_exact(unit, root, rank)) {
        return none;
    }
    for (size_t j = 0; j < order; j++) {
        vector_scale(root + j * rank, unit->roots[j], rank);
    }
    return (Matrix){.rows = rank, .columns = order, .dense = root};
}

static void find_shift(const UnitMatrix *unit, HessianShape *shape) {
    if (is_definite_with(unit, ROUNDING_SHIFT)) {
        return;
    }
    shape->convexity = CONVEXITY_NOT;
    for (size_t k = G_N_ELEMENTS(NEARLY_SHIFTS); k-- > 0;) {
        if (!is_definite_with(unit, NEARLY_SHIFTS[k])) {
            return;
        }
        shape->convexity = CONVEXITY_NEARLY;
        shape->shift = NEARLY_SHIFTS[k];
    }
}

HessianShape hessian_shape(const Matrix *hessian, Arena *arena) {
    const size_t order = hessian->rows;
    g_auto(Arena) scratch = {0};
    HessianShape shape = {.convexity = CONVEXITY_CONVEX, .root.columns = order};
    UnitMatrix unit = {.hessian = hessian, .roots = arena_vector(&scratch, order)};
    const bool diagonal = matrix_diagonal(hessian, unit.roots);
    bool full_diagonal = true;
    for (size_t j = 0; j < order; j++) {
        full_diagonal &= unit.roots[j] > 0;
        unit.roots[j] = sqrt(MAX(unit.roots[j], 0));
    }
    if (!entries_are_bounded(hessian, unit.roots)) {
        shape.convexity = CONVEXITY_NOT;
        return shape;
    }
    const bool dense = hessian_is_dense(order, matrix_nonzeros(hessian));
    g_autoptr(GError) shortage = NULL;
    if (dense && !diagonal && !blas_check(&shortage)) {
        memory_pass_up(shortage);
        shape.convexity = CONVEXITY_NOT;
        return shape;
    }
    unit.work = arena_vector(&scratch, dense ? order * order : order);
    unit.ldl = dense || diagonal ? NULL : order_sparse(&unit, &scratch);
    if (diagonal || is_definite_with(&unit, DEFINITE_SHIFT)) {
        shape.definite = full_diagonal;
        return shape;
    }
    if (dense) {
        shape.root = find_root(&unit, arena);
    }
    if (shape.root.rows == 0) {
        find_shift(&unit, &shape);
    }
    return shape;
}
