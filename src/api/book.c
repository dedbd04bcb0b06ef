/* The public calls that open, save, set and get. */
#include "api/handles.h"

#include "base/system/limits.h"
#include "base/system/memory.h"
#include "base/text/number_text.h"
#include "base/text/region.h"
#include "sheet/recalc/calculate.h"
#include "sheet/recalc/enter.h"
#include "sheet/recalc/regions.h"
#include "xlsx/date_styles.h"

#include <math.h>
#include <string.h>

CellsolveBook *book_handle(Document *document, const char *workbook, const char *table) {
    if (!document) {
        return NULL;
    }
    CellsolveBook *book = g_new0(CellsolveBook, 1);
    book->document = document;
    book->answer = g_string_new(NULL);
    book->inputs = (Inputs){g_strdup(workbook), g_strdup(table), NULL};
    return book;
}

static Book *cells_of(const CellsolveBook *book) {
    return document_book(book->document);
}

Book *book_to_change(CellsolveBook *book) {
    g_clear_pointer(&book->outdated, outdated_free);
    return cells_of(book);
}

void cellsolve_book_watch(CellsolveBook *book, CellsolveProgress progress, void *context) {
    cellsolve_options_watch(&book->watch, progress, context);
}

bool cellsolve_calculate(CellsolveBook *book, CellsolveError **error) {
    if (book->outdated) {
        return true;
    }
    Monitor monitor = monitor_of(&book->watch);
    MemoryWatch watch;
    memory_watch_start(&watch);
    const bool finished = book_calculate_or_fail(cells_of(book), &monitor, as_gerror(error));
    return memory_watch_end(&watch, as_gerror(error)) && finished;
}

/* For a calculated book. The handle owns the result. */
static Outdated *book_outdated(CellsolveBook *book) {
    if (!book->outdated) {
        book->outdated = document_outdated(book->document);
    }
    return book->outdated;
}

/* A list of outdated cells that was made while memory was short is not kept. */
static bool end_outdated_watch(CellsolveBook *book, MemoryWatch *watch, CellsolveError **error) {
    const bool enough = memory_watch_end(watch, as_gerror(error));
    if (!enough) {
        g_clear_pointer(&book->outdated, outdated_free);
    }
    return enough;
}

bool book_check_current(CellsolveBook *book, Area area, const char *cells, CellsolveError **error) {
    MemoryWatch watch;
    memory_watch_start(&watch);
    const char *cause = outdated_behind(book_outdated(book), area);
    if (!end_outdated_watch(book, &watch, error)) {
        return false;
    }
    return !cause ||
           fail(as_gerror(error), FAILURE_STALE, "%s may be out of date, since %s", cells, cause);
}

const char *cellsolve_stale_note(CellsolveBook *book, size_t index) {
    if (!book->outdated) {
        MemoryWatch watch;
        memory_watch_start(&watch);
        book_calculate(cells_of(book), NULL);
        book_outdated(book);
        if (!end_outdated_watch(book, &watch, NULL)) {
            return index ? NULL : "there isn't memory to calculate the workbook";
        }
    }
    return outdated_note(book->outdated, index);
}

CellsolveBook *cellsolve_book_new(void) {
    CellsolveBook *book = book_handle(document_new(), NULL, NULL);
    book_add_sheet(cells_of(book), "Sheet1");
    return book;
}

CellsolveBook *cellsolve_open(const char *path, CellsolveError **error) {
    CellsolveBook *book = book_handle(document_open(path, as_gerror(error)), NULL, NULL);
    if (book) {
        book->path = g_strdup(path);
    }
    return book;
}

CellsolveBook *cellsolve_open_memory(const void *bytes, size_t size, const char *name,
                                     CellsolveError **error) {
    g_autofree char *shown = g_utf8_make_valid(name ? name : "the workbook", -1);
    if (!memory_check(size, shown, as_gerror(error))) {
        return NULL;
    }
    g_autoptr(GBytes) copy = g_bytes_new(bytes, size);
    CellsolveBook *book =
        book_handle(document_open_bytes(copy, shown, as_gerror(error)), NULL, NULL);
    if (book) {
        book->path = g_steal_pointer(&shown);
    }
    return book;
}

const void *cellsolve_save_memory(CellsolveBook *book, size_t *size, CellsolveError **error) {
    g_clear_pointer(&book->saved, g_bytes_unref);
    *size = 0;
    if (cellsolve_calculate(book, error)) {
        book->saved = document_save_bytes(book->document, as_gerror(error));
    }
    return book->saved ? g_bytes_get_data(book->saved, size) : NULL;
}

bool cellsolve_check_save(const CellsolveBook *book, const char *path, CellsolveError **error) {
    return (!book || inputs_check_spared(&book->inputs, path, error)) &&
           document_check_save(book ? book->document : NULL, path, as_gerror(error));
}

bool cellsolve_save(CellsolveBook *book, const char *path, CellsolveError **error) {
    return inputs_check_spared(&book->inputs, path, error) && cellsolve_calculate(book, error) &&
           document_save(book->document, path, as_gerror(error));
}

const char *cellsolve_extension(const CellsolveBook *book) {
    return document_extension(book->document);
}

