/* Least squares with several features: LINEST, LOGEST, TREND and GROWTH. */
#include "base/system/memory.h"
#include "functions/index/range_cache.h"
#include "functions/math/matrix.h"
#include "functions/registry.h"
#include "functions/rules.h"
#include "functions/slice.h"
#include "functions/stats/running_line.h"
#include "functions/stepped.h"

#include <math.h>
#include <string.h>

/* In the variant. */
enum { EXPONENTIAL = STEPPED_FORM };
enum { STATISTICS_ROWS = 5 };

/* How the observations lie in the arguments. */
typedef enum Layout { ONE_FEATURE, IN_ROWS, IN_COLUMNS } Layout;

typedef struct LinearModel {
    Host *host;
    Layout layout;
    size_t rows, columns; /* of the known ys as they were given */
    TermMatrix y;         /* one column */
    TermMatrix x;         /* a row for each observation */
    bool intercept, exponential;
    LinearFit fit;
    /* A column with the intercept, if there is one, and then the weight of each feature. */
    TermMatrix coefficients;
    /* Only if the data depends on a Solver variable: the inverse of X'X, and y less the fit. */
    TermMatrix covariance, residuals;
    GraphNode cause; /* set if a Solver variable decides which features are collinear */
    ErrorCode error;
} LinearModel;

static TermMatrix as_column(TermMatrix matrix) {
    matrix.rows *= matrix.columns;
    matrix.columns = 1;
    return matrix;
}

static TermMatrix observations_of(const LinearModel *model, TermMatrix given) {
    if (model->layout == IN_COLUMNS) {
        return matrix_transpose(model->host, &given);
    }
    return model->layout == ONE_FEATURE ? as_column(given) : given;
}

/* 1, 2, 3, ... in the shape of the ys. */
static TermMatrix counting_xs(const LinearModel *model) {
    TermMatrix x = matrix_new(model->host, model->rows, model->columns);
    for (size_t i = 0; i < x.rows * x.columns; i++) {
        x.values[i] = (double)i + 1;
    }
    return x;
}

static ErrorCode read_data(LinearModel *model, const Call *call) {
    TermMatrix y = matrix_of(call->host, call->arguments[0]);
    const Shape ys = shape_of(call->arguments[0]);
    const Shape xs = call_has(call, 1) ? shape_of(call->arguments[1]) : ys;
    model->rows = y.rows;
    model->columns = y.columns;
    TermMatrix x =
        call_has(call, 1) ? matrix_of(call->host, call->arguments[1]) : counting_xs(model);
    for (int32_t i = 0; i < MIN(call->count, 2); i++) {
        if (call->arguments[i].kind == VALUE_ERROR) {
            return call->arguments[i].error;
        }
    }
    /* Shapes that don't fit are reported before what is wrong with the items. */
    if (xs.rows != ys.rows || xs.columns != ys.columns) {
        model->layout = ys.columns == 1 && xs.rows == ys.rows ? IN_ROWS : IN_COLUMNS;
        if (model->layout == IN_COLUMNS && (ys.rows != 1 || xs.columns != ys.columns)) {
            return ERROR_REF;
        }
    }
    if (y.error || x.error) {
        return y.error ? y.error : x.error;
    }
    model->x = observations_of(model, x);
    if (model->x.error) {
        return model->x.error;
    }
    model->y = as_column(y);
    Graph *graph = call->host->graph;
    /* Which columns the fit drops follows from their values. */
    for (size_t i = 0; graph && i < model->x.rows; i++) {
        for (size_t k = 0; k < model->x.columns; k++) {
            matrix_put(call->host, &model->x, i, k,
                       term_tested(graph, matrix_term(&model->x, i, k)));
        }
    }
    for (size_t i = 0; model->exponential && i < model->y.rows; i++) {
        Term logarithm = term_log(graph, term_tested(graph, matrix_term(&model->y, i, 0)));
        matrix_put(call->host, &model->y, i, 0, logarithm);
        /* A lone point leaves the fit constant, yet must be positive. */
        model->cause = model->y.rows == 1 && logarithm.node ? logarithm.node : model->cause;
    }
    return 0;
}

