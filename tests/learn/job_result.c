#include "learn/job_result.h"

#include "learn/svm/svm_saved.h"
#include "sheet/names.h"
#include "solver/model/model_options.h"
#include "solver/solve/solve.h"

void result_clear(JobResult *result) {
    g_clear_pointer(&result->report, report_free);
    g_clear_pointer(&result->workbook, document_free);
    g_clear_error(&result->error);
}

static Options *read_options(const char *text, bool *wants_book) {
    Options *options = options_new();
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    *wants_book = g_strv_contains((const char *const *)words, "book");
    for (char **word = words; *word; word++) {
        g_auto(GStrv) sides = g_strsplit(*word, "=", 2);
        if (!g_str_equal(*word, "book")) {
            options_add(options, sides[0], sides[1]);
        }
    }
    return options;
}

static Table *read_table(const char *data) {
    g_autofree char *sample = g_strconcat("samples/", data, NULL);
    g_autofree char *path = test_source_path(sample);
    Table *table = strchr(data, '\n') ? table_parse("data.csv", data, strlen(data), NULL, NULL)
                                      : table_read(path, NULL, NULL);
    ck_assert_ptr_nonnull(table);
    return table;
}

static JobResult learn(const JobSpec *job, const char *data, const char *text) {
    bool wants_book = false;
    g_autoptr(Options) options = read_options(text, &wants_book);
    g_autoptr(Table) table = read_table(data);
    JobResult result = {0};
    result.report = job_run(job,
                            (JobCall){.table = table,
                                      .options = options,
                                      .workbook = wants_book ? &result.workbook : NULL},
                            &result.error);
    return result;
}

JobResult result_of_svm(const char *data, const char *options) {
    return learn(&SVM_JOB, data, options);
}

JobResult result_of_regress(const char *data, const char *options) {
    return learn(&REGRESS_JOB, data, options);
}

JobResult result_of_descend(const char *formula, const char *options) {
    bool wants_book = false;
    g_autoptr(Options) read = read_options(options, &wants_book);
    JobResult result = {0};
    result.report = job_run(&DESCEND_JOB,
                            (JobCall){.text = formula,
                                      .options = read,
                                      .workbook = wants_book ? &result.workbook : NULL},
                            &result.error);
    return result;
}

static const Report *report_of(const JobResult *result) {
    ck_assert_msg(result->report, "%s", result->error ? result->error->message : "no report");
    return result->report;
}

static Book *book_of(const JobResult *result) {
    ck_assert_msg(result->workbook, "%s", report_text(report_of(result), "status"));
    return document_book(result->workbook);
}

JobResult result_of_predict(const JobResult *model, const char *data) {
    book_calculate(book_of(model), NULL);
    g_autoptr(GBytes) bytes = document_save_bytes(model->workbook, NULL);
    Document *saved = document_open_bytes(bytes, "model.xlsx", NULL);
    ck_assert_ptr_nonnull(saved);
    g_autoptr(Table) table = read_table(data);
    JobResult result = {0};
    result.report =
        job_run(&PREDICT_JOB, (JobCall){.document = saved, .source = "model.xlsx", .table = table},
                &result.error);
    document_free(saved);
    return result;
}

double result_number(const JobResult *result, const char *key) {
    return report_number(report_of(result), key);
}

double result_item(const JobResult *result, const char *key, size_t index) {
    size_t count = 0;
    const double *numbers = report_numbers(report_of(result), key, &count);
    ck_assert_uint_lt(index, count);
    return numbers[index];
}

double result_cell(const JobResult *result, const char *formula) {
    Book *book = book_of(result);
    Arena arena = {0};
    g_autofree char *sum = g_strdup_printf("SUM(%s)", formula);
    const Value value = book_evaluate(book, book_compile(book, sum, strlen(sum), (Address){0}),
                                      (Address){0}, &arena);
    arena_clear(&arena);
    ck_assert_msg(value.kind == VALUE_NUMBER, "%s is no number", formula);
    return value.number;
}

const char *result_banner(const JobResult *result) {
    const Value value = book_value(book_of(result), test_address(book_of(result), "A5"));
    ck_assert_int_eq(value.kind, VALUE_TEXT);
    return value.text->bytes;
}

void result_edit(const JobResult *result, const char *where, const char *content) {
    const Name *name = book_find_name(book_of(result), where, WHOLE_BOOK);
    g_auto(GStrv) parts = g_strsplit(name ? name->text : where, "$", -1);
    g_autofree char *cells = g_strjoinv("", parts);
    test_put(book_of(result), cells, content);
    book_calculate(book_of(result), NULL);
}

double result_solve(const JobResult *result) {
    g_autoptr(Model) model = model_from_options(book_of(result), NULL, NULL, NULL);
    ck_assert_ptr_nonnull(model);
    g_autoptr(Solution) solution = model_solve(
        model, book_of(result), (SolveSettings){.own_method = svm_solve_saved}, NULL, NULL);
    ck_assert_ptr_nonnull(solution);
    ck_assert_int_eq(solution->outcome, OUTCOME_OPTIMAL);
    return solution->objective;
}

static char *random_row(GRand *random, size_t features, bool classes) {
    GString *row = g_string_new(NULL);
    double y = g_rand_double_range(random, -1, 1);
    for (size_t j = 0; j < features; j++) {
        const double x = g_rand_double_range(random, -2, 2);
        y += classes ? (x + 1) * (x + 1) - 2 : x * (double)(j + 1);
        g_string_append_printf(row, "%s,", brief(x * (double)(j + 1)).text);
    }
    g_string_append_printf(row, "%s\n", brief(classes ? copysign(1, y) : y).text);
    return g_string_free(row, FALSE);
}

char *random_data(guint32 seed, size_t rows, size_t features, bool classes, guint32 shuffle) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GRand) order = g_rand_new_with_seed(shuffle);
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    for (gint row = 0; row < (gint)rows; row++) {
        g_ptr_array_insert(lines, shuffle ? g_rand_int_range(order, 0, row + 1) : row,
                           random_row(random, features, classes));
    }
    GString *text = g_string_new(NULL);
    for (size_t j = 0; j < features; j++) {
        g_string_append_printf(text, "x%zu,", j + 1);
    }
    g_string_append(text, "y\n");
    for (size_t row = 0; row < rows; row++) {
        g_string_append(text, lines->pdata[row]);
    }
    return g_string_free(text, FALSE);
}

JobResult result_anew(const JobSpec *job, const JobResult *old, const char *name,
                      const char *value) {
    g_autoptr(GBytes) bytes = document_save_bytes(old->workbook, NULL);
    gsize length = 0;
    const char *data = g_bytes_get_data(bytes, &length);
    g_autoptr(Table) table = table_parse("old.xlsx", data, length, NULL, NULL);
    ck_assert_ptr_nonnull(table);
    g_autoptr(Options) options = options_from(name, value, NULL);
    JobResult result = {0};
    const JobCall call = {.table = table, .options = options, .workbook = &result.workbook};
    result.report = job_run(job, call, &result.error);
    return result;
}
