/* Blocks of cells, kinds, sheets, names, files in memory and a solve's arrays. */
#include "api/cellsolve.h"
#include "support/program.h"
#include "xlsx/packages.h"

/* Blocks leave out the arrays that they don't need. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

enum { BLANK, NUMBER, TEXT, BOOLEAN, ERROR, DATE, DATE_TIME, TIME, DURATION, FORMULA };

#define NUMBERS(...) .numbers = ((const double[]){__VA_ARGS__})
#define KINDS(...) .kinds = ((const unsigned char[]){__VA_ARGS__})
#define TEXTS(packed) .texts = (packed), .text_size = sizeof(packed)

static CellsolveBook *book_of_recipe(const Recipe *recipe) {
    g_autoptr(GBytes) bytes = build_package(recipe);
    CellsolveBook *book =
        cellsolve_open_memory(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), NULL, NULL);
    ck_assert_ptr_nonnull(book);
    return book;
}

static CellsolveBook *open_sample(const char *name) {
    g_autofree char *path = test_source_path(name);
    CellsolveBook *book = cellsolve_open(path, NULL);
    ck_assert_ptr_nonnull(book);
    return book;
}

static int kind_at(CellsolveBook *book, const char *cell) {
    CellsolveCellKind kind = CELLSOLVE_CELL_FORMULA;
    ck_assert(cellsolve_get_kind(book, cell, &kind, NULL));
    return (int)kind;
}

static void assert_not_set(CellsolveBook *book, const char *cells, CellsolveBlock block,
                           const char *part) {
    CellsolveError *error = NULL;
    ck_assert(!cellsolve_set_block(book, cells, &block, &error));
    assert_contains(cellsolve_error_message(error), part);
    cellsolve_error_free(error);
}

TEST(the_version_macros_are_those_of_configure) {
    ck_assert_str_eq(CELLSOLVE_VERSION, PACKAGE_VERSION);
    ck_assert_str_eq(G_STRINGIFY(CELLSOLVE_VERSION_MAJOR) "." G_STRINGIFY(
                         CELLSOLVE_VERSION_MINOR) "." G_STRINGIFY(CELLSOLVE_VERSION_PATCH),
                     cellsolve_version());
}

TEST(a_block_of_every_kind_survives_saving_to_memory) {
    const CellsolveBlock mixed = {
        2, 5, NUMBERS(NAN, 1.5, NAN, 1, NAN, 45322, 45322.5, 0.25, 1.25, NAN),
        KINDS(BLANK, NUMBER, TEXT, BOOLEAN, ERROR, DATE, DATE_TIME, TIME, DURATION, TEXT),
        TEXTS("#N/A\0#N/A\0=1+1")};
    CellsolveBook *book = cellsolve_book_new();
    ck_assert(cellsolve_set_block(book, "B2", &mixed, NULL));
    size_t size = 0;
    const void *bytes = cellsolve_save_memory(book, &size, NULL);
    CellsolveBook *again = cellsolve_open_memory(bytes, size, NULL, NULL);
    cellsolve_book_free(book);

    CellsolveBlock got;
    ck_assert(cellsolve_get_block(again, "B2:F3", &got, NULL));
    ck_assert(got.rows == 2 && got.columns == 5 && !got.is_cell);
    ck_assert_mem_eq(got.kinds, mixed.kinds, 10);
    ck_assert_mem_eq(got.numbers, mixed.numbers, 10 * sizeof(double));
    ck_assert_uint_eq(got.text_size, mixed.text_size);
    ck_assert_mem_eq(got.texts, mixed.texts, mixed.text_size);
    ck_assert_int_eq(kind_at(again, "D2"), CELLSOLVE_CELL_TEXT);
    ck_assert_int_eq(kind_at(again, "F2"), CELLSOLVE_CELL_ERROR);
    cellsolve_book_free(again);
}

TEST(bytes_that_are_no_workbook_are_refused_by_name) {
    CellsolveError *error = NULL;
    ck_assert_ptr_null(cellsolve_open_memory("", 0, "upload", &error));
    assert_contains(cellsolve_error_message(error), "upload: ");
    ck_assert(!cellsolve_error_is_memory(error));
    cellsolve_error_free(error);
}

TEST(a_lack_of_memory_is_a_limit_of_its_own_kind) {
    CellsolveError *error = NULL;
    ck_assert_ptr_null(cellsolve_open_memory("", SIZE_MAX / 2, NULL, &error));
    ck_assert(cellsolve_error_kind(error) == CELLSOLVE_ERROR_LIMIT &&
              cellsolve_error_is_memory(error));
    cellsolve_error_free(error);
}

TEST(a_block_takes_the_shape_of_its_cells) {
    CellsolveBook *book = cellsolve_book_new();
    ck_assert(cellsolve_set_block(book, "A1:C1", &(CellsolveBlock){3, 1, NUMBERS(7, 8, 9)}, NULL));
    ck_assert_str_eq(cellsolve_get_text(book, "C1", NULL), "9");
    ck_assert(cellsolve_set_block(book, "A1:A3", &(CellsolveBlock){1, 3, NUMBERS(1, 2, 3)}, NULL));
    ck_assert(cellsolve_set_block(book, "B1:B3", &(CellsolveBlock){1, 1, NUMBERS(10)}, NULL));
    ck_assert(cellsolve_set_block(book, "C1:C3",
                                  &(CellsolveBlock){1, 1, KINDS(FORMULA), TEXTS("=A1*B1")}, NULL));
    ck_assert_str_eq(cellsolve_get_text(book, "C3", NULL), "30");
    CellsolveBlock got;
    ck_assert(cellsolve_get_block(book, "C:D", &got, NULL) && got.rows == 3 && got.columns == 2);
    ck_assert(cellsolve_get_block(book, "Sheet1", &got, NULL) && got.rows * got.columns == 9);
    ck_assert(cellsolve_get_block(book, "Z9", &got, NULL) && got.is_cell && isnan(*got.numbers));
    cellsolve_book_free(book);
}

TEST(a_column_of_numbers_extends_its_sheet) {
    CellsolveBook *book = cellsolve_book_new();
    ck_assert(cellsolve_set(book, "B1", "=SUM(A:A)", NULL) && cellsolve_calculate(book, NULL));
    ck_assert(cellsolve_set_block(book, "A1", &(CellsolveBlock){4, 1, NUMBERS(1, 2, 4, 8)}, NULL));
    ck_assert_str_eq(cellsolve_get_text(book, "B1", NULL), "15");
    cellsolve_book_free(book);
}

TEST(a_refused_block_changes_nothing) {
    CellsolveBook *book = book_of_recipe(&(Recipe){
        .rows = "<row><c><v>7</v></c><c><f t='array' ref='B1:C1'>{1,2}</f><v>1</v></c></row>"});
    assert_not_set(book, "A1", (CellsolveBlock){1, 2, NUMBERS(1, 2)}, "array formula");
    assert_not_set(book, "A1:A3", (CellsolveBlock){2, 1, NUMBERS(1, 2)}, "3 by 1");
    assert_not_set(book, "A1", (CellsolveBlock){2, 1, NUMBERS(1, INFINITY)}, "row 2, column 1");
    assert_not_set(book, "XFD1", (CellsolveBlock){1, 2, NUMBERS(1, 2)}, "edge");
    assert_not_set(book, "A:XFD", (CellsolveBlock){1, 1, NUMBERS(1)}, "at most");
    CellsolveBlock pair = {2, 1, NUMBERS(1, 2), KINDS(NUMBER, FORMULA), TEXTS("=1+")};
    assert_not_set(book, "A1", pair, "Sheet1!A2");
    pair.kinds = (const unsigned char[]){NUMBER, ERROR};
    assert_not_set(book, "A1", pair, "no error");
    pair.kinds = (const unsigned char[]){TEXT, TEXT};
    assert_not_set(book, "A1", pair, "no text");
    pair.kinds = (const unsigned char[]){NUMBER, 99};
    assert_not_set(book, "A1", pair, "kind");
    assert_not_set(book, "A1", (CellsolveBlock){1, 1, KINDS(TEXT), TEXTS("\xFF")}, "UTF-8");
    ck_assert_str_eq(cellsolve_get_text(book, "A1", NULL), "7");

    ck_assert(cellsolve_set_block(
        book, "B1", &(CellsolveBlock){1, 2, NUMBERS(0, 4), KINDS(FORMULA, NUMBER), TEXTS("=C1+A1")},
        NULL));
    ck_assert_str_eq(cellsolve_get_text(book, "B1", NULL), "11");
    cellsolve_book_free(book);
}

/* Over formulas, spills and indexed look-ups, with a calculation between the edits. */
TEST_EACH(a_block_does_what_setting_each_cell_does, 20) {
    static const char *const formulas[][2] = {
        {"E1", "=SUM(A1:C30)"},    {"E2", "=COUNTIF(A1:A30,2)"}, {"E3", "=MATCH(3,B1:B30,0)"},
        {"B5", "=SEQUENCE(4)+A1"}, {"C7:C9", "=A7*2"},           {"E4", "=SUM(OFFSET(A1,3,0,9,2))"},
        {"F1:F30", "=A1+C1"}};
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    CellsolveBook *books[] = {cellsolve_book_new(), cellsolve_book_new()};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(formulas); i++) {
        ck_assert(cellsolve_set(books[i % 2], formulas[i / 2][0], formulas[i / 2][1], NULL));
    }
    for (int round = 0; round < 10; round++) {
        const int top = g_rand_int_range(random, 1, 20);
        const int left = g_rand_int_range(random, 0, 2);
        double numbers[20];
        char cell[8];
        const int rows = g_rand_int_range(random, 1, 11);
        for (int k = 0; k < 2 * rows; k++) {
            const int drawn = g_rand_int_range(random, 0, 4);
            numbers[k] = drawn ? (double)drawn : NAN;
            g_snprintf(cell, sizeof cell, "%c%d", 'A' + left + k % 2, top + k / 2);
            ck_assert(drawn ? cellsolve_set_number(books[0], cell, drawn, NULL)
                            : cellsolve_set(books[0], cell, "", NULL));
        }
        g_snprintf(cell, sizeof cell, "%c%d", 'A' + left, top);
        const CellsolveBlock block = {(size_t)rows, 2, .numbers = numbers};
        ck_assert(cellsolve_set_block(books[1], cell, &block, NULL));
        CellsolveBlock want, got;
        ck_assert(cellsolve_get_block(books[0], "A1:F30", &want, NULL));
        ck_assert(cellsolve_get_block(books[1], "A1:F30", &got, NULL));
        ck_assert_mem_eq(got.kinds, want.kinds, 180);
        ck_assert_mem_eq(got.numbers, want.numbers, 180 * sizeof(double));
    }
    cellsolve_book_free(books[0]);
    cellsolve_book_free(books[1]);
}

