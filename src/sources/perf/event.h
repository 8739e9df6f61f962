/* One perf_event counter: opening it, and what its answers mean. */
#ifndef RIDGE_SOURCES_PERF_EVENT_H
#define RIDGE_SOURCES_PERF_EVENT_H

#include <linux/perf_event.h>

#include "base/arena.h"
#include "events/event.h"
#include "events/reading.h"

struct perf_spec {
    enum event_id event;
    uint32_t type;
    uint64_t config;
    enum origin origin;
    bool needs_kernel_mode;
};

/* What read() and PERF_RECORD_READ give for the attributes of perf_attributes. */
struct perf_value {
    uint64_t count;
    uint64_t enabled_ns;
    uint64_t running_ns;
};

struct perf_event_attr perf_attributes(const struct perf_spec *spec);

/* Opens on the calling thread, on one CPU or (-1) on any, in a leader's group or (-1) alone.
 * Returns -1 and sets errno on failure. */
int perf_open(struct perf_event_attr *attributes, int cpu, int leader_fd);

/* Why perf_open failed with this errno, and what would help. */
const char *perf_refusal(const struct perf_spec *spec, int cause, struct arena *arena);

/* Adds what the same event counted on another CPU. */
void perf_value_add(struct perf_value *sum, struct perf_value part);

/* The time that an event, summed over CPUs, should have run. */
uint64_t perf_whole_time(struct perf_value value, struct perf_value task_clock);

struct reading perf_reading(const struct perf_spec *spec, struct perf_value value);

/* Whether the event opens here, and with must_count whether a short loop moves it: some virtual
 * machines have a PMU that opens and counts nothing. */
struct reading perf_probe(const struct perf_spec *spec, bool must_count, struct arena *arena);

#endif
