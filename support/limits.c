#include "support/limits.h"

#include <gc.h>
#include <stdint.h>

#include "support/failure.h"

volatile sig_atomic_t attention_wanted;

static void (*current_attendant)(void);
static size_t memory_limit = SIZE_MAX;

void limits_attend_with(void (*attendant)(void)) {
    current_attendant = attendant;
}

void limits_attend(void) {
    attention_wanted = 0;
    if (current_attendant) current_attendant();
}

void limit_memory(size_t bytes) {
    memory_limit = bytes;
    GC_set_max_heap_size(bytes);
    // Without a retry, the collector gives up at the limit even when it could free enough.
    GC_set_max_retries(1);
}

void fail_out_of_memory(void) {
    // The message needs a little memory of its own.
    enum { SPARE = 4 << 20 };
    if (memory_limit == SIZE_MAX) fail_limit("this needs more memory than there is");
    GC_set_max_heap_size(GC_get_heap_size() + GC_get_unmapped_bytes() + SPARE);
    fail_limit("this needs more than the memory limit of %zu MB", memory_limit >> 20);
}

void require_memory(size_t bytes) {
    size_t used = GC_get_heap_size();
    if (used > memory_limit || bytes > memory_limit - used) fail_out_of_memory();
}
