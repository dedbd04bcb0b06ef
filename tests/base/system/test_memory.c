#include "base/system/memory.h"
#include "support/program.h"

#include <stdint.h>

static size_t left_after(const char *commands) {
    g_autoptr(Run) run =
        run_shell("mkdir -p proc/self sys/fs/cgroup/memory sys/fs/cgroup/a/b && %s", commands);
    assert_exit(run, 0);
    g_autofree char *root = test_scratch_path(".");
    return memory_left_in_cgroups(root);
}

TEST(the_tightest_cgroup_counts_and_its_cache_does_not) {
    ck_assert_uint_eq(
        left_after("echo 0::/a/b > proc/self/cgroup; cd sys/fs/cgroup/a; echo max > b/memory.max"),
        SIZE_MAX);
    ck_assert_uint_eq(
        left_after("cd sys/fs/cgroup/a; echo 9000 > memory.max; echo 5000 > memory.current;"
                   "printf 'anon 1\\ninactive_file 300\\nactive_file 20\\n' > memory.stat"),
        4320);
    ck_assert_uint_eq(
        left_after("cd sys/fs/cgroup/a/b; echo 700 > memory.max; echo 600 > memory.current"), 100);
}

TEST(a_container_of_version_one_sees_its_own_group_at_the_top) {
    ck_assert_uint_eq(
        left_after(
            "printf '4:memory:/docker/abc\\n0::/\\n' > proc/self/cgroup; cd sys/fs/cgroup/memory;"
            "echo 9223372036854771712 > memory.limit_in_bytes"),
        SIZE_MAX);
    ck_assert_uint_eq(left_after("cd sys/fs/cgroup/memory; echo 800 > memory.limit_in_bytes; echo "
                                 "500 > memory.usage_in_bytes"),
                      300);
}

TEST(more_than_the_machine_has_is_refused) {
    g_autoptr(GError) error = NULL;
    ck_assert(memory_check(2000000, "a little", &error));
    ck_assert(!memory_check((size_t)1 << 50, "a lot", &error));
    ck_assert_int_eq(error->code, FAILURE_MEMORY);
    assert_contains(error->message, "there isn't memory for a lot: it needs 1125899907 MB");
}
