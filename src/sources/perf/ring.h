/* The buffer through which the kernel hands over an event's records. */
#ifndef RIDGE_SOURCES_PERF_RING_H
#define RIDGE_SOURCES_PERF_RING_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>

#define RING_RECORD_MAX_BYTES 65536

struct ring {
    struct perf_event_mmap_page *page; /* NULL if not mapped */
    /* It has been full, so records may be missing. */
    bool overflowed;
};

/* data_bytes is a power of two. Rings count as locked memory, of which a user has 516 KiB for each
 * CPU beyond `ulimit -l`. */
bool ring_map(struct ring *ring, int fd, size_t data_bytes);

/* Moves the next record into record, or returns false if there is none. */
bool ring_next(struct ring *ring, char record[RING_RECORD_MAX_BYTES]);

void ring_unmap(struct ring *ring);

#endif
