/* A workbook together with the .xlsx file that it came from, or with the look of a new one. */
#ifndef CELLSOLVE_XLSX_DOCUMENT_H
#define CELLSOLVE_XLSX_DOCUMENT_H

#include "sheet/dependencies/outdated.h"
#include "sheet/recalc/enter.h"
#include "xlsx/appearance/appearance.h"

typedef struct Document Document;

/* A workbook without sheets: add them with book_add_sheet. */
Document *document_new(void);
/* Formulas hold their stored results until the book is calculated. NULL on failure, with a message
 * that starts with the path. The file is not kept open. An .xls, .xlsb or .ods file is
 * converted by LibreOffice, and saves as .xlsx. */
Document *document_open(const char *path, GError **error);
/* Takes a reference to the bytes. `name` stands for the path in messages. */
Document *document_open_bytes(GBytes *bytes, const char *name, GError **error);
void document_free(Document *document);

/* The document owns both. Sheets and names added to the book are saved with it. */
Book *document_book(const Document *document);
Appearance *document_appearance(const Document *document);

/* The sheet that is in front when the workbook is opened. */
int32_t document_active_sheet(const Document *document);
/* What the file's name must end in for Excel to open it: ".xlsx", or ".xlsm" with macros. */
const char *document_extension(const Document *document);
/* Its own or, if the file lacks the cell, its row's or its column's. */
uint16_t document_cell_style(const Document *document, Address at);
/* NULL for one of the file's own. */
const Style *document_added_style(const Document *document, uint16_t style);
/* Whether a Cell.style has no number format, shows numbers as dates or times, or as percentages. */
bool document_style_is_general(const Document *document, uint16_t style);
bool document_style_is_date(const Document *document, uint16_t style);
bool document_style_is_percent(const Document *document, uint16_t style);
/* Its number format; NULL for General. Of a built-in format it gives one of the same kind. */
const char *document_style_code(const Document *document, uint16_t style);

/* For the document's book and its copies, as long as the document lasts. */
EntryRules document_entry_rules(const Document *document);
/* What is out of date in the document's calculated book, pivot tables too; the caller frees it. */
Outdated *document_outdated(const Document *document);
/* Adds the pivot tables that are stale in `book`, which is the document's or a copy of it. One
 * thread at a time may call it. */
void document_add_stale_pivots(const Document *document, Book *book, Outdated *outdated);
/* The file that it was opened from, as origin_locate gives it, or NULL. */
const char *document_origin(const Document *document);
/* The file as it was read, or last saved over its origin; NULL for a new workbook. The document
 * owns it. */
GBytes *document_stored_bytes(const Document *document);

/* These store the values that the cells hold, so calculate first. Of an opened file only what
 * changed is rewritten. A document can be edited and saved any number of times. */
GBytes *document_save_bytes(const Document *document, GError **error);
/* Fails if Excel wouldn't open the workbook under this name, or if that is the file it was opened
 * from and something else has changed it since. A NULL document stands for a new one. */
bool document_check_save(const Document *document, const char *path, GError **error);
/* Makes that check too. A failure leaves an existing file whole. */
bool document_save(Document *document, const char *path, GError **error);

#endif
