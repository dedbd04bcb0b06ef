/* The outcome of a job: named results for programs, a summary for people, and notes beside it. */
#ifndef CELLSOLVE_BASE_REPORT_REPORT_H
#define CELLSOLVE_BASE_REPORT_REPORT_H

#include "base/report/json.h"
#include "base/text/text_table.h"

typedef struct Report Report;

typedef enum Verdict {
    VERDICT_ANSWER,    /* also for a job without a status */
    VERDICT_NO_ANSWER, /* infeasible, unbounded, diverged or not_found */
    VERDICT_FINDINGS,  /* done, but the workbook has faults or formulas that can't be calculated */
} Verdict;

Report *report_new(void);
void report_free(Report *report);
/* Passes the notes and the result "message" through `reword`, whose result it frees. */
void report_reword(Report *report, char *(*reword)(const char *text));
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)

/* Sets the result "status" to a word from outcome_name, and the verdict to match. */
void report_set_status(Report *report, const char *status);
/* Sets a status that has no answer, and says why: as a note, and as the result "message". */
void report_no_answer(Report *report, const char *status, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void report_set_verdict(Report *report, Verdict verdict);
Verdict report_verdict(const Report *report);

/* Results, in the order of the JSON object. Setting a key again replaces it. All is copied. */
void report_set_number(Report *report, const char *key, double number); /* NaN is null */
void report_set_text(Report *report, const char *key, const char *text);
void report_set_flag(Report *report, const char *key, bool flag);
void report_set_numbers(Report *report, const char *key, const double *numbers, size_t count);
void report_set_texts(Report *report, const char *key, const char *const *texts, size_t count);
/* Takes over the reference. */
void report_set_json(Report *report, const char *key, json_t *tree);

/* NaN or NULL if the key is missing or of another kind. What is returned belongs to the report. */
double report_number(const Report *report, const char *key);
const char *report_text(const Report *report, const char *key);
const double *report_numbers(const Report *report, const char *key, size_t *count);
const char *const *report_texts(const Report *report, const char *key, size_t *count);
const json_t *report_tree(const Report *report, const char *key);
/* Appends all results, and "notes" if there are any, as one JSON object on one line. */
void report_append_json(const Report *report, GString *out);

/* The summary, for standard output; append to it, as text_table_finish does. */
GString *report_summary(const Report *report);
/* If anything is appended to this, it is what goes into a file, in place of the summary. */
GString *report_file_text(const Report *report);
/* Appends a line to the summary. Write numbers as "%s" with brief(number).text. */
void report_line(Report *report, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Adds a remark or warning, for standard error. */
void report_note(Report *report, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* NULL past the last. */
const char *report_note_at(const Report *report, size_t index);

#endif
