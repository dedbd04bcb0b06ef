#include "sheet/query/elements.h"

#include "base/text/region.h"
#include "functions/call.h"
#include "sheet/operators/operators.h"

#include <string.h>

enum { BYTES_PER_ELEMENT = 64 /* with its share of an index */ };

void elements_free(Elements *elements) {
    if (elements) {
        g_free(elements->values);
        g_array_unref(elements->faults.lines);
        g_array_unref(elements->texts.lines);
        g_array_unref(elements->blanks.lines);
        key_index_free(elements->keys);
        g_free(elements);
    }
}

static Value product_of(const Value *factors, int32_t count) {
    Value product = value_number(1);
    for (int32_t i = 0; i < count; i++) {
        if (factors[i].kind == VALUE_ERROR) {
            return factors[i];
        }
        product.number *= factors[i].kind == VALUE_NUMBER ? factors[i].number : 0;
        product.node = MAX(product.node, factors[i].node); /* only to show that it is tracked */
    }
    return isfinite(product.number) ? product : value_error(ERROR_NUM);
}

Value node_apply(Host *host, const QueryNode *node, const Value *operands) {
    const Function *function = node->action.function;
    if (node->action.kind == QUERY_FACTORS) {
        return product_of(operands, node->count);
    }
    if (node->action.kind == QUERY_OPERATOR) {
        return host->graph
                   ? operate(host, node->action.variant, operands[0], operands[1])
                   : operate_on_scalars(host, node->action.variant, operands[0], operands[1]);
    }
    const Call call = {function, operands, node->count, true, host, NULL, NULL};
    return function_chooses(function) ? function->body(&call)
                                      : value_intersect(host, call_function(&call));
}

static Value derived_element(Host *host, const QueryNode *node, int32_t line, int32_t field) {
    Value operands[MOST_QUERY_OPERANDS];
    for (int32_t i = 0; i < node->count; i++) {
        const QueryOperand *operand = &node->operands[i];
        if (operand_is_elementwise(operand)) {
            operands[i] = node_element(host, operand->query.node, line, field);
        } else if (operand->value.kind == VALUE_ARRAY) {
            operands[i] = operand->value.array->cells[field];
        } else {
            operands[i] = operand->value;
        }
    }
    return node_apply(host, node, operands);
}

Value node_element(Host *host, const QueryNode *node, int32_t line, int32_t field) {
    const QueryAction *action = &node->action;
    field = action->width == 1 ? 0 : field;
    if (node->elements && line < node->elements->lines) {
        return node->elements->values[(size_t)line * (size_t)action->width + (size_t)field];
    }
    switch (action->kind) {
    case QUERY_RANGE: {
        const Area area = node_area(node, line + 1);
        const int32_t column = action->across ? area.right : area.left + field;
        return host->methods->value(host, (Address){area.sheet, area.bottom, column});
    }
    case QUERY_GIVEN:
        return action->across ? node->result.array->cells[line]
                              : array_at(node->result.array, line, field);
    case QUERY_NUMBERING:
        return value_number(node->operands[0].value.number + line);
    case QUERY_ASSUMED:
        return node->operands[1].value;
    default:
        return derived_element(host, node, line, field);
    }
}

static Elements *elements_new(void) {
    Elements *elements = g_new0(Elements, 1);
    elements->faults.lines = g_array_new(FALSE, FALSE, sizeof(int32_t));
    elements->texts.lines = g_array_new(FALSE, FALSE, sizeof(int32_t));
    elements->blanks.lines = g_array_new(FALSE, FALSE, sizeof(int32_t));
    return elements;
}

static void classify(Elements *elements, ValueSet set, int32_t line) {
    Occurrences *occurrences = NULL;
    if (set.kinds & (SET_ERRORS | SET_UNSTEADY)) {
        occurrences = &elements->faults;
    } else if (set.kinds & (SET_TEXTS | SET_EMPTY_TEXT)) {
        occurrences = &elements->texts;
    } else if (set.kinds & SET_BLANK) {
        occurrences = &elements->blanks;
    }
    set_unite(occurrences ? &occurrences->set : &elements->others, set);
    GArray *lines = occurrences ? occurrences->lines : NULL;
    if (lines && (!lines->len || g_array_index(lines, int32_t, lines->len - 1) != line)) {
        g_array_append_val(lines, line);
    }
}

