#include "learn/svm/training.h"

#include "base/system/memory.h"
#include "base/system/parallel.h"
#include "optim/linalg/vector.h"

#include <math.h>

/* Grids go in steps of 1, 3, 10, 30, ..., and step 0 is 1. These are where they start. */
enum { FIRST_KERNEL_COST = -2, FIRST_LINEAR_COST = -4, FIRST_GAMMA = -4, GAMMA_COUNT = 8 };
enum { ROW_NUMBERS = 4 }; /* in a fold, beside its features and scores */
static const double SAME_ACCURACY = 1e-12;

RowSizes training_row_sizes(const Svm *svm) {
    g_auto(Scaling) columns = scaling_measure(svm->x, svm->rows, svm->features, true, false);
    RowSizes sizes = {0};
    for (size_t row = 0; row < svm->rows; row++) {
        const double *x = svm->x + row * svm->features;
        for (size_t j = 0; j < svm->features; j++) {
            const double distance = x[j] - columns.means[j];
            sizes.squares += x[j] * x[j] / (double)svm->rows;
            sizes.variance += distance * distance / (double)svm->rows;
        }
    }
    return sizes;
}

double training_default_gamma(const Svm *svm) {
    const RowSizes sizes = training_row_sizes(svm);
    const double size = svm->kernel.kind == KERNEL_POLYNOMIAL ? sizes.squares : sizes.variance;
    return isnormal(size) ? number_round15(1 / size) : 1;
}

double *training_weights(const Training *training, const size_t *class_of_row, size_t rows) {
    const size_t count = training->classes->count;
    if (!training->balanced) {
        return g_memdup2(training->weights, count * sizeof(double));
    }
    double *weights = vector_new(count);
    double present = 0;
    for (size_t row = 0; row < rows; row++) {
        present += weights[class_of_row[row]]++ == 0;
    }
    for (size_t k = 0; k < count; k++) {
        weights[k] = (double)rows / (present * fmax(weights[k], 1));
    }
    return weights;
}

static size_t fill_steps(double *values, int first, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const int step = first + (int)i;
        values[i] = number_round15(pow(10, floor(step / 2.0)) * (step % 2 ? 3 : 1));
    }
    return count;
}

SettingsGrid training_grid(const Training *training, const Svm *all, bool vary_cost,
                           bool vary_gamma) {
    SettingsGrid grid = {1, 1, {training->cost}, .gammas = {training->kernel.gamma}};
    const double scale = training_default_gamma(all);
    if (vary_gamma) {
        grid.gamma_count =
            fill_steps(grid.gammas, (int)lround(2 * log10(scale)) + FIRST_GAMMA, GAMMA_COUNT);
    }
    if (vary_cost) {
        /* Without a kernel, features ten times as large need a hundredth of the C. */
        const int linear =
            (int)lround(2 * log10(scale * (double)all->features)) + FIRST_LINEAR_COST;
        grid.cost_count = fill_steps(
            grid.costs, all->kernel.kind == KERNEL_LINEAR ? linear : FIRST_KERNEL_COST, GRID_MOST);
    }
    return grid;
}

/* All the folds under all the settings. A task is one fold under one γ and every C. */
typedef struct FoldTrials {
    const Training *training;
    const Folds *folds;
    const SettingsGrid *grid;
    uint16_t *predicted; /* by γ, then C, then row */
    double *scores;
    GError **errors;  /* for each task */
    Monitor *monitor; /* only the owner's thread uses it */
    GThread *owner;
    gint finished, stopped;
} FoldTrials;

/* The rows outside a fold, and those in it, all scaled to suit the first. */
typedef struct FoldRows {
    Svm learnt;
    size_t *classes;
    const double *held_x;
    size_t *held, held_count;
} FoldRows;

