/* The deadline, progress callback and cancellation of one long job. */
#ifndef CELLSOLVE_BASE_SYSTEM_PROGRESS_H
#define CELLSOLVE_BASE_SYSTEM_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct Progress {
    const char *stage; /* such as "branch and bound" */
    double done;       /* from 0 to 1, or NAN */
    double best;       /* the best objective so far, or NAN */
    double bound;      /* what no point can beat, or NAN */
} Progress;

/* Returns false to cancel the job. */
typedef bool (*ProgressCallback)(const Progress *progress, void *data);

/* All zeros means no deadline and no callback. One thread uses a monitor at a time. */
typedef struct Monitor {
    ProgressCallback callback;
    void *data;
    int64_t deadline;    /* monotonic microseconds; 0 for none */
    int64_t next_report; /* the callback runs at most ten times a second */
    bool cancelled;
} Monitor;

/* Each of these takes NULL as a monitor without either. Any monitor stops once memory is short: see
 * MemoryWatch. */
void monitor_limit(Monitor *monitor, double seconds);
double monitor_seconds_left(const Monitor *monitor);
bool monitor_stopped(const Monitor *monitor);
/* Reports progress, and returns whether the job may go on. */
bool monitor_report(Monitor *monitor, Progress progress);

#endif
