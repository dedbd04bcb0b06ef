/* A sorted list agrees with a count of each number, as it grows past many chunks and empties. */
#include "functions/stats/sorted_list.h"
#include "support/test.h"

enum { DISTINCT = 50, CHANGES = 12000 };

TEST(a_sorted_list_keeps_its_order) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    SortedList *list = sorted_list_new(&(Numbers){0});
    size_t counts[DISTINCT] = {0};
    for (int i = 0; i < 3 * CHANGES; i++) {
        const int number = g_rand_int_range(random, 0, DISTINCT);
        if (g_rand_int_range(random, 0, 10) < (i < CHANGES ? 8 : 1)) {
            sorted_list_add(list, number);
            counts[number]++;
        } else {
            sorted_list_remove(list, number);
            counts[number] -= counts[number] > 0;
        }
        size_t below = 0;
        for (int k = 0; i % 50 == 0 && k < DISTINCT; below += counts[k++]) {
            ck_assert(sorted_list_below(list, k) == below &&
                      (!counts[k] || sorted_list_at(list, below + counts[k] - 1) == k));
        }
        ck_assert(i % 50 != 0 || sorted_list_count(list) == below);
    }
    sorted_list_free(list);
}
