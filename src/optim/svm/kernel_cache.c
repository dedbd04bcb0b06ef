#include "optim/svm/kernel_cache.h"

#include "base/system/huge_pages.h"
#include "base/system/memory.h"
#include "base/system/parallel.h"
#include "optim/linalg/vector.h"

/* Known columns are added up in tasks of about this many numbers, of whole columns. */
enum { TASK_NUMBERS = 1 << 19, MOST_TASKS = 16 };
static const size_t NONE = SIZE_MAX;

/* The store is cut into slots of one column each. A clock hand passes over them to choose one to
 * reuse, sparing those used since it last came by. */
struct KernelCache {
    const size_t *rows;
    KernelCache *whole;
    KernelRows tiles;
    double *store;
    size_t room; /* in numbers */
    size_t filled, hand, newest;
    size_t *slots;  /* for each member */
    size_t *owners; /* for each slot */
    bool *used;
};

static void resize(KernelCache *cache, size_t count) {
    kernel_rows_clear(&cache->tiles);
    cache->tiles.points.count = count;
    cache->newest = NONE;
}

void kernel_cache_reset(KernelCache *cache, size_t count, Precision precision) {
    KernelForm form = cache->tiles.form;
    form.precision = precision;
    resize(cache, count);
    cache->tiles = kernel_rows(form, (RowChoice){form.svm->x, cache->rows, count});
    cache->filled = 0;
    for (size_t k = 0; k < count; k++) {
        cache->slots[k] = NONE;
    }
}

/* It leaves as much memory again for other work, which may be another thread's. */
static void allocate_store(KernelCache *cache, size_t count, size_t bytes) {
    size_t columns = MIN(count, bytes / sizeof(double) / count);
    for (; columns > 2 && !cache->store; columns /= 2) {
        cache->room = count * columns;
        if (memory_claim(2 * cache->room * sizeof(double))) {
            cache->store = g_try_new(double, cache->room);
        }
    }
    if (!cache->store) {
        cache->room = 2 * count;
        cache->store = g_new(double, cache->room);
    }
    pages_expect_filled(cache->store, cache->room * sizeof(double));
}

KernelCache *kernel_cache_new(KernelForm form, const size_t *rows, size_t count, size_t bytes,
                              KernelCache *whole) {
    KernelCache *cache = g_new(KernelCache, 1);
    *cache = (KernelCache){.rows = rows,
                           .whole = whole,
                           .tiles = {.form = form},
                           .slots = g_new(size_t, count),
                           .owners = g_new(size_t, count),
                           .used = g_new0(bool, count)};
    allocate_store(cache, count, bytes);
    kernel_cache_reset(cache, count, form.precision);
    return cache;
}

void kernel_cache_free(KernelCache *cache) {
    if (cache) {
        kernel_rows_clear(&cache->tiles);
        g_free(cache->store);
        g_free(cache->slots);
        g_free(cache->owners);
        g_free(cache->used);
        g_free(cache);
    }
}

static size_t free_slot(KernelCache *cache) {
    if ((cache->filled + 1) * cache->tiles.points.count <= cache->room) {
        return cache->filled++;
    }
    for (;;) {
        const size_t slot = cache->hand = (cache->hand + 1) % cache->filled;
        if (!cache->used[slot] && slot != cache->newest) {
            cache->slots[cache->owners[slot]] = NONE;
            return slot;
        }
        cache->used[slot] = false;
    }
}

static double *slot_column(const KernelCache *cache, size_t slot) {
    return cache->store + slot * cache->tiles.points.count;
}

static double *assign_slot(KernelCache *cache, size_t k, size_t slot) {
    cache->slots[k] = slot;
    cache->owners[slot] = k;
    cache->used[slot] = false;
    return slot_column(cache, slot);
}

static bool is_whole(const KernelCache *cache) {
    return cache->whole && cache->tiles.points.count == cache->tiles.form.svm->rows;
}

const double *kernel_cache_column(KernelCache *cache, size_t k) {
    if (is_whole(cache)) {
        return kernel_cache_column(cache->whole, k);
    }
    if (cache->slots[k] != NONE) {
        cache->used[cache->slots[k]] = true;
    } else if (cache->whole) {
        double *column = assign_slot(cache, k, free_slot(cache));
        const double *source = kernel_cache_column(cache->whole, cache->rows[k]);
        for (size_t i = 0; i < cache->tiles.points.count; i++) {
            column[i] = source[cache->rows[i]];
        }
    } else {
        kernel_column(&cache->tiles, cache->rows[k], assign_slot(cache, k, free_slot(cache)));
    }
    cache->newest = cache->slots[k];
    return slot_column(cache, cache->newest);
}

size_t kernel_cache_capacity(const KernelCache *cache) {
    return cache->room / cache->tiles.points.count;
}

