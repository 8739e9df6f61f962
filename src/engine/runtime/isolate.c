#include "engine/runtime/isolate.h"

#include <asm/prctl.h>

static const uint64_t canary_block[8];

static void set_fs(uint64_t base)
{
    if (process.can_set_fs)
        __asm__ volatile("wrfsbase %0" : : "r"(base) : "memory");
    else
        KERNEL(arch_prctl, ARCH_SET_FS, base);
}

uint64_t isolate_begin(struct thread *thread)
{
    uint64_t base = 0;
    if (process.can_set_fs)
        __asm__ volatile("rdfsbase %0" : "=r"(base));
    else
        KERNEL(arch_prctl, ARCH_GET_FS, &base);
    set_fs((uintptr_t)canary_block);
    xstate_save(thread->vector_state, XSTATE_UP_TO_AVX512);
    return base;
}

void isolate_end(struct thread *thread, uint64_t fs_base)
{
    xstate_load(thread->vector_state, XSTATE_UP_TO_AVX512);
    set_fs(fs_base);
}
