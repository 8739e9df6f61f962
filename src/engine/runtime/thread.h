/* The engine's state for each thread, for each set of threads that share signal actions, and for
 * the address space. */
#ifndef RIDGE_ENGINE_RUNTIME_THREAD_H
#define RIDGE_ENGINE_RUNTIME_THREAD_H

#include <signal.h>

#include "engine/launch/launch.h"
#include "engine/sys/lock.h"
#include "engine/translate/cache.h"

#define SIGNAL_COUNT 64
#define ENGINE_STACK_BYTES (256 * KIB)
#define SIGNAL_STACK_BYTES (64 * KIB)

/* As the kernel has it, which is not as libc has it. */
struct signal_action {
    uint64_t handler;
    uint64_t flags;
    uint64_t restorer;
    uint64_t mask;
};

/* What the program calls a process. A vfork child is one, in its parent's address space. */
struct task_group {
    int pid;
    /* The program's actions, by signal number. The kernel has the engine's. */
    struct signal_action actions[SIGNAL_COUNT + 1];
    /* Its threads go on natively from their next visit to the engine. */
    atomic_bool abandoned;
    /* The thread that is ending it, having closed the others' books. */
    struct thread *_Atomic ended_by;
};

/* A signal that the kernel has delivered to the engine, and the engine not yet to the program. All
 * signals are blocked meanwhile. */
struct pending_signal {
    siginfo_t info;
    /* The mask to restore after the handler, and the one that the handler's adds to. They differ in
     * calls like sigsuspend. */
    uint64_t saved_mask;
    uint64_t current_mask;
    /* From the kernel's frame, for the program's. */
    uint64_t context_flags;
    uint64_t segments;
    uint64_t error_code;
    uint64_t trap_number;
    uint64_t fault_address;
    struct _fpx_sw_bytes vector_layout;
};

struct thread {
    /* The gate comes first, so a pointer to it is a pointer to the thread. */
    struct cache cache;

    struct thread *next;
    struct task_group *group;
    struct record *record;
    int tid;
    uint32_t tally_index;
    /* Set by the last instruction of a thread that needs no more of this state. */
    atomic_int is_free;
    /* How many of the process's changes of code this cache has taken in. */
    uint64_t seen_changes;

    struct pending_signal pending;
    /* The program's alternate signal stack. The kernel has the engine's. */
    stack_t alternate_stack;
    /* The signal mask to start with. */
    uint64_t birth_mask;

    struct task_group own_group;
    struct launch launch;
    /* Enough for xsave's standard form, up to AVX-512. */
    alignas(64) uint8_t vector_state[4096];

    alignas(4096) uint8_t guard_page[PAGE_BYTES];
    uint8_t stack[ENGINE_STACK_BYTES];
    uint8_t signal_stack[SIGNAL_STACK_BYTES];
};

struct process {
    /* For this struct, the signal actions, the code regions, and moving counts into records. */
    struct lock lock;
    struct ledger *ledger;
    uint32_t image;
    /* The group that owns the address space. */
    struct task_group group;
    /* Free ones too: a new thread takes over the state of one that has ended, with its code. */
    struct thread *threads;
    char program_path[PATH_MAX];
    bool can_set_fs;
};

extern struct process process;

static inline struct context *context_of(struct thread *thread)
{
    return &thread->cache.gate.context;
}

static inline uint32_t record_number(const struct record *record)
{
    return record - process.ledger->records;
}

/* State for a thread that will count into the record, or NULL if there is no memory for it. */
struct thread *thread_acquire(struct task_group *group, struct record *record);

/* For state whose thread was never created, or has left the address space. */
void thread_release(struct thread *thread);

/* In a forked child, drops the state of every other thread. */
void thread_keep_only(struct thread *thread);

/* Moves the counts into the record, and forgets all translations. */
void thread_flush(struct thread *thread);

/* Called by the new thread itself, with signals blocked. */
_Noreturn void thread_begin(struct thread *thread);

#endif
