/* Lists a model's comparisons, and sorts them into an instance's bounds and rows. */
#include "solver/bind/binding.h"

#include "base/system/limits.h"
#include "base/system/memory.h"
#include "graph/steps.h"
#include "optim/feasibility.h"
#include "sheet/dependencies/dependencies.h"
#include "sheet/dependencies/precedents.h"

#include <string.h>

/* A variable's kind or sign adds at most a lower and an upper bound. */
enum { IMPLIED_BOUNDS = 2 };
/* Roughly what a solve takes for each, with its rewritten forms. */
enum { ROW_BYTES = 600, OPERAND_BYTES = 200 };

/* A bound such as 0.3 / 0.1 is meant as a whole number. */
static double whole_if_nearly(double bound) {
    const double whole = round(bound);
    return fabs(bound - whole) <= ROUNDING_TOLERANCE * fmax(1, fabs(whole)) ? whole : bound;
}

static size_t add_comparison(Binding *binding, int32_t constraint, Address cell, Relation relation,
                             double right) {
    const size_t index = binding->solution->comparison_count++;
    binding->solution->comparisons[index] = (Comparison){constraint,
                                                         cell,
                                                         relation,
                                                         .right_cell = {0, -1, 0},
                                                         .left = NAN,
                                                         .right = right,
                                                         .shadow_price = NAN,
                                                         .allowance = {NAN, NAN}};
    binding->links[index] = (Link){0};
    return index;
}

static void make_bound(Binding *binding, size_t index, size_t place) {
    Comparison *comparison = &binding->solution->comparisons[index];
    SolvedVariable *variable = &binding->solution->variables[place];
    comparison->is_bound = true;
    binding->links[index].place = place;
    variable->low = fmax(variable->low, comparison_low(comparison, comparison->right));
    variable->high = fmin(variable->high, comparison_high(comparison, comparison->right));
}

static void make_row(Instance *instance, size_t index, Value left) {
    Binding *binding = instance->binding;
    Comparison *comparison = &binding->solution->comparisons[index];
    const size_t row = instance->rows++;
    const bool moving = binding->links[index].moving;
    binding->links[index].place = row;
    binding->row_comparisons[row] = index;
    comparison->left = left.kind == VALUE_NUMBER ? left.number : NAN;
    /* Constants that agree only within the tolerance must not make the model infeasible. */
    const bool settled =
        !left.node && !moving &&
        comparison_excess(comparison) <= FEASIBILITY_TOLERANCE * fabs(comparison->right);
    const double limit = moving ? 0 : comparison->right;
    instance->row_low[row] = settled ? -INFINITY : lower_limit(comparison_low(comparison, limit));
    instance->row_high[row] = settled ? INFINITY : upper_limit(comparison_high(comparison, limit));
}

static bool refuse(const Binding *binding, size_t index, const char *fault, GError **error) {
    const Constraint *constraint = model_constraint(binding->model, index);
    g_autofree char *left = book_describe(binding->book, constraint->left);
    return fail(error, FAILURE_CONTENT, "the constraint %s %s %s: %s", left,
                relation_symbol(constraint->relation), constraint->right, fault);
}

/* What is no number now may be one at another point, unless it is a constant. */
static bool is_hopeless(Value value) {
    return value.kind != VALUE_NUMBER && !value.node;
}

static bool add_element(Instance *instance, size_t from, size_t element, GError **error) {
    Binding *binding = instance->binding;
    const Constraint *constraint = model_constraint(binding->model, from);
    const Address cell = area_element(constraint->left, element);
    const size_t index = add_comparison(binding, (int32_t)from, cell, constraint->relation, NAN);
    Comparison *comparison = &binding->solution->comparisons[index];
    binding->links[index].element = element;
    binding->fault_value = value_blank();
    const Value left = binding_cell(binding, cell);
    binding->fault_value = is_hopeless(left) ? left : value_blank();
    const Value right = binding_right(binding, index);
    if (is_hopeless(left) || is_hopeless(right)) {
        g_autofree char *fault = binding_describe_fault(binding);
        return refuse(binding, from, fault, error);
    }
    comparison->right = right.kind == VALUE_NUMBER ? right.number : NAN;
    comparison->right_cell = binding_right_cell(binding, index);
    binding->links[index].moving = right.node != 0;
    size_t variable = 0;
    if (!right.node && binding_find(binding, cell, &variable)) {
        make_bound(binding, index, variable);
    } else {
        make_row(instance, index, left);
    }
    return true;
}

