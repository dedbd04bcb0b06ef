/* AND, OR and their kin. */
#include "base/value/coerce.h"
#include "functions/call.h"
#include "functions/grid.h"
#include "functions/index/fold.h"
#include "functions/registry.h"
#include "functions/rules.h"

typedef enum Connective { ALL, ANY, ODD } Connective;

typedef struct TruthCount {
    int64_t truths, seen;
    Value error; /* the first one met, or a blank */
} TruthCount;

static void count_truths(Host *host, TruthCount *count, Value argument) {
    Scan scan = scan_of(host, argument);
    for (const Value *item; count->error.kind != VALUE_ERROR && (item = scan_next(&scan));) {
        const Value truth = coerce_boolean_in(*item, host->conventions);
        /* Text counts only if it is typed in and reads TRUE or FALSE. */
        if (item->kind == VALUE_ERROR) {
            count->error = *item;
        } else if (item->kind != VALUE_TEXT ||
                   (truth.kind == VALUE_BOOLEAN && value_is_scalar(argument))) {
            count->truths += truth.boolean;
            count->seen++;
        }
    }
}

static void add_truths(const Fold *fold, void *count, const Area *areas) {
    count_truths(fold->host, count, value_area(fold->host->arena, areas[0]));
}

static void merge_truths(const Fold *fold G_GNUC_UNUSED, void *summary, const void *part) {
    TruthCount *count = summary;
    const TruthCount *next = part;
    *count = (TruthCount){count->truths + next->truths, count->seen + next->seen,
                          count->error.kind == VALUE_ERROR ? count->error : next->error};
}

static const TruthCount NO_TRUTHS = {0};
static const FoldKind TRUTHS = {FOLD_MEMO, sizeof(TruthCount), &NO_TRUTHS, add_truths,
                                merge_truths};

static Value connect(const Call *call) {
    TruthCount count = NO_TRUTHS;
    for (int32_t i = 0; i < call->count && count.error.kind != VALUE_ERROR; i++) {
        Fold fold = {.host = call->host, .kind = &TRUTHS};
        count.seen += call->arguments[i].kind == VALUE_MISSING;
        if (fold_takes(&fold, call->arguments + i, 1)) {
            fold_areas(&fold, &count);
        } else {
            count_truths(call->host, &count, call->arguments[i]);
        }
    }
    if (count.error.kind == VALUE_ERROR || !count.seen) {
        return count.error.kind == VALUE_ERROR ? count.error : value_error(ERROR_VALUE);
    }
    const Connective connective = (Connective)call->function->variant;
    return value_boolean(connective == ALL   ? count.truths == count.seen
                         : connective == ANY ? count.truths > 0
                                             : count.truths % 2 == 1);
}

typedef struct LogicInputs {
    Graph *graph;
    bool neutral; /* the truth value that changes nothing */
    bool skipped; /* the latest input may be text or a blank, which doesn't count */
    bool unclear; /* some text reads TRUE or FALSE, and counts only if it is typed in */
} LogicInputs;

static Value input_truth(Value value, void *data) {
    LogicInputs *inputs = data;
    if (value.node) {
        return value_of_truth(term_truth(inputs->graph, term_of_scalar(value)));
    }
    const Value truth = coerce_boolean(value);
    if (value.kind != VALUE_TEXT && !value_is_empty(value)) {
        return truth;
    }
    inputs->skipped = true;
    inputs->unclear |= value.kind == VALUE_TEXT && truth.kind == VALUE_BOOLEAN;
    return value_boolean(inputs->neutral);
}

static Term connect_terms(Graph *graph, Connective connective, size_t count, const Term *truths) {
    if (connective != ODD) {
        return term_truth(graph, (connective == ALL ? term_min : term_max)(graph, count, truths));
    }
    Term odd = truths[0];
    for (size_t i = 1; i < count; i++) {
        odd = term_compare(graph, odd, ORDER_LESS | ORDER_GREATER, truths[i]);
    }
    return odd;
}

static Value rule_connect(const Call *call, Value result) {
    Host *host = call->host;
    const Connective connective = (Connective)call->function->variant;
    LogicInputs inputs = {.graph = host->graph, .neutral = connective == ALL};
    g_autoptr(GArray) truths = g_array_new(false, false, sizeof(Term));
    bool any_counts = false;
    for (int32_t i = 0; i < call->count; i++) {
        const Value given = call->arguments[i];
        const Value argument =
            value_is_picked_cell(host, given) ? value_intersect(host, given) : given;
        inputs.unclear |=
            value_is_empty(argument) && (argument.node || given.kind == VALUE_MISSING);
        Scan scan = scan_of(host, argument);
        for (const Value *item; (item = scan_next(&scan));) {
            inputs.skipped = false;
            const Term truth = term_map(host->graph, *item, input_truth, &inputs);
            inputs.unclear |= !truth.node && isnan(truth.value);
            any_counts |= !inputs.skipped;
            g_array_append_val(truths, truth);
        }
        /* A scan passes over blanks, though one in an array may be a case of a choice. */
        for (size_t k = 0; argument.kind == VALUE_ARRAY && k < array_stored_size(argument.array);
             k++) {
            inputs.unclear |=
                value_is_empty(argument.array->cells[k]) && argument.array->cells[k].node;
        }
    }
    if (!any_counts || inputs.unclear) {
        return rule_opaque(call, result);
    }
    return value_with_node(
        result, connect_terms(host->graph, connective, truths->len, (Term *)truths->data).node);
}

static Value rule_negate(const Call *call, Value result) {
    const Term truth = term_of_scalar(call->arguments[0]);
    return value_with_node(
        result, term_compare(call->host->graph, truth, ORDER_EQUAL, term_constant(0)).node);
}

static Value negate(const Call *call) {
    return value_boolean(!call_boolean(call, 0, false));
}

static Value truth_value(const Call *call) {
    return value_boolean(call->function->variant);
}

static const Function functions[] = {
    {"AND", "r(r)", "logical1, [logical2], ...", "Tells whether all are true.", .body = connect,
     .rule = rule_connect, .flags = FUNCTION_RULE_TAKES_ERRORS, .variant = ALL},
    {"OR", "r(r)", "logical1, [logical2], ...", "Tells whether any is true.", .body = connect,
     .rule = rule_connect, .flags = FUNCTION_RULE_TAKES_ERRORS, .variant = ANY},
    {"XOR", "r(r)", "logical1, [logical2], ...", "Tells whether an odd number are true.",
     .body = connect, .rule = rule_connect, .flags = FUNCTION_NEW | FUNCTION_RULE_TAKES_ERRORS,
     .variant = ODD},
    {"NOT", "b", "logical", "Gives the opposite truth value.", .body = negate, .rule = rule_negate,
     .flags = FUNCTION_RULE_TAKES_ERRORS},
    {"TRUE", "", "", "Gives TRUE.", .body = truth_value, .variant = true},
    {"FALSE", "", "", "Gives FALSE.", .body = truth_value, .variant = false},
};

DEFINE_FAMILY(logic, "Logic", functions);
