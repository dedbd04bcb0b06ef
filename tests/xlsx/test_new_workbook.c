#include "sheet/names.h"
#include "support/program.h"
#include "xlsx/packages.h"

#include <locale.h>
#include <pthread.h>
#include <string.h>

#define CHART "xl/charts/chart1.xml"
#define LONG_NAME "温度と湿度の表温度と湿度の表温度と湿度の表温度と湿度の表'x"

static Document *with_sheet(const char *name) {
    Document *document = document_new();
    book_add_sheet(document_book(document), name);
    return document;
}

TEST(cells_are_written_whole_and_text_stays_text) {
    g_autoptr(Document) document = with_sheet("Sheet1");
    Book *book = document_book(document);
    test_put(book, "A1", "\"=1+1\"");
    test_put(book, "B1", "=0.1+0.2");
    test_put(book, "C1:D1", "{={1,2}/0}");
    test_put(book, "A2:T21", "=$B$1*ROW()");
    book_set_block(book, (Block){BLOCK_DATA_TABLE, {0, 29, 1, 29, 2}, 0, {0, 40, 0}, {0, 41, 0}});
    g_autoptr(GBytes) saved = calculate_and_save(document);
    assert_part_has(saved, "xl/sharedStrings.xml", "<si><t>=1+1</t></si>");
    assert_part_has(
        saved, SHEET_PART,
        "<c r='A1' t='s'><v>0</v></c><c r='B1'><f>0.1+0.2</f><v>0.30000000000000004</v></c>"
        "<c r='C1' t='e'><f t='array' ref='C1:D1'>{1,2}/0</f><v>#DIV/0!</v></c>"
        "<c r='D1' t='e'><v>#DIV/0!</v></c>");
    assert_part_has(saved, SHEET_PART, "<f t='shared' ref='A2:T21' si='0'>$B$1*ROW()</f>");
    assert_part_has(saved, SHEET_PART, "<c r='T21'><f t='shared' si='0'/>");
    assert_part_has(saved, SHEET_PART,
                    "<f t='dataTable' ref='B30:C30' dt2D='1' dtr='1' r1='A41' r2='A42'/>");
    g_autoptr(GBytes) again = calculate_and_save(document);
    ck_assert(g_bytes_equal(saved, again));
}

TEST(equal_styles_share_a_number) {
    g_autoptr(Document) document = with_sheet("Sheet1");
    Appearance *appearance = document_appearance(document);
    const Style style = {.number_format = "0.000",
                         .font_size = 9,
                         .wrap = true,
                         .colour = 0x102030,
                         .fill = 0xFFEEDD,
                         .ruled = true,
                         .alignment = ALIGN_RIGHT,
                         .middle = true};
    const uint16_t plain = appearance_style(appearance, &(Style){0}),
                   number = appearance_style(appearance, &style);
    ck_assert(number != plain && appearance_style(appearance, &style) == number);
    book_set_style(document_book(document), (Address){0, 1, 1}, number);
    g_autoptr(GBytes) saved = calculate_and_save(document);
    g_autoptr(Document) again = open_package(saved);
    ck_assert_int_ne(book_cell(document_book(again), (Address){0, 1, 1}).style, 0);
    const char *const traits[] = {"<sz val='9'/><color rgb='FF102030'/>",
                                  "<fgColor rgb='FFFFEEDD'/>", "<bottom style='thin'>",
                                  "horizontal='right' vertical='center' wrapText='1'", "'0.000'"};
    for (size_t i = 0; i < G_N_ELEMENTS(traits); i++) {
        assert_part_has(saved, "xl/styles.xml", traits[i]);
    }
}

static void dress_sheet(Appearance *appearance) {
    appearance_set_sheet(appearance, 1,
                         &(SheetLook){.frozen_rows = 1,
                                      .tab_colour = 0x112233,
                                      .landscape = true,
                                      .pages_wide = 1,
                                      .title_rows = 2,
                                      .title_columns = 1,
                                      .footer = "&P"});
    appearance_set_widths(appearance, 1, 0, 3, 20);
    appearance_set_widths(appearance, 1, 1, 1, 5);
    appearance_set_height(appearance, 1, 2, 30);
    appearance_merge(appearance, (Area){1, 0, 0, 0, 2});
    appearance_highlight(appearance, (Area){1, 2, 0, 4, 0}, "A3<0", &(Style){.fill = 0xFF0000});
    appearance_validate(appearance, (Area){1, 5, 0, 5, 0},
                        &(Validation){.low = 0.5, .high = INFINITY, .refusal = "Type\1here"});
}

