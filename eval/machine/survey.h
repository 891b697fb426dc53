// Many runs of a program, each down one path, and the count of what they put out.
#ifndef EVAL_MACHINE_SURVEY_H
#define EVAL_MACHINE_SURVEY_H

#include "eval/machine/program.h"
#include "eval/machine/states.h"

// The count for one output: the first that each run comes to, the second, and so on.
typedef struct {
    const Instruction *instruction;
    Value at, name;
    Value plain; // its value, if it came before any draw and holds no dice
    States outcomes;
    LIST(uint64_t) counts;
} Count;

typedef struct Survey {
    LIST(Count) counts;
    size_t next;      // which of them the present run has come to
    bool is_complete; // a run has reached the end, so there are no more outputs to come
} Survey;

void survey_output(Survey *survey, Run *run, const Instruction *instruction, const Value *operands);
void survey_end_of_run(Survey *survey);

// Simulates or rolls the program as the machine's options say, and adds to its results.
void survey_program(Machine *machine, const Program *program);

#endif
