#include "engine/host/read.h"

#include <stdlib.h>
#include <unistd.h>

#include "engine/host/gap.h"
#include "engine/ledger/usage.h"
#include "engine/sys/kernel.h"

#define NS_PER_SECOND INT64_C(1000000000)
#define READ_ATTEMPTS 200
#define RETRY_MICROSECONDS 1000

/* The number of a killed thread may since have gone to another, which then started later. */
static bool is_running(const struct ledger *ledger, struct engine_thread *thread)
{
    int64_t ticks =
        usage_of_stranger(thread->usage, ledger->count_migrations, thread->pid, thread->tid);
    int64_t suspended_ns = kernel_clock_ns(CLOCK_BOOTTIME) - kernel_clock_ns(CLOCK_MONOTONIC);
    int64_t start_ns = ticks * (NS_PER_SECOND / sysconf(_SC_CLK_TCK)) - suspended_ns;
    if (ticks >= 0 && llabs(start_ns - thread->start_ns) < 2 * NS_PER_SECOND)
        return true;
    for (int i = 0; i < ENGINE_USAGE_COUNT; i++)
        thread->usage[i] = ENGINE_USAGE_UNKNOWN;
    return false;
}

static bool add_tally(struct ledger *ledger, uint32_t number, uint64_t *counts)
{
    uint32_t index = ledger->records[number].tally % LEDGER_TALLIES;
    if (ledger->claims[index].record != number)
        return true;
    struct tally *tally = ledger_map_tally(ledger, index, NULL);
    if (!tally)
        return false;
    tally_sum(tally, counts);
    munmap(tally, sizeof(*tally));
    return true;
}

/* Returns why it could not, if so. */
static enum gap read_counts(struct ledger *ledger, uint32_t number, struct engine_thread *thread)
{
    const struct record *record = &ledger->records[number];
    for (int attempt = 0; attempt < READ_ATTEMPTS; attempt++) {
        uint32_t sequence = record->sequence;
        thread->end_ns = record->end_ns;
        for (int event = 0; event < ENGINE_EVENT_COUNT; event++)
            thread->counts[event] = record->counts[event];
        if (!add_tally(ledger, number, thread->counts))
            return GAP_NO_MEMORY;
        if (sequence % 2 == 0 && sequence == record->sequence)
            return GAP_NONE;
        usleep(RETRY_MICROSECONDS);
    }
    return GAP_KILLED_IN_ENGINE;
}

static void read_thread(struct ledger *ledger, uint32_t number, struct engine_thread *thread)
{
    const struct record *record = &ledger->records[number];
    *thread = (struct engine_thread){
        .pid = record->pid, .tid = record->tid, .start_ns = record->start_ns};
    thread->running = record->end_ns == 0 && is_running(ledger, thread);
    enum gap failure = read_counts(ledger, number, thread);
    gap_describe(thread->gap, record->gap != GAP_NONE ? record->gap : failure, record);
    if (thread->end_ns == 0)
        return;
    thread->running = false;
    for (int i = 0; i < ENGINE_USAGE_COUNT; i++)
        thread->usage[i] = record->usage[i];
}

bool ledger_read_threads(struct ledger *ledger, struct engine_thread **threads, size_t *count)
{
    uint32_t last = ledger->record_count;
    if (last >= LEDGER_RECORDS)
        last = LEDGER_RECORDS - 1;
    *count = 0;
    *threads = calloc(last + 1, sizeof(**threads));
    if (!*threads)
        return false;
    for (uint32_t number = 1; number <= last; number++)
        if (ledger->records[number].tid != 0)
            read_thread(ledger, number, &(*threads)[(*count)++]);
    return true;
}
