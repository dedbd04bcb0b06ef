#include "sheet/recalc/enter.h"

#include "base/system/limits.h"
#include "base/system/memory.h"
#include "base/text/number_text.h"
#include "base/text/region.h"
#include "base/text/suggest.h"
#include "base/text/typed_input.h"
#include "sheet/catalog.h"
#include "sheet/eval/needs_arrays.h"
#include "sheet/recalc/calculate.h"

#include <string.h>

bool book_choose_sheet(const Book *book, const char *name, int32_t *sheet, GError **error) {
    const int32_t found = book_find_sheet(book, name);
    if (found >= 0) {
        *sheet = found;
        return true;
    }
    g_autofree const char **names = g_new0(const char *, (size_t)book_sheet_count(book) + 1);
    for (int32_t i = 0; i < book_sheet_count(book); i++) {
        names[i] = book_sheet_name(book, i);
    }
    g_autofree char *hint = suggest_hint(name, names);
    return fail(error, FAILURE_USAGE, "there is no sheet \"%s\"%s", name, hint);
}

/* A shell takes the quotes from 'My plan'!B2, so a sheet's name is also accepted without them. */
static const Reference *resolve_typed(Book *book, const char *text, int32_t sheet, Arena *arena,
                                      GError **error) {
    const char *mark = strrchr(text, '!');
    if (!mark || mark == text) {
        return book_resolve(book, text, sheet, arena, error);
    }
    const Reference *reference = book_resolve(book, text, sheet, arena, NULL);
    if (reference) {
        return reference;
    }
    const bool quoted = mark - text > 2 && text[0] == '\'' && mark[-1] == '\'';
    g_autofree char *name = g_strndup(text + quoted, (size_t)(mark - text) - (quoted ? 2 : 0));
    if (!book_choose_sheet(book, name, &sheet, error)) {
        return NULL;
    }
    return book_resolve(book, mark + 1, sheet, arena, error);
}

bool book_find_area(Book *book, const char *text, int32_t sheet, Area *area, GError **error) {
    if (!g_utf8_validate(text, -1, NULL)) {
        return fail(error, FAILURE_USAGE, "a cell's address or name must be UTF-8 text");
    }
    Arena arena = {0};
    /* A name's formula may need any amount, and without it could lead to the wrong cells. */
    MemoryWatch watch;
    memory_watch_start(&watch);
    const Reference *reference = resolve_typed(book, text, sheet, &arena, error);
    reference = memory_watch_end(&watch, error) ? reference : NULL;
    const bool found = reference && reference->count == 1;
    if (found) {
        *area = reference->areas[0];
    } else if (reference) {
        fail(error, FAILURE_USAGE, "%s stands for several ranges; give one at a time", text);
    }
    arena_clear(&arena);
    return found;
}

bool book_find_cell(Book *book, const char *text, int32_t sheet, Address *at, GError **error) {
    Area area = {0};
    if (!book_find_area(book, text, sheet, &area, error)) {
        return false;
    }
    *at = area_corner(area);
    return area_is_cell(area) ||
           fail(error, FAILURE_USAGE, "%s is a range, and one cell is needed", text);
}

bool book_check_settable(const Book *book, EntryRules rules, Area area, GError **error) {
    if (area_size(area) > LIMIT_ARRAY_CELLS) {
        return fail(error, FAILURE_LIMIT, "at most %d cells can be set at once", LIMIT_ARRAY_CELLS);
    }
    if (rules.file && !rules.check_sheet(rules.file, book, area.sheet, error)) {
        return false;
    }
    for (Address at = area_corner(area); at.column <= area.right; at.column++) {
        for (at.row = area.top; at.row <= area.bottom; at.row++) {
            const Block *block = book_block(book, at);
            const bool whole =
                block && area_size(area_overlap(area, block->area)) == area_size(block->area);
            if (!whole && !book_check_editable(book, at, error)) {
                return false;
            }
        }
    }
    return true;
}

