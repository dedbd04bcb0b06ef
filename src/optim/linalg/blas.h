/* The gate around OpenBLAS: every call to BLAS or LAPACK stands between these two.
 *
 * Its serial build shares work buffers between callers and gives wrong numbers when two threads
 * enter at once. Its threaded build gives different bits for different thread counts. */
#ifndef CELLSOLVE_OPTIM_LINALG_BLAS_H
#define CELLSOLVE_OPTIM_LINALG_BLAS_H

#include <cblas.h>
#include <glib.h>
#include <lapack.h>
#include <stdbool.h>

/* Has OpenBLAS take its work buffer, which it keeps, or fails if there is no room for that. Work
 * that may come to the gate asks first, since OpenBLAS itself would go on trying for ever. */
bool blas_check(GError **error);

/* Waits for other threads to leave, and pins OpenBLAS to one thread. Calls don't nest. */
void blas_enter(void);
/* Gives OpenBLAS back the number of threads that it had. */
void blas_leave(void);

#endif
