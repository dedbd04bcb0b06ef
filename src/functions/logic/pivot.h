/* Where a pivot table shows each of its values, as it was last refreshed. */
#ifndef CELLSOLVE_FUNCTIONS_LOGIC_PIVOT_H
#define CELLSOLVE_FUNCTIONS_LOGIC_PIVOT_H

#include "base/value/host.h"

/* Among the fields of an axis, the place of the data fields' names. */
enum { PIVOT_DATA_FIELDS = -2 };

/* A formula may name it by any of these that isn't blank. */
typedef struct PivotItem {
    Value value;   /* in the source */
    Value caption; /* if it was renamed */
    Value number;  /* of a group: its month, say, or its lower bound */
} PivotItem;

typedef struct PivotItemKey PivotItemKey;
typedef struct PivotLineKey PivotLineKey;

typedef struct PivotField {
    const Text *name, *source_name;
    const PivotItem *items;
    int32_t item_count;
    int32_t filter_item; /* the one item that a page filter shows, or -1 */
    bool has_subtotal;
    const PivotItemKey *keys; /* see pivot_index_field */
    size_t key_count;
} PivotField;

typedef struct PivotDataField {
    const Text *name, *source_name;
} PivotDataField;

typedef enum PivotLineKind {
    PIVOT_LINE_ITEM, /* with an item for each field it holds values; with fewer it is a heading */
    PIVOT_LINE_TOTAL,
    PIVOT_LINE_BLANK,
} PivotLineKind;

/* A row or a column of values. */
typedef struct PivotLine {
    PivotLineKind kind;
    int32_t data_field;
    int32_t depth;        /* 0 for a grand total */
    const int32_t *items; /* for the first `depth` fields of the axis */
} PivotLine;

typedef struct PivotSide {
    const int32_t *fields; /* from the outermost */
    const PivotLine *lines;
    int32_t field_count, line_count;
    const PivotLineKey *keys; /* see pivot_index_side */
    size_t key_count;
} PivotSide;

struct PivotTable {
    Area area; /* with its page filters */
    Address first_value;
    bool is_readable; /* not if it comes from a cube, or the file doesn't list its lines */
    const PivotField *fields;
    const PivotDataField *data_fields;
    int32_t field_count, data_field_count;
    PivotSide rows, columns;
};

/* Each field and side of a readable table needs these, once it is complete. They sort its keys into
 * the arena, so that a formula finds its item and its line without reading them all. */
void pivot_index_field(PivotField *field, Arena *arena);
void pivot_index_side(PivotSide *axis, Arena *arena);

/* The body of GETPIVOTDATA. */
Value pivot_data(const Call *call);

#endif
