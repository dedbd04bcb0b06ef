/* A workbook's table filled from a file, by the headings of its columns. */
#include "jobs/load.h"

#include "base/text/suggest.h"
#include "sheet/dependencies/precedents.h"
#include "sheet/table_resize.h"
#include "table/header.h"

#include <string.h>

enum { SEARCHED_LINES = 30 };
static const size_t NO_SOURCE = SIZE_MAX;

/* One of the table's columns. */
typedef struct LoadedColumn {
    const char *name;
    Area cells;
    /* Of a calculated column: its formula, and a cell that has it. Else the formula is 0. */
    Block rule;
    bool is_array;
    bool keeps_first; /* it reads the row above, so its first row has an opening amount */
    size_t source;    /* the file's column, or NO_SOURCE */
} LoadedColumn;

typedef struct TableLoad {
    const Load *load;
    const TableDefinition *table;
    LoadedColumn *columns;
    size_t count, calculated;
} TableLoad;

static Address row_of(Area column, int32_t row) {
    return (Address){column.sheet, row, column.left};
}

/* A cell with the formula that most rows have, or the second of two; else a row of -1. */
static Address usual_formula(const Book *book, Area column) {
    column.top += area_rows(column) == 2;
    Address usual = row_of(column, -1);
    FormulaId leader = 0;
    for (int32_t row = column.top, lead = 0; row <= column.bottom; row++) {
        const FormulaId formula = book_cell(book, row_of(column, row)).formula;
        leader = lead == 0 ? formula : leader;
        lead += formula == leader ? 1 : -1;
    }
    int32_t count = 0;
    for (int32_t row = column.top; leader && row <= column.bottom; row++) {
        if (book_cell(book, row_of(column, row)).formula == leader) {
            usual.row = row;
            count++;
        }
    }
    return 2 * count > area_rows(column) ? usual : row_of(column, -1);
}

/* Returns whether the formula reads anything. */
static bool survey_formula(Book *book, FormulaId formula, Address at, bool *reads_above) {
    g_autoptr(GArray) precedents = g_array_new(false, false, sizeof(Precedent));
    formula_precedents(book, formula, at, 1, precedents);
    for (guint i = 0; i < precedents->len; i++) {
        const Precedent *read = &g_array_index(precedents, Precedent, i);
        *reads_above |=
            read->bottom_moves && read->area.sheet == at.sheet && read->area.bottom < at.row;
    }
    return precedents->len > 0;
}

static void find_formula(const TableLoad *plan, size_t k) {
    Book *book = plan->load->book;
    LoadedColumn *column = &plan->columns[k];
    const char *stored = table_column_formula(plan->table, (int32_t)k);
    /* Without data, or with only an opening row, the formula is in the table's definition alone. */
    if (stored && area_is_cell(column->cells)) {
        const Address first = area_corner(column->cells);
        const FormulaId formula = book_compile(book, stored, strlen(stored), first);
        const Cell cell = book_cell(book, first);
        const bool is_blank = !cell.formula && cell.value.kind == VALUE_BLANK;
        survey_formula(book, formula, first, &column->keeps_first);
        column->keeps_first &= !is_blank;
        if (is_blank || column->keeps_first) {
            column->rule = (Block){BLOCK_ARRAY, column->cells, .formula = formula};
            return;
        }
    }
    const Address at = usual_formula(book, column->cells);
    const FormulaId formula = at.row >= 0 ? book_cell(book, at).formula : 0;
    /* In a short table, a formula such as =12*3 is just an entry. */
    if (formula && (survey_formula(book, formula, at, &column->keeps_first) || stored ||
                    area_rows(column->cells) > 2)) {
        const Block *block = book_block(book, at);
        column->is_array = block != NULL;
        column->rule =
            (Block){block ? block->kind : BLOCK_ARRAY, area_of_cell(at), .formula = formula};
    }
}

static size_t count_headings(const TableLoad *plan, size_t row) {
    const Table *file = plan->load->file;
    size_t count = 0;
    for (size_t i = 0; i < file->column_count; i++) {
        bool found = false;
        for (size_t k = 0; !found && k < plan->count; k++) {
            found = load_is_heading(table_verbatim(file, row, i), plan->columns[k].name);
        }
        count += found;
    }
    return count;
}

/* The line with most of the table's headings. Without one, a first line that holds a number or a
 * date is data, and 0 is returned. */