void book_set_constant(Book *book, Address at, Value value) {
    const Cell old = book_cell(book, at);
    if (old.formula || (old.flags & CELL_BLOCK) || !value_identical(old.value, value)) {
        book_set_value(book, at, value);
    }
}

enum { BYTES_PER_CELL = 36, BYTES_PER_TEXT = 32 };

static bool check_memory(Area area, size_t more_each, GError **error) {
    return memory_check(area_size(area) * (BYTES_PER_CELL + more_each), "the cells that are set",
                        error);
}

/* Cells formatted as text get `text`, and the others `value`. */
static bool fill(Book *book, EntryRules rules, Area area, Value value, Value text, GError **error) {
    const size_t copy = value.kind == VALUE_TEXT ? BYTES_PER_TEXT + value.text->length : 0;
    if (!book_check_settable(book, rules, area, error) || !check_memory(area, copy, error)) {
        return false;
    }
    for (Address at = area_corner(area); at.column <= area.right; at.column++) {
        for (at.row = area.top; at.row <= area.bottom; at.row++) {
            const bool as_text = text.kind != value.kind && entry_rules_say_text(rules, book, at);
            book_set_constant(book, at, as_text ? text : value);
        }
    }
    return true;
}

bool book_fill(Book *book, EntryRules rules, Area area, Value value, GError **error) {
    return fill(book, rules, area, value, value, error);
}

static bool enter_formula(Book *book, EntryRules rules, Area area, const char *text,
                          GError **error) {
    const FormulaId formula = book_compile(book, text, strlen(text), area_corner(area));
    const char *fault = book_formula(book, formula)->fault;
    if (fault) {
        g_autofree char *place = book_describe(book, area);
        return fail(error, FAILURE_USAGE, "the formula for %s can't be read: %s", place, fault);
    }
    if (!book_check_settable(book, rules, area, error) ||
        !book_check_formula(book, formula, area, error)) {
        return false;
    }
    const bool dynamic = formula_needs_arrays(book, formula, area_corner(area));
    if (!check_memory(area, dynamic ? BYTES_PER_SPILL : 0, error)) {
        return false;
    }
    for (Address at = area_corner(area); at.column <= area.right; at.column++) {
        for (at.row = area.top; at.row <= area.bottom; at.row++) {
            if (dynamic) {
                book_set_block(book, (Block){BLOCK_SPILL, area_of_cell(at), .formula = formula});
            } else {
                book_set_formula(book, at, formula);
            }
        }
    }
    return true;
}

/* A script's entries mean the same for every workbook, unless it names a region. */
static Conventions entry_conventions(const Book *book) {
    Conventions conventions = book_settings(book).conventions;
    conventions.region = conventions.region_named ? conventions.region : REGION_US;
    return conventions;
}

static bool read_number(const char *entry, Conventions conventions, double *number) {
    const size_t length = strlen(entry);
    const bool plain = *region_at(conventions.region)->marks == '.' || !strchr(entry, '.');
    return (plain && number_parse(entry, length, number) == length) ||
           typed_number(entry, length, conventions, number);
}

void entry_read_word(const char *entry, Conventions conventions, Value *value) {
    const size_t length = strlen(entry);
    bool truth = false;
    ErrorCode code = ERROR_NULL;
    if (region_read_truth(conventions, entry, &truth) ||
        region_read_truth(DEFAULT_CONVENTIONS, entry, &truth)) {
        *value = value_boolean(truth);
    } else if (length && error_parse(entry, length, &code) == length) {
        *value = value_error(code);
    }
}

/* Leaves the value alone for what is just text. */
static void read_constant(const Book *book, const char *entry, Value *value) {
    const Conventions conventions = entry_conventions(book);
    double number = 0;
    if (!*entry) {
        *value = value_blank();
    } else if (read_number(entry, conventions, &number)) {
        *value = value_number(number);
    } else {
        entry_read_word(entry, conventions, value);
    }
}

