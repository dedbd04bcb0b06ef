/* For tests that run short of memory. */
#ifndef CELLSOLVE_TESTS_SUPPORT_ADDRESS_LIMIT_H
#define CELLSOLVE_TESTS_SUPPORT_ADDRESS_LIMIT_H

#include "base/system/memory.h"
#include "support/test.h"

#include <sys/resource.h>
#include <unistd.h>

/* The sanitizers take addresses of their own. */
#if defined(__linux__) && !defined(TEST_SANITIZED)
#define TEST_LIMITS_ADDRESSES

/* Lets the process map so many bytes more than it has now, or for 0, any amount. */
static inline void allow_addresses(size_t more) {
    g_autofree char *sizes = NULL;
    ck_assert(g_file_get_contents("/proc/self/statm", &sizes, NULL, NULL));
    struct rlimit limit;
    getrlimit(RLIMIT_AS, &limit);
    const rlim_t used = g_ascii_strtoull(sizes, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE);
    limit.rlim_cur = more ? used + more : limit.rlim_max;
    ck_assert_int_eq(setrlimit(RLIMIT_AS, &limit), 0);
    memory_claim(SIZE_MAX); /* so that the budget asks the system again */
}

#endif

#endif
