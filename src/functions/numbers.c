#include "functions/numbers.h"

#include "base/system/limits.h"
#include "base/system/memory.h"
#include "base/value/coerce.h"
#include "graph/choice.h"

#include <string.h>

enum { FIRST_CAPACITY = 32 };

static Value convert_other(const Host *host, Value item, ValueKind argument, unsigned reading) {
    if (item.kind == VALUE_LAMBDA || (reading & READ_STRICTLY && item.kind == VALUE_BOOLEAN)) {
        return value_error(ERROR_VALUE);
    }
    if (reading & READ_STRICTLY || argument <= VALUE_MISSING) {
        return coerce_number(item, host->conventions);
    }
    bool counted = argument == VALUE_REFERENCE
                       ? reading & READ_ALL_CELLS
                       : reading & READ_ARRAY_TEXT && item.kind == VALUE_TEXT;
    Value number = value_number(item.kind == VALUE_BOOLEAN && item.boolean);
    return value_with_node(counted ? number : value_blank(), item.node);
}

Value reading_convert(const Host *host, Value item, ValueKind argument, unsigned reading) {
    if (item.kind != VALUE_NUMBER && item.kind != VALUE_ERROR && item.kind != VALUE_BLANK) {
        item = convert_other(host, item, argument, reading);
    }
    if (item.kind == VALUE_ERROR && reading & READ_PAST_ERRORS) {
        return value_with_node(value_blank(), item.node);
    }
    return item;
}

bool reading_passes(const Host *host, Address at, unsigned reading) {
    if (!(reading & READ_PAST_TRAITS)) {
        return false;
    }
    unsigned traits = host->methods->traits(host, at);
    return (reading & READ_PAST_SUBTOTALS && traits & TRAIT_SUBTOTAL) ||
           (reading & READ_PAST_HIDDEN_ROWS && traits & TRAIT_HIDDEN_ROW) ||
           (reading & READ_PAST_FILTERED_ROWS && traits & TRAIT_FILTERED_ROW);
}

/* With the copy that a function may sort or work on. */
enum { BYTES_PER_NUMBER = 2 * sizeof(Term) };

typedef struct Gatherer {
    Host *host;
    unsigned reading;
    Numbers numbers;
    size_t capacity;
} Gatherer;

static bool make_room(Gatherer *gatherer, size_t more) {
    Numbers *numbers = &gatherer->numbers;
    size_t needed = numbers->count + more;
    const size_t capacity = MAX(needed, MAX(2 * gatherer->capacity, FIRST_CAPACITY));
    if (needed > LIMIT_ARRAY_CELLS ||
        (needed > gatherer->capacity && !memory_need_scratch(capacity * BYTES_PER_NUMBER))) {
        numbers->error = ERROR_NUM;
        return false;
    }
    if (needed > gatherer->capacity) {
        gatherer->capacity = capacity;
        Term *terms = ARENA_NEW(gatherer->host->arena, Term, gatherer->capacity);
        if (numbers->count > 0) {
            memcpy(terms, numbers->terms, numbers->count * sizeof(Term));
        }
        numbers->terms = terms;
    }
    return true;
}

static inline void gather_item(Gatherer *gatherer, Value item, ValueKind argument) {
    Numbers *numbers = &gatherer->numbers;
    if (item.kind != VALUE_NUMBER) {
        item = reading_convert(gatherer->host, item, argument, gatherer->reading);
    }
    if (item.kind == VALUE_NUMBER) {
        if (numbers->count < gatherer->capacity || make_room(gatherer, 1)) {
            numbers->terms[numbers->count++] = term_of(item);
        }
        return;
    }
    if (item.kind == VALUE_ERROR) {
        numbers->error = item.error;
    }
    if (item.node) {
        numbers->cause = graph_opaque(gatherer->host->graph, numbers->cause, item.node);
    }
}

static void gather_values(Gatherer *gatherer, const Value *values, size_t count,
                          ValueKind argument) {
    Numbers *numbers = &gatherer->numbers;
    size_t i = 0;
    if (count > 0 && !numbers->error && values->kind == VALUE_NUMBER &&
        make_room(gatherer, count)) {
        for (Term *terms = numbers->terms + numbers->count;
             i < count && values[i].kind == VALUE_NUMBER; i++) {
            terms[i] = term_of(values[i]);
        }
        numbers->count += i;
    }
    for (; i < count && !numbers->error; i++) {
        gather_item(gatherer, values[i], argument);
    }
}

/* Appends the last `width` terms `times` more. */
static void gather_repeats(Gatherer *gatherer, size_t width, size_t times) {
    Numbers *numbers = &gatherer->numbers;
    if (numbers->error || !make_room(gatherer, width * times)) {
        return;
    }
    for (size_t end = numbers->count + width * times; numbers->count < end; numbers->count++) {
        numbers->terms[numbers->count] = numbers->terms[numbers->count - width];
    }
}

static void gather_array(Gatherer *gatherer, const Array *array) {
    const Numbers *numbers = &gatherer->numbers;
    size_t width = (size_t)array->columns;
    size_t last_row = array_stored_size(array) - width;
    gather_values(gatherer, array->cells, last_row, VALUE_ARRAY);
    size_t before = numbers->count;
    gather_values(gatherer, array->cells + last_row, width, VALUE_ARRAY);
    gather_repeats(gatherer, numbers->count - before, (size_t)(array->rows - array->stored_rows));
}

