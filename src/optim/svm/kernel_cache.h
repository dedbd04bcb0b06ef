/* The kernel's columns over a set of rows, remembered within a fixed amount of memory. */
#ifndef CELLSOLVE_OPTIM_SVM_KERNEL_CACHE_H
#define CELLSOLVE_OPTIM_SVM_KERNEL_CACHE_H

#include "optim/svm/kernel.h"

typedef struct KernelCache KernelCache;

/* It holds about `bytes`, or less if memory is short, but at least two columns. `rows` is borrowed,
 * and so is `whole`: a cache of all the SVM's rows in their order, from which columns are copied;
 * or NULL to work them out. With it, a set of all the rows must be in their order too. */
KernelCache *kernel_cache_new(KernelForm form, const size_t *rows, size_t count, size_t bytes,
                              KernelCache *whole);
void kernel_cache_free(KernelCache *cache);
/* K between row k of the set and all of it. It stays valid through the next call. */
const double *kernel_cache_column(KernelCache *cache, size_t k);
/* How many columns it has room for. */
size_t kernel_cache_capacity(const KernelCache *cache);
/* Works out the columns of these members together, as far as there is room for them all. */
void kernel_cache_fill(KernelCache *cache, const size_t *members, size_t count);
/* sums[k] += Σ weights[i] K(member k, members[i]). It uses the columns that are known, and keeps no
 * others. */
void kernel_cache_add_sums(KernelCache *cache, const size_t *members, const double *weights,
                           size_t count, double *sums);
/* Narrows the set to the members marked, which the caller has moved, in order, to the front of
 * `rows`. What is known of them is kept. */
void kernel_cache_narrow(KernelCache *cache, const bool *kept);

/* Starts afresh with the first `count` of `rows`, which are no more than it began with. */
void kernel_cache_reset(KernelCache *cache, size_t count, Precision precision);

#endif
