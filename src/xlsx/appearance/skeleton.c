#include "xlsx/appearance/skeleton.h"

#include "base/system/limits.h"
#include "base/system/output.h"
#include "sheet/recalc/calculate.h"
#include "xlsx/appearance/skeleton_parts.h"
#include "xlsx/read/sheet_name.h"
#include "xlsx/xml/xml_tree.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <pthread.h>
#include <unistd.h>

enum {
    CREATION_TIME = 315532800, /* 1 January 1980, so that the bytes don't depend on the clock */
    /* Generous guesses at the temporary space that libxlsxwriter needs. */
    BASE_BYTES = 16384,
    BYTES_PER_ITEM = 512,
    BYTES_PER_CHART = 8192,
};

/* libxlsxwriter calls gmtime, which two threads can't do at once. */
static pthread_mutex_t writing = PTHREAD_MUTEX_INITIALIZER;

typedef struct Builder {
    const Appearance *appearance;
    int32_t first_sheet;
    lxw_workbook *workbook;
} Builder;

/* A column takes the last width that it was given; libxlsxwriter would write ranges that overlap.
 */
static void add_widths(const Builder *builder, lxw_worksheet *sheet, const GPtrArray *features) {
    g_autoptr(GPtrArray) by_column = g_ptr_array_new();
    for (guint i = 0; i < features->len; i++) {
        const Feature *feature = features->pdata[i];
        const int32_t last = MIN(feature->area.right, LIMIT_COLUMNS - 1);
        for (int32_t column = MAX(feature->area.left, 0);
             feature->kind == FEATURE_WIDTH && column <= last; column++) {
            g_ptr_array_set_size(by_column, MAX((int)by_column->len, column + 1));
            by_column->pdata[column] = (void *)feature;
        }
    }
    for (guint first = 0, end = 1; first < by_column->len; end++) {
        if (end < by_column->len && by_column->pdata[end] == by_column->pdata[first]) {
            continue;
        }
        if (by_column->pdata[first]) {
            Feature run = *(const Feature *)by_column->pdata[first];
            run.area.left = (int32_t)first;
            run.area.right = (int32_t)end - 1;
            skeleton_add_feature(builder->workbook, sheet, builder->appearance->book, &run);
        }
        first = end;
    }
}

static void add_sheet(const Builder *builder, int32_t index) {
    const Appearance *appearance = builder->appearance;
    const bool movable = builder->first_sheet > 0;
    lxw_worksheet *sheet = workbook_add_worksheet(
        builder->workbook, movable ? NULL : book_sheet_name(appearance->book, index));
    g_autoptr(GPtrArray) features = g_ptr_array_new();
    for (guint i = 0; i < appearance->features->len; i++) {
        Feature *feature = &g_array_index(appearance->features, Feature, i);
        if (feature->area.sheet == index && (!movable || feature->kind < FEATURE_HIGHLIGHT)) {
            g_ptr_array_add(features, feature);
        }
    }
    add_widths(builder, sheet, features);
    for (guint i = 0; i < features->len; i++) {
        const Feature *feature = features->pdata[i];
        if (feature->kind != FEATURE_WIDTH) {
            skeleton_add_feature(builder->workbook, sheet, appearance->book, feature);
        }
    }
}

static void fill(const Builder *builder, GArray *styles) {
    const Appearance *appearance = builder->appearance;
    workbook_set_properties(builder->workbook, &(lxw_doc_properties){.created = CREATION_TIME});
    for (guint i = 0; i < appearance->styles->len; i++) {
        const int32_t number = lxw_format_get_xf_index(
            skeleton_add_style(builder->workbook, &g_array_index(appearance->styles, Style, i)));
        g_array_append_val(styles, number);
    }
    if (builder->first_sheet) {
        /* The first sheet is the selected one, which an added sheet must not be as well. */
        workbook_add_worksheet(builder->workbook, NULL);
    }
    for (int32_t sheet = builder->first_sheet; sheet < book_sheet_count(appearance->book);
         sheet++) {
        add_sheet(builder, sheet);
    }
}

