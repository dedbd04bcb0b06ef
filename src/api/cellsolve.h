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

/* This header's version, and that of the library that is running. */
#define CELLSOLVE_VERSION_MAJOR 0
#define CELLSOLVE_VERSION_MINOR 2
#define CELLSOLVE_VERSION_PATCH 0
#define CELLSOLVE_VERSION "0.2.0"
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
/* Whether the limit of a CELLSOLVE_ERROR_LIMIT is the memory that was left. */
bool cellsolve_error_is_memory(const CellsolveError *error);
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
/* All results as one JSON object, at full precision; NULL if there isn't memory for it. */
const char *cellsolve_report_json(CellsolveReport *report);
/* The results for people to read. */
const char *cellsolve_report_summary(const CellsolveReport *report);
/* Writes the summary to a file, unless that is one that the job read. A failure leaves an existing
 * file whole. A .csv file that isn't ASCII gets the byte order mark that Excel needs. */
bool cellsolve_report_save(const CellsolveReport *report, const char *path, CellsolveError **error);
/* Remarks and warnings, from index 0; NULL past the last. */
const char *cellsolve_report_note(const CellsolveReport *report, size_t index);
void cellsolve_report_free(CellsolveReport *report);

typedef struct CellsolveVariable {
    const char *cell; /* such as "Plan!B8" */
    double value;
    double reduced_cost; /* NaN if the solve gave no prices */
} CellsolveVariable;

typedef struct CellsolveConstraint {
    const char *cell, *label;
    const char *relation; /* such as "<=" */
    double value, limit;
    double shadow_price; /* NaN if it isn't known */
    bool binding;
} CellsolveConstraint;

/* The results of a solve, in the model's order. The count is 0 if there is no answer. Plain bounds
 * on variables aren't among the constraints. */
const CellsolveVariable *cellsolve_report_variables(CellsolveReport *report, size_t *count);
const CellsolveConstraint *cellsolve_report_constraints(CellsolveReport *report, size_t *count);
/* The constraints of an infeasible model that can't all hold. Their values are NaN. */
const CellsolveConstraint *cellsolve_report_conflict(CellsolveReport *report, size_t *count);

/* Workbooks. A cell is written as in a formula: "B2", "Plan!B2" or a defined name. Without a
 * sheet's name it lies on the sheet that is in front when the workbook is opened. */

/* A workbook with one empty sheet, Sheet1. */
CellsolveBook *cellsolve_book_new(void);
CellsolveBook *cellsolve_open(const char *path, CellsolveError **error);
/* Calculates, and writes the workbook. It refuses a name under which Excel wouldn't open it, the
 * file that it was opened from if something else has changed that since, and the files that a fit
 * or a sweep made it from. A failure leaves an existing file whole. */
bool cellsolve_save(CellsolveBook *book, const char *path, CellsolveError **error);
/* The same for a file's bytes. `name` stands for the file in messages, and may be NULL. The saved
 * bytes last until the book is next saved to memory. */
CellsolveBook *cellsolve_open_memory(const void *bytes, size_t size, const char *name,
                                     CellsolveError **error);
const void *cellsolve_save_memory(CellsolveBook *book, size_t *size, CellsolveError **error);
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

/* From index 0; NULL past the last. */
const char *cellsolve_sheet_name(const CellsolveBook *book, size_t index);
/* The index of the sheet that is in front. */
size_t cellsolve_active_sheet(const CellsolveBook *book);
bool cellsolve_add_sheet(CellsolveBook *book, const char *name, CellsolveError **error);
/* Calculates, and counts from A1 to the last row and column that hold a value; 0 and 0 if none
 * does. A NULL sheet is the one in front. */
bool cellsolve_extent(CellsolveBook *book, const char *sheet, size_t *rows, size_t *columns,
                      CellsolveError **error);

typedef struct CellsolveName {
    const char *name;
    const char *sheet;   /* the one that it belongs to; NULL for the whole workbook */
    const char *formula; /* what it stands for, without "=": "Plan!$B$2" */
    bool hidden;         /* as those of a Solver model are */
} CellsolveName;