static FoldRows split_rows(const FoldTrials *trials, size_t fold, Arena *arena) {
    const Training *training = trials->training;
    const size_t rows = training->sample->rows;
    const size_t width = training->sample->features.count;
    double *x = arena_vector(arena, rows * width);
    FoldRows split = {.learnt = {.features = width,
                                 .x = x,
                                 .cost = trials->grid->costs[0],
                                 .kernel = training->kernel},
                      .classes = arena_zeros(arena, rows, sizeof(size_t)),
                      .held = arena_zeros(arena, rows, sizeof(size_t))};
    for (size_t row = 0; row < rows; row++) {
        if (trials->folds->of_row[row] == fold) {
            split.held[split.held_count++] = row;
        }
    }
    const size_t first_held = rows - split.held_count;
    for (size_t row = 0; row < rows; row++) {
        size_t place = first_held + row - split.learnt.rows;
        if (trials->folds->of_row[row] != fold) {
            place = split.learnt.rows++;
        }
        split.classes[place] = training->classes->of_row[row];
        for (size_t j = 0; j < width; j++) {
            x[place * width + j] = training->sample->features.values[j][row];
        }
    }
    const bool centre = training->standardize || training->kernel.kind == KERNEL_LINEAR;
    g_auto(Scaling) scaling = scaling_measure(x, first_held, width, centre, training->standardize);
    scaling_apply(&scaling, x, rows);
    split.held_x = x + first_held * width;
    return split;
}

/* One setting is solved exactly, as the model itself is. */
static bool score_pair(PairSvm *pair, const SvmPath *path, Monitor *monitor, GError **error) {
    if (pair->positives == 0 || pair->positives == pair->svm.rows) {
        vector_fill(path->scores, pair->positives ? 1 : -1, path->cost_count * path->point_count);
        return true;
    }
    if (path->cost_count > 1) {
        return svm_solve_path(&pair->svm, path, monitor, error);
    }
    if (!svm_solve(&pair->svm, monitor, &pair->result, error)) {
        return false;
    }
    if (!outcome_has_point(pair->result.outcome)) {
        return fail(error, FAILURE_CONTENT,
                    "no boundary was found without one of the folds; try --standardize, or a soft "
                    "margin such as --C 1");
    }
    svm_decide(&pair->svm, &pair->result, path->points, path->point_count, path->scores);
    return true;
}

static bool forward_progress(const Progress *progress G_GNUC_UNUSED, void *data) {
    FoldTrials *trials = data;
    const double done = g_atomic_int_get(&trials->finished) /
                        (double)(trials->folds->count * trials->grid->gamma_count);
    if (g_thread_self() == trials->owner &&
        !monitor_report(trials->monitor, (Progress){"cross-validation", done, NAN, NAN})) {
        g_atomic_int_set(&trials->stopped, true);
    }
    return !g_atomic_int_get(&trials->stopped);
}

static void keep_votes(const FoldTrials *trials, const FoldRows *split, size_t gamma,
                       const double *scores) {
    const size_t rows = trials->training->sample->rows;
    const size_t classes = trials->training->classes->count;
    const size_t costs = trials->grid->cost_count;
    const size_t stride = costs * split->held_count;
    for (size_t i = 0; i < stride; i++) {
        const size_t row = split->held[i % split->held_count];
        trials->predicted[(gamma * costs + i / split->held_count) * rows + row] =
            (uint16_t)pairs_vote(scores + i, stride, classes);
        for (size_t p = 0; trials->scores && p < pairs_count(classes); p++) {
            trials->scores[p * rows + row] = scores[p * stride + i];
        }
    }
}

static void run_trial(size_t task, void *data) {
    FoldTrials *trials = data;
    const SettingsGrid *grid = trials->grid;
    const size_t classes = trials->training->classes->count;
    const size_t gamma = task / trials->folds->count;
    if (!forward_progress(NULL, trials)) {
        return;
    }
    const Sample *sample = trials->training->sample;
    const size_t numbers =
        2 * sample->features.count + pairs_count(classes) * grid->cost_count + ROW_NUMBERS;
    if (!memory_check(sample->rows * numbers * sizeof(double), "a fold's rows",
                      &trials->errors[task])) {
        return;
    }
    Monitor monitor = {.callback = forward_progress, .data = trials};
    g_auto(Arena) arena = {0};
    FoldRows split = split_rows(trials, task % trials->folds->count, &arena);
    split.learnt.kernel.gamma =
        grid->gammas[gamma] > 0 ? grid->gammas[gamma] : training_default_gamma(&split.learnt);
    g_autofree double *weights =
        training_weights(trials->training, split.classes, split.learnt.rows);
    const size_t stride = grid->cost_count * split.held_count;
    double *scores = arena_vector(&arena, pairs_count(classes) * stride);
    PairOfClasses which = FIRST_PAIR;
    for (size_t p = 0; p < pairs_count(classes); p++, which = pairs_next(which, classes)) {
        g_auto(PairSvm) pair = pair_svm_new(&split.learnt, split.classes, weights, which);
        const SvmPath path = {grid->costs, grid->cost_count, split.held_x, split.held_count,
                              scores + p * stride};
        if (!score_pair(&pair, &path, &monitor, &trials->errors[task])) {
            return;
        }
    }
    keep_votes(trials, &split, gamma, scores);
    g_atomic_int_inc(&trials->finished);
}

