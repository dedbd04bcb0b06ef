/* What an edit may not lose, or leave stale in silence: in the library and in the commands. */
#include "api/cellsolve.h"
#include "support/program.h"
#include "xlsx/packages.h"

#define LINK(kind, target)                                                                         \
    "<Relationships><Relationship Id='r1' Type='" LINK_NAMESPACE "/" kind "' Target='" target      \
    "'/></Relationships>"

static void write_recipe(const char *name, const Recipe *recipe) {
    g_autofree char *path = test_scratch_path(name);
    g_autoptr(GBytes) bytes = build_package(recipe);
    ck_assert(g_file_set_contents(path, g_bytes_get_data(bytes, NULL),
                                  (gssize)g_bytes_get_size(bytes), NULL));
}

/* A macro in C1 reads A1 through B1, and D1 reads the macro. A2 is the data of a pivot table in
 * F1:G4, which B2 reads. A3:B3 is an array formula, and column E is formatted as text. */
static void write_plan(void) {
    write_recipe(
        "b.xlsx",
        &(Recipe){
            .before_rows = "<cols><col min='5' max='5' style='1'/></cols>",
            .rows = "<row><c><v>1</v></c><c><f>MAX(A1,0)</f><v>1</v></c>"
                    "<c><f>Macro(B1)</f><v>7</v></c><c><f>C1*2</f><v>14</v></c></row>"
                    "<row><c><v>5</v></c><c><f>G2+1</f><v>1</v></c></row>"
                    "<row><c><f t='array' ref='A3:B3'>{1,2}</f><v>1</v></c><c><v>2</v></c></row>",
            .parts = {{.name = "xl/cache.xml",
                       .kind = "pivotCacheDefinition",
                       .content = "<pivotCacheDefinition><cacheSource><worksheetSource ref='A2' "
                                  "sheet='Sheet1'/></cacheSource></pivotCacheDefinition>"},
                      {.name = "xl/worksheets/_rels/sheet1.xml.rels",
                       .content = LINK("pivotTable", "../pivot.xml")},
                      {.name = "xl/_rels/pivot.xml.rels",
                       .content = LINK("pivotCacheDefinition", "cache.xml")},
                      {.name = "xl/pivot.xml",
                       .content = "<pivotTableDefinition name='Sums'><location ref='F1:G4'/>"
                                  "</pivotTableDefinition>"},
                      {.name = "xl/styles.xml",
                       .kind = "styles",
                       .content = "<styleSheet><cellXfs><xf numFmtId='0'/><xf numFmtId='49'/>"
                                  "</cellXfs></styleSheet>"}}});
}

static CellsolveBook *open_plan(void) {
    g_autofree char *path = test_scratch_path("b.xlsx");
    CellsolveBook *book = cellsolve_open(path, NULL);
    ck_assert_ptr_nonnull(book);
    return book;
}

static void assert_stale(CellsolveBook *book, const char *cell, const char *cause) {
    CellsolveError *error = NULL;
    double number = 0;
    ck_assert_ptr_null(cellsolve_get_text(book, cell, NULL));
    ck_assert(!cellsolve_get_number(book, cell, &number, &error));
    ck_assert_int_eq(cellsolve_error_kind(error), CELLSOLVE_ERROR_STALE);
    assert_contains(cellsolve_error_message(error), cause);
    cellsolve_error_free(error);
}

TEST(a_stored_result_is_given_until_an_edit_reaches_it) {
    write_plan();
    CellsolveBook *book = open_plan();
    ck_assert_str_eq(cellsolve_get_text(book, "D1", NULL), "14");
    ck_assert(cellsolve_set(book, "A1", "1", NULL) && cellsolve_set(book, "A9", "2", NULL));
    ck_assert_str_eq(cellsolve_get_text(book, "D1", NULL), "14");
    ck_assert_ptr_null(cellsolve_stale_note(book, 0));

    ck_assert(cellsolve_set_number(book, "A1", 2, NULL));
    ck_assert(cellsolve_set(book, "A10", "=INDIRECT(\"D1\")*{1,2}", NULL));
    assert_stale(book, "C1", "Sheet1!C1 calls the unknown function");
    assert_stale(book, "B10", "Sheet1!C1");
    ck_assert_str_eq(cellsolve_get_text(book, "B1", NULL), "2");
    ck_assert_str_eq(cellsolve_get_text(book, "B2", NULL), "1");

    ck_assert(cellsolve_set(book, "C1", "4", NULL) && cellsolve_set(book, "A2", "6", NULL));
    ck_assert_str_eq(cellsolve_get_text(book, "D1", NULL), "8");
    assert_stale(book, "B2", "pivot table \"Sums\"");
    assert_contains(cellsolve_stale_note(book, 0), "Sheet1!F1:G4");
    ck_assert_ptr_null(cellsolve_stale_note(book, 1));
    cellsolve_book_free(book);
}

