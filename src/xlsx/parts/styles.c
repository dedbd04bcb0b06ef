#include "xlsx/parts/styles.h"

#include "base/system/limits.h"
#include "xlsx/appearance/appearance.h"

#include <string.h>

enum { FIRST_CUSTOM_FORMAT = 164 };

/* The lists of a styles part in their order, each with the attribute by which styles point in. */
static const struct {
    const char *name, *pointer;
} LISTS[] = {{"numFmts", NULL},       {"fonts", "fontId"},    {"fills", "fillId"},
             {"borders", "borderId"}, {"cellStyleXfs", NULL}, {"cellXfs", NULL}};

static void shift_attribute(XmlTree *tree, const char *list, const char *attribute, int32_t least,
                            int32_t shift) {
    const Element *parent = element_child(tree->root, list);
    for (Element *entry = parent ? parent->first : NULL; entry; entry = entry->next) {
        const int32_t index = element_index(entry, attribute, 0);
        if (index >= least) {
            xml_set_index(tree, entry, attribute, index + shift);
        }
    }
}

/* Makes the donor's styles point to where their parts will lie. Returns how far its own number
 * formats have moved. */
static int32_t renumber(XmlTree *donor, const XmlTree *file) {
    int32_t next_format = FIRST_CUSTOM_FORMAT;
    for (const Element *element = file->root; element; element = element_following(element)) {
        const int32_t id = element_index(element, "numFmtId", 0);
        next_format = id < LIMIT_XML_ELEMENTS ? MAX(next_format, id + 1) : next_format;
    }
    const int32_t shift = next_format - FIRST_CUSTOM_FORMAT;
    shift_attribute(donor, "numFmts", "numFmtId", FIRST_CUSTOM_FORMAT, shift);
    shift_attribute(donor, "cellXfs", "numFmtId", FIRST_CUSTOM_FORMAT, shift);
    for (size_t i = 0; i < G_N_ELEMENTS(LISTS); i++) {
        if (LISTS[i].pointer) {
            shift_attribute(donor, "cellXfs", LISTS[i].pointer, 0,
                            element_count(element_child(file->root, LISTS[i].name)));
        }
    }
    return shift;
}

/* The entries of cellXfs, for the caller to free. */
static GPtrArray *list_styles(const XmlTree *tree) {
    GPtrArray *list = g_ptr_array_new();
    const Element *parent = element_child(tree->root, "cellXfs");
    for (Element *entry = parent ? parent->first : NULL; entry; entry = entry->next) {
        /* Some programs offer a style in several forms, of which the standard one comes last. */
        Element *standard = element_child(element_child(entry, "Fallback"), "xf");
        g_ptr_array_add(list, standard ? standard : entry);
    }
    return list;
}

/* A copy of one of the file's styles, without prefixes, and with another number format. */
static void append_variant(GString *out, const Element *base, int32_t format) {
    APPEND_LITERAL(out, "<xf");
    for (const char **pair = base->attributes; *pair; pair += 2) {
        if (!g_str_equal(pair[0], "numFmtId") && !g_str_equal(pair[0], "applyNumberFormat")) {
            markup_append_attribute(out, pair[0], pair[1]);
        }
    }
    g_string_append_printf(out, " numFmtId=\"%d\" applyNumberFormat=\"1\">", format);
    for (const Element *child = base->first; child; child = child->next) {
        if (g_str_equal(child->name, "alignment") || g_str_equal(child->name, "protection")) {
            g_string_append_printf(out, "<%s", child->name);
            for (const char **pair = child->attributes; *pair; pair += 2) {
                markup_append_attribute(out, pair[0], pair[1]);
            }
            APPEND_LITERAL(out, "/>");
        }
    }
    APPEND_LITERAL(out, "</xf>");
}

/* Appends the styles that extend the file's own, after the donor's, and renumbers all. Returns
 * how many the file then has. */
static int32_t add_variants(XmlTree *file, const XmlTree *donor, int32_t format_shift,
                            const GArray *styles, GArray *numbers) {
    g_autoptr(GPtrArray) own = list_styles(file);
    g_autoptr(GPtrArray) given = list_styles(donor);
    g_autoptr(GString) entries = g_string_new(NULL);
    int32_t count = (int32_t)(own->len + given->len);
    for (guint i = 0; i < styles->len; i++) {
        const Style *style = &g_array_index(styles, Style, i);
        int32_t *number = &g_array_index(numbers, int32_t, i);
        if (!style->extends_file || style->file_style >= own->len) {
            *number += (int32_t)own->len;
            continue;
        }
        const int32_t format = element_index(given->pdata[*number], "numFmtId", 0);
        append_variant(entries, own->pdata[style->file_style],
                       format < FIRST_CUSTOM_FORMAT ? format : format + format_shift);
        *number = count++;
    }
    if (entries->len) {
        Element *list = element_child(file->root, "cellXfs");
        xml_append(file, list, entries->str);
        xml_set_index(file, list, "count", count);
    }
    return count;
}

static void copy_lists(XmlTree *file, const XmlTree *donor, bool strict) {
    const char *earlier[G_N_ELEMENTS(LISTS) + 1] = {NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(LISTS); earlier[i] = LISTS[i].name, i++) {
        const Element *list = element_child(donor->root, LISTS[i].name);
        if (!list || (strcmp(list->name, "cellStyleXfs") == 0 &&
                      element_count(element_child(file->root, list->name)))) {
            continue;
        }
        g_autoptr(GString) entries = g_string_new(NULL);
        for (const Element *entry = list->first; entry; entry = entry->next) {
            element_render(entry, entries);
        }
        if (strict && strcmp(list->name, "borders") == 0) {
            g_string_replace(entries, "left", "start", 0);
            g_string_replace(entries, "right", "end", 0);
        }
        xml_extend_list(file, list->name, earlier, entries->str, element_count(list));
    }
}

static bool add_part(const Source *source, PackageEdit *edit, const XmlTree *donor,
                     GError **error) {
    const Relationship *relation = package_edit_add(edit, "styles", "styles", error);
    if (!relation) {
        return false;
    }
    g_autoptr(GString) xml = g_string_new(donor->xml);
    source_adapt_namespace(source, xml);
    package_edit_put_text(edit, relation->part, g_steal_pointer(&xml));
    return true;
}

bool styles_import(const Source *source, PackageEdit *edit, const Source *donor,
                   const GArray *styles, GArray *numbers, GError **error) {
    g_autoptr(XmlTree) given = xml_tree_read(donor->package, source_part(donor, "styles"), error);
    const char *part = source_part(source, "styles");
    if (!given || !part) {
        return given && add_part(source, edit, given, error);
    }
    XmlTree *file = package_edit_xml(edit, part, error);
    if (!file) {
        return false;
    }
    const int32_t format_shift = renumber(given, file);
    copy_lists(file, given, source_is_strict(source));
    return add_variants(file, given, format_shift, styles, numbers) <= LIMIT_STYLES ||
           fail(error, FAILURE_LIMIT, "it would have more than the limit of %d styles",
                LIMIT_STYLES);
}