/* The features after a column of ones for the intercept, with zeros for a collinear one. */
static TermMatrix design_of(const LinearModel *model, const TermMatrix *x) {
    TermMatrix design = matrix_new(model->host, x->rows, model->coefficients.rows);
    for (size_t row = 0; row < design.rows; row++) {
        for (size_t term = 0; term < design.columns; term++) {
            if (!model->fit.collinear || !model->fit.collinear[term]) {
                matrix_put(model->host, &design, row, term,
                           term < model->intercept ? term_constant(1)
                                                   : matrix_term(x, row, term - model->intercept));
            }
        }
    }
    return design;
}

/* The normal equations give the graph nodes. The values stay those of the more exact fit. */
static ErrorCode record_fit(LinearModel *model) {
    Host *host = model->host;
    TermMatrix design = design_of(model, &model->x);
    TermMatrix turned = matrix_transpose(host, &design);
    TermMatrix normal = matrix_multiply(host, &turned, &design);
    for (size_t term = 0; term < normal.rows; term++) {
        normal.values[term * (normal.rows + 1)] += model->fit.collinear[term];
    }
    model->covariance = matrix_invert(host, &normal);
    TermMatrix moments = matrix_multiply(host, &turned, &model->y);
    model->coefficients.nodes = matrix_multiply(host, &model->covariance, &moments).nodes;
    model->residuals = matrix_multiply(host, &design, &model->coefficients);
    for (size_t i = 0; i < model->residuals.rows; i++) {
        Term residual = term_subtract(host->graph, matrix_term(&model->y, i, 0),
                                      matrix_term(&model->residuals, i, 0));
        matrix_put(host, &model->residuals, i, 0, residual);
    }
    if (!model->cause && model->fit.rank < model->fit.terms) {
        model->cause = matrix_cause(host, &model->x);
    }
    return model->covariance.error ? model->covariance.error : model->residuals.error;
}

static LinearModel model_start(const Call *call, int32_t intercept_argument) {
    return (LinearModel){.host = call->host,
                         .intercept = call_boolean(call, intercept_argument, true),
                         .exponential = call_is(call, EXPONENTIAL)};
}

/* The caller clears the model's fit. */
static LinearModel fitted_model(const Call *call, LinearModel model) {
    model.error = read_data(&model, call);
    Regression regression = {model.x.rows, model.x.columns, model.x.values, model.y.values,
                             .intercept = model.intercept};
    g_autoptr(GError) error = NULL;
    if (!model.error && !linear_fit(&regression, &model.fit, &error)) {
        model.error = ERROR_NUM;
        if (g_error_matches(error, failure_domain(), FAILURE_MEMORY)) {
            memory_run_short("the regression");
        }
    }
    model.coefficients = (TermMatrix){model.fit.terms, 1, .values = model.fit.coefficients};
    if (!model.error && (model.x.nodes || model.y.nodes)) {
        model.error = record_fit(&model);
    }
    return model;
}

/* As fitted_model, but the xs and ys are left without values. False if running_line refuses. */
static bool fit_long_ranges(const Call *call, LinearModel *model, bool statistics) {
    const LineRequest request = {call->arguments, call_has(call, 1) ? 2 : 1, model->intercept,
                                 model->exponential, statistics};
    if (!running_line(call->host, request, &model->fit)) {
        return false;
    }
    const size_t rows = area_size(call->arguments[0].reference->areas[0]);
    model->x = model->y = (TermMatrix){rows, 1, .values = NULL};
    model->coefficients = (TermMatrix){model->fit.terms, 1, .values = model->fit.coefficients};
    return true;
}

/* Undoes the logarithm of an exponential model. */
static Term unlogged(const LinearModel *model, Term term) {
    return model->exponential ? term_exp(model->host->graph, term) : term;
}

