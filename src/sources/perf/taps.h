/* The open perf events of one run. A tap is one event on one CPU. */
#ifndef RIDGE_SOURCES_PERF_TAPS_H
#define RIDGE_SOURCES_PERF_TAPS_H

#include "sources/perf/event.h"
#include "sources/perf/ring.h"

struct counter {
    struct perf_spec spec;
    size_t tap_count;
    int open_errno; /* why it has no taps */
};

struct tap {
    int fd;
    struct ring ring;
    /* NULL for a tap that only tells of forks, execs and exits. */
    struct counter *counter;
    bool is_first; /* of its counter */
};

struct taps {
    struct tap *items;
    size_t count;
    int guard_fd;
    /* Why there are no rings, and so no threads; or NULL. */
    const char *no_threads;
};

/* Opens events that the calling thread's next child inherits, and that its exec starts. Returns
 * false only if memory ran out. */
bool taps_open(struct taps *taps, struct counter counters[], size_t count, struct arena *arena);
void taps_close(struct taps *taps);

#endif
