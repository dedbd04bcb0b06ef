#include "functions/lookup/positions.h"

#include "base/system/limits.h"
#include "base/system/memory.h"
#include "formula/formula.h"
#include "functions/grid.h"
#include "functions/rules.h"
#include "functions/slice.h"

#include <string.h>

/* A longer line of numbers is shared as a table, and not copied into each choice. */
enum { LONGEST_COPIED_LINE = 1024 };
enum { ROW_ARGUMENT = 1, COLUMN_ARGUMENT = 2 };

/* Gives the count, or 0 if there are too many. There is room for one more before the first. */
static size_t list_thresholds(const Call *call, Positions positions, Threshold **thresholds) {
    const int32_t end = MIN(positions.last_used, positions.last) + 1;
    if (end - positions.first >= MOST_CASES || !call_can_be_split(call)) {
        return 0;
    }
    *thresholds = ARENA_NEW(call_arena(call), Threshold, end - positions.first + 3) + 1;
    size_t count = 0;
    for (int32_t position = positions.first; position <= end; position++) {
        (*thresholds)[count++] = threshold_of_whole(position);
    }
    if (end <= positions.last) {
        (*thresholds)[count++] = threshold_of_whole(positions.last + 1);
    }
    return count;
}

Value rule_by_position(const Call *call, Value result, int32_t index, Positions positions) {
    Threshold *thresholds = NULL;
    const size_t count = list_thresholds(call, positions, &thresholds);
    if (!count) {
        return rule_opaque(call, result);
    }
    CaseCall each = {call, index, false};
    return rule_segments(&each, result, count, thresholds, call_segments(&each, count, thresholds));
}

static bool is_tracked(const Call *call, int32_t index) {
    return index < call->count && call->arguments[index].node;
}

/* Whether only the row and the column depend on variables, and are numbers or errors. */
static bool has_plain_positions(const Call *call) {
    for (int32_t i = 0; i < call->count; i++) {
        const GraphNode node = call->arguments[i].node;
        if (node && ((i != ROW_ARGUMENT && i != COLUMN_ARGUMENT) ||
                     graph_traits(call->host->graph, node) & NODE_MIXED)) {
            return false;
        }
    }
    return (is_tracked(call, ROW_ARGUMENT) || is_tracked(call, COLUMN_ARGUMENT)) &&
           call_can_be_split(call);
}

/* Whether a range that INDEX gives would stand for its cell in the formula's row or column. */
static bool is_intersected(const Call *call) {
    const Node *site = call->site;
    return site && !site->passed_whole && !call->array_mode &&
           call->arguments[0].kind == VALUE_REFERENCE &&
           (site->parameter == PARAMETER_LAZY || parameter_is_scalar((Parameter)site->parameter));
}

/* Whether a whole line, which 0 picks, is as much an error as a position outside the table. */
static bool zero_is_error(const Call *call, bool across) {
    if (!is_intersected(call)) {
        return false;
    }
    const Area table = call->arguments[0].reference->areas[0];
    const Area caller = call->host->caller;
    call->host->intersected = true;
    return across
               ? table.left < table.right && (caller.left < table.left || caller.left > table.right)
               : table.top < table.bottom && (caller.top < table.top || caller.top > table.bottom);
}

static void leave_out_zero(const Call *call, GraphNode position, bool across) {
    if (position && !zero_is_error(call, across)) {
        graph_assume_not_zero(call->host->graph, position);
    }
}

/* With no rows if the cells aren't all constant numbers. */
static GraphTable read_table(Host *host, Value cells) {
    const Grid grid = grid_of_all(host, cells);
    if (grid.used_rows < grid.rows || grid_size(&grid) > LIMIT_ARRAY_CELLS ||
        !memory_need_scratch((size_t)grid_size(&grid) * 3 * sizeof(double))) {
        return (GraphTable){0};
    }
    g_autofree double *numbers = g_new(double, (size_t)grid_size(&grid));
    Interval range = INTERVAL_EMPTY;
    for (int64_t i = 0; i < grid_size(&grid); i++) {
        const Value cell = grid_item(&grid, i);
        if (cell.node || (cell.kind != VALUE_NUMBER && cell.kind != VALUE_BLANK)) {
            return (GraphTable){0};
        }
        numbers[i] = cell.kind == VALUE_NUMBER ? cell.number : NAN;
        range = (Interval){fmin(range.low, numbers[i]), fmax(range.high, numbers[i])};
    }
    return (GraphTable){
        grid.rows, grid.columns,
        arena_copy(graph_arena(host->graph), numbers, (size_t)grid_size(&grid) * sizeof *numbers),
        range};
}