static void gather_reference(Gatherer *gatherer, Value reference) {
    Host *host = gatherer->host;
    bool filtered = gatherer->reading & READ_PAST_TRAITS;
    Area area = reference.reference->areas[0];
    if (!filtered && reference.reference->count == 1 && area.left == area.right &&
        host->methods->ready(host, area)) {
        for (Span span; (span = column_take(host, &area)).count > 0;) {
            gather_values(gatherer, span.values, (size_t)span.count, VALUE_REFERENCE);
        }
        return;
    }
    Scan scan = scan_of(host, reference);
    for (const Value *item; !gatherer->numbers.error && (item = scan_next(&scan));) {
        if (!filtered || !reading_passes(host, scan.walk.at, gatherer->reading)) {
            gather_item(gatherer, *item, VALUE_REFERENCE);
        }
    }
}

Numbers numbers_gather(Host *host, const Value *arguments, int32_t count, unsigned reading) {
    Gatherer gatherer = {.host = host, .reading = reading};
    for (int32_t i = 0; i < count && !gatherer.numbers.error; i++) {
        Value argument = arguments[i];
        if (argument.kind == VALUE_REFERENCE) {
            gather_reference(&gatherer, argument);
        } else if (argument.kind == VALUE_ARRAY) {
            gather_array(&gatherer, argument.array);
        } else {
            gather_item(&gatherer, argument, argument.kind);
        }
    }
    for (size_t i = 0; host->graph && reading & READ_PAST_ERRORS && i < gatherer.numbers.count;
         i++) {
        const GraphNode node = gatherer.numbers.terms[i].node;
        if (graph_traits(host->graph, node) & NODE_MAY_ERR && !gatherer.numbers.cause) {
            gatherer.numbers.cause = graph_opaque(host->graph, 0, node);
        }
    }
    return gatherer.numbers;
}

/* Whether the rows past the used ones hold a number. */
static bool tail_has_numbers(const Grid *grid) {
    if (grid->is_range || grid->used_rows >= grid->rows) {
        return false;
    }
    for (int32_t column = 0; column < grid->columns; column++) {
        if (grid_at(grid, grid->rows - 1, column).kind == VALUE_NUMBER) {
            return true;
        }
    }
    return false;
}

/* How many items, in reading order, can matter. */
static int64_t paired_extent(const Grid *first, const Grid *second) {
    if (tail_has_numbers(first) && tail_has_numbers(second)) {
        return grid_size(first);
    }
    int64_t first_used = ((int64_t)first->used_rows + 1) * first->columns;
    int64_t second_used = ((int64_t)second->used_rows + 1) * second->columns;
    return MIN(grid_size(first), MAX(first_used, second_used));
}

static ErrorCode pairing_error(const Value arguments[2], const Grid grids[2]) {
    for (int side = 0; side < 2; side++) {
        Value corner = grid_at(&grids[side], 0, 0);
        if (grid_size(&grids[side]) == 1 && corner.kind == VALUE_ERROR) {
            return corner.error;
        }
        if (is_refused_as_array(arguments[side], &grids[side])) {
            return ERROR_VALUE;
        }
    }
    if (grid_size(&grids[0]) != grid_size(&grids[1])) {
        return ERROR_NA;
    }
    const size_t extent = (size_t)paired_extent(&grids[0], &grids[1]);
    return extent > LIMIT_ARRAY_CELLS || !memory_need_scratch(2 * extent * BYTES_PER_NUMBER)
               ? ERROR_NUM
               : 0;
}

static void skip_item(Graph *graph, Numbers *numbers, Value item) {
    if (item.kind == VALUE_ERROR && !numbers->error) {
        numbers->error = item.error;
    }
    if (item.node &&
        (graph_may_change_kind(graph, item.node) ||
         (graph_traits(graph, item.node) & NODE_MAY_ERR && graph_wants_all_branches(graph)))) {
        numbers->cause = graph_opaque(graph, numbers->cause, item.node);
    }
}

NumberPairs pairs_gather(Host *host, Value first, Value second) {
    const Grid grids[2] = {grid_of_all(host, first), grid_of_all(host, second)};
    Numbers xs = {.error = pairing_error((Value[]){first, second}, grids)};
    int64_t extent = xs.error ? 0 : paired_extent(&grids[0], &grids[1]);
    Numbers ys = {.terms = ARENA_NEW(host->arena, Term, extent)};
    xs.terms = ARENA_NEW(host->arena, Term, extent);
    for (int64_t i = 0; i < extent && !xs.error; i++) {
        Value x = grid_item(&grids[0], i);
        Value y = grid_item(&grids[1], i);
        if (x.kind == VALUE_NUMBER && y.kind == VALUE_NUMBER) {
            xs.terms[xs.count] = term_of(x);
            ys.terms[xs.count++] = term_of(y);
        } else {
            skip_item(host->graph, &xs, x);
            skip_item(host->graph, &ys, y);
        }
    }
    ys.count = xs.count;
    ys.error = xs.error = xs.error ? xs.error : ys.error;
    ys.cause = xs.cause = graph_opaque(host->graph, xs.cause, ys.cause);
    return (NumberPairs){xs, ys};
}

Value numbers_result(Host *host, const Numbers *numbers, Term term) {
    if (numbers->error) {
        return value_error(numbers->error);
    }
    if (term.node && graph_traits(host->graph, term.node) & NODE_MIXED) {
        term.node = graph_opaque(host->graph, term.node, term.node);
    }
    if (numbers->cause) {
        term.node = graph_opaque(host->graph, term.node, numbers->cause);
    }
    return term_value(term);
}

Value rule_recorded(const Call *call G_GNUC_UNUSED, Value result) {
    return result;
}
