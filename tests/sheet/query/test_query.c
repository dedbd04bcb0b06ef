#include "graph/graph.h"
#include "sheet/eval/evaluator.h"
#include "sheet/names.h"
#include "sheet/recalc/scenario.h"
#include "support/books.h"

#include <string.h>

enum { ROWS = 150, DATA_COLUMNS = 6, FORMULAS = 6, FIRST_FORMULA = 10 };

/* How the data lies, and how formulas refer to it. An overlong range acts as a whole column does.
 */
typedef enum RangeForm {
    FIXED,
    OVERLONG,
    GROWING,
    SHRINKING,
    NAMED,
    ALONG_ROWS,
    RANGE_FORMS
} RangeForm;

typedef struct Maker {
    GRand *random;
    RangeForm form;
    GString *out;
} Maker;

static int32_t below(const Maker *maker, size_t count) {
    return g_rand_int_range(maker->random, 0, (int32_t)count);
}

/* One of the parts between bars; the caller frees it. */
static char *pick(const Maker *maker, const char *choices) {
    g_auto(GStrv) parts = g_strsplit(choices, "|", -1);
    return g_strdup(parts[below(maker, g_strv_length(parts))]);
}

static Address place(const Maker *maker, int32_t line, int32_t field) {
    return maker->form == ALONG_ROWS ? (Address){0, field, line} : (Address){0, line, field};
}

static void put_at(Book *book, Address at, const char *content) {
    char column[ADDRESS_TEXT_SIZE];
    column_format(at.column, column);
    g_autofree char *where = g_strdup_printf("%s%d", column, at.row + 1);
    test_put(book, where, content);
}

/* Many names, a few, whole numbers, fractions, numbers that are nearly equal, and a mixture. */
static char *usual_value(const Maker *maker, int32_t field) {
    switch (field) {
    case 0:
        return g_strdup_printf("\"%s%d\"", below(maker, 4) ? "k" : "K", below(maker, 25));
    case 1:
        return pick(maker, "\"n\"|\"s\"|\"N\"|\"e\"");
    case 2:
        return g_strdup_printf("%d", below(maker, 60) - 5);
    case 3:
        return g_strdup_printf("%d/70", below(maker, 900) - 200);
    case 4:
        return g_strdup_printf("%d/10+%d*2^-52", below(maker, 20), below(maker, 3));
    default:
        return pick(maker, "|0|1|2|\"\"|\"1\"|TRUE|FALSE|\"k1\"|0*-1|3|4|5|6|7|8|9");
    }
}

static void put_datum(const Maker *maker, Book *book, int32_t line, int32_t field, int32_t mess) {
    static const char *const oddities[] = {"", "|0|\"\"|\"7\"|TRUE|FALSE|0*-1",
                                           "|\"x\"|#N/A|#DIV/0!|1E308|-1E308|1E-300|\"TRUE\""};
    g_autofree char *content = mess && below(maker, 25) == 0
                                   ? (mess == 1 ? g_strdup("") : pick(maker, oddities[mess - 1]))
                                   : usual_value(maker, field);
    put_at(book, place(maker, line, field), content);
}

static void append_range(const Maker *maker, int field) {
    static const char *const forms[] = {[FIXED] = "$%c$1:$%c$150",
                                        [OVERLONG] = "$%c$1:$%c$190",
                                        [GROWING] = "$%c$1:$%c1",
                                        [SHRINKING] = "$%c1:$%c$150",
                                        [NAMED] = "field_%c%c"};
    if (maker->form == ALONG_ROWS) {
        g_string_append_printf(maker->out, "$A$%d:$ET$%d", field + 1, field + 1);
        return;
    }
    for (const char *c = forms[maker->form]; *c; c += *c == '%' ? 2 : 1) {
        g_string_append_c(maker->out, (char)(*c == '%' ? 'A' + field : *c));
    }
}

static void append_cell(const Maker *maker, int field) {
    if (maker->form == ALONG_ROWS) {
        g_string_append_printf(maker->out, "A$%d", field + 1);
    } else {
        g_string_append_printf(maker->out, "$%c1", 'A' + field);
    }
}

/* After "@": 0 to 5 are the fields' ranges and a to f their cells. R and r are those of a field
 * that is drawn for the pattern. The other letters are drawn from the lists here. */
