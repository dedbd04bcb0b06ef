#include "xlsx/parts/shared_strings.h"

#include "xlsx/zip/growth.h"

enum {
    MOST_MARKUP = 64,   /* around a text */
    LONGEST_ESCAPE = 7, /* of a byte */
    INDEX_ENTRY_SIZE = 32,
};

struct SharedStrings {
    GHashTable *indexes; /* by Text */
    GString *items;      /* the part's XML, so far; NULL once it is written */
};

static guint hash_text(const void *text) {
    return g_str_hash(((const Text *)text)->bytes);
}

static gboolean texts_identical(const void *a, const void *b) {
    return text_identical(a, b);
}

SharedStrings *shared_strings_new(void) {
    SharedStrings *strings = g_new(SharedStrings, 1);
    *strings =
        (SharedStrings){g_hash_table_new(hash_text, texts_identical),
                        g_string_new(XML_DECLARATION "<sst xmlns=\"" SPREADSHEET_NAMESPACE "\">")};
    return strings;
}

void shared_strings_free(SharedStrings *strings) {
    g_hash_table_unref(strings->indexes);
    if (strings->items) {
        g_string_free(strings->items, true);
    }
    g_free(strings);
}

static bool add_text(SharedStrings *strings, const Text *text, GError **error) {
    const guint count = g_hash_table_size(strings->indexes);
    if (!growth_check(strings->items->len, MOST_MARKUP + LONGEST_ESCAPE * (size_t)text->length,
                      "the texts", error) ||
        !growth_check((size_t)count * INDEX_ENTRY_SIZE, INDEX_ENTRY_SIZE, "the texts", error)) {
        return false;
    }
    g_hash_table_insert(strings->indexes, (void *)text, GUINT_TO_POINTER(count));
    APPEND_LITERAL(strings->items, "<si>");
    markup_append_element(strings->items, "t", (Chars){text->bytes, text->bytes + text->length});
    APPEND_LITERAL(strings->items, "</si>");
    return true;
}

bool shared_strings_gather(SharedStrings *strings, const Book *book, int32_t sheet,
                           const Changes *changes, GError **error) {
    for (guint i = 0; i < changes->additions->len; i++) {
        const Addition addition = g_array_index(changes->additions, Addition, i);
        if (addition.share >= 0) {
            continue;
        }
        const Cell cell = book_cell(book, (Address){sheet, addition.row, addition.column});
        if (cell.value.kind == VALUE_TEXT && !cell_is_computed(cell) &&
            !g_hash_table_contains(strings->indexes, cell.value.text) &&
            !add_text(strings, cell.value.text, error)) {
            return false;
        }
    }
    return true;
}

int32_t shared_strings_index(const SharedStrings *strings, const Text *text) {
    return GPOINTER_TO_INT(g_hash_table_lookup(strings->indexes, text));
}

bool shared_strings_write(SharedStrings *strings, PackageEdit *edit, GError **error) {
    if (!g_hash_table_size(strings->indexes)) {
        return true;
    }
    const Relationship *relation = package_edit_add(edit, "sharedStrings", "sharedStrings", error);
    if (!relation) {
        return false;
    }
    APPEND_LITERAL(strings->items, "</sst>");
    package_edit_put_text(edit, relation->part, g_steal_pointer(&strings->items));
    return true;
}