/* The squares of a column about its mean, or about 0. */
static GraphNode record_squares(Host *host, const TermMatrix *column, bool centered) {
    if (!column->nodes) {
        return 0;
    }
    Term *terms = ARENA_NEW(host->arena, Term, column->rows);
    for (size_t i = 0; i < column->rows; i++) {
        terms[i] = matrix_term(column, i, 0);
    }
    Term mean = term_scale(host->graph, term_sum(host->graph, column->rows, terms, NULL),
                           centered / (double)column->rows);
    for (size_t i = 0; i < column->rows; i++) {
        terms[i] = term_square(host->graph, term_subtract(host->graph, terms[i], mean));
    }
    return term_sum(host->graph, column->rows, terms, NULL).node;
}

static void put_term(Array *table, int32_t row, int32_t column, Term term) {
    array_put(table, row, column, term_value(term));
}

/* The table lists the terms last first. */
static int32_t column_of_term(const LinearModel *model, size_t term) {
    return (int32_t)(model->fit.terms - 1 - term);
}

static void put_standard_errors(const LinearModel *model, Array *table, Term variance) {
    Graph *graph = model->host->graph;
    for (size_t term = 0; term < model->fit.terms; term++) {
        Term error = term_constant(0);
        if (!isnan(model->fit.standard_errors[term])) {
            if (variance.node) {
                Term factor = matrix_term(&model->covariance, term, term);
                error = term_sqrt(graph, term_multiply(graph, variance, factor));
            }
            error.value = variance.value > 0 ? model->fit.standard_errors[term] : 0;
        }
        put_term(table, 1, column_of_term(model, term), error);
    }
}

static void put_statistics(const LinearModel *model, Array *table) {
    Graph *graph = model->host->graph;
    const LinearFit *fit = &model->fit;
    /* With every feature dropped, Excel reports an exact fit without degrees of freedom. */
    const bool featureless = fit->rank == (size_t)model->intercept;
    double freedom = featureless ? 0 : (double)(model->y.rows - fit->rank);
    Term left = {fit->residual_squares, record_squares(model->host, &model->residuals, false)};
    Term total = {fit->total_squares, record_squares(model->host, &model->y, model->intercept)};
    left = freedom > 0 ? left : term_constant(0);
    Term explained = term_subtract(graph, total, left);
    Term variance = term_scale(graph, left, 1 / MAX(freedom, 1));
    Term mean_explained = term_scale(graph, explained, 1 / (double)(fit->rank - model->intercept));
    put_standard_errors(model, table, variance);
    put_term(table, 2, 0,
             total.value > 0 ? term_divide(graph, explained, total)
                             : (Term){1, graph_opaque(graph, 0, total.node)});
    put_term(table, 2, 1, term_sqrt(graph, variance));
    put_term(table, 3, 0, term_divide(graph, mean_explained, variance));
    put_term(table, 3, 1, term_constant(freedom));
    put_term(table, 4, 0, explained);
    put_term(table, 4, 1, left);
}

static Value estimates_of(const LinearModel *model, bool statistics) {
    int32_t width = (int32_t)model->x.columns + 1;
    Array *table = array_new(model->host->arena, statistics ? STATISTICS_ROWS : 1, width);
    if (!table) {
        return value_error(ERROR_NUM);
    }
    for (int32_t i = 0; i < table->rows * width; i++) {
        table->cells[i] = value_error(ERROR_NA);
    }
    put_term(table, 0, width - 1, unlogged(model, term_constant(0)));
    for (size_t term = 0; term < model->fit.terms; term++) {
        put_term(table, 0, column_of_term(model, term),
                 unlogged(model, matrix_term(&model->coefficients, term, 0)));
    }
    if (statistics) {
        put_statistics(model, table);
    }
    return value_array(table);
}

static Value estimates(const Call *call) {
    const bool statistics = call_boolean(call, 3, false);
    LinearModel model = model_start(call, 2);
    if (!fit_long_ranges(call, &model, statistics)) {
        model = fitted_model(call, model);
    }
    Value result = model.error ? value_error(model.error) : estimates_of(&model, statistics);
    linear_fit_clear(&model.fit);
    return value_opaque(call->host, result, model.cause);
}