static size_t find_header_line(const TableLoad *plan, Top top) {
    const Table *file = plan->load->file;
    size_t most = 0;
    size_t line = 0;
    for (size_t row = 0; row < MIN(file->rows, SEARCHED_LINES) && most < plan->count; row++) {
        const size_t count = file->fields[row] ? count_headings(plan, row) : 0;
        if (count > most && (row <= top.row || 2 * count > plan->count - plan->calculated)) {
            most = count;
            line = file->lines[row];
        }
    }
    bool has_quantity = false;
    for (size_t i = 0; i < file->column_count; i++) {
        has_quantity |= table_holds_quantity(file, top.row, i);
    }
    return line || has_quantity ? line : file->lines[top.row];
}

static bool shape_file(const TableLoad *plan, GError **error) {
    const Load *load = plan->load;
    g_autoptr(Options) options = options_without(load->options, (const char *[]){NULL});
    Top top = {0};
    if (!table_find_top(load->file, options, &top, error)) {
        return false;
    }
    if (!options_has(options, "header")) {
        g_autofree char *line = g_strdup_printf("%zu", find_header_line(plan, top));
        options_add(options, "header", line);
    }
    return table_shape(load->file, options, error);
}

static bool refuse_columns(const TableLoad *plan, const char *cause, GError **error) {
    const Table *file = plan->load->file;
    g_autofree char *calculated =
        plan->calculated ? g_strdup_printf(" (%zu calculated)", plan->calculated) : g_strdup("");
    return fail(error, FAILURE_CONTENT, "%s has %zu column%s and the table %s has %zu%s: %s",
                file->source, file->column_count, file->column_count == 1 ? "" : "s",
                plan->table->name, plan->count, calculated, cause);
}

static bool match_by_place(const TableLoad *plan, GError **error) {
    const size_t given = table_columns(plan->load->file);
    for (size_t k = 0, next = 0; k < plan->count; k++) {
        const bool takes = given == plan->count || !plan->columns[k].rule.formula;
        plan->columns[k].source = takes ? next++ : NO_SOURCE;
    }
    return given == plan->count || given == plan->count - plan->calculated ||
           refuse_columns(plan, "there are no headings to match them by", error);
}

static bool match_by_heading(const TableLoad *plan, GError **error) {
    const Table *file = plan->load->file;
    g_autofree const char **unused = g_new0(const char *, file->column_count + 1);
    g_autofree bool *used = g_new0(bool, file->column_count);
    const char *missing = NULL;
    for (size_t k = 0; k < plan->count; k++) {
        LoadedColumn *column = &plan->columns[k];
        g_autofree char *name = g_strstrip(g_strdelimit(g_strdup(column->name), "\t\r\n", ' '));
        if (table_has_column(file, name, &column->source) && !used[column->source]) {
            used[column->source] = true;
        } else if (!column->rule.formula && !missing) {
            missing = column->name;
        }
    }
    for (size_t i = 0, count = 0; i < file->column_count; i++) {
        if (!used[i] && !(file->columns[i].unnamed && table_kind(file, i) == COLUMN_ID)) {
            unused[count++] = table_name(file, i);
        }
    }
    if (!missing && !unused[0]) {
        return true;
    }
    g_autofree char *hint = missing ? suggest_hint(missing, unused) : NULL;
    g_autofree char *cause = missing ? g_strdup_printf("the file lacks \"%s\"%s", missing, hint)
                                     : g_strdup_printf("the table lacks \"%s\"", unused[0]);
    return refuse_columns(plan, cause, error);
}

/* What the column's first filled cell says. */
static EntryHint column_hint(const Load *load, Area cells) {
    int32_t row = cells.top;
    while (row < cells.bottom && book_value(load->book, row_of(cells, row)).kind == VALUE_BLANK) {
        row++;
    }
    return load_hint(load, row_of(cells, row));
}

static bool read_column(const Load *load, const LoadedColumn *column, Value *values,
                        GError **error) {
    ColumnEntries entries =
        entries_survey(load->file, column->source, 0, book_settings(load->book).conventions);
    const EntryHint hint = column_hint(load, column->cells);
    for (size_t row = 0; row < table_rows(load->file); row++) {
        if (!entries_read(&entries, row, hint, &values[row], error)) {
            return false;
        }
    }
    return true;
}

/* An exception to the formula belonged to its old row, and goes with it. */
static void note_calculated(const Load *load, const LoadedColumn *column) {
    size_t exceptions = 0;
    for (int32_t row = column->cells.top + column->keeps_first; row <= column->cells.bottom;
         row++) {
        const Cell cell = book_cell(load->book, row_of(column->cells, row));
        exceptions +=
            cell.formula ? cell.formula != column->rule.formula : cell.value.kind != VALUE_BLANK;
    }
    if (exceptions) {
        report_note(load->notes,
                    "the column \"%s\" of %s now has its formula in every row; %zu had not",
                    column->name, load->target, exceptions);
    }
    if (column->source != NO_SOURCE) {
        report_note(load->notes, "the column \"%s\" of %s is calculated, and not taken from %s",
                    column->name, load->target, load->file->source);
    }
}

