#include "functions/index/aggregate.h"

#include "functions/index/fold.h"

G_STATIC_ASSERT(sizeof(Aggregate) <= FOLD_MOST_BYTES);

/* A smaller range is quicker to read again than to look up. */
enum { REMEMBERED_ROWS = 32, REMEMBERED_COLUMNS = 64 };

static void aggregate_other(const Host *host, Aggregate *aggregate, Value item, ValueKind argument,
                            unsigned reading) {
    Value read = reading_convert(host, item, argument, reading);
    if (read.kind == VALUE_NUMBER) {
        aggregate_add(aggregate, read.number);
    } else if (read.kind == VALUE_ERROR) {
        aggregate->error = aggregate->error ? aggregate->error : read.error;
        aggregate->others++;
    } else if (item.kind != VALUE_BLANK && item.kind != VALUE_ERROR) {
        aggregate->others++;
    }
}

static void aggregate_values(const Host *host, Aggregate *aggregate, const Value *values,
                             size_t count, ValueKind argument, unsigned reading) {
    for (size_t i = 0; i < count; i++) {
        Aggregate in_registers = *aggregate;
        for (; i < count && values[i].kind == VALUE_NUMBER; i++) {
            aggregate_add(&in_registers, values[i].number);
        }
        *aggregate = in_registers;
        if (i < count && values[i].kind != VALUE_BLANK) {
            aggregate_other(host, aggregate, values[i], argument, reading);
        }
    }
}

/* Adds `times` copies of a part. */
static void aggregate_merge(Aggregate *aggregate, const Aggregate *part, int64_t times) {
    if (part->count > 0) {
        aggregate->first = aggregate->count > 0 ? aggregate->first : part->first;
        double shift = part->first - aggregate->first;
        double offsets = part->offsets + (double)part->count * shift;
        aggregate->offset_squares +=
            (part->offset_squares + shift * (part->offsets + offsets)) * (double)times;
        aggregate->offsets += offsets * (double)times;
        aggregate->sum += part->sum * (double)times;
        aggregate->squares += part->squares * (double)times;
        aggregate->last = part->last;
        aggregate->least = MIN(aggregate->least, part->least);
        aggregate->greatest = MAX(aggregate->greatest, part->greatest);
    }
    aggregate->count += part->count * times;
    aggregate->others += part->others * times;
    aggregate->error = aggregate->error ? aggregate->error : part->error;
}

static void aggregate_array(const Host *host, Aggregate *aggregate, const Array *array,
                            unsigned reading) {
    size_t width = (size_t)array->columns;
    size_t stored = array_stored_size(array);
    aggregate_values(host, aggregate, array->cells, stored, VALUE_ARRAY, reading);
    if (array->rows > array->stored_rows) {
        Aggregate row = aggregate_empty();
        aggregate_values(host, &row, array->cells + stored - width, width, VALUE_ARRAY, reading);
        aggregate_merge(aggregate, &row, array->rows - array->stored_rows);
    }
}

static void aggregate_cells(Host *host, Aggregate *aggregate, Area area, unsigned reading) {
    if (area.left == area.right && !(reading & READ_PAST_TRAITS)) {
        for (Span span; (span = column_take(host, &area)).count > 0;) {
            aggregate_values(host, aggregate, span.values, (size_t)span.count, VALUE_REFERENCE,
                             reading);
        }
        return;
    }
    Arena mark = *host->arena;
    Walk walk = walk_start(area, host->methods->span, host, host->arena);
    for (const Value *item; (item = walk_next(&walk));) {
        if (reading & READ_PAST_TRAITS && reading_passes(host, walk.at, reading)) {
            continue;
        }
        if (item->kind == VALUE_NUMBER) {
            aggregate_add(aggregate, item->number);
        } else {
            aggregate_other(host, aggregate, *item, VALUE_REFERENCE, reading);
        }
    }
    arena_rewind(host->arena, mark);
}

static void add_folded(const Fold *fold, void *aggregate, const Area *areas) {
    aggregate_cells(fold->host, aggregate, *areas, fold->reading);
}

static void merge_folded(const Fold *fold G_GNUC_UNUSED, void *aggregate, const void *part) {
    aggregate_merge(aggregate, part, 1);
}

static const Aggregate EMPTY = {.least = INFINITY, .greatest = -INFINITY};
static const FoldKind AGGREGATES = {FOLD_MEMO, sizeof(Aggregate), &EMPTY, add_folded, merge_folded};

static void aggregate_area(Host *host, Aggregate *aggregate, Area area, unsigned reading) {
    if (area_is_cell(area) && !(reading & READ_PAST_TRAITS)) {
        Value cell = host->methods->value(host, area_corner(area));
        aggregate_values(host, aggregate, &cell, 1, VALUE_REFERENCE, reading);
        return;
    }
    Area used = host->methods->clip(host, area);
    if (area_is_empty(used) || !host->methods->ready(host, used)) {
        return;
    }
    if (area_rows(area) < REMEMBERED_ROWS && area_columns(area) < REMEMBERED_COLUMNS) {
        aggregate_cells(host, aggregate, used, reading);
        return;
    }
    fold_areas(&(Fold){host, &AGGREGATES, &area, 1, .reading = reading}, aggregate);
}

Aggregate aggregate_of(Host *host, const Value *arguments, int32_t count, unsigned reading) {
    Aggregate aggregate = aggregate_empty();
    for (const Value *argument = arguments; argument < arguments + count; argument++) {
        if (argument->kind == VALUE_REFERENCE) {
            for (int32_t i = 0; i < argument->reference->count; i++) {
                aggregate_area(host, &aggregate, argument->reference->areas[i], reading);
            }
        } else if (argument->kind == VALUE_ARRAY) {
            aggregate_array(host, &aggregate, argument->array, reading);
        } else {
            aggregate_values(host, &aggregate, argument, 1, argument->kind, reading);
        }
    }
    return aggregate;
}
