#include "support/program.h"
#include "xlsx/packages.h"

static const char LINK[] =
    "<externalLink><externalBook><sheetNames><sheetName val='Rates'/><sheetName val='Jan 2'/>"
    "<sheetName val='Unread'/></sheetNames><definedNames>"
    "<definedName name='Table' refersTo='=Rates!$A$1:$B$4'/><definedName name='Odd'/>"
    "<definedName name='Own' refersTo=\"='Jan 2'!$B$1\" sheetId='1'/></definedNames><sheetDataSet>"
    "<sheetData sheetId='0'><row r='1'><cell r='A1' t='str'><v>a</v></cell><cell r='B1'><v>1.5</v>"
    "</cell></row><row r='2'><cell r='A2' t='str'><v>b</v></cell><cell r='B2'><v>4</v></cell>"
    "<cell r='C2' t='b'><v>1</v></cell><cell r='D2' t='e'><v>#N/A</v></cell></row></sheetData>"
    "<sheetData sheetId='1'><row r='1'><cell r='B1'><v>10</v></cell>"
    "<cell r='E1' t='str'><v>1,5</v></cell><cell r='F1' t='str'><v>3/4/2023</v></cell>"
    "</row></sheetData>"
    "<sheetData sheetId='2' refreshError='1'/></sheetDataSet></externalBook></externalLink>";

/* A1 holds 2, and B1 the formula with this stored result, which may be "". */
static Document *open_formula(const char *formula, const char *stored) {
    g_autofree char *rows =
        g_markup_printf_escaped("<row><c><v>2</v></c><c t='%s'><f>%s</f><v>%s</v></c></row>",
                                *stored == '#' ? "e" : "n", formula, stored);
    return open_recipe(&(Recipe){
        rows,
        .after_sheets = "<externalReferences><externalReference r:id='x0'/></externalReferences>"
                        "<definedNames><definedName name='far'>[1]Rates!$Z$9</definedName>"
                        "<definedName name='mine'>MACRO(1)</definedName></definedNames>",
        .parts = {{"xl/externalLinks/externalLink1.xml", LINK, "externalLink", 0}}});
}

/* What each shows once A1 is 3; a result that is kept has a "!" after it. */
static const char *const CASES[][3] = {
    {"[1]Rates!B1*A1", "3", "4.5"},
    {"[1]RATES!B1*A1", "999", "4.5"},
    {"VLOOKUP(\"b\",[1]Rates!A:B,2,0)*A1", "8", "12"},
    {"SUM([1]!Table)+'[1]Jan 2'!Own+[1]'Jan 2'!B1", "", "25.5"},
    {"SUM('[1]Rates:Jan 2'!B1)", "", "11.5"},
    {"SUM([1]Rates!B1:[1]Rates!B2)", "", "5.5"},
    {"[1]Rates!B1:B2", "", "1.5"},
    {"SUMIF([1]Rates!A1:A2,\"b\",[1]Rates!B1)", "", "4"},
    {"[1]Rates!C2&ISNA([1]Rates!D2)&ROW([1]Rates!B2)", "", "\"TRUETRUE2\""},
    {"SHEETS()+ISERROR(INDIRECT(\"Rates!B1\"))", "", "2"},
    {"IFERROR([1]Rates!#REF!,1)+IFERROR([1]#REF!A1,1)", "", "2"},
    /* Linked text shows the regional settings as the workbook's own does. */
    {"'[1]Jan 2'!E1*A1", "3", "4.5"},
    {"'[1]Jan 2'!F1+A1", "45021", "45022"},
    /* Only a stored result can show that a cell which isn't cached is blank. */
    {"[1]Rates!Z9+A1", "2", "3"},
    {"far+A1", "2", "3"},
    {"[1]Rates!Z9+A1", "7", "7!"},
    {"far+A1", "7", "7!"},
    {"[1]Rates!Z9+A1", "", "#REF!!"},
    {"SUM([1]Rates!B1:B9)", "70", "70!"},
    {"IF(A1=2,0,[1]Rates!Z9)", "0", "0!"},
    {"OFFSET([1]Rates!B1,A1*A1-3,0)", "4", "4!"},
    {"[1]Unread!A1", "0", "0!"},
    {"[2]Rates!A1", "5", "5!"},
    {"[1]!Odd", "5", "5!"},
    {"[1]!Macro(1)", "5", "5!"},
    {"SHEET([1]Rates!B1)", "5", "5!"},
    /* And that a function is unknown to Excel too. */
    {"SUMM(A1)", "#NAME?", "#NAME?"},
    {"IFERROR(SUMM(A1),A1)", "", "3"},
    {"IFERROR(__xludf.DUMMYFUNCTION(\"x\"),A1)", "2", "3"},
    {"IFERROR(MACRO(A1),0)", "5", "5!"},
    {"IFERROR(mine,0)", "5", "5!"},
    {"IF(A1=2,0,MACRO())", "0", "0!"},
    {"IFERROR(_xlfn.WEBSERVICE(A1),0)", "0", "0!"},
    {"IFERROR(_xll.Price(A1),0)", "", "#NAME?!"},
};

