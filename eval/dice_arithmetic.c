#include "eval/dice_arithmetic.h"

#include "eval/blend.h"
#include "eval/die.h"
#include "eval/dist/policy.h"
#include "eval/number.h"
#include "eval/operators.h"
#include "eval/pools.h"
#include "support/failure.h"
#include "support/limits.h"

// A sum with more kinds of dice than this is added up before it grows further.
enum { MOST_TERMS = 24 };

static Faces apply_pairwise(Operator op, Faces a, Faces b) {
    if ((double)a.dist->count * (double)b.dist->count > MAX_OUTCOMES)
        fail_limit("this has more than the limit of %d pairs of outcomes", MAX_OUTCOMES);
    Blend blend = {0};
    Tally weight = {0};
    Nat total = nat_product(a.dist->total, b.dist->total);
    for (size_t i = 0; i < a.dist->count; i++) {
        Value left = faces_rolled(a, i);
        for (size_t j = 0; j < b.dist->count; j++) {
            checkpoint();
            tally_set_product(&weight, dist_weight(a.dist, i), dist_weight(b.dist, j));
            blend_add(&blend, outcome_apply(op, left, faces_rolled(b, j)),
                      (Chance){tally_view(&weight), total});
        }
    }
    blend_doubt(&blend, a.dist->error + b.dist->error, a.dist->is_partial || b.dist->is_partial);
    return blend_finish(&blend);
}

Faces faces_apply(Operator op, Faces a, Faces b) {
    bool has_fractions = a.are_fractions || b.are_fractions;
    bool leaves_whole_numbers = has_fractions && (op == OP_DIVIDE || op == OP_POWER);
    if (!a.labels && !b.labels && !leaves_whole_numbers) {
        const Dist *dist = dist_combine(op, a.dist, b.dist);
        bool is_truth = is_comparison(op) || op == OP_AND || op == OP_OR;
        if (dist) return (Faces){dist, NULL, has_fractions && !is_truth};
    }
    Faces sum;
    if (op == OP_ADD && sum_on_lattice((Term[]){{1, a}, {1, b}}, 2, &sum)) return sum;
    return apply_pairwise(op, a, b);
}

static Faces faces_negated(Faces faces) {
    return faces_apply(OP_MULTIPLY, faces, faces_of_value(small_value(-1)));
}

static Value modifier_of(Value operand) {
    if (value_kind(operand) == KIND_DIE) return as_die(operand)->modifier;
    return value_kind(operand) == KIND_NUMBER ? operand : small_value(0);
}

static Value modifier_after(Operator op, Value a, Value b) {
    bool scales =
        op == OP_MULTIPLY && (value_kind(a) == KIND_NUMBER || value_kind(b) == KIND_NUMBER);
    if (op != OP_ADD && op != OP_SUBTRACT && !scales)
        return value_has_modifier(a) || value_has_modifier(b) ? NO_VALUE : small_value(0);
    Value left = modifier_of(a), right = modifier_of(b);
    return left.bits && right.bits ? number_apply(op, left, right) : NO_VALUE;
}

Value dice_negated(Value value) {
    const Die *die = as_die(value);
    if (die_is_empty(die)) return value;
    return die_of_faces(faces_negated(die_faces(die)),
                        modifier_after(OP_MULTIPLY, value, small_value(-1)));
}

typedef struct {
    Term terms[2 * MOST_TERMS];
    size_t count;
    int64_t offset;
} Sum;

static bool add_term(Sum *sum, Term term, int sign) {
    if (term.faces.labels) return false;
    if (sign < 0) term.faces = faces_negated(term.faces);
    for (size_t i = 0; i < sum->count; i++) {
        if (!faces_same(sum->terms[i].faces, term.faces)) continue;
        sum->terms[i].count += term.count;
        return is_small(sum->terms[i].count);
    }
    sum->terms[sum->count++] = term;
    return true;
}

// False if the operand cannot wait in a sum.
static bool add_operand(Sum *sum, Value operand, int sign) {
    if (value_is_small(operand)) return is_small(sum->offset += sign * value_small(operand));
    if (value_kind(operand) != KIND_DIE) return false;
    const Die *die = as_die(operand);
    // A small total is better left as its dice, which can join their like.
    enum { SMALL_BULK = 200 };
    bool is_added_up = die->total.dist && die_bulk(die) > SMALL_BULK;
    if (is_added_up || die->form == DIE_HAND || die->terms.count > MOST_TERMS)
        return add_term(sum, (Term){1, die_faces(die)}, sign);
    FOR_EACH (term, die->terms)
        if (!add_term(sum, *term, sign)) return false;
    return is_small(sum->offset += sign * die->offset);
}

Value apply_beside_empty(Operator op, Value a, Value b) {
    if ((!a.bits && !b.bits) || (op != OP_ADD && op != OP_SUBTRACT && op != OP_OR)) return NO_VALUE;
    return value_apply(op, a.bits ? a : small_value(0), b.bits ? b : small_value(0));
}

static Value unless_empty(Value operand) {
    return value_kind(operand) == KIND_DIE && die_is_empty(as_die(operand)) ? NO_VALUE : operand;
}

Value dice_apply(Operator op, Value a, Value b) {
    if (!unless_empty(a).bits || !unless_empty(b).bits) {
        Value result = apply_beside_empty(op, unless_empty(a), unless_empty(b));
        return result.bits ? value_as_die(result) : die_empty();
    }
    Value modifier = modifier_after(op, a, b);
    if ((op == OP_ADD || op == OP_SUBTRACT) && !policy.plain) {
        Sum sum;
        sum.count = 0;
        sum.offset = 0;
        if (add_operand(&sum, a, 1) && add_operand(&sum, b, op == OP_ADD ? 1 : -1))
            return die_of_terms(DIE_SUM, sum.terms, sum.count, sum.offset, modifier);
    }
    Faces left = die_faces(as_die(value_as_die(a))), right = die_faces(as_die(value_as_die(b)));
    return die_of_faces(faces_apply(op, left, right), modifier);
}
