#include "sheet/query/unseen.h"

#include "sheet/query/elements.h"

#include <string.h>

struct Unseen {
    const QueryNode *node; /* with the list as it now is */
    int32_t lines, list_length;
    /* Forwards and backwards: how many lines from each on are known to be seen. */
    int32_t *skips[2];
};

bool function_searches_list(const Function *function) {
    return g_str_equal(function->name, "COUNTIF") || g_str_equal(function->name, "COUNTIFS") ||
           g_str_equal(function->name, "MATCH") || g_str_equal(function->name, "XMATCH");
}

static bool stays_seen(const QueryNode *node) {
    if (node->action.kind != QUERY_EACH || node->action.width > 1 ||
        !function_searches_list(node->action.function)) {
        return false;
    }
    if (node_calls(node, "MATCH")) {
        return node->count == 3 && value_identical(node->operands[2].value, value_number(0));
    }
    return !node_calls(node, "XMATCH") || node->count == 2;
}

Unseen *unseen_of(const QueryContext *context, const QueryNode *node, int32_t lines) {
    if (!stays_seen(node)) {
        return NULL;
    }
    QueryOperand operands[MOST_QUERY_OPERANDS];
    int32_t list_length = 0;
    for (int32_t i = 0; i < node->count; i++) {
        operands[i] = node->operands[i];
        if (operands[i].query.length > 0) {
            if (list_length && operands[i].query.length != list_length) {
                return NULL;
            }
            list_length = operands[i].query.length;
            operands[i] = (QueryOperand){.query = {operands[i].query.node, 1, 1}};
        }
    }
    const QueryAction action = {node->action.function, QUERY_UNSEEN, .width = lines};
    QueryNode *holder = node_find(context, action, operands, node->count);
    const size_t bytes = 2 * (size_t)lines * sizeof(int32_t);
    if (!holder->data && node_earns(holder, lines, lines) && node_claim(context, holder, bytes)) {
        int32_t *skips = arena_take(store_arena(context), bytes);
        const Unseen fresh = {NULL, lines, INT32_MAX, {skips, skips + lines}};
        holder->data = arena_copy(store_arena(context), &fresh, sizeof fresh);
    }
    Unseen *unseen = holder->data;
    if (unseen) {
        if (list_length < unseen->list_length) {
            memset(unseen->skips[0], 0, bytes);
        }
        unseen->node = node;
        unseen->list_length = list_length;
    }
    return unseen;
}

static bool is_seen(Host *host, const Unseen *unseen, int32_t line) {
    const Arena mark = *host->arena;
    const Value found = node_element(host, unseen->node, line, 0);
    if (!host->waiting) {
        arena_rewind(host->arena, mark);
    }
    return found.kind == VALUE_NUMBER && found.number >= 1 && !found.node && !host->waiting;
}

int32_t unseen_next(Host *host, Unseen *unseen, int32_t line, bool backwards) {
    int32_t *skips = unseen->skips[backwards];
    const int32_t step = backwards ? -1 : 1;
    int32_t found = line;
    while (found >= 0 && found < unseen->lines && (skips[found] || is_seen(host, unseen, found))) {
        skips[found] = MAX(skips[found], 1);
        found += step * skips[found];
    }
    while (line != found) {
        const int32_t next = line + step * skips[line];
        skips[line] = step * (found - line);
        line = next;
    }
    return found < unseen->lines ? found : -1;
}
