/* Runs a simulation's trials. They don't depend on one another, so any worker may take any. */
#include "solver/simulate/simulation.h"

#include "base/system/parallel.h"
#include "solver/simulate/trial_graph.h"
#include "solver/workers.h"

#include <string.h>

enum { RECALCULATED_AT_ONCE = 8, REPLAYED_AT_ONCE = 8 * BLOCK_POINTS };

typedef struct TrialWorker {
    Monitor monitor;
    BlockReplay *replay; /* NULL if it recalculates every trial */
    TrialCells *cells;   /* made when they are first needed */
    Term *terms;
    size_t stopped_at; /* a trial that it took and didn't finish, or SIZE_MAX */
} TrialWorker;

/* Trials count from 0 here, at the simulation's first. */
typedef struct TrialRun {
    Simulation *simulation;
    const TrialGraph *graph; /* may be NULL */
    size_t at_once;
    atomic_size_t next;
    Workers workers;
    TrialWorker *each;
} TrialRun;

static bool recalculate(const TrialRun *run, TrialWorker *worker, size_t trial) {
    const Simulation *simulation = run->simulation;
    if (!worker->cells) {
        worker->cells = trial_cells_new(simulation, &worker->monitor);
        worker->terms = g_new(Term, simulation->cells->len);
    }
    const size_t count = trial < simulation->sample ? simulation->cells->len : simulation->outputs;
    if (!trial_cells_read(worker->cells, simulation->first_trial + trial, NULL, count,
                          worker->terms)) {
        worker->stopped_at = trial;
        return false;
    }
    for (size_t k = 0; k < count; k++) {
        simulation_cell(simulation, k)->values[trial] = worker->terms[k].value;
    }
    return true;
}

static void keep_replayed(const TrialRun *run, const BlockReplay *replay, size_t first) {
    const Simulation *simulation = run->simulation;
    for (size_t k = 0; k < simulation->cells->len; k++) {
        const size_t end = k < simulation->outputs ? simulation->trials : simulation->sample;
        if (first >= end) {
            return;
        }
        memcpy(simulation_cell(simulation, k)->values + first,
               trial_graph_values(run->graph, replay, k),
               MIN(end - first, BLOCK_POINTS) * sizeof(double));
    }
}

static bool run_block(const TrialRun *run, TrialWorker *worker, size_t first, size_t count) {
    bool doubtful[BLOCK_POINTS] = {0};
    if (run->workers.cancelled) {
        worker->stopped_at = first;
        return false;
    }
    if (worker->replay) {
        trial_graph_run(run->graph, worker->replay, run->simulation->first_trial + first, doubtful);
        keep_replayed(run, worker->replay, first);
    }
    for (size_t i = 0; i < count; i++) {
        if ((doubtful[i] || !worker->replay) && !recalculate(run, worker, first + i)) {
            return false;
        }
    }
    return true;
}

static void work(size_t index, void *data) {
    TrialRun *run = data;
    TrialWorker *worker = &run->each[index];
    const size_t trials = run->simulation->trials;
    for (size_t first; (first = atomic_fetch_add(&run->next, run->at_once)) < trials;) {
        const size_t end = MIN(first + run->at_once, trials);
        for (size_t block = first; block < end; block += BLOCK_POINTS) {
            if (!run_block(run, worker, block, MIN(end - block, BLOCK_POINTS))) {
                return;
            }
        }
        run->workers.done += end - first;
    }
}

/* Returns how many there is memory for. */
static size_t add_workers(TrialRun *run) {
    const size_t wanted = MIN(parallel_threads(), (run->simulation->trials - 1) / run->at_once + 1);
    const size_t most = workers_with_copies(wanted, run->simulation->book);
    run->each = g_new0(TrialWorker, most);
    for (size_t count = 0; count < most; count++) {
        TrialWorker *worker = &run->each[count];
        *worker = (TrialWorker){workers_monitor(&run->workers), .stopped_at = SIZE_MAX};
        if (run->graph && !(worker->replay = trial_graph_replay(run->graph))) {
            return MAX(count, 1);
        }
    }
    return most;
}

/* Keeps the trials up to the first that isn't done, which a shorter run would have given too. */
static void finish_workers(TrialRun *run, size_t count) {
    Simulation *simulation = run->simulation;
    for (size_t k = 0; k < count; k++) {
        simulation->trials = MIN(simulation->trials, run->each[k].stopped_at);
    }
    simulation->sample = MIN(simulation->sample, simulation->trials);
    uint64_t earliest = simulation->first_trial + simulation->trials;
    for (TrialWorker *worker = run->each; worker < run->each + count; worker++) {
        const TrialCells *cells = worker->cells;
        if (cells && cells->warning && cells->warned_trial < earliest) {
            earliest = cells->warned_trial;
            g_free(simulation->warning);
            simulation->warning =
                g_strdup_printf("in trial %" G_GUINT64_FORMAT ", %s", earliest, cells->warning);
        }
        block_replay_free(worker->replay);
        trial_cells_free(worker->cells);
        g_free(worker->terms);
    }
    g_free(run->each);
}

bool simulation_run(Simulation *simulation, Monitor *monitor, GError **error) {
    g_autoptr(TrialGraph) graph =
        simulation->recalculate ? NULL : trial_graph_new(simulation, monitor);
    simulation->recalculate = !graph;
    TrialRun run = {simulation, graph, graph ? REPLAYED_AT_ONCE : RECALCULATED_AT_ONCE,
                    .workers = {"simulating", .total = simulation->trials}};
    const size_t count = add_workers(&run);
    workers_run(&run.workers, count, work, &run, monitor);
    finish_workers(&run, count);
    return simulation->trials > 0 ||
           fail(error, FAILURE_CANCELLED, "stopped before any trial was done");
}
