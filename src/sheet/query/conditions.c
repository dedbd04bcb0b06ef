#include "sheet/query/conditions.h"

#include "sheet/operators/operators.h"

#include <string.h>

enum { MOST_KEYS = 32, LINES_PER_ODD_TEXT = 8 };

static ValueSet all_values(const Elements *elements) {
    ValueSet set = elements->others;
    set_unite(&set, elements->faults.set);
    set_unite(&set, elements->texts.set);
    set_unite(&set, elements->blanks.set);
    return set;
}

static bool is_among(const QueryNode *const *nodes, int32_t count, const QueryNode *node) {
    for (int32_t i = 0; i < count; i++) {
        if (nodes[i] == node) {
            return true;
        }
    }
    return false;
}

static bool is_kept(const QueryParts *parts, const QueryNode *node) {
    return is_among(parts->kept, parts->kept_count, node);
}

static bool keep(QueryParts *parts, QueryNode *node) {
    if (is_kept(parts, node)) {
        return true;
    }
    const int32_t lines = parts->query.stored;
    if (parts->kept_count + parts->refused_count == G_N_ELEMENTS(parts->kept) ||
        is_among(parts->refused, parts->refused_count, node)) {
        return false;
    }
    if (!node_keep(parts->context, node, lines, lines)) {
        parts->refused[parts->refused_count++] = node;
        return false;
    }
    parts->kept[parts->kept_count++] = node;
    return true;
}

static void add_list(QueryCondition *condition, Places lines) {
    if (lines.count > 0) {
        condition->lists[condition->list_count++] = lines;
        condition->size += lines.count;
    }
}

/* A blank equals 0, "" and FALSE. */
static void add_equal_lines(const QueryParts *parts, QueryCondition *condition, Value key) {
    const int32_t lines = parts->query.stored;
    const Value like_blank[] = {value_number(0), value_text(text_empty()), value_boolean(false)};
    for (size_t i = 0; i < (value_is_empty(key) ? G_N_ELEMENTS(like_blank) : 1); i++) {
        add_list(condition, node_lines_like(parts->context, condition->subject,
                                            value_is_empty(key) ? like_blank[i] : key, lines));
    }
    if (value_compare(key, value_blank()) == 0) {
        add_list(condition, occurrences_within(&condition->subject->elements->blanks, lines));
    }
}

static bool is_indexed(const QueryCondition *condition) {
    const QueryNode *node = condition->node;
    if (node->action.kind == QUERY_OPERATOR) {
        return node->action.variant == OPERATOR_EQUAL || node->action.variant == OPERATOR_UNEQUAL;
    }
    /* Functions turn other values into text first. */
    return condition->key.kind == VALUE_TEXT && !condition->subject->elements->others.kinds;
}

static void find_lines_with_word(const QueryParts *parts, QueryCondition *condition) {
    const Text *word = condition->key.text;
    if (condition->subject->action.width > 1 || word->length == 0 || strpbrk(word->bytes, "*?~")) {
        return;
    }
    condition->usual.kinds = SET_OTHER_ERRORS;
    condition->size = 0;
    condition->lists = ARENA_NEW(parts->context->host->arena, Places, 1);
    add_list(condition,
             node_lines_with(parts->context, condition->subject, word, parts->query.stored));
}

static void find_unusual_lines(const QueryParts *parts, QueryCondition *condition) {
    const Value key = condition->key;
    const int32_t keys = key.kind == VALUE_ARRAY ? key.array->columns : 1;
    if (!is_indexed(condition) || keys > MOST_KEYS) {
        return;
    }
    if (node_finds_word(condition->node)) {
        find_lines_with_word(parts, condition);
        return;
    }
    const QueryAction action = condition->node->action;
    const bool unequal = action.kind == QUERY_OPERATOR && action.variant == OPERATOR_UNEQUAL;
    condition->usual.kinds = unequal ? SET_TRUE : SET_FALSE;
    condition->size = 0;
    condition->lists = ARENA_NEW(parts->context->host->arena, Places, 4 * keys);
    for (int32_t i = 0; i < keys; i++) {
        add_equal_lines(parts, condition, key.kind == VALUE_ARRAY ? key.array->cells[i] : key);
    }
}

static int32_t condition_index(const QueryParts *parts, const QueryNode *node) {
    for (int32_t i = 0; i < parts->condition_count; i++) {
        if (parts->conditions[i].node == node) {
            return i;
        }
    }
    return -1;
}

