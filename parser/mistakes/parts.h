// Takes a call that matches no name apart into its words and arguments, forgivingly.
#ifndef PARSER_MISTAKES_PARTS_H
#define PARSER_MISTAKES_PARTS_H

#include "parser/mistakes/likeness.h"
#include "parser/phrase.h"

typedef struct {
    Parts parts;
    const Token *first, *end; // `end` is where taking it apart stopped
    const Token *separator;   // the first comma or `..` outside braces, if any
} TypedCall;

TypedCall take_apart(Reading *reading, const Token *first, const Token *limit);

// The name that its parts spell, such as "highest of _".
const char *typed_name(const TypedCall *call);

#endif
