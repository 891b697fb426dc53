// `set` and `function`, which change what the code after them means.
#ifndef EVAL_MACHINE_SETTINGS_H
#define EVAL_MACHINE_SETTINGS_H

#include "eval/machine/machine.h"

// These run the instruction that the path stands at.
void change_setting(Run *run, const Path *path, Value value);
void define_function(Run *run, const Path *path);

#endif
