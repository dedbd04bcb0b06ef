/* A data file's bytes: told apart from a workbook, and turned into UTF-8. */
#include "table/store.h"

#include "base/system/input.h"
#include "xlsx/read/other_formats.h"

#include <string.h>

enum { END_OF_FILE_MARK = 0x1A };

static bool starts_with(const char *bytes, size_t length, const char *mark) {
    return length >= strlen(mark) && memcmp(bytes, mark, strlen(mark)) == 0;
}

static bool refuse_bytes(const char *source, const char *text, const char *fault,
                         const char *encoding, GError **error) {
    size_t line = 1;
    for (; text < fault; text++) {
        line += *text == '\n';
    }
    return fail(error, FAILURE_CONTENT,
                "%s, line %zu: this isn't %s text; name the file's encoding, such as --encoding "
                "CP932 or --encoding Windows-1252",
                source, line, encoding);
}

/* The text as UTF-8, which may share the memory of `bytes`; NULL on failure. */
static GBytes *decode(const char *source, const char *bytes, size_t length, const Options *options,
                      GError **error) {
    const char *encoding = options_text(options, "encoding");
    if (starts_with(bytes, length, "\xFF\xFE") || starts_with(bytes, length, "\xFE\xFF")) {
        encoding = "UTF-16";
    } else if (!encoding || starts_with(bytes, length, "\xEF\xBB\xBF")) {
        return g_bytes_new_static(bytes, length);
    }
    g_autoptr(GError) cause = NULL;
    gsize read = 0;
    gsize written = 0;
    char *text = g_convert(bytes, (gssize)length, "UTF-8", encoding, &read, &written, &cause);
    if (text && read == length) {
        return g_bytes_new_take(text, written);
    }
    g_free(text);
    if (cause && cause->code != G_CONVERT_ERROR_ILLEGAL_SEQUENCE) {
        fail(error, FAILURE_USAGE, "there is no encoding \"%s\"; try CP932 or Windows-1252",
             encoding);
    } else {
        refuse_bytes(source, bytes, bytes + read, encoding, error);
    }
    return NULL;
}

/* A copy with "\n" for each "\r" that ends a line by itself, or NULL if there is none. */
static char *mend_line_ends(const char *text, size_t length) {
    char *copy = NULL;
    const char *end = text + length;
    for (const char *p = text; (p = memchr(p, '\r', (size_t)(end - p))) && ++p < end;) {
        if (*p != '\n' && *p != '\r') {
            copy = copy ? copy : g_memdup2(text, length);
            copy[p - 1 - text] = '\n';
        }
    }
    return copy;
}

/* Skips the ASCII at the start, which is much quicker than validating it. */
static const char *skip_ascii(const char *text, size_t length) {
    const uint64_t ones = UINT64_MAX / UINT8_MAX;
    for (uint64_t word = 0; length >= sizeof word; text += sizeof word, length -= sizeof word) {
        memcpy(&word, text, sizeof word);
        if ((word | (word - ones)) & (ones << 7)) { /* a high bit or a NUL */
            break;
        }
    }
    return text;
}

static Table *read_text(const char *source, const char *bytes, size_t size, const Options *options,
                        bool verbatim, GError **error) {
    g_autoptr(GBytes) decoded = decode(source, bytes, size, options, error);
    if (!decoded) {
        return NULL;
    }
    gsize length = 0;
    const char *text = g_bytes_get_data(decoded, &length);
    if (starts_with(text, length, "\xEF\xBB\xBF")) {
        text += strlen("\xEF\xBB\xBF");
        length -= strlen("\xEF\xBB\xBF");
    }
    while (length && (g_ascii_isspace(text[length - 1]) || text[length - 1] == END_OF_FILE_MARK)) {
        length--;
    }
    if (!length) {
        fail(error, FAILURE_CONTENT, "%s is empty", source);
        return NULL;
    }
    const char *fault = skip_ascii(text, length);
    if (!g_utf8_validate_len(fault, length - (size_t)(fault - text), &fault)) {
        refuse_bytes(source, text, fault, "UTF-8", error);
        return NULL;
    }
    g_autofree char *mended = mend_line_ends(text, length);
    return table_from_text(source, mended ? mended : text, length, options, verbatim, error);
}

static Table *parse_lines(const char *source, const char *bytes, size_t length,
                          const Options *options, bool verbatim, GError **error) {
    if (file_kind(bytes, length) == FILE_OTHER) {
        return read_text(source, bytes, length, options, verbatim, error);
    }
    g_autoptr(GBytes) package = g_bytes_new_static(bytes, length);
    return table_from_workbook(source, package, options, verbatim, error);
}

static Table *parse(const char *source, const char *bytes, size_t length, const Options *options,
                    bool verbatim, GError **error) {
    g_autoptr(Table) table = parse_lines(source, bytes, length, options, verbatim, error);
    return table && (table->recorded || table_shape(table, options, error))
               ? g_steal_pointer(&table)
               : NULL;
}

Table *table_parse(const char *source, const char *bytes, size_t length, const Options *options,
                   GError **error) {
    return parse(source, bytes, length, options, false, error);
}

static char *source_name(const char *path) {
    return g_utf8_make_valid(g_str_equal(path, "-") ? "standard input" : path, -1);
}

GBytes *table_read_bytes(const char *path, GError **error) {
    return g_str_equal(path, "-") ? input_read_standard(error) : input_read(path, error);
}

Table *table_parse_lines(const char *path, GBytes *content, const Options *options,
                         GError **error) {
    g_autofree char *source = source_name(path);
    /* With a header given, a workbook that we made is read as any other. */
    g_autoptr(Options) plain = options_without(options, (const char *[]){NULL});
    options_add(plain, "header", "none");
    gsize length = 0;
    const char *bytes = g_bytes_get_data(content, &length);
    return parse_lines(source, bytes, length, plain, true, error);
}

bool table_bytes_are_workbook(GBytes *content) {
    return file_kind(g_bytes_get_data(content, NULL), g_bytes_get_size(content)) != FILE_OTHER;
}

Table *table_from_bytes(const char *path, GBytes *content, const Options *options, bool verbatim,
                        GError **error) {
    g_autofree char *source = source_name(path);
    return parse(source, g_bytes_get_data(content, NULL), g_bytes_get_size(content), options,
                 verbatim, error);
}

static Table *read_file(const char *path, const Options *options, bool verbatim, GError **error) {
    g_autoptr(GBytes) content = table_read_bytes(path, error);
    return content ? table_from_bytes(path, content, options, verbatim, error) : NULL;
}

Table *table_read(const char *path, const Options *options, GError **error) {
    return read_file(path, options, false, error);
}

Table *table_read_verbatim(const char *path, const Options *options, GError **error) {
    return read_file(path, options, true, error);
}
