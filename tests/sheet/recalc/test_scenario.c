#include "graph/graph.h"
#include "sheet/recalc/scenario.h"
#include "support/books.h"

TEST(only_what_is_asked_for_is_calculated) {
    Book *book = test_book();
    const Address input = test_address(book, "A1");
    test_put(book, "A1", "=1+1");
    test_put(book, "B1:B100", "=$A$1*ROW()");
    test_put(book, "C1", "=INDIRECT(\"B3\")");
    Scenario *scenario = scenario_new(book, &input, 1);
    for (int x = 0; x < 3; x++) {
        const uint64_t before = book_evaluations(book);
        scenario_set(scenario, (double[]){x}, NULL);
        ck_assert_double_eq(book_calculated_value(book, test_address(book, "C1")).number, 3 * x);
        ck_assert_uint_le(book_evaluations(book) - before, 3);
    }
    scenario_free(scenario);
    assert_shows(book, "B100", "200");
    book_free(book);
}

TEST(a_spill_that_grows_brings_its_readers_along) {
    Book *book = test_book();
    const Address input = test_address(book, "A1");
    test_put(book, "A1", "1");
    test_put(book, "B1", "#=MAKEARRAY(INT(A1),1,LAMBDA(r,c,A1))");
    test_put(book, "C1", "=B1+C2");
    test_put(book, "C2", "=B3");
    Scenario *scenario = scenario_new(book, &input, 1);
    const double trials[][2] = {{3, 6}, {3.5, 7}, {2, 2}, {4, 8}};
    for (size_t i = 0; i < G_N_ELEMENTS(trials); i++) {
        scenario_set(scenario, trials[i], NULL);
        ck_assert_double_eq(book_calculated_value(book, test_address(book, "C1")).number,
                            trials[i][1]);
    }
    scenario_free(scenario);
    book_free(book);
}

TEST(a_macro_blocks_a_model_only_if_it_depends_on_an_input) {
    Book *book = test_book();
    Graph *graph = graph_new();
    Address cell = test_address(book, "A1");
    test_put(book, "B1", "=_xll.MACRO(A2)");
    test_put(book, "B2", "=_xll.MACRO(A1)");
    test_put(book, "C1", "=IFERROR(B1,2)*A1");
    Scenario *scenario = scenario_new(book, &cell, 1);
    scenario_set(scenario, (double[]){3}, graph);
    ck_assert_int_eq(graph_class(graph, book_calculated_value(book, test_address(book, "C1")).node),
                     GRAPH_LINEAR);
    ck_assert(!scenario_blocked(scenario, &cell));
    book_calculated_value(book, test_address(book, "B2"));
    ck_assert(scenario_blocked(scenario, &cell));
    ck_assert(address_equal(cell, test_address(book, "B2")));
    scenario_free(scenario);
    graph_free(graph);
    book_free(book);
}

/* A macro in a fill blocks the model only once a result needs it. */
TEST_EACH(calculating_fills_early_changes_nothing, 2) {
    Book *book = test_book();
    Address cell = test_address(book, "A1");
    test_put(book, "B1:B100", "=$A$1*ROW()");
    test_put(book, "C1:C100", _i ? "=IF($A$1>2,_xll.MACRO(B1),0)" : "=B1");
    test_put(book, "D1", "=SUM(B1:B100)");
    Scenario *scenario = scenario_new(book, &cell, 1);
    scenario_set(scenario, (double[]){3}, NULL);
    scenario_expect(scenario, 200);
    const uint64_t before = book_evaluations(book);
    ck_assert_double_eq(book_calculated_value(book, test_address(book, "D1")).number, 3 * 5050);
    ck_assert(_i || book_evaluations(book) - before == 1);
    ck_assert(!scenario_blocked(scenario, &cell));
    book_calculated_value(book, test_address(book, "C7"));
    ck_assert_int_eq(scenario_blocked(scenario, &cell), _i);
    scenario_free(scenario);
    book_free(book);
}
