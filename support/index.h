// A hash index: it numbers distinct keys 0, 1, 2... as they arrive. The caller keeps the keys, in
// arrays of its own, so one index serves every kind of key.
//
//     Probe probe = index_probe(&index, hash);
//     while (index_next(&index, &probe))
//         if (same(keys[probe.entry], key)) return probe.entry;
//     keys[index_add(&index, &probe)] = key;
#ifndef SUPPORT_INDEX_H
#define SUPPORT_INDEX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint32_t hash;
    uint32_t entry_after; // the entry plus one, so that zero is a free slot
} IndexSlot;

// Empty when zeroed.
typedef struct {
    IndexSlot *slots;
    size_t count, mask;
} Index;

typedef struct {
    uint32_t hash;
    size_t slot, entry;
} Probe;

static inline uint64_t hash_mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ (hash >> 29);
}

uint64_t hash_bytes(const void *bytes, size_t length);

void index_grow(Index *index);

// Forgets every entry, and keeps the room unless it was mostly unused.
void index_clear(Index *index);

static inline Probe index_probe(Index *index, uint64_t hash) {
    if (2 * index->count >= index->mask) index_grow(index);
    uint32_t folded = (uint32_t)((hash * 0xD6E8FEB86659FD93U) >> 32);
    return (Probe){.hash = folded, .slot = folded & index->mask};
}

// Moves to the next entry with the probe's hash, if there is one.
static inline bool index_next(const Index *index, Probe *probe) {
    for (;;) {
        IndexSlot slot = index->slots[probe->slot];
        if (!slot.entry_after) return false;
        probe->slot = (probe->slot + 1) & index->mask;
        if (slot.hash == probe->hash) {
            probe->entry = slot.entry_after - 1;
            return true;
        }
    }
}

// Numbers a new entry, once `index_next` has returned false.
static inline size_t index_add(Index *index, const Probe *probe) {
    index->slots[probe->slot] = (IndexSlot){probe->hash, (uint32_t)++index->count};
    return index->count - 1;
}

#endif
