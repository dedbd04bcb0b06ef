#include "learn/job_result.h"
#include "solver/model/model.h"

static const double HEATSTROKE_L = 1202.0 / 3249;

TEST(heatstroke_has_the_exact_answer) {
    g_auto(JobResult) result = result_of_svm("heatstroke.csv", "book");
    assert_near(result_item(&result, "weights", 0), 48.0 / 57, 1e-12);
    assert_near(result_item(&result, "weights", 1), 10.0 / 57, 1e-12);
    assert_near(result_number(&result, "intercept"), -1923.0 / 57, 1e-12);
    assert_near(result_number(&result, "objective"), HEATSTROKE_L, 1e-12);
    assert_contains(report_summary(result.report)->str, "0.84x + 0.18y − 33.74 = 0");
    assert_contains(report_summary(result.report)->str, "0.84211x + 0.17544y − 33.73684\n");
    assert_contains(report_summary(result.report)->str, "rows 1, 9 and 11");
    Book *book = document_book(result.workbook);
    assert_shows(book, "A4", "\"0.84x + 0.18y − 33.74 = 0\"");
    assert_shows(book, "C9", "\"rows 1, 9, 11\"");
    assert_near(result_cell(&result, "COUNTIF(Dual!B5:B19,0)"), 12, 0);
    assert_near(result_cell(&result, "Products!B5:P19"), 2 * HEATSTROKE_L, 1e-11);
    assert_banner(&result, "OK");
}

TEST(an_edit_fails_the_check_until_it_is_solved_again) {
    g_auto(JobResult) result = result_of_svm("heatstroke.csv", "book");
    result_edit(&result, "Data!C5", "77.999");
    assert_banner(&result, "FAILS");
    result_edit(&result, "Data!C5", "76");
    assert_near(result_solve(&result), 0.39138792772009506, 1e-9);
    assert_banner(&result, "OK");
}

TEST(dust_from_another_solver_makes_no_support_vector) {
    g_auto(JobResult) result = result_of_svm("heatstroke.csv", "book");
    result_edit(&result, "Dual!B6", "1E-13");
    assert_near(result_cell(&result, "model_intercept"), -1923.0 / 57, 1e-9);
    assert_near(result_cell(&result, "B9"), 3, 0);
    assert_banner(&result, "OK");
}

static const char *const SPOILERS[][2] = {
    {"Data!B6", "\"hot\""}, {"Data!D16", "7"}, {"Data!C16", ""}, {"Dual!B6", "-0.01"}};

TEST_EACH(a_bad_entry_fails_the_check, G_N_ELEMENTS(SPOILERS)) {
    g_auto(JobResult) result = result_of_svm("heatstroke.csv", "book");
    result_edit(&result, SPOILERS[_i][0], SPOILERS[_i][1]);
    assert_banner(&result, "FAILS");
}

TEST(the_unsolved_workbook_is_ready_for_solver) {
    g_auto(JobResult) result = result_of_svm("heatstroke.csv", "book no-solve");
    assert_near(result_cell(&result, "COUNTIF(Dual!B5:B19,2)"), 15, 0);
    assert_banner(&result, "FAILS");
    Book *book = document_book(result.workbook);
    g_autoptr(Model) model = model_read(book, book_find_sheet(book, "Dual"), NULL);
    ck_assert_int_eq(model->engine, ENGINE_GRG);
    assert_near(result_solve(&result), HEATSTROKE_L, 1e-10);
}

TEST(a_typed_point_gets_its_class) {
    g_auto(JobResult) result = result_of_svm("heatstroke.csv", "book");
    result_edit(&result, "Result!B17:B18", "{20;40}");
    assert_near(result_cell(&result, "new_prediction"), -1, 0);
    result_edit(&result, "Result!B17:B18", "{35;80}");
    assert_near(result_cell(&result, "new_prediction"), 1, 0);
}

