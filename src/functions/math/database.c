/* DSUM and its kin: totals over the records of a table that meet a table of criteria. */
#include "base/value/coerce.h"
#include "functions/index/fold.h"
#include "functions/index/selection.h"
#include "functions/lines.h"
#include "functions/math/tally.h"
#include "functions/registry.h"
#include "functions/rules.h"
#include "functions/slice.h"
#include "graph/excel_arithmetic.h"

#include <string.h>

enum { NO_FIELD = -1, MOST_REMEMBERED = 1 << 16 };

/* A variant is a TallyKind, or one of these. */
enum { ONLY_VALUE = SUMMARY_FILLED + 1, OTHER_STATISTIC };

/* One cell of the criteria. All those of a row must hold. */
typedef struct Clause {
    Address at;
    int32_t field; /* with NO_FIELD, the cell holds a test that is written for the first record */
    Criterion criterion;
} Clause;

typedef struct DatabaseQuery {
    Host *host;
    Lines records; /* with their header */
    GArray *clauses;
    bool takes_all;  /* a row of the criteria is empty */
    GraphNode cause; /* set if a Solver variable has a say in the choice */
    int32_t field;   /* NO_FIELD if the records are counted */
} DatabaseQuery;

static int32_t field_named(const DatabaseQuery *query, Value name) {
    const Value wanted = coerce_text(name, query->host->arena);
    const int32_t width =
        wanted.kind == VALUE_TEXT && wanted.text->length ? query->records.width : 0;
    for (int32_t field = 0; field < width; field++) {
        const Value header = coerce_text(lines_at(&query->records, 0, field), query->host->arena);
        if (header.kind == VALUE_TEXT && text_equal(header.text, wanted.text)) {
            return field;
        }
    }
    return NO_FIELD;
}

static int32_t field_of(const DatabaseQuery *query, Value field) {
    if (field.kind == VALUE_TEXT) {
        return field_named(query, field);
    }
    const double number = coerce_number(field, DEFAULT_CONVENTIONS).number;
    return number >= 1 && number < query->records.width + 1 ? (int32_t)number - 1 : NO_FIELD;
}

static void read_clauses(DatabaseQuery *query, Value criteria) {
    Host *host = query->host;
    const Area area = criteria.reference->areas[0];
    int32_t filled_rows = 0;
    int32_t last_row = area.top;
    Scan scan = scan_of(host, criteria);
    for (const Value *cell; (cell = scan_next(&scan));) {
        const Address at = scan.walk.at;
        if (at.row > area.top && (cell->kind != VALUE_TEXT || cell->text->length > 0)) {
            const Value header = slice_item(host, criteria, 0, at.column - area.left);
            const Clause clause = {at, field_named(query, header), criterion_of(host, *cell, true)};
            g_array_append_val(query->clauses, clause);
            filled_rows += at.row > last_row;
            last_row = at.row;
        }
    }
    query->takes_all = filled_rows < area_rows(area) - 1;
}

static bool clause_holds(DatabaseQuery *query, const Clause *clause, int32_t record) {
    Host *host = query->host;
    const bool waited = host->waiting;
    host->waiting = waited && clause->field == NO_FIELD;
    const Value value = clause->field == NO_FIELD
                            ? host->methods->filled_down(host, clause->at, record - 1)
                            : lines_at(&query->records, record, clause->field);
    const bool known = !host->waiting;
    host->waiting = waited || !known;
    query->cause = query->cause ? query->cause : value.node;
    if (!known) {
        return false; /* so that the record's other cells aren't waited for yet */
    }
    if (clause->field != NO_FIELD) {
        return criterion_matches(&clause->criterion, value);
    }
    return value.kind == VALUE_BOOLEAN ? value.boolean
                                       : value.kind == VALUE_NUMBER && value.number != 0;
}

static bool is_selected(DatabaseQuery *query, int32_t record) {
    bool holds = true;
    for (guint i = 0; !query->takes_all && i < query->clauses->len; i++) {
        const Clause *clause = &g_array_index(query->clauses, Clause, i);
        if (i > 0 && clause->at.row != clause[-1].at.row) {
            if (holds) {
                break;
            }
            holds = true;
        }
        holds = holds && clause_holds(query, clause, record);
    }
    return holds;
}

