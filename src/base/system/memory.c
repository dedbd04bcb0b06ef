#include "base/system/memory.h"

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

enum { KILOBYTE = 1024, MEGABYTE = 1000000, RESERVE = 16 << 20, MOST_CREDIT = 256 << 20 };
enum {
    FIRST_CREDIT = 1 << 20,
    LARGE_CLAIM = 4 << 20,
    LONGEST_LINE = 1024,
    LATELY_MICROSECONDS = 10000
};
/* The C library maps this much whenever it extends the heap of a thread other than the first. */
enum { HEAP_ADDRESSES = 128 << 20 };

/* What may be claimed before the system is asked again. */
static atomic_size_t credit = FIRST_CREDIT;
static _Atomic(gint64) credit_until;

atomic_uint memory_shortage_count;
static _Thread_local MemoryWatch *current_watch;
static _Thread_local bool is_helper;
static pthread_mutex_t shortage_lock = PTHREAD_MUTEX_INITIALIZER;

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

static size_t left_under_limit(unsigned resource, const char *key_of_use) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) {
        return SIZE_MAX;
    }
    const size_t spare = resource == RLIMIT_AS && is_helper ? HEAP_ADDRESSES : 0;
    return less(limit.rlim_cur, KILOBYTE * read_figure("/proc/self/status", key_of_use, 0) + spare);
}

static size_t left_in_machine(void) {
    const size_t available = read_figure("/proc/meminfo", "MemAvailable:", SIZE_MAX);
    if (available == SIZE_MAX) {
        return SIZE_MAX;
    }
    return KILOBYTE * (available + read_figure("/proc/meminfo", "SwapFree:", 0));
}

/* Where each version of cgroups keeps its figures. */
typedef struct CgroupFiles {
    const char *controller; /* as /proc/self/cgroup names it */
    const char *mount, *limit, *use;
    const char *cache_keys[2]; /* in memory.stat; the kernel gives these pages up when it must */
} CgroupFiles;

static const CgroupFiles CGROUP_VERSIONS[] = {
    {"::", "sys/fs/cgroup", "memory.max", "memory.current", {"active_file ", "inactive_file "}},
    {":memory:",
     "sys/fs/cgroup/memory",
     "memory.limit_in_bytes",
     "memory.usage_in_bytes",
     {"total_active_file ", "total_inactive_file "}},
};

static size_t read_in_folder(const char *folder, const char *name, const char *key, size_t absent) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return read_figure(path, key, absent);
}

static size_t left_in_cgroup(const CgroupFiles *files, const char *folder) {
    const size_t limit = read_in_folder(folder, files->limit, "", SIZE_MAX);
    if (limit >= SIZE_MAX / 4) { /* version 1 writes "no limit" as a huge number */
        return SIZE_MAX;
    }
    const size_t cache = read_in_folder(folder, "memory.stat", files->cache_keys[0], 0) +
                         read_in_folder(folder, "memory.stat", files->cache_keys[1], 0);
    return less(limit, less(read_in_folder(folder, files->use, "", 0), cache));
}

size_t memory_left_in_cgroups(const char *root) {
    g_autofree char *list = g_build_filename(root, "proc/self/cgroup", NULL);
    g_autofree char *lines = NULL;
    size_t least = SIZE_MAX;
    g_file_get_contents(list, &lines, NULL, NULL);
    for (size_t i = 0; lines && i < G_N_ELEMENTS(CGROUP_VERSIONS); i++) {
        const CgroupFiles *files = &CGROUP_VERSIONS[i];
        const char *found = strstr(lines, files->controller);
        const char *start = found ? found + strlen(files->controller) : "";
        g_autofree char *group = g_strndup(start, strcspn(start, "\n"));
        /* The limits of all the groups around it hold too. */
        for (char *end = found ? strchr(group, '\0') : NULL; end; end = strrchr(group, '/')) {
            *end = '\0';
            g_autofree char *folder = g_build_filename(root, files->mount, group, NULL);
            const size_t left = left_in_cgroup(files, folder);
            least = MIN(least, left);
        }
    }
    return least;
}

size_t memory_left(void) {
    const size_t figures[] = {left_under_limit(RLIMIT_AS, "VmSize:"),
                              left_under_limit(RLIMIT_DATA, "VmData:"), memory_left_in_cgroups("/"),
                              left_in_machine()};
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        least = MIN(least, figures[i]);
    }
    return less(least, RESERVE);
}

size_t memory_left_lately(void) {
    static atomic_size_t left;
    static _Atomic(gint64) good_until;
    const gint64 now = g_get_monotonic_time();
    if (now >= good_until) {
        left = memory_left();
        good_until = now + LATELY_MICROSECONDS;
    }
    return left;
}

