#include "solver/workers.h"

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
} WorkerTask;

static void *run_task(void *data) {
    WorkerTask *task = data;
    parallel_for(task->count, task->work, task->data);
    sem_post(&task->finished);
    return NULL;
}

/* Waits a short while for the workers. */
static bool has_finished(WorkerTask *task) {
    const gint64 until = g_get_real_time() + REPORT_MICROSECONDS;
    const struct timespec deadline = {until / G_USEC_PER_SEC, until % G_USEC_PER_SEC * 1000};
    return sem_timedwait(&task->finished, &deadline) == 0;
}

void workers_run(Workers *workers, size_t count, void (*work)(size_t worker, void *data),
                 void *data, Monitor *monitor) {
    WorkerTask task = {count, work, .data = data};
    workers->cancelled = monitor_stopped(monitor);
    pthread_t thread;
    sem_init(&task.finished, 0, 0);
    const bool started = pthread_create(&thread, NULL, run_task, &task) == 0;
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

static bool may_go_on(const Progress *progress G_GNUC_UNUSED, void *workers) {
    return !((Workers *)workers)->cancelled;
}

Monitor workers_monitor(Workers *workers) {
    return (Monitor){.callback = may_go_on, .data = workers};
}
