/* Files of many slices and pieces, with and without enough memory. */
#include "base/system/memory.h"
#include "support/address_limit.h"
#include "support/test.h"
#include "xlsx/packages.h"

#include <string.h>

enum { ROWS = 30000, MEGABYTE = 1 << 20 };

/* Every so often a row has another form, which the slice that holds it must meet for the first
 * time. */
static GBytes *large_package(void) {
    g_autoptr(GString) rows = g_string_new(NULL);
    for (int row = 1; row <= ROWS; row++) {
        g_string_append_printf(
            rows,
            "<row r='%d'><c r='A%d'%s><v>%d</v></c><c r='B%d'><f>A%d/8</f></c>"
            "<c r='Z%d'><f>IF(B%d&gt;0,\"\xC3\xA9&lt;\"&amp;A%d)</f><v/></c></row>",
            row, row, row % 7001 ? "" : " t='n'", row, row, row, row, row, row);
    }
    return build_package(&(Recipe){.rows = rows->str});
}

static void assert_whole(GBytes *saved) {
    g_autoptr(Document) document = open_package(saved);
    const Book *book = document_book(document);
    for (int32_t row = 0; row < ROWS; row++) {
        g_autofree char *text = g_strdup_printf("\xC3\xA9<%d", row + 1);
        const Value third = book_value(book, (Address){0, row, 25});
        if (book_value(book, (Address){0, row, 1}).number != (row + 1) / 8.0 ||
            third.kind != VALUE_TEXT || !g_str_equal(third.text->bytes, text)) {
            ck_abort_msg("row %d is wrong", row + 1);
        }
    }
}

TEST(a_large_file_is_saved_whole_and_alike_on_any_number_of_threads) {
    g_autoptr(GBytes) bytes = large_package();
    g_autoptr(GBytes) first = NULL;
    for (const char *const *threads = (const char *const[]){"1", "2", "5", NULL}; *threads;
         threads++) {
        g_setenv("CELLSOLVE_THREADS", *threads, true);
        g_autoptr(Document) document = open_package(bytes);
        g_autoptr(GBytes) saved = calculate_and_save(document);
        first = first ? first : g_bytes_ref(saved);
        ck_assert(g_bytes_equal(first, saved));
    }
    assert_whole(first);
    assert_part_has(first, SHEET_PART, "<f>A30000/8</f><v>3750</v>");
}

#ifdef TEST_LIMITS_ADDRESSES
static void assert_lacked_memory(GError **error) {
    ck_assert(g_error_matches(*error, failure_domain(), FAILURE_MEMORY));
    ck_assert_msg(strstr((*error)->message, "there isn't memory"), "%s", (*error)->message);
    g_clear_error(error);
}

TEST(opening_and_saving_under_rising_limits_fail_clearly_and_then_succeed) {
    g_autoptr(GBytes) bytes = large_package();
    g_autoptr(Document) document = NULL;
    g_autoptr(GBytes) saved = NULL;
    GError *error = NULL;
    size_t room = 8 * MEGABYTE;
    for (; allow_addresses(room), !(document = document_open_bytes(bytes, "a", &error));
         room += 2 * MEGABYTE) {
        assert_lacked_memory(&error);
    }
    ck_assert_uint_gt(room, 8 * MEGABYTE);
    allow_addresses(0);
    g_autoptr(GBytes) expected = calculate_and_save(document);
    for (room = 8 * MEGABYTE;
         allow_addresses(room), !(saved = document_save_bytes(document, &error));
         room += MEGABYTE) {
        assert_lacked_memory(&error);
    }
    allow_addresses(0);
    ck_assert_uint_gt(room, 8 * MEGABYTE);
    ck_assert(g_bytes_equal(saved, expected));
}
#endif
