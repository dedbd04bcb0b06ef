/* cellsolve: a spreadsheet engine with a built-in Solver.
 *
 * Text is UTF-8. A call that can fail takes `error` last, and on failure returns NULL or false and
 * sets *error, unless error is NULL. *error must be NULL beforehand. A model without a solution is
 * no failure: it gives a report that says so.
 *
 * The caller frees each handle with its own _free function, which also takes NULL. Arguments are
 * copied where needed. A returned string or array belongs to the handle that it came from.
 *
 * Separate handles may be used from separate threads at once. The library never prints, and its
 * results don't depend on the locale. */
#ifndef CELLSOLVE_H
#define CELLSOLVE_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

typedef struct CellsolveBook CellsolveBook;
typedef struct CellsolveData CellsolveData;
typedef struct CellsolveError CellsolveError;
typedef struct CellsolveOptions CellsolveOptions;
typedef struct CellsolveReport CellsolveReport;

const char *cellsolve_version(void);

/* Errors */

typedef enum CellsolveErrorKind {
    CELLSOLVE_ERROR_FILE = 1,  /* a file can't be read or written */
    CELLSOLVE_ERROR_CONTENT,   /* what a file, cell or formula holds is at fault */
    CELLSOLVE_ERROR_LIMIT,     /* the input is past a documented limit */
    CELLSOLVE_ERROR_USAGE,     /* an option or argument is wrong */
    CELLSOLVE_ERROR_CANCELLED, /* by the progress callback */
    CELLSOLVE_ERROR_STALE      /* the value may be out of date: see cellsolve_stale_note */
} CellsolveErrorKind;

CellsolveErrorKind cellsolve_error_kind(const CellsolveError *error);
const char *cellsolve_error_message(const CellsolveError *error);
void cellsolve_error_free(CellsolveError *error);

/* Options. Wherever a call takes options, NULL means none. */

/* Is called at most ten times a second, on the thread that started the job. `done` runs from 0 to
 * 1, `best` is the best objective so far, and `bound` is what no point can beat; each is NaN where
 * it isn't known. Return false to cancel: a solve then keeps the best point that it has verified.
 */
typedef bool (*CellsolveProgress)(const char *stage, double done, double best, double bound,
                                  void *context);

CellsolveOptions *cellsolve_options_new(void);
/* Spelled as on the command line, without the dashes: ("C", "10") or ("standardize", NULL). A name
 * may be added many times. A job refuses a name that it doesn't know. */
void cellsolve_options_add(CellsolveOptions *options, const char *name, const char *value);
void cellsolve_options_watch(CellsolveOptions *options, CellsolveProgress progress, void *context);
/* Makes messages spell an option as --name, and not as "name". */
void cellsolve_options_from_command_line(CellsolveOptions *options);
void cellsolve_options_free(CellsolveOptions *options);

/* The name in `known`, which ends with NULL, that a mistyped one probably meant; or NULL. */
const char *cellsolve_suggest(const char *typed, const char *const *known);

/* Reports */

typedef enum CellsolveVerdict {
    CELLSOLVE_ANSWER,    /* done; the result "status", if there is one, says how good it is */
    CELLSOLVE_NO_ANSWER, /* "status" is infeasible, unbounded, diverged or not_found */
    CELLSOLVE_FINDINGS   /* done, but there are faults, or uncalculated or stale cells */
} CellsolveVerdict;

CellsolveVerdict cellsolve_report_verdict(const CellsolveReport *report);
/* The results under the keys of the JSON object; NaN or NULL if there is none of that kind. */
double cellsolve_report_number(const CellsolveReport *report, const char *key);
const char *cellsolve_report_text(const CellsolveReport *report, const char *key);
const double *cellsolve_report_numbers(const CellsolveReport *report, const char *key,
                                       size_t *count);
const char *const *cellsolve_report_texts(const CellsolveReport *report, const char *key,
                                          size_t *count);
/* All results as one JSON object, at full precision. */
const char *cellsolve_report_json(CellsolveReport *report);
/* The results for people to read. */
const char *cellsolve_report_summary(const CellsolveReport *report);
/* Writes the summary to a file, unless that is one that the job read. A failure leaves an existing
 * file whole. A .csv file that isn't ASCII gets the byte order mark that Excel needs. */
bool cellsolve_report_save(const CellsolveReport *report, const char *path, CellsolveError **error);
/* Remarks and warnings, from index 0; NULL past the last. */
const char *cellsolve_report_note(const CellsolveReport *report, size_t index);
void cellsolve_report_free(CellsolveReport *report);

