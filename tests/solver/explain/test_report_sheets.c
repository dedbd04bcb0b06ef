/* The Answer, Sensitivity and Limits reports. */
#include "solver/solver_case.h"

/* Two products made in three plants, whose ranges are easy to work out by hand. */
#define PLANTS                                                                                     \
    "B1:C1 Doors,Windows; A2 Batches; A3:A6 Profit,Plant 1,Plant 2,Plant 3;"                       \
    "B3:C6 3,5,1,0,0,2,3,2; D3:D6 =SUMPRODUCT($B$2:$C$2,B3:C3); E4:E6 4,12,18"

/* The sheet's rows, with "|" between the cells. */
static char *sheet_text(const SolverCase *plan, const char *name) {
    const int32_t sheet = book_find_sheet(plan->book, name);
    ck_assert_int_ge(sheet, 0);
    const Area extent = book_extent(plan->book, sheet);
    GString *out = g_string_new(NULL);
    for (size_t k = 0; k < area_size(extent); k++) {
        const Address at = area_element(extent, k);
        const Value value = book_value(plan->book, at);
        g_string_append(out, at.column ? "|" : "\n");
        g_string_append(out, value.kind == VALUE_TEXT     ? value.text->bytes
                             : value.kind == VALUE_NUMBER ? brief_digits(value.number, 6).text
                                                          : "");
    }
    return g_string_free(out, false);
}

TEST(a_linear_model_has_ranges) {
    g_auto(SolverCase) plan = case_new(PLANTS);
    case_solve(&plan, "max D3; vary B2:C2; such-that D4:D6 <= E4:E6; report");
    g_autofree char *answer = sheet_text(&plan, "Answer Report 1");
    assert_contains(answer, "$D$3|Profit|0|36");
    assert_contains(answer, "$B$2|Batches Doors|0|2|Contin");
    assert_contains(answer, "$D$4|Plant 1|2|$D$4<=$E$4|Not Binding|2");
    g_autofree char *sensitivity = sheet_text(&plan, "Sensitivity Report 1");
    assert_contains(sensitivity, "Batches Doors|2|0|3|4.5|3");
    assert_contains(sensitivity, "Batches Windows|6|0|5|1E+30|3");
    assert_contains(sensitivity, "Plant 1|2|0|4|1E+30|2");
    assert_contains(sensitivity, "Plant 2|12|1.5|12|6|6");
    assert_contains(sensitivity, "Plant 3|18|1|18|6|6");
    g_autofree char *limits = sheet_text(&plan, "Limits Report 1");
    assert_contains(limits, "Batches Doors|2|0|30|2|36");
    assert_contains(limits, "Batches Windows|6|0|6|6|36");
}

TEST(reports_leave_the_other_sheets_alone) {
    g_auto(SolverCase) plan = case_new(PLANTS "; G1 =1/0");
    const Address label = case_address(&plan, "A4");
    book_set_value(plan.book, label, value_text(book_text(plan.book, "=1+1", strlen("=1+1"))));
    case_solve(&plan, "max D3; vary B2:C2; such-that D4:D6 <= E4:E6; report");
    g_autofree char *answer = sheet_text(&plan, "Answer Report 1");
    assert_contains(answer, "$D$4|=1+1|2|");
    ck_assert_int_eq(book_value(plan.book, case_address(&plan, "G1")).kind, VALUE_ERROR);
    ck_assert_int_eq(book_cell(plan.book, label).style, 0);
    const Address first_header = {book_find_sheet(plan.book, "Answer Report 1"), 6, 1};
    ck_assert_str_eq(book_value(plan.book, first_header).text->bytes, "Cell");
    ck_assert_int_ne(book_cell(plan.book, first_header).style, 0);
}

TEST(a_product_left_out_has_a_reduced_cost) {
    g_auto(SolverCase) plan = case_new(PLANTS "; B3 -1");
    case_solve(&plan, "max D3; vary B2:C2; such-that D4:D6 <= E4:E6; report");
    case_solve(&plan, "report");
    g_autofree char *sensitivity = sheet_text(&plan, "Sensitivity Report 2");
    assert_contains(sensitivity, "Batches Doors|0|-1|-1|1|1E+30");
}

TEST(a_nonlinear_model_has_multipliers_and_curved_limits) {
    g_auto(SolverCase) plan = case_new("A1:A2 1; B1 =A1*A2; B2 =SUMSQ(A1:A2)");
    case_solve(&plan, "max B1; vary A1:A2; such-that B2 <= 8; such-that A1:A2 >= -5; report");
    g_autofree char *sensitivity = sheet_text(&plan, "Sensitivity Report 1");
    assert_contains(sensitivity, "Lagrange Multiplier\n|$B$2||8|0.5");
    g_autofree char *limits = sheet_text(&plan, "Limits Report 1");
    assert_contains(limits, "$A$1||2|-2|-4|2|4");
    assert_near(case_number(&plan, "B1"), 4, 1e-8);
}

TEST(a_tiny_curved_constraint_limits_its_variables) {
    g_auto(SolverCase) plan = case_new("A1:A2 1E-10; B1 =(A1+A2)*1E9; B2 =SUMSQ(A1:A2)");
    case_solve(&plan, "max B1; vary A1:A2; such-that B2 <= 2E-18; report");
    g_autofree char *limits = sheet_text(&plan, "Limits Report 1");
    assert_contains(limits, "$A$1||1E-09|0|1|1E-09|2");
}

TEST(an_integer_model_has_no_prices) {
    g_auto(SolverCase) plan = case_new(PLANTS "; E6 17");
    case_solve(&plan, "max D3; vary B2:C2; such-that D4:D6 <= E4:E6; such-that B2:C2 int; report");
    g_autofree char *sensitivity = sheet_text(&plan, "Sensitivity Report 1");
    assert_contains(sensitivity, "Only a continuous model");
    g_autofree char *limits = sheet_text(&plan, "Limits Report 1");
    assert_contains(limits, "Batches Doors|1|0|30|1|33");
}

TEST(a_limit_comes_from_a_branch_that_the_answer_does_not_take) {
    g_auto(SolverCase) plan =
        case_new("A1:A3 0; B1 =MAX(A1,A2,4); B2 =ABS(A2-1); C1 =ABS(A1-2)+ABS(A2-1)+ABS(A3-3)");
    case_solve(&plan, "min C1; vary A1:A3; such-that B1:B2 <= 6; such-that A1:A3 <= 10; report");
    g_autofree char *limits = sheet_text(&plan, "Limits Report 1");
    assert_contains(limits, "$A$1||2|0|2|6|4");
    assert_contains(limits, "$A$2||1|0|1|6|5");
    assert_contains(limits, "$A$3||3|0|3|10|7");
}

/* Each variable is in all the later totals, so the Jacobian is too large to keep. */
TEST(a_long_running_total_limits_its_variables) {
    g_auto(SolverCase) plan =
        case_new("A1:A1500 0; B1 =2*A1; B2:B1500 =B1+2*A2; C1 =SUM(A1:A1500)-2*A7");
    case_solve(&plan, "min C1; vary A1:A1500; such-that B1:B1500 <= 9; such-that A7 <= 3; report");
    g_autofree char *limits = sheet_text(&plan, "Limits Report 1");
    assert_contains(limits, "$A$7||3|0|0|3|-3");
    assert_contains(limits, "$A$1500||0|0|-3|1.5|-1.5");
}
