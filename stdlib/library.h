// The library's source files, embedded by the build.
#ifndef STDLIB_LIBRARY_H
#define STDLIB_LIBRARY_H

#include "support/source.h"

extern const Source library_files[];
extern const size_t library_file_count;

#endif
