/* What a cell holds and what a formula gives. A value owns nothing that it points to. */
#ifndef CELLSOLVE_BASE_VALUE_VALUE_H
#define CELLSOLVE_BASE_VALUE_VALUE_H

#include "base/text/conventions.h"
#include "base/text/number_text.h"
#include "base/value/address.h"
#include "base/value/text.h"

#include <math.h>

typedef enum ValueKind {
    VALUE_BLANK,
    VALUE_NUMBER,
    VALUE_TEXT,
    VALUE_BOOLEAN,
    VALUE_ERROR,
    /* No cell holds these. */
    VALUE_MISSING, /* an argument left empty */
    VALUE_ARRAY,
    VALUE_REFERENCE,
    VALUE_LAMBDA,
    /* An array of references, as OFFSET gives for an array of offsets. No body is given one. */
    VALUE_REFERENCES,
    VALUE_QUERY, /* an array that isn't made yet. Only the evaluator sees one: see sheet/query/. */
} ValueKind;

/* Numbered as ERROR.TYPE numbers them. */
typedef enum ErrorCode {
    ERROR_NULL = 1,
    ERROR_DIV0,
    ERROR_VALUE,
    ERROR_REF,
    ERROR_NAME,
    ERROR_NUM,
    ERROR_NA,
    ERROR_GETTING_DATA,
    ERROR_SPILL,
    ERROR_CONNECT,
    ERROR_BLOCKED,
    ERROR_UNKNOWN,
    ERROR_FIELD,
    ERROR_CALC,
} ErrorCode;

/* A place in the graph (graph/graph.h); 0 for what doesn't depend on a Solver variable. */
typedef uint32_t GraphNode;

typedef struct Array Array;
typedef struct Lambda Lambda;
typedef struct ArrayQuery ArrayQuery;

typedef struct Reference {
    int32_t count;      /* more than one for a union or a 3-D reference */
    bool across_sheets; /* a 3-D reference */
    Area areas[];
} Reference;

typedef struct Value {
    ValueKind kind;
    GraphNode node;
    union {
        double number; /* finite */
        bool boolean;
        ErrorCode error;
        const Text *text;
        const Array *array;
        const Reference *reference;
        const Lambda *lambda;
        const ArrayQuery *query;
    };
} Value;

/* Scalars or lambdas, row by row. An array made from whole columns stores only its first rows: all
 * from row stored_rows - 1 on are alike. So read arrays through array_at, or a Grid. */
struct Array {
    int32_t rows, columns, stored_rows;
    Value cells[];
};

static inline Value value_blank(void) {
    return (Value){.kind = VALUE_BLANK};
}

static inline Value value_missing(void) {
    return (Value){.kind = VALUE_MISSING};
}

static inline Value value_number(double number) {
    return (Value){.kind = VALUE_NUMBER, .number = number};
}

static inline Value value_boolean(bool boolean) {
    Value value = {.kind = VALUE_BOOLEAN};
    value.boolean = boolean;
    return value;
}

static inline Value value_error(ErrorCode error) {
    Value value = {.kind = VALUE_ERROR};
    value.error = error;
    return value;
}

static inline Value value_text(const Text *text) {
    return (Value){.kind = VALUE_TEXT, .text = text};
}

/* #NUM! for NULL, which is what array_new gives past the limit. */
static inline Value value_array(const Array *array) {
    return array ? (Value){.kind = VALUE_ARRAY, .array = array} : value_error(ERROR_NUM);
}

static inline Value value_reference(const Reference *reference) {
    return (Value){.kind = VALUE_REFERENCE, .reference = reference};
}

static inline Value value_with_node(Value value, GraphNode node) {
    value.node = node;
    return value;
}

static inline bool value_is_empty(Value value) {
    return value.kind == VALUE_BLANK || value.kind == VALUE_MISSING;
}

static inline bool value_is_scalar(Value value) {
    return value.kind <= VALUE_MISSING;
}

static inline Value array_at(const Array *array, int32_t row, int32_t column) {
    return array
        ->cells[(size_t)MIN(row, array->stored_rows - 1) * (size_t)array->columns + (size_t)column];
}

static inline size_t array_stored_size(const Array *array) {
    return (size_t)array->stored_rows * (size_t)array->columns;
}

static inline void array_put(Array *array, int32_t row, int32_t column, Value value) {
    array->cells[(size_t)row * (size_t)array->columns + (size_t)column] = value;
}

/* All blank. NULL if it would be empty or past LIMIT_ARRAY_CELLS, or if memory runs short. */
Array *array_new(Arena *arena, int64_t rows, int64_t columns);
/* For the caller to fill in the areas. */
Reference *reference_new(Arena *arena, int32_t count);
Value value_area(Arena *arena, Area area);
/* A copy of the bytes, or #VALUE! past LIMIT_TEXT_LENGTH. */
Value value_string(Arena *arena, const char *bytes, size_t length);

/* A scalar or an array, with all that it points to copied unless that is lasting. */
Value value_copy(Arena *arena, Value value);

/* Whether two scalars are of one kind and exactly alike. */
bool value_identical(Value a, Value b);
/* Orders scalars as Excel's < does: numbers (to 15 digits), text, booleans, then errors. A blank
 * counts as the other side's 0, "" or FALSE. */
int value_compare(Value a, Value b);

static inline int number_compare(double a, double b) {
    if (a != b && fabs(a - b) <= 1e-14 * fabs(a)) {
        a = number_round15(a);
        b = number_round15(b);
    }
    return (a > b) - (a < b);
}

const char *error_name(ErrorCode error);
/* Reads "#N/A" and the like from the start of text; returns the length read, or 0. */
size_t error_parse(const char *text, size_t length, ErrorCode *error);
/* Appends a scalar or an array as a person would type it in a formula, with text in quotes. */
void value_append(GString *out, Value value);

#endif
