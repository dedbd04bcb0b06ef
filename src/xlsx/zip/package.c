#include "xlsx/zip/package.h"

#include "base/system/limits.h"
#include "xlsx/zip/zip_memory.h"

#include <minizip/unzip.h>
#include <string.h>

/* The layout of zip records, from PKWARE's APPNOTE. */
enum {
    CENTRAL_SIZE = 46,
    CENTRAL_SIZES_AT = 20,
    CENTRAL_OFFSET_AT = 42,
    LOCAL_SIZE = 30,
    LOCAL_LENGTHS_AT = 26,
    EXTRA_HEADER_SIZE = 4,
    EXTRA_ZIP64 = 1,
    FLAG_ENCRYPTED = 1,
    MOST_DEFLATE_RATIO = 1032,
    MEGABYTE = 1000000,
};

static uint64_t little_endian(const uint8_t *bytes, size_t count) {
    uint64_t number = 0;
    while (count--) {
        number = number << CHAR_BIT | bytes[count];
    }
    return number;
}

/* Replaces the fields that were too small by their zip64 values, which minizip 1.1 fails to do. */
static void widen_fields(const uint8_t *extra, size_t length, uint64_t *const fields[3]) {
    while (length >= EXTRA_HEADER_SIZE) {
        const size_t size = MIN(little_endian(extra + 2, 2), length - EXTRA_HEADER_SIZE);
        if (little_endian(extra, 2) == EXTRA_ZIP64) {
            for (size_t i = 0, at = 0; i < 3 && at + sizeof(uint64_t) <= size; i++) {
                if (*fields[i] == UINT32_MAX) {
                    *fields[i] = little_endian(extra + EXTRA_HEADER_SIZE + at, sizeof(uint64_t));
                    at += sizeof(uint64_t);
                }
            }
            return;
        }
        extra += EXTRA_HEADER_SIZE + size;
        length -= EXTRA_HEADER_SIZE + size;
    }
}

/* Finds the part's packed bytes from its record in the directory. */
static bool locate(Part *part, const uint8_t *record, const unz_file_info64 *info,
                   GBytes *archive) {
    size_t size;
    const uint8_t *bytes = g_bytes_get_data(archive, &size);
    uint64_t offset = little_endian(record + CENTRAL_OFFSET_AT, 4);
    part->packed_size = little_endian(record + CENTRAL_SIZES_AT, 4);
    part->size = little_endian(record + CENTRAL_SIZES_AT + 4, 4);
    widen_fields(record + CENTRAL_SIZE + info->size_filename, info->size_file_extra,
                 (uint64_t *const[]){&part->size, &part->packed_size, &offset});
    if (offset > size - LOCAL_SIZE || memcmp(bytes + offset, "PK\3\4", 4) != 0) {
        return false;
    }
    const uint8_t *lengths = bytes + offset + LOCAL_LENGTHS_AT;
    offset += LOCAL_SIZE + little_endian(lengths, 2) + little_endian(lengths + 2, 2);
    if (offset > size || part->packed_size > size - offset) {
        return false;
    }
    part->packed = bytes + offset;
    return true;
}

static bool size_is_possible(const Part *part) {
    return part->deflated ? part->size / MOST_DEFLATE_RATIO <= part->packed_size
                          : part->size == part->packed_size;
}

static bool fail_damaged(GError **error) {
    return fail(error, FAILURE_CONTENT,
                "the file is damaged or cut short: its list of parts "
                "can't be read");
}

