#include "jobs/job.h"

#include "base/system/memory.h"
#include "jobs/load.h"
#include "learn/saved_rows.h"
#include "sheet/recalc/enter.h"
#include "sheet/recalc/regions.h"
#include "solver/model/model_options.h"
#include "xlsx/date_styles.h"

static const JobSpec *const JOBS[] = {
    &SVM_JOB,   &REGRESS_JOB, &DESCEND_JOB, &PREDICT_JOB,  &CALC_JOB, &CHECK_JOB,
    &TRACE_JOB, &SOLVE_JOB,   &SWEEP_JOB,   &SIMULATE_JOB, &DIFF_JOB, &FUNCTIONS_JOB,
};

const OptionSpec EDIT_OPTIONS[] = {
    {"set", "CELL=VALUE", .help = "first put a number, text or =formula in a cell",
     .repeatable = true},
    {"load", "RANGE=FILE", .help = "before that, fill a range or a table from a data file",
     .repeatable = true},
    {"sheet", "NAME", .help = "the sheet of addresses that don't name one"},
    {"seed", "N", .help = "the seed of RAND and the other random functions"},
    {"encoding", "NAME", .help = "of a data file that isn't Unicode, such as Windows-1252"},
    {"delimiter", "CHAR", .help = "between its fields (default: detected)"},
    {"decimal", "point|comma", .help = "its decimal mark (default: detected)"},
    {"header", "LINE", .help = "its line of headings, or none (default: detected)"},
    {0},
};

/* Of every job whose operand is a BOOK. */
static const OptionSpec LOCALE_OPTION = {
    "locale", "TAG",
    .help = "regional settings, such as de-DE (default: as the stored results show)"};

const OptionSpec DATA_OPTIONS[] = {
    {"sheet", "NAME", .help = "the sheet that holds the data, in an .xlsx file"},
    {"encoding", "NAME", .help = "of text that isn't Unicode, such as CP932 or Windows-1252"},
    {"delimiter", "CHAR",
     .help = "between fields: one character, tab or space (default: detected)"},
    {"decimal", "point|comma", .help = "the decimal mark (default: detected)"},
    {"header", "LINE", .help = "the line that names the columns, or none (default: detected)"},
    {"locale", "TAG", .help = "regional settings of an .xlsx file's formulas, such as de-DE"},
    {0},
};

const OptionSpec MODEL_OPTIONS[] = {
    {"max", "CELL", .help = "maximise this cell"},
    {"min", "CELL", .help = "minimise this cell"},
    {"target", "CELL=VALUE", .help = "bring this cell to a number, or to another cell"},
    {"vary", "RANGE", .help = "the cells that may change", .repeatable = true},
    {"such-that", "TEXT", .help = "a constraint, such as 'B2:B9 <= D2:D9'", .repeatable = true},
    {"allow-negative", NULL, .help = "let variables without a lower bound go below 0"},
    {"new", NULL, .help = "start afresh, and not from the stored model"},
    {"overwrite-formulas", NULL, .help = "allow variable cells that hold formulas"},
    {"trials", "N", .help = "optimise the mean over this many draws of RAND and its kin"},
    {"method", "NAME", .help = "use only this method or engine, such as search"},
    {"gap", "SHARE", .help = "stop within this share of the bound, such as 0.01"},
    {"time-limit", "SECONDS", .help = "then keep the best point found", .fallback = "60"},
    {0},
};

const JobSpec *job_at(size_t index) {
    return index < G_N_ELEMENTS(JOBS) ? JOBS[index] : NULL;
}

static bool opens_book(const JobSpec *job) {
    return g_strcmp0(job->operands[0], "BOOK") == 0;
}

const OptionSpec *job_option(const JobSpec *job, size_t index) {
    for (size_t i = 0; i < JOB_OPTION_GROUPS && job->options[i]; i++) {
        for (const OptionSpec *option = job->options[i]; option->name; option++) {
            if (index-- == 0) {
                return option;
            }
        }
    }
    return index == 0 && opens_book(job) ? &LOCALE_OPTION : NULL;
}

