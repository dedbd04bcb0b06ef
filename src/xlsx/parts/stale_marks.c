#include "xlsx/parts/stale_marks.h"

#include "sheet/dependencies/outdated.h"
#include "sheet/dependencies/problems.h"
#include "sheet/store.h"
#include "xlsx/parts/changes.h"
#include "xlsx/parts/pivots.h"
#include "xlsx/zip/unpack.h"

#include <string.h>

/* Such as <!--cellsolve stale: formula 0 C1:C9, pivot 2 F1:G4,--> with sheets counted from 0. */
static const char OPENING[] = "<!--cellsolve stale:";
static const char CLOSING[] = "-->";
static const char FORMULA[] = "formula";
static const char PIVOT[] = "pivot";

/* With more, whole sheets are listed, which keeps the comment within what parsers take. */
enum { MOST_FORMULA_AREAS = 10000 };

/* It is the last thing in the part. Empty if there is none. */
static Chars find_comment(const char *xml) {
    const char *begin = g_str_has_suffix(xml, CLOSING) ? g_strrstr(xml, OPENING) : NULL;
    const bool found = begin && !strchr(begin, '>')[1];
    return chars_of(found ? begin : "");
}

static GArray *listed_areas(Chars comment, const Book *book, const char *kind) {
    GArray *areas = areas_new();
    const size_t skipped = MIN(chars_length(comment), strlen(OPENING));
    g_autofree char *text = g_strndup(comment.begin + skipped, chars_length(comment) - skipped);
    g_auto(GStrv) entries = g_strsplit(text, ",", -1);
    for (char **entry = entries; *entry; entry++) {
        g_auto(GStrv) words = g_strsplit(g_strstrip(*entry), " ", 3);
        if (g_strv_length(words) == 3 && g_str_equal(words[0], kind)) {
            Area area = {.sheet = chars_index(chars_of(words[1]))};
            if (area.sheet >= 0 && area.sheet < book_sheet_count(book) &&
                chars_area(chars_of(words[2]), &area)) {
                g_array_append_val(areas, area);
            }
        }
    }
    return areas;
}

GArray *stale_marks_read(const Source *source, Book *book) {
    g_autofree char *xml = part_unpack(package_find(source->package, source->workbook->part), NULL);
    const Chars comment = find_comment(xml ? xml : "");
    g_autoptr(GArray) formulas = listed_areas(comment, book, FORMULA);
    for (guint i = 0; i < MIN(formulas->len, MOST_FORMULA_AREAS); i++) {
        for (Cursor cursor = cursor_at(book, g_array_index(formulas, Area, i));
             cursor_next(&cursor);) {
            cursor.slot.note->flags |= cursor.slot.note->source ? CELL_CHANGED : 0;
        }
    }
    return listed_areas(comment, book, PIVOT);
}

static void append_entry(GString *out, const char *kind, Area area) {
    g_string_append_printf(out, " %s %d ", kind, area.sheet);
    area_append(out, area, false);
    g_string_append_c(out, ',');
}

static gint compare_by_column(gconstpointer first, gconstpointer second) {
    const Address a = ((const Problem *)first)->at;
    const Address b = ((const Problem *)second)->at;
    if (a.sheet != b.sheet) {
        return a.sheet - b.sheet;
    }
    return a.column != b.column ? a.column - b.column : a.row - b.row;
}

static void append_formulas(GString *out, Book *book) {
    g_autoptr(GArray) problems = book_problems(book);
    g_autoptr(Outdated) outdated = outdated_new(book);
    g_autoptr(GArray) areas = areas_new();
    g_array_sort(problems, compare_by_column);
    for (guint i = 0; i < problems->len; i++) {
        const Problem *problem = &g_array_index(problems, Problem, i);
        /* Calculating again shows whether an iteration converges. */
        if (problem->kind != PROBLEM_UNCONVERGED &&
            outdated_behind(outdated, area_of_cell(problem->at))) {
            areas_add(areas, area_of_cell(problem->at));
        }
    }
    for (guint i = 0; i < areas->len; i++) {
        const Area area = g_array_index(areas, Area, i);
        if (areas->len <= MOST_FORMULA_AREAS) {
            append_entry(out, FORMULA, area);
        } else if (!i || g_array_index(areas, Area, i - 1).sheet != area.sheet) {
            append_entry(out, FORMULA, book_extent(book, area.sheet));
        }
    }
}

static void append_pivots(GString *out, const Source *source, Book *book, Chars old) {
    g_autoptr(GArray) areas = listed_areas(old, book, PIVOT);
    g_autoptr(GArray) pivots = pivots_stale(source, book);
    for (guint i = 0; i < pivots->len; i++) {
        g_array_append_val(areas, g_array_index(pivots, StalePivot, i).area);
    }
    g_autoptr(GHashTable) seen = address_table_new();
    for (guint i = 0; i < areas->len; i++) {
        const Area area = g_array_index(areas, Area, i);
        const uint64_t key = address_key(area_corner(area));
        if (g_hash_table_add(seen, g_memdup2(&key, sizeof key))) {
            append_entry(out, PIVOT, area);
        }
    }
}

void stale_marks_write(const Source *source, PackageEdit *edit, Book *book) {
    XmlTree *tree =
        any_cell_edited(book) ? package_edit_xml(edit, source->workbook->part, NULL) : NULL;
    if (!tree) {
        return;
    }
    const Chars old = find_comment(tree->xml);
    g_autoptr(GString) comment = g_string_new(NULL);
    append_formulas(comment, book);
    append_pivots(comment, source, book, old);
    if (comment->len) {
        g_string_append(g_string_prepend(comment, OPENING), CLOSING);
    }
    if (comment->len != chars_length(old) || memcmp(comment->str, old.begin, comment->len) != 0) {
        xml_replace_ending(tree, chars_length(old), comment->str);
    }
}
