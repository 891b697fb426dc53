#include "cli/console.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { DEFAULT_COLUMNS = 80, MOST_COLUMNS = 10000 };

#define ERASE_LINE "\r\033[K"

static volatile sig_atomic_t is_progress_shown;

const char *environment_text(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

// The locale's name tells, even where that locale is not installed, and loading it would take
// longer than most one-liners.
static bool locale_is_utf8(void) {
    const char *locale = environment_text("LC_ALL");
    if (!locale) locale = environment_text("LC_CTYPE");
    if (!locale) locale = environment_text("LANG");
    if (!locale) return false;
    const char *dot = strchr(locale, '.');
    const char *encoding = dot ? dot + 1 : locale;
    return strncasecmp(encoding, "utf-8", 5) == 0 || strncasecmp(encoding, "utf8", 4) == 0;
}

bool console_has_cursor(FILE *stream) {
    const char *kind = environment_text("TERM");
    return kind && strcmp(kind, "dumb") != 0 && isatty(fileno(stream));
}

Terminal console_terminal(FILE *stream) {
    struct winsize window = {0};
    bool is_terminal = ioctl(fileno(stream), TIOCGWINSZ, &window) == 0;
    long columns = environment_text("COLUMNS") ? strtol(environment_text("COLUMNS"), NULL, 10) : 0;
    if (columns <= 0 || columns > MOST_COLUMNS) columns = window.ws_col;
    return (Terminal){
        .columns = columns ? (size_t)columns : DEFAULT_COLUMNS,
        .has_color = is_terminal && !environment_text("NO_COLOR") && console_has_cursor(stream),
        .has_unicode = locale_is_utf8(),
    };
}

// A failure to complain has nowhere to be told.
static void write_error(const char *text) {
    if (write(STDERR_FILENO, text, strlen(text)) < 0) return;
}

void console_progress(const char *text) {
    if (text || is_progress_shown) write_error(ERASE_LINE);
    is_progress_shown = text != NULL;
    if (text) write_error(text);
}

void console_exit(Status status, const char *last_words) {
    console_progress(NULL);
    write_error(last_words);
    _exit((int)status);
}

static noreturn void fail_to_write(void) {
    // A reader that has seen enough is no error. This is reached only if SIGPIPE is ignored.
    if (errno == EPIPE) console_exit(STATUS_SUCCESS, "");
    clearerr(stdout);
    fail("cannot write to standard output: %s", strerror(errno));
}

static void write_piece(const char *bytes, size_t length, void *stream) {
    console_progress(NULL);
    if (fwrite(bytes, 1, length, stream) < length && stream == stdout) fail_to_write();
}

static void flush(void) {
    if (fflush(stdout) != 0) fail_to_write();
}

void console_write(FILE *stream, const char *text) {
    write_piece(text, strlen(text), stream);
    if (stream == stdout) flush();
}

void console_report(const Results *results, ReportOptions options) {
    if (options.format == FORMAT_TEXT) options.terminal = console_terminal(stdout);
    report_write(results, &options, (Writer){write_piece, stdout});
    flush();
}

void console_show(FILE *stream, const char *text) {
    console_write(stream, text_format("%s\n", terminal_safe(text, console_terminal(stream))));
}

void console_diagnose(const Diagnostic *diagnostic) {
    fflush(stdout);
    console_write(stderr, diagnostic_text(diagnostic, console_terminal(stderr)));
}

void console_notices(const Results *results) {
    FOR_EACH (notice, results->notices) console_diagnose(*notice);
}