TEST(an_iteration_is_stale_only_while_it_does_not_converge) {
    write_recipe("b.xlsx", &(Recipe){.after_sheets = "<calcPr iterate='1'/>",
                                     .rows = "<row><c><v>2</v></c><c><f>1+A1*B1</f></c></row>"});
    CellsolveBook *book = open_plan();
    assert_stale(book, "B1", "didn't converge");
    ck_assert(cellsolve_set(book, "A1", "0", NULL));
    ck_assert_str_eq(cellsolve_get_text(book, "B1", NULL), "1");
    cellsolve_book_free(book);

    g_autoptr(Run) run =
        run_shell("cellsolve sweep b.xlsx --set A1=0 --no-solve --over A1=0,2 --get B1");
    assert_exit(run, 4);
    assert_contains(run->out, "0,calculated,1,\n");
    assert_contains(run->out, "didn't converge");
}

/* As another program would, it drops the comment that lists the stale cells. */
static void save_as_refreshed(const char *from, const char *to) {
    g_autoptr(Run) run =
        run_shell("python3 -c 'import re, zipfile\n"
                  "with zipfile.ZipFile(\"%s\") as old, zipfile.ZipFile(\"%s\", \"w\") as new:\n"
                  "    for name in old.namelist():\n"
                  "        new.writestr(name, re.sub(b\"<!--.*-->\", b\"\", old.read(name)))'",
                  from, to);
    assert_exit(run, 0);
}

/* Each is the entries that the file is made with, an edit, and the cell that the macro reads. */
static const char *const SPILL_EDITS[][3] = {
    {"--set A9=1", "'A1==SEQUENCE(3)'", "A2"},
    {"--set 'A1==SEQUENCE(3)'", "'A1==SEQUENCE(3)^2'", "A2"},
    {"--set 'A1==SEQUENCE(3)'", "A3=x", "A1"},
    {"--set 'A1==SEQUENCE(3)' --set A3=x", "A3=", "A2"},
};

TEST_EACH(a_macro_is_stale_when_a_spill_under_it_changes, G_N_ELEMENTS(SPILL_EDITS)) {
    g_autofree char *rows =
        g_strdup_printf("<row><c r='C1'><f>Macro(%s)</f><v>7</v></c></row>", SPILL_EDITS[_i][2]);
    write_recipe("a.xlsx", &(Recipe){.rows = rows});
    g_autoptr(Run) made = run_shell("cellsolve calc a.xlsx %s -o made.xlsx", SPILL_EDITS[_i][0]);
    ck_assert_msg(scratch_exists("made.xlsx"), "%s", made->err);
    save_as_refreshed("made.xlsx", "b.xlsx");
    g_autoptr(Run) aside = run_shell("cellsolve trace b.xlsx C1 --set F1=1");
    assert_exit(aside, 0);
    g_autoptr(Run) run = run_shell("cellsolve calc b.xlsx --set %s --json", SPILL_EDITS[_i][1]);
    assert_contains(run->out, "\"stale\": [{\"cell\": \"Sheet1!C1\"");
}

#define GOAL "--vary A9 --target B9=20 "

