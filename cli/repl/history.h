// The lines entered at the prompt, kept in $XDG_STATE_HOME/dice/history, one to a line.
//
// Each is appended as it is entered, so prompts open at the same time lose none of each other's.
// A history that cannot be read or written is done without.
#ifndef CLI_REPL_HISTORY_H
#define CLI_REPL_HISTORY_H

#include <histedit.h>

History *history_open(void);
void history_remember(History *lines, const char *line);

#endif
