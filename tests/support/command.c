#include "support/command.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "support/files.h"

static double now_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static int open_capture(void)
{
    int fd = memfd_create("capture", MFD_CLOEXEC);
    /* Without O_APPEND, processes that share a memfd overwrite each other's output. */
    must(fd >= 0 && fcntl(fd, F_SETFL, O_APPEND) == 0, "memfd_create");
    return fd;
}

struct command_line words_joined(const char *const first[], const char *const second[])
{
    struct command_line line = {0};
    for (size_t count = 0; *first || *second; count++) {
        must(count + 1 < sizeof line.words / sizeof line.words[0], "too many words");
        line.words[count] = *first ? *first++ : *second++;
    }
    return line;
}

struct outcome run_prepared(void (*prepare)(void), const char *const argv[])
{
    int out = open_capture();
    int err = open_capture();
    double start = now_seconds();
    pid_t child = fork();
    must(child >= 0, "fork");
    if (child == 0) {
        int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
        must(nothing >= 0, "/dev/null");
        dup2(nothing, STDIN_FILENO);
        dup2(out, STDOUT_FILENO);
        dup2(err, STDERR_FILENO);
        if (prepare)
            prepare();
        execvp(argv[0], (char *const *)argv);
        _exit(127);
    }

    int status;
    struct rusage usage;
    must(wait4(child, &status, 0, &usage) == child, "wait4");
    struct outcome outcome = {
        .status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status),
        .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
        .wall_seconds = now_seconds() - start,
        .cpu_seconds = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                       1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec),
        .max_rss_kb = usage.ru_maxrss,
    };
    outcome.out = read_and_close(out, &outcome.out_size);
    outcome.err = read_and_close(err, &outcome.err_size);
    return outcome;
}

struct outcome run_command(const char *const argv[])
{
    return run_prepared(NULL, argv);
}

void outcome_free(struct outcome *outcome)
{
    free(outcome->out);
    free(outcome->err);
}
