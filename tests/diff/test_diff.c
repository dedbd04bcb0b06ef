#include "jobs/job.h"
#include "sheet/file_facts.h"
#include "sheet/names.h"
#include "solver/model/model.h"
#include "support/books.h"
#include "support/program.h"

typedef struct Versions {
    Document *documents[2];
    Book *older, *newer;
} Versions;

static Versions versions_new(void) {
    Versions versions = {.documents = {document_new(), document_new()}};
    versions.older = document_book(versions.documents[0]);
    versions.newer = document_book(versions.documents[1]);
    book_add_sheet(versions.older, "S");
    book_add_sheet(versions.newer, "S");
    return versions;
}

static void put_both(const Versions *versions, const char *where, const char *content) {
    test_put(versions->older, where, content);
    test_put(versions->newer, where, content);
}

static const char *field(const json_t *entry, const char *key) {
    return json_string_value(json_object_get(entry, key));
}

/* Frees the versions. A line for each difference: "kind cell", and its message if `wordy`. */
static char *compare(Versions versions, bool with_results, bool wordy) {
    g_autoptr(Report) report =
        job_run(&DIFF_JOB,
                (JobCall){.document = versions.documents[0], .newer = versions.documents[1]}, NULL);
    const json_t *list = report_tree(report, "differences");
    ck_assert_int_eq(report_verdict(report),
                     json_array_size(list) ? VERDICT_FINDINGS : VERDICT_ANSWER);
    GString *lines = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *entry = json_array_get(list, i);
        if (with_results || !g_str_equal(field(entry, "kind"), "result")) {
            g_string_append_printf(lines, "%s %s%s%s\n", field(entry, "kind"), field(entry, "cell"),
                                   wordy ? " " : "", wordy ? field(entry, "message") : "");
        }
    }
    document_free(versions.documents[0]);
    document_free(versions.documents[1]);
    return g_string_free(lines, FALSE);
}

static void assert_differences(Versions versions, const char *want) {
    g_autofree char *got = compare(versions, true, true);
    ck_assert_str_eq(got, want);
}

static void assert_causes(Versions versions, const char *want) {
    g_autofree char *got = compare(versions, false, false);
    ck_assert_str_eq(got, want);
}

TEST(causes_come_before_results_and_those_by_size) {
    const Versions v = versions_new();
    put_both(&v, "A1:A2", "{10;4}");
    put_both(&v, "A3", "=A1+1000");
    put_both(&v, "A4", "=A1-9");
    put_both(&v, "A5", "=1/(A1-11)");
    put_both(&v, "A6", "=A2*2");
    test_put(v.newer, "A1", "11");
    test_put(v.newer, "A6", "=A2+4");
    assert_differences(v, "input S!A1 10 → 11\n"
                          "formula S!A6 =A2*2 → =A2+4\n"
                          "result S!A5 -1 → #DIV/0!\n"
                          "result S!A4 1 → 2 (+100%)\n"
                          "result S!A3 1010 → 1011 (+0.099%)\n");
}

TEST(small_changes_are_seen) {
    const Versions v = versions_new();
    test_put(v.older, "A1:A5", "{0.3;\"a\";1;0;TRUE}");
    test_put(v.newer, "A1:A5", "{0.30000000000000004;\"A\";\"1\";0;1}");
    test_put(v.newer, "A4", "");
    test_put(v.newer, "D9", "5");
    assert_causes(v, "input S!A1\ninput S!A2\ninput S!A3\ninput S!A4\ninput S!A5\ninput S!D9\n");
}

TEST(inputs_are_listed_in_reading_order) {
    const Versions v = versions_new();
    test_put(v.older, "A1:C3", "{1,2,3;4,5,6;7,8,9}");
    test_put(v.newer, "A1:C3", "{0,2,0;0,5,6;7,8,0}");
    assert_causes(v, "input S!A1\ninput S!C1\ninput S!A2\ninput S!C3\n");
}

