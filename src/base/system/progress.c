#include "base/system/progress.h"

#include "base/system/memory.h"

#include <glib.h>
#include <math.h>

enum { REPORT_INTERVAL = G_USEC_PER_SEC / 10 };
static const double LONGEST_LIMIT = 1e9;

void monitor_limit(Monitor *monitor, double seconds) {
    if (monitor) {
        const double microseconds = fmin(seconds, LONGEST_LIMIT) * G_USEC_PER_SEC;
        monitor->deadline = g_get_monotonic_time() + (int64_t)microseconds;
    }
}

double monitor_seconds_left(const Monitor *monitor) {
    if (!monitor || !monitor->deadline) {
        return INFINITY;
    }
    return fmax(0, (double)(monitor->deadline - g_get_monotonic_time()) / G_USEC_PER_SEC);
}

bool monitor_stopped(const Monitor *monitor) {
    return memory_is_short() ||
           (monitor && (monitor->cancelled || monitor_seconds_left(monitor) <= 0));
}

bool monitor_report(Monitor *monitor, Progress progress) {
    if (monitor && monitor->callback && !monitor->cancelled) {
        const int64_t now = g_get_monotonic_time();
        if (now >= monitor->next_report) {
            monitor->next_report = now + REPORT_INTERVAL;
            monitor->cancelled = !monitor->callback(&progress, monitor->data);
        }
    }
    return !monitor_stopped(monitor);
}
