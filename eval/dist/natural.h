// Natural numbers of any size, for weights. They are GMP limbs in collected memory, so a failure
// leaks nothing, and arithmetic on single limbs never leaves this header.
#ifndef EVAL_DIST_NATURAL_H
#define EVAL_DIST_NATURAL_H

#include <gmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

_Static_assert(GMP_LIMB_BITS == 64 && GMP_NAIL_BITS == 0, "a limb must be a 64-bit word");

typedef mp_limb_t Limb;

// A view of a number that someone else holds. The top limb is not zero; zero has no limbs.
typedef struct {
    const Limb *limbs;
    size_t size;
} Nat;

// A number that changes in place, zero when zeroed. Changing it spoils earlier views of it.
typedef struct {
    Limb *limbs;
    size_t size, capacity;
} Tally;

// A probability, not always in lowest terms.
typedef struct {
    Nat weight, total;
} Chance;

extern const Nat NAT_ONE;

static inline Nat nat_view(const Limb *limbs, size_t width) {
    while (width && !limbs[width - 1]) width--;
    return (Nat){limbs, width};
}

static inline Nat tally_view(const Tally *tally) {
    return (Nat){tally->limbs, tally->size};
}

// For reading through GMP's integer functions. Never clear the result.
static inline mpz_srcptr nat_as_mpz(Nat n, mpz_ptr storage) {
    return mpz_roinit_n(storage, n.size ? n.limbs : NAT_ONE.limbs, (mp_size_t)n.size);
}

int nat_compare(Nat a, Nat b);
size_t nat_bits(Nat n);

// For error bounds, estimates and drawing, never for a probability that is printed.
double nat_ratio(Nat a, Nat b);

// These return numbers that never change.
Nat nat_of(uint64_t n);
Nat nat_copy(Nat n);
Nat nat_of_mpz(mpz_srcptr n); // its magnitude
Nat nat_product(Nat a, Nat b);
Nat nat_power(Nat base, uint64_t exponent);
Nat nat_binomial(Nat n, uint64_t k);
Nat nat_gcd(Nat a, Nat b);

// No operand may be a view of the tally that is written.
void tally_set(Tally *tally, Nat n);
void tally_add(Tally *tally, Nat n);
void tally_set_product(Tally *tally, Nat a, Nat b);
void tally_add_product(Tally *tally, Nat a, Nat b);

// Sets the quotient, rounded down, and tells whether it was exact.
bool tally_set_quotient(Tally *tally, Nat a, Nat b);

#endif
