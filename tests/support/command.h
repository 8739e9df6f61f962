/* Runs commands for tests and benchmarks. A failure of the helper itself aborts the program. */
#ifndef RIDGE_TESTS_COMMAND_H
#define RIDGE_TESTS_COMMAND_H

#include <stddef.h>

struct outcome {
    int status; /* as a shell gives it: the exit code, or 128 + signal */
    int signal; /* the signal that ended it, or 0 */
    char *out;  /* both end in a NUL that is not part of the output */
    char *err;
    size_t out_size;
    size_t err_size;
    double wall_seconds;
    double cpu_seconds; /* user and system, with the children it waited for */
    long max_rss_kb;
};

/* A NULL-terminated list of words: run_command(WORDS("gzip", "-c", path)). */
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

struct command_line {
    const char *words[256];
};

/* The words of one list, then those of another. */
struct command_line words_joined(const char *const first[], const char *const second[]);

/* Runs argv, searched in PATH, with /dev/null as its input, and waits for it. */
struct outcome run_command(const char *const argv[]);

/* The same, but the child calls prepare (if not NULL) just before it executes argv. */
struct outcome run_prepared(void (*prepare)(void), const char *const argv[]);

void outcome_free(struct outcome *outcome);

#endif
