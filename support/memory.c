#include "support/memory.h"

#include <gc.h>
#include <stdint.h>

#include "support/limits.h"

// Collecting a small heap costs more than it saves.
enum { BYTES_BETWEEN_COLLECTIONS = 4 << 20 };

void memory_start(void) {
    GC_set_min_bytes_allocd(BYTES_BETWEEN_COLLECTIONS);
    GC_set_dont_precollect(1);
    GC_INIT();
    GC_set_warn_proc(GC_ignore_warn_proc);
}

static size_t block_size(size_t count, size_t size) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX) fail_out_of_memory();
    return bytes;
}

static void *checked(void *block) {
    if (!block) fail_out_of_memory();
    return block;
}

void *allocate(size_t count, size_t size) {
    return checked(GC_MALLOC(block_size(count, size)));
}

void *allocate_bytes(size_t count, size_t size) {
    return checked(GC_MALLOC_ATOMIC(block_size(count, size)));
}

void *reallocate(void *block, size_t count, size_t size) {
    return checked(GC_REALLOC(block, block_size(count ? count : 1, size)));
}

void *list_grow(void *items, size_t *capacity, size_t size) {
    size_t larger = *capacity ? 2 * *capacity : 4;
    items = reallocate(items, larger, size);
    *capacity = larger;
    return items;
}