/* Returns whether the node is a comparison of kept elements with a constant. */
static bool add_comparison(QueryParts *parts, QueryNode *node) {
    if (!node_compares_with_constant(node)) {
        return false;
    }
    const bool key_first = !node->operands[0].query.node;
    QueryCondition condition = {node, node->operands[key_first].query.node,
                                node->operands[!key_first].value, .size = -1};
    if (!keep(parts, condition.subject)) {
        return false;
    }
    const unsigned tracking = SET_TRACKED | SET_UNSTEADY;
    if (parts->condition_count < MOST_CONDITIONS &&
        !(all_values(condition.subject->elements).kinds & tracking) &&
        !(set_of_constant(parts->context->host, condition.key).kinds & (tracking | SET_ERRORS))) {
        find_unusual_lines(parts, &condition);
        parts->conditions[parts->condition_count++] = condition;
    }
    return true;
}

static void add_search(QueryParts *parts, QueryNode *node) {
    Unseen *unseen = unseen_of(parts->context, node, parts->query.stored);
    if (unseen && parts->condition_count < MOST_CONDITIONS) {
        parts->conditions[parts->condition_count++] =
            (QueryCondition){node, .unseen = unseen, .size = -1, .usual = {SET_NUMBERS, 1, 0x1p53}};
    }
}

static void visit(QueryParts *parts, QueryNode *node) {
    if (condition_index(parts, node) >= 0 || add_comparison(parts, node)) {
        return;
    }
    /* Keeping a node hides the conditions in it, but so does a function that sets can't follow. */
    if (((!node->conditional || !set_follows(node)) && keep(parts, node)) ||
        !node_is_derived(node)) {
        return;
    }
    add_search(parts, node);
    for (int32_t i = 0; i < node->count; i++) {
        if (operand_is_elementwise(&node->operands[i])) {
            visit(parts, node->operands[i].query.node);
        }
    }
}

void parts_find(QueryParts *parts, const QueryContext *context, ArrayQuery query) {
    parts->context = context;
    parts->query = query;
    parts->condition_count = parts->kept_count = parts->refused_count = 0;
    visit(parts, query.node);
}

static bool has_odd_texts(const Elements *elements) {
    return (int32_t)elements->texts.lines->len <= elements->lines / LINES_PER_ODD_TEXT;
}

int32_t parts_odd_lines(const QueryParts *parts, Places *lists) {
    int32_t count = 0;
    for (int32_t i = 0; i < parts->kept_count; i++) {
        const Elements *elements = parts->kept[i]->elements;
        lists[count] = occurrences_within(&elements->faults, parts->query.stored);
        count += lists[count].count > 0;
        if (has_odd_texts(elements)) {
            lists[count] = occurrences_within(&elements->texts, parts->query.stored);
            count += lists[count].count > 0;
        }
    }
    return count;
}

static ValueSet kept_values(const Elements *elements, bool without_odd_lines) {
    if (!without_odd_lines) {
        return all_values(elements);
    }
    ValueSet set = elements->others;
    set_unite(&set, elements->blanks.set);
    if (!has_odd_texts(elements)) {
        set_unite(&set, elements->texts.set);
    }
    return set;
}

static ValueSet values_of(const QueryParts *parts, const Assumptions *assumptions,
                          const QueryNode *node) {
    const Host *host = parts->context->host;
    const int32_t index = condition_index(parts, node);
    if (index >= 0 && assumptions->results[index].kinds) {
        const QueryNode *subject = parts->conditions[index].subject;
        ValueSet set = assumptions->results[index];
        set.kinds |= subject ? values_of(parts, assumptions, subject).kinds & SET_ERRORS : 0;
        return set;
    }
    if (is_kept(parts, node)) {
        return kept_values(node->elements, assumptions->without_odd_lines);
    }
    if (!node_is_derived(node)) {
        return set_of_anything(host);
    }
    ValueSet sets[MOST_QUERY_OPERANDS];
    for (int32_t i = 0; i < node->count; i++) {
        const QueryOperand *operand = &node->operands[i];
        if (operand->query.length > 0) {
            return set_of_anything(host);
        }
        sets[i] = operand->query.node ? values_of(parts, assumptions, operand->query.node)
                                      : set_of_constant(host, operand->value);
    }
    return set_of_result(parts->context, node, sets);
}

ValueSet parts_values(const QueryParts *parts, const Assumptions *assumptions) {
    return values_of(parts, assumptions, parts->query.node);
}
