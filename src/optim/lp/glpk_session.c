#include "optim/lp/glpk_session.h"

#include "base/system/memory.h"
#include "optim/tolerances.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <setjmp.h>
#include <string.h>

enum { MILLISECONDS = 1000, MANY_MENDED = GLPK_DUAL_ITERATIONS / 4 };
static const double LIMIT_TOLERANCE = 1e-7; /* GLPK's own */
/* Of the largest value: closer to a whole number than this is rounding error. */
static const double ROUNDING_NOISE = 1e-14;
static const double LARGEST_NOISE = 1e-10; /* so that a huge value rounds no true fraction */

static int limits_type(double low, double high) {
    if (isinf(low)) {
        return isinf(high) ? GLP_FR : GLP_UP;
    }
    if (isinf(high)) {
        return GLP_LO;
    }
    return low == high ? GLP_FX : GLP_DB;
}

void glpk_set_bounds(glp_prob *problem, int column, Interval bounds) {
    glp_set_col_bnds(problem, column, limits_type(bounds.low, bounds.high), bounds.low,
                     bounds.high);
}

static void load_columns(glp_prob *problem, const Lp *lp) {
    const Qp *qp = &lp->problem;
    for (size_t j = 0; j < qp->variables; j++) {
        const int column = glp_add_cols(problem, 1);
        glpk_set_bounds(problem, column, (Interval){qp->low[j], qp->high[j]});
        glp_set_col_kind(problem, column, lp->integer[j] ? GLP_IV : GLP_CV);
        glp_set_obj_coef(problem, column, qp->linear[j]);
    }
}

/* The scratch comes from GLPK, which frees it after an error. Its arrays count from 1. */
static void load_rows(glp_prob *problem, const Qp *qp) {
    const Sparse *rows = qp->rows;
    int *indices = glp_alloc((int)qp->variables + 1, sizeof(int));
    double *values = glp_alloc((int)qp->variables + 1, sizeof(double));
    for (size_t i = 0; i < rows->rows; i++) {
        const int row = glp_add_rows(problem, 1);
        int count = 0;
        for (size_t at = rows->starts[i]; at < rows->starts[i + 1]; at++) {
            indices[++count] = (int)rows->indices[at] + 1;
            values[count] = rows->values[at];
        }
        glp_set_row_bnds(problem, row, limits_type(qp->row_low[i], qp->row_high[i]), qp->row_low[i],
                         qp->row_high[i]);
        glp_set_mat_row(problem, row, count, indices, values);
    }
    glp_free(indices);
    glp_free(values);
}

/* Only its message tells that GLPK failed for lack of memory. */
static int swallow_output(void *data G_GNUC_UNUSED, const char *text) {
    if (strstr(text, "no memory available") || strstr(text, "memory allocation limit exceeded")) {
        memory_run_short("the linear program");
    }
    return 1;
}

static void escape(void *place) {
    longjmp(*(jmp_buf *)place, 1);
}

/* GLPK's state belongs to the thread. After an internal error, freeing it is the only way on. */
bool glpk_session(const Lp *lp, void (*work)(glp_prob *problem, void *data), void *data) {
    jmp_buf place;
    const bool in_use = glp_init_env() == 1;
    glp_term_hook(swallow_output, NULL);
    glp_error_hook(escape, &place);
    if (setjmp(place)) {
        glp_free_env();
        return false;
    }
    if (!in_use) { /* else the limit is the host's to set */
        glp_mem_limit((int)CLAMP(memory_left_lately() >> 20, 1, INT_MAX));
    }
    glp_prob *problem = glp_create_prob();
    load_columns(problem, lp);
    load_rows(problem, &lp->problem);
    work(problem, data);
    glp_delete_prob(problem);
    glp_term_hook(NULL, NULL);
    glp_error_hook(NULL, NULL);
    if (!in_use) {
        glp_free_env();
    }
    return true;
}

Outcome glpk_outcome(int status) {
    switch (status) {
    case GLP_OPT:
        return OUTCOME_OPTIMAL;
    case GLP_FEAS:
        return OUTCOME_FEASIBLE;
    case GLP_NOFEAS:
        return OUTCOME_INFEASIBLE;
    case GLP_UNBND:
        return OUTCOME_UNBOUNDED;
    default:
        return OUTCOME_NOT_FOUND;
    }
}