TEST(the_drawn_lines_follow_the_answer) {
    g_auto(JobResult) result = result_of_svm("heatstroke.csv", "book no-solve");
    result_solve(&result);
    Book *book = document_book(result.workbook);
    result_edit(&result, "Chart!Z1:Z6", "=ROUND((48*B26+10*C26-1923)/57,6)");
    assert_shows(book, "Chart!Z1:Z6", "{0;0;1;1;-1;-1}");
}

TEST(the_curved_boundary_lies_where_the_score_is_0) {
    g_autofree char *data = random_data(3, 40, 2, true, 0);
    g_auto(JobResult) result = result_of_svm(data, "book C=5 kernel=rbf standardize");
    Book *book = document_book(result.workbook);
    const Area sheet = book_extent(book, book_find_sheet(book, "Boundary"));
    const int32_t first = (int32_t)result_cell(&result, "MATCH(\"Ends\",Boundary!A:A,0)") + 2;
    g_autoptr(GString) points = g_string_new("x1,x2\n");
    size_t count = 0;
    for (int32_t row = first; row <= sheet.bottom; row++) {
        const Value x = book_value(book, (Address){sheet.sheet, row, 1});
        const Value y = book_value(book, (Address){sheet.sheet, row, 2});
        if (x.kind == VALUE_NUMBER) {
            g_string_append_printf(points, "%s,%s\n", brief(x.number).text, brief(y.number).text);
            count++;
        }
    }
    ck_assert_uint_gt(count, 100);
    g_auto(JobResult) predicted = result_of_predict(&result, points->str);
    for (size_t i = 0; i < count; i++) {
        assert_near(result_item(&predicted, "scores", i), 0, 0.02);
    }
}

static const struct {
    size_t features;
    const char *options;
} KINDS[] = {
    {1, "C=1"},
    {2, "C=0.001"},
    {3, "C=2 standardize"},
    {45, ""},
    {3, "kernel=rbf"},
    {2, "C=3 kernel=poly degree=2"},
    {1, "C=3 kernel=rbf gamma=0.3 standardize"},
};

TEST_EACH(both_layouts_agree_with_the_arrays, 2 * G_N_ELEMENTS(KINDS)) {
    g_autofree char *data = random_data((guint32)_i, 24, KINDS[_i / 2].features, true, 0);
    g_autofree char *options =
        g_strdup_printf("book table-rows=%d %s", _i % 2 * 100, KINDS[_i / 2].options);
    g_auto(JobResult) plain = result_of_svm(data, KINDS[_i / 2].options);
    g_auto(JobResult) result = result_of_svm(data, g_strchomp(options));
    assert_near(result_number(&result, "objective"), result_number(&plain, "objective"), 1e-9);
    assert_near(result_cell(&result, "svm_margin"), result_number(&plain, "margin"), 1e-7);
    assert_near(result_cell(&result, "model_intercept"), result_number(&plain, "intercept"), 1e-7);
    assert_banner(&result, "OK");
    ck_assert_int_eq(book_find_sheet(document_book(result.workbook), "Products") >= 0, _i % 2);
    assert_near(result_solve(&result), result_number(&plain, "objective"), 1e-7);
    assert_banner(&result, "OK");
    g_auto(JobResult) predicted = result_of_predict(&result, data);
    for (size_t row = 0; row < 24; row++) {
        g_autofree char *cell = g_strdup_printf(
            "INDEX(Scores!%zu:%zu,MATCH(\"Score\",Scores!4:4,0))", row + 5, row + 5);
        assert_near(result_item(&predicted, "scores", row), result_cell(&result, cell), 1e-9);
    }
}