/* A range's numbers, with NAN for a blank, and what follows from them. */
typedef struct SharedTable {
    GraphTable numbers;
    GraphTable blanks; /* 1 for a blank, else 0; it has no rows if there is no blank */
} SharedTable;

static SharedTable part_blanks(Arena *arena, GraphTable table) {
    const size_t size = (size_t)table.rows * (size_t)table.columns;
    double *numbers = (double *)table.numbers;
    double *blanks = NULL;
    for (size_t i = 0; i < size; i++) {
        if (isnan(numbers[i])) {
            blanks =
                blanks ? blanks : memset(ARENA_NEW(arena, double, size), 0, size * sizeof *blanks);
            blanks[i] = 1;
            numbers[i] = 0;
            table.range = (Interval){fmin(table.range.low, 0), fmax(table.range.high, 0)};
        }
    }
    return (SharedTable){table, {blanks ? table.rows : 0, table.columns, blanks, {0, 1}}};
}

static const SharedTable *shared_table(Host *host, Value cells) {
    void *unshared = NULL;
    void **memo = cells.kind == VALUE_REFERENCE
                      ? graph_memo(host->graph, &cells.reference->areas[0], sizeof(Area))
                      : &unshared;
    if (!*memo) {
        Arena *arena = graph_arena(host->graph);
        const SharedTable table = part_blanks(arena, read_table(host, cells));
        *memo = arena_copy(arena, &table, sizeof table);
    }
    return *memo;
}

/* 0 if the cells aren't all constant numbers or blanks. */
static GraphNode record_table(const Call *call, bool along_row) {
    Graph *graph = call->host->graph;
    const Term first = term_of_scalar(call->arguments[ROW_ARGUMENT]);
    const Term second =
        call->count > 2 ? term_of_scalar(call->arguments[COLUMN_ARGUMENT]) : term_constant(1);
    const Term row = along_row ? second : first;
    const Term column = along_row ? first : second;
    if ((!row.node && row.value < 1) || (!column.node && column.value < 1) ||
        (call->count == 2 && !along_row && shape_of(call->arguments[0]).columns > 1)) {
        return 0;
    }
    const SharedTable *table = shared_table(call->host, call->arguments[0]);
    if (!table->numbers.rows) {
        return 0;
    }
    leave_out_zero(call, row.node, DOWN);
    leave_out_zero(call, column.node, ACROSS);
    const Term number = term_table(graph, &table->numbers, row, column);
    return table->blanks.rows ? graph_if(graph, term_table(graph, &table->blanks, row, column),
                                         value_blank(), value_of_term(number))
                              : number.node;
}

/* What INDEX gives for a position of 0. */
static Value case_of_zero(CaseCall *each, bool across) {
    const Call *call = each->call;
    if (shape_length(shape_of(call->arguments[0]), across) == 1) {
        return call_case(value_number(0), each);
    }
    if (!is_intersected(call) ||
        (is_tracked(call, ROW_ARGUMENT) && is_tracked(call, COLUMN_ARGUMENT))) {
        leave_out_zero(call, call->arguments[each->index].node, across);
        return value_error(ERROR_VALUE);
    }
    Call other = *call;
    Value *arguments =
        arena_copy(call_arena(call), call->arguments, (size_t)call->count * sizeof(Value));
    arguments[each->index] = value_number(0);
    other.arguments = arguments;
    return value_intersect(call->host, call->function->body(&other));
}

