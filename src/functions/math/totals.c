/* Sums, counts, averages and extremes of all the arguments. */
#include "functions/arithmetic.h"
#include "functions/index/exact_sum.h"
#include "functions/math/running.h"
#include "functions/math/tally.h"
#include "functions/registry.h"

#include <float.h>

static Aggregate call_aggregate(const Call *call) {
    return aggregate_of(call->host, call->arguments, call->count, call_reading(call));
}

static Value unless_error(const Aggregate *aggregate, double number) {
    return aggregate->error ? value_error(aggregate->error) : value_number(number);
}

/* Excel gives 0 where the last addition cancels all but rounding noise. */
static double settled_sum(const Aggregate *aggregate) {
    return cancelled_to_zero(aggregate->sum, aggregate->last);
}

static double sum_of_array(const Array *array, double in_order) {
    const size_t size = array_stored_size(array);
    const double repeats = array->rows - array->stored_rows;
    ArraySum sum = {0};
    for (size_t i = 0; i < size; i++) {
        if (array->cells[i].kind == VALUE_NUMBER) {
            const bool in_last_row = i >= size - (size_t)array->columns;
            array_sum_add(&sum, array->cells[i].number * (in_last_row ? 1 + repeats : 1));
        }
    }
    return array_sum_result(&sum, in_order);
}

/* A long array's numbers are added exactly, so that queries may take them in any order. */
static Aggregate call_sum(const Call *call) {
    Aggregate aggregate = call_aggregate(call);
    if (aggregate.count > MOST_ADDED_IN_ORDER && call->count == 1 &&
        call->arguments[0].kind == VALUE_ARRAY && call_reading(call) == READ_NUMBERS) {
        aggregate.sum = sum_of_array(call->arguments[0].array, aggregate.sum);
    }
    return aggregate;
}

static Value sum(const Call *call) {
    const Aggregate aggregate = call_sum(call);
    return unless_error(&aggregate, settled_sum(&aggregate));
}

static Value average(const Call *call) {
    const Aggregate aggregate = call_sum(call);
    if (aggregate.count == 0 && !aggregate.error) {
        return value_error(ERROR_DIV0);
    }
    return unless_error(&aggregate, settled_sum(&aggregate) / (double)aggregate.count);
}

static Value least(const Call *call) {
    Aggregate aggregate = call_aggregate(call);
    return unless_error(&aggregate, aggregate.count > 0 ? aggregate.least : 0);
}

static Value greatest(const Call *call) {
    Aggregate aggregate = call_aggregate(call);
    return unless_error(&aggregate, aggregate.count > 0 ? aggregate.greatest : 0);
}

static Value count_numbers(const Call *call) {
    return value_number((double)call_aggregate(call).count);
}

static Value count_filled(const Call *call) {
    Aggregate aggregate = call_aggregate(call);
    return value_number((double)(aggregate.count + aggregate.others));
}

static Value percent_of(const Call *call) {
    Aggregate part = aggregate_of(call->host, call->arguments, 1, READ_NUMBERS);
    Aggregate whole = aggregate_of(call->host, call->arguments + 1, 1, READ_NUMBERS);
    if (part.error || whole.error) {
        return value_error(part.error ? part.error : whole.error);
    }
    return whole.sum == 0 ? value_error(ERROR_DIV0) : value_number(part.sum / whole.sum);
}

static Value with_term(const Call *call, const Numbers *numbers, Term term, Value result) {
    return numbers_result(call->host, numbers, (Term){result.number, term.node});
}

static Term total_of(const Call *call, const Numbers *numbers) {
    return term_sum(call->host->graph, numbers->count, numbers->terms, NULL);
}

static TallyKind summary_of(const Call *call) {
    Value (*const bodies[])(const Call *) = {
        [SUMMARY_COUNT] = count_numbers, [SUMMARY_SUM] = sum,      [SUMMARY_AVERAGE] = average,
        [SUMMARY_MIN] = least,           [SUMMARY_MAX] = greatest, [SUMMARY_FILLED] = count_filled};
    size_t summary = 0;
    while (bodies[summary] != call->function->body) {
        summary++;
    }
    return (TallyKind)summary;
}

static Value rule_tally(const Call *call, Value result) {
    const TallyKind summary = summary_of(call);
    return tally_result(call, summary, tally_of_arguments(call, summary), result);
}

