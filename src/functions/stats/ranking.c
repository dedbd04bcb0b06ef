#include "functions/stats/ranking.h"

#include "base/system/lower_bound.h"
#include "functions/stats/sorted_window.h"

#include <math.h>
#include <stdlib.h>

enum { SHORT_LIST = 12 };

static void sort_terms(Term *terms, size_t count) {
    if (count > SHORT_LIST) {
        qsort(terms, count, sizeof(Term), terms_compare);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        Term term = terms[i];
        size_t place = i;
        for (; place > 0 && terms[place - 1].value > term.value; place--) {
            terms[place] = terms[place - 1];
        }
        terms[place] = term;
    }
}

void ranking_sort(Arena *arena, OrderStatistics *ranking) {
    if (ranking->list) {
        ranking->numbers.terms = ARENA_NEW(arena, Term, ranking->numbers.count);
        sorted_list_copy(ranking->list, ranking->numbers.terms);
        ranking->list = NULL;
    }
    if (!ranking->sorted) {
        sort_terms(ranking->numbers.terms, ranking->numbers.count);
        ranking->sorted = true;
    }
}

OrderStatistics ranking_of(Host *host, const Value *arguments, int32_t count, unsigned reading) {
    ErrorCode error = 0;
    const SortedList *list =
        count == 1 ? sorted_window_find(host, arguments[0], reading, &error) : NULL;
    if (list) {
        return (OrderStatistics){{sorted_list_count(list), .error = error}, true, list};
    }
    return (OrderStatistics){.numbers = numbers_gather(host, arguments, count, reading)};
}

static double number_at(const OrderStatistics *ranking, size_t place) {
    return ranking->list ? sorted_list_at(ranking->list, place)
                         : ranking->numbers.terms[place].value;
}

static size_t count_below(const OrderStatistics *sorted, double limit) {
    if (sorted->list) {
        return sorted_list_below(sorted->list, limit);
    }
    size_t count = 0;
    LOWER_BOUND(count, sorted->numbers.count, i, sorted->numbers.terms[i].value < limit);
    return count;
}

/* Moves the terms below the limit to the front, without a branch, and counts them. */
static size_t partition(Term *terms, size_t count, double limit) {
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        Term term = terms[i];
        terms[i] = terms[below];
        terms[below] = term;
        below += term.value < limit;
    }
    return below;
}

/* Puts the right term at one place, with none greater before it and none less after it. What is
 * left after a run of bad pivots is sorted. */
static void select_place(Term *terms, size_t count, size_t place) {
    for (unsigned rounds = 2 * g_bit_storage(count); rounds > 0 && count > SHORT_LIST; rounds--) {
        Term samples[] = {terms[count / 4], terms[count / 2], terms[count - count / 4]};
        sort_terms(samples, G_N_ELEMENTS(samples));
        size_t below = partition(terms, count, samples[1].value);
        if (below == 0) {
            below = partition(terms, count, nextafter(samples[1].value, INFINITY));
            if (place < below) {
                return;
            }
        }
        if (place < below) {
            count = below;
        } else {
            terms += below;
            count -= below;
            place -= below;
        }
    }
    sort_terms(terms, count);
}

GraphNode ranking_cause(Graph *graph, const OrderStatistics *ranking) {
    const Numbers *numbers = &ranking->numbers;
    GraphNode all =
        graph && !ranking->list ? term_sum(graph, numbers->count, numbers->terms, NULL).node : 0;
    return graph_opaque(graph, all, numbers->cause);
}

/* The graph can say exactly what the ends are, and the middle of three. */
static Term record_place(Graph *graph, const OrderStatistics *ranking, size_t place) {
    const Term *terms = ranking->numbers.terms;
    size_t count = ranking->numbers.count;
    if (place == 0 || place == count - 1) {
        return (place == 0 ? term_min : term_max)(graph, count, terms);
    }
    if (count == 3) {
        const Term capped[] = {term_max(graph, 2, terms), terms[2]};
        Term low = term_min(graph, 2, terms);
        return term_max(graph, 2, (Term[]){low, term_min(graph, 2, capped)});
    }
    return (Term){terms[place].value,
                  graph_opaque(graph, terms[place].node, ranking_cause(graph, ranking))};
}

static Term term_at(Graph *graph, const OrderStatistics *ranking, size_t place) {
    return graph && !ranking->list ? record_place(graph, ranking, place)
                                   : term_constant(number_at(ranking, place));
}

Term ranking_at(Graph *graph, OrderStatistics *ranking, double place) {
    Term *terms = ranking->numbers.terms;
    size_t count = ranking->numbers.count;
    size_t whole = (size_t)place;
    double fraction = place - (double)whole;
    if (!ranking->sorted) {
        select_place(terms, count, whole);
        if (fraction > 0) {
            select_place(terms + whole + 1, count - whole - 1, 0);
        }
    }
    Term low = term_at(graph, ranking, whole);
    if (fraction == 0) {
        return low;
    }
    Term high = term_at(graph, ranking, whole + 1);
    return term_add(graph, low, term_scale(graph, term_subtract(graph, high, low), fraction));
}

RankPosition ranking_locate(const OrderStatistics *ranking, double number) {
    const Numbers *numbers = &ranking->numbers;
    RankPosition position = {.lower = -INFINITY, .upper = INFINITY};
    if (ranking->sorted) {
        size_t end = count_below(ranking, nextafter(number, INFINITY));
        position.below = count_below(ranking, number);
        position.equal = end - position.below;
        position.lower = position.below > 0 ? number_at(ranking, position.below - 1) : -INFINITY;
        position.upper = end < numbers->count ? number_at(ranking, end) : INFINITY;
        return position;
    }
    for (size_t i = 0; i < numbers->count; i++) {
        double other = numbers->terms[i].value;
        position.below += other < number;
        position.equal += other == number;
        position.lower = other < number ? MAX(position.lower, other) : position.lower;
        position.upper = other > number ? MIN(position.upper, other) : position.upper;
    }
    return position;
}
