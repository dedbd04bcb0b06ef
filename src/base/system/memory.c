#include "base/system/memory.h"

#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

enum { KILOBYTE = 1024, MEGABYTE = 1000000, RESERVE = 16 << 20, MOST_CREDIT = 64 << 20 };
enum { FIRST_CREDIT = 1 << 20, LONGEST_LINE = 1024 };

/* What may be claimed before the system is asked again. */
static atomic_size_t credit = FIRST_CREDIT;

/* The number after `key` at the start of a line of a file, or `absent`. */
static size_t read_figure(const char *path, const char *key, size_t absent) {
    FILE *file = fopen(path, "re");
    if (!file) {
        return absent;
    }
    size_t figure = absent;
    for (char line[LONGEST_LINE]; fgets(line, sizeof line, file);) {
        if (g_str_has_prefix(line, key)) {
            char *end = NULL;
            const guint64 number = g_ascii_strtoull(line + strlen(key), &end, 10);
            figure = end == line + strlen(key) ? absent : (size_t)MIN(number, SIZE_MAX);
            break;
        }
    }
    fclose(file);
    return figure;
}

static size_t less(size_t amount, size_t part) {
    return amount > part ? amount - part : 0;
}

static size_t left_under_limit(int resource, const char *key_of_use) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) {
        return SIZE_MAX;
    }
    return less(limit.rlim_cur, KILOBYTE * read_figure("/proc/self/status", key_of_use, 0));
}

static size_t left_in_machine(void) {
    const size_t available = read_figure("/proc/meminfo", "MemAvailable:", SIZE_MAX);
    if (available == SIZE_MAX) {
        return SIZE_MAX;
    }
    return KILOBYTE * (available + read_figure("/proc/meminfo", "SwapFree:", 0));
}

size_t memory_left(void) {
    const size_t limited =
        MIN(left_under_limit(RLIMIT_AS, "VmSize:"), left_under_limit(RLIMIT_DATA, "VmData:"));
    return less(MIN(limited, left_in_machine()), RESERVE);
}

bool memory_claim(size_t bytes) {
    size_t known = atomic_load(&credit);
    while (bytes <= known) {
        if (atomic_compare_exchange_weak(&credit, &known, known - bytes)) {
            return true;
        }
    }
    const size_t left = memory_left();
    /* Only a share, since what isn't claimed grows alongside what is. */
    atomic_store(&credit, MIN(less(left, bytes) / 8, MOST_CREDIT));
    return bytes <= left;
}

bool memory_check(size_t bytes, const char *what, GError **error) {
    return memory_claim(bytes) ||
           fail(error, FAILURE_LIMIT,
                "there isn't memory for %s: it needs %zu MB, and %zu MB are left", what,
                bytes / MEGABYTE + 1, memory_left() / MEGABYTE);
}
