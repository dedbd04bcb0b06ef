/* The memory budget for GLib's strings and arrays, which grow to powers of two. */
#ifndef CELLSOLVE_XLSX_ZIP_GROWTH_H
#define CELLSOLVE_XLSX_ZIP_GROWTH_H

#include "base/system/memory.h"

/* As memory_check, for one that holds `size` bytes and is about to get `added` more. */
static inline bool growth_check(size_t size, size_t added, const char *what, GError **error) {
    const size_t grown = size + added;
    const bool same_power = (size ^ grown) <= size;
    return same_power || memory_check((size_t)1 << g_bit_storage(grown), what, error);
}

static inline bool array_check_growth(GArray *array, size_t added, const char *what,
                                      GError **error) {
    const size_t each = g_array_get_element_size(array);
    return growth_check(array->len * each, added * each, what, error);
}

#endif
