/* Words what changed in the copies that a file keeps of other workbooks' cells. */
#include "diff/differences.h"
#include "sheet/file_facts.h"
#include "sheet/store.h"

static char *value_text_of(Value value) {
    GString *text = g_string_new(NULL);
    value_append(text, value);
    return g_string_free(text, FALSE);
}

/* Only the cells that formulas read are kept, so one that a version lacks says nothing. */
static void compare_linked_sheets(Differences *differences, const char *key, int32_t older,
                                  int32_t newer) {
    Book *const *books = differences->pairing->books;
    for (Cursor cursor = cursor_at(books[NEWER], book_extent(books[NEWER], newer));
         cursor_next(&cursor);) {
        const Value was =
            book_value(books[OLDER], (Address){older, cursor.at.row, cursor.at.column});
        const Value is = *cursor.slot.value;
        if (was.kind == VALUE_BLANK || is.kind == VALUE_BLANK || value_identical(was, is) ||
            !differences_want(differences, DIFFERENCE_INPUT)) {
            continue;
        }
        g_autoptr(GString) place = g_string_append_c(g_string_new(key), '!');
        area_append(place, area_of_cell(cursor.at), false);
        g_autofree char *was_text = value_text_of(was);
        g_autofree char *is_text = value_text_of(is);
        json_t *entry = differences_add(differences, DIFFERENCE_INPUT, place->str,
                                        "in a linked workbook: %s → %s", was_text, is_text);
        json_object_update_new(
            entry, json_pack("{so so}", "old", json_of_value(was), "new", json_of_value(is)));
    }
}

void find_changed_links(Differences *differences) {
    Book *const *books = differences->pairing->books;
    g_autoptr(GList) keys = g_list_sort(g_hash_table_get_keys(books[NEWER]->facts->linked_keys),
                                        (GCompareFunc)g_strcmp0);
    for (const GList *key = keys; key; key = key->next) {
        const int32_t older = book_find_linked_sheet(books[OLDER], key->data);
        const int32_t newer = book_find_linked_sheet(books[NEWER], key->data);
        if (older && newer) {
            compare_linked_sheets(differences, key->data, older, newer);
        }
    }
}
