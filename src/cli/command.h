/* A command, as the library describes it, and one run of it. */
#ifndef CELLSOLVE_CLI_COMMAND_H
#define CELLSOLVE_CLI_COMMAND_H

#include "api/cellsolve.h"

#include <glib.h>

enum { MOST_OPERANDS = 2 };

typedef enum ExitCode {
    EXIT_DONE,
    EXIT_BAD_FILE,
    EXIT_BAD_USAGE,
    EXIT_NO_ANSWER,
    EXIT_FINDINGS,
    EXIT_INTERRUPTED = 130,
} ExitCode;

typedef struct Option {
    const char *name;
    const char *value; /* its placeholder in the help; NULL for a flag */
    const char *help;
    const char *fallback, *repeatable; /* each may be NULL */
} Option;

/* One run of a command. */
typedef struct Invocation {
    const char *operands[MOST_OPERANDS];
    CellsolveOptions *options;
    const char *output;    /* NULL without -o */
    GPtrArray *data_files; /* the names of those that --cases and --load may read */
    bool json, help;
    bool saves_summary; /* the output is text */
    CellsolveData *data;
    CellsolveBook *book;   /* the one that was opened */
    CellsolveBook *newer;  /* the operand NEW */
    CellsolveBook *result; /* one that the command made */
} Invocation;

typedef struct Command {
    size_t job;
    const char *name;
    /* BOOK, MODEL, OLD and NEW are opened, and DATA is read, before the command runs. */
    const char *operands[MOST_OPERANDS];
    const char *examples;
    const char *output; /* the help for -o; NULL if the command writes nothing */
    bool saves_book, saves_summary, also_workbook, json_lines;
} Command;

#endif
