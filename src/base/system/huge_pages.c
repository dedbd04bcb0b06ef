#include "base/system/huge_pages.h"

#include <glib.h>
#include <stdint.h>
#include <sys/mman.h>

void pages_expect_filled(void *buffer G_GNUC_UNUSED, size_t size G_GNUC_UNUSED) {
#ifdef MADV_HUGEPAGE
    enum { HUGE_PAGE = 1 << 21 };
    const size_t skipped = -(uintptr_t)buffer % HUGE_PAGE;
    if (size >= skipped + HUGE_PAGE) {
        madvise((char *)buffer + skipped, (size - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    }
#endif
}
