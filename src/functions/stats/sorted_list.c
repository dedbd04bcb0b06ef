/* The numbers lie in chunks, so that a change moves only those of one. */
#include "functions/stats/sorted_list.h"

#include "base/system/lower_bound.h"
#include "functions/index/exact_sum.h"

enum { CHUNK_ROOM = 1024 };

struct SortedList {
    GPtrArray *chunks; /* GArrays of doubles; only a sole one may be empty */
    GArray *starts;    /* how many numbers come before each chunk, and then how many in all */
    /* The numbers from the centre up, less those below it. NULL until distances are asked for. */
    ExactSum *balance;
    double centre;
};

static GArray *chunk_at(const SortedList *list, size_t index) {
    return list->chunks->pdata[index];
}

static double number_at(const GArray *chunk, size_t place) {
    return g_array_index(chunk, double, place);
}

static int32_t *starts_of(const SortedList *list) {
    return &g_array_index(list->starts, int32_t, 0);
}

static GArray *insert_chunk(SortedList *list, size_t index, int32_t start) {
    g_ptr_array_insert(list->chunks, (gint)index, g_array_new(false, false, sizeof(double)));
    g_array_insert_val(list->starts, (guint)index, start);
    return chunk_at(list, index);
}

SortedList *sorted_list_new(const Numbers *sorted) {
    SortedList *list = g_new(SortedList, 1);
    *list = (SortedList){g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                         .starts = g_array_new(false, false, sizeof(int32_t))};
    g_array_append_vals(list->starts, &(int32_t){(int32_t)sorted->count}, 1);
    for (size_t start = 0; start == 0 || start < sorted->count; start += CHUNK_ROOM / 2) {
        GArray *chunk = insert_chunk(list, list->chunks->len, (int32_t)start);
        g_array_set_size(chunk, (guint)MIN(CHUNK_ROOM / 2, sorted->count - start));
        for (size_t i = 0; i < chunk->len; i++) {
            g_array_index(chunk, double, i) = sorted->terms[start + i].value;
        }
    }
    return list;
}

void sorted_list_free(SortedList *list) {
    g_ptr_array_unref(list->chunks);
    g_array_unref(list->starts);
    g_free(list->balance);
    g_free(list);
}

/* The chunk that holds the first number that isn't below the limit, or else the last. */
static size_t locate(const SortedList *list, double limit, guint *place) {
    size_t index = 0;
    LOWER_BOUND(index, list->chunks->len - 1, i,
                number_at(chunk_at(list, i), chunk_at(list, i)->len - 1) < limit);
    const GArray *chunk = chunk_at(list, index);
    size_t below = 0;
    LOWER_BOUND(below, chunk->len, i, number_at(chunk, i) < limit);
    *place = (guint)below;
    return index;
}

static void shift_starts(SortedList *list, size_t after, int32_t change) {
    int32_t *starts = starts_of(list);
    for (size_t i = after + 1, end = list->starts->len; i < end; i++) {
        starts[i] += change;
    }
}

static void change_balance(const SortedList *list, double number, double sign) {
    if (list->balance) {
        exact_add(list->balance, number < list->centre ? -sign * number : sign * number);
    }
}

void sorted_list_add(SortedList *list, double number) {
    change_balance(list, number, 1);
    guint place = 0;
    const size_t index = locate(list, number, &place);
    GArray *chunk = g_array_insert_val(chunk_at(list, index), place, number);
    shift_starts(list, index, 1);
    if (chunk->len == CHUNK_ROOM) {
        GArray *upper = insert_chunk(list, index + 1, starts_of(list)[index] + CHUNK_ROOM / 2);
        g_array_append_vals(upper, &g_array_index(chunk, double, CHUNK_ROOM / 2), CHUNK_ROOM / 2);
        g_array_set_size(chunk, CHUNK_ROOM / 2);
    }
}

void sorted_list_remove(SortedList *list, double number) {
    guint place = 0;
    const size_t index = locate(list, number, &place);
    GArray *chunk = chunk_at(list, index);
    if (place == chunk->len || number_at(chunk, place) != number) {
        return;
    }
    change_balance(list, number, -1);
    g_array_remove_index(chunk, place);
    shift_starts(list, index, -1);
    if (chunk->len == 0 && list->chunks->len > 1) {
        g_ptr_array_remove_index(list->chunks, (guint)index);
        g_array_remove_index(list->starts, (guint)index);
    }
}

size_t sorted_list_count(const SortedList *list) {
    return (size_t)starts_of(list)[list->chunks->len];
}

double sorted_list_at(const SortedList *list, size_t place) {
    const int32_t *starts = starts_of(list);
    size_t index = 0;
    LOWER_BOUND(index, list->chunks->len, i, (size_t)starts[i + 1] <= place);
    return number_at(chunk_at(list, index), place - (size_t)starts[index]);
}

size_t sorted_list_below(const SortedList *list, double limit) {
    guint place = 0;
    const size_t index = locate(list, limit, &place);
    return (size_t)starts_of(list)[index] + place;
}

static double distances_from_balance(ExactSum balance, double centre, size_t below, size_t count) {
    const double excess = 2 * (double)below - (double)count;
    const double product = excess * centre;
    if (!isfinite(product)) {
        return NAN;
    }
    exact_add(&balance, product);
    exact_add(&balance, fma(excess, centre, -product));
    return exact_round(&balance);
}

double sorted_list_distances(SortedList *list, double centre) {
    const size_t count = sorted_list_count(list);
    if (!list->balance) {
        list->balance = g_new0(ExactSum, 1);
        list->centre = centre;
        for (size_t place = 0; place < count; place++) {
            change_balance(list, sorted_list_at(list, place), 1);
        }
    }
    const size_t below = sorted_list_below(list, centre);
    const size_t were_below = sorted_list_below(list, list->centre);
    for (size_t place = MIN(below, were_below); place < MAX(below, were_below); place++) {
        /* Once takes it out, and again puts it on the other side. */
        const double number = sorted_list_at(list, place);
        change_balance(list, number, -1);
        change_balance(list, number, -1);
    }
    list->centre = centre;
    return distances_from_balance(*list->balance, centre, below, count);
}

double distances_sum(const Numbers *numbers, double centre) {
    ExactSum balance = {0};
    size_t below = 0;
    for (size_t i = 0; i < numbers->count; i++) {
        const double number = numbers->terms[i].value;
        exact_add(&balance, number < centre ? -number : number);
        below += number < centre;
    }
    return distances_from_balance(balance, centre, below, numbers->count);
}

void sorted_list_copy(const SortedList *list, Term *terms) {
    for (size_t index = 0; index < list->chunks->len; index++) {
        for (size_t i = 0; i < chunk_at(list, index)->len; i++) {
            *terms++ = term_constant(number_at(chunk_at(list, index), i));
        }
    }
}
