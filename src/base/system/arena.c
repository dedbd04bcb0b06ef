#include "base/system/arena.h"

#include "base/system/memory.h"

#include <glib.h>
#include <string.h>

enum { SMALLEST_BLOCK = 1 << 15, LARGEST_SHARED_BLOCK = 1 << 20, LARGEST_RECYCLED_BLOCK = 1 << 25 };

struct ArenaBlock {
    ArenaBlock *previous;
    double bytes[];
};

void *arena_grow(Arena *arena, size_t size) {
    const size_t usual = CLAMP(arena->held, SMALLEST_BLOCK, LARGEST_SHARED_BLOCK);
    const size_t capacity = MAX(size, usual);
    /* A shared block comes out of the budget's reserve, and the work then stops. Whoever takes more
     * than that at once has asked beforehand. */
    memory_need(capacity, "intermediate results");
    ArenaBlock *block = g_malloc(sizeof *block + capacity);
    char *bytes = (char *)block->bytes;
    block->previous = arena->block;
    arena->block = block;
    arena->held += capacity;
    /* A large request gets a block of its own, and the present one stays in use. */
    if (size < usual / 2 || !arena->next) {
        arena->next = bytes + size;
        arena->end = bytes + capacity;
    }
    return bytes;
}

void arena_reserve(Arena *arena, size_t size) {
    arena->next = arena_grow(arena, size);
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    void *copy = arena_take(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_string(Arena *arena, const char *bytes, size_t length) {
    char *copy = arena_take(arena, length + 1);
    memcpy(copy, bytes, length);
    copy[length] = '\0';
    return copy;
}

void arena_rewind(Arena *arena, Arena mark) {
    for (ArenaBlock *block = arena->block; block != mark.block;) {
        ArenaBlock *previous = block->previous;
        g_free(block);
        block = previous;
    }
    *arena = mark;
}

void arena_recycle(Arena *arena) {
    if (arena->block && !arena->block->previous && arena->held <= LARGEST_RECYCLED_BLOCK) {
        arena->next = (char *)arena->block->bytes;
        return;
    }
    const size_t size = MIN(arena->held, LARGEST_RECYCLED_BLOCK);
    arena_clear(arena);
    arena_reserve(arena, !memory_is_short() && memory_claim(size) ? size : 0);
}

void arena_clear(Arena *arena) {
    arena_rewind(arena, (Arena){0});
}