void cellsolve_book_free(CellsolveBook *book) {
    if (book) {
        outdated_free(book->outdated);
        inputs_clear(&book->inputs);
        document_free(book->document);
        g_free(book->path);
        g_clear_pointer(&book->saved, g_bytes_unref);
        g_free(book->names);
        g_free(book->block);
        g_string_free(book->answer, TRUE);
        g_free(book);
    }
}

const char *cellsolve_locale(const CellsolveBook *book) {
    return region_at(book_settings(cells_of(book)).conventions.region)->tag;
}

bool cellsolve_set_locale(CellsolveBook *book, const char *tag, CellsolveError **error) {
    return book_name_region(book_to_change(book), tag, as_gerror(error));
}

bool cells_check_memory(Area area, size_t text_bytes, GError **error) {
    enum { CELL_BYTES = 36 }; /* with the room that a column keeps for growing */
    /* What is past the limit is refused for that. */
    return area_size(area) > LIMIT_ARRAY_CELLS ||
           memory_check(area_size(area) * CELL_BYTES + text_bytes, "the cells", error);
}

size_t text_copies_size(Area area, size_t length) {
    enum { TEXT_OVERHEAD = 32 };
    return area_size(area) * (length + TEXT_OVERHEAD);
}

/* Finds the cells, and checks that each has room for the entry; NULL stands for a number. */
static bool find_area(CellsolveBook *book, const char *cells, const char *entry, Area *area,
                      CellsolveError **error) {
    if (!book_find_area(cells_of(book), cells, document_active_sheet(book->document), area,
                        as_gerror(error))) {
        return false;
    }
    const size_t texts = entry && *entry != '=' ? text_copies_size(*area, strlen(entry)) : 0;
    return (entry && !*entry) || cells_check_memory(*area, texts, as_gerror(error));
}

bool cellsolve_set(CellsolveBook *book, const char *cells, const char *entry,
                   CellsolveError **error) {
    Area area;
    return find_area(book, cells, entry, &area, error) &&
           book_enter(book_to_change(book), document_typing_rules(book->document), area, entry,
                      as_gerror(error));
}

bool cellsolve_set_number(CellsolveBook *book, const char *cells, double number,
                          CellsolveError **error) {
    if (!isfinite(number)) {
        return fail(as_gerror(error), FAILURE_USAGE, "%s can't hold NaN or infinity", cells);
    }
    Area area;
    return find_area(book, cells, NULL, &area, error) &&
           book_fill(book_to_change(book), document_entry_rules(book->document), area,
                     value_number(number), as_gerror(error));
}

bool cellsolve_set_text(CellsolveBook *book, const char *cells, const char *text,
                        CellsolveError **error) {
    g_autofree char *entry = g_strconcat("'", text, NULL);
    return cellsolve_set(book, cells, entry, error);
}

/* Calculates first, since any stale formula might spill into the cell. */
static bool find_cell(CellsolveBook *book, const char *cell, Address *at, CellsolveError **error) {
    return cellsolve_calculate(book, error) &&
           book_find_cell(cells_of(book), cell, document_active_sheet(book->document), at,
                          as_gerror(error));
}

static bool get_value(CellsolveBook *book, const char *cell, Value *value, CellsolveError **error) {
    Address at;
    if (!find_cell(book, cell, &at, error)) {
        return false;
    }
    *value = book_value(cells_of(book), at);
    return book_check_current(book, area_of_cell(at), cell, error);
}

bool cellsolve_get_number(CellsolveBook *book, const char *cell, double *number,
                          CellsolveError **error) {
    Value value;
    if (!get_value(book, cell, &value, error)) {
        return false;
    }
    if (value.kind == VALUE_NUMBER) {
        *number = value.number;
        return true;
    }
    g_string_assign(book->answer, value_is_empty(value) ? "nothing" : "");
    if (!value_is_empty(value)) {
        value_append(book->answer, value);
    }
    return fail(as_gerror(error), FAILURE_CONTENT, "%s holds %s, not a number", cell,
                book->answer->str);
}

const char *cellsolve_get_text(CellsolveBook *book, const char *cell, CellsolveError **error) {
    Value value;
    if (!get_value(book, cell, &value, error)) {
        return NULL;
    }
    char digits[NUMBER_TEXT_SIZE] = "";
    if (value.kind == VALUE_NUMBER) {
        number_format(value.number, digits);
    }
    g_string_assign(book->answer, value.kind == VALUE_TEXT ? value.text->bytes : digits);
    if (value.kind == VALUE_BOOLEAN || value.kind == VALUE_ERROR) {
        value_append(book->answer, value);
    }
    return book->answer->str;
}

const char *cellsolve_get_formula(CellsolveBook *book, const char *cell, CellsolveError **error) {
    Address at;
    if (!find_cell(book, cell, &at, error)) {
        return NULL;
    }
    const FormulaId formula = book_cell(cells_of(book), at).formula;
    g_string_assign(book->answer, formula ? "=" : "");
    if (formula) {
        book_append_formula(cells_of(book), book->answer, formula, at, false);
    }
    return book->answer->str;
}
