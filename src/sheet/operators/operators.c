#include "sheet/operators/operators.h"

#include "base/system/limits.h"
#include "base/system/memory.h"
#include "base/value/coerce.h"
#include "functions/arithmetic.h"
#include "functions/grid.h"
#include "functions/lambda_arrays.h"
#include "graph/graph.h"

#include <string.h>

static Value calculate(Operator operation, double left, double right) {
    switch (operation) {
    case OPERATOR_POWER:
        return excel_power(left, right);
    case OPERATOR_NEGATE:
        return value_number(0 - left);
    case OPERATOR_PERCENT:
        return value_number(left / 100);
    default:
        return operation == OPERATOR_DIVIDE && right == 0
                   ? value_error(ERROR_DIV0)
                   : value_number(basic_arithmetic(operation, left, right));
    }
}

static Value arithmetic(Host *host, Operator operation, Value left, Value right) {
    left = left.kind == VALUE_NUMBER ? left : coerce_number(left, host->conventions);
    right = right.kind == VALUE_NUMBER ? right : coerce_number(right, host->conventions);
    if (left.kind == VALUE_ERROR || right.kind == VALUE_ERROR) {
        return left.kind == VALUE_ERROR ? left : right;
    }
    const Value result = calculate(operation, left.number, right.number);
    if (result.kind == VALUE_NUMBER && !isfinite(result.number)) {
        return value_error(ERROR_NUM);
    }
    return result;
}

static Value join(Host *host, Value left, Value right) {
    if (memory_is_short()) {
        return value_blank();
    }
    const Text *first = coerce_text_in(left, host->arena, host->conventions).text;
    const Text *second = coerce_text_in(right, host->arena, host->conventions).text;
    Text *joined = text_reserve(host->arena, (size_t)first->length + second->length);
    memcpy(joined->bytes, first->bytes, first->length);
    memcpy(joined->bytes + first->length, second->bytes, second->length);
    const bool fits =
        joined->length <= LIMIT_TEXT_LENGTH || text_units(joined) <= LIMIT_TEXT_LENGTH;
    return fits ? value_text(joined) : value_error(ERROR_VALUE);
}

static inline bool order_satisfies(Operator operation, int order) {
    switch (operation) {
    case OPERATOR_EQUAL:
        return order == 0;
    case OPERATOR_UNEQUAL:
        return order != 0;
    case OPERATOR_LESS:
        return order < 0;
    case OPERATOR_AT_MOST:
        return order <= 0;
    case OPERATOR_GREATER:
        return order > 0;
    default:
        return order >= 0;
    }
}

static inline bool compare(Operator operation, Value left, Value right) {
    if (left.kind == VALUE_NUMBER && right.kind == VALUE_NUMBER) {
        return order_satisfies(operation, number_compare(left.number, right.number));
    }
    if (operation <= OPERATOR_UNEQUAL && left.kind == VALUE_TEXT && right.kind == VALUE_TEXT) {
        return text_equal(left.text, right.text) == (operation == OPERATOR_EQUAL);
    }
    return order_satisfies(operation, value_compare(left, right));
}

Value operate_on_scalars(Host *host, Operator operation, Value left, Value right) {
    Value result;
    if (operation < OPERATOR_JOIN || operation > OPERATOR_AT_LEAST) {
        result = arithmetic(host, operation, left, right);
    } else if (left.kind == VALUE_ERROR || right.kind == VALUE_ERROR) {
        result = left.kind == VALUE_ERROR ? left : right;
    } else {
        result = operation == OPERATOR_JOIN ? join(host, left, right)
                                            : value_boolean(compare(operation, left, right));
    }
    if (host->graph && (left.node || right.node)) {
        result.node = record_operator(host, operation, left, right);
    }
    return result;
}

static inline double plain_number(const Value *value) {
    return value->kind == VALUE_NUMBER    ? value->number
           : value->kind == VALUE_BOOLEAN ? (double)value->boolean
                                          : NAN;
}

