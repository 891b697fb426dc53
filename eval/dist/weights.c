#include "eval/dist/weights.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "support/limits.h"
#include "support/memory.h"

Weights weights_new(size_t count, size_t width) {
    Limb *limbs = allocate_bytes(count, width * sizeof(Limb));
    return (Weights){memset(limbs, 0, count * width * sizeof(Limb)), count, width};
}

Weights weights_copy(Weights weights, size_t width) {
    Weights copy = {allocate_bytes(weights.count, width * sizeof(Limb)), weights.count, width};
    for (size_t i = 0; i < weights.count; i++) {
        checkpoint();
        limbs_set(weights_at(copy, i), width, (Nat){weights_at(weights, i), weights.width});
    }
    return copy;
}

Nat weights_sum(Weights weights) {
    Weights sum = weights_new(1, weights.width + 1);
    for (size_t i = 0; i < weights.count; i++) limbs_add(sum.limbs, weights_nat(weights, i));
    return weights_nat(sum, 0);
}

static Nat common_factor(Weights weights, Nat total) {
    Nat factor = total;
    Tally quotient = {0};
    size_t i = 0;
    for (; i < weights.count && factor.size > 1; i++) {
        checkpoint();
        Nat weight = weights_nat(weights, i);
        if (!tally_set_quotient(&quotient, weight, factor)) factor = nat_gcd(factor, weight);
    }
    if (factor.size > 1) return factor;
    Limb word = factor.limbs[0];
    for (; i < weights.count && word > 1; i++) {
        Nat weight = weights_nat(weights, i);
        if (weight.size) word = mpn_gcd_1(weight.limbs, (mp_size_t)weight.size, word);
    }
    return nat_of(word);
}

Nat weights_reduce(Weights weights, Nat total) {
    Nat factor = common_factor(weights, total);
    if (nat_is_one(factor)) return total;
    if (factor.size == 1 && weights.count) {
        mpn_divexact_1(weights.limbs, weights.limbs, (mp_size_t)(weights.count * weights.width),
                       factor.limbs[0]);
    } else {
        Tally quotient = {0};
        for (size_t i = 0; i < weights.count; i++) {
            checkpoint();
            tally_set_quotient(&quotient, weights_nat(weights, i), factor);
            limbs_set(weights_at(weights, i), weights.width, tally_view(&quotient));
        }
    }
    return nat_quotient(total, factor);
}

static Nat without_low_limbs(Nat n, size_t count) {
    return n.size > count ? (Nat){n.limbs + count, n.size - count} : (Nat){NULL, 0};
}

// Multiplies by a reciprocal of the total. Both factors keep two limbs beyond what the result
// needs, so nearly all of the error is the last truncation.
void weights_round(Weights weights, Nat total, size_t bits) {
    size_t precision = bits / 64 + 3;
    size_t ignored = total.size > precision ? total.size - precision : 0;
    Nat divisor = without_low_limbs(total, ignored);
    size_t point = divisor.size + 2;
    Nat reciprocal = nat_quotient(nat_power_of_two(64 * point + bits), divisor);
    Tally product = {0};
    for (size_t i = 0; i < weights.count; i++) {
        checkpoint();
        Nat weight = weights_nat(weights, i);
        if (!weight.size) continue;
        tally_set_product(&product, without_low_limbs(weight, ignored), reciprocal);
        Nat rounded = without_low_limbs(tally_view(&product), point);
        limbs_set(weights_at(weights, i), weights.width, rounded.size ? rounded : NAT_ONE);
    }
}

double rounding_error(double count, size_t bits) {
    return fmax(scalbln(2 * count, -(long)bits), DBL_MIN);
}
