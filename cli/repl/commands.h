// The prompt's own commands, which begin with a colon.
#ifndef CLI_REPL_COMMANDS_H
#define CLI_REPL_COMMANDS_H

#include "cli/repl/workspace.h"

typedef enum { OFFER_NOTHING, OFFER_CODE, OFFER_PATHS, OFFER_VIEWS, OFFER_SWITCH } Offer;

typedef struct {
    const char *name;
    const char *argument; // in square brackets if it may be left out
    const char *summary;
    Offer offer; // what Tab completes after it
    void (*run)(Workspace *workspace, const char *argument);
} Command;

Words command_names(void);

// The command that a line begins with, which may be cut short while it is plain, or NULL.
const Command *command_of(const char *line);

// It raises.
void command_run(Workspace *workspace, const char *line);

// A path as it was typed, without its quotes and with `~/` spelt out.
const char *path_typed(const char *text);

#endif
