/* Sums up each output's trials. */
#include "solver/simulate/simulation.h"

#include "base/system/parallel.h"
#include "solver/simulate/influence.h"
#include "solver/simulate/own_draws.h"
#include "solver/simulate/trial_cells.h"

typedef struct Inspection {
    TrialCells *cells;
    Term *terms;
    size_t trial; /* that the cells hold, from 0; SIZE_MAX at first */
} Inspection;

static void go_to(Inspection *inspection, const Simulation *simulation, size_t trial) {
    if (!inspection->cells) {
        inspection->cells = trial_cells_new(simulation, NULL);
    }
    if (trial != inspection->trial) {
        inspection->trial = trial;
        trial_cells_read(inspection->cells, simulation->first_trial + trial, NULL,
                         simulation->outputs, inspection->terms);
    }
}

/* Only the cells tell TRUE from 1, and one error from another. */
static void inspect(Inspection *inspection, const Simulation *simulation, SimulatedCell *output) {
    size_t first_error = SIZE_MAX;
    size_t first_number = SIZE_MAX;
    bool two_valued = true;
    for (size_t trial = simulation->trials; trial-- > 0;) {
        const double value = output->values[trial];
        first_error = isnan(value) ? trial : first_error;
        first_number = isnan(value) ? first_number : trial;
        two_valued &= isnan(value) || value == 0 || value == 1;
    }
    if (two_valued && first_number != SIZE_MAX) {
        go_to(inspection, simulation, first_number);
        output->is_truth = book_value(inspection->cells->book, output->cell).kind == VALUE_BOOLEAN;
    }
    if (first_error != SIZE_MAX) {
        go_to(inspection, simulation, first_error);
        g_autofree char *what = trial_cells_describe(inspection->cells, output->cell);
        output->first_error = g_strdup_printf("%s in trial %" G_GUINT64_FORMAT, what,
                                              simulation->first_trial + first_error);
    }
}

static void inspect_all(Simulation *simulation) {
    g_autofree Term *terms = g_new(Term, simulation->outputs);
    Inspection inspection = {NULL, terms, SIZE_MAX};
    for (size_t k = 0; k < simulation->outputs; k++) {
        inspect(&inspection, simulation, simulation_cell(simulation, k));
    }
    trial_cells_free(inspection.cells);
}

static void sum_up(size_t index, void *data) {
    const Simulation *simulation = data;
    SimulatedCell *output = simulation_cell(simulation, index);
    const size_t count = numbers_drop_errors(output->values, simulation->trials);
    output->moments = numbers_moments(output->values, count);
    output->quantiles = g_new(double, simulation->shares->len);
    numbers_quantiles(output->values, count, (const double *)simulation->shares->data,
                      simulation->shares->len, output->quantiles);
}

void simulation_sum_up(Simulation *simulation) {
    inspect_all(simulation);
    simulation_keep_own_draws(simulation);
    influences_find(simulation);
    parallel_for(simulation->outputs, sum_up, simulation);
}