/* A step of 0 repeats one value. */
typedef struct OperandLine {
    const Value *values;
    size_t step;
} OperandLine;

static void operate_along(Host *host, Operator operation, OperandLine left, OperandLine right,
                          Value *results, size_t count) {
    const bool basic = operation <= OPERATOR_DIVIDE && !host->graph;
    if (operation == OPERATOR_POWER && !host->graph && right.step == 0 &&
        right.values->kind == VALUE_NUMBER && right.values->number == 2) {
        operate_along(host, OPERATOR_MULTIPLY, left, left, results, count);
        return;
    }
    const bool comparison = operator_compares(operation) && !host->graph;
    for (size_t i = 0; i < count; i++, left.values += left.step, right.values += right.step) {
        const double number = basic ? basic_arithmetic(operation, plain_number(left.values),
                                                       plain_number(right.values))
                                    : NAN;
        if (isfinite(number)) {
            results[i] = value_number(number);
        } else if (comparison && left.values->kind != VALUE_ERROR &&
                   right.values->kind != VALUE_ERROR) {
            results[i] = value_boolean(compare(operation, *left.values, *right.values));
        } else {
            results[i] = operate_on_scalars(host, operation, *left.values, *right.values);
        }
    }
}

/* The operand's elements in the order of the result's, if they lie so in memory. */
static OperandLine line_of(const Value *operand, const Array *results) {
    if (operand->kind != VALUE_ARRAY) {
        return (OperandLine){operand, 0};
    }
    const bool alike = operand->array->columns == results->columns &&
                       operand->array->stored_rows == results->stored_rows;
    return (OperandLine){alike ? operand->array->cells : NULL, 1};
}

/* Whether the operand is one row that repeats down the result. */
static bool is_row_for(const Value *operand, const Array *results) {
    return operand->kind == VALUE_ARRAY && operand->array->rows == 1 &&
           operand->array->columns == results->columns;
}

static Value operate_each(Host *host, Operator operation, Value left, Value right) {
    const Grid grids[] = {grid_of(host, left), grid_of(host, right)};
    Array *results = grid_broadcast(host->arena, grids, 2);
    if (!results) {
        return value_error(ERROR_NUM);
    }
    const OperandLine lines[] = {line_of(&left, results), line_of(&right, results)};
    const bool in_line = lines[0].values && lines[1].values;
    if (in_line) {
        operate_along(host, operation, lines[0], lines[1], results->cells,
                      array_stored_size(results));
    }
    const bool by_rows = !in_line && lines[0].values && is_row_for(&right, results);
    for (int32_t row = 0; by_rows && row < results->stored_rows; row++) {
        const size_t first = (size_t)row * (size_t)results->columns;
        operate_along(
            host, operation, (OperandLine){lines[0].values + first * lines[0].step, lines[0].step},
            (OperandLine){right.array->cells, 1}, results->cells + first, (size_t)results->columns);
    }
    for (int32_t row = 0; !in_line && !by_rows && row < results->stored_rows; row++) {
        for (int32_t column = 0; column < results->columns; column++) {
            array_put(results, row, column,
                      operate_on_scalars(host, operation, grid_stretched(&grids[0], row, column),
                                         grid_stretched(&grids[1], row, column)));
        }
    }
    /* An array has a node of its own if its shape depends on a variable. */
    return value_with_node(value_array(results), MAX(left.kind == VALUE_ARRAY ? left.node : 0,
                                                     right.kind == VALUE_ARRAY ? right.node : 0));
}

Value operate(Host *host, Operator operation, Value left, Value right) {
    if (operation == OPERATOR_PLUS) {
        return left;
    }
    if (host->graph) {
        graph_enter_operation(host->graph, operator_symbol(operation));
    }
    const bool each = left.kind == VALUE_ARRAY || right.kind == VALUE_ARRAY;
    return each ? operate_each(host, operation, value_without_lambdas(host, left, ERROR_VALUE),
                               value_without_lambdas(host, right, ERROR_VALUE))
                : operate_on_scalars(host, operation, left, right);
}
