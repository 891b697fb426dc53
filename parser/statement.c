// Finds where statements start and end, and which words are keywords, and tells the grammar.
// Each `read_` function returns the token after what it read.
#include "parser/feed.h"
#include "parser/mistakes/mistakes.h"
#include "support/limits.h"

static void read_all(Reading *reading, const Token *first, const Token *limit);

static const Token *read_keyword(Reading *reading, const Token *token, Terminal terminal) {
    const Token *end = word_at(token).end;
    bool is_anydice = token->kind == TOKEN_WORD && keyword_at(reading, token) <= KEYWORD_OVER;
    reading->is_beyond_anydice |= !is_anydice;
    feed(reading, terminal, span_between(token, end));
    return end;
}

static Bounds to_line_end(const Reading *reading) {
    return (Bounds){reading->tokens.end, true};
}

static Phrase read_value(Reading *reading, const Token *first) {
    Phrase phrase = expect_phrase(reading, first, to_line_end(reading));
    feed_phrase(reading, &phrase);
    return phrase;
}

bool is_use(Reading *reading, const Token *token) {
    if (token->kind != TOKEN_WORD || token[1].kind != TOKEN_TEXT) return false;
    bool is_first = token->starts_line || token[-1].kind == TOKEN_SEMICOLON ||
                    is_closer(token - 1) || is_opener(token - 1);
    return is_first && keyword_at(reading, token) == KEYWORD_USE;
}

static bool is_roll(Reading *reading, const Token *after) {
    return starts_assignment(keyword_at(reading, after) == KEYWORD_EACH ? word_at(after).end
                                                                        : after);
}

// The keyword that starts a statement here, if the word is not rather the start of a call.
static Keyword statement_keyword(Reading *reading, const Token *token) {
    if (starts_assignment(token)) return KEYWORD_NONE;
    Keyword keyword = keyword_at(reading, token);
    const Token *after = keyword ? word_at(token).end : NULL;
    bool is_statement = false;
    switch (keyword) {
    case KEYWORD_OUTPUT:
    case KEYWORD_IF:
    case KEYWORD_PRINT:
    case KEYWORD_GIVEN:
    case KEYWORD_WHILE: is_statement = true; break;
    case KEYWORD_RESULT:
    case KEYWORD_FUNCTION: is_statement = after->kind == TOKEN_COLON; break;
    case KEYWORD_SET: is_statement = after->kind == TOKEN_TEXT; break;
    case KEYWORD_LOOP: is_statement = after->kind == TOKEN_VARIABLE; break;
    case KEYWORD_ROLL: is_statement = is_roll(reading, after); break;
    case KEYWORD_USE: is_statement = is_use(reading, token); break;
    case KEYWORD_REPEAT:
        after = end_of_primary(after + (after->kind == TOKEN_LENGTH));
        is_statement = after && after->kind == TOKEN_OPEN_CURLY;
        break;
    default: break;
    }
    return is_statement ? keyword : KEYWORD_NONE;
}

// Statements may share a line, as in AnyDice, but an expression needs a line or a `;` of its own.
// So does `given`, since `output d6 given ...` would not mean what it seems to. After a `roll` it
// does.
static const Token *end_statement(Reading *reading, const Phrase *last) {
    const Token *next = last->end;
    if (!is_break(next) && !starts_assignment(next)) {
        Keyword keyword = statement_keyword(reading, next);
        bool is_rolling = statement_keyword(reading, reading->statement) == KEYWORD_ROLL;
        if (!keyword || (keyword == KEYWORD_GIVEN && !is_rolling))
            fail_with(explain_leftover(reading, last, NULL));
    }
    if (is_operator(next) && next->kind != TOKEN_D)
        fail_with(explain_leftover(reading, last, NULL));
    feed(reading, GRAMMAR_END, next[-1].span);
    return next;
}

static const Token *finish_with_value(Reading *reading, const Token *first) {
    Phrase value = read_value(reading, first);
    return end_statement(reading, &value);
}

static const Token *finish_output(Reading *reading, Phrase last) {
    bool has_name = false, has_place = false;
    for (;;) {
        Keyword keyword = keyword_at(reading, last.end);
        if (keyword == KEYWORD_NAMED && !has_name) {
            has_name = true;
            const Token *name = read_keyword(reading, last.end, GRAMMAR_NAMED);
            check_output_name(reading, name);
            last = read_value(reading, name);
        } else if (keyword == KEYWORD_AT && !has_place) {
            has_place = true;
            last = read_value(reading, read_keyword(reading, last.end, GRAMMAR_AT));
        } else {
            return end_statement(reading, &last);
        }
    }
}

