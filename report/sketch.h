// The curves of a series, drawn in a terminal with characters.
#ifndef REPORT_SKETCH_H
#define REPORT_SKETCH_H

#include "report/series.h"

// Adds a blank line, the curves and their legend; or nothing, if they would not be readable.
void sketch_add(Buffer *buffer, const Series *series, Terminal terminal);

#endif
