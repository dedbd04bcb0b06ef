#include "jobs/job.h"
#include "sheet/recalc/calculate.h"
#include "support/program.h"
#include "xlsx/packages.h"

#define TABLE_PART "xl/tables/table1.xml"
#define CHART_PART "xl/charts/chart1.xml"
#define TEXT(cell, text) "<c r='" cell "' t='inlineStr'><is><t>" text "</t></is></c>"
#define HEADER "<row r='1'>" TEXT("A1", "Code") TEXT("B1", "Units") TEXT("C1", "Share") "</row>"
#define SALE(row, more)                                                                            \
    "<row r='" row "'" more ">" TEXT("A" row, "x") "<c r='B" row "' s='1'><v>" row "</v></c>"      \
                                                   "<c r='C" row "'><f>B" row                      \
                                                   "/$B$5</f></c></row>"
#define TOTALS                                                                                     \
    "<row r='5'>" TEXT("A5", "Total") "<c r='B5' "                                                 \
                                      "s='2'><f>SUBTOTAL(109,Sales[Units])</f></c></row>"
#define SHEET_LINKS                                                                                \
    {                                                                                              \
        "xl/worksheets/_rels/sheet1.xml.rels",                                                     \
            .content = "<Relationships "                                                           \
                       "xmlns='http://schemas.openxmlformats.org/package/2006/relationships'>"     \
                       "<Relationship Id='t' Type='" LINK_NAMESPACE                                \
                       "/table' Target='../tables/table1.xml'/>"                                   \
                       "</Relationships>"                                                          \
    }
#define COLUMNS(formula)                                                                           \
    "<tableColumns count='3'><tableColumn id='1' name='Code'/><tableColumn id='2' name='Units'/>"  \
    "<tableColumn id='3' name='Share'><calculatedColumnFormula>" formula                           \
    "</calculatedColumnFormula></tableColumn></tableColumns></table>"

static const Recipe SALES = {
    HEADER SALE("2", "") SALE("3", " hidden='1'") SALE("4", "") TOTALS,
    .after_rows = "<conditionalFormatting sqref='B2:B4 E9'><cfRule type='expression' priority='1'>"
                  "<formula>B2&gt;AVERAGE($B$2:$B$4)</formula></cfRule></conditionalFormatting>",
    .after_sheets = "<definedNames><definedName name='Sold'>Sheet1!$B$2:$B$4</definedName>"
                    "</definedNames>",
    .parts = {
        SHEET_LINKS,
        {TABLE_PART,
         .content =
             "<table xmlns='" MAIN_NAMESPACE "' id='1' displayName='Sales' totalsRowCount='1' "
             "ref='A1:C5'><autoFilter ref='A1:C4'><filterColumn colId='1'><filters>"
             "<filter val='2'/></filters></filterColumn></autoFilter>" COLUMNS("B2/$B$5")},
        {"xl/styles.xml",
         "<styleSheet xmlns='" MAIN_NAMESPACE "'><cellXfs><xf/><xf numFmtId='2'/>"
         "<xf numFmtId='3'/></cellXfs></styleSheet>",
         .kind = "styles"},
        {CHART_PART, .content = "<chartSpace><val><numRef><f>Sheet1!$B$2:$B$4</f><numCache>"
                                "<ptCount val='3'/></numCache></numRef></val></chartSpace>"}}};

/* Runs `calc` with one more load. Returns the message of a failure, which the caller frees. */
static char *try_load(Document *document, Options *options, const char *target, const char *text) {
    g_autofree char *name = g_strdup_printf("data%zu.csv", options_count(options, "load"));
    g_autofree char *path = test_scratch_path(name);
    g_autofree char *value = g_strconcat(target, "=", path, NULL);
    ck_assert(g_file_set_contents(path, text, -1, NULL));
    options_add(options, "load", value);
    g_autoptr(GError) error = NULL;
    g_autoptr(Report) report =
        job_run(&CALC_JOB, (JobCall){.document = document, .options = options}, &error);
    return report ? NULL : g_strdup(error->message);
}

static void load(Document *document, const char *target, const char *text) {
    g_autoptr(Options) options = options_new();
    g_autofree char *message = try_load(document, options, target, text);
    ck_assert_msg(!message, "%s", message);
}

