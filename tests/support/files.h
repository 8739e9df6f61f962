/* Scratch files for tests. A failure of the helper itself aborts the program. */
#ifndef RIDGE_TESTS_FILES_H
#define RIDGE_TESTS_FILES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

static inline void must(bool holds, const char *what)
{
    if (!holds) {
        perror(what);
        abort();
    }
}

/* A path in a directory of this process's own. Both last until the process exits. */
const char *scratch_path(const char *name);

/* Each writes text to scratch_path(name) and returns that path. */
const char *scratch_file(const char *name, const char *text);
const char *scratch_executable(const char *name, const char *text);

/* Returns a whole regular file with a NUL after it, which the caller frees. size may be NULL. */
char *read_and_close(int fd, size_t *size);

#endif
