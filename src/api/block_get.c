/* The public calls that read cells with their kinds. */
#include "api/handles.h"

#include "base/system/huge_pages.h"
#include "base/system/memory.h"
#include "base/text/date.h"
#include "base/text/format_code.h"
#include "jobs/ranges.h"
#include "sheet/store.h"

#include <string.h>

enum { FALSE_LEAP_DAY = 60 }; /* 29 February 1900 */

/* What a style shows every number as, whether or not it can. */
static CellsolveCellKind kind_of_style(const Document *document, uint16_t style) {
    if (!document_style_is_date(document, style)) {
        return CELLSOLVE_CELL_NUMBER;
    }
    const char *text = document_style_code(document, style);
    Arena arena = {0};
    FormatCode code = {0};
    bool clock = false;
    bool calendar = false;
    bool elapsed = false;
    if (text && format_code_parse(&arena, text, DEFAULT_CONVENTIONS, &code)) {
        const FormatSection *section = code.sections;
        elapsed = section_has(section, MARK_ELAPSED);
        for (const FormatToken *token = section->first; token < section->end; token++) {
            clock |= token->mark == MARK_DATE && strchr("hns", token->letter);
            calendar |= token->mark == MARK_DATE && !strchr("hnsm", token->letter);
        }
    }
    arena_clear(&arena);
    if (elapsed) {
        return CELLSOLVE_CELL_DURATION;
    }
    if (!clock) {
        return CELLSOLVE_CELL_DATE;
    }
    return calendar ? CELLSOLVE_CELL_DATE_TIME : CELLSOLVE_CELL_TIME;
}

/* A kind that loses nothing of the number, though the format may hide a part of it. */
static CellsolveCellKind kind_of_number(double number, CellsolveCellKind shown,
                                        Conventions conventions) {
    if (!date_in_range(fabs(number), conventions)) {
        return CELLSOLVE_CELL_NUMBER;
    }
    if (shown == CELLSOLVE_CELL_TIME && number >= 0 && number < 1) {
        return shown;
    }
    if (shown == CELLSOLVE_CELL_DURATION ||
        (shown == CELLSOLVE_CELL_TIME && number < FALSE_LEAP_DAY + 1)) {
        return CELLSOLVE_CELL_DURATION;
    }
    const double day = floor(number);
    if (day < 0 || (!conventions.date1904 && (day == 0 || day == FALSE_LEAP_DAY))) {
        return CELLSOLVE_CELL_NUMBER;
    }
    return shown == CELLSOLVE_CELL_DATE && day == number ? shown : CELLSOLVE_CELL_DATE_TIME;
}

typedef struct BlockReader {
    const Document *document;
    Conventions conventions;
    int32_t style; /* the last one met, or -1 */
    CellsolveCellKind shown;
} BlockReader;

static BlockReader reader_of(const Document *document) {
    return (BlockReader){document, book_settings(document_book(document)).conventions, .style = -1};
}

static inline CellsolveCellKind kind_of_cell(BlockReader *reader, Value value, uint16_t style) {
    static const CellsolveCellKind kinds[] = {[VALUE_TEXT] = CELLSOLVE_CELL_TEXT,
                                              [VALUE_BOOLEAN] = CELLSOLVE_CELL_BOOLEAN,
                                              [VALUE_ERROR] = CELLSOLVE_CELL_ERROR};
    if (value.kind != VALUE_NUMBER) {
        return kinds[value.kind];
    }
    if (style != reader->style) {
        reader->style = style;
        reader->shown = kind_of_style(reader->document, style);
    }
    return reader->shown == CELLSOLVE_CELL_NUMBER
               ? CELLSOLVE_CELL_NUMBER
               : kind_of_number(value.number, reader->shown, reader->conventions);
}

bool cellsolve_get_kind(CellsolveBook *book, const char *cell, CellsolveCellKind *kind,
                        CellsolveError **error) {
    Book *cells = document_book(book->document);
    Address at;
    if (!cellsolve_calculate(book, error) ||
        !book_find_cell(cells, cell, document_active_sheet(book->document), &at,
                        as_gerror(error)) ||
        !book_check_current(book, area_of_cell(at), cell, error)) {
        return false;
    }
    BlockReader reader = reader_of(book->document);
    const Cell found = book_cell(cells, at);
    *kind = kind_of_cell(&reader, found.value, found.style);
    return true;
}

/* Whole columns and rows end with the last value in the sheet. */
static Area trim(const Book *book, Area area) {
    const bool columns = area.top == 0 && area.bottom == LIMIT_ROWS - 1;
    const bool rows = area.left == 0 && area.right == LIMIT_COLUMNS - 1;
    if (columns || rows) {
        const Area used = book_used_area(book, area.sheet);
        area.bottom = columns ? used.bottom : area.bottom;
        area.right = rows ? used.right : area.right;
    }
    return area;
}

