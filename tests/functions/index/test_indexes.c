/* Look-ups and conditional totals give the same bits with their indexes and memos as without. */
#include "support/books.h"

#include <string.h>

enum { ROWS = 240, SEEDS = 12 };

/* In these, # stands for the formula's row. The ranges are fixed, growing, shrinking or sliding. */
static const char *const RANGES[] = {"%c$1:%c$240", "%c:%c",        "%c$1:%c#",
                                     "%c#:%c$240",  "%c$41:%c$200", "OFFSET(%c#:%c#,0,0,70)"};

/* K holds few distinct keys of all kinds, L unsorted numbers, M sorted ones, V the values. */
static const char *const FORMULAS[] = {
    "SUMIF(K,A#,V)",
    "COUNTIF(K,\"<>\"&A#)",
    "COUNTIF(K,\"*\"&A#)",
    "COUNTIF(L,\">\"&B#)",
    "SUMIF(L,\">=\"&B#,V)",
    "SUMIF(M,\"<=\"&C#,V)",
    "AVERAGEIFS(V,L,\">\"&B#,L,\"<\"&B#+40)",
    "MAXIFS(V,L,\"<\"&B#)",
    "MINIFS(V,K,A#,L,\">\"&B#)",
    "COUNTIFS(K,A#,L,B#)",
    "COUNTIFS(K,A#,L,\">\"&B#)",
    "SUMIFS(V,K,\"<>a\",M,\">\"&C#-9,M,\"<=\"&C#+20)",
    "MINIFS(V,M,\">=\"&C#)",
    "COUNTIF(K,\"<=\"&A#)",
    "COUNTIF(K,A#)",
    "XMATCH(A#&\"b\",K,-1)",
    "MATCH(A#,K,0)",
    "XMATCH(B#,L,0,-1)",
    "XMATCH(B#+0.5,L,1)",
    "XMATCH(B#-0.5,L,-1,-1)",
    "XMATCH(B#/20,K,1)",
    "XMATCH(A#&\"z\",K,1)",
    "XMATCH(\"a\"&B#,L,-1)",
    "SUM(FREQUENCY(L,B#)*{1;1000})",
};

static char *spell(const char *formula, const char *range, int row) {
    GString *out = g_string_new("=");
    for (const char *at = formula; *at; at++) {
        const char *name = g_ascii_isalpha(at[1]) || g_ascii_isalpha(out->str[out->len - 1])
                               ? NULL
                               : strchr("KLMV", *at);
        g_string_append(out, name ? range : (char[]){*at, '\0'});
        if (name) {
            g_string_replace(out, "%c", (char[]){"ABCD"[*at == 'V' ? 3 : *at - 'K'], '\0'}, 0);
        }
    }
    g_autofree char *number = g_strdup_printf("%d", row);
    g_string_replace(out, "#", number, 0);
    return g_string_free(out, FALSE);
}

static void put_at(Book *book, char column, int row, const char *content) {
    g_autofree char *where = g_strdup_printf("%c%d", column, row);
    test_put(book, where, content);
}

static char *show_at(Book *book, char column, int row) {
    g_autofree char *where = g_strdup_printf("%c%d", column, row);
    return test_show(book, where);
}

static void fill_row(Book *book, GRand *random, int row, bool whole_values) {
    static const char *const keys[] = {"1",      "\"1\"", "2", "\"a\"", "\"A\"",
                                       "\"ba\"", "TRUE",  "",  "\"\"",  "0"};
    g_autofree char *unsorted = g_strdup_printf("%d", g_rand_int_range(random, -99, 99));
    g_autofree char *sorted = g_strdup_printf("%d", row / 3);
    g_autofree char *value =
        g_strdup_printf(whole_values ? "%d" : "%d.1", g_rand_int_range(random, -999, 999));
    put_at(book, 'A', row, keys[g_rand_int_range(random, 0, G_N_ELEMENTS(keys))]);
    put_at(book, 'B', row, g_rand_int_range(random, 0, 20) ? unsorted : "\"text\"");
    put_at(book, 'C', row, sorted);
    put_at(book, 'D', row, g_rand_int_range(random, 0, 20) ? value : "");
}

/* Writing a cell far below the data drops every memo of its column, so the next formula scans. */
static void drop_memos(Book *book) {
    for (const char *column = "ABCD"; *column; column++) {
        put_at(book, *column, 2 * ROWS, "1");
        put_at(book, *column, 2 * ROWS, "");
    }
}

static void check_formula(Book *book, GRand *random, const char *formula, const char *range) {
    for (int row = 1; row <= ROWS; row++) {
        g_autofree char *text = spell(formula, range, row);
        put_at(book, 'F', row, text);
    }
    g_free(show_at(book, 'F', 1));
    /* The memos that were made must notice this change. */
    fill_row(book, random, g_rand_int_range(random, 1, ROWS), true);
    g_autoptr(GPtrArray) together = g_ptr_array_new_with_free_func(g_free);
    for (int row = 1; row <= ROWS; row++) {
        g_ptr_array_add(together, show_at(book, 'F', row));
    }
    test_put(book, "F1:F240", "=0");
    for (int row = g_rand_int_range(random, 1, 9); row <= ROWS; row += 8) {
        g_autofree char *text = spell(formula, range, row);
        drop_memos(book);
        put_at(book, 'G', 1, text);
        g_autofree char *alone = show_at(book, 'G', 1);
        if (strcmp(alone, together->pdata[row - 1]) != 0) {
            ck_abort_msg("%s is %s alone but %s among others", text, alone,
                         (char *)together->pdata[row - 1]);
        }
    }
}

TEST_EACH(indexed_ranges_give_what_scanning_gives, SEEDS) {
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    Book *book = test_book();
    for (int row = 1; row <= ROWS; row++) {
        fill_row(book, random, row, _i < SEEDS / 2);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(FORMULAS); i++) {
        check_formula(book, random, FORMULAS[i], RANGES[(size_t)_i % G_N_ELEMENTS(RANGES)]);
    }
    book_free(book);
}

TEST(a_long_row_is_indexed) {
    Book *book = test_book();
    test_put(book, "A1:CV1", "=MOD(COLUMN()*37,101)");
    test_put(book, "A2:CV2", "=MATCH(A1,$1:$1,0)-COLUMN()+COUNTIF($A1:A1,A1)");
    test_put(book, "A3", "=SUM(2:2)");
    assert_shows(book, "A3", "100");
    book_free(book);
}

TEST(a_block_of_columns_is_indexed) {
    Book *book = test_book();
    test_put(book, "A1:C40", "=MOD(ROW()+COLUMN(),4)");
    test_put(book, "D1:D40", "=COUNTIF($A$1:$C$40,A1)+SUMIF($A$1:$C$40,\">2\")");
    test_put(book, "E1", "=SUM(D1:D40)");
    assert_shows(book, "E1", "4800");
    book_free(book);
}

TEST(an_array_that_is_searched_again_is_indexed) {
    Book *book = test_book();
    test_put(book, "A1:A100", "=MOD(ROW()*37,101)");
    test_put(book, "B1:B100", "=XMATCH(A1&\"x\",$A:$A&\"x\")-ROW()");
    test_put(book, "C1", "=SUMSQ(B1:B100)");
    test_put(book, "C2", "#=SUM(XMATCH(A1:A100,A1:A100+0.5,1,-1))");
    test_put(book, "C3", "#=LET(keys,A:A*1,SUM(MAP(SEQUENCE(9),LAMBDA(i,XMATCH(0,keys,0,-1)))))");
    assert_shows(book, "C1:C3", "{0;5050;9437184}");
    book_free(book);
}
