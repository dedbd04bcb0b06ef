#include "xlsx/date_styles.h"
#include "xlsx/packages.h"

static const char STYLES[] =
    "<styleSheet xmlns='" MAIN_NAMESPACE "'><numFmts count='1'>"
    "<numFmt numFmtId='164' formatCode='General'/></numFmts><cellXfs count='4'><xf/>"
    "<xf numFmtId='164' fontId='3'><protection locked='0'/></xf><xf numFmtId='2'/>"
    "<xf numFmtId='14'/></cellXfs></styleSheet>";

static void set_date(Document *document, int32_t row, int32_t column, DateKind kind) {
    const Address at = {0, row, column};
    book_set_value(document_book(document), at, value_number(45688));
    date_styler_apply(&(DateStyler){.document = document}, at, kind);
}

static const char *code_at(const Document *document, int32_t row, int32_t column) {
    return document_style_code(document, document_cell_style(document, (Address){0, row, column}));
}

TEST(a_date_gives_its_format_to_a_cell_without_one_and_keeps_the_rest) {
    g_autoptr(Document) document =
        open_recipe(&(Recipe){.rows = "<row r='1'><c r='A1'><v>1</v></c><c r='B1' s='1'/>"
                                      "<c r='C1' s='2'/></row>",
                              .before_rows = "<cols><col min='4' max='4' style='3'/></cols>",
                              .parts = {{"xl/styles.xml", STYLES, .kind = "styles"}}});
    for (int32_t column = 0; column < 5; column++) {
        set_date(document, 0, column, DATE_TIME);
        set_date(document, 0, column, DATE_DAY);
    }
    g_autoptr(GBytes) saved = calculate_and_save(document);
    g_autoptr(Document) again = open_package(saved);
    const char *const codes[] = {"yyyy-mm-dd", "yyyy-mm-dd", "0.00", "m/d/yy", "yyyy-mm-dd"};
    for (int32_t column = 0; column < 5; column++) {
        ck_assert_str_eq(code_at(document, 0, column), codes[column]);
        ck_assert_str_eq(code_at(again, 0, column), codes[column]);
    }
    assert_part_has(saved, "xl/styles.xml",
                    "<xf fontId='3' numFmtId='166' applyNumberFormat='1'><protection locked='0'/>");
}

TEST(a_date_is_saved_in_a_file_without_styles) {
    g_autoptr(Document) document = open_recipe(&(Recipe){.rows = ""});
    set_date(document, 2, 1, DATE_DAY);
    g_autoptr(GBytes) saved = calculate_and_save(document);
    g_autoptr(Document) again = open_package(saved);
    ck_assert_str_eq(code_at(again, 2, 1), "yyyy-mm-dd");
    assert_part_has(saved, SHEET_PART, "<cols><col min='2' max='2' width='12'/></cols><sheetData");
}

TEST(a_date_widens_only_a_narrow_column_whose_width_nobody_chose) {
    g_autoptr(Document) document = open_recipe(&(Recipe){
        .rows = "",
        .before_rows = "<cols><col min='1' max='3' width='9' outlineLevel='1'/>"
                       "<col min='4' max='4' width='5' customWidth='1'/><col min='5' max='5' "
                       "hidden='1'/><col min='6' max='6' width='30'></col></cols>"});
    for (int32_t column = 1; column < 7; column += 1 + (column == 1)) {
        set_date(document, 0, column, DATE_DAY);
    }
    g_autoptr(GBytes) saved = calculate_and_save(document);
    assert_part_has(saved, SHEET_PART,
                    "<cols><col width='9' outlineLevel='1' min='1' max='1'/>"
                    "<col outlineLevel='1' min='2' max='2' width='12'/>"
                    "<col width='9' outlineLevel='1' min='3' max='3'/>"
                    "<col width='5' customWidth='1' min='4' max='4'/>"
                    "<col hidden='1' min='5' max='5'/><col width='30' min='6' max='6'/>"
                    "<col min='7' max='7' width='12'/></cols>");
}

static const char *const TYPED[][2] = {{"2025-01-31", "yyyy-mm-dd"},
                                       {"31 Jan 2025", "yyyy-mm-dd"},
                                       {"2025-01-31 0:00", "yyyy-mm-dd hh:mm:ss"},
                                       {"6 PM", "hh:mm:ss"},
                                       {"25:30", "[h]:mm:ss"},
                                       {"45688", NULL},
                                       {"1 1/2", NULL},
                                       {"'2025-01-31", NULL}};

TEST_EACH(a_typed_date_is_shown_as_one, G_N_ELEMENTS(TYPED)) {
    g_autoptr(Document) document = open_recipe(&(Recipe){.rows = ""});
    ck_assert(book_enter(document_book(document), document_typing_rules(document),
                         (Area){0, 0, 0, 1, 0}, TYPED[_i][0], NULL));
    ck_assert_pstr_eq(code_at(document, 1, 0), TYPED[_i][1]);
}