/* The defined names. They last until the next call with this book. */
const CellsolveName *cellsolve_names(CellsolveBook *book, size_t *count);

/* These fill a cell or a range. An entry is read as if typed in Excel: "12.5", "TRUE", "=B2*2",
 * "some text", or "" to clear. A constant stays text in a cell formatted as text, and the text of
 * cellsolve_set_text anywhere. An array formula or a data table can only be set as a whole. */
bool cellsolve_set(CellsolveBook *book, const char *cells, const char *entry,
                   CellsolveError **error);
bool cellsolve_set_number(CellsolveBook *book, const char *cells, double number,
                          CellsolveError **error);
bool cellsolve_set_text(CellsolveBook *book, const char *cells, const char *text,
                        CellsolveError **error);

/* Calculates what the edits have made necessary. The calls that need it do so themselves. */
bool cellsolve_calculate(CellsolveBook *book, CellsolveError **error);
/* Watches the calculations of the calls that take an error and no options. If one is cancelled, it
 * fails, and the next goes on from there. */
void cellsolve_book_watch(CellsolveBook *book, CellsolveProgress progress, void *context);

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

/* Blocks of cells */

typedef enum CellsolveCellKind {
    CELLSOLVE_CELL_BLANK,
    CELLSOLVE_CELL_NUMBER,
    CELLSOLVE_CELL_TEXT,
    CELLSOLVE_CELL_BOOLEAN, /* its number is 1 or 0 */
    CELLSOLVE_CELL_ERROR,   /* its text is such as "#N/A" */
    /* These four are numbers of days, which the cell's format shows as: */
    CELLSOLVE_CELL_DATE,
    CELLSOLVE_CELL_DATE_TIME,
    CELLSOLVE_CELL_TIME,
    CELLSOLVE_CELL_DURATION,
    CELLSOLVE_CELL_FORMULA /* only for setting; its text begins with "=" */
} CellsolveCellKind;

/* Cells, row by row. */
typedef struct CellsolveBlock {
    size_t rows, columns;
    const double *numbers; /* one for each cell; NaN where it has none */
    /* A CellsolveCellKind for each cell. To give only numbers, with NaN for a blank, pass NULL. */
    const unsigned char *kinds;
    /* The texts of just those cells that have one, each straight after the NUL of the last. */
    const char *texts;
    size_t text_size; /* in bytes, with the NULs */
    bool is_cell;     /* one cell was asked for, and no range; not read when setting */
} CellsolveBlock;

/* These two calculate, and fail for stale cells, as cellsolve_get_number does. */
bool cellsolve_get_kind(CellsolveBook *book, const char *cell, CellsolveCellKind *kind,
                        CellsolveError **error);
/* Reads a cell, a range or the sheet of that name. Whole columns, rows and sheets end at the
 * sheet's extent. The arrays last until the next call with this book. */
bool cellsolve_get_block(CellsolveBook *book, const char *cells, CellsolveBlock *block,
                         CellsolveError **error);
/* Sets all the cells or, on failure, none. `cells` is the block's first cell, or a range of its
 * shape; a row and a column fit each other, and one value fills any range. Text stays text. A
 * date or a time gives its format to a cell that has no number format. */
bool cellsolve_set_block(CellsolveBook *book, const char *cells, const CellsolveBlock *block,
                         CellsolveError **error);
/* Whether day 0 is 1 January 1904. If not, day 61 is 1 March 1900. */
bool cellsolve_dates_from_1904(const CellsolveBook *book);

/* Jobs on a workbook. Each takes the options of the command of its name, and saves nothing. */

CellsolveReport *cellsolve_calc(CellsolveBook *book, const CellsolveOptions *options,
                                CellsolveError **error);
/* Stale stored results are sought in the book's file, and all else in the book as it is now. */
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
/* From cells of any kind but formulas, which are read as those of a worksheet are: so a column may
 * hold categories, IDs, dates or gaps. Of the options, it looks only at whether "keep" is given. */
CellsolveData *cellsolve_data_from_block(const char *const *names, const CellsolveBlock *block,
                                         const CellsolveOptions *options, CellsolveError **error);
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
