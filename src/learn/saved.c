#include "learn/saved.h"

#include "sheet/names.h"
#include "sheet/recalc/calculate.h"

const char *const KERNEL_NAMES[] = {"linear", "poly", "rbf", NULL};

bool saved_find_name(Book *book, const char *name, Area *area) {
    if (!book_find_name(book, name, WHOLE_BOOK)) {
        return false;
    }
    Arena arena = {0};
    const Reference *reference = book_resolve(book, name, 0, &arena, NULL);
    const bool found = reference != NULL;
    if (found) {
        *area = reference->areas[0];
    }
    arena_clear(&arena);
    return found;
}

void saved_define_word(Layout *layout, const char *name, const char *word) {
    book_define_name(layout_book(layout), name, WHOLE_BOOK, layout_printf(layout, "\"%s\"", word),
                     true);
}

void saved_mark(Layout *layout, const char *kind) {
    saved_define_word(layout, SAVED_KIND, kind);
    book_define_name(layout_book(layout), FORMAT_NAME, WHOLE_BOOK, "1", true);
    if (layout_has(layout, "names")) {
        const Area names = layout_area(layout, "names");
        layout_bind(layout, "outcome_name", part_columns(names, (size_t)area_columns(names), 1));
        layout_name(layout, "names", SAVED_FEATURES, true);
        layout_name(layout, "outcome_name", SAVED_OUTCOME, true);
    }
}

void saved_raise_format(Layout *layout) {
    book_define_name(layout_book(layout), FORMAT_NAME, WHOLE_BOOK,
                     layout_printf(layout, "%d", SAVED_FORMAT), true);
}
