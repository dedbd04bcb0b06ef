#include "learn/svm/svm_saved.h"

#include "base/system/memory.h"
#include "learn/saved.h"
#include "optim/linalg/vector.h"
#include "optim/svm/svm.h"
#include "optim/tolerances.h"
#include "sheet/names.h"
#include "sheet/recalc/calculate.h"
#include "solver/bind/binding.h"
#include "solver/solve/solve.h"

#include <float.h>
#include <math.h>

enum { LISTED_CONFLICTS = 10 };
enum { TERM_BYTES = 56 }; /* for each pair of rows, while L is recorded and solved */

/* The problem as the cells hold it. */
typedef struct SavedDual {
    Book *book;
    Area lambda, signs; /* a column for each pair of classes */
    Area points, objective, balance, failures;
    Area cap; /* C, or a column with each row's; only with a soft margin */
    bool soft;
    Kernel kernel;
} SavedDual;

static double number_at(Book *book, Address at) {
    const Value value = book_value(book, at);
    return value.kind == VALUE_NUMBER ? value.number : NAN;
}

static double item(Book *book, Area area, size_t row, size_t column) {
    return number_at(book, part_cell(part_columns(area, column, 1), row));
}

static double row_cap(const SavedDual *dual, size_t row) {
    return dual->soft ? item(dual->book, dual->cap, area_is_cell(dual->cap) ? 0 : row, 0)
                      : INFINITY;
}

static bool find_parts(SavedDual *dual) {
    Book *book = dual->book;
    Area gamma;
    Area degree;
    if (!saved_find_name(book, SAVED_SIGNS, &dual->signs) ||
        !saved_find_name(book, SAVED_POINTS, &dual->points) ||
        !saved_find_name(book, SAVED_OBJECTIVE, &dual->objective) ||
        !saved_find_name(book, SAVED_BALANCE, &dual->balance) ||
        !saved_find_name(book, SAVED_FAILURES, &dual->failures) ||
        !saved_find_name(book, SAVED_GAMMA, &gamma)) {
        return false;
    }
    dual->soft = saved_find_name(book, SAVED_CAPS, &dual->cap) ||
                 saved_find_name(book, SAVED_COST, &dual->cap);
    dual->kernel = (Kernel){KERNEL_RBF, item(book, gamma, 0, 0), 0};
    if (saved_find_name(book, SAVED_DEGREE, &degree)) {
        dual->kernel.kind = KERNEL_POLYNOMIAL;
        dual->kernel.degree = (int)fmin(fmax(item(book, degree, 0, 0), 0), INT_MAX);
    }
    const int32_t rows = area_rows(dual->lambda);
    return area_rows(dual->points) == rows && area_rows(dual->signs) == rows &&
           area_columns(dual->signs) == area_columns(dual->lambda) &&
           (!dual->soft || area_is_cell(dual->cap) || area_rows(dual->cap) == rows);
}

static bool same_cells(Area a, Area b) {
    return address_equal(area_corner(a), area_corner(b)) && a.bottom == b.bottom &&
           a.right == b.right;
}

/* Whether a constraint's right side is these cells or, given NULL, is 0. */
static bool limit_is(Book *book, const Model *model, const char *right, const Area *cells) {
    if (!cells) {
        return g_str_equal(right, "0");
    }
    g_auto(Arena) arena = {0};
    const Reference *reference = book_resolve(book, right, model->sheet, &arena, NULL);
    return reference && reference->count == 1 && same_cells(reference->areas[0], *cells);
}

static bool is_only(const GArray *areas, Area area) {
    return areas->len == 1 && same_cells(g_array_index(areas, Area, 0), area);
}

