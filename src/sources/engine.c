/* The engine as a source. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "engine/host/run.h"
#include "sources/source.h"

// clang-format off
#define COUNT(name) {EVENT_##name, ENGINE_##name, ENGINE_##name, false}
#define FLOPS(name) {EVENT_FLOPS_##name, ENGINE_FLOPS_##name, ENGINE_FLOPS_##name, true}
// clang-format on

/* Each event is the sum of the engine's counts from first to last. */
static const struct {
    enum event_id event;
    enum engine_event first, last;
    bool is_flops;
} exact_events[] = {
    COUNT(INSTRUCTIONS),
    COUNT(BRANCHES),
    COUNT(LOADS),
    COUNT(STORES),
    COUNT(LOAD_BYTES),
    COUNT(STORE_BYTES),
    {EVENT_FLOPS_DP, ENGINE_FLOPS_DP_SCALAR, ENGINE_FLOPS_DP_512, true},
    FLOPS(DP_SCALAR),
    FLOPS(DP_128),
    FLOPS(DP_256),
    FLOPS(DP_512),
    FLOPS(DP_ADD),
    FLOPS(DP_MULTIPLY),
    FLOPS(DP_DIVIDE),
    FLOPS(DP_FMA),
    {EVENT_FLOPS_SP, ENGINE_FLOPS_SP_SCALAR, ENGINE_FLOPS_SP_512, true},
    FLOPS(SP_SCALAR),
    FLOPS(SP_128),
    FLOPS(SP_256),
    FLOPS(SP_512),
    FLOPS(SP_ADD),
    FLOPS(SP_MULTIPLY),
    FLOPS(SP_DIVIDE),
    FLOPS(SP_FMA),
    COUNT(FP_256_INSTRUCTIONS),
    COUNT(OTHER_FP_INSTRUCTIONS),
    COUNT(FP_DIVIDES),
    COUNT(INTEGER_DIVIDES),
};

static const struct {
    enum event_id event;
    enum engine_usage usage;
    enum origin origin;
} usage_events[] = {
    {EVENT_CPU_TIME, ENGINE_CPU_TIME_NS, ORIGIN_ESTIMATED},
    {EVENT_PAGE_FAULTS, ENGINE_PAGE_FAULTS, ORIGIN_KERNEL},
    {EVENT_CONTEXT_SWITCHES, ENGINE_CONTEXT_SWITCHES, ORIGIN_KERNEL},
    {EVENT_CPU_MIGRATIONS, ENGINE_CPU_MIGRATIONS, ORIGIN_KERNEL},
};

struct engine_counters {
    struct engine_run *run;
    bool wants_flops;
};

static void engine_survey(struct reading offers[EVENT_COUNT], const bool wanted[EVENT_COUNT],
                          struct arena *arena)
{
    (void)wanted;
    const char *refusal = engine_refusal();
    struct reading exact = refusal ? reading_unavailable(arena_printf(arena, "%s", refusal))
                                   : reading_count(ORIGIN_EXACT, 0);
    for (size_t i = 0; i < COUNT_OF(exact_events); i++)
        offers[exact_events[i].event] = exact;
    for (size_t i = 0; !refusal && i < COUNT_OF(usage_events); i++)
        offers[usage_events[i].event] = reading_count(usage_events[i].origin, 0);
}

static void *engine_open(const bool wanted[EVENT_COUNT], struct arena *arena, struct error *error)
{
    struct engine_counters *counters = arena_array(arena, 1, sizeof *counters);
    if (counters)
        counters->run = engine_run_open(wanted[EVENT_CPU_MIGRATIONS]);
    if (!counters || !counters->run) {
        error_format(error, "cannot set up the engine's shared memory: %s", strerror(errno));
        return NULL;
    }
    for (size_t i = 0; i < COUNT_OF(exact_events); i++)
        counters->wants_flops |= exact_events[i].is_flops && wanted[exact_events[i].event];
    return counters;
}

static void engine_exec(void *state, const char *path, char *const argv[], char *const envp[])
{
    const struct engine_counters *counters = state;
    engine_run_exec(counters->run, path, argv, envp);
}

static void convert_thread(const struct engine_thread *from, struct thread_tally *to,
                           struct arena *arena)
{
    to->pid = from->pid;
    to->tid = from->tid;
    to->cpu = (int)from->usage[ENGINE_LAST_CPU];
    to->running = from->running;
    to->start_ns = from->start_ns;
    to->end_ns = from->end_ns;

    const char *gap =
        from->gap[0] ? arena_printf(arena, "%.*s", ENGINE_REASON_SIZE, from->gap) : NULL;
    for (size_t i = 0; i < COUNT_OF(exact_events); i++) {
        uint64_t count = 0;
        for (size_t part = exact_events[i].first; part <= exact_events[i].last; part++)
            count += from->counts[part];
        to->events[exact_events[i].event] =
            gap ? reading_unavailable(gap) : reading_count(ORIGIN_EXACT, count);
    }
    const char *unknown = gap ? gap
                              : "Linux's figure for a thread could not be read, as happens when "
                                "it is killed or /proc is absent";
    for (size_t i = 0; i < COUNT_OF(usage_events); i++) {
        int64_t usage = from->usage[usage_events[i].usage];
        to->events[usage_events[i].event] = usage == ENGINE_USAGE_UNKNOWN
                                                ? reading_unavailable(unknown)
                                                : reading_count(usage_events[i].origin, usage);
    }
}

static bool engine_read(void *state, struct tally *tally, struct error *error)
{
    const struct engine_counters *counters = state;
    struct engine_thread *threads;
    size_t count;
    if (!engine_run_read(counters->run, &threads, &count))
        return FAIL(error, "cannot read the engine's counts: %s", strerror(errno));

    bool added = tally_add_threads(tally, count);
    uint64_t uncounted = 0;
    for (size_t i = 0; added && i < count; i++) {
        convert_thread(&threads[i], &tally->threads[i], tally->arena);
        uncounted += threads[i].counts[ENGINE_OTHER_FP_INSTRUCTIONS];
        /* What runs natively may start threads and children that the engine never sees. */
        tally->threads_missing |= threads[i].gap[0] != '\0';
    }
    free(threads);

    if (uncounted && counters->wants_flops)
        texts_add(&tally->warnings, tally->arena,
                  arena_printf(tally->arena,
                               "%" PRIu64 " x87 or half-precision arithmetic instructions ran, "
                               "which are in no flop count",
                               uncounted));
    return added || FAIL_MEMORY(error);
}

static void engine_close(void *state)
{
    const struct engine_counters *counters = state;
    engine_run_close(counters->run);
}

const struct source engine_source = {
    .time_origin = ORIGIN_ESTIMATED,
    .estimates_cycles = true,
    .survey = engine_survey,
    .open = engine_open,
    .exec = engine_exec,
    .read = engine_read,
    .close = engine_close,
};