TEST(a_block_with_a_stale_cell_is_not_read) {
    CellsolveBook *book = book_of_recipe(
        &(Recipe){.rows = "<row><c><v>1</v></c><c><f>Macro(A1)</f><v>7</v></c></row>"});
    CellsolveBlock got;
    ck_assert(cellsolve_set_block(book, "A1", &(CellsolveBlock){2, 1, NUMBERS(1, 5)}, NULL));
    ck_assert(cellsolve_get_block(book, "A1:B1", &got, NULL));
    ck_assert(cellsolve_set_block(book, "A1", &(CellsolveBlock){2, 1, NUMBERS(2, 5)}, NULL));
    CellsolveError *error = NULL;
    ck_assert(!cellsolve_get_block(book, "A1:B1", &got, &error));
    ck_assert_int_eq(cellsolve_error_kind(error), CELLSOLVE_ERROR_STALE);
    cellsolve_error_free(error);
    cellsolve_book_free(book);
}

TEST(sheets_names_and_extents_are_listed) {
    CellsolveBook *book = open_sample("samples/product-mix.xlsx");
    size_t rows = 0, columns = 0, count = 0;
    ck_assert(cellsolve_add_sheet(book, "Extra", NULL));
    ck_assert_str_eq(cellsolve_sheet_name(book, cellsolve_active_sheet(book)), "Product mix");
    ck_assert_str_eq(cellsolve_sheet_name(book, 1), "Extra");
    ck_assert_ptr_null(cellsolve_sheet_name(book, 2));
    ck_assert(cellsolve_extent(book, "extra", &rows, &columns, NULL) && !rows && !columns);
    ck_assert(cellsolve_set(book, "Extra!B2", "=SEQUENCE(3,2)", NULL));
    ck_assert(cellsolve_set(book, "Extra!Z99", "1", NULL) &&
              cellsolve_set(book, "Extra!Z99", "", NULL));
    ck_assert(cellsolve_extent(book, "Extra", &rows, &columns, NULL) && rows == 4 && columns == 3);
    ck_assert(!cellsolve_extent(book, "None", &rows, &columns, NULL));

    const CellsolveName *names = cellsolve_names(book, &count);
    for (; count && !g_str_equal(names->name, "solver_opt"); count--) {
        names++;
    }
    ck_assert(count && names->hidden);
    ck_assert_str_eq(names->sheet, "Product mix");
    ck_assert_str_eq(names->formula, "'Product mix'!$B$5");
    cellsolve_book_free(book);
}

