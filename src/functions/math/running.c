#include "functions/math/running.h"

#include "functions/numbers.h"
#include "functions/rules.h"

#include <math.h>

G_STATIC_ASSERT(sizeof(Running) <= FOLD_MOST_BYTES);

/* So many rows are gathered at a time, to keep the arena small. */
enum { GATHERED_ROWS = 1024 };

const Running RUNNING_EMPTY = {0};

void running_merge(const Fold *fold, void *summary, const void *part) {
    Running *first = summary;
    const Running *next = part;
    if (first->error) {
        if (first->error_yields && next->error && !next->error_yields) {
            *first = *next;
        }
        return;
    }
    if (first->count == 0 || next->error) {
        *first = *next;
    } else if (next->count > 0) {
        ((const RunningRule *)fold->kind)->join(first, next, fold->parameter);
        first->count += next->count;
    }
}

static void add_item(const Fold *fold, Running *running, const double *numbers) {
    Running item = {.count = 1};
    ((const RunningRule *)fold->kind)->start(item.parts, numbers);
    running_merge(fold, running, &item);
}

static void add_numbers(const Fold *fold, Running *running, Value argument) {
    const Numbers numbers = numbers_gather(fold->host, &argument, 1, fold->reading);
    for (size_t i = 0; i < numbers.count; i++) {
        add_item(fold, running, &numbers.terms[i].value);
    }
    running->error = numbers.error;
}

static void add_pairs(const Fold *fold, Running *running, const Area *areas) {
    const Grid xs = grid_of_all(fold->host, value_area(fold->host->arena, areas[0]));
    const Grid ys = grid_of_all(fold->host, value_area(fold->host->arena, areas[1]));
    for (int64_t i = 0; i < grid_size(&xs); i++) {
        const Value x = grid_item(&xs, i);
        const Value y = grid_item(&ys, i);
        if (x.kind == VALUE_NUMBER && y.kind == VALUE_NUMBER) {
            add_item(fold, running, (double[]){x.number, y.number});
        } else if (x.kind == VALUE_ERROR || y.kind == VALUE_ERROR) {
            const bool in_second = x.kind != VALUE_ERROR;
            const Running item = {.error = in_second ? y.error : x.error,
                                  .error_yields = in_second};
            running_merge(fold, running, &item);
        }
    }
}

void running_add(const Fold *fold, void *summary, const Area *areas) {
    Running *running = summary;
    if (fold->count == 2) {
        add_pairs(fold, running, areas);
        return;
    }
    for (int32_t top = areas->top; top <= areas->bottom && !running->error; top += GATHERED_ROWS) {
        const Arena mark = *fold->host->arena;
        const int32_t end = MIN(top + GATHERED_ROWS, areas->bottom + 1);
        add_numbers(fold, running,
                    value_area(fold->host->arena, area_of_lines(*areas, false, top, end)));
        arena_rewind(fold->host->arena, mark);
    }
}

void running_join_sums(Running *first, const Running *next, double parameter G_GNUC_UNUSED) {
    for (size_t i = 0; i < RUNNING_PARTS; i++) {
        first->parts[i] += next->parts[i];
    }
}

static Fold fold_for(Host *host, const RunningRequest *request) {
    return (Fold){host, &request->rule->kind, .reading = request->reading,
                  .parameter = request->parameter};
}

static bool is_usable(const Running *running) {
    bool finite = true;
    for (size_t i = 0; i < RUNNING_PARTS; i++) {
        finite &= isfinite(running->parts[i]) != 0;
    }
    return finite || running->error;
}

bool running_of(Host *host, RunningRequest request, Running *running) {
    Fold fold = fold_for(host, &request);
    bool any_long = false;
    for (int32_t i = 0; i < request.count; i++) {
        if (host->graph && value_tracked(host, request.arguments[i])) {
            return false;
        }
        any_long = any_long || fold_takes(&fold, request.arguments + i, 1);
    }
    *running = RUNNING_EMPTY;
    for (int32_t i = 0; any_long && i < request.count && !running->error; i++) {
        if (fold_takes(&fold, request.arguments + i, 1)) {
            fold_areas(&fold, running);
        } else {
            add_numbers(&fold, running, request.arguments[i]);
        }
    }
    return any_long && is_usable(running);
}

bool running_of_pairs(Host *host, RunningRequest request, Running *running) {
    Fold fold = fold_for(host, &request);
    if (!fold_takes(&fold, request.arguments, 2)) {
        return false;
    }
    *running = RUNNING_EMPTY;
    fold_areas(&fold, running);
    return is_usable(running);
}
