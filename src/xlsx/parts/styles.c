#include "xlsx/parts/styles.h"

#include "base/system/limits.h"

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

/* Makes the donor's styles point to where their parts will lie. */
static void renumber(XmlTree *donor, const XmlTree *file) {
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

static int32_t add_part(const Source *source, PackageEdit *edit, const XmlTree *donor,
                        GError **error) {
    const Relationship *relation = package_edit_add(edit, "styles", "styles", error);
    if (!relation) {
        return -1;
    }
    g_autoptr(GString) xml = g_string_new(donor->xml);
    source_adapt_namespace(source, xml);
    package_edit_put_text(edit, relation->part, g_steal_pointer(&xml));
    return 0;
}

int32_t styles_import(const Source *source, PackageEdit *edit, const Source *donor,
                      GError **error) {
    g_autoptr(XmlTree) given = xml_tree_read(donor->package, source_part(donor, "styles"), error);
    const char *part = source_part(source, "styles");
    if (!given || !part) {
        return given ? add_part(source, edit, given, error) : -1;
    }
    XmlTree *file = package_edit_xml(edit, part, error);
    if (!file) {
        return -1;
    }
    const int32_t shift = element_count(element_child(file->root, "cellXfs"));
    if (shift + (int32_t)donor->format_kinds->len > LIMIT_STYLES) {
        fail(error, FAILURE_LIMIT, "it would have more than the limit of %d styles", LIMIT_STYLES);
        return -1;
    }
    renumber(given, file);
    copy_lists(file, given, source_is_strict(source));
    return shift;
}
