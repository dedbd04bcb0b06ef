/* The public calls on a workbook's sheets and names. */
#include "api/handles.h"

#include "sheet/store.h"
#include "xlsx/read/sheet_name.h"

const char *cellsolve_sheet_name(const CellsolveBook *book, size_t index) {
    const Book *cells = document_book(book->document);
    return index < (size_t)book_sheet_count(cells) ? book_sheet_name(cells, (int32_t)index) : NULL;
}

size_t cellsolve_active_sheet(const CellsolveBook *book) {
    return (size_t)document_active_sheet(book->document);
}

bool cellsolve_add_sheet(CellsolveBook *book, const char *name, CellsolveError **error) {
    if (!sheet_name_check(name, FAILURE_USAGE, as_gerror(error))) {
        return false;
    }
    if (book_find_sheet(document_book(book->document), name) >= 0) {
        return fail(as_gerror(error), FAILURE_USAGE, "there is a sheet \"%s\" already", name);
    }
    book_add_sheet(book_to_change(book), name);
    return true;
}

/* -1 if there is none. */
static int32_t last_value_row(const Column *column) {
    for (int32_t i = column->run_count - 1; i >= 0; i--) {
        const CellRun *run = &column->runs[i];
        for (int32_t k = run->count - 1; k >= 0; k--) {
            if (run->values[k].kind != VALUE_BLANK) {
                return run->top + k;
            }
        }
    }
    return -1;
}

Area book_used_area(const Book *book, int32_t sheet) {
    Area used = {sheet, 0, 0, -1, -1};
    for (int32_t column = 0; book_column(book, sheet, column); column++) {
        const int32_t row = last_value_row(book_column(book, sheet, column));
        if (row >= 0) {
            used.bottom = MAX(used.bottom, row);
            used.right = column;
        }
    }
    return used;
}

bool cellsolve_extent(CellsolveBook *book, const char *sheet, size_t *rows, size_t *columns,
                      CellsolveError **error) {
    const Book *cells = document_book(book->document);
    int32_t index = document_active_sheet(book->document);
    g_autofree char *name = sheet ? g_utf8_make_valid(sheet, -1) : NULL;
    if ((name && !book_choose_sheet(cells, name, &index, as_gerror(error))) ||
        !cellsolve_calculate(book, error)) {
        return false;
    }
    const Area used = book_used_area(cells, index);
    *rows = (size_t)area_rows(used);
    *columns = (size_t)area_columns(used);
    return true;
}

const CellsolveName *cellsolve_names(CellsolveBook *book, size_t *count) {
    const Book *cells = document_book(book->document);
    g_autoptr(GPtrArray) names = book_names(cells);
    book->names = g_renew(CellsolveName, book->names, names->len + 1);
    for (guint i = 0; i < names->len; i++) {
        const Name *name = names->pdata[i];
        const char *sheet = name->scope == WHOLE_BOOK ? NULL : book_sheet_name(cells, name->scope);
        book->names[i] = (CellsolveName){name->name, sheet, name->text, name->hidden};
    }
    *count = names->len;
    return book->names;
}
