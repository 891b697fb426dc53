// The kernels behind `dist_combine`. Each works exactly on the outcomes listed, and knows nothing
// of the operands' errors or lost tails.
#ifndef EVAL_DIST_COMBINE_H
#define EVAL_DIST_COMBINE_H

#include "eval/dist/draft.h"

// Any operation, one pair of outcomes at a time. False if an outcome would not be small.
bool combine_pairs(Operator op, const Dist *a, const Dist *b, Draft *result);

// These take one pass over each operand, with running totals.
Draft combine_comparison(Operator op, const Dist *a, const Dist *b);
Draft combine_extreme(Operator op, const Dist *a, const Dist *b); // OP_HIGHER or OP_LOWER

#endif
