// Prints the processor time and peak memory of a command: the least time of several runs.
// It is in C so that the memory of a large parent does not count toward the command's.
#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_RUNS = 15, ENOUGH_MILLISECONDS = 1500 };

static double milliseconds(struct timeval time) {
    return 1e3 * (double)time.tv_sec + 1e-3 * (double)time.tv_usec;
}

static int run_once(char **command, struct rusage *usage) {
    pid_t child = fork();
    if (child == 0) {
        dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
        execv(command[0], command);
        _exit(127);
    }
    int status = 1;
    if (child > 0) wait4(child, &status, 0, usage);
    return status;
}

int main(int count, char **arguments) {
    double least = 0, spent = 0;
    struct rusage usage = {0};
    for (int run = 0; run < MOST_RUNS && spent < ENOUGH_MILLISECONDS; run++) {
        if (count < 2 || run_once(arguments + 1, &usage) != 0) {
            puts("failed");
            return 1;
        }
        double time = milliseconds(usage.ru_utime) + milliseconds(usage.ru_stime);
        if (!run || time < least) least = time;
        spent += time;
    }
    printf("%9.1f ms %7.1f MB\n", least, (double)usage.ru_maxrss / 1024);
    return 0;
}
