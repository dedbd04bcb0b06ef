#include "functions/math/tally.h"

#include "base/system/memory.h"
#include "functions/numbers.h"
#include "functions/rules.h"

enum {
    FEWEST_SHARED_CELLS = 32,
    /* Once this many ranges of some columns were read whole, later ones are cut into shared parts.
     */
    MOST_UNCUT_RANGES = 8,
};

static bool only_counts(TallyKind summary) {
    return summary == SUMMARY_COUNT || summary == SUMMARY_FILLED;
}

static bool is_constant(Term term, double value) {
    return !term.node && term.value == value;
}

typedef struct ItemReader {
    Host *host;
    TallyKind summary;
    ValueKind argument;
    unsigned reading;
    bool wants_count;
    bool is_choice; /* so an argument may be a cell at one point and a typed value at another */
    bool unclear;   /* and that would matter */
} ItemReader;

/* The number, or its count of 1; 0 for what is passed over. */
static Value read_constant(const ItemReader *reader, Value value, ValueKind argument) {
    if (reader->summary == SUMMARY_FILLED) {
        const bool skipped = value.kind == VALUE_ERROR && reader->reading & READ_PAST_ERRORS;
        return value_number(value.kind != VALUE_BLANK && !skipped);
    }
    const Value read = reading_convert(reader->host, value, argument, reader->reading);
    if (read.kind == VALUE_ERROR && !only_counts(reader->summary)) {
        return read;
    }
    const bool is_number = read.kind == VALUE_NUMBER;
    return value_number(is_number && !reader->wants_count ? read.number : is_number);
}

static Value read_case(Value value, void *data) {
    ItemReader *reader = data;
    Graph *graph = reader->host->graph;
    Value sample = graph_sample(graph, value);
    sample = value.node && sample.kind == VALUE_BOOLEAN ? value_boolean(true) : sample;
    const Value read = read_constant(reader, sample, reader->argument);
    reader->unclear |=
        reader->is_choice && !value_identical(read_constant(reader, sample, VALUE_REFERENCE),
                                              read_constant(reader, sample, sample.kind));
    if (!value.node) {
        return read;
    }
    const bool notices_errors =
        reader->summary == SUMMARY_COUNT || reader->reading & READ_PAST_ERRORS;
    if (reader->wants_count && (!notices_errors || read.number == 0)) {
        return read;
    }
    const Term term = term_of_scalar(value);
    if (!reader->wants_count && (sample.kind == VALUE_NUMBER || read.number != 0)) {
        return value_of_term(term_scale(graph, term, 1));
    }
    return graph_wants_all_branches(graph) && !(graph_traits(graph, value.node) & NODE_FROZEN)
               ? graph_failing_with(graph, value, read)
               : value_with_node(read, 0);
}

static Tally read_item(ItemReader reader, Value item) {
    Graph *graph = reader.host->graph;
    const unsigned traits = graph_traits(graph, item.node);
    const bool skips_errors = reader.reading & READ_PAST_ERRORS;
    if (item.kind == VALUE_NUMBER && !only_counts(reader.summary) && !skips_errors &&
        !(traits & (NODE_MIXED | NODE_TRUTH))) {
        return (Tally){term_constant(1), term_of(item), term_of(item), false};
    }
    Tally tally = {0};
    if (!only_counts(reader.summary)) {
        tally.total = tally.if_some = term_map(graph, item, read_case, &reader);
    }
    if (reader.summary != SUMMARY_SUM) {
        reader.wants_count = true;
        tally.count = term_map(graph, item, read_case, &reader);
    }
    if (only_counts(reader.summary) || skips_errors) {
        const Term if_error = term_constant(reader.summary == SUMMARY_FILLED && !skips_errors);
        tally.count = term_unless_error(graph, tally.count, if_error);
        tally.total = term_unless_error(graph, tally.total, term_constant(0));
    }
    tally.always_fails = !tally.total.node && isnan(tally.total.value);
    if (reader.unclear || (item.kind == VALUE_ERROR && traits & NODE_FROZEN)) {
        tally.count.node = graph_opaque(graph, tally.count.node, item.node);
        tally.total.node = tally.if_some.node = graph_opaque(graph, tally.total.node, item.node);
    }
    return tally;
}

Tally tally_of_item(Host *host, TallyKind summary, Value item, ValueKind argument,
                    unsigned reading) {
    return read_item((ItemReader){host, summary, argument, .reading = reading}, item);
}

static Term only_if(Graph *graph, Term condition, Term term) {
    return term.node || isnan(term.value) ? term_if(graph, condition, term, term_constant(0))
                                          : term_scale(graph, condition, term.value);
}

Tally tally_if(Graph *graph, TallyKind summary, Term condition, Tally tally) {
    return (Tally){summary == SUMMARY_SUM ? term_constant(0)
                                          : only_if(graph, condition, tally.count),
                   only_if(graph, condition, tally.total), tally.if_some, tally.always_fails};
}

