/* Tables, and the cells that a structured reference means. */
#include "sheet/tables.h"

#include "formula/print.h"
#include "sheet/store.h"

#include <string.h>

typedef struct StoredTable {
    TableDefinition definition; /* first, so that a pointer to one is a pointer to the other */
    const char *const *keys;    /* the columns' names, case-folded */
    const char **formulas;      /* for each column, or NULL */
    Area first_data; /* its rows as it was defined, and the columns that resize with it */
    bool is_refilled;
} StoredTable;

static char *keep_folded(Book *book, const char *text) {
    g_autofree char *folded = g_utf8_casefold(text, -1);
    return arena_string(book->arena, folded, strlen(folded));
}

void book_define_table(Book *book, const TableDefinition *table) {
    const char **columns = ARENA_NEW(book->arena, const char *, area_columns(table->area));
    const char **keys = ARENA_NEW(book->arena, const char *, area_columns(table->area));
    const char **formulas = ARENA_NEW(book->arena, const char *, area_columns(table->area));
    for (int32_t i = 0; i < area_columns(table->area); i++) {
        formulas[i] = NULL;
        columns[i] = arena_string(book->arena, table->columns[i], strlen(table->columns[i]));
        keys[i] = keep_folded(book, table->columns[i]);
    }
    StoredTable *stored = ARENA_NEW(book->arena, StoredTable, 1);
    *stored = (StoredTable){*table, keys, formulas, table_data_area(table), false};
    stored->definition.name = arena_string(book->arena, table->name, strlen(table->name));
    stored->definition.columns = columns;
    g_hash_table_insert(book->tables, keep_folded(book, table->name), stored);
    book->observer->names_changed(book);
}

static gboolean overlaps(gpointer name G_GNUC_UNUSED, gpointer table, gpointer area) {
    return !area_is_empty(area_overlap(((TableDefinition *)table)->area, *(Area *)area));
}

bool book_touches_table(const Book *book, Area area) {
    return g_hash_table_find(book->tables, overlaps, &area) != NULL;
}

const TableDefinition *book_find_table(const Book *book, const char *name) {
    g_autofree char *key = g_utf8_casefold(name, -1);
    return g_hash_table_lookup(book->tables, key);
}

const TableDefinition *book_table_at(const Book *book, Address at) {
    Area own = area_of_cell(at);
    return g_hash_table_find(book->tables, overlaps, &own);
}

Area table_data_area(const TableDefinition *table) {
    Area data = table->area;
    data.top += table->has_header;
    data.bottom -= table->has_totals;
    return data;
}

void book_note_column_formula(Book *book, Address at, const char *text) {
    const StoredTable *stored = (const StoredTable *)book_table_at(book, at);
    if (stored) {
        stored->formulas[at.column - stored->definition.area.left] =
            *text ? arena_string(book->arena, text, strlen(text)) : NULL;
    }
}

const char *table_column_formula(const TableDefinition *table, int32_t column) {
    return ((const StoredTable *)table)->formulas[column];
}

void book_fill_like(Book *book, Address at, FormulaId formula, Address model) {
    const Block *block = book_block(book, model);
    if (block) {
        book_set_block(book, (Block){block->kind, area_of_cell(at), .formula = formula});
    } else {
        book_set_formula(book, at, formula);
    }
}

void book_refill_table(Book *book, const TableDefinition *table, const TableResize *resize) {
    /* Copies of the book share the old definition. */
    StoredTable *stored = arena_copy(book->arena, table, sizeof *stored);
    stored->definition.area.bottom = resize->last_row + table->has_totals;
    stored->first_data.left = MIN(stored->first_data.left, resize->data.left);
    stored->first_data.right = MAX(stored->first_data.right, resize->data.right);
    stored->is_refilled = true;
    const size_t size = (size_t)area_columns(table->area) * sizeof *stored->formulas;
    stored->formulas = memset(arena_copy(book->arena, stored->formulas, size), 0, size);
    g_hash_table_insert(book->tables, keep_folded(book, table->name), stored);
    book->observer->names_changed(book);
}

bool table_is_refilled(const TableDefinition *table) {
    return ((const StoredTable *)table)->is_refilled;
}

