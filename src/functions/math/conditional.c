/* SUMIF, COUNTIFS and their kin. */
#include "base/system/limits.h"
#include "base/value/wildcard.h"
#include "functions/index/selection.h"
#include "functions/math/conditions.h"
#include "functions/registry.h"
#include "functions/rules.h"
#include "functions/slice.h"

/* In a variant: the values come after a single condition, and take the shape of its range. */
enum { VALUES_LAST = 1 << 3 };

static TallyKind summary_of(const Call *call) {
    return (TallyKind)(call->function->variant & ~VALUES_LAST);
}

static bool values_come_first(const Call *call) {
    return summary_of(call) != SUMMARY_COUNT && !(call->function->variant & VALUES_LAST);
}

static int32_t condition_count(const Call *call) {
    return call->count == 1 ? 1 : call->count / 2;
}

static Value condition_range(const Call *call, int32_t index) {
    return call->arguments[values_come_first(call) + 2 * index];
}

/* COUNTBLANK is COUNTIF with the criterion "". */
static Value condition_criterion(const Call *call, int32_t index) {
    return call->count == 1 ? value_text(text_empty())
                            : call->arguments[values_come_first(call) + 2 * index + 1];
}

/* Reads a range argument in the given shape. Returns the error that the call gives, or a blank. */
static Value read_range(const Call *call, Value range, Shape shape, Grid *grid) {
    if (!value_is_area(range)) {
        return value_refused(range);
    }
    const Shape own = shape_of(range);
    if (own.rows != shape.rows || own.columns != shape.columns) {
        if (!(call->function->variant & VALUES_LAST)) {
            return value_error(ERROR_VALUE);
        }
        range = slice(call->host, range, 0, 0, shape);
    }
    *grid = grid_lazy(call->host, range.reference->areas[0]);
    return value_blank();
}

/* Whether other conditions may have to rule out some of its cells before those are read. */
static bool may_be_circular(const Selection *selection, const Condition *condition) {
    const Area area = condition->grid.area;
    return condition->grid.is_lazy &&
           (!area_is_empty(area_overlap(area, selection->host->caller)) ||
            (selection->values && !area_is_empty(area_overlap(area, selection->values->area))));
}

/* Puts those conditions last, and waits for the whole ranges of the rest, so that they can be
 * indexed. Returns whether they are ready. */
static bool await_conditions(const Selection *selection, Condition *conditions) {
    int32_t eager = 0;
    for (int32_t i = 0; i < selection->count; i++) {
        if (!may_be_circular(selection, &conditions[i])) {
            const Condition condition = conditions[i];
            conditions[i] = conditions[eager];
            conditions[eager++] = condition;
        }
    }
    Host *host = selection->host;
    for (int32_t i = 0; i < MAX(eager, 1); i++) {
        Grid *grid = &conditions[i].grid;
        if (grid->is_lazy) {
            *grid = grid_of(host, value_area(host->arena, grid->area));
        }
    }
    return !host->waiting;
}

/* The first range's shape, less what would take resized values past the edge of the sheet. */
static Shape common_shape(const Call *call) {
    Shape shape = shape_of(call->arguments[0]);
    if (call->function->variant & VALUES_LAST && call_has(call, 2) &&
        value_is_area(call->arguments[2])) {
        const Area values = call->arguments[2].reference->areas[0];
        shape.rows = MIN(shape.rows, LIMIT_ROWS - values.top);
        shape.columns = MIN(shape.columns, LIMIT_COLUMNS - values.left);
    }
    return shape;
}

static Value read_selection(const Call *call, Selection *selection) {
    const Shape shape = common_shape(call);
    Condition *conditions = ARENA_NEW(call_arena(call), Condition, condition_count(call));
    *selection = (Selection){call->host, conditions, condition_count(call), NULL};
    Value fault = value_blank();
    if (summary_of(call) != SUMMARY_COUNT) {
        const bool apart = !values_come_first(call) && call_has(call, 2);
        Grid *values = ARENA_NEW(call_arena(call), Grid, 1);
        fault = read_range(call, call->arguments[apart ? 2 : 0], shape, values);
        selection->values = values;
    }
    for (int32_t i = 0; i < selection->count && fault.kind != VALUE_ERROR; i++) {
        const Value criterion = condition_criterion(call, i);
        if (criterion.kind == VALUE_TEXT && wildcard_too_long(criterion.text)) {
            return value_error(ERROR_VALUE);
        }
        conditions[i].criterion = criterion_of(call->host, criterion, false);
        fault = read_range(call, condition_range(call, i), shape, &conditions[i].grid);
    }
    if (fault.kind != VALUE_ERROR && !await_conditions(selection, conditions)) {
        return value_error(ERROR_CALC);
    }
    return fault;
}

