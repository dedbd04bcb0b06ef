#include "xlsx/zip/pack.h"

#include "base/system/huge_pages.h"
#include "xlsx/zip/zip_memory.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <minizip/zip.h>

enum {
    FLAG_UTF8_NAME = 1 << 11,
    FIRST_DOS_DATE = 0x00210000, /* 1 January 1980, so that the bytes don't depend on the clock */
    MEMORY_LEVEL = 8,
    HISTORY_BITS = 12, /* rows repeat their neighbours, so this packs both faster and tighter */
    PACKING_STEP = 1 << 16,
};

struct Archive {
    ZipMemory memory;
    zipFile zip;
    bool failed;
};

typedef struct Deflater {
    struct isal_zstream stream;
    uint8_t work[ISAL_DEF_LVL1_MEDIUM];
} Deflater;

/* A full flush ends a piece on a byte, with no reference back, so pieces can simply be joined. */
Packed pack_piece(const char *bytes, size_t size, bool last) {
    g_autofree Deflater *deflater = g_new(Deflater, 1);
    struct isal_zstream *stream = &deflater->stream;
    isal_deflate_init(stream);
    stream->level = 1;
    stream->hist_bits = HISTORY_BITS;
    stream->level_buf = deflater->work;
    stream->level_buf_size = sizeof deflater->work;
    stream->next_in = (uint8_t *)bytes;
    Packed packed = {.size = size, .checksum = crc32_gzip_refl(0, (const uint8_t *)bytes, size)};
    size_t unread = size;
    do {
        const size_t room = MIN(PACKING_STEP + size / 4, INT32_MAX);
        const size_t offered = MIN(unread, INT32_MAX);
        packed.bytes = g_realloc(packed.bytes, packed.packed_size + room);
        stream->next_out = packed.bytes + packed.packed_size;
        stream->avail_out = (uint32_t)room;
        stream->avail_in = (uint32_t)offered;
        stream->end_of_stream = last && offered == unread;
        stream->flush = last ? NO_FLUSH : FULL_FLUSH;
        isal_deflate(stream);
        unread -= offered - stream->avail_in;
        packed.packed_size += room - stream->avail_out;
    } while (unread || !stream->avail_out);
    packed.bytes = g_realloc(packed.bytes, packed.packed_size);
    return packed;
}

static void packed_clear(void *piece) {
    g_free(((Packed *)piece)->bytes);
}

GArray *pieces_new(size_t count) {
    GArray *pieces = g_array_new(false, true, sizeof(Packed));
    g_array_set_clear_func(pieces, packed_clear);
    return g_array_set_size(pieces, (guint)count);
}

Archive *archive_new(size_t expected) {
    Archive *archive = g_new0(Archive, 1);
    archive->memory.written = g_string_sized_new(expected);
    pages_expect_filled(archive->memory.written->str, expected);
    zlib_filefunc64_def functions = zip_memory_functions(&archive->memory);
    archive->zip = zipOpen2_64("", APPEND_STATUS_CREATE, NULL, &functions);
    return archive;
}

static void begin_part(Archive *archive, const Part *part) {
    const zip_fileinfo info = {.dosDate = part->dos_date};
    archive->failed |=
        zipOpenNewFileInZip4_64(archive->zip, part->name, &info, NULL, 0, NULL, 0, NULL,
                                part->deflated ? Z_DEFLATED : 0, Z_DEFAULT_COMPRESSION, true,
                                -MAX_WBITS, MEMORY_LEVEL, Z_DEFAULT_STRATEGY, NULL, 0, 0,
                                part->flags & FLAG_UTF8_NAME, part->size >= UINT32_MAX) != ZIP_OK;
}

static void write_packed(Archive *archive, const uint8_t *bytes, size_t size) {
    archive->failed |= size && zipWriteInFileInZip(archive->zip, bytes, (unsigned)size) != ZIP_OK;
}

static void end_part(Archive *archive, const Part *part) {
    archive->failed |= zipCloseFileInZipRaw64(archive->zip, part->size, part->checksum) != ZIP_OK;
}

void archive_copy(Archive *archive, const Part *part) {
    begin_part(archive, part);
    write_packed(archive, part->packed, part->packed_size);
    end_part(archive, part);
}

void archive_add(Archive *archive, const char *name, const GArray *pieces) {
    Part part = {.name = (char *)name,
                 .dos_date = FIRST_DOS_DATE,
                 .flags = g_str_is_ascii(name) ? 0 : FLAG_UTF8_NAME,
                 .deflated = true};
    for (guint i = 0; i < pieces->len; i++) {
        const Packed *piece = &g_array_index(pieces, Packed, i);
        part.size += piece->size;
        part.checksum =
            (uint32_t)crc32_combine(part.checksum, piece->checksum, (z_off_t)piece->size);
    }
    begin_part(archive, &part);
    for (guint i = 0; i < pieces->len; i++) {
        const Packed *piece = &g_array_index(pieces, Packed, i);
        write_packed(archive, piece->bytes, piece->packed_size);
    }
    end_part(archive, &part);
}

GBytes *archive_finish(Archive *archive, GError **error) {
    const bool failed = zipClose(archive->zip, NULL) != ZIP_OK || archive->failed;
    GBytes *bytes = g_string_free_to_bytes(archive->memory.written);
    g_free(archive);
    if (failed) {
        g_clear_pointer(&bytes, g_bytes_unref);
        fail(error, FAILURE_FILE, "the zip archive can't be put together");
    }
    return bytes;
}
