/* Lays out a sheet from the top down, in blocks: headings, labelled values, tables and checks. */
#ifndef CELLSOLVE_LAYOUT_PAGE_H
#define CELLSOLVE_LAYOUT_PAGE_H

#include "layout/layout.h"

typedef struct Page {
    Layout *layout;
    int32_t sheet;
    int32_t row, left; /* where the next block starts */
    int32_t right;     /* the first column that no block has reached */
    int32_t span;      /* the columns that prose may take; 1 lets it run on */
    int32_t chart_row; /* where the next chart starts */
    /* The table being built. */
    Area body;          /* its latest columns */
    int32_t header_row; /* edge rows lie between it and the body */
} Page;

/* The room that a table's title, headers and neighbouring columns may take on its sheet. */
enum { PAGE_MARGIN_ROWS = 16, PAGE_MARGIN_COLUMNS = 16 };

/* Adds a sheet with a title and a one-line explanation. Its first table's header is frozen.
 * If `note` is NULL, the next block comes right under the title. */
Page page_open(Layout *layout, const char *name, const char *title, const char *note);
/* Adds the first sheet, whose text keeps to `span` columns so that charts can stand beside it. */
Page page_open_front(Layout *layout, int32_t span, const char *title, const char *note);
/* Goes on at the top, to the right of all that is there. */
void page_beside(Page *page);

/* Starts a block with a heading and a one-line explanation. */
void page_heading(Page *page, const char *title, const char *note);
/* A line of prose: the item's label, or its formula. */
Area page_prose(Page *page, Item item);
/* The overall check: green while the formula's text starts with "OK", amber with "NO", else red. */
void page_banner(Page *page, const char *formula);
/* A label with a cell beside it, which is returned, and then the item's remark. */
Area page_pair(Page *page, Item item);
/* Likewise, for a number that the reader may change. */
Area page_input(Page *page, Item item, double number);

/* Starts a table, and returns its column of row labels, which the item describes. */
Area page_table(Page *page, Item labels, size_t rows, size_t edge_rows);
/* Starts a table whose rows are labelled with `prefix` and their number from 1. */
void page_numbered_table(Page *page, const char *prefix, size_t rows, size_t edge_rows);
/* Adds a column to the table, and returns its body. */
Area page_column(Page *page, Item item);
/* Adds several columns, whose header cells the first item describes. */
Area page_columns(Page *page, Item headers, size_t count, Item item);
/* Likewise, headed by `prefix` and their number from 1. */
void page_numbered_columns(Page *page, const char *prefix, size_t count, Item item);
/* The header cells of the latest columns. */
Area page_headers(const Page *page);
/* Fills the edge row number `index` over the latest columns. */
Area page_edge(Page *page, size_t index, Item item);

typedef struct Check {
    const char *label;
    const char *found, *allowed; /* templates; the check holds if the first is no larger */
    Digits digits;
} Check;

/* Adds a table of checks, and binds the symbol `failures` to the number of those that fail. */
void page_checks(Page *page, const Check *checks, size_t count);

/* LibreOffice 7.4 opens an array formula uncalculated, and until something reads it, passes no edit
 * on to the cells that depend on it. This adds a cell that counts the arrays' inputs, a list of
 * templates. Each ordinary formula that reads the arrays adds 0*{symbol}, so that edits reach it
 * that way too. A volatile function would also do, but would recalculate after every edit. */
void page_array_inputs(Page *page, const char *symbol, const char *inputs);

#endif
