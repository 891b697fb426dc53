// Standard output and standard error: what they can show, and the only ways of writing to them.
#ifndef CLI_CONSOLE_H
#define CLI_CONSOLE_H

#include <stdio.h>

#include "report/report.h"

typedef enum {
    STATUS_SUCCESS = 0,
    STATUS_ERROR = 1,
    STATUS_WRONG_CALL = 2,
    STATUS_LIMIT = 3,
    STATUS_INTERRUPTED = 130,
} Status;

// NULL if the variable is unset or empty.
const char *environment_text(const char *name);

// Asked afresh each time, since a window can be resized.
Terminal console_terminal(FILE *stream);

// Whether it is a terminal that obeys escape sequences.
bool console_has_cursor(FILE *stream);

// These write at once, so nothing is left in a buffer when the process forks. They fail if
// standard output cannot be written.
void console_write(FILE *stream, const char *text);
void console_report(const Results *results, ReportOptions options);

// A line of the user's text, made harmless.
void console_show(FILE *stream, const char *text);

void console_diagnose(const Diagnostic *diagnostic);
void console_notices(const Results *results);

// A passing line on standard error, which the next write removes. NULL removes it now, and may be
// asked for in a signal handler.
void console_progress(const char *text);

// For when nothing can be allocated, as in a signal handler.
noreturn void console_exit(Status status, const char *last_words);

#endif
