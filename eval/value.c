#include "eval/value.h"

#include <stdlib.h>
#include <string.h>

#include "eval/die.h"
#include "eval/number.h"
#include "support/failure.h"
#include "support/index.h"
#include "support/limits.h"

Value text_value(const char *text) {
    static Index numbers;
    static LIST(const Text *) texts;
    Probe probe = index_probe(&numbers, hash_bytes(text, strlen(text)));
    while (index_next(&numbers, &probe))
        if (strcmp(texts.items[probe.entry]->text, text) == 0)
            return object_value(texts.items[probe.entry]);
    Text *fresh = NEW(Text);
    *fresh = (Text){{KIND_TEXT, probe.hash | 1}, texts.count, text_copy(text, strlen(text))};
    PUSH(texts, fresh);
    index_add(&numbers, &probe);
    return object_value(fresh);
}

size_t shape_find(const Shape *shape, Symbol name) {
    size_t at = 0;
    while (at < shape->count && shape->names[at] != name) at++;
    return at;
}

static bool shape_holds(const Shape *shape, const Symbol *names, size_t count) {
    if (shape->count != count) return false;
    for (size_t i = 0; i < count; i++)
        if (shape->names[i] != names[i] && shape_find(shape, names[i]) == count) return false;
    return true;
}

const Shape *shape_of(const Symbol *names, size_t count) {
    static Index numbers;
    static LIST(const Shape *) shapes;
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++) hash += hash_mix(0, (uintptr_t)names[i]);
    Probe probe = index_probe(&numbers, hash);
    while (index_next(&numbers, &probe))
        if (shape_holds(shapes.items[probe.entry], names, count)) return shapes.items[probe.entry];
    Symbol *copy = NEW_ARRAY(Symbol, count);
    for (size_t i = 0; i < count; i++) copy[i] = names[i];
    Shape *shape = NEW(Shape);
    *shape = (Shape){count, copy};
    PUSH(shapes, shape);
    index_add(&numbers, &probe);
    return shape;
}

// Only records nest, directly or through a sequence.
static void take_in(Record *record, Value part) {
    record->extent++;
    if (value_kind(part) == KIND_RECORD) {
        record->extent += as_record(part)->extent;
        if (as_record(part)->nesting > record->nesting) record->nesting = as_record(part)->nesting;
    } else if (value_kind(part) == KIND_SEQUENCE) {
        FOR_EACH (item, *as_sequence(part)) take_in(record, *item);
    }
    if (record->extent > MAX_SEQUENCE_LENGTH)
        fail_limit("this record holds more than the limit of %d values", MAX_SEQUENCE_LENGTH);
}

Value record_value(const Shape *shape, const Value *fields) {
    Record *record = allocate(1, sizeof(Record) + shape->count * sizeof(Value));
    record->head.kind = KIND_RECORD;
    record->shape = shape;
    for (size_t i = 0; i < shape->count; i++) {
        record->fields[i] = fields[i];
        record->holds_dice |= value_kind(fields[i]) != KIND_NUMBER && value_holds_dice(fields[i]);
        take_in(record, fields[i]);
    }
    if (++record->nesting > MAX_RECORD_NESTING)
        fail_limit("records are nested past the limit of %d deep", MAX_RECORD_NESTING);
    return object_value(record);
}

Value record_field(const Record *record, Symbol name) {
    size_t at = shape_find(record->shape, name);
    return at < record->shape->count ? record->fields[at] : NO_VALUE;
}

Value record_with(const Record *record, Symbol name, Value value) {
    const Shape *shape = record->shape;
    if (shape_find(shape, name) == shape->count) {
        Symbol *names = NEW_ARRAY(Symbol, shape->count + 1);
        memcpy(names, shape->names, shape->count * sizeof *names);
        names[shape->count] = name;
        shape = shape_of(names, shape->count + 1);
    }
    Value *fields = NEW_ARRAY(Value, shape->count);
    for (size_t i = 0; i < shape->count; i++) {
        if (shape->names[i] == name)
            fields[i] = value;
        else
            fields[i] =
                shape == record->shape ? record->fields[i] : record_field(record, shape->names[i]);
    }
    return record_value(shape, fields);
}

Sequence *sequence_new(size_t count) {
    if (count > MAX_SEQUENCE_LENGTH)
        fail_limit("this sequence is longer than the limit of %d elements", MAX_SEQUENCE_LENGTH);
    Sequence *sequence = allocate(1, sizeof(Sequence) + count * sizeof(Value));
    sequence->head.kind = KIND_SEQUENCE;
    sequence->count = (uint32_t)count;
    return sequence;
}

