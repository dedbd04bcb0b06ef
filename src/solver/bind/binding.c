#include "solver/bind/binding.h"

#include "base/value/coerce.h"
#include "graph/steps.h"
#include "sheet/recalc/calculate.h"

static const Address NOWHERE = {0, -1, 0};

bool binding_find(const Binding *binding, Address cell, size_t *variable) {
    const Address *found = g_hash_table_lookup(binding->places, &cell);
    *variable = found ? (size_t)(found - binding->cells) : 0;
    return found != NULL;
}

static void next_point(Binding *binding, Recording *recording) {
    binding->point++;
    binding->recording = recording;
    binding->fault_value = value_blank();
    arena_rewind(&binding->arena, (Arena){0});
}

void binding_move(Binding *binding, const double *x, Recording *recording) {
    if (!binding->scenario) {
        book_calculate(binding->book, NULL);
        binding->scenario = (binding->trials ? scenario_with_trials : scenario_new)(
            binding->book, binding->cells, binding->solution->variable_count);
        scenario_monitor(binding->scenario, binding->monitor);
    }
    scenario_set(binding->scenario, x, recording ? recording->graph : NULL);
    next_point(binding, recording);
    if (recording == &binding->whole) {
        g_array_set_size(binding->ties, 0);
    }
}

void binding_draw(Binding *binding, size_t trial) {
    scenario_draw(binding->scenario, binding->earlier_trials + trial);
    binding->trial = trial;
    binding->point++;
    arena_recycle(&binding->arena);
}

void binding_add_ties(Binding *binding) {
    Graph *graph = binding->whole.graph;
    const GArray *feedbacks = scenario_feedbacks(binding->scenario);
    for (guint i = 0; i < feedbacks->len; i++) {
        const Feedback feedback = g_array_index(feedbacks, Feedback, i);
        const Value value = book_value(binding->book, feedback.cell);
        if (value.node != feedback.node) {
            const Term early = {graph->values[feedback.node], feedback.node};
            const Term late = {value.kind == VALUE_NUMBER ? value.number : NAN, value.node};
            const GraphNode node = term_subtract(graph, early, late).node;
            const bool sound =
                value.kind == VALUE_NUMBER && !(graph_traits(graph, node) & NODE_MAY_ERR);
            const Tie tie = {feedback, sound ? node : graph_opaque(graph, 0, node), binding->trial};
            g_array_append_val(binding->ties, tie);
        }
    }
}

guint binding_set_feedbacks(Binding *binding, guint next) {
    for (; next < binding->ties->len; next++) {
        const Tie *tie = &g_array_index(binding->ties, Tie, next);
        if (tie->trial > binding->trial) {
            break;
        }
        binding->whole.graph->values[tie->feedback.node] =
            term_of_scalar(book_value(binding->book, tie->feedback.cell)).value;
    }
    return next;
}

const Recording *binding_slopes(const Binding *binding) {
    return binding->replayable ? &binding->whole : &binding->at_point;
}

void binding_release(Binding *binding) {
    g_clear_pointer(&binding->scenario, scenario_free);
    next_point(binding, NULL);
}

void binding_restore(Binding *binding) {
    if (binding->scenario) {
        scenario_rewind(binding->scenario);
    }
    binding_release(binding);
    for (size_t i = 0; i < binding->solution->variable_count; i++) {
        const Cell original = binding->originals[i];
        if (original.formula) {
            book_set_formula(binding->book, binding->cells[i], original.formula);
        } else {
            book_set_value(binding->book, binding->cells[i], original.value);
        }
    }
}

/* A formula's "" is how a sheet says blank. */
static Value number_of_scalar(Value value, void *book) {
    if (value.kind == VALUE_TEXT && !value.text->length) {
        return value_with_node(value_number(0), value.node);
    }
    return coerce_number(value, book_settings(book).conventions);
}

static Value as_number(Binding *binding, Value value, Address cell) {
    Graph *graph = binding->recording ? binding->recording->graph : NULL;
    if (graph && (graph_traits(graph, value.node) & (NODE_MIXED | NODE_FROZEN)) == NODE_MIXED) {
        value.node = graph_map_cases(graph, value.node, number_of_scalar, binding->book);
    }
    /* A constant stays a number, so that it isn't taken for one that can never be. */
    const bool diverged = binding->scenario && scenario_diverged(binding->scenario) &&
                          (!binding->recording || value.node);
    if (diverged) {
        binding->any_diverged = true;
        value = value_with_node(value_error(ERROR_NUM), value.node);
    }
    if (G_LIKELY(value.kind == VALUE_NUMBER)) {
        return value;
    }
    const Value number = number_of_scalar(value, binding->book);
    if (number.kind == VALUE_NUMBER) {
        return number;
    }
    if (binding->fault_value.kind == VALUE_BLANK) {
        binding->fault = cell;
        /* A text in a cell or in `arena` wouldn't outlast the trial. */
        binding->fault_value = binding->trials ? value_copy(&binding->lasting, value) : value;
        binding->fault_trial = binding->trial;
        binding->fault_diverged = diverged;
    }
    return value;
}

