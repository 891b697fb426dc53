// The statistics of a die's faces.
#include <math.h>

#include "eval/faces.h"
#include "eval/number.h"
#include "support/failure.h"
#include "support/limits.h"

bool faces_are_numbers(Faces faces) {
    // Numbers sort first, so the last outcome speaks for all.
    size_t count = faces.dist->count;
    return count && value_kind(faces_outcome(faces, count - 1)) == KIND_NUMBER;
}

// GMP's working space. It is never freed, so a failure leaks nothing.
typedef struct {
    mpz_t first, second; // the sums of weight × outcome and of weight × outcome², both scaled
    mpz_t scale;         // a common denominator of the outcomes
    mpz_t term;
} Sums;

static Sums *scratch(void) {
    static Sums sums;
    static bool is_ready;
    if (!is_ready) mpz_inits(sums.first, sums.second, sums.scale, sums.term, NULL);
    is_ready = true;
    return &sums;
}

static void sum_labels(Sums *sums, Faces faces) {
    mpz_t storage;
    for (size_t i = 0; i < faces.dist->count; i++) {
        checkpoint();
        mpz_lcm(sums->scale, sums->scale,
                nat_as_mpz(number_ratio(faces_outcome(faces, i)).denominator, storage));
        if (mpz_sizeinbase(sums->scale, 2) > MAX_NUMBER_BITS)
            fail_limit("the mean of these fractions is past the limit of %d bits", MAX_NUMBER_BITS);
    }
    mpz_set_ui(sums->first, 0);
    mpz_set_ui(sums->second, 0);
    for (size_t i = 0; i < faces.dist->count; i++) {
        checkpoint();
        Ratio outcome = number_ratio(faces_outcome(faces, i));
        mpz_divexact(sums->term, sums->scale, nat_as_mpz(outcome.denominator, storage));
        mpz_mul(sums->term, sums->term, nat_as_mpz(outcome.numerator, storage));
        if (outcome.is_negative) mpz_neg(sums->term, sums->term);
        mpz_srcptr weight = nat_as_mpz(dist_weight(faces.dist, i), storage);
        mpz_addmul(sums->first, sums->term, weight);
        mpz_mul(sums->term, sums->term, sums->term);
        mpz_addmul(sums->second, sums->term, weight);
    }
}

double faces_doubt(Faces faces, int power) {
    if (faces.dist->error == 0) return 0;
    double range = number_as_double(faces_outcome(faces, faces.dist->count - 1)) -
                   number_as_double(faces_outcome(faces, 0));
    // A tail that was cut lies somewhat beyond the outcomes that are listed.
    return faces.dist->error * pow(fmax(range, 1) * (faces.dist->is_partial ? 4 : 1), power);
}

Moments faces_moments(Faces faces) {
    Sums *sums = scratch();
    mpz_set_ui(sums->scale, 1);
    if (faces.labels) {
        sum_labels(sums, faces);
    } else {
        dist_moment(faces.dist, 1, sums->first);
        dist_moment(faces.dist, 2, sums->second);
    }
    mpz_t storage;
    mpz_srcptr total = nat_as_mpz(faces.dist->total, storage);
    mpz_mul(sums->scale, sums->scale, total);
    mpz_mul(sums->second, sums->second, total);
    mpz_submul(sums->second, sums->first, sums->first);
    Nat denominator = nat_of_mpz(sums->scale);
    // Rounding must not make a mean of zero look like a very small number.
    if (faces.dist->error > 0 && number_compare(faces_outcome(faces, 0), small_value(0)) < 0 &&
        nat_ratio(nat_of_mpz(sums->first), denominator) <= fmin(faces_doubt(faces, 1), 1e-15))
        mpz_set_ui(sums->first, 0);
    return (Moments){mpz_sgn(sums->first) < 0, nat_of_mpz(sums->first), denominator,
                     nat_of_mpz(sums->second), nat_product(denominator, denominator)};
}

Value faces_mean(Faces faces) {
    if (!faces_are_numbers(faces)) return NO_VALUE;
    Moments moments = faces_moments(faces);
    return fraction_of(moments.is_negative, moments.mean, moments.mean_denominator);
}

Value faces_variance(Faces faces) {
    if (!faces_are_numbers(faces)) return NO_VALUE;
    Moments moments = faces_moments(faces);
    return fraction_of(false, moments.variance, moments.variance_denominator);
}

static Value end_value(Faces faces, End end) {
    if (!faces_are_numbers(faces) || !end.is_known) return NO_VALUE;
    return faces.labels ? faces.labels[end.outcome] : small_value(end.outcome);
}

Value faces_minimum(Faces faces) {
    return end_value(faces, faces.dist->least);
}

Value faces_maximum(Faces faces) {
    return end_value(faces, faces.dist->most);
}

Value faces_quantile(Faces faces, Value share) {
    Ratio ratio = number_ratio(share);
    Nat goal = nat_product(ratio.numerator, faces.dist->total);
    Tally reached = {0};
    size_t index = 0;
    for (; index + 1 < faces.dist->count; index++) {
        checkpoint();
        tally_add_product(&reached, dist_weight(faces.dist, index), ratio.denominator);
        if (nat_compare(tally_view(&reached), goal) >= 0) break;
    }
    return faces_rolled(faces, index);
}
