#include "learn/job_result.h"
#include "learn/svm/svm_saved.h"
#include "solver/model/model_options.h"
#include "solver/solve/solve.h"

enum { ROWS = 2013 };

/* Classes in bands, with few support vectors. The caller frees it. */
static char *banded_data(size_t features, int classes, double offset) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    GString *text = g_string_new(NULL);
    for (size_t j = 0; j < features; j++) {
        g_string_append_printf(text, "x%zu,", j + 1);
    }
    g_string_append(text, "y\n");
    for (int row = 0; row < ROWS; row++) {
        for (size_t j = 0; j < features; j++) {
            const double x = g_rand_double_range(random, -1, 1) + (j ? 0 : 2.2 * (row % classes));
            g_string_append_printf(text, "%s,", brief_digits(offset + x, 15).text);
        }
        g_string_append_printf(text, "%c\n", 'a' + row % classes);
    }
    return g_string_free(text, false);
}

static const struct {
    size_t features;
    int classes;
    double offset;
    const char *options;
} KINDS[] = {
    {3, 2, 1e6, "kernel=rbf gamma=0.3 C=2"},
    {2, 2, 0, "kernel=rbf gamma=0.3 C=2 class-weight=a=3"},
    {3, 2, 0, "kernel=poly gamma=0.3 degree=2 C=2"},
    {3, 3, 0, "kernel=rbf gamma=0.3 C=2 class-weight=b=0.5"},
    {1, 3, 0, "kernel=rbf gamma=0.3 C=2"},
};

TEST_EACH(the_support_vectors_follow_an_edit_and_a_solve, G_N_ELEMENTS(KINDS)) {
    g_autofree char *data = banded_data(KINDS[_i].features, KINDS[_i].classes, KINDS[_i].offset);
    g_autofree char *options = g_strconcat("book ", KINDS[_i].options, NULL);
    g_auto(JobResult) result = result_of_svm(data, options);
    assert_banner(&result, "OK");
    assert_near(result_cell(&result, "model_objective"), result_number(&result, "objective"), 1e-9);
    const double vectors = result_cell(&result, "COUNT(Support!B:B)");
    ck_assert(vectors > 2 && vectors < ROWS / 10.0);
    /* Row 1, of class a, moves among class b. */
    result_edit(&result, "Data!B5", brief_digits(KINDS[_i].offset + 2.2, 15).text);
    assert_banner(&result, "FAILS");
    result_edit(&result, "svm_cost", "0.2");
    const double objective = result_solve(&result);
    assert_banner(&result, "OK");
    assert_near(result_cell(&result, "MIN(Support!B:B)"), 1, 0);
    ck_assert_double_gt(result_cell(&result, "COUNT(Support!B:B)"), vectors);
    g_auto(JobResult) anew = result_anew(&SVM_JOB, &result, NULL, NULL);
    assert_near(objective, result_number(&anew, "objective"), 1e-9);
    g_auto(JobResult) predicted = result_of_predict(&result, data);
    ck_assert_double_gt(result_number(&predicted, "accuracy"), 0.99);
}

static JobResult large_workbook(const char *options) {
    g_autofree char *data = banded_data(3, 2, 0);
    return result_of_svm(data, options);
}

TEST(without_any_support_vector_it_fails_and_can_be_solved) {
    g_auto(JobResult) result = large_workbook("book kernel=rbf");
    for (int row = 0; row < ROWS; row++) {
        Book *book = document_book(result.workbook);
        book_set_value(book, (Address){book_find_sheet(book, "Dual"), row + 4, 1}, value_number(0));
    }
    result_edit(&result, "Dual!B5", "0");
    assert_banner(&result, "FAILS");
    assert_near(result_solve(&result), result_number(&result, "objective"), 1e-9);
}

static Solution *try_solving(const JobResult *result) {
    Book *book = document_book(result->workbook);
    g_autoptr(Model) model = model_from_options(book, NULL, NULL, NULL);
    return model_solve(model, book, (SolveSettings){.own_method = svm_solve_saved}, NULL, NULL);
}

/* Two rows are free and the rest held at 0, which keeps the general solver's work small. */
TEST(a_changed_model_is_solved_from_its_formulas) {
    g_auto(JobResult) result = large_workbook("book kernel=rbf gamma=0.3 C=1");
    Book *book = document_book(result.workbook);
    const int32_t dual = book_find_sheet(book, "Dual");
    for (int row = 0; row < ROWS; row++) {
        book_set_value(book, (Address){dual, row + 4, 1}, value_number(0));
    }
    g_autoptr(Model) stored = model_from_options(book, NULL, NULL, NULL);
    const Area two =
        area_span(area_of_cell((Address){dual, 4, 1}), area_of_cell((Address){dual, 5, 1}));
    g_autoptr(Model) model = model_new(dual);
    model_set_objective(model, stored->objective, GOAL_MAX);
    model_add_variables(model, two);
    model_add_constraint(model, model_constraint(stored, 0)->left, RELATION_EQUAL, "0");
    g_autoptr(Solution) solution =
        model_solve(model, book, (SolveSettings){.own_method = svm_solve_saved}, NULL, NULL);
    ck_assert_int_eq(solution->outcome, OUTCOME_OPTIMAL);
    ck_assert_int_eq(solution->class, CLASS_QUADRATIC);
    const double best = 1 / result_cell(&result, "1-EXP(-0.3*SUMXMY2(Data!B5:D5,Data!B6:D6))");
    assert_near(solution->objective, best, 1e-9);
    assert_near(result_cell(&result, "model_objective"), best, 1e-9);
    assert_near(result_cell(&result, "COUNT(Support!B:B)"), 2, 0);
}

TEST(an_answer_that_a_changed_formula_rejects_is_not_given) {
    g_auto(JobResult) result = large_workbook("book kernel=rbf C=1");
    Book *book = document_book(result.workbook);
    g_autoptr(Model) model = model_from_options(book, NULL, NULL, NULL);
    book_set_value(book, model->objective, value_number(7));
    g_autoptr(Solution) solution = try_solving(&result);
    ck_assert(solution->constant_objective);
    assert_near(solution->objective, 7, 0);
}

TEST(listing_every_row_changes_no_score) {
    g_auto(JobResult) result = large_workbook("book kernel=rbf C=1");
    result_edit(&result, "svm_every_row", "1");
    assert_banner(&result, "OK");
    assert_near(result_cell(&result, "COUNT(Support!B:B)"), ROWS, 0);
    assert_near(result_cell(&result, "model_objective"), result_number(&result, "objective"), 1e-9);
}

TEST(rows_that_conflict_under_a_hard_margin_are_named) {
    g_auto(JobResult) result = large_workbook("book kernel=rbf");
    result_edit(&result, "Data!B5:D6", "{1,1,1;1,1,1}");
    g_autoptr(Solution) solution = try_solving(&result);
    ck_assert_int_eq(solution->outcome, OUTCOME_UNBOUNDED);
    assert_contains(solution->message, "are 1, 2");
}
