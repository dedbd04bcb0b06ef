/* The `svm` command: reads its options, solves, and has the workbook and the report made. */
#include "jobs/job.h"

#include "base/system/limits.h"
#include "base/system/memory.h"
#include "jobs/learning.h"
#include "learn/saved.h"
#include "learn/svm/svm_job.h"
#include "optim/linalg/blas.h"
#include "optim/linalg/vector.h"

#include <string.h>

static const OptionSpec OPTIONS[] = {
    {"label", "COLUMN", .help = "the column of classes (default: the last)"},
    {"positive", "VALUE", .help = "the positive class; all other labels are negative"},
    {"features", "A,B", .help = "the columns to learn from (default: all with numbers)"},
    {"C", "X|auto", .help = "a soft margin with this penalty (default: a hard margin)"},
    {"class-weight", "WEIGHTS", .help = "multiply C by class: balanced, or such as yes=5,no=1"},
    {"standardize", NULL, .help = "scale each feature to mean 0 and deviation 1"},
    {"kernel", "linear|poly|rbf", .help = "the kernel", .fallback = "linear"},
    {"gamma", "X|auto", .help = "the kernel's scale (default: from the data)"},
    {"degree", "N", .help = "the degree of the poly kernel", .fallback = "3"},
    {"probabilities", NULL, .help = "also fit each class's probability, by Platt's method"},
    {"table-rows", "N", .help = "the most rows with a full product table", .fallback = "500"},
    {"no-solve", NULL, .help = "write the workbook unsolved, to press Solve yourself"},
    {0},
};

enum { USUAL_FOLDS = 5, PAIR_ROW_NUMBERS = 4 /* beside its features */ };

/* Features are centred when their squares are so many times their variances. */
static const double LARGE_OFFSET = 1e4;
/* Or that ratio times the cells of a table of products, each of which adds its rounding error. */
static const double LARGE_TABLE_OFFSET = 3e5;

static void job_clear(SvmJob *job) {
    for (size_t p = 0; p < job->pair_count; p++) {
        pair_svm_clear(&job->pairs[p]);
    }
    g_free(job->pairs);
    g_free(job->training.weights);
    g_free(job->weights);
    g_free(job->sigmoids);
    folds_clear(&job->folds);
    svm_validation_clear(&job->validation);
    sample_clear(&job->sample);
    classes_clear(&job->classes);
    scaling_clear(&job->scaling);
    layout_free(job->layout);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SvmJob, job_clear)

static bool is_auto(const Options *options, const char *name) {
    return g_strcmp0(options_text(options, name), "auto") == 0;
}

static bool read_kernel(const Options *options, Kernel *kernel, GError **error) {
    int kind = KERNEL_LINEAR;
    int64_t degree = 0;
    if (!options_choice(options, "kernel", KERNEL_NAMES, &kind, error) ||
        !(is_auto(options, "gamma") || options_positive(options, "gamma", &kernel->gamma, error)) ||
        !options_integer(options, "degree", 1, LIMIT_DEGREE, &degree, error)) {
        return false;
    }
    kernel->kind = (KernelKind)kind;
    kernel->degree = (int)degree;
    if (kind == KERNEL_LINEAR && options_has(options, "gamma")) {
        return fail(error, FAILURE_USAGE, "--gamma needs --kernel rbf or --kernel poly");
    }
    return kind == KERNEL_POLYNOMIAL || !options_has(options, "degree") ||
           fail(error, FAILURE_USAGE, "--degree needs --kernel poly");
}

/* A hard margin fails under most values of γ, so choosing γ chooses C too unless that is given. */
static bool chooses_cost(const Options *options) {
    return is_auto(options, "C") || (is_auto(options, "gamma") && !options_has(options, "C"));
}

static bool read_settings(SvmJob *job, const Options *options, GError **error) {
    Training *training = &job->training;
    *training = (Training){&job->sample, &job->classes, INFINITY,
                           .standardize = options_flag(options, "standardize")};
    job->solving = !options_flag(options, "no-solve");
    if (!job->layout && !job->solving) {
        return fail(error, FAILURE_USAGE, "--no-solve only writes a workbook, so it needs -o");
    }
    return (chooses_cost(options) || options_positive(options, "C", &training->cost, error)) &&
           read_kernel(options, &training->kernel, error);
}