TEST_EACH(what_the_file_tells_is_calculated_and_the_rest_kept, G_N_ELEMENTS(CASES)) {
    g_autoptr(Document) document = open_formula(CASES[_i][0], CASES[_i][1]);
    Book *book = document_book(document);
    test_put(book, "A1", "3");
    g_autofree char *shown = test_show(book, "B1");
    g_autoptr(GArray) problems = book_problems(book);
    g_autofree char *outcome = g_strconcat(shown, problems->len ? "!" : "", NULL);
    ck_assert_str_eq(outcome, CASES[_i][2]);
}

TEST(a_function_that_one_cell_shows_to_be_a_macro_is_one_everywhere) {
    g_autoptr(Document) document = open_formula("MACRO(A1)", "5");
    Book *book = document_book(document);
    test_put(book, "C1", "=IFERROR(macro(1),0)");
    assert_shows(book, "B1:C1", "{5,#NAME?}");
}

TEST(cached_sheets_are_not_the_workbooks_own) {
    g_autoptr(Document) document = open_formula("[1]Rates!B1*A1", "3");
    Book *book = document_book(document);
    Arena arena = {0};
    ck_assert_int_eq(book_sheet_count(book), 1);
    ck_assert(!book_resolve(book, "[1]Rates!B1", 0, &arena, NULL));
    ck_assert(!book_resolve(book, "[1]!Table", 0, &arena, NULL));
    arena_clear(&arena);
    test_put(book, "C1:C2", "=IFNA([1]Rates!B1,0)");
    g_autoptr(GBytes) saved = calculate_and_save(document);
    assert_part_has(saved, SHEET_PART, "<f>_xlfn.IFNA([1]Rates!B2,0)</f><v>4</v>");
    assert_part_lacks(saved, "xl/workbook.xml", "name='Rates'");
}

TEST(a_model_is_solved_through_a_link) {
    g_autoptr(Document) document = open_formula("A1*VLOOKUP(\"b\",[1]!Table,2,0)", "8");
    g_autofree char *path = test_scratch_path("b.xlsx");
    ck_assert(document_save(document, path, NULL));
    g_autoptr(Run) run =
        run_shell("cellsolve solve b.xlsx --max B1 --vary A1 --such-that 'A1<=[1]Rates!B1' --json");
    assert_exit(run, 0);
    assert_near(run_number(run, "objective"), 6, 1e-12);
    assert_contains(run->out, "\"optimal\"");
}

/* A stored result that differs is out of date if every cell that it reads is cached. */
static const char *const GAPS[][2] = {
    {"SUM([1]Rates!A1:B2)", "5.5"}, {"SUM([1]Rates!B2:C2)", "4"},    {"SUM([1]Rates!B1:C2)", "70"},
    {"SUM([1]Rates!B2:B3)", "70"},  {"SUM('[1]Jan 2'!B1:E1)", "70"}, {"SUM('[1]Jan 2'!B1)", "10"},
};

TEST_EACH(only_a_gap_makes_a_differing_result_count, G_N_ELEMENTS(GAPS)) {
    g_autoptr(Document) document = open_formula(GAPS[_i][0], "70");
    assert_shows(document_book(document), "B1", GAPS[_i][1]);
}

/* Enough rows for queries. Column B is stored as 1 to 100, but its formulas give twice that. */
TEST(filled_conditions_on_a_link_are_right_when_reviewed_and_after) {
    g_autoptr(GString) link = g_string_new("<externalLink><externalBook><sheetNames>"
                                           "<sheetName val='P'/></sheetNames><sheetDataSet>"
                                           "<sheetData sheetId='0'>");
    g_autoptr(GString) rows = g_string_new(NULL);
    for (int row = 1; row <= 100; row++) {
        g_string_append_printf(link, "<row><cell><v>%d</v></cell></row>", 101 - row);
        g_string_append_printf(
            rows,
            "<row><c><v>%d</v></c><c><f>2*ROW()</f><v>%d</v></c><c><f>"
            "SUMPRODUCT(([1]P!$A$1:$A$101=A%d)*$B$1:$B$101)</f><v>%d</v></c></row>",
            row, row, row, row == 100 ? 77 : 101 - row);
    }
    g_string_append(link, "</sheetData></sheetDataSet></externalBook></externalLink>");
    g_autoptr(Document) document = open_recipe(&(Recipe){
        rows->str,
        .after_sheets = "<externalReferences><externalReference r:id='x0'/></externalReferences>",
        .parts = {{"xl/externalLinks/externalLink1.xml", link->str, "externalLink", 0}}});
    Book *book = document_book(document);
    assert_shows(book, "C1:C3", "{200;198;196}");
    assert_shows(book, "C98:C100", "{6;4;77}");
    test_put(book, "B2", "9");
    assert_shows(book, "C98:C99", "{6;9}");
}
