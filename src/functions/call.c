#include "functions/call.h"

#include "base/system/memory.h"
#include "base/value/coerce.h"
#include "functions/grid.h"
#include "functions/lambda_arrays.h"
#include "functions/rules.h"

#include <math.h>
#include <string.h>

int32_t call_integer(const Call *call, int32_t index, int32_t otherwise) {
    return (int32_t)CLAMP(call_number(call, index, otherwise), -INT32_MAX, INT32_MAX);
}

static bool is_coerced(Parameter parameter) {
    return parameter_is_scalar(parameter) && parameter != PARAMETER_SCALAR_OR_ERROR;
}

static Value coerce(Host *host, Value value, Parameter parameter) {
    if (value.kind == VALUE_MISSING) {
        return value;
    }
    switch (parameter) {
    case PARAMETER_STRICT_NUMBER:
        return value.kind == VALUE_BOOLEAN ? value_with_node(value_error(ERROR_VALUE), value.node)
                                           : coerce_number(value, host->conventions);
    case PARAMETER_NUMBER:
        return coerce_number(value, host->conventions);
    case PARAMETER_TEXT:
        return coerce_text_in(value, host->arena, host->conventions);
    case PARAMETER_BOOLEAN:
        if (host->graph && value.node && value.kind == VALUE_NUMBER) {
            value.node = term_truth(host->graph, term_of(value)).node;
        }
        return coerce_boolean_in(value, host->conventions);
    default:
        return value;
    }
}

/* A strict argument that the function requires is #N/A if left empty. */
static bool is_left_out(const Call *call, int32_t index, Parameter parameter) {
    return parameter == PARAMETER_STRICT_NUMBER && !call_has(call, index) &&
           (size_t)index < strcspn(call->function->parameters, "|(");
}

static Value checked_number(Value value) {
    return value.kind == VALUE_NUMBER && !isfinite(value.number)
               ? value_with_node(value_error(ERROR_NUM), value.node)
               : value;
}

static Value checked_result(Value result) {
    if (result.kind == VALUE_ARRAY) {
        Array *array = (Array *)result.array; /* written only if the body made it */
        for (size_t i = 0; i < array_stored_size(array); i++) {
            if (array->cells[i].kind == VALUE_NUMBER && !isfinite(array->cells[i].number)) {
                array->cells[i] = checked_number(array->cells[i]);
            }
        }
    }
    return checked_number(result);
}

/* Whether the function's rule can go on with an argument that is an error at this point only. */
static bool is_passing_error(const Call *call, Value argument, Parameter parameter) {
    const Graph *graph = call->host->graph;
    const unsigned refused =
        NODE_FROZEN | NODE_MIXED | (parameter == PARAMETER_STRICT_NUMBER ? NODE_TRUTH : 0);
    return argument.node && graph && call->function->flags & FUNCTION_RULE_TAKES_ERRORS &&
           !(graph_traits(graph, argument.node) & refused) && argument.kind == VALUE_ERROR;
}

static Value call_with_rule(const Call *call, Value *arguments) {
    const char *parameters = call->function->parameters;
    Host *host = call->host;
    ErrorCode error = 0;
    if (host->graph) {
        graph_enter_operation(host->graph, call->function->name); /* some bodies record */
    }
    for (int32_t i = 0; i < call->count; i++) {
        const Parameter parameter = parameter_next(&parameters);
        if ((parameter == PARAMETER_NUMBER && arguments[i].kind == VALUE_NUMBER) ||
            !is_coerced(parameter)) {
            continue;
        }
        const bool passing = is_passing_error(call, arguments[i], parameter);
        arguments[i] = is_left_out(call, i, parameter) ? value_error(ERROR_NA)
                                                       : coerce(host, arguments[i], parameter);
        if (call->function->flags & FUNCTION_ORDERS_ERRORS) {
            continue;
        }
        error = !error && arguments[i].kind == VALUE_ERROR ? arguments[i].error : error;
        if (arguments[i].kind == VALUE_ERROR && !passing) {
            return host->graph ? rule_opaque(call, value_error(error))
                               : value_with_node(value_error(error), arguments[i].node);
        }
    }
    const Value result = error ? value_error(error) : checked_result(call->function->body(call));
    return host->graph && !host->waiting ? rule_apply(call, result) : result;
}

/* With a scalar in `arguments`, which are the call's, wherever the function takes one. */
static Value call_once(const Call *call, Value *arguments) {
    Host *host = call->host;
    if (!host->graph || !graph_wants_all_branches(host->graph)) {
        return call_with_rule(call, arguments);
    }
    Call given = *call;
    given.arguments = arena_copy(host->arena, arguments, (size_t)call->count * sizeof(Value));
    const Value result = call_with_rule(call, arguments);
    return host->waiting ? result : record_by_body(&given, result);
}

