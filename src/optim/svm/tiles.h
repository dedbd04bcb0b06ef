/* The loops that work out kernel values: a tile of rows against a group of points at a time, as in
 * a matrix product, with the sums held in vector registers. */
#ifndef CELLSOLVE_OPTIM_SVM_TILES_H
#define CELLSOLVE_OPTIM_SVM_TILES_H

#include "optim/svm/svm.h"

enum { TILE_MOST_ROWS = 32, TILE_MOST_POINTS = 8 };

/* Rows chosen[0], chosen[1], ... of `x`, or its first rows if `chosen` is NULL. All borrowed. */
typedef struct RowChoice {
    const double *x;
    const size_t *chosen;
    size_t count;
} RowChoice;

typedef enum Precision { PRECISION_DOUBLE, PRECISION_SINGLE } Precision;
typedef enum VectorUnit { VECTORS_PLAIN, VECTORS_AVX2, VECTORS_AVX512 } VectorUnit;

/* How an SVM's kernel is worked out. */
typedef struct KernelForm {
    const Svm *svm;
    Precision precision;
    /* RBF's exponent is 2γ x·x' - γ|x|² - γ|x'|², measured from the SVM's first row. That is one
     * product of points with two more numbers each. It is quicker than adding up differences, but
     * loses digits on rows that lie far from that one. */
    bool by_products;
} KernelForm;

/* The numbers that a packed point has. */
static inline size_t tiles_depth(const KernelForm *form) {
    return form->svm->features + (form->by_products ? 2 : 0);
}

/* Tiles and groups are stored feature by feature, in numbers of `number_size` bytes. */
typedef struct TileLoops {
    size_t number_size, tile_rows, group_points;
    /* Stores points from `first` on as one tile or group, `width` wide. The last fills the rest. */
    void (*pack)(const KernelForm *form, RowChoice points, size_t first, size_t width, bool tile,
                 void *packed);
    /* out[k] = K(row k, the point), for so many whole tiles. The point is a group of one. */
    void (*column)(const KernelForm *form, const void *tiles, size_t count, const void *point,
                   double *out);
    /* out[p][first + k] = K(row k, point p), for the tile's first `count` rows. */
    void (*block)(const KernelForm *form, const void *tile, const void *group, double *const *out,
                  size_t first, size_t count);
    /* out[k] = Σ weights[p] K(row k, point p), over `count` whole groups. */
    void (*sums)(const KernelForm *form, const void *tile, const void *groups, size_t count,
                 const double *weights, double *out);
} TileLoops;

/* The widest that this processor has. Its last bits differ from the plain unit's. */
VectorUnit tiles_vector_unit(void);
const TileLoops *tiles_loops(VectorUnit unit, Precision precision);

#endif
