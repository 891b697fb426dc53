// Pushing tokens to the grammar. Any of these may raise what the grammar refuses.
#ifndef PARSER_FEED_H
#define PARSER_FEED_H

#include "parser/grammar.h"
#include "parser/phrase.h"

typedef grammar_token_kind_t Terminal;

void feed_start(Reading *reading);
void feed_finish(Reading *reading);

void feed_value(Reading *reading, Terminal terminal, Span span, GRAMMAR_STYPE value);
void feed(Reading *reading, Terminal terminal, Span span);
void feed_symbol(Reading *reading, Terminal terminal, Span span, Symbol text);

// Feeds a token as what the lexer took it for.
void feed_token(Reading *reading, const Token *token);

// Feeds an expression with all its brackets.
void feed_phrase(Reading *reading, const Phrase *phrase);

// The longest expression at `first`, which must hold one.
Phrase expect_phrase(Reading *reading, const Token *first, Bounds bounds);

#endif
