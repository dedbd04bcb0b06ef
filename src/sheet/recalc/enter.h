/* Cells named and filled as a person would type them. */
#ifndef CELLSOLVE_SHEET_RECALC_ENTER_H
#define CELLSOLVE_SHEET_RECALC_ENTER_H

#include "base/report/options.h"
#include "sheet/book.h"

/* A miss is a FAILURE_USAGE with a suggestion. */
bool book_choose_sheet(const Book *book, const char *name, int32_t *sheet, GError **error);
/* As book_resolve, for a text that must stand for one rectangle, or for one cell. */
bool book_find_area(Book *book, const char *text, int32_t sheet, Area *area, GError **error);
bool book_find_cell(Book *book, const char *text, int32_t sheet, Address *at, GError **error);

/* What entering a formula that may spill takes besides its cell, in a list that doubles. */
enum { BYTES_PER_SPILL = 200 };

/* What a workbook's file, which the book doesn't know, says of typing into its cells. */
typedef struct EntryRules {
    const void *file; /* NULL if there are no rules */
    bool (*is_text)(const void *file, const Book *book, Address at); /* formatted as text */
    bool (*check_sheet)(const void *file, const Book *book, int32_t sheet, GError **error);
    /* Is told of the cells that a date or a time was typed into, unless it is NULL. */
    void (*show_date)(void *document, Area area, const char *entry, double serial);
    void *document;
} EntryRules;

static inline bool entry_rules_say_text(EntryRules rules, const Book *book, Address at) {
    return rules.file && rules.is_text(rules.file, book, at);
}

/* Fails for a sheet without cells, and for only a part of an array formula or a data table. */
bool book_check_settable(const Book *book, EntryRules rules, Area area, GError **error);

/* A constant that is there already is no edit, and so leaves no stored result out of date. */
void book_set_constant(Book *book, Address at, Value value);
/* Reads TRUE, FALSE or an error; leaves the value alone for any other entry. */
void entry_read_word(const char *entry, Conventions conventions, Value *value);

/* These change all of the area or, on failure, none of it. */
bool book_fill(Book *book, EntryRules rules, Area area, Value value, GError **error);
/* Takes a number, a date, TRUE or FALSE, an error, "=formula", "'text", other text, or "" to clear.
 * Digits without one clear meaning, such as "1/3" or "1,5", are refused. In a cell formatted as
 * text every constant is text. A formula is written for the area's first cell, and filled from
 * there. */
bool book_enter(Book *book, EntryRules rules, Area area, const char *entry, GError **error);

/* Reads a constant as book_enter does, but leaves the value alone for what is just text. */
bool book_read_entry(const Book *book, const char *entry, Value *value, GError **error);

/* Applies the option "seed", then each "set" in order. */
bool book_apply_options(Book *book, EntryRules rules, const Options *options, int32_t sheet,
                        GError **error);

#endif