Value binding_cell(Binding *binding, Address cell) {
    return as_number(binding, book_calculated_value(binding->book, cell), cell);
}

Value binding_side(Binding *binding, size_t constraint) {
    Side *side = &binding->sides[constraint];
    if (side->point != binding->point) {
        const Address corner = {binding->model->sheet, 0, 0};
        side->value = book_evaluate(binding->book, side->formula, corner, &binding->arena);
        side->point = binding->point;
    }
    return side->value;
}

/* A single cell stands for every element. */
static Address element_cell(const Reference *reference, size_t element) {
    if (reference->count == 1 && area_is_cell(reference->areas[0])) {
        return area_corner(reference->areas[0]);
    }
    for (int32_t i = 0; i < reference->count; i++) {
        const Area area = reference->areas[i];
        if (element < area_size(area)) {
            return area_element(area, element);
        }
        element -= area_size(area);
    }
    return NOWHERE;
}

static Value array_element(const Array *array, size_t element) {
    const size_t columns = (size_t)array->columns;
    const size_t size = columns * (size_t)array->rows;
    element = size == 1 ? 0 : element;
    return element < size
               ? array_at(array, (int32_t)(element / columns), (int32_t)(element % columns))
               : value_error(ERROR_NA);
}

Address binding_right_cell(Binding *binding, size_t comparison) {
    const int32_t constraint = binding->solution->comparisons[comparison].constraint;
    const Value side = binding_side(binding, (size_t)constraint);
    return side.kind == VALUE_REFERENCE
               ? element_cell(side.reference, binding->links[comparison].element)
               : NOWHERE;
}

Value binding_right(Binding *binding, size_t comparison) {
    const int32_t constraint = binding->solution->comparisons[comparison].constraint;
    const size_t element = binding->links[comparison].element;
    const Value side = binding_side(binding, (size_t)constraint);
    Address cell = NOWHERE;
    Value value = side;
    if (side.kind == VALUE_REFERENCE) {
        cell = element_cell(side.reference, element);
        value = cell.row < 0 ? value_error(ERROR_NA) : book_calculated_value(binding->book, cell);
    } else if (side.kind == VALUE_ARRAY) {
        value = array_element(side.array, element);
    }
    if (binding->recording && !value_is_scalar(side)) {
        value.node = graph_opaque(binding->recording->graph, value.node, side.node);
    }
    return as_number(binding, value, cell);
}

bool binding_check_blocked(const Binding *binding, GError **error) {
    Address cell;
    if (!binding->scenario || !scenario_blocked(binding->scenario, &cell)) {
        return true;
    }
    g_autofree char *name = book_describe(binding->book, area_of_cell(cell));
    return fail(error, FAILURE_CONTENT,
                "the model can't be solved: %s depends on the variables, and its formula %s", name,
                scenario_blocked_cause(binding->scenario));
}

char *binding_describe_fault(const Binding *binding) {
    g_autofree char *name = binding->fault.row < 0
                                ? g_strdup("the right side")
                                : book_describe(binding->book, area_of_cell(binding->fault));
    GString *text = g_string_new(name);
    if (binding->fault_diverged) {
        g_string_append(text, " needs a circular reference that doesn't converge");
    } else if (value_is_scalar(binding->fault_value)) {
        g_string_append(text,
                        binding->fault_value.kind == VALUE_TEXT ? " holds the text " : " is ");
        value_append(text, binding->fault_value);
    } else {
        g_string_append(text, " is no number");
    }
    if (binding->fault_trial) {
        g_string_append_printf(text, " in trial %zu", binding->fault_trial);
    }
    return g_string_free(text, false);
}

double comparison_excess(const Comparison *comparison) {
    const double left = comparison->left;
    return fmax(0, fmax(comparison_low(comparison, comparison->right) - left,
                        left - comparison_high(comparison, comparison->right)));
}

bool binding_stopped(const Binding *binding) {
    return binding->scenario && scenario_stopped(binding->scenario);
}

char *binding_find_random(const Binding *binding) {
    const Model *model = binding->model;
    g_autoptr(GArray) areas = g_array_new(false, false, sizeof(Area));
    if (model->has_objective) {
        const Area objective = area_of_cell(model->objective);
        g_array_append_val(areas, objective);
    }
    Address source = NOWHERE;
    bool found = false;
    for (size_t i = 0; !found && i < model->constraints->len; i++) {
        g_array_append_vals(areas, &model_constraint(model, i)->left, 1);
        found = binding->sides[i].formula &&
                book_formula_is_random(binding->book, binding->sides[i].formula,
                                       (Address){model->sheet, 0, 0}, &source);
    }
    if (!found && !book_find_random(binding->book, (Area *)areas->data, areas->len, &source)) {
        return NULL;
    }
    return source.row < 0 ? g_strdup("a constraint's right side")
                          : book_describe(binding->book, area_of_cell(source));
}