/* Between the library's calls, its host may take memory or lower a limit. */
static void drop_old_credit(void) {
    if (credit > FIRST_CREDIT && g_get_monotonic_time() >= credit_until) {
        credit = FIRST_CREDIT;
    }
}

bool memory_claim(size_t bytes) {
    size_t known = atomic_load(&credit);
    while (bytes <= known && bytes < LARGE_CLAIM) {
        if (atomic_compare_exchange_weak(&credit, &known, known - bytes)) {
            return true;
        }
    }
    const size_t left = memory_left();
    /* Only a share, since what isn't claimed grows alongside what is. */
    atomic_store(&credit, MIN(less(left, bytes) / 8, MOST_CREDIT));
    credit_until = g_get_monotonic_time() + LATELY_MICROSECONDS;
    return bytes <= left;
}

static bool fail_for(const char *what, size_t needed, size_t left, GError **error) {
    if (needed <= left) { /* the amount isn't known, or something has been freed since */
        return fail(error, FAILURE_MEMORY, "there isn't memory for %s", what);
    }
    return fail(error, FAILURE_MEMORY,
                "there isn't memory for %s: it needs %zu MB, and %zu MB are left", what,
                needed / MEGABYTE + 1, left / MEGABYTE);
}

bool memory_check(size_t bytes, const char *what, GError **error) {
    if (memory_is_short()) {
        return fail_for(what, 0, 0, error);
    }
    drop_old_credit();
    return memory_claim(bytes) || fail_for(what, bytes, memory_left(), error);
}

MemoryWatch *memory_watch_current(void) {
    return current_watch;
}

void memory_watch_join(MemoryWatch *watch) {
    is_helper = true;
    current_watch = watch;
}

void memory_watch_start(MemoryWatch *watch) {
    *watch = (MemoryWatch){0};
    if (!current_watch) {
        current_watch = watch;
        drop_old_credit();
    }
}

bool memory_watch_end(MemoryWatch *watch, GError **error) {
    const MemoryWatch *outermost = current_watch;
    const bool enough = !outermost->is_short;
    if (!enough) {
        pthread_mutex_lock(&shortage_lock);
        g_autofree char *what =
            g_strconcat(outermost->what, outermost->place ? " in " : NULL, outermost->place, NULL);
        g_clear_error(error);
        if (outermost->failure) {
            g_propagate_error(error, g_error_copy(outermost->failure));
        } else {
            fail_for(what, outermost->needed, outermost->left, error);
        }
        pthread_mutex_unlock(&shortage_lock);
    }
    if (outermost == watch) {
        current_watch = NULL;
        g_free(watch->place);
        g_clear_error(&watch->failure);
    }
    return enough;
}

static void note_shortage(MemoryWatch *watch, size_t bytes, const char *what,
                          const GError *failure) {
    pthread_mutex_lock(&shortage_lock);
    memory_shortage_count++;
    if (!watch->is_short) {
        watch->what = what;
        watch->failure = failure ? g_error_copy(failure) : NULL;
        watch->needed = bytes;
        watch->left = memory_left();
        watch->is_short = true;
    }
    pthread_mutex_unlock(&shortage_lock);
}

bool memory_need(size_t bytes, const char *what) {
    MemoryWatch *watch = current_watch;
    if (!watch || (!watch->is_short && memory_claim(bytes))) {
        return true;
    }
    note_shortage(watch, bytes, what, NULL);
    return false;
}

bool memory_need_text(GString *text, size_t piece, const char *what) {
    enum { SPARE = 1 << 17 };
    const size_t length = text->len;
    const size_t wanted = length + piece + SPARE;
    if (length + piece < SPARE || wanted < text->allocated_len) {
        return !memory_is_short();
    }
    /* A GString's room is a power of two. */
    if (!memory_need((size_t)1 << g_bit_storage(wanted), what)) {
        return false;
    }
    g_string_truncate(g_string_set_size(text, wanted), length);
    return true;
}

void memory_pass_up(const GError *shortage) {
    if (current_watch) {
        note_shortage(current_watch, 0, "", shortage);
    }
}

void memory_run_short(const char *what) {
    if (current_watch) {
        note_shortage(current_watch, 0, what, NULL);
    }
}

void memory_note_place(const char *place) {
    pthread_mutex_lock(&shortage_lock);
    if (current_watch && !current_watch->place) {
        current_watch->place = g_strdup(place);
    }
    pthread_mutex_unlock(&shortage_lock);
}
