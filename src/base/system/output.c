#include "base/system/output.h"

#include "base/system/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#ifndef WITHOUT_XATTR
#include <sys/xattr.h>
#endif

/* The functions here return 0 or an errno. */

enum { MOST_LINKS = 40, NEW_FILE_MODE = 0666, PRIVATE_MODE = 0600, PERMISSION_BITS = 07777 };

typedef struct Content {
    const char *bytes;
    size_t size;
} Content;

bool output_size_allowed(size_t size) {
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) != 0 || size <= limit.rlim_cur;
}

static int write_all(int file, Content content) {
    while (content.size) {
        const ssize_t written = write(file, content.bytes, content.size);
        if (written < 0 && errno != EINTR) {
            return errno;
        }
        content.bytes += MAX(written, 0);
        content.size -= (size_t)MAX(written, 0);
    }
    return 0;
}

static int close_after(int file, int cause) {
    return close(file) != 0 && !cause ? errno : cause;
}

static int write_through(const char *path, Content content) {
    const int file = open(path, O_WRONLY | O_CLOEXEC);
    return file < 0 ? errno : close_after(file, write_all(file, content));
}

/* Unlike realpath, this follows a link to a file that doesn't exist yet. */
static char *follow_links(const char *path) {
    char *current = g_strdup(path);
    for (int i = 0; i < MOST_LINKS; i++) {
        g_autofree char *target = g_file_read_link(current, NULL);
        if (!target) {
            break;
        }
        g_autofree char *folder = g_path_get_dirname(current);
        g_free(current);
        current =
            g_path_is_absolute(target) ? g_strdup(target) : g_build_filename(folder, target, NULL);
    }
    return current;
}

/* Only root may give a file away, and some file systems have no permissions to set. Whatever can't
 * be kept leaves the file more private than it was, never less. */
static void keep_permissions(int file, const char *old_path G_GNUC_UNUSED, const struct stat *old) {
    mode_t mode = old->st_mode & PERMISSION_BITS;
    if (fchown(file, old->st_uid, old->st_gid) != 0 && fchown(file, (uid_t)-1, old->st_gid) != 0) {
        mode &= (mode_t)~S_IRWXG | (mode & S_IRWXO) << 3;
    }
    fchmod(file, mode);
#ifndef WITHOUT_XATTR
    static const char ACCESS_LIST[] = "system.posix_acl_access";
    const ssize_t size = getxattr(old_path, ACCESS_LIST, NULL, 0);
    g_autofree char *list = g_malloc((size_t)MAX(size, 0));
    if (size > 0 && getxattr(old_path, ACCESS_LIST, list, (size_t)size) == size) {
        fsetxattr(file, ACCESS_LIST, list, (size_t)size, 0);
    } else {
        fremovexattr(file, ACCESS_LIST);
    }
#endif
}

/* Makes the rename last through a loss of power, where the file system can. */
static void flush_folder(const char *folder) {
    const int file = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (file >= 0) {
        fsync(file);
        close(file);
    }
}

static int replace(const char *path, const struct stat *old, Content content) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *draft = g_build_filename(folder, ".cellsolve-XXXXXX", NULL);
    const int file =
        g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, old ? PRIVATE_MODE : NEW_FILE_MODE);
    if (file < 0) {
        return errno;
    }
    int cause = write_all(file, content);
    if (old) {
        keep_permissions(file, path, old);
    }
    cause = close_after(file, !cause && fsync(file) != 0 ? errno : cause);
    if (!cause && rename(draft, path) != 0) {
        cause = errno;
    }
    if (cause) {
        unlink(draft);
    } else {
        flush_folder(folder);
    }
    return cause;
}

/* Straight after a stat of the path. A rename would replace even a file that is protected against
 * writing. */
static int check_target(const char *path, bool exists) {
    if (exists) {
        return faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) == 0 ? 0 : errno;
    }
    return errno == ENOENT ? 0 : errno;
}

static int write_file(const char *path, Content content) {
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        return write_through(path, content);
    }
    const int cause = check_target(path, exists);
    if (cause) {
        return cause;
    }
    if (!output_size_allowed(content.size)) {
        return EFBIG;
    }
    g_autofree char *target = follow_links(path);
    return replace(target, exists ? &old : NULL, content);
}

static bool explain(const char *path, int cause, GError **error) {
    return !cause || fail(error, FAILURE_FILE, "%s: can't be written: %s", path, g_strerror(cause));
}

bool output_write(const char *path, const void *bytes, size_t size, GError **error) {
    /* What was put together after memory ran short is void. */
    return memory_check(0, path, error) &&
           explain(path, write_file(path, (Content){bytes, size}), error);
}

bool output_check(const char *path, GError **error) {
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    int cause = exists && S_ISDIR(old.st_mode) ? EISDIR : check_target(path, exists);
    if (!cause && (!exists || S_ISREG(old.st_mode))) {
        g_autofree char *target = follow_links(path);
        g_autofree char *folder = g_path_get_dirname(target);
        cause = check_target(folder, true);
    }
    return explain(path, cause, error);
}
