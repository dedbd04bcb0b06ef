/* What stands behind the public handles. An error is a GError. */
#ifndef CELLSOLVE_API_HANDLES_H
#define CELLSOLVE_API_HANDLES_H

#include "api/cellsolve.h"
#include "base/report/options.h"
#include "base/report/report.h"
#include "base/system/progress.h"
#include "table/table.h"
#include "xlsx/document.h"

/* The files that a result was made from, as origin_locate gives them; each may be NULL. */
typedef struct Inputs {
    char *workbook, *table;
    GPtrArray *loaded; /* a reference to those of the option "load" */
} Inputs;

struct CellsolveOptions {
    Options *named;
    CellsolveProgress progress;
    void *context;
    bool command_line;
};

struct CellsolveBook {
    Document *document;
    char *path;      /* for messages; NULL if it wasn't opened from a file */
    GString *answer; /* the last text that a getter returned */
    Inputs inputs;
    Outdated *outdated; /* NULL until it is needed, and again once the book may have changed */
    CellsolveOptions watch;
    /* What the last calls returned; each may be NULL. */
    GBytes *saved;
    CellsolveName *names;
    void *block;
    size_t block_size;
};

struct CellsolveData {
    Table *table;
    char *origin;
};

struct CellsolveReport {
    Report *report;
    /* Each is NULL until it is asked for. */
    GString *json;
    CellsolveVariable *variables;
    CellsolveConstraint *constraints, *conflict;
    Inputs inputs;
};

static inline GError **as_gerror(CellsolveError **error) {
    return (GError **)error;
}

/* These take over their first argument, and give NULL for NULL. They copy the paths of Inputs. */
CellsolveBook *book_handle(Document *document, const char *workbook, const char *table);
CellsolveReport *report_handle(Report *report, const char *workbook, const char *table);

bool inputs_check_spared(const Inputs *inputs, const char *path, CellsolveError **error);
void inputs_clear(Inputs *inputs);

/* The book, for a call that may change it. */
Book *book_to_change(CellsolveBook *book);
/* For a calculated book. Fails if the area, which the caller knows as `cells`, is out of date. */
bool book_check_current(CellsolveBook *book, Area area, const char *cells, CellsolveError **error);
/* Whether there is memory to fill the area, and for so many bytes of text besides. */
bool cells_check_memory(Area area, size_t text_bytes, GError **error);
/* The bytes that a text takes in every cell of the area. */
size_t text_copies_size(Area area, size_t length);
/* From A1 to the last row and column that hold a value. */
Area book_used_area(const Book *book, int32_t sheet);

const Options *named_options(const CellsolveOptions *options);
/* Takes the dashes out of messages, unless the options came from a command line. */
void reword_for_caller(const CellsolveOptions *options, Report *report, CellsolveError **error);
Monitor monitor_of(const CellsolveOptions *options);
/* Puts the workbook's path in front of a message about its content. */
void name_book_in_error(const CellsolveBook *book, CellsolveError **error);

#endif
