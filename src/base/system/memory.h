/* The memory budget. GLib ends the process when an allocation fails, and the kernel kills one that
 * passes its cgroup's limit, so work that takes much memory asks here first. */
#ifndef CELLSOLVE_BASE_SYSTEM_MEMORY_H
#define CELLSOLVE_BASE_SYSTEM_MEMORY_H

#include "base/system/failure.h"

#include <stdatomic.h>

/* The bytes that may still be taken: the least that the process's limits, its cgroups and the
 * machine leave, less a reserve for small allocations. It asks the system each time. */
size_t memory_left(void);
/* The same, as it was a few milliseconds ago at most, for callers that ask very often. */
size_t memory_left_lately(void);
/* The cgroups' part in that, from the files under `root`; SIZE_MAX if they set no limit. */
size_t memory_left_in_cgroups(const char *root);

/* Whether so many bytes, which are about to be allocated, fit. Small claims are quick, since they
 * only add up until it is time to ask the system again. Nothing is given back. */
bool memory_claim(size_t bytes);

/* The same, with a failure: "there isn't memory for `what`", and both amounts. It always fails
 * once memory is short. */
bool memory_check(size_t bytes, const char *what, GError **error);

/* Work that is too deep to pass a failure up runs under a watch. Once memory has run short there,
 * calculations and monitors stop, all that is worked out is void, and the watch ends in a failure.
 * It covers the calling thread and its parallel_for; one inside another is part of that. */
typedef struct MemoryWatch {
    atomic_bool is_short;
    const char *what;
    size_t needed, left;
    char *place;
    GError *failure; /* if it was passed up ready made */
} MemoryWatch;

void memory_watch_start(MemoryWatch *watch);
/* False if memory ran short. That failure then takes the place of any in *error. */
bool memory_watch_end(MemoryWatch *watch, GError **error);
/* The calling thread's watch or NULL, and the way for a new thread that helps it to share that. */
MemoryWatch *memory_watch_current(void);
void memory_watch_join(MemoryWatch *watch);

/* A claim that makes the watch fail if it isn't met, so the caller may go on with any stand-in for
 * its result. Without a watch it is always met. `what` is static. */
bool memory_need(size_t bytes, const char *what);
/* For a formula's arrays and working space. What is small is always met. */
static inline bool memory_need_scratch(size_t bytes) {
    enum { SMALL = 1 << 20 };
    return bytes < SMALL || memory_need(bytes, "the arrays");
}
/* For a list or table that doubles, after each item is added: now and then this asks for the
 * room that it may take before the next time. */
static inline bool memory_need_growth(size_t count, size_t item_bytes, const char *what) {
    enum { FEWEST = 1 << 12 };
    const bool due = count % FEWEST == 0 && count <= 3 * (count & -count); /* 2^n or 3 * 2^n */
    return !due || memory_need(3 * count * item_bytes, what);
}
/* For a long text, before each piece is added: makes room for it and a little more. */
bool memory_need_text(GString *text, size_t piece, const char *what);
/* Makes the watch fail, if there is one, with a shortage that the caller can't return. */
void memory_pass_up(const GError *shortage);
/* Makes the watch fail, if there is one, when another library has found no memory. */
void memory_run_short(const char *what);
/* Adds to the failure where the work was, unless that is known. */
void memory_note_place(const char *place);

extern atomic_uint memory_shortage_count;

/* How many needs in the process weren't met. What was cached before it changed may be void. */
static inline unsigned memory_shortages(void) {
    return atomic_load_explicit(&memory_shortage_count, memory_order_relaxed);
}

/* Whether the calling thread's watch has failed. It is quick enough for inner loops. */
static inline bool memory_is_short(void) {
    const MemoryWatch *watch = G_UNLIKELY(memory_shortages()) ? memory_watch_current() : NULL;
    return watch && watch->is_short;
}

#endif
