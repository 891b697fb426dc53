#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for the set of cores allowed
#include "support/workers.h"

#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <stdio.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/failure.h"
#include "support/limits.h"

typedef struct {
    pid_t process; // 0 unless it is running
    int pipe;
} Copy;

typedef struct {
    const Work *work;
    Copy *copies;
    size_t share; // in a copy
} Crew;

// The cores that this process may use.
static size_t core_count(void) {
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return (size_t)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (size_t)online : 1;
}

static pid_t parent;

static void leave_if_orphaned(int signal_number) {
    (void)signal_number;
    if (getppid() != parent) _exit(1);
}

static void run_share(void *context) {
    const Crew *crew = context;
    if (crew->work->clear) crew->work->clear(crew->work->context);
    crew->work->run(crew->work->context, crew->share);
    Buffer parcel = {0};
    crew->work->pack(crew->work->context, &parcel);
    FILE *pipe = fdopen(crew->copies[crew->share].pipe, "wb");
    if (!pipe || fwrite(parcel.bytes, 1, parcel.length, pipe) != parcel.length || fclose(pipe))
        _exit(1);
}

static noreturn void work_as_copy(Crew *crew) {
    limits_attend_with(NULL);
    limit_memory(memory_in_use() + (memory_allowance() - memory_in_use()) / core_count());
    signal(SIGINT, SIG_IGN);
    signal(SIGALRM, leave_if_orphaned);
    struct timeval tenth = {.tv_usec = 100000};
    setitimer(ITIMER_REAL, &(struct itimerval){tenth, tenth}, NULL);
    _exit(attempt(run_share, crew) ? 1 : 0);
}

static void start_copy(Crew *crew, size_t share) {
    int ends[2];
    if (pipe(ends) != 0) return;
    pid_t process = fork();
    close(ends[process == 0 ? 0 : 1]);
    if (process < 0) close(ends[0]);
    crew->copies[share] = (Copy){process > 0 ? process : 0, ends[process == 0 ? 1 : 0]};
    crew->share = share;
    if (process == 0) work_as_copy(crew);
}

// True if it ended well.
static bool reap(Copy *copy) {
    int status = 1;
    close(copy->pipe);
    while (waitpid(copy->process, &status, 0) < 0 && errno == EINTR) continue;
    copy->process = 0;
    return status == 0;
}

static bool collect(Copy *copy, Buffer *parcel) {
    enum { STRIDE = 1 << 16 };
    if (!copy->process) return false;
    for (;;) {
        checkpoint();
        if (poll(&(struct pollfd){.fd = copy->pipe, .events = POLLIN}, 1, 50) <= 0) continue;
        ssize_t length = read(copy->pipe, buffer_reserve(parcel, STRIDE), STRIDE);
        if (length <= 0) return reap(copy) && length == 0;
        parcel->length += (size_t)length;
    }
}

static void lead(void *context) {
    Crew *crew = context;
    const Work *work = crew->work;
    Buffer *parcels = NEW_ARRAY(Buffer, work->shares);
    size_t cores = core_count();
    for (size_t share = 1, started = 1; share < work->shares; share++) {
        while (started < work->shares && started < share + cores) start_copy(crew, started++);
        if (collect(&crew->copies[share], &parcels[share])) continue;
        parcels[share].length = 0;
        work->run(work->context, share);
    }
    for (size_t share = 1; share < work->shares; share++)
        if (parcels[share].length) work->unpack(work->context, parcels[share].bytes);
}

void share_work(const Work *work) {
    work->run(work->context, 0);
    Crew crew = {.work = work, .copies = NEW_ARRAY(Copy, work->shares)};
    parent = getpid();
    Diagnostic *failure = attempt(lead, &crew);
    for (size_t share = 1; share < work->shares; share++) {
        if (!crew.copies[share].process) continue;
        kill(crew.copies[share].process, SIGKILL);
        reap(&crew.copies[share]);
    }
    if (failure) fail_with(failure);
}
