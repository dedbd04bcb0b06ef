/* The option "load": a range or a table filled from a data file. */
#ifndef CELLSOLVE_JOBS_LOAD_H
#define CELLSOLVE_JOBS_LOAD_H

#include "base/report/report.h"
#include "sheet/names.h"
#include "table/entries.h"
#include "xlsx/date_styles.h"

/* Makes all the loads in order or, on failure, none. Remarks go to `notes`. */
bool document_load(Document *document, const Options *options, int32_t sheet, Report *notes,
                   GError **error);
/* The file of the index-th load, which the options own; NULL past the last, or if it has none. */
const char *load_path(const Options *options, size_t index);

/* One load, for load_range.c and load_table.c. */
typedef struct Load {
    Book *book;
    EntryRules rules;
    const char *target; /* as the user wrote it */
    Table *file;        /* with all its lines, as table_parse_lines gives it */
    const Options *options;
    Report *notes;
    DateStyler *styler; /* NULL while the loads are only tried */
} Load;

bool load_range(const Load *load, Area range, GError **error);
bool load_table(const Load *load, const TableDefinition *table, GError **error);

/* A date also gives a cell without a number format one. */
void load_set(const Load *load, Address at, Value value, bool is_date);
/* What a cell's format and present value say of the field that it is to take. */
EntryHint load_hint(const Load *load, Address at);
/* Whether the field is the heading, but for letter case and the like. */
bool load_is_heading(Value field, const char *heading);
/* Whether the row has a word in a column whose last field is a number or a date; if so, gives one
 * such column. */
bool load_heads_quantities(const Table *file, size_t row, size_t *column);

#endif