/* With the choice of cells fixed, this is a plain SUM, AVERAGE, MIN or MAX of them. */
static GraphNode record(const Call *call, const Selection *selection) {
    static const char *const plain[] = {"COUNT", "SUM", "AVERAGE", "MIN", "MAX"};
    g_autoptr(GArray) items = selection_items(selection, NULL);
    g_autoptr(GArray) values = g_array_sized_new(FALSE, FALSE, sizeof(Value), items->len);
    for (guint i = 0; i < items->len; i++) {
        const Value value = grid_item(selection->values, g_array_index(items, int64_t, i));
        g_array_append_val(values, value);
    }
    return delegate_to(call, plain[summary_of(call)], values).node;
}

/* The body records, as no rule is called for variables that lie only beyond a short range. */
static Value summarise(const Call *call) {
    Host *host = call->host;
    Selection selection;
    const Value fault = read_selection(call, &selection);
    if (fault.kind == VALUE_ERROR) {
        return fault;
    }
    const Aggregate aggregate = selection_aggregate(&selection, summary_of(call) >= SUMMARY_MIN);
    const bool tracked = host->graph && !host->waiting && selection.values &&
                         host->methods->tracked(host, selection.values->area);
    return value_with_node(tally_value(summary_of(call), &aggregate),
                           tracked ? record(call, &selection) : 0);
}

static bool choice_is_tracked(const Call *call) {
    for (int32_t i = 0; i < call->count; i++) {
        const bool is_values =
            values_come_first(call) ? i == 0 : i == 2 && call->function->variant & VALUES_LAST;
        if (is_values ? call->arguments[i].node != 0
                      : value_tracked(call->host, call->arguments[i])) {
            return true;
        }
    }
    return false;
}

static Value rule_summarise(const Call *call, Value result) {
    Host *host = call->host;
    if (!choice_is_tracked(call)) {
        return result;
    }
    Selection selection;
    if (!graph_wants_all_branches(host->graph) ||
        read_selection(call, &selection).kind == VALUE_ERROR || selection_is_lazy(&selection)) {
        return rule_opaque(call, result);
    }
    Value *criteria = ARENA_NEW(host->arena, Value, selection.count);
    Grid *grids = ARENA_NEW(host->arena, Grid, selection.count);
    for (int32_t i = 0; i < selection.count; i++) {
        criteria[i] = condition_criterion(call, i);
        read_range(call, condition_range(call, i), common_shape(call), &grids[i]);
    }
    const TrackedSelection tracked = {host, grids, criteria, selection.count, selection.values};
    Tally tally;
    return tally_selection(&tracked, summary_of(call), &tally)
               ? tally_result(call, summary_of(call), tally, result)
               : rule_opaque(call, result);
}

#define SUMMARY(kind, other_flags)                                                                 \
    .body = summarise, .rule = rule_summarise,                                                     \
    .flags = FUNCTION_RULE_TAKES_ERRORS | (other_flags), .variant = (kind)

static const Function functions[] = {
    {"AVERAGEIF", "re|r", "range, criterion, [values]",
     "Averages the values whose cells in a range meet a criterion.",
     SUMMARY(SUMMARY_AVERAGE | VALUES_LAST, FUNCTION_READS_LAZILY)},
    {"AVERAGEIFS", "rre(re)", "values, range, criterion, ...",
     "Averages the values that meet all the criteria.",
     SUMMARY(SUMMARY_AVERAGE, FUNCTION_READS_LAZILY)},
    {"COUNTBLANK", "r", "range", "Counts the cells that are blank or hold empty text.",
     .body = summarise, .rule = rule_summarise, .variant = SUMMARY_COUNT},
    {"COUNTIF", "re", "range, criterion", "Counts the cells that meet a criterion.",
     SUMMARY(SUMMARY_COUNT, 0)},
    {"COUNTIFS", "re(re)", "range, criterion, ...", "Counts the places that meet all the criteria.",
     SUMMARY(SUMMARY_COUNT, FUNCTION_READS_LAZILY)},
    {"MAXIFS", "rre(re)", "values, range, criterion, ...",
     "Gives the largest value that meets all the criteria.",
     SUMMARY(SUMMARY_MAX, FUNCTION_READS_LAZILY | FUNCTION_NEW)},
    {"MINIFS", "rre(re)", "values, range, criterion, ...",
     "Gives the smallest value that meets all the criteria.",
     SUMMARY(SUMMARY_MIN, FUNCTION_READS_LAZILY | FUNCTION_NEW)},
    {"SUMIF", "re|r", "range, criterion, [values]",
     "Adds the values whose cells in a range meet a criterion.",
     SUMMARY(SUMMARY_SUM | VALUES_LAST, FUNCTION_READS_LAZILY)},
    {"SUMIFS", "rre(re)", "values, range, criterion, ...",
     "Adds the values that meet all the criteria.", SUMMARY(SUMMARY_SUM, FUNCTION_READS_LAZILY)},
};

DEFINE_FAMILY(conditional, "Conditional totals", functions);
