/* Statistics that go by the order of the numbers: ranks, percentiles, modes and frequencies. */
#include "functions/math/rounding.h"
#include "functions/registry.h"
#include "functions/rules.h"
#include "functions/stats/ranking.h"
#include "functions/stats/running_mode.h"

#include <math.h>

/* In the variant, above the Reading bits. */
enum {
    FROM_TOP = READ_BITS + 1,
    EXCLUSIVE = FROM_TOP << 1,
    QUARTERS = FROM_TOP << 2,
    TIES_AVERAGED = FROM_TOP << 3,
    ALL_MODES = FROM_TOP << 4,
};

typedef struct SharedOrder {
    OrderStatistics ranking;
    Term terms[];
} SharedOrder;

/* An array is sorted once for all the elements of an array of k, as in SMALL(x, SEQUENCE(n)). */
static OrderStatistics first_ranking(const Call *call) {
    if (!call->shared || call->arguments[0].kind != VALUE_ARRAY) {
        return ranking_of(call->host, call->arguments, 1, call_reading(call));
    }
    SharedOrder *shared = *call->shared;
    if (!shared) {
        Numbers numbers = numbers_gather(call->host, call->arguments, 1, call_reading(call));
        *call->shared = shared = g_malloc(sizeof(SharedOrder) + numbers.count * sizeof(Term));
        for (size_t i = 0; i < numbers.count; i++) {
            shared->terms[i] = numbers.terms[i];
        }
        numbers.terms = shared->terms;
        shared->ranking = (OrderStatistics){.numbers = numbers};
        ranking_sort(call_arena(call), &shared->ranking);
    }
    return shared->ranking;
}

/* #NUM! outside the ranking. `cause` is the node of what chose the place. */
static Value value_at(const Call *call, OrderStatistics *ranking, double place, GraphNode cause) {
    Numbers *numbers = &ranking->numbers;
    if (numbers->error || !(place >= 0 && place <= (double)numbers->count - 1)) {
        return value_error(numbers->error ? numbers->error : ERROR_NUM);
    }
    Term term = ranking_at(call->host->graph, ranking, place);
    term.node = graph_opaque(call->host->graph, term.node, cause);
    return numbers_result(call->host, numbers, term);
}

static Value median(const Call *call) {
    OrderStatistics ranking =
        ranking_of(call->host, call->arguments, call->count, call_reading(call));
    return value_at(call, &ranking, ((double)ranking.numbers.count - 1) / 2, 0);
}

static Value kth(const Call *call) {
    OrderStatistics ranking = first_ranking(call);
    double count = (double)ranking.numbers.count;
    Term k = call_term(call, 1, 0);
    double place = call_is(call, FROM_TOP) ? count - k.value : k.value - 1;
    return value_at(call, &ranking, k.value < 1 || k.value > count ? -1 : floor(place), k.node);
}

static Value percentile(const Call *call) {
    OrderStatistics ranking = first_ranking(call);
    double count = (double)ranking.numbers.count;
    Term given = call_term(call, 1, 0);
    double share = call_is(call, QUARTERS) ? floor(given.value) / 4 : given.value;
    double place = call_is(call, EXCLUSIVE) ? share * (count + 1) : share * (count - 1) + 1;
    /* A share such as 1/49 may miss its place by a rounding error. */
    place = number_compare(place, round(place)) == 0 ? round(place) : place;
    return value_at(call, &ranking, share < 0 || share > 1 ? -1 : place - 1, given.node);
}

static Value trimmed_mean(const Call *call) {
    Graph *graph = call->host->graph;
    OrderStatistics ranking = first_ranking(call);
    const Numbers *numbers = &ranking.numbers;
    Term share = call_term(call, 1, 0);
    if (numbers->error || numbers->count == 0 || share.value < 0 || share.value >= 1) {
        return value_error(numbers->error ? numbers->error : ERROR_NUM);
    }
    ranking_sort(call_arena(call), &ranking);
    size_t cut = (size_t)round_to_whole((double)numbers->count * share.value / 2, ROUND_FLOOR);
    size_t kept = numbers->count - 2 * MIN(cut, (numbers->count - 1) / 2);
    Term sum = term_sum(graph, kept, numbers->terms + (numbers->count - kept) / 2, NULL);
    sum.node = graph_opaque(graph, sum.node, cut > 0 ? ranking_cause(graph, &ranking) : 0);
    sum.node = graph_opaque(graph, sum.node, share.node);
    return numbers_result(call->host, numbers,
                          term_divide(graph, sum, term_constant((double)kept)));
}

