// Finds the built-ins and the library's functions by name.
#ifndef EVAL_STANDARD_H
#define EVAL_STANDARD_H

#include "eval/compile/code.h"

// NULL if there is none. A library function comes back compiled. Only the library sees its helpers.
Function *standard_function(Symbol name, bool with_helpers);
Function *builtin_function(Symbol name);

bool is_anydice_name(Symbol name);

const Signatures *standard_signatures(void);

#endif
