/* How a file's styles show numbers. */
#ifndef CELLSOLVE_XLSX_READ_STYLES_READ_H
#define CELLSOLVE_XLSX_READ_STYLES_READ_H

#include "xlsx/read/source.h"

typedef enum FormatKind {
    FORMAT_DATE = 1 << 0, /* or a time */
    FORMAT_PERCENT = 1 << 1,
    FORMAT_TEXT = 1 << 2, /* what is typed stays text */
} FormatKind;

/* The FormatKind bits of a code such as "0.0%"; NULL is the general format. */
uint8_t format_kinds(const char *code);
bool styles_read(Source *source, Book *book, GError **error);
/* NULL for the general format, for no source, and for a style that it lacks. */
const char *source_style_code(const Source *source, guint style);
/* False for no source, and for a style that it lacks. */
bool source_style_is(const Source *source, guint style, FormatKind kind);

#endif