static void list_resize(gpointer name G_GNUC_UNUSED, gpointer table, gpointer resizes) {
    const StoredTable *stored = table;
    const TableResize resize = {stored->first_data, table_data_area(table).bottom,
                                stored->definition.has_totals};
    g_array_append_vals(resizes, &resize, resize.last_row != resize.data.bottom);
}

GArray *book_table_resizes(const Book *book) {
    GArray *resizes = g_array_new(false, false, sizeof(TableResize));
    g_hash_table_foreach(book->tables, list_resize, resizes);
    return resizes;
}

static int32_t find_column(const TableDefinition *table, const char *name) {
    for (int32_t i = 0; i < area_columns(table->area); i++) {
        if (strcmp(((const StoredTable *)table)->keys[i], name) == 0) {
            return table->area.left + i;
        }
    }
    return -1;
}

static ErrorCode choose_rows(const TableDefinition *table, unsigned parts, int32_t own_row,
                             Area *area) {
    const int32_t data_top = table->area.top + table->has_header;
    const int32_t data_bottom = table->area.bottom - table->has_totals;
    if (parts & TABLE_THIS_ROW) {
        area->top = area->bottom = own_row;
        return own_row >= data_top && own_row <= data_bottom ? 0 : ERROR_VALUE;
    }
    if (!(parts & TABLE_HEADERS)) {
        area->top = parts & TABLE_DATA ? data_top : data_bottom + 1;
    }
    if (!(parts & TABLE_TOTALS)) {
        area->bottom = parts & TABLE_DATA ? data_bottom : data_top - 1;
    }
    return area_is_empty(*area) ? ERROR_REF : 0;
}

static const TableDefinition *find_table(const Book *book, const TableUse *use, Address at) {
    return use->table ? g_hash_table_lookup(book->tables, use->table) : book_table_at(book, at);
}

static bool has_columns(const TableDefinition *table, const TableUse *use) {
    return !use->first_column || (find_column(table, use->first_column) >= 0 &&
                                  find_column(table, use->last_column) >= 0);
}

static const char *column_name(const TableDefinition *table, const char *key) {
    return table->columns[find_column(table, key) - table->area.left];
}

bool book_append_table_use(const Book *book, GString *out, const TableUse *use, Address at) {
    const TableDefinition *table = find_table(book, use, at);
    if (!table || !has_columns(table, use)) {
        return false;
    }
    TableUse spelled = {.table = table->name, .parts = use->parts};
    if (use->first_column) {
        spelled.first_column = column_name(table, use->first_column);
        spelled.last_column = column_name(table, use->last_column);
    }
    table_use_print(out, &spelled);
    return true;
}

bool book_check_table_use(const Book *book, const TableUse *use, Area area, GError **error) {
    const TableDefinition *table = find_table(book, use, area_corner(area));
    const Address last = {area.sheet, area.bottom, area.right};
    if (!use->table && (!table || !area_holds(table->area, last))) {
        return fail(error, FAILURE_USAGE, "outside a table, %s needs a table's name before it",
                    use->spelling);
    }
    if (!table) {
        return fail(error, FAILURE_USAGE, "%s names a table that the workbook lacks",
                    use->spelling);
    }
    if (!has_columns(table, use)) {
        return fail(error, FAILURE_USAGE, "%s names a column that the table %s lacks",
                    use->spelling, table->name);
    }
    const bool gap = use->parts == (TABLE_HEADERS | TABLE_TOTALS);
    return (!gap && (use->parts == TABLE_THIS_ROW || !(use->parts & TABLE_THIS_ROW))) ||
           fail(error, FAILURE_USAGE, "%s joins parts of a table that don't go together",
                use->spelling);
}

ErrorCode book_table_area(const Book *book, const TableUse *use, Address at, Area *area) {
    const TableDefinition *table = find_table(book, use, at);
    if (!table) {
        return ERROR_NAME;
    }
    *area = table->area;
    if (use->first_column) {
        const int32_t first = find_column(table, use->first_column);
        const int32_t last = find_column(table, use->last_column);
        if (first < 0 || last < 0) {
            return ERROR_REF;
        }
        area->left = MIN(first, last);
        area->right = MAX(first, last);
    }
    return choose_rows(table, use->parts, at.row, area);
}

bool book_table_use_is(const Book *book, const TableUse *use, Area area) {
    Area meant;
    return !book_table_area(book, use, area_corner(area), &meant) &&
           memcmp(&meant, &area, sizeof area) == 0;
}
