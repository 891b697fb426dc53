// Names, stored once each, so that two are the same exactly when their pointers are.
#ifndef SUPPORT_SYMBOL_H
#define SUPPORT_SYMBOL_H

#include <stddef.h>

#include "support/memory.h"

// A NUL-ended text that came from `symbol` or `symbol_of`.
typedef const char *Symbol;
typedef LIST(Symbol) Symbols;

Symbol symbol(const char *bytes, size_t length);
Symbol symbol_of(const char *text);

#endif
