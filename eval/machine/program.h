// Running a whole program, from the worlds that earlier programs left.
#ifndef EVAL_MACHINE_PROGRAM_H
#define EVAL_MACHINE_PROGRAM_H

#include "eval/compile/compile.h"
#include "eval/machine/outputs.h"

// The code, and what it starts from.
typedef struct {
    Function *code;
    const Worlds *start;
    const Bindings *bindings;
    Definitions definitions;
} Program;

// Adds to the machine's results, and fills `outputs`.
void run_program(Machine *machine, const Program *program, Outputs *outputs);

void begin_program(Run *run, Machine *machine, const Program *program, Outputs *outputs);
void follow_world(Run *run, const World *world);

#endif
