#include "sheet/recalc/scenario.h"

#include "graph/graph.h"
#include "sheet/dependencies/volatility.h"
#include "sheet/recalc/scheduler.h"
#include "sheet/recalc/watched_spills.h"

typedef struct HeldValue {
    Address at;
    Value value; /* no text */
} HeldValue;

struct Scenario {
    Book *book;
    Address *inputs;
    size_t count;
    GArray *dependents; /* the Areas of all the formulas that depend on the inputs */
    GArray *drawn;      /* of those that may depend on the trial; NULL if there are no trials */
    uint64_t respills;  /* the book's count when they were found */
    GArray *held;       /* their HeldValues, if a circular reference is among them; else empty */
    GArray *feedbacks;  /* of the last recording */
    Monitor *monitor;
};

static void unsettle(Book *book, const GArray *areas) {
    const uint64_t now = ++dependencies_of(book)->clock;
    for (guint i = 0; i < areas->len; i++) {
        for (Cursor cursor = cursor_at(book, g_array_index(areas, Area, i));
             cursor_next(&cursor);) {
            if (cursor.slot.note->source) {
                slot_set_state(cursor.slot, cursor.at.row, STATE_STALE);
            }
            cursor.slot.value->node = 0;
            cursor.slot.column->changed = now;
        }
    }
}

static void unsettle_dependents(const Scenario *scenario) {
    unsettle(scenario->book, scenario->dependents);
}

/* For other inputs, OFFSET may reach a random cell that it doesn't reach now. */
static void find_drawn(const Scenario *scenario) {
    Book *book = scenario->book;
    g_autoptr(GArray) callers =
        book_callers(book, FUNCTION_RANDOM | (scenario->count ? FUNCTION_DYNAMIC_REFERENCE : 0));
    dependencies_of(book)->stale_log = g_array_set_size(scenario->drawn, 0);
    areas_make_stale(book, callers);
    book_spread_edits(book);
    g_array_append_vals(scenario->dependents, scenario->drawn->data, scenario->drawn->len);
}

static void find_dependents(Scenario *scenario) {
    Book *book = scenario->book;
    Dependencies *dependencies = dependencies_of(book);
    evaluation_of(book)->graph = NULL;
    /* This also calculates formulas that nobody asked for. */
    const bool blocked = dependencies->met_problem;
    book_calculate(book, NULL);
    dependencies->met_problem = blocked;
    g_array_set_size(scenario->dependents, 0);
    if (scenario->drawn) {
        find_drawn(scenario);
    }
    dependencies->stale_log = scenario->dependents;
    for (size_t i = 0; i < scenario->count; i++) {
        book_note_edit(book, area_of_cell(scenario->inputs[i]));
    }
    book_spread_edits(book);
    dependencies->stale_log = NULL;
    scenario->respills = scheduler_of(book)->respills;
}

void scenario_rewind(Scenario *scenario) {
    Book *book = scenario->book;
    if (scenario->held->len) {
        unsettle_dependents(scenario);
    }
    for (guint i = 0; i < scenario->held->len; i++) {
        const HeldValue *held = &g_array_index(scenario->held, HeldValue, i);
        const Slot slot = book_slot(book, held->at);
        if (slot.note->source && slot_store(slot, held->value)) {
            slot.note->flags |= CELL_CHANGED;
        }
    }
}

/* Keeps the dependents' values, and calculates them once to learn whether they will be needed. */
static void hold_circular_values(Scenario *scenario) {
    Book *book = scenario->book;
    for (guint i = 0; i < scenario->dependents->len; i++) {
        for (Cursor cursor = cursor_at(book, g_array_index(scenario->dependents, Area, i));
             cursor_next(&cursor);) {
            const HeldValue held = {cursor.at, *cursor.slot.value};
            if (held.value.kind != VALUE_TEXT) {
                g_array_append_val(scenario->held, held);
            }
        }
    }
    const uint64_t iterations = scheduler_of(book)->iterations;
    book_calculate(book, NULL);
    dependencies_of(book)->met_problem = false;
    /* A simulation keeps them for a circular reference that only some trials meet. */
    if (scheduler_of(book)->iterations == iterations && scenario->count) {
        g_array_set_size(scenario->held, 0);
    }
    scenario_rewind(scenario);
}

