// Files that are replaced whole or not at all.
//
// The new contents go to a temporary file beside the old one, which is then renamed over it. A
// link is followed, and the old file's permissions are kept.
#ifndef CLI_FILES_H
#define CLI_FILES_H

#include "report/report.h"

// Has `fill` write the new contents. If either of them fails, the file is as it was.
void file_replace(const char *path, void (*fill)(Writer writer, const void *context),
                  const void *context);

// Fails unless a report could be written there, in the format that the path's ending names.
void file_require_report(const char *path, ReportOptions options, bool is_rolled);
void file_write_report(const char *path, const Results *results, ReportOptions options);

// The folder that holds a file, with its last slash. It is empty for a bare name.
const char *path_folder(const char *path);

#endif
