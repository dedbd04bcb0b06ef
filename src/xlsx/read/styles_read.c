#include "xlsx/read/styles_read.h"

#include "base/system/limits.h"
#include "base/text/format_code.h"
#include "functions/logic/cell_format.h"

enum { TEXT_FORMAT = 49 };

/* Ranges of the formats that files name only by number, with the East Asian and Thai ones. */
static const int32_t BUILT_IN_DATES[][2] = {{14, 22}, {27, 36}, {45, 47}, {50, 58}, {71, 81}};

static bool is_built_in_date(int32_t id) {
    for (size_t i = 0; i < G_N_ELEMENTS(BUILT_IN_DATES); i++) {
        if (id >= BUILT_IN_DATES[i][0] && id <= BUILT_IN_DATES[i][1]) {
            return true;
        }
    }
    return false;
}

/* A code that rounds as a built-in format does; NULL for one that doesn't round. */
static const char *built_in_rounding(int32_t id) {
    static const char *const codes[] = {
        [1] = "0",         [2] = "0.00", [3] = "0",     [4] = "0.00",  [5] = "0",
        [6] = "0",         [7] = "0.00", [8] = "0.00",  [9] = "0%",    [10] = "0.00%",
        [11] = "0.00E+00", [37] = "0",   [38] = "0",    [39] = "0.00", [40] = "0.00",
        [41] = "0",        [42] = "0",   [43] = "0.00", [44] = "0.00", [48] = "##0.0E+0"};
    return (size_t)id < G_N_ELEMENTS(codes) ? codes[id] : NULL;
}

/* As far as CELL tells them apart; NULL for one that it calls general. */
static const char *built_in_code(int32_t id) {
    static const char *const codes[] = {[3] = "#,##0",
                                        [4] = "#,##0.00",
                                        [5] = "$0;($0)",
                                        [6] = "$0;[Red]($0)",
                                        [7] = "$0.00;($0.00)",
                                        [8] = "$0.00;[Red]($0.00)",
                                        [14] = "m/d/yy",
                                        [15] = "d-mmm-yy",
                                        [16] = "d-mmm",
                                        [17] = "mmm-yy",
                                        [18] = "h:mm AM/PM",
                                        [19] = "h:mm:ss AM/PM",
                                        [20] = "h:mm",
                                        [21] = "h:mm:ss",
                                        [22] = "m/d/yy h:mm",
                                        [37] = "#,##0;(#,##0)",
                                        [38] = "#,##0;[Red](#,##0)",
                                        [39] = "#,##0.00;(#,##0.00)",
                                        [40] = "#,##0.00;[Red](#,##0.00)",
                                        [41] = "#,##0",
                                        [42] = "$0",
                                        [43] = "#,##0.00",
                                        [44] = "$0.00"};
    return (size_t)id < G_N_ELEMENTS(codes) && codes[id] ? codes[id] : built_in_rounding(id);
}

static char alignment_prefix(const Element *style) {
    const char *alignment = element_attribute(element_child(style, "alignment"), "horizontal");
    if (!alignment) {
        return '\'';
    }
    if (g_str_has_prefix(alignment, "center")) {
        return '^';
    }
    if (g_str_equal(alignment, "right")) {
        return '"';
    }
    return g_str_equal(alignment, "fill") ? '\\' : '\'';
}

static void add_format(Source *source, const Element *style, int32_t id, const char *custom_code) {
    const Element *protection = element_child(style, "protection");
    const CellFormat format = {
        .code = custom_code ? g_string_chunk_insert_const(source->format_codes, custom_code)
                            : built_in_code(id),
        .prefix = alignment_prefix(style),
        .locked = !element_attribute(protection, "locked") || element_flag(protection, "locked")};
    g_array_append_val(source->formats, format);
}

uint8_t format_kinds(const char *code) {
    return (format_code_is_date(code) ? FORMAT_DATE : 0) |
           (format_code_has_sign(code, '%') ? FORMAT_PERCENT : 0) |
           (format_code_has_sign(code, '@') ? FORMAT_TEXT : 0);
}

static void add_style(Source *source, Book *book, int32_t id, const char *custom_code) {
    const char *code = custom_code ? custom_code : built_in_rounding(id);
    uint8_t kinds = format_kinds(code);
    if (!custom_code) {
        kinds |= (is_built_in_date(id) ? FORMAT_DATE : 0) | (id == TEXT_FORMAT ? FORMAT_TEXT : 0);
    }
    const guint style = source->format_kinds->len;
    if (source->precision_as_displayed && code && !(kinds & FORMAT_DATE) && style < LIMIT_STYLES) {
        book_round_style(book, (uint16_t)style, code);
    }
    g_byte_array_append(source->format_kinds, &kinds, 1);
}

bool styles_read(Source *source, Book *book, GError **error) {
    const char *part = source_part(source, "styles");
    g_autoptr(XmlTree) tree = part ? xml_tree_read(source->package, part, error) : NULL;
    if (!tree) {
        return !part;
    }
    g_autoptr(GHashTable) custom = g_hash_table_new(NULL, NULL);
    FOR_EACH_CHILD(format, element_child(tree->root, "numFmts"), "numFmt") {
        g_hash_table_insert(custom, GINT_TO_POINTER(element_index(format, "numFmtId", -1)),
                            (void *)element_attribute(format, "formatCode"));
    }
    const Element *list = element_child(tree->root, "cellXfs");
    for (const Element *style = list ? list->first : NULL; style; style = style->next) {
        /* Some programs offer a style in several forms, of which the standard one comes last. */
        const Element *standard = element_child(element_child(style, "Fallback"), "xf");
        const int32_t id = element_index(standard ? standard : style, "numFmtId", 0);
        const char *code = g_hash_table_lookup(custom, GINT_TO_POINTER(id));
        add_style(source, book, id, code);
        add_format(source, standard ? standard : style, id, code);
    }
    return true;
}

const char *source_style_code(const Source *source, guint style) {
    const bool exists = source && style < source->formats->len;
    return exists ? g_array_index(source->formats, CellFormat, style).code : NULL;
}

bool source_style_is(const Source *source, guint style, FormatKind kind) {
    return source && style < source->format_kinds->len &&
           (source->format_kinds->data[style] & kind);
}
