/* Defined names, LET and LAMBDA. */
#include "functions/rules.h"
#include "sheet/eval/evaluator.h"

#include <stdlib.h>
#include <string.h>

/* Half of the usual 8 MB: a single formula of the greatest height needs less than the rest. */
enum { STACK_BUDGET = 4 << 20 };

struct LocalBinding {
    const char *key;
    Value value;
    const LocalBinding *outer;
};

struct Lambda {
    const Node *node; /* NODE_LAMBDA or NODE_FUNCTION */
    const LocalBinding *scope;
};

static const LocalBinding *bind(Arena *arena, const Node *name, Value value,
                                const LocalBinding *outer) {
    const LocalBinding binding = {name->name.key, value, outer};
    return arena_copy(arena, &binding, sizeof binding);
}

/* The formula of a name or a lambda, which is always an array formula. */
static Value evaluate_nested(Evaluator *evaluator, const Node *node, const LocalBinding *locals) {
    const intptr_t stack_used =
        (intptr_t)evaluator->stack_base - (intptr_t)__builtin_frame_address(0);
    if (evaluator->depth >= LIMIT_LAMBDA_DEPTH || labs(stack_used) > STACK_BUDGET) {
        return evaluator_give_up(evaluator, PROBLEM_LIMIT,
                                 "calls lambdas or names more than 1,024 deep", "");
    }
    if (evaluator->calls >= LIMIT_LAMBDA_CALLS) {
        return evaluator_give_up(evaluator, PROBLEM_LIMIT,
                                 "calls lambdas or names more than 67 million times", "");
    }
    const LocalBinding *outer = evaluator->locals;
    const bool array_formula = evaluator->array_formula;
    evaluator->locals = locals;
    evaluator->array_formula = true;
    evaluator->depth++;
    evaluator->calls++;
    const Value value =
        evaluator->cause ? value_blank() : evaluate_deferring(evaluator, node, true);
    evaluator->depth--;
    evaluator->array_formula = array_formula;
    evaluator->locals = outer;
    return value;
}

Value evaluate_name(Evaluator *evaluator, const NameUse *use) {
    const Name *name = book_use_name(evaluator->book, use, evaluator->at.sheet);
    if (!name) {
        return evaluate_table(evaluator, &(TableUse){.table = use->key, .parts = TABLE_DATA});
    }
    const Node *root = book_formula(evaluator->book, name->formula)->root;
    return root ? evaluate_nested(evaluator, root, NULL)
                : evaluator_give_up(evaluator, PROBLEM_SYNTAX,
                                    "uses a name whose formula can't be read: ", name->name);
}

Value evaluate_local(const Evaluator *evaluator, const NameUse *use) {
    for (const LocalBinding *binding = evaluator->locals; binding; binding = binding->outer) {
        if (strcmp(binding->key, use->key) == 0) {
            return binding->value;
        }
    }
    return value_error(ERROR_NAME);
}

Value evaluate_let(Evaluator *evaluator, const Node *node, bool array_mode) {
    const LocalBinding *outer = evaluator->locals;
    for (int32_t i = 0; i + 1 < node->count; i += 2) {
        const Value value = evaluate_deferring(evaluator, node->children[i + 1], array_mode);
        evaluator->locals =
            bind(evaluator->host.arena, node->children[i], value, evaluator->locals);
        array_hold(evaluator->workspace, value, evaluator->locals);
    }
    const Value result = evaluate_deferring(evaluator, node->children[node->count - 1], array_mode);
    for (; evaluator->locals != outer; evaluator->locals = evaluator->locals->outer) {
        array_release(evaluator->workspace, evaluator->locals->value, evaluator->locals);
    }
    return result;
}

Value evaluate_lambda(Evaluator *evaluator, const Node *node) {
    const Lambda lambda = {node, evaluator->locals};
    return (Value){.kind = VALUE_LAMBDA,
                   .lambda = arena_copy(evaluator->host.arena, &lambda, sizeof lambda)};
}

static Value apply_body(Evaluator *evaluator, const Lambda *lambda, const Value *arguments,
                        int32_t count) {
    const Node *node = lambda->node;
    const int32_t parameters = node->count - 1;
    if (count > parameters || (count < parameters && !node->children[count]->name.optional)) {
        return value_error(ERROR_VALUE);
    }
    const LocalBinding *locals = lambda->scope;
    for (int32_t i = 0; i < parameters; i++) {
        locals = bind(evaluator->host.arena, node->children[i],
                      i < count ? arguments[i] : value_missing(), locals);
    }
    return evaluate_nested(evaluator, node->children[parameters], locals);
}

static Value apply_deferring(Host *host, Value lambda, const Value *arguments, int32_t count) {
    if (lambda.kind != VALUE_LAMBDA || host->waiting) {
        return lambda.kind == VALUE_ERROR ? lambda : value_error(ERROR_VALUE);
    }
    Evaluator *evaluator = (Evaluator *)host;
    const Node *node = lambda.lambda->node;
    const Arena mark = *host->arena;
    Value result = value_error(ERROR_VALUE);
    if (node->kind == NODE_LAMBDA) {
        result = apply_body(evaluator, lambda.lambda, arguments, count);
    } else if (function_takes(node->function, count)) {
        result = evaluate_function(
            evaluator, &(Call){node->function, arguments, count, true, host, NULL, NULL});
    }
    result = lambda.node ? evaluator_resolve(evaluator, result) : result;
    evaluator->resolved = NULL;
    /* The cause of a problem lies in the arena too. */
    if (value_is_scalar(result) && result.kind != VALUE_TEXT && !evaluator->cause) {
        arena_rewind(host->arena, mark);
    }
    return value_opaque(host, result, lambda.node);
}

Value apply_lambda(Host *host, Value lambda, const Value *arguments, int32_t count) {
    Evaluator *evaluator = (Evaluator *)host;
    const Value result =
        evaluator_resolve(evaluator, apply_deferring(host, lambda, arguments, count));
    evaluator->resolved = NULL;
    return result;
}

Value evaluate_application(Evaluator *evaluator, const Node *node) {
    const Node *callee = node->children[0];
    if (callee->kind == NODE_NAME &&
        !book_use_name(evaluator->book, &callee->name, evaluator->at.sheet)) {
        return evaluate_unknown_function(evaluator, &callee->name);
    }
    Value *values = ARENA_NEW(evaluator->host.arena, Value, node->count);
    for (int32_t i = 0; i < node->count; i++) {
        const bool has_body =
            i > 0 && values[0].kind == VALUE_LAMBDA && values[0].lambda->node->kind == NODE_LAMBDA;
        values[i] = (has_body ? evaluate_deferring : evaluate)(evaluator, node->children[i], true);
    }
    return apply_deferring(&evaluator->host, values[0], values + 1, node->count - 1);
}
