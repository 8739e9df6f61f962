#include "sources/perf/counters.h"

#include <poll.h>
#include <unistd.h>

#include "sources/perf/history.h"
#include "sources/perf/taps.h"

#define RECORDS_LOST "threads came and went faster than Ridge could take note"

struct perf_counters {
    struct arena *arena;
    struct counter *counters;
    size_t counter_count;
    struct taps taps;
    struct pollfd *polls; /* one for each tap, and one more */
    struct rlimit old_file_limit;
    struct history history;
    char record[RING_RECORD_MAX_BYTES];
};

void *perf_counters_open(const struct perf_spec specs[], size_t count, struct arena *arena,
                         struct error *error)
{
    struct perf_counters *all = arena_array(arena, 1, sizeof *all);
    struct counter *counters = arena_array(arena, count, sizeof *counters);
    if (all && counters) {
        *all = (struct perf_counters){arena, counters, .counter_count = count};
        for (size_t i = 0; i < count; i++)
            counters[i].spec = specs[i];
        /* Events times CPUs is more than the usual 1024 on a large machine. */
        getrlimit(RLIMIT_NOFILE, &all->old_file_limit);
        rlim_t most = all->old_file_limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){most, most});
        if (taps_open(&all->taps, counters, count, arena)) {
            all->polls = arena_array(arena, all->taps.count + 1, sizeof *all->polls);
            if (all->polls)
                return all;
        }
        perf_counters_close(all);
    }
    (void)FAIL_MEMORY(error);
    return NULL;
}

void perf_counters_exec(void *state, const char *path, char *const argv[], char *const envp[])
{
    const struct perf_counters *all = state;
    setrlimit(RLIMIT_NOFILE, &all->old_file_limit);
    execve(path, argv, envp);
}

static void drain(struct perf_counters *all)
{
    for (struct tap *tap = all->taps.items; tap < all->taps.items + all->taps.count; tap++)
        while (tap->ring.page && ring_next(&tap->ring, all->record))
            history_add(&all->history, all->record, tap->counter ? &tap->counter->spec : NULL,
                        tap->is_first, all->arena);
}

void perf_counters_attend(void *state, int fd)
{
    struct perf_counters *all = state;
    size_t count = all->taps.no_threads ? 0 : all->taps.count;
    all->polls[count] = (struct pollfd){fd, .events = POLLIN};
    for (size_t i = 0; i < count; i++)
        all->polls[i] = (struct pollfd){all->taps.items[i].fd, .events = POLLIN};
    while (poll(all->polls, count + 1, -1) > 0 && !all->polls[count].revents)
        drain(all);
}

static bool overflowed(const struct taps *taps, const struct counter *counter)
{
    for (size_t i = 0; i < taps->count; i++)
        if (taps->items[i].counter == counter && taps->items[i].ring.overflowed)
            return true;
    return false;
}

/* The kernel keeps this sum over all threads itself, so it does not depend on any record. It is
 * all zero if it cannot be read. */
static struct perf_value read_sum(const struct taps *taps, enum event_id event)
{
    struct perf_value sum = {0}, part;
    for (const struct tap *tap = taps->items; tap < taps->items + taps->count; tap++) {
        if (!tap->counter || tap->counter->spec.event != event)
            continue;
        if (read(tap->fd, &part, sizeof part) != sizeof part)
            return (struct perf_value){0};
        perf_value_add(&sum, part);
    }
    return sum;
}

static void read_totals(struct perf_counters *all, struct tally *tally,
                        uint64_t raw_totals[EVENT_COUNT])
{
    /* First, so that children that still run cannot make it longer than the others. */
    struct perf_value task_clock = read_sum(&all->taps, EVENT_CPU_TIME);
    for (size_t i = 0; i < all->counter_count; i++) {
        const struct counter *counter = &all->counters[i];
        struct reading *total = &tally->totals[counter->spec.event];
        struct perf_value sum = read_sum(&all->taps, counter->spec.event);
        raw_totals[counter->spec.event] = sum.count;
        if (counter->tap_count == 0) {
            *total =
                reading_unavailable(perf_refusal(&counter->spec, counter->open_errno, all->arena));
        } else if (sum.enabled_ns == 0) {
            *total = reading_unavailable("Linux did not start this counter");
        } else {
            sum.enabled_ns = perf_whole_time(sum, task_clock);
            *total = perf_reading(&counter->spec, sum);
        }
        all->history.multiplexed |= total->origin == ORIGIN_SCALED;
    }
}

/* Gives a reason for each value that is missing or not to be trusted. Returns whether records of
 * this counter were lost. */
static bool explain_gaps(const struct perf_counters *all, const struct counter *counter,
                         bool adds_up, struct tally *tally)
{
    enum event_id event = counter->spec.event;
    if (all->history.gap && counter->tap_count)
        tally->totals[event] = reading_unavailable(all->history.gap);

    bool all_told = true;
    for (size_t i = 0; i < tally->thread_count; i++)
        all_told &= tally->threads[i].end_ns != 0;
    bool lost =
        all->history.has_counts && (overflowed(&all->taps, counter) || (all_told && !adds_up));

    const char *reason = "Linux gives a thread's own count when it ends, and that was not seen";
    if (counter->tap_count == 0)
        reason =
            arena_printf(all->arena, "a value for each thread %s", tally->totals[event].reason);
    else if (!all->history.has_counts)
        reason =
            "this version of Linux does not tell a thread's own count when it ends; a run with "
            "exact events, such as --source software -e instructions, has values for each thread";
    else if (lost)
        reason = RECORDS_LOST;
    for (size_t i = 0; i < tally->thread_count; i++) {
        struct reading *reading = &tally->threads[i].events[event];
        /* A thread that is just ending may have sent the counts of only some CPUs. */
        if (lost || (reading_known(reading) ? tally->threads[i].running : !reading->reason))
            *reading = reading_unavailable(reason);
    }
    return lost;
}

bool perf_counters_read(void *state, struct tally *tally, struct error *error)
{
    struct perf_counters *all = state;
    uint64_t raw_totals[EVENT_COUNT] = {0}, sums[EVENT_COUNT] = {0};
    drain(all);
    read_totals(all, tally, raw_totals);
    if (!history_tell(&all->history, tally, sums))
        return FAIL_MEMORY(error);

    bool lost = overflowed(&all->taps, NULL);
    for (size_t i = 0; i < all->counter_count; i++) {
        enum event_id event = all->counters[i].spec.event;
        lost |= explain_gaps(all, &all->counters[i], sums[event] == raw_totals[event], tally);
    }

    tally->threads_missing = lost || all->taps.no_threads || all->history.gap;
    if (all->taps.no_threads)
        texts_add(&tally->warnings, tally->arena,
                  arena_printf(tally->arena, "only totals are given: following threads %s",
                               all->taps.no_threads));
    if (lost)
        texts_add(&tally->warnings, tally->arena,
                  RECORDS_LOST ": some are not listed or lack values, but the totals include them");
    return true;
}

void perf_counters_close(void *state)
{
    struct perf_counters *all = state;
    taps_close(&all->taps);
    setrlimit(RLIMIT_NOFILE, &all->old_file_limit);
}