static size_t side_size(Value side) {
    if (side.kind == VALUE_ARRAY) {
        return (size_t)side.array->rows * (size_t)side.array->columns;
    }
    size_t size = side.kind != VALUE_REFERENCE;
    for (int32_t i = 0; side.kind == VALUE_REFERENCE && i < side.reference->count; i++) {
        size += area_size(side.reference->areas[i]);
    }
    return size;
}

static bool add_constraint(Instance *instance, size_t from, GError **error) {
    Binding *binding = instance->binding;
    const Formula *formula = book_formula(binding->book, binding->sides[from].formula);
    if (!formula->root) {
        return refuse(binding, from, formula->fault, error);
    }
    const size_t left = area_size(model_constraint(binding->model, from)->left);
    const size_t right = side_size(binding_side(binding, from));
    if (right != 1 && right != left) {
        g_autofree char *fault =
            g_strdup_printf("its sides differ in size, %zu against %zu", left, right);
        return refuse(binding, from, fault, error);
    }
    bool sound = true;
    for (size_t element = 0; sound && element < left && !binding_stopped(binding); element++) {
        sound = add_element(instance, from, element, error);
    }
    return sound;
}

static void imply_bound(Binding *binding, int32_t from, size_t variable, Relation relation,
                        double limit) {
    const size_t index = add_comparison(binding, from, binding->cells[variable], relation, limit);
    make_bound(binding, index, variable);
}

static void imply_bounds(Instance *instance) {
    Binding *binding = instance->binding;
    for (size_t p = 0; p < instance->permutation_count; p++) {
        const Permutation permutation = instance->permutations[p];
        for (size_t k = 0; k < permutation.count; k++) {
            imply_bound(binding, FROM_KIND, permutation.variables[k], RELATION_AT_LEAST, 1);
            imply_bound(binding, FROM_KIND, permutation.variables[k], RELATION_AT_MOST,
                        (double)permutation.count);
        }
    }
    for (size_t i = 0; i < instance->variables; i++) {
        const SolvedVariable *variable = &binding->solution->variables[i];
        if (variable->kind == RELATION_BINARY) {
            imply_bound(binding, FROM_KIND, i, RELATION_AT_LEAST, 0);
            imply_bound(binding, FROM_KIND, i, RELATION_AT_MOST, 1);
        } else if (binding->model->nonnegative && isinf(variable->low)) {
            imply_bound(binding, FROM_NONNEGATIVE, i, RELATION_AT_LEAST, 0);
        }
        const bool whole = instance->integer[i];
        const double low = lower_limit(variable->low);
        const double high = upper_limit(variable->high);
        instance->low[i] = whole ? ceil(whole_if_nearly(low)) + 0.0 : low;
        instance->high[i] = whole ? floor(whole_if_nearly(high)) : high;
        /* Bounds that cross by rounding error alone fix the variable. */
        if (number_compare(instance->low[i], instance->high[i]) == 0) {
            instance->high[i] = fmax(instance->low[i], instance->high[i]);
        }
    }
}

static bool add_objective(Instance *instance, GError **error) {
    Binding *binding = instance->binding;
    const Model *model = binding->model;
    if (!model->has_objective) {
        /* One equation in one variable is a goal to seek, however it was stated. */
        instance->has_target = instance->variables == 1 && instance->rows == 1 &&
                               instance->row_low[0] == instance->row_high[0];
        return true;
    }
    binding->fault_value = value_blank();
    const Value value = binding_objective(binding);
    if (is_hopeless(value)) {
        g_autofree char *fault = binding_describe_fault(binding);
        return fail(error, FAILURE_CONTENT, "the objective %s, whatever the variables are", fault);
    }
    binding->solution->constant_objective = !value.node;
    instance->has_target = model->goal == GOAL_TARGET;
    if (instance->has_target) {
        const size_t index =
            add_comparison(binding, FROM_TARGET, model->objective, RELATION_EQUAL, model->target);
        make_row(instance, index, value);
    } else {
        instance->sense = model->goal == GOAL_MAX ? -1 : 1;
    }
    return true;
}

