#include "sources/perf/event.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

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
        return "needs a PMU that counts it, and this machine has none (virtual machines rarely do)";
    long needed = spec->needs_kernel_mode ? 1 : 2;
    long level = paranoid_level();
    if (cause == EACCES && level > needed)
        return arena_printf(arena, "needs sysctl kernel.perf_event_paranoid <= %ld (it is %ld)",
                            needed, level);
    if (cause == EACCES || cause == EPERM || cause == ENOSYS)
        return "needs the perf_event_open system call, which is forbidden here (a container needs "
               "CAP_PERFMON)";
    return arena_printf(arena, "perf_event_open failed: %s", strerror(cause));
}

void perf_value_add(struct perf_value *sum, struct perf_value part)
{
    /* Each CPU's event is enabled while the thread runs anywhere. They are stopped one by one, so
     * only the shortest of those times can have been covered. */
    if (sum->running_ns == 0)
        sum->enabled_ns = part.running_ns ? part.enabled_ns : MAX(sum->enabled_ns, part.enabled_ns);
    else if (part.running_ns)
        sum->enabled_ns = MIN(sum->enabled_ns, part.enabled_ns);
    sum->count += part.count;
    sum->running_ns += part.running_ns;
}

struct reading perf_reading(const struct perf_spec *spec, struct perf_value value)
{
    /* The times of a thread that still runs are read one by one, and never quite agree. */
    if (spec->origin == ORIGIN_KERNEL ||
        value.running_ns >= value.enabled_ns - value.enabled_ns / 1000)
        return reading_count(spec->origin, value.count);
    if (value.running_ns == 0)
        return reading_unavailable("the PMU never had a counter free for it; ask for fewer events, "
                                   "or stop the other program that uses the PMU");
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

struct reading perf_probe(const struct perf_spec *spec, bool must_count, struct arena *arena)
{
    struct perf_event_attr attributes = perf_attributes(spec);
    int fd = perf_open(&attributes, -1, -1);
    if (fd < 0)
        return reading_unavailable(perf_refusal(spec, errno, arena));
    struct perf_value value;
    bool counts = true;
    if (must_count) {
        exercise();
        counts = read(fd, &value, sizeof value) == sizeof value && value.count > 0;
    }
    close(fd);
    return counts ? reading_count(spec->origin, 0)
                  : reading_unavailable("needs a PMU that counts it; this machine's accepts the "
                                        "event and counts nothing");
}
