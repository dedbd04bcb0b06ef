#include "xlsx/parts/table_users.h"

#include "sheet/table_resize.h"

/* A list such as "A2:A9 C2:C9" after the resizes, for the caller to free; NULL if it stays. */
static char *move_ranges(const GArray *resizes, int32_t sheet, Chars ranges) {
    g_autofree char *text = g_strndup(ranges.begin, chars_length(ranges));
    g_auto(GStrv) words = g_strsplit(text ? text : "", " ", -1);
    bool moved = false;
    for (char **word = words; *word; word++) {
        Area area = {.sheet = sheet};
        if (chars_area(chars_of(*word), &area) && resizes_move_area(resizes, &area)) {
            GString *out = g_string_new(NULL);
            area_append(out, area, false);
            g_free(*word);
            *word = g_string_free(out, false);
            moved = true;
        }
    }
    return moved ? g_strjoinv(" ", words) : NULL;
}

typedef struct TailEdit {
    const Book *book;
    int32_t sheet;
    const GArray *resizes;
    GString *out;
    const char *copied;
    bool in_sparklines;
} TailEdit;

/* Takes over the text, which is NULL for no change. */
static void replace(TailEdit *edit, Chars old, char *text) {
    if (text) {
        chars_append(edit->out, (Chars){edit->copied, old.begin});
        markup_append_text(edit->out, chars_of(text));
        edit->copied = old.end;
        g_free(text);
    }
}

static char *move_escaped_formula(const TailEdit *edit, Chars escaped) {
    static const char *const entities[][2] = {
        {"&lt;", "<"}, {"&gt;", ">"}, {"&quot;", "\""}, {"&apos;", "'"}, {"&amp;", "&"}};
    g_autoptr(GString) text = g_string_new_len(escaped.begin, (gssize)chars_length(escaped));
    if (strstr(text->str, "&#")) {
        return NULL;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(entities); i++) {
        g_string_replace(text, entities[i][0], entities[i][1], 0);
    }
    return resizes_move_formula(edit->resizes, edit->book, edit->sheet, text->str,
                                !edit->in_sparklines);
}

static void move_in_element(TailEdit *edit, Chars tag, Chars content) {
    const Chars ranges = tag_attribute(tag, "sqref");
    if (ranges.begin) {
        replace(edit, ranges, move_ranges(edit->resizes, edit->sheet, ranges));
    } else if (tag_is(tag, "ext") || tag_is(tag, "sparklineGroups")) {
        edit->in_sparklines = !tag_is(tag, "ext");
    } else if (tag_is(tag, "sqref") && !edit->in_sparklines) {
        replace(edit, content, move_ranges(edit->resizes, edit->sheet, content));
    } else if (tag_is(tag, "f") || tag_is(tag, "formula") || tag_is(tag, "formula1") ||
               tag_is(tag, "formula2")) {
        replace(edit, content, move_escaped_formula(edit, content));
    }
}

char *tables_move_sheet_tail(const SheetSource *xml, const Book *book, int32_t sheet) {
    g_autoptr(GArray) resizes = book_table_resizes(book);
    if (!resizes->len || !xml->landmarks.data_end) {
        return NULL;
    }
    const Chars tail = {xml->xml + xml->landmarks.data_end, xml->xml + xml->size};
    g_autoptr(GString) out = g_string_new(NULL);
    TailEdit edit = {book, sheet, resizes, out, tail.begin, false};
    for (const char *at = memchr(tail.begin, '<', chars_length(tail)), *next; at; at = next) {
        next = memchr(at + 1, '<', (size_t)(tail.end - at - 1));
        const Chars tag = next && !strchr("/!?", at[1]) ? tag_starting_at(at, next) : (Chars){0};
        if (tag.end) {
            move_in_element(&edit, tag, (Chars){*tag.end == '/' ? next : tag.end + 1, next});
        }
    }
    if (edit.copied == tail.begin) {
        return NULL;
    }
    chars_append(out, (Chars){edit.copied, tail.end});
    return g_string_free(g_steal_pointer(&out), false);
}

bool tables_show_row(const SheetSource *xml, const Book *book, const RowPlace *row) {
    if (!xml->tables->len ||
        !chars_true(tag_attribute(tag_ending_at(xml->xml + row->tag_end), "hidden"))) {
        return false;
    }
    for (guint i = 0; i < xml->tables->len; i++) {
        const Area old = g_array_index(xml->tables, TablePlace, i).area;
        const TableDefinition *table = book_table_at(book, area_corner(old));
        if (table && table_is_refilled(table) && row->row >= table_data_area(table).top &&
            row->row <= MAX(old.bottom, table->area.bottom)) {
            return true;
        }
    }
    return false;
}

const char *tables_move_link(XmlTree *tree, Element *link, const Book *book) {
    g_autoptr(GArray) resizes = book_table_resizes(book);
    g_autofree char *text = resizes_move_formula(resizes, book, OWN_SHEET, link->text, false);
    if (!text) {
        return link->text;
    }
    g_autoptr(GString) xml = g_string_new("<f");
    chars_append(xml, (Chars){tag_name(link->tag).end, link->tag.end + 1});
    markup_append_text(xml, chars_of(text));
    xml_replace(tree, link, g_string_append(xml, "</f>")->str);
    return arena_string(&tree->arena, text, strlen(text));
}

void tables_move_refs(XmlTree *tree, Element *element, const Book *book, int32_t sheet) {
    const char *ref = element_attribute(element, "ref");
    g_autoptr(GArray) resizes = ref ? book_table_resizes(book) : NULL;
    g_autofree char *moved = ref ? move_ranges(resizes, sheet, chars_of(ref)) : NULL;
    if (moved) {
        xml_set_attribute(tree, element, "ref", moved);
    }
    for (Element *child = element->first; child; child = child->next) {
        tables_move_refs(tree, child, book, sheet);
    }
}

void tables_move_pivot_sources(const Source *source, PackageEdit *edit, const Book *book) {
    g_autoptr(GArray) resizes = book_table_resizes(book);
    for (guint i = 0; resizes->len && i < source->relations->len; i++) {
        const Relationship *relation = source->relations->pdata[i];
        XmlTree *tree = g_str_equal(relation->kind, "pivotCacheDefinition")
                            ? package_edit_xml(edit, relation->part, NULL)
                            : NULL;
        Element *range = element_child(tree ? element_child(tree->root, "cacheSource") : NULL,
                                       "worksheetSource");
        const char *sheet = element_attribute(range, "sheet");
        if (sheet && !element_attribute(range, "id")) { /* else it lies in another workbook */
            tables_move_refs(tree, range, book, book_find_sheet(book, xml_unescaped(tree, sheet)));
        }
    }
}