TEST(spelling_is_no_difference_but_a_dollar_is) {
    const Versions v = versions_new();
    test_put(v.older, "B1", "=sum( a1 , (2) )");
    test_put(v.newer, "B1", "=SUM(S!A1,2)");
    test_put(v.older, "B2", "=A1");
    test_put(v.newer, "B2", "=$A1");
    assert_causes(v, "formula S!B2\n");
}

TEST(a_changed_fill_is_one_difference) {
    const Versions v = versions_new();
    put_both(&v, "A1:A50", "=ROW()");
    test_put(v.older, "B1:D50", "=$A1*2");
    test_put(v.newer, "B1:D50", "=$A1*3");
    assert_differences(v, "formula S!B1:D50 150 cells, the first =$A1*2 → =$A1*3\n"
                          "result S!B50 100 → 150 (+50%), and 149 more in B1:D50\n");
}

TEST(a_formula_that_was_typed_over_is_found) {
    const Versions v = versions_new();
    put_both(&v, "A1:A9", "=ROW()");
    test_put(v.newer, "A5", "5");
    assert_differences(v, "formula S!A5 =ROW() → 5\n");
}

static void put_balance(Book *book, const char *amounts, int rows) {
    g_autofree char *inputs = g_strdup_printf("A2:A%d", rows + 1);
    g_autofree char *fill = g_strdup_printf("B2:B%d", rows + 1);
    g_autofree char *total = g_strdup_printf("=SUM(%s)+SUM(A2:A100)+SUM(A:A)", inputs);
    test_put(book, inputs, amounts);
    test_put(book, fill, "=B1+A2+SUM(A$2:A2)");
    test_put(book, "D1", total);
}

TEST_EACH(a_balance_filled_again_over_a_new_row_is_the_same, 4) {
    static const char *const NEWER[] = {"{9;1;2;3;4}", "{1;2;9;3;4}", "{1;2;3;4;9}", "{1;2;4}"};
    static const char *const WANT[] = {"rows S!2:2\n", "rows S!4:4\n", "rows S!6:6\n",
                                       "rows S!4:4\n"};
    const Versions v = versions_new();
    put_balance(v.older, "{1;2;3;4}", 4);
    put_balance(v.newer, NEWER[_i], _i < 3 ? 5 : 3);
    assert_causes(v, WANT[_i]);
}

TEST(a_reference_that_stayed_behind_is_a_change) {
    const Versions v = versions_new();
    test_put(v.older, "A2:A5", "{\"a\";\"b\";\"c\";\"d\"}");
    test_put(v.newer, "A2:A6", "{\"new\";\"a\";\"b\";\"c\";\"d\"}");
    put_both(&v, "C1", "=A3");
    assert_differences(v, "formula S!C1 still =A3, but that now means other cells\n"
                          "rows S!2:2 1 row inserted: \"new\"\n"
                          "result S!C1 \"b\" → \"a\"\n");
}

TEST_EACH(beside_an_empty_row_it_is_the_filled_one_that_came_or_went, 2) {
    const Versions v = versions_new();
    Book *shorter = _i ? v.newer : v.older;
    Book *longer = _i ? v.older : v.newer;
    put_both(&v, "A1:B1", "{\"a\",1}");
    test_put(shorter, "A3:B4", "{\"c\",3;\"d\",4}");
    test_put(longer, "A2:B2", "{\"b\",2}");
    test_put(longer, "A4:B5", "{\"c\",3;\"d\",4}");
    assert_causes(v, "rows S!2:2\n");
}

TEST(rows_are_told_by_their_constants_among_many_formulas) {
    const Versions v = versions_new();
    put_both(&v, "B1:M9", "=$A1*2");
    test_put(v.older, "A1:A9", "{1;2;3;4;5;6;7;8;9}");
    test_put(v.newer, "A1:A9", "{1;3;4;5;6;7;8;20;9}");
    test_put(v.older, "N1:O9", "{11,1;12,2;13,3;14,4;15,5;16,6;17,7;18,8;19,9}");
    test_put(v.newer, "N1:O9", "{11,1;13,3;14,4;15,5;16,6;17,7;18,8;0,0;19,9}");
    assert_causes(v, "rows S!2:2\nrows S!8:8\n");
}

