/* What a function may ask of the workbook, through which functions/ knows sheet/. */
#ifndef CELLSOLVE_BASE_VALUE_HOST_H
#define CELLSOLVE_BASE_VALUE_HOST_H

#include "base/value/function.h"
#include "base/value/walk.h"

typedef struct Graph Graph;
typedef struct Host Host;
typedef struct CellFormat CellFormat;
typedef struct PivotTable PivotTable;

/* Something worked out from a range and kept for later formulas, such as a look-up index. */
typedef struct MemoKind {
    size_t size;
    void (*clear)(void *memo); /* frees what the memo owns; may be NULL */
} MemoKind;

typedef enum CellTrait {
    TRAIT_FORMULA = 1 << 0,
    TRAIT_SUBTOTAL = 1 << 1, /* its formula calls a FUNCTION_SUBTOTAL function */
    TRAIT_HIDDEN_ROW = 1 << 2,
    TRAIT_FILTERED_ROW = 1 << 3, /* hidden by a filter */
} CellTrait;

/* A cell that isn't calculated yet reads as blank and sets `waiting`. The formula's result is then
 * thrown away and it is tried again later, so a function need only keep such reads out of memos.
 * Arguments are calculated before the call, but for PARAMETER_PLACE and FUNCTION_READS_LAZILY. No
 * cell changes or moves while a formula is being evaluated. */
typedef struct HostMethods {
    Value (*value)(Host *host, Address at);
    /* Whether the whole area is calculated. Only then may its spans be read. */
    bool (*ready)(Host *host, Area area);
    /* The same, but it waits only if that makes no cycle: it may give false and not set `waiting`.
     */
    bool (*ready_if_acyclic)(Host *host, Area area);
    SpanSource span; /* its source is the host */
    /* Cuts off the rows below and the columns to the right of all stored cells; may be empty. */
    Area (*clip)(const Host *host, Area area);
    /* The node of some calculated cell in the area that depends on a Solver variable, or 0. */
    GraphNode (*tracked)(const Host *host, Area area);
    /* The memo of this kind and variant for the area, all zeros at first and again once a cell in
     * the area's columns has been changed. The workbook owns it. Rows only tell memos apart, so a
     * range that grows downwards can be filed under its first row. It may point to cells' texts. */
    void *(*memo)(Host *host, const MemoKind *kind, int variant, Area area);
    /* Likewise, of one kind, for a large array that may be used again; NULL for other arrays. */
    void *(*array_memo)(Host *host, const MemoKind *kind, const Array *array);
    /* Leaves the formula uncalculated, because it "asks for" what the workbook's cells can't tell.
     */
    Value (*decline)(Host *host, const char *wanted);
    /* Gives the guess, but declines if the formula's stored result has shown it to be wrong. */
    Value (*guess)(Host *host, Value guess, const char *wanted);
    /* These read what the workbook's file says; the path is "" if there is no file. */
    void (*format)(const Host *host, Address at, CellFormat *format);
    const PivotTable *(*pivot)(const Host *host, Area area); /* one that the area meets, or NULL */
    const char *(*path)(const Host *host);

    unsigned (*traits)(const Host *host, Address at); /* CellTrait bits */
    /* As Excel shows it, with "="; NULL if the cell has no formula. */
    const Text *(*formula_text)(Host *host, Address at);
    /* What the cell would hold if it were filled down by some rows, as DSUM tests each record. */
    Value (*filled_down)(Host *host, Address at, int32_t rows);
    /* The reference that a text such as "Data!B2:B9", "R[1]C" or a name stands for, or #REF!. */
    Value (*resolve)(Host *host, const Text *text, bool r1c1);
    /* The reference to what the cell's formula spills into, or #REF!. */
    Value (*spill)(Host *host, Address anchor);
    int32_t (*sheet_count)(const Host *host);
    /* A sheet below 0 is what the file has cached of one in another workbook. */
    const char *(*sheet_name)(const Host *host, int32_t sheet);
    /* From 0 up to 1. It follows from the seed, the trial, the cell and the call's place there. */
    Value (*random)(Host *host);

    /* Evaluates a PARAMETER_LAZY argument, as a PARAMETER_RANGE one would be. */
    Value (*evaluate)(const Call *call, int32_t index);
    /* Calls a lambda; #VALUE! if it is none or takes another number of arguments. */
    Value (*apply)(Host *host, Value lambda, const Value *arguments, int32_t count);
} HostMethods;

struct Host {
    const HostMethods *methods;
    Arena *arena; /* for results and scratch space; emptied after each cell */
    Graph *graph; /* NULL unless a model is being read */
    Area caller;  /* the formula's cell, or all the cells of an array formula */
    double now;   /* local time as a serial number in the workbook's date system */
    Conventions conventions;
    bool waiting;
    bool intersected;       /* a result depended on the caller's row or column */
    bool lambdas_in_arrays; /* so arrays must be searched for them: see value_without_lambdas */
};

struct Call {
    const Function *function;
    const Value *arguments;
    int32_t count;
    /* Set in an array formula and inside a PARAMETER_ARRAY argument. Otherwise a range given for a
     * scalar stands for its cell in the formula's row or column. */
    bool array_mode;
    Host *host;
    const void *site; /* the evaluator's own */
    /* NULL unless the function is called for each element of an array. Then it points to a block,
     * at first NULL, that those calls may share and that is freed with g_free after the last. */
    void **shared;
};

#endif
