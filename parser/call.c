// Reading a call by its name. All the names that fit so far are followed at once, down the tree of
// stems, and the one that gets furthest wins.
#include <string.h>

#include "parser/matcher.h"

enum { MAX_BARE_PARTS = 500 };

// One way through a name, as far as it has got. It is a whole call once it has a function.
typedef struct {
    Stem *stem;
    const Token *end;
    const Argument *arguments;
    bool ends_with_argument, follows_argument;
    bool is_enclosed; // square brackets end it, so its arguments reach over everything
    unsigned parts;   // its words and arguments, and those of the calls around it
    Doubt doubt;
    const Signature *function;
} Path;

static Path follow(const Matcher *matcher, Path path);

static Reach reach_of(Parameter parameter) {
    if (parameter.type == TYPE_SEQUENCE || parameter.type == TYPE_POOL) return REACH_TERM;
    return parameter.type == TYPE_CONDITION ? REACH_ALL : REACH_ARITHMETIC;
}

static Reach last_reach(const Signature *function) {
    return reach_of(function->parameters.items[function->parameters.count - 1]);
}

static bool awaits(const Matcher *matcher, Symbol word, bool only_unfinished) {
    for (const Waiting *call = matcher->waiting; call; call = call->outer)
        if (call->stem && stem_after_word(call->stem, word) &&
            !(only_unfinished && stem_function(call->stem)))
            return true;
    return false;
}

bool is_awaited(const Matcher *matcher, Symbol word) {
    return awaits(matcher, word, false);
}

static bool starts_statement(const Matcher *matcher, const Token *token) {
    return matcher->bounds.is_statement &&
           (starts_assignment(token) || is_firm(keyword_at(matcher->reading, token)));
}

static noreturn void fail_too_long(const Token *token) {
    Diagnostic *diagnostic = diagnostic_new(
        SEVERITY_LIMIT, token->span,
        "calls without brackets run past the limit of %d words and arguments, one within another",
        MAX_BARE_PARTS);
    diagnostic_help(diagnostic, "put the calls in square brackets", NULL);
    fail_with(diagnostic);
}

static Path advance(Path path, Stem *stem, const Token *end) {
    if (++path.parts > MAX_BARE_PARTS) fail_too_long(path.end);
    path.stem = stem;
    path.end = end;
    path.ends_with_argument = false;
    path.function = NULL;
    return path;
}

static Path start_path(const Matcher *matcher, const Token *first) {
    return (Path){.stem = names_root(matcher->reading->names),
                  .end = first,
                  .parts = matcher->waiting ? matcher->waiting->parts : 0};
}

static Path advance_over(Path path, Stem *stem, Phrase argument) {
    path = advance(path, stem, argument.end);
    path.arguments = argument_after(path.arguments, argument);
    path.ends_with_argument = true;
    return path;
}

static bool is_further(const Path *path, const Path *other) {
    return path->function && (!other->function || path->end > other->end);
}

static Phrase match_argument(const Matcher *matcher, const Path *path, Stem *stem, Reach reach) {
    Waiting waiting = {stem, path->follows_argument, path->parts + 1, matcher->waiting};
    Matcher inner = *matcher;
    inner.waiting = &waiting;
    return match_phrase(&inner, path->end, reach);
}

// A word that would lengthen a whole name is left to an outer call that cannot do without it.
static Path follow_word(const Matcher *matcher, Path path, Word word) {
    Stem *stem = word.text ? stem_after_word(path.stem, word.text) : NULL;
    if (!stem || (path.function && awaits(matcher, word.text, true))) return (Path){0};
    if (matcher->bounds.is_statement && starts_assignment(path.end)) return (Path){0};
    return follow(matcher, advance(path, stem, word.end));
}

