#include "engine/runtime/dispatch.h"

#include "engine/runtime/isolate.h"
#include "engine/runtime/regions.h"
#include "engine/runtime/signals.h"
#include "engine/runtime/switch.h"
#include "engine/runtime/syscalls.h"
#include "engine/sys/user.h"
#include "engine/translate/recover.h"
#include "engine/translate/translate.h"

#define VSYSCALL_PAGE UINT64_C(0xffffffffff600000)

void abandon(struct thread *thread, enum gap gap)
{
    struct task_group *group = thread->group;
    lock_take(&process.lock);
    for (struct thread *other = process.threads; other; other = other->next)
        if (!other->is_free && other->group == group)
            record_set_gap(other->record, gap, process.program_path);
    signals_hand_back(group);
    group->abandoned = true;
    for (struct thread *other = process.threads; other; other = other->next)
        cache_forget_lookups(&other->cache);
    lock_release(&process.lock);
}

static _Noreturn void go_to(struct thread *thread, uint64_t address)
{
    thread->cache.gate.next = address;
    switch_enter(thread);
}

/* The page cannot be read. The kernel emulates a call to it, so make that call from here. */
static bool call_vsyscall(struct context *context)
{
    uint64_t return_address = 0;
    if (page_down(context->pc) != VSYSCALL_PAGE ||
        !user_read(&return_address, context->gpr[RSP], sizeof(return_address)))
        return false;
    uint64_t (*function)(uint64_t, uint64_t, uint64_t) =
        (uint64_t(*)(uint64_t, uint64_t, uint64_t))context->pc;
    context->gpr[RAX] = function(context->gpr[RDI], context->gpr[RSI], context->gpr[RDX]);
    context->gpr[RSP] += sizeof(return_address);
    context->pc = return_address;
    return true;
}

/* Returns NULL if the program cannot go on at its pc, having arranged what happens instead. */
static const struct block *translate_here(struct thread *thread, enum arrival arrival)
{
    struct context *context = context_of(thread);
    struct code_region region;
    if (!regions_find(context->pc, &region)) {
        if (!call_vsyscall(context))
            signals_raise_fetch_fault(thread, context->pc);
        return NULL;
    }
    uint64_t fs_base = isolate_begin(thread);
    enum decode_status status = translate(&thread->cache, context->pc, &region, arrival);
    isolate_end(thread, fs_base);
    if (status == DECODE_CUT_SHORT)
        signals_raise_fetch_fault(thread, region.end);
    else if (status == DECODE_UNSUPPORTED)
        abandon(thread, GAP_UNKNOWN_INSTRUCTION);
    return cache_find(&thread->cache, context->pc);
}

/* Enters the cache at the program's pc, and makes the way that led here a direct one. Returns if it
 * has anything else to do first. */
static void enter_cache(struct thread *thread, const struct exit *exit)
{
    struct cache *cache = &thread->cache;
    if (!regions_catch_up(thread) || !cache_has_room(cache, TRANSLATE_MAX_BLOCKS + 1)) {
        thread_flush(thread);
        return;
    }
    if (exit && exit->kind == EXIT_STALE && !cache->blocks[exit->origin].retired)
        cache_retire(cache, &cache->blocks[exit->origin]);

    enum arrival arrival = !exit                                ? ARRIVAL_DIRECT
                           : exit->kind == EXIT_LOOKUP_MISS     ? ARRIVAL_INDIRECT
                           : exit->kind == EXIT_BACKWARD_BRANCH ? ARRIVAL_LOOP
                                                                : ARRIVAL_DIRECT;
    const struct block *block = cache_find(cache, context_of(thread)->pc);
    if (block && arrival == ARRIVAL_INDIRECT)
        translate_landing(cache, block->pc);
    if (!block && !(block = translate_here(thread, arrival)))
        return;
    if (exit && (exit->kind == EXIT_BRANCH || exit->kind == EXIT_BACKWARD_BRANCH))
        patch_branch(&cache->hot_code[exit->origin], block_entry(cache, block));

    /* A thread that changed code meanwhile may have cleared the table before our new entry. */
    atomic_thread_fence(memory_order_seq_cst);
    if (thread->seen_changes != regions_change_count())
        cache_forget_lookups(cache);
    else
        go_to(thread, (uintptr_t)block_entry(cache, block));
}

/* The books are closed, so nothing more may be seen to happen. The kill is on its way. */
static void wait_if_ending(const struct thread *thread)
{
    while (thread->group->ended_by)
        KERNEL(pause);
}

void dispatch(struct thread *thread)
{
    const struct exit *exit = cache_take_exit(&thread->cache);
    if (exit)
        recover_at_exit(&thread->cache, exit);
    wait_if_ending(thread);
    if (exit && exit->kind == EXIT_SYSCALL)
        syscalls_handle(thread);

    for (;; exit = NULL) {
        wait_if_ending(thread);
        if (thread->cache.gate.signal_pending) {
            signals_deliver(thread);
        } else if (thread->group->abandoned) {
            signals_use_program_stack(thread);
            go_to(thread, context_of(thread)->pc);
        } else {
            enter_cache(thread, exit);
        }
    }
}
