// Stands in for the chart writers until they land. Delete it then.
#include "report/formats.h"

void svg_write(Stream *stream, const Results *results, const ReportOptions *options) {
    (void)stream, (void)results, (void)options;
    fail("charts are not built yet");
}

void html_write(Stream *stream, const Results *results, const ReportOptions *options) {
    svg_write(stream, results, options);
}
