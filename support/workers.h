// Work shared among processes. They share nothing, so no other code needs to be safe for threads.
#ifndef SUPPORT_WORKERS_H
#define SUPPORT_WORKERS_H

#include "support/buffer.h"

typedef struct {
    void *context;
    size_t workers;
    void (*run)(void *context, size_t worker);
    void (*pack)(void *context, Buffer *parcel);       // in a copy of the process, after its share
    void (*unpack)(void *context, const char *parcel); // here
} Work;

// The cores that this process may use.
size_t core_count(void);

// Runs worker 0 here and the others in copies of the process. The share of a copy that cannot
// start or fails is run here instead, so that its failure is raised here.
void share_work(const Work *work);

#endif