static const char *choices_for(const Maker *maker, char letter) {
    switch (letter) {
    case 'O':
        return "=|=|=|<>|<|<=|>|>=";
    case 'C':
        return "(@R@O@r)|(@R@O@r)|(@r@O@R)|(@0=@a)|(@0=@a)|(@1=@b)|(@2>@c)|(@3<=@d)|(@R=@f)|"
               "(@2>=@c-9)*(@2<=@c)|(@2<=@c)*(@2+@3>@c)|(@3<=@d)*(@3+1>=@d)|(@0&@1=@a&@b)|(LEFT(@0,"
               "2)=LEFT(@a,2))|(INT(@R)@O@c)|"
               "EXACT(@R,@r)|ISNUMBER(SEARCH(@r,@R))|ISERR(FIND(@a,@0))|(@R<>\"\")|(@2-@c>3)|(ABS(@"
               "3-@d)<2)|(@2>@3)";
    case 'M':
        return "@C|@C|@C|@C*@C|@C*@C|(@C+@C)|(@C+@C>0)|--@C|N(@C)|NOT(@C)|(1-@C)|(@C-@C)|@C*@C*@C|"
               "(@C*@C=1)|INDEX(@C*@C,0)|LET(x,@C,x*x)|LAMBDA(x,y,x*y)(@C,@C)|IF(@c>9,@C,@C)";
    case 'V':
        return "@R|@2|@3|@3|@3*@2|@3*@d|(@2-@c)|1|@P|-@2|@3/@2";
    case 'P':
        return maker->form == ALONG_ROWS ? "COLUMN(@0)" : "ROW(@0)";
    case 'X':
        return "@M*@V|@M*@V|@V*@M|IF(@M,@V)|IF(@M,@V)|IF(@M,@V,0)|IF(@M,@V,\"\")|IF(@M,@V,99)|"
               "IF(@C,IF(@C,@V))|IF(@C,IF(@C,@V),0)|@V/@M|IFERROR(@V/@M,\"\")|IF(@M,,@V)|--@M|"
               "ROUND(@M*@V,1)|IFERROR(SEARCH(@a,@0),\"\")|IFNA(IFS(@C,@V,@C,2),0)|FILTER(@R,@M)|"
               "FILTER(@3,@M,0)|IF(ISNUMBER(1/@M),@V)|@M*@V%";
    case 'T':
        return "SUM|SUM|SUMPRODUCT|MAX|MIN|COUNT|AVERAGE|MEDIAN|STDEV|VAR.P|PRODUCT|SUMSQ|COUNTA|"
               "AND|OR|MODE|AVEDEV|GEOMEAN|SKEW|DEVSQ";
    case 'K':
        return "1|2|3|@c";
    case 'B':
        return maker->form == FIXED
                   ? "SUMPRODUCT(@C*($C$1:$E$1>@c)*$C$1:$E$150)|SUM(FILTER($C$1:$D$150,@M))|"
                     "SUM((@1={\"n\",\"e\"})*@C*@3)|MAX(IF(@0=$A$1:$B$1,@3))|"
                     "SUM(XLOOKUP(1,@C*@C,$C$1:$D$150))|SUM(IF(@C,$C$1:$E$150))|"
                     "SUMPRODUCT(($A$1:$F$150@O@r)*ROW($A$1:$F$150))|@T(IF($C$1:$F$150=@f,@V))|"
                     "SUM(--(TRANSPOSE(@2)>@c))|SUM(@C*(COUNTIF(@0,@0)>6))"
                   : "SUMPRODUCT(--@C,--@C,@V)";
    default:
        return "@T(@X)|@T(@X)|@T(@X)|@T(@X)|SUM(@X)|MAX(@X)|SUMPRODUCT(@X)|@T(@X,@X)|@B|@B|ROWS(@X)"
               "|"
               "SUMPRODUCT(--@M,@R)|SUMPRODUCT(@3,@M*1)|LARGE(@X,@K)|SMALL(@X,@K)|"
               "SMALL(IF(@1=@b,@3),@c)|LARGE((@1=@b)*@3,@c)|AGGREGATE(15,6,@3/(@1=@b),@c)|"
               "SUM(LARGE(@X,{1,2}))|AGGREGATE(14,6,@X,@K)|AGGREGATE(15,6,@X,@K)|"
               "AGGREGATE(16,4,@X,0.5)|PERCENTILE(@X,0.3)|MATCH(1,@M*1,0)|MATCH(TRUE,@M,0)|"
               "MATCH(@c,@X,0)|MATCH(0,@X,0)|MATCH(@a,IF(@M,@0),0)|XMATCH(1,--@M,0,-1)|"
               "XLOOKUP(1,@M*1,@V,\"no\")|XLOOKUP(TRUE,@C,@R,,0,-1)|LOOKUP(2,1/@M,@R)|"
               "MIN(ABS(@R-@r/3))|MATCH(MIN(ABS(@d-@R+1)),ABS(@d-@R+1),0)|MATCH(1,ABS(@2-@c),0)|"
               "XLOOKUP(0,ABS(@R-@d),@0,,1)|XMATCH(0,ABS(@2-@c-0.5),1,-1)|MATCH(@c,IF(@M,@2))|"
               "@T(FILTER(@R,@M))|SUM(FILTER(@V,@M,7))|MIN(FILTER(@5,@M))|ROWS(FILTER(@0,@M))|"
               "PRODUCT(1+@R/99)|AVERAGE(@X)|AVERAGE(FILTER(@R,@M))|LOOKUP(2,1/(@5<>\"\"),@0)|"
               "SUM(@3*@R)|SUMPRODUCT((@1=@b)*@3)|MIN(IF(@1=@b,@R))|COUNT(1/(@1=@b))|"
               "LOOKUP(1,0/@M,@V)|LOOKUP(1,1/@M,@3)|MATCH(2,1/@M)|LOOKUP(30,@X)|"
               "TEXTJOIN(\",\",TRUE,IF(@M,@R,\"\"))|CONCAT(IF(@M,@R,\"\"))|OR(@M)|AND(@M)|"
               "COUNTA(UNIQUE(IF(@M,@R,\"\")))|INDEX(SORT(FILTER(@R,@M)),1)|INDEX(@X,@K)|"
               "SUM(FREQUENCY(@X,{1,5})*{1;2;3})|MATCH(@a&@b,@0&@1,0)|"
               "MATCH(0,COUNTIF(@G,@R),0)|MATCH(0,COUNTIF(@G,@R)+@C,0)|"
               "LOOKUP(2,1/(COUNTIF(@G,@R)=0),@3)|MATCH(TRUE,ISNA(MATCH(@R,@G,0)),0)";
    }
}

