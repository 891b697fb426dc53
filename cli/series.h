// --over: the values of one variable, and the runs for them joined into series.
#ifndef CLI_SERIES_H
#define CLI_SERIES_H

#include "eval/session.h"

// Reads a list such as `10..22`, `1,2,5` or `1d6,2d4`. Each value is named by its text.
Variables series_points(Session *session, const char *list);

// `runs` has the results for each point.
Results series_join(Symbol variable, const Variables *points, const Results *runs);

#endif