TEST(a_solve_gives_its_variables_and_constraints_as_arrays) {
    CellsolveBook *book = open_sample("samples/product-mix.xlsx");
    CellsolveReport *report = cellsolve_solve(book, NULL, NULL);
    size_t count = 0;
    const CellsolveVariable *variables = cellsolve_report_variables(report, &count);
    ck_assert_uint_eq(count, 4);
    ck_assert_str_eq(variables[1].cell, "'Product mix'!C8");
    assert_near(variables[1].value, 80, 1e-9);
    assert_near(variables[1].reduced_cost, 2, 1e-9);
    ck_assert(variables[0].reduced_cost == 0);
    const CellsolveConstraint *constraints = cellsolve_report_constraints(report, &count);
    ck_assert(count == 3 && constraints[0].binding && !constraints[2].binding);
    assert_near(constraints[0].shadow_price, 6, 1e-9);
    assert_near(constraints[2].limit - constraints[2].value, 80, 1e-9);
    cellsolve_report_free(report);

    ck_assert(cellsolve_set_number(book, "H14", -1, NULL));
    report = cellsolve_solve(book, NULL, NULL);
    cellsolve_report_variables(report, &count);
    ck_assert_uint_eq(count, 0);
    constraints = cellsolve_report_conflict(report, &count);
    ck_assert(count && constraints[0].limit == -1 && isnan(constraints[0].value));
    cellsolve_report_free(report);
    cellsolve_book_free(book);
}