static void append_pattern(const Maker *maker, const char *pattern, int field) {
    for (const char *c = pattern; *c; c++) {
        if (*c != '@') {
            g_string_append_c(maker->out, *c);
        } else if (g_ascii_isdigit(*++c) || *c == 'R') {
            append_range(maker, *c == 'R' ? field : *c - '0');
        } else if (g_ascii_islower(*c)) {
            append_cell(maker, *c == 'r' ? field : *c - 'a');
        } else if (*c == 'G' && maker->form == ALONG_ROWS) {
            g_string_append_printf(maker->out, "$A$%d:A$%d", field + 1, field + 1);
        } else if (*c == 'G') {
            append_range(&(Maker){maker->random, GROWING, maker->out}, field);
        } else {
            g_autofree char *inner = pick(maker, choices_for(maker, *c));
            append_pattern(maker, inner, below(maker, DATA_COLUMNS));
        }
    }
}

/* Returns the formula's text, which the caller frees. */
static char *put_formula(Maker *maker, Book *book, int32_t field) {
    maker->out = g_string_new(NULL);
    const bool in_braces = below(maker, 3);
    append_pattern(maker, in_braces ? "@F" : "LAMBDA(@F)()", 0);
    const FormulaId formula =
        book_compile(book, maker->out->str, maker->out->len, place(maker, 0, field));
    ck_assert_msg(book_formula(book, formula)->root, "%s", maker->out->str);
    for (int32_t line = 0; line < ROWS; line++) {
        const Address at = place(maker, line, field);
        if (in_braces) {
            book_set_block(book, (Block){BLOCK_ARRAY, area_of_cell(at), .formula = formula});
        } else {
            book_set_formula(book, at, formula);
        }
    }
    return g_string_free(maker->out, FALSE);
}

