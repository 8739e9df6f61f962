/* Finds and executes a program as a shell would. */
#ifndef RIDGE_MEASURE_SEARCH_H
#define RIDGE_MEASURE_SEARCH_H

#include "sources/source.h"

/* Like execvp, but through the source, and it never gives a binary file to the shell. Call in a
 * forked child. Returns only on failure, with the errno that tells most. */
int search_and_exec(const struct source *source, void *counters, char *const argv[],
                    char *const envp[]);

#endif
