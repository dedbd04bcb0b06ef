#include "xlsx/document.h"

#include "base/system/input.h"
#include "base/system/memory.h"
#include "base/system/origin.h"
#include "base/system/output.h"
#include "sheet/file_facts.h"
#include "sheet/recalc/calculate.h"
#include "sheet/recalc/regions.h"
#include "xlsx/caches/links_read.h"
#include "xlsx/caches/pivots_read.h"
#include "xlsx/parts/pivots.h"
#include "xlsx/parts/stale_marks.h"
#include "xlsx/read/entry_rules.h"
#include "xlsx/read/styles_read.h"
#include "xlsx/write/save.h"

#include <string.h>

struct Document {
    Book *book;
    Appearance *appearance;
    Source *source; /* NULL for a new workbook */
    char *name;     /* of its file */
    char *origin;
    GArray *stale_pivots; /* the Areas of those that were stale when it was saved; or NULL */
    GBytes *on_disk;      /* what the origin held when it was last read or written */
};

Document *document_new(void) {
    Document *document = g_new0(Document, 1);
    document->book = book_new();
    document->appearance = appearance_new(document->book, 1);
    return document;
}

static Document *abandon(const char *name, Source *source, Book *book, GError **error) {
    g_prefix_error(error, "%s: ", name);
    source_free(source);
    book_free(book);
    return NULL;
}

Document *document_open_bytes(GBytes *bytes, const char *name, GError **error) {
    Book *book = book_new();
    Source *source = source_read(bytes, book, error);
    if (source) {
        links_read(source, book);
        pivots_read(source, book);
    }
    if (!source || !package_check_shortages(source->package, 0, error)) {
        return abandon(name, source, book, error);
    }
    book_set_path(book, name);
    book_set_format_reader(book, (FormatReader){source_cell_format, source});
    MemoryWatch watch;
    memory_watch_start(&watch);
    book_infer_region(book);
    book_review_results(book, source->converted_from != NULL);
    if (!memory_watch_end(&watch, error)) {
        return abandon(name, source, book, error);
    }
    Document *document = g_new(Document, 1);
    const int32_t styles = MAX((int32_t)source->format_kinds->len, 1);
    *document = (Document){book, appearance_new(book, styles), source, .name = g_strdup(name),
                           .on_disk = g_bytes_ref(bytes)};
    document->stale_pivots = stale_marks_read(source, book);
    return document;
}

Document *document_open(const char *path, GError **error) {
    g_autoptr(GBytes) bytes = input_read(path, error);
    Document *document = bytes ? document_open_bytes(bytes, path, error) : NULL;
    if (document) {
        document->origin = origin_locate(path);
        book_set_path(document->book, document->origin ? document->origin : path);
    }
    return document;
}

void document_free(Document *document) {
    if (document) {
        appearance_free(document->appearance);
        source_free(document->source);
        book_free(document->book);
        g_free(document->name);
        g_free(document->origin);
        g_clear_pointer(&document->stale_pivots, g_array_unref);
        g_clear_pointer(&document->on_disk, g_bytes_unref);
        g_free(document);
    }
}

Book *document_book(const Document *document) {
    return document->book;
}

Appearance *document_appearance(const Document *document) {
    return document->appearance;
}

int32_t document_active_sheet(const Document *document) {
    return document->source ? document->source->active_sheet : 0;
}

const char *document_extension(const Document *document) {
    return document && document->source ? source_extension(document->source) : ".xlsx";
}

const Style *document_added_style(const Document *document, uint16_t style) {
    const GArray *styles = document->appearance->styles;
    const guint added = (guint)(style - document->appearance->first_style);
    return added < styles->len ? &g_array_index(styles, Style, added) : NULL;
}

static bool style_is(const Document *document, uint16_t style, FormatKind kind) {
    const Style *added = document_added_style(document, style);
    return added ? format_kinds(added->number_format) & kind
                 : source_style_is(document->source, style, kind);
}

const char *document_style_code(const Document *document, uint16_t style) {
    const Style *added = document_added_style(document, style);
    return added ? added->number_format : source_style_code(document->source, style);
}

uint16_t document_cell_style(const Document *document, Address at) {
    const Source *source = document->source;
    return source && (guint)at.sheet < source->sheets->len
               ? source_cell_style(source, document->book, at)
               : book_cell(document->book, at).style;
}

bool document_style_is_general(const Document *document, uint16_t style) {
    const char *code = document_style_code(document, style);
    return code
               ? !g_ascii_strcasecmp(code, "General")
               : !style_is(document, style, FORMAT_DATE) && !style_is(document, style, FORMAT_TEXT);
}

bool document_style_is_date(const Document *document, uint16_t style) {
    return style_is(document, style, FORMAT_DATE);
}

bool document_style_is_percent(const Document *document, uint16_t style) {
    return style_is(document, style, FORMAT_PERCENT);
}

static bool is_text(const void *source, const Book *book, Address at) {
    return source_cell_is_text(source, book, at);
}

static bool check_sheet(const void *source, const Book *book, int32_t sheet, GError **error) {
    return source_check_holds_cells(source, book, sheet, error);
}