static void define_fields(Book *book) {
    for (int field = 'A'; field < 'A' + DATA_COLUMNS; field++) {
        g_autofree char *name = g_strdup_printf("field_%c%c", field, field);
        g_autofree char *text = g_strdup_printf("Sheet1!$%c$1:$%c$150", field, field);
        book_define_name(book, name, WHOLE_BOOK, text, false);
    }
}

static bool same_bits(Value a, Value b) {
    return value_identical(a, b) &&
           (a.kind != VALUE_NUMBER || !signbit(a.number) == !signbit(b.number));
}

static void assert_alike(const Maker *maker, Book *book, Book *plain, char *const *formulas) {
    book_calculate(book, NULL);
    book_calculate(plain, NULL);
    for (int32_t i = 0; i < FORMULAS * ROWS; i++) {
        const Address at = place(maker, i % ROWS, FIRST_FORMULA + i / ROWS);
        if (!same_bits(book_value(book, at), book_value(plain, at))) {
            g_autoptr(GString) both = g_string_new(NULL);
            value_append(both, book_value(book, at));
            value_append(g_string_append(both, ", not "), book_value(plain, at));
            ck_abort_msg("%s gives %s in line %d", formulas[i / ROWS], both->str, i % ROWS + 1);
        }
    }
}

static Book *plain_copy(const Book *book) {
    Book *plain = book_copy(book);
    evaluation_of(plain)->without_queries = true;
    return plain;
}

/* Puts the formulas' texts in `formulas`. */
static Book *random_book(Maker *maker, char **formulas) {
    const int32_t mess = below(maker, 4);
    Book *book = test_book();
    BookSettings settings = book_settings(book);
    settings.iterate = below(maker, 4) == 0;
    book_configure(book, settings);
    define_fields(book);
    for (int32_t i = 0; i < ROWS * DATA_COLUMNS; i++) {
        put_datum(maker, book, i % ROWS, i / ROWS, mess);
    }
    for (int32_t i = 0; i < FORMULAS; i++) {
        formulas[i] = put_formula(maker, book, FIRST_FORMULA + i);
    }
    return book;
}

static void compare_random_book(uint32_t seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Maker maker = {random, (RangeForm)(seed % RANGE_FORMS), NULL};
    g_auto(GStrv) formulas = g_new0(char *, FORMULAS + 1);
    Book *book = random_book(&maker, formulas);
    Book *plain = plain_copy(book);
    assert_alike(&maker, book, plain, formulas);
    for (int32_t edit = 0; edit < 3; edit++) {
        const Address at = place(&maker, below(&maker, ROWS), below(&maker, DATA_COLUMNS));
        const Value value = value_number(below(&maker, 9));
        book_set_value(book, at, value);
        book_set_value(plain, at, value);
    }
    assert_alike(&maker, book, plain, formulas);
    book_free(plain);
    book_free(book);
}

TEST_EACH(queries_give_the_bits_of_whole_arrays, 100) {
    g_setenv("CELLSOLVE_THREADS", "1", TRUE);
    compare_random_book((uint32_t)_i);
}

TEST_EACH(queries_give_the_same_bits_on_several_threads, 5) {
    g_setenv("CELLSOLVE_THREADS", "4", TRUE);
    compare_random_book(100000 + (uint32_t)_i);
}

typedef struct Recording {
    Book *book;
    Scenario *scenario;
    Graph *graph;
} Recording;

static void assert_recorded_alike(const Recording *both, Address at, const char *formula) {
    double slopes[2][ROWS] = {{0}};
    Value values[2];
    for (int side = 0; side < 2; side++) {
        values[side] = book_calculated_value(both[side].book, at);
        if (values[side].node && values[side].kind == VALUE_NUMBER) {
            graph_gradient(both[side].graph, values[side].node, slopes[side]);
        }
    }
    ck_assert_msg(same_bits(values[0], values[1]), "%s differs", formula);
    const GraphClass own_class = graph_class(both[0].graph, values[0].node);
    const GraphClass plain_class = graph_class(both[1].graph, values[1].node);
    ck_assert_msg(own_class <= plain_class, "%s is recorded less well", formula);
    for (int i = 0; i < ROWS && plain_class != GRAPH_OPAQUE; i++) {
        ck_assert_msg(!(fabs(slopes[0][i] - slopes[1][i]) > 1e-9 * fabs(slopes[1][i])),
                      "%s has the slope %g, not %g", formula, slopes[0][i], slopes[1][i]);
    }
}

