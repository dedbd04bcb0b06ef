#include "xlsx/parts/table_write.h"

#include "sheet/tables.h"
#include "xlsx/parts/changes.h"
#include "xlsx/parts/table_users.h"

#define CALCULATED_FORMULA "calculatedColumnFormula"
#define TOTALS_FORMULA "totalsRowFormula"

typedef struct TableColumn {
    const Book *book;
    XmlTree *tree;
    Element *element;
    Area data;
} TableColumn;

static Address cell_in(const TableColumn *column, int32_t row) {
    return (Address){column->data.sheet, row, column->data.left};
}

/* A column's name is also in formulas, formats, pivot tables, slicers and queries. */
static bool check_header(const TableColumn *column, Address at, GError **error) {
    const Cell cell = book_cell(column->book, at);
    if (!(cell.flags & CELL_EDITED)) {
        return true;
    }
    const char *name = xml_unescaped(column->tree, element_attribute(column->element, "name"));
    if (!cell_is_computed(cell) && cell.value.kind == VALUE_TEXT &&
        strcmp(cell.value.text->bytes, name) == 0) {
        return true;
    }
    g_autofree char *place = book_describe(column->book, area_of_cell(at));
    return fail(error, FAILURE_CONTENT,
                "%s is the header of a table's column, which can't be renamed here", place);
}

/* Makes the child `name` hold the formula, or removes it if that is NULL. */
static void store_text(const TableColumn *column, const char *name, const char *formula,
                       bool is_array) {
    g_autoptr(GString) xml = g_string_new(NULL);
    if (formula) {
        g_string_printf(xml, "<%s%s>", name, is_array ? " array=\"1\"" : "");
        markup_append_text(xml, chars_of(formula));
        g_string_append_printf(xml, "</%s>", name);
    }
    Element *old = element_child(column->element, name);
    if (old) {
        xml_replace(column->tree, old, xml->str);
    } else if (formula) {
        xml_insert(column->tree, column->element, (const char *const[]){CALCULATED_FORMULA, NULL},
                   xml->str);
    }
}

/* Likewise, with the formula of the cell `at`. */
static void store_formula(const TableColumn *column, const char *name, const Address *at) {
    g_autoptr(GString) text = g_string_new(NULL);
    const Cell cell = at ? book_cell(column->book, *at) : (Cell){0};
    if (at) {
        book_append_formula(column->book, text, cell.formula, *at, true);
    }
    store_text(column, name, at ? text->str : NULL, cell.flags & CELL_BLOCK);
}

/* The formula is what Excel puts in a new row. It stays while the column's cells differ. */
static void follow_data(const TableColumn *column) {
    const Address first = area_corner(column->data);
    const TableDefinition *table = book_table_at(column->book, first);
    const char *noted = table && table_is_refilled(table) && !area_is_empty(column->data)
                            ? table_column_formula(table, first.column - table->area.left)
                            : NULL;
    if (noted) {
        store_text(column, CALCULATED_FORMULA, noted, false);
        return;
    }
    if (!area_has_flags(column->book, column->data, CELL_EDITED)) {
        return;
    }
    const FormulaId formula = book_cell(column->book, first).formula;
    for (int32_t row = first.row + 1; row <= column->data.bottom; row++) {
        if (book_cell(column->book, cell_in(column, row)).formula != formula) {
            return;
        }
    }
    store_formula(column, CALCULATED_FORMULA, formula ? &first : NULL);
}

/* Whether the node is a structured reference to just this column's data. */
static bool means_column(const TableColumn *column, const Node *node) {
    return node->kind == NODE_TABLE && node->table.parts == TABLE_DATA &&
           book_table_use_is(column->book, &node->table, column->data);
}

/* The name of a total that Excel's own list offers, such as SUBTOTAL(109,[Units]); else NULL. */
static const char *listed_total(const TableColumn *column, Cell cell) {
    static const struct {
        double code;
        const char *name;
    } totals[] = {{101, "average"}, {102, "countNums"}, {103, "count"}, {104, "max"},
                  {105, "min"},     {107, "stdDev"},    {109, "sum"},   {110, "var"}};
    const Node *call = book_formula(column->book, cell.formula)->root;
    if ((cell.flags & CELL_BLOCK) || !call || call->kind != NODE_CALL || call->count != 2 ||
        strcmp(call->function->name, "SUBTOTAL") != 0 || !means_column(column, call->children[1])) {
        return NULL;
    }
    const Node *code = call->children[0];
    for (size_t i = 0; code->kind == NODE_CONSTANT && i < G_N_ELEMENTS(totals); i++) {
        if (value_identical(code->constant, value_number(totals[i].code))) {
            return totals[i].name;
        }
    }
    return NULL;
}

static void follow_total(const TableColumn *column, Address at) {
    const Cell cell = book_cell(column->book, at);
    if (!(cell.flags & CELL_EDITED)) {
        return;
    }
    const bool is_label = !cell_is_computed(cell) && cell.value.kind == VALUE_TEXT;
    const char *listed = cell.formula ? listed_total(column, cell) : NULL;
    const bool is_custom = cell.formula && !listed;
    xml_set_attribute(column->tree, column->element, "totalsRowLabel",
                      is_label ? cell.value.text->bytes : NULL);
    xml_set_attribute(column->tree, column->element, "totalsRowFunction",
                      is_custom ? "custom" : listed);
    store_formula(column, TOTALS_FORMULA, is_custom ? &at : NULL);
}

/* Its new rows are all shown, so the filter keeps its buttons and loses its conditions. */
static void follow_refill(const TableDefinition *table, XmlTree *tree, const Book *book) {
    tables_move_refs(tree, tree->root, book, table->area.sheet);
    if (element_attribute(tree->root, "insertRow")) {
        xml_set_attribute(tree, tree->root, "insertRow", NULL);
    }
    FOR_EACH_CHILD(column, element_child(tree->root, "autoFilter"), "filterColumn") {
        for (Element *condition = column->first; condition; condition = condition->next) {
            xml_replace(tree, condition, "");
        }
    }
}

static bool follow_table(const TableDefinition *table, XmlTree *tree, const Book *book,
                         GError **error) {
    TableColumn column = {book, tree,
                          element_child(element_child(tree->root, "tableColumns"), "tableColumn"),
                          table_data_area(table)};
    for (int32_t i = table->area.left; i <= table->area.right; i++) {
        column.data.left = column.data.right = i;
        if (table->has_header && !check_header(&column, cell_in(&column, table->area.top), error)) {
            return false;
        }
        follow_data(&column);
        if (table->has_totals) {
            follow_total(&column, cell_in(&column, table->area.bottom));
        }
        column.element = element_next(column.element);
    }
    return true;
}

bool tables_follow_edits(const SheetSource *sheet, PackageEdit *edit, const Book *book,
                         GError **error) {
    for (guint i = 0; i < sheet->tables->len; i++) {
        const TablePlace *place = &g_array_index(sheet->tables, TablePlace, i);
        const TableDefinition *now = book_table_at(book, area_corner(place->area));
        const TableDefinition loaded = {NULL, place->area, place->has_header, place->has_totals,
                                        NULL};
        const bool refilled = now && table_is_refilled(now);
        if (!refilled && !area_has_flags(book, place->area, CELL_EDITED)) {
            continue;
        }
        XmlTree *tree = package_edit_xml(edit, place->part->name, error);
        if (!tree || !follow_table(refilled ? now : &loaded, tree, book, error)) {
            return false;
        }
        if (refilled) {
            follow_refill(now, tree, book);
        }
    }
    return true;
}
