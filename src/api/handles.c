#include "api/handles.h"

#include "base/system/memory.h"
#include "base/system/origin.h"
#include "base/system/output.h"
#include "base/text/suggest.h"

#include <string.h>

G_STATIC_ASSERT((int)CELLSOLVE_ERROR_FILE == (int)FAILURE_FILE &&
                (int)CELLSOLVE_ERROR_STALE == (int)FAILURE_STALE);
G_STATIC_ASSERT((int)CELLSOLVE_FINDINGS == (int)VERDICT_FINDINGS);

const char *cellsolve_version(void) {
    return PACKAGE_VERSION;
}

CellsolveErrorKind cellsolve_error_kind(const CellsolveError *error) {
    const GError *failure = (const GError *)error;
    if (failure->domain != failure_domain()) {
        return CELLSOLVE_ERROR_FILE;
    }
    return failure->code == FAILURE_MEMORY ? CELLSOLVE_ERROR_LIMIT
                                           : (CellsolveErrorKind)failure->code;
}

const char *cellsolve_error_message(const CellsolveError *error) {
    return ((const GError *)error)->message;
}

bool cellsolve_error_is_memory(const CellsolveError *error) {
    return g_error_matches((const GError *)error, failure_domain(), FAILURE_MEMORY);
}

void cellsolve_error_free(CellsolveError *error) {
    g_clear_error(as_gerror(&error));
}

void name_book_in_error(const CellsolveBook *book, CellsolveError **error) {
    if (!book->path || !error || !*error || strstr(cellsolve_error_message(*error), book->path)) {
        return;
    }
    const CellsolveErrorKind kind = cellsolve_error_kind(*error);
    if (kind == CELLSOLVE_ERROR_CONTENT || kind == CELLSOLVE_ERROR_LIMIT) {
        g_prefix_error(as_gerror(error), "%s: ", book->path);
    }
}

CellsolveOptions *cellsolve_options_new(void) {
    CellsolveOptions *options = g_new0(CellsolveOptions, 1);
    options->named = options_new();
    return options;
}

void cellsolve_options_add(CellsolveOptions *options, const char *name, const char *value) {
    options_add(options->named, name, value);
}

void cellsolve_options_watch(CellsolveOptions *options, CellsolveProgress progress, void *context) {
    options->progress = progress;
    options->context = context;
}

void cellsolve_options_from_command_line(CellsolveOptions *options) {
    options->command_line = true;
}

void cellsolve_options_free(CellsolveOptions *options) {
    if (options) {
        options_free(options->named);
        g_free(options);
    }
}

const Options *named_options(const CellsolveOptions *options) {
    return options ? options->named : NULL;
}

static bool relay_progress(const Progress *progress, void *data) {
    const CellsolveOptions *options = data;
    return options->progress(progress->stage, progress->done, progress->best, progress->bound,
                             options->context);
}

Monitor monitor_of(const CellsolveOptions *options) {
    const bool watched = options && options->progress;
    return (Monitor){.callback = watched ? relay_progress : NULL, .data = (void *)options};
}

const char *cellsolve_suggest(const char *typed, const char *const *known) {
    return suggest_nearest(typed, known);
}

bool cellsolve_check_distinct(const char *input, const char *path, CellsolveError **error) {
    g_autofree char *origin = origin_locate(input);
    return origin_check_spared(origin, path, as_gerror(error));
}

bool inputs_check_spared(const Inputs *inputs, const char *path, CellsolveError **error) {
    for (guint i = 0; inputs->loaded && i < inputs->loaded->len; i++) {
        if (!origin_check_spared(inputs->loaded->pdata[i], path, as_gerror(error))) {
            return false;
        }
    }
    return origin_check_spared(inputs->workbook, path, as_gerror(error)) &&
           origin_check_spared(inputs->table, path, as_gerror(error));
}

void inputs_clear(Inputs *inputs) {
    g_free(inputs->workbook);
    g_free(inputs->table);
    g_clear_pointer(&inputs->loaded, g_ptr_array_unref);
}

CellsolveReport *report_handle(Report *report, const char *workbook, const char *table) {
    if (!report) {
        return NULL;
    }
    CellsolveReport *handle = g_new0(CellsolveReport, 1);
    handle->report = report;
    handle->inputs = (Inputs){g_strdup(workbook), g_strdup(table), NULL};
    return handle;
}

CellsolveVerdict cellsolve_report_verdict(const CellsolveReport *report) {
    return (CellsolveVerdict)report_verdict(report->report);
}

double cellsolve_report_number(const CellsolveReport *report, const char *key) {
    return report_number(report->report, key);
}

const char *cellsolve_report_text(const CellsolveReport *report, const char *key) {
    return report_text(report->report, key);
}

const double *cellsolve_report_numbers(const CellsolveReport *report, const char *key,
                                       size_t *count) {
    return report_numbers(report->report, key, count);
}

const char *const *cellsolve_report_texts(const CellsolveReport *report, const char *key,
                                          size_t *count) {
    return report_texts(report->report, key, count);
}

const char *cellsolve_report_json(CellsolveReport *report) {
    if (!report->json) {
        g_autoptr(GString) json = g_string_new(NULL);
        MemoryWatch watch;
        memory_watch_start(&watch);
        report_append_json(report->report, json);
        if (!memory_watch_end(&watch, NULL)) {
            return NULL;
        }
        report->json = g_steal_pointer(&json);
    }
    return report->json->str;
}

const char *cellsolve_report_summary(const CellsolveReport *report) {
    return report_summary(report->report)->str;
}

bool cellsolve_report_save(const CellsolveReport *report, const char *path,
                           CellsolveError **error) {
    const GString *summary = report_file_text(report->report);
    summary = summary->len ? summary : report_summary(report->report);
    g_autofree char *small = g_ascii_strdown(path, -1);
    g_autoptr(GString) marked = NULL;
    if (g_str_has_suffix(small, ".csv") && !g_str_is_ascii(summary->str)) {
        if (!memory_check(2 * summary->len, path, as_gerror(error))) {
            return false;
        }
        marked = g_string_append_len(g_string_new("\uFEFF"), summary->str, (gssize)summary->len);
        summary = marked;
    }
    return inputs_check_spared(&report->inputs, path, error) &&
           output_write(path, summary->str, summary->len, as_gerror(error));
}

const char *cellsolve_report_note(const CellsolveReport *report, size_t index) {
    return report_note_at(report->report, index);
}

void cellsolve_report_free(CellsolveReport *report) {
    if (report) {
        if (report->json) {
            g_string_free(report->json, TRUE);
        }
        g_free(report->variables);
        g_free(report->constraints);
        g_free(report->conflict);
        report_free(report->report);
        inputs_clear(&report->inputs);
        g_free(report);
    }
}