/* Whether it is what svm_store_model stored, with the constraints in any order. */
static bool is_stored_model(const SavedDual *dual, const Model *model) {
    const bool by_pair = dual->soft && !area_is_cell(dual->cap);
    const size_t caps = by_pair ? (size_t)area_columns(dual->lambda) : dual->soft;
    g_autofree bool *found = g_new0(bool, caps + 2);
    for (size_t k = 0; k < model->constraints->len; k++) {
        const Constraint *constraint = model_constraint(model, k);
        const size_t pair = (size_t)(constraint->left.left - dual->lambda.left);
        size_t which = 0;
        Area left = dual->balance;
        if (constraint->relation == RELATION_AT_LEAST) {
            which = 1;
            left = dual->lambda;
        } else if (constraint->relation == RELATION_AT_MOST && pair < caps) {
            which = 2 + pair;
            left = by_pair ? part_columns(dual->lambda, pair, 1) : dual->lambda;
        } else if (constraint->relation != RELATION_EQUAL) {
            return false;
        }
        if (found[which] || !same_cells(constraint->left, left) ||
            !limit_is(dual->book, model, constraint->right, which > 1 ? &dual->cap : NULL)) {
            return false;
        }
        found[which] = true;
    }
    return model->constraints->len == caps + 2 && is_only(model->variables, dual->lambda) &&
           model->has_objective && model->goal == GOAL_MAX &&
           address_equal(model->objective, area_corner(dual->objective));
}

static bool varies_multipliers(const SavedDual *dual, const Model *model) {
    for (guint k = 0; k < model->variables->len; k++) {
        const Area area = g_array_index(model->variables, Area, k);
        if (area.sheet == dual->lambda.sheet && !area_is_empty(area_overlap(area, dual->lambda))) {
            return true;
        }
    }
    return false;
}

static bool all_numbers(Book *book, Area area, double above) {
    for (size_t i = 0; i < area_size(area); i++) {
        if (!(number_at(book, area_element(area, i)) > above)) {
            return false;
        }
    }
    return true;
}

static bool has_formula(Book *book, Area area) {
    for (size_t i = 0; i < area_size(area); i++) {
        if (book_cell(book, area_element(area, i)).formula) {
            return true;
        }
    }
    return false;
}

static bool suits_own_method(SavedDual *dual, const Model *model, const SolveSettings *settings) {
    return !settings->method && !settings->export_path && !settings->trials &&
           !(settings->flags & SOLVE_SENSITIVITY) && find_parts(dual) &&
           is_stored_model(dual, model) && !has_formula(dual->book, dual->lambda) &&
           all_numbers(dual->book, dual->points, -INFINITY) &&
           (!dual->soft || all_numbers(dual->book, dual->cap, 0));
}

static void list_variables(const SavedDual *dual, Solution *solution) {
    const size_t pairs = (size_t)area_columns(dual->lambda);
    solution->variable_count = area_size(dual->lambda);
    solution->variables = g_new(SolvedVariable, solution->variable_count);
    for (size_t i = 0; i < solution->variable_count; i++) {
        const Address cell = area_element(dual->lambda, i);
        solution->variables[i] = (SolvedVariable){cell,
                                                  number_at(dual->book, cell),
                                                  0,
                                                  0,
                                                  row_cap(dual, i / pairs),
                                                  .reduced_cost = NAN,
                                                  .cost = NAN,
                                                  .allowance = {NAN, NAN},
                                                  .lowest = {NAN, NAN},
                                                  .highest = {NAN, NAN}};
    }
}

static char *describe_failure(const SvmResult *result, const size_t *rows) {
    if (result->outcome != OUTCOME_INFEASIBLE) {
        return g_strdup("no boundary was found");
    }
    GString *text =
        g_string_new("no boundary separates the classes; among the rows that conflict are");
    for (size_t k = 0; k < MIN(result->conflict_count, LISTED_CONFLICTS); k++) {
        g_string_append_printf(text, "%s %zu", k ? "," : "", rows[result->conflicts[k]] + 1);
    }
    return g_string_free(text, false);
}

