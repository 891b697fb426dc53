// Text built piece by piece, in collected memory.
#ifndef SUPPORT_BUFFER_H
#define SUPPORT_BUFFER_H

#include <stdarg.h>
#include <stddef.h>

#define PRINTF_LIKE(pattern, first) __attribute__((format(printf, pattern, first)))

// Empty when zeroed.
typedef struct {
    char *bytes;
    size_t length, capacity;
} Buffer;

// Room for `length` more bytes. The caller writes there, then adds what it wrote to `length`.
char *buffer_reserve(Buffer *buffer, size_t length);

void buffer_add_bytes(Buffer *buffer, const char *bytes, size_t length);
void buffer_add(Buffer *buffer, const char *text);
void buffer_add_char(Buffer *buffer, char character);
void buffer_format(Buffer *buffer, const char *pattern, ...) PRINTF_LIKE(2, 3);
void buffer_format_list(Buffer *buffer, const char *pattern, va_list arguments) PRINTF_LIKE(2, 0);

// The contents, ended by NUL. They change if more is added.
const char *buffer_text(Buffer *buffer);

const char *text_copy(const char *bytes, size_t length);
const char *text_format(const char *pattern, ...) PRINTF_LIKE(1, 2);

#endif
