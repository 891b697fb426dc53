#include "parser/mistakes/correction.h"
#include "parser/mistakes/mistakes.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

Diagnostic *explain_characters(Reading *reading) {
    return mistake(reading->tokens.mistake->span, "cannot read this: characters");
}

Diagnostic *root_cause(Reading *reading, Diagnostic *failure) {
    return failure;
}

Diagnostic *explain_brackets(Reading *reading) {
    return mistake(reading->tokens.unmatched->span, "cannot read this: brackets");
}

Diagnostic *explain_missing_value(Reading *reading, const Token *first, Bounds bounds) {
    return mistake(first->span, "cannot read this: missing value");
}

Diagnostic *explain_missing_label(const Token *token) {
    return mistake(token->span, "cannot read this: missing label");
}

Diagnostic *explain_unexpected(Span found, const char *const *expected, size_t count) {
    return mistake(found, "cannot read this: unexpected");
}

Diagnostic *explain_leftover(Reading *reading, const Phrase *phrase, const Token *opener) {
    return mistake(phrase->end->span, "cannot read this: leftover");
}

Diagnostic *explain_suffix(const Token *token) {
    return mistake(token->span, "cannot read this: suffix");
}

Diagnostic *explain_legacy(const Token *token) {
    return mistake(token->span, "cannot read this: legacy");
}

void check_dropped_dice(Reading *reading, const Token *d) {}

Diagnostic *explain_bracketed_call(Reading *reading, const Token *opener) {
    return mistake(opener->span, "cannot read this: bracketed call");
}

Diagnostic *explain_bare_call(Reading *reading, const Token *first, const Token *word,
                              Bounds bounds) {
    return mistake(word->span, "cannot read this: bare call");
}

Diagnostic *explain_statement(Reading *reading, const Token *first) {
    return mistake(first->span, "cannot read this: statement");
}

Diagnostic *explain_misplaced(Reading *reading, const Token *token, Keyword keyword) {
    return mistake(token->span, "cannot read this: misplaced");
}

Diagnostic *explain_missing_keyword(const Token *found, const char *keyword) {
    return mistake(found->span, "cannot read this: missing keyword");
}

Diagnostic *explain_missing_block(Reading *reading, const Token *found) {
    return mistake(found->span, "cannot read this: missing block");
}

Diagnostic *explain_signature(const Token *first, const Token *found) {
    return mistake(found->span, "cannot read this: signature");
}

Diagnostic *explain_parameter_type(const Token *found) {
    return mistake(found->span, "cannot read this: parameter type");
}

const Rewrite *first_doubt(const Rewrite *call) {
    return call->doubt.kind ? call : NULL;
}

Diagnostic *explain_doubt(const Rewrite *call) {
    return mistake(call->doubt.at->span, "cannot read this: doubt");
}

void check_lone_expression(Reading *reading, const Phrase *phrase) {}

void check_sole_element(const Token *opener, const Phrase *element) {}

void check_quoted_dice(Reading *reading, const Phrase *output) {}

void check_output_name(Reading *reading, const Token *name) {}

Diagnostic *explain_unknown_function(const Expr *call, const Vocabulary *vocabulary) {
    return mistake(call->span, "there is no function `%s`", call->call.name);
}

Diagnostic *explain_unknown_variable(const Expr *variable, const Symbols *known) {
    return mistake(variable->span, "`%s` has no value", variable->variable);
}
