#include "sheet/query/nodes.h"

#include "base/system/memory.h"
#include "sheet/operators/operators.h"
#include "sheet/query/elements.h"

#include <string.h>

enum {
    SPARE_BYTES = 8 << 20,
    MOST_KEPT_BYTES = 1 << 30,
    KEPT_PER_RELUCTANCE = 4,
    FIRST_SLOTS = 256,
    LONG_RANGE = 512, /* a search may need only the start of it, even at first sight */
};

/* With the hash beside it, a node needn't be read to be passed over. */
typedef struct NodeSlot {
    QueryNode *node;
    uint32_t hash;
} NodeSlot;

struct QueryStore {
    NodeSlot *slots; /* open addressing */
    size_t slot_count, node_count;
    Arena nodes, arena;
    GPtrArray *keepers; /* the nodes that have claimed bytes */
    size_t kept;        /* the bytes that nodes have claimed */
    size_t limit;       /* for all its bytes, before it is next asked what they are worth */
    bool borrows;
};

/* The `data` of a range. */
typedef struct RangeState {
    uint64_t checked; /* the book's clock when it was last known to be valid */
    int32_t settled;  /* lines that are known to be calculated */
    bool met;
} RangeState;

QueryStore *query_store_new(void) {
    QueryStore *store = g_new(QueryStore, 1);
    *store = (QueryStore){g_new0(NodeSlot, FIRST_SLOTS), FIRST_SLOTS, .keepers = g_ptr_array_new(),
                          .limit = SPARE_BYTES};
    return store;
}

void query_store_free(QueryStore *store) {
    for (guint i = 0; i < store->keepers->len; i++) {
        elements_free(((QueryNode *)store->keepers->pdata[i])->elements);
    }
    g_ptr_array_unref(store->keepers);
    g_free(store->slots);
    arena_clear(&store->nodes);
    arena_clear(&store->arena);
    g_free(store);
}

bool query_store_borrows(const QueryStore *store) {
    return store->borrows;
}

Arena *store_arena(const QueryContext *context) {
    return &context->store->arena;
}

Area node_area(const QueryNode *range, int32_t length) {
    Area area = range->operands[0].value.reference->areas[0];
    *(range->action.across ? &area.right : &area.bottom) += length - 1;
    return area;
}

static bool range_is_outdated(const Book *book, const QueryNode *range) {
    const RangeState *state = range->data;
    const Area area = node_area(range, MAX(state->settled, 1));
    for (int32_t i = area.left; i <= area.right && book_column(book, area.sheet, i); i++) {
        if (book_column(book, area.sheet, i)->changed > state->checked) {
            return true;
        }
    }
    return false;
}

static bool is_outdated(const Book *book, const QueryNode *node, int depth) {
    if (node->action.kind == QUERY_RANGE) {
        return range_is_outdated(book, node);
    }
    bool outdated = node->stamp && node->stamp != dependencies_of(book)->clock;
    for (int32_t i = 0; i < node->count && depth > 0 && !outdated; i++) {
        const QueryNode *operand = node->operands[i].query.node;
        outdated = operand && is_outdated(book, operand, depth - 1);
    }
    return outdated;
}

bool query_store_is_full(QueryStore *store, const Book *book) {
    enum { DEEPEST_ASKED = 6, ROOM_PER_LIVE_BYTE = 4 };
    const size_t held = store->nodes.held + MAX(store->arena.held, store->kept);
    if (held <= store->limit) {
        return false;
    }
    size_t live = 0;
    for (guint i = 0; i < store->keepers->len; i++) {
        const QueryNode *node = store->keepers->pdata[i];
        live += is_outdated(book, node, DEEPEST_ASKED) ? 0 : node->bytes;
    }
    /* So building the live part again takes a fixed share of the time. */
    store->limit = held + held / 2;
    return held > ROOM_PER_LIVE_BYTE * live || held > 2 * (size_t)MOST_KEPT_BYTES;
}