/* Makes book->block hold so many numbers, and then as many kinds. */
static bool reserve(CellsolveBook *book, size_t count, const char *cells, GError **error) {
    enum { ALWAYS_KEPT = 1 << 16 };
    if (count > LIMIT_ARRAY_CELLS) {
        return fail(error, FAILURE_LIMIT, "%s has more than the %d cells that can be read at once",
                    cells, LIMIT_ARRAY_CELLS);
    }
    const size_t size = (count + 1) * (sizeof(double) + 1);
    if (size <= book->block_size && book->block_size <= MAX(2 * size, ALWAYS_KEPT)) {
        return true;
    }
    g_clear_pointer(&book->block, g_free);
    book->block_size = 0;
    if (!memory_check(size, "the cells", error)) {
        return false;
    }
    book->block = g_malloc(size);
    book->block_size = size;
    pages_expect_filled(book->block, size);
    return true;
}

static const char *text_of(Value value) {
    return value.kind == VALUE_TEXT ? value.text->bytes : error_name(value.error);
}

/* Returns the size of the texts. Cells lie in columns and the block in rows, so it takes a band of
 * rows at a time, which stays in the cache. */
static size_t read_cells(const Document *document, Area area, double *numbers,
                         unsigned char *kinds) {
    enum { BAND_ROWS = 256 };
    const size_t columns = (size_t)area_columns(area);
    BlockReader reader = reader_of(document);
    size_t text_size = 0;
    for (Area band = area; band.top <= area.bottom; band.top += BAND_ROWS) {
        band.bottom = MIN(area.bottom, band.top + BAND_ROWS - 1);
        const size_t first = (size_t)(band.top - area.top) * columns;
        for (size_t i = first; i < first + area_size(band); i++) {
            numbers[i] = NAN;
        }
        memset(kinds + first, CELLSOLVE_CELL_BLANK, area_size(band));
        for (Cursor cursor = cursor_at(document_book(document), band); cursor_next(&cursor);) {
            const Value value = *cursor.slot.value;
            const size_t i = (size_t)(cursor.at.row - area.top) * columns +
                             (size_t)(cursor.at.column - area.left);
            kinds[i] = (unsigned char)kind_of_cell(&reader, value, cursor.slot.note->style);
            if (value.kind == VALUE_NUMBER) {
                numbers[i] = value.number;
            } else if (value.kind == VALUE_BOOLEAN) {
                numbers[i] = value.boolean;
            } else if (value.kind != VALUE_BLANK) {
                text_size += strlen(text_of(value)) + 1;
            }
        }
    }
    return text_size;
}

static void read_texts(const Book *book, Area area, const unsigned char *kinds, char *out) {
    for (Address at = area_corner(area); at.row <= area.bottom; at.row++) {
        for (at.column = area.left; at.column <= area.right; at.column++, kinds++) {
            if (*kinds == CELLSOLVE_CELL_TEXT || *kinds == CELLSOLVE_CELL_ERROR) {
                out = g_stpcpy(out, text_of(book_value(book, at))) + 1;
            }
        }
    }
}

bool cellsolve_get_block(CellsolveBook *book, const char *cells, CellsolveBlock *block,
                         CellsolveError **error) {
    GError **failure = as_gerror(error);
    Book *store = document_book(book->document);
    Area asked;
    if (!cellsolve_calculate(book, error) ||
        !ranges_find_area(store, cells, document_active_sheet(book->document), &asked, failure) ||
        !book_check_current(book, asked, cells, error)) {
        return false;
    }
    const Area area = trim(store, asked);
    if (!reserve(book, area_size(area), cells, failure)) {
        return false;
    }
    double *numbers = book->block;
    unsigned char *kinds = (unsigned char *)(numbers + area_size(area));
    const size_t text_size = read_cells(book->document, area, numbers, kinds);
    if (text_size) {
        if (!memory_check(2 * text_size, "the texts", failure)) {
            return false;
        }
        read_texts(store, area, kinds, g_string_set_size(book->answer, text_size)->str);
    }
    *block = (CellsolveBlock){.rows = (size_t)area_rows(area),
                              .columns = (size_t)area_columns(area),
                              .numbers = numbers,
                              .kinds = kinds,
                              .texts = book->answer->str,
                              .text_size = text_size,
                              .is_cell = area_is_cell(asked)};
    return true;
}

bool cellsolve_dates_from_1904(const CellsolveBook *book) {
    return book_settings(document_book(book->document)).conventions.date1904;
}
