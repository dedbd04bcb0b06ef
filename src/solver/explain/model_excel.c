#include "solver/explain/model_excel.h"

#include "sheet/names.h"

#include <math.h>
#include <string.h>

/* Bounds don't count, and the Simplex engine has no such limit. */
enum { EXCEL_NONLINEAR_CONSTRAINTS = 100 };
static const double EXCEL_INFINITY = 1e30;

static const Node *right_side(const Model *model, Book *book, const Constraint *constraint) {
    const Address corner = {model->sheet, 0, 0};
    const char *text = constraint->right;
    return book_formula(book, book_compile(book, text, strlen(text), corner))->root;
}

/* Excel takes a number, cells or a name as a bound, but never a formula. */
static bool is_plain(const Node *side) {
    if (side->kind == NODE_OPERATOR && side->operation == OPERATOR_NEGATE) {
        return side->children[0]->kind == NODE_CONSTANT;
    }
    return side->kind == NODE_CONSTANT || side->kind == NODE_CELL || side->kind == NODE_AREA ||
           side->kind == NODE_NAME;
}

/* How Excel sorts the comparisons. */
typedef struct Counts {
    size_t rows;       /* those that are no bounds */
    bool boxed;        /* every variable has both bounds */
    bool loses_bounds; /* it would hold a variable at 0 that a formula lets go below */
} Counts;

typedef enum Bounded { BELOW = 1, ABOVE = 2, ONLY_BY_FORMULA = 4 } Bounded;

static unsigned bounded_by(const Comparison *comparison, bool plain) {
    const unsigned below = comparison->relation == RELATION_AT_MOST ? 0 : BELOW;
    const unsigned above = comparison->relation == RELATION_AT_LEAST ? 0 : ABOVE;
    if (!plain) {
        return below && comparison->right < 0 ? ONLY_BY_FORMULA : 0;
    }
    return fabs(comparison->right) < EXCEL_INFINITY ? below | above : 0;
}

static Counts count_limits(const Model *model, Book *book, const Solution *solution) {
    g_autofree bool *plain = g_new0(bool, model->constraints->len + 1);
    for (size_t i = 0; i < model->constraints->len; i++) {
        const Constraint *constraint = model_constraint(model, i);
        plain[i] = constraint->right && is_plain(right_side(model, book, constraint));
    }
    g_autoptr(GHashTable) sides = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    Counts counts = {.boxed = true};
    for (size_t k = 0; k < solution->comparison_count; k++) {
        const Comparison *comparison = &solution->comparisons[k];
        const bool stated = comparison->constraint >= 0;
        const bool is_bound = comparison->is_bound && (!stated || plain[comparison->constraint]);
        counts.rows += stated && !is_bound;
        if (comparison->is_bound) {
            const uint64_t key = address_key(comparison->cell);
            const unsigned known = GPOINTER_TO_UINT(g_hash_table_lookup(sides, &key));
            g_hash_table_insert(sides, g_memdup2(&key, sizeof key),
                                GUINT_TO_POINTER(known | bounded_by(comparison, is_bound)));
        }
    }
    for (size_t i = 0; i < solution->variable_count; i++) {
        const uint64_t key = address_key(solution->variables[i].cell);
        const unsigned known = GPOINTER_TO_UINT(g_hash_table_lookup(sides, &key));
        counts.boxed &= (known & BELOW) && (known & ABOVE);
        counts.loses_bounds |= model->nonnegative && (known & ONLY_BY_FORMULA) && !(known & BELOW);
    }
    return counts;
}

/* The Simplex engine takes only linear models, and GRG needs smooth ones. But the Evolutionary
 * engine can't ignore integer constraints. */
static Engine engine_for(const Model *model, ModelClass class) {
    if (class == CLASS_PIECEWISE || class == CLASS_NONSMOOTH) {
        return model->ignore_integers && model_has_kinds(model) ? ENGINE_GRG : ENGINE_EVOLUTIONARY;
    }
    return class == CLASS_LINEAR ? ENGINE_SIMPLEX : ENGINE_GRG;
}

/* A model that cellsolve can't see through may still be linear, so Simplex is left to try it. */
static bool engine_runs(Engine engine, ModelClass class, Counts counts) {
    if (engine == ENGINE_SIMPLEX) {
        return class == CLASS_LINEAR || class == CLASS_NONSMOOTH;
    }
    return class != CLASS_LINEAR || counts.rows <= EXCEL_NONLINEAR_CONSTRAINTS;
}

/* Grows a part of a row or column by the cell, if that is the next one. */
static bool extend_line(Area *line, Address cell) {
    const bool in_column = line->left == cell.column && line->right == cell.column;
    const bool in_row = line->top == cell.row && line->bottom == cell.row;
    if (line->sheet != cell.sheet || !((in_column && cell.row == line->bottom + 1) ||
                                       (in_row && cell.column == line->right + 1))) {
        return false;
    }
    line->bottom = cell.row;
    line->right = cell.column;
    return true;
}