/* What was recorded at one point must hold at another, unless the graph says that it may not. */
static void assert_replays(const Recording *recording, const Maker *maker, const double *point,
                           char *const *formulas) {
    enum { COUNT = FORMULAS * ROWS };
    Value recorded[COUNT];
    for (int32_t i = 0; i < COUNT; i++) {
        recorded[i] = book_value(recording->book, place(maker, i % ROWS, FIRST_FORMULA + i / ROWS));
    }
    scenario_set(recording->scenario, point, NULL);
    for (int32_t i = 0; i < COUNT; i++) {
        const Value now = book_calculated_value(recording->book,
                                                place(maker, i % ROWS, FIRST_FORMULA + i / ROWS));
        /* Without all branches, 1/x*0 is recorded as 0 though it may come to be an error. */
        const bool may_fail =
            !graph_wants_all_branches(recording->graph) && strstr(formulas[i / ROWS], "1/(");
        if (!recorded[i].node && recorded[i].kind == VALUE_NUMBER && !may_fail) {
            ck_assert_msg(value_identical(now, recorded[i]), "%s isn't constant",
                          formulas[i / ROWS]);
        }
    }
}

TEST_EACH(queries_record_the_model_that_whole_arrays_do, 20) {
    g_autoptr(GRand) random = g_rand_new_with_seed(200000 + (uint32_t)_i);
    Maker maker = {random, (RangeForm)(_i % RANGE_FORMS), NULL};
    g_auto(GStrv) formulas = g_new0(char *, FORMULAS + 1);
    Recording both[2] = {{.book = random_book(&maker, formulas)}};
    both[1].book = plain_copy(both[0].book);
    Address inputs[ROWS];
    double points[2][ROWS];
    for (int32_t i = 0; i < ROWS; i++) {
        inputs[i] = place(&maker, i, 3);
        points[0][i] = g_rand_double_range(random, -3, 9);
        points[1][i] = g_rand_double_range(random, -3, 9);
    }
    for (int side = 0; side < 2; side++) {
        book_calculate(both[side].book, NULL);
        both[side].scenario = scenario_new(both[side].book, inputs, ROWS);
        both[side].graph = graph_new();
        graph_want_all_branches(both[side].graph, _i % 2);
        scenario_set(both[side].scenario, points[0], both[side].graph);
    }
    for (int32_t i = 0; i < FORMULAS * ROWS; i++) {
        assert_recorded_alike(both, place(&maker, i % ROWS, FIRST_FORMULA + i / ROWS),
                              formulas[i / ROWS]);
    }
    assert_replays(both, &maker, points[1], formulas);
    for (int side = 0; side < 2; side++) {
        scenario_free(both[side].scenario);
        graph_free(both[side].graph);
        book_free(both[side].book);
    }
}

static Book *ledger(void) {
    Book *book = test_book();
    test_put(book, "A1:A200", "=MOD(ROW(),20)");
    test_put(book, "B1:B200", "=ROW()*$H$1");
    test_put(book, "H1", "1");
    return book;
}

TEST(the_blank_rows_of_whole_columns_count) {
    Book *book = ledger();
    test_put(book, "C1:C200", "=SUMPRODUCT(--(A:A=A1))");
    test_put(book, "D1:D200", "=SUMPRODUCT(--(A:A<A1))");
    test_put(book, "E1:E200", "=LOOKUP(2,1/(A:A=A1),B:B)");
    assert_shows(book, "C199:E200", "{10,1048566,199;1048386,0,0}");
    test_put(book, "A300", "19");
    assert_shows(book, "C199:E200", "{11,1048565,0;1048385,0,0}");
    book_free(book);
}

TEST(a_list_of_distinct_values_follows_edits) {
    Book *book = ledger();
    test_put(book, "C1", "\"keys\"");
    test_put(book, "C2:C60",
             "=IFERROR(INDEX(A$1:A$200,MATCH(0,INDEX(COUNTIF(C$1:C1,A$1:A$200),0),0)),\"\")");
    assert_shows(book, "C20:C23", "{19;0;\"\";\"\"}");
    test_put(book, "A150", "77");
    assert_shows(book, "C20:C23", "{19;0;77;\"\"}");
    book_free(book);
}