TEST(a_column_that_came_beside_one_that_went_is_no_block_of_inputs) {
    const Versions v = versions_new();
    for (int32_t row = 0; row < 20; row++) {
        for (int32_t column = 0; column < 4; column++) {
            const int32_t shown = (const int32_t[]){0, 2, 7, 3}[column];
            book_set_value(v.older, (Address){0, row, column}, value_number(10 * row + column));
            book_set_value(v.newer, (Address){0, row, column}, value_number(10 * row + shown));
        }
    }
    assert_causes(v, "columns S!B:B\ncolumns S!C:C\n");
}

TEST(a_linked_workbooks_cell_is_an_input) {
    const Versions v = versions_new();
    for (int i = 0; i < 2; i++) {
        Book *book = i ? v.newer : v.older;
        const int32_t sheet = book_add_linked_sheet(book, 1, "Prices");
        book_load_cell(book, (Address){sheet, 0, 0}, (Cell){.value = value_number(5)});
        book_load_cell(book, (Address){sheet, 1, 0}, (Cell){.value = value_number(1 + 2500 * i)});
        book_trust_linked_sheet(book, sheet);
        test_put(book, "A1", "=[1]Prices!A2");
    }
    assert_differences(v, "input [1]prices!A2 in a linked workbook: 1 → 2501\n"
                          "result S!A1 1 → 2501 (+250000%)\n");
}

TEST(a_sorted_table_is_one_block_of_inputs) {
    const Versions v = versions_new();
    for (int32_t row = 0; row < 3000; row++) {
        book_set_value(v.older, (Address){0, row, 0}, value_number((row * 1237 + 1) % 3000));
        book_set_value(v.newer, (Address){0, row, 0}, value_number(row));
    }
    assert_causes(v, "input S!A1:A3000\n");
}

TEST(a_pasted_column_is_one_difference_and_scattered_edits_are_not) {
    const Versions v = versions_new();
    for (int32_t row = 0; row < 100; row++) {
        for (int32_t column = 0; column < 4; column++) {
            const bool changes =
                (column == 1 && row % 3 != 1) || (column == 3 && (row == 4 || row == 7));
            book_set_value(v.older, (Address){0, row, column}, value_number(4 * row + column));
            book_set_value(v.newer, (Address){0, row, column},
                           value_number(4 * row + column + 0.5 * changes));
        }
    }
    assert_differences(v, "input S!B1:B100 67 cells, the first 1 → 1.5\n"
                          "input S!D5 19 → 19.5\n"
                          "input S!D8 31 → 31.5\n");
}

TEST(sheets_are_renamed_moved_added_and_removed) {
    const Versions v = versions_new();
    book_add_sheet(v.older, "Gone");
    book_add_sheet(v.older, "Data");
    book_add_sheet(v.older, "Last");
    book_add_sheet(v.newer, "Last");
    book_add_sheet(v.newer, "Facts");
    book_add_sheet(v.newer, "Fresh");
    test_put(v.older, "Gone!A1", "77");
    test_put(v.newer, "Fresh!A1", "88");
    test_put(v.older, "Data!A1:A4", "{1;2;3;4}");
    test_put(v.newer, "Facts!A1:A4", "{1;2;3;4}");
    test_put(v.older, "A1", "=SUM(Data!A1:A4)");
    test_put(v.newer, "A1", "=SUM(Facts!A1:A4)");
    assert_differences(v, "sheet Gone removed: a sheet with cells in A1\n"
                          "sheet Fresh added: a sheet with cells in A1\n"
                          "sheet Facts renamed: Data → Facts\n"
                          "sheet Facts now comes after Last\n");
}