static bool read_class_weight(SvmJob *job, const char *text, GError **error) {
    const char *equals = strrchr(text, '=');
    if (!equals) {
        return fail(error, FAILURE_USAGE,
                    "--class-weight takes balanced, or classes with their weights such as "
                    "yes=5,no=1; not \"%s\"",
                    text);
    }
    g_autofree char *name = g_strndup(text, (size_t)(equals - text));
    size_t class = 0;
    if (!classes_find(&job->classes, g_strstrip(name), &class)) {
        g_autofree char *list = g_strjoinv("\", \"", job->classes.names);
        return fail(error, FAILURE_USAGE,
                    "--class-weight: there is no class \"%s\"; the classes are \"%s\"", name, list);
    }
    double *weight = &job->training.weights[class];
    return option_parse_number("class-weight", equals + 1, weight, error) &&
           (*weight > 0 || fail(error, FAILURE_USAGE,
                                "--class-weight: the weight of \"%s\" must be above 0", name));
}

static bool read_class_weights(SvmJob *job, const Options *options, GError **error) {
    const char *text = options_text(options, "class-weight");
    if (!text) {
        return true;
    }
    if (!options_has(options, "C") && !chooses_cost(options)) {
        return fail(error, FAILURE_USAGE, "--class-weight multiplies C, so it needs --C");
    }
    job->training.balanced = g_str_equal(text, "balanced");
    job->training.weights = g_new(double, job->classes.count);
    vector_fill(job->training.weights, 1, job->classes.count);
    g_auto(GStrv) parts = g_strsplit(text, ",", -1);
    g_autoptr(GString) item = g_string_new(NULL);
    for (char **part = parts; !job->training.balanced && *part; part++) {
        g_string_append(item, *part);
        if (part[1] && !strchr(*part, '=')) {
            g_string_append_c(item, ','); /* a comma in the class's name */
            continue;
        }
        if (!read_class_weight(job, item->str, error)) {
            return false;
        }
        g_string_truncate(item, 0);
    }
    job->weights = training_weights(&job->training, job->classes.of_row, job->sample.rows);
    return true;
}

static bool needs_centring(const SvmJob *job) {
    if (!job->layout || !svm_is_linear(job)) {
        return false;
    }
    const RowSizes sizes = training_row_sizes(&job->svm);
    const double cells = job->full_table ? (double)(job->svm.rows * job->svm.rows) : 1;
    const double offset = CLAMP(LARGE_TABLE_OFFSET / cells, 2, LARGE_OFFSET);
    return sizes.squares > offset * sizes.variance;
}

/* Without --label or --positive, nobody has said that the last column holds classes. */
static bool check_last_column(const Table *table, const Options *options, GError **error) {
    return options_has(options, "label") || options_has(options, "positive") ||
           classes_check_guess(table, sample_last_column(table, options), error);
}

static bool read_data(SvmJob *job, const Table *table, const Options *options, Report *report,
                      GError **error) {
    Sample *sample = &job->sample;
    int64_t table_limit = 0;
    if (!options_integer(options, "table-rows", 0, LIMIT_PRODUCT_ROWS, &table_limit, error) ||
        !check_last_column(table, options, error) ||
        !sample_choose(sample, table, options, "label", report, error) ||
        !classes_choose(sample->table, options, sample->outcome, &job->classes, error) ||
        !read_class_weights(job, options, error)) {
        return false;
    }
    const bool standardize = job->training.standardize;
    job->full_table = sample->rows <= (size_t)table_limit;
    job->svm =
        (Svm){sample->rows, sample->features.count, sample->x, .kernel = job->training.kernel};
    job->scaling = scaling_measure(sample->x, sample->rows, sample->features.count,
                                   standardize || needs_centring(job), standardize);
    scaling_apply(&job->scaling, sample->x, sample->rows);
    return (!job->layout || (check_sheet_room(job->svm.rows, job->svm.features, error) &&
                             svm_check_pair_room(job, error))) &&
           blas_check(error);
}

static bool plan_validation(SvmJob *job, const Options *options, GError **error) {
    const bool vary_cost = chooses_cost(options);
    const bool vary_gamma = is_auto(options, "gamma");
    const bool needed = vary_cost || vary_gamma || options_flag(options, "probabilities");
    if (!folds_assign(&job->folds, job->sample.table, options, job->classes.of_row,
                      needed ? USUAL_FOLDS : 0, error)) {
        return false;
    }
    if (job->folds.count) {
        job->validation.grid = training_grid(&job->training, &job->svm, vary_cost, vary_gamma);
    }
    return job->solving || !job->folds.count ||
           fail(error, FAILURE_USAGE,
                "--no-solve can't go with folds, auto or --probabilities, which solve the model");
}