static Value rank(const Call *call) {
    Value list = call->arguments[1];
    if (list.kind == VALUE_ERROR) {
        return list;
    }
    OrderStatistics ranking = ranking_of(call->host, &list, 1, READ_PAST_ERRORS);
    RankPosition position = ranking_locate(&ranking, call_number(call, 0, 0));
    if (position.equal == 0) {
        return value_error(ERROR_NA);
    }
    size_t above = ranking.numbers.count - position.below - position.equal;
    double ahead = (double)(call_boolean(call, 2, false) ? position.below : above);
    return value_number(ahead +
                        (call_is(call, TIES_AVERAGED) ? (double)(position.equal + 1) / 2 : 1));
}

static Value percent_rank(const Call *call) {
    enum { USUAL_PLACES = 3 };
    OrderStatistics ranking = first_ranking(call);
    int32_t places = call_integer(call, 2, USUAL_PLACES);
    if (ranking.numbers.error || places < 1) {
        return value_error(ranking.numbers.error ? ranking.numbers.error : ERROR_NUM);
    }
    double number = call_number(call, 1, 0);
    RankPosition position = ranking_locate(&ranking, number);
    double place = (double)position.below;
    if (position.equal == 0) {
        if (isinf(position.lower) || isinf(position.upper)) {
            return value_error(ERROR_NA);
        }
        place -= (position.upper - number) / (position.upper - position.lower);
    }
    double count = (double)ranking.numbers.count;
    double share = call_is(call, EXCLUSIVE) ? (place + 1) / (count + 1) : place / (count - 1);
    return value_number(count == 1 ? 1 : round_to_places(share, places, ROUND_INWARDS));
}

/* A sorted copy that leaves the numbers in their order. */
static OrderStatistics sorted_copy(const Call *call, const Numbers *numbers) {
    OrderStatistics ranking = {.numbers = *numbers};
    if (numbers->count > 0) {
        ranking.numbers.terms =
            arena_copy(call_arena(call), numbers->terms, numbers->count * sizeof(Term));
    }
    ranking_sort(call_arena(call), &ranking);
    return ranking;
}

static size_t longest_run(const Numbers *sorted) {
    size_t longest = 0;
    for (size_t i = 0; i < sorted->count; i++) {
        longest += sorted->terms[i].value == sorted->terms[i - longest].value;
    }
    return longest;
}

/* Modes come in the order in which they first occur. */
static Value mode(const Call *call) {
    Value known;
    if (call->count == 1 && !call_is(call, ALL_MODES) &&
        running_mode(call->host, call->arguments[0], &known)) {
        return known;
    }
    for (int32_t i = 0; i < call->count && call->arguments[i].kind != VALUE_ERROR; i++) {
        const Grid grid = grid_of(call->host, call->arguments[i]);
        if (is_refused_as_array(call->arguments[i], &grid)) {
            return value_error(ERROR_VALUE);
        }
    }
    Numbers numbers = call_numbers(call);
    OrderStatistics ranking = sorted_copy(call, &numbers);
    size_t most = longest_run(&ranking.numbers);
    if (numbers.error || most < 2) {
        return value_error(numbers.error ? numbers.error : ERROR_NA);
    }
    g_autofree bool *listed = g_new0(bool, numbers.count);
    size_t found = 0;
    for (size_t i = 0; i < numbers.count && (found == 0 || call_is(call, ALL_MODES)); i++) {
        RankPosition position = ranking_locate(&ranking, numbers.terms[i].value);
        if (position.equal == most && !listed[position.below]) {
            listed[position.below] = true;
            numbers.terms[found++] = numbers.terms[i];
        }
    }
    Array *modes = array_new(call_arena(call), (int64_t)found, 1);
    for (size_t i = 0; modes && i < found; i++) {
        modes->cells[i] = value_number(numbers.terms[i].value);
    }
    return modes && found == 1 ? modes->cells[0] : value_array(modes);
}

/* One count for each edge and one for the rest; the caller frees them. */
static uint32_t *count_in_bins(const OrderStatistics *data, const OrderStatistics *edges) {
    const size_t bins = edges->numbers.count;
    uint32_t *counts = g_new0(uint32_t, bins + 1);
    if (!data->sorted) {
        for (size_t i = 0; i < data->numbers.count; i++) {
            counts[ranking_locate(edges, data->numbers.terms[i].value).below]++;
        }
        return counts;
    }
    size_t counted = 0;
    for (size_t i = 0; i < bins; i++) {
        const RankPosition position = ranking_locate(data, edges->numbers.terms[i].value);
        counts[i] = (uint32_t)(position.below + position.equal - counted);
        counted += counts[i];
    }
    counts[bins] = (uint32_t)(data->numbers.count - counted);
    return counts;
}