/* Without a field, each record counts as a number. The blank ones past the last filled row are
 * all alike, so they are returned as a count. */
static int32_t select_values(DatabaseQuery *query, GArray *values) {
    const int32_t field = query->field;
    const int32_t distinct = MAX(query->records.distinct, 2);
    bool selected = false;
    for (int32_t record = 1; record < distinct; record++) {
        selected = is_selected(query, record);
        if (selected) {
            const Value value =
                field == NO_FIELD ? value_number(1) : lines_at(&query->records, record, field);
            g_array_append_val(values, value);
        }
    }
    return selected ? query->records.count - distinct : 0;
}

static Value only_value(const GArray *values) {
    Value only = value_error(ERROR_VALUE);
    int32_t count = 0;
    for (guint i = 0; i < values->len; i++) {
        if (g_array_index(values, Value, i).kind != VALUE_BLANK) {
            only = g_array_index(values, Value, i);
            count++;
        }
    }
    return count > 1 ? value_error(ERROR_NUM) : only;
}

/* For a summary other than SUMMARY_FILLED. */
static Value summary_value(TallyKind summary, Aggregate aggregate) {
    aggregate.sum = cancelled_to_zero(aggregate.sum, aggregate.last);
    aggregate.error = summary == SUMMARY_COUNT ? 0 : aggregate.error;
    return tally_value(summary, &aggregate);
}

/* DSTDEV hands its values to STDEV, and so on. DSUM and DAVERAGE take only their node from there,
 * since they add as SUMIF does. */
static Value summarise_values(const Call *call, const GArray *values) {
    const int summary = call->function->variant;
    if (summary == ONLY_VALUE) {
        return only_value(values);
    }
    const Value plain = delegate_to(call, call->function->name + strlen("D"), values);
    if (summary != SUMMARY_SUM && summary != SUMMARY_AVERAGE) {
        return plain;
    }
    Summation summation = summation_empty();
    for (guint i = 0; i < values->len; i++) {
        summation_add(&summation, g_array_index(values, Value, i));
    }
    Aggregate total = summation_result(&summation);
    total.last = summation.aggregate.last;
    return value_with_node(summary_value((TallyKind)summary, total), plain.node);
}

static Value scan_records(const Call *call, DatabaseQuery *query) {
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(Value));
    const int32_t blank_records = select_values(query, values);
    return query->field == NO_FIELD ? value_number(values->len + (guint)blank_records)
                                    : summarise_values(call, values);
}

/* The query as selections, one for each row of the criteria. */
typedef struct QueryRows {
    Selection *selections;
    int32_t count;
    bool is_tracked; /* some value depends on a Solver variable */
} QueryRows;

static Grid field_cells(const DatabaseQuery *query, int32_t field) {
    const Area table = query->records.grid.area;
    const int32_t column = table.left + field;
    return grid_lazy(query->host, (Area){table.sheet, table.top + 1, column, table.bottom, column});
}

static bool is_tracked(Host *host, const Grid *grid) {
    return host->graph && host->methods->tracked(host, grid->area);
}

/* False if the records must be tested one by one. */
static bool read_rows(const DatabaseQuery *query, QueryRows *rows) {
    Host *host = query->host;
    const guint count = query->clauses->len;
    if (query->takes_all || query->records.distinct < FEWEST_INDEXED) {
        return false;
    }
    Grid *values = NULL;
    if (query->field != NO_FIELD) {
        values = ARENA_NEW(host->arena, Grid, 1);
        *values = field_cells(query, query->field);
    }
    Condition *conditions = ARENA_NEW(host->arena, Condition, count);
    *rows = (QueryRows){.selections = ARENA_NEW(host->arena, Selection, count),
                        .is_tracked = values && is_tracked(host, values)};
    for (guint i = 0; i < count; i++) {
        const Clause *clause = &g_array_index(query->clauses, Clause, i);
        if (clause->field == NO_FIELD) {
            return false;
        }
        conditions[i] = (Condition){field_cells(query, clause->field), clause->criterion};
        if (conditions[i].grid.is_lazy || is_tracked(host, &conditions[i].grid)) {
            return false;
        }
        if (i == 0 || clause->at.row != clause[-1].at.row) {
            rows->selections[rows->count++] = (Selection){host, &conditions[i], 0, values};
        }
        rows->selections[rows->count - 1].count++;
    }
    return !(values && values->is_lazy) && !host->waiting;
}

