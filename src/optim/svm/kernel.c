#include "optim/svm/kernel.h"

#include "base/system/huge_pages.h"
#include "base/system/parallel.h"
#include "optim/linalg/vector.h"

#include <math.h>
#include <stdint.h>

enum { CACHE_LINE = 64, EXPONENTIAL_COST = 16 /* in features */ };
enum { LEAST_PRODUCT_FEATURES = 16 }; /* with fewer, differences are as quick */
/* The multiplications that outweigh handing a task to a thread. */
static const double TASK_WORK = 4e6;
enum { TASK_PACKED = 1 << 17 }; /* likewise, the numbers to pack */
/* Squared lengths, times γ, up to which single precision keeps a few digits of a kernel value. */
static const double LARGEST_SINGLE = 1e8;
/* Likewise, up to which products lose no more than a digit or so. */
static const double LARGEST_PRODUCT = 32;

/* The caller frees `*memory`. */
static char *aligned_bytes(size_t count, void **memory) {
    *memory = g_malloc(count + CACHE_LINE);
    pages_expect_filled(*memory, count);
    return (char *)*memory + -(uintptr_t)*memory % CACHE_LINE;
}

static size_t parts(size_t count, size_t width) {
    return (count + width - 1) / width;
}

static size_t point_bytes(const KernelRows *rows) {
    return tiles_depth(&rows->form) * rows->loops->number_size;
}

typedef struct Packing {
    const KernelRows *rows;
    RowChoice points;
    size_t width, task_points;
    bool tiles;
    char *packed;
} Packing;

static void pack_some(size_t task, void *data) {
    const Packing *job = data;
    const size_t end = MIN((task + 1) * job->task_points, job->points.count);
    for (size_t first = task * job->task_points; first < end; first += job->width) {
        job->rows->loops->pack(&job->rows->form, job->points, first, job->width, job->tiles,
                               job->packed + first * point_bytes(job->rows));
    }
}

static char *pack_all(const KernelRows *rows, RowChoice points, size_t width, bool tiles,
                      void **memory) {
    char *packed = aligned_bytes(parts(points.count, width) * width * point_bytes(rows), memory);
    const size_t task_points = width * parts(TASK_PACKED, width * tiles_depth(&rows->form));
    Packing job = {rows, points, width, task_points, tiles, packed};
    parallel_for(parts(points.count, task_points), pack_some, &job);
    return packed;
}

KernelRows kernel_rows(KernelForm form, RowChoice points) {
    return (KernelRows){form, points, tiles_loops(tiles_vector_unit(), form.precision), NULL, NULL};
}

void kernel_rows_pack(KernelRows *rows) {
    if (!rows->tiles) {
        rows->tiles = pack_all(rows, rows->points, rows->loops->tile_rows, true, &rows->memory);
    }
}

void kernel_rows_clear(KernelRows *rows) {
    g_clear_pointer(&rows->memory, g_free);
    rows->tiles = NULL;
}

void kernel_column(KernelRows *rows, size_t row, double *out) {
    const TileLoops *loops = rows->loops;
    const size_t whole = rows->points.count / loops->tile_rows;
    const size_t done = whole * loops->tile_rows;
    g_autofree void *memory = NULL;
    const char *point = pack_all(rows, (RowChoice){rows->form.svm->x, &row, 1}, 1, false, &memory);
    kernel_rows_pack(rows);
    loops->column(&rows->form, rows->tiles, whole, point, out);
    if (done < rows->points.count) {
        double last[TILE_MOST_ROWS];
        loops->column(&rows->form, rows->tiles + done * point_bytes(rows), 1, point, last);
        vector_copy(out + done, last, rows->points.count - done);
    }
}

/* All the rows against some of the SVM's, which are packed in groups. */
typedef struct Product {
    const KernelRows *rows;
    const char *groups;
    size_t group_count;
    size_t task_rows;
    double *const *columns; /* for each member of a group, if the values are wanted */
    const double *weights;  /* likewise, if their sums are */
    double *sums;
} Product;

static void multiply_tile(const Product *product, const char *tile, size_t first) {
    const KernelRows *rows = product->rows;
    const TileLoops *loops = rows->loops;
    const size_t count = MIN(loops->tile_rows, rows->points.count - first);
    if (product->sums) {
        double sums[TILE_MOST_ROWS];
        loops->sums(&rows->form, tile, product->groups, product->group_count, product->weights,
                    sums);
        vector_add_scaled(product->sums + first, 1, sums, count);
        return;
    }
    for (size_t g = 0; g < product->group_count; g++) {
        const size_t point = g * loops->group_points;
        loops->block(&rows->form, tile, product->groups + point * point_bytes(rows),
                     product->columns + point, first, count);
    }
}

static void multiply_rows(size_t task, void *data) {
    const Product *product = data;
    const KernelRows *rows = product->rows;
    const size_t width = rows->loops->tile_rows;
    const size_t end = MIN((task + 1) * product->task_rows, rows->points.count);
    g_autofree void *memory = NULL;
    char *spare = rows->tiles ? NULL : aligned_bytes(width * point_bytes(rows), &memory);
    for (size_t first = task * product->task_rows; first < end; first += width) {
        if (spare) {
            rows->loops->pack(&rows->form, rows->points, first, width, true, spare);
        }
        multiply_tile(product, spare ? spare : rows->tiles + first * point_bytes(rows), first);
    }
}

