/* Long work on all cores, while the calling thread only reports progress. */
#ifndef CELLSOLVE_SOLVER_WORKERS_H
#define CELLSOLVE_SOLVER_WORKERS_H

#include "base/system/progress.h"

#include "sheet/book.h"

#include <stdatomic.h>
#include <stddef.h>

typedef struct Workers {
    const char *stage;
    size_t total;          /* of the pieces of work */
    atomic_size_t done;    /* the workers count them here */
    atomic_bool cancelled; /* and should stop soon after this is set */
} Workers;

/* Runs work(0, data) to work(count - 1, data), and returns when all are done. */
void workers_run(Workers *workers, size_t count, void (*work)(size_t worker, void *data),
                 void *data, Monitor *monitor);
/* For one worker's own use; it stops when the workers are cancelled. */
Monitor workers_monitor(Workers *workers);
/* How many of the workers there is memory for, if each takes a copy of the book. If not even one
 * fits, memory is short, and they start cancelled. */
size_t workers_with_copies(size_t wanted, const Book *book);

#endif
