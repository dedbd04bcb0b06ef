/* The public calls that describe jobs and run them. */
#include "api/handles.h"

#include "base/system/origin.h"
#include "jobs/job.h"
#include "jobs/load.h"

#include <string.h>

const char *cellsolve_job_text(size_t job, CellsolveJobText which) {
    const JobSpec *found = job_at(job);
    if (!found) {
        return NULL;
    }
    const char *const texts[] = {found->name, found->summary, found->details, found->examples,
                                 found->output};
    return (size_t)which < G_N_ELEMENTS(texts) ? texts[which] : NULL;
}

bool cellsolve_job_has(size_t job, CellsolveJobTrait trait) {
    const JobSpec *found = job_at(job);
    if (!found) {
        return false;
    }
    const bool traits[] = {found->saves_book, found->saves_summary, found->survives_interrupt,
                           found->json_lines, found->also_workbook};
    return (size_t)trait < G_N_ELEMENTS(traits) && traits[trait];
}

const char *cellsolve_job_operand(size_t job, size_t index) {
    return job_at(job) && index < JOB_OPERANDS ? job_at(job)->operands[index] : NULL;
}

const char *cellsolve_job_option(size_t job, size_t index, CellsolveOptionText which) {
    const OptionSpec *option = job_at(job) ? job_option(job_at(job), index) : NULL;
    if (!option) {
        return NULL;
    }
    const char *const texts[] = {option->name, option->value, option->help, option->fallback,
                                 option->repeatable ? "repeatable" : NULL};
    return (size_t)which < G_N_ELEMENTS(texts) ? texts[which] : NULL;
}

static bool is_option(const char *name) {
    for (size_t i = 0; job_at(i); i++) {
        for (size_t k = 0; job_option(job_at(i), k); k++) {
            if (g_str_equal(job_option(job_at(i), k)->name, name)) {
                return true;
            }
        }
    }
    return false;
}

/* Writes each --option as "option". What the message quotes from the user stays as it is. */
static char *without_dashes(const char *text) {
    GString *out = g_string_new(NULL);
    char quote = 0; /* the mark that opened the quotation, at the start of a word */
    for (const char *p = text; *p;) {
        const bool starts_word = !quote && (p == text || p[-1] == ' ');
        const bool dashes = starts_word && g_str_has_prefix(p, "--");
        g_autofree char *name =
            dashes ? g_strndup(p + 2, strspn(p + 2, G_CSET_a_2_z G_CSET_A_2_Z "-")) : NULL;
        if (name && g_str_equal(name, "json")) {
            g_string_append(out, "the JSON");
        } else if (name && is_option(name)) {
            g_string_append_printf(out, "\"%s\"", name);
        } else {
            if (starts_word && strchr("\"'", *p)) {
                quote = *p;
            } else if (*p == quote) {
                quote = 0;
            }
            g_string_append_c(out, *p++);
            continue;
        }
        p += 2 + strlen(name);
    }
    g_string_replace(out, "it needs -o", "it needs somewhere to put one", 1);
    return g_string_free(out, FALSE);
}

void reword_for_caller(const CellsolveOptions *options, Report *report, CellsolveError **error) {
    if (options && options->command_line) {
        return;
    }
    if (report) {
        report_reword(report, without_dashes);
    } else if (error && *error) {
        GError *failure = *as_gerror(error);
        g_autofree char *message = failure->message;
        failure->message = without_dashes(message);
    }
}

static const JobSpec *find_job(const char *name, GError **error) {
    for (size_t i = 0; job_at(i); i++) {
        if (g_str_equal(job_at(i)->name, name)) {
            return job_at(i);
        }
    }
    fail(error, FAILURE_USAGE, "there is no job \"%s\"", name);
    return NULL;
}

/* NULL for each that a job doesn't have. */
typedef struct JobOperands {
    CellsolveBook *book, *newer;
    const CellsolveData *data;
    const char *text;
} JobOperands;

/* Saving the book, or what is made from it, must not replace the files that were loaded into it. */
static void remember_loads(Inputs *inputs, const Options *options) {
    for (size_t i = 0; i < options_count(options, "load"); i++) {
        char *origin = load_path(options, i) ? origin_locate(load_path(options, i)) : NULL;
        if (origin) {
            inputs->loaded =
                inputs->loaded ? inputs->loaded : g_ptr_array_new_with_free_func(g_free);
            g_ptr_array_add(inputs->loaded, origin);
        }
    }
}

static void inherit_loads(Inputs *inputs, const CellsolveBook *book) {
    inputs->loaded = book && book->inputs.loaded ? g_ptr_array_ref(book->inputs.loaded) : NULL;
}

