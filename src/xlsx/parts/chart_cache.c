#include "xlsx/parts/chart_cache.h"

#include "base/text/number_text.h"
#include "sheet/recalc/calculate.h"
#include "xlsx/parts/changes.h"
#include "xlsx/parts/table_users.h"

enum { MOST_LEVELS = 16 };

/* The cells behind a list of points. */
typedef struct Points {
    const Book *book;
    const Area *areas; /* each one row or column */
    int32_t area_count;
    bool bare; /* as in the kinds of chart that came with Excel 2016, whose points have no <v> */
} Points;

typedef struct PointCursor {
    Points points;
    int32_t area, step;
    int64_t first_index; /* of the area's first cell */
    int64_t index;
    Cell cell;
} PointCursor;

static int32_t area_length(Area area) {
    return MAX(area_rows(area), area_columns(area));
}

/* Steps through the cells, without those beyond all that the sheet holds. */
static bool next_point(PointCursor *cursor) {
    for (; cursor->area < cursor->points.area_count; cursor->area++, cursor->step = 0) {
        const Area area = cursor->points.areas[cursor->area];
        const bool down = area_rows(area) > 1;
        const Address at = {area.sheet, area.top + (down ? cursor->step : 0),
                            area.left + (down ? 0 : cursor->step)};
        if (area_holds(area, at) && area_holds(book_extent(cursor->points.book, area.sheet), at)) {
            cursor->index = cursor->first_index + cursor->step++;
            cursor->cell = book_cell(cursor->points.book, at);
            return true;
        }
        cursor->first_index += area_length(area);
    }
    return false;
}

static bool any_point(Points points, bool (*test)(Cell cell)) {
    for (PointCursor cursor = {.points = points}; next_point(&cursor);) {
        if (test(cursor.cell)) {
            return true;
        }
    }
    return false;
}

static bool holds_text(Cell cell) {
    return cell.value.kind == VALUE_TEXT;
}

static const char *spell_point(Value value, bool as_text, char digits[NUMBER_TEXT_SIZE]) {
    switch (value.kind) {
    case VALUE_NUMBER:
        if (as_text) {
            number_format_general(value.number, digits);
        } else {
            number_format(value.number, digits);
        }
        return digits;
    case VALUE_ERROR:
        return error_name(as_text ? value.error : ERROR_NA);
    case VALUE_BOOLEAN:
        return as_text ? (value.boolean ? "TRUE" : "FALSE") : (value.boolean ? "1" : "0");
    default:
        return as_text ? value.text->bytes : "0";
    }
}

static void append_point(GString *out, const PointCursor *cursor, bool as_text) {
    const bool bare = cursor->points.bare;
    char digits[NUMBER_TEXT_SIZE];
    APPEND_LITERAL(out, "<pt idx=\"");
    markup_append_index(out, (uint64_t)cursor->index);
    chars_append(out, chars_of(bare ? "\">" : "\"><v>"));
    markup_append_text(out, chars_of(spell_point(cursor->cell.value, as_text, digits)));
    chars_append(out, chars_of(bare ? "</pt>" : "</v></pt>"));
}

/* A label whose cell hasn't changed keeps its old point, which has the cell's number format. */
static void append_points(GString *out, Points points, const Element *old_list, bool as_text) {
    const Element *old = as_text ? element_child(old_list, "pt") : NULL;
    for (PointCursor cursor = {.points = points}; next_point(&cursor);) {
        while (old && element_index(old, "idx", -1) < cursor.index) {
            old = element_next(old);
        }
        if (old && element_index(old, "idx", -1) == cursor.index && !cell_differs(cursor.cell)) {
            element_render(old, out);
        } else if (cursor.cell.value.kind != VALUE_BLANK) {
            append_point(out, &cursor, as_text);
        }
    }
}

static void append_child(GString *out, const Element *parent, const char *name) {
    if (element_child(parent, name)) {
        element_render(element_child(parent, name), out);
    }
}

static int64_t count_points(Points points) {
    int64_t count = 0;
    for (int32_t i = 0; i < points.area_count; i++) {
        count += area_length(points.areas[i]);
    }
    return count;
}

static void append_cache(GString *out, Points points, const Element *old, bool as_text) {
    g_string_append(out, as_text ? "<strCache>" : "<numCache>");
    if (!as_text && !old) {
        g_string_append(out, "<formatCode>General</formatCode>");
    }
    append_child(out, old, "formatCode");
    g_string_append_printf(out, "<ptCount val=\"%" G_GINT64_FORMAT "\"/>", count_points(points));
    append_points(out, points, old, as_text);
    append_child(out, old, "extLst");
    g_string_append(out, as_text ? "</strCache>" : "</numCache>");
}

