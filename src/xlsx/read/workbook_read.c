#include "xlsx/read/workbook_read.h"

#include "base/text/number_text.h"
#include "sheet/tables.h"

#include <string.h>

enum { DEFAULT_ITERATIONS = 100, MOST_ITERATIONS = 32767 };
static const double DEFAULT_ITERATION_CHANGE = 0.001;

BookSettings workbook_settings(const Element *workbook) {
    const Element *calculation = element_child(workbook, "calcPr");
    const int32_t count = element_index(calculation, "iterateCount", DEFAULT_ITERATIONS);
    BookSettings settings = {.conventions.date1904 =
                                 element_flag(element_child(workbook, "workbookPr"), "date1904"),
                             .iterate = element_flag(calculation, "iterate"),
                             .iterate_count = MIN(count, MOST_ITERATIONS)};
    const char *change = element_attribute(calculation, "iterateDelta");
    if (!change || !number_parse(change, strlen(change), &settings.iterate_change)) {
        settings.iterate_change = DEFAULT_ITERATION_CHANGE;
    }
    return settings;
}

bool workbook_name(const Element *element, const Source *source, XmlTree *tree, Name *name) {
    *name = (Name){.name = xml_unescaped(tree, element_attribute(element, "name")),
                   .scope = element_index(element, "localSheetId", WHOLE_BOOK),
                   .text = xml_unescaped(tree, element->text + (element->text[0] == '=')),
                   .hidden = element_flag(element, "hidden")};
    return name->name[0] && name->scope < (int32_t)source->sheets->len;
}

static void add_sheet_source(Source *source, const Part *part) {
    const SheetSource sheet = {.part = part,
                               .rows = g_array_new(false, false, sizeof(RowPlace)),
                               .cells = g_array_new(false, false, sizeof(CellPlace)),
                               .column_styles = g_array_new(false, false, sizeof(ColumnStyle)),
                               .filters = g_array_new(false, false, sizeof(Area)),
                               .tables = g_array_new(false, false, sizeof(TablePlace))};
    g_array_append_val(source->sheets, sheet);
}

/* What is needed while the list of sheets is read. */
typedef struct SheetList {
    Source *source;
    Book *book;
    XmlTree *tree;
    GHashTable *relations_by_id;
    GHashTable *parts_taken;
} SheetList;

static bool read_sheet(const SheetList *list, const Element *element, GError **error) {
    const char *name = xml_unescaped(list->tree, element_attribute(element, "name"));
    if (!name[0] || book_find_sheet(list->book, name) >= 0) {
        return fail(error, FAILURE_CONTENT, "the sheet name \"%s\" is empty or used twice", name);
    }
    /* A module of macros is listed as a sheet with an empty id. */
    const char *id = element_attribute(element, "id");
    const Relationship *relation = id ? g_hash_table_lookup(list->relations_by_id, id) : NULL;
    if (!relation && id && id[0]) {
        return fail(error, FAILURE_CONTENT, "the part that holds the sheet %s is missing", name);
    }
    const Part *part = NULL;
    if (relation && strcmp(relation->kind, "worksheet") == 0) {
        part = package_need(list->source->package, relation->part, error);
        if (!part) {
            return false;
        }
        if (!g_hash_table_add(list->parts_taken, (void *)part)) {
            return fail(error, FAILURE_CONTENT, "two sheets share the part %s", part->name);
        }
    }
    book_add_sheet(list->book, name);
    add_sheet_source(list->source, part);
    return true;
}

/* The sheet in front if it is a visible worksheet, else the first that is, else a hidden one. */
static int32_t choose_active_sheet(const Source *source, const Element *workbook) {
    const Element *view = element_child(element_child(workbook, "bookViews"), "workbookView");
    const int32_t in_front = element_index(view, "activeTab", 0);
    int32_t sheet = 0, first_visible = -1, first_hidden = -1;
    FOR_EACH_CHILD(element, element_child(workbook, "sheets"), "sheet") {
        const char *state = element_attribute(element, "state");
        const bool visible = !state || strcmp(state, "visible") == 0;
        int32_t *first = visible ? &first_visible : &first_hidden;
        if (source_sheet(source, sheet)->part && (*first < 0 || (visible && sheet == in_front))) {
            *first = sheet;
        }
        sheet++;
    }
    return first_visible >= 0 ? first_visible : MAX(first_hidden, 0);
}