static CellsolveReport *run_named(const char *name, JobOperands operands,
                                  const CellsolveOptions *options, CellsolveBook **workbook,
                                  CellsolveError **error) {
    CellsolveBook *book = operands.book;
    const CellsolveData *data = operands.data;
    Monitor monitor = monitor_of(options);
    Document *made = NULL;
    JobCall call = {.table = data ? data->table : NULL,
                    .text = operands.text,
                    .options = named_options(options),
                    .monitor = &monitor,
                    .reword = options && options->command_line ? NULL : without_dashes,
                    .workbook = workbook ? &made : NULL};
    if (book) {
        book_to_change(book);
        call.document = book->document;
        call.source = book->path;
        remember_loads(&book->inputs, call.options);
    }
    if (operands.newer) {
        book_to_change(operands.newer);
        call.newer = operands.newer->document;
        call.newer_source = operands.newer->path;
    }
    const JobSpec *job = find_job(name, as_gerror(error));
    Report *report = job ? job_run(job, call, as_gerror(error)) : NULL;
    for (size_t i = 0; report && data && table_note(data->table, i); i++) {
        report_note(report, "%s", table_note(data->table, i));
    }
    reword_for_caller(options, report, error);
    if (book && !data) { /* with data too, the job says which file is at fault */
        name_book_in_error(book, error);
    }
    const char *cases = options_text(call.options, "cases");
    g_autofree char *cases_origin = cases ? origin_locate(cases) : NULL;
    const char *table_origin = data ? data->origin : cases_origin;
    const char *book_origin = book ? document_origin(book->document) : NULL;
    if (workbook) {
        *workbook = book_handle(made, book_origin, table_origin);
    }
    if (workbook && *workbook) {
        inherit_loads(&(*workbook)->inputs, book);
    }
    CellsolveReport *handle = report_handle(report, book_origin, table_origin);
    if (handle) {
        inherit_loads(&handle->inputs, book);
    }
    return handle;
}

CellsolveReport *cellsolve_run(const char *name, CellsolveBook *book, const CellsolveData *data,
                               const char *text, const CellsolveOptions *options,
                               CellsolveBook **workbook, CellsolveError **error) {
    return run_named(name, (JobOperands){book, NULL, data, text}, options, workbook, error);
}

CellsolveReport *cellsolve_calc(CellsolveBook *book, const CellsolveOptions *options,
                                CellsolveError **error) {
    return cellsolve_run("calc", book, NULL, NULL, options, NULL, error);
}

CellsolveReport *cellsolve_check(CellsolveBook *book, const CellsolveOptions *options,
                                 CellsolveError **error) {
    return cellsolve_run("check", book, NULL, NULL, options, NULL, error);
}

CellsolveReport *cellsolve_solve(CellsolveBook *book, const CellsolveOptions *options,
                                 CellsolveError **error) {
    return cellsolve_run("solve", book, NULL, NULL, options, NULL, error);
}

CellsolveReport *cellsolve_trace(CellsolveBook *book, const char *cell,
                                 const CellsolveOptions *options, CellsolveError **error) {
    return cellsolve_run("trace", book, NULL, cell, options, NULL, error);
}

CellsolveReport *cellsolve_sweep(CellsolveBook *book, const CellsolveOptions *options,
                                 CellsolveBook **workbook, CellsolveError **error) {
    return cellsolve_run("sweep", book, NULL, NULL, options, workbook, error);
}

CellsolveReport *cellsolve_simulate(CellsolveBook *book, const CellsolveOptions *options,
                                    CellsolveBook **workbook, CellsolveError **error) {
    return cellsolve_run("simulate", book, NULL, NULL, options, workbook, error);
}

CellsolveReport *cellsolve_diff(CellsolveBook *older, CellsolveBook *newer,
                                const CellsolveOptions *options, CellsolveError **error) {
    return run_named("diff", (JobOperands){.book = older, .newer = newer}, options, NULL, error);
}

CellsolveReport *cellsolve_functions(const char *name, const CellsolveOptions *options,
                                     CellsolveError **error) {
    return cellsolve_run("functions", NULL, NULL, name, options, NULL, error);
}

CellsolveReport *cellsolve_svm(const CellsolveData *data, const CellsolveOptions *options,
                               CellsolveBook **workbook, CellsolveError **error) {
    return cellsolve_run("svm", NULL, data, NULL, options, workbook, error);
}

CellsolveReport *cellsolve_regress(const CellsolveData *data, const CellsolveOptions *options,
                                   CellsolveBook **workbook, CellsolveError **error) {
    return cellsolve_run("regress", NULL, data, NULL, options, workbook, error);
}

CellsolveReport *cellsolve_descend(const char *formula, const CellsolveOptions *options,
                                   CellsolveBook **workbook, CellsolveError **error) {
    return cellsolve_run("descend", NULL, NULL, formula, options, workbook, error);
}

CellsolveReport *cellsolve_predict(CellsolveBook *model, const CellsolveData *data,
                                   const CellsolveOptions *options, CellsolveError **error) {
    return cellsolve_run("predict", model, data, NULL, options, NULL, error);
}
