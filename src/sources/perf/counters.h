/* Counts perf events in the next child and its descendants, with a value for each thread. These
 * are functions of a struct source, and follow its contract. */
#ifndef RIDGE_SOURCES_PERF_COUNTERS_H
#define RIDGE_SOURCES_PERF_COUNTERS_H

#include "base/error.h"
#include "sources/perf/event.h"
#include "sources/tally.h"

/* An event that the kernel refuses is no failure: it reads as unavailable. With hardware events,
 * specs must have EVENT_CPU_TIME too. */
void *perf_counters_open(const struct perf_spec specs[], size_t count, struct arena *arena,
                         struct error *error);
void perf_counters_exec(void *state, const char *path, char *const argv[], char *const envp[]);
void perf_counters_attend(void *state, int fd);
bool perf_counters_read(void *state, struct tally *tally, struct error *error);
void perf_counters_close(void *state);

#endif