static bool make_room(Instance *instance, size_t constrained, GError **error) {
    Binding *binding = instance->binding;
    if (constrained > LIMIT_VARIABLES) {
        return fail(error, FAILURE_LIMIT, "the model constrains %zu cells%s; the limit is %d",
                    constrained, binding->trials ? " in all its trials" : "", LIMIT_VARIABLES);
    }
    const size_t rows = constrained + 1;
    const size_t most = rows + IMPLIED_BOUNDS * instance->variables;
    if (!memory_check(most * (sizeof(Comparison) + sizeof(Link)) + rows * 4 * sizeof(double),
                      "the constraints", error)) {
        return false;
    }
    binding->solution->comparisons = g_renew(Comparison, binding->solution->comparisons, most);
    binding->links = g_renew(Link, binding->links, most);
    binding->row_comparisons = g_renew(size_t, binding->row_comparisons, rows);
    instance->row_low = g_renew(double, instance->row_low, rows);
    instance->row_high = g_renew(double, instance->row_high, rows);
    return true;
}

static size_t count_constrained(const Model *model) {
    size_t count = 0;
    for (size_t i = 0; i < model->constraints->len; i++) {
        const Constraint *constraint = model_constraint(model, i);
        count += constraint->right ? area_size(constraint->left) : 0;
    }
    return count;
}

/* Its FunctionFlag bits; `precedents` may be NULL. */
static unsigned side_calls(const Binding *binding, size_t constraint, GArray *precedents) {
    return formula_precedents(binding->book, binding->sides[constraint].formula,
                              (Address){binding->model->sheet, 0, 0}, 1, precedents);
}

static bool check_random(const Binding *binding, GError **error) {
    for (size_t i = 0; i < binding->model->constraints->len; i++) {
        if (side_calls(binding, i, NULL) & FUNCTION_RANDOM) {
            return refuse(binding, i, "with --trials, a random number must be drawn in a cell",
                          error);
        }
    }
    g_autofree char *source = binding_find_random(binding);
    return source || fail(error, FAILURE_CONTENT,
                          "--trials needs something random, but neither the objective nor any "
                          "constraint depends on RAND, RANDBETWEEN or RANDARRAY");
}

static bool is_side_stale(const Binding *binding, size_t constraint) {
    g_autoptr(GArray) precedents = g_array_new(false, false, sizeof(Precedent));
    bool stale = side_calls(binding, constraint, precedents) & FUNCTION_DYNAMIC_REFERENCE;
    for (guint i = 0; !stale && i < precedents->len; i++) {
        const Area area = precedent_cover(g_array_index(precedents, Precedent, i), 1);
        stale = area.sheet >= 0 && !area_is_settled(binding->book, area);
    }
    return stale;
}

/* The places of the first trial's comparisons that another draw makes stale. The caller frees them.
 */
static GArray *mark_random(Binding *binding) {
    GArray *places = g_array_new(false, false, sizeof(size_t));
    binding_draw(binding, 2);
    bool stale_side = false;
    for (size_t k = 0; k < binding->solution->comparison_count; k++) {
        Comparison *comparison = &binding->solution->comparisons[k];
        if (binding->links[k].element == 0) {
            stale_side = is_side_stale(binding, (size_t)comparison->constraint);
        }
        if (stale_side || !area_is_settled(binding->book, area_of_cell(comparison->cell))) {
            comparison->trial = 1;
            g_array_append_val(places, k);
        }
    }
    return places;
}

/* By what a second trial adds to the graph. */
static bool check_memory(Binding *binding, const GArray *places, GError **error) {
    const size_t before = binding->whole.graph->operand_count;
    if (binding->model->has_objective) {
        binding_cell(binding, binding->model->objective);
    }
    for (guint i = 0; i < places->len; i++) {
        const size_t place = g_array_index(places, size_t, i);
        binding_cell(binding, binding->solution->comparisons[place].cell);
        binding_right(binding, place);
    }
    const size_t operands = binding->whole.graph->operand_count - before + 1;
    g_autofree char *what = g_strdup_printf("solving over %zu trials", binding->trials);
    return memory_check(binding->trials *
                            (operands * OPERAND_BYTES + (size_t)places->len * ROW_BYTES),
                        what, error);
}

