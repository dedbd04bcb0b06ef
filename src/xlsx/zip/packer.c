#include "xlsx/zip/packer.h"

#include "xlsx/zip/growth.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

enum {
    HISTORY_BITS = 12, /* rows repeat their neighbours, so this packs both faster and tighter */
    OUTPUT_STEP = 1 << 17,
    MOST_INPUT = 1 << 30,
};

struct Deflater {
    struct isal_zstream stream;
    uint8_t work[ISAL_DEF_LVL1_MEDIUM];
};

Packer packer_new(void) {
    return (Packer){
        .text = g_string_new(NULL), .packed = g_string_new(NULL), .deflater = g_new(Deflater, 1)};
}

void packer_clear(Packer *packer) {
    g_string_free(packer->text, true);
    g_string_free(packer->packed, true);
    g_clear_error(&packer->error);
    g_free(packer->deflater);
}

void packer_begin(Packer *packer) {
    struct isal_zstream *stream = &packer->deflater->stream;
    isal_deflate_init(stream);
    stream->level = 1;
    stream->hist_bits = HISTORY_BITS;
    stream->level_buf = packer->deflater->work;
    stream->level_buf_size = sizeof packer->deflater->work;
    g_string_truncate(packer->packed, 0);
    packer->size = packer->checksum = 0;
}

static void deflate_bytes(Packer *packer, const char *bytes, size_t size) {
    struct isal_zstream *stream = &packer->deflater->stream;
    GString *packed = packer->packed;
    packer->checksum = crc32_gzip_refl(packer->checksum, (const uint8_t *)bytes, size);
    packer->size += size;
    stream->next_in = (uint8_t *)bytes;
    stream->avail_in = (uint32_t)size;
    do {
        const size_t length = packed->len;
        if (packer->error ||
            (length + OUTPUT_STEP >= packed->allocated_len &&
             !growth_check(length, OUTPUT_STEP, "a packed part", &packer->error))) {
            return;
        }
        stream->next_out = (uint8_t *)g_string_set_size(packed, length + OUTPUT_STEP)->str + length;
        stream->avail_out = OUTPUT_STEP;
        isal_deflate(stream);
        g_string_truncate(packed, packed->len - stream->avail_out);
    } while (stream->avail_in || !stream->avail_out);
}

static void deflate_text(Packer *packer) {
    deflate_bytes(packer, packer->text->str, packer->text->len);
    g_string_truncate(packer->text, 0);
}

void packer_add(Packer *packer, const char *bytes, size_t size) {
    if (packer->text->len) {
        deflate_text(packer);
    }
    for (size_t done = 0; done < size; done += MOST_INPUT) {
        deflate_bytes(packer, bytes + done, MIN(size - done, MOST_INPUT));
    }
}

/* A full flush ends a piece on a byte, with no reference back, so pieces can simply be joined. */
void packer_end(Packer *packer, bool last) {
    packer->deflater->stream.end_of_stream = last;
    packer->deflater->stream.flush = last ? NO_FLUSH : FULL_FLUSH;
    deflate_text(packer);
}