void kernel_cache_fill(KernelCache *cache, const size_t *members, size_t count) {
    if (is_whole(cache)) {
        kernel_cache_fill(cache->whole, members, count);
        return;
    }
    if (cache->whole) {
        for (size_t i = 0; i < MIN(count, kernel_cache_capacity(cache)); i++) {
            kernel_cache_column(cache, members[i]);
        }
        return;
    }
    g_autofree bool *wanted = g_new0(bool, cache->tiles.points.count);
    g_autofree size_t *chosen = g_new(size_t, count + 1);
    g_autofree double **columns = g_new(double *, count + 1);
    for (size_t i = 0; i < count; i++) {
        wanted[members[i]] = true;
    }
    size_t missing = 0;
    for (size_t i = 0, spare = 0; i < count; i++) {
        if (cache->slots[members[i]] != NONE) {
            continue;
        }
        size_t slot = cache->filled;
        if (slot < kernel_cache_capacity(cache)) {
            cache->filled++;
        } else {
            while (spare < cache->filled && wanted[cache->owners[spare]]) {
                spare++;
            }
            if (spare == cache->filled) {
                break;
            }
            slot = spare;
            cache->slots[cache->owners[slot]] = NONE;
        }
        chosen[missing] = cache->rows[members[i]];
        columns[missing++] = assign_slot(cache, members[i], slot);
    }
    kernel_columns(&cache->tiles, chosen, missing, columns);
}

/* Each task adds up a share of the columns. */
typedef struct ColumnSums {
    const double **columns;
    const double *weights;
    size_t count, length, tasks;
    double *parts; /* a sum for each task */
} ColumnSums;

VECTORISED static void add_four(double *restrict sums, const double *const *columns,
                                const double *restrict weights, size_t length) {
    const double *a = columns[0], *b = columns[1], *c = columns[2], *d = columns[3];
    for (size_t k = 0; k < length; k++) {
        sums[k] +=
            (weights[0] * a[k] + weights[1] * b[k]) + (weights[2] * c[k] + weights[3] * d[k]);
    }
}

static void add_columns(size_t task, void *data) {
    const ColumnSums *sums = data;
    const size_t end = (task + 1) * sums->count / sums->tasks;
    double *part = sums->parts + task * sums->length;
    size_t i = task * sums->count / sums->tasks;
    for (; i + 4 <= end; i += 4) {
        add_four(part, sums->columns + i, sums->weights + i, sums->length);
    }
    for (; i < end; i++) {
        vector_add_scaled(part, sums->weights[i], sums->columns[i], sums->length);
    }
}

void kernel_cache_add_sums(KernelCache *cache, const size_t *members, const double *weights,
                           size_t count, double *sums) {
    if (is_whole(cache)) {
        kernel_cache_add_sums(cache->whole, members, weights, count, sums);
        return;
    }
    g_autofree const double **columns = g_new(const double *, count + 1);
    g_autofree double *known_weights = g_new(double, count + 1);
    g_autofree double *others = NULL;
    ColumnSums known = {columns, known_weights, .length = cache->tiles.points.count};
    for (size_t i = 0; i < count; i++) {
        if (cache->slots[members[i]] != NONE) {
            columns[known.count] = slot_column(cache, cache->slots[members[i]]);
            known_weights[known.count++] = weights[i];
        } else {
            others = others ? others : vector_new(cache->tiles.form.svm->rows);
            others[cache->rows[members[i]]] = weights[i];
        }
    }
    known.tasks = MIN(MOST_TASKS, (known.count * known.length + TASK_NUMBERS - 1) / TASK_NUMBERS);
    g_autofree double *parts = known.parts = vector_new(known.tasks * known.length);
    parallel_for(known.tasks, add_columns, &known);
    for (size_t task = 0; task < known.tasks; task++) {
        vector_add_scaled(sums, 1, parts + task * known.length, known.length);
    }
    if (others) {
        kernel_rows_pack(&cache->tiles);
        kernel_add_sums(&cache->tiles, others, sums);
    }
}

void kernel_cache_narrow(KernelCache *cache, const bool *kept) {
    const size_t before = cache->tiles.points.count;
    g_autofree size_t *places = g_new(size_t, before);
    g_autofree size_t *sources = g_new(size_t, before);
    size_t count = 0;
    for (size_t k = 0; k < before; k++) {
        places[k] = count;
        sources[count] = k;
        count += kept[k];
        cache->slots[k] = NONE;
    }
    size_t filled = 0;
    for (size_t slot = 0; slot < cache->filled; slot++) {
        const size_t owner = cache->owners[slot];
        if (kept[owner]) {
            for (size_t k = 0; k < count; k++) {
                cache->store[filled * count + k] = cache->store[slot * before + sources[k]];
            }
            cache->owners[filled] = places[owner];
            cache->slots[places[owner]] = filled++;
        }
    }
    cache->filled = filled;
    resize(cache, count);
}
