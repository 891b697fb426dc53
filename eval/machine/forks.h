// Where a path branches: at `roll`, and at a condition that chance decides.
#ifndef EVAL_MACHINE_FORKS_H
#define EVAL_MACHINE_FORKS_H

#include "eval/machine/machine.h"

// The branches of one path, made one at a time in the same working space.
typedef struct {
    Run *run;
    const Path *trunk;
    Level *level;
    Chance unit; // the chance of a branch whose weight is 1
    Path branch;
} Fork;

// The branches' weights will add up to `total`. With `divides`, the trunk's own weight is expected
// to be a multiple of that, so that its total need not grow.
void fork_begin(Fork *fork, Run *run, const Path *trunk, Nat total, bool divides);

// A copy of the trunk, for the caller to change and follow.
Path *fork_branch(Fork *fork, Nat weight);

void fork_end(Fork *fork);

typedef void Continuation(Run *run, Path *path);

// Hands `proceed` a branch for each outcome of the die, or each sorted roll, in the path's `slot`.
void fork_over_outcomes(Run *run, const Path *path, Value die, size_t slot, Continuation *proceed);
void fork_over_rolls(Run *run, const Path *path, Value die, size_t slot, bool ascending,
                     Continuation *proceed);

// These run an instruction, and return false once the path has ended, forked or gone to wait.
bool roll_variable(Run *run, Path *path);
bool test_condition(Run *run, Path *path);

// Fails if every path was dropped.
void require_a_case(const Run *run);
noreturn void fail_never_holds(const Instruction *refusal);

#endif
