/* Making cells show the dates and times that are put in them. */
#ifndef CELLSOLVE_XLSX_DATE_STYLES_H
#define CELLSOLVE_XLSX_DATE_STYLES_H

#include "xlsx/document.h"

typedef enum DateKind {
    DATE_DAY,
    DATE_DAY_AND_TIME,
    DATE_TIME,
    DATE_DURATION,
    DATE_KINDS
} DateKind;

/* Begin with just the document; the rest remembers the last cell of each kind. */
typedef struct DateStyler {
    Document *document;
    struct {
        bool known;
        uint16_t from, to;
        Address widened;
    } last[DATE_KINDS];
} DateStyler;

/* As typing a date does: a cell without a number format gets one and keeps the rest of its style,
 * and its column is widened unless that has a width of its own. Call it after setting the cell. */
void date_styler_apply(DateStyler *styler, Address at, DateKind kind);

/* The document's entry rules, by which a typed date is shown as one. Not for a copy of its book. */
EntryRules document_typing_rules(Document *document);

#endif
