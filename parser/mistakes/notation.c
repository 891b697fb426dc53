// The notation of other dice rollers, where it differs between them or has another spelling here.
#include <stdio.h>
#include <string.h>

#include "parser/mistakes/correction.h"
#include "parser/mistakes/mistakes.h"

// `2d6r1` rerolls once in some rollers, and until it stops in others.
static Diagnostic *explain_reroll(const Token *token) {
    const Token *faces = token + 1;
    bool is_bound = faces->kind == TOKEN_LESS || faces->kind == TOKEN_AT_MOST;
    const Token *number = is_bound ? faces + 1 : faces;
    bool has_number = is_small_number(number) && !number->starts_line;
    Span span = span_between(token, has_number ? number + 1 : faces);
    long face = has_number ? value_of(number) : 1;
    const char *rerolled = text_format(is_bound ? "{1..%ld}" : "%ld", face);
    Diagnostic *diagnostic = mistake(span, "`%s` has more than one meaning", excerpt(span));
    if (token->text[1]) {
        diagnostic->message = text_format("`%s` needs the faces to reroll", token->text);
        suggest(diagnostic, "give one face, or a sequence", span,
                text_format("%s%s", token->text, rerolled));
    } else {
        suggest(diagnostic, "to reroll once, and keep the new roll", span,
                text_format("ro%s", rerolled));
        suggest(diagnostic, "to reroll until another face comes up", span,
                text_format("rr%s", rerolled));
    }
    if (faces->kind == TOKEN_LESS && has_number)
        diagnostic->label = text_format("some rollers reroll the %ld too, and some do not", face);
    return diagnostic;
}

static Diagnostic *explain_explosion(const Token *mark) {
    Span span = span_between(mark, mark + 2);
    Diagnostic *diagnostic = mistake(span, "`%s` is not a way to explode dice", excerpt(span));
    suggest(diagnostic, "`!` alone rolls again on the highest face, and adds the rolls", span, "!");
    return diagnostic;
}

static Diagnostic *explain_foreign_d(const Token *letter) {
    Diagnostic *diagnostic = mistake(letter->span, "dice are written with `d`");
    suggest(diagnostic, "write it so", letter->span, "d");
    return diagnostic;
}

Diagnostic *explain_suffix(const Token *token) {
    static const struct {
        const char *letters, *meaning, *spelling;
    } suffixes[] = {
        {"h b hi keep", "to keep the highest dice", "kh"},
        {"l w lo", "to keep the lowest dice", "kl"},
        {"l dr drop", "to drop the lowest dice", "dl"},
        {"h", "to drop the highest dice", "dh"},
    };
    const Token *before = token - 1, *after = token + 1;
    if (before->kind == TOKEN_NOT && !token->is_spaced && !is_operator(token))
        return explain_explosion(before);
    if (!is_letters(token) || is_d(token) || before->kind != TOKEN_NUMBER || token->starts_line)
        return NULL;
    const char *letters = lower_case(token->text);
    bool has_count = after->kind == TOKEN_NUMBER && !after->is_spaced;
    if (!is_d(before - 1)) {
        bool is_die = has_count && !token->is_spaced && is_among(letters, "w k t s f e c");
        return is_die ? explain_foreign_d(token) : NULL;
    }
    if (is_among(letters, "r ro rr")) return explain_reroll(token);
    if ((token->is_spaced && !has_count) || (has_count && is_among(letters, "x"))) return NULL;

    Span span = span_between(token, has_count ? after + 1 : after);
    Diagnostic *diagnostic = mistake(span, "`%s` has no meaning after dice", excerpt(span));
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (is_among(letters, suffixes[i].letters))
            suggest(diagnostic, suffixes[i].meaning, token->span, suffixes[i].spelling);
    if (is_among(letters, "e x ex")) suggest(diagnostic, "to explode the dice", span, "!");
    if (is_among(letters, "t s cs"))
        diagnostic_help(diagnostic, "to count successes, name their faces",
                        "count {8..10} in 5d10");
    if (diagnostic->helps.count) return diagnostic;
    if (strlen(letters) > 2) return NULL;
    diagnostic->label = "dice may be followed by kh, kl, dh, dl, ro, rr or !";
    suggest(diagnostic, "choose one of those, or remove it", span, "");
    return diagnostic;
}

Diagnostic *explain_legacy(const Token *token) {
    if (!spells(token, "legacy") || token[1].kind != TOKEN_TEXT) return NULL;
    Span span = span_between(token, token + 2);
    Diagnostic *diagnostic = mistake(span, "`legacy` is the notation of the first AnyDice");
    const char *old = span_text(text_content(token[1].span));
    char dice[24], kept[12], end = 0, rest = 0;
    if (sscanf(old, "%23[0-9d]%c%11[0-9]%c", dice, &end, kept, &rest) == 3 && strchr("hl", end))
        suggest(diagnostic, "today it is written so", span,
                text_format("[%s %s of %s]", end == 'h' ? "highest" : "lowest", kept, dice));
    else if (!old[strspn(old, "0123456789d+-*/() ")])
        suggest(diagnostic, "today it is written so", span, old);
    else
        diagnostic_help(diagnostic,
                        "write the dice without quotes; `4d6h3` is now `highest 3 of 4d6`, `4d6l3` "
                        "is `lowest 3 of 4d6` and `d6e` is `explode d6`",
                        NULL);
    return diagnostic;
}

static void check_dropped_dice(Reading *reading, const Token *d) {
    enum { MOST_NOTICES = 20 };
    const Token *sides = d - 1, *dropped = d + 1;
    if (sides->kind != TOKEN_NUMBER || !is_d(sides - 1)) return;
    const Token *count = sides - 2;
    if (!is_small_number(count) || !is_small_number(dropped) || d->is_spaced) return;
    if (value_of(dropped) < 1 || value_of(dropped) >= value_of(count)) return;
    Span span = span_between(count, dropped + 1);
    Diagnostic *notice = diagnostic_new(SEVERITY_NOTICE, span, "`%s` drops no dice", excerpt(span));
    notice->label = text_format("this rolls %s, then that many d%s",
                                excerpt(span_between(count, d)), dropped->text);
    suggest(notice, "to drop the lowest, write `dl`", d->span, "dl");
    bool is_anydice = d->kind == TOKEN_D && sides[-1].kind == TOKEN_D;
    if (!is_anydice) {
        notice->severity = SEVERITY_ERROR;
        suggest_around(notice, "to roll that many dice, write parentheses", span_between(count, d),
                       "(", ")");
        fail_with(notice);
    }
    if (reading->notices.count < MOST_NOTICES) PUSH(reading->notices, notice);
}

void check_second_d(Reading *reading, const Token *d) {
    check_dropped_dice(reading, d);
    if (d[-1].kind != TOKEN_D || d->is_spaced || d[1].kind != TOKEN_PLUS) return;
    Diagnostic *diagnostic = mistake(span_between(d - 1, d + 1), "these dice have no sides");
    suggest(diagnostic, "give the number of sides", d->span, "6");
    fail_with(diagnostic);
}
