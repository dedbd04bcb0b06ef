/* Present values and rates of return of a series of payments. */
#include "base/system/memory.h"
#include "functions/date/day_count.h"
#include "functions/finance/interest.h"
#include "functions/grid.h"
#include "functions/math/running.h"
#include "functions/registry.h"
#include "functions/stepped.h"
#include "optim/root.h"

#include <math.h>

/* Rates are sought from 1e-15 above -1 up to 1e300, on the logarithm of the growth. */
static const double LEAST_FORCE = -34.5, GREATEST_FORCE = 690;
static const double BALANCE_TOLERANCE = 1e-9;

typedef struct Flows {
    Numbers amounts;
    double *times; /* in periods */
} Flows;

static Flows periodic_flows(const Call *call, int32_t first, int32_t count, double first_time) {
    Flows flows = {numbers_gather(call->host, call->arguments + first, count, READ_NUMBERS), NULL};
    flows.times = ARENA_NEW(call_arena(call), double, flows.amounts.count);
    for (size_t i = 0; i < flows.amounts.count; i++) {
        flows.times[i] = first_time + (double)i;
    }
    return flows;
}

static ErrorCode check_item(Value item, bool takes_blanks) {
    if (item.kind == VALUE_ERROR) {
        return item.error;
    }
    if (item.kind == VALUE_NUMBER || (takes_blanks && value_is_empty(item))) {
        return 0;
    }
    return takes_blanks ? ERROR_VALUE : ERROR_NUM;
}

/* From the amounts in argument `index` and the dates in the next. XIRR takes a blank as 0. */
static Flows dated_flows(const Call *call, int32_t index, bool takes_blanks) {
    const Grid amounts = grid_of(call->host, call->arguments[index]);
    const Grid dates = grid_of(call->host, call->arguments[index + 1]);
    if (grid_size(&amounts) != grid_size(&dates) || MIN(amounts.rows, amounts.columns) > 1 ||
        MIN(dates.rows, dates.columns) > 1 ||
        !memory_need_scratch(2 * (size_t)grid_size(&amounts) * sizeof(Term))) {
        return (Flows){.amounts.error = ERROR_NUM};
    }
    Flows flows = {.amounts.terms = ARENA_NEW(call_arena(call), Term, grid_size(&amounts)),
                   .times = ARENA_NEW(call_arena(call), double, grid_size(&amounts))};
    double start = 0;
    for (int64_t i = 0; i < grid_size(&amounts) && !flows.amounts.error; i++) {
        const Value amount = grid_item(&amounts, i);
        const Value date = grid_item(&dates, i);
        const Term term = amount.kind == VALUE_NUMBER ? term_of(amount) : term_constant(0);
        const double day = date.kind == VALUE_NUMBER ? floor(date.number) : start;
        start = i == 0 ? day : start;
        const ErrorCode fault = check_item(amount, takes_blanks);
        flows.amounts.error = fault ? fault : check_item(date, takes_blanks);
        if (!flows.amounts.error && (day < start || !date_in_range(day, call->host->conventions))) {
            flows.amounts.error = ERROR_NUM;
        }
        flows.amounts.terms[flows.amounts.count] = term;
        flows.times[flows.amounts.count] = (day - start) / DAYS_PER_COMMON_YEAR;
        flows.amounts.count += !value_is_empty(amount);
    }
    return flows;
}

static double discounted(double amount, double rate, double time) {
    return amount == 0 ? 0 : amount / pow(1 + rate, time);
}

static Balance flows_balance(double rate, const void *data) {
    const Flows *flows = data;
    Balance balance = {0};
    for (size_t i = 0; i < flows->amounts.count; i++) {
        const double worth = discounted(flows->amounts.terms[i].value, rate, flows->times[i]);
        balance.value += worth;
        balance.slope -= flows->times[i] * worth / (1 + rate);
    }
    return balance;
}

/* Linear in the amounts while the rate is a constant. */
static Term flows_worth(const Call *call, const Flows *flows, Term rate) {
    const size_t count = flows->amounts.count;
    const Balance balance = flows_balance(rate.value, flows);
    Graph *graph = call->host->graph;
    if (!graph) {
        return term_constant(balance.value);
    }
    double *weights = ARENA_NEW(call_arena(call), double, count);
    for (size_t i = 0; i < count; i++) {
        weights[i] = pow(1 + rate.value, -flows->times[i]);
    }
    const Term sum = {balance.value, term_sum(graph, count, flows->amounts.terms, weights).node};
    return rate.node
               ? term_smooth(graph, sum.value, 2, (Term[]){sum, rate}, (double[]){1, balance.slope})
               : sum;
}

