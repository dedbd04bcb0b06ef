#include "functions/stats/running_line.h"

#include "functions/math/running.h"
#include "optim/linalg/extended.h"

/* The sums have about 30 digits, and a difference of them must be at least this share. */
static const double LEAST_SHARE = 1e-12;
static const double NOISE = 1e-29;          /* of a sum: what is left of an exact zero */
static const double LEAST_SQUARES = 1e-100; /* beyond this and its inverse, products lose digits */

/* Each is two parts of a Running. */
typedef enum LineSum { SUM_X, SUM_Y, SUM_XX, SUM_XY, SUM_YY, LINE_SUMS } LineSum;

G_STATIC_ASSERT(2 * LINE_SUMS <= RUNNING_PARTS);

static Extended sum_of(const double *parts, size_t sum) {
    return (Extended){parts[2 * sum], parts[2 * sum + 1]};
}

static void add_to(double *parts, size_t sum, Extended added) {
    const Extended total = extended_add(sum_of(parts, sum), added);
    parts[2 * sum] = total.high;
    parts[2 * sum + 1] = total.low;
}

static void start_point(double *parts, double y, double x) {
    add_to(parts, SUM_X, extended(x));
    add_to(parts, SUM_Y, extended(y));
    add_to(parts, SUM_XX, extended_product(x, x));
    add_to(parts, SUM_XY, extended_product(x, y));
    add_to(parts, SUM_YY, extended_product(y, y));
}

static void start_pair(double *parts, const double *numbers) {
    start_point(parts, numbers[0], numbers[1]);
}

static void start_logged_pair(double *parts, const double *numbers) {
    start_point(parts, log(numbers[0]), numbers[1]);
}

static void start_counted(double *parts, const double *numbers) {
    start_point(parts, numbers[0], 1);
}

static void start_logged_counted(double *parts, const double *numbers) {
    start_point(parts, log(numbers[0]), 1);
}

static void join_pairs(Running *first, const Running *next, double parameter G_GNUC_UNUSED) {
    for (size_t sum = 0; sum < LINE_SUMS; sum++) {
        add_to(first->parts, sum, sum_of(next->parts, sum));
    }
}

/* The next xs go on from the first ones' count. */
static void join_counted(Running *first, const Running *next, double parameter) {
    const Extended shift = extended(first->count);
    const Extended shifts = extended_product(first->count, next->count);
    const Extended xs = sum_of(next->parts, SUM_X);
    add_to(first->parts, SUM_X, shifts);
    add_to(first->parts, SUM_XX,
           extended_multiply(shift, extended_add(extended_add(xs, xs), shifts)));
    add_to(first->parts, SUM_XY, extended_multiply(shift, sum_of(next->parts, SUM_Y)));
    join_pairs(first, next, parameter);
}

static bool is_moderate(double squares) {
    return squares > LEAST_SQUARES && squares < 1 / LEAST_SQUARES;
}

static bool read_sums(Host *host, LineRequest request, Running *sums) {
    static const RunningRule RULES[2][2] = {
        {{RUNNING_KIND, start_counted, join_counted, NULL},
         {RUNNING_KIND, start_logged_counted, join_counted, NULL}},
        {{RUNNING_KIND, start_pair, join_pairs, NULL},
         {RUNNING_KIND, start_logged_pair, join_pairs, NULL}}};
    const bool has_xs = request.count == 2;
    const RunningRequest running = {&RULES[has_xs][request.exponential], request.arguments,
                                    .count = request.count};
    return (has_xs ? running_of_pairs : running_of)(host, running, sums) && !sums->error &&
           sums->count == (double)area_size(request.arguments->reference->areas[0]) &&
           is_moderate(sum_of(sums->parts, SUM_XX).high) &&
           is_moderate(sum_of(sums->parts, SUM_YY).high);
}

static double unless_noise(Extended number, double scale) {
    return fabs(number.high) < NOISE * scale ? 0 : number.high;
}

bool running_line(Host *host, LineRequest request, LinearFit *fit) {
    Running sums;
    if (!read_sums(host, request, &sums)) {
        return false;
    }
    /* Without an intercept, the deviations are from 0. */
    const Extended x = request.intercept ? sum_of(sums.parts, SUM_X) : extended(0);
    const Extended y = request.intercept ? sum_of(sums.parts, SUM_Y) : extended(0);
    const Extended x_squares = sum_of(sums.parts, SUM_XX);
    const Extended y_squares = sum_of(sums.parts, SUM_YY);
    const Extended mean_x = extended_divide(x, extended(sums.count));
    const Extended mean_y = extended_divide(y, extended(sums.count));
    const Extended xx = extended_less_product(x_squares, x, mean_x);
    const Extended xy = extended_less_product(sum_of(sums.parts, SUM_XY), x, mean_y);
    const Extended yy = extended_less_product(y_squares, y, mean_y);
    const Extended slope = extended_divide(xy, xx);
    const double left = extended_less_product(yy, slope, xy).high;
    /* What the slope's rounding errors are in proportion to. */
    const double scale =
        (sqrt(x_squares.high * y_squares.high) + fabs(slope.high) * x_squares.high) / xx.high;
    const double cancelled = y_squares.high + slope.high * slope.high * x_squares.high;
    if (xx.high < LEAST_SHARE * x_squares.high ||
        (request.statistics && left < LEAST_SHARE * cancelled)) {
        return false;
    }
    const size_t terms = 1 + (size_t)request.intercept;
    const double variance = MAX(left, 0) / (sums.count - (double)terms);
    *fit = (LinearFit){terms,
                       terms,
                       g_new(double, terms),
                       g_new(double, terms),
                       .residual_squares = left,
                       .total_squares = yy.high};
    if (request.intercept) {
        fit->coefficients[0] = unless_noise(extended_less_product(mean_y, slope, mean_x),
                                            fabs(mean_y.high) + scale * fabs(mean_x.high));
        fit->standard_errors[0] = sqrt(variance * x_squares.high / xx.high / sums.count);
    }
    fit->coefficients[terms - 1] = unless_noise(slope, scale);
    fit->standard_errors[terms - 1] = sqrt(variance / xx.high);
    return true;
}
