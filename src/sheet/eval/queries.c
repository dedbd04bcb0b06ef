/* Where the evaluator turns to queries. */
#include "functions/call.h"
#include "functions/slice.h"
#include "sheet/eval/evaluator.h"

static Value call_in_evaluator(Host *host, const Call *call) {
    return evaluate_function((Evaluator *)host, call);
}

static void hold_for_store(Host *host, const Array *array) {
    Workspace *workspace = ((Evaluator *)host)->workspace;
    array_memo_hold(workspace, array, workspace->queries);
}

QueryContext evaluator_queries(Evaluator *evaluator) {
    Workspace *workspace = evaluator->workspace;
    if (!workspace->queries) {
        workspace->queries = query_store_new();
    }
    return (QueryContext){&evaluator->host,
                          evaluator->book,
                          workspace->queries,
                          evaluation_of(evaluator->book)->shared,
                          evaluator->guesses != NULL,
                          call_in_evaluator,
                          hold_for_store};
}

bool evaluator_defers(const Evaluator *evaluator) {
    return !evaluation_of(evaluator->book)->without_queries;
}

static bool is_large_range(Value value) {
    return value_is_area(value) && (int64_t)area_rows(value.reference->areas[0]) *
                                           area_columns(value.reference->areas[0]) >=
                                       FEWEST_QUERIED;
}

Value evaluator_operand(Evaluator *evaluator, Value value, bool array_mode) {
    if (array_mode && is_large_range(value) && evaluator_defers(evaluator)) {
        const QueryContext context = evaluator_queries(evaluator);
        value = query_of_range(&context, value);
    }
    return value.kind == VALUE_QUERY ? value : value_operand(&evaluator->host, value, array_mode);
}

/* Whether the argument is likely to be the same in the next row. */
static bool looks_fixed(const Node *node, Value value) {
    switch (node->kind) {
    case NODE_CELL:
    case NODE_AREA:
        return !node->target.top.relative && !node->target.bottom.relative;
    case NODE_TABLE:
    case NODE_LOCAL:
        return is_large_range(value);
    default:
        return node->kind == NODE_CONSTANT || node->kind == NODE_NAME;
    }
}

bool call_suits_queries(const Evaluator *evaluator, const Call *call) {
    const Node *node = call->site;
    bool fixed = true;
    bool large = false;
    for (int32_t i = 0; i < call->count; i++) {
        if (call->arguments[i].kind == VALUE_QUERY) {
            return true;
        }
        fixed = fixed && looks_fixed(node->children[i], call->arguments[i]);
        large = large || (fixed && is_large_range(call->arguments[i]));
    }
    /* ROW of a range that grows is a query too. */
    const bool places = call->array_mode && call->count == 1 &&
                        node->children[0]->parameter == PARAMETER_PLACE &&
                        is_large_range(call->arguments[0]);
    return ((fixed && large) || places) && evaluator_defers(evaluator);
}

Value evaluator_make_array(Evaluator *evaluator, Value query) {
    if (query.query == evaluator->resolved) {
        return value_array(evaluator->resolved_array);
    }
    const QueryContext context = evaluator_queries(evaluator);
    const Value array = query_resolve(&context, query);
    if (array.kind == VALUE_ARRAY && !array.node) {
        evaluator->resolved = query.query;
        evaluator->resolved_array = array.array;
    }
    return array;
}