static bool check_operands(const JobSpec *job, const JobCall *call, GError **error) {
    for (size_t i = 0; i < JOB_OPERANDS && job->operands[i]; i++) {
        const char *role = job->operands[i];
        bool given = call->text || role[0] == '[';
        if (g_str_equal(role, "BOOK") || g_str_equal(role, "MODEL") || g_str_equal(role, "OLD")) {
            given = call->document != NULL;
        } else if (g_str_equal(role, "NEW")) {
            given = call->newer != NULL;
        } else if (g_str_equal(role, "DATA")) {
            given = call->table != NULL;
        }
        if (!given) {
            return fail(error, FAILURE_USAGE, "%s needs %s", job->name, role);
        }
    }
    return true;
}

/* Refuses an option that the job doesn't declare, and adds the defaults of those that it does. */
static bool complete_options(const JobSpec *job, Options *options, GError **error) {
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    const OptionSpec *option = NULL;
    for (size_t i = 0; (option = job_option(job, i)); i++) {
        g_ptr_array_add(known, (char *)option->name);
        options_set_default(options, option->name, option->fallback);
    }
    if (job->json_lines) {
        g_ptr_array_add(known, "json");
        g_ptr_array_add(known, "csv");
    }
    g_ptr_array_add(known, NULL);
    return options_check_text(options, error) &&
           options_check(options, (const char *const *)known->pdata, error);
}

static bool takes_edits(const JobSpec *job) {
    for (size_t i = 0; i < JOB_OPTION_GROUPS; i++) {
        if (job->options[i] == EDIT_OPTIONS) {
            return true;
        }
    }
    return false;
}

/* The model's sheet is chosen first, so that "set" and the model's options agree on where a bare
 * address lies. Without a model, the job itself says what is wrong. */
static bool apply_edits(const JobSpec *job, JobCall *call, Options *options, Report *notes,
                        GError **error) {
    Book *book = document_book(call->document);
    call->sheet = document_active_sheet(call->document);
    int32_t sheet = call->sheet;
    if (job->uses_model && model_choose_sheet(book, options, &sheet, NULL)) {
        options_add(options, "sheet", book_sheet_name(book, sheet));
    }
    const char *name = options_text(options, "sheet");
    return (!name || book_choose_sheet(book, name, &call->sheet, error)) &&
           document_load(call->document, options, call->sheet, notes, error) &&
           book_apply_options(book, document_typing_rules(call->document), options, call->sheet,
                              error) &&
           (!job->uses_model || saved_rows_check(book, error));
}

static Report *check_and_run(const JobSpec *job, JobCall call, GError **error) {
    g_autoptr(Options) options = options_without(call.options, (const char *[]){NULL});
    call.options = options;
    if (call.workbook) {
        *call.workbook = NULL;
    }
    if (!check_operands(job, &call, error) || !complete_options(job, options, error)) {
        return NULL;
    }
    const char *locale = opens_book(job) ? options_text(options, "locale") : NULL;
    g_autoptr(Report) notes = report_new();
    if ((locale && !book_name_region(document_book(call.document), locale, error)) ||
        (takes_edits(job) && !apply_edits(job, &call, options, notes, error))) {
        return NULL;
    }
    Report *report = job->run(&call, error);
    for (size_t i = 0; report && report_note_at(notes, i); i++) {
        report_note(report, "%s", report_note_at(notes, i));
    }
    if (report && opens_book(job)) {
        book_report_region(document_book(call.document), report);
    }
    return report;
}

Report *job_run(const JobSpec *job, JobCall call, GError **error) {
    MemoryWatch watch;
    memory_watch_start(&watch);
    g_autoptr(Report) report = check_and_run(job, call, error);
    if (memory_watch_end(&watch, error)) {
        return g_steal_pointer(&report);
    }
    if (call.workbook) {
        g_clear_pointer(call.workbook, document_free);
    }
    return NULL;
}