/* Stops early if the formula can't be calculated. */
static void extend(const QueryContext *context, QueryNode *node, int32_t lines) {
    Host *host = context->host;
    Elements *elements = node->elements;
    const int32_t width = node->action.width;
    for (; elements->lines < lines; elements->lines++) {
        const Arena mark = *host->arena;
        Value *values = elements->values + (size_t)elements->lines * (size_t)width;
        for (int32_t field = 0; field < width; field++) {
            const Value value = node_element(host, node, elements->lines, field);
            values[field] = node_is_derived(node) ? value_copy(store_arena(context), value) : value;
        }
        if (host->waiting) {
            return;
        }
        for (int32_t field = 0; field < width; field++) {
            classify(elements, set_of_value(host, values[field]), elements->lines);
        }
        arena_rewind(host->arena, mark);
    }
}

static bool make_room(const QueryContext *context, QueryNode *node, int32_t lines) {
    const int32_t room = node->elements ? node->elements->capacity : 0;
    if (lines <= room) {
        return true;
    }
    const size_t width = (size_t)node->action.width;
    const int32_t capacity = MAX(lines, room + room / 2);
    if (!node_claim(context, node, (size_t)(capacity - room) * width * BYTES_PER_ELEMENT)) {
        return false;
    }
    Elements *elements = node->elements = node->elements ? node->elements : elements_new();
    elements->values = g_renew(Value, elements->values, (size_t)capacity * width);
    elements->capacity = capacity;
    return true;
}

bool node_keep(const QueryContext *context, QueryNode *node, int32_t lines, int32_t saved) {
    if ((!node->elements && !node_earns(node, saved, lines)) || !make_room(context, node, lines) ||
        !node->elements) {
        return false;
    }
    if (node->elements->lines < lines) {
        const unsigned outer = region_exchange_consulted(0);
        extend(context, node, lines);
        node->aspects |= region_exchange_consulted(outer);
    }
    region_consult(context->host->conventions, node->aspects);
    return node->elements->lines >= lines;
}

/* Numbers are equal if their first 15 digits are. */
static Value as_key(Value value) {
    return value.kind == VALUE_NUMBER ? value_number(number_round15(value.number)) : value;
}

static KeyIndex *keys_of(const QueryContext *context, QueryNode *node, int32_t lines) {
    Elements *elements = node->elements;
    if (!elements->keys) {
        elements->keys = key_index_new(context->host->conventions);
    }
    const int32_t width = node->action.width;
    for (; elements->indexed < lines * width; elements->indexed++) {
        const Value value = elements->values[elements->indexed];
        if (value.kind != VALUE_ERROR && !value_is_empty(value)) {
            key_index_add(elements->keys, as_key(value), elements->indexed / width);
        }
    }
    return elements->keys;
}

Places node_lines_like(const QueryContext *context, QueryNode *node, Value key, int32_t lines) {
    return places_within(key_index_find(keys_of(context, node, lines), as_key(key)), 0, lines);
}

Places node_lines_with(const QueryContext *context, QueryNode *node, const Text *word,
                       int32_t lines) {
    Arena *arena = context->host->arena;
    Text *pattern = text_reserve(arena, (size_t)word->length + 2);
    pattern->bytes[0] = pattern->bytes[word->length + 1] = '*';
    memcpy(pattern->bytes + 1, word->bytes, word->length);
    Places found = places_within(key_index_like(keys_of(context, node, lines), pattern), 0, lines);
    if (found.count > 0) {
        found.at = arena_copy(arena, found.at, (size_t)found.count * sizeof *found.at);
    }
    return found;
}
