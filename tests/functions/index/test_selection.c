/* Conditional totals of messy columns, against a test of every cell. */
#include "base/value/wildcard.h"
#include "functions/index/criterion.h"
#include "functions/index/exact_sum.h"
#include "support/books.h"

enum { LINES = 900, FIELDS = 5, VALUES = FIELDS - 1, MOST_CONDITIONS = 3, SEEDS = 96 };
enum { CRITERIA = 6, RESULTS = CRITERIA + MOST_CONDITIONS };

typedef enum Movement { FIXED, WHOLE, GROWING, SHRINKING, SLIDING, MOVEMENTS } Movement;

/* The fields are columns, or rows if `across`. The criteria and results lie beyond them. */
typedef struct Ledger {
    Book *book;
    GRand *random;
    Arena arena;
    bool across, has_errors;
    Movement movement;
    int summary, count;
    int fields[MOST_CONDITIONS];
} Ledger;

static int draw(const Ledger *ledger, int end) {
    return g_rand_int_range(ledger->random, 0, end);
}

static Address address_of(const Ledger *ledger, int line, int field) {
    return ledger->across ? (Address){0, field, line} : (Address){0, line, field};
}

static Value text_of(Ledger *ledger, const char *text) {
    return value_text(text_new(&ledger->arena, text, strlen(text)));
}

static Value random_word(Ledger *ledger) {
    static const char *const letters[] = {"a", "B", "b", "é", "É", "c", "-", "*", "d", "7", "~"};
    g_autoptr(GString) word = g_string_new(NULL);
    for (int length = 3 + draw(ledger, 5); length > 0; length--) {
        g_string_append(word, letters[draw(ledger, G_N_ELEMENTS(letters))]);
    }
    return text_of(ledger, word->str);
}

/* Few keys, words, days, fractions, and values of all sizes. */
static Value random_cell(Ledger *ledger, int field) {
    const Value odd[] = {value_blank(),          text_of(ledger, ""), text_of(ledger, "1"),
                         value_boolean(true),    value_number(1),     value_error(ERROR_NA),
                         value_error(ERROR_DIV0)};
    if (draw(ledger, 15) == 0) {
        const bool errors = field != VALUES || (ledger->has_errors && draw(ledger, 8) == 0);
        return odd[draw(ledger, errors ? 7 : 5)];
    }
    const Value usual[] = {
        draw(ledger, 3) ? text_of(ledger, draw(ledger, 2) ? "n" : "N") : value_number(1),
        random_word(ledger), value_number(draw(ledger, 300)),
        value_number(draw(ledger, 99999) / 100.0 - 300),
        value_number((draw(ledger, 9999) - 4000) * pow(10, draw(ledger, 19) - 9))};
    return usual[field];
}

static const char *const SIGNS[][2] = {{"", ""},   {"<>", ""}, {">", ""},    {"<=", ""},
                                       {">=", ""}, {"<", ""},  {"*", "*"},   {"", "*"},
                                       {"*", ""},  {"?", "*"}, {"<>*", "*"}, {"*", "?b*"}};

static Value random_criterion(Ledger *ledger, int field, int sign) {
    const Value cell = random_cell(ledger, field);
    g_autoptr(GString) text = g_string_new(SIGNS[sign][0]);
    if (cell.kind == VALUE_TEXT) {
        g_string_append(text, cell.text->bytes);
    } else if (cell.kind != VALUE_BLANK) {
        value_append(text, cell);
    }
    return text_of(ledger, g_string_append(text, SIGNS[sign][1])->str);
}

static Area range_of(const Ledger *ledger, int line, int field) {
    const int firsts[] = {3, 0, 1, line, line};
    const int lasts[] = {LINES - 5, ledger->across ? 16383 : 1048575, MAX(line, 1), LINES,
                         line + 400};
    return area_span(area_of_cell(address_of(ledger, firsts[ledger->movement], field)),
                     area_of_cell(address_of(ledger, lasts[ledger->movement], field)));
}

static void append_area(GString *out, Area area, const char *after) {
    area_append(out, area, false);
    g_string_append(out, after);
}

static void put_formula(const Ledger *ledger, int line) {
    static const char *const names[] = {"=COUNTIFS(", "=SUMIFS(", "=MAXIFS(", "=MINIFS("};
    g_autoptr(GString) formula = g_string_new(names[ledger->summary]);
    if (ledger->summary) {
        append_area(formula, range_of(ledger, line, VALUES), ",");
    }
    for (int i = 0; i < ledger->count; i++) {
        append_area(formula, range_of(ledger, line, ledger->fields[i]), ",");
        append_area(formula, area_of_cell(address_of(ledger, line, CRITERIA + i)),
                    i + 1 < ledger->count ? "," : ")");
    }
    g_autoptr(GString) where = g_string_new(NULL);
    append_area(where, area_of_cell(address_of(ledger, line, RESULTS)), "");
    test_put(ledger->book, where->str, formula->str);
}