/* Lists the random comparisons again for each later trial, and then starts the recording afresh. */
static bool add_trials(Instance *instance, GError **error) {
    Binding *binding = instance->binding;
    Solution *solution = binding->solution;
    g_autoptr(GArray) places = mark_random(binding);
    const size_t count = solution->comparison_count + places->len * (binding->trials - 1);
    if (!check_memory(binding, places, error) || !make_room(instance, count, error)) {
        return false;
    }
    for (size_t trial = 2; places->len && trial <= binding->trials && !binding_stopped(binding);
         trial++) {
        binding_draw(binding, trial);
        for (guint i = 0; i < places->len; i++) {
            const size_t first = g_array_index(places, size_t, i);
            if (!add_element(instance, (size_t)solution->comparisons[first].constraint,
                             binding->links[first].element, error)) {
                return false;
            }
            solution->comparisons[solution->comparison_count - 1].trial = trial;
            binding->links[solution->comparison_count - 1].first = first;
        }
    }
    binding->trialled = (Trialled){.count = solution->comparison_count,
                                   .lefts = g_new(Value, count),
                                   .rights = g_new(Value, count),
                                   .objectives = g_new0(Term, binding->trials)};
    binding_move(binding, instance->start, &binding->whole);
    return true;
}

/* A branch that is never taken may hold a cycle, a macro or endless recursion. If so, or if there
 * are too many, the model is recorded without them. */
static void try_all_branches(Instance *instance) {
    Binding *binding = instance->binding;
    const Model *model = binding->model;
    if (model->has_objective) {
        binding_cell(binding, model->objective);
    }
    for (size_t i = 0; i < model->constraints->len; i++) {
        const Constraint *constraint = model_constraint(model, i);
        for (size_t k = 0;
             constraint->right && k < area_size(constraint->left) && !binding_stopped(binding);
             k++) {
            binding_cell(binding, area_element(constraint->left, k));
        }
    }
    if (!binding_check_blocked(binding, NULL) || !graph_wants_all_branches(binding->whole.graph)) {
        graph_want_all_branches(binding->whole.graph, false);
        scenario_unblock(binding->scenario);
        binding_move(binding, instance->start, &binding->whole);
    }
}

bool instance_list_comparisons(Instance *instance, GError **error) {
    Binding *binding = instance->binding;
    const Model *model = binding->model;
    binding->sides = g_new0(Side, model->constraints->len);
    for (size_t i = 0; i < model->constraints->len; i++) {
        const char *right = model_constraint(model, i)->right;
        if (right) {
            binding->sides[i].formula =
                book_compile(binding->book, right, strlen(right), (Address){model->sheet, 0, 0});
        }
    }
    if ((binding->trials && !check_random(binding, error)) ||
        !make_room(instance, count_constrained(model), error)) {
        return false;
    }
    binding_move(binding, instance->start, &binding->whole);
    if (binding->trials) {
        binding_draw(binding, 1);
    }
    try_all_branches(instance);
    g_autoptr(GError) fault = NULL;
    for (size_t i = 0; !fault && i < model->constraints->len; i++) {
        if (model_constraint(model, i)->right) {
            add_constraint(instance, i, &fault);
        }
    }
    if (!fault && (!binding->trials || add_trials(instance, &fault)) &&
        add_objective(instance, &fault)) {
        imply_bounds(instance);
    }
    binding->whole.roots = g_new0(GraphNode, instance->rows + 1);
    binding->at_point.roots = g_new0(GraphNode, instance->rows + 1);
    instance->row_class = g_new0(GraphClass, instance->rows + 1);
    /* A formula that can't be calculated is the deeper cause of any error that follows from it. */
    if (!binding_check_blocked(binding, error)) {
        return false;
    }
    const bool sound = !fault;
    if (fault) {
        g_propagate_error(error, g_steal_pointer(&fault));
    }
    return sound;
}
