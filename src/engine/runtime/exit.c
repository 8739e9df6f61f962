#include "engine/runtime/exit.h"

#include "engine/ledger/usage.h"
#include "engine/runtime/signals.h"
#include "engine/runtime/syscalls.h"

static bool counts_for_a_record(const struct thread *thread)
{
    return process.ledger->claims[thread->tally_index].record != 0;
}

static bool is_sibling(const struct thread *thread, const struct thread *other)
{
    return other != thread && other->group == thread->group && !other->is_free &&
           counts_for_a_record(other);
}

void exit_sample_siblings(const struct thread *thread)
{
    for (struct thread *other = process.threads; other; other = other->next)
        if (is_sibling(thread, other))
            usage_of_sibling(other->record->usage, process.ledger->count_migrations,
                             other->tid ? other->tid : other->record->tid);
}

static void close_record(struct thread *thread)
{
    record_absorb(thread->record, &thread->cache.tally);
    process.ledger->claims[thread->tally_index].record = 0;
    thread->record->end_ns = kernel_clock_ns(CLOCK_MONOTONIC);
}

/* Returns with the lock, unless another thread is ending the process. */
static void lock_or_wait_for_the_end(const struct thread *thread)
{
    lock_take(&process.lock);
    if (!thread->group->ended_by)
        return;
    lock_release(&process.lock);
    for (;;)
        KERNEL(pause);
}

void exit_close_group(struct thread *thread)
{
    struct task_group *group = thread->group;
    lock_or_wait_for_the_end(thread);
    group->ended_by = thread;
    exit_sample_siblings(thread);
    for (struct thread *other = process.threads; other; other = other->next)
        if (is_sibling(thread, other))
            close_record(other);
    usage_of_self(thread->record->usage, process.ledger->count_migrations);
    close_record(thread);

    /* A vfork child can outlive the process whose memory it runs in. */
    if (group == &process.group)
        for (struct thread *other = process.threads; other; other = other->next)
            if (other->is_free || other->group == group)
                ledger_free_tally(process.ledger, other->tally_index, &other->cache.tally);
    lock_release(&process.lock);
}

long syscall_exit_group(struct syscall *call)
{
    if (!signals_block(call->thread, NULL))
        return SYSCALL_NOT_MADE;
    exit_close_group(call->thread);
    return syscall_pass(call);
}

long syscall_exit(struct syscall *call)
{
    struct thread *thread = call->thread;
    if (!signals_block(thread, NULL))
        return SYSCALL_NOT_MADE;
    lock_or_wait_for_the_end(thread);
    bool is_last = true;
    for (const struct thread *other = process.threads; other; other = other->next)
        is_last &= !is_sibling(thread, other);
    if (!is_last) {
        usage_of_self(thread->record->usage, process.ledger->count_migrations);
        close_record(thread);
    }
    lock_release(&process.lock);

    if (is_last)
        exit_close_group(thread);
    /* State that holds a group stays: the group's other threads, or a vfork parent, still use it.
     */
    if (is_last || thread->group == &thread->own_group)
        return syscall_pass(call);
    switch_exit(&thread->is_free, (long)call->arguments[0]);
}