TEST(a_sheet_that_was_renamed_and_much_changed_is_still_compared) {
    const Versions v = versions_new();
    book_add_sheet(v.older, "Data");
    book_add_sheet(v.newer, "Facts");
    test_put(v.older, "Data!A1:A5", "{1;2;3;4;5}");
    test_put(v.newer, "Facts!A1:A5", "{1;7;8;9;5}");
    assert_causes(v, "input Facts!A2\ninput Facts!A3\ninput Facts!A4\nsheet Facts\n");
}

static void store_model(Book *book, const char *variables, const char *left, const char *right) {
    g_autoptr(Model) model = model_new(0);
    model_set_objective(model, test_address(book, "C1"), GOAL_MAX);
    model_add_variables(model, test_area(book, variables));
    model_add_constraint(model, test_area(book, variables), RELATION_INTEGER, NULL);
    model_add_constraint(model, test_area(book, left), RELATION_AT_MOST, right);
    model_store(model, book);
}

TEST_EACH(names_and_the_model_follow_an_inserted_row, 2) {
    const Versions v = versions_new();
    test_put(v.older, "A1:A4", "{1;2;3;4}");
    test_put(v.newer, "A1:A5", "{1;9;2;3;4}");
    store_model(v.older, "A1:A3", "A3", "S!$A$4");
    store_model(v.newer, "A1:A4", "A4", _i ? "7" : "S!$A$5");
    book_define_name(v.older, "Cap", WHOLE_BOOK, "S!$A$4", false);
    book_define_name(v.newer, "CAP", WHOLE_BOOK, _i ? "S!$A$1" : "S!$A$5", false);
    assert_differences(v, _i ? "rows S!2:2 1 row inserted: 9\n"
                               "name CAP =S!$A$4 → =S!$A$1\n"
                               "model S constraint S!A3 <= S!$A$4 → S!A4 <= 7\n"
                             : "rows S!2:2 1 row inserted: 9\n");
}

TEST(a_model_that_stayed_behind_is_not_added_and_removed) {
    const Versions v = versions_new();
    test_put(v.older, "A1:A4", "{1;2;3;4}");
    test_put(v.newer, "A1:A5", "{1;9;2;3;4}");
    store_model(v.older, "A1:A3", "A1", "7");
    store_model(v.newer, "A1:A3", "A1", "7");
    g_autofree char *got = compare(v, false, true);
    assert_contains(got, "variables still S!A1:A3, but that now means other cells");
    ck_assert_ptr_null(strstr(got, "removed"));
}

TEST(spills_arrays_and_settings_are_compared) {
    const Versions v = versions_new();
    test_put(v.older, "A1", "2");
    test_put(v.newer, "A1", "3");
    put_both(&v, "C1", "#=SEQUENCE(A1)");
    test_put(v.older, "E1:E2", "{=1}");
    test_put(v.newer, "E1", "{=1}");
    BookSettings settings = book_settings(v.newer);
    settings.iterate = true;
    book_configure(v.newer, settings);
    assert_differences(v, "input S!A1 2 → 3\n"
                          "formula S!E1 {=1} in E1:E2 → {=1}\n"
                          "setting iteration off → 100 turns, to within 0.001\n"
                          "result S!C3 blank → 3\n"
                          "result S!E2 1 → blank\n");
}

TEST(the_clock_and_random_numbers_make_no_difference) {
    Versions v = versions_new();
    document_free(v.documents[1]);
    g_usleep(20000);
    v.documents[1] = document_new();
    v.newer = document_book(v.documents[1]);
    book_add_sheet(v.newer, "S");
    put_both(&v, "A1", "=MOD(NOW(),1)");
    put_both(&v, "A2", "=RAND()");
    put_both(&v, "A3", "=A2*2");
    book_configure(v.newer, (BookSettings){.seed = 5});
    assert_differences(v, "");
}

enum { MOST_LINES = 6000 };

/* The place of each line of a plan in one version, or -1 if that lacks it. */
typedef struct Placement {
    int32_t rows[MOST_LINES], columns[MOST_LINES];
} Placement;