TEST_EACH(permuting_the_rows_does_not_change_an_svm, 20) {
    const char *options = _i % 2 ? "C=2 kernel=rbf" : "C=2";
    g_autofree char *data = random_data((guint32)_i, 50, 3, true, 0);
    g_autofree char *shuffled = random_data((guint32)_i, 50, 3, true, 7);
    ck_assert_str_ne(data, shuffled);
    g_auto(JobResult) first = result_of_svm(data, options);
    g_auto(JobResult) second = result_of_svm(shuffled, options);
    assert_near(result_number(&second, "objective"), result_number(&first, "objective"), 1e-10);
    assert_near(result_number(&second, "intercept"), result_number(&first, "intercept"), 1e-7);
    for (size_t j = 0; _i % 2 == 0 && j < 3; j++) {
        assert_near(result_item(&second, "weights", j), result_item(&first, "weights", j), 1e-8);
    }
}

TEST(with_no_free_support_vector_the_intercept_is_the_middle) {
    g_auto(JobResult) result = result_of_svm("x,y\n1.5,no\n3.5,yes\n", "book C=0.1");
    assert_near(result_item(&result, "weights", 0), 0.2, 1e-12);
    assert_near(result_cell(&result, "model_intercept"), -0.5, 1e-12);
}

TEST(a_large_offset_is_taken_out_of_the_products) {
    g_auto(JobResult) result = result_of_svm(
        "time,y\n1700000010,0\n1700000001,0\n1700000014,1\n1700000030,1\n", "book features=time");
    assert_near(result_cell(&result, "svm_margin"), 2, 1e-9);
    assert_near(result_number(&result, "intercept"), -1700000012.0 / 2, 1e-14);
    assert_banner(&result, "OK");
}

TEST(one_class_stands_against_the_rest) {
    const char *data = "size,kind\n1.5,Cat\n2.5,cat\n5.5,dog\n9.5,owl\n";
    g_auto(JobResult) result = result_of_svm(data, "book positive=cat");
    assert_banner(&result, "OK");
    g_auto(JobResult) predicted = result_of_predict(&result, "size\n3.9\n4.1\n");
    size_t count = 0;
    const char *const *classes = report_texts(predicted.report, "predictions", &count);
    ck_assert_uint_eq(count, 2);
    ck_assert_str_eq(classes[0], "Cat");
    ck_assert_str_eq(classes[1], "not Cat");
}

TEST_EACH(inseparable_classes_name_their_rows, 3) {
    static const char *const options[] = {"", "book", "book table-rows=0"};
    g_auto(JobResult) result =
        result_of_svm("a,b,y\n0,0,1\n1,1,1\n0,1,-1\n1,0,-1\n9,9,1\n", options[_i]);
    ck_assert_str_eq(report_text(result.report, "status"), "infeasible");
    assert_contains(report_text(result.report, "message"), "--C");
    assert_near(result_item(&result, "conflicts", 0), 1, 0);
    ck_assert_ptr_null(result.workbook);
}

static const char *const MISUSES[][2] = {
    {"gamma=1", "--gamma needs"}, {"kernel=rbf degree=2", "--degree needs"},
    {"no-solve", "needs -o"},     {"C=0", "--C"},
    {"label=wet", "wet"},         {"table-rows=5000", "--table-rows"},
};

TEST_EACH(wrong_svm_options_are_refused, G_N_ELEMENTS(MISUSES)) {
    g_auto(JobResult) result = result_of_svm("heatstroke.csv", MISUSES[_i][0]);
    assert_refused(&result, MISUSES[_i][1]);
}

TEST(a_workbook_that_rounding_would_spoil_is_refused) {
    const char *data = "a,b,y\n-300,2e-7,1\n500,1e-7,1\n-100,-1e-7,0\n700,-3e-7,0\n";
    g_auto(JobResult) plain = result_of_svm(data, "book");
    assert_refused(&plain, "--standardize");
    g_auto(JobResult) scaled = result_of_svm(data, "book standardize");
    assert_banner(&scaled, "OK");
}

TEST(a_workbook_of_overflows_is_refused) {
    g_auto(JobResult) result = result_of_svm("x,y\n-1.5e200,0\n2.5e200,1\n", "book no-solve");
    assert_refused(&result, "#NUM!");
}