/* `resizes` holds the resize that the table has just had. An empty table's one row is blank. */
static void fill_calculated(Book *book, const LoadedColumn *column, const GArray *resizes,
                            bool is_empty) {
    Block rule = column->rule;
    Address at = area_corner(rule.area);
    g_autoptr(GString) text = g_string_new(NULL);
    book_append_formula(book, text, rule.formula, at, true);
    g_autofree char *moved = resizes_move_formula(resizes, book, at.sheet, text->str, true);
    rule.formula = moved ? book_compile(book, moved, strlen(moved), at) : rule.formula;
    const int32_t last_row = g_array_index(resizes, TableResize, 0).last_row;
    if ((column->keeps_first || is_empty) &&
        last_row == column->cells.top) { /* no cell is left to hold it */
        at.row = last_row;
        book_append_formula(book, g_string_truncate(text, 0), rule.formula, at, true);
        book_note_column_formula(book, at, text->str);
        if (!column->keeps_first) {
            book_set_constant(book, at, value_blank());
        }
        return;
    }
    for (at.row = column->cells.top + column->keeps_first; at.row <= last_row; at.row++) {
        rule.area = area_of_cell(at);
        if (book_cell(book, at).formula == rule.formula) {
            continue;
        }
        if (column->is_array) {
            book_set_block(book, rule);
        } else {
            book_set_formula(book, at, rule.formula);
        }
    }
}

/* `values` lie column by column. */
static bool replace_rows(const TableLoad *plan, const Value *values, GError **error) {
    const Load *load = plan->load;
    const size_t rows = table_rows(load->file);
    const Area data = table_data_area(plan->table);
    for (size_t k = 0; k < plan->count; k++) {
        if (plan->columns[k].rule.formula) {
            note_calculated(load, &plan->columns[k]);
        }
    }
    TableResize resize = {0};
    if (!book_resize_table(load->book, plan->table, MAX(rows, 1), &resize, error)) {
        g_prefix_error(
            error, "the table %s has %d row%s and can't take the %zu of %s: ", plan->table->name,
            area_rows(data), area_rows(data) == 1 ? "" : "s", rows, load->file->source);
        return false;
    }
    if (!rows) {
        report_note(load->notes, "%s has only a header, so %s is now empty", load->file->source,
                    load->target);
    }
    if (area_columns(resize.data) > area_columns(data) && resize.last_row != data.bottom) {
        report_note(load->notes, "the formulas beside %s now end in row %d too", load->target,
                    resize.last_row + 1);
    }
    g_autoptr(GArray) resizes = g_array_new(false, false, sizeof(TableResize));
    g_array_append_val(resizes, resize);
    for (size_t k = 0; k < plan->count; k++) {
        const LoadedColumn *column = &plan->columns[k];
        if (column->rule.formula) {
            fill_calculated(load->book, column, resizes, rows == 0);
            continue;
        }
        for (size_t row = 0; row < MAX(rows, 1); row++) {
            const Value value = rows ? values[k * rows + row] : value_blank();
            load_set(load, row_of(column->cells, data.top + (int32_t)row), value,
                     entry_is_date(load->file, row, column->source, value));
        }
    }
    return true;
}

bool load_table(const Load *load, const TableDefinition *table, GError **error) {
    const Area data = table_data_area(table);
    if (area_is_empty(data)) {
        return fail(error, FAILURE_CONTENT, "the table %s has no row for data", table->name);
    }
    g_autofree LoadedColumn *columns = g_new(LoadedColumn, (size_t)area_columns(data));
    TableLoad plan = {load, table, columns, (size_t)area_columns(data), 0};
    for (size_t k = 0; k < plan.count; k++) {
        columns[k] = (LoadedColumn){table->columns[k], data, .source = NO_SOURCE};
        columns[k].cells.left = columns[k].cells.right = data.left + (int32_t)k;
        find_formula(&plan, k);
        plan.calculated += columns[k].rule.formula != 0;
    }
    if (!book_check_settable(load->book, load->rules, data, error) || !shape_file(&plan, error) ||
        !(table_has_header(load->file) ? match_by_heading(&plan, error)
                                       : match_by_place(&plan, error))) {
        return false;
    }
    const size_t rows = table_rows(load->file);
    g_autofree Value *values = g_new(Value, rows * plan.count + 1);
    for (size_t k = 0; k < plan.count; k++) {
        if (!columns[k].rule.formula && !read_column(load, &columns[k], values + k * rows, error)) {
            return false;
        }
    }
    return replace_rows(&plan, values, error);
}
