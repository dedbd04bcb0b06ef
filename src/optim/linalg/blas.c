#include "optim/linalg/blas.h"

#include "base/system/failure.h"

#include <pthread.h>
#include <stdatomic.h>

/* OpenBLAS's buffer on x86-64, and something for what other threads take meanwhile. */
enum { BUFFER_MEGABYTES = 128, SPARE_MEGABYTES = 8, MEGABYTE = 1 << 20 };

static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
static int host_threads; /* under the gate */
static atomic_bool has_buffer;

/* Little of the buffer is ever touched, so what counts is address space, and not memory_left. */
static void take_buffer(void) {
    void *volatile room = g_try_malloc((size_t)(BUFFER_MEGABYTES + SPARE_MEGABYTES) * MEGABYTE);
    if (room) {
        g_free(room);
        const int order = 1;
        double matrix = 1;
        int status = 0;
        LAPACK_dpotrf("L", &order, &matrix, &order, &status);
        has_buffer = true;
    }
}

bool blas_check(GError **error) {
    if (!has_buffer) {
        blas_enter();
        if (!has_buffer) {
            take_buffer();
        }
        blas_leave();
    }
    return has_buffer ||
           fail(error, FAILURE_MEMORY,
                "there isn't memory for linear algebra: OpenBLAS needs %d MB of address space",
                BUFFER_MEGABYTES);
}

void blas_enter(void) {
    pthread_mutex_lock(&gate);
    host_threads = openblas_get_num_threads();
    if (host_threads != 1) {
        openblas_set_num_threads(1);
    }
}

void blas_leave(void) {
    if (host_threads != 1) {
        openblas_set_num_threads(host_threads);
    }
    pthread_mutex_unlock(&gate);
}