TEST(heatstroke_is_solved_from_its_cells) {
    g_auto(JobResult) result = result_of_svm("heatstroke.csv", "book");
    ck_assert_str_eq(report_text(result.report, "solved_from"), "cells");
    ck_assert_ptr_null(report_note_at(result.report, 0));
    g_auto(JobResult) compact = result_of_svm("heatstroke.csv", "book table-rows=0");
    ck_assert_str_eq(report_text(compact.report, "solved_from"), "data");
}

TEST_EACH(a_w_of_0_is_no_boundary, 6) {
    static const char *const options[] = {"book C=1",
                                          "book C=1000 table-rows=0",
                                          "book C=1E-6",
                                          "book C=1 standardize",
                                          "book C=1 kernel=poly degree=1",
                                          "book C=0.01 table-rows=0"};
    g_autoptr(GString) data = g_string_new("a,b,hit\n");
    for (int i = 0; i < 36; i++) {
        const bool hit = i == 14 || i == 15 || i == 20;
        g_string_append_printf(data, "%d,%d,%s\n", i / 6, i % 6, hit ? "yes" : "no");
    }
    g_auto(JobResult) result = result_of_svm(data->str, options[_i]);
    ck_assert(!isfinite(result_number(&result, "margin")));
    assert_near(result_number(&result, "intercept"), -1, 1e-6);
    assert_contains(report_summary(result.report)->str, "none; w is 0");
    assert_contains(report_note_at(result.report, 0), "every row gets the class \"no\"");
    assert_banner(&result, "NO BOUNDARY");
    result_solve(&result);
    assert_banner(&result, "NO BOUNDARY");
    g_auto(JobResult) predicted = result_of_predict(&result, "a,b\n2,2\n");
    assert_contains(report_note_at(predicted.report, 0), "has no boundary");
}

TEST(a_small_w_is_still_a_boundary) {
    g_auto(JobResult) result = result_of_svm("x,y\n1.5,no\n3.5,yes\n", "book C=1E-9");
    assert_near(result_number(&result, "margin"), 5e8, 1e-9);
    assert_banner(&result, "OK");
}

TEST(rounding_error_picks_no_class) {
    const char *data = "a,b,y\n0.1,0.3,1\n0.7,1.1,1\n0.1,1.1,0\n0.7,0.3,0\n";
    g_auto(JobResult) result = result_of_svm(data, "book C=0.3");
    assert_banner(&result, "NO BOUNDARY");
    g_auto(JobResult) predicted = result_of_predict(&result, data);
    for (size_t row = 0; row < 4; row++) {
        assert_near(result_item(&predicted, "scores", row), 0, 0);
    }
}

TEST(leaving_the_cells_is_said) {
    g_auto(JobResult) result =
        result_of_svm("a,b,c,y\n6,-500000,-0.007,0\n-7,-900000,0.003,1\n8,0,-0.008,1\n"
                      "-1,-400000,-0.006,0\n-1,-300000,-0.009,0\n",
                      "book C=100");
    const char *note = report_note_at(result.report, 0);
    ck_assert_int_eq(g_str_equal(report_text(result.report, "solved_from"), "data"),
                     note && strstr(note, "solved from the data"));
}

TEST(a_large_feature_does_not_hide_a_small_ones_boundary) {
    const char *data =
        "a,b,y\n1E5,1E-4,1\n-7E4,1E-4,1\n3E4,1E-4,1\n1E5,-1E-4,0\n-7E4,-1E-4,0\n3E4,-1E-4,0\n";
    g_auto(JobResult) plain = result_of_svm(data, "C=1");
    assert_near(result_item(&plain, "weights", 1) / 6e-4, 1, 1e-6);
    ck_assert(result_number(&plain, "misclassified") == 0);
    g_auto(JobResult) in_cells = result_of_svm(data, "book C=1");
    assert_refused(&in_cells, "would hide the answer");
}