static Value record_line(const Call *call, Value result, int32_t index, bool across) {
    Host *host = call->host;
    const Value table = call->arguments[0];
    const int32_t length = shape_length(shape_of(table), across);
    const Grid grid = grid_of(host, table);
    Threshold *thresholds = NULL;
    size_t count = list_thresholds(call, (Positions){1, across ? length : grid.used_rows, length},
                                   &thresholds);
    if (!count) {
        return rule_opaque(call, result);
    }
    CaseCall each = {call, index, false};
    Value *cases = ARENA_NEW(host->arena, Value, count + 2);
    for (size_t k = 0; k < count; k++) {
        cases[k + 2] = call_case(value_number(thresholds[k].at), &each);
    }
    cases[0] = value_error(ERROR_VALUE);
    cases[1] = each.failed ? cases[0] : case_of_zero(&each, across);
    thresholds[-1] = threshold_of_whole(0);
    return rule_segments(&each, result, count + 1, thresholds - 1, cases);
}

Value rule_index(const Call *call, Value result) {
    const Value table = call->arguments[0];
    if (!has_plain_positions(call) || !(value_is_area(table) || table.kind == VALUE_ARRAY)) {
        return table.node ? rule_opaque(call, result) : rule_moves(call, result);
    }
    const Shape shape = shape_of(table);
    const bool along_row = call->count == 2 && shape.rows == 1;
    const int32_t index = is_tracked(call, ROW_ARGUMENT) ? ROW_ARGUMENT : COLUMN_ARGUMENT;
    const bool across = along_row || index == COLUMN_ARGUMENT;
    const bool both = index == ROW_ARGUMENT && is_tracked(call, COLUMN_ARGUMENT);
    GraphNode node = 0;
    if (call->count <= 3 && (both || shape_length(shape, across) > LONGEST_COPIED_LINE)) {
        node = record_table(call, along_row);
    }
    if (!node && both && (int64_t)shape.rows * shape.columns > MOST_CASES) {
        return rule_opaque(call, result);
    }
    result = node ? value_with_node(result, node) : record_line(call, result, index, across);
    const Shape given = shape_of(result);
    if (given.rows == 1 && given.columns == 1) {
        return result;
    }
    if (!is_intersected(call) || graph_traits(call->host->graph, result.node) & NODE_FROZEN) {
        return rule_opaque(call, result);
    }
    return value_with_node(value_intersect(call->host, value_with_node(result, 0)), result.node);
}

/* Any cell of the origin's column or row may be picked. */
Value rule_offset(const Call *call, Value result) {
    Host *host = call->host;
    const Value origin = call->arguments[0];
    if (!has_plain_positions(call) || !value_is_area(origin) ||
        (is_tracked(call, ROW_ARGUMENT) && is_tracked(call, COLUMN_ARGUMENT))) {
        return origin.node ? rule_opaque(call, result) : rule_moves(call, result);
    }
    const bool across = is_tracked(call, COLUMN_ARGUMENT);
    const Area from = origin.reference->areas[0];
    const int64_t fixed = across ? (int64_t)from.top + call_integer(call, ROW_ARGUMENT, 0)
                                 : (int64_t)from.left + call_integer(call, COLUMN_ARGUMENT, 0);
    if (fixed < 0 || fixed >= (across ? LIMIT_ROWS : LIMIT_COLUMNS)) {
        return rule_opaque(call, result);
    }
    const int32_t at = (int32_t)fixed;
    const Area line = across ? (Area){from.sheet, at, 0, at, LIMIT_COLUMNS - 1}
                             : (Area){from.sheet, 0, at, LIMIT_ROWS - 1, at};
    const Area used = host->methods->clip(host, line);
    if (area_is_empty(used) || !host->methods->ready_if_acyclic(host, used)) {
        return rule_opaque(call, result);
    }
    const int32_t start = across ? from.left : from.top;
    const Positions positions = {-start, (across ? used.right : used.bottom) - start,
                                 (across ? line.right : line.bottom) - start};
    return rule_by_position(call, result, across ? COLUMN_ARGUMENT : ROW_ARGUMENT, positions);
}