static const struct {
    const char *words;
    int code;
    const char *said;
} COMMANDS[] = {
    {"calc b.xlsx --set A2=1", 4, "pivot table \"Sums\""},
    {"calc b.xlsx --set A1=2 --json", 4, "\"stale\": [{\"cell\": \"Sheet1!C1\""},
    {"trace b.xlsx D1 --set A1=2", 4, "Sheet1!C1 calls"},
    {"trace b.xlsx B1 --set A1=2", 0, "Sheet1!C1 calls"},
    {"solve b.xlsx " GOAL "--set B9==A9+D1", 0, "optimal"},
    {"solve b.xlsx " GOAL "--set B9==A9+D1 --set A1=2", 4, "rests on"},
    {"solve b.xlsx " GOAL "--set B9==A9 --set A1=2 --such-that 'A9<=2*D1'", 4, "rests on"},
    {"solve b.xlsx --vary A2 --target B9=20 --set B9==A2", 0, "pivot table"},
    {"sweep b.xlsx --set C1=0 --no-solve --over A2=1,2 --get B2", 4, "pivot table"},
    {"calc b.xlsx --set A3=1", 1, "array formula Sheet1!A3:B3"},
    {"calc b.xlsx --set A2:A3==1", 1, "array formula Sheet1!A3:B3"},
    {"sweep b.xlsx --no-solve --over A3=1,2 --get B3", 1, "array formula Sheet1!A3:B3"},
    {"calc b.xlsx --set C1=0 --set A3:B3=9 --get A3:B3 --csv", 0, "9,9"},
    {"calc b.xlsx --set C1=0 --set D9:E9=007 --get D9:E9 --json", 0, "[[7, \"007\"]]"},
    {"calc b.xlsx --set C1=0 --set E9=1/3 --set E8==1+1 --get E8:E9 --json", 0, "[[2], [\"1/3\"]]"},
    {"calc b.xlsx --set D9:E9=1/3", 2, "could mean several things"},
    {"sweep b.xlsx --set C1=0 --no-solve --over E9=007,x --get E9 --json", 0,
     "\"values\": {\"E9\": \"007\"}"},
    {"sweep b.xlsx --set C1=0 --no-solve --over E9=1:2:1 --get E9 --json -o s.xlsx", 0,
     "\"values\": {\"E9\": \"2\"}"},
    {"sweep b.xlsx --set C1=0 --no-solve --cases c.csv --get D9 --get E9 --json", 0,
     "\"values\": {\"D9\": 7, \"E9\": \"007\"}"},
    {"sweep b.xlsx --set C1=0 --no-solve --cases c.xlsx --get D9 --get E9 --json", 0,
     "\"values\": {\"D9\": \"007\", \"E9\": \"7\"}"},
};

TEST_EACH(commands_keep_text_and_arrays_and_name_what_is_stale, G_N_ELEMENTS(COMMANDS)) {
    write_plan();
    scratch_write("c.csv", "D9,E9\n007,007\n");
    write_recipe("c.xlsx", &(Recipe){.strings = "<si><t>D9</t></si><si><t>E9</t></si>"
                                                "<si><t>007</t></si>",
                                     .rows = "<row><c t='s'><v>0</v></c><c t='s'><v>1</v></c></row>"
                                             "<row><c t='s'><v>2</v></c><c><v>7</v></c></row>"});
    g_autoptr(Run) run = run_shell("cellsolve %s 2>&1", COMMANDS[_i].words);
    assert_exit(run, COMMANDS[_i].code);
    assert_contains(run->out, COMMANDS[_i].said);
}

static const char *const REFUSED[][2] = {
    {"regress b.xlsx --target y -o b.xlsx", "is an input"},
    {"svm ./b.xlsx -o soft.xlsx", "is an input"},
    {"svm - -o b.xlsx < b.xlsx", "is an input"},
    {"sweep soft.xlsx --no-solve --over A1=1 --get A1 -o hard.xlsx", "is an input"},
    {"sweep b.xlsx --no-solve --cases data --get A1 -o data", "is an input"},
    {"predict b.xlsx data -o data", "is an input"},
    {"predict b.xlsx data -o soft.csv", "is an input"},
    {"calc b.xlsx -o b.xlsm", "ends in .xlsx"},
    {"calc b.xlsx -o b.docx", "ends in .xlsx"},
    {"descend x^2 --start x=1 -o b.xltx", "ends in .xlsx"},
};

TEST_EACH(an_output_that_would_lose_something_is_refused, G_N_ELEMENTS(REFUSED)) {
    write_plan();
    scratch_write("data", "A1\n1\n");
    g_autoptr(Run) run =
        run_shell("ln -s b.xlsx soft.xlsx; ln -s b.xlsx soft.csv; ln b.xlsx hard.xlsx; "
                  "before=$(cksum *); cellsolve %s; code=$?; "
                  "[ \"$before\" = \"$(cksum *)\" ] && exit $code",
                  REFUSED[_i][0]);
    assert_exit(run, 2);
    assert_contains(run->err, REFUSED[_i][1]);
}

