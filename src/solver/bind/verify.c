#include "solver/bind/verify.h"

#include "graph/replay.h"
#include "optim/feasibility.h"
#include "optim/linalg/vector.h"
#include "sheet/recalc/calculate.h"
#include "solver/bind/binding.h"

static double number_or_nan(Value value) {
    return value.kind == VALUE_NUMBER ? value.number : NAN;
}

static void make_exact(const Instance *instance, double *x) {
    for (size_t i = 0; i < instance->variables; i++) {
        const double whole = instance->integer[i] ? round(x[i]) : x[i];
        /* Adding 0 turns -0 into 0. */
        x[i] = fmax(instance->low[i], fmin(whole, instance->high[i])) + 0.0;
        instance->binding->solution->variables[i].value = x[i];
    }
}

static void write_point(const Instance *instance, const double *x) {
    Binding *binding = instance->binding;
    binding_release(binding);
    for (size_t i = 0; i < instance->variables; i++) {
        book_set_value(binding->book, binding->cells[i], value_number(x[i]));
    }
    book_calculate(binding->book, NULL);
}

static bool is_permutation(Permutation permutation, const double *x) {
    g_autofree bool *taken = g_new0(bool, permutation.count + 1);
    for (size_t k = 0; k < permutation.count; k++) {
        const double rank = x[permutation.variables[k]];
        if (rank < 1 || rank > (double)permutation.count || taken[(size_t)rank]) {
            return false;
        }
        taken[(size_t)rank] = true;
    }
    return true;
}

/* Returns whether all the cells are numbers. */
static bool read_cells(Binding *binding) {
    Solution *solution = binding->solution;
    if (binding->model->has_objective) {
        solution->objective = number_or_nan(binding_objective(binding));
    }
    for (size_t k = 0; k < solution->comparison_count; k++) {
        Comparison *comparison = &solution->comparisons[k];
        comparison->left = number_or_nan(binding_left(binding, k));
        if (comparison->constraint >= 0) {
            comparison->right = number_or_nan(binding_limit(binding, k));
        }
    }
    return binding->fault_value.kind == VALUE_BLANK;
}

/* Circular references are brought to rest first, as the workbook's own settings may stop short. */
static bool calculate_at(Instance *instance, const double *x) {
    Binding *binding = instance->binding;
    if (binding->trials) {
        binding_move(binding, x, NULL);
        return read_cells(binding);
    }
    if (book_settings(binding->book).iterate) {
        binding_move(binding, x, NULL);
        if (!read_cells(binding)) {
            scenario_rewind(binding->scenario);
            return false;
        }
    }
    write_point(instance, x);
    return read_cells(binding);
}

/* A row's terms are its slopes times the variables. What the slopes miss shows in its sides. */
static void measure_row(const Instance *instance, const Sparse *slopes, const SizedPoint *point,
                        size_t row, Comparison *comparison) {
    const GraphClass class = instance->row_class[row];
    const double low = instance->row_low[row];
    const double limit = isfinite(low) ? low : instance->row_high[row];
    const RowSize terms = class == GRAPH_LINEAR ? linear_row_size(slopes, row, point, limit)
                                                : row_size(slopes, row, point);
    const bool all_whole = instance->integer_count == instance->variables;
    const bool unseen_terms = class == GRAPH_CONSTANT || (class == GRAPH_OPAQUE && !all_whole);
    comparison->tolerance +=
        terms.tolerance * (class > GRAPH_LINEAR && !all_whole ? NONLINEAR_FACTOR : 1) +
        (unseen_terms ? FEASIBILITY_TOLERANCE * comparison->size : 0) +
        instance->binding->links[instance->binding->row_comparisons[row]].resolution;
    comparison->size = fmax(comparison->size, terms.largest_term);
}

