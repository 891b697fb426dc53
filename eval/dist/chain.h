// Where a random walk over numbered states ends up: the mathematics of `while`.
//
// The caller numbers the states from 0 as it meets them, and is asked for each state's steps. A
// step may also add to counters, which no state can see, so they do not multiply the states.
#ifndef EVAL_DIST_CHAIN_H
#define EVAL_DIST_CHAIN_H

#include "eval/dist/natural.h"

typedef struct Chain Chain;

typedef struct {
    size_t counter_count;
    void *context;

    // Calls `chain_step` for each step from `state`, whose chances add up to 1. A state with no
    // steps is an exit. Returns how far off those chances may be in all, usually 0.
    double (*explore)(void *context, Chain *chain, size_t state);

    // Receives the chance of ending at an exit with these counters, perhaps in several parts.
    void (*arrive)(void *context, size_t exit, const int64_t *counters, Chance chance);
} Walk;

typedef enum {
    CHAIN_SOLVED,
    CHAIN_TRAPPED,   // no exit can be reached from `trapped_state`
    CHAIN_UNSETTLED, // too much was still unfinished at the limit of states or of work
} ChainVerdict;

typedef struct {
    ChainVerdict verdict;
    size_t trapped_state;
    double unfinished; // when unsettled
    double error;      // the most that the arrivals are off by in all; 0 if exact
    bool is_partial;   // the walk was endless, and its unlikely tail is counted in `error`
} ChainResult;

Chain *chain_new(const Walk *walk);

// Both copy their arguments, and may name one state many times. NULL counters are all 0, and a
// chance of 0 is ignored.
void chain_start(Chain *chain, size_t state, const int64_t *counters, Chance chance);
void chain_step(Chain *chain, size_t target, const int64_t *increments, Chance chance);

// Nothing arrives unless it is solved. If `is_rounded`, the starting chances were not exact.
// The arrivals share one total, and fall short of what started by no more than the error.
ChainResult chain_solve(Chain *chain, bool is_rounded);

#endif