static bool is_lifted(Value argument, Parameter parameter) {
    return argument.kind == VALUE_REFERENCES ||
           (argument.kind == VALUE_ARRAY && parameter_is_scalar(parameter));
}

typedef struct Lift {
    Call call;
    const Value *whole; /* the arguments before their elements are taken */
    Value *arguments;
    Grid *grids;     /* of the lifted arguments */
    int32_t *places; /* which those are */
    int32_t count;
} Lift;

static Value call_element(const Lift *lift, int32_t row, int32_t column) {
    Host *host = lift->call.host;
    const Arena mark = *host->arena;
    for (int32_t i = 0; i < lift->call.count; i++) {
        lift->arguments[i] = lift->whole[i];
    }
    for (int32_t i = 0; i < lift->count; i++) {
        lift->arguments[lift->places[i]] = grid_stretched(&lift->grids[i], row, column);
    }
    Value result = call_once(&lift->call, lift->arguments);
    if (result.kind == VALUE_REFERENCE &&
        (lift->call.function->flags & FUNCTION_DYNAMIC_REFERENCE)) {
        return result;
    }
    if (result.kind == VALUE_REFERENCE) {
        result = value_through(
            host, host->methods->value(host, area_corner(result.reference->areas[0])), result);
    }
    result = value_as_element(host, value_intersect(host, result));
    if (result.kind != VALUE_TEXT && result.kind != VALUE_LAMBDA) {
        arena_rewind(host->arena, mark);
    }
    return result;
}

static Value call_lifted(const Call *call) {
    Arena *arena = call_arena(call);
    Lift lift = {*call,
                 call->arguments,
                 ARENA_NEW(arena, Value, call->count),
                 ARENA_NEW(arena, Grid, call->count),
                 ARENA_NEW(arena, int32_t, call->count),
                 0};
    const char *parameters = call->function->parameters;
    GraphNode cause = 0;
    for (int32_t i = 0; i < call->count; i++) {
        if (is_lifted(call->arguments[i], parameter_next(&parameters))) {
            lift.grids[lift.count] = grid_of(call->host, value_array(call->arguments[i].array));
            lift.places[lift.count++] = i;
            cause = cause ? cause : call->arguments[i].node;
        }
    }
    g_autofree void *shared = NULL;
    lift.call.shared = &shared;
    lift.call.arguments = lift.arguments;
    Array *results = grid_broadcast(arena, lift.grids, lift.count);
    Value whole = value_array(results);
    for (int32_t row = 0; results && row < results->stored_rows; row++) {
        for (int32_t column = 0; column < results->columns && !memory_is_short(); column++) {
            const Value result = call_element(&lift, row, column);
            whole.kind = result.kind == VALUE_REFERENCE ? VALUE_REFERENCES : whole.kind;
            array_put(results, row, column, result);
        }
    }
    return value_opaque(call->host, whole, cause);
}

static bool is_several_cells(Value value) {
    return value.kind == VALUE_REFERENCE && !area_is_cell(value.reference->areas[0]);
}

static bool sees_lambdas(const Function *function, Parameter parameter) {
    return !parameter_is_scalar(parameter) &&
           (function->rule == rule_moves || function->flags & FUNCTION_MOVES);
}

Value call_function(const Call *call) {
    Value *arguments = ARENA_NEW(call_arena(call), Value, call->count);
    const char *parameters = call->function->parameters;
    bool lifted = false;
    for (int32_t i = 0; i < call->count; i++) {
        const Parameter parameter = parameter_next(&parameters);
        arguments[i] = call->arguments[i];
        if (value_is_scalar(arguments[i])) {
            continue;
        }
        if (parameter == PARAMETER_STRICT_NUMBER && is_several_cells(arguments[i])) {
            arguments[i] = value_error(ERROR_VALUE);
        } else if (parameter_is_scalar(parameter)) {
            arguments[i] = value_operand(call->host, arguments[i], call->array_mode);
        }
        if (call->host->lambdas_in_arrays && !sees_lambdas(call->function, parameter)) {
            arguments[i] = value_without_lambdas(call->host, arguments[i], ERROR_VALUE);
        }
        lifted = lifted || is_lifted(arguments[i], parameter);
    }
    if (call->host->waiting) {
        return value_blank();
    }
    Call prepared = *call;
    prepared.arguments = arguments;
    prepared.shared = NULL;
    return lifted ? call_lifted(&prepared) : call_once(&prepared, arguments);
}