static void assert_load_fails(Document *document, const char *target, const char *text,
                              const char *words) {
    g_autoptr(Options) options = options_new();
    g_autofree char *message = try_load(document, options, target, text);
    ck_assert_msg(message && strstr(message, words), "%s", message ? message : "it was loaded");
}

static Document *blank_book(void) {
    Document *document = document_new();
    book_add_sheet(document_book(document), "Sheet1");
    test_put(document_book(document), "A1:B1", "{\"Name\",2024}");
    return document;
}

static const char *const RANGES[][3] = {
    {"A2:A4", "4\n5\n6\n", "{4;5;6}"},
    {"A2:A3", "\xEF\xBB\xBFUnits\r\n4\r\n5%\r\n\r\n", "{4;0.05}"},
    {"A2:A3", "Sales in May\n\nUnits\n4\n5\n", "{4;5}"},
    {"A2:A3", "Units\n1,5\n2,25\n", "{1.5;2.25}"},
    {"A2:A3", "name\nItem 1\nItem 2\n", "{\"Item 1\";\"Item 2\"}"},
    {"A2:A3", "Ann\nTotal\n", "{\"Ann\";\"Total\"}"},
    {"A2:A4", "007\n12\n1234567890123456789\n", "{\"007\";\"12\";\"1234567890123456789\"}"},
    {"A2:A4", "=1+1\n1-2\nMARCH1\n", "{\"=1+1\";\"1-2\";\"MARCH1\"}"},
    {"A2:A3", "Day\n01/02/2024\n13/02/2024\n", "{45323;45335}"},
    {"A2:A3", "01/02/2024\n02/13/2024\n", "{45293;45335}"},
    {"A2:B3", "sep=;\n01.02.2024;1.234,5\n2024-01-31;2\n", "{45323,1234.5;45322,2}"},
    {"A2:B3", "Name\t2024\na\tTRUE\n\nb\t#N/A\n", "{\"a\",TRUE;\"b\",#N/A}"},
    {"A2:B2", ",1,2,\n", "{1,2}"},
    {"A1:A3", "Item\n1\n2\n", "{\"Item\";1;2}"},
};

TEST_EACH(a_range_takes_a_file_as_people_save_it, G_N_ELEMENTS(RANGES)) {
    g_autoptr(Document) document = blank_book();
    load(document, RANGES[_i][0], RANGES[_i][1]);
    assert_shows(document_book(document), RANGES[_i][0], RANGES[_i][2]);
}

TEST(a_range_takes_columns_by_the_headings_above_it) {
    g_autoptr(Document) document = blank_book();
    test_put(document_book(document), "A1:B1", "{\"Low\",\"High\"}");
    load(document, "A2:B3", "high,low\n9,1\n8,2\n");
    assert_shows(document_book(document), "A2:B3", "{1,9;2,8}");
}

TEST(a_blank_line_is_a_blank_cell_and_a_number_stays_one) {
    g_autoptr(Document) document = blank_book();
    Book *book = document_book(document);
    test_put(book, "A2:A4", "{1;1;1}");
    test_put(book, "C1:D1", "{=SUM(A2:A4)*{1,0}+COUNTBLANK(A2:A4)*{0,1}}");
    load(document, "A2:A4", "01\n\n02\n");
    assert_shows(book, "C1:D1", "{3,1}");
}

static const char *const MISFITS[][3] = {
    {"A2:A4", "4\n5\n", "2 rows of 1 column, but A2:A4 has 3 rows of 1 column"},
    {"A2:A4", "Units\n4\n5\n", "2 rows of 1 column below its header"},
    {"A2:A3", "Ann\nBob\nCy\n", "--header 1"},
    {"A2:A4", "4,5,6\n", "1 row of 3 columns"},
    {"A2:A3", "1,5\n2,5\n", "--decimal comma"},
    {"A2:B3", "a;1.234\nb;2\n", "could mean"},
    {"A2:B3", "a;1.5\nb;2,5\n", "line 2: \"2,5\" has another decimal mark"},
    {"A2:A3", "01/02/2024\n03/04/2024\n", "could be two dates"},
    {"A2:A3", "13/02/2024\n02/13/2024\n", "both orders"},
    {"A2:A3", "", "empty"},
};

