#include "xlsx/zip/unpack.h"

#include "base/system/huge_pages.h"
#include "base/system/memory.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <string.h>

enum { VERIFY_STEP = 1 << 18 };

struct Unpacker {
    const Part *part;
    uint64_t done;
    uint32_t checksum;
    struct inflate_state state;
};

Unpacker *unpacker_new(const Part *part) {
    Unpacker *unpacker = g_new(Unpacker, 1);
    unpacker->part = part;
    unpacker->done = 0;
    unpacker->checksum = 0;
    isal_inflate_init(&unpacker->state);
    unpacker->state.next_in = (uint8_t *)part->packed;
    unpacker->state.avail_in = (uint32_t)MIN(part->packed_size, UINT32_MAX);
    return unpacker;
}

void unpacker_free(Unpacker *unpacker) {
    g_free(unpacker);
}

static bool produce(Unpacker *unpacker, char *out, size_t count) {
    if (!unpacker->part->deflated) {
        memcpy(out, unpacker->part->packed + unpacker->done, count);
        return true;
    }
    unpacker->state.next_out = (uint8_t *)out;
    unpacker->state.avail_out = (uint32_t)count;
    return !count ||
           (isal_inflate(&unpacker->state) == ISAL_DECOMP_OK && !unpacker->state.avail_out);
}

bool unpacker_step(Unpacker *unpacker, char *out, size_t count, GError **error) {
    const Part *part = unpacker->part;
    if (!produce(unpacker, out, count)) {
        return fail(error, FAILURE_CONTENT, "the part %s is damaged and can't be unpacked",
                    part->name);
    }
    unpacker->checksum = crc32_gzip_refl(unpacker->checksum, (const uint8_t *)out, count);
    unpacker->done += count;
    return unpacker->done < part->size || unpacker->checksum == part->checksum ||
           fail(error, FAILURE_CONTENT, "the part %s is damaged: its checksum is wrong",
                part->name);
}

char *part_reserve(const Part *part, GError **error) {
    if (!memory_check(part->size + 1, part->name, error)) {
        return NULL;
    }
    char *bytes = g_try_malloc(part->size + 1);
    if (!bytes) {
        fail(error, FAILURE_MEMORY, "there isn't enough memory to unpack %s", part->name);
        return NULL;
    }
    pages_expect_filled(bytes, part->size);
    bytes[part->size] = '\0';
    return bytes;
}

char *part_unpack(const Part *part, GError **error) {
    char *bytes = part_reserve(part, error);
    Unpacker *unpacker = unpacker_new(part);
    if (bytes && !unpacker_step(unpacker, bytes, part->size, error)) {
        g_clear_pointer(&bytes, g_free);
    }
    unpacker_free(unpacker);
    return bytes;
}

bool part_verify(const Part *part, GError **error) {
    g_autofree char *scratch = g_malloc(MIN(part->size + 1, VERIFY_STEP));
    Unpacker *unpacker = unpacker_new(part);
    bool sound;
    do {
        sound =
            unpacker_step(unpacker, scratch, MIN(part->size - unpacker->done, VERIFY_STEP), error);
    } while (sound && unpacker->done < part->size);
    unpacker_free(unpacker);
    return sound;
}