static Value percent_of_rule(const Call *call, Value result) {
    Numbers part = numbers_gather(call->host, call->arguments, 1, READ_NUMBERS);
    Numbers whole = numbers_gather(call->host, call->arguments + 1, 1, READ_NUMBERS);
    Term dividend = term_of(numbers_result(call->host, &part, total_of(call, &part)));
    Term share = term_divide(call->host->graph, dividend, total_of(call, &whole));
    return with_term(call, &whole, share, result);
}

/* The parts of a Running. */
enum { PRODUCT, UNDERFLOWS };

static void start_product(double *parts, const double *numbers) {
    parts[PRODUCT] = numbers[0];
}

/* A piece may have underflowed only because it lacked the large factors before it. NaN then has the
 * numbers multiplied in order. */
static void join_products(Running *first, const Running *next, double parameter G_GNUC_UNUSED) {
    double *a = first->parts;
    const double *b = next->parts;
    const double joined = b[UNDERFLOWS] > 0 && fabs(a[PRODUCT]) > 1 ? NAN : a[PRODUCT] * b[PRODUCT];
    a[UNDERFLOWS] += b[UNDERFLOWS] + (fabs(joined) < DBL_MIN && a[PRODUCT] != 0 && b[PRODUCT] != 0);
    a[PRODUCT] = joined;
}

static Value product(const Call *call) {
    static const RunningRule RULE = {RUNNING_KIND, start_product, join_products, NULL};
    Value *given = ARENA_NEW(call_arena(call), Value, call->count);
    for (int32_t i = 0; i < call->count; i++) {
        given[i] = call_has(call, i) ? call->arguments[i] : value_blank();
    }
    Running running;
    const RunningRequest request = {&RULE, given, call->count, .reading = call_reading(call)};
    if (running_of(call->host, request, &running)) {
        return running_result(&running, running.parts[PRODUCT]);
    }
    Numbers numbers = numbers_gather(call->host, given, call->count, call_reading(call));
    Term result = numbers.count > 0 ? numbers.terms[0] : term_constant(0);
    for (size_t i = 1; i < numbers.count; i++) {
        result = call->host->graph ? term_multiply(call->host->graph, result, numbers.terms[i])
                                   : term_constant(result.value * numbers.terms[i].value);
    }
    return numbers_result(call->host, &numbers, result);
}

static Value sum_of_squares(const Call *call) {
    Aggregate aggregate = call_aggregate(call);
    return unless_error(&aggregate, aggregate.squares);
}

static Value squares_rule(const Call *call, Value result) {
    Numbers numbers = call_numbers(call);
    for (size_t i = 0; i < numbers.count; i++) {
        numbers.terms[i] = term_square(call->host->graph, numbers.terms[i]);
    }
    return with_term(call, &numbers, total_of(call, &numbers), result);
}

#define TALLIED .rule = rule_tally, .flags = FUNCTION_RULE_TAKES_ERRORS

static const Function functions[] = {
    {"SUM", "r(r)", "number, ...", "Adds the numbers.", .body = sum, TALLIED},
    {"PRODUCT", "r(r)", "number, ...", "Multiplies the numbers.", .body = product,
     .rule = rule_recorded},
    {"SUMSQ", "r(r)", "number, ...", "Adds the squares of the numbers.", .body = sum_of_squares,
     .rule = squares_rule},
    {"PERCENTOF", "aa", "part, whole", "Divides the sum of a part by the sum of the whole.",
     .body = percent_of, .rule = percent_of_rule, .flags = FUNCTION_NEW},
    {"AVERAGE", "r(r)", "number, ...", "Gives the arithmetic mean.", .body = average, TALLIED},
    {"AVERAGEA", "r(r)", "value, ...", "Gives the mean, counting text as 0 and TRUE as 1.",
     .body = average, TALLIED, .variant = READ_ALL_CELLS | READ_ARRAY_TEXT},
    {"MIN", "r(r)", "number, ...", "Gives the smallest number.", .body = least, TALLIED},
    {"MINA", "r(r)", "value, ...", "Gives the smallest value, counting text as 0 and TRUE as 1.",
     .body = least, TALLIED, .variant = READ_ALL_CELLS},
    {"MAX", "r(r)", "number, ...", "Gives the largest number.", .body = greatest, TALLIED},
    {"MAXA", "r(r)", "value, ...", "Gives the largest value, counting text as 0 and TRUE as 1.",
     .body = greatest, TALLIED, .variant = READ_ALL_CELLS},
    {"COUNT", "r(r)", "value, ...", "Counts the numbers.", .body = count_numbers, TALLIED},
    {"COUNTA", "r(r)", "value, ...", "Counts the values that aren't blank.", .body = count_filled,
     TALLIED},
};

DEFINE_FAMILY(totals, "Totals", functions);