TEST(a_circular_reference_goes_round_through_queries) {
    Book *book = ledger();
    BookSettings settings = book_settings(book);
    settings.iterate = true;
    settings.iterate_change = 1e-12;
    book_configure(book, settings);
    test_put(book, "C1:C200", "=SUMPRODUCT((A$1:A$200=A1)*B$1:B$200)/SUMPRODUCT(A$1:A$200*1)");
    test_put(book, "H1", "=1+C200/2.2*1.9");
    book_calculate(book, NULL);
    assert_near(book_value(book, test_address(book, "H1")).number, 2, 1e-9);
    book_free(book);
}

TEST(connectives_follow_a_growing_range) {
    Book *book = test_book();
    test_put(book, "A1:A900", "=IF(ROW()=800,NA(),IF(ROW()=5,\"x\",ROW()<>600))");
    test_put(book, "B1:B900", "=AND(A$1:A1)");
    test_put(book, "C1:C900", "=XOR(A$1:A1)");
    assert_shows(book, "B599:C601", "{TRUE,FALSE;FALSE,FALSE;FALSE,TRUE}");
    assert_shows(book, "B799:B801", "{FALSE;#N/A;#N/A}");
    book_free(book);
}

TEST_EACH(long_ranges_give_the_same_bits_on_every_route, 18) {
    static const char *const formulas[] = {
        "=SUMPRODUCT((A$1:A$700>=A1)*B$1:B$700)",
        "=SUMPRODUCT(--(A:A<A1),B:B)",
        "=LAMBDA(SUM(IF(A$1:A$700<A1,B$1:B$700)))()",
        "=SUMPRODUCT((A$1:A1>50)*B$1:B1)",
        "=LAMBDA(SUM(IF(A$1:A1>50,B$1:B1)))()",
        "=SUMPRODUCT((A$1:A$700>=A1-200)*(A$1:A$700<=A1)*B$1:B$700)",
        "=SUMPRODUCT((A$1:A$700>A1)*(MOD(A$1:A$700,2)=MOD(A1,2))*B$1:B$700)",
        "=LAMBDA(SUM((A$1:A$700<>A1)*B$1:B$700))()",
        "=LAMBDA(AVERAGE(IF(A$1:A$700<=A1,B$1:B$700)))()",
        "=AVERAGE(FILTER(B$1:B$700,A$1:A$700<>A1))",
        "=LAMBDA(AVERAGE(ABS(B$1:B1)))()",
        "=LAMBDA(PRODUCT(1+B$1:B1/1E5))()",
        "=SUMPRODUCT((A$1:A$700<=A1)*(A$1:A$700+ABS(B$1:B$700)/99>=A1)*B$1:B$700)",
        "=MATCH(1,INDEX((A$1:A$700<=A1)*(A$1:A$700+2>A1),0),0)",
        "=SUMPRODUCT((A$1:B$700=A1)*ROW(A$1:B$700))",
        "=LOOKUP(2,1/(MOD(A$1:A1,300)<38),B$1:B1)",
        "=LOOKUP(2,1/(A$1:A1>=A1),B$1:B1)",
        "=IFNA(MATCH(TRUE,INDEX(A1:A$700>A1,0),0),0)"};
    Book *book = test_book();
    test_put(book, "A1:A700", "=MOD(ROW()*37,701)");
    test_put(book, "B1:B700", "=IF(MOD(ROW(),9),SIN(ROW())*10^MOD(ROW(),5),0)");
    test_put(book, "C1:C700", formulas[_i]);
    test_put(book, "D1", "=SUMPRODUCT((A1:A700>0)*0.1)");
    Book *plain = plain_copy(book);
    book_calculate(book, NULL);
    book_calculate(plain, NULL);
    for (Address at = {0, 0, 2}; at.row < 700; at.row++) {
        ck_assert_int_eq(book_value(book, at).kind, VALUE_NUMBER);
        ck_assert_msg(same_bits(book_value(book, at), book_value(plain, at)), "row %d", at.row + 1);
    }
    ck_assert(same_bits(book_value(book, test_address(book, "D1")), value_number(70)));
    book_free(plain);
    book_free(book);
}
