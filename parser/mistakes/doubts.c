// Text that could be read, but that has two likely meanings, or only one that is unlikely.
#include <string.h>

#include "parser/mistakes/correction.h"
#include "parser/mistakes/mistakes.h"

const Rewrite *first_doubt(const Rewrite *call) {
    // A chain of spellings nests through its first argument, without bound, so this keeps a list.
    LIST(const Rewrite *) calls = {0};
    PUSH(calls, call);
    for (size_t i = 0; i < calls.count; i++) {
        call = calls.items[i];
        if (call->doubt.kind) return call;
        for (const Argument *argument = call->arguments; argument; argument = argument->previous)
            for (const Rewrite *inner = argument->phrase.last; is_within(inner, &argument->phrase);
                 inner = inner->previous)
                PUSH(calls, inner);
    }
    return NULL;
}

// The text of a call from `first` on, with brackets around the calls in its last argument.
static const char *bracketed_tail(const Rewrite *call, const Token *first) {
    const Phrase *argument = &call->arguments->phrase;
    Span rest = {first->span.source, first[-1].span.end, call->end[-1].span.end};
    const char *tail = "";
    enum { MOST_SHOWN = 10 };
    int shown = 0;
    for (const Rewrite *inner = argument->last;
         is_within(inner, argument) && inner->end > first && shown++ < MOST_SHOWN;
         inner = inner->previous) {
        if (inner->kind > REWRITE_REPEAT) continue;
        Span span = span_between(inner->first > first ? inner->first : first + 1, inner->end);
        tail = text_format("[%s]%s%s", span_text(span),
                           span_text((Span){rest.source, span.end, rest.end}), tail);
        rest.end = span.start;
    }
    return text_format("%s%s", span_text(rest), tail);
}

static Diagnostic *explain_reach(const Rewrite *call) {
    const Token *mark = call->doubt.at;
    Diagnostic *diagnostic =
        mistake(mark->span, "this `%s` could be inside the call or after it", excerpt(mark->span));
    Span whole = span_between(call->first, call->end);
    const char *head = span_text(span_between(call->first, mark)),
               *tail = bracketed_tail(call, mark);
    suggest(diagnostic, "if the call ends before it", whole, text_format("[%s]%s", head, tail));
    suggest(diagnostic, "if it is part of the last argument", whole,
            text_format("[%s%s]", head, tail));
    return diagnostic;
}

static Diagnostic *explain_capitals(const Rewrite *call) {
    const Token *capitals = call->doubt.at;
    Diagnostic *diagnostic =
        mistake(capitals->span, "`%s` could be your variable or a word of the function's name",
                capitals->text);
    suggest(diagnostic, "for the word, write it in lower case", capitals->span,
            lower_case(capitals->text));
    suggest_around(diagnostic, "for the variable, put it in parentheses", capitals->span, "(", ")");
    return diagnostic;
}

static Diagnostic *explain_sign(const Rewrite *call) {
    const Token *sign = call->doubt.at;
    Diagnostic *diagnostic = mistake(
        sign->span, "this `%s` could start an argument or follow the call", excerpt(sign->span));
    suggest_around(diagnostic, "if the call ends before it", span_between(call->first, call->end),
                   "[", "]");
    const Token *end = sign + 1;
    while (end->kind == TOKEN_D || (end_of_primary(end) && is_operator(end - 1)))
        end = step_over(end);
    suggest_around(diagnostic, "if it starts an argument", span_between(sign, end), "(", ")");
    return diagnostic;
}

static Diagnostic *explain_threshold(const Rewrite *call) {
    const Token *comparison = call->doubt.at;
    Span span = span_between(comparison - 1, comparison + 2);
    Diagnostic *diagnostic = mistake(span, "`%s` has more than one meaning", excerpt(span));
    diagnostic->label = "some rollers take this for the faces that explode";
    suggest_around(diagnostic, "to compare the total, leave spaces", comparison->span, " ", " ");
    diagnostic_help(diagnostic, "to explode on other faces, name them", "explode d6 on {5, 6}");
    return diagnostic;
}

Diagnostic *explain_doubt(const Rewrite *call) {
    switch (call->doubt.kind) {
    case DOUBT_CAPITALS: return explain_capitals(call);
    case DOUBT_SIGN: return explain_sign(call);
    case DOUBT_THRESHOLD: return explain_threshold(call);
    default: return explain_reach(call);
    }
}

