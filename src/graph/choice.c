#include "graph/choice.h"

#include "graph/operations.h"

/* Each operation on a mixed choice is repeated for all its cases, so a larger one is frozen. */
enum { MOST_MIXED_LEAVES = 4096 };

bool graph_is_mixed(const Graph *graph, GraphNode node) {
    return (graph_traits(graph, node) & (NODE_MIXED | NODE_FROZEN)) == NODE_MIXED;
}

bool graph_is_choice(const Graph *graph, GraphNode node) {
    return node && graph_kind(graph, node) == STEP_CHOICE;
}

bool graph_may_change_kind(const Graph *graph, GraphNode node) {
    const unsigned traits = graph_traits(graph, node);
    return traits & NODE_MIXED ||
           (traits & NODE_FROZEN && graph_class(graph, node) == GRAPH_OPAQUE);
}

Value graph_sample(const Graph *graph, Value value) {
    if (value.kind != VALUE_ERROR || !value.node) {
        return value_with_node(value, 0);
    }
    return graph_traits(graph, value.node) & NODE_TRUTH ? value_boolean(false) : value_number(0);
}

/* VALUE_ERROR for a constant error, which goes with any kind, and VALUE_TEXT for a mixed node. */
static ValueKind kind_of(const Graph *graph, Value value) {
    const unsigned traits = graph_traits(graph, value.node);
    if (traits & NODE_MIXED) {
        return VALUE_TEXT;
    }
    if (value.kind == VALUE_ERROR && value.node) {
        return traits & NODE_TRUTH ? VALUE_BOOLEAN : VALUE_NUMBER;
    }
    return value.kind;
}

/* NODE_TRUTH, NODE_MIXED, or neither if the cases are numbers. */
static unsigned traits_of_cases(const Graph *graph, size_t count, const Value *cases) {
    unsigned kinds = 0;
    for (size_t k = 0; k < count; k++) {
        kinds |= 1U << kind_of(graph, cases[k]);
    }
    kinds &= ~(1U << VALUE_ERROR);
    if (kinds == 1U << VALUE_BOOLEAN) {
        return NODE_TRUTH;
    }
    return kinds & ~(1U << VALUE_NUMBER) ? NODE_MIXED : 0;
}

static unsigned traits_of_error(Value value) {
    if (value.kind != VALUE_ERROR || value.node) {
        return 0;
    }
    return value.error == ERROR_NA ? NODE_MAY_MISS : NODE_MAY_FAIL;
}

static Term term_of_case(Graph *graph, Value value, bool mixed) {
    const Term term = term_of_scalar(value);
    if (value.node && (!mixed || graph_is_mixed(graph, value.node))) {
        return term;
    }
    if (!mixed) {
        const Step constant = {
            .kind = STEP_SUM, .traits = (uint8_t)traits_of_error(value), .constant = term.value};
        return graph_close(graph, constant, term.value);
    }
    const Value copy = value_with_node(value_copy(&graph->arena, value), value.node);
    const Step step = {.kind = STEP_CASE,
                       .traits = (uint8_t)traits_of_error(value),
                       .detail = arena_copy(&graph->arena, &copy, sizeof copy)};
    graph_make_room(graph, 1);
    graph_push(graph, term, 1);
    return graph_close(graph, step, term.value);
}

static bool same_case(Value a, Value b) {
    return a.node == b.node && a.kind == b.kind && (a.node || value_identical(a, b));
}

static void count_leaves(const Graph *graph, Value value, ChoiceDetail *detail) {
    const ChoiceDetail *inner =
        graph_is_mixed(graph, value.node) ? graph->steps[value.node].detail : NULL;
    detail->leaves += inner ? inner->leaves : 1;
    detail->has_blank |= inner ? inner->has_blank : value_is_empty(value);
}