TEST(a_sheet_gets_its_look) {
    g_autoptr(Document) document = with_sheet("Sheet1");
    book_add_sheet(document_book(document), LONG_NAME);
    dress_sheet(document_appearance(document));
    book_set_value(document_book(document), (Address){1, 2, 0}, value_number(1));
    g_autoptr(GBytes) saved = calculate_and_save(document);
    const char *const features[] = {"<tabColor rgb='FF112233'/>",
                                    "state='frozen'",
                                    "<col min='1' max='1' width='20.",
                                    "<col min='2' max='2' width='5.",
                                    "<col min='3' max='4'",
                                    "ht='30' customHeight='1'><c r='A3'><v>1</v></c></row>",
                                    "<mergeCell ref='A1:C1'/>",
                                    "<formula>A3&lt;0</formula>",
                                    "error='Type here' sqref='A6'><formula1>0.5</formula1>",
                                    "orientation='landscape'",
                                    "&amp;P"};
    for (size_t i = 0; i < G_N_ELEMENTS(features); i++) {
        assert_part_has(saved, "xl/worksheets/sheet2.xml", features[i]);
    }
    g_autoptr(Document) again = open_package(saved);
    ck_assert_int_eq(document_active_sheet(again), 0);
    ck_assert(g_str_has_suffix(book_find_name(document_book(again), "_xlnm.Print_Titles", 1)->text,
                               "表''x'!$1:$2"));
}

/* Compiles a locale whose only trait is its decimal comma, so that none need be installed. */
static void use_decimal_comma(void) {
    scratch_write("characters", "<escape_char> /\nCHARMAP\n<U0001>..<U007F> /x01\nEND CHARMAP\n");
    scratch_write("numbers", "LC_NUMERIC\ndecimal_point \"<U002C>\"\nthousands_sep \"\"\n"
                             "grouping -1\nEND LC_NUMERIC\n");
    g_autoptr(Run) run = run_shell("localedef -c -f ./characters -i ./numbers ./comma");
    g_autofree char *folder = test_scratch_path(".");
    g_setenv("LOCPATH", folder, true);
    ck_assert_msg(setlocale(LC_NUMERIC, "comma"), "%.500s", run->err);
    ck_assert_str_eq(localeconv()->decimal_point, ",");
}

TEST(the_bytes_are_the_same_under_a_decimal_comma) {
    g_autoptr(Document) document = with_sheet("Sheet1");
    book_add_sheet(document_book(document), "Other");
    dress_sheet(document_appearance(document));
    test_put(document_book(document), "A1", "=1/3&0.1234567890123455");
    g_autoptr(GBytes) plain = calculate_and_save(document);
    use_decimal_comma();
    test_put(document_book(document), "A1", "=1/3&0.1234567890123455");
    g_autoptr(GBytes) local = calculate_and_save(document);
    setlocale(LC_NUMERIC, "C");
    ck_assert(g_bytes_equal(plain, local));
}

static void *save_and_open(void *unused G_GNUC_UNUSED) {
    g_autoptr(Document) document = with_sheet("Sheet1");
    test_put(document_book(document), "A1:D3000", "=ROW()/7");
    book_calculate(document_book(document), NULL);
    g_autoptr(GBytes) saved = document_save_bytes(document, NULL);
    g_autoptr(Document) again = document_open_bytes(saved, "again", NULL);
    return document_save_bytes(again, NULL);
}

TEST(separate_workbooks_are_saved_from_separate_threads) {
    pthread_t other;
    ck_assert_int_eq(pthread_create(&other, NULL, save_and_open, NULL), 0);
    g_autoptr(GBytes) mine = save_and_open(NULL);
    g_autoptr(GBytes) theirs = NULL;
    pthread_join(other, (void **)&theirs);
    ck_assert(g_bytes_equal(mine, theirs));
}