static Value scanned(Ledger *ledger, int line) {
    Host host = {.arena = &ledger->arena, .conventions = book_settings(ledger->book).conventions};
    Criterion criteria[MOST_CONDITIONS];
    for (int i = 0; i < ledger->count; i++) {
        const Value given = book_value(ledger->book, address_of(ledger, line, CRITERIA + i));
        criteria[i] = criterion_of(&host, given, false);
    }
    const Area range = range_of(ledger, line, 0);
    const int last = ledger->across ? range.right : range.bottom;
    Summation summation = summation_empty();
    for (int k = ledger->across ? range.left : range.top; k <= MIN(last, LINES); k++) {
        bool taken = true;
        for (int i = 0; taken && i < ledger->count; i++) {
            const Address at = address_of(ledger, k, ledger->fields[i]);
            taken = criterion_matches(&criteria[i], book_value(ledger->book, at));
        }
        if (taken && ledger->summary) {
            summation_add(&summation, book_value(ledger->book, address_of(ledger, k, VALUES)));
        } else if (taken) {
            summation.aggregate.count += k == LINES ? last - LINES + 1 : 1;
        }
    }
    const Aggregate total = summation_result(&summation);
    const double results[] = {(double)total.count, total.sum, total.greatest, total.least};
    return total.error ? value_error(total.error)
                       : value_number(total.count ? results[ledger->summary] : 0);
}

static void check_results(Ledger *ledger) {
    ck_assert(book_calculate(ledger->book, NULL));
    for (int line = draw(ledger, 7); line < LINES; line += 7) {
        const Value got = book_value(ledger->book, address_of(ledger, line, RESULTS));
        const Value want = scanned(ledger, line);
        ck_assert_msg(value_identical(got, want), "line %d is %.17g, not %.17g", line, got.number,
                      want.number);
    }
}

static void put_cell(Ledger *ledger, int line, int field) {
    book_set_value(ledger->book, address_of(ledger, line, field), random_cell(ledger, field));
}

TEST_EACH(conditional_totals_equal_a_scan, SEEDS) {
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    Ledger ledger = {test_book(), random, .across = _i % 7 == 6, .movement = _i % MOVEMENTS};
    ledger.has_errors = draw(&ledger, 4) == 0;
    ledger.summary = draw(&ledger, 2) ? 1 : draw(&ledger, 4);
    ledger.count = 1 + draw(&ledger, MOST_CONDITIONS);
    for (int i = 0; i < ledger.count; i++) {
        const int field = ledger.fields[i] = draw(&ledger, VALUES);
        const int sign = draw(&ledger, field == 0 ? 2 : field == 1 ? G_N_ELEMENTS(SIGNS) : 6);
        for (int line = 0; line < LINES; line++) {
            book_set_value(ledger.book, address_of(&ledger, line, CRITERIA + i),
                           random_criterion(&ledger, field, sign));
        }
    }
    for (int cell = 0; cell < LINES * FIELDS; cell++) {
        put_cell(&ledger, cell / FIELDS, cell % FIELDS);
    }
    for (int line = 0; line < LINES; line++) {
        put_formula(&ledger, line);
    }
    check_results(&ledger);
    put_cell(&ledger, draw(&ledger, LINES), ledger.fields[ledger.count - 1]);
    put_cell(&ledger, draw(&ledger, LINES), draw(&ledger, 2) ? VALUES : 0);
    check_results(&ledger);
    arena_clear(&ledger.arena);
    book_free(ledger.book);
}

TEST_EACH(wildcard_look_ups_equal_a_scan_on_threads, 8) {
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    Ledger ledger = {test_book(), .random = random};
    for (int line = 0; line < LINES; line++) {
        put_cell(&ledger, line, 1);
        book_set_value(ledger.book, (Address){0, line, 2},
                       random_criterion(&ledger, 1, 6 + draw(&ledger, 1 + _i % 6)));
    }
    static const char *const formulas[] = {"=XMATCH(C1,B:B,2)", "=XMATCH(C1,B$1:B$900,2,-1)",
                                           "=MATCH(C1,B$1:B1,0)",
                                           "=XMATCH(C1,VSTACK(B$1:B$900),2)"};
    test_put(ledger.book, "D1:D900", formulas[_i % 4]);
    ck_assert(book_calculate(ledger.book, NULL));
    for (int line = 0; line < LINES; line += 3) {
        const Text *pattern = book_value(ledger.book, (Address){0, line, 2}).text;
        Value want = value_error(ERROR_NA);
        for (int k = 0; k < (_i % 4 == 2 ? line + 1 : LINES); k++) {
            const Value cell = book_value(ledger.book, (Address){0, k, 1});
            if ((want.kind == VALUE_ERROR || _i % 4 == 1) && cell.kind == VALUE_TEXT &&
                wildcard_matches(pattern, cell.text)) {
                want = value_number(k + 1);
            }
        }
        ck_assert_msg(value_identical(book_value(ledger.book, (Address){0, line, 3}), want), "%s",
                      pattern->bytes);
    }
    arena_clear(&ledger.arena);
    book_free(ledger.book);
}

TEST(few_selected_numbers_are_added_in_order_and_many_exactly) {
    Book *book = test_book();
    test_put(book, "A1:A1000", "=ROW()");
    test_put(book, "B1:B1000", "=0.1");
    test_put(book, "C1:C1000", "=SUMIF(A:A,\"<=\"&A1,B:B)");
    ck_assert(book_calculate(book, NULL));
    double in_order = 0;
    for (int32_t row = 0; row < 1000; row++) {
        in_order += 0.1;
        ck_assert(book_value(book, (Address){0, row, 2}).number ==
                  (row < MOST_ADDED_IN_ORDER ? in_order : (row + 1) * 0.1));
    }
    book_free(book);
}
