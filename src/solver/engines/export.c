#include "solver/engines/export.h"

#include "base/system/output.h"
#include "graph/steps.h"
#include "solver/bind/binding.h"
#include "solver/engines/nl_file.h"
#include "solver/engines/program_file.h"

typedef enum ModelFormat { MODEL_MPS, MODEL_LP, MODEL_NL, MODEL_FORMATS } ModelFormat;

static ModelFormat format_of(const char *path) {
    static const char *const EXTENSIONS[MODEL_FORMATS] = {".mps", ".lp", ".nl"};
    g_autofree char *lower = g_ascii_strdown(path, -1);
    size_t format = 0;
    while (format < MODEL_FORMATS && !g_str_has_suffix(lower, EXTENSIONS[format])) {
        format++;
    }
    return (ModelFormat)format;
}

bool export_check_path(const char *path, GError **error) {
    if (format_of(path) == MODEL_FORMATS) {
        return fail(error, FAILURE_USAGE, "%s: a model file's name ends in .mps, .lp or .nl", path);
    }
    return output_check(path, error);
}

/* On one line, whatever the sheet is called. The caller frees it. */
static char *describe_cell(const Instance *instance, Address cell) {
    char *text = book_describe(instance->binding->book, area_of_cell(cell));
    for (char *at = text; *at; at++) {
        *at = g_ascii_iscntrl(*at) ? (char)' ' : *at;
    }
    return text;
}

static bool check_exact(const SolveTask *task, const char *path, GError **error) {
    const Instance *instance = task->instance;
    const Rewriting *rewriting = &task->translation.rewriting;
    const GraphNode node = rewriting->obstacle ? rewriting->obstacle : rewriting->unbounded;
    if (instance_bounds_cross(instance)) {
        return fail(error, FAILURE_CONTENT,
                    "%s can't be written: a variable's lower bound is above its upper one", path);
    }
    if (node) {
        g_autofree char *cell =
            describe_cell(instance, node <= instance->variables
                                        ? instance->binding->cells[node - 1]
                                        : graph_origin(task->formulation->graph, node).cell);
        if (rewriting->obstacle) {
            return fail(error, FAILURE_CONTENT,
                        "%s can't be written: the formula in %s has no exact form as equations",
                        path, cell);
        }
        return fail(error, FAILURE_CONTENT,
                    "%s can't be written: to put the formulas as equations, %s needs %s bound",
                    path, cell, rewriting_wanted_bound(rewriting));
    }
    return task->translation.smooth ||
           fail(error, FAILURE_CONTENT,
                "%s can't be written: the model's formulas have no exact form as equations, or "
                "none of a useful size",
                path);
}

static ModelComments comments_new(const SolveTask *task) {
    const Instance *instance = task->instance;
    GPtrArray *lines = g_ptr_array_new();
    g_ptr_array_add(lines, g_strdup("Written by cellsolve."));
    if (instance->sense != 0) {
        g_autofree char *cell = describe_cell(instance, instance->binding->model->objective);
        g_ptr_array_add(
            lines,
            g_strdup_printf("The objective is %s%s%s.",
                            task->inner_objective ? "best at the same point as " : "",
                            instance->binding->trials ? "the mean over the trials of " : "", cell));
    }
    if (task->translation.rewriting.has_margins) {
        g_ptr_array_add(lines, g_strdup("At a condition's threshold, either branch is allowed."));
    }
    g_ptr_array_add(lines, NULL);
    char **columns = g_new0(char *, instance->variables + 1);
    for (size_t j = 0; j < instance->variables; j++) {
        columns[j] = describe_cell(instance, instance->binding->cells[j]);
    }
    return (ModelComments){(char **)g_ptr_array_free(lines, false), columns, instance->variables};
}

static bool write_nl(const SolveTask *task, ModelComments comments, GString *out) {
    const Formulation *smooth = task->translation.smooth;
    g_auto(NlLayout) layout = nl_layout_new(smooth);
    g_autofree double *start = vector_new(smooth->variables);
    vector_copy(start, task->instance->start, task->instance->variables);
    const NlFile file = {&layout,
                         smooth->low,
                         smooth->high,
                         smooth->row_low,
                         smooth->row_high,
                         start,
                         .objective_factor = fabs(smooth->sense),
                         .maximises = smooth->sense < 0,
                         .comments = comments};
    return nl_write(&file, out);
}

static bool write_model(const SolveTask *task, const char *path, GError **error) {
    const ModelFormat format = format_of(path);
    const Program *program = task->translation.program;
    if (format != MODEL_NL && !program) {
        return fail(error, FAILURE_CONTENT,
                    "%s can't be written: that format needs linear constraints and a linear or "
                    "quadratic objective; an .nl file can hold this model",
                    path);
    }
    g_autoptr(GString) out = g_string_new(NULL);
    const ModelComments comments = comments_new(task);
    bool sound = true;
    if (format == MODEL_NL) {
        sound = write_nl(task, comments, out);
    } else {
        const ProgramFile file = {&program->qp, program->integer,
                                  task->translation.smooth->sense < 0, comments};
        (format == MODEL_MPS ? program_write_mps : program_write_lp)(&file, out);
    }
    g_strfreev(comments.heading);
    g_strfreev(comments.columns);
    if (!sound) {
        return fail(error, FAILURE_CONTENT,
                    "%s can't be written: the model has a function or a number that .nl lacks",
                    path);
    }
    return output_write(path, out->str, out->len, error);
}

bool export_task(SolveTask *task, const char *path, GError **error) {
    if (!export_check_path(path, error) || !check_exact(task, path, error)) {
        return false;
    }
    /* An .nl file can hold the functions that were taken off the objective. */
    if (task->inner_objective && format_of(path) == MODEL_NL) {
        g_autoptr(Formulation) whole = formulation_new(task->instance, GRAPH_OPAQUE);
        g_auto(Translation) translation = translation_new(whole, INFINITY, task->monitor);
        if (translation.smooth && !translation.rewriting.unbounded) {
            const SolveTask outer = {task->instance, .formulation = whole,
                                     .translation = translation};
            return write_model(&outer, path, error);
        }
    }
    return write_model(task, path, error);
}