/* What can take the place of an absent item without changing the extreme: an item that is always
 * there, or else the opposite extreme. */
static Term stand_in(Graph *graph, TallyKind summary, size_t count, const Tally *tallies) {
    g_autofree Term *terms = g_new(Term, count);
    for (size_t i = 0; i < count; i++) {
        if (is_constant(tallies[i].count, 1)) {
            return tallies[i].total;
        }
        const Term number = tallies[i].if_some;
        terms[i] = number.node || isnan(number.value) ? tallies[i].total : number;
    }
    return (summary == SUMMARY_MIN ? term_max : term_min)(graph, count, terms);
}

static Tally merge_extremes(Graph *graph, TallyKind summary, size_t count, const Tally *tallies) {
    g_autofree Term *terms = g_new(Term, count);
    g_autofree Term *counts = g_new(Term, count);
    bool any_certain = false;
    bool any_uncertain = false;
    for (size_t i = 0; i < count; i++) {
        any_certain |= is_constant(tallies[i].count, 1);
        any_uncertain |= tallies[i].count.node != 0;
    }
    const Term absent = any_uncertain ? stand_in(graph, summary, count, tallies) : term_constant(0);
    Term errors = term_constant(0); /* of items that are otherwise passed over */
    size_t kept = 0;
    for (const Tally *tally = tallies; tally < tallies + count; tally++) {
        if (is_constant(tally->count, 0)) {
            errors = term_add(graph, errors, tally->total);
        } else {
            counts[kept] = tally->count;
            terms[kept++] = term_if(graph, tally->count, tally->if_some, absent);
        }
    }
    const Term any = any_certain ? term_constant(1) : term_max(graph, kept, counts);
    const Term extreme = (summary == SUMMARY_MIN ? term_min : term_max)(graph, kept, terms);
    const Term total = term_add(graph, term_if(graph, any, extreme, term_constant(0)), errors);
    return (Tally){any, total, total, false};
}

static Tally merge_sums(Graph *graph, TallyKind summary, size_t count, const Tally *tallies) {
    g_autofree Term *terms = g_new(Term, count);
    Tally sum = {0};
    for (size_t i = 0; i < count; i++) {
        terms[i] = tallies[i].total;
    }
    sum.total = sum.if_some = term_sum(graph, count, terms, NULL);
    for (size_t i = 0; i < count; i++) {
        terms[i] = tallies[i].count;
    }
    sum.count = term_sum(graph, summary == SUMMARY_SUM ? 0 : count, terms, NULL);
    return sum;
}

Tally tally_merge(Graph *graph, TallyKind summary, const GArray *tallies) {
    const Tally *each = (const Tally *)tallies->data;
    const bool is_extreme = summary == SUMMARY_MIN || summary == SUMMARY_MAX;
    Tally merged = (is_extreme ? merge_extremes : merge_sums)(graph, summary, tallies->len, each);
    for (guint i = 0; i < tallies->len; i++) {
        merged.always_fails |= each[i].always_fails;
    }
    return merged;
}

static void add_item(const ItemReader *reader, Value item, GArray *tallies) {
    if (item.kind != VALUE_BLANK || item.node) {
        const Tally tally = read_item(*reader, item);
        g_array_append_val(tallies, tally);
        memory_need_growth(tallies->len, sizeof tally, "the graph of the formulas");
    }
}

static void add_cells(const ItemReader *reader, Area area, GArray *tallies) {
    Scan scan = scan_of(reader->host, value_area(reader->host->arena, area));
    for (const Value *item; !memory_is_short() && (item = scan_next(&scan));) {
        if (!reading_passes(reader->host, scan.walk.at, reader->reading)) {
            add_item(reader, *item, tallies);
        }
    }
}

/* Stands for what was recorded of some columns, since they last changed, in the present graph. */
typedef struct TalliedColumns {
    int32_t uncut_ranges;
} TalliedColumns;

static TalliedColumns *tallied_columns(const ItemReader *reader, Area area) {
    static const MemoKind KIND = {sizeof(void *), NULL};
    Host *host = reader->host;
    const int variant = (int)(reader->reading << 3 | reader->summary);
    const int32_t key[] = {variant, area.sheet, area.left, area.right};
    void **in_graph = graph_memo(host->graph, key, sizeof key);
    void **in_book =
        host->methods->memo(host, &KIND, variant, (Area){area.sheet, 0, area.left, 0, area.right});
    if (!*in_graph || *in_graph != *in_book) {
        *in_graph = *in_book =
            arena_copy(graph_arena(host->graph), &(TalliedColumns){0}, sizeof(TalliedColumns));
    }
    return *in_graph;
}

static void **tally_memo(Graph *graph, const TalliedColumns *columns, int32_t top, int32_t bottom) {
    const int64_t key[] = {(int64_t)(intptr_t)columns, top, bottom};
    return graph_memo(graph, key, sizeof key);
}

