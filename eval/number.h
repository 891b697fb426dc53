// Numbers of any size, whole or fractions.
//
// A fraction stays one even when it happens to be whole, so that dividing it does not truncate.
#ifndef EVAL_NUMBER_H
#define EVAL_NUMBER_H

#include "eval/dist/natural.h"
#include "eval/value.h"

// A number in lowest terms.
typedef struct {
    bool is_negative;
    Nat numerator, denominator;
} Ratio;

Ratio number_ratio(Value number);

// Digits, perhaps with a decimal point, which makes it a fraction.
Value number_read(const char *digits);

Value number_of_int(int64_t n);
Value fraction_of(bool is_negative, Nat numerator, Nat denominator);

bool number_is_whole(Value number);
bool number_is_fraction(Value number);
Value number_as_fraction(Value number);

// A fraction that is off by at most `doubt`, because it came from a rounded die or is a root.
// Arithmetic carries the doubt along.
Value number_approximate(Value fraction, double doubt);
double number_doubt(Value number);

// The same number, no longer a fraction if it is whole.
Value number_plain(Value number);

Value number_floor(Value number);
Value number_apply(Operator op, Value a, Value b);
int number_compare(Value a, Value b);

// For drawing. Infinite if it is too large.
double number_as_double(Value number);

// The square root of a number that is not negative: exact if that is a fraction, and otherwise
// rounded down after at least 40 significant digits.
Value number_root(Value number);

uint64_t number_hash(Value number);
void number_write(Buffer *buffer, Value number);

#endif
