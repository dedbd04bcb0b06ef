/* Opens, calculates, edits and saves a workbook, and insists that what was saved opens again.
 * Checksums would stop nearly every change to a zip file, so an input that starts with "@" is a
 * list of parts in plain text, each after a line "@name". */
#include "sheet/names.h"
#include "sheet/recalc/calculate.h"
#include "xlsx/document.h"
#include "xlsx/zip/pack.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { EDITED_CELLS = 3, EDITED_SIDE = 4, ONE_IN_WITH_NEW_SHEET = 16 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

static const char *find_from_anywhere(GRand *random, const GString *text, const char *wanted) {
    return strstr(text->str + g_rand_int_range(random, 0, (int)text->len), wanted);
}

static void change_attribute(GRand *random, GString *text) {
    static const char *const values[] = {
        "",      "0",         "1",   "2",     "3",     "-1",    "1048576",   "2147483647",
        "A1",    "B2",        "C3",  "A1:B2", "B2:D4", "A2:A9", "XFD1",      "shared",
        "array", "dataTable", "str", "s",     "e",     "d",     "inlineStr", "a"};
    const char *start = find_from_anywhere(random, text, "=\"");
    const char *end = start ? strchr(start + 2, '"') : NULL;
    if (end) {
        const gssize at = start + 2 - text->str;
        g_string_erase(text, at, end - start - 2);
        g_string_insert(text, at, values[g_rand_int_range(random, 0, G_N_ELEMENTS(values))]);
    }
}

/* Removes an element, copies it to another place, or both. */
static void move_element(GRand *random, GString *text) {
    const char *start = find_from_anywhere(random, text, "<"), *end = start;
    for (int depth = 0; end && (end == start || depth > 0);) {
        const char *open = strchr(end, '<'), *close = open ? strchr(open, '>') : NULL;
        depth += !close || open[1] == '/' ? -1 : close[-1] != '/';
        end = close ? close + 1 : NULL;
    }
    if (!end || start[1] == '/') {
        return;
    }
    g_autofree char *element = g_strndup(start, (size_t)(end - start));
    if (g_rand_boolean(random)) {
        g_string_erase(text, start - text->str, end - start);
    }
    const char *place = text->len ? find_from_anywhere(random, text, "<") : NULL;
    if (place && g_rand_int_range(random, 0, 4)) {
        g_string_insert(text, place - text->str, element);
    }
}

/* Random bytes seldom get past the XML parser, so most changes keep the text well formed. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    if (!size || data[0] != '@' || seed % 3 == 0) {
        return LLVMFuzzerMutate(data, size, room);
    }
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) text = g_string_new_len((const char *)data, (gssize)size);
    (seed % 3 == 1 ? change_attribute : move_element)(random, text);
    memcpy(data, text->str, MIN(text->len, room));
    return MIN(text->len, room);
}

static GBytes *zip_parts(const char *at, const char *end) {
    Archive *archive = archive_new(0);
    for (const char *content; at < end && (content = memchr(at, '\n', (size_t)(end - at)));) {
        const char *next = memmem(content, (size_t)(end - content), "\n@", 2);
        next = next ? next + 1 : end;
        g_autofree char *name = g_strndup(at + 1, (size_t)(content - at - 1));
        Part part = {.name = name, .packed = (const uint8_t *)content + 1};
        part.size = part.packed_size = (size_t)(next - content - 1);
        part.checksum = (uint32_t)crc32_z(0, part.packed, part.size);
        archive_copy(archive, &part);
        at = next;
    }
    return archive_finish(archive, NULL);
}

static void edit(Document *document, guint32 seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Book *book = document_book(document);
    for (int i = 0; i < EDITED_CELLS; i++) {
        const Address at = {0, g_rand_int_range(random, 0, EDITED_SIDE),
                            g_rand_int_range(random, 0, EDITED_SIDE)};
        if (book_check_editable(book, at, NULL) && i) {
            book_set_value(book, at, i % 2 ? value_number(2) : value_text(book_text(book, "<", 1)));
        } else if (book_check_editable(book, at, NULL)) {
            const FormulaId pair = book_compile(book, "{1,2}", strlen("{1,2}"), at);
            book_set_block(book, (Block){BLOCK_SPILL, area_of_cell(at), .formula = pair});
        }
    }
    book_define_name(book, "rate", WHOLE_BOOK, "2", true);
    if (!g_rand_int_range(random, 0, ONE_IN_WITH_NEW_SHEET)) {
        const uint16_t style =
            appearance_style(document_appearance(document), &(Style){.number_format = "0.0"});
        book_set_style(book, (Address){book_add_sheet(book, "Report"), 0, 0}, style);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *text = (const char *)data;
    g_autoptr(GBytes) bytes =
        size && *text == '@' ? zip_parts(text, text + size) : g_bytes_new(data, size);
    Document *document = bytes ? document_open_bytes(bytes, "fuzz", NULL) : NULL;
    if (!document) {
        return 0;
    }
    edit(document, (guint32)size);
    Monitor monitor = {0};
    monitor_limit(&monitor, 1);
    book_calculate(document_book(document), &monitor);
    g_autoptr(GBytes) saved = document_save_bytes(document, NULL);
    document_free(document);
    g_autoptr(GError) error = NULL;
    document_free(saved ? document_open_bytes(saved, "saved", &error) : NULL);
    if (error && error->code != FAILURE_LIMIT && error->code != FAILURE_MEMORY) {
        g_printerr("%s\n", error->message);
        abort();
    }
    return 0;
}
