// Calls that ask of a pool what it cannot give, such as the highest 3 of one die. They would run,
// and answer another question than the one that was meant. Whatever AnyDice could read is let
// through, so square brackets around the call say that it is meant as it stands.
#include <string.h>

#include "parser/mistakes/correction.h"
#include "parser/mistakes/mistakes.h"

typedef enum { KEEPS, DROPS, SEEKS } Action;

// A call taken apart. `other` is the number of dice to keep or drop, or the faces to seek.
typedef struct {
    const Rewrite *call;
    Action action;
    const Phrase *pool, *other;
} Question;

// Its `call` is NULL for any other function.
static Question question_of(const Rewrite *call) {
    static const struct {
        const char *name;
        Action action;
    } forms[] = {
        {"highest _ of _", KEEPS},  {"lowest _ of _", KEEPS},    {"middle _ of _", KEEPS},
        {"_ keep highest", KEEPS},  {"_ keep highest _", KEEPS}, {"_ keep lowest", KEEPS},
        {"_ keep lowest _", KEEPS}, {"_ drop highest", DROPS},   {"_ drop highest _", DROPS},
        {"_ drop lowest", DROPS},   {"_ drop lowest _", DROPS},  {"count _ in _", SEEKS},
        {"_ contains _", SEEKS},
    };
    for (size_t i = 0; call && call->kind != REWRITE_REPEAT && i < COUNT_OF(forms); i++) {
        if (strcmp(call->name, forms[i].name) != 0) continue;
        const Argument *last = call->arguments, *first = last->previous;
        if (!first) return (Question){call, forms[i].action, &last->phrase, NULL};
        bool pool_is_first = call->name[0] == '_';
        const Phrase *other = pool_is_first ? &last->phrase : &first->phrase;
        return (Question){call, forms[i].action, pool_is_first ? &first->phrase : &last->phrase,
                          is_empty(other) ? NULL : other};
    }
    return (Question){0};
}

static bool is_beyond_anydice(const Rewrite *call) {
    if (!is_bracketed(call)) return true;
    for (const Token *token = call->first; token < call->end; token = step_over(token))
        if (token->kind == TOKEN_NUMBER && strchr(token->text, '.')) return true;
    return false;
}

static Span span_of(const Phrase *phrase) {
    return span_between(phrase->first, phrase->end);
}

static bool is_group(const Phrase *phrase, TokenKind opener) {
    return phrase->first->kind == opener && step_over(phrase->first) == phrase->end;
}

// How many dice the tokens roll if they are plain `NdM`, or else 0.
static long plain_dice(const Token *first, const Token *end) {
    const Token *d = first + is_small_number(first);
    if (d + 2 != end || !is_d(d) || !is_small_number(d + 1)) return 0;
    return d == first ? 1 : value_of(first);
}

static noreturn void refuse(const Question *question, Diagnostic *diagnostic) {
    const Rewrite *call = question->call;
    if (call->kind == REWRITE_CALL && !is_bracketed(call))
        suggest_around(diagnostic, "if it is meant as it stands, put the call in square brackets",
                       span_between(call->first, call->end), "[", "]");
    fail_with(diagnostic);
}

static Diagnostic *explain_total(Span total) {
    return mistake(total, "this is one total, and no longer a pool of dice");
}

// Other rollers let `5d8dl1dh1` drop two dice. Here the first step already gives one total.
static void check_kept_total(const Phrase *pool) {
    Question kept = question_of(sole_call(pool));
    if (!kept.call || kept.action == SEEKS) return;
    Diagnostic *diagnostic = explain_total(span_of(pool));
    diagnostic_help(diagnostic, "keep or drop last; to do both, pick by position from the highest",
                    "{2..4}@5d8");
    suggest_around(diagnostic, "to treat the total as one die, put it in brackets",
                   diagnostic->span, "(", ")");
    fail_with(diagnostic);
}

// The first `+` or `-` between values, or `end` if there is none before a word or the end.
static const Token *first_addition(const Token *first, const Token *end) {
    for (const Token *token = first; token < end && token->kind != TOKEN_WORD;
         token = step_over(token)) {
        bool is_signed = token->kind == TOKEN_PLUS || token->kind == TOKEN_MINUS;
        if (is_signed && token > first && ends_value(token - 1)) return token;
    }
    return end;
}

