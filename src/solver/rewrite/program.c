#include "solver/rewrite/program.h"

#include "base/system/memory.h"
#include "graph/steps.h"
#include "solver/solution.h"

#include <float.h>

enum { WORK_BETWEEN_CHECKS = 256 }; /* terms, beside which reading the clock costs little */
/* Of a limit: a difference from it that is smaller has lost digits that the proofs need. */
static const double CANCELLED_SHARE = 1e-2;

typedef struct Extraction {
    const Formulation *formulation;
    const Monitor *monitor;
    size_t work; /* since the clock was last read */
    Forms *forms;
    Program *program;
} Extraction;

static bool is_stopped(Extraction *extraction, size_t work) {
    extraction->work += work;
    if (extraction->work < WORK_BETWEEN_CHECKS) {
        return false;
    }
    extraction->work = 0;
    return monitor_stopped(extraction->monitor);
}

/* 1000000.8 - 1000000 is 0.80000000005, which could prove a feasible model infeasible. So digits
 * beyond the limit's last are dropped, if they are no more than its rounding error. */
static double limit_less(double limit, double constant) {
    const double rest = limit - constant;
    if (!isnormal(rest) || fabs(rest) >= CANCELLED_SHARE * fabs(limit)) {
        return rest;
    }
    const double places = TYPED_DIGITS - ceil(log10(fabs(limit)));
    const double shift = pow(10, fabs(places));
    const double typed = places < 0 ? round(rest / shift) * shift : round(rest * shift) / shift;
    const bool whole = rest == round(rest);
    return !whole && fabs(typed - rest) <= 2 * DBL_EPSILON * fabs(limit) ? typed : rest;
}

static bool extract_rows(Extraction *extraction) {
    enum { BYTES_PER_ENTRY = 40 }; /* in the list, and then in the matrix */
    const Formulation *formulation = extraction->formulation;
    Program *program = extraction->program;
    Triplets entries = {0};
    bool sound = true;
    for (size_t row = 0; sound && row < formulation->rows; row++) {
        const Form form = forms_get(extraction->forms, formulation->roots[row]);
        const size_t count = entries.count + form.count;
        if (count > entries.capacity &&
            !memory_need(2 * count * BYTES_PER_ENTRY, "the constraints")) {
            triplets_clear(&entries);
            return false;
        }
        for (size_t k = 0; k < form.count; k++) {
            triplets_add(&entries, row, form.nodes[k] - 1, form.weights[k]);
            sound &= isfinite(form.weights[k]) != 0;
        }
        program->row_low[row] = limit_less(formulation->row_low[row], form.constant);
        program->row_high[row] = limit_less(formulation->row_high[row], form.constant);
        sound &= isfinite(form.constant) && !is_stopped(extraction, form.count);
    }
    program->rows = sparse_from_triplets(&entries, formulation->rows, formulation->variables);
    return sound;
}

static bool extract_objective(Extraction *extraction, bool keep_squares) {
    const Formulation *formulation = extraction->formulation;
    Program *program = extraction->program;
    const Form form = forms_keep(extraction->forms, formulation->roots[formulation->rows]);
    Expansion *expansion =
        expansion_new(formulation->graph, extraction->forms, formulation->variables, keep_squares);
    bool sound = true;
    for (size_t k = 0; sound && k < form.count; k++) {
        const double weight = formulation->sense * form.weights[k];
        if (form.nodes[k] <= formulation->variables) {
            expansion_add_linear(expansion, form.nodes[k] - 1, weight);
        } else {
            expansion_add_node(expansion, form.nodes[k], weight);
            program->curved = true;
        }
        sound = isfinite(weight) && !is_stopped(extraction, 1);
    }
    Quadratic *objective = &program->objective;
    quadratic_clear(objective);
    sound &= expansion_finish(expansion, objective);
    program->qp = (Qp){.variables = formulation->variables,
                       .hessian = objective->hessian,
                       .dense_hessian = objective->dense_hessian,
                       .factor = objective->factor,
                       .factor_offset = objective->factor_offset,
                       .linear = objective->linear,
                       .constant = objective->constant + formulation->sense * form.constant,
                       .rows = program->rows,
                       .row_low = program->row_low,
                       .row_high = program->row_high,
                       .low = formulation->low,
                       .high = formulation->high};
    program->convexity = sound && program->curved ? qp_convexity(&program->qp) : CONVEXITY_CONVEX;
    return sound;
}

Program *program_new(const Formulation *formulation, const Monitor *monitor) {
    if (memory_is_short() || formulation->permutation_count ||
        formulation_row_class(formulation) > GRAPH_LINEAR ||
        graph_class(formulation->graph, formulation->roots[formulation->rows]) > GRAPH_QUADRATIC) {
        return NULL;
    }
    g_autoptr(Program) program = g_new(Program, 1);
    *program = (Program){.integer = formulation->integer,
                         .row_low = g_new(double, formulation->rows + 1),
                         .row_high = g_new(double, formulation->rows + 1)};
    g_autoptr(Forms) forms =
        forms_new(formulation->graph, FORM_EXACT, formulation->rows + 1, formulation->roots);
    Extraction extraction = {formulation, monitor, 0, forms, program};
    if (!extract_rows(&extraction) || !extract_objective(&extraction, true)) {
        return NULL;
    }
    /* Squares kept apart may make up for a P that is not convex by itself. */
    if (program->convexity != CONVEXITY_CONVEX && program->qp.factor &&
        !extract_objective(&extraction, false)) {
        return NULL;
    }
    return g_steal_pointer(&program);
}

void program_free(Program *program) {
    if (program) {
        quadratic_clear(&program->objective);
        sparse_free(program->rows);
        g_free(program->row_low);
        g_free(program->row_high);
        g_free(program);
    }
}
