/* The values of an RBF or polynomial kernel between some points and an SVM's rows. The results
 * don't depend on the number of threads. */
#ifndef CELLSOLVE_OPTIM_SVM_KERNEL_H
#define CELLSOLVE_OPTIM_SVM_KERNEL_H

#include "optim/svm/tiles.h"

/* The points, which are the rows of the kernel's matrix. The SVM's rows are its columns. */
typedef struct KernelRows {
    KernelForm form;
    RowChoice points;
    const TileLoops *loops;
    const char *tiles; /* a packed copy of the points within `memory`, or NULL */
    void *memory;
} KernelRows;

/* The quickest form that has the accuracy of double precision. */
KernelForm kernel_form(const Svm *svm);
/* Whether single precision gives values that are of any use. */
bool kernel_fits_single(const Svm *svm);

KernelRows kernel_rows(KernelForm form, RowChoice points);
/* Keeps a packed copy, which saves time if the rows are used often. */
void kernel_rows_pack(KernelRows *rows);
/* Drops that copy. */
void kernel_rows_clear(KernelRows *rows);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(KernelRows, kernel_rows_clear)

/* out[k] = K(point k, the SVM's row). It packs the points. */
void kernel_column(KernelRows *rows, size_t row, double *out);
/* The same for several of the SVM's rows, much faster for each, and on all cores. */
void kernel_columns(const KernelRows *rows, const size_t *chosen, size_t count,
                    double *const *columns);
/* sums[k] += Σ weights[i] K(point k, row i) over the SVM's rows, on all cores. Zeros are free. */
void kernel_add_sums(const KernelRows *rows, const double *weights, double *sums);
/* K(x, x) for one of the SVM's rows. */
double kernel_diagonal(const Svm *svm, size_t row);

/* How many features make a polynomial kernel linear, not counting the constant. */
double kernel_expanded_features(const Svm *svm);
/* Those features, row by row: each monomial times the root of its coefficient. */
double *kernel_expand(const Svm *svm);

#endif
