#include "parser/feed.h"

void feed_start(Reading *reading) {
    reading->grammar = grammar_pstate_new();
}

void feed_finish(Reading *reading) {
    feed(reading, GRAMMAR_END_OF_TEXT, reading->tokens.end->span);
}

void feed_value(Reading *reading, Terminal terminal, Span span, GRAMMAR_STYPE value) {
    grammar_push_parse(reading->grammar, terminal, &value, &span, reading);
}

void feed(Reading *reading, Terminal terminal, Span span) {
    feed_symbol(reading, terminal, span, NULL);
}

void feed_symbol(Reading *reading, Terminal terminal, Span span, Symbol text) {
    feed_value(reading, terminal, span, (GRAMMAR_STYPE){.GRAMMAR_VARIABLE = text});
}

void feed_token(Reading *reading, const Token *token) {
    static const Terminal terminals[] = {
        [TOKEN_NUMBER] = GRAMMAR_NUMBER,
        [TOKEN_TEXT] = GRAMMAR_TEXT,
        [TOKEN_VARIABLE] = GRAMMAR_VARIABLE,
        [TOKEN_FIELD] = GRAMMAR_FIELD,
        [TOKEN_OPEN_ROUND] = GRAMMAR_OPEN_ROUND,
        [TOKEN_OPEN_CURLY] = GRAMMAR_OPEN_CURLY,
        [TOKEN_CLOSE_ROUND] = GRAMMAR_CLOSE_ROUND,
        [TOKEN_CLOSE_CURLY] = GRAMMAR_CLOSE_CURLY,
        [TOKEN_COMMA] = GRAMMAR_COMMA,
        [TOKEN_COLON] = GRAMMAR_COLON,
        [TOKEN_RANGE] = GRAMMAR_RANGE,
        [TOKEN_NOT] = GRAMMAR_NOT,
        [TOKEN_LENGTH] = GRAMMAR_LENGTH,
        [TOKEN_D] = GRAMMAR_D,
        [TOKEN_AT] = GRAMMAR_POSITION,
        [TOKEN_POWER] = GRAMMAR_POWER,
        [TOKEN_TIMES] = GRAMMAR_TIMES,
        [TOKEN_DIVIDE] = GRAMMAR_DIVIDE,
        [TOKEN_PERCENT] = GRAMMAR_PERCENT,
        [TOKEN_PLUS] = GRAMMAR_PLUS,
        [TOKEN_MINUS] = GRAMMAR_MINUS,
        [TOKEN_EQUAL] = GRAMMAR_EQUAL,
        [TOKEN_UNEQUAL] = GRAMMAR_UNEQUAL,
        [TOKEN_LESS] = GRAMMAR_LESS,
        [TOKEN_AT_MOST] = GRAMMAR_AT_MOST,
        [TOKEN_GREATER] = GRAMMAR_GREATER,
        [TOKEN_AT_LEAST] = GRAMMAR_AT_LEAST,
        [TOKEN_AND] = GRAMMAR_AND,
        [TOKEN_OR] = GRAMMAR_OR,
    };
    feed_symbol(reading, terminals[token->kind], token->span, token->text);
}
