/* A book's life, its settings and its sheets. */
#include "formula/pattern.h"
#include "functions/registry.h"
#include "sheet/store.h"

#include <string.h>

static const BookSettings DEFAULT_SETTINGS = {.iterate_count = 100, .iterate_change = 0.001};

static int32_t vocabulary_find_sheet(const void *book, const char *name) {
    return book_find_sheet(book, name);
}

static const char *vocabulary_sheet_name(const void *book, int32_t sheet) {
    return book_sheet_name(book, sheet);
}

static void clear_arena(gpointer arena) {
    arena_clear(arena);
}

static void release_arena(gpointer arena) {
    g_atomic_rc_box_release_full(arena, clear_arena);
}

static guint hash_address_key(gconstpointer key) {
    return key_hash(*(const uint64_t *)key);
}

GHashTable *address_table_new(void) {
    return g_hash_table_new_full(hash_address_key, g_int64_equal, g_free, NULL);
}

void store_init(Book *book, const BookObserver *observer) {
    *book = (Book){
        .observer = observer,
        .settings = DEFAULT_SETTINGS,
        .sheet_index = g_hash_table_new(g_str_hash, g_str_equal),
        .arenas = g_ptr_array_new_with_free_func(release_arena),
        .arena = g_atomic_rc_box_new0(Arena),
        .vocabulary = {.find_function = function_find,
                       .find_sheet = vocabulary_find_sheet,
                       .sheet_name = vocabulary_sheet_name,
                       .book = book},
        .formulas = g_ptr_array_new(),
        .formula_ids = g_hash_table_new(pattern_hash, pattern_equal),
        .names = names_new(),
        .tables = g_hash_table_new(g_str_hash, g_str_equal),
        .rounded_styles = g_array_new(FALSE, TRUE, sizeof(const Text *)),
        .blocks = g_array_new(FALSE, TRUE, sizeof(StoredBlock)),
    };
    g_ptr_array_add(book->arenas, book->arena);
    g_ptr_array_add(book->formulas, NULL);
    g_array_set_size(book->blocks, 1);
    arena_reserve(&book->scratch, LIMIT_FORMULA_LENGTH);
}

static Sheet sheet_copy(const Sheet *sheet) {
    Sheet copy = *sheet;
    copy.columns = g_new(Column, (size_t)sheet->column_count);
    copy.column_capacity = sheet->column_count;
    for (int32_t i = 0; i < sheet->column_count; i++) {
        copy.columns[i] = column_copy(&sheet->columns[i]);
    }
    copy.row_traits =
        g_byte_array_append(g_byte_array_new(), sheet->row_traits->data, sheet->row_traits->len);
    copy.merges = g_array_copy(sheet->merges);
    return copy;
}

static void share_entry(gpointer key, gpointer value, gpointer table) {
    g_hash_table_insert(table, key, value);
}

void store_copy(Book *copy, const Book *book) {
    copy->settings = book->settings;
    copy->sheet_count = book->sheet_count;
    copy->sheets = g_new(Sheet, (size_t)book->sheet_count);
    for (int32_t i = 0; i < book->sheet_count; i++) {
        copy->sheets[i] = sheet_copy(&book->sheets[i]);
    }
    for (guint i = 0; i < book->arenas->len; i++) {
        g_ptr_array_add(copy->arenas, g_atomic_rc_box_acquire(book->arenas->pdata[i]));
    }
    for (guint i = 1; i < book->formulas->len; i++) {
        g_ptr_array_add(copy->formulas, book->formulas->pdata[i]);
    }
    g_hash_table_foreach(book->sheet_index, share_entry, copy->sheet_index);
    g_hash_table_foreach(book->formula_ids, share_entry, copy->formula_ids);
    g_hash_table_foreach(book->tables, share_entry, copy->tables);
    names_copy(copy, book);
    g_array_append_vals(copy->rounded_styles, book->rounded_styles->data,
                        book->rounded_styles->len);
    g_array_append_vals(g_array_set_size(copy->blocks, 0), book->blocks->data, book->blocks->len);
}

size_t book_copy_size(const Book *book) {
    enum { BYTES_PER_FORMULA = 64 };
    size_t size =
        (size_t)book->formulas->len * BYTES_PER_FORMULA + book->blocks->len * sizeof(StoredBlock);
    for (int32_t i = 0; i < book->sheet_count; i++) {
        for (int32_t k = 0; k < book->sheets[i].column_count; k++) {
            size += column_copy_size(&book->sheets[i].columns[k]);
        }
    }
    return size;
}

