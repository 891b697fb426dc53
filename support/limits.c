#include "support/limits.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "support/failure.h"

volatile sig_atomic_t attention_wanted;

static void (*current_attendant)(void);
static size_t memory_limit; // 0 until it is set or needed

void limits_attend_with(void (*attendant)(void)) {
    current_attendant = attendant;
}

void limits_attend(void) {
    attention_wanted = 0;
    if (current_attendant) current_attendant();
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static size_t process_limit(int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur < SIZE_MAX ? limit.rlim_cur
                                                                         : SIZE_MAX;
}

// A Linux container is killed at the figure in this file, however much the machine has.
static size_t container_limit(const char *path) {
    char text[32] = "";
    FILE *file = fopen(path, "r");
    if (!file) return SIZE_MAX;
    size_t bytes = fgets(text, sizeof text, file) ? strtoul(text, NULL, 10) : 0;
    fclose(file);
    return bytes ? bytes : SIZE_MAX;
}

// The quarter that is left is for the stack, GMP's scratch space and the collector's own tables.
static size_t heap_share(size_t bytes) {
    return bytes / 4 * 3;
}

static size_t default_limit(void) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(sysconf(_SC_PHYS_PAGES), sysconf(_SC_PAGESIZE), &bytes))
        bytes = SIZE_MAX;
    bytes = least(bytes, container_limit("/sys/fs/cgroup/memory.max"));
    bytes = least(bytes, container_limit("/sys/fs/cgroup/memory/memory.limit_in_bytes"));
    return heap_share(bytes);
}

void limit_memory(size_t bytes) {
    size_t granted = least(process_limit(RLIMIT_AS), process_limit(RLIMIT_DATA));
    memory_limit = least(bytes, heap_share(granted));
    memory_cap(memory_limit);
}

size_t memory_allowance(void) {
    if (!memory_limit) limit_memory(default_limit());
    return memory_limit;
}

void fail_out_of_memory(void) {
    // The message needs a little memory of its own.
    enum { SPARE = 4 << 20 };
    size_t limit = memory_allowance();
    memory_allow_more(SPARE);
    fail_limit("this needs more than the memory limit of %zu MB", limit >> 20);
}

void require_memory(size_t bytes) {
    // So little fits in the quarter that is left, and is not worth asking the system about.
    enum { TRIFLE = 1 << 20 };
    if (bytes < TRIFLE) return;
    size_t limit = memory_allowance();
    if (bytes <= limit && memory_in_use() <= limit - bytes) return;
    // The heap may be mostly garbage, which can be given back.
    if (bytes <= limit) memory_give_back();
    if (bytes > limit || memory_in_use() > limit - bytes) fail_out_of_memory();
}
