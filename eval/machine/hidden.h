#ifndef EVAL_MACHINE_HIDDEN_H
#define EVAL_MACHINE_HIDDEN_H
#include "eval/machine/memo.h"
typedef enum { NOTHING_HIDDEN, GOES_ON, STOPS } Progress;
static inline bool is_probing(const Run *run) { (void)run; return false; }
static inline Progress look_at_hidden(Run *run, Path *path) { (void)run; (void)path; return NOTHING_HIDDEN; }
static inline void stop_hiding(Run *run) { (void)run; }
static inline Value evaluate_with_hiding(Machine *m, const CallKey *c) { (void)m; (void)c; return NO_VALUE; }
#endif
