#include "cli/repl/transcript.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/files.h"
#include "cli/repl/lines.h"
#include "cli/words.h"
#include "eval/standard.h"
#include "parser/parse.h"

void transcript_restart(Transcript *transcript) {
    if (transcript->spool) fclose(transcript->spool);
    *transcript = (Transcript){.spool = tmpfile()};
}

// The semicolon keeps a line from going on from the one before it.
void transcript_add_line(Transcript *transcript, const char *line) {
    const char *start = line + strspn(line, BLANKS);
    bool could_join = transcript->entries++ > 0 && (line_goes_on(start) || *start == 'd');
    if (transcript->spool) fprintf(transcript->spool, "%s%s\n", could_join ? "; " : "", line);
}

static bool mentions_last_result(const char *text) {
    for (; *(text += strcspn(text, VARIABLE_LETTERS)); text += strspn(text, VARIABLE_LETTERS))
        if (*text == '_' && strspn(text, VARIABLE_LETTERS) == 1) return true;
    return false;
}

typedef struct {
    const Source *entry;
    const Session *session;
    const char *expression;
} Search;

static void find_final_expression(void *context) {
    Search *search = context;
    Vocabulary vocabulary = {.standard = standard_signatures};
    Signatures functions = session_functions(search->session);
    Variables variables = session_variables(search->session);
    FOR_EACH (function, functions) PUSH(vocabulary.functions, *function);
    FOR_EACH (variable, variables) PUSH(vocabulary.variables, variable->name);
    Block block = parse_source(search->entry, &vocabulary, &(Diagnostics){0});
    const Statement *last = block.count ? block.items[block.count - 1] : NULL;
    if (last && last->kind == STATEMENT_OUTPUT) search->expression = span_text(last->value->span);
}

// NULL unless the entry before this one ended with an output.
static const char *final_expression(const Transcript *transcript, const Session *session) {
    Search search = {.entry = transcript->last_with_output, .session = session};
    if (search.entry) attempt(find_final_expression, &search);
    return search.expression;
}

const char *transcript_last_expression(const Transcript *transcript, const Session *session) {
    const char *expression = final_expression(transcript, session);
    return expression && !mentions_last_result(expression) ? expression : "_";
}

const char *transcript_bridge(const Transcript *transcript, const Session *session,
                              const Source *entry) {
    if (!mentions_last_result(entry->text)) return NULL;
    const char *expression = final_expression(transcript, session);
    if (expression) return text_format("_: %s", expression);
    Variables variables = session_variables(session);
    FOR_EACH (variable, variables) {
        if (strcmp(variable->name, "_") != 0) continue;
        const char *quote = value_kind(variable->value) == KIND_TEXT ? "\"" : "";
        return text_format("_: %s%s%s", quote, value_text(variable->value), quote);
    }
    return NULL;
}

static bool has_loaded(const Transcript *transcript, const char *real_path) {
    FOR_EACH (loaded, transcript->loaded)
        if (strcmp(*loaded, real_path) == 0) return true;
    return false;
}

void transcript_add(Transcript *transcript, const char *bridge, const Source *entry,
                    bool has_output) {
    if (bridge) transcript_add_line(transcript, bridge);
    char path[PATH_MAX];
    bool is_usable = entry->path && realpath(entry->path, path) && text_ends_with(path, ".dice");
    if (is_usable && !has_loaded(transcript, path)) PUSH(transcript->loaded, symbol_of(path));
    transcript_add_line(transcript, is_usable ? text_format("use \"%s\"", path) : entry->text);
    transcript->last_with_output = has_output ? entry : NULL;
}

static void copy_spool(Writer writer, const void *context) {
    const Transcript *transcript = context;
    FILE *spool = transcript->spool;
    char piece[BUFSIZ];
    if (!spool || fflush(spool) != 0 || ferror(spool))
        fail("the entries could not be kept in a temporary file");
    int descriptor = fileno(spool);
    for (off_t at = 0;;) {
        ssize_t length = pread(descriptor, piece, sizeof piece, at);
        if (length < 0) fail("the entries could not be read back from their temporary file");
        if (length == 0) return;
        writer.write(piece, (size_t)length, writer.context);
        at += length;
    }
}

void transcript_save(const Transcript *transcript, const char *path) {
    if (!transcript->entries) fail("nothing has been entered yet");
    char real_path[PATH_MAX];
    if (realpath(path, real_path) && has_loaded(transcript, real_path))
        fail("%s was loaded, so the saved script needs it as it is: choose another name", path);
    file_replace(path, copy_spool, transcript);
}
