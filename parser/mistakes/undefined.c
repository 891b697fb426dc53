// Names that turn out to have no meaning when the program runs.
#include <string.h>

#include "parser/mistakes/correction.h"
#include "parser/mistakes/mistakes.h"

// The tree keeps no tokens, so the call is scanned again.
Diagnostic *explain_unknown_function(const Expr *call, const Vocabulary *vocabulary) {
    Reading *reading = reading_new(call->span, names_new(vocabulary));
    const Token *opener = reading->tokens.first;
    while (opener->kind == TOKEN_OPEN_ROUND) opener++;
    if (!is_function(reading->names, call->call.name) && opener->kind == TOKEN_OPEN_SQUARE)
        return explain_bracketed_call(reading, opener);
    Diagnostic *diagnostic =
        mistake(call->span, "the function `%s` is not defined yet", call->call.name);
    diagnostic_help(diagnostic, "move its definition above the first statement that calls it",
                    NULL);
    return diagnostic;
}

static bool is_known(const Symbols *known, Symbol name) {
    FOR_EACH (other, *known)
        if (*other == name) return true;
    return false;
}

// In `ND6` the capital D, which was meant for dice, has become part of the variable.
static bool offer_small_d(Diagnostic *diagnostic, Symbol name, const Symbols *known) {
    for (const char *d = name; (d = strchr(d, 'D')); d++) {
        size_t count = (size_t)(d - name);
        if ((count && !is_known(known, symbol(name, count))) || !is_known(known, symbol_of(d + 1)))
            continue;
        suggest(diagnostic, "between variables, the `d` of dice is in lower case", diagnostic->span,
                text_format("%.*sd%s", (int)count, name, d + 1));
        return true;
    }
    return false;
}

static void offer_nearest(Diagnostic *diagnostic, Symbol name, const Symbols *known) {
    enum { MOST_OFFERED = 3 };
    int best = UNLIKE;
    FOR_EACH (other, *known)
        if (*other != name && likeness(name, *other) < best) best = likeness(name, *other);
    FOR_EACH (other, *known) {
        size_t offered = diagnostic->helps.count;
        if (best == UNLIKE || offered == MOST_OFFERED || likeness(name, *other) != best) continue;
        suggest(diagnostic, text_format("%s `%s`?", offered ? "or" : "did you mean", *other),
                diagnostic->span, *other);
    }
}

Diagnostic *explain_unknown_variable(const Expr *variable, const Symbols *known) {
    Symbol name = variable->variable;
    Span span = variable->span;
    const char *found = strstr(span_text(span), name);
    if (found) {
        span.start = span.end - (uint32_t)strlen(found);
        span.end = span.start + (uint32_t)strlen(name);
    }
    Diagnostic *diagnostic = mistake(span, "the variable `%s` has no value", name);
    if (is_known(known, name)) {
        diagnostic_help(diagnostic, "it is set elsewhere, but not on the way to this place", NULL);
        return diagnostic;
    }
    if (!offer_small_d(diagnostic, name, known)) offer_nearest(diagnostic, name, known);
    if (!diagnostic->helps.count)
        diagnostic_help(diagnostic, "give it one before this line", text_format("%s: 3", name));
    return diagnostic;
}
