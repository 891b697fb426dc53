#include "eval/dist/draft.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "eval/dist/ends.h"
#include "eval/dist/policy.h"
#include "support/failure.h"
#include "support/limits.h"

// A distribution with fewer outcomes keeps them all, however unlikely.
enum { FEWEST_TO_TRIM = 1024 };

void require_outcomes(double count) {
    if (count > MAX_OUTCOMES)
        fail_limit("this die would have more than the limit of %d outcomes", MAX_OUTCOMES);
}

static int64_t draft_outcome(const Draft *draft, size_t index) {
    return draft->outcomes ? draft->outcomes[index] : draft->first + (int64_t)index * draft->step;
}

static void narrow_to(Draft *draft, size_t from, size_t to) {
    draft->first = draft_outcome(draft, from);
    if (draft->outcomes) draft->outcomes += from;
    draft->weights = weights_slice(draft->weights, from, to - from);
}

// Leaves only positive weights, with their outcomes listed unless they are consecutive.
static void drop_zeros(Draft *draft) {
    size_t from = 0;
    size_t to = draft->weights.count;
    size_t count = 0;
    while (!weights_nat(draft->weights, from).size) from++;
    while (!weights_nat(draft->weights, to - 1).size) to--;
    narrow_to(draft, from, to);
    Weights all = draft->weights;
    for (size_t i = 0; i < all.count; i++)
        count += weights_at(all, i)[0] || weights_nat(all, i).size;
    require_outcomes((double)count);
    bool is_consecutive = draft_outcome(draft, all.count - 1) - draft->first == (int64_t)count - 1;
    if (count == all.count && is_consecutive) draft->outcomes = NULL, draft->step = 1;
    if (count == all.count && (is_consecutive || draft->outcomes)) return;

    int64_t *outcomes = NEW_BYTES(int64_t, count);
    Weights kept =
        2 * count > all.count ? weights_slice(all, 0, count) : weights_new(count, all.width);
    for (size_t i = 0, next = 0; i < all.count; i++) {
        Nat weight = weights_nat(all, i);
        if (!weight.size) continue;
        outcomes[next] = draft_outcome(draft, i);
        limbs_set(weights_at(kept, next++), kept.width, weight);
    }
    draft->weights = kept;
    draft->outcomes = is_consecutive ? NULL : outcomes;
    draft->step = 1;
}

static bool are_all_equal(Weights weights) {
    return !memcmp(weights.limbs, weights_at(weights, 1),
                   (weights.count - 1) * weights.width * sizeof(Limb));
}

Dist *draft_finish(Draft draft) {
    drop_zeros(&draft);
    Weights weights = draft.weights;
    if (weights.width > draft.total.size) weights = weights_copy(weights, draft.total.size);
    Dist *dist = NEW(Dist);
    *dist = (Dist){.count = weights.count,
                   .first = draft.first,
                   .outcomes = draft.outcomes,
                   .weights = weights.limbs,
                   .width = weights.width,
                   .stride = are_all_equal(weights) ? 0 : weights.width,
                   .total = draft.total,
                   .error = fmin(draft.error, 1)};
    if (!dist->stride && dist->total.size > 1) {
        dist->weights = NAT_ONE.limbs;
        dist->width = 1;
        dist->total = nat_of(dist->count);
    }
    dist->least = (End){true, dist->first};
    dist->most = (End){true, dist_last(dist)};
    return dist;
}

static void round_draft(Draft *draft, size_t bits) {
    Weights rounded = weights_new(draft->weights.count, bits / 64 + 1);
    weights_round(rounded, draft->weights, draft->total, bits);
    draft->weights = rounded;
    draft->total = nat_power_of_two(bits);
    draft->error += rounding_error((double)rounded.count, bits);
}

// The heaviest weight takes up what rounding lost or gained. Totals thus stay powers of two, which
// mix without a growing common multiple.
static void restore_total(Draft *draft) {
    Weights weights = draft->weights;
    size_t heaviest = 0;
    for (size_t i = 1; i < weights.count; i++)
        if (mpn_cmp(weights_at(weights, i), weights_at(weights, heaviest),
                    (mp_size_t)weights.width) > 0)
            heaviest = i;
    Tally weight = {0};
    tally_set(&weight, draft->total);
    tally_add(&weight, weights_nat(weights, heaviest));
    tally_subtract(&weight, weights_sum(weights));
    limbs_set(weights_at(weights, heaviest), weights.width, tally_view(&weight));
}

Dist *draft_settle(Draft draft) {
    if (draft.total.size == 1) return draft_finish(draft);
    drop_zeros(&draft);
    double count = (double)draft.weights.count;
    if (draft.error == 0) draft.total = weights_reduce(draft.weights, draft.total);
    if (past_budget(count, (double)nat_bits(draft.total), draft.error > 0)) {
        round_draft(&draft, rounded_bits(count));
        restore_total(&draft);
    }
    return draft_finish(draft);
}

// The draft shares the distribution's memory, so it may be changed only by replacing its parts.
static Draft draft_of(const Dist *dist) {
    return (Draft){dist_weights(dist), (int64_t *)dist->outcomes, dist->first, 1, dist->total,
                   dist->error};
}

static Dist *with_ends_of(const Dist *original, Dist *dist) {
    dist->is_partial = original->is_partial || dist->count < original->count;
    if (dist->is_partial) dist->least = original->least, dist->most = original->most;
    return dist;
}