/* False if the last number may have cancelled the sum, and the indexes don't know which it is. */
static bool summarise_selection(TallyKind summary, Selection selection, Value *result) {
    if (summary == SUMMARY_FILLED && selection.values) {
        Condition *conditions = ARENA_NEW(selection.host->arena, Condition, selection.count + 1);
        memcpy(conditions, selection.conditions, sizeof *conditions * (size_t)selection.count);
        conditions[selection.count] =
            (Condition){*selection.values, {.test = TEST_UNEQUAL, .operand = value_blank()}};
        selection = (Selection){selection.host, conditions, selection.count + 1, NULL};
    }
    summary = summary == SUMMARY_FILLED ? SUMMARY_COUNT : summary;
    const bool needs_sum = summary == SUMMARY_SUM || summary == SUMMARY_AVERAGE;
    const Aggregate total = selection_aggregate(&selection, !needs_sum);
    *result = summary_value(summary, total);
    return !needs_sum || total.count <= MOST_ADDED_IN_ORDER ||
           cancelled_to_zero(total.sum, MAX(-total.least, total.greatest)) == total.sum;
}

static int compare_records(gconstpointer left, gconstpointer right) {
    const int64_t a = *(const int64_t *)left;
    const int64_t b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

static Value summarise_union(const Call *call, DatabaseQuery *query, const QueryRows *rows) {
    if (query->field == NO_FIELD) {
        return scan_records(call, query);
    }
    g_autoptr(GArray) records = selection_items(rows->selections, NULL);
    for (int32_t i = 1; i < rows->count; i++) {
        g_autoptr(GArray) more = selection_items(&rows->selections[i], NULL);
        g_array_append_vals(records, more->data, more->len);
        if (records->len > 2 * (guint)query->records.distinct) {
            return scan_records(call, query);
        }
    }
    if (rows->count > 1) {
        g_array_sort(records, compare_records);
    }
    g_autoptr(GArray) values = g_array_sized_new(FALSE, FALSE, sizeof(Value), records->len);
    for (guint i = 0; i < records->len; i++) {
        const int64_t *record = &g_array_index(records, int64_t, i);
        if (i == 0 || *record != record[-1]) {
            const Value value = grid_item(rows->selections->values, *record);
            g_array_append_val(values, value);
        }
    }
    return summarise_values(call, values);
}

static void results_clear(void *memo) {
    g_clear_pointer((GHashTable **)memo, g_hash_table_unref);
}

static GString *describe(const Call *call, const DatabaseQuery *query) {
    GString *out = g_string_new(call->function->name);
    const Area table = query->records.grid.area;
    const int32_t facts[] = {0, table.top, table.bottom, query->field};
    g_string_append_len(out, (const char *)facts, sizeof facts);
    for (guint i = 0; i < query->clauses->len; i++) {
        const Clause *clause = &g_array_index(query->clauses, Clause, i);
        const int32_t place[] = {clause->field, i > 0 && clause->at.row != clause[-1].at.row};
        g_string_append_len(out, (const char *)place, sizeof place);
        criterion_describe(&clause->criterion, out);
    }
    return out;
}

/* Each distinct query of a table is answered once. */
static Value recall_union(const Call *call, DatabaseQuery *query, const QueryRows *rows) {
    static const MemoKind KIND = {sizeof(GHashTable *), results_clear};
    Host *host = call->host;
    GHashTable **results =
        host->methods->memo(host, &KIND, 0, area_of_all_lines(query->records.grid.area, false));
    if (!*results || g_hash_table_size(*results) >= MOST_REMEMBERED) {
        results_clear(results);
        *results = descriptions_new(g_free);
    }
    g_autoptr(GString) description = describe(call, query);
    const Value *known = g_hash_table_lookup(*results, description);
    if (known) {
        return *known;
    }
    const Value result = summarise_union(call, query, rows);
    g_hash_table_insert(*results, g_steal_pointer(&description), g_memdup2(&result, sizeof result));
    return result;
}

static Value answer(const Call *call, DatabaseQuery *query) {
    QueryRows rows;
    if (!read_rows(query, &rows)) {
        return scan_records(call, query);
    }
    if (rows.is_tracked) {
        return summarise_union(call, query, &rows);
    }
    Value result;
    if (rows.count == 1 && call->function->variant <= SUMMARY_FILLED &&
        summarise_selection((TallyKind)call->function->variant, *rows.selections, &result)) {
        return result;
    }
    return recall_union(call, query, &rows);
}

static Value query_database(const Call *call) {
    for (int32_t i = 0; i < call->count; i += 2) {
        if (!value_is_area(call->arguments[i]) || shape_of(call->arguments[i]).rows < 2) {
            return value_refused(call->arguments[i]);
        }
    }
    if (!call->host->methods->ready(call->host, call->arguments[2].reference->areas[0])) {
        return value_error(ERROR_CALC);
    }
    g_autoptr(GArray) clauses = g_array_new(FALSE, FALSE, sizeof(Clause));
    DatabaseQuery query = {
        call->host, lines_in(grid_lazy(call->host, call->arguments[0].reference->areas[0]), DOWN),
        clauses, .cause = value_cause(call->host, call->arguments[2])};
    const Shape field_shape = shape_of(call->arguments[1]);
    const Value name = slice_item(call->host, call->arguments[1], 0, 0);
    query.field = name.kind == VALUE_ERROR ? NO_FIELD : field_of(&query, name);
    const int summary = call->function->variant;
    const bool counts_records =
        !call_has(call, 1) && (summary == SUMMARY_COUNT || summary == SUMMARY_FILLED);
    if ((query.field == NO_FIELD && !counts_records) || field_shape.rows > 1 ||
        field_shape.columns > 1) {
        return value_refused(name);
    }
    read_clauses(&query, call->arguments[2]);
    if (call->host->waiting) {
        return value_error(ERROR_CALC);
    }
    const Value result = answer(call, &query);
    return value_opaque(call->host, result, name.node ? name.node : query.cause);
}

#define DATABASE_FUNCTION(name, summary, help)                                                     \
    {                                                                                              \
        name, "rrr", "table, field, criteria", help, .body = query_database, .rule = rule_moves,   \
                                                     .flags = FUNCTION_READS_LAZILY,               \
                                                     .variant = (summary)                          \
    }

static const Function functions[] = {
    DATABASE_FUNCTION("DAVERAGE", SUMMARY_AVERAGE,
                      "Averages a field of the records that meet the criteria."),
    DATABASE_FUNCTION("DCOUNT", SUMMARY_COUNT,
                      "Counts a field's numbers in the records that meet the criteria."),
    DATABASE_FUNCTION("DCOUNTA", SUMMARY_FILLED,
                      "Counts a field's values in the records that meet the criteria."),
    DATABASE_FUNCTION("DGET", ONLY_VALUE,
                      "Gives a field of the one record that meets the criteria."),
    DATABASE_FUNCTION("DMAX", SUMMARY_MAX,
                      "Gives a field's largest number in the matching records."),
    DATABASE_FUNCTION("DMIN", SUMMARY_MIN,
                      "Gives a field's smallest number in the matching records."),
    DATABASE_FUNCTION("DPRODUCT", OTHER_STATISTIC,
                      "Multiplies a field of the records that meet the criteria."),
    DATABASE_FUNCTION("DSTDEV", OTHER_STATISTIC,
                      "Gives a field's sample standard deviation in the matching records."),
    DATABASE_FUNCTION("DSTDEVP", OTHER_STATISTIC,
                      "Gives a field's population standard deviation in the matching records."),
    DATABASE_FUNCTION("DSUM", SUMMARY_SUM, "Adds a field of the records that meet the criteria."),
    DATABASE_FUNCTION("DVAR", OTHER_STATISTIC,
                      "Gives a field's sample variance in the matching records."),
    DATABASE_FUNCTION("DVARP", OTHER_STATISTIC,
                      "Gives a field's population variance in the matching records."),
};

DEFINE_FAMILY(database, "Database", functions);