/* Excel would read 1/3 as a day and 1,5 as text, and show that; here nobody would see it. */
static bool is_doubtful(const char *entry, Conventions conventions) {
    enum { YEAR_DIGITS = 4 };
    const size_t length = strlen(entry);
    double number = 0;
    if (!strpbrk(entry, "0123456789") || strspn(entry, "0123456789.,/- ") < length) {
        return false;
    }
    if (!typed_date_time(entry, length, conventions, &number)) {
        return !read_number(entry, conventions, &number);
    }
    /* A named region settles the order, so then a whole date may end in its year. */
    size_t fields = 0;
    for (const char *at = entry; *at; at++) {
        fields += g_ascii_isdigit(*at) && !g_ascii_isdigit(at[1]);
    }
    const bool year_first = strspn(entry, "0123456789") == YEAR_DIGITS;
    return fields > 2 ? !year_first && !conventions.region_named
                      : !year_first || strchr(entry, '.');
}

static bool check_meaning(const Book *book, const char *entry, GError **error) {
    Conventions conventions = entry_conventions(book);
    conventions.date1904 = false; /* so that an earlier day is still seen as one */
    return !is_doubtful(entry, conventions) ||
           fail(error, FAILURE_USAGE,
                "\"%s\" could mean several things; write a number as 1234%c5, a date as "
                "2024-01-31, a formula after = or text after an apostrophe",
                entry, *region_at(conventions.region)->marks);
}

bool book_read_entry(const Book *book, const char *entry, Value *value, GError **error) {
    read_constant(book, entry, value);
    return check_meaning(book, entry, error);
}

static bool is_all_text(const Book *book, EntryRules rules, Area area) {
    for (size_t i = 0; i < area_size(area); i++) {
        if (!entry_rules_say_text(rules, book, area_element(area, i))) {
            return false;
        }
    }
    return true;
}

static bool enter_constant(Book *book, EntryRules rules, Area area, const char *entry,
                           GError **error) {
    Arena arena = {0};
    const char *letters = entry + (entry[0] == '\'');
    const Value text = value_string(&arena, letters, strlen(letters));
    Value value = text;
    read_constant(book, entry, &value);
    const bool done =
        text.kind == VALUE_TEXT
            ? fill(book, rules, area, value, *entry ? text : value, error)
            : fail(error, FAILURE_LIMIT, "a cell holds at most %d characters", LIMIT_TEXT_LENGTH);
    arena_clear(&arena);
    double serial = 0;
    if (done && rules.show_date && value.kind == VALUE_NUMBER &&
        typed_date_time(entry, strlen(entry), entry_conventions(book), &serial) &&
        serial == value.number) {
        rules.show_date(rules.document, area, entry, serial);
    }
    return done;
}

bool book_enter(Book *book, EntryRules rules, Area area, const char *entry, GError **error) {
    if (!g_utf8_validate(entry, -1, NULL)) {
        return fail(error, FAILURE_USAGE, "a cell's content must be UTF-8 text");
    }
    if (entry[0] == '=' && entry[1]) {
        return enter_formula(book, rules, area, entry + 1, error);
    }
    g_autoptr(GError) doubt = NULL;
    if (!check_meaning(book, entry, &doubt) && !is_all_text(book, rules, area)) {
        g_propagate_error(error, g_steal_pointer(&doubt));
        return false;
    }
    return enter_constant(book, rules, area, entry, error);
}

bool book_apply_options(Book *book, EntryRules rules, const Options *options, int32_t sheet,
                        GError **error) {
    int64_t seed = -1;
    if (!options_integer(options, "seed", 0, INT64_MAX, &seed, error)) {
        return false;
    }
    if (seed >= 0) {
        BookSettings settings = book_settings(book);
        settings.seed = (uint64_t)seed;
        book_configure(book, settings);
    }
    const char *text = NULL;
    for (size_t i = 0; (text = options_nth(options, "set", i)); i++) {
        const char *entry = NULL;
        g_autofree char *cells = option_split("set", text, "CELL=VALUE", &entry, error);
        Area area = {0};
        if (!cells || !book_find_area(book, cells, sheet, &area, error) ||
            !book_enter(book, rules, area, entry, error)) {
            return false;
        }
    }
    return true;
}
