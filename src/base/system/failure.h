/* Why a call failed. A failure is never a solver's outcome, nor a cell's error value. */
#ifndef CELLSOLVE_BASE_SYSTEM_FAILURE_H
#define CELLSOLVE_BASE_SYSTEM_FAILURE_H

#include <glib.h>
#include <stdbool.h>

typedef enum Failure {
    FAILURE_FILE = 1, /* can't be read or written */
    FAILURE_CONTENT,  /* what a file, cell or formula holds is at fault */
    FAILURE_LIMIT,    /* past a limit in base/system/limits.h */
    FAILURE_USAGE,    /* an option or argument is wrong */
    FAILURE_CANCELLED,
    FAILURE_STALE,  /* a value may be out of date */
    FAILURE_MEMORY, /* the work would take more than is left */
} Failure;

GQuark failure_domain(void);

/* Sets *error, if error isn't NULL, and returns false: `return fail(error, ...)`. */
bool fail(GError **error, Failure kind, const char *format, ...) G_GNUC_PRINTF(3, 4);

#endif