static void measure_accuracy(const FoldTrials *trials, SettingsGrid *grid) {
    const size_t rows = trials->training->sample->rows;
    const size_t *actual = trials->training->classes->of_row;
    g_autofree double *weights = training_weights(trials->training, actual, rows);
    for (size_t cell = 0; cell < grid->gamma_count * grid->cost_count; cell++) {
        double right = 0;
        double total = 0;
        for (size_t row = 0; row < rows; row++) {
            const double weight = weights ? weights[actual[row]] : 1;
            right += trials->predicted[cell * rows + row] == actual[row] ? weight : 0;
            total += weight;
        }
        grid->accuracy[cell / grid->cost_count][cell % grid->cost_count] = right / total;
    }
}

static double accuracy_around(const SettingsGrid *grid, size_t gamma, size_t cost) {
    double sum = 0;
    double count = 0;
    for (size_t g = gamma - (gamma > 0); g <= gamma + 1 && g < grid->gamma_count; g++) {
        for (size_t c = cost - (cost > 0); c <= cost + 1 && c < grid->cost_count; c++) {
            sum += grid->accuracy[g][c];
            count++;
        }
    }
    return sum / count;
}

/* Among equals, the one with the best neighbours owes least to luck; then the smoothest wins. */
static void choose_best(SettingsGrid *grid) {
    for (size_t g = 0; g < grid->gamma_count; g++) {
        for (size_t c = 0; c < grid->cost_count; c++) {
            double lead = grid->accuracy[g][c] - grid->accuracy[grid->best_gamma][grid->best_cost];
            if (fabs(lead) <= SAME_ACCURACY) {
                lead = accuracy_around(grid, g, c) -
                       accuracy_around(grid, grid->best_gamma, grid->best_cost);
            }
            if (lead > SAME_ACCURACY) {
                grid->best_gamma = g;
                grid->best_cost = c;
            }
        }
    }
}

static bool check_trials(const FoldTrials *trials, size_t tasks, GError **error) {
    bool done =
        !trials->stopped || fail(error, FAILURE_CANCELLED, "stopped during cross-validation");
    for (size_t task = 0; task < tasks; task++) {
        if (done && trials->errors[task]) {
            g_propagate_error(error, g_steal_pointer(&trials->errors[task]));
            done = false;
        }
        g_clear_error(&trials->errors[task]);
    }
    return done;
}

bool training_validate(const Training *training, const Folds *folds, Monitor *monitor,
                       SvmValidation *validation, GError **error) {
    SettingsGrid *grid = &validation->grid;
    const size_t rows = training->sample->rows;
    const size_t cells = grid->gamma_count * grid->cost_count;
    const size_t tasks = grid->gamma_count * folds->count;
    g_autofree uint16_t *predicted = g_new0(uint16_t, cells * rows);
    g_autofree GError **errors = g_new0(GError *, tasks);
    if (cells == 1) {
        validation->scores = vector_new(pairs_count(training->classes->count) * rows);
    }
    FoldTrials trials = {training,           folds,  grid,    predicted,
                         validation->scores, errors, monitor, .owner = g_thread_self()};
    parallel_for(tasks, run_trial, &trials);
    if (!check_trials(&trials, tasks, error)) {
        return false;
    }
    measure_accuracy(&trials, grid);
    choose_best(grid);
    validation->predicted = g_new(size_t, rows);
    for (size_t row = 0; row < rows; row++) {
        validation->predicted[row] =
            predicted[(grid->best_gamma * grid->cost_count + grid->best_cost) * rows + row];
    }
    return true;
}

void svm_validation_clear(SvmValidation *validation) {
    g_clear_pointer(&validation->predicted, g_free);
    g_clear_pointer(&validation->scores, g_free);
}
