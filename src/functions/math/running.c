#include "functions/math/running.h"

#include "functions/numbers.h"
#include "functions/rules.h"

#include <math.h>
#include <string.h>

G_STATIC_ASSERT(sizeof(Running) <= FOLD_MOST_BYTES);

/* So many rows are gathered at a time, to keep the arena small. */
enum { GATHERED_ROWS = 1024 };
enum { BATCH_ITEMS = 64 };

const Running RUNNING_EMPTY = {0};

static const RunningRule *rule_of(const Fold *fold) {
    return (const RunningRule *)fold->kind;
}

static void join(const Fold *fold, Running *first, const Running *next) {
    if (first->error) {
        if (first->error_yields && next->error && !next->error_yields) {
            *first = *next;
        }
        return;
    }
    if (first->count == 0 || next->error) {
        *first = *next;
    } else if (next->count > 0) {
        rule_of(fold)->join(first, next, fold->parameter);
        first->count += next->count;
    }
}

static void join_items(const Fold *fold, Running *running, double count, const double *numbers) {
    Running items = {.count = count};
    rule_of(fold)->start(items.parts, numbers);
    memset(running->batch, 0, sizeof running->batch);
    join(fold, running, &items);
}

static void end_batch(const Fold *fold, Running *running) {
    if (running->batch[0] > 0) {
        join_items(fold, running, running->batch[0], running->batch);
    }
}

void running_merge(const Fold *fold, void *summary, const void *part) {
    Running next = *(const Running *)part;
    end_batch(fold, summary);
    end_batch(fold, &next);
    join(fold, summary, &next);
}

static inline void add_item(const Fold *fold, Running *running, const double *numbers) {
    if (!rule_of(fold)->take) {
        join_items(fold, running, 1, numbers);
        return;
    }
    rule_of(fold)->take(running->batch, numbers);
    if (++running->batch[0] == BATCH_ITEMS) {
        end_batch(fold, running);
    }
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

void running_start_sums(double *parts, const double *batch) {
    memcpy(parts, batch + 1, (BATCH_PARTS - 1) * sizeof *parts);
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
    end_batch(&fold, running);
    return any_long && is_usable(running);
}

bool running_of_pairs(Host *host, RunningRequest request, Running *running) {
    Fold fold = fold_for(host, &request);
    if (!fold_takes(&fold, request.arguments, 2)) {
        return false;
    }
    *running = RUNNING_EMPTY;
    fold_areas(&fold, running);
    end_batch(&fold, running);
    return is_usable(running);
}