static bool read_sheets(Source *source, Book *book, XmlTree *tree, GError **error) {
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < source->relations->len; i++) {
        Relationship *relation = source->relations->pdata[i];
        g_hash_table_insert(by_id, relation->id, relation);
    }
    const SheetList list = {source, book, tree, by_id, taken};
    FOR_EACH_CHILD(element, element_child(tree->root, "sheets"), "sheet") {
        if (!read_sheet(&list, element, error)) {
            return false;
        }
    }
    source->active_sheet = choose_active_sheet(source, tree->root);
    return source->sheets->len || fail(error, FAILURE_CONTENT, "the workbook has no sheets");
}

static void note_table(SheetSource *sheet, const Part *part, const Element *root,
                       const TableDefinition *table) {
    if (element_child(element_child(root, "autoFilter"), "filterColumn")) {
        g_array_append_val(sheet->filters, table->area);
    }
    const TablePlace place = {part, table->area, table->has_header, table->has_totals};
    g_array_append_val(sheet->tables, place);
}

static bool read_table(Source *source, Book *book, int32_t sheet, const char *part,
                       GError **error) {
    g_autoptr(XmlTree) tree = xml_tree_read(source->package, part, error);
    if (!tree) {
        return false;
    }
    const Element *root = tree->root;
    const char *name = element_attribute(root, "displayName");
    g_autoptr(GPtrArray) columns = g_ptr_array_new();
    FOR_EACH_CHILD(column, element_child(root, "tableColumns"), "tableColumn") {
        g_ptr_array_add(columns, (void *)xml_unescaped(tree, element_attribute(column, "name")));
    }
    TableDefinition table = {.name =
                                 xml_unescaped(tree, name ? name : element_attribute(root, "name")),
                             .area.sheet = sheet,
                             .has_header = element_index(root, "headerRowCount", 1) > 0,
                             .has_totals = element_index(root, "totalsRowCount", 0) > 0};
    if (!chars_area(chars_of(element_attribute(root, "ref")), &table.area)) {
        return fail(error, FAILURE_CONTENT, "%s: the table has no valid range", part);
    }
    if ((int32_t)columns->len < area_columns(table.area)) {
        return fail(error, FAILURE_CONTENT, "%s: the table doesn't name all its columns", part);
    }
    table.columns = (const char *const *)columns->pdata;
    book_define_table(book, &table);
    Address at = area_corner(table.area);
    FOR_EACH_CHILD(column, element_child(root, "tableColumns"), "tableColumn") {
        const Element *formula = element_child(column, "calculatedColumnFormula");
        book_note_column_formula(book, at, xml_unescaped(tree, formula ? formula->text : NULL));
        at.column++;
    }
    note_table(source_sheet(source, sheet), package_find(source->package, part), root, &table);
    return true;
}

/* `seen` holds the parts that were read, so that none is read twice. */
static bool read_tables(Source *source, Book *book, int32_t sheet, GHashTable *seen,
                        GError **error) {
    g_autoptr(GPtrArray) relations = source_sheet_relations(source, sheet, error);
    for (guint i = 0; relations && i < relations->len; i++) {
        const Relationship *relation = relations->pdata[i];
        const Part *table = package_find(source->package, relation->part);
        if (strcmp(relation->kind, "table") == 0 && table &&
            g_hash_table_add(seen, (void *)table) &&
            !read_table(source, book, sheet, relation->part, error)) {
            return false;
        }
    }
    return relations != NULL;
}

bool workbook_read(Source *source, Book *book, GError **error) {
    g_autoptr(XmlTree) tree = xml_tree_read(source->package, source->workbook->part, error);
    if (!tree || !read_sheets(source, book, tree, error)) {
        return false;
    }
    BookSettings settings = workbook_settings(tree->root);
    settings.seed = book_settings(book).seed;
    book_configure(book, settings);
    const Element *calculation = element_child(tree->root, "calcPr");
    source->precision_as_displayed = element_attribute(calculation, "fullPrecision") &&
                                     !element_flag(calculation, "fullPrecision");
    g_autoptr(GHashTable) tables = g_hash_table_new(NULL, NULL);
    for (int32_t sheet = 0; sheet < book_sheet_count(book); sheet++) {
        if (!read_tables(source, book, sheet, tables, error)) {
            return false;
        }
    }
    FOR_EACH_CHILD(element, element_child(tree->root, "definedNames"), "definedName") {
        Name name;
        if (workbook_name(element, source, tree, &name)) {
            book_define_name(book, name.name, name.scope, name.text, name.hidden);
        }
    }
    return true;
}
