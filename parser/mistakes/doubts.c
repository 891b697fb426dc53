// Calls with two likely meanings. Neither is picked: the message shows how to write each.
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