// How many weights, from one end, add up to no more units than there are weights.
static size_t negligible_tail(Weights weights, bool from_top) {
    size_t count = 0;
    for (Limb allowance = weights.count;; count++) {
        Nat weight = weights_nat(weights, from_top ? weights.count - 1 - count : count);
        if (weight.size > 1 || weight.limbs[0] > allowance) return count;
        allowance -= weight.limbs[0];
    }
}

static const Dist *round_dist(const Dist *dist, size_t bits, bool may_trim) {
    if (!dist->stride || nat_bits(dist->total) <= bits + 1) return dist;
    Draft draft = draft_of(dist);
    round_draft(&draft, bits);
    if (may_trim) {
        narrow_to(&draft, negligible_tail(draft.weights, false),
                  dist->count - negligible_tail(draft.weights, true));
        draft.error += rounding_error((double)dist->count, bits);
    }
    restore_total(&draft);
    return with_ends_of(dist, draft_finish(draft));
}

const Dist *dist_rounded(const Dist *dist, size_t bits) {
    return round_dist(dist, bits, false);
}

const Dist *dist_trimmed(const Dist *dist, size_t bits) {
    return round_dist(dist, bits, dist->is_partial || dist->count >= FEWEST_TO_TRIM);
}

const Dist *dist_loosened(const Dist *dist) {
    Dist *loose = dist_copy(dist_rounded(dist, rounded_bits((double)dist->count)));
    loose->error = fmax(loose->error, DBL_MIN);
    return loose;
}

const Dist *dist_reduced(const Dist *dist) {
    if (dist->total.size > 1) return dist;
    Limb factor = dist->weights[0];
    size_t distinct = dist->stride ? dist->count : 1;
    for (size_t i = 1; i < distinct && factor > 1; i++)
        factor = word_gcd(factor, dist->weights[i * dist->stride]);
    if (factor <= 1) return dist;
    Limb *weights = NEW_BYTES(Limb, distinct);
    for (size_t i = 0; i < distinct; i++) weights[i] = dist->weights[i * dist->stride] / factor;
    Dist *reduced = dist_copy(dist);
    reduced->weights = weights;
    reduced->width = 1;
    reduced->stride = dist->stride > 0;
    reduced->total = nat_of(dist->total.limbs[0] / factor);
    return reduced;
}

int64_t dist_step(const Dist *dist) {
    if (!dist->outcomes) return dist->count > 1;
    uint64_t step = 0;
    for (size_t i = 1; i < dist->count && step != 1; i++) {
        uint64_t gap = (uint64_t)(dist->outcomes[i] - dist->outcomes[i - 1]);
        if (gap != step) step = word_gcd(step, gap);
    }
    return (int64_t)step;
}

void dist_add_mass(const Dist *dist, size_t from, size_t to, Tally *sum) {
    Limb count = to - from;
    if (!dist->stride) {
        tally_add_product(sum, dist_weight(dist, 0), nat_view(&count, 1));
    } else if (dist->total.size == 1) {
        Limb mass = 0;
        for (size_t i = from; i < to; i++) mass += dist->weights[i * dist->stride];
        tally_add(sum, nat_view(&mass, 1));
    } else {
        for (size_t i = from; i < to; i++) tally_add(sum, dist_weight(dist, i));
    }
}

Dist dist_slice(const Dist *dist, size_t from, size_t count, Nat total) {
    return (Dist){.count = count,
                  .first = dist_outcome(dist, from),
                  .outcomes = dist->outcomes ? dist->outcomes + from : NULL,
                  .weights = dist->weights + from * dist->stride,
                  .width = dist->width,
                  .stride = dist->stride,
                  .total = total,
                  .least = {true, dist_outcome(dist, from)},
                  .most = {true, dist_outcome(dist, from + count - 1)}};
}

Dist *dist_copy(const Dist *dist) {
    Dist *copy = NEW(Dist);
    *copy = *dist;
    return copy;
}

static const Limb *reversed_weights(const Dist *dist) {
    Limb *limbs = allocate_bytes(dist->count, dist->stride * sizeof(Limb));
    for (size_t i = 0; i < dist->count; i++)
        limbs_set(limbs + i * dist->stride, dist->stride, dist_weight(dist, dist->count - 1 - i));
    return limbs;
}

Dist *dist_affine(const Dist *dist, int64_t scale, int64_t offset) {
    End first = end_affine((End){true, dist->first}, scale, offset);
    End last = end_affine((End){true, dist_last(dist)}, scale, offset);
    if (!first.is_known || !last.is_known) return NULL;
    Dist *image = dist_copy(dist);
    image->first = scale > 0 ? first.outcome : last.outcome;
    image->least = end_affine(scale > 0 ? dist->least : dist->most, scale, offset);
    image->most = end_affine(scale > 0 ? dist->most : dist->least, scale, offset);
    if (scale < 0 && dist->stride) image->weights = reversed_weights(dist);
    if (dist->outcomes || (magnitude(scale) > 1 && dist->count > 1)) {
        int64_t *outcomes = NEW_BYTES(int64_t, dist->count);
        for (size_t i = 0; i < dist->count; i++)
            outcomes[i] = dist_outcome(dist, scale > 0 ? i : dist->count - 1 - i) * scale + offset;
        image->outcomes = outcomes;
    }
    return image;
}
