/* A data file's fields as what belongs in a workbook's cells: numbers, dates, truths and text. */
#ifndef CELLSOLVE_TABLE_ENTRIES_H
#define CELLSOLVE_TABLE_ENTRIES_H

#include "table/store.h"

/* What the cell that is to take a field says of it. */
typedef enum EntryHint { ENTRY_ANY, ENTRY_NUMBER, ENTRY_TEXT } EntryHint;

/* What all of a column says about each of its fields. */
typedef struct ColumnEntries {
    Table *table;
    size_t column;
    Conventions conventions; /* of the workbook that takes them */
    uint32_t date_regions;   /* a bit for each RegionId that can read all its dates */
    bool has_numbers;
    bool noted_text; /* that a number was replaced by text */
    bool has_codes;  /* digits that a number would spoil, as in 007 */
} ColumnEntries;

/* Rows above `first_row` are left out. */
ColumnEntries entries_survey(Table *table, size_t column, size_t first_row,
                             Conventions conventions);
/* Reads a date such as 1/2/2024, if the column's dates settle the order of day and month. */
bool entries_settle_date(const ColumnEntries *entries, const char *text, double *serial);
/* The table must keep its cells verbatim. It owns a text, which is never a formula. Fails for a
 * field with two meanings. Text where a number stood gives the table a note. */
bool entries_read(ColumnEntries *entries, size_t row, EntryHint hint, Value *value, GError **error);

/* A worksheet's cell as it was, but with a date counted as `conventions` count them. */
Value table_cell_for(const Table *table, size_t row, size_t column, Conventions conventions);

/* Whether the value that entries_read gave for the field is a date or a time. */
bool entry_is_date(const Table *table, size_t row, size_t column, Value value);
/* Whether it is digits that a number would spoil. */
bool entry_is_code(const Text *text);
/* Whether the text would be read as a number or a date. */
bool entry_is_quantity(const char *text);
/* Whether the field is a number or a date. */
bool table_holds_quantity(const Table *table, size_t row, size_t column);

#endif
