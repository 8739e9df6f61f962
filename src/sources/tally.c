#include "sources/tally.h"

void readings_blank(struct reading readings[EVENT_COUNT])
{
    for (enum event_id event = 0; event < EVENT_COUNT; event++)
        readings[event] = reading_unavailable(NULL);
}

struct tally tally_blank(struct arena *arena)
{
    struct tally tally = {.arena = arena};
    readings_blank(tally.totals);
    return tally;
}

bool tally_add_threads(struct tally *tally, size_t count)
{
    tally->threads = arena_array(tally->arena, count, sizeof *tally->threads);
    if (!tally->threads)
        return false;
    tally->thread_count = count;
    for (size_t i = 0; i < count; i++) {
        tally->threads[i].cpu = -1;
        readings_blank(tally->threads[i].events);
    }
    return true;
}

static struct reading sum_threads(const struct tally *tally, enum event_id event)
{
    struct reading sum = reading_count(ORIGIN_HARDWARE, 0);
    for (size_t i = 0; i < tally->thread_count; i++) {
        sum.count += tally->threads[i].events[event].count;
        reading_weaken(&sum, &tally->threads[i].events[event]);
    }
    if (reading_known(&sum) && (tally->threads_missing || tally->thread_count == 0))
        return reading_unavailable("some of the program's threads could not be followed");
    return sum;
}

static uint64_t nanoseconds(struct timeval time)
{
    return time.tv_sec * UINT64_C(1000000000) + time.tv_usec * UINT64_C(1000);
}

static struct reading from_usage(enum event_id event, const struct rusage *usage,
                                 enum origin time_origin)
{
    switch (event) {
    case EVENT_CPU_TIME:
        return reading_count(time_origin,
                             nanoseconds(usage->ru_utime) + nanoseconds(usage->ru_stime));
    case EVENT_PAGE_FAULTS:
        return reading_count(ORIGIN_KERNEL, usage->ru_minflt + usage->ru_majflt);
    case EVENT_CONTEXT_SWITCHES:
        return reading_count(ORIGIN_KERNEL, usage->ru_nvcsw + usage->ru_nivcsw);
    default:
        return reading_unavailable(NULL);
    }
}

static bool has_running_thread(const struct tally *tally)
{
    for (size_t i = 0; i < tally->thread_count; i++)
        if (tally->threads[i].running)
            return true;
    return false;
}

void tally_total(struct tally *tally, enum event_id event, const struct rusage *usage,
                 enum origin time_origin)
{
    struct reading *total = &tally->totals[event];
    struct reading sum = sum_threads(tally, event);
    struct reading used = from_usage(event, usage, time_origin);
    if (reading_known(&sum)) {
        *total = sum;
        return;
    }
    if (!reading_known(total) && reading_known(&used)) {
        *total = used;
        if (has_running_thread(tally))
            texts_add(&tally->warnings, tally->arena,
                      arena_printf(tally->arena,
                                   "the total of %s leaves out the children that were running",
                                   portable_events[event].name));
    }
    if (!reading_known(total) && !total->reason)
        *total = sum;
    if (tally->thread_count == 1 && !tally->threads_missing)
        tally->threads[0].events[event] = *total;
}
