// `use` is a script's only way to a file, and it opens nothing but ordinary files named *.dice.
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "parser/mistakes/correction.h"

enum { MAX_USE_DEPTH = 100 };

static bool is_dice_file(const char *path) {
    const char *ending = strrchr(path, '.');
    return ending && strcmp(ending, ".dice") == 0;
}

Symbol real_path_of(const char *path) {
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? symbol_of(resolved) : NULL;
}

static const char *path_beside(const Source *source, const char *name) {
    const char *slash = source->path && name[0] != '/' ? strrchr(source->path, '/') : NULL;
    if (!slash) return name;
    return text_format("%.*s/%s", (int)(slash - source->path), source->path, name);
}

static void refuse_cycle(const Reading *reading, Symbol real_path, Span name) {
    const char *chain = NULL;
    unsigned depth = 0;
    for (const Reading *user = reading; user; user = user->user, depth++) {
        const char *file = user->tokens.first->span.source->name;
        chain = chain ? text_format("%s, which uses %s", file, chain) : file;
        if (user->real_path != real_path) continue;
        Diagnostic *diagnostic = mistake(name, "%s uses itself", file);
        if (user != reading) {
            diagnostic->label = text_format("%s, which uses %s again", chain, file);
            diagnostic_help(diagnostic, "move what these files share into one of its own", NULL);
        }
        fail_with(diagnostic);
    }
    if (depth > MAX_USE_DEPTH)
        fail_with(diagnostic_new(SEVERITY_LIMIT, name,
                                 "files use each other deeper than the limit of %d",
                                 MAX_USE_DEPTH));
}

static noreturn void fail_unreadable(Span name, const char *path) {
    Diagnostic *diagnostic = mistake(name, "cannot read %s: %s", path, strerror(errno));
    if (span_text(text_content(name))[0] != '/')
        diagnostic_help(diagnostic,
                        name.source->path ? "the path starts from the folder of this script"
                                          : "the path starts from the working folder",
                        NULL);
    fail_with(diagnostic);
}

Block load_used(Reading *reading, const Token *name) {
    const char *written = span_text(text_content(name->span));
    if (!is_dice_file(written)) {
        Diagnostic *diagnostic = mistake(name->span, "`use` reads only files that end in .dice");
        if (!strchr(written, '.'))
            suggest(diagnostic, "add the ending", name->span, text_format("\"%s.dice\"", written));
        fail_with(diagnostic);
    }
    const char *path = path_beside(name->span.source, written);
    Symbol real_path = real_path_of(path);
    struct stat status;
    if (!real_path || stat(real_path, &status)) fail_unreadable(name->span, path);
    if (!is_dice_file(real_path))
        fail_at(name->span, "%s is a link to a file that does not end in .dice", path);
    if (!S_ISREG(status.st_mode)) fail_at(name->span, "%s is not an ordinary file", path);
    refuse_cycle(reading, real_path, name->span);
    if (!names_add_file(reading->names, real_path)) return (Block){0};
    return parse_used(source_read(path, name->span), real_path, reading);
}
