#include "cli/files.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/watch.h"
#include "cli/words.h"

enum { MOST_LINKS = 40 };

typedef struct {
    const char *path;   // as the user gave it
    const char *target; // where its links lead
    bool exists;
    struct stat old;
    char *temporary; // NULL for a device or a pipe, which is written in place
    FILE *stream;
    void (*fill)(Writer writer, const void *context);
    const void *context;
} Replacement;

static noreturn void fail_to_write(const Replacement *file) {
    fail("cannot write %s: %s", file->path, strerror(errno));
}

const char *path_folder(const char *path) {
    const char *slash = strrchr(path, '/');
    return text_copy(path, slash ? (size_t)(slash + 1 - path) : 0);
}

// Unlike `realpath`, this also follows a link to a file that is yet to be made.
static const char *follow_links(const char *path) {
    for (int links = 0; links < MOST_LINKS; links++) {
        char next[PATH_MAX];
        ssize_t length = readlink(path, next, sizeof next);
        if (length <= 0) break;
        path = text_format("%s%.*s", next[0] == '/' ? "" : path_folder(path), (int)length, next);
    }
    return path;
}

static Replacement plan(const char *path) {
    Replacement file = {.path = path, .target = follow_links(path)};
    file.exists = stat(path, &file.old) == 0;
    if (file.exists ? access(path, W_OK) != 0 : errno != ENOENT) fail_to_write(&file);
    if (file.exists && S_ISDIR(file.old.st_mode)) fail("cannot write %s: it is a folder", path);
    return file;
}

static bool is_special(const Replacement *file) {
    return file->exists && !S_ISREG(file->old.st_mode);
}

// No signal may come between making the file and noting that it is there.
static int make_temporary(Replacement *file) {
    Buffer name = {0};
    buffer_format(&name, "%s.dice-XXXXXX", path_folder(file->target));
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    int descriptor = mkstemp(name.bytes);
    if (descriptor >= 0) watch_temporary_file(file->temporary = name.bytes);
    sigprocmask(SIG_SETMASK, &before, NULL);
    if (descriptor < 0) fail_to_write(file);
    return descriptor;
}

static void discard(const Replacement *file) {
    if (file->stream) fclose(file->stream);
    if (file->temporary) unlink(file->temporary);
    watch_temporary_file(NULL);
}

// Fails unless the file could be written now.
static void file_require_writable(const char *path) {
    Replacement file = plan(path);
    if (is_special(&file)) return;
    close(make_temporary(&file));
    discard(&file);
}

// Some file systems have no owners or permissions, and only root may give a file away.
static void copy_permissions(const Replacement *file, int descriptor) {
    mode_t mask = umask(0);
    umask(mask);
    mode_t mode = file->exists ? file->old.st_mode & 0777 : 0666 & ~mask;
    if (file->exists && fchown(descriptor, file->old.st_uid, file->old.st_gid) != 0 &&
        fchown(descriptor, (uid_t)-1, file->old.st_gid) != 0)
        mode &= ~(mode_t)S_IRWXG | ~mask;
    fchmod(descriptor, mode);
}

static void write_piece(const char *bytes, size_t length, void *context) {
    const Replacement *file = context;
    if (fwrite(bytes, 1, length, file->stream) < length) fail_to_write(file);
}

static void replace(void *context) {
    Replacement *file = context;
    file->stream = is_special(file) ? fopen(file->path, "wb") : fdopen(make_temporary(file), "wb");
    if (!file->stream) fail_to_write(file);
    if (file->temporary) copy_permissions(file, fileno(file->stream));
    file->fill((Writer){write_piece, file}, file->context);
    if (fflush(file->stream) != 0) fail_to_write(file);
    if (!file->temporary) return;
    if (fsync(fileno(file->stream)) != 0 && errno != EINVAL) fail_to_write(file);
    if (rename(file->temporary, file->target) != 0) fail_to_write(file);
    file->temporary = NULL;
}

void file_replace(const char *path, void (*fill)(Writer writer, const void *context),
                  const void *context) {
    Replacement file = plan(path);
    file.fill = fill;
    file.context = context;
    Diagnostic *failure = attempt(replace, &file);
    discard(&file);
    if (failure) fail_with(failure);
}

static Format format_of(const char *path) {
    Format format = FORMAT_TEXT;
    if (format_of_path(path, &format)) return format;
    Words endings = {0};
    for (Format known = 0; known < FORMAT_COUNT; known++) PUSH(endings, format_ending(known));
    Diagnostic *error =
        diagnostic_new(SEVERITY_ERROR, NO_SPAN, "the ending of %s names no format", path);
    diagnostic_help(error, text_format("end it in %s", words_list(&endings)), NULL);
    fail_with(error);
}

void file_require_report(const char *path, ReportOptions options, bool is_rolled) {
    options.format = format_of(path);
    report_require(&options, is_rolled);
    file_require_writable(path);
}

typedef struct {
    const Results *results;
    const ReportOptions *options;
} Report;

static void fill_report(Writer writer, const void *context) {
    const Report *report = context;
    report_write(report->results, report->options, writer);
}

void file_write_report(const char *path, const Results *results, ReportOptions options) {
    options.format = format_of(path);
    options.terminal = (Terminal){.has_unicode = true};
    file_replace(path, fill_report, &(Report){results, &options});
}
