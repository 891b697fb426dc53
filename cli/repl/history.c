#include "cli/repl/history.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/console.h"
#include "cli/files.h"
#include "cli/words.h"

enum { LINES_KEPT = 5000 };

static int descriptor = -1;

// The XDG specification has a relative path ignored.
static const char *history_path(void) {
    const char *state = environment_text("XDG_STATE_HOME");
    if (state && *state == '/') return text_format("%s/dice/history", state);
    const char *home = environment_text("HOME");
    return home ? text_format("%s/.local/state/dice/history", home) : NULL;
}

static void make_folders(const char *path) {
    for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/'))
        mkdir(text_copy(path, (size_t)(slash - path)), S_IRWXU);
}

// Returns how many lines the file has.
static size_t load(History *lines, const char *path) {
    FILE *file = fopen(path, "r");
    if (!file) return 0;
    char *line = NULL;
    size_t room = 0;
    size_t count = 0;
    for (; getline(&line, &room, file) > 0; count++) {
        line[strcspn(line, "\n")] = '\0';
        history(lines, &(HistEvent){0}, H_ENTER, line);
    }
    free(line);
    fclose(file);
    return count;
}

typedef struct {
    History *lines;
    const char *path;
} Kept;

static void write_kept(Writer writer, const void *context) {
    const Kept *kept = context;
    HistEvent event;
    for (int step = H_LAST; history(kept->lines, &event, step) == 0; step = H_PREV) {
        writer.write(event.str, strlen(event.str), writer.context);
        writer.write("\n", 1, writer.context);
    }
}

static void shorten(void *context) {
    const Kept *kept = context;
    file_replace(kept->path, write_kept, kept);
}

History *history_open(void) {
    History *lines = history_init();
    if (!lines) fail("cannot start the line editor");
    history(lines, &(HistEvent){0}, H_SETSIZE, LINES_KEPT);
    history(lines, &(HistEvent){0}, H_SETUNIQUE, 1);
    const char *path = isatty(STDIN_FILENO) ? history_path() : NULL;
    if (!path) return lines;
    make_folders(path);
    if (load(lines, path) / 2 > LINES_KEPT) attempt(shorten, &(Kept){lines, path});
    descriptor = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    return lines;
}

void history_remember(History *lines, const char *line) {
    bool is_new = line[strspn(line, BLANKS)] && history(lines, &(HistEvent){0}, H_ENTER, line) > 0;
    if (!is_new || descriptor < 0) return;
    const char *record = text_format("%s\n", line);
    if (write(descriptor, record, strlen(record)) >= 0) return;
    close(descriptor);
    descriptor = -1;
}
