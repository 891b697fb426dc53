#include "support/source.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "support/buffer.h"
#include "support/failure.h"
#include "support/limits.h"
#include "support/memory.h"

static Source *new_source(const char *name, const char *text, size_t length) {
    if (length > MAX_SOURCE_BYTES)
        fail_limit("%s is longer than the limit of %d bytes of source", name, MAX_SOURCE_BYTES);
    Source *source = NEW(Source);
    *source = (Source){.name = name, .text = text_copy(text, length), .length = length};
    return source;
}

const Source *source_of(const char *name, const char *text, size_t length) {
    return new_source(name, text, length);
}

const Source *source_read(const char *path, Span asked_at) {
    FILE *file = fopen(path, "rb");
    if (!file) fail_at(asked_at, "cannot read %s: %s", path, strerror(errno));
    Buffer text = {0};
    while (text.length <= MAX_SOURCE_BYTES && !feof(file) && !ferror(file))
        text.length += fread(buffer_reserve(&text, BUFSIZ), 1, BUFSIZ, file);
    int problem = ferror(file) ? errno : 0;
    fclose(file);
    if (problem) fail_at(asked_at, "cannot read %s: %s", path, strerror(problem));
    Source *source = new_source(path, text.bytes, text.length);
    source->path = path;
    return source;
}

const char *span_text(Span span) {
    return text_copy(span.source->text + span.start, span.end - span.start);
}