/* Workbooks. A cell is written as in a formula: "B2", "Plan!B2" or a defined name. Without a
 * sheet's name it lies on the sheet that is in front when the workbook is opened. */

/* A workbook with one empty sheet, Sheet1. */
CellsolveBook *cellsolve_book_new(void);
CellsolveBook *cellsolve_open(const char *path, CellsolveError **error);
/* Calculates, and writes the workbook. It refuses a name under which Excel wouldn't open it, the
 * file that it was opened from if something else has changed that since, and the files that a fit
 * or a sweep made it from. A failure leaves an existing file whole. */
bool cellsolve_save(CellsolveBook *book, const char *path, CellsolveError **error);
/* These tell before a long job whether saving would be refused, and write nothing. A NULL book is
 * one that a job is yet to make; `input` is a file, or "-", that such a job will read. */
bool cellsolve_check_save(const CellsolveBook *book, const char *path, CellsolveError **error);
bool cellsolve_check_distinct(const char *input, const char *path, CellsolveError **error);
/* What the saved file's name must end in for Excel to open it: ".xlsx", or ".xlsm" with macros. */
const char *cellsolve_extension(const CellsolveBook *book);
void cellsolve_book_free(CellsolveBook *book);

/* The regional settings that it is calculated with, such as "de-DE": at first those that the stored
 * results show. Once they are set, entries are read with them too; until then, as in the US. */
const char *cellsolve_locale(const CellsolveBook *book);
bool cellsolve_set_locale(CellsolveBook *book, const char *tag, CellsolveError **error);

bool cellsolve_add_sheet(CellsolveBook *book, const char *name, CellsolveError **error);
/* These fill a cell or a range. An entry is read as if typed in Excel: "12.5", "TRUE", "=B2*2",
 * "some text", or "" to clear. A constant stays text in a cell formatted as text, and the text of
 * cellsolve_set_text anywhere. An array formula or a data table can only be set as a whole. */
bool cellsolve_set(CellsolveBook *book, const char *cells, const char *entry,
                   CellsolveError **error);
bool cellsolve_set_number(CellsolveBook *book, const char *cells, double number,
                          CellsolveError **error);
bool cellsolve_set_text(CellsolveBook *book, const char *cells, const char *text,
                        CellsolveError **error);

/* Calculates, and describes the cells that are still out of date, from index 0; NULL past the last.
 * They are the results of macros and links and the pivot tables whose inputs were edited, formulas
 * that can't be calculated and have no stored result, and iterations that didn't converge. A note
 * lasts until the book is next edited or given to a job. */
const char *cellsolve_stale_note(CellsolveBook *book, size_t index);

/* These calculate first. A value fails with CELLSOLVE_ERROR_STALE if its cell is out of date or
 * depends on one that is; cellsolve_calc still shows it. Here a cell without a number fails too. */
bool cellsolve_get_number(CellsolveBook *book, const char *cell, double *number,
                          CellsolveError **error);
/* Any value as text, such as "12.5", "TRUE", "#N/A" or "". It lasts until the next call with this
 * book, as does a formula. */
const char *cellsolve_get_text(CellsolveBook *book, const char *cell, CellsolveError **error);
/* With its "=", or "" for a cell without one. */
const char *cellsolve_get_formula(CellsolveBook *book, const char *cell, CellsolveError **error);

/* Jobs on a workbook. Each takes the options of the command of its name, and saves nothing. */

CellsolveReport *cellsolve_calc(CellsolveBook *book, const CellsolveOptions *options,
                                CellsolveError **error);
/* Call it first after cellsolve_open, while the cells still hold the file's stored results. */
CellsolveReport *cellsolve_check(CellsolveBook *book, const CellsolveOptions *options,
                                 CellsolveError **error);
CellsolveReport *cellsolve_trace(CellsolveBook *book, const char *cell,
                                 const CellsolveOptions *options, CellsolveError **error);
/* Leaves the answer, if there is one, in the cells. */
CellsolveReport *cellsolve_solve(CellsolveBook *book, const CellsolveOptions *options,
                                 CellsolveError **error);
/* Leaves the book as the option "set" made it. The summary is CSV, or JSON Lines with the option
 * "json"; the results "statuses" and "objectives" have an entry for each case. If `workbook` isn't
 * NULL it receives a new workbook with the table and a chart, or NULL if no case has an answer. */
CellsolveReport *cellsolve_sweep(CellsolveBook *book, const CellsolveOptions *options,
                                 CellsolveBook **workbook, CellsolveError **error);
/* Leaves the book as the option "set" made it. If `workbook` isn't NULL it receives a new workbook
 * with the figures and charts. */
