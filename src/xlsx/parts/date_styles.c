#include "xlsx/parts/date_styles.h"

#include "base/system/limits.h"
#include "xlsx/appearance/appearance_store.h"

#include <math.h>

enum { SHOWS_DAY, SHOWS_MOMENT, SHOWS_TIME, LONGEST_TIME = 61 /* days */ };

/* With the built-in formats that show the same in the reader's own region. */
static const struct {
    const char *code, *built_in;
} FORMATS[] = {[SHOWS_DAY] = {"yyyy-mm-dd", "14"},
               [SHOWS_MOMENT] = {"yyyy-mm-dd hh:mm", "22"},
               [SHOWS_TIME] = {"[h]:mm:ss", "46"}};

const char *date_style_code(double serial) {
    if (serial < LONGEST_TIME) {
        return FORMATS[SHOWS_TIME].code;
    }
    return FORMATS[serial == floor(serial) ? SHOWS_DAY : SHOWS_MOMENT].code;
}

static const char *built_in_format(const char *code) {
    size_t i = 0;
    while (i + 1 < G_N_ELEMENTS(FORMATS) && !g_str_equal(FORMATS[i].code, code)) {
        i++;
    }
    return FORMATS[i].built_in;
}

static void copy_attributes(GString *out, const Element *element, const char *const *names) {
    for (; *names; names++) {
        const char *value = element_attribute(element, *names);
        if (value) {
            markup_append_attribute(out, *names, value);
        }
    }
}

/* The date shrinks to fit, since a column that suited a number would show only ####. */
static void append_style(GString *out, const Element *base, const char *code) {
    g_string_append_printf(out, "<xf numFmtId=\"%s\"", built_in_format(code));
    copy_attributes(out, base,
                    (const char *const[]){"fontId", "fillId", "borderId", "xfId", "applyFont",
                                          "applyFill", "applyBorder", "applyProtection", NULL});
    g_string_append(out, " applyNumberFormat=\"1\" applyAlignment=\"1\"><alignment");
    copy_attributes(out, element_child(base, "alignment"),
                    (const char *const[]){"horizontal", "vertical", "textRotation", "indent",
                                          "readingOrder", NULL});
    g_string_append(out, " shrinkToFit=\"1\"/>");
    const Element *protection = element_child(base, "protection");
    if (protection) {
        g_string_append(out, "<protection");
        copy_attributes(out, protection, (const char *const[]){"locked", "hidden", NULL});
        g_string_append(out, "/>");
    }
    g_string_append(out, "</xf>");
}

static const Element *nth_child(const Element *list, int32_t index) {
    const Element *child = list->first;
    for (; child && index > 0; index--) {
        child = child->next;
    }
    return child;
}

bool date_styles_write(const Source *source, PackageEdit *edit, const Appearance *appearance,
                       const Source *skeleton, GArray *numbers, GError **error) {
    int32_t count = appearance->first_style + (skeleton ? (int32_t)skeleton->formats->len : 0);
    for (guint i = 0; i < appearance->styles->len; i++) {
        const Style *style = &g_array_index(appearance->styles, Style, i);
        g_array_append_vals(numbers, &(int32_t){0}, i == numbers->len);
        if (!style->amends) {
            continue;
        }
        if (count >= LIMIT_STYLES) {
            return fail(error, FAILURE_LIMIT, "it would have more than the limit of %d styles",
                        LIMIT_STYLES);
        }
        XmlTree *tree = package_edit_xml(edit, source_part(source, "styles"), error);
        if (!tree) {
            return false;
        }
        Element *list = element_child(tree->root, "cellXfs");
        g_autoptr(GString) entry = g_string_new(NULL);
        append_style(entry, nth_child(list, style->base), style->number_format);
        xml_append(tree, list, entry->str);
        g_array_index(numbers, int32_t, i) = count++;
        xml_set_index(tree, list, "count", count);
    }
    return true;
}
