// The entries that ran, as a script that means the same. It waits in a temporary file, so that a
// long sitting takes no more memory than a short one.
#ifndef CLI_REPL_TRANSCRIPT_H
#define CLI_REPL_TRANSCRIPT_H

#include <stdio.h>

#include "eval/session.h"

typedef struct {
    FILE *spool; // NULL if none could be made
    size_t entries;
    const Source *last_with_output; // NULL once another entry has come after it
} Transcript;

void transcript_restart(Transcript *transcript);
void transcript_add_line(Transcript *transcript, const char *line);

// A script has no `_`. If an entry that is about to run uses it, this is the line that sets it,
// and otherwise NULL.
const char *transcript_bridge(const Transcript *transcript, const Session *session,
                              const Source *entry);
void transcript_add(Transcript *transcript, const char *bridge, const Source *entry,
                    bool has_output);

// What to run to have the last result again: its expression if that still means the same, or `_`.
const char *transcript_last_expression(const Transcript *transcript, const Session *session);

void transcript_save(const Transcript *transcript, const char *path);

#endif
