#include "base/system/input.h"

#include "base/system/huge_pages.h"
#include "base/system/limits.h"
#include "base/system/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LEAST_ROOM = 1 << 16, MEGABYTE = 1000000 };
static const size_t MOST_BYTES = (size_t)LIMIT_UNPACKED_MEGABYTES * MEGABYTE;

typedef struct Buffer {
    char *bytes;
    size_t size, room;
} Buffer;

/* These return 0 or an errno: GLib's own reader words its errors by the locale, and has no limit.
 */
static int grow(Buffer *buffer, size_t expected) {
    if (expected > MOST_BYTES) {
        return EFBIG;
    }
    buffer->room = MIN(MAX(2 * buffer->size, expected + LEAST_ROOM), MOST_BYTES + 1);
    char *grown = memory_claim(buffer->room) ? g_try_realloc(buffer->bytes, buffer->room) : NULL;
    buffer->bytes = grown ? grown : buffer->bytes;
    pages_expect_filled(grown, grown ? expected : 0);
    return grown ? 0 : ENOMEM;
}

static int read_all(int file, Buffer *buffer) {
    struct stat status;
    int cause = fstat(file, &status) == 0 ? grow(buffer, (size_t)status.st_size) : errno;
    while (!cause) {
        const ssize_t count = read(file, buffer->bytes + buffer->size, buffer->room - buffer->size);
        if (count == 0 || (count < 0 && errno != EINTR)) {
            return count ? errno : 0;
        }
        buffer->size += (size_t)MAX(count, 0);
        cause = buffer->size == buffer->room ? grow(buffer, buffer->size) : 0;
    }
    return cause;
}

/* A file of -1 is one that couldn't be opened, with errno saying why. */
static GBytes *read_opened(int file, const char *name, GError **error) {
    Buffer buffer = {0};
    const int cause = file < 0 ? errno : read_all(file, &buffer);
    if (!cause) {
        return g_bytes_new_take(buffer.bytes, buffer.size);
    }
    g_free(buffer.bytes);
    if (cause == EFBIG) {
        fail(error, FAILURE_LIMIT, "%s: is past the limit of %d MB", name,
             LIMIT_UNPACKED_MEGABYTES);
    } else if (cause == ENOMEM) {
        fail(error, FAILURE_MEMORY, "%s: there isn't memory for the file: it needs %zu MB", name,
             buffer.room / MEGABYTE + 1);
    } else {
        fail(error, FAILURE_FILE, "%s: can't be read: %s", name, g_strerror(cause));
    }
    return NULL;
}

GBytes *input_read(const char *path, GError **error) {
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    GBytes *bytes = read_opened(file, path, error);
    if (file >= 0) {
        close(file);
    }
    return bytes;
}

GBytes *input_read_standard(GError **error) {
    return read_opened(STDIN_FILENO, "standard input", error);
}