static TermMatrix predictions_of(const LinearModel *model, const Call *call) {
    TermMatrix given = {model->rows, model->columns, .values = NULL};
    TermMatrix x = model->x;
    if (call_has(call, 2)) {
        given = matrix_of(call->host, call->arguments[2]);
        x = observations_of(model, given);
    }
    if (x.error || x.columns != model->x.columns) {
        return (TermMatrix){.error = x.error ? x.error : ERROR_REF};
    }
    TermMatrix design = design_of(model, &x);
    TermMatrix fitted = matrix_multiply(call->host, &design, &model->coefficients);
    for (size_t i = 0; i < fitted.rows; i++) {
        matrix_put(call->host, &fitted, i, 0, unlogged(model, matrix_term(&fitted, i, 0)));
    }
    if (model->layout != IN_ROWS && !fitted.error) {
        fitted.rows = model->layout == IN_COLUMNS ? 1 : given.rows;
        fitted.columns = given.columns;
    }
    return fitted;
}

/* Enough of a model to apply it to new xs. */
typedef struct FittedEquation {
    Layout layout;
    size_t features;
    double coefficients[];
} FittedEquation;

static FittedEquation *equation_of(const LinearModel *model) {
    size_t size = model->coefficients.rows * sizeof(double);
    FittedEquation *equation = g_malloc(sizeof(FittedEquation) + size);
    *equation = (FittedEquation){model->layout, model->x.columns};
    memcpy(equation->coefficients, model->coefficients.values, size);
    return equation;
}

/* The same knowns are fitted once for all the cells that apply them to new xs. */
static LinearModel kept_model(const Call *call) {
    LinearModel model = model_start(call, 3);
    if (call_has(call, 2) && fit_long_ranges(call, &model, false)) {
        return model;
    }
    CacheEntry *cached =
        call_has(call, 2)
            ? range_cache_find(call->host, CACHE_REGRESSION,
                               2U * model.exponential + model.intercept, call->arguments, 2)
            : NULL;
    FittedEquation *equation = cached ? cached->data : NULL;
    if (equation) {
        model.layout = equation->layout;
        model.x.columns = equation->features;
        model.coefficients =
            (TermMatrix){equation->features + model.intercept, 1, .values = equation->coefficients};
        return model;
    }
    model = fitted_model(call, model);
    if (cached && !model.error) {
        cached->data = equation_of(&model);
    }
    return model;
}

static Value predictions(const Call *call) {
    LinearModel model = kept_model(call);
    TermMatrix fitted =
        model.error ? (TermMatrix){.error = model.error} : predictions_of(&model, call);
    linear_fit_clear(&model.fit);
    return value_opaque(call->host, matrix_value(call->host, &fitted), model.cause);
}

static const Function functions[] = {
    {"LINEST", "a|abb", "ys, [xs], [intercept], [statistics]",
     "Fits a linear model by least squares, and gives the coefficients last first.",
     .body = estimates, .rule = rule_stepped_recorded, .variant = STEPS_FROM(2)},
    {"LOGEST", "a|abb", "ys, [xs], [intercept], [statistics]",
     "Fits an exponential model, and gives the factors last first.", .body = estimates,
     .rule = rule_stepped_recorded, .variant = STEPS_FROM(2) | EXPONENTIAL},
    {"TREND", "a|aab", "ys, [xs], [new_xs], [intercept]", "Gives the values of LINEST's model.",
     .body = predictions, .rule = rule_stepped_recorded, .variant = STEPS_FROM(3)},
    {"GROWTH", "a|aab", "ys, [xs], [new_xs], [intercept]", "Gives the values of LOGEST's model.",
     .body = predictions, .rule = rule_stepped_recorded, .variant = STEPS_FROM(3) | EXPONENTIAL},
};

DEFINE_FAMILY(regression, "Statistics", functions);
