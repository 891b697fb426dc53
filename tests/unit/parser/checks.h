// Assertions on tables of texts.
#ifndef TESTS_PARSER_CHECKS_H
#define TESTS_PARSER_CHECKS_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

// Ours is a function of the same name as this macro of cmocka's.
#undef fail

#include "tests/unit/parser/support.h"

typedef struct {
    const char *text, *expected;
} Case;

// The tree of a text, or its mistake.
static inline const char *reading_of(const char *text) {
    Outcome outcome = read_text(text);
    return outcome.failure ? show_diagnostic(outcome.failure) : show_program(outcome.program);
}

static inline const char *mistake_of(const char *text) {
    const Diagnostic *mistake = first_mistake(text);
    return mistake ? show_diagnostic(mistake) : "no mistake";
}

static inline void check_cases(const Case *cases, size_t count, const char *(*show)(const char *)) {
    size_t wrong = 0;
    for (const Case *each = cases; each < cases + count; each++) {
        const char *shown = show(each->text);
        if (strcmp(shown, each->expected) == 0) continue;
        print_error("%s\n-- gave\n%s\n-- and not\n%s\n\n", each->text, shown, each->expected);
        wrong++;
    }
    assert_int_equal(wrong, 0);
}

// Defines a test in which `show` must turn each text into what follows it.
#define TABLE(name, show, ...)                                                                     \
    static void name(void **state) {                                                               \
        (void)state;                                                                               \
        static const Case cases[] = {__VA_ARGS__};                                                 \
        check_cases(cases, COUNT_OF(cases), show);                                                 \
    }

#endif
