// The spellings that players bring from other dice rollers.
#include <string.h>

#include "parser/phrase.h"

typedef struct {
    const char *letters, *name;
    bool count_is_first, needs_count;
} Suffix;

static const Suffix suffixes[] = {
    {"kh", "highest _ of _", true, false},    {"k", "highest _ of _", true, false},
    {"kl", "lowest _ of _", true, false},     {"dl", "_ drop lowest _", false, false},
    {"dh", "_ drop highest _", false, false}, {"ro", "_ reroll _ once", false, true},
    {"rr", "_ reroll _ always", false, true},
};

bool is_capital_d(Reading *reading, const Token *token, const Token *limit) {
    const Token *sides = token + 1;
    if (token->kind != TOKEN_VARIABLE || !spells(token, "D") || sides == limit) return false;
    if (sides->kind == TOKEN_NUMBER && !sides->is_spaced) return true;
    bool has_count = token[-1].kind == TOKEN_NUMBER && !token->is_spaced;
    bool has_sides = is_opener(sides) || sides->kind == TOKEN_PERCENT;
    return has_sides && !sides->is_spaced && (has_count || is_unset_variable(reading, token));
}

static bool take_one(Phrase *phrase, RewriteKind kind) {
    phrase_end_with(phrase, (Rewrite){.kind = kind, .first = phrase->end, .end = phrase->end + 1});
    return true;
}

bool take_fudge_die(Reading *reading, Phrase *phrase) {
    const Token *token = phrase->end;
    if (token->is_spaced || token[-1].kind != TOKEN_NUMBER || token == phrase->first) return false;
    bool is_fudge =
        spells(token, "df") || (spells(token, "DF") && is_unset_variable(reading, token));
    return is_fudge && take_one(phrase, REWRITE_FUDGE_DIE);
}

bool take_special_sides(Reading *reading, Phrase *phrase) {
    const Token *token = phrase->end;
    if (token->kind == TOKEN_PERCENT) return take_one(phrase, REWRITE_PERCENTILE);
    bool is_fudge = spells(token, "F") && !token->is_spaced && is_unset_variable(reading, token);
    return is_fudge && take_one(phrase, REWRITE_FUDGE);
}

static Phrase phrase_from(const Phrase *whole, const Token *first) {
    return (Phrase){.first = first, .end = whole->end, .last = whole->last};
}

static bool take_explosion(Phrase *phrase, const Token *dice) {
    const Token *next = phrase->end + 1;
    Rewrite rewrite = {.kind = REWRITE_SPELLING,
                       .first = dice,
                       .end = next,
                       .name = symbol_of("_ exploding"),
                       .arguments = argument_after(NULL, phrase_from(phrase, dice))};
    bool compares = next->kind >= TOKEN_LESS && next->kind <= TOKEN_AT_LEAST;
    if (compares && !next->is_spaced && next[1].kind == TOKEN_NUMBER)
        rewrite.doubt = (Doubt){DOUBT_THRESHOLD, next};
    phrase_end_with(phrase, rewrite);
    return true;
}

static const Suffix *suffix_at(Reading *reading, const Token *token) {
    if (token->kind != TOKEN_WORD && (token->is_spaced || !is_unset_variable(reading, token)))
        return NULL;
    Word word = word_at(token);
    if (!word.text || word.end != token + 1) return NULL;
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (strcmp(word.text, suffixes[i].letters) == 0) return &suffixes[i];
    return NULL;
}

bool take_suffix(Reading *reading, Phrase *phrase, const Token *dice, bool has_d) {
    const Token *token = phrase->end, *after = token + 1;
    if (token->kind == TOKEN_NOT)
        return has_d && !token->is_spaced && token[-1].kind != TOKEN_NOT &&
               take_explosion(phrase, dice);
    const Suffix *suffix = suffix_at(reading, token);
    if (!suffix) return false;
    // `2k6` is how Polish writes 2d6.
    bool is_pool = !token->is_spaced && token[-1].kind != TOKEN_NUMBER && suffix->letters[1];
    if (!has_d && !is_pool) return false;

    const Token *end = after->is_spaced ? NULL : end_of_primary(after);
    if (!end && suffix->needs_count) return false;
    Phrase count = {.first = after, .end = end ? end : after}, pool = phrase_from(phrase, dice);
    const Argument *first = argument_after(NULL, suffix->count_is_first ? count : pool);
    phrase_end_with(phrase, (Rewrite){.kind = REWRITE_SPELLING,
                                      .first = dice,
                                      .end = count.end,
                                      .name = symbol_of(suffix->name),
                                      .arguments = argument_after(
                                          first, suffix->count_is_first ? pool : count)});
    return true;
}