static Path follow_argument(const Matcher *matcher, Path path) {
    Stem *stem = stem_after_argument(path.stem);
    if (!stem || starts_statement(matcher, path.end)) return (Path){0};
    if (path.function && path.end->kind == TOKEN_WORD && is_awaited(matcher, path.end->text))
        return (Path){0};
    const Signature *function = stem_function(stem);
    Reach reach = function && !path.is_enclosed ? last_reach(function) : REACH_ALL;
    Matcher inner = *matcher;
    inner.allowed = ALLOW_ALL;
    Phrase argument = match_argument(&inner, &path, stem, reach);
    if (is_empty(&argument)) return (Path){0};
    Path best = follow(matcher, advance_over(path, stem, argument));
    if (reach == REACH_ALL || !is_operator(argument.end)) return best;

    // The argument is not the last, and so has no limit, if the name goes on after the operators.
    inner.allowed = ALLOW_SPELLINGS;
    Phrase wider = match_argument(&inner, &path, stem, REACH_ALL);
    if (wider.end <= argument.end || !is_letters(wider.end)) return best;
    Path longer = follow(matcher, advance_over(path, stem, wider));
    return longer.function && longer.end > wider.end ? longer : best;
}

// Chooses between two readings of capitals that end at the same place.
static Path choose_capitals(const Matcher *matcher, const Token *capitals, Path as_word,
                            Path as_variable) {
    if (!is_variable_set(matcher->reading->names, capitals->text)) return as_word;
    if (!as_variable.is_enclosed && as_word.end > capitals + 1)
        as_variable.doubt = (Doubt){DOUBT_CAPITALS, capitals};
    return as_variable;
}

// After a whole name, `+` and `-` are operators: `4d6 drop lowest + 2`. Only `name -2` is in doubt.
static Path choose_sign(Path whole, Path longer) {
    const Token *sign = whole.end;
    if (longer.arguments->phrase.first != sign || !longer.ends_with_argument) return longer;
    if (sign->is_spaced && !sign[1].is_spaced && !whole.follows_argument)
        whole.doubt = (Doubt){DOUBT_SIGN, sign};
    return whole;
}

static Path follow(const Matcher *matcher, Path path) {
    const Token *token = path.end;
    spend_step(matcher->reading, token);
    if (!path.is_enclosed || token == matcher->bounds.limit)
        path.function = stem_function(path.stem);
    if (is_out_of_bounds(matcher, token)) return path;

    Path by_word = follow_word(matcher, path, word_at(token));
    Path by_argument = follow_argument(matcher, path);
    if (is_further(&by_word, &by_argument)) return by_word;
    if (!by_argument.function) return path;
    if (!is_further(&by_argument, &by_word))
        return token->kind == TOKEN_WORD ? by_word
                                         : choose_capitals(matcher, token, by_word, by_argument);
    bool is_signed = token->kind == TOKEN_PLUS || token->kind == TOKEN_MINUS;
    return path.function && is_signed ? choose_sign(path, by_argument) : by_argument;
}

static Doubt doubt_at(const Token *token) {
    return (Doubt){token ? DOUBT_REACH : DOUBT_NONE, token};
}

static Doubt doubt_of(const Path *path) {
    if (path->doubt.kind || !path->ends_with_argument || path->is_enclosed) return path->doubt;
    const Phrase *last = &path->arguments->phrase;
    Symbol name = path->function->name;
    // `highest of d20 and d20 + 5` is as often a bonus to the result as to the second die.
    bool is_extreme = !strcmp(name, "highest of _ and _") || !strcmp(name, "lowest of _ and _");
    return doubt_at(is_extreme && last->first_arithmetic ? last->first_arithmetic
                                                         : last->before_call);
}

static void end_with_call(Phrase *phrase, const Token *first, const Path *path) {
    phrase_end_with(phrase, (Rewrite){.kind = REWRITE_CALL,
                                      .first = first,
                                      .end = path->end,
                                      .name = path->function->name,
                                      .arguments = path->arguments,
                                      .doubt = doubt_of(path)});
}

static bool take_repeat(const Matcher *matcher, Phrase *phrase, const Token *times) {
    const Token *end = is_out_of_bounds(matcher, times) ? NULL : end_of_primary(times);
    if (!end || is_out_of_bounds(matcher, end)) return false;
    Path path = advance(start_path(matcher, phrase->end), NULL, end);
    Phrase repeated = match_argument(matcher, &path, NULL, REACH_ARITHMETIC);
    if (is_empty(&repeated)) return false;
    const Argument *count = argument_after(NULL, (Phrase){.first = times, .end = end});
    phrase_end_with(phrase, (Rewrite){.kind = REWRITE_REPEAT,
                                      .first = phrase->end,
                                      .end = repeated.end,
                                      .arguments = argument_after(count, repeated),
                                      .doubt = doubt_at(repeated.before_call)});
    return true;
}