Value sequence_value(const Value *items, size_t count) {
    Sequence *sequence = sequence_new(count);
    for (size_t i = 0; i < count; i++) sequence->items[i] = items[i];
    return object_value(sequence);
}

uint64_t values_hash(const Value *values, size_t count) {
    uint64_t hash = count;
    for (size_t i = 0; i < count; i++) hash = hash_mix(hash, value_hash(values[i]));
    return hash;
}

bool values_same(const Value *a, const Value *b, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!value_same(a[i], b[i])) return false;
    return true;
}

static uint64_t contents_hash(Value value) {
    switch (value.object->kind) {
    case KIND_NUMBER: return number_hash(value);
    case KIND_RECORD: return values_hash(as_record(value)->fields, as_record(value)->shape->count);
    case KIND_SEQUENCE: return values_hash(as_sequence(value)->items, as_sequence(value)->count);
    case KIND_DIE: return die_hash(value);
    default: return hash_mix(0, (uint64_t)value.bits);
    }
}

uint32_t object_hash(const Object *object) {
    uint64_t hash = contents_hash(object_value(object));
    return ((Object *)object)->hash = (uint32_t)(hash >> 32) | 1;
}

bool object_same(const Object *a, const Object *b) {
    Value x = object_value(a), y = object_value(b);
    if (a->kind != b->kind || value_hash(x) != value_hash(y)) return false;
    switch (a->kind) {
    case KIND_NUMBER:
        return number_is_fraction(x) == number_is_fraction(y) && number_compare(x, y) == 0;
    case KIND_RECORD:
        checkpoint();
        return as_record(x)->shape == as_record(y)->shape &&
               values_same(as_record(x)->fields, as_record(y)->fields, as_record(x)->shape->count);
    case KIND_SEQUENCE:
        return as_sequence(x)->count == as_sequence(y)->count &&
               as_sequence(x)->is_roll == as_sequence(y)->is_roll &&
               values_same(as_sequence(x)->items, as_sequence(y)->items, as_sequence(x)->count);
    case KIND_DIE: return die_same(x, y);
    default: return false;
    }
}

const char *kind_name(Value value) {
    static const char *const names[] = {
        [KIND_NONE] = "nothing",        [KIND_NUMBER] = "a number", [KIND_TEXT] = "a text",
        [KIND_RECORD] = "a record",     [KIND_DIE] = "a die",       [KIND_HIDDEN] = "a roll",
        [KIND_SEQUENCE] = "a sequence",
    };
    return names[value_kind(value)];
}

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int dictionary_order(const Value *a, size_t a_count, const Value *b, size_t b_count) {
    for (size_t i = 0; i < a_count && i < b_count; i++) {
        int order = value_order(a[i], b[i]);
        if (order) return order;
    }
    return ORDER(a_count, b_count);
}

static int record_order(const Record *a, const Record *b) {
    if (a->shape == b->shape)
        return dictionary_order(a->fields, a->shape->count, b->fields, b->shape->count);
    for (size_t i = 0; i < a->shape->count && i < b->shape->count; i++)
        if (a->shape->names[i] != b->shape->names[i])
            return strcmp(a->shape->names[i], b->shape->names[i]);
    return ORDER(a->shape->count, b->shape->count);
}

int value_order(Value a, Value b) {
    if (a.bits == b.bits || (a.bits & b.bits & 1)) return ORDER(a.bits, b.bits);
    if (value_kind(a) != value_kind(b)) return ORDER(value_kind(a), value_kind(b));
    switch (value_kind(a)) {
    case KIND_NUMBER: return number_compare(a, b);
    case KIND_TEXT: return ORDER(as_text(a)->order, as_text(b)->order);
    case KIND_RECORD: return record_order(as_record(a), as_record(b));
    case KIND_SEQUENCE:
        return dictionary_order(as_sequence(a)->items, as_sequence(a)->count, as_sequence(b)->items,
                                as_sequence(b)->count);
    default:
        // Dice have no order of their own, but the records that hold them can be told apart.
        return value_same(a, b) ? 0 : strcmp(value_text(a), value_text(b));
    }
}

static int order_at(const void *a, const void *b) {
    return value_order(*(const Value *)a, *(const Value *)b);
}

void values_sort(Value *values, size_t count) {
    enum { SHORT = 24 };
    if (count > SHORT) {
        qsort(values, count, sizeof *values, order_at);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        Value moving = values[i];
        size_t at = i;
        for (; at && value_order(values[at - 1], moving) > 0; at--) values[at] = values[at - 1];
        values[at] = moving;
    }
}