/* Replaces the non-negative option by the bounds that it stood for. */
static void state_zero_bounds(Model *model, const Solution *solution) {
    const guint first = model->constraints->len;
    for (size_t k = 0; k < solution->comparison_count; k++) {
        const Comparison *comparison = &solution->comparisons[k];
        const guint count = model->constraints->len;
        if (comparison->constraint == FROM_NONNEGATIVE &&
            (count == first ||
             !extend_line(&g_array_index(model->constraints, Constraint, count - 1).left,
                          comparison->cell))) {
            model_add_constraint(model, area_of_cell(comparison->cell), RELATION_AT_LEAST, "0");
        }
    }
    model->nonnegative = false;
}

/* The dialog refuses "integer" and "binary" on a range that holds other cells than variables. */
static void narrow_kinds(Model *model) {
    for (guint k = model->constraints->len; k-- > 0;) {
        const Constraint kind = *model_constraint(model, k);
        if (kind.relation != RELATION_INTEGER && kind.relation != RELATION_BINARY) {
            continue;
        }
        g_autoptr(GArray) parts = g_array_new(false, false, sizeof(Constraint));
        bool inside = false;
        for (guint i = 0; i < model->variables->len; i++) {
            const Area area = g_array_index(model->variables, Area, i);
            const Constraint part = {area_overlap(area, kind.left), kind.relation, NULL};
            if (area.sheet == kind.left.sheet && !area_is_empty(part.left)) {
                inside |= area_size(part.left) == area_size(kind.left);
                g_array_append_val(parts, part);
            }
        }
        if (!inside) {
            g_array_remove_index(model->constraints, k);
            g_array_insert_vals(model->constraints, k, parts->data, parts->len);
        }
    }
}

void model_store_for_excel(Model *model, Book *book, const Solution *solution, bool amended) {
    const Counts counts = count_limits(model, book, solution);
    const bool runs = engine_runs(model->engine, solution->class, counts);
    if (amended || !runs) {
        model->engine = engine_for(model, solution->class);
    }
    if (amended) {
        if (counts.loses_bounds) {
            state_zero_bounds(model, solution);
        }
        narrow_kinds(model);
        model_store(model, book);
    } else if (!book_find_name(book, "solver_adj", model->sheet)) {
        return; /* Excel doesn't see names of the whole workbook */
    } else if (!runs) {
        model_store_engine(model, book);
    }
    model_store_seed(model, book);
    if (!counts.boxed) {
        model_store_open_bounds(model, book);
    }
}

static void add_obstacle(GString *list, const char *format, ...) G_GNUC_PRINTF(2, 3);

static void add_obstacle(GString *list, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_string_append(list, list->len ? "; " : "");
    g_string_append_vprintf(list, format, arguments);
    va_end(arguments);
}

/* Returns whether the cells are an obstacle. */
static bool check_sheet(GString *list, const Model *model, const Book *book, const char *role,
                        Area cells) {
    if (cells.sheet != model->sheet) {
        g_autofree char *name = book_describe(book, cells);
        add_obstacle(list, "%s %s must be on the model's sheet, %s", role, name,
                     book_sheet_name(book, model->sheet));
    }
    return cells.sheet != model->sheet;
}

static void check_objective(GString *list, const Model *model, const Book *book,
                            const Solution *solution) {
    const Area cell = area_of_cell(model->objective);
    const Cell content = book_cell(book, model->objective);
    if (!check_sheet(list, model, book, "the objective", cell) && solution->constant_objective &&
        !content.formula && !(content.flags & CELL_BLOCK)) {
        g_autofree char *name = book_describe(book, cell);
        add_obstacle(list, "the objective %s must hold a formula", name);
    }
}

static bool check_constraint(GString *list, const Model *model, Book *book,
                             const Constraint *constraint) {
    if (!constraint->right) {
        return false; /* its cells are variables */
    }
    const Node *right = right_side(model, book, constraint);
    if ((right->kind == NODE_CONSTANT && right->constant.kind == VALUE_ARRAY) ||
        (right->kind == NODE_OPERATOR && right->operation == OPERATOR_UNION)) {
        add_obstacle(list, "the right side %s must be one range or one value", constraint->right);
        return true;
    }
    return check_sheet(list, model, book, "the constrained range", constraint->left);
}

char *model_excel_obstacles(const Model *model, Book *book, const Solution *solution) {
    GString *list = g_string_new(NULL);
    if (solution->variable_count > EXCEL_SOLVER_VARIABLES) {
        add_obstacle(list, "it takes %d variables, not %zu", EXCEL_SOLVER_VARIABLES,
                     solution->variable_count);
    }
    const size_t rows = count_limits(model, book, solution).rows;
    if (solution->class != CLASS_LINEAR && rows > EXCEL_NONLINEAR_CONSTRAINTS) {
        add_obstacle(list,
                     "unless a model is linear it takes %d constraints besides bounds, not %zu",
                     EXCEL_NONLINEAR_CONSTRAINTS, rows);
    }
    if (model->has_objective) {
        check_objective(list, model, book, solution);
    }
    /* One example of each fault is enough. */
    bool found = false;
    for (guint i = 0; !found && i < model->variables->len; i++) {
        found = check_sheet(list, model, book, "the variable range",
                            g_array_index(model->variables, Area, i));
    }
    found = false;
    for (guint i = 0; !found && i < model->constraints->len; i++) {
        found = check_constraint(list, model, book, model_constraint(model, i));
    }
    return g_string_free(list, list->len == 0);
}
