// How the mathematics is to be done, for the whole process.
#ifndef EVAL_DIST_POLICY_H
#define EVAL_DIST_POLICY_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    bool plain;    // take no shortcut
    bool exact;    // never round
    size_t bits;   // what weights are rounded to, once past the size budget
    double cutoff; // an endless loop is followed until less than this is unfinished
} Policy;

#define DEFAULT_POLICY ((Policy){.bits = 128, .cutoff = 1e-20})

extern Policy policy;

// Whether `count` weights of `bits` each are to be rounded. Weights that are already rounded have
// a far smaller budget, since there is no exactness left to pay for.
bool past_budget(double count, double bits, bool is_rounded);

#endif