// Capitals start a name only where they could not be a variable: `ROUND + 1` is never a call.
static bool may_start_name(const Matcher *matcher, const Token *token) {
    if (token->kind != TOKEN_VARIABLE) return token->kind == TOKEN_WORD;
    const Token *next = token + 1;
    if (next->kind == TOKEN_WORD && !next->is_spaced) return !starts_statement(matcher, next);
    if (is_out_of_bounds(matcher, next) || !is_unset_variable(matcher->reading, token))
        return false;
    if (next->kind == TOKEN_D) return next->is_spaced;
    return (next->kind == TOKEN_WORD || end_of_primary(next)) && !starts_statement(matcher, next);
}

static Path follow_leading_word(const Matcher *matcher, const Token *first, bool is_enclosed) {
    if (!may_start_name(matcher, first)) return (Path){0};
    Path path = start_path(matcher, first);
    path.is_enclosed = is_enclosed;
    path = follow_word(matcher, path, word_at(first));
    return first->kind == TOKEN_VARIABLE && path.end == first + 1 ? (Path){0} : path;
}

bool take_leading_call(const Matcher *matcher, Phrase *phrase) {
    const Token *first = phrase->end;
    Path path = follow_leading_word(matcher, first, false);
    if (path.function) {
        end_with_call(phrase, first, &path);
        return true;
    }
    return may_start_name(matcher, first) &&
           keyword_at(matcher->reading, first) == KEYWORD_REPEAT &&
           take_repeat(matcher, phrase, word_at(first).end);
}

// Follows the names that start with an argument and go on at the end of `left`. How much of `left`
// is that argument depends on the name, so `*first` is left for the caller to fill in.
static Path follow_after(const Matcher *matcher, const Phrase *left, Argument **first,
                         bool is_enclosed) {
    const Token *token = left->end;
    Word word = word_at(token);
    if (!word.text || starts_statement(matcher, token) || is_awaited(matcher, word.text) ||
        is_capital_d(matcher->reading, token, matcher->bounds.limit))
        return (Path){0};
    Path path = start_path(matcher, token);
    path.stem = stem_after_argument(path.stem);
    if (!path.stem) return (Path){0};
    *first = NEW(Argument);
    (*first)->phrase = *left;
    path.arguments = *first;
    path.follows_argument = true;
    path.is_enclosed = is_enclosed;
    return follow_word(matcher, path, word);
}

bool take_following_call(const Matcher *matcher, Phrase *phrase, const Starts *starts) {
    Argument *first = NULL;
    Path path = follow_after(matcher, phrase, &first, false);
    if (!path.function) return false;
    Parameter parameter = path.function->parameters.items[0];
    // In `4d6 reroll 1 drop lowest`, the pool is not the 1 but all that went before.
    bool is_chained = matcher->waiting && matcher->waiting->follows_argument;
    if (is_chained && parameter.type == TYPE_POOL && !starts->has_d) return false;
    first->phrase.first = starts->reach[reach_of(parameter)];
    end_with_call(phrase, first->phrase.first, &path);
    return true;
}

const Rewrite *find_enclosed_call(Reading *reading, const Token *opener) {
    Matcher matcher = {reading, {.limit = closer_of(opener)}, ALLOW_LEADING_WORDS, NULL};
    Phrase whole = {.first = opener + 1, .end = opener + 1};
    Path path = follow_leading_word(&matcher, whole.first, true);
    if (!path.function) {
        Argument *first = NULL;
        Phrase left = match_phrase(&matcher, whole.first, REACH_ALL);
        if (!is_empty(&left)) path = follow_after(&matcher, &left, &first, true);
    }
    if (path.function)
        end_with_call(&whole, whole.first, &path);
    else
        whole = find_phrase(reading, whole.first, matcher.bounds);
    return whole.end == matcher.bounds.limit ? sole_call(&whole) : NULL;
}