/* Gives each value that may be read before it is calculated a node of its own. Without all branches
 * the graph goes on to hold the turns that this point needed, which say nothing of another point.
 */
static void mark_held_values(const Scenario *scenario, Graph *graph) {
    for (guint i = 0; i < scenario->held->len; i++) {
        const Address at = g_array_index(scenario->held, HeldValue, i).at;
        const Slot slot = book_slot(scenario->book, at);
        if (!slot.note->source) {
            continue;
        }
        graph_enter_cell(graph, at);
        graph_enter_operation(graph, CIRCULAR_OPERATION);
        const Feedback feedback = {at, graph_feedback(graph, term_of_scalar(*slot.value).value)};
        const bool plain = slot.value->kind == VALUE_NUMBER;
        slot_store(slot,
                   value_with_node(*slot.value,
                                   plain ? feedback.node : graph_opaque(graph, 0, feedback.node)));
        g_array_append_val(scenario->feedbacks, feedback);
    }
}

const GArray *scenario_feedbacks(const Scenario *scenario) {
    return scenario->feedbacks;
}

static Scenario *start(Book *book, const Address *inputs, size_t count, GArray *drawn) {
    Scenario *scenario = g_new(Scenario, 1);
    *scenario = (Scenario){book,
                           g_memdup2(inputs, count * sizeof *inputs),
                           count,
                           areas_new(),
                           drawn,
                           .held = g_array_new(FALSE, FALSE, sizeof(HeldValue)),
                           .feedbacks = g_array_new(FALSE, FALSE, sizeof(Feedback))};
    for (size_t i = 0; i < count; i++) {
        const Slot slot = book_slot(book, inputs[i]);
        if (!slot.note || slot.note->source) {
            book_set_value(book, inputs[i], book_value(book, inputs[i]));
        }
    }
    dependencies_of(book)->met_problem = false;
    dependencies_of(book)->in_scenario = true;
    find_dependents(scenario);
    if (book->settings.iterate) {
        hold_circular_values(scenario);
    }
    book_iterate_fully(book, true);
    return scenario;
}

Scenario *scenario_new(Book *book, const Address *inputs, size_t count) {
    return start(book, inputs, count, NULL);
}

Scenario *scenario_with_trials(Book *book, const Address *inputs, size_t count) {
    return start(book, inputs, count, areas_new());
}

void scenario_monitor(Scenario *scenario, Monitor *monitor) {
    scenario->monitor = scheduler_of(scenario->book)->monitor = monitor;
    scheduler_of(scenario->book)->stopped = false;
}

bool scenario_stopped(const Scenario *scenario) {
    return scheduler_stopped(scenario->book);
}

bool scenario_diverged(const Scenario *scenario) {
    return scheduler_of(scenario->book)->diverged;
}

static void forget_nodes(const Scenario *scenario) {
    unsettle_dependents(scenario);
    for (size_t i = 0; i < scenario->count; i++) {
        book_slot(scenario->book, scenario->inputs[i]).value->node = 0;
    }
    evaluation_of(scenario->book)->graph = NULL;
}

void scenario_free(Scenario *scenario) {
    if (!scenario) {
        return;
    }
    scenario_monitor(scenario, NULL);
    book_iterate_fully(scenario->book, false);
    if (scenario->drawn) {
        evaluation_of(scenario->book)->trial = term_constant(0);
        scenario_rewind(scenario);
    }
    forget_nodes(scenario);
    if (scenario->respills != scheduler_of(scenario->book)->respills) {
        find_dependents(scenario);
        forget_nodes(scenario);
    }
    dependencies_of(scenario->book)->in_scenario = false;
    g_array_unref(scenario->dependents);
    g_clear_pointer(&scenario->drawn, g_array_unref);
    g_array_unref(scenario->held);
    g_array_unref(scenario->feedbacks);
    g_free(scenario->inputs);
    g_free(scenario);
}

static void write_inputs(const Scenario *scenario, const double *values, Graph *graph) {
    Book *book = scenario->book;
    evaluation_of(book)->graph = graph;
    for (size_t i = 0; i < scenario->count; i++) {
        const Slot slot = book_slot(book, scenario->inputs[i]);
        if (slot_store(slot,
                       value_with_node(value_number(values[i]), graph ? (GraphNode)i + 1 : 0))) {
            slot.note->flags |= CELL_EDITED | CELL_CHANGED;
        }
        slot.column->changed = dependencies_of(book)->clock;
    }
}