static bool add_current_part(Package *package, unzFile archive, GError **error) {
    size_t size;
    const uint8_t *bytes = g_bytes_get_data(package->bytes, &size);
    const uint64_t at = unzGetOffset64(archive);
    unz_file_info64 info;
    if (unzGetCurrentFileInfo64(archive, &info, NULL, 0, NULL, 0, NULL, 0) != UNZ_OK || at > size ||
        CENTRAL_SIZE + info.size_filename + info.size_file_extra > size - at) {
        return fail_damaged(error);
    }
    Part *part = g_new(Part, 1);
    *part = (Part){.name = g_strndup((const char *)bytes + at + CENTRAL_SIZE, info.size_filename),
                   .checksum = (uint32_t)info.crc,
                   .dos_date = (uint32_t)info.dosDate,
                   .flags = (uint16_t)info.flag,
                   .deflated = info.compression_method == Z_DEFLATED};
    g_ptr_array_add(package->parts, part);
    if (info.flag & FLAG_ENCRYPTED) {
        return fail(error, FAILURE_CONTENT,
                    "the archive is encrypted; save a copy without a password");
    }
    if (info.compression_method && !part->deflated) {
        return fail(error, FAILURE_CONTENT, "%s is packed by method %lu, which workbooks don't use",
                    part->name, info.compression_method);
    }
    if (!locate(part, bytes + at, &info, package->bytes) || !size_is_possible(part)) {
        return fail_damaged(error);
    }
    return g_hash_table_insert(package->by_key, part_key(part->name), part) ||
           g_str_has_suffix(part->name, "/") ||
           fail(error, FAILURE_CONTENT, "the file holds two parts called %s", part->name);
}

static bool check_sizes(const Package *package, GError **error) {
    uint64_t unpacked = 0, packed = 0;
    for (guint i = 0; i < package->parts->len; i++) {
        const Part *part = package->parts->pdata[i];
        unpacked += part->size;
        packed += part->packed_size;
        if (unpacked > (uint64_t)LIMIT_UNPACKED_MEGABYTES * MEGABYTE) {
            return fail(error, FAILURE_LIMIT, "it unpacks to more than the limit of %d MB",
                        LIMIT_UNPACKED_MEGABYTES);
        }
    }
    const uint64_t size = g_bytes_get_size(package->bytes);
    if (unpacked >
        MAX(size * LIMIT_PACKING_RATIO, (uint64_t)LIMIT_ANY_RATIO_MEGABYTES * MEGABYTE)) {
        return fail(error, FAILURE_LIMIT, "it unpacks to more than the limit of %d times its size",
                    LIMIT_PACKING_RATIO);
    }
    /* More than the file holds means that parts overlap. */
    return packed <= size || fail_damaged(error);
}

static bool read_directory(Package *package, GError **error) {
    ZipMemory memory = {0};
    memory.bytes = g_bytes_get_data(package->bytes, &memory.size);
    zlib_filefunc64_def functions = zip_memory_functions(&memory);
    unzFile archive = memory.size > CENTRAL_SIZE ? unzOpen2_64("", &functions) : NULL;
    if (!archive) {
        return fail_damaged(error);
    }
    unz_global_info64 global;
    unzGetGlobalInfo64(archive, &global);
    bool sound = true;
    for (uint64_t i = 0; sound && i < global.number_entry; i++) {
        const int status = i ? unzGoToNextFile(archive) : unzGoToFirstFile(archive);
        sound = status == UNZ_OK ? add_current_part(package, archive, error) : fail_damaged(error);
    }
    unzClose(archive);
    return sound;
}

static void part_free(void *data) {
    Part *part = data;
    g_free(part->name);
    g_free(part);
}

Package *package_open(GBytes *bytes, GError **error) {
    Package *package = g_new(Package, 1);
    *package = (Package){g_bytes_ref(bytes), g_ptr_array_new_with_free_func(part_free),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL), 0};
    if (!read_directory(package, error) || !check_sizes(package, error)) {
        g_clear_pointer(&package, package_free);
    }
    return package;
}

void package_free(Package *package) {
    if (package) {
        g_hash_table_unref(package->by_key);
        g_ptr_array_unref(package->parts);
        g_bytes_unref(package->bytes);
        g_free(package);
    }
}

bool package_check_shortages(const Package *package, guint before, GError **error) {
    return package->shortages == before ||
           fail(error, FAILURE_MEMORY, "there isn't memory for its links, pivot tables or charts");
}

char *part_key(const char *name) {
    name += strspn(name, "/\\");
    g_autofree char *unescaped = g_uri_unescape_string(name, NULL);
    return g_strdelimit(g_ascii_strdown(unescaped ? unescaped : name, -1), "\\", '/');
}

const Part *package_find(const Package *package, const char *name) {
    g_autofree char *key = part_key(name);
    return g_hash_table_lookup(package->by_key, key);
}

const Part *package_need(const Package *package, const char *name, GError **error) {
    const Part *part = package_find(package, name);
    if (!part) {
        fail(error, FAILURE_CONTENT, "the part %s is missing", name);
    }
    return part;
}
