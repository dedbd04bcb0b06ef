#include "xlsx/packages.h"

static const char CACHE[] =
    "<pivotCacheDefinition><cacheFields><cacheField name='Region'><sharedItems><s v='West'/>"
    "<s v='East'/></sharedItems></cacheField><cacheField name='Day'><sharedItems>"
    "<d v='2024-03-17T00:00:00'/><m/></sharedItems></cacheField><cacheField name='Units'/>"
    "<cacheField name='Year'><sharedItems><n v='2023'/><n v='2024'/></sharedItems></cacheField>"
    "</cacheFields></pivotCacheDefinition>";

/* Rows 4 to 9 are East, its two days, West, its one day and the total; B and C the data fields. */
static const char TABLE[] =
    "<pivotTableDefinition><location ref='A3:C9' firstDataRow='1' firstDataCol='1' "
    "rowPageCount='1'/><pivotFields><pivotField axis='axisRow'><items><item x='1'/>"
    "<item x='0' n='Coast'/><item t='default'/></items></pivotField><pivotField axis='axisRow'>"
    "<items><item x='0'/><item x='1'/><item t='default'/></items></pivotField><pivotField/>"
    "<pivotField axis='axisPage'><items><item x='0'/><item x='1'/></items></pivotField>"
    "</pivotFields><rowFields><field x='0'/><field x='1'/></rowFields><rowItems><i><x/></i>"
    "<i r='1'><x/></i><i r='1'><x v='1'/></i><i><x v='1'/></i><i r='1'><x/></i>"
    "<i t='grand'><x/></i></rowItems><colFields><field x='-2'/></colFields><colItems><i><x/></i>"
    "<i i='1'><x v='1'/></i></colItems><pageFields><pageField fld='3' item='1'/></pageFields>"
    "<dataFields><dataField name='Sum of Units' fld='2'/><dataField name='Most ' fld='2'/>"
    "</dataFields></pivotTableDefinition>";

#define RELATION(kind, target)                                                                     \
    "<Relationships><Relationship Id='a' Type='" LINK_NAMESPACE "/" kind "' Target='" target       \
    "'/></Relationships>"

static Document *open_pivot(const char *rows) {
    Document *document = open_recipe(
        &(Recipe){rows, .parts = {{"xl/cache.xml", CACHE, "pivotCacheDefinition", 0},
                                  {"xl/table.xml", TABLE, NULL, 0},
                                  {"xl/_rels/table.xml.rels",
                                   RELATION("pivotCacheDefinition", "cache.xml"), NULL, 0},
                                  {"xl/worksheets/_rels/sheet1.xml.rels",
                                   RELATION("pivotTable", "../table.xml"), NULL, 0}}});
    test_put(document_book(document), "B4:C9", "{14,24;15,25;16,26;17,27;18,28;19,29}");
    return document;
}

static const char *const QUERIES[][2] = {
    {"\"Units\",A3", "19"},
    {"\"most\",A1", "29"},
    {"\"Sum of Units\",A3:C9,\"region\",\"EAST\"", "14"},
    {"\"Most\",A3,\"Day\",DATE(2024,3,17),\"Region\",\"Coast\"", "28"},
    {"\"Units\",A3,\"Region\",\"East\",\"Day\",\"2024-03-17\"", "15"},
    {"\"Units\",A3,\"Day\",\"(blank)\"", "16"},
    {"\"Units\",A3,\"Year\",2024", "19"},
    {"\"Units\",A3,\"Year\",2023", "#REF!"},
    {"\"Units\",A3,\"Day\",45368", "#REF!"},
    {"\"Units\",A3,\"Region\",\"North\"", "#REF!"},
    {"\"Price\",A3", "#REF!"},
    {"\"Units\",H3", "#REF!"},
};

TEST_EACH(a_value_is_found_where_the_table_shows_it, G_N_ELEMENTS(QUERIES)) {
    g_autoptr(Document) document = open_pivot(NULL);
    g_autofree char *formula = g_strdup_printf("=GETPIVOTDATA(%s)", QUERIES[_i][0]);
    test_put(document_book(document), "F1", formula);
    assert_shows(document_book(document), "F1", QUERIES[_i][1]);
}

TEST(the_formula_follows_its_cell_and_takes_arrays) {
    g_autoptr(Document) document = open_pivot(NULL);
    Book *book = document_book(document);
    test_put(book, "F1", "=SUM(GETPIVOTDATA(\"Units\",A3,\"Region\",{\"East\",\"Coast\"}))");
    assert_shows(book, "F1", "31");
    test_put(book, "B7", "1");
    assert_shows(book, "F1", "15");
}

TEST(a_value_that_only_excel_found_is_kept) {
    g_autoptr(Document) document =
        open_pivot("<row r='1'><c r='F1'><f>GETPIVOTDATA(\"Einheiten\",A3)</f><v>7</v></c></row>");
    assert_shows(document_book(document), "F1", "7");
}
