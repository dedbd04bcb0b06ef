/* The public calls that read data. */
#include "api/block_values.h"

#include "base/system/limits.h"
#include "base/system/memory.h"
#include "base/system/origin.h"
#include "table/store.h"

#include <math.h>

/* Takes over the table, and gives NULL for NULL. */
static CellsolveData *data_handle(Table *table, const char *path) {
    if (!table) {
        return NULL;
    }
    CellsolveData *data = g_new(CellsolveData, 1);
    *data = (CellsolveData){table, path ? origin_locate(path) : NULL};
    return data;
}

CellsolveData *cellsolve_data_read(const char *path, const CellsolveOptions *options,
                                   CellsolveError **error) {
    const Options *named = named_options(options);
    Table *table = NULL;
    MemoryWatch watch;
    memory_watch_start(&watch);
    if (options_check_text(named, as_gerror(error))) {
        table = options_has(named, "keep") ? table_read_verbatim(path, named, as_gerror(error))
                                           : table_read(path, named, as_gerror(error));
    }
    if (!memory_watch_end(&watch, as_gerror(error))) {
        g_clear_pointer(&table, table_free);
    }
    reword_for_caller(options, NULL, error);
    return data_handle(table, path);
}

static bool check_size(size_t rows, size_t columns, GError **error) {
    if (!rows || !columns) {
        return fail(error, FAILURE_USAGE, "data needs at least one row and one column");
    }
    if (columns > LIMIT_DATA_COLUMNS || rows > LIMIT_DATA_CELLS / columns) {
        return fail(error, FAILURE_LIMIT, "data has at most %d cells and %d columns",
                    LIMIT_DATA_CELLS, LIMIT_DATA_COLUMNS);
    }
    return true;
}

static bool check_numbers(const double *numbers, size_t rows, size_t columns, GError **error) {
    if (!check_size(rows, columns, error)) {
        return false;
    }
    for (size_t i = 0; i < rows * columns; i++) {
        if (!isfinite(numbers[i])) {
            return fail(error, FAILURE_CONTENT, "row %zu, column %zu is NaN or infinite",
                        i / columns + 1, i % columns + 1);
        }
    }
    return true;
}

CellsolveData *cellsolve_data_new(const char *const *names, const double *numbers, size_t rows,
                                  size_t columns, CellsolveError **error) {
    if (!check_numbers(numbers, rows, columns, as_gerror(error))) {
        return NULL;
    }
    Table *table = table_from_numbers(names, numbers, rows, columns);
    if (!table) {
        fail(as_gerror(error), FAILURE_MEMORY, "there isn't memory for %zu rows", rows);
    }
    return data_handle(table, NULL);
}

static bool check_names(const char *const *names, size_t columns, GError **error) {
    for (size_t i = 0; names && i < columns; i++) {
        if (!names[i] || !g_utf8_validate(names[i], -1, NULL)) {
            return fail(error, FAILURE_USAGE, "the name of column %zu must be UTF-8 text", i + 1);
        }
    }
    return true;
}

static void store_cells(Table *table, const BlockValues *values) {
    Document *unstyled = document_new();
    Arena arena = {0};
    for (size_t row = 0, index = 0; row < table->rows; row++) {
        table->lines[row] = (uint32_t)row + 1;
        for (size_t i = 0; i < table->column_count; i++, index++) {
            DataColumn *column = &table->columns[i];
            const Value value = block_value(values, index);
            if (value.kind == VALUE_BLANK) {
                column->numbers[row] = NAN;
                column->texts[row] = NULL;
            } else {
                column_store_cell(unstyled, (Cell){.value = value}, column, row, &arena);
            }
            const CellsolveCellKind kind = block_kind(values->block, index);
            column->dated |= kind == CELLSOLVE_CELL_DATE || kind == CELLSOLVE_CELL_DATE_TIME;
        }
    }
    g_array_append_val(table->arenas, arena);
    document_free(unstyled);
}

static Table *table_from_block(const char *const *names, const CellsolveBlock *block, bool verbatim,
                               GError **error) {
    const size_t cells = block->rows * block->columns;
    const size_t each = 2 * sizeof(double) + 1 + (verbatim ? sizeof(Value) : 0);
    g_auto(BlockValues) values = {0};
    if (!check_size(block->rows, block->columns, error) ||
        !check_names(names, block->columns, error) ||
        !block_values_read(&values, block, false, error) ||
        !memory_check(cells * each + 2 * values.arena.held, "the data", error)) {
        return NULL;
    }
    Table *table = table_new("the data", block->rows, block->columns, cells, error);
    if (!table) {
        return NULL;
    }
    table->has_header = names != NULL;
    table->from_sheet = true;
    for (size_t i = 0; i < block->columns; i++) {
        table_set_name(table, i, names ? names[i] : "");
    }
    if (verbatim) {
        table_keep_verbatim(table);
    }
    store_cells(table, &values);
    table_classify(table);
    return table;
}

CellsolveData *cellsolve_data_from_block(const char *const *names, const CellsolveBlock *block,
                                         const CellsolveOptions *options, CellsolveError **error) {
    const bool verbatim = options_has(named_options(options), "keep");
    return data_handle(table_from_block(names, block, verbatim, as_gerror(error)), NULL);
}

void cellsolve_data_free(CellsolveData *data) {
    if (data) {
        table_free(data->table);
        g_free(data->origin);
        g_free(data);
    }
}
