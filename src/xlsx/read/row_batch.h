/* What one slice of a sheet, or of the shared strings, says. Parsing it needs no book. */
#ifndef CELLSOLVE_XLSX_READ_ROW_BATCH_H
#define CELLSOLVE_XLSX_READ_ROW_BATCH_H

#include "xlsx/read/source.h"
#include "xlsx/xml/xml_stream.h"

/* A cell's `t` attribute. */
typedef enum StoredType {
    STORED_NUMBER,
    STORED_SHARED_TEXT,
    STORED_TEXT,
    STORED_BOOLEAN,
    STORED_ERROR,
    STORED_DATE,
} StoredType;

/* A stretch of RowBatch.text. */
typedef struct Excerpt {
    uint32_t at, length;
} Excerpt;

typedef struct ParsedCell {
    CellPlace place;
    int32_t row, column;           /* -1 if it has no address */
    int32_t shared;                /* the number of its shared formula */
    int32_t block;                 /* its index in RowBatch.blocks, or -1 */
    int32_t cell_mark, value_mark; /* `cm` and `vm`, or 0 */
    Excerpt formula, value;
    double number; /* what the value reads as, if `is_number` */
    StoredType type;
    uint16_t style;
    bool has_value, is_number;
} ParsedCell;

typedef struct ParsedRow {
    RowPlace place; /* its row is -1 if it has no number */
    bool hidden;
} ParsedRow;

typedef struct RowBatch {
    ParsedCell *cells;
    size_t cell_count, cell_room;
    GString *text;   /* unescaped */
    GArray *strings; /* the Excerpts of shared strings */
    GArray *rows;    /* ParsedRows */
    GArray *blocks;  /* Blocks, without their formulas */
    GArray *merges, *filters, *column_styles;
    Landmarks landmarks;
    KnownTags *known; /* from the earlier slices */
} RowBatch;

RowBatch row_batch_new(void);
void row_batch_clear(RowBatch *batch);
/* Replaces the batch's content. The areas that it gives lie on `sheet`. */
bool row_batch_parse(RowBatch *batch, XmlInput slice, int32_t sheet, GError **error);

static inline Chars row_batch_text(const RowBatch *batch, Excerpt excerpt) {
    const char *begin = batch->text->str + excerpt.at;
    return (Chars){begin, begin + excerpt.length};
}

#endif
