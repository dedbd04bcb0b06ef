#include "base/report/report.h"

#include <math.h>

/* Just one of tree, numbers and texts is set. Long lists stay plain arrays. */
typedef struct Result {
    char *key;
    json_t *tree;
    double *numbers;
    const char **texts; /* in the report's `strings`, and ending with NULL */
    size_t count;
} Result;

struct Report {
    Verdict verdict;
    GArray *results;
    GStringChunk *strings;
    GString *summary, *file_text;
    GPtrArray *notes;
};

enum { STRING_BLOCK = 1024 };

static void clear_result(void *element) {
    Result *result = element;
    g_free(result->key);
    json_decref(result->tree);
    g_free(result->numbers);
    g_free(result->texts);
}

Report *report_new(void) {
    Report *report = g_new0(Report, 1);
    report->results = g_array_new(FALSE, FALSE, sizeof(Result));
    g_array_set_clear_func(report->results, clear_result);
    report->strings = g_string_chunk_new(STRING_BLOCK);
    report->summary = g_string_new(NULL);
    report->file_text = g_string_new(NULL);
    report->notes = g_ptr_array_new_with_free_func(g_free);
    return report;
}

void report_free(Report *report) {
    if (report) {
        g_array_unref(report->results);
        g_string_chunk_free(report->strings);
        g_string_free(report->summary, TRUE);
        g_string_free(report->file_text, TRUE);
        g_ptr_array_unref(report->notes);
        g_free(report);
    }
}

static Result *find(const Report *report, const char *key) {
    for (guint i = 0; i < report->results->len; i++) {
        Result *result = &g_array_index(report->results, Result, i);
        if (g_str_equal(result->key, key)) {
            return result;
        }
    }
    return NULL;
}

static void put(Report *report, const char *key, Result result) {
    Result *old = find(report, key);
    result.key = g_strdup(key);
    if (old) {
        clear_result(old);
        *old = result;
    } else {
        g_array_append_val(report->results, result);
    }
}

void report_set_status(Report *report, const char *status) {
    static const char *const answers[] = {"optimal", "local", "feasible", NULL};
    report_set_text(report, "status", status);
    report->verdict = g_strv_contains(answers, status) ? VERDICT_ANSWER : VERDICT_NO_ANSWER;
}

void report_no_answer(Report *report, const char *status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    report_set_status(report, status);
    report_set_text(report, "message", message);
    g_ptr_array_add(report->notes, message);
}

void report_set_verdict(Report *report, Verdict verdict) {
    report->verdict = verdict;
}

Verdict report_verdict(const Report *report) {
    return report->verdict;
}

void report_set_json(Report *report, const char *key, json_t *tree) {
    put(report, key, (Result){.tree = tree});
}

void report_set_number(Report *report, const char *key, double number) {
    report_set_json(report, key, json_of_number(number));
}

void report_set_text(Report *report, const char *key, const char *text) {
    report_set_json(report, key, json_string_nocheck(text));
}

void report_set_flag(Report *report, const char *key, bool flag) {
    report_set_json(report, key, json_boolean(flag));
}

void report_set_numbers(Report *report, const char *key, const double *numbers, size_t count) {
    double *copy = count ? g_memdup2(numbers, count * sizeof *numbers) : g_new0(double, 1);
    put(report, key, (Result){.numbers = copy, .count = count});
}

void report_set_texts(Report *report, const char *key, const char *const *texts, size_t count) {
    const char **copy = g_new0(const char *, count + 1);
    for (size_t i = 0; i < count; i++) {
        copy[i] = g_string_chunk_insert_const(report->strings, texts[i]);
    }
    put(report, key, (Result){.texts = copy, .count = count});
}

const json_t *report_tree(const Report *report, const char *key) {
    const Result *result = find(report, key);
    return result ? result->tree : NULL;
}

double report_number(const Report *report, const char *key) {
    const json_t *tree = report_tree(report, key);
    if (json_is_boolean(tree)) {
        return json_is_true(tree);
    }
    return json_is_number(tree) ? json_number_value(tree) : NAN;
}

const char *report_text(const Report *report, const char *key) {
    return json_string_value(report_tree(report, key));
}

const double *report_numbers(const Report *report, const char *key, size_t *count) {
    const Result *result = find(report, key);
    *count = result && result->numbers ? result->count : 0;
    return result ? result->numbers : NULL;
}

const char *const *report_texts(const Report *report, const char *key, size_t *count) {
    const Result *result = find(report, key);
    *count = result && result->texts ? result->count : 0;
    return result ? result->texts : NULL;
}

static void append_result(GString *out, const Result *result) {
    json_append_text(out, result->key);
    g_string_append(out, ": ");
    if (!result->numbers && !result->texts) {
        json_append(out, result->tree);
        return;
    }
    g_string_append_c(out, '[');
    for (size_t i = 0; i < result->count && json_has_room(out); i++) {
        g_string_append(out, i ? ", " : "");
        if (result->numbers) {
            json_append_number(out, result->numbers[i]);
        } else {
            json_append_text(out, result->texts[i]);
        }
    }
    g_string_append_c(out, ']');
}

void report_append_json(const Report *report, GString *out) {
    g_string_append_c(out, '{');
    for (guint i = 0; i < report->results->len; i++) {
        g_string_append(out, i ? ", " : "");
        append_result(out, &g_array_index(report->results, Result, i));
    }
    if (report->notes->len) {
        const Result notes = {.key = "notes",
                              .texts = (const char **)report->notes->pdata,
                              .count = report->notes->len};
        g_string_append(out, report->results->len ? ", " : "");
        append_result(out, &notes);
    }
    g_string_append_c(out, '}');
}

GString *report_summary(const Report *report) {
    return report->summary;
}

GString *report_file_text(const Report *report) {
    return report->file_text;
}

void report_line(Report *report, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(report->summary, format, arguments);
    va_end(arguments);
    g_string_append_c(report->summary, '\n');
}

void report_note(Report *report, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(report->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

const char *report_note_at(const Report *report, size_t index) {
    return index < report->notes->len ? report->notes->pdata[index] : NULL;
}

void report_reword(Report *report, char *(*reword)(const char *text)) {
    for (guint i = 0; i < report->notes->len; i++) {
        g_autofree char *note = report->notes->pdata[i];
        report->notes->pdata[i] = reword(note);
    }
    const char *message = report_text(report, "message");
    if (message) {
        g_autofree char *reworded = reword(message);
        g_string_replace(report->summary, message, reworded, 1);
        report_set_text(report, "message", reworded);
    }
}
