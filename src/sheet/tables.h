/* The book's tables, and what writing a formula needs to know of them. */
#ifndef CELLSOLVE_SHEET_TABLES_H
#define CELLSOLVE_SHEET_TABLES_H

#include "sheet/names.h"

/* NULL if there is none. A definition lasts as long as the book, but a resize makes a new one. */
const TableDefinition *book_find_table(const Book *book, const char *name);
const TableDefinition *book_table_at(const Book *book, Address at);
/* Without the header and the totals. */
Area table_data_area(const TableDefinition *table);

/* Keeps the formula that a file gives for the new rows of the table's column at `at`, as written
 * for the first row. Call it while loading, or after book_refill_table, which forgets them. */
void book_note_column_formula(Book *book, Address at, const char *text);
/* That text, or NULL. Columns count from the table's first. */
const char *table_column_formula(const TableDefinition *table, int32_t column);
/* Sets a formula, as an array formula if the cell `model` holds one. */
void book_fill_like(Book *book, Address at, FormulaId formula, Address model);

typedef struct TableResize {
    Area data;        /* before, with the formulas beside it */
    int32_t last_row; /* of the data, afterwards */
    bool has_totals;
} TableResize;

/* Records that the table is filled anew: see sheet/table_resize.h. */
void book_refill_table(Book *book, const TableDefinition *table, const TableResize *resize);
bool table_is_refilled(const TableDefinition *table);

/* A TableResize for each table whose size has changed since loading; the caller frees the list. */
GArray *book_table_resizes(const Book *book);

/* Appends a reference in the cell `at` as files spell it: [@Units] is Sales[[#This Row],[Units]].
 * Returns false, having appended nothing, if it means no table or no column. */
bool book_append_table_use(const Book *book, GString *out, const TableUse *use, Address at);
/* Whether the reference, in a cell of the area, means exactly that area. */
bool book_table_use_is(const Book *book, const TableUse *use, Area area);
/* Fails, with the cause alone, unless the reference names a table and columns that exist for every
 * cell of the area. */
bool book_check_table_use(const Book *book, const TableUse *use, Area area, GError **error);

#endif
