// Reads texts as the interpreter would, and writes trees and messages as text to compare.
#ifndef TESTS_PARSER_SUPPORT_H
#define TESTS_PARSER_SUPPORT_H

#include "parser/parse.h"

// A vocabulary with some of the standard functions.
Vocabulary sample_vocabulary(void);

// How often the standard functions have been asked for.
extern unsigned standard_requests;

typedef struct {
    Block program;
    Diagnostics notices;
    Diagnostic *failure;
} Outcome;

Outcome read_with(const Source *source, Vocabulary *vocabulary);
Outcome read_text(const char *text);

// The program on one line, with `; ` between statements and brackets around every operation.
const char *show_program(Block program);

// A line for each part: the message, `at` the marked text and its label, `note:`, `help:`.
const char *show_diagnostic(const Diagnostic *diagnostic);

// The first mistake in a text, counting a call of an unknown function, or NULL.
const Diagnostic *first_mistake(const char *text);

#endif