TEST_EACH(a_chart_carries_its_values, CHART_BAR + 1) {
    g_autoptr(Document) document = with_sheet(LONG_NAME);
    test_put(document_book(document), "A1:C2", "{={\"a\",1,\"Name\";\"b\",2,0}}");
    test_put(document_book(document), "D1:D2", "=B1/3");
    const Area x = _i == CHART_SCATTER ? (Area){0, 0, 1, 1, 1} : (Area){0, 0, 0, 1, 0};
    const Series series[] = {{.name = "=1+1",
                              .x = x,
                              .y = {0, 0, 3, 1, 3},
                              .colour = 0x336699,
                              .marker = MARKER_CIRCLE,
                              .marker_size = 9,
                              .hollow = true},
                             {.name_cell = &(Address){0, 0, 2},
                              .x = x,
                              .y = {0, 0, 1, 1, 1},
                              .stroke = STROKE_DASHED,
                              .unlisted = true},
                             {.x = x, .y = {0, 0, 0, -1, 0}}};
    appearance_add_chart(
        document_appearance(document),
        &(Chart){.kind = (ChartKind)_i,
                 .width = 600,
                 .height = 400,
                 .title = "=Title",
                 .x = {.title = "X", .number_format = "0.0"},
                 .y = {.low = 0.1, .high = 10, .logarithmic = true, .gridlines = true},
                 .series = series,
                 .series_count = G_N_ELEMENTS(series)});
    g_autoptr(GBytes) saved = calculate_and_save(document);
    const char *const features[] = {"<c:v>0.6666666666666666</c:v>",
                                    "<c:tx><c:v>=1+1</c:v>",
                                    "<a:t>=Title</a:t>",
                                    "<c:v>Name</c:v>",
                                    "<c:logBase val='10'/>",
                                    "<c:min val='0.1'/>",
                                    "<c:legendEntry>",
                                    _i == CHART_SCATTER ? "<c:xVal><c:numRef>"
                                                        : "<c:v>b</c:v></c:pt></c:strCache>"};
    for (size_t i = 0; i < G_N_ELEMENTS(features); i++) {
        assert_part_has(saved, CHART, features[i]);
    }
    assert_part_lacks(saved, CHART, "<c:order val='2'/>");
}

TEST(bars_run_from_the_top_down_and_grow_from_their_base) {
    g_autoptr(Document) document = with_sheet("S");
    test_put(document_book(document), "A1:B2", "{={\"a\",1;\"b\",9}}");
    const Series series = {.x = {0, 0, 0, 1, 0}, .y = {0, 0, 1, 1, 1}};
    appearance_add_chart(document_appearance(document), &(Chart){.kind = CHART_BAR,
                                                                 .width = 600,
                                                                 .height = 400,
                                                                 .series = &series,
                                                                 .series_count = 1,
                                                                 .base = 4,
                                                                 .overlapped = true});
    g_autoptr(GBytes) saved = calculate_and_save(document);
    assert_part_has(saved, CHART, "<c:barDir val='bar'/>");
    assert_part_has(saved, CHART, "<c:overlap val='100'/><c:axId");
    assert_part_has(saved, CHART, "<c:orientation val='maxMin'/></c:scaling><c:axPos val='l'/>");
    assert_part_has(saved, CHART, "<c:crossesAt val='4'/><c:auto");
}

static const char *const BAD_NAMES[] = {"a/b", "'a", "History", "", (LONG_NAME "yz")};

TEST_EACH(a_sheet_name_that_excel_refuses_is_refused, G_N_ELEMENTS(BAD_NAMES)) {
    g_autoptr(Document) document = with_sheet(BAD_NAMES[_i]);
    g_autofree char *path = test_scratch_path("new.xlsx");
    g_autoptr(GError) error = NULL;
    ck_assert(!document_save(document, path, &error));
    ck_assert(strstr(error->message, "a sheet's name has") &&
              !g_file_test(path, G_FILE_TEST_EXISTS));
}