bool node_earns(QueryNode *node, int64_t saved, int64_t cost) {
    node->work += saved;
    if (node->work <= cost * (1 + node->origin->kept / KEPT_PER_RELUCTANCE)) {
        return false;
    }
    node->origin->kept++;
    node->work = 0;
    return true;
}

bool node_claim(const QueryContext *context, QueryNode *node, size_t bytes) {
    if (context->store->kept + bytes > MOST_KEPT_BYTES || !memory_claim(bytes)) {
        return false;
    }
    if (node->bytes == 0 && bytes > 0) {
        g_ptr_array_add(context->store->keepers, node);
    }
    context->store->kept += bytes;
    node->bytes += bytes;
    return true;
}

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 32;
}

static uint64_t number_bits(double number) {
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static uint64_t constant_hash(Value value) {
    uint64_t hash = value.kind + ((uint64_t)value.node << 8);
    if (value.kind == VALUE_NUMBER) {
        return mix(hash, number_bits(value.number));
    }
    if (value.kind == VALUE_REFERENCE) {
        return mix(hash, address_key(area_corner(value.reference->areas[0])));
    }
    for (size_t i = 0; value.kind == VALUE_ARRAY && i < array_stored_size(value.array); i++) {
        hash = mix(hash, constant_hash(value.array->cells[i]));
    }
    return value.kind == VALUE_TEXT ? mix(hash, g_str_hash(value.text->bytes)) : hash;
}

static bool same_constant(Value a, Value b);

static bool same_array(const Array *a, const Array *b) {
    bool same = a->rows == b->rows && a->columns == b->columns && a->stored_rows == b->stored_rows;
    for (size_t i = 0; same && i < array_stored_size(a); i++) {
        same = same_constant(a->cells[i], b->cells[i]);
    }
    return same;
}

static bool same_constant(Value a, Value b) {
    if (a.kind != b.kind || a.node != b.node) {
        return false;
    }
    switch (a.kind) {
    case VALUE_NUMBER:
        return number_bits(a.number) == number_bits(b.number);
    case VALUE_ARRAY:
        return same_array(a.array, b.array);
    case VALUE_REFERENCE:
        return memcmp(a.reference->areas, b.reference->areas, sizeof(Area)) == 0;
    default:
        return value_identical(a, b);
    }
}

static bool is_tracked(Value constant) {
    bool tracked = constant.node;
    for (size_t i = 0; constant.kind == VALUE_ARRAY && i < array_stored_size(constant.array); i++) {
        tracked = tracked || constant.array->cells[i].node;
    }
    return tracked;
}

/* A node's identity but for its operands. */
typedef struct NodeKey {
    QueryAction action;
    uint64_t stamp;
    uint32_t hash, conventions;
    int32_t count;
} NodeKey;

static NodeKey key_of(const QueryContext *context, QueryAction action, const QueryOperand *operands,
                      int32_t count) {
    const Conventions conventions = context->host->conventions;
    NodeKey key = {action, .count = count,
                   .conventions = conventions.date1904 + 2U * conventions.group_space +
                                  8U * conventions.region};
    uint64_t hash = mix((uintptr_t)action.function, action.kind + 256U * action.variant);
    for (int32_t i = 0; i < count; i++) {
        hash = mix(hash, (uintptr_t)operands[i].query.node);
        hash = mix(hash, constant_hash(operands[i].value) + (uint64_t)operands[i].query.length);
        if (context->host->graph && is_tracked(operands[i].value)) {
            key.stamp = dependencies_of(context->book)->clock;
        }
    }
    key.hash = (uint32_t)mix(hash, key.stamp);
    return key;
}

static bool is_node(const QueryNode *node, const NodeKey *key, const QueryOperand *operands) {
    const QueryAction *a = &node->action;
    const QueryAction *b = &key->action;
    bool same = a->function == b->function && a->kind == b->kind && a->variant == b->variant &&
                a->across == b->across && a->width == b->width && node->stamp == key->stamp &&
                node->conventions == key->conventions && node->count == key->count;
    for (int32_t i = 0; same && i < key->count; i++) {
        same = memcmp(&node->operands[i].query, &operands[i].query, sizeof(ArrayQuery)) == 0 &&
               same_constant(node->operands[i].value, operands[i].value);
    }
    return same;
}

/* The slot that holds the node, or the free one where it belongs. */
static NodeSlot *find_slot(const QueryStore *store, const NodeKey *key,
                           const QueryOperand *operands) {
    for (size_t probe = key->hash;; probe++) {
        NodeSlot *slot = &store->slots[probe & (store->slot_count - 1)];
        if (!slot->node || (slot->hash == key->hash && is_node(slot->node, key, operands))) {
            return slot;
        }
    }
}

static void grow_slots(QueryStore *store) {
    g_autofree NodeSlot *old = store->slots;
    const size_t old_count = store->slot_count;
    store->slot_count *= 4;
    store->slots = g_new0(NodeSlot, store->slot_count);
    for (size_t i = 0; i < old_count; i++) {
        if (!old[i].node) {
            continue;
        }
        size_t probe = old[i].hash;
        while (store->slots[probe & (store->slot_count - 1)].node) {
            probe++;
        }
        store->slots[probe & (store->slot_count - 1)] = old[i];
    }
}

bool node_finds_word(const QueryNode *node) {
    return node->count == 2 && (node_calls(node, "SEARCH") || node_calls(node, "FIND")) &&
           !node->operands[0].query.node;
}

bool node_compares_with_constant(const QueryNode *node) {
    const bool compares =
        (node->action.kind == QUERY_OPERATOR && operator_compares(node->action.variant)) ||
        node_calls(node, "EXACT") || node_finds_word(node);
    return compares && (!node->operands[0].query.node || !node->operands[1].query.node);
}

static QueryNode *node_new(Arena *arena, const NodeKey *key, const QueryOperand *operands) {
    QueryNode *node = arena_take(arena, sizeof *node + (size_t)key->count * sizeof *operands);
    *node = (QueryNode){key->action, key->stamp, key->conventions, (uint8_t)key->count, .size = 1};
    for (int32_t i = 0; i < key->count; i++) {
        const Value value = operands[i].value;
        const QueryNode *operand = operands[i].query.node;
        node->operands[i].query = operands[i].query;
        node->operands[i].value = value.kind == VALUE_REFERENCE
                                      ? value_area(arena, value.reference->areas[0])
                                      : value_copy(arena, value);
        node->origin = !node->origin && operand ? operand->origin : node->origin;
        if (operand && operands[i].query.length == 0 && node_is_derived(node)) {
            node->size = (uint8_t)MIN(node->size + operand->size, UINT8_MAX);
            node->conditional = node->conditional || operand->conditional;
            node->searches = node->searches || operand->searches;
        }
        node->searches = node->searches || (operands[i].query.length && node_is_derived(node));
    }
    node->origin = node->origin ? node->origin : node;
    node->conditional = node->conditional || node_compares_with_constant(node);
    return node;
}

QueryNode *node_find(const QueryContext *context, QueryAction action, const QueryOperand *operands,
                     int32_t count) {
    QueryStore *store = context->store;
    if (store->node_count > store->slot_count / 2) {
        grow_slots(store);
    }
    const NodeKey key = key_of(context, action, operands, count);
    NodeSlot *slot = find_slot(store, &key, operands);
    if (!slot->node) {
        *slot = (NodeSlot){node_new(&store->nodes, &key, operands), key.hash};
        store->node_count++;
    }
    return slot->node;
}

/* The node of the range that begins with this line, as the cells now are. */
static QueryNode *current_range(const QueryContext *context, Area line, bool across) {
    const uint64_t clock = dependencies_of(context->book)->clock;
    const QueryAction action = {.kind = QUERY_RANGE, .across = across, .width = area_columns(line)};
    const QueryOperand first = {.value = value_area(context->host->arena, line)};
    QueryNode *node = node_find(context, action, &first, 1);
    const RangeState *state = node->data;
    if (state && state->checked != clock && range_is_outdated(context->book, node)) {
        const NodeKey key = key_of(context, action, &first, 1);
        NodeSlot *slot = find_slot(context->store, &key, &first);
        g_clear_pointer(&node->elements, elements_free);
        node = slot->node = node_new(&context->store->nodes, &key, &first);
    }
    if (!node->data) {
        node->data = arena_copy(&context->store->nodes, &(RangeState){0}, sizeof(RangeState));
    }
    ((RangeState *)node->data)->checked = clock;
    return node;
}

static bool is_calculated(const QueryContext *context, QueryNode *range, int32_t length) {
    RangeState *state = range->data;
    if (length <= state->settled) {
        return true;
    }
    Area rest = node_area(range, length);
    *(range->action.across ? &rest.left : &rest.top) += state->settled;
    if (!context->as_stored && !area_is_settled_for(context->book, rest, context->shared)) {
        return false;
    }
    state->settled = length;
    return true;
}

bool node_of_range(const QueryContext *context, Value reference, ArrayQuery *query) {
    if (!value_is_area(reference) || reference.node) {
        return false;
    }
    const Area area = reference.reference->areas[0];
    const bool across = area_rows(area) == 1 && area_columns(area) > 1;
    const Area line = {area.sheet, area.top, area.left, area.top, across ? area.left : area.right};
    query->node = current_range(context, line, across);
    query->stored = query->length = across ? area_columns(area) : area_rows(area);
    if (!across) {
        const Area used = book_clip(context->book, area);
        query->stored = MIN(query->length, (area_is_empty(used) ? 0 : area_rows(used)) + 1);
    }
    return is_calculated(context, query->node, query->length);
}

Value value_of_query(const QueryContext *context, ArrayQuery query) {
    return (Value){.kind = VALUE_QUERY,
                   .query = arena_copy(context->host->arena, &query, sizeof query)};
}

Value query_of_range(const QueryContext *context, Value reference) {
    ArrayQuery query;
    if (!node_of_range(context, reference, &query)) {
        return reference;
    }
    RangeState *state = query.node->data;
    const int64_t size = (int64_t)query.stored * query.node->action.width;
    const bool known = state->met || query.stored >= LONG_RANGE;
    state->met = true;
    return known && size >= FEWEST_QUERIED && size <= LIMIT_ARRAY_CELLS
               ? value_of_query(context, query)
               : reference;
}

Value query_of_lasting(const QueryContext *context, Value array, QueryNode *origin) {
    if (array.kind != VALUE_ARRAY || array.node ||
        array_stored_size(array.array) < FEWEST_QUERIED) {
        return array;
    }
    const Array *cells = array.array;
    const bool across = cells->rows == 1;
    const QueryOperand identity = {{.node = origin}, value_number((double)(uintptr_t)cells)};
    const QueryAction action = {
        .kind = QUERY_GIVEN, .across = across, .width = across ? 1 : cells->columns};
    QueryNode *node = node_find(context, action, &identity, 1);
    node->result = array;
    return value_of_query(context, across ? (ArrayQuery){node, cells->columns, cells->columns}
                                          : (ArrayQuery){node, cells->rows, cells->stored_rows});
}

Value query_of_array(const QueryContext *context, Value array) {
    const Value query = query_of_lasting(context, array, NULL);
    context->store->borrows = context->store->borrows || query.kind == VALUE_QUERY;
    return query;
}

Array *node_new_array(Arena *arena, const QueryNode *node, int32_t lines) {
    return node->action.across ? array_new(arena, 1, lines)
                               : array_new(arena, lines, node->action.width);
}
