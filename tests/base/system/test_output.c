/* Each fault is caused for real, in a child process, on files in the test's own folder. */
#include "base/system/input.h"
#include "base/system/output.h"
#include "support/test.h"
#include "xlsx/document.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#endif

enum { NEW_SIZE = 1 << 20, NOBODY = 65534 };
static const char OLD[] = "old content", TARGET[] = "target";
static const char NEW[NEW_SIZE] = "new content";

static bool holds(const char *path, const char *bytes, size_t size) {
    g_autoptr(GBytes) content = input_read(path, NULL);
    g_autoptr(GBytes) wanted = g_bytes_new_static(bytes, size);
    return content && g_bytes_equal(content, wanted);
}

static int count_files(void) {
    g_autoptr(GDir) folder = g_dir_open(".", 0, NULL);
    int count = 0;
    while (g_dir_read_name(folder)) {
        count++;
    }
    return count;
}

static bool write_old(void) {
    return g_file_set_contents(TARGET, OLD, sizeof OLD, NULL);
}

/* Runs the job in the test's folder beside the old file. Returns its wait status, 0 for true. */
static int in_child(bool (*job)(int variant), int variant) {
    g_autofree char *folder = test_scratch_path(".");
    const pid_t child = fork();
    if (!child) {
        _exit(!(chdir(folder) == 0 && write_old() && job(variant)));
    }
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    return status;
}

static bool fails_cleanly(int cause) {
    g_autoptr(GError) error = NULL;
    return !output_write(TARGET, NEW, sizeof NEW, &error) && strstr(error->message, TARGET) &&
           strstr(error->message, g_strerror(cause)) && holds(TARGET, OLD, sizeof OLD) &&
           count_files() == 1;
}

#ifdef __linux__
/* Makes one system call of this process give an error, or end it. */
static bool intercept(int call, uint32_t action) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, (uint32_t)call, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, action), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    const struct sock_fprog program = {G_N_ELEMENTS(steps), steps};
    return setrlimit(RLIMIT_CORE, &(struct rlimit){0}) == 0 &&
           prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

static bool tell_kernel(const char *path, const char *format, unsigned id) {
    const int file = open(path, O_WRONLY);
    return file >= 0 && dprintf(file, format, id) > 0 && close(file) == 0;
}

/* Puts a small file system over the folder, which only this process sees. */
static bool mount_small_disk(void) {
    g_autofree char *folder = g_get_current_dir();
    const unsigned user = getuid(), group = getgid();
    return unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 &&
           tell_kernel("/proc/self/setgroups", "deny", 0) &&
           tell_kernel("/proc/self/uid_map", "0 %u 1", user) &&
           tell_kernel("/proc/self/gid_map", "0 %u 1", group) &&
           mount("tmpfs", folder, "tmpfs", 0, "size=64k") == 0 && chdir(folder) == 0;
}

static bool fill_disk(int variant G_GNUC_UNUSED) {
    if (mount_small_disk()) {
        return write_old() && fails_cleanly(ENOSPC);
    }
    fputs("note: no private mounts here, so writes are made to fail as on a full disk\n", stderr);
    return intercept(SYS_write, SECCOMP_RET_ERRNO | ENOSPC) && fails_cleanly(ENOSPC);
}

TEST(a_full_disk_leaves_the_old_file) {
    ck_assert_int_eq(in_child(fill_disk, 0), 0);
}
#endif

static bool limit_size(int size) {
    return setrlimit(RLIMIT_FSIZE, &(struct rlimit){(rlim_t)size, (rlim_t)size}) == 0;
}

static bool pass_size_limit(int size) {
    return limit_size(size) && fails_cleanly(EFBIG);
}

TEST(a_size_limit_leaves_the_old_file) {
    ck_assert_int_eq(in_child(pass_size_limit, NEW_SIZE - 1), 0);
}

/* libxlsxwriter's temporary files meet the limit first. */
static bool save_new_workbook_under_limit(int size) {
    Document *document = document_new();
    book_add_sheet(document_book(document), "Sheet1");
    return limit_size(size) && !document_save(document, TARGET, NULL) &&
           holds(TARGET, OLD, sizeof OLD);
}

TEST(a_size_limit_stops_a_new_workbook) {
    ck_assert_int_eq(in_child(save_new_workbook_under_limit, 2000), 0);
}

/* Root may write anywhere, so it becomes another user. */
static bool meet_protection(int of_folder) {
    return chmod(".", of_folder ? 0555 : 0777) == 0 &&
           chmod(TARGET, of_folder ? 0666 : 0444) == 0 && (geteuid() != 0 || setuid(NOBODY) == 0) &&
           fails_cleanly(EACCES);
}

TEST_EACH(a_read_only_file_or_folder_is_left_alone, 2) {
    ck_assert_int_eq(in_child(meet_protection, _i), 0);
    g_autofree char *folder = test_scratch_path(".");
    chmod(folder, 0700);
}

#ifdef __linux__
#ifdef SYS_rename
enum { RENAME_CALL = SYS_rename };
#else
enum { RENAME_CALL = SYS_renameat };
#endif
static const int STEPS[] = {SYS_write, SYS_fsync, RENAME_CALL};

static bool fail_at(int call) {
    return intercept(call, SECCOMP_RET_ERRNO | EIO) && fails_cleanly(EIO);
}

static bool die_at(int call) {
    return intercept(call, SECCOMP_RET_KILL_PROCESS) && output_write(TARGET, NEW, sizeof NEW, NULL);
}

TEST_EACH(a_fault_or_kill_at_any_step_leaves_the_old_file, G_N_ELEMENTS(STEPS)) {
    ck_assert_int_eq(in_child(fail_at, STEPS[_i]), 0);
    const int status = in_child(die_at, STEPS[_i]);
    ck_assert(WIFSIGNALED(status) && WTERMSIG(status) == SIGSYS);
    g_autofree char *target = test_scratch_path(TARGET);
    ck_assert(holds(target, OLD, sizeof OLD));
}
#endif

static bool has_mode(const char *path, mode_t mode) {
    struct stat status;
    return stat(path, &status) == 0 && (status.st_mode & 0777) == mode;
}

static bool write_through_links(int variant G_GNUC_UNUSED) {
    umask(027);
    return chmod(TARGET, 0604) == 0 && mkdir("sub", 0700) == 0 &&
           symlink("../target", "sub/link") == 0 && symlink("unborn", "dangling") == 0 &&
           output_write("sub/link", NEW, sizeof NEW, NULL) && holds(TARGET, NEW, sizeof NEW) &&
           has_mode(TARGET, 0604) && g_file_test("sub/link", G_FILE_TEST_IS_SYMLINK) &&
           output_write("dangling", OLD, sizeof OLD, NULL) && has_mode("unborn", 0640) &&
           symlink("loop", "loop") == 0 && !output_write("loop", OLD, sizeof OLD, NULL) &&
           !output_write("sub", OLD, sizeof OLD, NULL);
}

TEST(permissions_are_kept_and_links_followed) {
    ck_assert_int_eq(in_child(write_through_links, 0), 0);
}

TEST(a_pipe_is_written_to_and_read_from) {
    g_autofree char *path = test_scratch_path("pipe");
    ck_assert_int_eq(mkfifo(path, 0600), 0);
    const pid_t child = fork();
    if (!child) {
        _exit(!output_write(path, NEW, sizeof NEW, NULL));
    }
    ck_assert(holds(path, NEW, sizeof NEW));
    int status;
    ck_assert(waitpid(child, &status, 0) == child && status == 0);
}