TEST_EACH(a_misfit_changes_nothing, G_N_ELEMENTS(MISFITS)) {
    g_autoptr(Document) document = blank_book();
    test_put(document_book(document), "A2:B2", "{7,8}");
    assert_load_fails(document, MISFITS[_i][0], MISFITS[_i][1], MISFITS[_i][2]);
    assert_shows(document_book(document), "A2:B2", "{7,8}");
}

TEST(a_later_misfit_stops_the_earlier_loads) {
    g_autoptr(Document) document = blank_book();
    g_autoptr(Options) options = options_new();
    ck_assert_ptr_null(try_load(document, options, "A2", "1\n"));
    test_put(document_book(document), "A2", "7");
    g_autofree char *message = try_load(document, options, "A3", "1\n2\n");
    assert_contains(message, "data1.csv has 2 rows");
    assert_shows(document_book(document), "A2", "7");
}

TEST(a_table_that_has_grown_is_saved) {
    g_autoptr(Document) document = open_recipe(&SALES);
    load(document, "Sales", "code;Units\n007;1\nb;2\nc;3\nd;4\ne;10\nTotal;20\n");
    g_autoptr(GBytes) saved = calculate_and_save(document);
    assert_part_has(saved, TABLE_PART,
                    "ref='A1:C7'><autoFilter ref='A1:C6'><filterColumn colId='1'></");
    assert_part_has(saved, TABLE_PART, "B2/$B$7");
    assert_part_has(saved, SHEET_PART, "<c r='B5' s='1'><v>4</v></c>");
    assert_part_has(saved, SHEET_PART,
                    "<c r='B7' s='2'><f>SUBTOTAL(109,Sales[Units])</f><v>20</v>");
    assert_part_has(saved, SHEET_PART, "sqref='B2:B6 E9'");
    assert_part_has(saved, SHEET_PART, "B2&gt;AVERAGE($B$2:$B$6)");
    assert_part_lacks(saved, SHEET_PART, "hidden");
    assert_part_has(saved, "xl/workbook.xml", "Sheet1!$B$2:$B$6");
    assert_part_has(saved, CHART_PART, "$B$2:$B$6</f><numCache><ptCount val='5'/>");
}

TEST(a_table_is_right_after_any_series_of_loads) {
    g_autoptr(GRand) random = g_rand_new_with_seed(16);
    Document *document = open_recipe(&SALES);
    test_put(document_book(document), "E1",
             "=SUM(B2:B4)&\" \"&B5&\" \"&ROWS(Sold)&\" \"&SUM(B1:B5)");
    test_put(document_book(document), "E3", "=SUMPRODUCT($B$2:$B$4*Sales[Units]^0)=B5");
    test_put(document_book(document), "E2", "=ROUND(SUM(Sales[Share]),9)&\" \"&COUNT(B:C)");
    for (int turn = 0; turn < 40; turn++) {
        const int rows = g_rand_int_range(random, 1, 7);
        g_autoptr(GString) file = g_string_new(NULL);
        int sum = 0;
        for (int row = 0; row < rows; row++) {
            const int units = g_rand_int_range(random, 1, 99);
            g_string_append_printf(file, "item,%d\n", units);
            sum += units;
        }
        load(document, "Sales", file->str);
        if (g_rand_boolean(random)) {
            g_autoptr(GBytes) saved = calculate_and_save(document);
            document_free(document);
            document = open_package(saved);
        }
        g_autofree char *want =
            g_strdup_printf("{\"%d %d %d %d\";\"1 %d\"}", sum, sum, rows, 2 * sum, 2 * rows + 1);
        assert_shows(document_book(document), "E1:E2", want);
        assert_shows(document_book(document), "E3", "TRUE");
    }
    document_free(document);
}