static void sheet_clear(Sheet *sheet) {
    for (int32_t i = 0; i < sheet->column_count; i++) {
        column_clear(&sheet->columns[i]);
    }
    g_free(sheet->columns);
    g_byte_array_unref(sheet->row_traits);
    g_array_unref(sheet->merges);
}

void store_clear(Book *book) {
    g_hash_table_unref(book->sheet_index);
    g_hash_table_unref(book->formula_ids);
    g_hash_table_unref(book->names);
    g_hash_table_unref(book->tables);
    for (int32_t i = 0; i < book->sheet_count; i++) {
        sheet_clear(&book->sheets[i]);
    }
    g_free(book->sheets);
    g_array_unref(book->rounded_styles);
    g_array_unref(book->blocks);
    g_ptr_array_unref(book->formulas);
    g_ptr_array_unref(book->arenas);
    arena_clear(&book->scratch);
}

BookSettings book_settings(const Book *book) {
    return book->settings;
}

void book_configure(Book *book, BookSettings settings) {
    book->settings = settings;
    book->observer->settings_changed(book);
}

int32_t book_add_sheet(Book *book, const char *name) {
    g_autofree char *key = g_utf8_casefold(name, -1);
    book->sheets = g_renew(Sheet, book->sheets, (size_t)book->sheet_count + 1);
    book->sheets[book->sheet_count++] =
        (Sheet){.name = arena_string(book->arena, name, strlen(name)),
                .row_traits = g_byte_array_new(),
                .merges = areas_new()};
    g_hash_table_insert(book->sheet_index, arena_string(book->arena, key, strlen(key)),
                        GINT_TO_POINTER(book->sheet_count));
    /* A text that named this sheet was compiled to #REF!, and must not be recognised again. */
    g_hash_table_remove_all(book->formula_ids);
    book->last_compiled = 0;
    return book->sheet_count - 1;
}

int32_t book_sheet_count(const Book *book) {
    return book->sheet_count;
}

const char *book_sheet_name(const Book *book, int32_t sheet) {
    return book->sheets[sheet].name;
}

static bool lower_ascii(const char *name, char *lowered, size_t size) {
    for (size_t i = 0; i < size && !(name[i] & 0x80); i++) {
        lowered[i] = g_ascii_tolower(name[i]);
        if (!name[i]) {
            return true;
        }
    }
    return false;
}

int32_t book_find_sheet(const Book *book, const char *name) {
    char lowered[64]; /* every reference to another sheet comes here, so ASCII avoids the heap */
    g_autofree char *folded =
        lower_ascii(name, lowered, sizeof lowered) ? NULL : g_utf8_casefold(name, -1);
    return GPOINTER_TO_INT(g_hash_table_lookup(book->sheet_index, folded ? folded : lowered)) - 1;
}

void book_hide_row(Book *book, int32_t sheet, int32_t row, bool by_filter) {
    GByteArray *traits = book->sheets[sheet].row_traits;
    const guint known = traits->len;
    if ((guint)row >= known) {
        memset(g_byte_array_set_size(traits, (guint)row + 1)->data + known, 0,
               (guint)row + 1 - known);
    }
    traits->data[row] |= TRAIT_HIDDEN_ROW | (by_filter ? TRAIT_FILTERED_ROW : 0);
}

void book_round_style(Book *book, uint16_t style, const char *code) {
    GArray *styles =
        g_array_set_size(book->rounded_styles, MAX(book->rounded_styles->len, style + 1U));
    g_array_index(styles, const Text *, style) = book_text(book, code, strlen(code));
}

void book_merge(Book *book, Area area) {
    g_array_append_val(book->sheets[area.sheet].merges, area);
}

const Text *book_text(Book *book, const char *bytes, size_t length) {
    Text *text = text_new(book->arena, bytes, length);
    text->lasting = true;
    return text;
}

char *book_describe(const Book *book, Area area) {
    GString *out = g_string_new(NULL);
    sheet_prefix_append(out, book_sheet_name(book, area.sheet));
    area_append(out, area, false);
    return g_string_free(out, FALSE);
}
