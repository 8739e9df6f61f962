#include "sources/perf/event.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

#define NO_FREE_COUNTER                                                                            \
    "needs a free counter in the PMU; ask for fewer events, or stop the other program that uses "  \
    "it"

struct perf_event_attr perf_attributes(const struct perf_spec *spec)
{
    return (struct perf_event_attr){
        .size = sizeof(struct perf_event_attr),
        .type = spec->type,
        .config = spec->config,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .exclude_kernel = !spec->needs_kernel_mode,
        .exclude_hv = !spec->needs_kernel_mode,
    };
}

int perf_open(struct perf_event_attr *attributes, int cpu, int leader_fd)
{
    return (int)syscall(SYS_perf_event_open, attributes, 0, cpu, leader_fd, PERF_FLAG_FD_CLOEXEC);
}

static long paranoid_level(void)
{
    char text[16] = "";
    FILE *file = fopen("/proc/sys/kernel/perf_event_paranoid", "re");
    if (!file)
        return -1;
    long level = fgets(text, sizeof text, file) ? strtol(text, NULL, 10) : -1;
    fclose(file);
    return level;
}

const char *perf_refusal(const struct perf_spec *spec, int cause, struct arena *arena)
{
    if (cause == ENOENT || cause == EOPNOTSUPP || cause == ENODEV)
        return "needs a PMU with this event, which this machine lacks (as most virtual ones do)";
    long needed = spec->needs_kernel_mode ? 1 : 2;
    long level = paranoid_level();
    if (cause == EACCES && level > needed)
        return arena_printf(arena, "needs sysctl kernel.perf_event_paranoid <= %ld (it is %ld)",
                            needed, level);
    if (cause == EACCES || cause == EPERM || cause == ENOSYS)
        return "needs the perf_event_open system call, which is forbidden here (a container needs "
               "CAP_PERFMON)";
    return arena_printf(arena, "needs perf_event_open, which failed: %s", strerror(cause));
}

void perf_value_add(struct perf_value *sum, struct perf_value part)
{
    sum->count += part.count;
    sum->running_ns += part.running_ns;
    sum->enabled_ns = MAX(sum->enabled_ns, part.enabled_ns);
}

/* Events are stopped and read one by one, so their times never quite agree. */
static bool covers(uint64_t part_ns, uint64_t whole_ns)
{
    return part_ns >= whole_ns - whole_ns / 1000;
}

uint64_t perf_whole_time(struct perf_value value, struct perf_value task_clock)
{
    /* An event on one CPU should be enabled while the program runs on any, but Linux 7.2 loses
     * part of that time. The task clock, which is never multiplexed, shows whether this kernel
     * does. It cannot simply take over: up to Linux 6.1 it runs a little longer at every switch. */
    if (covers(task_clock.enabled_ns, task_clock.running_ns) && task_clock.running_ns > 0)
        return MIN(value.enabled_ns, task_clock.running_ns);
    return task_clock.running_ns ? task_clock.running_ns : value.enabled_ns;
}

struct reading perf_reading(const struct perf_spec *spec, struct perf_value value)
{
    if (spec->origin == ORIGIN_KERNEL || covers(value.running_ns, value.enabled_ns))
        return reading_count(spec->origin, value.count);
    if (value.running_ns == 0)
        return reading_unavailable(NO_FREE_COUNTER);
    double share = (double)value.running_ns / (double)value.enabled_ns;
    struct reading scaled =
        reading_count(ORIGIN_SCALED, (uint64_t)((double)value.count / share + 0.5));
    scaled.share = share;
    return scaled;
}

/* No predictor gets all of these branches right, so every generic event moves. */
static void exercise(void)
{
    uint32_t random = 1;
    for (int i = 0; i < 10000; i++) {
        random = random * 1664525 + 1013904223;
        if (random >> 31)
            __asm__ volatile("nop");
    }
}

/* A PMU that others use too gives this event its turn only after some timer ticks. */
static struct perf_value count_a_little(int fd)
{
    const uint64_t patience_ns = 50000000;
    struct perf_value value = {0};
    for (int round = 0; round < 10000 && value.count == 0; round++) {
        exercise();
        if (read(fd, &value, sizeof value) != sizeof value ||
            value.running_ns > patience_ns / 100 || value.enabled_ns > patience_ns)
            break;
    }
    return value;
}

struct reading perf_probe(const struct perf_spec *spec, bool must_count, struct arena *arena)
{
    struct perf_event_attr attributes = perf_attributes(spec);
    int fd = perf_open(&attributes, -1, -1);
    if (fd < 0)
        return reading_unavailable(perf_refusal(spec, errno, arena));
    struct perf_value value = must_count ? count_a_little(fd) : (struct perf_value){.count = 1};
    close(fd);
    if (value.count > 0)
        return reading_count(spec->origin, 0);
    return reading_unavailable(
        value.running_ns == 0
            ? NO_FREE_COUNTER
            : "needs a PMU that counts it; this machine's accepts the event and counts nothing");
}
