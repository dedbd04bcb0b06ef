#include "xlsx/zip/pack.h"

#include "base/system/huge_pages.h"
#include "base/system/limits.h"
#include "base/system/parallel.h"
#include "xlsx/zip/growth.h"
#include "xlsx/zip/unpack.h"
#include "xlsx/zip/zip_memory.h"

#include <minizip/zip.h>
#include <string.h>

enum {
    FLAG_UTF8_NAME = 1 << 11,
    FIRST_DOS_DATE = 0x00210000, /* 1 January 1980, so that the bytes don't depend on the clock */
    MEMORY_LEVEL = 8,
    MOST_HELD_BACK = 1 << 17, /* minizip's buffer, and a part's header */
    RECORD_SIZE = 256,        /* of a part in the directory, without its name */
    USUAL_PACKING_RATIO = 3,
    BYTES_PER_THREAD = 1 << 18,
    MEGABYTE = 1000000,
};

struct Archive {
    ZipMemory memory;
    zipFile zip;
    size_t directory_size; /* at most */
    GError *error;
};

Archive *archive_new(size_t expected) {
    Archive *archive = g_new0(Archive, 1);
    expected = growth_check(0, expected, "", NULL) ? expected : 0;
    archive->memory.written = g_string_sized_new(expected);
    pages_expect_filled(archive->memory.written->str, expected);
    zlib_filefunc64_def functions = zip_memory_functions(&archive->memory);
    archive->zip = zipOpen2_64("", APPEND_STATUS_CREATE, NULL, &functions);
    return archive;
}

static void note_status(Archive *archive, int status) {
    if (status != ZIP_OK && !archive->error) {
        fail(&archive->error, FAILURE_FILE, "the zip archive can't be put together");
    }
}

/* The room includes the directory's, so that the archive can always be closed. */
static bool make_room(Archive *archive, size_t size) {
    GString *written = archive->memory.written;
    const size_t length = written->len,
                 needed = length + size + MOST_HELD_BACK + archive->directory_size;
    if (!archive->error && needed >= written->allocated_len &&
        growth_check(0, needed, "the saved file", &archive->error)) {
        g_string_truncate(g_string_set_size(written, needed), length);
    }
    return !archive->error;
}

static void begin_part(Archive *archive, const Part *part) {
    const zip_fileinfo info = {.dosDate = part->dos_date};
    archive->directory_size += RECORD_SIZE + strlen(part->name);
    if (make_room(archive, 0)) {
        note_status(archive,
                    zipOpenNewFileInZip4_64(archive->zip, part->name, &info, NULL, 0, NULL, 0, NULL,
                                            part->deflated ? Z_DEFLATED : 0, Z_DEFAULT_COMPRESSION,
                                            true, -MAX_WBITS, MEMORY_LEVEL, Z_DEFAULT_STRATEGY,
                                            NULL, 0, 0, part->flags & FLAG_UTF8_NAME, false));
    }
}

static void write_packed(Archive *archive, const void *bytes, size_t size) {
    if (size && make_room(archive, size)) {
        note_status(archive, zipWriteInFileInZip(archive->zip, bytes, (unsigned)size));
    }
}

static void end_part(Archive *archive, const Part *part) {
    if (!archive->error) {
        note_status(archive, zipCloseFileInZipRaw64(archive->zip, part->size, part->checksum));
    }
}

void archive_copy(Archive *archive, const Part *part) {
    begin_part(archive, part);
    write_packed(archive, part->packed, part->packed_size);
    end_part(archive, part);
}

GBytes *archive_finish(Archive *archive, GError **error) {
    note_status(archive, zipClose(archive->zip, NULL));
    GBytes *bytes = g_string_free_to_bytes(archive->memory.written);
    if (archive->error) {
        g_clear_pointer(&bytes, g_bytes_unref);
        g_propagate_error(error, archive->error);
    }
    g_free(archive);
    return bytes;
}

typedef struct Piece {
    const ArchivePart *part;
    guint number;
} Piece;

/* Each thread packs the next piece while others do the same, and waits for its turn to add it. */
typedef struct Assembly {
    GArray *pieces;
    atomic_size_t pieces_taken;
    atomic_bool failed;
    Turnstile adding; /* guards the rest */
    Archive *archive;
    Part open; /* the new part, so far */
} Assembly;

static void pack_piece(Packer *packer, Piece piece) {
    if (piece.part->copied) {
        part_verify(piece.part->copied, &packer->error);
        return;
    }
    packer_begin(packer);
    piece.part->write(packer, piece.number, piece.part->data);
    packer_end(packer, piece.number + 1 == piece.part->pieces);
}

static void add_piece(Assembly *assembly, const Packer *packer, Piece piece) {
    Archive *archive = assembly->archive;
    Part *open = &assembly->open;
    if (piece.part->copied) {
        archive_copy(archive, piece.part->copied);
        return;
    }
    if (piece.number == 0) {
        *open = (Part){.name = (char *)piece.part->name,
                       .dos_date = FIRST_DOS_DATE,
                       .flags = g_str_is_ascii(piece.part->name) ? 0 : FLAG_UTF8_NAME,
                       .deflated = true};
        begin_part(archive, open);
    }
    open->size += packer->size;
    open->checksum =
        (uint32_t)crc32_combine(open->checksum, packer->checksum, (z_off_t)packer->size);
    if (open->size > (uint64_t)LIMIT_UNPACKED_MEGABYTES * MEGABYTE && !archive->error) {
        fail(&archive->error, FAILURE_LIMIT, "%s would unpack to more than the limit of %d MB",
             open->name, LIMIT_UNPACKED_MEGABYTES);
    }
    write_packed(archive, packer->packed->str, packer->packed->len);
    if (piece.number + 1 == piece.part->pieces) {
        end_part(archive, open);
    }
}

static void assemble(size_t thread G_GNUC_UNUSED, void *data) {
    Assembly *assembly = data;
    Archive *archive = assembly->archive;
    Packer packer = packer_new();
    for (size_t i; !assembly->failed &&
                   (i = atomic_fetch_add(&assembly->pieces_taken, 1)) < assembly->pieces->len;) {
        const Piece piece = g_array_index(assembly->pieces, Piece, i);
        pack_piece(&packer, piece);
        turnstile_enter(&assembly->adding, i);
        if (!archive->error) {
            archive->error = g_steal_pointer(&packer.error);
            add_piece(assembly, &packer, piece);
        }
        assembly->failed = archive->error != NULL;
        turnstile_leave(&assembly->adding);
    }
    packer_clear(&packer);
}

GBytes *archive_write(const ArchivePart *parts, size_t count, GError **error) {
    g_autoptr(GArray) pieces = g_array_new(false, false, sizeof(Piece));
    size_t unpacked = 0, packed = 0;
    for (const ArchivePart *part = parts; part < parts + count; part++) {
        unpacked += part->copied ? part->copied->size : part->size;
        packed += part->copied ? part->copied->packed_size : part->size / USUAL_PACKING_RATIO;
        for (Piece piece = {part, 0}; piece.number < MAX(part->pieces, 1); piece.number++) {
            g_array_append_val(pieces, piece);
        }
    }
    Assembly assembly = {
        .pieces = pieces, .adding = TURNSTILE_INITIALIZER, .archive = archive_new(packed)};
    parallel_for(MIN(1 + unpacked / BYTES_PER_THREAD, parallel_threads()), assemble, &assembly);
    return archive_finish(assembly.archive, error);
}
