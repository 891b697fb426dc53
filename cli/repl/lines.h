// What the start of a line tells about the entry that it belongs to.
#ifndef CLI_REPL_LINES_H
#define CLI_REPL_LINES_H

#include <stdbool.h>

bool line_is_command(const char *line);

// Whether a script would read it as more of the line before: it begins with an operator, or with
// a word such as `else` that begins no statement.
bool line_goes_on(const char *line);

// The first line that is neither blank nor a `//` comment.
const char *line_after_blanks(const char *text);

#endif