/* From values at rest, circular references take one turn, which is then their equations. */
static void come_to_rest(Scenario *scenario, const double *values) {
    write_inputs(scenario, values, NULL);
    const bool blocked = dependencies_of(scenario->book)->met_problem;
    book_calculate(scenario->book, scenario->monitor);
    dependencies_of(scenario->book)->met_problem =
        blocked; /* by formulas that nobody may ask for */
    scenario_monitor(scenario, scenario->monitor);
    unsettle_dependents(scenario);
}

static void move_to(Scenario *scenario, const double *values, Graph *graph) {
    Book *book = scenario->book;
    /* A spill that changed its shape makes other formulas depend on the inputs. */
    if (scenario->respills != scheduler_of(book)->respills) {
        forget_nodes(scenario);
        find_dependents(scenario);
        scenario_monitor(scenario, scenario->monitor);
    }
    unsettle_dependents(scenario);
    scenario_rewind(scenario);
    book_iterate_fully(book, true);
    scheduler_of(book)->diverged = false;
    if (graph) {
        if (scenario->held->len && graph_wants_all_branches(graph)) {
            come_to_rest(scenario, values);
            book_iterate_fully(book, scheduler_of(book)->diverged);
        }
        g_array_set_size(scenario->feedbacks, 0);
        mark_held_values(scenario, graph);
    }
    write_inputs(scenario, values, graph);
}

void scenario_set(Scenario *scenario, const double *values, Graph *graph) {
    if (graph) {
        graph_restart(graph, scenario->count);
    }
    move_to(scenario, values, graph);
}

void scenario_expect(Scenario *scenario, size_t needed) {
    Book *book = scenario->book;
    Dependencies *dependencies = dependencies_of(book);
    size_t stale = 0;
    for (guint i = 0; i < scenario->dependents->len; i++) {
        stale += area_size(g_array_index(scenario->dependents, Area, i));
    }
    if (needed < stale / 2 || scenario->drawn || book->settings.iterate) {
        return;
    }
    scenario_settle_spills(book);
    if (dependencies->met_problem) {
        return;
    }
    book_calculate_fills(book);
    /* Only reading the results shows whether a formula that can't be calculated is needed. */
    if (dependencies->met_problem) {
        dependencies->met_problem = false;
        unsettle_dependents(scenario);
    }
}

void scenario_draw(Scenario *scenario, uint64_t trial) {
    Book *book = scenario->book;
    evaluation_of(book)->trial = term_constant((double)trial);
    if (evaluation_of(book)->graph) {
        graph_forget_memos(evaluation_of(book)->graph);
    }
    if (!scenario->held->len && scenario->respills == scheduler_of(book)->respills) {
        unsettle(book, scenario->drawn);
        scheduler_of(book)->diverged = false;
        return;
    }
    g_autofree double *values = g_new(double, scenario->count + 1);
    for (size_t i = 0; i < scenario->count; i++) {
        values[i] = book_value(book, scenario->inputs[i]).number;
    }
    move_to(scenario, values, evaluation_of(book)->graph);
}

void scenario_record_trial(Scenario *scenario, uint64_t trial, Graph *graph) {
    Evaluation *evaluation = evaluation_of(scenario->book);
    evaluation->graph = NULL;
    scenario_draw(scenario, trial);
    if (graph) {
        graph_restart(graph, 1);
        evaluation->graph = graph;
        evaluation->trial.node = 1;
    }
}

void scenario_unblock(Scenario *scenario) {
    dependencies_of(scenario->book)->met_problem = false;
}

bool scenario_blocked(const Scenario *scenario, Address *cell) {
    *cell = dependencies_of(scenario->book)->met_problem_at;
    return dependencies_of(scenario->book)->met_problem;
}

const char *scenario_blocked_cause(const Scenario *scenario) {
    const Dependencies *dependencies = dependencies_of(scenario->book);
    const uint64_t key = address_key(dependencies->met_problem_at);
    const StoredProblem *stored = g_hash_table_lookup(dependencies->problems, &key);
    return stored ? stored->problem.cause : "can't be calculated";
}