TEST(macros_are_saved_only_under_their_own_extension) {
    write_recipe("m.xlsm",
                 &(Recipe){.rows = "",
                           .parts = {{.name = "[Content_Types].xml",
                                      .content = "<Types><Override PartName='/xl/workbook.xml' "
                                                 "ContentType='application/vnd.ms-excel.sheet."
                                                 "macroEnabled.main+xml'/></Types>"}}});
    g_autoptr(Run) run = run_shell("cellsolve calc m.xlsm -o n.XLSM && cellsolve calc m.xlsm -o "
                                   "n.tmp && cellsolve calc m.xlsm -o n.xlsx");
    assert_exit(run, 2);
    assert_contains(run->err, "ends in .xlsm");
    ck_assert(scratch_exists("n.tmp") && !scratch_exists("n.xlsx"));
}

TEST(a_file_that_changed_on_disk_is_not_overwritten) {
    g_autofree char *path = test_scratch_path("b.xlsx");
    g_autofree char *other = test_scratch_path("c.xlsx");
    CellsolveError *error = NULL;
    write_plan();
    CellsolveBook *first = open_plan();
    CellsolveBook *second = open_plan();
    ck_assert(cellsolve_set(first, "A9", "1", NULL) && cellsolve_save(first, path, NULL));
    ck_assert(cellsolve_set(first, "A9", "2", NULL) && cellsolve_save(first, path, NULL));
    ck_assert(!cellsolve_save(second, path, &error));
    assert_contains(cellsolve_error_message(error), "has changed on disk");
    ck_assert(cellsolve_save(second, other, NULL));
    cellsolve_book_free(second);
    second = open_plan();
    ck_assert_str_eq(cellsolve_get_text(second, "A9", NULL), "2");
    cellsolve_error_free(error);
    cellsolve_book_free(first);
    cellsolve_book_free(second);
}

TEST(a_fit_is_not_saved_over_its_data) {
    g_autofree char *path = test_scratch_path("data");
    scratch_write("data", "x,t\n0,-1\n1,1\n");
    CellsolveData *data = cellsolve_data_read(path, NULL, NULL);
    CellsolveBook *book = NULL;
    CellsolveReport *report = cellsolve_svm(data, NULL, &book, NULL);
    cellsolve_data_free(data);
    ck_assert(!cellsolve_save(book, path, NULL) && !cellsolve_report_save(report, path, NULL));
    g_autoptr(Run) run = run_shell("cat data");
    ck_assert_str_eq(run->out, "x,t\n0,-1\n1,1\n");
    cellsolve_report_free(report);
    cellsolve_book_free(book);
}

/* Frees the book. */
static CellsolveBook *save_and_open(CellsolveBook *book) {
    size_t size = 0;
    const void *bytes = cellsolve_save_memory(book, &size, NULL);
    CellsolveBook *again = cellsolve_open_memory(bytes, size, NULL, NULL);
    ck_assert_ptr_nonnull(again);
    cellsolve_book_free(book);
    return again;
}

TEST(what_was_stale_when_saved_is_stale_when_opened) {
    write_plan();
    CellsolveBook *book = open_plan();
    ck_assert(cellsolve_set(book, "A9", "1", NULL));
    book = save_and_open(book);
    ck_assert_ptr_null(cellsolve_stale_note(book, 0));

    ck_assert(cellsolve_set(book, "A1", "2", NULL));
    book = save_and_open(save_and_open(book));
    ck_assert(!cellsolve_get_text(book, "D1", NULL) && cellsolve_get_text(book, "B2", NULL));
    ck_assert(cellsolve_set(book, "A2", "6", NULL));
    book = save_and_open(book);
    assert_contains(cellsolve_stale_note(book, 0), "Sheet1!C1 calls");
    assert_contains(cellsolve_stale_note(book, 1), "Sheet1!F1:G4 is a pivot table");
    ck_assert_ptr_null(cellsolve_stale_note(book, 2));

    ck_assert(cellsolve_set(book, "C1", "3", NULL));
    book = save_and_open(book);
    ck_assert_str_eq(cellsolve_get_text(book, "D1", NULL), "6");
    ck_assert_ptr_null(cellsolve_get_text(book, "B2", NULL));
    cellsolve_book_free(book);
}