/* Of equal bins the first gets the count. With no bins there is one at 0. */
static Value frequency(const Call *call) {
    const OrderStatistics ranking = ranking_of(call->host, call->arguments, 1, READ_NUMBERS);
    const Numbers data = ranking.numbers;
    /* Among several bins, an error is passed over as text is. */
    Numbers bins =
        numbers_gather(call->host, call->arguments + 1, 1,
                       call->arguments[1].kind == VALUE_ERROR ? READ_NUMBERS : READ_PAST_ERRORS);
    Term zero = term_constant(0);
    if (data.error || bins.error) {
        return value_error(data.error ? data.error : bins.error);
    }
    bins = bins.count > 0 ? bins : (Numbers){.count = 1, .terms = &zero};
    OrderStatistics edges = sorted_copy(call, &bins);
    uint32_t *counts = count_in_bins(&ranking, &edges);
    Array *result = array_new(call_arena(call), (int64_t)bins.count + 1, 1);
    for (size_t i = 0; result && i <= bins.count; i++) {
        size_t place = i < bins.count ? ranking_locate(&edges, bins.terms[i].value).below : i;
        result->cells[i] = value_number(counts[place]);
        counts[place] = 0;
    }
    g_free(counts);
    return value_array(result);
}

#define PERCENTILE(form) .body = percentile, .rule = rule_recorded, .variant = (form)

static const Function functions[] = {
    {"MEDIAN", "r(r)", "number, ...", "Gives the middle number.", .body = median,
     .rule = rule_recorded},
    {"LARGE", "rn", "numbers, k", "Gives the k-th largest number.", .body = kth,
     .rule = rule_recorded, .variant = FROM_TOP},
    {"SMALL", "rn", "numbers, k", "Gives the k-th smallest number.", .body = kth,
     .rule = rule_recorded},
    RENAMED("PERCENTILE.INC", "PERCENTILE", "rn", "numbers, share",
            "Gives a percentile; 0 and 1 are the extremes.", PERCENTILE(0)),
    {"PERCENTILE.EXC", "rn", "numbers, share", "Gives a percentile; 0 and 1 lie beyond the data.",
     PERCENTILE(EXCLUSIVE), .flags = FUNCTION_NEW},
    RENAMED("QUARTILE.INC", "QUARTILE", "rn", "numbers, quartile", "Gives a quartile from 0 to 4.",
            PERCENTILE(QUARTERS)),
    {"QUARTILE.EXC", "rn", "numbers, quartile", "Gives a quartile from 1 to 3, as PERCENTILE.EXC.",
     PERCENTILE(QUARTERS | EXCLUSIVE), .flags = FUNCTION_NEW},
    {"TRIMMEAN", "rn", "numbers, share", "Gives the mean without a share of the outermost numbers.",
     .body = trimmed_mean, .rule = rule_recorded},
    RENAMED("RANK.EQ", "RANK", "nr|b", "number, numbers, [ascending]",
            "Gives a rank; ties share the best one.", .body = rank),
    {"RANK.AVG", "nr|b", "number, numbers, [ascending]", "Gives a rank; ties share their mean.",
     .body = rank, .flags = FUNCTION_NEW, .variant = TIES_AVERAGED},
    RENAMED("PERCENTRANK.INC", "PERCENTRANK", "rn|n", "numbers, x, [places]",
            "Is the inverse of PERCENTILE.INC.", .body = percent_rank),
    {"PERCENTRANK.EXC", "rn|n", "numbers, x, [places]", "Is the inverse of PERCENTILE.EXC.",
     .body = percent_rank, .flags = FUNCTION_NEW, .variant = EXCLUSIVE},
    RENAMED("MODE.SNGL", "MODE", "a(a)", "number, ...", "Gives the commonest number.",
            .body = mode),
    {"MODE.MULT", "a(a)", "number, ...", "Gives a column of all the commonest numbers.",
     .body = mode, .rule = rule_opaque, .flags = FUNCTION_NEW, .variant = ALL_MODES},
    {"FREQUENCY", "aa", "numbers, bins", "Counts the numbers up to each bin, and above the last.",
     .body = frequency},
};

DEFINE_FAMILY(rank_statistics, "Statistics", functions);
