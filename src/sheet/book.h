/* A workbook's sheets, cells and formulas. One thread changes or calculates a book at a time. */
#ifndef CELLSOLVE_SHEET_BOOK_H
#define CELLSOLVE_SHEET_BOOK_H

#include "base/system/failure.h"
#include "base/value/walk.h"
#include "formula/formula.h"

/* Made and freed by sheet/recalc/calculate.h. */
typedef struct Book Book;

/* Filled formulas share one id. 0 is no formula. */
typedef uint32_t FormulaId;

typedef struct BookSettings {
    Conventions conventions;
    bool iterate; /* calculate circular references by repeating them */
    int32_t iterate_count;
    double iterate_change;
    uint64_t seed; /* of the random functions */
} BookSettings;

typedef enum CellFlag {
    CELL_CHANGED = 1 << 0, /* its value isn't the one that was loaded */
    CELL_EDITED = 1 << 1,  /* its constant or formula was set since loading */
    CELL_BLOCK = 1 << 2,   /* filled by an array formula or a data table: see book_block */
} CellFlag;

typedef struct Cell {
    Value value;       /* its text lasts until the cell changes */
    FormulaId formula; /* in a block, only the first cell has one */
    uint16_t style;    /* means nothing to the book, but for book_round_style */
    uint8_t flags;     /* CellFlag bits */
} Cell;

typedef enum BlockKind {
    BLOCK_ARRAY, /* an array formula of fixed size */
    BLOCK_SPILL, /* a dynamic array formula, whose area follows its result */
    BLOCK_DATA_TABLE,
} BlockKind;

/* Cells that are calculated together. */
typedef struct Block {
    BlockKind kind;
    Area area;
    FormulaId formula;
    /* The cells that a data table puts its top row's and left column's values in; a row of -1 for
     * the one that a one-variable table lacks, and for both if one was deleted. */
    Address row_input, column_input;
} Block;

BookSettings book_settings(const Book *book);
/* Makes every formula stale. */
void book_configure(Book *book, BookSettings settings);

/* Returns its index. Add a sheet before compiling the formulas that name it. */
int32_t book_add_sheet(Book *book, const char *name);
/* About how many bytes book_copy takes. */
size_t book_copy_size(const Book *book);

int32_t book_sheet_count(const Book *book);
const char *book_sheet_name(const Book *book, int32_t sheet);
/* In any letter case; -1 if there is none. */
int32_t book_find_sheet(const Book *book, const char *name);
/* For SUBTOTAL and AGGREGATE; call it while loading. */
void book_hide_row(Book *book, int32_t sheet, int32_t row, bool by_filter);
/* For "precision as displayed": results in cells of this style are rounded as the format code shows
 * them. Call it while loading. */
void book_round_style(Book *book, uint16_t style, const char *code);
/* Merged cells, which stop a spill; call it while loading. */
void book_merge(Book *book, Area area);

/* A copy of valid UTF-8 that lasts as long as the book. */
const Text *book_text(Book *book, const char *bytes, size_t length);

/* Compiles text, without its "=", for the cell `at`. A formula filled from the cell above or from
 * the last one compiled is recognised without parsing. Text that is at fault still gets an id: such
 * a formula has a `fault`, keeps its text, and is never calculated. */
FormulaId book_compile(Book *book, const char *text, size_t length, Address at);
/* The same within the memory budget; 0 on failure. */
FormulaId book_compile_checked(Book *book, const char *text, size_t length, Address at,
                               GError **error);
const Formula *book_formula(const Book *book, FormulaId formula);
const Vocabulary *book_vocabulary(const Book *book);
/* Appends a formula's text for the cell `at`, without "=": as a file needs it, or as Excel shows
 * it. */
void book_append_formula(const Book *book, GString *out, FormulaId formula, Address at,
                         bool for_file);

/* Puts in a cell as a file has it, with no flags; a formula's value is its stored result. Quickest
 * from the top down. Load a block's cells first, then the block. */
void book_load_cell(Book *book, Address at, Cell cell);
void book_load_block(Book *book, Block block);

typedef struct LoadedCell {
    Cell cell;
    const char *formula_text; /* if not NULL, it is compiled in place of the cell's formula */
    uint32_t formula_length;
    int32_t column;
} LoadedCell;

typedef struct LoadedRow {
    int32_t sheet, row;
    int32_t rows_expected; /* in the sheet, as a hint for the room in its columns */
    const LoadedCell *cells;
    size_t count;
} LoadedRow;

/* As book_compile and book_load_cell for each cell, but quicker. Fails if memory runs out. */
bool book_load_row(Book *book, LoadedRow row, GError **error);

/* Edits. They copy text, keep the style, and make what depends on the cell stale. Setting the first
 * cell of a block removes the block, and setting another cell of a spill blocks it. No cell of
 * a larger fixed block may be set alone: see book_check_editable. */
void book_set_value(Book *book, Address at, Value value);
void book_set_formula(Book *book, Address at, FormulaId formula);
void book_set_block(Book *book, Block block);
void book_set_style(Book *book, Address at, uint16_t style);
bool book_check_editable(const Book *book, Address at, GError **error);

/* These read what is stored and calculate nothing, so several threads may call them at once. */
Cell book_cell(const Book *book, Address at);
Value book_value(const Book *book, Address at);
/* As book_cell for each cell of an area of one row, but quicker. */
void book_row_cells(const Book *book, const Area *area, Cell *cells);
/* Whether some cell of the area has one of these CellFlags. */
bool area_has_flags(const Book *book, Area area, unsigned flags);
/* The first cells from this one down that were edited, or have changed and are a block's or have no
 * formula; empty if there are none. They are alike in their flags, and in their formula or block.
 */
Area book_next_altered(const Book *book, Address from);
/* The block that fills the cell, or NULL. It lasts until the book is next changed or calculated. */
const Block *book_block(const Book *book, Address at);
/* The cell that holds the formula which fills `at`: itself, or the first of its block. */
Address book_formula_anchor(const Book *book, Address at);
/* The cells that are calculated with `at`: itself, or its whole block. */
Area book_formula_area(const Book *book, Address at);
/* From A1 to the last row and column that hold anything; empty for an empty sheet. */
Area book_extent(const Book *book, int32_t sheet);
/* A SpanSource over a book. It covers every cell with a value, a formula, a style or a flag. */
Span book_span(const void *book, Address from);
/* Over the area's values that aren't blank. The book must not change meanwhile. */
Walk book_walk(const Book *book, Area area, Arena *arena);

/* "Plan!B2" or "'My plan'!B2:B9"; the caller frees it. */
char *book_describe(const Book *book, Area area);

#endif
