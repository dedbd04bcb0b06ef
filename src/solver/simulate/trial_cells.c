#include "solver/simulate/trial_cells.h"

#include "graph/choice.h"
#include "sheet/recalc/calculate.h"

TrialCells *trial_cells_new(const Simulation *simulation, Monitor *monitor) {
    TrialCells *cells = g_new(TrialCells, 1);
    *cells = (TrialCells){simulation, .book = book_copy(simulation->book)};
    cells->scenario = scenario_with_trials(cells->book, NULL, 0);
    scenario_monitor(cells->scenario, monitor);
    return cells;
}

void trial_cells_free(TrialCells *cells) {
    if (cells) {
        scenario_free(cells->scenario);
        book_free(cells->book);
        g_free(cells->warning);
        g_free(cells);
    }
}

static Value output_number(Value value, void *data G_GNUC_UNUSED) {
    const bool counts = value.kind == VALUE_NUMBER || value.kind == VALUE_BOOLEAN;
    return value_of_term((Term){counts ? term_of_scalar(value).value : NAN, value.node});
}

static Value source_number(Value value, void *data) {
    return value.kind == VALUE_TEXT
               ? value_with_node(value_number(g_str_hash(value.text->bytes)), value.node)
               : output_number(value, data);
}

static Term read_cell(const TrialCells *cells, Graph *graph, size_t index) {
    const SimulatedCell *cell = simulation_cell(cells->simulation, index);
    const CaseMap map = index < cells->simulation->outputs ? output_number : source_number;
    const Value value = book_calculated_value(cells->book, cell->cell);
    return graph ? term_map(graph, value, map, NULL) : term_of_scalar(map(value, NULL));
}

static void note_warning(TrialCells *cells, uint64_t trial) {
    Address at;
    const bool blocked = scenario_blocked(cells->scenario, &at);
    if (cells->warning || !(blocked || scenario_diverged(cells->scenario))) {
        return;
    }
    cells->warned_trial = trial;
    g_autofree char *name = blocked ? book_describe(cells->book, area_of_cell(at)) : NULL;
    cells->warning = blocked ? g_strjoin(" ", name, scenario_blocked_cause(cells->scenario), NULL)
                             : g_strdup("a circular reference doesn't converge");
}

bool trial_cells_read(TrialCells *cells, uint64_t trial, Graph *graph, size_t count, Term *terms) {
    const Simulation *simulation = cells->simulation;
    scenario_record_trial(cells->scenario, trial, graph);
    scenario_unblock(cells->scenario);
    for (guint i = 0; i < simulation->spills->len; i++) {
        book_calculated_value(cells->book, g_array_index(simulation->spills, Address, i));
    }
    for (size_t k = 0; k < simulation->outputs; k++) {
        terms[k] = read_cell(cells, graph, k);
    }
    if (scenario_stopped(cells->scenario)) {
        return false;
    }
    note_warning(cells, trial);
    for (size_t k = 0; scenario_diverged(cells->scenario) && k < simulation->outputs; k++) {
        terms[k].value = NAN;
    }
    for (size_t k = simulation->outputs; k < count; k++) {
        terms[k] = read_cell(cells, graph, k);
    }
    return !scenario_stopped(cells->scenario);
}

char *trial_cells_describe(const TrialCells *cells, Address at) {
    const Value value = book_value(cells->book, at);
    if (value.kind == VALUE_NUMBER || value.kind == VALUE_BOOLEAN) {
        return g_strdup("a circular reference that doesn't converge");
    }
    if (value_is_empty(value)) {
        return g_strdup("an empty cell");
    }
    GString *text = g_string_new(value.kind == VALUE_TEXT ? "the text " : "");
    value_append(text, value);
    return g_string_free(text, false);
}