static void multiply(Product product, const size_t *chosen, size_t count) {
    const KernelRows *rows = product.rows;
    if (count == 0) {
        return;
    }
    const size_t width = rows->loops->tile_rows;
    const double work = (double)(width * count * (rows->form.svm->features + EXPONENTIAL_COST));
    g_autofree void *memory = NULL;
    product.groups = pack_all(rows, (RowChoice){rows->form.svm->x, chosen, count},
                              rows->loops->group_points, false, &memory);
    product.group_count = parts(count, rows->loops->group_points);
    product.task_rows = width * (size_t)ceil(TASK_WORK / work);
    parallel_for(parts(rows->points.count, product.task_rows), multiply_rows, &product);
}

void kernel_columns(const KernelRows *rows, const size_t *chosen, size_t count,
                    double *const *columns) {
    g_autofree double **padded = g_new(double *, count + TILE_MOST_POINTS);
    for (size_t k = 0; count > 0 && k < count + TILE_MOST_POINTS; k++) {
        padded[k] = columns[MIN(k, count - 1)];
    }
    multiply((Product){rows, .columns = padded}, chosen, count);
}

void kernel_add_sums(const KernelRows *rows, const double *weights, double *sums) {
    const Svm *svm = rows->form.svm;
    g_autofree size_t *chosen = g_new(size_t, svm->rows + 1);
    g_autofree double *packed = vector_new(svm->rows + TILE_MOST_POINTS);
    size_t count = 0;
    for (size_t row = 0; row < svm->rows; row++) {
        chosen[count] = row;
        packed[count] = weights[row];
        count += weights[row] != 0;
    }
    multiply((Product){rows, .weights = packed, .sums = sums}, chosen, count);
}

double kernel_diagonal(const Svm *svm, size_t row) {
    if (svm->kernel.kind == KERNEL_RBF) {
        return 1;
    }
    const double *x = svm->x + row * svm->features;
    return pow(svm->kernel.gamma * vector_dot(x, x, svm->features) + 1, svm->kernel.degree);
}

/* Whether each row's γ|x - first row|² for RBF, or else its K(x, x), is below a limit. */
static bool rows_are_within(const Svm *svm, double limit) {
    g_autofree double *offset = vector_new(svm->features);
    for (size_t row = 0; row < svm->rows; row++) {
        double size = kernel_diagonal(svm, row);
        if (svm->kernel.kind == KERNEL_RBF) {
            vector_copy(offset, svm->x + row * svm->features, svm->features);
            vector_add_scaled(offset, -1, svm->x, svm->features);
            size = svm->kernel.gamma * vector_dot(offset, offset, svm->features);
        }
        if (!(size < limit)) {
            return false;
        }
    }
    return true;
}

KernelForm kernel_form(const Svm *svm) {
    const bool wide = svm->kernel.kind == KERNEL_RBF && svm->features >= LEAST_PRODUCT_FEATURES;
    return (KernelForm){svm, PRECISION_DOUBLE, wide && rows_are_within(svm, LARGEST_PRODUCT)};
}

bool kernel_fits_single(const Svm *svm) {
    return rows_are_within(svm, LARGEST_SINGLE);
}

double kernel_expanded_features(const Svm *svm) {
    double count = 1;
    for (int k = 1; k <= svm->kernel.degree && isfinite(count); k++) {
        count = round(count * ((double)svm->features + k) / k);
    }
    return count - 1;
}

/* A monomial is an earlier one times a feature no lower than that one's last. */
typedef struct Monomial {
    size_t parent, feature;
    int degree, repeats; /* how often the last feature occurs */
    double factor;       /* the root of the ratio of its coefficient to its parent's */
} Monomial;

static Monomial *list_monomials(const Svm *svm, size_t count) {
    Monomial *list = g_new0(Monomial, count + 1);
    for (size_t parent = 0, listed = 1; listed <= count; parent++) {
        const Monomial from = list[parent];
        for (size_t j = from.feature; j < svm->features; j++) {
            const int repeats = j == from.feature ? from.repeats + 1 : 1;
            const double ratio = svm->kernel.gamma * (svm->kernel.degree - from.degree) / repeats;
            list[listed++] = (Monomial){parent, j, from.degree + 1, repeats, sqrt(ratio)};
        }
    }
    return list;
}

double *kernel_expand(const Svm *svm) {
    const size_t count = (size_t)kernel_expanded_features(svm);
    g_autofree Monomial *list = list_monomials(svm, count);
    double *expanded = vector_new(svm->rows * count);
    for (size_t i = 0; i < svm->rows; i++) {
        double *row = expanded + i * count;
        for (size_t k = 1; k <= count; k++) {
            const double parent = list[k].parent > 0 ? row[list[k].parent - 1] : 1;
            row[k - 1] = parent * list[k].factor * svm->x[i * svm->features + list[k].feature];
        }
    }
    return expanded;
}