// `highest 2 of (d6 + d8)` and `highest 1 of (2d20 + 5)`.
static void check_sum(const Question *question) {
    const Phrase *pool = question->pool;
    bool is_grouped = is_group(pool, TOKEN_OPEN_ROUND);
    const Token *first = pool->first + is_grouped, *end = pool->end - is_grouped;
    const Token *sign = first_addition(first, end);
    if (sign >= end || !plain_dice(first, sign)) return;
    Diagnostic *diagnostic = explain_total(span_of(pool));
    const char *dice = span_text(span_between(first, sign));
    const char *rest = span_text(span_between(sign + 1, end));
    if (first_addition(sign + 1, end) < end)
        diagnostic_help(diagnostic, "make a pool of the dice, and add any bonus after the call",
                        "[highest 2 of (pool of 2d6 and 1d8)] + 5");
    else if (has_dice(sign, end))
        suggest(diagnostic, "to choose among different dice, make a pool", diagnostic->span,
                text_format("(pool of %s and %s)", dice, rest));
    else
        diagnostic_help(diagnostic, "add a bonus after the call", "[highest 1 of 2d20] + 5");
    refuse(question, diagnostic);
}

// `{3d6} contains 6` looks through the totals 3 to 18.
static void check_braced_dice(const Question *question) {
    const Phrase *pool = question->pool;
    if (!is_group(pool, TOKEN_OPEN_CURLY) || !plain_dice(pool->first + 1, pool->end - 1)) return;
    Diagnostic *diagnostic =
        mistake(span_of(pool), "braces list the totals that dice can give, and do not roll them");
    suggest(diagnostic, "to roll them, remove the braces", diagnostic->span,
            span_text(span_between(pool->first + 1, pool->end - 1)));
    refuse(question, diagnostic);
}

// `count {10..18} in 3d6` was meant for the total.
static void check_faces(const Question *question) {
    const Phrase *pool = question->pool, *faces = question->other;
    const Token *least = faces->first + is_group(faces, TOKEN_OPEN_CURLY), *sides = pool->end - 1;
    bool is_range = least[1].kind == TOKEN_RANGE && least + 4 == faces->end;
    if (!is_small_number(least) || (!is_range && least + 1 != faces->end)) return;
    long dice = plain_dice(pool->first, pool->end), face = value_of(least);
    if (!dice || face <= value_of(sides) || face > dice * value_of(sides)) return;
    Diagnostic *diagnostic = mistake(
        span_of(faces), "this looks at each die, and a d%s shows no such face", sides->text);
    diagnostic_help(diagnostic, "to ask about the total, compare it",
                    text_format("%s %s %ld", excerpt(span_of(pool)), is_range ? ">=" : "=", face));
    refuse(question, diagnostic);
}

// In `highest d20 of 2d20`, the first `d20` names the die that is wanted.
static void check_rolled_count(const Phrase *count) {
    if (!plain_dice(count->first, count->end)) return;
    Diagnostic *diagnostic = mistake(span_of(count), "this would roll how many dice to take");
    suggest(diagnostic, "write the number alone", diagnostic->span,
            text_format("%ld", plain_dice(count->first, count->end)));
    suggest_around(diagnostic, "to roll the number, put it in parentheses", diagnostic->span, "(",
                   ")");
    fail_with(diagnostic);
}

static void check_count(const Question *question) {
    const Phrase *pool = question->pool, *other = question->other;
    if (other && (other->end != other->first + 1 || !is_small_number(other->first))) return;
    long count = other ? value_of(other->first) : 1, rolled = plain_dice(pool->first, pool->end);
    bool is_kept = is_group(pool, TOKEN_OPEN_SQUARE) &&
                   is_among(word_at(pool->first + 1).text, "highest lowest middle");
    if (is_kept && count > 1) {
        Diagnostic *diagnostic = explain_total(span_of(pool));
        suggest(diagnostic, "to roll it several times, put a count before it",
                span_before(pool->first), text_format("%ldd", count + 1));
        refuse(question, diagnostic);
    }
    bool drops = question->action == DROPS;
    if (!rolled || count + drops <= rolled) return;
    Diagnostic *diagnostic =
        mistake(span_between(question->call->first, question->call->end), "%s",
                drops ? "this drops every die" : "this keeps more dice than it rolls");
    suggest(diagnostic, "the number before the `d` is all the dice that are rolled", span_of(pool),
            text_format("%ldd%s", count + 1, pool->end[-1].text));
    refuse(question, diagnostic);
}

static const Phrase *first_argument(const Rewrite *call) {
    const Argument *first = call->arguments;
    while (first->previous) first = first->previous;
    return &first->phrase;
}

void check_pool(Reading *reading, const Rewrite *call) {
    Question question = question_of(call);
    if (!question.call && call->kind == REWRITE_SPELLING) check_kept_total(first_argument(call));
    if (!question.call) return;
    if (call->kind == REWRITE_CALL && is_own_function(reading->names, call->name)) return;
    bool takes = question.action != SEEKS, is_checked = is_beyond_anydice(call);
    if (takes) check_kept_total(question.pool);
    if (takes && question.other && (is_checked || spells(question.other->first, "D")))
        check_rolled_count(question.other);
    if (!is_checked) return;
    check_sum(&question);
    check_braced_dice(&question);
    if (takes)
        check_count(&question);
    else
        check_faces(&question);
}
