// What may not be a condition or be rolled, and how to say so.
#ifndef EVAL_MACHINE_CONDITIONS_H
#define EVAL_MACHINE_CONDITIONS_H

#include "eval/machine/machine.h"

// A condition may roll dice written in place, but not a variable's: each mention would roll again.
void refuse_variables_with_dice(const Path *path);

noreturn void fail_as_condition(const Instruction *test, Value value);
noreturn void fail_to_roll_sequence(const Instruction *roll);

#endif