static Area rows_of(Area area, int32_t top, int32_t bottom) {
    return (Area){area.sheet, top, area.left, bottom, area.right};
}

/* A range that has grown by a row takes one more term. Others that overlap, as a sliding or a
 * shrinking one does, share the parts between round row numbers. */
static void add_shared(const ItemReader *reader, TalliedColumns *columns, Area area, GArray *all) {
    Graph *graph = reader->host->graph;
    void **memo = tally_memo(graph, columns, area.top, area.bottom);
    if (!*memo) {
        g_autoptr(GArray) parts = g_array_new(false, false, sizeof(Tally));
        const Tally *above = *tally_memo(graph, columns, area.top, area.bottom - 1);
        if (above) {
            g_array_append_val(parts, *above);
            add_cells(reader, rows_of(area, area.bottom, area.bottom), parts);
        } else if (area_rows(area) > FEWEST_SHARED_CELLS &&
                   columns->uncut_ranges >= MOST_UNCUT_RANGES) {
            const int32_t unit = 1 << (g_bit_storage((gulong)(area.top ^ area.bottom)) - 1);
            const int32_t cut = area.bottom / unit * unit;
            add_shared(reader, columns, rows_of(area, area.top, cut - 1), parts);
            add_shared(reader, columns, rows_of(area, cut, area.bottom), parts);
        } else {
            columns->uncut_ranges += area_rows(area) > FEWEST_SHARED_CELLS;
            add_cells(reader, area, parts);
        }
        const Tally tally = tally_merge(graph, reader->summary, parts);
        *memo = arena_copy(graph_arena(graph), &tally, sizeof tally);
    }
    g_array_append_vals(all, *memo, 1);
}

static void add_area(const ItemReader *reader, Area area, GArray *tallies) {
    Host *host = reader->host;
    const Area used = host->methods->clip(host, area);
    if (area_is_empty(used) || !host->methods->ready(host, used)) {
        return;
    }
    if ((int64_t)area_rows(used) * area_columns(used) < FEWEST_SHARED_CELLS) {
        add_cells(reader, used, tallies);
    } else {
        add_shared(reader, tallied_columns(reader, used), used, tallies);
    }
}

static void add_array(const ItemReader *reader, const Array *array, GArray *tallies) {
    const size_t last_row = array_stored_size(array) - (size_t)array->columns;
    const double repeats = array->rows - array->stored_rows + 1;
    for (size_t i = 0; i < array_stored_size(array); i++) {
        const guint before = tallies->len;
        add_item(reader, array->cells[i], tallies);
        if (i >= last_row && repeats > 1 && tallies->len > before &&
            reader->summary != SUMMARY_MIN && reader->summary != SUMMARY_MAX) {
            Tally *tally = &g_array_index(tallies, Tally, before);
            tally->count = term_scale(reader->host->graph, tally->count, repeats);
            tally->total = term_scale(reader->host->graph, tally->total, repeats);
        }
    }
}

Tally tally_of_arguments(const Call *call, TallyKind summary) {
    Host *host = call->host;
    g_autoptr(GArray) tallies = g_array_new(false, false, sizeof(Tally));
    for (int32_t i = 0; i < call->count; i++) {
        const Value argument = call->arguments[i];
        ItemReader reader = {host, summary, argument.kind, .reading = call_reading(call)};
        if (argument.kind == VALUE_ARRAY) {
            add_array(&reader, argument.array, tallies);
        } else if (argument.kind == VALUE_REFERENCE && !value_is_picked_cell(host, argument)) {
            for (int32_t k = 0; k < argument.reference->count; k++) {
                add_area(&reader, argument.reference->areas[k], tallies);
            }
        } else {
            reader.is_choice = graph_is_choice(host->graph, argument.node);
            add_item(&reader, value_intersect(host, argument), tallies);
        }
    }
    return tally_merge(host->graph, summary, tallies);
}

Value tally_result(const Call *call, TallyKind summary, Tally tally, Value result) {
    Term term = only_counts(summary) ? tally.count : tally.total;
    if (summary == SUMMARY_AVERAGE) {
        term = term_divide(call->host->graph, tally.total, tally.count);
    }
    /* An overflow, say, is an error in the cell alone. */
    const bool agrees =
        !tally.always_fails && (result.kind == VALUE_ERROR) == !isfinite(term.value);
    return agrees ? value_with_node(result, term.node) : rule_opaque(call, result);
}

Value tally_value(TallyKind summary, const Aggregate *aggregate) {
    if (aggregate->error || (aggregate->count == 0 && summary == SUMMARY_AVERAGE)) {
        return value_error(aggregate->error ? aggregate->error : ERROR_DIV0);
    }
    if (aggregate->count == 0) {
        return value_number(0);
    }
    const double count = (double)aggregate->count;
    const double summaries[] = {count, aggregate->sum, aggregate->sum / count, aggregate->least,
                                aggregate->greatest};
    return value_number(summaries[summary]);
}
