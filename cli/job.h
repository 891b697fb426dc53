// A request made ready to run: its texts read, its values worked out and its files checked.
#ifndef CLI_JOB_H
#define CLI_JOB_H

#include "cli/options.h"

typedef LIST(const Source *) Sources;

typedef struct {
    Request request;
    Sources sources;
    Variables settings;
    Variables points; // the values of the variable of --over
} Job;

// Fails on a wrong call, before any of the work.
Job job_prepare(Request request);

// A new session with the variables of --set.
Session *job_session(const Job *job);

// Runs the job and writes its reports. It raises.
void job_run(const Job *job);

#endif
