// Standard input for the line editor, read ahead so that pasted text can be told from typing.
//
// Most terminals bracket a paste when asked to. On the others, a paste shows only as lines that
// arrive together.
#ifndef CLI_REPL_KEYBOARD_H
#define CLI_REPL_KEYBOARD_H

#include <stdbool.h>
#include <wchar.h>

typedef enum { KEY_READ, KEY_END, KEY_INTERRUPT, KEY_RESIZE, KEY_SUSPEND } KeyEvent;

void keyboard_start(void);

// Asks the terminal to bracket pastes, or to stop.
void keyboard_mark_pastes(bool marks);

// Waits for a character or a signal. Ctrl-C drops whatever was read ahead.
KeyEvent keyboard_read(wchar_t *character);
void keyboard_discard(void);

// What has arrived and is not yet read. It changes with the next call here.
const char *keyboard_ahead(void);

// Whether the next character belongs to the same bracketed paste as the last.
bool keyboard_is_in_paste(void);

#endif
