/* LARGE and SMALL of one query for many k, as lists of its matches ask for, from a sorted copy. */
#include "base/text/region.h"
#include "functions/stats/ranking.h"
#include "sheet/query/consumers.h"

typedef struct SortedNumbers {
    ErrorCode error;
    bool negative_zero;
    size_t count;
    double numbers[];
} SortedNumbers;

QueryNode *ranks_holder(const QueryContext *context, ArrayQuery query, bool past_errors) {
    return node_find(context, (QueryAction){.kind = QUERY_RANKS, .variant = past_errors},
                     &(QueryOperand){.query = query}, 1);
}

void ranks_earn(const QueryContext *context, QueryNode *holder, int64_t saved) {
    Host *host = context->host;
    const ArrayQuery query = holder->operands[0].query;
    if (holder->data ||
        !node_earns(holder, saved, 2 * (int64_t)query.stored * query.node->action.width)) {
        return;
    }
    const unsigned outer = region_exchange_consulted(0);
    const Value array = query_resolve(context, value_of_query(context, query));
    holder->aspects = region_exchange_consulted(outer);
    region_consult(host->conventions, holder->aspects);
    OrderStatistics ranking =
        ranking_of(host, &array, 1, holder->action.variant ? READ_PAST_ERRORS : READ_NUMBERS);
    const size_t count = ranking.numbers.count;
    if (host->waiting || !node_claim(context, holder, count * sizeof(double))) {
        return;
    }
    ranking_sort(host->arena, &ranking);
    SortedNumbers *sorted =
        arena_take(store_arena(context), sizeof *sorted + count * sizeof(double));
    *sorted = (SortedNumbers){ranking.numbers.error, false, count};
    for (size_t i = 0; i < count; i++) {
        sorted->numbers[i] = ranking.numbers.terms[i].value;
        sorted->negative_zero |= sorted->numbers[i] == 0 && signbit(sorted->numbers[i]);
    }
    holder->data = sorted;
}

bool ranks_find(const QueryContext *context, const QueryNode *holder, double k, bool from_top,
                Value *result) {
    const SortedNumbers *sorted = holder->data;
    if (!sorted || k != trunc(k)) {
        return false;
    }
    region_consult(context->host->conventions, holder->aspects);
    if (sorted->error || k < 1 || k > (double)sorted->count) {
        *result = value_error(sorted->error ? sorted->error : ERROR_NUM);
        return true;
    }
    *result = value_number(sorted->numbers[from_top ? sorted->count - (size_t)k : (size_t)k - 1]);
    return result->number != 0 || !sorted->negative_zero;
}