TEST(a_table_without_data_takes_its_formulas_from_its_definition) {
    g_autoptr(Document) document = open_recipe(&(Recipe){
        HEADER, .parts = {SHEET_LINKS,
                          {TABLE_PART, .content = "<table xmlns='" MAIN_NAMESPACE
                                                  "' id='1' displayName='Sales' "
                                                  "ref='A1:C2' insertRow='1'>" COLUMNS("2*B2")}}});
    load(document, "Sales", "Code,Units\na,1\nb,2\n");
    assert_shows(document_book(document), "C2:C3", "{2;4}");
    g_autoptr(GBytes) saved = calculate_and_save(document);
    assert_part_lacks(saved, TABLE_PART, "insertRow");
}

TEST(a_balance_keeps_its_opening_row_and_an_exception_goes) {
    g_autoptr(Document) document = open_recipe(&SALES);
    Book *book = document_book(document);
    load(document, "Sales", "a,1\nb,1\nc,1\nd,1\ne,1\n");
    test_put(book, "C2", "100");
    test_put(book, "C3:C6", "=C2+B3");
    test_put(book, "C4", "0");
    load(document, "Sales", "Code,Units,Share\na,1,0\nb,2,0\nc,3,0\n");
    assert_shows(book, "C2:C4", "{100;102;105}");
    load(document, "Sales", "a,1\n");
    g_autoptr(GBytes) saved = calculate_and_save(document);
    g_autoptr(Document) again = open_package(saved);
    load(again, "Sales", "a,1\nb,7\n");
    assert_shows(document_book(again), "C2:C3", "{100;107}");
}

static void assert_dates_shown(const Document *document, const char *where, const char *want) {
    Book *book = document_book(document);
    const Area area = test_area(book, where);
    for (size_t i = 0; i < area_size(area); i++) {
        const uint16_t style = book_cell(book, area_element(area, i)).style;
        ck_assert_int_eq(document_style_is_date(document, style), want[i] == 'd');
    }
}

TEST(a_date_shows_as_one_unless_its_cell_has_a_format) {
    g_autoptr(Document) document = open_recipe(&SALES);
    load(document, "Sales", "Code,Units\n2024-01-31,2024-01-31\n9:30,1\n45000,2\n31.01.2024,3\n");
    load(document, "H1:I1", "2024-01-31;7\n");
    g_autoptr(GBytes) saved = calculate_and_save(document);
    g_autoptr(Document) again = open_package(saved);
    assert_dates_shown(again, "A2:A5", "dd-d");
    assert_dates_shown(again, "B2", "-");
    assert_dates_shown(again, "H1:I1", "d-");
}

TEST(only_a_sheets_dates_change_with_the_date_system) {
    g_autoptr(Document) data = blank_book();
    load(data, "A1:A2", "2024-01-31\n500\n");
    load(data, "B1:B2", "1\n2\n");
    book_calculate(document_book(data), NULL);
    g_autofree char *path = test_scratch_path("data.xlsx");
    ck_assert(document_save(data, path, NULL));
    g_autoptr(Document) document = blank_book();
    BookSettings settings = book_settings(document_book(document));
    settings.conventions.date1904 = true;
    book_configure(document_book(document), settings);
    g_autoptr(Options) options = options_new();
    g_autofree char *value = g_strconcat("C1:D2=", path, NULL);
    options_add(options, "load", value);
    g_autoptr(Report) report =
        job_run(&CALC_JOB, (JobCall){.document = document, .options = options}, NULL);
    ck_assert_ptr_nonnull(report);
    assert_shows(document_book(document), "C1:C2", "{43860;500}");
    assert_dates_shown(document, "C1:C2", "d-");
}

TEST(a_header_alone_empties_a_table_which_can_be_filled_again) {
    g_autoptr(Document) document = open_recipe(&SALES);
    test_put(document_book(document), "H1", "=COUNTA(Sales)&\" \"&B5");
    load(document, "Sales", "Code,Units\n");
    assert_shows(document_book(document), "H1", "\"0 0\"");
    g_autoptr(GBytes) saved = calculate_and_save(document);
    assert_part_has(saved, TABLE_PART, "ref='A1:C3'");
    g_autoptr(Document) again = open_package(saved);
    load(again, "Sales", "Code,Units\na,1\nb,3\n");
    assert_shows(document_book(again), "C2:C3", "{0.25;0.75}");
    assert_shows(document_book(again), "H1", "\"6 4\"");
}

