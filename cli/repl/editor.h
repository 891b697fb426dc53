// The line editor, on libedit.
#ifndef CLI_REPL_EDITOR_H
#define CLI_REPL_EDITOR_H

#include "cli/words.h"

// What the text before the cursor could go on to.
typedef struct {
    Words endings; // each could be inserted as it is
    Words shown;   // listed when the endings have no start in common
} Completions;

typedef Completions (*Completer)(const char *before_cursor, const void *context);

void editor_start(Completer completer, const void *context);
void editor_stop(void);

typedef enum { LINE_READ, LINE_INTERRUPTED, LINE_END } LineEvent;

// The line comes without its line end.
LineEvent editor_read(const char *prompt, const char **line);

#endif