int glpk_milliseconds_left(const Monitor *monitor) {
    return (int)fmin(INT_MAX, ceil(MILLISECONDS * monitor_seconds_left(monitor)));
}

double glpk_limit(double number) {
    return fabs(number) == DBL_MAX ? copysign(INFINITY, number) : number;
}

void glpk_read_point(glp_prob *problem, double (*value_of)(glp_prob *, int), double *x) {
    const int columns = glp_get_num_cols(problem);
    double largest = 0;
    for (int j = 0; j < columns; j++) {
        x[j] = value_of(problem, j + 1);
        largest = fmax(largest, fabs(x[j]));
    }
    const double noise = fmin(ROUNDING_NOISE * largest, LARGEST_NOISE);
    for (int j = 0; j < columns; j++) {
        x[j] = fabs(x[j] - round(x[j])) <= noise ? round(x[j]) : x[j];
        x[j] = CLAMP(x[j], glp_get_col_lb(problem, j + 1), glp_get_col_ub(problem, j + 1));
    }
}

void glpk_read_offer(glp_prob *problem, double (*value_of)(glp_prob *, int), double *x) {
    glpk_read_point(problem, value_of, x + 1);
    for (int j = 1; j <= glp_get_num_cols(problem); j++) {
        x[j] = glp_get_col_kind(problem, j) == GLP_CV ? x[j] : round(x[j]);
    }
}

bool glpk_rows_hold(glp_prob *problem, const double *point) {
    int *indices = glp_alloc(glp_get_num_cols(problem) + 1, sizeof(int));
    double *values = glp_alloc(glp_get_num_cols(problem) + 1, sizeof(double));
    bool hold = true;
    for (int i = 1; hold && i <= glp_get_num_rows(problem); i++) {
        double sum = 0;
        double size = 1;
        for (int k = glp_get_mat_row(problem, i, indices, values); k > 0; k--) {
            sum += values[k] * point[indices[k]];
            size = fmax(size, fabs(values[k] * point[indices[k]]));
        }
        hold = sum + FEASIBILITY_TOLERANCE * size >= glp_get_row_lb(problem, i) &&
               sum - FEASIBILITY_TOLERANCE * size <= glp_get_row_ub(problem, i);
    }
    glp_free(indices);
    glp_free(values);
    return hold;
}

bool glpk_solve_again(glp_prob *problem, double cutoff, double iterations, const Monitor *monitor,
                      double *taken) {
    if (iterations < 1) {
        return false;
    }
    glp_smcp settings;
    glp_init_smcp(&settings);
    settings.msg_lev = GLP_MSG_OFF;
    settings.meth = GLP_DUALP;
    settings.obj_ul = fmin(cutoff, DBL_MAX);
    settings.it_lim = (int)fmin(iterations, INT_MAX);
    settings.tm_lim = glpk_milliseconds_left(monitor);
    const int before = glp_get_it_cnt(problem);
    const int code = glp_simplex(problem, &settings);
    *taken += GLPK_CALL_ITERATIONS + glp_get_it_cnt(problem) - before;
    return code == 0 && glp_get_status(problem) == GLP_OPT && glp_get_obj_val(problem) < cutoff;
}

static bool is_outside(double value, double low, double high) {
    return fabs(value - CLAMP(value, low, high)) > LIMIT_TOLERANCE * (1 + fabs(value));
}

bool glpk_count_broken(glp_prob *problem, int *broken) {
    const int before = *broken;
    *broken = 0;
    if (glp_get_prim_stat(problem) == GLP_UNDEF && glp_warm_up(problem) != 0) {
        return false;
    }
    for (int i = 1; i <= glp_get_num_rows(problem); i++) {
        *broken += is_outside(glp_get_row_prim(problem, i), glp_get_row_lb(problem, i),
                              glp_get_row_ub(problem, i));
    }
    for (int j = 1; j <= glp_get_num_cols(problem); j++) {
        *broken += is_outside(glp_get_col_prim(problem, j), glp_get_col_lb(problem, j),
                              glp_get_col_ub(problem, j));
    }
    return before - *broken >= MANY_MENDED;
}
