/* The memory budget. GLib ends the process when an allocation fails, and the kernel kills one that
 * passes its cgroup's limit, so work that takes much memory asks here first. */
#ifndef CELLSOLVE_BASE_SYSTEM_MEMORY_H
#define CELLSOLVE_BASE_SYSTEM_MEMORY_H

#include "base/system/failure.h"

/* The bytes that may still be taken: the least that the process's limits, its cgroups and the
 * machine leave, less a reserve for small allocations. It asks the system each time. */
size_t memory_left(void);
/* The cgroups' part in that, from the files under `root`; SIZE_MAX if they set no limit. */
size_t memory_left_in_cgroups(const char *root);

/* Whether so many bytes, which are about to be allocated, fit. Small claims are quick, since they
 * only add up until it is time to ask the system again. Nothing is given back. */
bool memory_claim(size_t bytes);

/* The same, with a failure: "there isn't memory for `what`", and both amounts. */
bool memory_check(size_t bytes, const char *what, GError **error);

#endif