TEST(a_fill_that_reads_past_a_table_is_left_as_it_is) {
    g_autoptr(Document) document = open_recipe(&SALES);
    Book *book = document_book(document);
    test_put(book, "H11:H19", "=IF(A2=\"x\",B2*2,0)");
    test_put(book, "H20", "=SUM(H11:H19)");
    load(document, "Sales", "x,1\n");
    assert_shows(book, "H20", "2");
    load(document, "Sales", "x,1\nx,2\nx,3\nx,4\nx,5\n");
    assert_shows(book, "H20", "30");
}

TEST(formulas_beside_a_table_keep_to_its_length) {
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    Document *document = open_recipe(&SALES);
    test_put(document_book(document), "E2:E4", "=B2*10");
    test_put(document_book(document), "F2:F4", "=SUM(E$2:E2)");
    test_put(document_book(document), "E5", "=SUM(E2:E4)");
    test_put(document_book(document), "H1",
             "=E5&\" \"&MAX(F2:F4)&\" \"&ROWS(A2:F4)&\" \"&COUNT(F:F)");
    for (int turn = 0; turn < 30; turn++) {
        const int rows = g_rand_int_range(random, 1, 7);
        g_autoptr(GString) file = g_string_new(NULL);
        for (int row = 0; row < rows; row++) {
            g_string_append(file, "item,3\n");
        }
        load(document, "Sales", file->str);
        if (g_rand_boolean(random)) {
            g_autoptr(GBytes) saved = calculate_and_save(document);
            document_free(document);
            document = open_package(saved);
        }
        g_autofree char *want =
            g_strdup_printf("\"%d %d %d %d\"", 30 * rows, 30 * rows, rows, rows);
        assert_shows(document_book(document), "H1", want);
    }
    document_free(document);
}

static const char *const TABLE_MISFITS[][4] = {
    {"C7", "1", "a,1\nb,1\nc,1\nd,1\ne,1\n", "has 3 rows and can't take the 5 of"},
    {"E1", "=B4", "a,1\n", "Sheet1!E1 refers to Sheet1!B4"},
    {"E1", "", "Code,Unit\na,1\n", "lacks \"Units\""},
    {"E1", "", "Code,Units,More\na,1,2\n", "the table lacks \"More\""},
    {"E1", "", "1\n2\n", "has 1 column and the table Sales has 3 (1 calculated)"},
    {"E1", "", "Code,Unit\n", "lacks \"Units\""},
    {"E11:E13", "=B2*2", "a,1\nb,1\nc,1\nd,1\n", "Sheet1!E11:E13 reads it row by row"},
    {"E11:E14", "=B2*2", "a,1\nb,1\nc,1\nd,1\n", "Sheet1!E11:E13 reads it row by row"},
    {"E2:E4", "=SUM(B2:C2)", "a,1\n", "which the table would lose"},
};

TEST_EACH(a_table_that_cannot_take_a_file_stays, G_N_ELEMENTS(TABLE_MISFITS)) {
    g_autoptr(Document) document = open_recipe(&SALES);
    test_put(document_book(document), TABLE_MISFITS[_i][0], TABLE_MISFITS[_i][1]);
    assert_load_fails(document, "Sales", TABLE_MISFITS[_i][2], TABLE_MISFITS[_i][3]);
    assert_shows(document_book(document), "B2:B4", "{2;3;4}");
}

TEST(a_workbook_is_loaded_and_never_replaced) {
    g_autoptr(Document) document = blank_book();
    g_autofree char *path = test_scratch_path("plan.xlsx");
    ck_assert(document_save(document, path, NULL));
    g_autoptr(Run) run = run_shell(
        "cellsolve calc plan.xlsx --set \"A2='007\" --set B2==3*4 -o data.xlsx >&2 && "
        "echo 5 | cellsolve calc plan.xlsx --load A2:B2=data.xlsx --load C2=- --get A2:C2 --json");
    assert_contains(run->out, "[[\"007\", 12, 5]]");
    g_autoptr(Run) over =
        run_shell("cellsolve calc plan.xlsx --load A2:B2=data.xlsx -o ./data.xlsx");
    assert_exit(over, 2);
    assert_contains(over->err, "is an input");
}
