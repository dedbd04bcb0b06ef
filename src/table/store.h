/* How a table lies in memory. A reader fills in every line of its source, titles and all, and
 * table_shape then cuts that down to the data. */
#ifndef CELLSOLVE_TABLE_STORE_H
#define CELLSOLVE_TABLE_STORE_H

#include "table/amount.h"
#include "table/table.h"
#include "xlsx/document.h"

#include <math.h>

typedef struct DataColumn {
    double *numbers;    /* NaN where the cell holds none */
    const Text **texts; /* read only where the number is NaN; NULL for a blank */
    bool *percentages;  /* whether each number was written as one */
    double *answers;    /* if the cells say yes or no: 1, 0, or NaN where missing; else NULL */
    double *amounts;    /* if the cells carry a unit: the numbers without it, or NaN; else NULL */
    char *unit;
    Value *verbatim; /* each cell as it was written; NULL unless that was asked for */
    bool *dates;     /* with those, of a sheet: whether each is a number shown as a date */
    char *name;
    char *doubt;  /* why its numbers can't be trusted, or NULL */
    size_t place; /* among the columns that were read, before any was dropped */
    ColumnKind kind;
    bool unnamed;
    bool dated; /* its numbers are formatted as dates */
} DataColumn;

/* What a text's style says of a first field that the header has no name for. */
typedef enum RowNames {
    ROW_NAMES_UNLIKELY, /* a comma inside a value is the likelier cause */
    ROW_NAMES_POSSIBLE,
    ROW_NAMES_QUOTED,
} RowNames;

typedef enum DecimalMark { DECIMAL_POINT, DECIMAL_COMMA, DECIMAL_UNKNOWN } DecimalMark;

/* What a column's fields say about the decimal mark. */
typedef struct DecimalEvidence {
    size_t point_only, comma_only, words;
    /* The first field with two readings; a line of 0 if there is none. */
    size_t doubtful_line;
    Amount doubtful;
} DecimalEvidence;

struct Table {
    char *source;
    size_t rows, column_count;
    DataColumn *columns;
    uint32_t *lines;  /* for each row, from 1 */
    uint32_t *fields; /* for each row, how many fields it has; 0 if all are blank */
    bool has_header, from_sheet;
    RowNames row_names;
    char delimiter;      /* 0 for a sheet */
    DecimalMark decimal; /* that was given, or that the columns of numbers agree on */
    bool decimal_given;
    Conventions conventions;  /* of the workbook, for its dates */
    Options *recorded;        /* see table_recorded */
    GArray *totals;           /* a sheet's rows of totals, as rising int32_t from 0; or NULL */
    GHashTable *names;        /* from each name to its DataColumn */
    GHashTable *folded_names; /* likewise; to NULL for a name that two columns share */
    GPtrArray *notes;
    GArray *arenas; /* hold the texts */
    void *number_block, *text_block, *percentage_block, *verbatim_block, *date_block;
};

/* With room for the cells, which the caller must fill in for each row whose `fields` it sets.
 * `content` is about how many cells hold something; a table far larger than that is refused. */
Table *table_new(const char *source, size_t rows, size_t columns, size_t content, GError **error);
/* Makes room for DataColumn.verbatim and its dates, all blank. */
void table_keep_verbatim(Table *table);
void table_add_note(Table *table, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Gives the column this name, or one like it that no other column has. */
void table_set_name(Table *table, size_t column, const char *name);

void evidence_weigh(DecimalEvidence *evidence, Amount amount, size_t line);
/* A column's decimal mark. If nothing settles it, *doubt is replaced with the reason. */
DecimalMark evidence_decide(const DecimalEvidence *evidence, const Table *table, char **doubt);
/* Makes it a column of numbers if all its values carry one unit. */
void column_read_unit(const Table *table, DataColumn *column);
/* Makes it one of numbers that are plain or carry this unit. */
void column_set_unit(const Table *table, DataColumn *column, const char *unit);
/* Makes it one of words, whatever they look like. */
void column_keep_words(DataColumn *column);
/* The cell mustn't be blank. */
void column_store_cell(const Document *document, Cell cell, DataColumn *column, size_t row,
                       Arena *arena);

/* A file's content, or that of standard input for "-". */
GBytes *table_read_bytes(const char *path, GError **error);
bool table_bytes_are_workbook(GBytes *content);
/* If it is given, delimited text is kept verbatim only in the columns whose places it lists. */
#define VERBATIM_OPTION "verbatim"
/* Reads that content, as table_read or table_read_verbatim would. */
Table *table_from_bytes(const char *path, GBytes *content, const Options *options, bool verbatim,
                        GError **error);
/* Reads it verbatim, with a row for every line, for table_shape. */
Table *table_parse_lines(const char *path, GBytes *content, const Options *options, GError **error);
/* Finds the header, and drops what isn't data. */
bool table_shape(Table *table, const Options *options, GError **error);
/* Sets each column's kind. */
void table_classify(Table *table);
/* Whether we made the workbook from data, and the options ask for nothing else in it. */
bool workbook_is_recorded(Book *book, const Options *options);
/* Reads such a workbook's data, in its final shape. */
Table *table_from_record(const Document *document, const char *path, bool verbatim, GError **error);
/* Reads a sheet of the workbook in `bytes`, for table_shape unless it is a recorded one. */
Table *table_from_workbook(const char *source, GBytes *bytes, const Options *options, bool verbatim,
                           GError **error);
/* Reads UTF-8 whose lines end with "\n", for table_shape. */
Table *table_from_text(const char *source, const char *text, size_t length, const Options *options,
                       bool verbatim, GError **error);

static inline bool cell_is_number(const DataColumn *column, size_t row) {
    return !isnan(column->numbers[row]);
}

/* NULL for a number or a blank. */
static inline const Text *cell_text(const DataColumn *column, size_t row) {
    return cell_is_number(column, row) ? NULL : column->texts[row];
}

static inline bool cell_is_blank(const DataColumn *column, size_t row) {
    return !cell_is_number(column, row) && !column->texts[row];
}

#endif