TEST(data_may_have_columns_of_text) {
    const CellsolveBlock block = {4, 3, NUMBERS(1, 0, 3, 2, 0, 15, 3, 0, 7, 5, 0, 21),
                                  KINDS(1, TEXT, 1, 1, TEXT, 1, 1, TEXT, 1, 1, TEXT, 1),
                                  TEXTS("cup\0pot\0cup\0pot")};
    CellsolveData *data =
        cellsolve_data_from_block((const char *[]){"x", "vessel", "y"}, &block, NULL, NULL);
    CellsolveOptions *options = cellsolve_options_new();
    cellsolve_options_add(options, "target", "y");
    cellsolve_options_add(options, "features", "x,vessel");
    CellsolveReport *report = cellsolve_regress(data, options, NULL, NULL);
    size_t count = 0;
    const double *weights = cellsolve_report_numbers(report, "weights", &count);
    ck_assert_uint_eq(count, 2);
    assert_near(weights[0], 2, 1e-9);
    assert_near(fabs(weights[1]), 10, 1e-9);
    cellsolve_report_free(report);
    cellsolve_options_free(options);
    cellsolve_data_free(data);
}

static double count_findings(CellsolveBook *book) {
    CellsolveReport *report = cellsolve_check(book, NULL, NULL);
    const double count = cellsolve_report_number(report, "count");
    cellsolve_report_free(report);
    return count;
}

TEST(check_finds_the_same_whatever_came_before) {
    const Recipe recipe = {.rows = "<row><c><v>1</v></c><c><f>A1*2</f><v>5</v></c>"
                                   "<c><f>1/A1</f><v>1</v></c></row>"};
    CellsolveBook *book = book_of_recipe(&recipe);
    ck_assert_str_eq(cellsolve_get_text(book, "B1", NULL), "2");
    ck_assert(count_findings(book) == 1 && count_findings(book) == 1);
    cellsolve_book_free(book);

    book = book_of_recipe(&recipe);
    ck_assert(cellsolve_set_number(book, "A1", 4, NULL));
    ck_assert(count_findings(book) == 1);
    ck_assert(cellsolve_set_number(book, "A1", 0, NULL));
    ck_assert(count_findings(book) == 2);
    cellsolve_book_free(book);
}

static bool cancel(const char *stage G_GNUC_UNUSED, double done G_GNUC_UNUSED,
                   double best G_GNUC_UNUSED, double bound G_GNUC_UNUSED,
                   void *context G_GNUC_UNUSED) {
    return false;
}

TEST(a_cancelled_calculation_goes_on_at_the_next_call) {
    CellsolveBook *book = cellsolve_book_new();
    ck_assert(cellsolve_set(book, "A2:A100000", "=IF(A1<0,0,A1+1)", NULL));
    cellsolve_book_watch(book, cancel, NULL);
    CellsolveError *error = NULL;
    ck_assert_ptr_null(cellsolve_get_text(book, "A100000", &error));
    ck_assert_int_eq(cellsolve_error_kind(error), CELLSOLVE_ERROR_CANCELLED);
    cellsolve_error_free(error);
    cellsolve_book_watch(book, NULL, NULL);
    ck_assert_str_eq(cellsolve_get_text(book, "A100000", NULL), "99999");
    cellsolve_book_free(book);
}

TEST(a_few_slow_formulas_can_be_cancelled) {
    CellsolveBook *book = cellsolve_book_new();
    ck_assert(cellsolve_set(book, "A1:A1000", "=SUM(SQRT(SEQUENCE(300000,1,ROW())))", NULL));
    cellsolve_book_watch(book, cancel, NULL);
    ck_assert(!cellsolve_calculate(book, NULL));
    cellsolve_book_free(book);
}
