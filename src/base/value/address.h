/* Where cells are. Sheets, rows and columns count from 0. */
#ifndef CELLSOLVE_BASE_VALUE_ADDRESS_H
#define CELLSOLVE_BASE_VALUE_ADDRESS_H

#include "base/system/limits.h"

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Address {
    int32_t sheet, row, column;
} Address;

/* A rectangle, with its last row and column. */
typedef struct Area {
    int32_t sheet, top, left, bottom, right;
} Area;

enum { ADDRESS_TEXT_SIZE = 16, COLUMN_LETTERS = 26 };

static inline int32_t area_rows(Area area) {
    return area.bottom - area.top + 1;
}

static inline int32_t area_columns(Area area) {
    return area.right - area.left + 1;
}

static inline size_t area_size(Area area) {
    return (size_t)area_rows(area) * (size_t)area_columns(area);
}

/* The cell at this place, counting from 0 row by row. */
static inline Address area_element(Area area, size_t index) {
    const size_t columns = (size_t)area_columns(area);
    return (Address){area.sheet, area.top + (int32_t)(index / columns),
                     area.left + (int32_t)(index % columns)};
}

static inline bool area_is_empty(Area area) {
    return area.bottom < area.top || area.right < area.left;
}

static inline bool area_is_cell(Area area) {
    return area.bottom == area.top && area.right == area.left;
}

static inline Area area_of_cell(Address at) {
    return (Area){at.sheet, at.row, at.column, at.row, at.column};
}

static inline Address area_corner(Area area) {
    return (Address){area.sheet, area.top, area.left};
}

static inline bool area_holds(Area area, Address at) {
    return at.sheet == area.sheet && at.row >= area.top && at.row <= area.bottom &&
           at.column >= area.left && at.column <= area.right;
}

static inline bool address_equal(Address a, Address b) {
    return a.sheet == b.sheet && a.row == b.row && a.column == b.column;
}

/* A number that is different for each cell and sorts in reading order. */
static inline uint64_t address_key(Address at) {
    return (uint64_t)at.sheet << 34 | (uint64_t)at.row << 14 | (uint64_t)at.column;
}

/* Spreads the bits of an address_key, or of any other key, for a hash table. */
static inline guint key_hash(uint64_t key) {
    const uint64_t golden_ratio = 0x9E3779B97F4A7C15U;
    return (guint)(key * golden_ratio >> 32);
}

/* Empty if they don't meet. */
static inline Area area_overlap(Area a, Area b) {
    if (a.sheet != b.sheet) {
        return (Area){a.sheet, 0, 0, -1, -1};
    }
    return (Area){a.sheet, MAX(a.top, b.top), MAX(a.left, b.left), MIN(a.bottom, b.bottom),
                  MIN(a.right, b.right)};
}

/* The smallest area on a's sheet that holds both. */
Area area_span(Area a, Area b);

/* These write "AB", "12" or "AB12" with a closing NUL, and return the length. */
size_t column_format(int32_t column, char text[ADDRESS_TEXT_SIZE]);
size_t row_format(int32_t row, char text[ADDRESS_TEXT_SIZE]);
size_t address_format(Address at, char text[ADDRESS_TEXT_SIZE]);

/* These read "ab", "12" or "ab12" from the start of text, and return the length read: 0 if it is
 * not there or lies outside a sheet. address_parse leaves the sheet alone. */
static inline size_t column_parse(const char *text, size_t length, int32_t *column) {
    int32_t number = 0;
    size_t used = 0;
    for (; used < length && number <= LIMIT_COLUMNS; used++) {
        const unsigned letter = (unsigned)(text[used] | ('a' - 'A')) - 'a';
        if (letter >= COLUMN_LETTERS) {
            break;
        }
        number = number * COLUMN_LETTERS + (int32_t)letter + 1;
    }
    *column = number - 1;
    return number > LIMIT_COLUMNS ? 0 : used;
}

static inline size_t row_parse(const char *text, size_t length, int32_t *row) {
    int32_t number = 0;
    size_t used = 0;
    for (; used < length && number <= LIMIT_ROWS && text[used] >= '0' && text[used] <= '9';
         used++) {
        number = number * 10 + (text[used] - '0');
    }
    *row = number - 1;
    return number < 1 || number > LIMIT_ROWS ? 0 : used;
}

static inline size_t address_parse(const char *text, size_t length, Address *at) {
    const size_t letters = column_parse(text, length, &at->column);
    const size_t digits = letters ? row_parse(text + letters, length - letters, &at->row) : 0;
    return digits ? letters + digits : 0;
}

/* Appends "A1", "A1:B2" or, if absolute, "$A$1:$B$2". */
void area_append(GString *out, Area area, bool absolute);
/* Appends a sheet's name, quoted if a formula needs that, and "!". */
void sheet_prefix_append(GString *out, const char *name);
bool sheet_name_needs_quotes(const char *name);
/* Appends text between quotes, doubling those inside it. */
void quoted_append(GString *out, const char *text, char quote);

#endif
