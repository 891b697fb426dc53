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

void weights_widen(Weights *weights, size_t width) {
    size_t old = weights->width;
    for (size_t i = weights->count; i-- && width > old;)
        for (size_t limb = width; limb--;)
            weights->limbs[i * width + limb] = limb < old ? weights->limbs[i * old + limb] : 0;
    weights->width = width;
}

// No product overflows its field, so the last limbs that a shifted pass would reach are zero.
static void add_scaled_as_one_number(Limb *sum, const Limb *row, size_t size, Nat factor) {
    if (nat_is_one(factor)) {
        mpn_add_n(sum, sum, row, (mp_size_t)size);
        return;
    }
    for (size_t i = 0; i < factor.size && i < size; i++)
        mpn_addmul_1(sum + i, row, (mp_size_t)(size - i), factor.limbs[i]);
}

void weights_add_scaled(Weights sum, Weights row, Nat factor) {
    enum { SHORT_FACTOR = 4 };
    if (!row.count) return;
    if (sum.width == row.width && factor.size <= SHORT_FACTOR) {
        add_scaled_as_one_number(sum.limbs, row.limbs, row.count * row.width, factor);
        return;
    }
    for (size_t i = 0; i < row.count; i++) {
        checkpoint();
        limbs_add_product(weights_at(sum, i), weights_nat(row, i), factor);
    }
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

// Multiplies by a reciprocal of the total. Both factors keep two limbs beyond what the result
// needs, so nearly all of the error is the last truncation.
void weights_round(Weights rounded, Weights weights, Nat total, size_t bits) {
    size_t precision = bits / 64 + 3;
    size_t ignored = total.size > precision ? total.size - precision : 0;
    Nat divisor = nat_without_low_limbs(total, ignored);
    size_t point = divisor.size + 2;
    Nat reciprocal = nat_quotient(nat_power_of_two(64 * point + bits), divisor);
    Tally product = {0};
    for (size_t i = 0; i < weights.count; i++) {
        checkpoint();
        Nat weight = weights_nat(weights, i);
        if (!weight.size) continue;
        tally_set_product(&product, nat_without_low_limbs(weight, ignored), reciprocal);
        Nat result = nat_without_low_limbs(tally_view(&product), point);
        limbs_set(weights_at(rounded, i), rounded.width, result.size ? result : NAT_ONE);
    }
}

double rounding_error(double count, size_t bits) {
    return fmax(scalbln(2 * count, -(long)bits), DBL_MIN);
}
