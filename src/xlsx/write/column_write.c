#include "xlsx/write/column_write.h"

#include "base/system/limits.h"
#include "xlsx/appearance/appearance_store.h"
#include "xlsx/read/entry_rules.h"
#include "xlsx/write/cell_write.h"

#include <math.h>

typedef struct SheetColumn {
    const ColumnStyle *stored; /* NULL if the file says nothing of it */
    double width;              /* the new one, or 0 */
} SheetColumn;

static Chars tag_of(const SheetSource *xml, const ColumnStyle *stored) {
    return tag_ending_at(xml->xml + stored->tag_end);
}

static void note_stored(const SheetSource *xml, SheetColumn *columns) {
    for (guint i = 0; i < xml->column_styles->len; i++) {
        const ColumnStyle *stored = &g_array_index(xml->column_styles, ColumnStyle, i);
        /* Ranges that overlap are no valid file's, and the first counts. */
        for (int32_t column = MAX(stored->first, 0);
             column <= MIN(stored->last, LIMIT_COLUMNS - 1) && !columns[column].stored; column++) {
            columns[column].stored = stored;
        }
    }
}

static bool may_widen(const SheetSource *xml, const SheetColumn *columns, int32_t column,
                      double width) {
    static const double usual_width = 8.43;
    const ColumnStyle *stored = columns[column].stored;
    const double now = source_column_width(xml, column, usual_width);
    return now > 0 && width > MAX(now, columns[column].width) &&
           !(stored && chars_true(tag_attribute(tag_of(xml, stored), "customWidth")));
}

/* NULL if none changes. */
static SheetColumn *plan_columns(const SheetSource *xml, const Appearance *appearance,
                                 int32_t sheet) {
    g_autofree SheetColumn *columns = NULL;
    bool any = false;
    for (guint i = 0; i < appearance->features->len; i++) {
        const Feature *feature = &g_array_index(appearance->features, Feature, i);
        if (feature->kind != FEATURE_WIDTH || feature->area.sheet != sheet) {
            continue;
        }
        if (!columns) {
            columns = g_new0(SheetColumn, LIMIT_COLUMNS);
            note_stored(xml, columns);
        }
        for (int32_t column = feature->area.left; column <= feature->area.right; column++) {
            if (may_widen(xml, columns, column, feature->size)) {
                columns[column].width = feature->size;
                any = true;
            }
        }
    }
    return any ? g_steal_pointer(&columns) : NULL;
}

static void append_columns(GString *out, const SheetSource *xml, Chars prefix, SheetColumn column,
                           int32_t first, int32_t last) {
    if (column.stored) {
        const char *const dropped[] = {"min", "max", column.width != 0 ? "width" : NULL, NULL};
        tag_append_without(out, tag_of(xml, column.stored), dropped);
    } else {
        g_string_append_printf(out, "<%.*scol", (int)chars_length(prefix), prefix.begin);
    }
    cell_write_index(out, "min", first + 1);
    cell_write_index(out, "max", last + 1);
    if (column.width != 0) {
        /* A file's widths include a margin of less than a digit. */
        cell_write_index(out, "width", (int32_t)ceil(column.width) + 1);
    }
    APPEND_LITERAL(out, "/>");
}

/* From the first <col> to the end of the last. */
static Chars stored_columns(const SheetSource *xml) {
    const GArray *stored = xml->column_styles;
    const Chars last = tag_of(xml, &g_array_index(stored, ColumnStyle, stored->len - 1));
    return (Chars){tag_of(xml, &g_array_index(stored, ColumnStyle, 0)).begin,
                   strchr(*last.end == '/' ? last.end : strstr(last.end, "</"), '>') + 1};
}

char *columns_widen(const Source *source, const Appearance *appearance, int32_t sheet,
                    Chars *replaced) {
    const SheetSource *xml = source_sheet(source, sheet);
    g_autofree SheetColumn *columns = plan_columns(xml, appearance, sheet);
    if (!columns || !xml->landmarks.data_tag_end) {
        return NULL;
    }
    const Chars data_tag = tag_ending_at(xml->xml + xml->landmarks.data_tag_end);
    const Chars prefix = tag_prefix(data_tag);
    const bool is_new = !xml->column_styles->len;
    *replaced = is_new ? (Chars){data_tag.begin, data_tag.begin} : stored_columns(xml);
    if (replaced->end > data_tag.begin) {
        return NULL;
    }
    GString *out = g_string_new(NULL);
    markup_append_prefixed(out, chars_of(is_new ? "<cols>" : ""), prefix);
    for (int32_t first = 0, end = 1; first < LIMIT_COLUMNS; end++) {
        const SheetColumn column = columns[first];
        if (end < LIMIT_COLUMNS && columns[end].stored == column.stored &&
            columns[end].width == column.width) {
            continue;
        }
        if (column.stored || column.width != 0) {
            append_columns(out, xml, prefix, column, first, end - 1);
        }
        first = end;
    }
    markup_append_prefixed(out, chars_of(is_new ? "</cols>" : ""), prefix);
    return g_string_free(out, FALSE);
}
