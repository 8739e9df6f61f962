#include "engine/runtime/regions.h"

#include <sys/resource.h>

/* Linux allows 65,530 mappings by default, and no two regions here touch unless they differ. */
#define MAX_REGIONS 32768
#define KEPT_CHANGES 64
#define STACK_GROWTH_BOUND (1024 * MIB)

/* Sorted, and not overlapping. */
static struct code_region regions[MAX_REGIONS];
static size_t region_count;
/* Odd while the table changes, so that looking up needs no lock. */
static atomic_uint version;

static struct code_region changes[KEPT_CHANGES];
static _Atomic uint64_t change_count;

/* The first region that ends after the address. */
static size_t first_after(uint64_t address)
{
    size_t low = 0;
    size_t high = region_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (regions[middle].end > address)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

bool regions_overlap(uint64_t start, uint64_t end)
{
    size_t i = first_after(start);
    return i < region_count && regions[i].start < end;
}

enum region_kind regions_kind(uint64_t start, uint64_t end)
{
    size_t i = first_after(start);
    if (i == region_count || regions[i].start > start || regions[i].end < end)
        return REGION_NONE;
    return regions[i].is_volatile ? REGION_VOLATILE : REGION_STABLE;
}

static void insert_at(size_t index, struct code_region region)
{
    for (size_t i = region_count++; i > index; i--)
        regions[i] = regions[i - 1];
    regions[index] = region;
}

static void erase_at(size_t index)
{
    region_count--;
    for (size_t i = index; i < region_count; i++)
        regions[i] = regions[i + 1];
}

/* Returns whether any of what it removed was stable. */
static bool cut_out(uint64_t start, uint64_t end)
{
    bool had_stable = false;
    for (size_t i = first_after(start); i < region_count && regions[i].start < end;) {
        struct code_region old = regions[i];
        had_stable |= !old.is_volatile;
        erase_at(i);
        if (old.start < start)
            insert_at(i++, (struct code_region){old.start, start, old.is_volatile});
        if (old.end > end)
            insert_at(i++, (struct code_region){end, old.end, old.is_volatile});
    }
    return had_stable;
}

static void join_with_next(size_t index)
{
    if (index + 1 < region_count && regions[index].end == regions[index + 1].start &&
        regions[index].is_volatile == regions[index + 1].is_volatile) {
        regions[index].end = regions[index + 1].end;
        erase_at(index + 1);
    }
}

bool regions_set(uint64_t start, uint64_t end, enum region_kind kind)
{
    if (region_count + 2 > MAX_REGIONS)
        return false;
    if (start >= end)
        return true;
    version++;
    if (regions_overlap(start, end)) {
        changes[change_count % KEPT_CHANGES] = (struct code_region){start, end, false};
        change_count++;
        /* Other threads learn of the change when they next leave their caches. New code at an old
         * address is reached by an indirect branch, so make those leave. */
        if (cut_out(start, end))
            for (struct thread *thread = process.threads; thread; thread = thread->next)
                cache_forget_lookups(&thread->cache);
    }
    if (kind != REGION_NONE) {
        size_t i = first_after(start);
        insert_at(i, (struct code_region){start, end, kind == REGION_VOLATILE});
        join_with_next(i);
        if (i > 0)
            join_with_next(i - 1);
    }
    version++;
    return true;
}

static bool look_up(uint64_t pc, struct code_region *region)
{
    size_t i = first_after(pc);
    bool found = i < region_count && regions[i].start <= pc;
    if (found) {
        *region = regions[i];
        /* An instruction may lie across two regions, one of which is then volatile. */
        if (region->end - pc < ZYDIS_MAX_INSTRUCTION_LENGTH && i + 1 < region_count &&
            regions[i + 1].start == region->end)
            *region = (struct code_region){region->start, regions[i + 1].end, true};
    }
    return found;
}

bool regions_find(uint64_t pc, struct code_region *region)
{
    unsigned before = version;
    bool found = look_up(pc, region);
    atomic_thread_fence(memory_order_acquire);
    if (before % 2 == 0 && before == version)
        return found;
    lock_take(&process.lock);
    found = look_up(pc, region);
    lock_release(&process.lock);
    return found;
}

uint64_t regions_stack_reach(void)
{
    struct rlimit limit = {0};
    KERNEL(getrlimit, RLIMIT_STACK, &limit);
    return page_up(limit.rlim_cur < STACK_GROWTH_BOUND ? limit.rlim_cur : STACK_GROWTH_BOUND);
}

uint64_t regions_change_count(void)
{
    return change_count;
}

bool regions_catch_up(struct thread *thread)
{
    while (thread->seen_changes != change_count) {
        struct code_region change = changes[thread->seen_changes % KEPT_CHANGES];
        atomic_thread_fence(memory_order_acquire);
        uint64_t behind = change_count - thread->seen_changes;
        if (behind >= KEPT_CHANGES ||
            !cache_retire_range(&thread->cache, change.start, change.end)) {
            thread->seen_changes += behind;
            return false;
        }
        thread->seen_changes++;
    }
    return true;
}
