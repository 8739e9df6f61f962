/* A futex lock. The engine's signal handler never takes one. */
#ifndef RIDGE_ENGINE_SYS_LOCK_H
#define RIDGE_ENGINE_SYS_LOCK_H

#include <linux/futex.h>
#include <stdatomic.h>

#include "engine/sys/kernel.h"

enum lock_state {
    LOCK_FREE,
    LOCK_HELD,
    LOCK_CONTENDED
};

struct lock {
    atomic_int state;
};

static inline void lock_take(struct lock *lock)
{
    int expected = LOCK_FREE;
    if (atomic_compare_exchange_strong(&lock->state, &expected, LOCK_HELD))
        return;
    while (atomic_exchange(&lock->state, LOCK_CONTENDED) != LOCK_FREE)
        KERNEL(futex, &lock->state, FUTEX_WAIT_PRIVATE, LOCK_CONTENDED);
}

static inline void lock_release(struct lock *lock)
{
    if (atomic_exchange(&lock->state, LOCK_FREE) == LOCK_CONTENDED)
        KERNEL(futex, &lock->state, FUTEX_WAKE_PRIVATE, 1);
}

#endif