static const Token *read_output(Reading *reading, const Token *token) {
    token = read_keyword(reading, token, GRAMMAR_OUTPUT);
    if (token->kind == TOKEN_COLON) {
        reading->is_beyond_anydice = true;
        token++;
    }
    Phrase value = read_value(reading, token);
    check_quoted_dice(&value);
    return finish_output(reading, value);
}

// The text of an expression on one line, without comments, and with the implied brackets.
static const char *shown_text(const Phrase *phrase, const Implied *implied) {
    Buffer shown = {0};
    for (const Token *token = phrase->first; token < phrase->end; token++, implied++) {
        bool is_padding = token->starts_line && (is_opener(token - 1) || is_closer(token));
        if (token != phrase->first && token->is_spaced && !is_padding) buffer_add_char(&shown, ' ');
        for (unsigned i = 0; i < implied->opened; i++) buffer_add_char(&shown, '[');
        Span span = token->span;
        buffer_add_bytes(&shown, span.source->text + span.start, span.end - span.start);
        for (unsigned i = 0; i < implied->closed; i++) buffer_add_char(&shown, ']');
    }
    return buffer_text(&shown);
}

static const Token *read_assignment(Reading *reading, const Phrase *target) {
    check_assignment(reading, target);
    reading->is_beyond_anydice |= target->end != target->first + 1;
    feed_phrase(reading, target);
    feed_token(reading, target->end);
    return finish_with_value(reading, target->end + 1);
}

static const Token *read_expression(Reading *reading, const Token *first) {
    Phrase phrase = find_phrase(reading, first, to_line_end(reading));
    if (is_empty(&phrase)) fail_with(explain_statement(reading, first));
    if (phrase.end->kind == TOKEN_COLON) return read_assignment(reading, &phrase);
    check_lone_expression(reading, &phrase);
    reading->is_beyond_anydice = true;
    reading->implied = NEW_ARRAY(Implied, (size_t)(phrase.end - first));
    feed_phrase(reading, &phrase);
    feed_symbol(reading, GRAMMAR_SHOWN, phrase.end[-1].span, shown_text(&phrase, reading->implied));
    reading->implied = NULL;
    return finish_output(reading, phrase);
}

static const Token *read_roll(Reading *reading, const Token *token) {
    token = read_keyword(reading, token, GRAMMAR_ROLL);
    if (!starts_assignment(token)) token = read_keyword(reading, token, GRAMMAR_EACH);
    Phrase target = expect_phrase(reading, token, to_line_end(reading));
    if (target.end->kind != TOKEN_COLON) fail_with(explain_leftover(reading, &target, NULL));
    return read_assignment(reading, &target);
}

static const Token *read_given(Reading *reading, const Token *token) {
    Phrase condition = read_value(reading, read_keyword(reading, token, GRAMMAR_GIVEN));
    check_comparisons(&condition);
    return end_statement(reading, &condition);
}

static const Token *read_result(Reading *reading, const Token *token) {
    const Token *colon = read_keyword(reading, token, GRAMMAR_RESULT);
    feed_token(reading, colon);
    return finish_with_value(reading, colon + 1);
}

static const Token *read_set(Reading *reading, const Token *token) {
    const Token *name = read_keyword(reading, token, GRAMMAR_SET);
    feed_token(reading, name);
    if (keyword_at(reading, name + 1) != KEYWORD_TO)
        fail_with(explain_missing_keyword(name + 1, "to"));
    return finish_with_value(reading, read_keyword(reading, name + 1, GRAMMAR_TO));
}

static const Token *read_use(Reading *reading, const Token *token) {
    Block statements = reading->used.items[reading->next_used++];
    reading->is_beyond_anydice = true;
    feed_value(reading, GRAMMAR_USE, token->span, (GRAMMAR_STYPE){.GRAMMAR_USE = statements});
    feed_token(reading, token + 1);
    return end_statement(reading, &(Phrase){.first = token + 1, .end = token + 2});
}

static void go_deeper(Reading *reading, const Token *token) {
    if (++reading->depth > MAX_NESTING) fail_too_deep(token->span);
}

static const Token *read_block(Reading *reading, const Token *opener) {
    if (opener->kind != TOKEN_OPEN_CURLY) fail_with(explain_missing_block(reading, opener));
    go_deeper(reading, opener);
    feed_token(reading, opener);
    read_all(reading, opener + 1, closer_of(opener));
    feed_token(reading, closer_of(opener));
    reading->depth--;
    return step_over(opener);
}