CellsolveReport *cellsolve_simulate(CellsolveBook *book, const CellsolveOptions *options,
                                    CellsolveBook **workbook, CellsolveError **error);
/* Calculates both. The verdict is CELLSOLVE_FINDINGS if they differ. */
CellsolveReport *cellsolve_diff(CellsolveBook *older, CellsolveBook *newer,
                                const CellsolveOptions *options, CellsolveError **error);

/* Describes the worksheet function of this name, or all of them for NULL. */
CellsolveReport *cellsolve_functions(const char *name, const CellsolveOptions *options,
                                     CellsolveError **error);

/* Data */

/* Reads delimited text or a sheet of an .xlsx file; "-" is standard input. It takes the options
 * that describe the file and ignores the others, so one set serves for reading and fitting. */
CellsolveData *cellsolve_data_read(const char *path, const CellsolveOptions *options,
                                   CellsolveError **error);
/* From numbers that lie row by row. `names` holds a name for each column, or is NULL. */
CellsolveData *cellsolve_data_new(const char *const *names, const double *numbers, size_t rows,
                                  size_t columns, CellsolveError **error);
void cellsolve_data_free(CellsolveData *data);

/* Fitting. Each takes the options of the command of its name. If `workbook` isn't NULL it receives
 * a new workbook that shows the work, or NULL when there is no answer. */

CellsolveReport *cellsolve_svm(const CellsolveData *data, const CellsolveOptions *options,
                               CellsolveBook **workbook, CellsolveError **error);
CellsolveReport *cellsolve_regress(const CellsolveData *data, const CellsolveOptions *options,
                                   CellsolveBook **workbook, CellsolveError **error);
CellsolveReport *cellsolve_descend(const char *formula, const CellsolveOptions *options,
                                   CellsolveBook **workbook, CellsolveError **error);
/* Applies a workbook from cellsolve_svm or cellsolve_regress to new rows. The summary is CSV. */
CellsolveReport *cellsolve_predict(CellsolveBook *model, const CellsolveData *data,
                                   const CellsolveOptions *options, CellsolveError **error);

/* Any job. Jobs, operands and options count from 0, and a text is NULL past the last. */

typedef enum CellsolveJobText {
    CELLSOLVE_JOB_NAME,
    CELLSOLVE_JOB_SUMMARY,
    CELLSOLVE_JOB_DETAILS,
    CELLSOLVE_JOB_EXAMPLES, /* command lines, one a line, without the program's name */
    CELLSOLVE_JOB_OUTPUT    /* what there is to save; NULL if nothing */
} CellsolveJobText;

typedef enum CellsolveJobTrait {
    CELLSOLVE_JOB_SAVES_BOOK,         /* its output is the book that it was given */
    CELLSOLVE_JOB_SAVES_SUMMARY,      /* its output is the report's summary */
    CELLSOLVE_JOB_SURVIVES_INTERRUPT, /* cancelling it still gives an answer */
    CELLSOLVE_JOB_JSON_LINES,         /* the option "json" makes its summary JSON Lines */
    CELLSOLVE_JOB_ALSO_WORKBOOK       /* it saves its summary, but can make a workbook instead */
} CellsolveJobTrait;

typedef enum CellsolveOptionText {
    CELLSOLVE_OPTION_NAME,
    CELLSOLVE_OPTION_VALUE, /* a placeholder such as "CELL", or choices as "a|b"; NULL for a flag */
    CELLSOLVE_OPTION_HELP,
    CELLSOLVE_OPTION_DEFAULT,   /* NULL if there is no fixed one */
    CELLSOLVE_OPTION_REPEATABLE /* "repeatable" or NULL */
} CellsolveOptionText;

const char *cellsolve_job_text(size_t job, CellsolveJobText which);
bool cellsolve_job_has(size_t job, CellsolveJobTrait trait);
/* Its role, such as "BOOK" or "CELL". One in square brackets may be left out. */
const char *cellsolve_job_operand(size_t job, size_t index);
const char *cellsolve_job_option(size_t job, size_t index, CellsolveOptionText which);
/* Runs the job of this name, as the calls above do. `book` is the operand BOOK or MODEL, `data` is
 * DATA and `text` is any other; pass NULL for those that the job doesn't have. Only "diff", with
 * its two workbooks, needs its own call. */
CellsolveReport *cellsolve_run(const char *name, CellsolveBook *book, const CellsolveData *data,
                               const char *text, const CellsolveOptions *options,
                               CellsolveBook **workbook, CellsolveError **error);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
