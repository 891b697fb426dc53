#include "cli/repl/transcript.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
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

void transcript_add(Transcript *transcript, const char *bridge, const Source *entry,
                    bool has_output) {
    if (bridge) transcript_add_line(transcript, bridge);
    char path[PATH_MAX];
    bool is_usable = entry->path && realpath(entry->path, path) && text_ends_with(path, ".dice");
    transcript_add_line(transcript, is_usable ? text_format("use \"%s\"", path) : entry->text);
    transcript->last_with_output = has_output ? entry : NULL;
}

static const char *spooled_text(FILE *spool) {
    if (!spool || fflush(spool) != 0 || ferror(spool))
        fail("the entries could not be kept in a temporary file");
    size_t length = (size_t)ftell(spool);
    Buffer text = {0};
    if (pread(fileno(spool), buffer_reserve(&text, length), length, 0) != (ssize_t)length)
        fail("the entries could not be read back from their temporary file");
    text.length = length;
    return buffer_text(&text);
}

static bool uses_file(const char *script, const char *path) {
    struct stat file, used;
    if (stat(path, &file) != 0) return false;
    for (const char *at = script; (at = strstr(at, "use"));) {
        at += strlen("use");
        at += strspn(at, BLANKS);
        if (*at == '"' && stat(text_copy(at + 1, strcspn(at + 1, "\"")), &used) == 0 &&
            used.st_dev == file.st_dev && used.st_ino == file.st_ino)
            return true;
    }
    return false;
}

static void write_script(Writer writer, const void *script) {
    writer.write(script, strlen(script), writer.context);
}

void transcript_save(const Transcript *transcript, const char *path) {
    if (!transcript->entries) fail("nothing has been entered yet");
    const char *script = spooled_text(transcript->spool);
    if (uses_file(script, path))
        fail("the saved script will use %s, so it cannot replace it: choose another name", path);
    file_replace(path, write_script, script);
}
