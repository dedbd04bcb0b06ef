/* Runs the cases of a sweep. Each worker has its own copy of the book. */
#include "solver/sweep/sweep_inputs.h"

#include "base/system/memory.h"
#include "base/system/parallel.h"
#include "sheet/recalc/calculate.h"
#include "solver/workers.h"

#include <pthread.h>

/* Workers take several cases at once, as long as that leaves each of them many turns. */
enum { MOST_CASES_AT_ONCE = 256, FEWEST_TURNS = 256 };

typedef struct SweepRun {
    Sweep *sweep;
    const Document *document;
    const Book *book;
    GArray *problems; /* of the book before any case */
    Outdated *pivots;
    Workers workers;
    atomic_size_t next;
    pthread_mutex_t texts; /* guards the sweep's arena, the document and `pivots` */
} SweepRun;

static Value keep(SweepRun *run, Value value) {
    if (value.kind == VALUE_TEXT) {
        pthread_mutex_lock(&run->texts);
        value = value_copy(&run->sweep->texts, value);
        pthread_mutex_unlock(&run->texts);
    }
    return value;
}

static const char *keep_message(SweepRun *run, const char *message) {
    pthread_mutex_lock(&run->texts);
    const char *kept = arena_string(&run->sweep->texts, message, strlen(message));
    pthread_mutex_unlock(&run->texts);
    return kept;
}

/* The first formula that this case, unlike the book as it came, leaves uncalculated; or NULL. */
static const char *find_warning(SweepRun *run, const Book *book) {
    g_autoptr(GArray) problems = book_problems(book);
    const Problem *known = (const Problem *)run->problems->data;
    for (guint i = 0, k = 0; i < problems->len; i++) {
        const Problem *problem = &g_array_index(problems, Problem, i);
        while (k < run->problems->len && address_key(known[k].at) < address_key(problem->at)) {
            k++;
        }
        if (problem->kind == PROBLEM_UNCONVERGED || k == run->problems->len ||
            !address_equal(known[k].at, problem->at)) {
            g_autofree char *cell = book_describe(book, area_of_cell(problem->at));
            g_autofree char *warning = g_strjoin(" ", cell, problem->cause, NULL);
            return keep_message(run, warning);
        }
    }
    return NULL;
}

static void read_outputs(SweepRun *run, const Book *book, size_t index) {
    Value *row = sweep_row(run->sweep, index);
    run->sweep->cases[index].warning = find_warning(run, book);
    for (size_t k = 0; k < run->sweep->columns->len; k++) {
        const SweepColumn *column = sweep_column(run->sweep, k);
        /* An input that was left as it is shows the workbook's value. */
        if (row[k].kind == VALUE_BLANK && !column->is_key) {
            row[k] = keep(run, book_value(book, column->cell));
        }
    }
}

static bool solve_case(SweepRun *run, Book *book, size_t index, Monitor *monitor, GError **error) {
    monitor_limit(monitor, run->sweep->settings.seconds);
    g_autoptr(Solution) solution =
        model_solve(run->sweep->model, book, run->sweep->settings, monitor, error);
    if (!solution) {
        return false;
    }
    SweepCase *result = &run->sweep->cases[index];
    *result = (SweepCase){outcome_name(solution->outcome), NULL, NAN, NULL};
    if (!outcome_has_point(solution->outcome)) {
        result->message = keep_message(run, solution->message);
        return true;
    }
    result->objective = solution->objective;
    read_outputs(run, book, index);
    for (size_t k = 0; k < solution->variable_count; k++) {
        const Address cell = solution->variables[k].cell;
        book_set_value(book, cell, book_value(run->book, cell));
    }
    return true;
}

static bool run_case(SweepRun *run, Book *book, size_t index, GError **error) {
    Sweep *sweep = run->sweep;
    if (!sweep_enter_case(sweep, index, run->document, book, error)) {
        return false;
    }
    Monitor monitor = workers_monitor(&run->workers);
    if (sweep->model) {
        return solve_case(run, book, index, &monitor, error);
    }
    if (book_calculate(book, &monitor)) {
        sweep->cases[index] = (SweepCase){"calculated", NULL, NAN, NULL};
        read_outputs(run, book, index);
    }
    return true;
}

/* Frees a worker's book, whose cells remember having changed in any of its cases. */
static void release_book(SweepRun *run, Book **book) {
    if (*book) {
        pthread_mutex_lock(&run->texts);
        document_add_stale_pivots(run->document, *book, run->pivots);
        pthread_mutex_unlock(&run->texts);
        g_clear_pointer(book, book_free);
    }
}

static void run_cases(SweepRun *run, Book **book, size_t first, size_t end) {
    const Sweep *sweep = run->sweep;
    /* Setting the variables back doesn't undo these, so each case then takes a fresh copy. */
    const bool needs_fresh_copy =
        book_settings(run->book).iterate || (sweep->model && sweep->model->overwrite_formulas);
    for (size_t index = first; index < end && !run->workers.cancelled && !memory_is_short();
         index++) {
        g_autoptr(GError) error = NULL;
        *book = *book ? *book : book_copy(run->book);
        if (!run_case(run, *book, index, &error) && error->code != FAILURE_CANCELLED) {
            if (error->code == FAILURE_MEMORY) {
                memory_run_short("the sweep's cases");
            }
            sweep->cases[index] =
                (SweepCase){"error", keep_message(run, error->message), NAN, NULL};
        }
        if (needs_fresh_copy) {
            release_book(run, book);
        } else {
            sweep_leave_case(sweep, index, run->document, *book);
        }
    }
    run->workers.done += end - first;
}

static void work(size_t worker G_GNUC_UNUSED, void *data) {
    SweepRun *run = data;
    const size_t count = run->sweep->count;
    const size_t share = count / FEWEST_TURNS / parallel_threads();
    const size_t at_once = run->sweep->model ? 1 : CLAMP(share, 1, MOST_CASES_AT_ONCE);
    Book *book = NULL;
    for (size_t first;
         !run->workers.cancelled && (first = atomic_fetch_add(&run->next, at_once)) < count;) {
        run_cases(run, &book, first, MIN(first + at_once, count));
    }
    release_book(run, &book);
}

void sweep_solve(Sweep *sweep, const Document *document, Outdated *pivots, Monitor *monitor) {
    g_autoptr(GArray) problems = book_problems(document_book(document));
    SweepRun run = {.sweep = sweep,
                    .document = document,
                    .book = document_book(document),
                    .problems = problems,
                    .pivots = pivots,
                    .workers = {.stage = "sweep", .total = sweep->count},
                    .texts = PTHREAD_MUTEX_INITIALIZER};
    const size_t count = workers_with_copies(MIN(parallel_threads(), sweep->count), run.book);
    workers_run(&run.workers, count, work, &run, monitor);
}