static void measure(const Instance *instance, const Sparse *slopes, const SizedPoint *point,
                    size_t index) {
    Comparison *comparison = &instance->binding->solution->comparisons[index];
    const size_t place = instance->binding->links[index].place;
    comparison->size = fmax(fabs(comparison->left), fabs(comparison->right));
    comparison->tolerance = ROUNDING_TOLERANCE * comparison->size;
    if (!comparison->is_bound) {
        measure_row(instance, slopes, point, place, comparison);
    } else if (instance->integer[place]) {
        comparison->tolerance += ROUNDING_TOLERANCE;
    } else {
        comparison->tolerance += FEASIBILITY_TOLERANCE * sized_point_size(point, place);
    }
}

/* Large constants that cancel leave their rounding error. Finding them takes a pass over the graph.
 */
static void allow_for_constants(const Binding *binding, size_t index) {
    Comparison *comparison = &binding->solution->comparisons[index];
    const Recording *slopes = binding_slopes(binding);
    const double constant =
        graph_largest_constant(slopes->graph, slopes->roots[binding->links[index].place]);
    comparison->tolerance += CONSTANT_ROUNDING * constant;
    comparison->size = fmax(comparison->size, constant);
}

/* Each variable counts by the tolerance that its terms bring. */
static Sparse *terms_at(Instance *instance, const SizedPoint *point) {
    g_autofree double *sizes = vector_new(instance->variables);
    for (size_t i = 0; i < instance->variables; i++) {
        sizes[i] = sized_point_size(point, i) *
                   (instance->integer[i] ? ROUNDING_TOLERANCE : FEASIBILITY_TOLERANCE);
    }
    return instance_large_terms(instance, point->x, sizes);
}

static bool judge_comparisons(Instance *instance, const double *x) {
    Binding *binding = instance->binding;
    Solution *solution = binding->solution;
    g_autoptr(Sparse) jacobian = NULL;
    const SizedPoint point = sized_point(x, instance->integer, instance->variables);
    if (instance->rows && !binding->coefficients && !(jacobian = terms_at(instance, &point))) {
        return false;
    }
    bool sound = true;
    solution->max_violation = 0;
    for (size_t k = 0; k < solution->comparison_count; k++) {
        Comparison *comparison = &solution->comparisons[k];
        measure(instance, jacobian ? jacobian : binding->coefficients, &point, k);
        if (sound && !comparison->is_bound && comparison_fails(comparison)) {
            allow_for_constants(binding, k);
        }
        sound &= !comparison_fails(comparison);
        comparison->binding =
            fabs(comparison->left - comparison->right) <= BINDING_FACTOR * comparison->tolerance;
        solution->max_violation =
            fmax(solution->max_violation, comparison_excess(comparison) / comparison->size);
    }
    return sound;
}

bool verify_point(Instance *instance, double *x) {
    if (!vector_is_finite(x, instance->variables)) {
        return false;
    }
    make_exact(instance, x);
    bool sound = calculate_at(instance, x) && judge_comparisons(instance, x);
    for (size_t p = 0; sound && p < instance->permutation_count; p++) {
        sound = is_permutation(instance->permutations[p], x);
    }
    return sound;
}

void verify_prices(const Instance *instance, const Answer *answer, double scale) {
    const Binding *binding = instance->binding;
    Solution *solution = binding->solution;
    scale *= instance->sense;
    g_autofree bool *priced = g_new0(bool, instance->variables);
    for (size_t i = 0; i < instance->variables; i++) {
        solution->variables[i].reduced_cost = scale * answer->bound_multipliers[i] + 0.0;
    }
    for (size_t k = 0; k < solution->comparison_count; k++) {
        Comparison *comparison = &solution->comparisons[k];
        const size_t place = binding->links[k].place;
        if (!comparison->is_bound) {
            comparison->shadow_price = scale * answer->row_multipliers[place] + 0.0;
            continue;
        }
        /* The first bound that holds a variable on the side where it presses gets its price. */
        const Relation away =
            answer->bound_multipliers[place] > 0 ? RELATION_AT_MOST : RELATION_AT_LEAST;
        const bool holds = comparison->binding && comparison->relation != away && !priced[place];
        comparison->shadow_price = holds ? solution->variables[place].reduced_cost : 0;
        priced[place] |= holds;
    }
}
