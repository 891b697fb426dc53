// The prompt: entries are read and run in turn, in one session.
#ifndef CLI_REPL_REPL_H
#define CLI_REPL_REPL_H

#include "cli/job.h"

// Runs the job's own sources first. Returns at the end of input or on :quit.
void repl_run(const Job *job);

#endif