/* The parts of a Running. The worth is that at the time of the first payment. */
enum { WORTH, FIRST_DAY, EARLIEST_DAY, LATEST_DAY };

static void start_flows(double *parts, const double *numbers) {
    parts[WORTH] = numbers[0];
}

static void join_flows(Running *first, const Running *next, double rate) {
    first->parts[WORTH] += discounted(next->parts[WORTH], rate, first->count);
}

static void start_dated_flows(double *parts, const double *numbers) {
    parts[WORTH] = numbers[0];
    parts[FIRST_DAY] = parts[EARLIEST_DAY] = parts[LATEST_DAY] = floor(numbers[1]);
}

static void join_dated_flows(Running *first, const Running *next, double rate) {
    double *a = first->parts;
    const double *b = next->parts;
    a[WORTH] += discounted(b[WORTH], rate, (b[FIRST_DAY] - a[FIRST_DAY]) / DAYS_PER_COMMON_YEAR);
    a[EARLIEST_DAY] = MIN(a[EARLIEST_DAY], b[EARLIEST_DAY]);
    a[LATEST_DAY] = MAX(a[LATEST_DAY], b[LATEST_DAY]);
}

/* For the arguments after a constant rate. */
static bool running_flows(const Call *call, const RunningRule *rule, bool dated, Running *flows) {
    const Term rate = call_term(call, 0, 0);
    const RunningRequest request = {rule, call->arguments + 1, call->count - 1, READ_NUMBERS,
                                    rate.value};
    return !rate.node && rate.value > -1 &&
           (dated ? running_of_pairs : running_of)(call->host, request, flows);
}

/* Whether dated_flows would take them all. */
static bool are_sound(const Call *call, const Running *flows) {
    const Area area = call->arguments[1].reference->areas[0];
    const Conventions conventions = call->host->conventions;
    return !flows->error && flows->count == MAX(area_rows(area), area_columns(area)) &&
           flows->count == (double)area_size(area) &&
           flows->parts[EARLIEST_DAY] == flows->parts[FIRST_DAY] &&
           date_in_range(flows->parts[FIRST_DAY], conventions) &&
           date_in_range(flows->parts[LATEST_DAY], conventions);
}

static Value net_present_value(const Call *call) {
    static const RunningRule RULE = {RUNNING_KIND, start_flows, join_flows, NULL};
    Running running;
    if (running_flows(call, &RULE, false, &running)) {
        return running_result(&running,
                              discounted(running.parts[WORTH], call_number(call, 0, 0), 1));
    }
    const Flows flows = periodic_flows(call, 1, call->count - 1, 1);
    if (flows.amounts.error || call_number(call, 0, 0) == -1) {
        return value_error(flows.amounts.error ? flows.amounts.error : ERROR_DIV0);
    }
    return numbers_result(call->host, &flows.amounts,
                          flows_worth(call, &flows, call_term(call, 0, 0)));
}

static Value dated_present_value(const Call *call) {
    static const RunningRule RULE = {RUNNING_KIND, start_dated_flows, join_dated_flows, NULL};
    Running running;
    if (call_number(call, 0, 0) > 0 && running_flows(call, &RULE, true, &running) &&
        are_sound(call, &running)) {
        return value_number(running.parts[WORTH]);
    }
    const Flows flows = dated_flows(call, 1, false);
    if (flows.amounts.error || call_number(call, 0, 0) <= 0) {
        return value_error(flows.amounts.error ? flows.amounts.error : ERROR_NUM);
    }
    return term_value(flows_worth(call, &flows, call_term(call, 0, 0)));
}

static bool has_sign(const Flows *flows, double sign) {
    for (size_t i = 0; i < flows->amounts.count; i++) {
        if (sign * flows->amounts.terms[i].value > 0) {
            return true;
        }
    }
    return false;
}

/* The balance as a share of all that flows, at a growth of e to the power `force`. */
static double relative_balance(double force, void *data) {
    const Flows *flows = data;
    double net = 0;
    double gross = 0;
    for (size_t i = 0; i < flows->amounts.count; i++) {
        const double amount = flows->amounts.terms[i].value;
        const double worth = amount == 0 ? 0 : amount * exp(-force * flows->times[i]);
        net += worth;
        gross += fabs(worth);
    }
    return net / gross;
}