GraphNode graph_choice(Graph *graph, Term key, size_t count, const Threshold *thresholds,
                       const Value *cases) {
    ChoiceDetail *detail = arena_take(&graph->arena, sizeof *detail + count * sizeof *thresholds);
    *detail = (ChoiceDetail){0};
    g_autofree Value *distinct = g_new(Value, count);
    size_t kept = 0;
    for (size_t k = 0; k < count; k++) {
        if (k && !same_case(cases[k], cases[k - 1])) {
            detail->thresholds[kept - 1] = thresholds[k - 1];
        } else if (k) {
            continue;
        }
        distinct[kept++] = cases[k];
        count_leaves(graph, cases[k], detail);
    }
    const unsigned key_traits = graph_traits(graph, key.node);
    if (!key.node || (kept == 1 && !(key_traits & (NODE_MAY_ERR | NODE_FROZEN | NODE_MIXED)))) {
        return isnan(key.value) ? 0 : distinct[choice_case(detail, kept, key.value)].node;
    }
    Step step = {
        .kind = STEP_CHOICE, .class = kept > 1 ? GRAPH_OPAQUE : GRAPH_SMOOTH, .detail = detail};
    step.traits = (uint8_t)traits_of_cases(graph, kept, distinct);
    const bool mixed = step.traits & NODE_MIXED;
    step.class = mixed ? GRAPH_OPAQUE : step.class;
    step.traits |=
        key_traits & NODE_MIXED || (mixed && detail->leaves > MOST_MIXED_LEAVES) ? NODE_FROZEN : 0;
    g_autofree Term *terms = g_new(Term, kept);
    for (size_t k = 0; k < kept; k++) {
        terms[k] = term_of_case(graph, distinct[k], mixed);
    }
    const size_t chosen = choice_case(detail, kept, key.value);
    graph_make_room(graph, kept + 1);
    graph_push(graph, key, 0);
    for (size_t k = 0; k < kept; k++) {
        graph_push(graph, terms[k], k == chosen);
    }
    return graph_close(graph, step, isnan(key.value) ? NAN : terms[chosen].value).node;
}

GraphNode graph_if(Graph *graph, Term condition, Value if_true, Value if_false) {
    return graph_choice(graph, term_truth(graph, condition), 2, &(Threshold){0.5, false},
                        (Value[]){if_false, if_true});
}

/* A number, even if it is an error at this point and its node that of a truth value. */
static Value case_of_term(Term term) {
    return term.node ? value_with_node(value_number(term.value), term.node) : value_of_term(term);
}

Term term_if(Graph *graph, Term condition, Term if_true, Term if_false) {
    const Term taken = condition.value != 0 ? if_true : if_false;
    if (!condition.node) {
        return isnan(condition.value) ? condition : taken;
    }
    return (Term){isnan(condition.value) ? NAN : taken.value,
                  graph_if(graph, condition, case_of_term(if_true), case_of_term(if_false))};
}

Term term_unless_error(Graph *graph, Term term, Term otherwise) {
    if (!(graph_traits(graph, term.node) & NODE_MAY_ERR)) {
        return term.node || !isnan(term.value) ? term : otherwise;
    }
    return (Term){isnan(term.value) ? otherwise.value : term.value,
                  graph_unless_error(graph, case_of_term(term), case_of_term(otherwise))};
}

Term term_passes(Graph *graph, Term number, unsigned orders, double limit) {
    const Threshold thresholds[] = {{limit, false}, {limit, true}};
    const Value cases[] = {value_boolean(orders & ORDER_LESS), value_boolean(orders & ORDER_EQUAL),
                           value_boolean(orders & ORDER_GREATER)};
    const Value taken = cases[(number.value >= limit) + (number.value > limit)];
    return (Term){isnan(number.value) ? NAN : (double)taken.boolean,
                  number.node ? graph_choice(graph, number, 3, thresholds, cases) : 0};
}

Value graph_failing_with(Graph *graph, Value value, Value other) {
    const GraphNode node =
        value.node ? graph_choice(graph, term_of_scalar(value), 1, NULL, &other) : other.node;
    return value_with_node(value.kind == VALUE_ERROR ? value : other, node);
}

static Value number_unless_error(Value value, void *data G_GNUC_UNUSED) {
    return value.kind == VALUE_ERROR
               ? value
               : value_with_node(value_number(value.node ? term_of_scalar(value).value : 0),
                                 value.node);
}

GraphNode graph_unless_error(Graph *graph, Value value, Value otherwise) {
    Term tested = term_of_scalar(value);
    if (graph_is_mixed(graph, value.node)) {
        tested.node = graph_map_cases(graph, value.node, number_unless_error, NULL);
        tested.value = value.kind == VALUE_ERROR ? NAN : graph->values[tested.node];
    }
    const GraphNode node = graph_if(graph, term_fails(graph, tested), otherwise, value);
    if (node > MAX(value.node, otherwise.node) && value.kind == VALUE_NUMBER &&
        !(graph_traits(graph, node) & NODE_MIXED)) {
        graph->steps[node].class = graph->steps[value.node].class;
    }
    return node;
}

