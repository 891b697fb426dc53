// Running a whole program, from the worlds that earlier programs left.
#ifndef EVAL_MACHINE_PROGRAM_H
#define EVAL_MACHINE_PROGRAM_H

#include "eval/machine/outputs.h"

// Adds to the machine's results, and fills `outputs`.
void run_program(Machine *machine, Function *program, const Worlds *start, Outputs *outputs);

void begin_program(Run *run, Machine *machine, Function *program, Outputs *outputs,
                   const Worlds *start);
void follow_world(Run *run, const World *world);

#endif
