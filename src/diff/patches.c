#include "diff/patches.h"

#include "base/system/memory.h"

PatchList patch_list_new(int32_t bridged) {
    return (PatchList){.bridged = bridged,
                       .patches = g_array_new(FALSE, FALSE, sizeof(Patch)),
                       .reaching = g_array_new(FALSE, FALSE, sizeof(guint)),
                       .reached = g_array_new(FALSE, FALSE, sizeof(guint))};
}

void patch_list_clear(PatchList *list) {
    g_array_unref(list->patches);
    g_array_unref(list->reaching);
    g_array_unref(list->reached);
}

int patch_compare_moves(const Patch *a, const Patch *b) {
    if (a->share != b->share) {
        return a->share > b->share ? -1 : 1;
    }
    return (a->amount < b->amount) - (a->amount > b->amount);
}

static void absorb(Patch *patch, const Patch *more) {
    patch->ranks.bottom = more->ranks.bottom;
    patch->ranks.right = more->ranks.right;
    if (more->moved && (!patch->moved || patch_compare_moves(more, patch) < 0)) {
        patch->row = more->row;
        patch->column = more->column;
        patch->share = more->share;
        patch->amount = more->amount;
    }
    patch->moved += more->moved;
}

/* The index of the patch that the run continues to the right, or else the count of all. */
static guint find_left_neighbour(PatchList *list) {
    const Patch *run = &list->run;
    for (; list->next_reaching < list->reaching->len; list->next_reaching++) {
        const guint index = g_array_index(list->reaching, guint, list->next_reaching);
        const Patch *left = &g_array_index(list->patches, Patch, index);
        if (left->ranks.top >= run->ranks.top) {
            const bool continues = left->ranks.top == run->ranks.top &&
                                   left->ranks.bottom == run->ranks.bottom &&
                                   left->key == run->key && left->pair == run->pair;
            return continues ? index : list->patches->len;
        }
    }
    return list->patches->len;
}

static void end_run(PatchList *list) {
    if (list->run.moved && !list->lacks_memory) {
        const guint index = find_left_neighbour(list);
        if (index < list->patches->len) {
            absorb(&g_array_index(list->patches, Patch, index), &list->run);
        } else if ((index & (index - 1)) || memory_claim(4 * (size_t)index * sizeof(Patch))) {
            g_array_append_val(list->patches, list->run);
        } else {
            list->lacks_memory = true;
        }
        g_array_append_val(list->reached, index);
    }
    list->run = (Patch){0};
}

void patch_list_add(PatchList *list, const Patch *cell) {
    if (list->run.pair && list->run.key == cell->key &&
        cell->ranks.top - list->run.ranks.bottom <= list->bridged + 1) {
        absorb(&list->run, cell);
    } else {
        end_run(list);
        list->run = *cell;
    }
}

void patch_list_end_column(PatchList *list) {
    end_run(list);
    GArray *spare = g_array_set_size(list->reaching, 0);
    list->reaching = list->reached;
    list->reached = spare;
    list->next_reaching = 0;
}
