// What Tab offers: commands, paths, variables, and functions' names a run of words at a time.
#ifndef CLI_REPL_COMPLETION_H
#define CLI_REPL_COMPLETION_H

#include "cli/repl/editor.h"

// A Completer, whose context is the Workspace.
Completions completions_for(const char *before_cursor, const void *workspace);

#endif