static Value rate_of_return(const Call *call, Flows *flows, double rate) {
    if (flows->amounts.error || rate <= -1 || !has_sign(flows, 1) || !has_sign(flows, -1)) {
        return value_error(flows->amounts.error ? flows->amounts.error : ERROR_NUM);
    }
    if (!rate_from_guess(flows_balance, flows, &rate)) {
        const Equation equation = {relative_balance, flows, LEAST_FORCE, GREATEST_FORCE,
                                   BALANCE_TOLERANCE};
        double force = log1p(rate);
        if (!root_find(&equation, &force)) {
            return value_error(ERROR_NUM);
        }
        rate = expm1(force);
    }
    const Value result =
        implicit_value(call->host->graph, rate, flows_worth(call, flows, term_constant(rate)),
                       flows_balance(rate, flows).slope);
    return numbers_result(call->host, &flows->amounts, term_of(result));
}

static Value internal_rate(const Call *call) {
    Flows flows = periodic_flows(call, 0, 1, 0);
    const double guess = call_number(call, 1, USUAL_RATE_GUESS);
    return guess <= -1 ? value_error(ERROR_VALUE) : rate_of_return(call, &flows, guess);
}

static Value dated_internal_rate(const Call *call) {
    Flows flows = dated_flows(call, 0, true);
    if (flows.amounts.count == 1 && !flows.amounts.error) {
        return value_error(ERROR_NA);
    }
    return rate_of_return(call, &flows, call_number(call, 2, USUAL_RATE_GUESS));
}

static void start_payments(double *parts, const double *numbers) {
    parts[WORTH] = MIN(numbers[0], 0);
}

static void start_receipts(double *parts, const double *numbers) {
    parts[WORTH] = MAX(numbers[0], 0);
}

/* Here the worth is that at the time of the last payment. */
static void join_receipts(Running *first, const Running *next, double rate) {
    first->parts[WORTH] = discounted(first->parts[WORTH], rate, -next->count) + next->parts[WORTH];
}

/* The worth of the receipts at the end, or of the payments at the start. Sets the amounts' count,
 * error and cause. */
static Term one_sided_worth(const Call *call, bool receipts, Term rate, Numbers *amounts) {
    static const RunningRule RULES[] = {{RUNNING_KIND, start_payments, join_flows, NULL},
                                        {RUNNING_KIND, start_receipts, join_receipts, NULL}};
    const RunningRequest request = {&RULES[receipts], call->arguments, 1, READ_NUMBERS, rate.value};
    Running running;
    if (!rate.node && rate.value > -1 && running_of(call->host, request, &running)) {
        *amounts = (Numbers){(size_t)running.count, .error = running.error};
        return term_constant(running.parts[WORTH]);
    }
    Flows flows = periodic_flows(call, 0, 1, 0);
    *amounts = flows.amounts;
    for (size_t i = 0; i < flows.amounts.count; i++) {
        const Term choices[] = {flows.amounts.terms[i], term_constant(0)};
        flows.amounts.terms[i] = (receipts ? term_max : term_min)(call->host->graph, 2, choices);
        flows.times[i] -= receipts ? (double)flows.amounts.count - 1 : 0;
    }
    return flows_worth(call, &flows, rate);
}

static Value modified_internal_rate(const Call *call) {
    Graph *graph = call->host->graph;
    Numbers amounts;
    const Term paid = one_sided_worth(call, false, call_term(call, 1, 0), &amounts);
    if (amounts.error) {
        return value_error(amounts.error);
    }
    const Term received = one_sided_worth(call, true, call_term(call, 2, 0), &amounts);
    if (amounts.count < 2 || !isnormal(paid.value)) {
        return value_error(ERROR_DIV0);
    }
    const Term growth = term_power(graph, term_divide(graph, received, term_scale(graph, paid, -1)),
                                   term_constant(1 / ((double)amounts.count - 1)));
    return numbers_result(call->host, &amounts, term_subtract(graph, growth, term_constant(1)));
}

static const Function functions[] = {
    {"NPV", "nr(r)", "rate, value, ...",
     "Gives the present value of payments at the ends of successive periods.",
     .body = net_present_value, .rule = rule_recorded},
    {"XNPV", "kaa", "rate, values, dates", "Gives the present value of payments on given dates.",
     .body = dated_present_value, .rule = rule_stepped_recorded, .variant = STEPS_AT(2)},
    {"IRR", "a|n", "values, [guess]", "Gives the rate at which periodic payments are worth 0.",
     .body = internal_rate, .rule = rule_stepped_recorded, .variant = STEPS_AT(1)},
    {"XIRR", "aa|k", "values, dates, [guess]",
     "Gives the yearly rate at which payments on given dates are worth 0.",
     .body = dated_internal_rate, .rule = rule_stepped_recorded, .variant = STEPS_FROM(1)},
    {"MIRR", "ann", "values, finance_rate, reinvestment_rate",
     "Gives the rate of return when costs are financed and receipts reinvested.",
     .body = modified_internal_rate, .rule = rule_recorded},
};

DEFINE_FAMILY(cash_flows, "Finance", functions);
