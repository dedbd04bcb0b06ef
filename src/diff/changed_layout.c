/* Words the rows, columns and sheets that came, went or moved, and the workbook's settings. */
#include "base/system/limits.h"
#include "base/text/region.h"
#include "diff/cell_text.h"
#include "diff/differences.h"
#include "sheet/store.h"

enum { MOST_SHOWN_CELLS = 8 };

static void append_lines(GString *out, LineKind kind, LineGap gap) {
    char first[ADDRESS_TEXT_SIZE];
    char last[ADDRESS_TEXT_SIZE];
    (kind == LINE_ROW ? row_format : column_format)(gap.first, first);
    (kind == LINE_ROW ? row_format : column_format)(gap.first + gap.count - 1, last);
    g_string_append_printf(out, "%s:%s", first, last);
}

/* Appends what was typed in the first cells of an area, and returns whether there is anything. */
static bool append_entries(GString *out, const Document *document, Area area) {
    int shown = 0;
    for (Cursor cursor = cursor_at(document_book(document), area);
         shown <= MOST_SHOWN_CELLS && cursor_next(&cursor);) {
        g_autofree char *entry = cell_entry_text(document, cursor.at);
        if (entry) {
            g_string_append_printf(out, "%s%s", shown ? ", " : ": ",
                                   shown < MOST_SHOWN_CELLS ? entry : "...");
            shown++;
        }
    }
    return shown > 0;
}

static void add_gap(Differences *differences, const SheetPair *pair, LineKind kind, Version version,
                    LineGap gap) {
    const DifferenceKind listed = kind == LINE_ROW ? DIFFERENCE_ROWS : DIFFERENCE_COLUMNS;
    if (!differences_want(differences, listed)) {
        return;
    }
    const Document *document = differences->pairing->documents[version];
    g_autoptr(GString) place = g_string_new(NULL);
    sheet_prefix_append(place, book_sheet_name(document_book(document), pair->sheet[version]));
    append_lines(place, kind, gap);
    const char *change = version == NEWER ? "inserted" : "deleted";
    g_autoptr(GString) entries = g_string_new(NULL);
    for (int32_t line = gap.first; line < gap.first + gap.count; line++) {
        const Area row = {pair->sheet[version], line, 0, line, LIMIT_COLUMNS - 1};
        const Area column = {pair->sheet[version], 0, line, LIMIT_ROWS - 1, line};
        if (append_entries(entries, document, kind == LINE_ROW ? row : column)) {
            break;
        }
    }
    json_t *entry = differences_add(
        differences, listed, place->str, "%d %s%s%s %s%s%s", gap.count,
        entries->len ? "" : "empty ", kind == LINE_ROW ? "row" : "column", gap.count > 1 ? "s" : "",
        change, gap.count > 1 && entries->len ? ", the first" : "", entries->str);
    json_object_update_new(entry, json_pack("{ss si}", "change", change, "count", gap.count));
}

static void add_gaps(Differences *differences, const SheetPair *pair) {
    for (LineKind kind = LINE_ROW; kind < LINE_KINDS; kind++) {
        for (Version version = OLDER; version < VERSIONS; version++) {
            const GArray *gaps = pair->maps[kind].gaps[version];
            for (guint i = 0; i < gaps->len; i++) {
                add_gap(differences, pair, kind, version, g_array_index(gaps, LineGap, i));
            }
        }
    }
}

static void add_lone_sheets(Differences *differences, Version version) {
    const Book *book = differences->pairing->books[version];
    for (int32_t sheet = 0; sheet < book_sheet_count(book); sheet++) {
        if (!differences->pairing->pairs[version][sheet]) {
            const Area extent = book_extent(book, sheet);
            g_autoptr(GString) cells =
                g_string_new(area_is_empty(extent) ? "an empty sheet" : "a sheet with cells in ");
            if (!area_is_empty(extent)) {
                area_append(cells, extent, false);
            }
            differences_add_change(differences, DIFFERENCE_SHEET, book_sheet_name(book, sheet), "",
                                   version == OLDER ? cells->str : NULL,
                                   version == NEWER ? cells->str : NULL);
        }
    }
}

static void add_paired_sheets(Differences *differences) {
    const Pairing *pairing = differences->pairing;
    const SheetPair *before = NULL;
    for (int32_t sheet = 0; sheet < book_sheet_count(pairing->books[NEWER]); sheet++) {
        const SheetPair *pair = pairing->pairs[NEWER][sheet];
        if (!pair) {
            continue;
        }
        const char *was = book_sheet_name(pairing->books[OLDER], pair->sheet[OLDER]);
        const char *name = book_sheet_name(pairing->books[NEWER], sheet);
        if (!g_str_equal(was, name)) {
            differences_add_change(differences, DIFFERENCE_SHEET, name, "renamed:", was, name);
        }
        if (before && before->sheet[OLDER] > pair->sheet[OLDER]) {
            differences_add(differences, DIFFERENCE_SHEET, name, "now comes after %s",
                            book_sheet_name(pairing->books[NEWER], before->sheet[NEWER]));
        }
        add_gaps(differences, pair);
        before = pair;
    }
}

static void compare_setting(Differences *differences, const char *name, const char *older,
                            const char *newer) {
    if (!g_str_equal(older, newer)) {
        differences_add_change(differences, DIFFERENCE_SETTING, name, "", older, newer);
    }
}

static char *describe_iteration(BookSettings settings) {
    return settings.iterate ? g_strdup_printf("%d turns, to within %s", settings.iterate_count,
                                              brief(settings.iterate_change).text)
                            : g_strdup("off");
}

static void add_settings(Differences *differences) {
    const BookSettings older = book_settings(differences->pairing->books[OLDER]);
    const BookSettings newer = book_settings(differences->pairing->books[NEWER]);
    g_autofree char *was = describe_iteration(older);
    g_autofree char *is = describe_iteration(newer);
    compare_setting(differences, "iteration", was, is);
    compare_setting(differences, "dates", older.conventions.date1904 ? "from 1904" : "from 1900",
                    newer.conventions.date1904 ? "from 1904" : "from 1900");
    compare_setting(differences, "locale", region_at(older.conventions.region)->tag,
                    region_at(newer.conventions.region)->tag);
}

void find_changed_layout(Differences *differences) {
    add_lone_sheets(differences, OLDER);
    add_lone_sheets(differences, NEWER);
    add_paired_sheets(differences);
    add_settings(differences);
}