/* Sets the values of the pair's variables, and lowers the outcome to its own. */
static bool solve_pair(const SavedDual *dual, size_t pair, Monitor *monitor, Solution *solution,
                       GError **error) {
    const size_t all = (size_t)area_rows(dual->lambda);
    const size_t features = (size_t)area_columns(dual->points);
    g_autofree size_t *rows = g_new0(size_t, all);
    g_autofree double *x = vector_new(all * features);
    g_autofree double *labels = vector_new(all);
    double caps[2] = {1, 1};
    Svm svm = {
        0, features, x, labels, dual->soft ? 1 : INFINITY, dual->kernel, .class_weights = caps};
    for (size_t row = 0; row < all; row++) {
        const double label = item(dual->book, dual->signs, row, pair);
        for (size_t j = 0; label != 0 && j < features; j++) {
            x[svm.rows * features + j] = item(dual->book, dual->points, row, j);
        }
        if (label != 0) {
            caps[label < 0] = dual->soft ? row_cap(dual, row) : 1;
            labels[svm.rows] = label;
            rows[svm.rows++] = row;
        }
    }
    g_auto(SvmResult) result = {0};
    if (!svm_solve(&svm, monitor, &result, error)) {
        return false;
    }
    solution->method = result.method;
    if (!outcome_has_point(result.outcome)) {
        /* Where nothing separates the classes, L has no maximum. */
        solution->outcome = result.conflicts ? OUTCOME_UNBOUNDED : OUTCOME_NOT_FOUND;
        solution->message = describe_failure(&result, rows);
        return true;
    }
    if (result.outcome != OUTCOME_OPTIMAL) {
        solution->outcome = result.outcome;
    }
    for (size_t k = 0; k < svm.rows; k++) {
        solution->variables[rows[k] * (size_t)area_columns(dual->lambda) + pair].value =
            result.multipliers[k];
    }
    return true;
}

static Comparison compare(const SavedDual *dual, const Model *model, size_t index, size_t element) {
    const Constraint *constraint = model_constraint(model, index);
    const Address cell = area_element(constraint->left, element);
    Comparison comparison = {(int32_t)index,
                             cell,
                             constraint->relation,
                             {0, -1, 0},
                             constraint->relation != RELATION_EQUAL,
                             number_at(dual->book, cell),
                             .shadow_price = NAN,
                             .allowance = {NAN, NAN}};
    if (constraint->relation == RELATION_AT_MOST) {
        comparison.right_cell = part_cell(
            dual->cap, area_is_cell(dual->cap) ? 0 : (size_t)(cell.row - dual->lambda.top));
        comparison.right = number_at(dual->book, comparison.right_cell);
    }
    return comparison;
}

/* Returns whether they all hold. */
static bool list_comparisons(const SavedDual *dual, const Model *model, Solution *solution) {
    double total = DBL_MIN;
    for (size_t i = 0; i < solution->variable_count; i++) {
        total += solution->variables[i].value;
    }
    GArray *list = g_array_new(false, false, sizeof(Comparison));
    bool hold = true;
    solution->max_violation = 0;
    for (size_t k = 0; k < model->constraints->len; k++) {
        for (size_t i = 0; i < area_size(model_constraint(model, k)->left); i++) {
            Comparison comparison = compare(dual, model, k, i);
            comparison.size = comparison.is_bound ? fmax(comparison.left, comparison.right) : total;
            comparison.tolerance = FEASIBILITY_TOLERANCE * comparison.size;
            comparison.binding = fabs(comparison.left - comparison.right) <= comparison.tolerance;
            solution->max_violation =
                fmax(solution->max_violation, comparison_excess(&comparison) / comparison.size);
            hold = hold && !isnan(comparison.left) && !comparison_fails(&comparison);
            g_array_append_val(list, comparison);
        }
    }
    solution->comparison_count = list->len;
    solution->comparisons = (Comparison *)g_array_free(list, false);
    return hold;
}

/* The cells have the last word, since someone may have changed their formulas. If they disagree,
 * they are put back and it returns false. */
