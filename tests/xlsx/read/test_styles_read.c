#include "functions/logic/cell_format.h"
#include "xlsx/packages.h"

static const char *const CATEGORIES[][2] = {{"General", "G"},
                                            {"0", "F0"},
                                            {"#,##0.00", ",2"},
                                            {"$#,##0_);($#,##0)", "C0"},
                                            {"\"$\"#,##0.00_);[Red]\\(\"$\"#,##0.00\\)", "C2-"},
                                            {"0.0%", "P1"},
                                            {"0.00E+00", "S2"},
                                            {"# ?/?", "G"},
                                            {"\\(0\\)", "F0()"},
                                            {"[Red]0;0", "F0"},
                                            {"m/d/yy h:mm", "D4"},
                                            {"dd-mmm-yy", "D1"},
                                            {"d-mmm", "D2"},
                                            {"mmm-yy", "D3"},
                                            {"mm/dd", "D5"},
                                            {"h:mm:ss AM/PM", "D6"},
                                            {"h:mm AM/PM", "D7"},
                                            {"h:mm:ss", "D8"},
                                            {"h:mm", "D9"}};

TEST_EACH(a_format_has_excels_category, G_N_ELEMENTS(CATEGORIES)) {
    Arena arena = {0};
    g_autoptr(GString) category = format_category(&arena, CATEGORIES[_i][0]);
    ck_assert_str_eq(category->str, CATEGORIES[_i][1]);
    arena_clear(&arena);
}

TEST(cell_tells_what_the_file_says) {
    g_autoptr(Document) document = open_recipe(&(Recipe){
        "<row><c s='1' t='str'><v>x</v></c></row>",
        .before_rows = "<sheetFormatPr baseColWidth='10'/><cols><col min='2' max='2' width='12' "
                       "style='1'/><col min='3' max='3' width='9' hidden='1'/></cols>",
        .parts = {{"xl/styles.xml",
                   "<styleSheet><cellXfs><xf/><xf numFmtId='40'><alignment horizontal='center'/>"
                   "<protection locked='0'/></xf></cellXfs></styleSheet>",
                   "styles", 0}}});
    Book *book = document_book(document);
    test_put(book, "A3:C3", "=CELL(\"width\",A1)&CELL(\"prefix\",A1)&CELL(\"format\",A1)");
    test_put(book, "A4:C4", "=CELL(\"protect\",A1)&CELL(\"color\",A1)&CELL(\"parentheses\",A1)");
    test_put(book, "A5", "=CELL(\"filename\",A1)");
    assert_shows(book, "A3:C4", "{\"10^,2-\",\"11,2-\",\"0G\";\"010\",\"010\",\"100\"}");
    assert_shows(book, "A5", "\"[book.xlsx]Sheet1\"");
}