/* Some value of the node's kind, with the node. */
static Value mapped_choice(const Graph *graph, GraphNode node, Value only) {
    if (!node) {
        return only;
    }
    const double value = graph->values[node];
    if (isnan(value)) {
        return value_with_node(value_error(ERROR_VALUE), node);
    }
    const bool truth = graph_traits(graph, node) & NODE_TRUTH;
    return value_with_node(
        truth && only.kind != VALUE_NUMBER ? value_boolean(value != 0) : value_number(value), node);
}

static Value map_node(Graph *graph, GraphNode node, CaseMap map, void *data) {
    const Step step = graph->steps[node];
    if (step.kind == STEP_CASE) {
        return map(*(const Value *)step.detail, data);
    }
    const size_t count = graph_operands(graph, node).count - 1;
    g_autofree Value *cases = g_new(Value, count);
    for (size_t k = 0; k < count; k++) {
        cases[k] = map_node(graph, graph_operands(graph, node).nodes[k + 1], map, data);
    }
    const GraphNode key = graph_operands(graph, node).nodes[0];
    const ChoiceDetail *detail = step.detail;
    return mapped_choice(
        graph,
        graph_choice(graph, (Term){graph->values[key], key}, count, detail->thresholds, cases),
        cases[0]);
}

GraphNode graph_map_cases(Graph *graph, GraphNode mixed, CaseMap map, void *data) {
    return graph_is_mixed(graph, mixed) && !graph->full ? map_node(graph, mixed, map, data).node
                                                        : graph_opaque(graph, 0, mixed);
}

Term term_map(Graph *graph, Value value, CaseMap map, void *data) {
    if (graph_is_mixed(graph, value.node) && !graph->full) {
        return term_of_scalar(map_node(graph, value.node, map, data));
    }
    if (!graph_may_change_kind(graph, value.node)) {
        return term_of_scalar(map(value, data));
    }
    const Term now =
        term_of_scalar(map(value.kind == VALUE_NUMBER ? value : value_with_node(value, 0), data));
    return (Term){now.value, graph_opaque(graph, now.node, value.node)};
}

static Value zero_if_blank(Value value, void *data G_GNUC_UNUSED) {
    return value_is_empty(value) ? value_number(0) : value;
}

GraphNode graph_without_blanks(Graph *graph, GraphNode node) {
    const bool has_blank =
        graph_is_mixed(graph, node) && ((const ChoiceDetail *)graph->steps[node].detail)->has_blank;
    return has_blank ? graph_map_cases(graph, node, zero_if_blank, NULL) : node;
}

Term term_table(Graph *graph, const GraphTable *table, Term row, Term column) {
    const Step step = {0, STEP_TABLE, GRAPH_OPAQUE, 0, NODE_MAY_FAIL, .detail = table};
    const double value = operation_value(&step, row.value, column.value, NULL);
    row = graph_with_node(graph, row);
    column = graph_with_node(graph, column);
    graph_make_room(graph, 2);
    graph_push(graph, row, 0);
    graph_push(graph, column, 0);
    return graph_close(graph, step, value);
}

void graph_assume_not_zero(Graph *graph, GraphNode index) {
    const Assumption assumption = {index, graph->assumptions};
    graph->assumptions = arena_copy(&graph->arena, &assumption, sizeof assumption);
}

bool graph_has_assumptions(const Graph *graph) {
    return graph->assumptions != NULL;
}

bool graph_assumptions_hold(const Graph *graph, const Interval *intervals) {
    for (const Assumption *each = graph->assumptions; each; each = each->next) {
        if (intervals[each->index].low < 1 && intervals[each->index].high > -1) {
            return false;
        }
    }
    return true;
}

GraphNode graph_join(Graph *graph, Value prefix, Term number) {
    const GraphNode node = graph_opaque(graph, 0, number.node);
    if (graph_wants_all_branches(graph)) {
        const JoinedNumber joined = {value_copy(&graph->arena, prefix).text, number};
        g_hash_table_insert(graph->joins, GUINT_TO_POINTER(node),
                            arena_copy(&graph->arena, &joined, sizeof joined));
    }
    return node;
}

const JoinedNumber *graph_joined(Graph *graph, GraphNode node) {
    return graph_traits(graph, node) & NODE_FROZEN && !graph->full
               ? g_hash_table_lookup(graph->joins, GUINT_TO_POINTER(node))
               : NULL;
}
