/* Deflates a part in independent pieces, which may be packed in any order and on any threads. */
#ifndef CELLSOLVE_XLSX_ZIP_PACKER_H
#define CELLSOLVE_XLSX_ZIP_PACKER_H

#include "base/system/failure.h"

#include <stdint.h>

/* Small enough for text to be deflated while it is in the processor's cache. */
enum { PACKER_STEP = 1 << 17 };

typedef struct Deflater Deflater;

/* Packs one piece after another in the same buffers. */
typedef struct Packer {
    GString *text; /* what is yet to be deflated: append to it, and call packer_drain often */
    GString *packed;
    uint64_t size; /* before packing */
    uint32_t checksum;
    GError *error; /* once memory has run out, text is dropped */
    Deflater *deflater;
} Packer;

Packer packer_new(void);
void packer_clear(Packer *packer);

void packer_begin(Packer *packer);
/* Deflates the text, and then these bytes without copying them. */
void packer_add(Packer *packer, const char *bytes, size_t size);
/* `last` for the piece that ends its part. */
void packer_end(Packer *packer, bool last);

static inline void packer_drain(Packer *packer) {
    if (packer->text->len >= PACKER_STEP) {
        packer_add(packer, NULL, 0);
    }
}

#endif
