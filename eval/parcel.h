// Outcomes as bytes, to pass between the processes of one simulation.
#ifndef EVAL_PARCEL_H
#define EVAL_PARCEL_H

#include "eval/value.h"

// NO_VALUE, or anything that holds no die.
void parcel_put(Buffer *parcel, Value value);

// Reads one value, and moves past it.
Value parcel_take(const char **parcel);

#endif