static void fill_new(XmlTree *tree, Element *link, Points points) {
    const bool as_text = strcmp(link->name, "strRef") == 0 ||
                         (strcmp(link->parent->name, "cat") == 0 && any_point(points, holds_text));
    g_autoptr(GString) xml = g_string_new(as_text ? "<strRef>" : "<numRef>");
    append_child(xml, link, "f");
    append_cache(xml, points, NULL, as_text);
    xml_replace(tree, link, g_string_append(xml, as_text ? "</strRef>" : "</numRef>")->str);
}

/* As it may be after a table has shrunk. */
static bool is_too_long(const Element *cache, Points points) {
    return element_index(element_child(cache, "ptCount"), "val", 0) > count_points(points);
}

static void refresh_list(XmlTree *tree, const Element *link, Points points) {
    const bool as_text = strcmp(link->name, "strRef") == 0;
    Element *cache = element_child(link, as_text ? "strCache" : "numCache");
    if (cache && (any_point(points, cell_differs) || is_too_long(cache, points))) {
        g_autoptr(GString) xml = g_string_new(NULL);
        append_cache(xml, points, cache, as_text);
        xml_replace(tree, cache, xml->str);
    }
}

static void refresh_level(XmlTree *tree, Element *list, Points points, bool as_text) {
    if (any_point(points, cell_differs)) {
        g_autoptr(GString) xml = g_string_new("<lvl");
        chars_append(xml, (Chars){tag_name(list->tag).end, list->tag.end});
        append_points(g_string_append_c(xml, '>'), points, list, as_text);
        xml_replace(tree, list, g_string_append(xml, "</lvl>")->str);
    }
}

/* Lists in several levels: the first is the row or column nearest the numbers. */
static void refresh_levels(XmlTree *tree, const Element *link, const Book *book, Area area) {
    const bool bare = g_str_has_suffix(link->name, "Dim");
    const Element *cache = bare ? link : element_child(link, "multiLvlStrCache");
    const int32_t count = bare ? element_index(element_child(cache, "lvl"), "ptCount", 0)
                               : element_index(element_child(cache, "ptCount"), "val", 0);
    int32_t level = 0;
    FOR_EACH_CHILD(list, cache, "lvl") {
        Area line = area;
        if (count == area_rows(area) || area_columns(area) == 1) {
            line.left = line.right = area.right - level;
        } else {
            line.top = line.bottom = area.bottom - level;
        }
        if (++level <= MOST_LEVELS && area_holds(area, area_corner(line))) {
            refresh_level(tree, list, (Points){book, &line, 1, bare},
                          strcmp(link->name, "numDim") != 0);
        }
    }
}

static bool is_linear(const Reference *reference) {
    for (int32_t i = 0; i < reference->count; i++) {
        if (area_rows(reference->areas[i]) > 1 && area_columns(reference->areas[i]) > 1) {
            return false;
        }
    }
    return true;
}

/* A link that leads outside the workbook keeps its cache. */
static void refresh_link(XmlTree *tree, Element *link, Book *book, bool is_new) {
    static const char this_workbook[] = "[0]!";
    const char *text = tables_move_link(tree, element_child(link, "f"), book);
    text += g_str_has_prefix(text, this_workbook) ? strlen(this_workbook) : 0;
    const Reference *reference = book_resolve(book, text, 0, &tree->arena, NULL);
    if (!reference) {
        return;
    }
    const Points points = {book, reference->areas, reference->count, false};
    if (strcmp(link->name, "numRef") != 0 && strcmp(link->name, "strRef") != 0) {
        refresh_levels(tree, link, book, reference->areas[0]);
    } else if (is_linear(reference) && is_new) {
        fill_new(tree, link, points);
    } else if (is_linear(reference)) {
        refresh_list(tree, link, points);
    }
}

static bool is_chart(const Part *part) {
    g_autofree char *key = part_key(part->name);
    return strstr(key, "charts/chart") && g_str_has_suffix(key, ".xml");
}

void charts_refresh(const Source *source, PackageEdit *edit, Book *book, bool is_new) {
    static const char *const links[] = {"numRef", "strRef", "multiLvlStrRef",
                                        "numDim", "strDim", NULL};
    for (guint i = 0; i < source->package->parts->len; i++) {
        const Part *part = source->package->parts->pdata[i];
        XmlTree *tree = is_chart(part) ? package_edit_xml(edit, part->name, NULL) : NULL;
        for (Element *element = tree ? tree->root : NULL; (element = element_following(element));) {
            if (element_child(element, "f") && g_strv_contains(links, element->name)) {
                refresh_link(tree, element, book, is_new);
            }
        }
    }
}
