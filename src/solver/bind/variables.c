/* Lists an instance's variables and their kinds. */
#include "solver/bind/binding.h"

#include "base/system/limits.h"
#include "base/system/memory.h"

static guint hash_address(const void *address) {
    return key_hash(address_key(*(const Address *)address));
}

static gboolean same_address(const void *a, const void *b) {
    return address_equal(*(const Address *)a, *(const Address *)b);
}

static bool is_calculated(Cell cell) {
    return cell.formula || cell.flags & CELL_BLOCK;
}

static bool check_variable(const Binding *binding, Address cell, GError **error) {
    const Cell content = book_cell(binding->book, cell);
    if (!is_calculated(content) ||
        (binding->model->overwrite_formulas && !(content.flags & CELL_BLOCK))) {
        return true;
    }
    g_autofree char *name = book_describe(binding->book, area_of_cell(cell));
    if (content.flags & CELL_BLOCK) {
        return fail(error, FAILURE_CONTENT, "the variable cell %s is part of an array formula",
                    name);
    }
    return fail(error, FAILURE_CONTENT,
                "the variable cell %s holds a formula, which solving would overwrite; "
                "give --overwrite-formulas if that is meant",
                name);
}

static Value remember(Binding *binding, size_t variable) {
    Cell *original = &binding->originals[variable];
    *original = book_cell(binding->book, binding->cells[variable]);
    if (original->value.kind == VALUE_TEXT) {
        const Text *text = original->value.text;
        original->value.text = text_new(&binding->lasting, text->bytes, text->length);
    }
    return original->value;
}

static bool add_area(Binding *binding, Area area, GError **error) {
    Solution *solution = binding->solution;
    for (size_t element = 0; element < area_size(area); element++) {
        Address *cell = &binding->cells[solution->variable_count];
        *cell = area_element(area, element);
        if (g_hash_table_contains(binding->places, cell)) {
            continue;
        }
        if (!check_variable(binding, *cell, error)) {
            return false;
        }
        g_hash_table_add(binding->places, cell);
        const Value value = remember(binding, solution->variable_count);
        const double original = value.kind == VALUE_NUMBER ? value.number : 0;
        solution->variables[solution->variable_count++] = (SolvedVariable){*cell,
                                                                           original,
                                                                           original,
                                                                           -INFINITY,
                                                                           INFINITY,
                                                                           .reduced_cost = NAN,
                                                                           .cost = NAN,
                                                                           .allowance = {NAN, NAN},
                                                                           .lowest = {NAN, NAN},
                                                                           .highest = {NAN, NAN}};
    }
    return true;
}

static bool add_areas(Binding *binding, GError **error) {
    enum { BYTES_PER_VARIABLE = 320 };
    const GArray *areas = binding->model->variables;
    size_t most = 0;
    for (guint i = 0; i < areas->len; i++) {
        most += area_size(g_array_index(areas, Area, i));
    }
    if (!most) {
        return fail(error, FAILURE_CONTENT, "the model has no variable cells");
    }
    if (most > LIMIT_VARIABLES) {
        return fail(error, FAILURE_LIMIT, "the model has %zu variable cells; the limit is %d", most,
                    LIMIT_VARIABLES);
    }
    if (!memory_check(most * BYTES_PER_VARIABLE, "the variables", error)) {
        return false;
    }
    binding->cells = g_new(Address, most);
    binding->originals = g_new(Cell, most);
    binding->places = g_hash_table_new(hash_address, same_address);
    binding->solution->variables = g_new(SolvedVariable, most);
    bool sound = true;
    for (guint i = 0; sound && i < areas->len; i++) {
        sound = add_area(binding, g_array_index(areas, Area, i), error);
    }
    return sound;
}

static size_t *add_permutation(Instance *instance, size_t count) {
    instance->permutations =
        g_renew(Permutation, instance->permutations, instance->permutation_count + 1);
    Permutation *permutation = &instance->permutations[instance->permutation_count++];
    *permutation = (Permutation){count, g_new0(size_t, count)};
    return permutation->variables;
}

static bool refuse_kind(const Binding *binding, Address cell, Relation kind, const char *fault,
                        GError **error) {
    g_autofree char *name = book_describe(binding->book, area_of_cell(cell));
    return fail(error, FAILURE_CONTENT, "%s is constrained to be %s, but it %s", name,
                relation_symbol(kind), fault);
}

static bool mark_kind(Instance *instance, const Constraint *constraint, GError **error) {
    const Binding *binding = instance->binding;
    const Relation kind = constraint->relation;
    const size_t size = area_size(constraint->left);
    if (size > LIMIT_VARIABLES) {
        return fail(error, FAILURE_LIMIT, "a constraint makes %zu cells %s; the limit is %d", size,
                    relation_symbol(kind), LIMIT_VARIABLES);
    }
    size_t *members = kind == RELATION_ALL_DIFFERENT
                          ? add_permutation(instance, MIN(size, instance->variables))
                          : NULL;
    for (size_t element = 0; element < size; element++) {
        const Address cell = area_element(constraint->left, element);
        size_t place = 0;
        if (!binding_find(binding, cell, &place)) {
            /* A range may span constants that lie between the variables. */
            if (!members && !is_calculated(book_cell(binding->book, cell))) {
                continue;
            }
            return refuse_kind(binding, cell, kind, "is no variable cell", error);
        }
        SolvedVariable *variable = &binding->solution->variables[place];
        if (members && variable->kind == RELATION_ALL_DIFFERENT) {
            return refuse_kind(binding, cell, kind, "is in another such group too", error);
        }
        if (members) {
            members[element] = place;
        }
        variable->kind = MAX(variable->kind, kind);
        instance->integer[place] |= members || !binding->model->ignore_integers;
    }
    return true;
}

bool instance_list_variables(Instance *instance, GError **error) {
    const Model *model = instance->binding->model;
    if (!add_areas(instance->binding, error)) {
        return false;
    }
    const size_t count = instance->variables = instance->binding->solution->variable_count;
    instance->low = g_new(double, count);
    instance->high = g_new(double, count);
    instance->start = g_new(double, count);
    instance->integer = g_new0(bool, count);
    for (size_t i = 0; i < model->constraints->len; i++) {
        const Constraint *constraint = model_constraint(model, i);
        if (relation_is_kind(constraint->relation) && !mark_kind(instance, constraint, error)) {
            return false;
        }
    }
    for (size_t i = 0; i < count; i++) {
        instance->integer_count += instance->integer[i];
        instance->start[i] = instance->binding->solution->variables[i].original;
    }
    return true;
}