static bool confirm(const SavedDual *dual, const Model *model, Solution *solution) {
    Book *book = dual->book;
    for (size_t i = 0; i < solution->variable_count; i++) {
        book_set_value(book, solution->variables[i].cell,
                       value_number(solution->variables[i].value));
    }
    book_calculate(book, NULL);
    solution->objective = item(book, dual->objective, 0, 0);
    const bool hold = list_comparisons(dual, model, solution) && !isnan(solution->objective);
    if (!hold || (solution->outcome == OUTCOME_OPTIMAL && item(book, dual->failures, 0, 0) != 0)) {
        for (size_t i = 0; i < solution->variable_count; i++) {
            const double original = solution->variables[i].original;
            book_set_value(book, solution->variables[i].cell,
                           isnan(original) ? value_blank() : value_number(original));
        }
        return false;
    }
    if (solution->outcome == OUTCOME_OPTIMAL) {
        solution->bound = solution->objective;
        solution->gap = 0;
    }
    return true;
}

/* Returns false if the cells reject the answer, and true if there is one or an error. */
static bool solve_from_data(const SavedDual *dual, const Model *model, Monitor *monitor,
                            Solution *solution, GError **error) {
    const size_t bytes =
        area_size(dual->points) * sizeof(double) +
        area_size(dual->lambda) * (sizeof(SolvedVariable) + 4 * sizeof(Comparison));
    if (!memory_check(bytes, "the SVM's rows", error)) {
        return true;
    }
    list_variables(dual, solution);
    solution->outcome = OUTCOME_OPTIMAL;
    solution->class = CLASS_QUADRATIC;
    solution->reason =
        g_strdup("an SVM's dual problem, solved from its data and checked on the sheet Proof");
    for (size_t pair = 0; pair < (size_t)area_columns(dual->lambda) && !solution->message; pair++) {
        if (!solve_pair(dual, pair, monitor, solution, error)) {
            return true;
        }
    }
    for (size_t i = 0; solution->message && i < solution->variable_count; i++) {
        solution->variables[i].value = solution->variables[i].original;
    }
    return solution->message || confirm(dual, model, solution);
}

static bool has_cell_on(const Model *model, int32_t sheet) {
    for (size_t k = 0; k < model->constraints->len; k++) {
        if (model_constraint(model, k)->left.sheet == sheet) {
            return true;
        }
    }
    return model->has_objective && model->objective.sheet == sheet;
}

/* While Support lists every row, its list doesn't depend on λ, and so L is plainly quadratic. The
 * scores are the same either way. A model that is about the list itself must see it as it is. */
static void solve_from_formulas(const SavedDual *dual, const Model *model, SolveSettings settings,
                                Monitor *monitor, Solution *solution, GError **error) {
    Book *book = dual->book;
    const size_t rows = (size_t)area_rows(dual->lambda);
    if (!memory_check(rows * rows * TERM_BYTES,
                      "a term for each pair of the SVM's rows, as a changed model, --report, "
                      "--export and --method need",
                      error)) {
        return;
    }
    Area area = {0};
    const bool widens = saved_find_name(book, SAVED_EVERY_ROW, &area) && !has_formula(book, area) &&
                        !has_cell_on(model, area.sheet) && item(book, area, 0, 0) == 0;
    if (widens) {
        book_set_value(book, area_corner(area), value_number(1));
    }
    settings.own_method = NULL;
    g_autoptr(Solution) found = book_calculate_or_fail(book, monitor, error)
                                    ? model_solve(model, book, settings, monitor, error)
                                    : NULL;
    if (widens) {
        book_set_value(book, area_corner(area), value_number(0));
    }
    if (found) {
        const Solution rejected = *solution;
        *solution = *found;
        *found = rejected;
    }
}

bool svm_solve_saved(const Model *model, Book *book, const SolveSettings *settings,
                     Monitor *monitor, Solution *solution, GError **error) {
    SavedDual dual = {.book = book};
    if (!saved_find_name(book, SAVED_LAMBDA, &dual.lambda) || !varies_multipliers(&dual, model)) {
        return false;
    }
    if (!suits_own_method(&dual, model, settings) ||
        !solve_from_data(&dual, model, monitor, solution, error)) {
        solve_from_formulas(&dual, model, *settings, monitor, solution, error);
    }
    return true;
}
