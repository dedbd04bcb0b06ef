#include "graph/operations.h"

#include "graph/excel_arithmetic.h"

enum { FEW_OPERANDS = 8 };

static double exp_slope(double x G_GNUC_UNUSED, double value) {
    return value;
}

static double log_slope(double x, double value G_GNUC_UNUSED) {
    return 1 / x;
}

/* The root of -0 is -0, and its slope must still be positive. */
static double sqrt_slope(double x G_GNUC_UNUSED, double value) {
    return 1 / (2 * fabs(value));
}

static double sin_slope(double x, double value G_GNUC_UNUSED) {
    return cos(x);
}

static double cos_slope(double x, double value G_GNUC_UNUSED) {
    return -sin(x);
}

static double tan_slope(double x G_GNUC_UNUSED, double value) {
    return 1 + value * value;
}

static double asin_slope(double x, double value G_GNUC_UNUSED) {
    return 1 / sqrt((1 - x) * (1 + x));
}

static double acos_slope(double x, double value) {
    return -asin_slope(x, value);
}

static double atan_slope(double x, double value G_GNUC_UNUSED) {
    return 1 / (1 + x * x);
}

static double sinh_slope(double x, double value G_GNUC_UNUSED) {
    return cosh(x);
}

static double cosh_slope(double x, double value G_GNUC_UNUSED) {
    return sinh(x);
}

static double tanh_slope(double x, double value G_GNUC_UNUSED) {
    return 1 / (cosh(x) * cosh(x));
}

#define ANY -INFINITY, INFINITY

const UnaryFunction UNARY_FUNCTIONS[UNARY_COUNT] = {
    [UNARY_EXP] = {exp, exp_slope, {ANY}, {0, INFINITY}, 1},
    [UNARY_LOG] = {log, log_slope, {0, INFINITY}, {ANY}, 1},
    [UNARY_SQRT] = {sqrt, sqrt_slope, {0, INFINITY}, {0, INFINITY}, 1},
    [UNARY_SIN] = {sin, sin_slope, {ANY}, {-1, 1}, 0},
    [UNARY_COS] = {cos, cos_slope, {ANY}, {-1, 1}, 0},
    [UNARY_TAN] = {tan, tan_slope, {ANY}, {ANY}, 0},
    [UNARY_ASIN] = {asin, asin_slope, {-1, 1}, {-G_PI_2, G_PI_2}, 1},
    [UNARY_ACOS] = {acos, acos_slope, {-1, 1}, {0, G_PI}, -1},
    [UNARY_ATAN] = {atan, atan_slope, {ANY}, {-G_PI_2, G_PI_2}, 1},
    [UNARY_SINH] = {sinh, sinh_slope, {ANY}, {ANY}, 1},
    [UNARY_COSH] = {cosh, cosh_slope, {ANY}, {1, INFINITY}, 0},
    [UNARY_TANH] = {tanh, tanh_slope, {ANY}, {-1, 1}, 1},
};

static double power_value(double base, double exponent, double *slopes) {
    const double power = base == 0 && exponent == 0 ? NAN : real_power(base, exponent);
    if (!slopes) {
        return power;
    }
    /* An odd root's exponent less 1 is no odd root, so its slope is taken from its value. */
    if (base < 0 && exponent != trunc(exponent)) {
        slopes[0] = exponent * power / base;
    } else {
        slopes[0] = exponent == 0 ? 0 : exponent * pow(base, exponent - 1);
    }
    /* A negative base has powers only at single exponents, so there is no slope between them. */
    slopes[1] = base == 0 ? 0 : power * log(base);
    return power;
}

static double table_value(const GraphTable *table, double row, double column) {
    const bool inside =
        row >= 1 && row < table->rows + 1 && column >= 1 && column < table->columns + 1;
    return inside ? table->numbers[((size_t)row - 1) * (size_t)table->columns + (size_t)column - 1]
                  : NAN;
}

double operation_value(const Step *step, double a, double b, double *wanted) {
    double unwanted[2];
    double *slopes = wanted ? wanted : unwanted;
    if (step->kind == STEP_FAILS || isnan(a) || isnan(b)) {
        return step->kind == STEP_FAILS ? (double)!isfinite(a) : NAN;
    }
    switch ((StepKind)step->kind) {
    case STEP_PRODUCT:
        slopes[0] = b;
        slopes[1] = a;
        return a * b;
    case STEP_SQUARE:
        slopes[0] = 2 * a;
        return a * a;
    case STEP_QUOTIENT:
        slopes[0] = 1 / b;
        slopes[1] = -(a / b) / b;
        return a / b;
    case STEP_POWER:
        return power_value(a, b, wanted);
    case STEP_UNARY: {
        const double value = UNARY_FUNCTIONS[step->variant].value(a);
        slopes[0] = wanted ? UNARY_FUNCTIONS[step->variant].slope(a, value) : 0;
        return value;
    }
    case STEP_ABS:
        slopes[0] = a < 0 ? -1 : 1;
        return fabs(a);
    case STEP_COMPARISON:
        return step->variant >> (number_compare(a, b) + 1) & 1;
    case STEP_WHOLE:
        return round_to_whole(a, (Rounding)step->variant);
    case STEP_TABLE:
        return table_value(step->detail, a, b);
    default:
        return NAN;
    }
}

