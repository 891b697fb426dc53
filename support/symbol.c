#include "support/symbol.h"

#include <string.h>

#include "support/buffer.h"
#include "support/index.h"

static Index numbers;
static Symbols symbols;

Symbol symbol(const char *bytes, size_t length) {
    Probe probe = index_probe(&numbers, hash_bytes(bytes, length));
    while (index_next(&numbers, &probe)) {
        Symbol known = symbols.items[probe.entry];
        if (strncmp(known, bytes, length) == 0 && known[length] == '\0') return known;
    }
    PUSH(symbols, text_copy(bytes, length));
    return symbols.items[index_add(&numbers, &probe)];
}

Symbol symbol_of(const char *text) {
    return symbol(text, strlen(text));
}