static bool choose_settings(SvmJob *job, Monitor *monitor, GError **error) {
    Training *training = &job->training;
    if (svm_is_tuned(job)) {
        if (!training_validate(training, &job->folds, monitor, &job->validation, error)) {
            return false;
        }
        const SettingsGrid *grid = &job->validation.grid;
        training->cost = grid->costs[grid->best_cost];
        training->kernel.gamma = grid->gammas[grid->best_gamma];
    }
    job->svm.cost = training->cost;
    job->svm.kernel.gamma = training->kernel.gamma;
    if (!svm_is_linear(job) && training->kernel.gamma == 0) {
        job->svm.kernel.gamma = training_default_gamma(&job->svm);
    }
    /* With several classes, each of a row's pairs has a copy of it. */
    const size_t numbers = (svm_has_several(job) ? job->svm.features : 0) + PAIR_ROW_NUMBERS;
    if (!memory_check((job->classes.count - 1) * job->svm.rows * numbers * sizeof(double),
                      "the pairs of classes", error)) {
        return false;
    }
    job->pair_count = pairs_count(job->classes.count);
    job->pairs = g_new(PairSvm, job->pair_count);
    PairOfClasses classes = FIRST_PAIR;
    for (size_t p = 0; p < job->pair_count;
         p++, classes = pairs_next(classes, job->classes.count)) {
        job->pairs[p] = pair_svm_new(&job->svm, job->classes.of_row, job->weights, classes);
    }
    return true;
}

static void fit_sigmoids(SvmJob *job, const double *scores) {
    g_autofree double *own = g_new(double, job->svm.rows);
    job->sigmoids = g_new(Sigmoid, job->pair_count);
    for (size_t p = 0; p < job->pair_count; p++) {
        const PairSvm *pair = &job->pairs[p];
        for (size_t i = 0; i < pair->svm.rows; i++) {
            own[i] = scores[p * job->svm.rows + pair->rows[i]];
        }
        job->sigmoids[p] = platt_fit(own, pair->labels, pair->svm.rows);
    }
}

/* A search of the grid has given the accuracy already, but not the scores. */
static bool validate(SvmJob *job, bool probabilities, Monitor *monitor, GError **error) {
    if (!job->folds.count || (svm_is_tuned(job) && !probabilities)) {
        return true;
    }
    g_auto(SvmValidation) chosen = {.grid = training_grid(&job->training, &job->svm, false, false)};
    SvmValidation *validation = svm_is_tuned(job) ? &chosen : &job->validation;
    if (!training_validate(&job->training, &job->folds, monitor, validation, error)) {
        return false;
    }
    if (probabilities) {
        fit_sigmoids(job, validation->scores);
    }
    return true;
}

static bool finish(SvmJob *job, const JobCall *call, const Options *options, GError **error) {
    if (!validate(job, options_flag(options, "probabilities"), call->monitor, error)) {
        return false;
    }
    if (!job->layout) {
        return true;
    }
    if (!svm_complete_workbook(job, call->monitor, error)) {
        return false;
    }
    learning_record(&SVM_JOB, job->layout, &job->sample, options);
    *call->workbook = layout_finish(job->layout, call->monitor, error);
    return *call->workbook != NULL;
}

static Report *run_svm(const JobCall *call, GError **error) {
    Monitor *monitor = call->monitor;
    g_autoptr(Report) report = report_new();
    g_auto(SvmJob) job = {.layout = call->workbook ? layout_new() : NULL};
    report_set_text(report, "status", "unsolved");
    g_autoptr(Options) options = learning_options(&SVM_JOB, call, report);
    if (!read_settings(&job, options, error) ||
        !read_data(&job, call->table, options, report, error) ||
        !plan_validation(&job, options, error) || !choose_settings(&job, monitor, error) ||
        !(job.layout ? svm_begin_workbook(&job, monitor, error)
                     : svm_solve_pairs(&job, monitor, error))) {
        return NULL;
    }
    if ((!job.solving || !svm_unsolved_pair(&job)) && !finish(&job, call, options, error)) {
        return NULL;
    }
    svm_report(&job, report);
    return g_steal_pointer(&report);
}

const JobSpec SVM_JOB = {
    .name = "svm",
    .operands = {"DATA"},
    .summary = "Separate classes with a support vector machine",
    .details = DATA_DETAILS,
    .examples = "svm samples/heatstroke.csv -o heatstroke.xlsx\n"
                "svm flowers.csv --label species --positive setosa --C 1 --kernel rbf\n"
                "svm flowers.csv --standardize --kernel rbf --C auto --gamma auto -o flowers.xlsx",
    .options = {OPTIONS, LEARNING_OPTIONS, DATA_OPTIONS},
    .output = "write a workbook that shows every step as formulas",
    .run = run_svm,
};