/* Leaves some lines out of each version, far enough apart to be told from edits. */
static void place_lines(GRand *random, int32_t count, int32_t *places[2], bool are_rows,
                        GString *want) {
    int32_t next[2] = {0};
    g_autoptr(GString) inserted = g_string_new(NULL);
    for (int32_t line = 0, last = 0; line < count; line++) {
        const bool lone =
            line > last + 3 && line < count - 3 && g_rand_int_range(random, 0, count) < 3;
        const int owner = g_rand_boolean(random);
        char name[ADDRESS_TEXT_SIZE];
        (are_rows ? row_format : column_format)(next[owner], name);
        for (int version = 0; version < 2; version++) {
            places[version][line] = lone && version != owner ? -1 : next[version]++;
        }
        if (lone) {
            g_string_append_printf(owner ? inserted : want, "%s S!%s:%s\n",
                                   are_rows ? "rows" : "columns", name, name);
            last = line;
        }
    }
    g_string_append(want, inserted->str);
}

/* Numbers, and in every third column a formula that reads its row's first cell and a far corner. */
static void fill_version(Book *book, const Placement *placed, int32_t rows, int32_t columns,
                         guint32 seed, int32_t variety) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    char corner[ADDRESS_TEXT_SIZE];
    address_format((Address){0, placed->rows[rows - 1], 0}, corner);
    for (int32_t i = 0; i < rows * columns; i++) {
        const Address at = {0, placed->rows[i % rows], placed->columns[i / rows]};
        const int32_t number = g_rand_int_range(random, 0, variety);
        if (at.row < 0 || at.column < 0) {
            continue;
        }
        g_autofree char *formula = g_strdup_printf("$A%d*%d+%s", at.row + 1, i / rows, corner);
        if (i / rows % 3 == 2) {
            book_set_formula(book, at, book_compile(book, formula, strlen(formula), at));
        } else {
            book_set_value(book, at, value_number(number));
        }
    }
}

TEST_EACH(planted_changes_are_found_and_nothing_else, 40) {
    static Placement placed[2];
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    const int32_t rows = g_rand_int_range(random, 12, _i % 8 ? 200 : 3000);
    const int32_t columns = g_rand_int_range(random, 12, 24);
    g_autoptr(GString) want = g_string_new(NULL);
    place_lines(random, rows, (int32_t *[]){placed[0].rows, placed[1].rows}, true, want);
    place_lines(random, columns, (int32_t *[]){placed[0].columns, placed[1].columns}, false, want);
    const Versions v = versions_new();
    const int32_t variety = _i % 3 ? 1000000 : 5;
    fill_version(v.older, &placed[0], rows, columns, (guint32)_i, variety);
    fill_version(v.newer, &placed[1], rows, columns, (guint32)_i, variety);
    const Address edited = {0, placed[1].rows[rows - 2], 1};
    book_set_value(v.newer, edited, value_number(-1));
    g_autofree char *all = g_strdup_printf("input S!B%d\n%s", edited.row + 1, want->str);
    assert_causes(v, all);
}

TEST(the_command_compares_files) {
    g_autoptr(Run) run = run_shell(
        "cellsolve calc \"$SAMPLES/product-mix.xlsx\" --set H14=520 -o new.xlsx >/dev/null;"
        "cellsolve diff \"$SAMPLES/product-mix.xlsx\" new.xlsx");
    assert_exit(run, 4);
    assert_contains(run->out, "Inputs:\n");
    assert_contains(run->out, "→ 520\n");
    g_autoptr(Run) same = run_shell("cellsolve diff new.xlsx new.xlsx");
    assert_exit(same, 0);
    ck_assert_str_eq(same->out, "No differences.\n");
    g_autoptr(Run) missing = run_shell("cellsolve diff new.xlsx none.xlsx");
    assert_exit(missing, 1);
    assert_contains(missing->err, "none.xlsx");
}
