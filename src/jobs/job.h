/* What a command is: its operands, options and help, and the function that runs it. */
#ifndef CELLSOLVE_JOBS_JOB_H
#define CELLSOLVE_JOBS_JOB_H

#include "base/report/options.h"
#include "base/report/report.h"
#include "base/system/progress.h"
#include "table/table.h"
#include "xlsx/document.h"

enum { JOB_OPERANDS = 2, JOB_OPTION_GROUPS = 4 };

typedef struct OptionSpec {
    const char *name;  /* NULL ends a group */
    const char *value; /* its placeholder in the help, or its choices as "a|b"; NULL for a flag */
    const char *help;
    const char *fallback; /* the value that the job reads if none is given, or NULL */
    bool repeatable;
} OptionSpec;

/* One run of a job. The caller owns all that it points to. */
typedef struct JobCall {
    Document *document; /* the operand BOOK, MODEL or OLD */
    const char *source; /* its name in messages, or NULL */
    Document *newer;    /* the operand NEW */
    const char *newer_source;
    const Table *table; /* the operand DATA */
    const char *text;   /* any other operand */
    const Options *options;
    Monitor *monitor;
    char *(*reword)(const char *message); /* for messages inside the results; may be NULL */
    /* If not NULL, it receives the workbook that the job makes, or NULL if there is no answer. */
    Document **workbook;
    int32_t sheet; /* set by job_run: where an address without a sheet's name lies */
} JobCall;

typedef struct JobSpec {
    const char *name;
    const char *operands[JOB_OPERANDS]; /* one in square brackets may be left out */
    const char *summary;
    const char *details;
    const char *examples; /* one a line, without the program's name */
    const OptionSpec *options[JOB_OPTION_GROUPS];
    const char *output;      /* the help for -o; NULL if the command writes nothing */
    bool saves_book;         /* -o takes the workbook that was opened, and no new one */
    bool saves_summary;      /* -o takes the summary, and no workbook */
    bool also_workbook;      /* but a workbook if the file is named as one */
    bool survives_interrupt; /* cancelling still gives an answer */
    bool json_lines;         /* "json" makes the summary JSON Lines; with "csv" too, CSV is saved */
    bool uses_model;         /* it works on the sheet of the Solver model */
    Report *(*run)(const JobCall *call, GError **error);
} JobSpec;

extern const JobSpec SVM_JOB, REGRESS_JOB, DESCEND_JOB, PREDICT_JOB, CALC_JOB, CHECK_JOB, TRACE_JOB,
    SOLVE_JOB, SWEEP_JOB, SIMULATE_JOB, DIFF_JOB, FUNCTIONS_JOB;

/* Groups that several jobs share. job_run applies EDIT_OPTIONS itself. */
extern const OptionSpec EDIT_OPTIONS[], DATA_OPTIONS[], MODEL_OPTIONS[];

#define DATA_DETAILS "DATA is a CSV, TSV or .xlsx file, or - for standard input."

/* Both count from 0, and give NULL past the last. */
const JobSpec *job_at(size_t index);
const OptionSpec *job_option(const JobSpec *job, size_t index);

/* Checks the operands and options, adds the defaults and runs the job, which saves nothing. NULL on
 * failure; having no answer is a report and no failure. */
Report *job_run(const JobSpec *job, JobCall call, GError **error);

#endif
