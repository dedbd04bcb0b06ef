/* One workbook solved, or just calculated, for many values of its inputs. */
#ifndef CELLSOLVE_SOLVER_SWEEP_SWEEP_H
#define CELLSOLVE_SOLVER_SWEEP_SWEEP_H

#include "base/report/options.h"
#include "base/report/report.h"
#include "solver/solve/solve.h"
#include "xlsx/document.h"

typedef struct SweepColumn {
    Address cell;
    char *name;    /* as the user wrote it, or else its address */
    char *label;   /* what the workbook calls it; may be "" */
    size_t levels; /* how many values an input takes in a grid; 0 in a table of cases */
    bool is_text;  /* an input whose values stay text */
    bool is_key;   /* it stands among the inputs, but has no cell */
} SweepColumn;

/* An input that is moved alone. */
typedef struct MovedInput {
    SweepColumn column;
    double low, high;
    double swing;    /* NAN until the inputs are ranked, or if it has none */
    size_t low_case; /* the next case is that for `high` */
    uint16_t style;
} MovedInput;

/* In place of an output's column. */
#define SWEEP_OBJECTIVE SIZE_MAX

typedef struct SweepCase {
    const char *status;  /* an outcome's name, or "calculated", "error" or "skipped" */
    const char *message; /* why there is no answer; NULL if there is one */
    double objective;    /* NAN if there is none */
    const char *warning; /* a formula that couldn't be calculated in this case; or NULL */
} SweepCase;

typedef struct Sweep {
    Model *model;           /* NULL if the cases are only calculated */
    SolveSettings settings; /* of each case */
    GArray *columns;        /* SweepColumns: the inputs, then the outputs */
    size_t inputs, count;
    /* If one input moves at a time: MovedInputs, which aren't among the columns. Case 0 is then the
     * base case. Else NULL. */
    GArray *moved;
    size_t ranked_by;        /* the result whose swings order them */
    bool is_batch, is_piped; /* the cases come from a table; from standard input */
    bool keeps_blanks;       /* a blank input is left as the workbook has it */
    bool typed;              /* the texts of the cases are read as if typed */
    bool outputs_chosen;     /* by the user; otherwise they are the variables */
    char *objective_label;   /* may be ""; NULL if there is no objective */
    Value *values; /* for each case, one for each column; in a grid the last input runs fastest */
    SweepCase *cases;
    Arena texts;
} Sweep;

/* Reads the options of the command. `sheet` is where an address without a sheet's name lies.
 * Remarks go to `report`. Every case starts as "skipped". */
Sweep *sweep_plan(const Document *document, int32_t sheet, const Options *options, Report *report,
                  GError **error);
void sweep_free(Sweep *sweep);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sweep, sweep_free)

/* Fails for an input that no result depends on. */
bool sweep_check_inputs(const Sweep *sweep, const Document *document, Report *report,
                        Monitor *monitor, GError **error);

/* Runs the cases on all cores, in copies of the calculated book. Each starts from the book as it is
 * now, so none depends on another. Adds the pivot tables that any case leaves stale to `pivots`. */
void sweep_solve(Sweep *sweep, const Document *document, Outdated *pivots, Monitor *monitor);

/* How many cases have no answer. */
size_t sweep_failures(const Sweep *sweep);

/* The objective or an output in one case; NAN if it is no number. */
double sweep_result(const Sweep *sweep, size_t index, size_t result);
bool sweep_result_has_numbers(const Sweep *sweep, size_t result);
/* Sets the swings of a list of MovedInputs, and puts the largest first. */
void sweep_sort_by_swing(const Sweep *sweep, GArray *moved, size_t result);
/* Sorts the sweep's own, once its cases are run: by the first chosen output, or the objective. */
void sweep_rank(Sweep *sweep);

/* A line of the table of results: its case, and the input that is moved there or NULL. */
typedef struct SweepLine {
    size_t index;
    const MovedInput *moved;
} SweepLine;

/* Until the inputs are ranked, each line has the case of its own number. */
static inline SweepLine sweep_line(const Sweep *sweep, size_t line) {
    if (!sweep->moved || line == 0) {
        return (SweepLine){line, NULL};
    }
    const MovedInput *moved = &g_array_index(sweep->moved, MovedInput, (line - 1) / 2);
    return (SweepLine){moved->low_case + (line - 1) % 2, moved};
}

static inline double moved_input_value(const MovedInput *input, size_t index) {
    return index == input->low_case ? input->low : input->high;
}

static inline const char *sweep_case_remark(const SweepCase *result) {
    return result->message ? result->message : result->warning;
}

static inline const SweepColumn *sweep_column(const Sweep *sweep, size_t column) {
    return &g_array_index(sweep->columns, SweepColumn, column);
}

static inline Value *sweep_row(const Sweep *sweep, size_t index) {
    return sweep->values + index * sweep->columns->len;
}

static inline bool sweep_has_objective(const Sweep *sweep) {
    return sweep->model && sweep->model->has_objective;
}

#endif
