/* The events stay disabled on Ridge's own thread. So every thread of the program, the first too,
 * has copies of its own, and with inherit_stat each copy sends its count when its thread exits.
 *
 * An inherited event can have a ring only if it is bound to a CPU. Rings are not shared: a thread
 * that exits writes to those of all CPUs, and only the writers of one event take turns.
 *
 * At a switch between two threads the kernel may swap their events, and swap the counts back by
 * their position in a list. If the lists differ in order, counts end up in the wrong events. The
 * guard and the single group below are there to keep that from happening. */
#include "sources/perf/taps.h"

#include <errno.h>
#include <time.h>
#include <unistd.h>

#include "sources/perf/history.h"

enum {
    LIVES_RING_BYTES = 128 * 1024,
    COUNTS_RING_BYTES = 32 * 1024,
    WAKE_AT_BYTES = 4096,
};

static const struct perf_spec dummy = {.type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_DUMMY};

static struct perf_event_attr inherited(const struct perf_spec *spec)
{
    struct perf_event_attr attributes = perf_attributes(spec);
    attributes.disabled = attributes.inherit = attributes.enable_on_exec = 1;
    attributes.sample_id_all = 1;
    attributes.sample_type = HISTORY_SAMPLE_TYPE;
    attributes.use_clockid = 1;
    attributes.clockid = CLOCK_MONOTONIC;
    attributes.watermark = 1;
    attributes.wakeup_watermark = WAKE_AT_BYTES;
    return attributes;
}

static struct tap *add_tap(struct taps *taps, struct perf_event_attr *attributes, int cpu,
                           int leader_fd)
{
    int fd = perf_open(attributes, cpu, leader_fd);
    if (fd < 0)
        return NULL;
    taps->items[taps->count] = (struct tap){.fd = fd};
    return &taps->items[taps->count++];
}

#define NEEDS_LOCKED_MEMORY "needs more locked memory (ulimit -l)"
#define NEEDS_DESCRIPTORS "needs more open files (ulimit -Hn)"

/* On one CPU with rings, or (-1) on any without. Returns NULL, or what it ran out of. */
static const char *open_counters(struct taps *taps, struct counter counters[], size_t count,
                                 int cpu)
{
    /* Multiplexing changes the order of groups, but not the order within one. */
    int leader_fd = -1;
    for (struct counter *counter = counters; counter < counters + count; counter++) {
        bool in_group = counter->spec.origin == ORIGIN_HARDWARE;
        struct perf_event_attr attributes = inherited(&counter->spec);
        attributes.inherit_stat = cpu >= 0;
        struct tap *tap = add_tap(taps, &attributes, cpu, in_group ? leader_fd : -1);
        if (!tap) {
            counter->open_errno = errno;
            if (cpu >= 0 && (errno == EMFILE || errno == ENFILE || errno == ENOMEM))
                return NEEDS_DESCRIPTORS;
            continue;
        }
        tap->counter = counter;
        tap->is_first = counter->tap_count++ == 0;
        if (in_group && leader_fd < 0)
            leader_fd = tap->fd;
        if (cpu >= 0 && !ring_map(&tap->ring, tap->fd, COUNTS_RING_BYTES))
            return NEEDS_LOCKED_MEMORY;
    }
    return NULL;
}

static const char *open_with_rings(struct taps *taps, struct counter counters[], size_t count,
                                   int cpus, struct arena *arena)
{
    /* Ridge's list is in another order than its child's. An event that is not inherited makes the
     * two differ, so that they are never swapped. */
    struct perf_event_attr guard = perf_attributes(&dummy);
    taps->guard_fd = perf_open(&guard, -1, -1);
    if (taps->guard_fd < 0)
        return perf_refusal(&dummy, errno, arena);

    struct perf_event_attr lives = inherited(&dummy);
    lives.task = lives.comm = lives.comm_exec = lives.mmap = 1;
    for (int cpu = 0; cpu < cpus; cpu++) {
        struct tap *tap = add_tap(taps, &lives, cpu, -1);
        if (!tap && errno == ENODEV) /* offline */
            continue;
        if (!tap)
            return errno == EMFILE ? NEEDS_DESCRIPTORS : perf_refusal(&dummy, errno, arena);
        if (!ring_map(&tap->ring, tap->fd, LIVES_RING_BYTES))
            return NEEDS_LOCKED_MEMORY;
        const char *shortage = open_counters(taps, counters, count, cpu);
        if (shortage)
            return shortage;
    }
    return NULL;
}

bool taps_open(struct taps *taps, struct counter counters[], size_t count, struct arena *arena)
{
    int cpus = (int)sysconf(_SC_NPROCESSORS_CONF);
    *taps =
        (struct taps){arena_array(arena, (count + 1) * cpus, sizeof *taps->items), .guard_fd = -1};
    if (!taps->items)
        return false;
    taps->no_threads = open_with_rings(taps, counters, count, cpus, arena);
    if (taps->no_threads) {
        taps_close(taps);
        open_counters(taps, counters, count, -1);
    }
    return true;
}

void taps_close(struct taps *taps)
{
    while (taps->count) {
        struct tap *tap = &taps->items[--taps->count];
        if (tap->counter)
            tap->counter->tap_count--;
        ring_unmap(&tap->ring);
        close(tap->fd);
    }
    if (taps->guard_fd >= 0)
        close(taps->guard_fd);
    taps->guard_fd = -1;
}