// Braces after a word are an argument if the expression goes on after them, as it does in
// `if count {5, 6} in X {`.
static bool opens_block(Reading *reading, const Token *opener) {
    if (opener[-1].kind != TOKEN_WORD) return ends_value(opener - 1);
    const Token *after = step_over(opener);
    if (after->kind == TOKEN_OPEN_CURLY || (is_operator(after) && after->kind != TOKEN_D))
        return false;
    return after->starts_line || after->kind != TOKEN_WORD || statement_keyword(reading, after) ||
           keyword_at(reading, after) == KEYWORD_ELSE;
}

// Reads an expression and the block after it.
static const Token *read_headed_block(Reading *reading, const Token *first) {
    const Token *limit = first;
    while (limit->kind != TOKEN_END && !is_closer(limit) &&
           !(limit->kind == TOKEN_OPEN_CURLY && limit > first && opens_block(reading, limit)))
        limit = step_over(limit);
    Phrase head = expect_phrase(reading, first, (Bounds){.limit = limit});
    if (keyword_at(reading, first - 1) == KEYWORD_WHILE) check_comparisons(&head);
    feed_phrase(reading, &head);
    const Token *next = head.end;
    bool is_cut_short = next < limit && !next->starts_line && !statement_keyword(reading, next);
    if (is_cut_short && !leads_to_block(next) && !starts_assignment(next))
        fail_with(explain_leftover(reading, &head, NULL));
    return read_block(reading, next);
}

static const Token *read_if(Reading *reading, const Token *token) {
    unsigned depth = reading->depth;
    for (;;) {
        token = read_headed_block(reading, read_keyword(reading, token, GRAMMAR_IF));
        if (keyword_at(reading, token) != KEYWORD_ELSE) break;
        token = read_keyword(reading, token, GRAMMAR_ELSE);
        if (keyword_at(reading, token) != KEYWORD_IF) {
            token = read_block(reading, token);
            break;
        }
        go_deeper(reading, token);
    }
    reading->depth = depth;
    return token;
}

static const Token *read_loop(Reading *reading, const Token *token) {
    const Token *variable = read_keyword(reading, token, GRAMMAR_LOOP);
    feed_token(reading, variable);
    if (keyword_at(reading, variable + 1) != KEYWORD_OVER)
        fail_with(explain_missing_keyword(variable + 1, "over"));
    return read_headed_block(reading, read_keyword(reading, variable + 1, GRAMMAR_OVER));
}

static const Token *read_function(Reading *reading, const Token *keyword) {
    const Token *colon = read_keyword(reading, keyword, GRAMMAR_FUNCTION), *body = NULL;
    const Signature *signature = signature_at(colon + 1, &body);
    feed_value(reading, GRAMMAR_SIGNATURE, span_between(colon, body),
               (GRAMMAR_STYPE){.GRAMMAR_SIGNATURE = signature});
    reading->function = keyword;
    const Token *end = read_block(reading, body);
    reading->function = NULL;
    return end;
}

static bool is_misplaced(const Reading *reading, Keyword keyword) {
    if (keyword == KEYWORD_USE) return reading->depth > 0;
    if (keyword == KEYWORD_RESULT) return !reading->function;
    return reading->function &&
           (keyword == KEYWORD_OUTPUT || keyword == KEYWORD_SET || keyword == KEYWORD_FUNCTION);
}

static const Token *read_statement(Reading *reading, const Token *token) {
    reading->statement = token;
    Keyword keyword = statement_keyword(reading, token);
    if (is_misplaced(reading, keyword)) fail_with(explain_misplaced(reading, token, keyword));
    switch (keyword) {
    case KEYWORD_OUTPUT: return read_output(reading, token);
    case KEYWORD_RESULT: return read_result(reading, token);
    case KEYWORD_SET: return read_set(reading, token);
    case KEYWORD_IF: return read_if(reading, token);
    case KEYWORD_LOOP: return read_loop(reading, token);
    case KEYWORD_FUNCTION: return read_function(reading, token);
    case KEYWORD_ROLL: return read_roll(reading, token);
    case KEYWORD_USE: return read_use(reading, token);
    case KEYWORD_PRINT:
        return finish_with_value(reading, read_keyword(reading, token, GRAMMAR_PRINT));
    case KEYWORD_GIVEN: return read_given(reading, token);
    case KEYWORD_WHILE:
        return read_headed_block(reading, read_keyword(reading, token, GRAMMAR_WHILE));
    case KEYWORD_REPEAT:
        return read_headed_block(reading, read_keyword(reading, token, GRAMMAR_REPEAT));
    default: return read_expression(reading, token);
    }
}

static void read_all(Reading *reading, const Token *first, const Token *limit) {
    for (const Token *token = first; token < limit;)
        token = token->kind == TOKEN_SEMICOLON ? token + 1 : read_statement(reading, token);
}

void read_statements(Reading *reading) {
    read_all(reading, reading->tokens.first, reading->tokens.end);
}
