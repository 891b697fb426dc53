#include "cli/series.h"

#include <ctype.h>
#include <string.h>

#include "cli/words.h"
#include "support/index.h"

// The length of the text before the first `mark` that is outside all brackets and quotes.
static size_t length_before(const char *text, const char *mark) {
    int depth = 0;
    bool is_quoted = false;
    const char *at = text;
    for (; *at && (depth > 0 || is_quoted || !text_starts_with(at, mark)); at++) {
        if (*at == '"') is_quoted = !is_quoted;
        if (!is_quoted) depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
    }
    return (size_t)(at - text);
}

// A range or a sequence gives its elements. A die stays whole, as it would not inside braces.
static void add_points(Variables *points, Session *session, const char *item) {
    const char *text = item[length_before(item, "..")] ? text_format("{%s}", item) : item;
    Value value = session_evaluate(session, source_of("--over", text, strlen(text)));
    if (value_kind(value) != KIND_SEQUENCE) {
        const char *name = value_kind(value) == KIND_TEXT ? value_text(value) : item;
        PUSH(*points, (Variable){.name = name, .value = value});
        return;
    }
    const Sequence *sequence = as_sequence(value);
    if (!sequence->count)
        fail("--over finds no values in `%s`: a range goes from low to high", item);
    FOR_EACH (element, *sequence)
        PUSH(*points, (Variable){.name = value_text(*element), .value = *element});
}

Variables series_points(Session *session, const char *list) {
    Variables points = {0};
    while (*list) {
        size_t length = length_before(list, ",");
        const char *item = text_trimmed(list, length);
        if (*item) add_points(&points, session, item);
        list += length + (list[length] != '\0');
    }
    if (!points.count) fail("--over needs at least one value");
    return points;
}

static Value place_of(const Variable *point) {
    return value_kind(point->value) == KIND_NUMBER ? point->value : text_value(point->name);
}

static bool is_in_word(char character) {
    return isalnum((unsigned char)character) || (unsigned char)character >= 0x80;
}

static bool is_in_number(char character) {
    return isdigit((unsigned char)character) || character == '-';
}

static bool splits_word(const char *text, size_t at) {
    return at > 0 && ((is_in_number(text[at - 1]) && is_in_number(text[at])) ||
                      (is_in_word(text[at - 1]) && !is_in_number(text[at - 1]) &&
                       is_in_word(text[at]) && !is_in_number(text[at])));
}

static bool all_share_start(const Words *names, size_t length) {
    FOR_EACH (name, *names)
        if (strncmp(*name, names->items[0], length) != 0 || splits_word(*name, length))
            return false;
    return true;
}

static bool all_share_end(const Words *names, size_t start, const char *end) {
    FOR_EACH (name, *names)
        if (!text_ends_with(*name + start, end) || splits_word(*name, strlen(*name) - strlen(end)))
            return false;
    return true;
}

// One name for what a script called "vs AC 10", "vs AC 11"...: "vs AC [AC]".
static const char *common_name(const Words *names, Symbol variable, const Variables *points) {
    const char *first = names->items[0];
    size_t start = strlen(first);
    while (!all_share_start(names, start)) start--;
    const char *end = first + start;
    while (*end && !all_share_end(names, start, end)) end++;
    bool are_same = true;
    bool show_value = true;
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        are_same &= strcmp(name, first) == 0;
        const char *middle = text_copy(name + start, strlen(name) - start - strlen(end));
        show_value &= strcmp(middle, points->items[i].name) == 0;
    }
    if (are_same) return first;
    return text_format("%.*s[%s]%s", (int)start, first, show_value ? variable : "...", end);
}

// Numbers a name that has been used before, so that two outputs never make one series.
static const char *distinct_name(const char *name, Words *used, Index *index) {
    const char *candidate = name;
    for (size_t number = used->count + 1;; number++) {
        Probe probe = index_probe(index, hash_bytes(candidate, strlen(candidate)));
        bool is_used = false;
        while (!is_used && index_next(index, &probe))
            is_used = strcmp(used->items[probe.entry], candidate) == 0;
        if (!is_used) {
            index_add(index, &probe);
            PUSH(*used, candidate);
            return candidate;
        }
        candidate = text_format("%s (%zu)", name, number);
    }
}

// Where every run has as many outputs, those in the same place are one series. Otherwise only
// their own names can tell.
static void unify_names(Symbol variable, const Variables *points, const Results *runs) {
    for (size_t run = 1; run < points->count; run++)
        if (runs[run].outputs.count != runs[0].outputs.count) return;
    Words used = {0};
    Index index = {0};
    for (size_t place = 0; place < runs[0].outputs.count; place++) {
        if (value_kind(runs[0].outputs.items[place].at) != KIND_NONE) continue;
        Words names = {0};
        for (size_t run = 0; run < points->count; run++)
            PUSH(names, runs[run].outputs.items[place].name);
        const char *name = distinct_name(common_name(&names, variable, points), &used, &index);
        for (size_t run = 0; run < points->count; run++) runs[run].outputs.items[place].name = name;
    }
}

// An output that the script has put in a series keeps its place, and is told apart by its name.
static void place(const char **name, Value *at, Symbol variable, const Variable *point) {
    if (value_kind(*at) == KIND_NONE)
        *at = place_of(point);
    else
        *name = text_format("%s, %s=%s", *name, variable, point->name);
}

static void add_notice(Diagnostics *notices, const Diagnostic *notice) {
    FOR_EACH (known, *notices)
        if (strcmp((*known)->message, notice->message) == 0 &&
            (*known)->span.start == notice->span.start)
            return;
    PUSH(*notices, notice);
}

Results series_join(Symbol variable, const Variables *points, const Results *runs) {
    unify_names(variable, points, runs);
    Results joined = {.title = runs->title, .x_label = runs->x_label, .y_label = runs->y_label};
    bool has_own_places = false;
    for (size_t run = 0; run < points->count; run++) {
        FOR_EACH (output, runs[run].outputs) {
            has_own_places |= value_kind(output->at) != KIND_NONE;
            place(&output->name, &output->at, variable, &points->items[run]);
            PUSH(joined.outputs, *output);
        }
        FOR_EACH (throw, runs[run].throws) {
            place(&throw->name, &throw->at, variable, &points->items[run]);
            PUSH(joined.throws, *throw);
        }
        FOR_EACH (notice, runs[run].notices) add_notice(&joined.notices, *notice);
    }
    if (!joined.x_label && !has_own_places) joined.x_label = variable;
    return joined;
}