EntryRules document_entry_rules(const Document *document) {
    return (EntryRules){.file = document->source, .is_text = is_text, .check_sheet = check_sheet};
}

void document_add_stale_pivots(const Document *document, Book *book, Outdated *outdated) {
    g_autoptr(GArray) pivots = document->source ? pivots_stale(document->source, book) : NULL;
    for (guint i = 0; pivots && i < pivots->len; i++) {
        const StalePivot *pivot = &g_array_index(pivots, StalePivot, i);
        g_autofree char *cause = g_strdup_printf(
            "is the pivot table \"%s\", whose data has changed; only Excel can refresh it",
            pivot->name);
        outdated_add(outdated, pivot->area, cause);
    }
    for (guint i = 0; document->stale_pivots && i < document->stale_pivots->len; i++) {
        outdated_add(outdated, g_array_index(document->stale_pivots, Area, i),
                     "is a pivot table whose data changed before the file was saved; only Excel "
                     "can refresh it");
    }
}

Outdated *document_outdated(const Document *document) {
    Outdated *outdated = outdated_new(document->book);
    document_add_stale_pivots(document, document->book, outdated);
    return outdated;
}

const char *document_origin(const Document *document) {
    return document->origin;
}

GBytes *document_stored_bytes(const Document *document) {
    return document->on_disk;
}

GBytes *document_save_bytes(const Document *document, GError **error) {
    MemoryWatch watch;
    memory_watch_start(&watch);
    GBytes *bytes = save_workbook(document->source, document->appearance, error);
    if (!memory_watch_end(&watch, error)) {
        g_clear_pointer(&bytes, g_bytes_unref);
    }
    if (!bytes && document->name) {
        g_prefix_error(error, "%s: ", document->name);
    }
    return bytes;
}

/* Not so a draft's name, such as plan.tmp or mktemp's tmp.Ab3dEf9h1J, nor one without a dot. */
static bool names_other_format(const char *path, const char *extension) {
    enum { LONGEST_EXTENSION = 5 };
    static const char *const drafts[] = {".tmp", ".temp", ".part", ".new", ".bak", NULL};
    static const char *const longer[] = {
        ".numbers", ".gsheet", ".gnumeric", ".parquet", ".feather",  ".sqlite",
        ".sqlite3", ".jsonl",  ".ndjson",   ".pickle",  ".ipynb",    ".accdb",
        ".pages",   ".arrow",  ".xhtml",    ".mhtml",   ".markdown", NULL};
    g_autofree char *name = g_path_get_basename(path);
    const char *dot = strrchr(name, '.');
    g_autofree char *given = g_ascii_strdown(dot ? dot : extension, -1);
    return !g_str_equal(given, extension) &&
           (strlen(given) <= LONGEST_EXTENSION || g_strv_contains(longer, given)) &&
           strpbrk(given, "abcdefghijklmnopqrstuvwxyz") && !g_strv_contains(drafts, given);
}

static bool check_name(const char *path, const char *extension, GError **error) {
    return !path || !names_other_format(path, extension) ||
           fail(error, FAILURE_USAGE,
                "%s: Excel opens this workbook%s only under a name that ends in %s", path,
                g_str_has_suffix(extension, "m") ? ", which may hold macros," : "", extension);
}

/* By content, since a time stamp can miss a change, or move without one. */
static bool check_unchanged(const Document *document, const char *path, GError **error) {
    if (!document || !origin_is(document->origin, path)) {
        return true;
    }
    g_autoptr(GBytes) now = input_read(path, error);
    return now && (g_bytes_equal(now, document->on_disk) ||
                   fail(error, FAILURE_FILE,
                        "%s has changed on disk since it was opened, and is left as it is; open it "
                        "again, or save under another name",
                        path));
}

/* Converting loses things, such as macros. This holds whatever the original is called. */
static bool check_original_spared(const Document *document, const char *path, GError **error) {
    const char *format = document && document->source ? document->source->converted_from : NULL;
    return !format || !origin_is(document->origin, path) ||
           fail(error, FAILURE_USAGE,
                "%s is in the %s format, and is never replaced; save under a new name that ends "
                "in .xlsx",
                path, format);
}

bool document_check_save(const Document *document, const char *path, GError **error) {
    const char *extension = document_extension(document);
    g_autofree char *linked =
        g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? origin_locate(path) : NULL;
    return check_original_spared(document, path, error) && check_name(path, extension, error) &&
           (g_str_has_prefix(path, "/dev/") || check_name(linked, extension, error)) &&
           output_check(path, error) && check_unchanged(document, path, error);
}

bool document_save(Document *document, const char *path, GError **error) {
    if (!document_check_save(document, path, error)) {
        return false;
    }
    g_autoptr(GBytes) bytes = document_save_bytes(document, error);
    if (!bytes) {
        g_prefix_error(error, "%s: can't be written: ", path);
        return false;
    }
    /* Packing a large workbook takes long enough for the file to change meanwhile. */
    if (!check_unchanged(document, path, error) ||
        !output_write(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error)) {
        return false;
    }
    if (origin_is(document->origin, path)) {
        g_bytes_unref(document->on_disk);
        document->on_disk = g_steal_pointer(&bytes);
    }
    return true;
}
