#include "xlsx/parts/metadata.h"

#include "xlsx/read/metadata_read.h"

#define DYNAMIC_TYPE                                                                               \
    "<metadataType name=\"XLDAPR\" minSupportedVersion=\"120000\" copy=\"1\" pasteAll=\"1\" "      \
    "pasteValues=\"1\" merge=\"1\" splitFirst=\"1\" rowColShift=\"1\" clearFormats=\"1\" "         \
    "clearComments=\"1\" assign=\"1\" coerce=\"1\" cellMeta=\"1\"/>"
#define DYNAMIC_PROPERTIES                                                                         \
    "<futureMetadata name=\"XLDAPR\" count=\"1\"><bk><extLst>"                                     \
    "<ext uri=\"{bdbb8cdc-fa1e-496e-a857-3c3f30c029c3}\" "                                         \
    "xmlns:xda=\"http://schemas.microsoft.com/office/spreadsheetml/2017/dynamicarray\">"           \
    "<xda:dynamicArrayProperties fDynamic=\"1\" fCollapsed=\"0\"/>"                                \
    "</ext></extLst></bk></futureMetadata>"
#define FIRST_MARK "<bk><rc t=\"%d\" v=\"0\"/></bk>"

static int32_t add_part(const Source *source, PackageEdit *edit, GError **error) {
    const Relationship *relation = package_edit_add(edit, "sheetMetadata", "metadata", error);
    if (!relation) {
        return 0;
    }
    g_autoptr(GString) xml = g_string_new(NULL);
    g_string_printf(xml,
                    XML_DECLARATION
                    "<metadata xmlns=\"" SPREADSHEET_NAMESPACE "\">"
                    "<metadataTypes count=\"1\">" DYNAMIC_TYPE "</metadataTypes>" DYNAMIC_PROPERTIES
                    "<cellMetadata count=\"1\">" FIRST_MARK "</cellMetadata></metadata>",
                    1);
    source_adapt_namespace(source, xml);
    package_edit_put_text(edit, relation->part, g_steal_pointer(&xml));
    return 1;
}

static int32_t extend_part(XmlTree *tree) {
    static const char *const before_marks[] = {"metadataTypes", "metadataStrings", "mdxMetadata",
                                               "futureMetadata", NULL};
    int32_t type = metadata_type_number(tree->root, METADATA_DYNAMIC);
    if (!type) {
        type = xml_extend_list(tree, "metadataTypes", (const char *const[]){NULL}, DYNAMIC_TYPE, 1);
    }
    if (!metadata_entries(tree->root, METADATA_DYNAMIC)) {
        xml_insert(tree, tree->root, before_marks, DYNAMIC_PROPERTIES);
    }
    g_autofree char *mark = g_strdup_printf(FIRST_MARK, type);
    return xml_extend_list(tree, "cellMetadata", before_marks, mark, 1);
}

int32_t metadata_dynamic_mark(const Source *source, PackageEdit *edit, GError **error) {
    for (guint i = 0; i < source->dynamic_marks->len; i++) {
        if (g_array_index(source->dynamic_marks, bool, i)) {
            return (int32_t)i + 1;
        }
    }
    const char *part = source_part(source, "sheetMetadata");
    if (!part) {
        return add_part(source, edit, error);
    }
    XmlTree *tree = package_edit_xml(edit, part, error);
    return tree ? extend_part(tree) : 0;
}