static bool check_sheets(const Book *book, int32_t first_sheet, GError **error) {
    for (int32_t sheet = first_sheet; sheet < book_sheet_count(book); sheet++) {
        const char *name = book_sheet_name(book, sheet);
        if (!sheet_name_check(name, FAILURE_CONTENT, error)) {
            return false;
        }
        if (book_find_sheet(book, name) != sheet) {
            return fail(error, FAILURE_CONTENT, "two sheets are called \"%s\"", name);
        }
    }
    return book_sheet_count(book) || fail(error, FAILURE_CONTENT, "a workbook needs a sheet");
}

/* libxlsxwriter prints when its temporary files can't be written, so find that out first. Returns
 * the path of a new file, or NULL. */
static char *make_temporary(const Appearance *appearance, GError **error) {
    size_t size =
        BASE_BYTES + BYTES_PER_ITEM * ((size_t)appearance->styles->len + appearance->features->len +
                                       (size_t)book_sheet_count(appearance->book));
    for (guint i = 0; i < appearance->features->len; i++) {
        size += g_array_index(appearance->features, Feature, i).kind == FEATURE_CHART
                    ? BYTES_PER_CHART
                    : 0;
    }
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "cellsolve-XXXXXX", NULL);
    const int file = g_mkstemp(path);
    int cause = errno;
    if (file >= 0) {
        cause = output_size_allowed(size) ? posix_fallocate(file, 0, (off_t)size) : EFBIG;
        close(file);
        if (!cause) {
            return g_steal_pointer(&path);
        }
        unlink(path);
    }
    fail(error, FAILURE_FILE, "a temporary file can't be written in %s: %s", g_get_tmp_dir(),
         g_strerror(cause));
    return NULL;
}

static bool write_package(Builder *builder, const char *path, GArray *styles) {
    const locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    const locale_t previous = uselocale(plain);
    pthread_mutex_lock(&writing);
    builder->workbook =
        workbook_new_opt(path, &(lxw_workbook_options){.tmpdir = (char *)g_get_tmp_dir()});
    fill(builder, styles);
    const bool written = workbook_close(builder->workbook) == LXW_NO_ERROR;
    pthread_mutex_unlock(&writing);
    uselocale(previous);
    freelocale(plain);
    return written;
}

/* libxlsxwriter reports success even if a part was cut short, so every part is parsed. */
static Source *read_back(const char *path, GError **error) {
    char *content;
    size_t size;
    if (!g_file_get_contents(path, &content, &size, error)) {
        return NULL;
    }
    g_autoptr(GBytes) bytes = g_bytes_new_take(content, size);
    Book *scratch = book_new();
    Source *source = source_read(bytes, scratch, error);
    book_free(scratch);
    for (guint i = 0; source && i < source->package->parts->len; i++) {
        const Part *part = source->package->parts->pdata[i];
        g_autoptr(XmlTree) tree = xml_tree_read(source->package, part->name, error);
        if (!tree) {
            g_clear_pointer(&source, source_free);
        }
    }
    return source;
}

Source *skeleton_build(const Appearance *appearance, int32_t first_sheet, GArray *styles,
                       GError **error) {
    g_autofree char *path = check_sheets(appearance->book, first_sheet, error)
                                ? make_temporary(appearance, error)
                                : NULL;
    if (!path) {
        return NULL;
    }
    Builder builder = {.appearance = appearance, .first_sheet = first_sheet};
    g_autoptr(GError) fault = NULL;
    Source *source = write_package(&builder, path, styles) ? read_back(path, &fault) : NULL;
    unlink(path);
    if (g_error_matches(fault, failure_domain(), FAILURE_MEMORY)) {
        g_propagate_error(error, g_steal_pointer(&fault));
    } else if (!source) {
        fail(error, FAILURE_FILE, "the temporary files in %s were not written whole",
             g_get_tmp_dir());
    }
    return source;
}
