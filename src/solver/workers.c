#include "solver/workers.h"

#include "base/system/memory.h"
#include "base/system/parallel.h"

#include <glib.h>
#include <math.h>
#include <pthread.h>
#include <semaphore.h>
#include <time.h>

enum { REPORT_MICROSECONDS = 50000 };

typedef struct WorkerTask {
    size_t count;
    void (*work)(size_t worker, void *data);
    void *data;
    sem_t finished;
    MemoryWatch *watch;
} WorkerTask;

static void *run_task(void *data) {
    WorkerTask *task = data;
    parallel_for(task->count, task->work, task->data);
    sem_post(&task->finished);
    return NULL;
}

static void *run_in_thread(void *data) {
    memory_watch_join(((WorkerTask *)data)->watch);
    return run_task(data);
}

/* Waits a short while for the workers. */
static bool has_finished(WorkerTask *task) {
    const gint64 until = g_get_real_time() + REPORT_MICROSECONDS;
    const struct timespec deadline = {until / G_USEC_PER_SEC, until % G_USEC_PER_SEC * 1000};
    return sem_timedwait(&task->finished, &deadline) == 0;
}

void workers_run(Workers *workers, size_t count, void (*work)(size_t worker, void *data),
                 void *data, Monitor *monitor) {
    WorkerTask task = {count, work, .data = data, .watch = memory_watch_current()};
    workers->cancelled = monitor_stopped(monitor);
    pthread_t thread;
    sem_init(&task.finished, 0, 0);
    const bool started =
        parallel_affordable(2) > 1 && pthread_create(&thread, NULL, run_in_thread, &task) == 0;
    if (!started) {
        run_task(&task);
    }
    while (!has_finished(&task)) {
        const double share = (double)workers->done / (double)workers->total;
        workers->cancelled = !monitor_report(monitor, (Progress){workers->stage, share, NAN, NAN});
    }
    if (started) {
        pthread_join(thread, NULL);
    }
    sem_destroy(&task.finished);
}

size_t workers_with_copies(size_t wanted, const Book *book) {
    enum { WORK_PER_COPY = 4 }; /* with its links, its indexes and its model */
    const size_t size = book_copy_size(book);
    memory_need(size, "a copy of the workbook");
    const size_t fitting = memory_left_lately() / (WORK_PER_COPY * size + 1);
    return MIN(wanted, MAX(fitting, 1));
}

static bool may_go_on(const Progress *progress G_GNUC_UNUSED, void *workers) {
    return !((Workers *)workers)->cancelled;
}

Monitor workers_monitor(Workers *workers) {
    return (Monitor){.callback = may_go_on, .data = workers};
}