// `X = 3` by itself compares, but only where nothing suggests that it was meant to assign.
static void check_equation(Reading *reading, const Phrase *phrase) {
    const Token *first = phrase->first, *equals = end_of_primary(first);
    if (first->kind != TOKEN_VARIABLE || equals >= phrase->end || equals->kind != TOKEN_EQUAL ||
        equals->span.end - equals->span.start > 1)
        return;
    Keyword next = keyword_at(reading, phrase->end);
    if (next == KEYWORD_NAMED || next == KEYWORD_AT) return;
    bool is_unset = is_unset_variable(reading, first);
    bool is_suspect = is_unset || reading->depth || reading->has_output;
    for (const Token *token = equals; token < phrase->end; token++)
        is_suspect |= token->kind == TOKEN_VARIABLE && token->text == first->text;
    if (!is_suspect) return;
    Diagnostic *diagnostic = mistake(equals->span, "`=` compares, and does not set a variable");
    Span gap = {first->span.source, equals[-1].span.end, equals[1].span.start};
    suggest(diagnostic, "to set it, write `:`", gap, ": ");
    if (!is_unset && !reading->function)
        suggest(diagnostic, "to show the comparison, write `output`", span_before(first),
                "output ");
    fail_with(diagnostic);
}

void check_lone_expression(Reading *reading, const Phrase *phrase) {
    check_equation(reading, phrase);
    check_quoted_dice(phrase);
    const Token *next = phrase->end;
    bool is_whole = next->starts_line || is_closer(next) || next->kind == TOKEN_SEMICOLON ||
                    keyword_at(reading, next);
    if (!reading->function) return;
    if (!is_whole) fail_with(explain_leftover(reading, phrase, NULL));
    Diagnostic *diagnostic =
        mistake(span_between(phrase->first, next), "the function does nothing with this value");
    suggest(diagnostic, "to give it back, write `result:`", span_before(phrase->first), "result: ");
    fail_with(diagnostic);
}

void check_assignment(Reading *reading, const Phrase *target) {
    const Token *first = target->first;
    if (!starts_assignment(first)) {
        Diagnostic *diagnostic = explain_opening(reading, first);
        if (diagnostic) fail_with(diagnostic);
    }
    if (reading->has_output || reading->notices.count || !spells(first, "OUTPUT")) return;
    Diagnostic *notice = diagnostic_new(SEVERITY_NOTICE, span_between(first, target->end + 1),
                                        "this sets a variable named OUTPUT, and shows nothing");
    suggest(notice, "to show the value", notice->span, "output");
    PUSH(reading->notices, notice);
}

// Braces for brackets would run, but list each outcome once and so lose the probabilities.
void check_sole_element(const Token *opener, const Phrase *element) {
    const Rewrite *call = sole_call(element);
    if (!call || call->kind != REWRITE_CALL || !is_anydice_function(call->name)) return;
    if (element->first != opener + 1 || element->end != closer_of(opener)) return;
    Diagnostic *diagnostic =
        mistake(span_between(opener, step_over(opener)), "braces make a sequence, not a call");
    suggest_brackets(diagnostic, "for the call, write `[ ]`", opener, "[]");
    suggest_around(diagnostic, "for a sequence of its outcomes, write both",
                   span_between(element->first, element->end), "[", "]");
    fail_with(diagnostic);
}

void check_quoted_dice(const Phrase *output) {
    const Token *text = output->first;
    if (text->kind != TOKEN_TEXT || output->end != text + 1) return;
    if (!text[1].starts_line && text[1].kind != TOKEN_WORD) return;
    const char *content = span_text(text_content(text->span));
    const char *d = content;
    while ((d = strpbrk(d, "dD")) && (d[1] < '1' || d[1] > '9')) d++;
    if (!d) return;
    Diagnostic *diagnostic = mistake(text->span, "dice in quotes are only text");
    suggest(diagnostic, "to roll them, remove the quotes", text->span, content);
    suggest(diagnostic, "to show the text, write `print`",
            span_between(spells(text - 1, "output") ? text - 1 : text, text + 1),
            text_format("print %s", span_text(text->span)));
    fail_with(diagnostic);
}

void check_output_name(Reading *reading, const Token *name) {
    if (name->kind == TOKEN_TEXT || name->kind == TOKEN_END || is_opener(name)) return;
    if (is_firm(keyword_at(reading, name)) || is_closer(name)) return;
    Phrase phrase = find_phrase(reading, name, (Bounds){reading->tokens.end, true});
    const Token *end = end_of_line(reading, name);
    bool is_value = !is_empty(&phrase) && (phrase.end == end || keyword_at(reading, phrase.end)) &&
                    !is_unset_variable(reading, name);
    bool may_be_text =
        name->kind == TOKEN_VARIABLE || name->kind == TOKEN_WORD || name[1].kind == TOKEN_AT;
    if (is_value && may_be_text) return;
    Diagnostic *diagnostic = mistake(span_between(name, end), "a name goes in quotes");
    suggest_around(diagnostic, "add them", diagnostic->span, "\"", "\"");
    fail_with(diagnostic);
}
