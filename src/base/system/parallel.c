#include "base/system/parallel.h"

#include "base/system/memory.h"

#include <sys/resource.h>

enum {
    MOST_THREADS = 64,
    /* A thread's stack and the heap that the C library sets aside for it take up to half of this in
     * addresses, though hardly any memory. */
    ADDRESSES_PER_THREAD = 1 << 29,
    POLLING_MICROSECONDS = 100, /* about what it costs to sleep and be woken */
};

typedef struct Job {
    void (*task)(size_t index, void *data);
    void *data;
    size_t count;
    atomic_size_t next;
    MemoryWatch *watch;
} Job;

static _Thread_local bool inside_task;

size_t parallel_threads(void) {
    const char *setting = g_getenv("CELLSOLVE_THREADS");
    const guint64 wanted = setting ? g_ascii_strtoull(setting, NULL, 10) : 0;
    const size_t count = wanted ? (size_t)wanted : g_get_num_processors();
    return MIN(count, MOST_THREADS);
}

static void *work(void *argument) {
    Job *job = argument;
    const bool nested = inside_task;
    inside_task = true;
    for (size_t index; (index = atomic_fetch_add(&job->next, 1)) < job->count;) {
        job->task(index, job->data);
    }
    inside_task = nested;
    return NULL;
}

static void *help(void *argument) {
    memory_watch_join(((Job *)argument)->watch);
    return work(argument);
}

static bool is_limited(unsigned resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

size_t parallel_affordable(size_t wanted) {
    if (wanted < 2 || !(is_limited(RLIMIT_AS) || is_limited(RLIMIT_DATA))) {
        return wanted;
    }
    const size_t helpers = memory_left_lately() / ADDRESSES_PER_THREAD;
    return MIN(wanted, 1 + helpers);
}

void parallel_for(size_t count, void (*task)(size_t index, void *data), void *data) {
    Job job = {.task = task, .data = data, .count = count, .watch = memory_watch_current()};
    const size_t wanted =
        inside_task || count < 2 ? 1 : parallel_affordable(MIN(count, parallel_threads()));
    pthread_t helpers[MOST_THREADS];
    size_t started = 0;
    /* A thread that can't be started only leaves more for the others. */
    while (started + 1 < wanted && pthread_create(&helpers[started], NULL, help, &job) == 0) {
        started++;
    }
    work(&job);
    for (size_t i = 0; i < started; i++) {
        pthread_join(helpers[i], NULL);
    }
}

void turnstile_enter(Turnstile *turnstile, size_t number) {
    const gint64 deadline = g_get_monotonic_time() + POLLING_MICROSECONDS;
    do {
        if (atomic_load(&turnstile->next) == number) {
            return;
        }
    } while (g_get_monotonic_time() < deadline);
    pthread_mutex_lock(&turnstile->lock);
    while (atomic_load(&turnstile->next) != number) {
        pthread_cond_wait(&turnstile->moved, &turnstile->lock);
    }
    pthread_mutex_unlock(&turnstile->lock);
}

void turnstile_leave(Turnstile *turnstile) {
    pthread_mutex_lock(&turnstile->lock);
    atomic_fetch_add(&turnstile->next, 1);
    pthread_mutex_unlock(&turnstile->lock);
    pthread_cond_broadcast(&turnstile->moved);
}