static double sum_value(const Step *step, Operands operands, const double *values) {
    if (step->variant == SUM_DIVIDED) {
        return values[operands.nodes[0]] / step->constant;
    }
    double sum = step->constant;
    double last = 0;
    for (size_t k = 0; k < operands.count; k++) {
        last = operands.slopes[k] * values[operands.nodes[k]];
        sum += last;
    }
    return step->variant == SUM_CANCELLING ? cancelled_to_zero(sum, last) : sum;
}

static void set_single_slope(double *slopes, size_t count, size_t chosen) {
    for (size_t k = 0; slopes && k < count; k++) {
        slopes[k] = k == chosen;
    }
}

/* The slope is 1 by the first operand that attains the extreme, and 0 by the others. */
static double extreme_value(const Step *step, Operands operands, const double *values,
                            double *slopes) {
    const double sign = step->kind == STEP_MAX ? 1 : -1;
    double extreme = step->constant;
    size_t chosen = operands.count;
    for (size_t k = operands.count; k-- > 0 && !isnan(extreme);) {
        const double value = values[operands.nodes[k]];
        if (!(sign * value < sign * extreme)) {
            extreme = value;
            chosen = k;
        }
    }
    set_single_slope(slopes, operands.count, chosen);
    return extreme;
}

size_t choice_case(const ChoiceDetail *choice, size_t count, double key) {
    size_t first = 0;
    for (size_t end = count - 1; first < end;) {
        const size_t middle = first + (end - first) / 2;
        const Threshold threshold = choice->thresholds[middle];
        if (threshold.strict ? key > threshold.at : key >= threshold.at) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return first;
}

static double choice_value(const Step *step, Operands operands, const double *values,
                           double *slopes) {
    const double key = values[operands.nodes[0]];
    const size_t chosen = 1 + choice_case(step->detail, operands.count - 1, key);
    set_single_slope(slopes, operands.count, chosen);
    return isnan(key) ? NAN : values[operands.nodes[chosen]];
}

static double call_value(const GraphCall *call, Operands operands, const double *values,
                         double *slopes) {
    double few[FEW_OPERANDS];
    g_autofree double *many = operands.count > FEW_OPERANDS ? g_new(double, operands.count) : NULL;
    double *given = many ? many : few;
    for (size_t k = 0; k < operands.count; k++) {
        given[k] = values[operands.nodes[k]];
    }
    return call->evaluate(call, given, slopes);
}

static double fixed_value(const Step *step, Operands operands, const double *values,
                          double *slopes) {
    double found[2] = {0, 0};
    const double second = operands.count > 1 ? values[operands.nodes[1]] : 0;
    const double value =
        operation_value(step, values[operands.nodes[0]], second, slopes ? found : NULL);
    for (size_t k = 0; slopes && k < MIN(operands.count, 2); k++) {
        slopes[k] = found[k];
    }
    return value;
}

void graph_calculate(Graph *graph, GraphNode node, bool with_slopes) {
    const Step *step = &graph->steps[node];
    const Operands operands = graph_operands(graph, node);
    double *slopes = with_slopes ? graph->slopes + step->first : NULL;
    double value = NAN;
    switch ((StepKind)step->kind) {
    case STEP_VARIABLE:
    case STEP_FEEDBACK:
        return;
    case STEP_SUM:
        value = sum_value(step, operands, graph->values);
        break;
    case STEP_MAX:
    case STEP_MIN:
        value = extreme_value(step, operands, graph->values, slopes);
        break;
    case STEP_CHOICE:
        value = choice_value(step, operands, graph->values, slopes);
        break;
    case STEP_CALL:
        value = call_value(step->detail, operands, graph->values, slopes);
        break;
    case STEP_CASE:
    case STEP_SMOOTH:
    case STEP_JUMP:
        break;
    default:
        value = fixed_value(step, operands, graph->values, slopes);
    }
    graph->values[node] = isfinite(value) ? value : NAN;
}

bool graph_is_rising(const Graph *graph, GraphNode node) {
    const Step *step = &graph->steps[node];
    if (step->kind == STEP_UNARY) {
        return UNARY_FUNCTIONS[step->variant].direction > 0;
    }
    const GraphNode exponent = step->kind == STEP_POWER ? graph_operands(graph, node).nodes[1] : 0;
    return exponent && graph_is_constant(graph, exponent) && graph->values[exponent] > 0 &&
           fmod(graph->values[exponent], 2) != 0;
}
