/* Work shared among threads. */
#ifndef CELLSOLVE_BASE_SYSTEM_PARALLEL_H
#define CELLSOLVE_BASE_SYSTEM_PARALLEL_H

#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

/* Compiles a loop kernel for several instruction sets, chosen when the program starts. Contraction
 * into fused multiply-adds is off in the build, so every version gives the same bits. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) &&                            \
    !defined(__SANITIZE_THREAD__)
#define VECTORISED __attribute__((target_clones("avx2", "default"), optimize("O3")))
#else
#define VECTORISED
#endif

/* CELLSOLVE_THREADS if it is set, else the number of processors. */
size_t parallel_threads(void);

/* How many of so many threads, the caller's included, the process's limits leave addresses for. */
size_t parallel_affordable(size_t wanted);

/* Runs task(0, data) to task(count - 1, data), in any order, and returns when all are done. Cut
 * the work into blocks that don't depend on the number of threads, so that the results don't.
 * Inside a task, a further parallel_for runs on the task's own thread. */
void parallel_for(size_t count, void (*task)(size_t index, void *data), void *data);

/* Lets threads through a stage of their work one at a time, in the order of their numbers. */
typedef struct Turnstile {
    atomic_size_t next;
    pthread_mutex_t lock;
    pthread_cond_t moved;
} Turnstile;

#define TURNSTILE_INITIALIZER                                                                      \
    { 0, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER }

/* Waits until all the numbers below, from 0, have entered and left. */
void turnstile_enter(Turnstile *turnstile, size_t number);
void turnstile_leave(Turnstile *turnstile);

#endif
