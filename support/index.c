#include "support/index.h"

#include <string.h>

#include "support/limits.h"
#include "support/memory.h"

enum { FEWEST_SLOTS = 16 };

uint64_t hash_bytes(const void *bytes, size_t length) {
    uint64_t hash = length;
    for (size_t at = 0; at < length; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at,
               length - at < sizeof word ? length - at : sizeof word);
        hash = hash_mix(hash, word);
    }
    return hash;
}

void index_grow(Index *index) {
    size_t old_size = index->slots ? index->mask + 1 : 0;
    size_t size = old_size ? 2 * old_size : FEWEST_SLOTS;
    if (size > UINT32_MAX) fail_out_of_memory();
    IndexSlot *slots = NEW_BYTES(IndexSlot, size);
    memset(slots, 0, size * sizeof *slots);
    for (size_t i = 0; i < old_size; i++) {
        if (!index->slots[i].entry_after) continue;
        size_t at = index->slots[i].hash & (size - 1);
        while (slots[at].entry_after) at = (at + 1) & (size - 1);
        slots[at] = index->slots[i];
    }
    index->slots = slots;
    index->mask = size - 1;
}

void index_clear(Index *index) {
    if (index->mask > FEWEST_SLOTS * (index->count + 1)) *index = (Index){0};
    if (index->slots) memset(index->slots, 0, (index->mask + 1) * sizeof *index->slots);
    index->count = 0;
}
